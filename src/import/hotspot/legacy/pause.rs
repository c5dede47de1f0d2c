//! One pause, gathered from the parts of its record and from the lines that trail it.

use super::header::Clue;
use super::syntax::{self, Sizes};
use crate::base::Nanos;
use crate::base::scan::{self, Scan};
use crate::base::words::{self, Word};
use crate::import::part::State;
use crate::model::{Class, Event, Measure, PhaseId, Phases, Scope, Source, Space};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) struct Kind {
    pub name: &'static str,
    pub scope: Scope,
    /// The only collector that prints it.
    pub collector: Option<Clue>,
}

impl Kind {
    pub const YOUNG: Self = Self { name: "Young", scope: Scope::Young, collector: None };
    pub const FULL: Self = Self { name: "Full", scope: Scope::Full, collector: None };
    pub const INITIAL_MARK: Self = Self::step("Initial Mark", Clue::CMS);
    pub const REMARK: Self = Self::step("Remark", Clue::CMS);
    const EITHER_MARK: Self = Self::step("Initial Mark or Remark", Clue::CMS);
    pub const G1_YOUNG: Self = Self { collector: Some(Clue::G1), ..Self::YOUNG };
    const MIXED: Self = Self { name: "Mixed", scope: Scope::Mixed, ..Self::G1_YOUNG };
    pub const G1_REMARK: Self = Self::step("Remark", Clue::G1);
    pub const CLEANUP: Self = Self::step("Cleanup", Clue::G1);
    pub const FINAL_UPDATE_REFS: Self = Self::step("Final Update Refs", Clue::SHENANDOAH);
    pub const SHENANDOAH: [Self; 9] = [
        Self::step("Init Mark", Clue::SHENANDOAH),
        Self::step("Final Mark", Clue::SHENANDOAH),
        Self::step("Final Evac", Clue::SHENANDOAH),
        Self::step("Init Update Refs", Clue::SHENANDOAH),
        Self::FINAL_UPDATE_REFS,
        Self::step("Init Traversal", Clue::SHENANDOAH),
        Self::step("Final Traversal", Clue::SHENANDOAH),
        Self { scope: Scope::Full, ..Self::step("Degenerated GC", Clue::SHENANDOAH) },
        Self { collector: Some(Clue::SHENANDOAH), ..Self::FULL },
    ];

    const fn step(name: &'static str, collector: Clue) -> Self {
        Self { name, scope: Scope::Step, collector: Some(collector) }
    }
}

/// Parallel throws an `OutOfMemoryError` after the collection that says this.
pub(super) const OVERHEAD_LIMIT: &str = "GC time is exceeding GCTimeLimit";

const REMARKS: [&str; 8] = [
    "initial-mark",
    "to-space exhausted",
    "to-space overflow",
    "promotion failed",
    "concurrent mode failure",
    "concurrent mode interrupted",
    "GC time would exceed GCTimeLimit",
    OVERHEAD_LIMIT,
];

/// The bit of the first remark.
const INITIAL_MARK_BIT: u8 = 1;
const OVERHEAD_LIMIT_BIT: u8 = 1 << 7;

/// Longer words are not the JVM's.
const LABEL_BYTES: usize = 80;

/// A timed part of the pause. Its parent comes before it.
#[derive(Clone, Debug)]
struct Step {
    name: Range<usize>,
    parent: Option<usize>,
    duration: Option<Nanos>,
    /// What its children go under, once phases are named.
    phase: PhaseId,
}

/// Reused from record to record, so that reading one allocates nothing.
#[derive(Clone, Debug)]
pub(super) struct Pause {
    pub kind: Kind,
    pub event: Event,
    pub cause: Vec<u8>,
    /// One bit for each of `REMARKS`.
    remarks: u8,
    steps: Vec<Step>,
    step_names: Vec<u8>,
    /// The indent and the step of G1's last outer row of details.
    pub outer_row: Option<(usize, usize)>,
}

impl Pause {
    pub fn new() -> Self {
        Self {
            kind: Kind::YOUNG,
            event: Event::default(),
            cause: Vec::new(),
            remarks: 0,
            steps: Vec::new(),
            step_names: Vec::new(),
            outer_row: None,
        }
    }

