//! What .NET's words mean.

use crate::import::meaning::{Vocabulary, flag_causes};
use crate::model::{Collector, EventFlags, Run};

const CAUSES: &Vocabulary<EventFlags> = &[
    (
        &["induced", "inducednotforced", "inducedcompacting", "inducedaggressive"],
        EventFlags::EXPLICIT.union(EventFlags::CALLED),
    ),
    (&["alloclarge", "outofspaceloh"], EventFlags::BULKY),
    (&["*lowmemory*"], EventFlags::PRESSURE),
];

pub(in crate::import) fn interpret(run: &mut Run) {
    run.metadata.collector = Collector::DotNet;
    flag_causes(run, CAUSES);
}
