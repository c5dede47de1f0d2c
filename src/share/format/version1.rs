//! What version 1 left to be read from words: whose run it is, and what a note changes.

use super::Head;
use super::schema::{THREAD_KINDS, named_in};
use crate::model::{Effect, Note, Process, Topic};
use serde::Deserialize;

/// Each level of `runs[].body.about.label`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Labels {
    runs: Vec<Self>,
    #[serde(alias = "about")]
    body: Option<Box<Self>>,
    label: Option<String>,
}

/// `head` was read from `json` as if that were of the current version.
pub(super) fn upgrade(head: &mut Head<'_>, json: &[u8]) -> serde_json::Result<()> {
    for (run, labels) in head.runs.iter_mut().zip(serde_json::from_slice::<Labels>(json)?.runs) {
        run.process = process(labels.body.and_then(|body| body.body?.label).as_deref());
        run.body.iter_mut().for_each(|body| add_effects(&mut body.notes));
    }
    for (run, summary) in head.runs.iter_mut().zip(&mut head.frozen) {
        run.process = process(summary.report.label.as_deref());
        add_effects(&mut summary.report.notes);
    }
    Ok(())
}

/// Takes known parts off the end of a label. The rest may be a host's name, and so is private.
fn process(label: Option<&str>) -> Process {
    let mut parts: Vec<_> = label.iter().flat_map(|label| label.split(", ")).collect();
    let mut take = |wanted: &dyn Fn(&str) -> bool| {
        parts.pop_if(|part| wanted(part.split(' ').next().unwrap_or(part)))
    };
    let thread =
        take(&|word| named_in(&THREAD_KINDS, word).is_some()).and_then(|it| it.split_once(' '));
    Process {
        thread: thread.and_then(|(word, id)| Some((named_in(&THREAD_KINDS, word)?, id.to_owned()))),
        pid: take(&|word| word == "pid").and_then(|it| Some(it.split_once(' ')?.1.to_owned())),
        tool: take(&|word| ["jemalloc", "glibc", "DHAT"].contains(&word)).map(str::to_owned),
        host: (!parts.is_empty()).then(|| parts.join(", ")),
        ..Process::default()
    }
}

fn add_effects(notes: &mut [Note]) {
    for note in notes.iter_mut().filter(|note| note.topic == Topic::Mmu) {
        let is_bound = ["upper bound", "leave them out"].iter().any(|it| note.text.contains(it));
        note.effect = is_bound.then_some(Effect::MmuIsUpperBound);
    }
}
