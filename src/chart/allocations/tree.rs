//! The call tree under one measure, arranged so that a draw costs only what it shows.
//!
//! Nothing here recurses: a stack's number is greater than its caller's, so one pass in either
//! direction visits the whole tree.

use super::{FlameOptions, Measure};
use crate::analysis::View;
use crate::base::Interval;
use crate::base::order::Order;
use crate::chart::Scene;
use crate::model::allocations::{Allocations, Frame, Site, StackId, StackTable, Stacks};
use crate::report::allocations::AllocationReport;
use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;

/// What the flame graph keeps between draws.
#[derive(Default)]
pub(crate) struct FlameCache {
    /// Stands in for the profile in a shared report that came without it.
    top_sites: OnceCell<Allocations>,
    tree: RefCell<Option<Tree>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Caller,
    /// The frame that a site is named after.
    Site,
    Allocator,
}

/// A caller, the value of one of its callees, and that callee.
pub(super) type Call = (StackId, Reverse<u64>, StackId);

/// Its lists are by the index of a stack, but for `calls`.
pub(super) struct Tree {
    measure: Measure,
    range: Option<Interval>,
    values: Vec<u64>,
    roles: Vec<Role>,
    /// Sorted, so a stack's callees lie together with the largest first. None has a value of 0.
    calls: Vec<Call>,
    search: String,
    /// Whether the innermost frame matches the search. Empty without one.
    is_match: Vec<bool>,
    /// The part of the value that was allocated with a match at or below this frame.
    matched: Vec<u64>,
}

impl Tree {
    pub fn new(profile: &Allocations, measure: Measure, range: Option<Interval>) -> Self {
        let stacks = &profile.stacks;
        let mut values: Vec<u64> = stacks.ids().map(|_| 0).collect();
        for site in profile.sites_in(range).iter() {
            if let Some(value) = values.get_mut(site.stack.index()) {
                *value = value.saturating_add(measure.of(&site.figures).unwrap_or(0));
            }
        }
        for stack in stacks.ids().rev() {
            if let Some(caller) = stacks.caller(stack) {
                values[caller.index()] =
                    values[caller.index()].saturating_add(values[stack.index()]);
            }
        }
        let call = |stack: StackId| {
            let value = values[stack.index()];
            stacks.caller(stack).filter(|_| value > 0).map(|caller| (caller, Reverse(value), stack))
        };
        let mut calls: Vec<_> = stacks.ids().filter_map(call).collect();
        calls.order();
        let roles = roles(profile, values.len());
        let (search, is_match, matched) = Default::default();
        Self { measure, range, values, roles, calls, search, is_match, matched }
    }

    /// Marks the frames whose function or file holds `text`, in any case.
    pub fn search(&mut self, stacks: &Stacks, text: &str) {
        if self.search == text {
            return;
        }
        (self.search, self.is_match, self.matched) = (text.to_owned(), Vec::new(), Vec::new());
        if text.is_empty() {
            return;
        }
        let text = text.to_lowercase();
        self.is_match = stacks.innermost(|frame| frame.to_string().to_lowercase().contains(&text));
        self.matched = vec![0; self.values.len()];
        for stack in stacks.ids().rev() {
            if self.is_match[stack.index()] {
                self.matched[stack.index()] = self.values[stack.index()];
            }
            if let Some(caller) = stacks.caller(stack) {
                let below = self.matched[stack.index()];
                self.matched[caller.index()] = self.matched[caller.index()].saturating_add(below);
            }
        }
    }

    pub fn value(&self, stack: StackId) -> u64 {
        self.values[stack.index()]
    }

    /// From 0 to 1.
    pub fn share(&self, value: u64) -> f64 {
        value as f64 / self.value(StackId::EMPTY).max(1) as f64
    }

    pub fn role(&self, stack: StackId) -> Role {
        self.roles[stack.index()]
    }

    /// Largest first.
    pub fn callees(&self, stack: StackId) -> &[Call] {
        let rest = &self.calls[self.calls.partition_point(|call| call.0 < stack)..];
        &rest[..rest.partition_point(|call| call.0 == stack)]
    }

