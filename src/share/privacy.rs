//! What stays out of a shared report unless the user asks: command lines, host names, the names
//! of files, and paths.

use crate::dataset::{Dataset, Runs};
use crate::model::allocations::Frame;
use crate::model::native::MemoryFile;
use crate::model::{Run, Runtime};
use crate::report::RunReport;
use foldhash::HashMap;

/// A copy without what was marked private when it was read.
pub(super) fn without_private(data: &Dataset) -> Dataset {
    let mut data = data.clone();
    data.repeats.clear();
    if !std::mem::replace(&mut data.is_anonymous, true) {
        number_files(&mut data);
    }
    // Some may have been opened beside a report that was anonymous already.
    for (number, log) in (1..).zip(&mut data.requests) {
        log.forget_labels();
        log.file = format!("requests {number}");
    }
    match &mut data.runs {
        Runs::Whole(runs) => runs.iter_mut().for_each(clean_run),
        Runs::Summarized(summary) => {
            for (outline, summary) in summary.outlines.iter_mut().zip(&mut summary.runs) {
                clean_run(outline);
                clean_report(&mut summary.report, outline);
            }
        }
    }
    data
}

fn number_files(data: &mut Dataset) {
    let mut aliases = HashMap::default();
    for (number, file) in (1..).zip(&mut data.files) {
        let name = std::mem::replace(&mut file.name, format!("file {number}"));
        aliases.entry(name).or_insert(&file.name);
    }
    for warning in &mut data.warnings {
        warning.file = aliases.get(&warning.file).map_or("a file", |alias| alias).to_owned();
        warning.message = warning.public_message.clone().unwrap_or("it gave a warning".to_owned());
    }
}

fn clean_run(run: &mut Run) {
    run.process = run.process.without_private();
    run.file_names.clear();
    run.metadata.settings.retain(|setting| !setting.private);
    if run.metadata.has_private_file_names {
        number_memory_files(run.native.iter_mut().flat_map(|snapshot| &mut snapshot.files));
    }
    let native = run.native.iter_mut().filter_map(|it| Some(&mut it.detail.as_mut()?.stacks));
    for stacks in native.chain(run.allocations.as_mut().map(|profile| &mut profile.stacks)) {
        stacks.frames.iter_mut().for_each(forget_place);
    }
    run.suspects.iter_mut().flat_map(|suspect| &mut suspect.frames).for_each(forget_place);
}

fn forget_place(frame: &mut Frame) {
    (frame.file, frame.line) = (None, None);
}

/// Of a summary that is shared again, where only the report's text is left.
fn clean_report(report: &mut RunReport, outline: &Run) {
    (report.label, report.source) = (outline.label(), None);
    report.settings.retain(|setting| !setting.private);
    report.findings.findings.iter_mut().for_each(|finding| finding.file = None);
    report
        .requests
        .iter_mut()
        .flat_map(|it| &mut it.slowest)
        .for_each(|it| (it.label, it.file) = (None, None));
    if outline.metadata.has_private_file_names {
        number_memory_files(report.native.native.iter_mut().flat_map(|it| &mut it.files));
    }
    let callers = report.allocations.allocations.iter_mut().flat_map(|it| &mut it.callers);
    callers.for_each(|caller| caller.place = None);
    report.allocations.suspects.iter_mut().for_each(|suspect| suspect.place = None);
    for frame in super::reduce::stacks_of(report).into_iter().flatten() {
        frame.truncate(place_in(frame).unwrap_or(frame.len()));
    }
}

fn number_memory_files<'a>(files: impl Iterator<Item = &'a mut MemoryFile>) {
    let mut numbers = HashMap::default();
    for file in files {
        let next = numbers.len() + 1;
        file.name = format!("memory file {}", numbers.entry(file.name.clone()).or_insert(next));
    }
}

