//! What grew between two snapshots of native memory: which tag, and at which call site.

use super::{NativeSiteReport, SnapshotReport, TagGrowth, TagReport};
use crate::base::order::Order;
use crate::base::units;
use crate::model::allocations::Frame;
use crate::model::native::{CallSite, NativeDetail, NativeSize, NativeSnapshot, SiteKind};
use crate::report::allocations::stack_text;
use crate::report::table::{Cell, Table, TableId, Unit, col, row};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The sites that grew most that are listed, and as many of the largest.
const TOP_SITES: usize = 40;

fn change(from: u64, to: u64) -> i64 {
    (i128::from(to) - i128::from(from)).clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// Most growth first. Without `first`, since the baseline that `last` is a diff against.
pub(crate) fn of_tags(first: Option<&SnapshotReport>, last: &SnapshotReport) -> Vec<TagGrowth> {
    if first.is_none() && last.tags.iter().all(|tag| tag.size.committed_change_bytes.is_none()) {
        return Vec::new();
    }
    let mut sizes: BTreeMap<&str, (u64, u64)> = BTreeMap::new();
    for TagReport { name, size } in &last.tags {
        let baseline =
            size.committed_bytes.saturating_sub_signed(size.committed_change_bytes.unwrap_or(0));
        sizes.insert(name, (if first.is_some() { 0 } else { baseline }, size.committed_bytes));
    }
    for tag in first.iter().flat_map(|first| &first.tags) {
        sizes.entry(&tag.name).or_default().0 = tag.size.committed_bytes;
    }
    // A report that is cut off may just not have come to the tag.
    let is_known = |name: &str| {
        first
            .into_iter()
            .chain([last])
            .all(|it| !it.partial || it.tags.iter().any(|tag| tag.name == name))
    };
    let tag = |(name, (first_bytes, last_bytes)): (&str, (u64, u64))| {
        let growth_bytes = change(first_bytes, last_bytes);
        TagGrowth { name: name.to_owned(), first_bytes, last_bytes, growth_bytes }
    };
    let mut tags: Vec<_> = sizes.into_iter().filter(|it| is_known(it.0)).map(tag).collect();
    tags.order_by_key(|tag| Reverse(tag.growth_bytes));
    tags
}

pub(crate) fn has_sites(snapshot: &NativeSnapshot) -> bool {
    snapshot
        .detail
        .as_ref()
        .is_some_and(|it| !it.sites.is_empty() || it.maps.iter().any(|map| !map.is_empty()))
}

/// The sites of `last`, or those of one tag in it: those that grew most, then the largest.
pub(crate) fn of_sites(
    first: Option<&NativeSnapshot>,
    last: &NativeSnapshot,
    tag: Option<&str>,
) -> Vec<NativeSiteReport> {
    let Some(detail) = &last.detail else { return Vec::new() };
    let tag_of = |site: &CallSite| site.tag.and_then(|tag| detail.tag_name(tag));
    let mut sites: Vec<_> =
        all_sites(detail).filter(|site| tag.is_none() || tag_of(site) == tag).collect();
    // A diff has changes of its own. It lists only some sites, as does a report that is cut off.
    let is_diff =
        |it: &NativeDetail| it.sites.iter().any(|site| site.size.committed_change_bytes.is_some());
    let earlier = first.filter(|it| !it.is_partial).and_then(|it| it.detail.as_ref());
    if let Some(earlier) = earlier.filter(|earlier| !is_diff(earlier) && !is_diff(detail)) {
        set_changes(&mut sites, detail, earlier);
    }
    sites.order_by_key(|site| Reverse(site.size.committed_change_bytes.filter(|&it| it > 0)));
    let grown =
        sites.partition_point(|site| site.size.committed_change_bytes > Some(0)).min(TOP_SITES);
    sites[grown..].order_by_key(|site| Reverse(site.size.committed_bytes));
    let report = |site: &CallSite| NativeSiteReport {
        kind: site.kind,
        tag: tag_of(site).map(str::to_owned),
        size: site.size,
        count: site.count,
        stack: stack_text(from_caller(detail, site)),
    };
    sites.iter().take(grown + TOP_SITES).map(report).collect()
}

/// Its frames from the allocator's caller on, or all when they are all the allocator's.
fn from_caller<'a>(detail: &'a NativeDetail, site: &CallSite) -> impl Iterator<Item = &'a Frame> {
    let frames = || detail.stacks.frames(site.stack);
    frames().skip(frames().position(|frame| !frame.is_allocator).unwrap_or(0))
}

