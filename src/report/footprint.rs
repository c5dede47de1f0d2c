//! The `footprint` section: what a JVM holds, part by part, against its memory limit.

use super::table::{Table, Unit, row};
use crate::base::order::Order;
use crate::model::TagRole;
use crate::report::table::{TableId, col};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Footprint {
    pub summary: String,
    /// In the order of the bar. No byte is in two of them.
    pub parts: Vec<Part>,
    /// All that Native Memory Tracking counts, the heap included.
    pub committed_bytes: u64,
    pub heap_bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_heap_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit_bytes: Option<u64>,
    /// No limit was given, so it is the memory that the JVM saw.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub limit_from_log: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resident_bytes: Option<u64>,
    /// By how much the parts exceed the resident size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_resident_bytes: Option<u64>,
    pub sources: Vec<PartSource>,
    /// How to read the figures, and what would complete them.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Part {
    pub name: String,
    pub kind: PartKind,
    #[serde(skip)]
    pub role: TagRole,
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum PartKind {
    LiveHeap,
    FreeHeap,
    /// The whole committed heap, when no GC log divides it.
    Heap,
    Tag,
    /// What is in the total and under no listed tag.
    Unlisted,
    MallocFree,
    Unexplained,
}

/// A run that parts were taken from. Both numbers count from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct PartSource {
    pub format: String,
    pub run: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<usize>,
}

impl Footprint {
    pub fn bytes_of(&self, kind: PartKind) -> Option<u64> {
        self.parts.iter().find(|part| part.kind == kind).map(|part| part.bytes)
    }

    pub fn total_bytes(&self) -> u64 {
        self.parts.iter().fold(0, |sum, part| sum.saturating_add(part.bytes))
    }

    pub fn share_of_limit(&self, bytes: u64) -> Option<f64> {
        self.limit_bytes.filter(|&limit| limit > 0).map(|limit| bytes as f64 / limit as f64)
    }

    /// What the terminal prints below the tables.
    pub fn sentences(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.summary).chain(&self.notes)
    }

    pub fn tables(&self) -> Vec<Table> {
        let mut parts: Vec<_> = self.parts.iter().enumerate().collect();
        parts.order_by_key(|(_, part)| Reverse(part.bytes));
        let totals = [
            ("Limit", self.limit_bytes),
            ("Resident", self.resident_bytes),
            ("Committed, by NMT", Some(self.committed_bytes)),
            ("Committed heap", Some(self.heap_bytes)),
            ("Maximum heap", self.max_heap_bytes),
        ];
        let line = |name: &str, bytes: u64| row![name, bytes, self.share_of_limit(bytes)];
        let totals = totals.into_iter().filter_map(|(name, bytes)| Some(line(name, bytes?)));
        let parts = parts
            .into_iter()
            .map(|(key, it)| line(&it.name, it.bytes).and([it.meaning()]).key(key));
        let sizes = |heading| {
            vec![col(heading, Unit::Text), col("Size", Unit::Bytes), col("Of limit", Unit::Share)]
        };
        let part_columns = [sizes("Part"), vec![col("What it is", Unit::Text).detail()]].concat();
        vec![
            Table::new(TableId::FootprintTotals, "Footprint", &sizes("Figure"), totals),
            Table::new(TableId::Footprint, "Footprint by part", &part_columns, parts),
        ]
    }
}

impl Part {
    fn meaning(&self) -> &'static str {
        match self.kind {
            PartKind::LiveHeap => "Left by the last collection",
            PartKind::FreeHeap => "Room for new objects",
            PartKind::Heap => "Live and free together",
            PartKind::Tag if self.role == TagRole::DirectBuffers => {
                "NMT tag, where direct buffers count"
            }
            PartKind::Tag => "NMT tag",
            PartKind::Unlisted => "In NMT's total, under no tag",
            PartKind::MallocFree => "Freed, but kept by the allocator",
            PartKind::Unexplained => "Native libraries, mapped files",
        }
    }
}
