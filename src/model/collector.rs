//! Which collector ran, as far as rules and advice differ by it.

use crate::base::Nanos;
use crate::base::wire::{Decode, Encode};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub(crate) enum Collector {
    Serial,
    Parallel,
    Cms,
    G1,
    Zgc,
    Shenandoah,
    Epsilon,
    /// The log does not name it.
    UnknownHotSpot,
    OpenJ9 {
        is_balanced: bool,
    },
    V8,
    Go,
    SpiderMonkey,
    DotNet,
    /// ART or Dalvik.
    Android,
    /// That of an event stream, or none.
    #[default]
    Custom,
}

impl Collector {
    pub fn is_hotspot(self) -> bool {
        self <= Self::UnknownHotSpot
    }

    pub fn is_jvm(self) -> bool {
        self.is_hotspot() || matches!(self, Self::OpenJ9 { .. })
    }

    /// It does nearly all its work beside the program.
    pub fn is_concurrent(self) -> bool {
        matches!(self, Self::Zgc | Self::Shenandoah | Self::Go)
    }

    pub fn usual_goal(self) -> Nanos {
        Nanos::from_millis(match self {
            _ if self.is_concurrent() => 10,
            Self::V8 | Self::SpiderMonkey => 50,
            // A frame.
            Self::Android => 16,
            _ => 200,
        })
    }
}