/// Sites that a report prints alike cannot be told apart between reports, and so become one.
fn set_changes(sites: &mut Vec<CallSite>, detail: &NativeDetail, earlier: &NativeDetail) {
    type Key<'a> = (u8, Option<&'a str>, Vec<(&'a str, Option<&'a str>, Option<u64>)>);
    fn key<'a>(site: &CallSite, detail: &'a NativeDetail) -> Key<'a> {
        let tag = site.tag.and_then(|tag| detail.tag_name(tag));
        (
            site.kind as u8,
            tag,
            detail
                .stacks
                .frames(site.stack)
                .map(|it| (&*it.name, it.file.as_deref(), it.line))
                .collect(),
        )
    }
    let mut before = foldhash::HashMap::<_, u64>::default();
    for site in all_sites(earlier) {
        let bytes = before.entry(key(&site, earlier)).or_default();
        *bytes = bytes.saturating_add(site.size.committed_bytes);
    }
    let mut places = foldhash::HashMap::default();
    for site in std::mem::take(sites) {
        let place = *places.entry(key(&site, detail)).or_insert(sites.len());
        let Some(CallSite { size, count, .. }) = sites.get_mut(place) else {
            sites.push(site);
            continue;
        };
        size.committed_bytes = size.committed_bytes.saturating_add(site.size.committed_bytes);
        size.reserved_bytes = size.reserved_bytes.saturating_add(site.size.reserved_bytes);
        *count = count.zip(site.count).map(|(a, b)| a.saturating_add(b));
    }
    for (key, place) in places {
        let size = &mut sites[place].size;
        size.committed_change_bytes =
            Some(change(before.get(&key).copied().unwrap_or(0), size.committed_bytes));
    }
}

/// With the ranges of all memory files, summed by tag and stack.
fn all_sites(detail: &NativeDetail) -> impl Iterator<Item = CallSite> {
    let mut sums: BTreeMap<_, (u64, u64)> = BTreeMap::new();
    for range in detail.maps.iter().flatten() {
        let (bytes, count) = sums.entry((range.tag, range.stack)).or_default();
        (*bytes, *count) = (bytes.saturating_add(range.bytes()), *count + 1);
    }
    let of_files = sums.into_iter().map(|((tag, stack), (bytes, count))| CallSite {
        kind: SiteKind::File,
        tag: Some(tag),
        stack,
        size: NativeSize::committed(bytes),
        count: Some(count),
    });
    detail.sites.iter().copied().chain(of_files)
}

pub(crate) fn tag_table(tags: &[TagGrowth]) -> Table {
    let columns = [
        col("Tag", Unit::Text),
        col("Growth", Unit::Bytes),
        col("First", Unit::Bytes),
        col("Last", Unit::Bytes),
    ];
    let changed = tags.iter().filter(|tag| tag.growth_bytes != 0);
    let rows = changed.map(|it| row![&it.name, it.growth_bytes, it.first_bytes, it.last_bytes]);
    Table::new(TableId::NativeGrowth, "Growth of committed memory", &columns, rows)
}

pub(crate) fn site_table(sites: &[NativeSiteReport]) -> Table {
    let has_changes = sites.iter().any(|site| site.size.committed_change_bytes.is_some());
    let mut columns = [
        col("Site", Unit::Text).stack(0),
        col("Tag", Unit::Text),
        col("Kind", Unit::Text).detail(),
        col("Committed", Unit::Bytes),
        col("Change", Unit::Bytes).hint("Since the earlier snapshot, or the baseline of a diff"),
        col("Reserved", Unit::Bytes).detail(),
        col("Count", Unit::Count).hint("Blocks, or ranges of a file"),
    ];
    columns[3 + usize::from(has_changes)].has_bar = true;
    let rows = sites.iter().map(|NativeSiteReport { size, tag, count, stack, kind }| {
        let signed =
            |it: i64| format!("{}{}", if it > 0 { "+" } else { "" }, units::bytes(it as f64));
        let change = size.committed_change_bytes.map(|it| Cell::Worded(it as f64, signed(it)));
        let kind = match kind {
            SiteKind::Malloc => "malloc",
            SiteKind::Mmap => "mmap",
            SiteKind::File => "file",
        };
        row![
            stack.first(),
            tag.as_ref(),
            kind,
            size.committed_bytes,
            change,
            size.reserved_bytes,
            *count
        ]
        .stack("Allocated by", stack)
    });
    Table::new(TableId::NativeSites, "Native call sites", &columns, rows)
}

/// Which tag grew most, and which site of it. `sites_of` gives those of a tag.
pub(crate) fn sentence(
    tags: &[TagGrowth],
    sites_of: &dyn Fn(&str) -> Vec<NativeSiteReport>,
) -> Option<String> {
    let size = |bytes: u64| units::bytes(bytes as f64);
    let TagGrowth { name, first_bytes, last_bytes, growth_bytes: 1.. } = tags.first()? else {
        return Some("No tag grew.".to_owned());
    };
    let mut text =
        format!("{name} grew most, from {} to {}.", size(*first_bytes), size(*last_bytes));
    if let Some(site) = sites_of(name).first()
        && let Some(change @ 1..) = site.size.committed_change_bytes
        && let Some(frame) = site.stack.first()
    {
        let (now, function) =
            (site.size.committed_bytes, frame.split('(').next().filter(|it| !it.is_empty()));
        let [from, to] = [now.saturating_sub_signed(change), now].map(size);
        let function = function.unwrap_or(frame).trim();
        text += &format!(" Its call site that grew most is {function}, from {from} to {to}.");
    }
    Some(text)
}
