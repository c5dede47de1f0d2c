//! Reports that travel: as a link that carries its data, as one HTML file, and as Markdown.
//!
//! Both a link and a saved page hold a payload (`format`). That is either the whole trace without
//! its text, or a report that was cut down to fit (`reduce`).

mod find;
mod format;
mod link;
pub(crate) mod markdown;
mod privacy;
mod reduce;
pub(crate) mod saved;
mod ticket;
mod view;
mod write;

pub(crate) use find::find_link;
pub(crate) use format::envelope::MAX_PAYLOAD_CHARS;
pub(crate) use link::{Base, Length, Link};
pub(crate) use reduce::{Frozen, LeftOut};
pub(crate) use ticket::ticket;
pub(crate) use view::LinkView;

use crate::analysis::Selection;
use crate::compare::Comparison;
use crate::report::RunReport;
use crate::{ReportOptions, Trace};

/// What to share of a trace.
#[derive(Default)]
pub(crate) struct Request {
    pub run: usize,
    pub options: ReportOptions,
    /// The page's view parameters. Those that `run` and `options` give are ignored.
    pub view: String,
    /// Command lines, host names, the names of files, and paths.
    pub include_private: bool,
    pub comparison: Option<Comparison>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ShareError {
    #[error("\"{0}\" is not an http or https address, such as https://example.com/gclens/")]
    NoWebAddress(String),
    #[error("the address leaves no room for a report; use a shorter one")]
    NoRoom,
    #[error("this trace is too large for one file; share a link, or a part of the trace")]
    TooLarge,
    #[error("the page's file {0} cannot be saved: {1}")]
    PageFile(String, &'static str),
}

/// What a trace has beside its runs when it came from a link or a saved page.
#[derive(Clone, Debug)]
pub(crate) struct Shared {
    /// The parameters that followed the payload.
    pub view: String,
    /// Files go by their own names.
    pub has_names: bool,
    /// One for each run of a reduced report; none when the trace is whole.
    pub frozen: Vec<Frozen>,
    /// What is missing beside the parts of each run: other runs, and warnings.
    pub left_out: Vec<LeftOut>,
    pub comparison: Option<Comparison>,
}

impl Trace {
    /// Its runs hold only a few rows for the timeline, from which no figure may be computed.
    pub(crate) fn is_reduced(&self) -> bool {
        self.frozen(0).is_some()
    }

    pub(crate) fn frozen(&self, run: usize) -> Option<&Frozen> {
        self.shared.as_ref()?.frozen.get(run)
    }

    /// The report of a reduced run, with a note on what it left out.
    pub(crate) fn frozen_report(&self, run: usize, options: &ReportOptions) -> Option<RunReport> {
        let left_out = &self.shared.as_ref()?.left_out;
        Some(self.frozen(run)?.answer(&options.selection, &options.mmu_windows_ms, left_out))
    }

    /// The comparison that a link carried.
    pub(crate) fn comparison(&self) -> Option<&Comparison> {
        self.shared.as_ref()?.comparison.as_ref()
    }

    /// What the link that it came from was looking at.
    pub(crate) fn link_view(&self) -> LinkView {
        LinkView::parse(self.shared.as_ref().map_or("", |shared| &shared.view))
    }

    /// For each run, what the link's figures covered. Everything, for a trace read from files.
    pub(crate) fn linked_selections(&self) -> Vec<Selection> {
        let (viewed, selection) = (self.default_run(), self.link_view().options.selection);
        let of_run = |run| match self.frozen(run) {
            Some(frozen) => frozen.selection.clone(),
            None if run == viewed => selection.clone(),
            None => Selection::default(),
        };
        (0..self.runs.len()).map(of_run).collect()
    }

    /// The run that a link names, or else the first that has pauses, or arenas.
    pub(crate) fn default_run(&self) -> usize {
        let named = self.link_view().run.filter(|&run| run < self.runs.len());
        let with_pauses = self.runs.iter().position(|run| !run.pauses().is_empty());
        let with_arenas = self.runs.iter().position(|run| {
            let lists = run.arenas.iter().flat_map(|arenas| [&arenas.all, &arenas.live]);
            lists.flatten().any(|list| !list.is_empty())
        });
        named.or(with_pauses).or(with_arenas).unwrap_or(0)
    }
}
