//! A cycle and a slice as the engine renders them in JSON, alone or inside a profile's markers.

use crate::accumulate::slices::Slice;
use crate::base::Nanos;
use crate::import::spidermonkey::text::budget;
use crate::model::cycle::{Cycle, Reported};
use crate::model::phase_names::{PhaseNames, Spelling};
use crate::model::{PhaseTime, Phases};
use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use std::borrow::Cow;
use std::fmt;

/// Times are milliseconds. Some versions print counts with a decimal point.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(in crate::import) struct CycleJson<'a> {
    /// Not the engine's: `gclens report --as` numbers the runs where there are several.
    pub run: Option<u64>,
    pub total_time: Option<f64>,
    pub max_pause: Option<f64>,
    #[serde(borrow)]
    pub slices: Slices<'a>,
    #[serde(borrow)]
    pub slices_list: Slices<'a>,
    reason: Option<String>,
    nonincremental_reason: Option<String>,
    zones_collected: Option<f64>,
    total_zones: Option<f64>,
    total_compartments: Option<f64>,
    minor_gcs: Option<f64>,
    added_chunks: Option<f64>,
    removed_chunks: Option<f64>,
    mmu_20ms: Option<f64>,
    mmu_50ms: Option<f64>,
    scc_sweep_total: Option<f64>,
    scc_sweep_max_pause: Option<f64>,
    /// In MiB.
    allocated: Option<f64>,
    allocated_bytes: Option<f64>,
    post_heap_size: Option<f64>,
    #[serde(borrow)]
    totals: Times<'a>,
    /// What the profiler's site makes of `totals`: microseconds. MMU is then a share of 1.
    #[serde(borrow)]
    phase_times: Option<Times<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(in crate::import) struct SliceJson<'a> {
    pub slice: Option<u32>,
    pub pause: Option<f64>,
    /// Microseconds where there is an end too.
    pub start_timestamp: Option<f64>,
    pub end_timestamp: Option<f64>,
    reason: Option<String>,
    reset: Option<String>,
    budget: Option<String>,
    page_faults: Option<f64>,
    #[serde(borrow)]
    times: Times<'a>,
    #[serde(borrow)]
    phase_times: Option<Times<'a>>,
}

pub(in crate::import) fn whole(number: Option<f64>) -> Option<i64> {
    number.filter(|&number| (0.0..1e18).contains(&number)).map(|number| number as i64)
}

pub(super) fn time(millis: Option<f64>) -> Option<Nanos> {
    millis.filter(|&millis| millis >= 0.0).map(Nanos::from_millis_f64)
}

impl CycleJson<'_> {
    pub fn cycle(&self) -> Cycle {
        let count = |number| whole(number)?.try_into().ok();
        let all = if self.phase_times.is_some() { 1.0 } else { 100.0 };
        let share = |mmu: Option<f64>| Some(mmu? / all).filter(|share| (0.0..=1.0).contains(share));
        let nonincremental = self.nonincremental_reason.clone();
        let in_bytes = self.allocated.map(|mebibytes| mebibytes * f64::from(1 << 20));
        Cycle {
            reason: self.reason.clone(),
            nonincremental: nonincremental.filter(|why| !why.eq_ignore_ascii_case("none")),
            zones_collected: count(self.zones_collected),
            zones: count(self.total_zones),
            compartments: count(self.total_compartments),
            minor_gcs: count(self.minor_gcs),
            chunks_added: count(self.added_chunks),
            chunks_removed: count(self.removed_chunks),
            scc_total: time(self.scc_sweep_total),
            scc_longest: time(self.scc_sweep_max_pause),
            heap_before_bytes: whole(self.allocated_bytes.or(in_bytes)),
            heap_after_bytes: whole(self.post_heap_size),
            reported: Reported {
                slices: self.slices.count,
                total: time(self.total_time),
                longest: time(self.max_pause),
                mmu_20ms: share(self.mmu_20ms),
                mmu_50ms: share(self.mmu_50ms),
            },
            ..Cycle::default()
        }
    }

    pub fn totals(&self, names: &mut PhaseNames, phases: &mut Phases) -> Vec<PhaseTime> {
        phase_times(&self.totals, self.phase_times.as_ref(), names, phases)
    }
}

impl SliceJson<'_> {
    /// Without its place in time.
    pub fn into_slice(self, names: &mut PhaseNames, phases: &mut Phases) -> Slice {
        Slice {
            number: self.slice.unwrap_or(0),
            budget: self.budget.and_then(|text| budget(text.as_bytes())),
            page_faults: whole(self.page_faults),
            phases: phase_times(&self.times, self.phase_times.as_ref(), names, phases),
            reason: self.reason,
            reset: self.reset,
            ..Slice::default()
        }
    }
}

fn phase_times(
    millis: &Times<'_>,
    micros: Option<&Times<'_>>,
    names: &mut PhaseNames,
    phases: &mut Phases,
) -> Vec<PhaseTime> {
    let in_millis = millis.spent(Nanos::MILLISECOND);
    let in_micros = micros.into_iter().flat_map(|times| times.spent(Nanos::MICROSECOND));
    let time = |(key, duration): (&str, Nanos)| {
        let phase = names.flat(phases, key.as_bytes(), Spelling::Json);
        PhaseTime { phase, duration, offset: None }
    };
    in_millis.chain(in_micros).map(time).collect()
}

/// The list of slices, and in later versions their number.
#[derive(Default)]
pub(in crate::import) struct Slices<'a> {
    pub list: Option<Vec<SliceJson<'a>>>,
    count: Option<u32>,
}

impl<'de: 'a, 'a> Deserialize<'de> for Slices<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListOrCount)
    }
}

struct ListOrCount;

impl<'de> Visitor<'de> for ListOrCount {
    type Value = Slices<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("slices or their number")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Slices::default())
    }

    fn visit_u64<E>(self, count: u64) -> Result<Self::Value, E> {
        Ok(Slices { list: None, count: count.try_into().ok() })
    }

    fn visit_f64<E>(self, count: f64) -> Result<Self::Value, E> {
        Ok(Slices { list: None, count: whole(Some(count)).and_then(|count| count.try_into().ok()) })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Ok(Slices { list: Some(Vec::deserialize(SeqAccessDeserializer::new(list))?), count: None })
    }
}

/// The phases that took any time, from an object of times by phase, in the order it was written.
#[derive(Default)]
pub(in crate::import) struct Times<'a>(Vec<(Key<'a>, f64)>);

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl Times<'_> {
    pub fn spent(&self, unit: Nanos) -> impl Iterator<Item = (&str, Nanos)> {
        let scaled = move |number: f64| Nanos((number * unit.0 as f64).round() as i64);
        self.0.iter().map(move |(key, number)| (&*key.0, scaled(*number)))
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Times<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(InOrder)
    }
}

struct InOrder;

impl<'de> Visitor<'de> for InOrder {
    type Value = Times<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("times by phase")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        // Enough for most slices, since growing it took a tenth of a load.
        let mut spent = Vec::with_capacity(32);
        while let Some((key, time)) = map.next_entry()? {
            if time > 0.0 {
                spent.push((key, time));
            }
        }
        Ok(Times(spent))
    }
}
