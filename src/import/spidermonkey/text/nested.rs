//! One cycle in today's form, whose phases nest by indentation.
//!
//! ```text
//! GC(T+0.120s) =========================
//!   Reason: API
//!   MMU 20ms:73.4%; 50ms:89.4%
//!   ---- Slice 0 ----
//!     Pause: 5.319ms of unlimited budget (@ 0.000ms)
//!       Mark: 0.361ms
//!         Mark Roots: 0.081ms
//!   ---- Totals ----
//!     Total Time: 5.319ms
//! ```

use super::values::{budget, count, millis, pair, share};
use crate::accumulate::slices::{Listing, Slice};
use crate::base::Nanos;
use crate::base::scan::{self, Scan};
use crate::input::Line;
use crate::model::cycle::Cycle;
use crate::model::{Diagnostics, PhaseId, PhaseTime, Run, Source, phase_names};

#[derive(Clone)]
enum Section {
    Header,
    /// A slice whose `Pause` line is still to come.
    SliceHead(Box<Slice>),
    /// The phases of the last listed slice.
    SlicePhases,
    Totals,
    /// Lines are missing, or those of another process cut in. Nothing more is taken.
    Torn,
}

#[derive(Clone)]
pub(super) struct Nested {
    pub listing: Listing,
    section: Section,
    /// Phases lie deeper than this, which tells them from a program's own `step: 3ms`.
    section_indent: usize,
    /// The latest phase and its ancestors, each with its indentation.
    lineage: Vec<(usize, PhaseId)>,
    total: Option<Nanos>,
    longest: Option<Nanos>,
}

/// The 3 of `---- Slice 3 ----`.
pub(super) fn slice_number(text: &[u8]) -> Option<u32> {
    let mut scan = Scan(text);
    scan.expect("---- Slice ")?;
    count(&mut scan).filter(|_| scan.eat(" ----"))
}

impl Nested {
    pub fn new(mut listing: Listing) -> Self {
        listing.cycle.resets = Some(0);
        let (section, lineage) = (Section::Header, Vec::new());
        Self { listing, section, section_indent: usize::MAX, lineage, total: None, longest: None }
    }

    /// Says whether the line belongs to this record.
    pub fn line(&mut self, line: &Line<'_>, run: &mut Run, diag: &mut Diagnostics) -> bool {
        let mut scan = Scan(line.text.trim_ascii_end());
        let indent = scan.spaces();
        let understood = match (&mut self.section, pair(scan.0)) {
            (Section::Torn, _) => None,
            (_, None) => self.begin_section(scan.0, line.source),
            (_, Some((name, time))) if indent > self.section_indent => {
                self.phase(name, time, indent, run)
            }
            (Section::Header, Some((key, value))) => {
                header_field(&mut self.listing.cycle, key, value)
            }
            (Section::SliceHead(_), Some((b"Pause", value))) => {
                self.section_indent = indent;
                self.pause(value).or_else(|| {
                    diag.warn_about(line.source, "a pause was not understood", scan::text(scan.0));
                    None
                })
            }
            (Section::SliceHead(slice), Some((key, value))) => slice_field(slice, key, value),
            (Section::Totals, Some((key, value))) => self.totals_field(key, value, indent),
            (Section::SlicePhases, _) => None,
        };
        if understood.is_some() {
            self.listing.source = self.listing.source.through(line.source);
            if let (Section::SlicePhases, Some(slice)) =
                (&self.section, self.listing.slices.last_mut())
            {
                slice.source = slice.source.through(line.source);
            }
        }
        understood.is_some()
    }

    fn begin_section(&mut self, text: &[u8], source: Source) -> Option<()> {
        let number = slice_number(text);
        if number.is_none() && text != b"---- Totals ----" {
            return None;
        }
        let follows_whole_section = matches!(self.section, Section::Header | Section::SlicePhases);
        self.section_indent = usize::MAX;
        self.lineage.clear();
        self.section = match number {
            None if follows_whole_section => Section::Totals,
            Some(number)
                if follows_whole_section && number as usize == self.listing.slices.len() =>
            {
                Section::SliceHead(Box::new(Slice { number, source, ..Slice::default() }))
            }
            _ => Section::Torn,
        };
        (!matches!(self.section, Section::Torn)).then_some(())
    }

    /// `26.567ms of 5ms budget (@ 78.353ms)`. Early versions have no budget.
    fn pause(&mut self, mut value: Scan<'_>) -> Option<()> {
        let duration = millis(&mut value)?;
        let budget = budget(value.until("@")?);
        value.spaces();
        let offset = millis(&mut value)?;
        let start = self.listing.cycle.start.map(|start| start + offset);
        if let Section::SliceHead(slice) =
            std::mem::replace(&mut self.section, Section::SlicePhases)
        {
            self.listing.slices.push(Slice { start, duration, budget, ..*slice });
        }
        Some(())
    }

