//! Tests of the library and the command, in one binary so that they link once.

#![cfg(feature = "cli")]

mod allocations;
mod analysis;
mod arenas;
mod cli;
mod compare;
mod events;
mod findings;
mod fixtures;
mod fleet;
mod footprint;
mod free_lists;
mod go;
mod hotspot_legacy;
mod hotspot_unified;
mod input;
mod layers;
mod native;
mod openj9;
mod recordings;
mod regressions;
mod requests;
mod share;
mod snapshots;
mod spidermonkey;
mod support;
mod terminal;
mod v8;
