//! The words for arenas, which differ by runtime.

use crate::model::Run;
use crate::model::arenas::ArenaKind;
use serde::Serialize;

/// What the runtime calls its arenas, its runs, and the bytes that an arena holds.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct ArenaTerms {
    pub title: &'static str,
    pub many: &'static str,
    pub run: &'static str,
    pub size: &'static str,
    /// Present where each name has one arena, and so nothing is added up.
    size_meaning: Option<&'static str>,
}

impl ArenaTerms {
    pub fn of(run: &Run) -> Self {
        let usual = Self {
            title: "Arenas",
            many: "arenas",
            run: "Thread",
            size: "Allocated",
            size_meaning: None,
        };
        match run.metadata.arena_kind {
            ArenaKind::Arenas => usual,
            ArenaKind::Zones => Self { title: "Zones", many: "zones", run: "Isolate", ..usual },
            ArenaKind::Heaps => Self {
                title: "Heaps",
                many: "heaps",
                size: "From the system",
                size_meaning: Some("what each holds of the system's memory"),
                ..usual
            },
            ArenaKind::PageArenas => {
                Self { size: "Active pages", size_meaning: Some("their active pages"), ..usual }
            }
        }
    }
}