    fn totals_field(&mut self, key: &[u8], mut value: Scan<'_>, indent: usize) -> Option<()> {
        let field = match key {
            b"Total Time" => &mut self.total,
            b"Max Pause" => &mut self.longest,
            _ => return None,
        };
        *field = Some(millis(&mut value)?);
        self.section_indent = indent;
        Some(())
    }

    fn phase(
        &mut self,
        name: &[u8],
        mut time: Scan<'_>,
        indent: usize,
        run: &mut Run,
    ) -> Option<()> {
        let duration = millis(&mut time)?;
        while self.lineage.pop_if(|(above, _)| *above >= indent).is_some() {}
        let parent = self.lineage.last().map(|&(_, phase)| phase);
        // The parent's own time, which follows from its children.
        if name == b"Other" && parent.is_some() {
            return Some(());
        }
        let times = match self.section {
            Section::SlicePhases => &mut self.listing.slices.last_mut()?.phases,
            Section::Totals => &mut self.listing.totals,
            _ => return None,
        };
        let phase = phase_names::intern(&mut run.phases, parent, &scan::text(name));
        times.push(PhaseTime { phase, duration, offset: None });
        self.lineage.push((indent, phase));
        Some(())
    }

    pub fn finish(self, run: &Run) -> Listing {
        let mut listing = self.listing;
        listing.cycle.is_partial = self.total.is_none();
        if let (true, Some(duration)) = (listing.slices.is_empty(), self.total) {
            // Early versions list the slices only where there are several.
            listing.cycle.is_partial = self.longest != self.total;
            if !listing.cycle.is_partial {
                listing.list_as_one_slice(duration);
            }
        }
        // Totals repeat the slices, except for the minor GCs that ran before the first of them.
        listing.totals.retain(|time| run.phases[time.phase].outside_pauses);
        listing
    }
}

fn header_field(cycle: &mut Cycle, key: &[u8], mut value: Scan<'_>) -> Option<()> {
    match key {
        b"Reason" => cycle.reason = Some(scan::text(value.0).into()),
        b"Incremental" => cycle.nonincremental = reason_after(value, "no"),
        b"Zones Collected" => (cycle.zones_collected, cycle.zones) = some_of(value)?,
        b"Compartments Collected" => cycle.compartments = some_of(value)?.1,
        b"MinorGCs since last GC" => cycle.minor_gcs = count(&mut value),
        b"MMU 20ms" => {
            cycle.reported.mmu_20ms = share(&mut value);
            value.expect("; 50ms:")?;
            cycle.reported.mmu_50ms = share(&mut value);
        }
        b"SCC Sweep Total (MaxPause)" => {
            cycle.scc_total = millis(&mut value);
            value.expect(" (")?;
            cycle.scc_longest = millis(&mut value);
        }
        b"HeapSize" => cycle.heap_before_bytes = value.size(),
        b"Chunk Delta (magnitude)" => (cycle.chunks_added, cycle.chunks_removed) = chunks(value)?,
        b"Invocation Kind" | b"Store Buffer Overflows" | b"Arenas Relocated" => {}
        _ => return None,
    }
    Some(())
}

fn slice_field(slice: &mut Slice, key: &[u8], mut value: Scan<'_>) -> Option<()> {
    match key {
        b"Reason" => slice.reason = Some(scan::text(value.0).into()),
        b"Reset" => slice.reset = reason_after(value, "yes"),
        b"Page Faults" => slice.page_faults = count(&mut value).map(i64::from),
        b"Trigger" | b"State" => {}
        _ => return None,
    }
    Some(())
}

/// The reason in `yes - AbortRequested`, if the answer is the given one.
fn reason_after(mut value: Scan<'_>, answer: &str) -> Option<String> {
    value.expect(answer)?;
    value.eat(" - ");
    Some(scan::text(value.0).into())
}

/// `3 of 5`.
fn some_of(mut value: Scan<'_>) -> Option<(Option<u32>, Option<u32>)> {
    let some = count(&mut value);
    value.expect(" of ")?;
    Some((some, count(&mut value)))
}

/// Added and removed, from their difference and their sum: `-3  (7)` is 2 and 5.
fn chunks(mut value: Scan<'_>) -> Option<(Option<u32>, Option<u32>)> {
    let has_shrunk = value.take_while(|byte| matches!(byte, b'+' | b'-')) == b"-";
    let difference = count(&mut value)?;
    value.until("(")?;
    let fewer = count(&mut value)?.checked_sub(difference)? / 2;
    let (fewer, more) = (Some(fewer), Some(fewer + difference));
    Some(if has_shrunk { (fewer, more) } else { (more, fewer) })
}
