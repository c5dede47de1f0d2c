//! The selected run and range, whose figures every later request refers to.

use super::memory::{self, ArenaTerms};
use super::requests::OpenReading;
use super::{Answer, Session, Span};
use crate::analysis::View;
use crate::base::json;
use crate::base::typed::TypedTime;
use crate::chart::{self, Colored, LaneChoice, RunIndex, Scene};
use crate::compare::Comparison;
use crate::model::{Run, Topic};
use crate::report::allocations::Measure;
use crate::report::figures::{self, KeyFigure};
use crate::report::findings::Finding;
use crate::report::free_lists::readings::KnownPool;
use crate::report::table::Table;
use crate::report::{ReportOptions, RunReport};
use crate::share::PageView;
use crate::share::write_up::WriteUp;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::collections::BTreeSet;

pub(super) struct Selected {
    pub run: usize,
    pub options: ReportOptions,
    pub report: RunReport,
    pub tables: OnceCell<Vec<Table>>,
    pub comparison: OnceCell<Comparison>,
    /// Those of the whole run.
    pub pools: Vec<KnownPool>,
    index: RunIndex,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Select {
    run: usize,
    view: PageView,
    /// Of what `catch_up` last gave, in place of the trace so far.
    #[serde(default)]
    latest: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct RunView<'a> {
    report: &'a RunReport,
    figures: Vec<KeyFigure>,
    request_figures: Vec<KeyFigure>,
    open_reading: Option<OpenReading>,
    /// Each cause followed by its consequences, in the order of the worst among them.
    causes: Vec<Vec<&'a Finding>>,
    /// `1 error, 2 warnings`.
    tally: String,
    kinds: &'a [Colored],
    lanes: &'a [LaneChoice],
    /// All that the timeline can show: milliseconds, or pause numbers when there is no clock.
    extent: Span,
    /// How many pauses the engine holds a row for.
    listed_pauses: usize,
    arena_terms: ArenaTerms,
    /// The offsets from UTC that its stamps have, in minutes.
    zones: BTreeSet<i32>,
    /// Some other run of its file has arenas.
    has_threads: bool,
    /// The sections that a range is set for and cannot cut.
    uncut: Vec<Topic>,
    pools: &'a [KnownPool],
    /// What can give a frame of the flame graph its width, with its title.
    flame_measures: Vec<(Measure, String)>,
}

impl Session {
    pub(super) fn select(
        &mut self,
        Select { run: number, view, latest }: Select,
    ) -> Answer<RunView<'_>> {
        let following = self.following.as_mut().filter(|_| latest || self.selected.is_none());
        if let Some(next) = following.and_then(|it| it.next.take()) {
            ((self.trace, self.fleet), self.selected, self.started_run) = (next, None, None);
        }
        let wall_of = |it: &Self| it.trace.data.outlines().get(number).map(|run| run.clock.wall);
        let earlier_wall = wall_of(self);
        self.give_start(number, view.start.as_deref());
        let has_moved = earlier_wall != wall_of(self);
        let (data, mut options) = (&self.trace.data, view.options());
        let (run, summary) =
            (data.outlines().get(number).ok_or("there is no such run")?, data.run_summary(number));
        if let Some(summary) = summary {
            options.selection = summary.selection.clone();
        }
        let earlier =
            self.selected.take().filter(|it| it.run == number).map(|it| (it.index, it.pools));
        let (index, pools) = earlier.unzip();
        let index = index.filter(|index| !has_moved && index.serves(&options.selection));
        let mut index = index.unwrap_or_else(|| RunIndex::new(run, &options.selection));
        index.lanes.retain(|lane| summary.is_none() || !lane.needs_every_row());
        let pools = pools.unwrap_or_else(|| memory::pools(run, summary));
        let report =
            summary.map_or_else(|| data.run_report(number, &options), |it| it.report.clone());
        index.add_requests(run, &data.requests, &options.requests, &report);
        index.fleet.clone_from(&self.fleet);
        self.listing = None;
        let Selected { report, index, pools, options, .. } = self.selected.insert(Selected {
            run: number,
            options,
            report,
            tables: OnceCell::new(),
            comparison: OnceCell::new(),
            pools,
            index,
        });
        let uncut = figures::uncut(&View::new(run, &options.selection));
        let walls = run.clock.wall.into_iter().chain(run.clock.wall_changes.iter().map(|it| it.1));
        let is_thread = |(index, it): (usize, &Run)| {
            index != number
                && it.origin.file == run.origin.file
                && it.format == run.format
                && it.arenas.is_some()
        };
        let (findings, arena_terms) = (&report.findings, ArenaTerms::of(run));
        let with_consequences =
            |cause| std::iter::once(cause).chain(findings.consequences(cause)).collect();
        let sites = report.allocations.allocations.iter().flat_map(|profile| &profile.sites);
        let measures = Measure::ALL
            .into_iter()
            .filter(|it| sites.clone().any(|site| it.of(&site.figures) > Some(0)));
        Ok(RunView {
            report,
            figures: figures::of(report, &arena_terms, pools, &uncut),
            request_figures: report.requests.as_ref().map(figures::of_requests).unwrap_or_default(),
            open_reading: OpenReading::of(&data.requests),
            uncut,
            zones: walls.filter_map(|wall| wall.utc_offset_minutes).collect(),
            has_threads: data.outlines().iter().enumerate().any(is_thread),
            causes: findings.causes().into_iter().map(with_consequences).collect(),
            tally: findings.tally(),
            kinds: &index.kinds,
            lanes: &index.lanes,
            extent: chart::extent(run),
            listed_pauses: run.pauses().len(),
            arena_terms,
            pools,
            flame_measures: measures.map(|it| (it, it.title())).collect(),
        })
    }

    /// What has been loaded so far, with just enough selected to draw its timeline.
    pub fn partial(&self) -> Option<Self> {
        let trace = self.loader.snapshot().ok()?;
        let (number, options) = (trace.default_run(), ReportOptions::new());
        let run = trace.data.whole()?.get(number)?;
        let index =
            Some(RunIndex::new(run, &options.selection)).filter(|it| !it.lanes.is_empty())?;
        let selected = Some(Selected {
            run: number,
            report: RunReport::heading_of(run),
            options,
            tables: OnceCell::new(),
            comparison: OnceCell::new(),
            pools: Vec::new(),
            index,
        });
        let mut session = Self { trace, selected, ..Self::default() };
        session.set_clock(PageView::default()).ok()?;
        Some(session)
    }

    /// What `gclens report --json` prints for the current selection, with the write-up and the comparison.
    pub(super) fn report_json(&self, view: PageView) -> Answer<String> {
        let report = self.trace.report(&self.selected()?.options);
        Ok(json::to_text(&WriteUp::new(report, &view, self.current_comparison())))
    }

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

    pub(super) fn selected(&self) -> Answer<&Selected> {
        Ok(self.selected.as_ref().ok_or("no run is selected")?)
    }

    pub(super) fn scene(&self) -> Answer<Scene<'_>> {
        let Selected { run, options, report, index, .. } = self.selected()?;
        Ok(Scene {
            run: &self.trace.data.outlines()[*run],
            selection: &options.selection,
            report,
            index,
        })
    }

    /// Fails for a summary, whose few rows give no true figure.
    pub(super) fn rows(&self, what: &'static str) -> Answer<View<'_>> {
        let Selected { run, options, .. } = self.selected()?;
        Ok(View::new(&self.trace.data.rows(what)?[*run], &options.selection))
    }
}
