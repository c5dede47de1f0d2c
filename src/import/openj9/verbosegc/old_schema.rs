//! The schema of IBM Java 5 and 6, where one element holds a whole pause.

use super::millis;
use super::pause::{Collection, Pause, Side};
use super::reader::Reader;
use crate::input::xml::{Tag, TagKind};
use crate::model::{Diagnostics, Measure, Space};

/// The elements inside a pause that have a `time` of their own.
#[derive(Clone, Debug, Default, Hash)]
pub(super) struct Nesting {
    in_gc: bool,
    in_con: bool,
}

impl Nesting {
    pub fn leave(&mut self, name: &[u8]) {
        self.in_gc &= name != b"gc";
        self.in_con &= name != b"con";
    }
}

impl Reader {
    pub fn read_old_schema(&mut self, tag: &Tag<'_>, diag: &mut Diagnostics) -> Option<()> {
        match tag.name {
            b"af" if tag.raw("timestamp").is_some() => {
                self.begin_element(tag, diag).blame("allocation failure")
            }
            b"sys" if tag.raw("timestamp").is_some() => {
                self.begin_element(tag, diag).blame("explicit")
            }
            b"con" => self.read_con(tag, diag)?,
            b"gc" if !self.begin_metronome(tag, diag) => self.read_gc(tag)?,
            b"time" => self.read_time(tag, diag)?,
            b"timesms" => self.read_phases(tag)?,
            b"nursery" => self.read_space(tag, Space::Young)?,
            b"tenured" => self.read_space(tag, Space::Old)?,
            b"minimum" => {
                self.pause.as_mut()?.event.set(Measure::Requested, tag.integer("requested_bytes"))
            }
            b"failed" => {
                let space = if tag.raw("type")? == b"tenured" { "tenure" } else { "nursery" };
                self.pause.as_mut()?.remark(&format!("copy-failed ({space})"));
            }
            _ => {}
        }
        Some(())
    }

    fn begin_element(&mut self, tag: &Tag<'_>, diag: &mut Diagnostics) -> &mut Pause {
        self.abandon_pause(diag);
        self.nesting = Nesting::default();
        self.jvm.clock.advance(tag);
        self.begin_pause(tag.source)
    }

    fn read_con(&mut self, tag: &Tag<'_>, diag: &mut Diagnostics) -> Option<()> {
        match (tag.raw("event")?, &self.pause) {
            (_, Some(_)) => self.nesting.in_con = tag.kind == TagKind::Open,
            (b"collection", None) => self.begin_element(tag, diag).end_concurrent_mark(),
            (b"kickoff", None) => self.kickoff = Some((self.jvm.clock.advance(tag)?, tag.source)),
            _ => {}
        }
        Some(())
    }

    fn read_gc(&mut self, tag: &Tag<'_>) -> Option<()> {
        self.nesting.in_gc = tag.kind == TagKind::Open;
        self.jvm.count(tag.integer("totalid"), 1);
        let collection = Collection::of(tag);
        if collection == Collection::Global {
            self.end_concurrent_mark(tag.source);
        }
        self.pause.as_mut()?.collect(collection);
        self.phase = Some(self.jvm.run.phases.intern(None, &tag.text("type")?));
        Some(())
    }

    fn read_time(&mut self, tag: &Tag<'_>, diag: &mut Diagnostics) -> Option<()> {
        if let Some(wait) = millis(tag, "exclusiveaccessms") {
            self.pause.as_mut()?.event.set(Measure::TimeToStop, wait.0);
        }
        let total = millis(tag, "totalms")?;
        match &mut self.pause {
            None => diag
                .warn(tag.source, "a pause was left out: its start is missing or not understood"),
            Some(pause) if self.nesting.in_gc => pause.event.add_phase(self.phase?, total),
            Some(_) if self.nesting.in_con => {}
            Some(pause) => {
                sum_generations(pause);
                self.end_pause(total, tag.source);
            }
        }
        Some(())
    }

    /// `<timesms mark="496.529" sweep="1.400" compact="0.000" total="501.514" />`
    fn read_phases(&mut self, tag: &Tag<'_>) -> Option<()> {
        let (event, root) = (&mut self.pause.as_mut()?.event, self.phase?);
        event.add_phase(root, millis(tag, "total")?);
        for name in ["mark", "sweep", "compact"] {
            if let Some(duration) = millis(tag, name).filter(|duration| duration.0 > 0) {
                event.add_phase(self.jvm.run.phases.intern(Some(root), name), duration);
            }
        }
        Some(())
    }

    /// A space is listed before the collection, inside it, and again after the allocation.
    fn read_space(&mut self, tag: &Tag<'_>, space: Space) -> Option<()> {
        let pause = self.pause.as_mut()?;
        let side = match (self.nesting.in_gc, pause.collection) {
            (true, _) => Side::After,
            (false, Collection::None) => Side::Before,
            (false, _) if pause.event.get(Measure::After(space)).is_none() => Side::After,
            (false, _) => return None,
        };
        pause.set_sizes(side, space, tag.integer("freebytes"), tag.integer("totalbytes"));
        pause.add(Measure::Promoted, tag.integer("bytes"));
        pause.event.set(Measure::TenuringThreshold, tag.integer("tenureage"));
        Some(())
    }
}

/// This schema has no figures for the whole heap.
fn sum_generations(pause: &mut Pause) {
    for of in [Measure::Before, Measure::After, Measure::Capacity] {
        let young = pause.event.get(of(Space::Young)).unwrap_or(0);
        let heap = pause.event.get(of(Space::Old)).map(|old| old.saturating_add(young));
        pause.event.set(of(Space::Heap), heap);
    }
}
