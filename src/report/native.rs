//! The `native` section: snapshots by tag, what grew between them, and the largest call sites.

use super::allocations::stack_text;
use super::table::{Table, Unit, row};
use crate::analysis::View;
use crate::base::order::Order;
use crate::model::native::{
    CallSite, MemoryFile, NativeDetail, NativeSize, NativeSnapshot, NativeTag, SiteKind,
};
use crate::report::table::{TableId, col};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The largest sites that are listed, and as many of those that grew most.
const TOP_SITES: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct NativeSection {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub native: Vec<SnapshotReport>,
    /// Most growth first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub native_growth: Vec<TagGrowth>,
    /// Of the last snapshot that has any, largest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub native_sites: Vec<NativeSiteReport>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "NativeSnapshot"))]
#[serde(default)]
pub(crate) struct SnapshotReport {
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
        let snapshots: Vec<_> = view.run.native.iter().filter(|it| view.holds(it.at)).collect();
        let details = snapshots.iter().rev().filter_map(|snapshot| snapshot.detail.as_ref());
        Self {
            native: snapshots.iter().map(|snapshot| SnapshotReport::of(snapshot)).collect(),
            native_growth: growth(&snapshots),
            native_sites: details.map(top_sites).find(|it| !it.is_empty()).unwrap_or_default(),
        }
    }

    pub fn tables(&self) -> Vec<Table> {
        let Some(last) = self.native.last() else { return Vec::new() };
        vec![self.totals(), last.tag_table(false), self.growth(), last.file_table(), self.sites()]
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

    fn growth(&self) -> Table {
        let columns = [
            col("Tag", Unit::Text),
            col("Growth", Unit::Bytes),
            col("First", Unit::Bytes),
            col("Last", Unit::Bytes),
        ];
        let changed = self.native_growth.iter().filter(|tag| tag.growth_bytes != 0);
        let rows = changed.map(|it| row![&it.name, it.growth_bytes, it.first_bytes, it.last_bytes]);
        Table::new(TableId::NativeGrowth, "Growth of committed memory", &columns, rows)
    }

    fn sites(&self) -> Table {
        let columns = [
            col("Site", Unit::Text).stack(0),
            col("Tag", Unit::Text),
            col("Kind", Unit::Text).detail(),
            col("Committed", Unit::Bytes).bar(),
            col("Change", Unit::Bytes).hint("Since the baseline"),
            col("Reserved", Unit::Bytes).detail(),
            col("Count", Unit::Count).hint("Blocks, or ranges of a file"),
        ];
        let rows =
            self.native_sites.iter().map(|NativeSiteReport { size, tag, count, stack, kind }| {
                let (committed, change) = (size.committed_bytes, size.committed_change_bytes);
                let kind = match kind {
                    SiteKind::Malloc => "malloc",
                    SiteKind::Mmap => "mmap",
                    SiteKind::File => "file",
                };
                row![
                    stack.first(),
                    tag.as_ref(),
                    kind,
                    committed,
                    change,
                    size.reserved_bytes,
                    *count
                ]
                .stack("Allocated by", stack)
            });
        Table::new(TableId::NativeSites, "Native call sites", &columns, rows)
    }
}

impl SnapshotReport {
    fn of(snapshot: &NativeSnapshot) -> Self {
        let tag = |tag: &NativeTag| TagReport { name: tag.name.clone(), size: tag.size };
        Self {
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

fn growth(snapshots: &[&NativeSnapshot]) -> Vec<TagGrowth> {
    let mut whole = snapshots.iter().filter(|snapshot| !snapshot.is_partial);
    let Some(last) = whole.next_back() else { return Vec::new() };
    let first = whole.next();
    if first.is_none() && last.tags.iter().all(|tag| tag.size.committed_change_bytes.is_none()) {
        return Vec::new();
    }
    let mut sizes: BTreeMap<&str, (u64, u64)> = BTreeMap::new();
    for NativeTag { name, size, .. } in &last.tags {
        let change = size.committed_change_bytes.unwrap_or(0);
        let baseline = size.committed_bytes.saturating_sub_signed(change);
        sizes.insert(name, (if first.is_some() { 0 } else { baseline }, size.committed_bytes));
    }
    for tag in first.iter().flat_map(|first| &first.tags) {
        sizes.entry(&tag.name).or_default().0 = tag.size.committed_bytes;
    }
    let tag = |(name, (first_bytes, last_bytes)): (&str, (u64, u64))| {
        let growth = i128::from(last_bytes) - i128::from(first_bytes);
        let growth_bytes = growth.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        TagGrowth { name: name.to_owned(), first_bytes, last_bytes, growth_bytes }
    };
    let mut tags: Vec<_> = sizes.into_iter().map(tag).collect();
    tags.order_by_key(|tag| Reverse(tag.growth_bytes));
    tags
}

fn top_sites(detail: &NativeDetail) -> Vec<NativeSiteReport> {
    let mut sites: Vec<_> = detail.sites.iter().copied().chain(file_sites(detail)).collect();
    sites.order_by_key(|site| Reverse(site.size.committed_bytes));
    let mut smaller = sites.split_off(sites.len().min(TOP_SITES));
    smaller.retain(|site| site.size.committed_change_bytes > Some(0));
    smaller.order_by_key(|site| Reverse(site.size.committed_change_bytes));
    smaller.truncate(TOP_SITES);
    smaller.order_by_key(|site| Reverse(site.size.committed_bytes));
    let report = |site: &CallSite| NativeSiteReport {
        kind: site.kind,
        tag: site.tag.and_then(|tag| detail.tag_name(tag)).map(str::to_owned),
        size: site.size,
        count: site.count,
        stack: stack_text(detail.stacks.frames(site.stack)),
    };
    sites.iter().chain(&smaller).map(report).collect()
}

/// The ranges of all memory files, summed by tag and stack.
fn file_sites(detail: &NativeDetail) -> impl Iterator<Item = CallSite> {
    let mut sums: BTreeMap<_, (u64, u64)> = BTreeMap::new();
    for range in detail.maps.iter().flatten() {
        let (bytes, count) = sums.entry((range.tag, range.stack)).or_default();
        (*bytes, *count) = (bytes.saturating_add(range.bytes()), *count + 1);
    }
    sums.into_iter().map(|((tag, stack), (bytes, count))| CallSite {
        kind: SiteKind::File,
        tag: Some(tag),
        stack,
        size: NativeSize::committed(bytes),
        count: Some(count),
    })
}
