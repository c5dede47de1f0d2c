//! The numbers that an event may carry beside its time.

use crate::base::wire::{Decode, Encode};

/// A part of memory that a collector reports apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub(crate) enum Space {
    /// The whole collected heap. Metaspace is no part of it.
    Heap,
    /// Eden and survivors together, where the trace gives them so; a nursery.
    Young,
    Eden,
    Survivor,
    /// Without humongous regions.
    Old,
    /// G1's humongous regions; a large-object area.
    Humongous,
    /// Also the permanent generation of older JVMs.
    Metaspace,
}

impl Space {
    pub const ALL: [Self; 7] = [
        Self::Heap,
        Self::Young,
        Self::Eden,
        Self::Survivor,
        Self::Old,
        Self::Humongous,
        Self::Metaspace,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Heap => "Heap",
            Self::Young => "Young",
            Self::Eden => "Eden",
            Self::Survivor => "Survivor",
            Self::Old => "Old",
            Self::Humongous => "Humongous",
            Self::Metaspace => "Metaspace",
        }
    }
}

/// Declares `Measure` and the dense numbering that lets a track find a column without a search.
macro_rules! measures {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// Sizes are bytes, times nanoseconds, shares millionths.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
        pub(crate) enum Measure {
            /// Used when the event began.
            Before(Space),
            /// Used when it ended. A lone sample of occupancy is an `After` too.
            After(Space),
            /// Committed when it ended.
            Capacity(Space),
            $($(#[$doc])* $name,)*
        }

        enum Plain { $($name,)* }

        impl Measure {
            const PLAIN: &[Self] = &[$(Self::$name,)*];

            /// The position in [`Measure::all`].
            #[inline(always)]
            pub(super) fn index(self) -> usize {
                // As two matches it compiles to arithmetic, and as one to a jump.
                let of_heap = match self {
                    Self::Before(_) => 0,
                    Self::After(_) => 1,
                    Self::Capacity(_) => 2,
                    $(Self::$name => 3 * Space::ALL.len() + Plain::$name as usize,)*
                };
                match self {
                    Self::Before(space) | Self::After(space) | Self::Capacity(space) => {
                        of_heap + 3 * space as usize
                    }
                    _ => of_heap,
                }
            }
        }
    };
}

measures! {
    /// The highest occupancy during a concurrent collection.
    Peak,
    /// What marking found live, where the trace gives that apart from the occupancy after.
    Live,
    /// Allocated since the previous event that has this measure, where the runtime counts it.
    Allocated,
    /// Moved to the old generation, where the runtime counts it.
    Promoted,
    /// The share of the used nursery that was tenured, where the trace gives no sizes.
    PromotedShare,
    /// The allocation that could not be served.
    Requested,
    /// The size at which the collector meant to finish: Go's heap goal.
    Goal,
    /// Goroutine stacks.
    Stacks,
    UserCpu,
    SystemCpu,
    /// Elapsed time as printed beside the CPU times.
    RealTime,
    /// CPU that the program's own threads gave to marking.
    AssistCpu,
    /// CPU of dedicated marking threads.
    BackgroundCpu,
    /// CPU of marking on otherwise idle processors.
    IdleCpu,
    Workers,
    /// How long threads took to stop.
    TimeToStop,
    TenuringThreshold,
    /// A slice's time budget. Absent when it is unlimited or counted in work.
    Budget,
    PageFaults,
    /// Main-thread marking before this pause, in steps whose times the trace does not give.
    MarkingSteps,
    LongestStep,
    /// The runtime's own figure for the mutator's share since the last full collection.
    MutatorShare,
    /// The position in the run's cycles of the one this slice belongs to.
    Cycle,
    /// The runtime's own number for the collection, as in `GC(12)`.
    Number,
    /// On a summary: how many pauses it stands for.
    Count,
    /// On a summary: the longest pause of the group.
    Longest,
}

impl Measure {
    pub const BEFORE: Self = Self::Before(Space::Heap);
    pub const AFTER: Self = Self::After(Space::Heap);
    pub const CAPACITY: Self = Self::Capacity(Space::Heap);

    pub fn all() -> impl Iterator<Item = Self> {
        let sizes = |space| [Self::Before(space), Self::After(space), Self::Capacity(space)];
        Space::ALL.into_iter().flat_map(sizes).chain(Self::PLAIN.iter().copied())
    }
}
