//! What SpiderMonkey's words mean.

use crate::import::meaning::{Vocabulary, cause, flag_causes, flag_if, flag_remarks, matches};
use crate::model::cycle::phase_key;
use crate::model::{Collector, EventFlags, PhaseRoles, Run, Scope};

const CAUSES: &Vocabulary<EventFlags> = &[
    (&["api", "debug_gc", "abort_gc"], EventFlags::EXPLICIT),
    (&["*inactive*"], EventFlags::IDLE),
    (&["*destroy_runtime*"], EventFlags::SHUTDOWN),
    (&["*too_much_malloc*"], EventFlags::BULKY),
    (&["*last_ditch*"], EventFlags::LAST_RESORT),
    (&["mem_pressure"], EventFlags::PRESSURE),
];

const REMARKS: &Vocabulary<EventFlags> = &[
    (&["*bytestrigger*", "*bytes trigger*", "*allocation trigger*"], EventFlags::FALLBACK),
    (&["*incrementallimit*", "reset*"], EventFlags::FALLBACK),
];

pub(in crate::import) fn interpret(run: &mut Run) {
    run.metadata.collector = Collector::SpiderMonkey;
    flag_causes(run, CAUSES);
    flag_remarks(run, REMARKS);
    // Profiles cut these names short, so only their start tells them from `FULL_GC_TIMER`.
    flag_if(run, EventFlags::STORE_BUFFER_FULL, |class| {
        let starts = |start| matches(cause(class), &[start]);
        class.scope == Scope::Young && starts("full_*") && !starts("full_gc*")
    });
    let phases = run.phases.all_mut();
    for index in 0..phases.len() {
        let parent = phases[index].parent.map(|parent| phases[parent.index()].roles);
        let is_in = |role| parent.is_some_and(|roles| roles.contains(role));
        let role = match phase_key(&phases[index].name).as_str() {
            _ if phases[index].outside_pauses || is_in(PhaseRoles::CYCLE_GRAY) => continue,
            "mark" if parent.is_none() => PhaseRoles::CYCLE_MARK,
            "sweep" if parent.is_none() => PhaseRoles::CYCLE_SWEEP,
            "mark_roots" | "roots" if parent.is_none() || is_in(PhaseRoles::CYCLE_MARK) => {
                PhaseRoles::CYCLE_ROOTS
            }
            "mark_gray" | "sweep_mark_gray" | "gray" => PhaseRoles::CYCLE_GRAY,
            _ => continue,
        };
        phases[index].roles |= role;
    }
}
