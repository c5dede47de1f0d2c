//! Gives a run's words their meaning: its collector, flags on its events, roles on its phases.
//!
//! Each runtime's folder has its own words. They are read once for each class, when a load ends
//! and when a link is opened, so a link holds only the words.

use super::{android, dotnet, events, hotspot, library, native, openj9, spidermonkey, v8};
use crate::model::{Class, Collector, EventFlags, PhaseRoles, Run, Runtime, Scope};
use bitflags::Flags;

/// Patterns in lower case, with `*` at either end for any text, and what each of them means.
pub(super) type Vocabulary<Meaning> = [(&'static [&'static str], Meaning)];

const ENGLISH_CAUSES: &Vocabulary<EventFlags> = &[
    (&["system*", "explicit*"], EventFlags::EXPLICIT.union(EventFlags::CALLED)),
    (&["forced*"], EventFlags::EXPLICIT),
    (&["*periodic*", "*timer*", "*idle*"], EventFlags::IDLE),
    (&["*shutdown*"], EventFlags::SHUTDOWN),
];

const ENGLISH_PHASES: &Vocabulary<PhaseRoles> =
    &[(&["*root*"], PhaseRoles::ROOTS), (&["*card*", "*remembered*"], PhaseRoles::REMEMBERED_SET)];

/// The kind of the notice that every importer makes of an out-of-memory error.
pub(super) const OUT_OF_MEMORY: &str = "Out of memory";

pub(crate) fn interpret(run: &mut Run) {
    flag_causes(run, ENGLISH_CAUSES);
    assign_roles(run, ENGLISH_PHASES);
    match run.runtime {
        Runtime::HotSpot => hotspot::meaning::interpret(run),
        Runtime::OpenJ9 => openj9::meaning::interpret(run),
        Runtime::SpiderMonkey => spidermonkey::meaning::interpret(run),
        Runtime::V8 => v8::meaning::interpret(run),
        Runtime::Go => run.metadata.collector = Collector::Go,
        Runtime::DotNet => dotnet::meaning::interpret(run),
        Runtime::Android => android::meaning::interpret(run),
        Runtime::Custom => events::interpret(run),
        Runtime::Native => native::interpret(run),
        Runtime::ChakraCore | Runtime::Mmgc => {}
    }
    run.classes.all_mut().iter_mut().for_each(complete);
    library::mark(run);
    for snapshot in &mut run.free_lists {
        let reason = snapshot.reason.as_deref().unwrap_or_default();
        let says = |any_of: &[&str]| {
            let mut words = reason.split(|it: char| !it.is_alphabetic());
            words.any(|word| any_of.iter().any(|it| word.eq_ignore_ascii_case(it)))
        };
        snapshot.starts_collection = says(&["start", "begin", "before"]);
        snapshot.ends_collection = says(&["end", "after"]);
    }
}

/// Adds the flags that follow from the scope and from the other flags.
fn complete(class: &mut Class) {
    let flags = &mut class.flags;
    flags.set(EventFlags::YOUNG, class.scope == Scope::Young);
    flags.set(EventFlags::MIXED, class.scope == Scope::Mixed);
    flags.set(EventFlags::OLD, matches!(class.scope, Scope::Full | Scope::Major));
    flags.set(EventFlags::OUT_OF_MEMORY, class.kind == OUT_OF_MEMORY);
    flags.set(EventFlags::IDLE, flags.intersects(EventFlags::IDLE | EventFlags::SHUTDOWN));
    let other_reasons = EventFlags::EXPLICIT
        | EventFlags::IDLE
        | EventFlags::METADATA
        | EventFlags::NATIVE_SHORTAGE;
    match flags.intersects(other_reasons) {
        true => flags.remove(EventFlags::FALLBACK),
        false => flags.set(EventFlags::NEEDED, flags.contains(EventFlags::OLD)),
    }
    class.short_kind = class.kind.strip_prefix("Concurrent ").map(str::to_owned);
}

pub(super) fn matches(text: &str, patterns: &[&str]) -> bool {
    let text = text.to_ascii_lowercase();
    patterns.iter().any(|pattern| {
        match (pattern.starts_with('*'), pattern.ends_with('*'), pattern.trim_matches('*')) {
            (true, _, words) => text.contains(words),
            (false, true, words) => text.starts_with(words),
            (false, false, words) => text == words,
        }
    })
}

pub(super) fn look_up<Meaning: Flags + Copy>(
    text: &str,
    vocabulary: &Vocabulary<Meaning>,
) -> Meaning {
    let found = vocabulary.iter().filter(|(patterns, _)| matches(text, patterns));
    found.fold(Meaning::empty(), |all, &(_, meaning)| all.union(meaning))
}

/// Adds to each class the flags that `flags_of` finds in it.
pub(super) fn flag(run: &mut Run, flags_of: impl Fn(&Class) -> EventFlags) {
    run.classes.all_mut().iter_mut().for_each(|class| class.flags |= flags_of(class));
}

pub(super) fn flag_if(run: &mut Run, flags: EventFlags, holds: impl Fn(&Class) -> bool) {
    flag(run, |class| if holds(class) { flags } else { EventFlags::empty() });
}

pub(super) fn flag_causes(run: &mut Run, vocabulary: &Vocabulary<EventFlags>) {
    flag(run, |class| look_up(cause(class), vocabulary));
}

pub(super) fn flag_remarks(run: &mut Run, vocabulary: &Vocabulary<EventFlags>) {
    flag(run, |class| class.remarks.iter().map(|remark| look_up(remark, vocabulary)).collect());
}

pub(super) fn assign_roles(run: &mut Run, vocabulary: &Vocabulary<PhaseRoles>) {
    for phase in run.phases.all_mut() {
        phase.roles |= look_up(&phase.name, vocabulary);
    }
}

pub(super) fn cause(class: &Class) -> &str {
    class.cause.as_deref().unwrap_or_default()
}