    /// Of the stacks at or below this one, that which has most of its own.
    pub fn largest_stack(&self, stack: StackId) -> StackId {
        let (mut largest, mut waiting) = ((0, stack), vec![stack]);
        while let Some(stack) = waiting.pop() {
            let callees = self.callees(stack);
            let own =
                callees.iter().fold(self.value(stack), |left, call| left.saturating_sub(call.1.0));
            if own > largest.0 {
                largest = (own, stack);
            }
            waiting.extend(
                callees.iter().rev().filter(|call| call.1.0 > largest.0).map(|call| call.2),
            );
        }
        largest.1
    }

    pub fn is_match(&self, stack: StackId) -> bool {
        self.is_match.get(stack.index()) == Some(&true)
    }

    /// Absent without a search.
    pub fn matched(&self, stack: StackId) -> Option<u64> {
        self.matched.get(stack.index()).copied()
    }
}

fn roles(profile: &Allocations, stack_count: usize) -> Vec<Role> {
    let mut roles = vec![Role::Caller; stack_count];
    for site in &profile.sites {
        let frames =
            profile.stacks.outwards(site.stack).take(site.allocator_frames.saturating_add(1));
        for (depth, stack) in frames.enumerate() {
            let role = &mut roles[stack.index()];
            if depth == site.allocator_frames {
                *role = Role::Site;
            } else if *role == Role::Caller {
                *role = Role::Allocator;
            }
        }
    }
    roles
}

fn profile_of_top_sites(report: &AllocationReport) -> Allocations {
    let (mut table, mut sites) = (StackTable::default(), Vec::new());
    for site in &report.sites {
        let stack = table.stack_of_names(&site.stack).unwrap_or_default();
        sites.push(Site { stack, figures: site.figures, ..Site::default() });
    }
    Allocations {
        figures: report.figures,
        accuracy: report.accuracy,
        stacks: table.finish(),
        sites,
        sites_are_capped: report.site_count != Some(report.sites.len() as u64),
        ..Allocations::default()
    }
}

fn with_name(sum: u32, frame: &Frame) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(sum);
    hasher.update(frame.name.as_bytes());
    hasher.finalize()
}

fn checksum(stacks: &Stacks, stack: StackId) -> u32 {
    stacks.frames(stack).collect::<Vec<_>>().into_iter().rfold(0, with_name)
}

/// The number of the stack that a number or a [`Flame::key`] stands for.
fn find(stacks: &Stacks, tree: &Tree, key: &str) -> usize {
    let (number, sum) = key.split_once('.').unwrap_or((key, ""));
    let number = number.parse().unwrap_or(0);
    let has_moved = |&sum: &u32| sum != checksum(stacks, StackId::at_index(number));
    let Some(wanted) = u32::from_str_radix(sum, 16).ok().filter(has_moved) else { return number };
    let mut sums: Vec<u32> = Vec::new();
    for stack in stacks.ids() {
        let link = stacks.caller(stack).zip(stacks.frames(stack).next());
        sums.push(link.map_or(0, |(caller, frame)| with_name(sums[caller.index()], frame)));
    }
    let alike = stacks.ids().filter(|stack| sums[stack.index()] == wanted);
    alike.max_by_key(|&stack| tree.value(stack)).map_or(0, StackId::index)
}

/// The tree as the user has it: measured, searched and zoomed.
pub(super) struct Flame<'a> {
    pub profile: &'a Allocations,
    pub tree: &'a Tree,
    pub measure: Measure,
    /// Has a value, unless nothing has.
    pub zoom: StackId,
    /// The profile was made from the report's lists.
    pub is_from_report: bool,
}

impl<'a> Flame<'a> {
    /// A zoom on a stack that has nothing under this measure moves out to one that has.
    pub fn new(profile: &'a Allocations, tree: &'a Tree, zoom: usize) -> Self {
        let mut candidates = profile.stacks.outwards(StackId::at_index(zoom));
        let zoom = candidates.find(|&stack| tree.value(stack) > 0).unwrap_or_default();
        Self { profile, tree, measure: tree.measure, zoom, is_from_report: false }
    }

