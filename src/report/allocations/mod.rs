//! The `allocations` section. Its lists are capped, so that a link can carry it.

mod callers;
mod measure;
pub(crate) mod suspects;
mod tables;

use super::table::Table;
use crate::analysis::View;
use crate::base::{Nanos, units};
use crate::model::allocations::{
    Accuracy, Allocations, Category, Figures, Frame, Package, Site, WriteAfterFree,
};
use crate::model::{Note, Topic};
use callers::CallerReport;
pub(crate) use measure::Measure;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use suspects::SuspectReport;

const PACKAGES: usize = 1_000;
/// The largest packages list their categories, and those their stacks.
const OPENED_PACKAGES: usize = 20;
const CATEGORIES: usize = 10;
const STACKS_PER_CATEGORY: usize = 5;
/// For each of the figures that sites are ranked by.
const TOP_SITES: usize = 30;
const FRAMES: usize = 24;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct AllocationSection {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allocations: Option<AllocationReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suspects: Vec<SuspectReport>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct AllocationReport {
    #[serde(flatten)]
    pub figures: Figures,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accuracy: Option<Accuracy>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site_count: Option<u64>,
    /// The trace says when its sites allocated.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_times: bool,
    /// The totals of the whole, its callers and its sites are those of the selected range.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub follows_range: bool,
    /// Who holds and who allocates most, in a sentence or two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub callers: Vec<CallerReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub packages: Vec<PackageReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sites: Vec<SiteReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sizes: Vec<SizeReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub live_over_time: Vec<LivePoint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub write_after_free_count: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub writes_after_free: Vec<WriteReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub overruns: Vec<OverrunReport>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct PackageReport {
    pub name: String,
    #[serde(flatten)]
    pub figures: Figures,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<CategoryReport>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct CategoryReport {
    pub name: String,
    #[serde(flatten)]
    pub figures: Figures,
    pub sites: Vec<SiteReport>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct SiteReport {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    #[serde(flatten)]
    pub figures: Figures,
    /// From the allocator's caller outwards.
    pub stack: Vec<String>,
}

/// The blocks of `from_bytes` up to twice that.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct SizeReport {
    pub from_bytes: u64,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct LivePoint {
    pub at_ms: f64,
    pub live_bytes: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct WriteReport {
    pub address: String,
    pub count: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_ms: Option<f64>,
    pub allocated_by: Vec<String>,
    pub freed_by: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct OverrunReport {
    pub allocated_by: Vec<String>,
}

impl AllocationSection {
    pub fn of(view: &View<'_>) -> Self {
        let report = |profile| AllocationReport::of(profile, view);
        Self {
            allocations: view.run.allocations.as_ref().map(report),
            suspects: suspects::of(view),
        }
    }

    pub fn tables(&self) -> Vec<Table> {
        let tables = self.allocations.iter().flat_map(AllocationReport::tables);
        std::iter::once(suspects::table(&self.suspects)).chain(tables).collect()
    }

    /// Says which figures a range does not change.
    pub fn range_note(view: &View<'_>) -> Option<Note> {
        let profile = view.range.and(view.run.allocations.as_ref())?;
        let mut text = match (&profile.timed, profile.figures.live_bytes) {
            (None, _) => "Sites have no times, so their figures are of the whole trace.",
            (Some(_), None) => "Allocations are those of the range.",
            (Some(_), Some(_)) => {
                "Totals are of the range. Live, peak and block sizes are of the whole trace."
            }
        }
        .to_owned();
        if let Some(step) = profile.timed.as_ref().map(|it| it.step).filter(|&it| it > Nanos::ZERO)
        {
            text += &format!(" Their times are kept to within {}.", units::duration(step.millis()));
        }
        Some(Note::new(Topic::Allocations, text))
    }
}

impl AllocationReport {
    fn of(profile: &Allocations, view: &View<'_>) -> Self {
        let packages = profile.packages.iter().take(PACKAGES).enumerate();
        let points = profile.live_over_time.iter().filter(|&&(at, _)| view.holds(Some(at)));
        let overrun =
            |&stack| OverrunReport { allocated_by: stack_text(profile.stacks.frames(stack)) };
        let sites = profile.sites_in(view.range);
        let follows_range = matches!(sites, Cow::Owned(_));
        let allocating =
            sites.iter().filter(|it| !follows_range || it.figures.total_bytes > Some(0));
        let largest = callers::largest(sites.len(), &|index| &sites[index].figures, TOP_SITES);
        let report = Self {
            figures: if follows_range { Figures::sum(&sites) } else { profile.figures },
            accuracy: profile.accuracy,
            site_count: (!profile.sites_are_capped).then(|| allocating.count() as u64),
            has_times: profile.timed.is_some(),
            follows_range,
            answer: None,
            callers: callers::of(profile, &sites),
            packages: packages.map(|(rank, it)| PackageReport::of(it, rank, profile)).collect(),
            sites: largest
                .into_iter()
                .map(|index| SiteReport::of(&sites[index], profile))
                .collect(),
            sizes: sizes(profile),
            live_over_time: points
                .map(|&(at, live_bytes)| LivePoint { at_ms: at.millis(), live_bytes })
                .collect(),
            write_after_free_count: profile.write_after_free_count,
            writes_after_free: (profile.writes_after_free.iter())
                .map(|write| WriteReport::of(write, profile))
                .collect(),
            overruns: profile.overruns.iter().map(overrun).collect(),
        };
        Self { answer: report.answer(), ..report }
    }
}

impl PackageReport {
    fn of(package: &Package, rank: usize, profile: &Allocations) -> Self {
        let listed = if rank < OPENED_PACKAGES { CATEGORIES } else { 0 };
        let category = |category: &Category| CategoryReport {
            name: category.name.clone(),
            figures: category.figures,
            sites: (profile.sites_of(category).take(STACKS_PER_CATEGORY))
                .map(|site| SiteReport::of(site, profile))
                .collect(),
        };
        Self {
            name: package.name.clone(),
            figures: package.figures,
            categories: package.categories.iter().take(listed).map(category).collect(),
        }
    }
}

impl SiteReport {
    fn of(site: &Site, profile: &Allocations) -> Self {
        Self {
            name: site.name(&profile.stacks).to_owned(),
            tag: site.tag.clone(),
            figures: site.figures,
            stack: stack_text(site.frames(&profile.stacks)),
        }
    }
}

impl WriteReport {
    fn of(write: &WriteAfterFree, profile: &Allocations) -> Self {
        Self {
            address: write.address.clone(),
            count: write.count,
            block_bytes: write.block_bytes,
            at_ms: write.at.map(|at| at.millis()),
            allocated_by: stack_text(profile.stacks.frames(write.allocated_by)),
            freed_by: stack_text(profile.stacks.frames(write.freed_by)),
        }
    }
}

/// The innermost frames, then `…` if there are more.
pub(super) fn stack_text<'a>(mut frames: impl Iterator<Item = &'a Frame>) -> Vec<String> {
    let mut lines: Vec<_> = frames.by_ref().take(FRAMES).map(Frame::to_string).collect();
    lines.extend(frames.next().map(|_| "…".to_owned()));
    lines
}

/// From the smallest size that occurs to the largest.
fn sizes(profile: &Allocations) -> Vec<SizeReport> {
    let lower_bounds = std::iter::once(0).chain((0..u64::BITS).map(|bits| 1 << bits));
    (lower_bounds.zip(&profile.sizes))
        .skip_while(|(_, figures)| figures.total_count.or(figures.live_count).unwrap_or(0) == 0)
        .map(|(from_bytes, &figures)| SizeReport { from_bytes, figures })
        .collect()
}
