//! Loading a trace, and reading a pause's lines back from its file.

use super::compare::Comparing;
use super::share::describe;
use super::{Reply, Session, argument, reply};
use crate::analysis::Selection;
use crate::dataset::RunSummary;
use crate::import::FORMATS;
use crate::load::Excerpt;
use crate::model::{FileSummary, Run, TrackId, Warning};
use crate::report::RunReport;
use crate::trace::Trace;
use serde::Serialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Overview<'a> {
    files: &'a [FileSummary],
    warnings: &'a [Warning],
    runs: Vec<RunEntry<'a>>,
    default_run: usize,
    /// The view parameters that came with a link or a saved report.
    view: Option<&'a str>,
    /// For each run of a reduced report.
    reduced: Option<Vec<Reduction<'a>>>,
}

#[derive(Serialize)]
struct Reduction<'a> {
    left_out: Vec<String>,
    /// What the figures cover.
    selection: &'a Selection,
}

/// Enough to tell a run from the others.
#[derive(Serialize)]
struct RunEntry<'a> {
    title: String,
    format: &'a str,
    file: Option<&'a str>,
    listed_pauses: u64,
    duration_ms: Option<f64>,
}

#[wasm_bindgen]
impl Session {
    /// Every format, with how to record it.
    pub fn formats(&self) -> Reply {
        let entries = FORMATS.iter().map(|format| {
            json!({ "runtime": format.runtime.name(), "title": format.title, "recording": format.recording })
        });
        reply(&entries.collect::<Vec<_>>())
    }

    /// See [`crate::Loader::begin_file`].
    pub fn begin_file(&mut self, name: &str) {
        self.loader.begin_file(name);
    }

    /// Starts a dropped folder.
    pub fn begin_folder(&mut self, name: &str) {
        self.loader.begin_folder(name);
    }

    /// Starts a file of that folder, which need not be a trace.
    pub fn begin_file_in_folder(&mut self, name: &str) {
        self.loader.begin_file_in_folder(name);
    }

    /// The current file could not be read.
    pub fn fail_file(&mut self, why: &str) {
        self.loader.fail_file(why);
    }

    /// See [`crate::Loader::push`].
    pub fn push(&mut self, chunk: &[u8]) -> bool {
        self.loader.push(chunk)
    }

    /// Ends the load, and says what it held.
    pub fn finish(&mut self) -> Reply {
        self.trace = std::mem::take(&mut self.loader).finish()?;
        if let Some(comparison) = self.trace.comparison() {
            self.comparing = Comparing::Received(Box::new(comparison.clone()));
        }
        let Trace { data, shared } = &self.trace;
        let (files, warnings) = (&data.files, &data.warnings);
        let named = if !data.is_anonymous { &files[..] } else { &[] };
        let reduced = data.summary().map(|shared| {
            let reductions = shared.runs.iter().map(|frozen| Reduction {
                left_out: [describe(&shared.left_out), describe(&frozen.left_out)].concat(),
                selection: &frozen.selection,
            });
            reductions.collect()
        });
        reply(&Overview {
            files,
            warnings,
            runs: data
                .outlines()
                .iter()
                .enumerate()
                .map(|(at, run)| RunEntry::of(run, self.trace.data.run_summary(at), named))
                .collect(),
            default_run: self.trace.default_run(),
            view: shared.as_ref().map(|shared| shared.view.as_str()),
            reduced,
        })
    }

    /// Which of the given files holds an event's lines, and from where to read it; or null.
    pub fn begin_excerpt(&mut self, event: JsValue) -> Reply {
        let (track, index): (TrackId, usize) = argument(event)?;
        let source = self.run()?.track(track).source(index);
        self.excerpt = Excerpt::new(&self.trace, source);
        let file = self.trace.data.files.get(source.file.0 as usize).map(|file| &file.name);
        let plan = |excerpt: &Excerpt| json!({ "input": excerpt.given_index(), "offset": excerpt.start_offset(), "file": file });
        reply(&self.excerpt.as_ref().map(plan))
    }

    /// Says whether more of the file is needed.
    pub fn push_excerpt(&mut self, chunk: &[u8]) -> bool {
        self.excerpt.as_mut().is_some_and(|excerpt| excerpt.push(chunk))
    }

    /// The lines, each with its number.
    pub fn finish_excerpt(&mut self) -> Reply {
        reply(&self.excerpt.take().map(Excerpt::finish).unwrap_or_default())
    }
}

impl<'a> RunEntry<'a> {
    fn of(run: &'a Run, frozen: Option<&RunSummary>, files: &'a [FileSummary]) -> Self {
        let counted = frozen.and_then(|it| it.report.pauses.pauses.as_ref()?.count);
        Self {
            title: RunReport::heading_of(run).title(),
            format: &run.format,
            file: files.get(run.origin.file.0 as usize).map(|file| file.name.as_str()),
            listed_pauses: counted.unwrap_or(run.pauses().len() as u64),
            duration_ms: run.clock.span.map(|span| span.length().millis()),
        }
    }
}
