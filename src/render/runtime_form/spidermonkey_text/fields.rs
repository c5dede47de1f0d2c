//! What the old statistics say of a cycle, whether as text or as JSON. What the run does not know
//! is left out.

use super::labels::Labels;
use crate::analysis::View;
use crate::analysis::cycles::{self, CycleView};
use crate::base::Nanos;
use crate::model::cycle::Cycle;
use crate::model::{Measure, Run};

pub(crate) const LACKING: &str = "major collections made of slices";

pub(crate) enum Value<'a> {
    Count(i64),
    Time(Nanos),
    Percent(i64),
    Mebibytes(i64),
    Text(&'a str),
}

pub(crate) type Field<'a> = (&'static str, Option<Value<'a>>);

pub(crate) struct Printed<'a> {
    pub run: &'a Run,
    pub part: CycleView<'a>,
}

pub(crate) struct PrintedSlice<'a> {
    pub row: usize,
    pub number: i64,
    pub pause: Nanos,
    /// From the start of the cycle.
    pub when: Option<Nanos>,
    pub reason: Option<&'a str>,
    pub reset: Option<&'a str>,
    pub page_faults: Option<i64>,
}

impl<'a> Printed<'a> {
    pub fn cycles(view: &View<'a>) -> impl Iterator<Item = Self> + use<'a> {
        let run = view.run;
        cycles::selected(view).map(move |mut part| {
            // These forms cannot say that a cycle is partial, so it is written as what there is.
            part.is_whole &= !part.cycle.is_partial;
            Self { run, part }
        })
    }

    pub fn nonincremental_reason(&self) -> Option<&'a str> {
        self.part.cycle.nonincremental.as_deref().map(Cycle::or_unknown)
    }

    /// The header from `Total Time` on. `nonincremental_reason` is as the form prints it.
    pub fn header(&self, nonincremental_reason: Option<&'a str>) -> [Field<'a>; 13] {
        let (cycle, reported) = (self.part.cycle, self.part.reported());
        let count = |count: Option<u32>| count.map(|count| Value::Count(count.into()));
        let mmu = |printed: Option<f64>, window_ms| {
            let share = printed.or_else(|| self.part.mmu(Nanos::from_millis(window_ms)))?;
            // Truncated, but 0.57 is a hair under 57 hundredths in binary.
            Some(Value::Percent((share * 100.0 + 1e-9) as i64))
        };
        [
            ("Total Time", Some(Value::Time(self.part.total()))),
            ("Zones Collected", count(cycle.zones_collected)),
            ("Total Zones", count(cycle.zones)),
            ("Total Compartments", count(cycle.compartments)),
            ("Minor GCs", count(cycle.minor_gcs)),
            ("MMU (20ms)", mmu(reported.mmu_20ms, 20)),
            ("MMU (50ms)", mmu(reported.mmu_50ms, 50)),
            ("SCC Sweep Total", cycle.scc_total.map(Value::Time)),
            ("SCC Sweep Max Pause", cycle.scc_longest.map(Value::Time)),
            ("Nonincremental Reason", nonincremental_reason.map(Value::Text)),
            ("Allocated", cycle.heap_before_bytes.map(|bytes| Value::Mebibytes(bytes >> 20))),
            ("+Chunks", count(cycle.chunks_added)),
            ("-Chunks", count(cycle.chunks_removed)),
        ]
    }

    pub fn slices(&self) -> impl Iterator<Item = PrintedSlice<'a>> + '_ {
        let (track, cycle_start) = (self.run.pauses(), self.part.start());
        self.part.pauses.iter().enumerate().map(move |(position, &row)| {
            let class = &self.run.classes[track.class(row)];
            let reset = class.remarks.iter().find_map(|remark| remark.strip_prefix(Cycle::RESET));
            PrintedSlice {
                row,
                number: self.number(position),
                pause: track.duration(row),
                when: track.start(row).zip(cycle_start).map(|(start, first)| start - first),
                reason: class.cause.as_deref(),
                reset: reset.map(|why| Cycle::or_unknown(why.trim_start_matches(": "))),
                page_faults: track.get(row, Measure::PageFaults),
            }
        })
    }

    /// The last slice's number is what tells a reader how many slices there were.
    fn number(&self, position: usize) -> i64 {
        let own = self.part.cycle.slice_numbers.get(position).filter(|_| self.part.is_whole);
        let is_last = position + 1 == self.part.pauses.len();
        let last = is_last.then(|| self.part.slices()?.checked_sub(1)).flatten();
        last.or(own.map(|&number| number.into())).unwrap_or(position as u64) as i64
    }

    pub fn phases_of<'b>(
        &self,
        slice: &PrintedSlice<'_>,
        labels: &'b Labels,
    ) -> Vec<(&'b str, Nanos)> {
        labels.sums(self.run.pauses().phases(slice.row..slice.row + 1))
    }
}