    /// Lends the cached flame graph, of which only what the options changed is worked out again.
    pub fn with<T>(
        scene: &Scene<'_>,
        options: &FlameOptions,
        work: impl FnOnce(&Flame<'_>) -> T,
    ) -> Option<T> {
        let (report, cache) = (scene.report.allocations.allocations.as_ref()?, &scene.index.flame);
        let whole = scene.run.allocations.as_ref().filter(|profile| !profile.sites.is_empty());
        let profile =
            whole.unwrap_or_else(|| cache.top_sites.get_or_init(|| profile_of_top_sites(report)));
        let mut cached = cache.tree.borrow_mut();
        let range = View::new(scene.run, scene.selection).range.filter(|_| profile.timed.is_some());
        cached.take_if(|tree| (tree.measure, tree.range) != (options.measure, range));
        let tree = cached.get_or_insert_with(|| Tree::new(profile, options.measure, range));
        tree.search(&profile.stacks, &options.search);
        let flame = Flame::new(profile, tree, find(&profile.stacks, tree, &options.zoom));
        Some(work(&Flame { is_from_report: whole.is_none(), ..flame }))
    }

    /// `12.9c3f01aa`: the number of the stack that is zoomed to, and a checksum of its names.
    pub fn key(&self) -> String {
        format!("{}.{:x}", self.zoom.0, checksum(&self.profile.stacks, self.zoom))
    }

    /// Absent for the root.
    pub fn frame(&self, stack: StackId) -> Option<&'a Frame> {
        self.profile.stacks.frames(stack).next()
    }

    /// The function with its file and line.
    pub fn title(&self, stack: StackId) -> String {
        self.frame(stack).map_or_else(|| "All stacks".to_owned(), Frame::to_string)
    }

    pub fn text(&self, value: u64) -> String {
        self.measure.text(value, self.profile.accuracy)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::model::allocations::Figures;
    use crate::report::allocations::SiteReport;

    /// Each stack is its frames, innermost first, with its live bytes.
    pub fn profile_of(stacks: &[(&str, u64)]) -> Allocations {
        let site = |&(frames, bytes): &(&str, u64)| SiteReport {
            stack: frames.split(' ').map(str::to_owned).collect(),
            figures: Figures::live(bytes, 1),
            ..SiteReport::default()
        };
        let sites = stacks.iter().map(site).collect();
        profile_of_top_sites(&AllocationReport { sites, ..AllocationReport::default() })
    }

    #[test]
    fn a_match_inside_a_match_counts_once() {
        let profile =
            profile_of(&[("Parse parse main", 60), ("parse main", 10), ("draw main", 30)]);
        let mut tree = Tree::new(&profile, Measure::LiveBytes, None);
        for (text, bytes) in [("PARSE", Some(70)), ("a", Some(100)), ("x", Some(0)), ("", None)] {
            tree.search(&profile.stacks, text);
            assert_eq!(tree.matched(StackId::EMPTY), bytes, "{text}");
        }
    }

    #[test]
    fn a_zoom_on_nothing_moves_outwards() {
        let profile = profile_of(&[("freed main", 0), ("kept main", 8)]);
        let tree = Tree::new(&profile, Measure::LiveBytes, None);
        let zoomed = |zoom| {
            let flame = Flame::new(&profile, &tree, zoom);
            flame.title(flame.zoom)
        };
        assert_eq!([2, 3, 99].map(zoomed), ["main", "kept", "All stacks"]);
    }

    #[test]
    fn the_largest_stack_need_not_lie_under_the_largest_callee() {
        let profile = profile_of(&[("a wide main", 30), ("b wide main", 30), ("one main", 40)]);
        let tree = Tree::new(&profile, Measure::LiveBytes, None);
        assert_eq!(tree.value(StackId::EMPTY), 100);
        assert_eq!(Flame::new(&profile, &tree, 0).title(tree.largest_stack(StackId::EMPTY)), "one");
    }

    #[test]
    fn a_key_finds_its_frame_under_another_number() {
        let [one, other] = [[("a main", 1), ("b main", 2)], [("b main", 2), ("a main", 1)]]
            .map(|it| profile_of(&it));
        let tree = Tree::new(&one, Measure::LiveBytes, None);
        let key = Flame::new(&one, &tree, 3).key();
        assert_eq!([&key, "2", "2.1", "x"].map(|key| find(&one.stacks, &tree, key)), [3, 2, 0, 0]);
        assert_eq!(find(&other.stacks, &Tree::new(&other, Measure::LiveBytes, None), &key), 2);
    }
}
