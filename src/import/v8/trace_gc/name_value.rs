//! The pairs that `--trace-gc-nvp` prints: `pause=9.8 gc=s`, or later `"pause":9.8,"gc":"s"`.

use super::collection::Collection;
use crate::base::Nanos;
use crate::base::scan::{self, Scan};
use crate::base::wire::{Decode, Encode};
use crate::model::{Event, PhaseId, Phases};
use foldhash::HashMap;

/// Times, sizes and rates are mixed with no unit, so only keys under these roots are phases.
const ROOTS_IN_PAUSES: [&str; 14] = [
    "scavenge",
    "minor_mc",
    "minor_ms",
    "prologue",
    "mark",
    "clear",
    "weakness_handling",
    "evacuate",
    "sweep",
    "finish",
    "epilogue",
    "complete",
    "heap",
    "external",
];
const ROOTS_OUTSIDE_PAUSES: [&str; 2] = ["background", "incremental"];
/// Each collection visits every phase of its run. V8 has about 150.
pub(super) const MAX_PHASES: usize = 1_000;

pub(super) fn read(text: &[u8]) -> Option<Collection<'_>> {
    let mut collection = Collection { pairs: Some(text), ..Collection::default() };
    let mut pause = None;
    for (key, value) in pairs(text) {
        match key {
            b"pause" => pause = millis(value),
            b"gc" => collection.words.kind = kind(value),
            b"reason" => collection.words.reasons = value,
            b"collector_reason" => collection.words.collector_reason = value,
            b"reduce_memory" => collection.words.reduces_memory = matches!(value, b"1" | b"true"),
            b"total_size_before" | b"start_object_size" => collection.before_bytes = bytes(value),
            b"total_size_after" | b"end_object_size" => collection.after_bytes = bytes(value),
            b"end_memory_size" => collection.committed_bytes = bytes(value),
            b"allocated" => collection.allocated_bytes = bytes(value),
            b"promoted" => collection.promoted_bytes = bytes(value),
            b"time_to_safepoint" => collection.time_to_stop = millis(value),
            b"incremental" | b"steps_took" => collection.marking_steps = millis(value),
            b"incremental_longest_step" | b"longest_step" => {
                collection.longest_step = millis(value);
            }
            _ => {}
        }
    }
    collection.pause = pause?;
    collection.words.is_incremental =
        !collection.words.is_young() && collection.marking_steps > Some(Nanos::ZERO);
    (!collection.words.kind.is_empty()).then_some(collection)
}

/// The name that the plain form gives the same collection.
fn kind(abbreviation: &[u8]) -> &[u8] {
    match abbreviation {
        b"s" => b"Scavenge",
        b"ms" => b"Mark-sweep",
        b"mc" => b"Mark-Compact",
        b"mmc" => b"Minor Mark-Compact",
        b"mms" => b"Minor Mark-Sweep",
        other => other,
    }
}

/// A value that reaches the end of the line may be cut, and is left out.
fn pairs(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let is_json = text.starts_with(b"\"");
    let mut scan = Scan(text);
    std::iter::from_fn(move || if is_json { json_pair(&mut scan) } else { spaced_pair(&mut scan) })
}

fn spaced_pair<'a>(scan: &mut Scan<'a>) -> Option<(&'a [u8], &'a [u8])> {
    scan.spaces();
    let key = scan.take_while(|byte| byte != b'=' && byte != b' ');
    scan.eat("=");
    let value = scan.take_while(|byte| byte != b' ');
    scan.expect(" ")?;
    Some((key, value))
}

fn json_pair<'a>(scan: &mut Scan<'a>) -> Option<(&'a [u8], &'a [u8])> {
    let quoted = |scan: &mut Scan<'a>| {
        scan.expect("\"")?;
        let text = scan.take_while(|byte| byte != b'"');
        scan.eat("\"").then_some(text)
    };
    let key = quoted(scan)?;
    scan.expect(":")?;
    let value = quoted(scan).unwrap_or_else(|| scan.take_while(|b| b != b',' && b != b'}'));
    (scan.eat(",") || scan.eat("}")).then_some((key, value))
}

fn bytes(value: &[u8]) -> Option<i64> {
    let mut scan = Scan(value);
    scan.integer().filter(|_| scan.0.is_empty())
}

fn millis(value: &[u8]) -> Option<Nanos> {
    let mut scan = Scan(value);
    let number = scan.decimal()?;
    if scan.0.is_empty() {
        return number.of(Nanos::MILLISECOND);
    }
    // The JSON form keeps six digits, and takes an exponent where they do not reach.
    let millis: f64 = str::from_utf8(value).ok()?.parse().ok()?;
    Some(Nanos::from_millis_f64(millis))
}

/// Turns the dotted keys of one isolate into its tree of phases.
#[derive(Clone, Default, Encode, Decode)]
pub(super) struct PhaseKeys {
    ids: HashMap<Vec<u8>, PhaseId>,
    /// Scratch, at each phase's index.
    times: Vec<PhaseSum>,
}

#[derive(Clone, Copy, Default, Encode, Decode)]
struct PhaseSum {
    printed: Option<Nanos>,
    children: Nanos,
}

impl PhaseKeys {
    /// A parent that has no figure of its own, such as `background`, takes its children's sum.
    pub fn add_phases(&mut self, text: &[u8], phases: &mut Phases, event: &mut Event) {
        self.times.clear();
        for (key, value) in pairs(text) {
            if let Some(id) = self.phase(key, phases) {
                self.times.resize(phases.all().len(), PhaseSum::default());
                self.times[id.index()].printed = millis(value);
            }
        }
        for index in (0..self.times.len()).rev() {
            let (id, sum) = (PhaseId(index as u32), self.times[index]);
            let time = sum.printed.unwrap_or(sum.children);
            if time > Nanos::ZERO {
                event.add_phase(id, time);
                phases[id].parent.inspect(|parent| self.times[parent.index()].children += time);
            }
        }
        event.phases.reverse();
    }

    fn phase(&mut self, key: &[u8], phases: &mut Phases) -> Option<PhaseId> {
        if let Some(&id) = self.ids.get(key) {
            return Some(id);
        }
        let root = key.split(|&byte| byte == b'.').next()?;
        let is_among = |roots: &[&str]| roots.iter().any(|known| known.as_bytes() == root);
        let outside_pauses = is_among(&ROOTS_OUTSIDE_PAUSES);
        // `incremental.steps_took` on a scavenge comes again in the next `incremental`.
        if !(outside_pauses || is_among(&ROOTS_IN_PAUSES))
            || key.starts_with(b"incremental.steps_")
            || self.ids.len().max(phases.all().len()) >= MAX_PHASES
        {
            return None;
        }
        let id = scan::text(key).split('.').fold(None, |parent, name| match outside_pauses {
            true => Some(phases.intern_outside_pauses(parent, name)),
            false => Some(phases.intern(parent, name)),
        })?;
        self.ids.insert(key.to_vec(), id);
        Some(id)
    }
}
