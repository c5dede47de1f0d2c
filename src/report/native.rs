//! The `native` section: snapshots by tag, what grew between them, and the largest call sites.

pub(crate) mod growth;

use super::table::{Table, TableId, Unit, col, row};
use crate::analysis::View;
use crate::base::order::Order;
use crate::model::native::{MemoryFile, NativeSize, NativeSnapshot, NativeTag, SiteKind};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct NativeSection {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub native: Vec<SnapshotReport>,
    /// Most growth first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub native_growth: Vec<TagGrowth>,
    /// Of the last snapshot that has any: those that grew most since the first, then the largest.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub native_sites: Vec<NativeSiteReport>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "NativeSnapshot"))]
#[serde(default)]
pub(crate) struct SnapshotReport {
    /// Its place in the whole run, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_ms: Option<f64>,
    #[serde(flatten)]
    pub total: Option<NativeSize>,
    /// A tag that is not listed may be of any size.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    pub tags: Vec<TagReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<MemoryFile>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct TagReport {
    pub name: String,
    #[serde(flatten)]
    pub size: NativeSize,
}

/// A tag's committed size in the first whole snapshot, or a lone diff's baseline, and in the last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct TagGrowth {
    pub name: String,
    pub first_bytes: u64,
    pub last_bytes: u64,
    pub growth_bytes: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct NativeSiteReport {
    pub kind: SiteKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    #[serde(flatten)]
    pub size: NativeSize,
    /// Blocks, or ranges of a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
    pub stack: Vec<String>,
}

impl NativeSection {
    pub fn of(view: &View<'_>) -> Self {
        let numbered = (1..).zip(&view.run.native).filter(|(_, it)| view.holds(it.at));
        let native: Vec<_> = numbered.map(|(number, it)| SnapshotReport::of(number, it)).collect();
        let mut whole = native.iter().filter(|snapshot| !snapshot.partial);
        let native_growth = whole.next_back().map(|last| growth::of_tags(whole.next(), last));
        let mut detailed =
            view.run.native.iter().filter(|it| view.holds(it.at) && growth::has_sites(it));
        let native_sites =
            detailed.next_back().map(|last| growth::of_sites(detailed.next(), last, None));
        Self {
            native_growth: native_growth.unwrap_or_default(),
            native_sites: native_sites.unwrap_or_default(),
            native,
        }
    }

    /// Between two of its snapshots, by their indexes.
    pub fn growth_between(&self, first: Option<usize>, last: usize) -> Vec<TagGrowth> {
        let first = first.and_then(|index| self.native.get(index));
        self.native.get(last).map(|last| growth::of_tags(first, last)).unwrap_or_default()
    }

    pub fn tables(&self) -> Vec<Table> {
        let Some(last) = self.native.last() else { return Vec::new() };
        let (tags, sites) =
            (growth::tag_table(&self.native_growth), growth::site_table(&self.native_sites));
        vec![self.totals(), last.tag_table(false), tags, last.file_table(), sites]
    }

    fn totals(&self) -> Table {
        let columns = [
            col("Snapshot", Unit::Count),
            col("At", Unit::Moment),
            col("Committed", Unit::Bytes),
            col("Reserved", Unit::Bytes),
        ];
        let rows = self.native.iter().enumerate().rev().filter_map(|(index, snapshot)| {
            let total = snapshot.total?;
            Some(
                row![index + 1, snapshot.at_ms, total.committed_bytes, total.reserved_bytes]
                    .key(index),
            )
        });
        Table::new(TableId::Native, "Native memory, latest first", &columns, rows)
    }
}

impl SnapshotReport {
    fn of(number: usize, snapshot: &NativeSnapshot) -> Self {
        let tag = |tag: &NativeTag| TagReport { name: tag.name.clone(), size: tag.size };
        Self {
            number: Some(number),
            at_ms: snapshot.at.map(|at| at.millis()),
            total: snapshot.total,
            partial: snapshot.is_partial,
            tags: snapshot.tags.iter().map(tag).collect(),
            files: snapshot.files.clone(),
        }
    }

    pub fn tag_table(&self, by_reserved: bool) -> Table {
        let columns = [
            col("Tag", Unit::Text),
            col("Committed", Unit::Bytes),
            col("Share", Unit::Share),
            col("Change", Unit::Bytes).hint("Since the baseline").detail(),
            col("Reserved", Unit::Bytes),
        ];
        let total_bytes = self.total.map(|total| total.committed_bytes).filter(|&bytes| bytes > 0);
        let mut tags: Vec<_> = self.tags.iter().collect();
        tags.order_by_key(|tag| {
            Reverse(if by_reserved { tag.size.reserved_bytes } else { tag.size.committed_bytes })
        });
        let rows = tags.into_iter().map(|TagReport { name, size }| {
            let share = total_bytes.map(|total| size.committed_bytes as f64 / total as f64);
            row![
                name,
                size.committed_bytes,
                share,
                size.committed_change_bytes,
                size.reserved_bytes
            ]
        });
        Table::new(TableId::NativeTags, "Native memory by tag, last snapshot", &columns, rows)
    }

    pub fn file_table(&self) -> Table {
        let columns = [
            col("File", Unit::Text),
            col("Committed", Unit::Bytes).bar(),
            col("Ranges", Unit::Count),
        ];
        let rows = self.files.iter().map(|it| row![&it.name, it.committed_bytes, it.range_count]);
        Table::new(TableId::MemoryFiles, "Memory files", &columns, rows)
    }
}
