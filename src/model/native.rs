//! Native memory by tag at one moment, and the call sites and memory maps behind it.

use super::TagRole;
use super::allocations::{StackId, Stacks};
use crate::base::Nanos;
use crate::base::wire::{Decode, Encode};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// How many snapshots keep their detail, and how many ranges and sites those may hold together.
/// The first and the latest detail are kept whatever their size.
const KEPT_DETAILS: usize = 32;
const KEPT_ROWS: usize = 250_000;

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct NativeSnapshot {
    pub at: Option<Nanos>,
    /// Absent when the head of the report is cut off.
    pub total: Option<NativeSize>,
    /// A tag that holds nothing, or too little for the report's unit, is not listed.
    pub tags: Vec<NativeTag>,
    /// The report is cut, so a tag that is not listed may be of any size.
    pub is_partial: bool,
    pub files: Vec<MemoryFile>,
    /// Absent from summaries, and from all but the first and the latest snapshots of a long series.
    pub detail: Option<NativeDetail>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct NativeSize {
    pub reserved_bytes: u64,
    pub committed_bytes: u64,
    /// Since the baseline, where the report is a diff and shows a change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub committed_change_bytes: Option<i64>,
}

impl NativeSize {
    /// Memory that reserves no more than it commits.
    pub fn committed(bytes: u64) -> Self {
        Self { reserved_bytes: bytes, committed_bytes: bytes, committed_change_bytes: None }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct NativeTag {
    pub name: String,
    pub role: TagRole,
    pub size: NativeSize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct MemoryFile {
    pub name: String,
    pub range_count: u64,
    pub committed_bytes: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct NativeDetail {
    pub stacks: Stacks,
    /// What ranges and sites are tagged with.
    pub tag_names: Vec<String>,
    /// The ranges of each of the snapshot's files, by offset.
    pub maps: Vec<Vec<FileRange>>,
    pub sites: Vec<CallSite>,
}

impl NativeDetail {
    pub fn tag_name(&self, tag: u32) -> Option<&str> {
        self.tag_names.get(tag as usize).map(String::as_str)
    }

    fn rows(&self) -> usize {
        self.sites.len() + self.maps.iter().map(Vec::len).sum::<usize>()
    }
}

/// The committed offsets from `start` up to `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct FileRange {
    pub start: u64,
    pub end: u64,
    pub tag: u32,
    pub stack: StackId,
}

impl FileRange {
    pub fn bytes(&self) -> u64 {
        self.end.saturating_sub(self.start)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct CallSite {
    pub kind: SiteKind,
    pub tag: Option<u32>,
    pub stack: StackId,
    pub size: NativeSize,
    pub count: Option<u64>,
}

/// How a call site got its memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum SiteKind {
    #[default]
    Malloc,
    Mmap,
    /// Ranges of a memory file.
    File,
}

impl NativeSnapshot {
    /// Each file with its ranges; nothing when the detail was not kept.
    pub fn maps(&self) -> impl Iterator<Item = (&MemoryFile, &[FileRange])> {
        let maps = self.detail.iter().flat_map(|detail| &detail.maps);
        self.files.iter().zip(maps.map(Vec::as_slice))
    }
}

/// Snapshots in order, of which only the first and the latest keep their detail.
#[derive(Clone, Debug, Default, Encode, Decode)]
pub(crate) struct NativeSeries {
    pub snapshots: Vec<NativeSnapshot>,
    /// The index and the rows of each snapshot that has its detail, oldest first.
    detailed: VecDeque<(usize, usize)>,
}

impl NativeSeries {
    pub fn push(&mut self, snapshot: NativeSnapshot) {
        self.detailed.extend(snapshot.detail.as_ref().map(|it| (self.snapshots.len(), it.rows())));
        self.snapshots.push(snapshot);
        while self.holds_too_much()
            && let Some((oldest, _)) = self.detailed.remove(1)
        {
            self.snapshots[oldest].detail = None;
        }
    }

    fn holds_too_much(&self) -> bool {
        let rows: usize = self.detailed.iter().map(|&(_, rows)| rows).sum();
        self.detailed.len() > if rows > KEPT_ROWS { 2 } else { KEPT_DETAILS }
    }
}
