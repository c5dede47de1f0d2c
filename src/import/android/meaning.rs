//! What the words of ART and Dalvik mean.

use crate::import::meaning::{OUT_OF_MEMORY, Vocabulary, cause, flag_causes, flag_if};
use crate::model::{Collector, EventFlags, Run};

/// The kinds of stall.
pub(super) const WAIT: &str = "Wait for GC";
pub(super) const BLOCKING: &str = "Blocking GC";
pub(super) const NO_THREAD: &str = "pthread_create failed";

const CAUSES: &Vocabulary<EventFlags> = &[
    (&["gc_explicit", "gc_hprof_dump_heap"], EventFlags::EXPLICIT),
    (&["nativealloc*", "gc_external_alloc"], EventFlags::BULKY),
    // The app has moved to the background, or has been idle there.
    (&["collectortransition", "homogeneousspacecompact"], EventFlags::IDLE),
    (&["gc_before_oom"], EventFlags::LAST_RESORT),
];

pub(in crate::import) fn interpret(run: &mut Run) {
    run.metadata.collector = Collector::Android;
    flag_causes(run, CAUSES);
    flag_if(run, EventFlags::HARD_STALL, |it| [WAIT, BLOCKING].contains(&&*it.kind));
    flag_if(run, EventFlags::THREADS, |it| it.kind == OUT_OF_MEMORY && cause(it) == NO_THREAD);
    // The system asks for explicit collections too, so one is no proof of a call.
    run.classes.all_mut().iter_mut().for_each(|class| class.flags.remove(EventFlags::CALLED));
}