    pub fn describe(&self, state: &mut State<'_>) {
        let Self { kind, event, cause, remarks, steps, step_names, outer_row } = self;
        state.add((kind, cause, remarks, step_names, outer_row));
        state.add_event(event);
        steps.iter().for_each(|step| state.add((&step.name, step.parent, step.duration)));
    }

    /// `scan` is after the opening words, where the cause may follow.
    pub fn begin(&mut self, kind: Kind, start: Option<Nanos>, source: Source, mut scan: Scan<'_>) {
        (self.kind, self.event.start, self.event.source) = (kind, start, source);
        (self.remarks, self.outer_row) = (0, None);
        self.event.clear();
        self.cause.clear();
        self.steps.clear();
        self.step_names.clear();
        scan.spaces();
        if let Some(words) = syntax::parenthesized(&mut scan)
            && !self.qualify(words)
            && kind.collector != Some(Clue::SHENANDOAH)
        {
            self.set_cause(words);
        }
    }

    pub fn set_cause(&mut self, words: &[u8]) {
        match words {
            b"CMS Initial Mark" => self.kind = Kind::INITIAL_MARK,
            b"CMS Final Remark" => self.kind = Kind::REMARK,
            _ => {}
        }
        if words.len() <= LABEL_BYTES {
            words.clone_into(&mut self.cause);
        }
    }

    /// Takes in words that say what sort of pause this is, and says whether they did.
    fn qualify(&mut self, words: &[u8]) -> bool {
        if let Some(index) = REMARKS.iter().position(|remark| words.starts_with(remark.as_bytes()))
        {
            self.remarks |= 1 << index;
            return true;
        }
        let is_mixed = matches!(words, b"mixed" | b"partial");
        if is_mixed && self.kind == Kind::G1_YOUNG {
            self.kind = Kind::MIXED;
        }
        is_mixed || words == b"young"
    }

    /// Reads text between brackets, whose sizes are those of `space`. Says whether it held anything.
    pub fn read_text(&mut self, text: &[u8], space: Space) -> bool {
        let (mut scan, mut is_understood) = (Scan(text), false);
        loop {
            let may_begin = |word: Word| {
                word.within(b'0', 10) | word.equal(b'(') | word.equal(b'G') | word.equal(b'D')
            };
            let Some(at) = words::position(scan.0, may_begin) else { return is_understood };
            scan.0 = &scan.0[at..];
            if scan.0[0].is_ascii_digit() {
                match Sizes::read(&mut scan) {
                    Some(sizes) => self.set_sizes(space, sizes),
                    None => {
                        scan.take_while(syntax::is_in_number);
                        continue;
                    }
                }
                is_understood = true;
            } else {
                is_understood |= self.read_words(scan);
                scan.0 = &scan.0[1..];
            }
        }
    }

    fn read_words(&mut self, mut scan: Scan<'_>) -> bool {
        if let Some(words) = syntax::parenthesized(&mut scan) {
            return self.qualify(words);
        }
        if scan.eat("Desired survivor size ") {
            let has_threshold = scan.integer().is_some() && scan.eat(" bytes, new threshold ");
            self.event.set(Measure::TenuringThreshold, scan.integer().filter(|_| has_threshold));
            return true;
        }
        scan.0.starts_with(b"GC time ") && self.qualify(scan.0)
    }

    pub fn starts_cycle(&self) -> bool {
        self.kind == Kind::INITIAL_MARK || self.remarks & INITIAL_MARK_BIT != 0
    }

    pub fn exceeds_overhead_limit(&self) -> bool {
        self.remarks & OVERHEAD_LIMIT_BIT != 0
    }

    /// A bare `--` in the record is how a failure to copy shows without details.
    pub fn mark_copy_failure(&mut self) {
        let is_g1 = self.kind.collector == Some(Clue::G1);
        self.qualify(if is_g1 { b"to-space exhausted" } else { b"promotion failed" });
    }

