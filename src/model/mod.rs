//! What a run holds, whatever format it came from.

pub(crate) mod allocations;
pub(crate) mod arenas;
mod class;
mod clock;
mod collector;
mod column;
pub(crate) mod cycle;
pub(crate) mod diagnostics;
mod files;
mod flags;
pub(crate) mod free_lists;
pub(crate) mod limits;
mod measure;
mod names;
pub(crate) mod native;
mod options;
mod phase;
pub(crate) mod phase_names;
mod process;
mod run;
mod source;
mod track;

pub(crate) use class::{Class, ClassId, Classes, Scope};
pub(crate) use clock::Clock;
pub(crate) use collector::Collector;
pub(crate) use column::Column;
pub(crate) use diagnostics::Diagnostics;
pub(crate) use files::{FileSummary, Origin, Warning};
pub(crate) use flags::{EventFlags, PhaseRoles, TagRole};
pub(crate) use measure::{Measure, Space};
pub(crate) use names::ByName;
pub(crate) use phase::{Phase, PhaseId, Phases};
pub(crate) use process::{Process, ThreadKind};
pub(crate) use run::{Effect, Metadata, Note, Run, Runtime, Setting, Topic, TrackId};
pub(crate) use source::{FileId, Source};
pub(crate) use track::{Event, PhaseTime, Track};
