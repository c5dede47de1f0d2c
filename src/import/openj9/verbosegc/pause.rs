//! One pause, gathered from the elements that stand in it. It can hold several collections.

use crate::base::Nanos;
use crate::import::part::State;
use crate::input::xml::Tag;
use crate::model::{Class, Event, Measure, Scope, Source, Space};

/// Enough for every way in which a collection can go wrong.
const REMARKS: usize = 8;

/// The sorts of collection. Of two in one pause, the later one here names it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Collection {
    /// The world also stops to begin a concurrent cycle.
    #[default]
    None,
    Other,
    GlobalMark,
    Scavenge,
    Partial,
    Global,
}

impl Collection {
    pub fn of(tag: &Tag<'_>) -> Self {
        match tag.raw("type").unwrap_or_default() {
            b"scavenge" | b"scavenger" => Self::Scavenge,
            b"partial gc" => Self::Partial,
            b"global mark phase" => Self::GlobalMark,
            b"global" | b"global garbage collect" | b"syncgc" | b"synchgc" => Self::Global,
            _ => Self::Other,
        }
    }
}

/// Which end of a collection some sizes describe.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum Side {
    Before,
    After,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pause {
    pub event: Event,
    pub collection: Collection,
    pub cause: Option<String>,
    /// A global collection finishes marking that ran beside the program.
    pub ends_concurrent_mark: bool,
    /// A partial collection takes more regions outside eden than its survivors can fill.
    pub takes_old_regions: bool,
    /// The length of one of Metronome's synchronous collections.
    pub synchronous: Option<Nanos>,
    remarks: Vec<String>,
}

impl Pause {
    pub fn new(start: Option<Nanos>, source: Source) -> Self {
        Self { event: Event { start, source, ..Event::default() }, ..Self::default() }
    }

    pub fn describe(&self, state: &mut State<'_>) {
        let Self {
            event,
            collection,
            cause,
            ends_concurrent_mark,
            takes_old_regions,
            synchronous,
            remarks,
        } = self;
        state.add((collection, cause, synchronous, remarks));
        state.add((ends_concurrent_mark, takes_old_regions));
        state.add_event(event);
    }

    pub fn collect(&mut self, collection: Collection) {
        self.collection = self.collection.max(collection);
    }

    /// The first cause counts.
    pub fn blame(&mut self, cause: &str) {
        self.cause.get_or_insert_with(|| cause.to_owned());
    }

    pub fn end_concurrent_mark(&mut self) {
        self.blame("concurrent collection");
        self.ends_concurrent_mark = true;
    }

    /// Keeps the words before any number, so that like remarks are one.
    pub fn remark(&mut self, words: &str) {
        let words =
            words.split(|letter: char| letter.is_ascii_digit()).next().unwrap_or_default().trim();
        if self.remarks.len() < REMARKS && !self.remarks.iter().any(|known| known == words) {
            self.remarks.push(words.to_owned());
        }
    }

    /// A remark with the value of one of the tag's attributes: `copy-failed (tenure)`.
    pub fn remark_on(&mut self, name: &str, tag: &Tag<'_>, attribute: &str) {
        self.remark(&format!("{name} ({})", tag.text(attribute).unwrap_or_default()));
    }

    /// Sums a figure over the pause's collections.
    pub fn add(&mut self, measure: Measure, value: Option<i64>) {
        let held = self.event.get(measure).unwrap_or(0);
        self.event.set(measure, value.map(|value| value.saturating_add(held)));
    }

    /// The pause's sizes are those before its first collection and after its last.
    pub fn set_sizes(&mut self, side: Side, space: Space, free: Option<i64>, total: Option<i64>) {
        let used = total.zip(free).map(|(total, free)| total - free).filter(|&used| used >= 0);
        if side == Side::After {
            self.event.set(Measure::After(space), used);
            self.event.set(Measure::Capacity(space), total);
        } else if self.event.get(Measure::Before(space)).is_none() {
            self.event.set(Measure::Before(space), used);
        } else if space == Space::Heap
            && used > self.event.get(Measure::BEFORE).max(self.event.get(Measure::Peak))
        {
            // A scavenge that fails can leave the heap fuller than it found it.
            self.event.set(Measure::Peak, used);
        }
    }

    pub fn take_class(&mut self) -> Class {
        let (kind, scope) = match self.collection {
            Collection::None => ("No collection", Scope::Step),
            Collection::Other => ("Other", Scope::Step),
            Collection::GlobalMark => ("Global mark", Scope::Step),
            Collection::Scavenge => ("Scavenge", Scope::Young),
            Collection::Partial if self.takes_old_regions => ("Partial", Scope::Mixed),
            Collection::Partial => ("Partial", Scope::Young),
            Collection::Global if self.ends_concurrent_mark => ("Global", Scope::Major),
            Collection::Global => ("Global", Scope::Full),
        };
        Class {
            cause: self.cause.take(),
            remarks: std::mem::take(&mut self.remarks),
            ..Class::new(kind, scope)
        }
    }
}
