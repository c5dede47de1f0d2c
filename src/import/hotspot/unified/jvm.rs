//! The run being read, and what every kind of line needs to know of it.

use super::clock::Clock;
use crate::base::wire::{Decode, Encode};
use crate::base::{Nanos, WallClock};
use crate::import::hotspot::meaning;
use crate::model::{Class, ClassId, Collector, Event, Run, Source, Topic, TrackId};

#[derive(Clone, Encode, Decode)]
pub(super) struct Jvm {
    pub run: Run,
    pub clock: Clock,
    /// As the log names it or, failing that, as words that no other collector uses show.
    pub collector: Option<Collector>,
    /// The `Using ...` line was seen.
    pub named_its_collector: bool,
    /// The lines that a JVM writes as it exits were seen.
    pub has_exited: bool,
    /// The size of G1's regions.
    pub region_bytes: Option<i64>,
    /// In a part of a file, the dates wait here for the run's clock, which knows those before them.
    pub dates: Option<Vec<(Nanos, WallClock)>>,
}

impl Jvm {
    pub fn new(run: Run) -> Self {
        Self {
            run,
            clock: Clock::default(),
            collector: None,
            named_its_collector: false,
            has_exited: false,
            region_bytes: None,
            dates: None,
        }
    }

    #[inline]
    pub fn infer(&mut self, collector: Collector) {
        self.collector.get_or_insert(collector);
    }

    /// An event that ends at the last stamp.
    pub fn ending_now(&self, duration: Nanos, class: ClassId, source: Source) -> Event {
        Event::new(self.clock.ago(duration), duration, class, source)
    }

    /// An event without length at the last stamp.
    pub fn instant(&mut self, class: Class, source: Source) -> Event {
        let class = self.run.classes.intern(class);
        self.ending_now(Nanos::ZERO, class, source)
    }

    /// Names the collector, and says what the log's settings left out.
    pub fn describe(&mut self) {
        let run = &mut self.run;
        run.metadata.collector_name = self.collector.and_then(meaning::name_of);
        let has_pauses = !run.pauses().is_empty();
        let has_sizes = !run.track(TrackId::Heap).is_empty();
        if self.collector == Some(Collector::Epsilon) {
            run.records_pauses = true;
            run.note(Topic::Pauses, "Epsilon never collects, so it never pauses.");
        } else if has_pauses {
            if run.clock.span.is_none() {
                run.note(Topic::Mmu, "The log has no timestamps. Add the uptime decorator.");
            }
            if run.phases.all().iter().all(|it| it.parent.is_none() && !it.outside_pauses) {
                run.note(
                    Topic::Phases,
                    "The log has no phases within pauses. Record it with '-Xlog:gc*:file=gc.log'.",
                );
            }
        } else if self.collector == Some(Collector::Zgc) && has_sizes {
            run.note(
                Topic::Pauses,
                "ZGC logs its pauses only with more tags: '-Xlog:gc*:file=gc.log'.",
            );
        } else if self.named_its_collector {
            run.records_pauses = true;
            run.note(Topic::Pauses, "No collection had finished when the log ended.");
        } else {
            run.note(
                Topic::Pauses,
                "The log has no pause lines. Record it with '-Xlog:gc*:file=gc.log'.",
            );
        }
        if self.collector == Some(Collector::Shenandoah) && has_sizes {
            let text = "Shenandoah's occupancy includes the copies that it makes, so the \
                        allocation derived from it is too high by their size.";
            run.note(Topic::Heap, text);
        }
        if has_pauses || has_sizes {
            run.note(Topic::Heap, "The JVM rounds heap sizes down to whole MiB.");
        }
    }
}
