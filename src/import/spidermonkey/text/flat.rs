//! One cycle in the old form: lists of `Key: value`, whose keys change with the version.
//!
//! ```text
//! GC(T+0.393s) Max Pause: 21.2ms, Total Time: 133.2ms, MMU (20ms): 0%, Allocated: 31MB
//!     Slice: 0, Pause: 8.6 (When: 0.0ms, Reason: API): Mark: 0.5ms, Mark Roots: 0.1ms
//!     Slice: 16, Pause: 0.1 (When: 329.8ms, Reason: INTER_SLICE_GC):
//!     Totals: Mark: 98.3ms, Mark Roots: 0.1ms, Sweep: 20.6ms
//! ```
//!
//! Short slices in the middle are hidden. The last slice's number and the header cover them.

use super::OpenRun;
use super::values::{bare_millis, count, millis, pair, share};
use crate::accumulate::slices::{Listing, Slice};
use crate::base::Nanos;
use crate::base::scan::{self, Scan};
use crate::input::Line;
use crate::model::cycle::Cycle;
use crate::model::phase_names::Spelling;
use crate::model::{Diagnostics, PhaseTime};

#[derive(Clone)]
pub(super) struct Flat {
    pub listing: Listing,
    /// Read last, when it is known whether the file was cut inside it.
    header: Vec<u8>,
    has_totals: bool,
    has_lost_a_slice: bool,
}

pub(super) fn looks_like_slice(text: &[u8]) -> bool {
    text.starts_with(b"Slice: ") && scan::contains(text, "Pause: ")
}

impl Flat {
    pub fn new(listing: Listing, header: &[u8]) -> Self {
        Self { listing, header: header.to_vec(), has_totals: false, has_lost_a_slice: false }
    }

    /// Says whether the line belongs to this record.
    pub fn line(&mut self, line: &Line<'_>, open: &mut OpenRun, diag: &mut Diagnostics) -> bool {
        let text = line.text.trim_ascii();
        if self.has_totals {
            return false;
        }
        if let Some(phases) = text.strip_prefix(b"Totals:") {
            self.listing.totals = phase_times(phases, open);
            self.has_totals = true;
        } else if text.starts_with(b"Slice: ") {
            let Some(slice) = self.slice(text, open) else {
                diag.warn_about(line.source, "a slice was not understood", scan::text(text));
                self.has_lost_a_slice = true;
                return true;
            };
            self.listing.slices.push(Slice { source: line.source, ..slice });
        } else {
            return false;
        }
        self.listing.source = self.listing.source.through(line.source);
        true
    }

    fn slice(&self, text: &[u8], open: &mut OpenRun) -> Option<Slice> {
        let (head, phases) = scan::split_once(text, "):")?;
        let (outer, inner) = scan::split_once(head, "(")?;
        let mut slice = Slice::default();
        let (mut number, mut pause, mut start, mut end) = (None, None, None, None);
        for (key, mut value) in pairs(outer).chain(pairs(inner)) {
            match key {
                b"Slice" => number = count(&mut value),
                b"Pause" => pause = bare_millis(value.0),
                b"When" => start = bare_millis(value.0),
                b"Time" => end = bare_millis(value.0),
                b"Reason" => slice.reason = Some(scan::text(value.0).into()),
                b"Reset" => slice.reset = Some(scan::text(value.0).into()),
                _ => {}
            }
        }
        let is_next =
            |&number: &u32| self.listing.slices.last().is_none_or(|last| last.number < number);
        (slice.number, slice.duration) = (number.filter(is_next)?, pause?);
        if let Some(cycle_start) = self.listing.cycle.start {
            let offset = start.or_else(|| Some((end? - slice.duration).max(Nanos::ZERO)))?;
            slice.start = Some(cycle_start + offset);
        }
        Some(Slice { phases: phase_times(phases, open), ..slice })
    }

    pub fn finish(self) -> Listing {
        let mut listing = self.listing;
        let is_header_alone = !self.has_totals && listing.slices.is_empty();
        let whole_pairs = pairs(&self.header).count().saturating_sub(is_header_alone.into());
        let cycle = &mut listing.cycle;
        pairs(&self.header)
            .take(whole_pairs)
            .for_each(|(key, value)| header_field(cycle, key, value));
        cycle.is_partial = !self.has_totals || self.has_lost_a_slice;
        cycle.resets = (!listing.slices.is_empty()).then_some(0);

        // The header of a cycle of one slice has its reason in place of the longest pause.
        let is_one_slice = cycle.reason.is_some() && cycle.reported.longest.is_none();
        match cycle.reported.total {
            Some(total) if is_one_slice && self.has_totals && listing.slices.is_empty() => {
                listing.list_as_one_slice(total);
            }
            None => cycle.is_partial = true,
            Some(_) if cycle.is_partial => cycle.reported = Default::default(),
            Some(_) => {}
        }
        if listing.cycle.is_partial {
            listing.totals.clear();
        }
        listing
    }
}

fn header_field(cycle: &mut Cycle, key: &[u8], mut value: Scan<'_>) {
    match key {
        b"Reason" => cycle.reason = Some(scan::text(value.0).into()),
        b"Nonincremental Reason" => cycle.nonincremental = Some(scan::text(value.0).into()),
        b"Total Time" => cycle.reported.total = millis(&mut value),
        b"Max Pause" => cycle.reported.longest = millis(&mut value),
        b"MMU (20ms)" => cycle.reported.mmu_20ms = share(&mut value),
        b"MMU (50ms)" => cycle.reported.mmu_50ms = share(&mut value),
        b"Type" => cycle.all_zones = Some(value.0 == b"global"),
        b"Zones Collected" => cycle.zones_collected = count(&mut value),
        b"Total Zones" => cycle.zones = count(&mut value),
        b"Total Compartments" => cycle.compartments = count(&mut value),
        b"Minor GCs" => cycle.minor_gcs = count(&mut value),
        b"SCC Sweep Total" => cycle.scc_total = millis(&mut value),
        b"SCC Sweep Max Pause" => cycle.scc_longest = millis(&mut value),
        b"Allocated" => cycle.heap_before_bytes = value.size(),
        b"+Chunks" => cycle.chunks_added = count(&mut value),
        b"-Chunks" => cycle.chunks_removed = count(&mut value),
        _ => {}
    }
}

fn phase_times(list: &[u8], open: &mut OpenRun) -> Vec<PhaseTime> {
    let time = |(name, mut value): (&[u8], Scan<'_>)| {
        let duration = millis(&mut value)?;
        let phase = open.names.flat(&mut open.run.phases, name, Spelling::Text);
        Some(PhaseTime { phase, duration, offset: None })
    };
    pairs(list).filter_map(time).collect()
}

/// A comma that no space follows is a decimal mark.
fn pairs(list: &[u8]) -> impl Iterator<Item = (&[u8], Scan<'_>)> {
    let commas = memchr::memchr_iter(b',', list).filter(|&at| list.get(at + 1) == Some(&b' '));
    let mut start = 0;
    commas.chain([list.len()]).filter_map(move |end| {
        let item = &list[start..end];
        start = end + 1;
        pair(item)
    })
}
