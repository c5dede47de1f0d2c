//! All that is known of one event, beside what is usual for its kind.

use super::pauses::EventReport;
use crate::analysis::{pauses, phases};
use crate::base::Nanos;
use crate::base::order::Order;
use crate::model::{Measure, PhaseId, Run, Space, Track, TrackId};
use crate::report::table::{Table, TableId, Unit, col, row};
use serde::Serialize;

/// Medians come from at most this many events, so that a click is answered at once.
const NEIGHBOURS: usize = 1001;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct EventDetail {
    #[serde(flatten)]
    pub event: EventReport,
    /// Of the nearest events of its kind, itself included.
    pub median_ms: f64,
    /// How many events that is.
    pub median_of: usize,
    pub spaces: Vec<SpaceDetail>,
    /// The event has no sizes of its own, so they are those of the collection around it.
    pub sizes_are_of_collection: bool,
    pub measures: Vec<MeasureDetail>,
    /// Each parent before its children.
    pub phases: Vec<PhaseDetail>,
    /// The position in the run's cycles of the one that it belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cycle: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct SpaceDetail {
    pub name: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before_bytes: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after_bytes: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capacity_bytes: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct MeasureDetail {
    pub name: &'static str,
    pub value: f64,
    pub unit: Unit,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct PhaseDetail {
    /// The path from the root, joined by ` > `.
    pub name: String,
    pub depth: usize,
    /// Absent for a parent that the trace does not time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<f64>,
    /// Among those of the nearest events that have the phase.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub median_ms: Option<f64>,
}

impl EventDetail {
    /// Absent when the track has no such event.
    pub fn of(run: &Run, id: TrackId, index: usize) -> Option<Self> {
        let track = Some(run.track(id)).filter(|track| index < track.len())?;
        let neighbours = nearest_of_kind(run, track, index);
        let mut durations: Vec<_> = neighbours.iter().map(|&row| track.duration(row)).collect();
        let collection = collection_of(run, track, index);
        let (sized, row) = collection.map_or((track, index), |row| (run.track(TrackId::Heap), row));
        let measure = |measure| {
            MeasureDetail::of(measure, track.get(index, measure).or(sized.get(row, measure))?)
        };
        let mut event = EventReport::of(run, id, index);
        event.cause = event.cause.or_else(|| run.classes[sized.class(row)].cause.clone());
        let cycle = track.get(index, Measure::Cycle).and_then(|cycle| usize::try_from(cycle).ok());
        Some(Self {
            event,
            median_ms: pauses::median(&mut durations)?.millis(),
            median_of: neighbours.len(),
            spaces: Space::ALL
                .iter()
                .filter_map(|&space| SpaceDetail::of(sized, row, space))
                .collect(),
            sizes_are_of_collection: collection.is_some(),
            measures: Measure::all().filter_map(measure).collect(),
            phases: phase_details(run, id, index, &neighbours),
            cycle: cycle.filter(|&cycle| cycle < run.cycles.len()),
        })
    }
}

/// For an event with no sizes, the row of the concurrent collection that has its number.
fn collection_of(run: &Run, track: &Track, index: usize) -> Option<usize> {
    /// An old collection outlasts many young ones.
    const LOOK_BACK: usize = 4096;
    let has_sizes = Space::ALL.iter().any(|&space| SpaceDetail::of(track, index, space).is_some());
    let number = track.get(index, Measure::Number).filter(|_| !has_sizes)?;
    let heap = run.track(TrackId::Heap);
    // A collection that is logged only at its end starts after its pauses.
    let next = heap.starts().first_at_least(track.end(index)?.0);
    let mut rows = (next.saturating_sub(LOOK_BACK)..heap.len().min(next + 2)).rev();
    rows.find(|&row| heap.get(row, Measure::Number) == Some(number))
}

fn nearest_of_kind(run: &Run, track: &Track, index: usize) -> Vec<usize> {
    let kind = &run.classes[track.class(index)].kind;
    let is_of_kind: Vec<_> = run.classes.all().iter().map(|class| class.kind == *kind).collect();
    let alike = |&row: &usize| is_of_kind[track.class(row).index()];
    let earlier = (0..index).rev().filter(alike).take(NEIGHBOURS);
    let mut rows: Vec<_> =
        earlier.chain((index..track.len()).filter(alike).take(NEIGHBOURS)).collect();
    rows.order_by_key(|row| row.abs_diff(index));
    rows.truncate(NEIGHBOURS);
    rows
}

fn phase_details(run: &Run, id: TrackId, index: usize, neighbours: &[usize]) -> Vec<PhaseDetail> {
    let mut usual = foldhash::HashMap::<PhaseId, Vec<Nanos>>::default();
    for (phase, time) in neighbours.iter().flat_map(|&row| phases::times_of_event(run, id, row)) {
        usual.entry(phase).or_default().push(time.total);
    }
    let details = phases::of_event(run, id, index).into_iter().map(|(phase, time)| PhaseDetail {
        name: run.phases.path(phase),
        depth: run.phases.depth(phase),
        duration_ms: time.map(|time| time.total.millis()),
        median_ms: usual.get_mut(&phase).and_then(|times| pauses::median(times)).map(Nanos::millis),
    });
    details.collect()
}

impl EventDetail {
    pub fn size_table(&self) -> Table {
        let heading =
            if self.sizes_are_of_collection { "Over the whole collection" } else { "Space" };
        let columns = [
            col(heading, Unit::Text),
            col("Before", Unit::Bytes),
            col("After", Unit::Bytes),
            col("Committed", Unit::Bytes),
        ];
        let rows = self
            .spaces
            .iter()
            .map(|it| row![it.name, it.before_bytes, it.after_bytes, it.capacity_bytes]);
        Table::new(TableId::Other, "Sizes", &columns, rows)
    }

    pub fn phase_table(&self, has_medians: bool) -> Table {
        const MOST_ROWS: usize = 12;
        let columns = [
            col("Phase", Unit::Text),
            col("Time", Unit::Millis).bar(),
            col("Median", Unit::Millis).hint("In pauses of the same kind"),
        ];
        // Of a long list, what took next to no time would push the rest out of sight.
        let least_ms =
            if self.phases.len() > MOST_ROWS { self.event.duration_ms / 100.0 } else { 0.0 };
        let listed = self.phases.iter().filter(|it| it.duration_ms.is_none_or(|ms| ms >= least_ms));
        let rows = listed
            .clone()
            .map(|it| row![&it.name, it.duration_ms, it.median_ms.filter(|_| has_medians)]);
        Table::new(TableId::Other, "Phases of the pause", &columns, rows)
            .into_tree(listed.map(|it| it.depth))
    }
}

impl SpaceDetail {
    fn of(track: &Track, row: usize, space: Space) -> Option<Self> {
        let [before_bytes, after_bytes, capacity_bytes] =
            [Measure::Before, Measure::After, Measure::Capacity]
                .map(|size| track.get(row, size(space)));
        before_bytes.or(after_bytes).or(capacity_bytes)?;
        Some(Self { name: space.name(), before_bytes, after_bytes, capacity_bytes })
    }
}

impl MeasureDetail {
    /// Absent for the measures that have a field of their own.
    fn of(measure: Measure, value: i64) -> Option<Self> {
        use Unit::{Bytes, Count, Millis, Share};
        let (name, unit) = match measure {
            Measure::Before(_) | Measure::After(_) | Measure::Capacity(_) | Measure::Cycle => {
                return None;
            }
            Measure::Peak => ("Peak occupancy", Bytes),
            Measure::Live => ("Live", Bytes),
            Measure::Allocated => ("Allocated since the last collection", Bytes),
            Measure::Promoted => ("Promoted", Bytes),
            Measure::PromotedShare => ("Promoted, of what was used", Share),
            Measure::Requested => ("Allocation that failed", Bytes),
            Measure::Goal => ("Heap goal", Bytes),
            Measure::Stacks => ("Stacks", Bytes),
            Measure::UserCpu => ("User CPU", Millis),
            Measure::SystemCpu => ("System CPU", Millis),
            Measure::RealTime => ("Real time", Millis),
            Measure::AssistCpu => ("Assist CPU", Millis),
            Measure::BackgroundCpu => ("Background CPU", Millis),
            Measure::IdleCpu => ("Idle CPU", Millis),
            Measure::Workers => ("Workers", Count),
            Measure::TimeToStop => ("Time to stop the threads", Millis),
            Measure::TenuringThreshold => ("Tenuring threshold", Count),
            Measure::Budget => ("Budget", Millis),
            Measure::PageFaults => ("Page faults", Count),
            Measure::MarkingSteps => ("Marking steps before it", Millis),
            Measure::LongestStep => ("Longest marking step", Millis),
            Measure::MutatorShare => ("Mutator share, as reported", Share),
            Measure::Number => ("Collection number", Count),
            Measure::Count => ("Pauses", Count),
            Measure::Longest => ("Longest pause", Millis),
        };
        let value = match unit {
            Millis => Nanos(value).millis(),
            Share => value as f64 / 1e6,
            _ => value as f64,
        };
        Some(Self { name, value, unit })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_with_no_sizes_shows_those_of_its_collection() {
        let mut loader = crate::Loader::new();
        loader.begin_file("gc.log");
        loader.push(b"gc 1 @0.1s 1%: 0.2+3+0.1 ms clock, 0.4+0/1/2+0.2 ms cpu, 4->5->2 MB, 5 MB goal, 2 P\n");
        loader.push(b"gc 2 @0.2s 1%: 0.2+3+0.1 ms clock, 0.4+0/1/2+0.2 ms cpu, 8->9->3 MB, 9 MB goal, 2 P\n");
        let detail =
            EventDetail::of(&loader.finish().unwrap().data.outlines()[0], TrackId::Pauses, 1)
                .unwrap();
        assert!(detail.sizes_are_of_collection);
        let heap = &detail.spaces[0];
        assert_eq!((heap.before_bytes, heap.after_bytes), (Some(4 << 20), Some(2 << 20)));
    }
}
