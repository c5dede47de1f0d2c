//! What V8's words mean.

use crate::import::meaning::{Vocabulary, cause, flag_causes, flag_if, matches};
use crate::model::arenas::ArenaKind;
use crate::model::{Collector, EventFlags, Run, Scope};

pub(in crate::import) const CAUSES: &Vocabulary<EventFlags> = &[
    (&["testing*", "low memory notification*"], EventFlags::EXPLICIT),
    (
        &["heap profiler*", "sampling profiler*", "measure memory*", "debugger*"],
        EventFlags::EXPLICIT,
    ),
    (&["*memory reducer*"], EventFlags::IDLE),
    (&["*external memory*"], EventFlags::BULKY),
    (&["*last resort*"], EventFlags::LAST_RESORT),
];

pub(in crate::import) fn interpret(run: &mut Run) {
    (run.metadata.collector, run.metadata.arena_kind) = (Collector::V8, ArenaKind::Zones);
    flag_causes(run, CAUSES);
    flag_if(run, EventFlags::FALLBACK, |class| {
        class.scope == Scope::Full && matches(cause(class), &["allocation failure"])
    });
}
