//! Reads separate files side by side.
//!
//! Whoever has the threads gives each file to a loader of its own, and what that has read to the
//! main loader, in order. That refuses it unless it adds exactly what the file's bytes would have,
//! and is then pushed those. So no result depends on the threads.

use super::Loader;
pub(crate) use super::sniff::apart::ReadApart;
use super::unpack::Members;

/// Where a file stands in a load.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Turn {
    input: usize,
    /// An archive takes several ids, and a folder's file that is no trace takes none.
    file_id: u32,
}

impl Turn {
    /// If each of the files between is one trace.
    pub fn later(self, files: usize) -> Self {
        Self { input: self.input + files, file_id: self.file_id + files as u32 }
    }
}

impl Loader {
    /// Ends the current file, and says where the next will stand. Absent if it must be of requests.
    pub(crate) fn next_turn(&mut self) -> Option<Turn> {
        self.end_file();
        let Members { input_count, files, .. } = &self.members;
        (!files.expects_requests)
            .then_some(Turn { input: *input_count, file_id: files.next_file().0 })
    }

    /// A loader for that one file.
    pub(crate) fn apart(turn: Turn) -> Self {
        let mut loader = Self::new();
        loader.members.input_count = turn.input;
        loader.members.files.start_at(turn.file_id);
        loader
    }

    /// Absent if the file was of no known format, or held a link.
    pub(crate) fn finish_apart(mut self) -> Option<ReadApart> {
        self.end_file();
        self.members.files.into_read_apart()
    }

    /// Takes the next file. Returns false if it must be begun and pushed instead.
    pub(crate) fn adopt(&mut self, file: ReadApart, is_in_folder: bool) -> bool {
        self.end_file();
        let is_taken = self.members.files.adopt(file, is_in_folder).is_some();
        self.members.input_count += usize::from(is_taken);
        is_taken
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::ReportOptions;
    use crate::testing::seeded;
    use proptest::prelude::*;

    const FILES: [&str; 12] = [
        "tests/fixtures/hotspot/jdk17-g1-basic.log",
        "tests/fixtures/hotspot/jdk17-g1-rotated/gc.log",
        "tests/fixtures/hotspot/jdk17-g1-rotated/gc.log.0",
        "tests/fixtures/hotspot/jdk21-two-lifetimes.log",
        "tests/fixtures/hotspot-legacy/record-inside-record.log",
        "tests/fixtures/go/go1.26-forced-with-app-output.log",
        "tests/fixtures/dhat/valgrind-small.json",
        "tests/fixtures/dotnet/net3.1-attached.nettrace",
        "tests/fixtures/requests/shop-g1.jtl.gz",
        "www/samples/pods.tar.gz",
        "www/samples/go1.26-heap-1.pb.gz",
        "LICENSE-MIT",
    ];

    /// A name, some of a file's bytes, and whether it is in a folder.
    type Input = (String, Vec<u8>, bool);

    fn push(loader: &mut Loader, (name, bytes, is_in_folder): &Input) {
        match is_in_folder {
            true => loader.begin_file_in_folder(name),
            false => loader.begin_file(name),
        }
        loader.push(bytes);
    }

    /// Says how many files were adopted. Those of a `wave` are given their turns at once.
    fn assert_same_apart(inputs: &[Input], wave: usize) -> usize {
        let (mut alone, mut helped, mut adopted) = (Loader::new(), Loader::new(), 0);
        [&mut alone, &mut helped].into_iter().for_each(|it| it.begin_folder("logs"));
        for inputs in inputs.chunks(wave) {
            let first = helped.next_turn().unwrap();
            for (index, input) in inputs.iter().enumerate() {
                let mut apart = Loader::apart(first.later(index));
                [&mut alone, &mut apart].into_iter().for_each(|it| push(it, input));
                match apart.finish_apart().is_some_and(|file| helped.adopt(file, input.2)) {
                    true => adopted += 1,
                    false => push(&mut helped, input),
                }
            }
        }
        let [alone, helped] = [alone, helped].map(|loader| {
            let all = |trace: crate::Trace| {
                let origins: Vec<_> = trace.data.outlines().iter().map(|it| it.origin).collect();
                let report = trace.report(&ReportOptions::new()).to_json();
                format!("{report} {:?} {origins:?}", trace.data.files)
            };
            loader.finish().map(all).map_err(|error| error.to_string())
        });
        assert_eq!(alone, helped);
        adopted
    }

    fn input(path: &str, thirds: usize, is_in_folder: bool) -> Input {
        let bytes = std::fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        (path.to_owned(), bytes[..bytes.len() * thirds / 3].to_vec(), is_in_folder)
    }

    #[test]
    fn whole_traces_are_adopted() {
        let inputs: Vec<_> =
            FILES[..9].iter().map(|&path| input(path, 3, path.contains("hotspot"))).collect();
        assert_eq!(assert_same_apart(&inputs, 9), 9);
    }

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn any_files_give_the_same_on_any_threads(
            chosen in prop::collection::vec((prop::sample::select(&FILES[..]), 2..4usize, any::<bool>()), 1..6),
            wave in 1..5usize,
        ) {
            let inputs: Vec<_> = chosen.into_iter().map(|it| input(it.0, it.1, it.2)).collect();
            assert_same_apart(&inputs, wave);
        }
    }
}
