//! Metronome, in both schemas. It lists only synchronous collections; a heartbeat sums up the rest.

use super::millis;
use super::pause::{Collection, Side};
use super::reader::{ID_STEP, Reader};
use crate::base::Nanos;
use crate::import::part::State;
use crate::input::xml::Tag;
use crate::model::{Class, Diagnostics, Event, Measure, Scope, Source, Space, Topic, TrackId};

#[derive(Clone, Debug, Default)]
pub(super) struct Heartbeat {
    source: Source,
    quanta: Option<i64>,
    mean: Option<Nanos>,
    longest: Option<Nanos>,
    least_free_bytes: Option<i64>,
    mean_free_bytes: Option<i64>,
}

impl Heartbeat {
    pub fn describe(&self, state: &mut State<'_>) {
        let Self { source, quanta, mean, longest, least_free_bytes, mean_free_bytes } = self;
        state.add((quanta, mean, longest, least_free_bytes, mean_free_bytes));
        state.add_source(Some(*source));
    }
}

impl Reader {
    /// Takes a `gc-op` or a `gc`, and says whether it was Metronome's.
    pub fn begin_metronome(&mut self, tag: &Tag<'_>, diag: &mut Diagnostics) -> bool {
        let Some(name @ (b"heartbeat" | b"syncgc" | b"synchgc")) = tag.raw("type") else {
            return false;
        };
        self.abandon_pause(diag);
        self.jvm.clock.advance(tag);
        if tag.name == b"gc-op" {
            self.jvm.count(tag.integer("id"), ID_STEP);
        }
        self.heartbeat = (name == b"heartbeat")
            .then(|| Heartbeat { source: tag.source, ..Heartbeat::default() });
        if self.heartbeat.is_none() {
            let pause = self.begin_pause(tag.source);
            pause.collect(Collection::Global);
            // Only the newer schema has the duration here, and it stamps the end.
            pause.synchronous = millis(tag, "timems");
            pause.event.start =
                pause.event.start.map(|at| at - pause.synchronous.unwrap_or_default());
        }
        true
    }

    pub fn read_metronome(&mut self, tag: &Tag<'_>) -> Option<()> {
        let either = |new, old| tag.integer(new).or_else(|| tag.integer(old));
        if let Some(beat) = &mut self.heartbeat {
            match tag.name {
                b"quanta" => {
                    beat.quanta = tag.integer("quantumCount");
                    (beat.mean, beat.longest) =
                        (millis(tag, "meanTimeMs"), millis(tag, "maxTimeMs"));
                }
                b"summary" => beat.quanta = tag.integer("quantumcount"),
                b"quantum" => {
                    (beat.mean, beat.longest) = (millis(tag, "meanms"), millis(tag, "maxms"))
                }
                b"free-mem" | b"heap" => {
                    beat.least_free_bytes = either("minBytes", "minfree");
                    beat.mean_free_bytes = either("meanBytes", "meanfree");
                }
                _ => {}
            }
            return Some(());
        }
        let total = self.heap_bytes();
        let pause = self.pause.as_mut()?;
        match tag.name {
            b"duration" => pause.synchronous = millis(tag, "timems"),
            b"syncgc-info" | b"details" => {
                pause.blame(&tag.text("reason")?);
                pause
                    .event
                    .set(Measure::Requested, either("totalBytesRequested", "requested_bytes"));
            }
            b"free-mem-delta" | b"heap" => {
                pause.set_sizes(
                    Side::Before,
                    Space::Heap,
                    either("bytesBefore", "freebytesbefore"),
                    total,
                );
                pause.set_sizes(
                    Side::After,
                    Space::Heap,
                    either("bytesAfter", "freebytesafter"),
                    total,
                );
            }
            _ => {}
        }
        Some(())
    }

    /// Metronome reports only what is free. Its heap does not grow, so the maximum gives the rest.
    fn heap_bytes(&self) -> Option<i64> {
        self.jvm.run.metadata.max_heap_bytes?.try_into().ok()
    }

    /// A `gc-op` or a `gc` has closed at `last`.
    pub fn end_metronome(&mut self, last: Source) {
        if let Some(beat) = self.heartbeat.take() {
            self.add_heartbeat(&beat, beat.source.through(last));
        } else if let Some(duration) = self.pause.as_ref().and_then(|pause| pause.synchronous) {
            self.end_pause(duration, last);
        }
    }

    fn add_heartbeat(&mut self, beat: &Heartbeat, source: Source) -> Option<()> {
        let duration = Nanos(beat.mean?.0.saturating_mul(beat.quanta?));
        let (end, total) = (self.jvm.clock.now, self.heap_bytes());
        let run = &mut self.jvm.run;
        run.note(Topic::Pauses, "Metronome sums its short pauses up, so the log has their count, total and maximum, but not their times.");
        let class = run.classes.intern(Class::new("Quanta", Scope::Step));
        let mut summary = Event::new(end.map(|end| end - duration), duration, class, source);
        summary.set(Measure::Count, beat.quanta);
        summary.set(Measure::Longest, beat.longest.map(|longest| longest.0));
        self.jvm.push(TrackId::Summaries, &summary);

        let used = |free: Option<i64>| Some(total? - free?).filter(|&used| used >= 0);
        let class = self.jvm.run.classes.intern(Class::new("Heartbeat", Scope::None));
        let mut sample = Event::new(end, Nanos::ZERO, class, source);
        sample.set(Measure::AFTER, used(beat.mean_free_bytes)?);
        sample.set(Measure::Peak, used(beat.least_free_bytes));
        sample.set(Measure::CAPACITY, total);
        self.jvm.push(TrackId::Heap, &sample);
        Some(())
    }
}
