use super::*;
use crate::import::FORMATS;
use crate::testing::{everything, files_in, seeded};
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

fn by_wire(file: ReadApart) -> ReadApart {
    let mut bytes = Vec::new();
    file.encode(&mut bytes).unwrap();
    ReadApart::decode(&mut &bytes[..]).unwrap()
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
            match apart.finish_apart().map(by_wire).is_some_and(|file| helped.adopt(file, input.2))
            {
                true => adopted += 1,
                false => push(&mut helped, input),
            }
        }
    }
    let [alone, helped] = [alone, helped].map(|loader| {
        loader.finish().map(|trace| everything(&trace)).map_err(|error| error.to_string())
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

#[test]
fn two_files_of_each_format_pass_between_workers() {
    let folders =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures")).unwrap();
    let folders = folders.map(|it| format!("tests/fixtures/{}", it.unwrap().file_name().display()));
    let mut files: Vec<_> =
        folders.filter(|it| !it.contains('.')).flat_map(|it| files_in(&it)).collect();
    files.sort_by(|a, b| (a.1.len(), &a.1).cmp(&(b.1.len(), &b.1)));
    files.dedup_by(|a, b| a.1 == b.1);
    let format_of = |input: &Input| {
        let mut loader = Loader::new();
        push(&mut loader, input);
        let data = loader.finish().ok().filter(|it| it.shared.is_none())?.data;
        let is_plain =
            data.files.len() == 1 && (data.warnings.is_empty() || input.0.contains("not-stopped"));
        data.files[0].format.clone().filter(|_| is_plain)
    };
    let inputs = files.into_iter().filter(|it| it.1.len() < 200_000).map(|it| (it.0, it.1, true));
    let inputs: Vec<_> = inputs.filter_map(|input| Some((format_of(&input)?, input))).collect();
    for format in FORMATS {
        let own: Vec<_> =
            inputs.iter().filter(|it| it.0 == format.id).map(|it| it.1.clone()).take(2).collect();
        assert_eq!(assert_same_apart(&own, 2), own.len().max(1), "{}", format.id);
    }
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
