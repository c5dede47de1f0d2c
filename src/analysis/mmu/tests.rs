//! Holds every figure to a count of stopped nanoseconds.

use super::{Stops, unclipped_mmu};
use crate::analysis::{Selection, View};
use crate::base::{Interval, Nanos};
use crate::model::{Class, Event, Run, Scope, Source, TrackId};
use crate::testing::{run_of_pauses, seeded};
use proptest::prelude::*;

fn interval(start: i64, end: i64) -> Interval {
    Interval { start: Nanos(start), end: Nanos(end) }
}

fn stops_of(run: &Run) -> Stops {
    Stops::of(&View::new(run, &Selection::default())).unwrap()
}

/// The stopped time of the window at each start from 0 to `end - length`.
fn brute_force(pauses: &[(i64, i64)], end: i64, length: i64) -> Vec<i64> {
    let mut is_stopped = vec![0; end as usize];
    for &(start, duration) in pauses {
        is_stopped[start as usize..(start + duration) as usize].fill(1);
    }
    let mut before = vec![0];
    is_stopped.iter().for_each(|tick| before.push(before[before.len() - 1] + tick));
    before.windows(length as usize + 1).map(|totals| totals[length as usize] - totals[0]).collect()
}

/// Stretches of pauses that are scattered, overlap, or repeat a pattern exactly or nearly.
fn pauses() -> impl Strategy<Value = Vec<(i64, i64)>> {
    let pattern = prop::collection::vec((0..40i64, 0..12i64), 1..40);
    let even = (4..30i64, 1..4i64).prop_map(|step| vec![step]);
    let jitter = prop::collection::vec((0..2i64, 0..2i64), 1..30);
    let stretch = (prop_oneof![pattern, even], 1..400usize, prop::option::of(jitter));
    prop::collection::vec(stretch, 1..4).prop_map(|stretches| {
        let (mut pauses, mut start) = (Vec::new(), 0);
        for (pattern, count, jitter) in stretches {
            let jitter = jitter.unwrap_or(vec![(0, 0)]);
            for (step, off) in pattern.iter().cycle().zip(jitter.iter().cycle()).take(count) {
                start += step.0;
                pauses.push((start + off.0, step.1 + off.1));
            }
        }
        pauses
    })
}

fn lengths() -> impl Strategy<Value = i64> {
    prop_oneof![1..30i64, 30..300i64, 300..6000i64]
}

