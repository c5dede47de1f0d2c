//! What the words before a line's figures mean, collector by collector.

use super::entry::Entry;
use super::phases::Nesting;
use crate::base::scan;
use crate::base::wire::{Decode, Encode};
use crate::model::{Class, Collector, Scope};

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub(super) enum Role {
    Pause,
    /// A part of a pause.
    Phase(Nesting),
    /// A step of a concurrent collection.
    Step,
    /// All of G1's concurrent work, whose steps may be listed too.
    G1Cycle,
    /// A whole ZGC collection.
    Collection,
    /// Time that another line holds already.
    Repeat,
}

#[derive(Clone, Encode, Decode)]
pub(super) struct Meaning {
    pub role: Role,
    /// The label without its qualifiers: `Pause Young`.
    pub name: String,
    pub class: Class,
    /// The only collector that writes this label.
    pub collector: Option<Collector>,
}

/// ZGC's debug lines for the parts of a pause or a step, which each worker thread may repeat.
const ZGC_PARTS: [&str; 14] = [
    "Pause Roots",
    "Pause Weak Roots",
    "Pause Mark Try",
    "Concurrent Classes ",
    "Concurrent Mark Follow",
    "Concurrent Mark Idle",
    "Concurrent Mark Root",
    "Concurrent Mark Try",
    "Concurrent References ",
    "Concurrent Relocate Remset",
    "Concurrent Remap Remembered",
    "Concurrent Remap Roots ",
    "Concurrent Roots",
    "Concurrent Weak Roots",
];
const ZGC_THREADS: [&str; 5] = ["ZWorker", "XWorker", "ZDriver", "XDriver", "VM Thread"];
const G1_YOUNG_TYPES: [&str; 5] =
    ["Normal", "Concurrent Start", "Concurrent End", "Prepare Mixed", "Mixed"];

/// `None` for a label that names no work: those hold numbers of their own, or are cut short.
pub(super) fn interpret(label: &[u8], entry: &Entry<'_>) -> Option<Meaning> {
    let (letter, words) = split_generation(label);
    let generation = letter.map(|letter| if letter == b'O' { "Old" } else { "Young" });
    let words = &*scan::text(words);
    let (name, qualifiers) = split_qualifiers(words).unwrap_or((words, Vec::new()));
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphabetic() || b" -".contains(&byte));
    let is_zgc_part = ZGC_PARTS.iter().any(|part| name.starts_with(part))
        || qualifiers.iter().any(|it| ZGC_THREADS.iter().any(|thread| it.starts_with(thread)));
    let (role, mut class) = match name.split_once(' ').filter(|_| is_plain) {
        _ if is_zgc_part => (Role::Repeat, Class::default()),
        Some(("Pause", kind)) => (Role::Pause, pause_class(kind, &qualifiers)),
        Some(("Garbage" | "Major" | "Minor", "Collection")) => {
            let scope = if name.starts_with("Minor") { Scope::Young } else { Scope::Major };
            let cause = qualifiers.first().map(|&cause| cause.to_owned());
            (Role::Collection, Class { cause, ..Class::new(name, scope) })
        }
        Some(("Young" | "Old", "Generation")) => (Role::Repeat, Class::default()),
        Some(("Concurrent", "Cycle" | "Mark Cycle")) => {
            (Role::G1Cycle, Class::new(name, Scope::Major))
        }
        Some(("Concurrent", "Undo Cycle")) => (Role::G1Cycle, Class::new(name, Scope::Step)),
        Some(("Concurrent" | "Coalescing", _)) => {
            let remarks = qualifiers.iter().map(|&remark| remark.to_owned()).collect();
            (Role::Step, Class { remarks, ..Class::new(name, Scope::Step) })
        }
        _ => return phase(words, entry),
    };
    class.remarks.extend(generation.map(str::to_owned));
    let collector = generation.map(|_| Collector::Zgc).or(only_user_of(name, &qualifiers));
    Some(Meaning { role, name: name.to_owned(), class, collector })
}

/// Whether the message is of work that takes the next collection number.
pub(super) fn begins_collection(message: &[u8]) -> bool {
    let (generation, words) = split_generation(message);
    let starts = [
        "Pause Young",
        "Pause Mixed",
        "Pause Full",
        "Pause Init Mark",
        "Pause Mark Start",
        "Garbage Collection",
        "Minor Collection",
    ];
    generation == Some(b'y') || starts.iter().any(|start| words.starts_with(start.as_bytes()))
}

