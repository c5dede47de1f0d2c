//! Records what a collector or an allocator does, from inside its process.
//!
//! Start with a [`SharedRecorder`]: it has a clock, threads can share it, and its guards end a
//! pause or a phase on every way out of a block. It wraps a [`Recorder`], which has one method for
//! each event of the stream that `docs/events.md` describes, and takes its times from the caller.
//!
//! Both add events up as they come and finish into a [`Trace`](crate::Trace). Both can also write
//! them to a file, which gives the same report in the page and on the command line.
//!
//! ```
//! let recorder = gclens::record::SharedRecorder::new("my collector");
//! {
//!     let _pause = recorder.slice("heap is full");
//!     let _phase = recorder.phase("mark");
//! }
//! recorder.heap(5 << 20, Some(8 << 20));
//! recorder.record(|events| events.alloc(0x1000, 40, Some(48), &["parse", "main"]));
//!
//! let report = recorder.finish()?.report(&gclens::ReportOptions::new()).to_json();
//! assert_eq!(report["runs"][0]["pauses"]["count"], 1);
//! assert_eq!(report["runs"][0]["allocations"]["live_bytes"], 48);
//! # std::io::Result::Ok(())
//! ```
//!
//! A recorder allocates, so a global allocator cannot call it. To see what a whole Rust program
//! allocates, use the [`dhat`](https://docs.rs/dhat) crate, whose files gclens reads.

mod guards;
mod recorder;
mod scopes;
mod shared;

pub use crate::accumulate::arenas::PageAction;
pub use crate::accumulate::arguments::{Count, Gains, Pool, SliceBegin, SliceEnd};
pub use guards::{PhaseGuard, SliceGuard};
pub use recorder::Recorder;
pub use shared::SharedRecorder;
