//! Names the keys that a line lacks or has misspelt. Only a line that failed, or that has a key
//! which its event did not read, comes here.
//!
//! A writer may add keys of its own, so a key is taken for a mistake only when it is near one that
//! the line lacks, or when the event says nothing without it.

use super::operation::Text;
use super::parse::Value;
use crate::input::json;
use crate::model::{Diagnostics, Source};
use std::hash::BuildHasher;

pub(super) const MISSING: &str = "an event lacks a key";
const IGNORED: &str = "a key is unknown to its event, and is ignored";

/// What an object is called, the keys that it must have, and those that it may have.
type Shape = (&'static str, &'static str, &'static str);

const COUNTERS: &str = "request_count request_bytes alignment_bytes allocated_bytes reuse_count \
    reuse_bytes freelist_count freelist_bytes";

/// Each may also have `t`.
const EVENTS: &[Shape] = &[
    ("slice_begin", "t", "reason zones_collected zones compartments faults"),
    ("slice_end", "t", "more reset nonincremental faults"),
    ("phase_begin", "t name", ""),
    ("phase_end", "t", ""),
    ("concurrent_begin", "t name", "id"),
    ("concurrent_end", "t", "id"),
    ("scc", "index ms", ""),
    ("count", "name", ""),
    ("heap", "t used", "committed"),
    ("arena_begin", "id name", "thread"),
    ("arena_add", "id", COUNTERS),
    ("arena_reset", "id", ""),
    ("arena_end", "id", ""),
    ("pages", "allocator action bytes", "thread"),
    ("recycler", "", "request_count request_bytes alignment_bytes thread"),
    ("free_list", "pools", "reason"),
    ("file_open", "id name", ""),
    ("file_alloc", "id offset size tag", "stack"),
    ("file_free", "id offset size", ""),
    ("file_close", "id", ""),
    ("native_snapshot", "", ""),
    ("alloc", "address asked stack", "got"),
    ("free", "address", "stack"),
    ("write", "address", ""),
    ("tag", "name", ""),
    ("symbol", "address function", "file line"),
];
const POOL: Shape = ("a pool", "name holes", "address");
const HEADER: Shape = ("the first line", "gclens", "name");
const NO_EVENT: Shape = ("a line", "ev", "");

#[derive(Clone, Debug, Default)]
pub(crate) struct KeyChecker {
    /// Hashes of the lists of keys that had no fault, since a writer's own key is on every line.
    sound: foldhash::HashSet<u64>,
}

impl KeyChecker {
    /// Warns of each fault in the keys of `line`, and says whether one is missing.
    #[cold]
    pub fn check(&mut self, line: &str, source: Source, diag: &mut Diagnostics) -> bool {
        const REMEMBERED: usize = 1_000;
        let object = Object::of(line);
        let kind = object.get("ev").and_then(Text::read);
        let shape = match &kind {
            Some(kind) => EVENTS.iter().find(|shape| shape.0 == &**kind),
            None if object.get("gclens").is_some() => Some(&HEADER),
            None => Some(&NO_EVENT),
        };
        let Some(&shape) = shape else { return false };
        let hasher = foldhash::quality::FixedState::default();
        let hash =
            object.keys().fold(hasher.hash_one(shape.0), |sum, key| hasher.hash_one((sum, key)));
        let mut faults = Vec::new();
        if !self.sound.contains(&hash) {
            faults = object.faults(shape, kind.as_ref().map(|_| "t"));
        }
        if faults.is_empty() && self.sound.len() < REMEMBERED {
            self.sound.insert(hash);
        }
        if let Some(pools) = object.get("pools").filter(|_| shape.0 == "free_list") {
            json::elements(pools, |pool| {
                faults.extend(Object::of(pool).faults(POOL, None));
                Some(())
            });
        }
        faults.iter().for_each(|(what, detail)| diag.warn_about_each(source, what, detail));
        faults.iter().any(|(what, _)| *what == MISSING)
    }
}

/// Keys and their values. One whose value is `null` counts as left out.
struct Object<'a>(Vec<(Text<'a>, &'a str)>);

impl<'a> Object<'a> {
    fn of(json: &'a str) -> Self {
        const MOST_KEYS: usize = 1_000;
        let mut members = Vec::new();
        json::members(json, |key, value| {
            let key = match key.contains('\\') {
                true => Text(serde_json::from_str::<String>(&format!("\"{key}\"")).ok()?.into()),
                false => key.into(),
            };
            members.extend((value != "null").then_some((key, value)));
            Some(())
        });
        // A line of endless keys would cost an edit distance and a warning for each.
        Self(if members.len() > MOST_KEYS { Vec::new() } else { members })
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| &**key)
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(known, _)| &**known == key).map(|&(_, value)| value)
    }

    fn faults(&self, shape: Shape, also: Option<&'static str>) -> Vec<(&'static str, String)> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let (name, required, optional) = (shape.0, words(shape.1), words(shape.2));
        let known = required.clone().chain(optional.clone()).chain(also);
        let is_stray = |key: &&str| *key != "ev" && known.clone().all(|known| known != *key);
        let absent = known.clone().filter(|key| self.get(key).is_none());
        let mut strays: Vec<_> = (self.keys().filter(is_stray))
            .map(|key| (key, nearest(key, absent.clone().filter(|known| is_near(key, known)))))
            .collect();

        let mut faults = Vec::new();
        for key in required.filter(|key| self.get(key).is_none()) {
            let misspelt = strays.iter().position(|&(_, meant)| meant == Some(key));
            let far = strays.iter().filter(|(_, meant)| meant.is_none() && shape != NO_EVENT);
            let far: Vec<_> = far.map(|(key, _)| format!("\"{key}\"")).collect();
            let hint = match misspelt.map(|at| strays.remove(at).0) {
                Some(typed) => format!(", which has \"{typed}\" in its place"),
                None if far.is_empty() => String::new(),
                None => format!(", which has no use for {}", far.join(", ")),
            };
            faults.push((MISSING, format!("\"{key}\" in {name}{hint}")));
        }
        let counters = optional.filter(|key| words(COUNTERS).any(|counter| counter == *key));
        let counts_nothing = counters.clone().all(|key| self.get(key).is_none());
        for (key, meant) in strays {
            let meant = meant.or_else(|| nearest(key, counters.clone()).filter(|_| counts_nothing));
            let hint = |meant| format!("\"{key}\" in {name}; the nearest known key is \"{meant}\"");
            faults.extend(meant.map(|meant| (IGNORED, hint(meant))));
        }
        faults
    }
}