/// Where the ` (file:line)` at the end of a frame begins.
fn place_in(frame: &str) -> Option<usize> {
    let mut depth = 0;
    let closes = |byte| {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        depth == 0
    };
    let open = frame.bytes().rposition(closes).filter(|_| frame.ends_with(')'))?;
    frame[..open].strip_suffix(' ').map(str::len)
}

/// A second net, for paths inside the names that are shared, such as an arena's. They become
/// numbers, so that names which differed still do.
#[derive(Default)]
pub(super) struct Paths {
    numbers: HashMap<String, u32>,
    has_go_functions: bool,
}

impl Paths {
    pub fn of(data: &Dataset) -> Self {
        let has_go_functions = data.outlines().iter().all(|run| run.runtime == Runtime::Go);
        Self { has_go_functions, ..Self::default() }
    }

    /// Absent when the text has none.
    pub fn replace_in(&mut self, text: &str) -> Option<String> {
        let ends_word = |it: char| it.is_whitespace() || "\"'`()[]<>,;=".contains(it);
        let has_go_functions = self.has_go_functions;
        let is_path = |word: &str| is_path(word) && !(has_go_functions && is_go_function(word));
        text.split(ends_word).any(is_path).then(|| {
            let pieces = text.split_inclusive(ends_word).map(|piece| {
                let (word, end) = piece.split_at(piece.trim_end_matches(ends_word).len());
                if !is_path(word) {
                    return piece.to_owned();
                }
                let next = self.numbers.len() as u32 + 1;
                format!("path {}{end}", self.numbers.entry(word.to_owned()).or_insert(next))
            });
            pieces.collect()
        })
    }
}

/// `example.com/shop/cart.add` looks like a relative path to a file.
fn is_go_function(word: &str) -> bool {
    let word = word.trim_end_matches(['.', ':']);
    word.starts_with(char::is_alphanumeric) && !word.contains([':', '\\']) && !word.ends_with(".go")
}

/// An absolute path, an address, a relative path to a file, or a file with a line number.
fn is_path(word: &str) -> bool {
    let word = word.trim_end_matches(['.', ':']);
    let without_line = word.trim_end_matches(|it: char| it.is_ascii_digit() || it == ':');
    let name = without_line.rsplit(['/', '\\']).next().unwrap_or_default();
    let has_extension = name.rsplit_once('.').is_some_and(|(stem, extension)| {
        !stem.is_empty()
            && (1..=5).contains(&extension.len())
            && extension.bytes().all(|it| it.is_ascii_lowercase())
    });
    let is_rooted = ["/", "~/", "./", "../"].iter().any(|root| word.starts_with(root));
    // Advice names these, and they are the same on every machine.
    let is_kernels = word.starts_with("/proc/") || word.starts_with("/sys/");
    let is_in_folder = word.contains('/') && (is_rooted || has_extension || word.contains(":/"));
    let is_source_line = has_extension && word[without_line.len()..].starts_with(':');
    let has_letters = word.contains(char::is_alphabetic);
    has_letters && !is_kernels && (is_in_folder || is_source_line || word.contains('\\'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_go_and_other_slashes_stay() {
        let mut paths = Paths::default();
        let text =
            r"f (/home/ann/a.js:3) C:\app\b.dll src/c.rs d.c:11 https://host/x /home/ann/a.js:3";
        let replaced = paths.replace_in(text).unwrap();
        assert_eq!(replaced, "f (path 1) path 2 path 3 path 4 path 5 path 1");
        for harmless in ["5 MiB/s", "assist/background/idle", "System.gc()", "a / b", "file=gc.log"]
        {
            assert_eq!(paths.replace_in(harmless), None, "{harmless}");
        }
    }

    #[test]
    fn a_frame_loses_its_place_and_keeps_its_arguments() {
        assert_eq!(place_in("grow (Files (x86)/a.c:1)"), Some(4));
        assert_eq!(["call(void (*)(int))", "(anonymous)", "é"].map(place_in), [None; 3]);
    }
}
