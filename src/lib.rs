//! Reads GC and memory traces from many runtimes and says what paused, what grew and why.
//!
//! A [`Loader`] is pushed the bytes of some files and gives a [`Trace`]. Its [`Report`] is the
//! object that `gclens report --json` prints and the page shows. A collector or an allocator
//! written in Rust can skip the files and use [`record`].
//!
//! ```
//! # fn main() -> Result<(), gclens::LoadError> {
//! let mut loader = gclens::Loader::new();
//! loader.begin_file("gc.log");
//! loader.push(b"[0.840s][info][gc] GC(0) Pause Young (Normal) 6M->2M(96M) 10.673ms\n");
//! let report = loader.finish()?.report(&gclens::ReportOptions::new());
//! assert_eq!(report.to_json()["runs"][0]["pauses"]["total_ms"], 10.673);
//! # Ok(())
//! # }
//! ```
//!
//! # A file that still grows
//!
//! [`Loader::snapshot`] gives the trace so far, and [`LoadError::kind`] tells "not yet" from
//! "never". [`ReportOptions`] chooses the range, the MMU windows and the pause goal.
//!
//! ```
//! use gclens::{LoadErrorKind, Loader, ReportOptions};
//!
//! let mut loader = Loader::new();
//! loader.keep_files_apart();
//! loader.begin_file("gc.log");
//! assert_eq!(loader.snapshot().unwrap_err().kind(), LoadErrorKind::Incomplete);
//!
//! loader.push(b"[0.840s][info][gc] GC(0) Pause Young (Normal) 6M->2M(96M) 10.673ms\n");
//! loader.push(b"[2.500s][info][gc] GC(1) Pause Young (Normal) 8M->3M(96M) 4.000ms\n");
//! let options = ReportOptions::new().range_ms(Some(1000.0), None).mmu_windows_ms(&[100.0]);
//! let report = loader.snapshot()?.report(&options.pause_goal_ms(5.0));
//! assert_eq!(report.to_json()["runs"][0]["pauses"]["max_ms"], 4.0);
//! println!("{report}");
//! # Ok::<(), gclens::LoadError>(())
//! ```

// Some of the engine serves only the command, and some only the page.
#![cfg_attr(not(all(feature = "cli", feature = "web")), allow(dead_code, unused_imports))]

mod accumulate;
mod analysis;
mod base;
#[cfg(feature = "charts")]
mod chart;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod compare;
mod dataset;
#[cfg(feature = "web")]
mod engine;
mod findings;
mod fleet;
mod import;
mod input;
mod load;
mod model;
#[cfg(feature = "charts")]
mod query;
pub mod record;
mod render;
mod report;
mod share;
#[cfg(test)]
mod testing;
mod trace;

#[cfg(feature = "web")]
mod web;

pub use load::{LoadError, LoadErrorKind, Loader};
pub use report::{Report, ReportOptions};
pub use trace::Trace;
