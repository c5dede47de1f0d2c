//! What a run holds, whatever format it came from.

pub(crate) mod allocations;
pub(crate) mod arenas;
mod class;
mod column;
pub(crate) mod cycle;
pub(crate) mod free_lists;
mod measure;
pub(crate) mod native;
mod phase;
mod run;
mod source;
mod time;
mod track;

pub(crate) use class::{Class, ClassId, Classes, Scope};
pub(crate) use column::Column;
pub(crate) use measure::{Measure, Space};
pub(crate) use phase::{PhaseId, Phases};
pub(crate) use run::{About, Clock, Note, Run, Runtime, Setting, Topic, TrackId, WallClock};
pub(crate) use source::{FileId, Source};
pub(crate) use time::{Interval, Nanos};
pub(crate) use track::{Event, PhaseTime, Track};
