//! Cuts the sections on memory: arenas, free lists, native memory and allocations.

use super::{Cutter, greatest, keep, rounded, rounded_place, spread};
use crate::model::arenas::{Counters, keep_extremes};
use crate::report::RunReport;
use crate::report::allocations::{AllocationReport, LivePoint};
use crate::report::arenas::{ArenaReport, ArenaSection};
use crate::report::free_lists::SnapshotReport;
use crate::report::native::NativeSection;
use std::collections::BTreeSet;

pub(super) fn cut(report: &mut RunReport, cutter: &mut Cutter) {
    cut_arenas(&mut report.arenas, cutter);
    cut_free_lists(&mut report.free_lists.free_lists, cutter);
    cut_native(&mut report.native, cutter);
    report.allocations.allocations.iter_mut().for_each(|profile| cut_allocations(profile, cutter));

    cutter.first("suspects", &mut report.allocations.suspects, cutter.room(1, 8));
    let frames = cutter.room(2, 8);
    for stack in stacks_of(report) {
        if stack.len() > frames {
            stack.truncate(frames);
            stack.push("…".to_owned());
        }
        stack.iter_mut().for_each(|frame| cutter.shorten(frame));
    }
    // They follow from the totals.
    arenas_of(&mut report.arenas).for_each(|arena| arena.average.clear());
}

pub(super) fn restore(report: &mut RunReport) {
    for ArenaReport { total, count, average, .. } in arenas_of(&mut report.arenas) {
        let averages =
            total.iter().filter_map(|(&key, total)| Some((key, total.checked_div(*count)?)));
        *average = Counters::from_iter(averages);
    }
}

fn arenas_of(section: &mut ArenaSection) -> impl Iterator<Item = &mut ArenaReport> {
    let lists =
        section.arenas.iter_mut().flat_map(|it| [&mut it.all, &mut it.live, &mut it.at_peak]);
    lists.flatten().flatten()
}

/// Every call stack of a report.
pub(in crate::share) fn stacks_of(report: &mut RunReport) -> Vec<&mut Vec<String>> {
    let mut stacks: Vec<_> =
        report.native.native_sites.iter_mut().map(|it| &mut it.stack).collect();
    stacks.extend(report.allocations.suspects.iter_mut().map(|it| &mut it.stack));
    if let Some(profile) = &mut report.allocations.allocations {
        let categories = profile.packages.iter_mut().flat_map(|package| &mut package.categories);
        let sites = categories.flat_map(|category| &mut category.sites).chain(&mut profile.sites);
        stacks.extend(sites.map(|site| &mut site.stack));
        for write in &mut profile.writes_after_free {
            stacks.extend([&mut write.allocated_by, &mut write.freed_by]);
        }
        stacks.extend(profile.overruns.iter_mut().map(|overrun| &mut overrun.allocated_by));
    }
    stacks
}

fn cut_arenas(section: &mut ArenaSection, cutter: &mut Cutter) {
    cutter.first("page allocators", &mut section.page_allocators, cutter.room(2, 2));
    let Some(lists) = &mut section.arenas else { return };
    let named = [
        ("arenas", &mut lists.all),
        ("live arenas", &mut lists.live),
        ("arenas at the peak", &mut lists.at_peak),
    ];
    for (what, list) in named {
        list.iter_mut().for_each(|list| cutter.first(what, list, cutter.room(1, 2)));
    }
    lists.usage.take_if(|_| cutter.size < 2);
    for points in lists.usage.iter_mut().flat_map(|usage| usage.series.values_mut()) {
        *points = thinned_curve(std::mem::take(points), cutter);
    }
}

/// Keeps the extremes of a size over time.
fn thinned_curve(points: Vec<(f64, u64)>, cutter: &Cutter) -> Vec<(f64, u64)> {
    let length = points.first().zip(points.last()).map_or(0.0, |(first, last)| last.0 - first.0);
    let kept = keep_extremes(points, 4 + cutter.size, |place| (place * 1e3) as i64);
    let round = |(place, bytes): (f64, u64)| match cutter.is_detailed() {
        true => (place, bytes),
        false => (rounded_place(place, length), rounded(bytes as f64) as u64),
    };
    kept.into_iter().map(round).collect()
}

