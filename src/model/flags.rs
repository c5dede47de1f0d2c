//! What events, phases and tags mean, whatever their runtime calls them.

use crate::base::wire::{Decode, Encode};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Encode, Decode)]
pub(crate) struct EventFlags(u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct PhaseRoles(u8);

bitflags::bitflags! {
    impl EventFlags: u32 {
        const YOUNG = 1;
        const MIXED = 1 << 1;
        /// It ends a collection of the whole heap.
        const OLD = 1 << 2;
        /// The program or a tool asked for it.
        const EXPLICIT = 1 << 3;
        /// The program did, by a call such as `System.gc()`.
        const CALLED = 1 << 4;
        /// A timer, idleness or shutdown started it, and no shortage.
        const IDLE = 1 << 5;
        const SHUTDOWN = 1 << 6;
        /// Started because the runtime's own native memory ran short.
        const NATIVE_SHORTAGE = 1 << 7;
        /// An `OLD` collection that a shortage of heap started.
        const NEEDED = 1 << 8;
        /// The program stopped for work that the collector meant to spread out.
        const FALLBACK = 1 << 9;
        /// A full collection for which the log gives no cause.
        const UNEXPLAINED = 1 << 10;
        const EVACUATION_FAILURE = 1 << 11;
        /// Shenandoah finished a cycle in a pause.
        const DEGENERATED = 1 << 12;
        const STARTS_MARKING = 1 << 13;
        const ENDS_MARKING = 1 << 14;
        const REMARK = 1 << 15;
        /// Started by a humongous object, or by memory outside the heap.
        const BULKY = 1 << 16;
        /// Class metadata started it, or ran out.
        const METADATA = 1 << 17;
        /// That metadata lies in a permanent generation.
        const PERMANENT = 1 << 18;
        /// The last try before an allocation fails.
        const LAST_RESORT = 1 << 19;
        /// The system said that it is short of memory.
        const PRESSURE = 1 << 20;
        /// The record of old-to-young pointers was full before the nursery was.
        const STORE_BUFFER_FULL = 1 << 21;
        const OUT_OF_MEMORY = 1 << 22;
        /// What ran out, where that is neither the heap nor metadata.
        const DIRECT_BUFFERS = 1 << 23;
        const THREADS = 1 << 24;
        /// OpenJ9's warning before it gives up.
        const EXCESSIVE_GC = 1 << 25;
        /// A wait for memory that the collector did not plan.
        const HARD_STALL = 1 << 26;
        const FAILED_REQUEST = 1 << 27;
        /// The space for compiled code started it.
        const CODE_CACHE = 1 << 28;
        /// One array was longer than the runtime allows, whatever the heap's size.
        const ARRAY_LIMIT = 1 << 29;
    }

    impl PhaseRoles: u8 {
        const ROOTS = 1;
        const REMEMBERED_SET = 1 << 1;
        const REFERENCES = 1 << 2;
        const CLASS_UNLOADING = 1 << 3;
        /// The four whose times a cycle reports.
        const CYCLE_MARK = 1 << 4;
        const CYCLE_SWEEP = 1 << 5;
        const CYCLE_ROOTS = 1 << 6;
        const CYCLE_GRAY = 1 << 7;
    }
}

/// What a tag of native memory holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) enum TagRole {
    Heap,
    /// Scratch space, or the cost of tracking.
    Transient,
    Threads,
    DirectBuffers,
    Classes,
    Code,
    /// The collector's own tables, which follow the size of the heap.
    Collector,
    #[default]
    Other,
}
