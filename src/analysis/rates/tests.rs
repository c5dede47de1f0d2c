use super::{Amount, Rates, allocated, promoted};
use crate::analysis::{Selection, View};
use crate::base::{Interval, Nanos};
use crate::model::{Class, Event, Measure, Run, Scope, Source, Space, TrackId};

fn seconds(start: i64, end: i64) -> Interval {
    Interval { start: Nanos::from_secs(start), end: Nanos::from_secs(end) }
}

fn push(run: &mut Run, track: TrackId, time: Interval, heap: [i64; 2], more: &[(Measure, i64)]) {
    let scope = if track == TrackId::Pauses { Scope::Young } else { Scope::Major };
    let class = run.classes.intern(Class::new("Collection", scope));
    let mut event = Event::new(Some(time.start), time.length(), class, Source::default());
    event.measures = [&[(Measure::BEFORE, heap[0]), (Measure::AFTER, heap[1])], more].concat();
    run.push(track, &event);
}

fn young(before: i64, after: i64) -> [(Measure, i64); 2] {
    [(Measure::Before(Space::Young), before), (Measure::After(Space::Young), after)]
}

fn amount(bytes: i64, bytes_per_s: f64) -> Option<Amount> {
    Some(Amount { bytes, bytes_per_s: Some(bytes_per_s) })
}

fn whole(run: &Run, of: fn(&View<'_>) -> Option<Amount>) -> Option<Amount> {
    of(&View::new(run, &Selection::default()))
}

fn three_young_pauses() -> Run {
    let mut run = Run::default();
    push(&mut run, TrackId::Pauses, seconds(9, 10), [100, 20], &young(100, 10));
    push(&mut run, TrackId::Pauses, seconds(19, 20), [120, 50], &young(110, 10));
    push(&mut run, TrackId::Pauses, seconds(29, 30), [350, 60], &young(310, 10));
    run
}

#[test]
fn allocation_is_the_growth_between_pauses_and_promotion_that_of_old_space() {
    let mut run = three_young_pauses();
    assert_eq!(whole(&run, allocated), amount(400, 20.0));
    assert_eq!(whole(&run, promoted), amount(40, 2.0));
    run.metadata.from_process_start = true;
    assert_eq!(whole(&run, allocated).unwrap().bytes, 500);
}

#[test]
fn a_range_and_the_timeline_take_the_same_part_of_a_step() {
    let run = three_young_pauses();
    let selection = Selection { from_ms: Some(15e3), to_ms: Some(25e3), ..Selection::default() };
    assert_eq!(allocated(&View::new(&run, &selection)), amount(200, 20.0));
    let rates = Rates::of(&run);
    assert_eq!(rates.allocated_between(seconds(15, 25)), amount(200, 20.0));
    assert_eq!(rates.promoted_between(seconds(0, 20)), amount(30, 3.0));
    assert_eq!(rates.allocated_between(seconds(30, 40)), None);
}

#[test]
fn a_gap_between_files_is_left_out() {
    let mut run = three_young_pauses();
    run.clock.gaps.push(seconds(11, 18));
    assert_eq!(whole(&run, allocated), amount(300, 30.0));
}

#[test]
fn gaps_count_in_any_order() {
    let mut run = three_young_pauses();
    run.clock.gaps = vec![seconds(90, 91), seconds(12, 13), seconds(11, 18), seconds(5, 5)];
    assert_eq!(whole(&run, allocated), amount(300, 30.0));
}

#[test]
fn a_concurrent_sweep_does_not_hide_young_allocation() {
    let mut run = Run::default();
    push(&mut run, TrackId::Pauses, seconds(9, 10), [900, 810], &young(100, 10));
    push(&mut run, TrackId::Pauses, seconds(19, 20), [310, 210], &young(110, 10));
    assert_eq!(whole(&run, allocated), amount(100, 10.0));
}

#[test]
fn a_concurrent_collection_is_taken_at_the_rate_between_collections() {
    let mut run = Run::default();
    run.metadata.from_process_start = true;
    push(&mut run, TrackId::Heap, seconds(8, 10), [80, 30], &[]);
    push(&mut run, TrackId::Heap, seconds(18, 20), [110, 30], &[]);
    assert_eq!(whole(&run, allocated), amount(200, 10.0));
    assert_eq!(Rates::of(&run).allocated_between(seconds(8, 10)), None);

    push(&mut run, TrackId::Heap, seconds(20, 60), [30, 30], &[]);
    assert_eq!(whole(&run, allocated), None);
}

#[test]
fn concurrent_collections_of_unknown_length_give_no_rate() {
    let mut run = Run::default();
    push(&mut run, TrackId::Heap, seconds(10, 10), [80, 30], &[]);
    push(&mut run, TrackId::Heap, seconds(20, 20), [40, 30], &[]);
    assert_eq!(whole(&run, allocated), None);
}

#[test]
fn a_peak_or_a_counter_shows_what_was_allocated_during_a_collection() {
    let mut run = Run::default();
    run.metadata.from_process_start = true;
    push(&mut run, TrackId::Heap, seconds(1, 10), [10, 30], &[(Measure::Peak, 100)]);
    assert_eq!(whole(&run, allocated), amount(100, 10.0));

    let mut run = Run::default();
    push(&mut run, TrackId::Heap, seconds(1, 10), [10, 30], &[(Measure::Allocated, 7)]);
    push(&mut run, TrackId::Heap, seconds(10, 20), [30, 30], &[(Measure::Allocated, 500)]);
    assert_eq!(whole(&run, allocated), amount(500, 50.0));
}
