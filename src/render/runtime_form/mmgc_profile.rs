//! Writes `mmgc-profile`: the grouped report or the flat one, then the bad writes.

use crate::analysis::View;
use crate::base::order::Order;
use crate::model::allocations::{Allocations, Category, Figures, Frame, Package, Site};
use crate::render::terminal::plain;
use std::fmt::{self, Write};

/// How many of each MMgc lists.
const CATEGORIES: usize = 10;
const STACKS: usize = 5;

pub(super) fn write_grouped(runs: &[View<'_>]) -> Result<String, &'static str> {
    let has_counts = |profile: &Allocations| profile.figures.live_count.is_some();
    write_each(runs, has_counts, grouped).ok_or("counts of live allocations")
}

pub(super) fn write_flat(runs: &[View<'_>]) -> Result<String, &'static str> {
    let has_all_sites = |Allocations { figures, sites_are_capped, .. }: &Allocations| {
        !sites_are_capped && figures.live_count.or(figures.total_count).is_some()
    };
    write_each(runs, has_all_sites, flat).ok_or("a count of allocations for every stack")
}

fn write_each(
    runs: &[View<'_>],
    fits: impl Fn(&Allocations) -> bool,
    dump: fn(&mut String, &Allocations) -> fmt::Result,
) -> Option<String> {
    let mut out = String::new();
    for profile in runs.iter().filter_map(|view| view.run.allocations.as_ref()) {
        if fits(profile) {
            dump(&mut out, profile).and_then(|()| bad_writes(&mut out, profile)).ok()?;
        }
    }
    (!out.is_empty()).then_some(out)
}

#[derive(Clone, Copy)]
struct Live {
    bytes: u64,
    count: u64,
}

impl Live {
    fn of(figures: &Figures) -> Self {
        Self { bytes: figures.live_bytes.unwrap_or(0), count: figures.live_count.unwrap_or(0) }
    }

    /// MMgc skips what has no live bytes.
    fn listed(figures: &Figures) -> bool {
        figures.live_bytes > Some(0)
    }

    fn kib(self) -> u64 {
        self.bytes / 1024
    }

    fn average(self) -> u64 {
        self.bytes.checked_div(self.count).unwrap_or(0)
    }

    fn percent_of(self, whole: Self) -> f64 {
        100.0 * self.bytes as f64 / whole.bytes.max(1) as f64
    }
}

fn grouped(out: &mut String, profile: &Allocations) -> fmt::Result {
    let regrouped =
        profile.packages.is_empty().then(|| Package::group(&profile.sites, &profile.stacks));
    let packages = regrouped.as_ref().unwrap_or(&profile.packages);
    let packages: Vec<_> = packages.iter().filter(|it| Live::listed(&it.figures)).collect();
    let whole = Live::of(&profile.figures);
    let (count, kib, average) = (whole.count, whole.kib(), whole.average());
    write!(out, "\n\nMemory allocation report for {count} allocations, totaling {kib} kb ")?;
    writeln!(out, "({average} ave) across {} packages", packages.len())?;
    for package in packages {
        group_row(out, "", &package.name, &package.figures, whole)?;
        for category in
            package.categories.iter().filter(|it| Live::listed(&it.figures)).take(CATEGORIES)
        {
            group_row(out, "\t", &category.name, &category.figures, whole)?;
            category_stacks(out, category, profile)?;
        }
    }
    Ok(())
}

fn group_row(
    out: &mut String,
    indent: &str,
    name: &str,
    figures: &Figures,
    whole: Live,
) -> fmt::Result {
    let live = Live::of(figures);
    write!(out, "{indent}{} - {:.1}% - ", plain(name).trim_start(), live.percent_of(whole))?;
    writeln!(out, "{} kb {} items, avg {} b", live.kib(), live.count, live.average())
}

fn category_stacks(out: &mut String, category: &Category, profile: &Allocations) -> fmt::Result {
    for site in profile.sites_of(category).filter(|it| Live::listed(&it.figures)).take(STACKS) {
        let live = Live::of(&site.figures);
        let percent = live.percent_of(Live::of(&category.figures));
        writeln!(out, "\t\t {percent:.1}% - {} kb - {} items - ", live.kib(), live.count)?;
        frames(out, "\t\t\t", site.frames(&profile.stacks))?;
    }
    Ok(())
}

/// Live figures between a first and a last line; a run with only lifetime figures has neither.
fn flat(out: &mut String, profile: &Allocations) -> fmt::Result {
    let is_live = profile.figures.live_count.is_some();
    let row = |site: &Site| match site.figures {
        Figures { live_bytes: Some(bytes), live_count: Some(count), .. } => {
            (count > 0).then_some((bytes, count))
        }
        figures => figures.total_bytes.zip(figures.total_count),
    };
    let mut rows: Vec<_> =
        profile.sites.iter().filter_map(|it| Some((row(it)?, it.stack))).collect();
    rows.order_by_key(|&((bytes, _), _)| std::cmp::Reverse(bytes));
    if is_live {
        writeln!(out, "ReferenceAddress AVMPI_captureStackTrace 0x0 ")?;
    }
    for ((bytes, count), stack) in rows {
        writeln!(out, "{bytes} b - {count} items - ")?;
        let has_symbols = profile.stacks.frames(stack).any(Frame::has_symbol);
        frames(out, if has_symbols { "\t\t\t" } else { "" }, profile.stacks.frames(stack))?;
    }
    if is_live {
        writeln!(
            out,
            "{} traces",
            profile.freeing_stack_count.saturating_add(profile.sites.len() as u64)
        )?;
    }
    Ok(())
}

fn bad_writes(out: &mut String, profile: &Allocations) -> fmt::Result {
    for write in &profile.writes_after_free {
        let address = plain(&write.address);
        writeln!(out, "Object {address} was written to after it was deleted, allocation trace:")?;
        frames(out, "\t\t\t", profile.stacks.frames(write.allocated_by))?;
        writeln!(out, "Deletion trace:")?;
        frames(out, "\t\t\t", profile.stacks.frames(write.freed_by))?;
        writeln!(out, "Deleted item write violation!")?;
    }
    for &stack in &profile.overruns {
        writeln!(out, "Memory overwrite detected\n")?;
        frames(out, "\t\t\t", profile.stacks.frames(stack))?;
    }
    Ok(())
}

fn frames<'a>(
    out: &mut String,
    indent: &str,
    frames: impl Iterator<Item = &'a Frame>,
) -> fmt::Result {
    for frame in frames {
        write!(out, "{indent}{}", plain(&frame.name))?;
        if let (Some(file), Some(line)) = (&frame.file, frame.line) {
            write!(out, "({}:{line}) - {:#x}", plain(file), frame.address.unwrap_or(0))?;
        }
        writeln!(out)?;
    }
    Ok(())
}
