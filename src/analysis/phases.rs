//! Time by phase.

use super::View;
use crate::base::Nanos;
use crate::base::order::Order;
use crate::model::{PhaseId, PhaseTime, Phases, Run, TrackId};
use std::cmp::Reverse;
use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PhaseTotal {
    pub total: Nanos,
    /// The part of the total that no phase below it accounts for.
    pub own: Nanos,
    pub count: u64,
}

/// A phase and its time, which is absent when the trace times only phases below it.
pub(crate) type Node = (PhaseId, Option<PhaseTotal>);

/// The selected phases, each parent before its children. Among siblings those in pauses come
/// first, then the longest.
pub(crate) fn in_tree_order(view: &View<'_>) -> Vec<Node> {
    let tree = &view.run.phases;
    let timed = (0..).map(PhaseId).zip(totals(view)).filter(|(_, time)| time.count > 0);
    arrange(tree, timed.collect(), |id, weight| (tree[id].outside_pauses, Reverse(weight)))
}

/// The phases of one event, each parent before its children, siblings as the trace first gave them.
pub(crate) fn of_event(run: &Run, track: TrackId, row: usize) -> Vec<Node> {
    arrange(&run.phases, times_of_event(run, track, row), |id, _| id.0)
}

/// The tree of these times, added up by phase.
pub(crate) fn of_times(tree: &Phases, times: &mut dyn Iterator<Item = PhaseTime>) -> Vec<Node> {
    let times = times.map(|time| (time.phase, time.duration));
    arrange(tree, added_up(times.collect()), |id, _| id.0)
}

/// The timed phases of one event. `own` is not filled in.
pub(crate) fn times_of_event(run: &Run, id: TrackId, row: usize) -> Vec<(PhaseId, PhaseTotal)> {
    let track = run.track(id);
    let whole = run.classes[track.class(row)].phase.map(|phase| (phase, track.duration(row)));
    added_up(track.phases(row..row + 1).map(|of| (of.phase, of.duration)).chain(whole).collect())
}

/// By ascending id.
fn added_up(mut times: Vec<(PhaseId, Nanos)>) -> Vec<(PhaseId, PhaseTotal)> {
    times.order_by_key(|(id, _)| id.0);
    let sum = |same: &[(PhaseId, Nanos)]| {
        let mut total = PhaseTotal::default();
        same.iter().for_each(|&(_, duration)| total.add(duration));
        (same[0].0, total)
    };
    times.chunk_by(|a, b| a.0 == b.0).map(sum).collect()
}

impl PhaseTotal {
    #[inline]
    fn add(&mut self, duration: Nanos) {
        self.total += duration;
        self.count += 1;
    }
}

/// At each phase's index. `own` is not filled in.
fn totals(view: &View<'_>) -> Vec<PhaseTotal> {
    let run = view.run;
    let mut totals = vec![PhaseTotal::default(); run.phases.all().len()];
    for id in [TrackId::Pauses, TrackId::Concurrent, TrackId::Summaries] {
        let durations = view.durations_of(id);
        for class in durations.classes() {
            if let Some(phase) = run.classes[class].phase {
                totals[phase.index()].total += durations.total(&[class]);
                totals[phase.index()].count += durations.count(class);
            }
        }
        for_each_shown_stretch(view, id, |rows| {
            run.track(id)
                .phases(rows)
                .for_each(|time| totals[time.phase.index()].add(time.duration));
        });
    }
    totals
}

fn for_each_shown_stretch(view: &View<'_>, id: TrackId, mut visit: impl FnMut(Range<usize>)) {
    if id != TrackId::Pauses || !view.is_filtered() {
        return visit(view.rows(id));
    }
    let mut stretch = 0..0;
    for (row, _, _) in view.events(id) {
        if row != stretch.end {
            visit(std::mem::replace(&mut stretch, row..row));
        }
        stretch.end += 1;
    }
    visit(stretch);
}

/// Adds the ancestors of `timed`, whose ids ascend, works out self times, and lists the tree depth
/// first. It runs for each of millions of cycles, so it builds no map.
fn arrange<K: Ord>(
    tree: &Phases,
    timed: Vec<(PhaseId, PhaseTotal)>,
    sibling_order: impl Fn(PhaseId, Nanos) -> K,
) -> Vec<Node> {
    let nodes = with_ancestors(tree, timed);
    // The time of the nearest timed phases below each node.
    let mut below = vec![Nanos::ZERO; nodes.len()];
    let mut by_parent = Vec::with_capacity(nodes.len());
    // A child's id is above its parent's, so this goes from the leaves up.
    for (at, &(id, time)) in nodes.iter().enumerate().rev() {
        let weight = time.map_or(below[at], |time| time.total);
        let parent = tree[id].parent.and_then(|parent| place_of(&nodes, parent));
        // Background work that a pause started takes none of the pause's time.
        let is_alike = |&it: &usize| tree[nodes[it].0].outside_pauses == tree[id].outside_pauses;
        if let Some(parent) = parent.filter(is_alike) {
            below[parent] += weight;
        }
        by_parent.push((parent, Reverse((sibling_order(id, weight), at))));
    }
    by_parent.order();

    let children_last_first = |parent: Option<usize>| {
        let rest = &by_parent[by_parent.partition_point(|it| it.0 < parent)..];
        rest.iter().take_while(move |it| it.0 == parent).map(|&(_, Reverse((_, at)))| at)
    };
    let mut stack: Vec<_> = children_last_first(None).collect();
    let mut listed = Vec::with_capacity(nodes.len());
    while let Some(at) = stack.pop() {
        let own = |time: PhaseTotal| (time.total - below[at]).max(Nanos::ZERO);
        let (id, time) = nodes[at];
        listed.push((id, time.map(|time| PhaseTotal { own: own(time), ..time })));
        stack.extend(children_last_first(Some(at)));
    }
    listed
}

/// Both by ascending id.
fn with_ancestors(tree: &Phases, timed: Vec<(PhaseId, PhaseTotal)>) -> Vec<Node> {
    let mut nodes: Vec<Node> = timed.into_iter().map(|(id, time)| (id, Some(time))).collect();
    loop {
        let parents = nodes.iter().filter_map(|&(id, _)| tree[id].parent);
        let missing: Vec<_> = parents.filter(|&id| place_of(&nodes, id).is_none()).collect();
        if missing.is_empty() {
            return nodes;
        }
        nodes.extend(missing.into_iter().map(|id| (id, None)));
        nodes.order_by_key(|(id, _)| id.0);
        nodes.dedup_by_key(|(id, _)| id.0);
    }
}

fn place_of(nodes: &[Node], id: PhaseId) -> Option<usize> {
    nodes.binary_search_by_key(&id.0, |node| node.0.0).ok()
}
