//! Records what a collector or an allocator does, from inside its process.
//!
//! A [`Recorder`] has one method for each event of the stream that `docs/events.md` describes. It
//! adds them up as they come and finishes into a [`Trace`](crate::Trace). It can also write them
//! to a file, which gives the same report in the page and on the command line.
//!
//! ```
//! use gclens::record::{Recorder, SliceBegin, SliceEnd};
//! use std::time::Duration;
//!
//! # fn main() -> std::io::Result<()> {
//! let at = Duration::from_millis;
//! let mut recorder = Recorder::new("my collector");
//! recorder.slice_begin(at(100), SliceBegin::new().reason("heap is full"));
//! recorder.phase_begin(at(100), "mark");
//! recorder.phase_end(at(103));
//! recorder.slice_end(at(104), SliceEnd::new());
//! recorder.at(at(110)).alloc(0x1000, 40, Some(48), &["parse", "main"]);
//!
//! let report = recorder.finish()?.report(&gclens::ReportOptions::new()).to_json();
//! assert_eq!(report["runs"][0]["pauses"]["total_ms"], 4.0);
//! assert_eq!(report["runs"][0]["allocations"]["live_bytes"], 48);
//! # Ok(())
//! # }
//! ```

mod recorder;

pub use crate::accumulate::arenas::PageAction;
pub use crate::accumulate::arguments::{Count, Gains, Pool, SliceBegin, SliceEnd};
pub use recorder::Recorder;