/// Generational ZGC's prefix: `y` in a minor collection, `Y` or `O` in a major one.
pub(super) fn split_generation(message: &[u8]) -> (Option<u8>, &[u8]) {
    match message {
        [letter @ (b'y' | b'Y' | b'O'), b':', b' ', rest @ ..] => (Some(*letter), rest),
        _ => (None, message),
    }
}

/// `Pause Full (System.gc())` has one qualifier. `None` unless the brackets balance and end the text.
fn split_qualifiers(words: &str) -> Option<(&str, Vec<&str>)> {
    let (name, mut rest) = words.split_at(words.find(" (")?);
    let mut qualifiers = Vec::new();
    while !rest.is_empty() {
        let inner = rest.strip_prefix(" (")?;
        let mut depth = 1;
        let end = inner.find(|letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            depth == 0
        })?;
        qualifiers.push(&inner[..end]);
        rest = &inner[end + 1..];
    }
    Some((name, qualifiers))
}

fn pause_class(kind: &str, qualifiers: &[&str]) -> Class {
    let has = |qualifier| qualifiers.contains(&qualifier);
    let mut class = match kind {
        "Young" if has("Mixed") => Class::new("Mixed", Scope::Mixed),
        "Young" => Class::new(kind, Scope::Young),
        "Mixed" => Class::new(kind, Scope::Mixed),
        // G1's in JDK 9 and 10 is a young collection and has a cause. CMS's has none.
        "Initial Mark" if !qualifiers.is_empty() => Class::new(kind, Scope::Young),
        "Degenerated GC" if has("Young") => Class::new(kind, Scope::Young),
        "Degenerated Young GC" => Class::new(kind, Scope::Young),
        "Full" | "Degenerated GC" | "Degenerated Global GC" => Class::new(kind, Scope::Full),
        _ => Class::new(kind, Scope::Step),
    };
    let names_cause = class.scope != Scope::Step && !kind.starts_with("Degenerated");
    for &qualifier in qualifiers.iter().filter(|&&it| it != "Normal" && it != "Mixed") {
        let is_remark =
            G1_YOUNG_TYPES.contains(&qualifier) || qualifier.starts_with("Evacuation Failure");
        if names_cause && !is_remark && class.cause.is_none() {
            class.cause = Some(qualifier.to_owned());
        } else {
            class.remarks.push(qualifier.to_owned());
        }
    }
    class
}

fn only_user_of(name: &str, qualifiers: &[&str]) -> Option<Collector> {
    let first = qualifiers.first().copied().unwrap_or_default();
    Some(match name {
        "Pause Young" if G1_YOUNG_TYPES.contains(&first) => Collector::G1,
        _ if first.starts_with("G1 ") => Collector::G1,
        "Pause Mixed" | "Pause Cleanup" | "Concurrent Cycle" | "Concurrent Mark Cycle" => {
            Collector::G1
        }
        "Pause Full" if first == "Ergonomics" => Collector::Parallel,
        "Pause Initial Mark" if first.is_empty() => Collector::Cms,
        "Concurrent Sweep" | "Concurrent Abortable Preclean" => Collector::Cms,
        "Pause Mark Start" | "Pause Mark End" | "Pause Relocate Start" => Collector::Zgc,
        "Garbage Collection" | "Major Collection" | "Minor Collection" => Collector::Zgc,
        "Pause Init Mark" | "Pause Final Mark" | "Pause Degenerated GC" => Collector::Shenandoah,
        "Pause Init Update Refs" | "Pause Final Update Refs" => Collector::Shenandoah,
        "Concurrent cleanup" => Collector::Shenandoah,
        _ => return None,
    })
}

/// Many debug lines end in a time. Tags tell the phases among them; without tags, their shape must.
fn phase(label: &str, entry: &Entry<'_>) -> Option<Meaning> {
    let name = label.trim_end_matches(':').trim();
    let words = name.strip_prefix("Phase ").and_then(|it| it.get(3..)).unwrap_or(name);
    let is_name = words.starts_with(|letter: char| letter.is_ascii_uppercase())
        && !words.starts_with("Pause")
        && !words.contains([':', ',', '=', '.']);
    if !is_name || entry.gc_tags().is_some_and(|tags| !scan::contains(tags, "phases")) {
        return None;
    }
    // At trace level each worker of a full collection logs its share: `Marking task (0)`.
    let nesting = Nesting::of(label, name).filter(|_| !name.contains(" task ("));
    let role = nesting.map_or(Role::Repeat, Role::Phase);
    Some(Meaning { role, name: name.to_owned(), class: Class::default(), collector: None })
}
