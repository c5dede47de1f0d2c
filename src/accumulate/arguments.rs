//! The arguments of a recorder's operations. Their fields are closed, so that they can gain more.

use super::arenas::ArenaGains;
use super::stream::Text;
use serde::{Deserialize, Serialize, Serializer};

/// What is known when a pause starts. A `&str` converts to one with that reason.
///
/// ```
/// # use gclens::record::{SharedRecorder, SliceBegin};
/// # let recorder = SharedRecorder::new("my collector");
/// let begin = SliceBegin::new().reason("heap is full").zones(1, 4).compartments(9).faults(1_200);
/// let _pause = recorder.slice(begin);
/// ```
#[derive(Clone, Debug, Default, Serialize)]
#[must_use]
pub struct SliceBegin<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<Text<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) zones_collected: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) zones: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) compartments: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) faults: Option<u64>,
}

impl<'a> SliceBegin<'a> {
    /// A pause of which only the time is known.
    pub fn new() -> Self {
        Self::default()
    }

    /// Why the collector runs. The first slice's reason is its cycle's too.
    pub fn reason(self, reason: &'a str) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }

    /// How many of the heap's zones the cycle collects.
    pub fn zones(self, collected: u32, of: u32) -> Self {
        Self { zones_collected: Some(collected), zones: Some(of), ..self }
    }

    /// How many compartments the heap has.
    pub fn compartments(self, count: u32) -> Self {
        Self { compartments: Some(count), ..self }
    }

    /// The process's page faults so far.
    pub fn faults(self, count: u64) -> Self {
        Self { faults: Some(count), ..self }
    }
}

impl<'a> From<&'a str> for SliceBegin<'a> {
    #[inline]
    fn from(reason: &'a str) -> Self {
        Self::new().reason(reason)
    }
}

/// What is known when a pause ends.
///
/// ```
/// # use gclens::record::{SharedRecorder, SliceEnd};
/// # let recorder = SharedRecorder::new("my collector");
/// recorder.slice("timer").end(SliceEnd::new().more(true).reset("a zone was added"));
/// recorder.slice("timer").end(SliceEnd::new().nonincremental("out of memory").faults(1_250));
/// ```
#[derive(Clone, Debug, Default, Serialize)]
#[must_use]
pub struct SliceEnd<'a> {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) more: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reset: Option<Text<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) nonincremental: Option<Text<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) faults: Option<u64>,
}

impl<'a> SliceEnd<'a> {
    /// The end of a pause that also ends its cycle.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the cycle goes on in another slice.
    pub fn more(self, more: bool) -> Self {
        Self { more, ..self }
    }

    /// The collector threw the cycle's work away, for this reason.
    pub fn reset(self, reason: &'a str) -> Self {
        Self { reset: Some(reason.into()), ..self }
    }

    /// The collector gave up working in slices, for this reason.
    pub fn nonincremental(self, reason: &'a str) -> Self {
        Self { nonincremental: Some(reason.into()), ..self }
    }

    /// The process's page faults so far.
    pub fn faults(self, count: u64) -> Self {
        Self { faults: Some(count), ..self }
    }
}

/// What a cycle counts.
///
/// ```
/// # use gclens::record::{Count, Recorder};
/// # let mut recorder = Recorder::new("my collector");
/// recorder.count(Count::MinorGc);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Count {
    /// A collection of the nursery.
    MinorGc,
    /// A chunk taken from the system.
    NewChunk,
    /// A chunk given back.
    DestroyChunk,
}

/// What an arena's counters gained. Each method adds to what is there.
///
/// ```
/// # use gclens::record::{Gains, Recorder};
/// # let mut recorder = Recorder::new("my allocator");
/// recorder.arena_begin(1, "Parser", None);
/// recorder.arena_add(1, Gains::new().allocated(4096).requests(3, 100).alignment(12));
/// recorder.arena_add(1, Gains::new().frees(1, 48).requests(1, 48).reuses(1, 48));
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Gains(pub(crate) ArenaGains);

impl Gains {
    /// No gain in any counter.
    pub fn new() -> Self {
        Self::default()
    }

    /// Requests, those served by reuse included, and the bytes that they asked for.
    pub fn requests(mut self, count: u64, bytes: u64) -> Self {
        add(&mut self.0.request_count, count);
        add(&mut self.0.request_bytes, bytes);
        self
    }

    /// Padding added to the requests.
    pub fn alignment(mut self, bytes: u64) -> Self {
        add(&mut self.0.alignment_bytes, bytes);
        self
    }

    /// New blocks that the arena took to serve them.
    pub fn allocated(mut self, bytes: u64) -> Self {
        add(&mut self.0.allocated_bytes, bytes);
        self
    }

    /// Requests served from the arena's free list.
    pub fn reuses(mut self, count: u64, bytes: u64) -> Self {
        add(&mut self.0.reuse_count, count);
        add(&mut self.0.reuse_bytes, bytes);
        self
    }

    /// Blocks put on the arena's free list.
    pub fn frees(mut self, count: u64, bytes: u64) -> Self {
        add(&mut self.0.freelist_count, count);
        add(&mut self.0.freelist_bytes, bytes);
        self
    }
}

fn add(counter: &mut u64, gain: u64) {
    *counter = counter.saturating_add(gain);
}

impl Serialize for Gains {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let counters = [
            ("request_count", self.0.request_count),
            ("request_bytes", self.0.request_bytes),
            ("alignment_bytes", self.0.alignment_bytes),
            ("allocated_bytes", self.0.allocated_bytes),
            ("reuse_count", self.0.reuse_count),
            ("reuse_bytes", self.0.reuse_bytes),
            ("freelist_count", self.0.freelist_count),
            ("freelist_bytes", self.0.freelist_bytes),
        ];
        serializer.collect_map(counters.into_iter().filter(|&(_, gain)| gain > 0))
    }
}

/// The free list of one memory pool.
///
/// ```
/// # use gclens::record::{Pool, Recorder};
/// # let mut recorder = Recorder::new("my collector");
/// recorder.free_list("after sweep", &[Pool::new("tenure", [512, 4096]).address(0x7000)]);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Pool {
    pub(crate) name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) address: Option<String>,
    pub(crate) holes: Vec<u64>,
}

impl Pool {
    /// A pool and the size of each of its holes, in bytes.
    pub fn new(name: &str, holes: impl IntoIterator<Item = u64>) -> Self {
        Self { name: name.to_owned(), address: None, holes: holes.into_iter().collect() }
    }

    /// Tells the pool from others of the same name.
    pub fn address(self, address: u64) -> Self {
        Self { address: Some(format!("{address:016X}")), ..self }
    }
}
