//! Summarizes many logs on all cores, holding one log on each at a time.

use super::Gathered;
use crate::base::paths::before_rotation;
use crate::cli::files;
use crate::cli::report::RangeArgs;
use crate::fleet::{Replica, replicas_of};
use crate::load::{LoadErrorKind, Loader};
use crate::model::Warning;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// The next file of a log may begin this much before the last one ends.
const OVERLAP_MS: f64 = 1000.0;

/// Files that are read together, each with whether the user named it.
type Batch = Vec<(PathBuf, bool)>;

/// Files that share a name but for rotation's suffix are one batch. Where a folder's runs may go on
/// from one another under other names, the folder is read again as one.
pub(super) fn summarize(paths: &[PathBuf], range: &RangeArgs) -> Gathered {
    let named: HashSet<_> = paths.iter().collect();
    let mut folders: BTreeMap<PathBuf, BTreeMap<String, Batch>> = BTreeMap::new();
    for file in files::files_below(paths) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let folder = folders.entry(file.parent().unwrap_or(Path::new("")).to_owned()).or_default();
        let batch = folder.entry(before_rotation(&name).to_owned()).or_default();
        batch.push((file.clone(), named.contains(&file)));
    }
    let batches = folders.values().flat_map(|folder| folder.values().cloned()).collect();
    let mut apart = read_all(batches, range).into_iter();
    let (mut settled, mut again) = (Vec::new(), Vec::new());
    for folder in folders.into_values() {
        let logs: Vec<_> = apart.by_ref().take(folder.len()).collect();
        match may_continue(&logs) {
            true => again.push(folder.into_values().flatten().collect()),
            false => settled.extend(logs),
        }
    }
    let mut all = Gathered::default();
    for part in settled.into_iter().chain(read_all(again, range)) {
        all.replicas.extend(part.replicas);
        all.warnings.extend(part.warnings);
    }
    all
}

fn may_continue(logs: &[Gathered]) -> bool {
    let runs = || logs.iter().flat_map(|log| &log.replicas);
    let end_ms = |run: &Replica| run.wall_span_ms.map_or(f64::MIN, |span| span.1);
    let first_end_ms = runs().map(end_ms).fold(f64::MAX, f64::min);
    let follows =
        |run: &Replica| run.wall_span_ms.is_none_or(|span| span.0 + OVERLAP_MS >= first_end_ms);
    logs.iter().filter(|log| !log.replicas.is_empty()).count() > 1
        && runs().any(|run| !run.from_process_start && follows(run))
}

/// In the order of the batches.
fn read_all(batches: Vec<Batch>, range: &RangeArgs) -> Vec<Gathered> {
    let mut results: Vec<_> = batches.iter().map(|_| Gathered::default()).collect();
    let pending = Mutex::new(batches.iter().zip(&mut results));
    let next = || pending.lock().ok()?.next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some((batch, result)) = next() {
                    *result = read(batch, range).unwrap_or_else(|message| failed(batch, message));
                }
            });
        }
    });
    results
}

fn read(batch: &Batch, range: &RangeArgs) -> Result<Gathered, String> {
    let mut loader = Loader::new();
    if batch.iter().all(|(_, is_named)| !is_named) {
        loader.begin_folder(&files::name_of(&batch[0].0));
    }
    for (path, is_named) in batch {
        files::push(&files::Input { path, is_in_folder: !is_named }, &mut loader, &|_| true);
    }
    let mut trace = match loader.finish() {
        Err(error)
            if error.kind() == LoadErrorKind::UnknownFormat && !batch.iter().any(|it| it.1) =>
        {
            return Ok(Gathered::default());
        }
        outcome => outcome.map_err(|error| error.to_string())?,
    };
    if trace.shared.is_some() && !batch.iter().any(|it| it.1) {
        // A report that was saved beside the logs would count each of them twice.
        return Ok(Gathered::default());
    }
    let selections = range.apply(&mut trace).map_err(|failure| failure.0)?;
    trace.data.rows("a fleet").map_err(|error| error.to_string())?;
    let replicas = replicas_of(&trace.data, selections).into_iter().map(|(_, replica)| replica);
    Ok(Gathered { replicas: replicas.collect(), warnings: trace.data.warnings })
}

fn failed(batch: &Batch, message: String) -> Gathered {
    let file = files::name_of(&batch[0].0);
    let first_line = message.lines().next().unwrap_or_default();
    let message = first_line.strip_prefix(&format!("{file}: ")).unwrap_or(first_line).to_owned();
    let warning = Warning { file, line: None, message, count: 1, public_message: None };
    Gathered { replicas: Vec::new(), warnings: vec![warning] }
}
