//! The question that each instrument is asked, answered in a sentence and a ranked table.

use super::memory::ArenaTerms;
use super::{Answer, Session};
use crate::analysis::{Selection, View};
use crate::base::order::Order;
use crate::base::units;
use crate::model::Run;
use crate::model::native::NativeSnapshot;
use crate::report::arenas::ranking::{List, Sizes, Statistic};
use crate::report::arenas::{ArenaSection, waste_column};
use crate::report::free_lists::answer;
use crate::report::free_lists::readings::{PoolKey, picked};
use crate::report::native::{NativeSiteReport, growth};
use crate::report::table::{Table, TableId, Unit, col, row};
use serde::Deserialize;
use std::cmp::Reverse;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Question {
    Waste(List),
    FreeList { pool: Option<PoolKey>, snapshot: Option<usize> },
    Growth(Between),
    Cycle(usize),
    RequestsDuring(super::EventRef),
}

/// Two snapshots of native memory, by their indexes in the report, and perhaps one tag.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Between {
    pub first: Option<usize>,
    pub last: usize,
    pub tag: Option<String>,
}

impl Session {
    /// Absent when the trace cannot tell.
    pub(super) fn ask(&self, question: Question) -> Answer<Option<String>> {
        let report = &self.selected()?.report;
        Ok(match question {
            Question::Waste(list) => self.waste_sentence(list)?,
            Question::FreeList { pool, snapshot } => {
                let readings = report.free_lists.readings(pool.as_ref());
                picked(&readings, snapshot).and_then(|(_, picked)| answer::sentence(picked))
            }
            Question::Growth(Between { first, last, .. }) => {
                let sites_of = |tag: &str| {
                    self.sites(&Between { first, last, tag: Some(tag.to_owned()) })
                        .unwrap_or_default()
                };
                growth::sentence(&report.native.growth_between(first, last), &sites_of)
            }
            Question::RequestsDuring(event) => self.requests_during(event)?.map(|it| it.0),
            Question::Cycle(index) => {
                report.cycles.cycles.iter().find(|it| it.index == index).map(|it| it.answer())
            }
        })
    }

    /// A shortened report has only those from its first snapshot to its last.
    pub(super) fn sites(
        &self,
        Between { first, last, tag }: &Between,
    ) -> Answer<Vec<NativeSiteReport>> {
        let (run, section) = (self.scene()?.run, &self.selected()?.report.native);
        if self.trace.data.summary().is_some() {
            let is_whole_series =
                first.is_none_or(|it| it == 0) && last + 1 == section.native.len();
            let is_wanted =
                |site: &&NativeSiteReport| is_whole_series && (tag.is_none() || site.tag == *tag);
            return Ok(section.native_sites.iter().filter(is_wanted).cloned().collect());
        }
        let snapshot = |index: usize| -> Option<&NativeSnapshot> {
            run.native.get(section.native.get(index)?.number? - 1)
        };
        let first = first.and_then(snapshot).filter(|it| growth::has_sites(it));
        Ok(snapshot(*last)
            .map(|last| growth::of_sites(first, last, tag.as_deref()))
            .unwrap_or_default())
    }

    /// The runs with arenas that came from the selected run's file, itself among them.
    pub(super) fn arena_runs(&self) -> Answer<impl Iterator<Item = (usize, &Run)>> {
        let own = self.scene()?.run;
        let is_sibling = move |run: &Run| {
            run.origin.file == own.origin.file && run.format == own.format && run.arenas.is_some()
        };
        Ok(self.trace.data.outlines().iter().enumerate().filter(move |(_, run)| is_sibling(run)))
    }

    /// The arenas of every thread, by what they waste, each with its run.
    fn by_waste(&self, list: List) -> Answer<Vec<(usize, Sizes)>> {
        let (selected, mut all) = (self.selected()?, Vec::new());
        let mut add = |run: usize, section: &ArenaSection| {
            let ranking =
                section.arenas.iter().flat_map(|lists| lists.ranking(list, Statistic::Total));
            all.extend(ranking.filter(|it| it.waste_bytes.is_some()).map(|it| (run, it)));
        };
        let runs: Vec<_> = self.arena_runs()?.collect();
        for &(index, run) in &runs {
            add(index, &ArenaSection::of(&View::new(run, &Selection::default())));
        }
        if runs.is_empty() {
            add(selected.run, &selected.report.arenas);
        }
        all.order_by_key(|(_, sizes)| Reverse(sizes.waste_bytes));
        Ok(all)
    }

    /// Absent where there is only one.
    fn thread_name(&self, run: usize, is_one_of_many: bool) -> Option<String> {
        is_one_of_many
            .then(|| self.trace.data.outlines()[run].label().unwrap_or(format!("run {}", run + 1)))
    }

    fn waste_sentence(&self, list: List) -> Answer<Option<String>> {
        let (all, has_threads) = (self.by_waste(list)?, self.arena_runs()?.nth(1).is_some());
        let many = ArenaTerms::of(self.scene()?.run).many;
        Ok(all.first().map(|(run, Sizes { name, waste_bytes, allocated_bytes, .. })| {
            let [wasted, taken] = [waste_bytes, allocated_bytes].map(|it| it.unwrap_or(0) as f64);
            if wasted == 0.0 {
                return format!("None of these {many} wastes anything.");
            }
            let thread = self.thread_name(*run, has_threads).map(|it| format!(" in {it}"));
            format!(
                "{name}{} wastes most: {}, {} of the {} that it took.",
                thread.unwrap_or_default(),
                units::bytes(wasted),
                units::percent(wasted / taken),
                units::bytes(taken)
            )
        }))
    }

    /// Its rows' keys are runs.
    pub(super) fn waste_table(&self, list: List) -> Answer<Table> {
        let (terms, has_threads) =
            (ArenaTerms::of(self.scene()?.run), self.arena_runs()?.nth(1).is_some());
        let columns = [
            col("Name", Unit::Text),
            col(terms.run, Unit::Text),
            waste_column().bar(),
            col("Of allocated", Unit::Share),
            col("Allocated", Unit::Bytes),
            col("Padding", Unit::Bytes),
        ];
        let rows = self.by_waste(list)?.into_iter().filter(|it| it.1.waste_bytes > Some(0)).map(
            |(run, it)| {
                let share = it
                    .waste_bytes
                    .zip(it.allocated_bytes)
                    .map(|(part, all)| part as f64 / all as f64);
                let id =
                    self.trace.data.outlines()[run].process.thread.clone().filter(|_| has_threads);
                let thread = id.map(|(_, id)| id).or_else(|| self.thread_name(run, has_threads));
                row![it.name, thread, it.waste_bytes, share, it.allocated_bytes, it.alignment_bytes]
                    .key(run)
            },
        );
        Ok(Table::new(TableId::Other, "Waste", &columns, rows))
    }
}
