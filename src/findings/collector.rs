//! Which collector ran, as far as rules and advice differ by it.

use crate::base::Nanos;
use crate::model::{Measure, Run, Runtime, TrackId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Collector {
    Serial,
    Parallel,
    Cms,
    G1,
    Zgc,
    Shenandoah,
    /// Epsilon, or one that the log does not name.
    OtherHotSpot,
    OpenJ9,
    V8,
    Go,
    SpiderMonkey,
    Custom,
}

impl Collector {
    pub fn of(run: &Run) -> Self {
        match (run.runtime, run.about.collector.as_deref().unwrap_or_default()) {
            (Runtime::HotSpot, "Serial") => Self::Serial,
            (Runtime::HotSpot, "Parallel") => Self::Parallel,
            (Runtime::HotSpot, "CMS") => Self::Cms,
            (Runtime::HotSpot, "G1") => Self::G1,
            (Runtime::HotSpot, "ZGC") => Self::Zgc,
            (Runtime::HotSpot, "Shenandoah") => Self::Shenandoah,
            (Runtime::HotSpot, _) => Self::OtherHotSpot,
            (Runtime::OpenJ9, _) => Self::OpenJ9,
            (Runtime::V8, _) => Self::V8,
            (Runtime::Go, _) => Self::Go,
            (Runtime::SpiderMonkey, _) => Self::SpiderMonkey,
            _ => Self::Custom,
        }
    }

    pub fn is_hotspot(self) -> bool {
        self.is_jvm() && self != Self::OpenJ9
    }

    pub fn is_jvm(self) -> bool {
        !matches!(self, Self::V8 | Self::Go | Self::SpiderMonkey | Self::Custom)
    }

    /// It does nearly all its work beside the program.
    pub fn is_concurrent(self) -> bool {
        matches!(self, Self::Zgc | Self::Shenandoah | Self::Go)
    }

    pub fn usual_goal(self) -> Nanos {
        Nanos::from_millis(match self {
            _ if self.is_concurrent() => 10,
            Self::V8 | Self::SpiderMonkey => 50,
            _ => 200,
        })
    }
}

/// Whether a HotSpot run is of JDK 8 or older, whose flags differ.
pub(super) fn is_before_jdk9(run: &Run) -> bool {
    let is_numbered = |id| !run.track(id).column(Measure::Number).is_empty();
    match &run.about.version {
        Some(version) => version.starts_with("1."),
        // Only later JVMs number their collections.
        None => !is_numbered(TrackId::Pauses) && !is_numbered(TrackId::Heap),
    }
}
