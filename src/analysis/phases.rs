//! Time by phase.

use super::View;
use crate::base::Nanos;
use crate::base::order::Order;
use crate::model::{PhaseId, PhaseTime, Phases, Run, TrackId};
use std::cmp::Reverse;
use std::collections::BTreeMap;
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
    let mut totals = BTreeMap::<u32, PhaseTotal>::new();
    times.for_each(|time| totals.entry(time.phase.0).or_default().add(time.duration));
    arrange(tree, totals.into_iter().map(|(id, time)| (PhaseId(id), time)).collect(), |id, _| id.0)
}

/// The timed phases of one event. `own` is not filled in.
pub(crate) fn times_of_event(run: &Run, id: TrackId, row: usize) -> Vec<(PhaseId, PhaseTotal)> {
    let track = run.track(id);
    let whole = run.classes[track.class(row)].phase.map(|phase| (phase, track.duration(row)));
    let mut times = BTreeMap::<u32, PhaseTotal>::new();
    for (phase, duration) in
        track.phases(row..row + 1).map(|of| (of.phase, of.duration)).chain(whole)
    {
        times.entry(phase.0).or_default().add(duration);
    }
    times.into_iter().map(|(id, time)| (PhaseId(id), time)).collect()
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

#[derive(Default)]
struct Branch {
    time: Option<PhaseTotal>,
    /// The time of the nearest timed phases below.
    below: Nanos,
    /// Each with its time or, lacking one, the time below it.
    children: Vec<(PhaseId, Nanos)>,
}

/// Adds the ancestors of `timed`, works out self times, and lists the tree depth first.
fn arrange<K: Ord>(
    tree: &Phases,
    timed: Vec<(PhaseId, PhaseTotal)>,
    sibling_order: impl Fn(PhaseId, Nanos) -> K,
) -> Vec<Node> {
    let branch =
        |(id, time): (PhaseId, _)| (id.0, Branch { time: Some(time), ..Branch::default() });
    let mut waiting: BTreeMap<_, _> = timed.into_iter().map(branch).collect();
    let (mut finished, mut roots) = (foldhash::HashMap::default(), Vec::new());
    // A child's id is above its parent's, so this goes from the leaves up.
    while let Some((id, branch)) = waiting.pop_last() {
        let phase = &tree[PhaseId(id)];
        let weight = branch.time.map_or(branch.below, |time| time.total);
        if let Some(parent_id) = phase.parent {
            let parent = waiting.entry(parent_id.0).or_default();
            parent.children.push((PhaseId(id), weight));
            // Background work that a pause started takes none of the pause's time.
            if phase.outside_pauses == tree[parent_id].outside_pauses {
                parent.below += weight;
            }
        } else {
            roots.push((PhaseId(id), weight));
        }
        finished.insert(id, branch);
    }

    let last_first = |mut siblings: Vec<(PhaseId, Nanos)>| {
        siblings.order_by_key(|&(id, weight)| Reverse((sibling_order(id, weight), id.0)));
        siblings
    };
    let (mut stack, mut nodes) = (last_first(roots), Vec::new());
    while let Some((id, _)) = stack.pop() {
        let Branch { time, below, children } = finished.remove(&id.0).unwrap_or_default();
        let with_own =
            |time: PhaseTotal| PhaseTotal { own: (time.total - below).max(Nanos::ZERO), ..time };
        nodes.push((id, time.map(with_own)));
        stack.extend(last_first(children));
    }
    nodes
}
