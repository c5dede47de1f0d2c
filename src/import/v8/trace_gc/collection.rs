//! One collection, whichever form it was printed in.

use super::{name_value, plain};
use crate::base::{Nanos, scan};
use crate::model::{Class, Scope};

/// Why V8 chose the full collector. Before Node 18 only a space parts these from the reason.
const COLLECTOR_REASONS: [&str; 5] = [
    "GC in old space requested",
    "GC in old space forced by flags",
    "scavenge might not succeed",
    "promotion limit reached",
    "old generations exhausted",
];

#[derive(Default)]
pub(super) struct Collection<'a> {
    pub words: Words<'a>,
    pub pause: Nanos,
    pub before_bytes: Option<i64>,
    pub after_bytes: Option<i64>,
    pub committed_bytes: Option<i64>,
    pub allocated_bytes: Option<i64>,
    pub promoted_bytes: Option<i64>,
    pub time_to_stop: Option<Nanos>,
    pub marking_steps: Option<Nanos>,
    pub longest_step: Option<Nanos>,
    pub mutator_millionths: Option<i64>,
    /// The pairs of the name-value forms, among which are the phases.
    pub pairs: Option<&'a [u8]>,
}

impl<'a> Collection<'a> {
    pub fn read(body: &'a [u8]) -> Option<Self> {
        match body.strip_prefix(b"GC: {") {
            Some(members) => name_value::read(members),
            None if body.starts_with(b"pause=") => name_value::read(body),
            None => plain::read(body),
        }
    }

    /// Whether text that could not be read was meant as a collection.
    pub fn resembles(text: &[u8]) -> bool {
        let openings = ["Scavenge", "Mark-", "Minor Mark", "Incremental M", "pause=", "GC: {"];
        let body = scan::split_once(text, " ms: ").map_or(text, |(_, body)| body);
        let has_timestamp = body.len() < text.len();
        (has_timestamp && openings.iter().any(|opening| body.starts_with(opening.as_bytes())))
            || (scan::contains(body, ") -> ") && scan::contains(body, ") MB"))
            || scan::contains(body, " total_size_before=")
    }
}

/// All that decides a collection's class.
#[derive(Clone, Copy, Default)]
pub(super) struct Words<'a> {
    /// `Scavenge`, `Incremental Mark-Compact (reduce)`.
    pub kind: &'a [u8],
    /// The reason, and in the plain form the collector's reason after it.
    pub reasons: &'a [u8],
    pub collector_reason: &'a [u8],
    pub reduces_memory: bool,
    pub is_incremental: bool,
}

impl Words<'_> {
    pub fn is_young(&self) -> bool {
        scan::contains(self.kind, "Scavenge") || scan::contains(self.kind, "Minor")
    }

    /// Fills `key` with bytes that are equal only for equal words.
    pub fn write_key(&self, key: &mut Vec<u8>) {
        key.clear();
        key.extend([u8::from(self.reduces_memory), u8::from(self.is_incremental)]);
        for part in [self.kind, self.reasons, self.collector_reason] {
            key.extend_from_slice(part);
            key.push(b'\n');
        }
    }

    pub fn class(&self) -> Class {
        let printed = scan::text(self.kind);
        let mut parts = printed.split('(').map(|part| part.trim_matches([')', ' ']));
        let name = parts.next().unwrap_or_default();
        let kind = name.trim_start_matches("Incremental ");
        let reasons = scan::text(self.reasons);
        let (reason, second_reason) = split_reasons(&reasons);
        let is_incremental =
            self.is_incremental || kind != name || reason.starts_with("finalize incremental");
        let collector_reason = scan::text(self.collector_reason);
        let remarks = parts
            .chain(self.reduces_memory.then_some("reduce"))
            .chain(is_incremental.then_some("Incremental"))
            .chain([second_reason, &collector_reason]);
        let scope = match (self.is_young(), is_incremental) {
            (true, _) => Scope::Young,
            (false, true) => Scope::Major,
            (false, false) => Scope::Full,
        };
        Class {
            cause: (!reason.is_empty()).then(|| reason.to_owned()),
            remarks: remarks.filter(|remark| !remark.is_empty()).map(str::to_owned).collect(),
            ..Class::new(kind, scope)
        }
    }
}

/// `a; b`, `[a] [b].` or `a b`.
fn split_reasons(text: &str) -> (&str, &str) {
    let at_known_reason =
        || COLLECTOR_REASONS.iter().find_map(|reason| Some(text.split_at(text.find(reason)?)));
    let (first, second) = text
        .split_once(';')
        .or_else(|| text.split_once("] ["))
        .or_else(at_known_reason)
        .unwrap_or((text, ""));
    let punctuation = [' ', '[', ']', '.'];
    (first.trim_matches(punctuation), second.trim_matches(punctuation))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn class_of(body: &str) -> Class {
        Collection::read(body.as_bytes()).unwrap().words.class()
    }

    #[test]
    fn every_spelling_of_the_reasons_gives_one_class() {
        let spellings = [
            "testing; GC in old space requested",
            "testing GC in old space requested",
            "[testing] [GC in old space requested].",
        ];
        for reasons in spellings {
            let class = class_of(&format!("Mark-sweep 9 (9) -> 8 (9) MB, 2 / 0 ms  {reasons}"));
            assert_eq!(class.cause.as_deref(), Some("testing"));
            assert_eq!(class.remarks, ["GC in old space requested"]);
            assert_eq!(class.scope, Scope::Full);
        }
    }

    #[test]
    fn qualifiers_of_a_kind_are_remarks() {
        let class = class_of("Incremental Mark-Compact (reduce) 9 (9) -> 8 (9) MB, 2 / 0 ms task;");
        assert_eq!((class.kind.as_str(), class.scope), ("Mark-Compact", Scope::Major));
        assert_eq!(class.remarks, ["reduce", "Incremental"]);
    }

    #[test]
    fn keeps_marking_steps_and_the_mutator_share() {
        let body =
            b"Mark-Compact 9.0 (9.0) -> 8.0 (9.5) MB, pooled: 1 MB, 2.50 / 7.00 ms  (+ 11.5 \
            ms in 81 steps since start of marking, biggest step 3.2 ms, walltime since start of \
            marking 90 ms) (average mu = 0.728, current mu = 0.241) task; ";
        let read = Collection::read(body).unwrap();
        assert_eq!(read.pause, Nanos(2_500_000));
        assert_eq!(read.marking_steps, Some(Nanos(11_500_000)));
        assert_eq!(read.longest_step, Some(Nanos(3_200_000)));
        assert_eq!(read.mutator_millionths, Some(241_000));
        assert_eq!(read.words.class().cause.as_deref(), Some("task"));
    }
}
