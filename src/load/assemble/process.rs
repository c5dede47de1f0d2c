//! Names where each run came from, as far as that tells it from the others.

use crate::import::{FORMATS, Folders};
use crate::model::Run;
use foldhash::HashMap;

pub(super) fn tell_apart(runs: &mut [Run], folders: &Folders<'_>) {
    if runs.iter().all(|run| run.process.host == runs[0].process.host) {
        runs.iter_mut().for_each(|run| run.process.host = None);
    }
    // A GC log and a memory report in a folder each are no replicas.
    for format in FORMATS {
        let mut replicas: Vec<_> = runs.iter_mut().filter(|run| run.format == format.id).collect();
        let paths: Vec<_> = replicas.iter().map(|run| folders.of(run.origin)).collect();
        for (run, source) in replicas.iter_mut().zip(differing_parts(&paths)) {
            run.process.source = Some(source).filter(|source| !source.is_empty());
        }
    }
    name_files(runs, folders);
}

fn name_files(runs: &mut [Run], folders: &Folders<'_>) {
    let place = |run: &Run| (run.process.source.clone(), run.process.host.clone());
    // The only file of each place, if it has but one.
    let mut files = HashMap::default();
    for run in runs.iter() {
        let file = Some(run.origin.file);
        files.entry(place(run)).or_insert(file).take_if(|known| Some(*known) != file);
    }
    let paths: Vec<_> = runs.iter().map(|run| folders.file_name(run.origin)).collect();
    for (run, path) in runs.iter_mut().zip(differing_parts(&paths)) {
        let is_unclear = files[&place(run)].is_none() || run.process.source_name().is_none();
        run.process.file = (is_unclear && !path.is_empty()).then_some(path);
    }
}

/// Each path without the folders at either end that all of them share.
fn differing_parts(paths: &[&str]) -> Vec<String> {
    let mut paths: Vec<Vec<_>> =
        paths.iter().map(|path| path.split(['/', '\\']).collect()).collect();
    for _ in 0..2 {
        while let Some(&last) = paths.first().and_then(|first| first.last())
            && paths.iter().all(|path| path.last() == Some(&last))
        {
            paths.iter_mut().for_each(|path| path.truncate(path.len() - 1));
        }
        paths.iter_mut().for_each(|path| path.reverse());
    }
    paths.iter().map(|path| path.join("/")).collect()
}
