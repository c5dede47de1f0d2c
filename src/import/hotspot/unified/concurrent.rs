//! Concurrent steps, and the cycles of G1, CMS and Shenandoah that they make up.

use super::entry::Entry;
use super::figures::Change;
use super::jvm::Jvm;
use super::labels::Label;
use crate::base::wire::{Decode, Encode};
use crate::base::{Nanos, scan};
use crate::import::part::State;
use crate::model::{Class, Collector, Event, Measure, Scope, Space, TrackId};

#[derive(Clone, Default, Encode, Decode)]
pub(super) struct Cycles {
    /// The cycle that the last step belonged to.
    stepped: Option<i64>,
    /// The G1 cycle whose marking was logged part by part.
    marked_in_parts: Option<i64>,
    /// The number and the start of CMS's cycle.
    cms_start: Option<(i64, Nanos)>,
    /// Why Shenandoah began its cycle.
    trigger: Option<String>,
    /// Shenandoah has updated its references, so its next cleanup ends the cycle.
    is_ending: bool,
    /// Shenandoah's cleanup after marking. It ends the cycle if no evacuation follows.
    early_cleanup: Option<(Event, Class)>,
}

impl Cycles {
    pub fn describe(&self, state: &mut State<'_>) {
        let Self { stepped, marked_in_parts, cms_start, trigger, is_ending, early_cleanup } = self;
        state.add((stepped, marked_in_parts, cms_start, trigger, is_ending));
        if let Some((event, class)) = early_cleanup {
            state.add_event(event);
            state.add(class);
        }
    }

    pub fn step(
        &mut self,
        entry: &Entry<'_>,
        label: &mut Label,
        (heap, duration): (Option<Change>, Nanos),
        jvm: &mut Jvm,
    ) {
        match label.meaning.name.as_str() {
            "Concurrent Mark From Roots" => self.marked_in_parts = entry.number,
            // It spans those parts and the Remark pause.
            "Concurrent Mark" if self.marked_in_parts == entry.number => return,
            "Concurrent reset" | "Concurrent Final Roots" => self.settle(true, jvm),
            "Concurrent evacuation" => self.settle(false, jvm),
            _ => {}
        }
        self.stepped = entry.number;
        let class = label.class(&mut jvm.run);
        let mut event = jvm.ending_now(duration, class, entry.source);
        jvm.run.push(TrackId::Concurrent, &event);
        let Some(heap) = heap else { return };
        self.settle(false, jvm);
        heap.add_to(&mut event, Space::Heap);
        event.set(Measure::Number, entry.number);
        self.early_cleanup = Some((event, label.meaning.class.clone()));
        if label.meaning.name != "Concurrent cleanup" {
            self.settle(false, jvm);
        } else if std::mem::take(&mut self.is_ending) {
            self.settle(true, jvm);
        }
    }

    /// Records the sizes of Shenandoah's last step, as the outcome of its cycle or as a part of it.
    pub fn settle(&mut self, ends_cycle: bool, jvm: &mut Jvm) {
        let Some((mut event, mut class)) = self.early_cleanup.take() else { return };
        let is_of = |generation: &str| class.remarks.iter().any(|remark| remark == generation);
        // An old cycle only marks. Later young ones free what it found.
        if ends_cycle && !is_of("Old") {
            class.scope = if is_of("Young") { Scope::Young } else { Scope::Major };
            class.cause.clone_from(&self.trigger);
        }
        event.class = jvm.run.classes.intern(class);
        jvm.run.push(TrackId::Heap, &event);
    }

    /// Follows a cycle through its pauses, and gives the cause of one that does not name its own.
    #[inline]
    pub fn pause(
        &mut self,
        number: i64,
        class: &Class,
        time: Nanos,
        jvm: &mut Jvm,
    ) -> Option<&str> {
        match jvm.collector {
            Some(Collector::Cms) if class.kind == "Initial Mark" => {
                self.cms_start = jvm.clock.ago(time).map(|start| (number, start));
                None
            }
            Some(Collector::Shenandoah) => {
                self.is_ending = class.kind == "Final Update Refs";
                self.settle(matches!(class.kind.as_str(), "Final Roots" | "Init Mark"), jvm);
                self.trigger.as_deref().filter(|_| class.scope != Scope::Step)
            }
            _ => None,
        }
    }

    /// `Trigger: Free (816M) is below minimum threshold (819M)`, after the colon.
    pub fn trigger(&mut self, reason: &[u8], jvm: &mut Jvm) {
        let reason = scan::text(reason);
        // A failed allocation interrupts the cycle; any other trigger comes after its end.
        self.settle(!reason.contains("Allocation Failure"), jvm);
        let requested = reason.split_once("request (").and_then(|(_, it)| it.strip_suffix(')'));
        let words = || reason.split(|it: char| it.is_ascii_digit() || "(,.:".contains(it)).next();
        self.trigger = requested.or_else(words).map(|words| match words.trim() {
            "Free" => "Free is below threshold".to_owned(),
            words => words.to_owned(),
        });
    }

    /// G1's whole cycle. It counts as concurrent work only where its steps are not logged.
    pub fn g1_cycle(
        &mut self,
        entry: &Entry<'_>,
        label: &mut Label,
        duration: Nanos,
        jvm: &mut Jvm,
    ) {
        let class = jvm.run.classes.intern(label.meaning.class.clone());
        let mut event = jvm.ending_now(duration, class, entry.source);
        event.set(Measure::Number, entry.number);
        jvm.run.push(TrackId::Heap, &event);
        if self.stepped != entry.number {
            event.class = label.class(&mut jvm.run);
            jvm.run.push(TrackId::Concurrent, &event);
        }
        *self = Self::default();
    }

    /// `Old: 41906K->54178K(65536K)`, with which CMS ends a cycle.
    pub fn cms_cycle(&mut self, entry: &Entry<'_>, old: Change, jvm: &mut Jvm) {
        let mut event = jvm.instant(Class::new("Concurrent Cycle", Scope::Major), entry.source);
        if let (Some((number, start)), Some(end)) = (self.cms_start, event.start)
            && Some(number) == entry.number
            && start <= end
        {
            (event.start, event.duration) = (Some(start), end - start);
        }
        old.add_to(&mut event, Space::Old);
        event.set(Measure::Number, entry.number);
        jvm.run.push(TrackId::Heap, &event);
        *self = Self::default();
    }
}
