//! The result of a load.

use crate::analysis::Selection;
use crate::compare::Comparison;
use crate::dataset::Dataset;
use crate::fleet::FleetReport;
use crate::model::Run;
use crate::report::{Report, ReportOptions};
use crate::share::{PageView, Shared};

/// The runs that some files held.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub(crate) data: Dataset,
    /// Present when it came from a link or a saved report.
    pub(crate) shared: Option<Shared>,
}

impl Trace {
    /// The figures of every run.
    ///
    /// A link that was too short for every row gives the figures that it was made with. A note in
    /// each run then says so, and MMU windows that it does not hold are absent.
    pub fn report(&self, options: &ReportOptions) -> Report {
        self.data.report(options, &vec![options.selection.clone(); self.data.run_count()])
    }

    /// The comparison that a link carried.
    pub(crate) fn comparison(&self) -> Option<&Comparison> {
        self.shared.as_ref()?.comparison.as_ref()
    }

    /// The one that a link carried, or else that of the runs, which costs a report of each.
    pub(crate) fn fleet(&self) -> Option<FleetReport> {
        self.shared.as_ref().map_or_else(|| FleetReport::of(&self.data), |it| it.fleet.clone())
    }

    /// The worst of a fleet, unless a link names a run.
    pub(crate) fn opening_run(&self, fleet: Option<&FleetReport>) -> usize {
        let worst = fleet.filter(|_| self.shared.is_none()).and_then(|it| it.rows.first()?.run);
        worst.unwrap_or_else(|| self.default_run())
    }

    /// What the link that it came from was looking at.
    pub(crate) fn link_view(&self) -> PageView {
        PageView::parse(self.shared.as_ref().map_or("", |shared| &shared.view))
    }

    /// For each run, what the link's figures covered. Everything, for a trace read from files.
    pub(crate) fn linked_selections(&self) -> Vec<Selection> {
        let (viewed, selection) = (self.default_run(), self.link_view().options().selection);
        let of_run = |run| match self.data.run_summary(run) {
            Some(summary) => summary.selection.clone(),
            None if run == viewed => selection.clone(),
            None => Selection::default(),
        };
        (0..self.data.run_count()).map(of_run).collect()
    }

    /// The run that a link names, or else the first that has pauses, arenas or growth.
    pub(crate) fn default_run(&self) -> usize {
        let named = self.link_view().run.filter(|&run| run < self.data.run_count());
        let with_pauses = self.data.outlines().iter().position(|run| !run.pauses().is_empty());
        let with_arenas = self.data.outlines().iter().position(|run| {
            let lists = run.arenas.iter().flat_map(|arenas| [&arenas.all, &arenas.live]);
            lists.flatten().any(|list| !list.is_empty())
        });
        let has_growth =
            |run: &Run| run.allocations.as_ref().is_some_and(|it| it.earlier.is_some());
        let with_growth = self.data.outlines().iter().position(has_growth);
        named.or(with_pauses).or(with_arenas).or(with_growth).unwrap_or(0)
    }
}
