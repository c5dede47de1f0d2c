//! Joins the statistics that a native allocator dumps into series.

use super::{ArenaError, SnapshotSeries};
use crate::base::Nanos;
use crate::base::order::Order;
use crate::base::wire::{Decode, Encode};
use crate::model::arenas::{ArenaSnapshot, Gauge, Holding};
use crate::model::free_lists::{FreeListSnapshot, Pool};
use crate::model::{Run, Source, Topic};
use std::collections::BTreeMap;

const JOINED: &str = "Files of one snapshot each were read as a series from one process. \
    Open them one at a time if they are not.";
const UNORDERED: &str = "The uptime goes back between snapshots, so they are from several \
    processes and are shown without times.";

/// What an allocator said of itself at one moment.
#[derive(Clone, Debug, Default, Encode, Decode)]
pub(crate) struct Dump {
    pub source: Source,
    pub version: Option<String>,
    pub time: Option<Nanos>,
    /// Each `Holding::name` is set when the series is made.
    pub arenas: Vec<(String, Holding)>,
    pub pools: Vec<Pool>,
    pub totals: BTreeMap<Gauge, u64>,
    /// Two figures that never fall while a process lives.
    pub progress: [u64; 2],
    /// Some of its arenas may be missing.
    pub is_partial: bool,
}

impl Dump {
    fn may_follow(&self, earlier: &Self) -> bool {
        self.version == earlier.version
            && self.progress.iter().zip(earlier.progress).all(|(&now, then)| now >= then)
    }
}

/// The dumps of one run, in order. There is at least one.
pub(crate) struct DumpSeries(Vec<Dump>);

impl DumpSeries {
    /// A file of several dumps is a series. Files of one dump each make a series together, as far
    /// as they can be from one process.
    pub fn of_files(files: impl IntoIterator<Item = Vec<Dump>>) -> Vec<Self> {
        let (several, single): (Vec<_>, Vec<_>) = files.into_iter().partition(|it| it.len() > 1);
        let mut single: Vec<_> = single.into_iter().flatten().collect();
        single.order_by(|a, b| (&a.version, a.progress).cmp(&(&b.version, b.progress)));
        let joined = single.chunk_by(|earlier, later| later.may_follow(earlier)).map(Vec::from);
        several.into_iter().chain(joined).map(Self).collect()
    }

    pub fn origin(&self) -> Source {
        self.0.iter().map(|dump| dump.source).min().unwrap_or_default()
    }

    /// Gives `run` its arenas and free lists.
    pub fn attach_to(self, run: &mut Run) -> Result<(), ArenaError> {
        let Self(dumps) = self;
        if dumps.windows(2).any(|pair| pair[0].source.file != pair[1].source.file) {
            run.note(Topic::Run, JOINED);
        }
        let is_ordered = dumps.iter().filter_map(|dump| dump.time).is_sorted();
        if !is_ordered {
            run.note(Topic::Run, UNORDERED);
        }
        // The last snapshot stands for the run, so a partial one would hide whole arenas.
        let has_whole = dumps.iter().any(|dump| !dump.is_partial);
        let mut series = SnapshotSeries::default();
        for Dump { version, time, arenas, pools, totals, is_partial, .. } in dumps {
            let time = time.filter(|_| is_ordered);
            time.into_iter().for_each(|moment| run.observe(moment));
            run.metadata.version = version.or(run.metadata.version.take());
            if !pools.is_empty() {
                run.free_lists.push(FreeListSnapshot { time, pools, ..Default::default() });
            }
            if !(is_partial && has_whole) {
                let named = |(name, held): (String, Holding)| {
                    series.name_index(&name).map(|name| Holding { name, ..held })
                };
                let holdings = arenas.into_iter().map(named).collect::<Result<_, _>>()?;
                series.snapshots.push(ArenaSnapshot { time, holdings, totals });
            }
        }
        series.finish().attach_to(run);
        Ok(())
    }
}
