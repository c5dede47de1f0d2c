//! What stays out of a shared report unless the user asks: command lines, host names, the names
//! of files, and paths.

use super::format::Body;
use crate::dataset::Dataset;
use crate::model::allocations::Stacks;
use crate::model::{FileSummary, Warning};
use crate::report::RunReport;
use foldhash::HashMap;

/// The parts of a label that number a run or name its tool. Any other may be a host or a pod.
const HARMLESS_LABELS: [&str; 8] =
    ["pid", "tid", "thread", "isolate", "runtime", "jemalloc", "glibc", "DHAT"];

/// With each file called by its number.
pub(super) fn files_and_warnings(data: &Dataset) -> (Vec<FileSummary>, Vec<Warning>) {
    let mut files = data.files.clone();
    let mut aliases = HashMap::default();
    for (number, (file, given)) in (1..).zip(files.iter_mut().zip(&data.files)) {
        file.name = format!("file {number}");
        aliases.entry(given.name.as_str()).or_insert((file.name.clone(), file.unreadable));
    }
    let warning = |warning: &Warning| {
        let (file, is_unreadable) =
            aliases.get(warning.file.as_str()).cloned().unwrap_or(("a file".to_owned(), false));
        // Why a file was refused quotes its text.
        let message = match is_unreadable {
            true => "it could not be read".to_owned(),
            false => without_file_name(&warning.message, data),
        };
        Warning { file, message, ..*warning }
    };
    (files, data.warnings.iter().map(warning).collect())
}

fn without_file_name(message: &str, data: &Dataset) -> String {
    let is_named = |name: &&str| {
        let mut places = message.match_indices(name);
        places.any(|(at, _)| {
            message[..at].ends_with(' ') && message[at + name.len()..].starts_with([',', ';', ':'])
        })
    };
    let names = data.files.iter().map(|file| file.name.as_str()).filter(is_named);
    names
        .max_by_key(|name| name.len())
        .map_or(message.to_owned(), |it| message.replace(it, "another file"))
}

pub(super) fn clean_body(body: &mut Body<'_>, data: &Dataset) {
    body.about.settings.retain(|setting| !setting.private);
    body.about.label = label(body.about.label.take(), data);
    if body.native.iter().any(|snapshot| snapshot.detail.is_some()) {
        let details = body.native.to_mut().iter_mut().filter_map(|it| it.detail.as_mut());
        details.for_each(|detail| forget_files(&mut detail.stacks));
    }
    body.allocations.iter_mut().for_each(|profile| forget_files(&mut profile.to_mut().stacks));
}

fn forget_files(stacks: &mut Stacks) {
    stacks.frames_mut().iter_mut().for_each(|frame| (frame.file, frame.line) = (None, None));
}

pub(super) fn clean_report(report: &mut RunReport, data: &Dataset) {
    report.settings.retain(|setting| !setting.private);
    report.label = label(report.label.take(), data);
    for frame in super::reduce::stacks_of(report).into_iter().flatten() {
        frame.truncate(place_in(frame).unwrap_or(frame.len()));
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

fn label(label: Option<String>, data: &Dataset) -> Option<String> {
    // Only where several processes wrote one log does a label say which. A lone stream's is its name.
    let is_thread =
        |label: &Option<String>| label.as_ref().is_some_and(|it| it.starts_with("thread "));
    let mut processes = data.outlines().iter().filter(|run| !is_thread(&run.about.label));
    if processes.next().is_some_and(|run| run.format == "events") && processes.next().is_none() {
        return label;
    }
    let label = label?;
    let parts = label.split(", ").map(|part| {
        let bracketed = part.strip_suffix(')').and_then(|part| part.rsplit_once(" ("));
        bracketed.map_or(part, |(_, inside)| inside)
    });
    let is_harmless =
        |part: &&str| HARMLESS_LABELS.contains(&part.split(' ').next().unwrap_or(part));
    Some(parts.filter(is_harmless).collect::<Vec<_>>().join(", ")).filter(|it| !it.is_empty())
}

/// Replaces the paths in any text by numbers, so that names which differed still do.
#[derive(Default)]
pub(super) struct Paths(HashMap<String, u32>);

impl Paths {
    /// Absent when the text has none.
    pub fn replace_in(&mut self, text: &str) -> Option<String> {
        let ends_word = |it: char| it.is_whitespace() || "\"'`()[]<>,;=".contains(it);
        text.split(ends_word).any(is_path).then(|| {
            let pieces = text.split_inclusive(ends_word).map(|piece| {
                let (word, end) = piece.split_at(piece.trim_end_matches(ends_word).len());
                if !is_path(word) {
                    return piece.to_owned();
                }
                let next = self.0.len() as u32 + 1;
                format!("path {}{end}", self.0.entry(word.to_owned()).or_insert(next))
            });
            pieces.collect()
        })
    }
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
