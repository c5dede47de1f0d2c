//! What OpenJ9's words mean.

use crate::import::hotspot::java_error;
use crate::import::meaning::{Vocabulary, flag_causes, flag_if, flag_remarks};
use crate::model::{Collector, EventFlags, Run, Scope};

const CAUSES: &Vocabulary<EventFlags> = &[
    (&["rasdump*", "prepare for checkpoint*"], EventFlags::EXPLICIT),
    (&["complete concurrent cycle"], EventFlags::IDLE),
    (&["vm shut down"], EventFlags::SHUTDOWN),
    (&["requested array size*"], EventFlags::ARRAY_LIMIT),
    (&["native out of memory"], EventFlags::NATIVE_SHORTAGE),
];

/// `copy-failed (nursery)` is no failure: what does not fit in the survivor space is tenured.
const REMARKS: &Vocabulary<EventFlags> = &[
    (&["*copy-failed (tenure*", "*operation aborted*"], EventFlags::EVACUATION_FAILURE),
    (&["*aborted collection*", "*aborted scavenge*"], EventFlags::EVACUATION_FAILURE),
    (&["*previous scavenge aborted*"], EventFlags::EVACUATION_FAILURE),
    (&["*allocation unsatisfied*"], EventFlags::FAILED_REQUEST),
];

pub(in crate::import) fn interpret(run: &mut Run) {
    let is_balanced = run.metadata.collector_name.as_deref() == Some("balanced");
    run.metadata.collector = Collector::OpenJ9 { is_balanced };
    for setting in &mut run.metadata.settings {
        setting.is_incidental = setting.name == "-Dsun.java.launcher.pid";
    }
    flag_causes(run, CAUSES);
    flag_remarks(run, REMARKS);
    java_error::flag_what_ran_out(run);
    flag_if(run, EventFlags::FALLBACK, |class| is_balanced && class.scope == Scope::Full);
    flag_if(run, EventFlags::EXCESSIVE_GC, |class| class.kind == "Excessive GC");
}