/// The run from 0 to a little past its last pause, and that end.
fn padded_run(pauses: &[(i64, i64)], padding: i64) -> (Run, i64) {
    let mut run = run_of_pauses(pauses);
    let end = run.clock.span.unwrap().end.0 + padding;
    run.observe(Nanos::ZERO);
    run.observe(Nanos(end));
    (run, end)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_worst_windows_are_those_of_brute_force(pauses in pauses(), length in lengths(), padding in 0..50i64) {
        let (run, end) = padded_run(&pauses, padding);
        let stops = stops_of(&run);
        let mut stopped = brute_force(&pauses, end, length);
        let worst = stops.worst_window(Nanos(length));
        prop_assert_eq!(worst.map(|worst| worst.stopped.0), stopped.iter().copied().max());
        prop_assert_eq!(worst.map(|worst| stopped[worst.start.0 as usize]), stopped.iter().copied().max());

        let windows = stops.worst_windows(Nanos(length), 6);
        for window in &windows {
            let (start, reach) = (window.start.0 as usize, length as usize);
            prop_assert_eq!(Some(window.stopped.0), stopped.iter().copied().max());
            prop_assert_eq!(window.stopped.0, stopped[start]);
            prop_assert_eq!(stops.stopped_in(interval(window.start.0, window.start.0 + length)), window.stopped);
            let taken = stops.incident(interval(window.start.0, window.start.0 + length));
            prop_assert!(taken.start <= window.start && taken.length() >= Nanos(length));
            let overlapping = (taken.start.0 as usize).saturating_sub(reach - 1)..stopped.len().min(taken.end.0 as usize);
            stopped[overlapping].fill(-1);
        }
        prop_assert!(windows.len() == 6 || stopped.iter().all(|&left| left <= 0));
    }

    #[test]
    fn a_curve_is_that_of_brute_force(pauses in pauses(), unit in 1..40i64, multiples in prop::collection::btree_set(1..60i64, 1..6)) {
        let (run, end) = padded_run(&pauses, 3);
        let lengths: Vec<_> = multiples.iter().map(|multiple| Nanos(multiple * unit)).collect();
        for (length, worst) in lengths.iter().zip(stops_of(&run).curve(&lengths)) {
            prop_assert_eq!(worst.map(|worst| worst.stopped.0), brute_force(&pauses, end, length.0).into_iter().max());
        }
    }

    #[test]
    fn percentiles_are_those_of_brute_force(pauses in pauses(), length in lengths(), gap in prop::option::of((0..3000i64, 1..500i64))) {
        let (mut run, end) = padded_run(&pauses, 7);
        let gap = gap.map(|(start, length)| interval(start, start + length));
        run.clock.gaps.extend(gap);
        let is_covered = |start| gap.is_none_or(|gap| gap.overlap(interval(start, start + length)) == Nanos::ZERO);
        let all = brute_force(&pauses, end, length).into_iter().zip(0..);
        let mut stopped: Vec<_> = all.filter(|&(_, start)| is_covered(start)).map(|(time, _)| time).collect();
        stopped.sort_unstable_by(|a, b| b.cmp(a));
        let reached = |one_in| (length - stopped[stopped.len().div_ceil(one_in) - 1]) as f64 / length as f64;
        let expected = (!stopped.is_empty()).then(|| [1000, 100, 20].map(reached));
        prop_assert_eq!(stops_of(&run).utilization_percentiles(Nanos(length)), expected);
    }

    #[test]
    fn an_unclipped_window_may_reach_past_the_pauses(mut pauses in pauses(), length in lengths()) {
        pauses.sort_unstable();
        let end = padded_run(&pauses, length).1;
        let most = brute_force(&pauses, end, length).into_iter().max().unwrap();
        let intervals = pauses.iter().map(|&(start, duration)| interval(start, start + duration));
        prop_assert_eq!(unclipped_mmu(intervals, Nanos(length)), Some((length - most) as f64 / length as f64));
    }
}

#[test]
fn a_long_runs_curve_has_each_worst_window() {
    let pause = |index: i64| (index * 100 + index * index % 37, 1 + index * index % 1009 % 50);
    let stops = stops_of(&run_of_pauses(&(0..60_000).map(pause).collect::<Vec<_>>()));
    let lengths = stops.curve_lengths();
    let alone: Vec<_> = lengths.iter().map(|&length| stops.worst_window(length)).collect();
    assert_eq!(stops.curve(&lengths), alone);
}

#[test]
fn stalls_and_safepoints_count_only_when_asked() {
    let mut run = run_of_pauses(&[(0, 10), (90, 10)]);
    let class = run.classes.intern(Class::new("Other", Scope::None));
    for (track, start) in [(TrackId::Stalls, 5), (TrackId::Safepoints, 40)] {
        run.push(track, &Event::new(Some(Nanos(start)), Nanos(20), class, Source::default()));
    }
    let stopped = |count_stalls, count_safepoints| {
        let selection = Selection { count_stalls, count_safepoints, ..Selection::default() };
        Stops::of(&View::new(&run, &selection)).unwrap().stopped_in(interval(0, 100)).0
    };
    let all =
        [stopped(false, false), stopped(true, false), stopped(false, true), stopped(true, true)];
    assert_eq!(all, [20, 35, 40, 55]);
}

#[test]
fn the_curve_runs_from_below_the_longest_stop_to_the_whole_run() {
    let stops = stops_of(&run_of_pauses(&[(0, 450_000), (2_000_000, 200_000)]));
    let micros: Vec<_> = stops.curve_lengths().iter().map(|length| length.0 / 1000).collect();
    assert_eq!(micros, [400, 450, 500, 700, 1000, 1500, 2000, 2200]);
}

#[test]
fn the_worst_windows_are_different_incidents() {
    let pauses = [interval(100, 200), interval(202, 230), interval(500, 550), interval(800, 805)];
    let stops = Stops::within(interval(0, 1000), pauses.into_iter());
    let found = stops.worst_windows(Nanos(10), 10);
    assert_eq!(found.iter().map(|it| it.stopped.0).collect::<Vec<_>>(), [10, 10, 5]);
    assert_eq!((found[0].start.0, found[1].start.0), (100, 500));
}