/// Snapshots across the run, each that ends a collection with the one that starts it.
fn cut_free_lists(snapshots: &mut Vec<SnapshotReport>, cutter: &mut Cutter) {
    let with_partner = |at: usize| match snapshots.get(at + 1) {
        _ if snapshots[at].ends_collection => at.saturating_sub(1)..=at,
        Some(next) if next.ends_collection => at..=at + 1,
        _ => at..=at,
    };
    let picked = spread(snapshots.len(), cutter.room(1, 4));
    let positions: Vec<_> = picked.into_iter().flat_map(with_partner).collect();
    cutter.only("free-list snapshots", snapshots, &positions);
    for snapshot in snapshots {
        cutter.first("pools", &mut snapshot.pools, 4 * cutter.size);
    }
}

fn cut_native(section: &mut NativeSection, cutter: &mut Cutter) {
    let positions = spread(section.native.len(), cutter.room(2, 5).max(1));
    cutter.only("native snapshots", &mut section.native, &positions);
    cutter.first("changes by tag", &mut section.native_growth, cutter.room(1, 4));
    cutter.first("native call sites", &mut section.native_sites, cutter.room(1, 6));

    let tags = section.native.last().map_or(&[][..], |last| &last.tags);
    let mut sizes = tags.iter().map(|tag| tag.size.committed_bytes as f64).enumerate();
    let largest = greatest(&mut sizes, cutter.room(3, 2)).into_iter().map(|at| &tags[at].name);
    let grown = section.native_growth.iter().map(|tag| &tag.name);
    let names: BTreeSet<_> = largest.chain(grown).cloned().collect();
    for snapshot in &mut section.native {
        let listed = snapshot.tags.len();
        snapshot.tags.retain(|tag| names.contains(&tag.name));
        cutter.count(
            "tags",
            if listed > snapshot.tags.len() { names.len().min(listed - 1) } else { listed },
            listed,
        );
        let mut sizes = snapshot.files.iter().map(|file| file.committed_bytes as f64).enumerate();
        let largest = greatest(&mut sizes, cutter.room(1, 4));
        cutter.only("memory files", &mut snapshot.files, &largest);
    }
}

fn cut_allocations(profile: &mut AllocationReport, cutter: &mut Cutter) {
    profile.answer.take_if(|_| cutter.size < 3);
    profile.callers.truncate(cutter.room(1, 8));
    for caller in &mut profile.callers {
        caller.called_by.iter_mut().chain([&mut caller.name]).for_each(|name| cutter.shorten(name));
    }
    cutter.first("packages", &mut profile.packages, cutter.room(1, 4));
    for package in &mut profile.packages {
        package.categories.truncate(cutter.room(0, 16));
        package.categories.iter_mut().for_each(|it| it.sites.truncate(cutter.room(0, 48)));
    }

    // As in the full report, a leak and churn each show in another figure.
    let (sites, room) = (&mut profile.sites, cutter.room(1, 5));
    let mut totals = sites.iter().map(|it| it.figures.total_bytes.unwrap_or(0) as f64).enumerate();
    let mut positions = greatest(&mut totals, room);
    positions.extend(0..room.min(sites.len()));
    let listed = profile.site_count.map_or(sites.len(), |count| count as usize);
    keep(sites, &positions);
    cutter.count("allocation sites", sites.len(), listed);
    sites.iter_mut().for_each(|site| cutter.shorten(&mut site.name));

    cutter.first("writes after free", &mut profile.writes_after_free, cutter.room(1, 16));
    cutter.first("overruns", &mut profile.overruns, cutter.room(1, 16));
    if cutter.size < 3 {
        cutter.first("block sizes", &mut profile.sizes, 0);
        profile.live_over_time.clear();
    }
    let points = profile.live_over_time.iter().map(|it| (it.at_ms, it.live_bytes)).collect();
    let point = |(at_ms, live_bytes)| LivePoint { at_ms, live_bytes };
    profile.live_over_time = thinned_curve(points, cutter).into_iter().map(point).collect();
}
