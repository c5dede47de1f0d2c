//! Names where each run came from, as far as that tells it from the others.

use crate::base::paths::differing_parts;
use crate::import::{FORMATS, Folders};
use crate::model::{FileId, Run, Source, TrackId};
use foldhash::HashMap;
use std::collections::BTreeSet;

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
    if folders.files.len() > 1 {
        runs.iter_mut().for_each(|run| list_files(run, folders));
    }
}

/// A line number means nothing without its file, where a run has several.
fn list_files(run: &mut Run, folders: &Folders<'_>) {
    let (mut ids, mut last) = (BTreeSet::new(), None);
    for track in TrackId::ALL.map(|id| run.track(id)) {
        let files = track.files().values(0..track.len()).flatten();
        ids.extend(files.filter(|&id| last.replace(id) != Some(id)).map(|id| FileId(id as u32)));
    }
    let path = |&file: &FileId| folders.file_name(Source { file, ..Source::default() });
    let paths: Vec<_> = ids.iter().map(path).collect();
    if ids.len() > 1 {
        run.file_names = ids.into_iter().zip(differing_parts(&paths)).collect();
    }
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