    /// A record can give a space twice, as when a remark begins with a scavenge.
    pub fn set_sizes(&mut self, space: Space, sizes: Sizes) {
        if sizes.after.is_some() || self.event.get(Measure::Before(space)).is_none() {
            self.event.set(Measure::Before(space), sizes.before);
        }
        self.event.set(Measure::After(space), sizes.after.unwrap_or(sizes.before));
        // For the metaspace it is reserved address space.
        if space != Space::Metaspace {
            self.event.set(Measure::Capacity(space), sizes.capacity);
        }
        if space == Space::Heap && sizes.after.is_none() && self.kind == Kind::YOUNG {
            self.kind = Kind::EITHER_MARK;
        }
    }

    /// The record goes on to the old generation, which shows what it really is.
    pub fn widen_to(&mut self, kind: Kind) {
        if self.kind == Kind::YOUNG {
            self.kind = kind;
            // A full collection empties the young generation again, and does not print it.
            self.event.measures.retain(|&(measure, _)| measure != Measure::After(Space::Young));
        }
    }

    pub fn add_step(&mut self, name: &[u8], parent: Option<usize>) -> usize {
        let start = self.step_names.len();
        self.step_names.extend_from_slice(&name[..name.len().min(LABEL_BYTES)]);
        let name = start..self.step_names.len();
        self.steps.push(Step { name, parent, duration: None, phase: PhaseId::default() });
        self.steps.len() - 1
    }

    /// A step that ends with no duration was none, and leaves nothing behind.
    pub fn end_step(&mut self, step: usize, duration: Option<Nanos>) {
        self.steps[step].duration = duration;
        if duration.is_none() && step + 1 == self.steps.len() {
            self.step_names.truncate(self.steps[step].name.start);
            self.steps.pop();
        }
    }

    /// G1 prints the times of reference types in the record, and the row they belong under later.
    pub fn move_references_under(&mut self, parent: usize) {
        for index in 0..parent {
            let step = &mut self.steps[index];
            if step.duration.is_some() && self.step_names[step.name.clone()].ends_with(b"Reference")
            {
                let moved = Step { parent: Some(parent), ..step.clone() };
                step.duration = None;
                self.steps.push(moved);
            }
        }
    }

    /// Bytes that are the same exactly when the class is.
    pub fn write_class_key(&self, key: &mut Vec<u8>) {
        key.clear();
        key.extend_from_slice(self.kind.name.as_bytes());
        key.extend([0, self.remarks]);
        key.extend_from_slice(&self.cause);
    }

    pub fn class(&self) -> Class {
        let remarks =
            REMARKS.iter().enumerate().filter(|(index, _)| self.remarks & (1 << index) != 0);
        Class {
            cause: (!self.cause.is_empty()).then(|| scan::text(&self.cause).into_owned()),
            remarks: remarks.map(|(_, &remark)| remark.to_owned()).collect(),
            ..Class::new(self.kind.name, self.kind.scope)
        }
    }

    pub fn name_phases(&mut self, root: PhaseId, phases: &mut Phases) {
        for index in 0..self.steps.len() {
            let Step { name, parent, duration, .. } = self.steps[index].clone();
            let mut phase = parent.map_or(root, |parent| self.steps[parent].phase);
            if let Some(duration) = duration.filter(|_| !name.is_empty()) {
                phase = phases.intern(Some(phase), &scan::text(&self.step_names[name]));
                self.event.add_phase(phase, duration);
            }
            self.steps[index].phase = phase;
        }
    }

    /// A record with one generation and the whole heap implies the other generation.
    pub fn derive_other_generation(&mut self) {
        for of in [Measure::Before, Measure::After, Measure::Capacity] {
            let size = |space| self.event.get(of(space));
            let (heap, young, old) = (size(Space::Heap), size(Space::Young), size(Space::Old));
            match (heap, young, old) {
                (Some(heap), Some(young), None) => {
                    self.event.set(of(Space::Old), (heap - young).max(0))
                }
                (Some(heap), None, Some(old)) => {
                    self.event.set(of(Space::Young), (heap - old).max(0))
                }
                _ => {}
            }
        }
    }
}
