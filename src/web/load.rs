//! Loading a trace, and reading a pause's lines back from its file.

use super::{Reply, Session, argument, reply};
use crate::import::FORMATS;
use crate::load::Excerpt;
use crate::model::{Run, TrackId};
use crate::report::RunReport;
use crate::trace::{FileSummary, Warning};
use serde::Serialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Overview<'a> {
    files: &'a [FileSummary],
    warnings: &'a [Warning],
    runs: Vec<RunEntry<'a>>,
}

/// Enough to tell a run from the others.
#[derive(Serialize)]
struct RunEntry<'a> {
    title: String,
    format: &'a str,
    file: Option<&'a str>,
    listed_pauses: usize,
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

    /// See [`crate::Loader::push`].
    pub fn push(&mut self, chunk: &[u8]) -> bool {
        self.loader.push(chunk)
    }

    /// Ends the load, and says what it held.
    pub fn finish(&mut self) -> Reply {
        self.trace = std::mem::take(&mut self.loader).finish()?;
        let (files, warnings) = (&self.trace.files, &self.trace.warnings);
        let runs = self.trace.runs.iter().map(|run| RunEntry::of(run, files)).collect();
        reply(&Overview { files, warnings, runs })
    }

    /// Which of the given files holds an event's lines, and from where to read it; or null.
    pub fn begin_excerpt(&mut self, event: JsValue) -> Reply {
        let (track, index): (TrackId, usize) = argument(event)?;
        let source = self.run()?.track(track).source(index);
        self.excerpt = Excerpt::new(&self.trace, source);
        let file = self.trace.files.get(source.file.0 as usize).map(|file| &file.name);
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
    fn of(run: &'a Run, files: &'a [FileSummary]) -> Self {
        Self {
            title: RunReport::heading_of(run).title(),
            format: &run.format,
            file: files.get(run.origin.file.0 as usize).map(|file| file.name.as_str()),
            listed_pauses: run.pauses().len(),
            duration_ms: run.clock.span.map(|span| span.length().millis()),
        }
    }
}
