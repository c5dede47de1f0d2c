//! The value of one `"jemalloc"` key. Options drop whole parts of it, so every part is optional.

use crate::accumulate::arenas::Dump;
use crate::base::Nanos;
use crate::base::order::Order;
use crate::input::json::{Step, Visit, Visitor};
use crate::model::arenas::{Gauge, Holding};
use crate::model::free_lists::Pool;
use crate::model::{Diagnostics, Source, limits};
use serde::Deserialize;

/// The key `arenas`: what all arenas have in common.
#[derive(Clone, Default, Deserialize)]
struct Layout {
    page: Option<u64>,
    bin: Option<Vec<SizeClass>>,
}

#[derive(Clone, Deserialize)]
struct SizeClass {
    size: u64,
    /// Slots in a slab.
    nregs: u64,
}

/// The key `stats`.
#[derive(Clone, Default, Deserialize)]
struct Totals {
    allocated: Option<u64>,
    active: Option<u64>,
    resident: Option<u64>,
    metadata: Option<u64>,
}

#[derive(Clone, Deserialize)]
struct ArenaStats {
    uptime_ns: Option<i64>,
    pactive: Option<u64>,
    small: Option<Requests>,
    large: Option<Requests>,
    huge: Option<Requests>,
    bins: Option<Vec<Bin>>,
}

#[derive(Clone, Deserialize)]
struct Requests {
    nrequests: u64,
}

#[derive(Clone, Deserialize)]
struct Bin {
    curregs: u64,
    #[serde(alias = "curruns")]
    curslabs: u64,
}

impl ArenaStats {
    fn request_count(&self) -> Option<u64> {
        let classes = [&self.small, &self.large, &self.huge].into_iter().flatten();
        classes.map(|class| class.nrequests).reduce(u64::saturating_add)
    }

    fn holding(&self, layout: &Layout) -> Holding {
        Holding {
            count: 1,
            bytes: self.pactive.zip(layout.page).and_then(|(pages, page)| pages.checked_mul(page)),
            request_count: self.request_count(),
            ..Holding::default()
        }
    }

    /// The free slots of its slabs.
    fn pool(&self, name: &str, layout: &Layout) -> Option<Pool> {
        let mut pool = Pool::empty(name.to_owned());
        for (bin, class) in self.bins.as_ref()?.iter().zip(layout.bin.as_ref()?) {
            let slots = bin.curslabs.saturating_mul(class.nregs);
            pool.add_holes(class.size, slots.saturating_sub(bin.curregs));
        }
        Some(pool)
    }
}

#[derive(Clone, Default)]
pub(super) struct Document {
    source: Source,
    version: Option<String>,
    layout: Layout,
    totals: Totals,
    arenas: Vec<(u64, ArenaStats)>,
    merged: Option<ArenaStats>,
    /// The first part that could not be read.
    damage: Option<Source>,
    has_ended: bool,
}

impl Document {
    pub fn new(source: Source) -> Self {
        Self { source, ..Self::default() }
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    fn read(&mut self, path: &[Step], json: &[u8]) -> serde_json::Result<()> {
        match path {
            [key] if key.is("version") => self.version = serde_json::from_slice(json)?,
            [key] if key.is("arenas") => self.layout = serde_json::from_slice(json)?,
            [key] if key.is("stats") => self.totals = serde_json::from_slice(json)?,
            [_, key] => match arena_number(key) {
                Some(number) => self.arenas.push((number, serde_json::from_slice(json)?)),
                None => self.merged = serde_json::from_slice(json)?,
            },
            _ => {}
        }
        Ok(())
    }

    /// Absent when it has no figures.
    pub fn into_dump(mut self, diag: &mut Diagnostics) -> Option<Dump> {
        if !self.has_ended {
            diag.warn(self.source, "these statistics are cut short, so they may lack arenas");
        }
        if let Some(source) = self.damage {
            diag.warn(source, "a part of the statistics is damaged, and was left out");
        }
        // The first arena is as old as the process, and `merged` has its age.
        let first = self.arenas.iter().find(|(number, _)| *number == 0).map(|(_, stats)| stats);
        let uptime = self.merged.as_ref().or(first).and_then(|stats| stats.uptime_ns);
        let time = uptime.map(Nanos).filter(|time| limits::MOMENTS.contains(time));
        let requests = self.merged.as_ref().and_then(ArenaStats::request_count);

        self.arenas.order_by_key(|(number, _)| *number);
        let mut arenas: Vec<_> =
            self.arenas.iter().map(|(number, stats)| (format!("arena {number}"), stats)).collect();
        if arenas.is_empty() {
            arenas.extend(self.merged.as_ref().map(|stats| ("merged".to_owned(), stats)));
        }
        let Totals { allocated, active, resident, metadata } = self.totals;
        let totals = [
            (Gauge::Allocated, allocated),
            (Gauge::Active, active),
            (Gauge::Resident, resident),
            (Gauge::Metadata, metadata),
        ];
        let dump = Dump {
            source: self.source,
            // `5.3.0-0-g54eaed1`: the release, then the commit.
            version: self.version.and_then(|it| it.split('-').next().map(str::to_owned)),
            time,
            pools: arenas.iter().filter_map(|(name, it)| it.pool(name, &self.layout)).collect(),
            arenas: arenas.into_iter().map(|(name, it)| (name, it.holding(&self.layout))).collect(),
            totals: totals.into_iter().filter_map(|(gauge, bytes)| Some((gauge, bytes?))).collect(),
            progress: [time.map_or(0, |time| time.0.max(0) as u64), requests.unwrap_or(0)],
            is_partial: !self.has_ended || self.damage.is_some(),
        };
        (!dump.arenas.is_empty() || !dump.totals.is_empty()).then_some(dump)
    }
}

fn arena_number(step: &Step) -> Option<u64> {
    let Step::Key(key) = step else { return None };
    str::from_utf8(key).ok()?.parse().ok()
}

impl Visitor for Document {
    fn begin(&mut self, path: &[Step], _first: u8) -> Visit {
        match path {
            _ if self.has_ended => Visit::Skip,
            [] => Visit::Enter,
            [key] if key.is("stats.arenas") => Visit::Enter,
            [key] if ["version", "arenas", "stats"].iter().any(|name| key.is(name)) => Visit::Take,
            [_, key] if key.is("merged") || arena_number(key).is_some() => Visit::Take,
            _ => Visit::Skip,
        }
    }

    fn take(&mut self, path: &[Step], json: &[u8], source: Source) {
        if self.arenas.len() > limits::NAMES_PER_RUN || self.read(path, json).is_err() {
            self.damage.get_or_insert(source);
        }
    }

    fn leave(&mut self, path: &[Step]) {
        self.has_ended |= path.is_empty();
    }
}