fn words(list: &'static str) -> impl Iterator<Item = &'static str> + Clone {
    list.split_ascii_whitespace()
}

/// The kind of event, with the known one that it may be a misspelling of.
pub(super) fn with_nearest_event(kind: &str) -> String {
    let shares_a_word =
        |known: &str| known.split('_').any(|word| kind.split('_').any(|it| it == word));
    let near =
        EVENTS.iter().map(|shape| shape.0).filter(|it| is_near(kind, it) || shares_a_word(it));
    // An edit distance takes `slice_start` for `slice_end`.
    match nearest(&kind.replace("start", "begin").replace("stop", "end"), near) {
        Some(known) => format!("\"{kind}\"; the nearest known one is \"{known}\""),
        None => format!("\"{kind}\""),
    }
}

fn nearest(typed: &str, known: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    let typed = letters(typed);
    known.min_by_key(|known| strsim::osa_distance(&typed, &letters(known)))
}

/// A slip of the fingers, another style of name, or a name that is cut short or drawn out.
fn is_near(typed: &str, known: &str) -> bool {
    let (typed, known) = (letters(typed), letters(known));
    if known == "t" {
        return matches!(&*typed, "t" | "ts" | "tms") || typed.starts_with("time");
    }
    let (short, long) = if typed.len() < known.len() { (&typed, &known) } else { (&known, &typed) };
    strsim::osa_distance(short, long) <= long.len() / 3
        || (short.len() > 1 && long.starts_with(short))
        || (short.len() > 3 && long.ends_with(short))
}

/// What `requestBytes` and `request-bytes` share, cut to a length that no known name has.
fn letters(name: &str) -> String {
    const LONGEST: usize = 32;
    name.chars()
        .filter(|it| it.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .take(LONGEST)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::super::{Fields, Misuse, Stream};
    use super::*;

    fn fails_for_a_key(kind: &str, keys: &[&str]) -> bool {
        let member = |key: &&str| match *key {
            "name" => r#""name":"minor_gc""#.to_owned(),
            "action" => r#""action":"alloc""#.to_owned(),
            "stack" | "pools" => format!(r#""{key}":[]"#),
            "reason" | "reset" | "nonincremental" | "allocator" | "tag" | "address"
            | "function" | "file" => format!(r#""{key}":"a""#),
            _ => format!(r#""{key}":1"#),
        };
        let members = keys.iter().map(member).chain([format!(r#""ev":"{kind}""#)]);
        let line = format!("{{{}}}", members.collect::<Vec<_>>().join(","));
        let mut fields = Fields::default();
        fields.fill(&line).unwrap();
        let outcome = fields.operation().and_then(|operation| {
            let at = fields.t().optional()?;
            assert!(!fields.has_unread_key(), "{line}");
            Stream::default().apply(&operation, at, Source::default())
        });
        assert!(!matches!(outcome, Err(Misuse::UnknownEvent(_))), "{line}");
        matches!(outcome, Err(Misuse::MissingKey(_)))
    }

    #[test]
    fn the_table_of_keys_agrees_with_the_parser() {
        for &(kind, required, optional) in EVENTS {
            let all: Vec<_> = words(required).chain(words(optional)).collect();
            assert!(!fails_for_a_key(kind, &all), "{kind}");
            for key in &all {
                let rest: Vec<_> = all.iter().copied().filter(|other| other != key).collect();
                let is_required = words(required).any(|it| it == *key);
                assert_eq!(fails_for_a_key(kind, &rest), is_required, "{key} of {kind}");
            }
        }
    }
}
