//! What the page's worker calls. Methods convert their arguments and hold no logic.
//!
//! Each takes at most one object and returns plain JSON-like data, which `www/types.d.ts` describes.

mod charts;
mod compare;
mod drill;
mod footprint;
mod load;
mod memory;
mod share;
mod stacks;
mod tables;

use crate::analysis::listing::Listing;
use crate::analysis::{Selection, View};
use crate::base::typed::TypedTime;
use crate::chart::{self, Colored, LaneChoice, RunIndex, Scene};
use crate::load::Loader;
use crate::model::Run;
use crate::report::{ReportOptions, RunReport};
use crate::trace::Trace;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

type Reply = Result<JsValue, JsError>;

fn argument<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    serde_wasm_bindgen::from_value(value).map_err(|error| JsError::new(&error.to_string()))
}

/// Goes through JSON text: 64-bit numbers then become the nearest double instead of an error, and
/// the report's types need only the one serializer that saved reports use too.
fn reply(value: &impl Serialize) -> Reply {
    js_sys::JSON::parse(&serde_json::to_string(value)?)
        .map_err(|_| JsError::new("the reply is too large"))
}

#[wasm_bindgen]
extern "C" {
    /// Defined by the worker. A panic would otherwise reach it as a bare `unreachable`.
    #[wasm_bindgen(js_name = reportPanic)]
    fn report_panic(message: &str);
}

/// One trace, and what the user has selected in it.
#[wasm_bindgen]
#[derive(Default)]
pub struct Session {
    loader: Loader,
    trace: Trace,
    selected: Option<Selected>,
    /// The run whose wall clock is the user's and not the trace's.
    started_run: Option<usize>,
    excerpt: Option<crate::load::Excerpt>,
    listing: Option<Listing>,
    comparing: compare::Comparing,
    site_files: share::SiteFiles,
}

struct Selected {
    run: usize,
    options: ReportOptions,
    report: RunReport,
    index: RunIndex,
}

#[derive(Deserialize)]
struct Select {
    run: usize,
    /// When the run began, as the user typed it.
    start: Option<String>,
    options: ReportOptions,
}

#[derive(Serialize)]
struct RunView<'a> {
    report: &'a RunReport,
    kinds: &'a [Colored],
    phases: &'a [Colored],
    lanes: &'a [LaneChoice],
    extent: (f64, f64),
    listed_pauses: usize,
}

#[wasm_bindgen]
impl Session {
    /// A session with nothing loaded.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        std::panic::set_hook(Box::new(|panic| report_panic(&panic.to_string())));
        Self::default()
    }

    /// Computes the figures that every later call refers to.
    pub fn select(&mut self, request: JsValue) -> Reply {
        let Select { run: number, start, mut options } = argument(request)?;
        self.give_start(number, start.as_deref());
        let run = self
            .trace
            .data
            .outlines()
            .get(number)
            .ok_or_else(|| JsError::new("there is no such run"))?;
        let frozen = self.trace.data.run_summary(number);
        if let Some(frozen) = frozen {
            // The legend may still hide kinds from the timeline.
            let hidden_kinds =
                [options.selection.hidden_kinds, frozen.selection.hidden_kinds.clone()].concat();
            options.selection = Selection { hidden_kinds, ..frozen.selection.clone() };
        }
        let reusable = |old: &Selected| old.run == number && old.index.serves(&options.selection);
        let index = self.selected.take().filter(reusable).map(|old| old.index);
        let mut index = index.unwrap_or_else(|| RunIndex::new(run, &options.selection));
        index.lanes.retain(|lane| frozen.is_none() || !lane.needs_every_row());
        let report = frozen
            .map_or_else(|| self.trace.data.run_report(number, &options), |it| it.report.clone());
        self.listing = None;
        let Selected { report, index, .. } =
            self.selected.insert(Selected { run: number, options, report, index });
        let RunIndex { kinds, phases, lanes, .. } = index;
        reply(&RunView {
            report,
            kinds,
            phases,
            lanes,
            extent: chart::extent(run),
            listed_pauses: run.pauses().len(),
        })
    }
}

impl Session {
    fn give_start(&mut self, number: usize, start: Option<&str>) {
        let Ok(runs) = self.trace.data.rows_mut("a start time") else { return };
        if let Some(run) = self.started_run.take() {
            runs[run].clock.wall = None;
        }
        let wall = start.and_then(|text| TypedTime::parse(text).ok()?.as_start());
        if let Some(run) = runs.get_mut(number).filter(|run| run.clock.wall.is_none()) {
            (run.clock.wall, self.started_run) = (wall, Some(number));
        }
    }

    fn scene(&self) -> Result<Scene<'_>, JsError> {
        let selected = self.selected.as_ref().ok_or_else(|| JsError::new("no run is selected"))?;
        let Selected { run, options, report, index } = selected;
        Ok(Scene {
            run: &self.trace.data.outlines()[*run],
            selection: &options.selection,
            report,
            index,
        })
    }

    fn run(&self) -> Result<&Run, JsError> {
        Ok(self.scene()?.run)
    }

    fn view(&self) -> Result<View<'_>, JsError> {
        self.scene().map(|scene| View::new(scene.run, scene.selection))
    }
}
