//! Holds the sections to plain lists, sorted and added up.

use super::heap::HeapSection;
use super::moment::{EventDetail, MomentReport};
use super::pauses::{PauseSection, PauseStats};
use super::phases::PhaseSection;
use crate::analysis::{Selection, View};
use crate::base::{Interval, Nanos};
use crate::model::{Class, Event, Measure, Run, Scope, Source, TrackId};
use crate::testing::seeded;
use proptest::prelude::*;

#[derive(Clone, Debug)]
struct Pause {
    start_ms: i64,
    duration: Nanos,
    kind: String,
    cause: Option<String>,
}

fn pauses() -> impl Strategy<Value = Vec<Pause>> {
    let duration =
        prop_oneof![0..3i64, Just(2_000_000), (0..34u32).prop_flat_map(|bits| 0..1i64 << bits)];
    let pause = (0..20i64, duration, 0..3u8, prop::option::of(0..3u8));
    prop::collection::vec(pause, 1..1300).prop_map(|drawn| {
        let mut start_ms = 0;
        let pauses = drawn.into_iter().map(|(step, duration, kind, cause)| {
            start_ms += step;
            let (kind, cause) = (format!("k{kind}"), cause.map(|cause| format!("c{cause}")));
            Pause { start_ms, duration: Nanos(duration), kind, cause }
        });
        pauses.collect()
    })
}

/// Each pause spends half its time in the phase `Mark`.
fn run_of(pauses: &[Pause]) -> Run {
    let mut run = Run::default();
    let mark = run.phases.intern(None, "Mark");
    for pause in pauses {
        let class = Class { cause: pause.cause.clone(), ..Class::new(&pause.kind, Scope::Young) };
        let start = Some(Nanos::from_millis(pause.start_ms));
        let mut event =
            Event::new(start, pause.duration, run.classes.intern(class), Source::default());
        event.add_phase(mark, Nanos(pause.duration.0 / 2));
        event.set(Measure::BEFORE, pause.duration.0);
        run.push(TrackId::Pauses, &event);
    }
    run
}

fn assert_stats<'a>(stats: &PauseStats, pauses: impl Iterator<Item = &'a &'a Pause>) {
    let mut sorted: Vec<_> = pauses.map(|pause| pause.duration).collect();
    sorted.sort_unstable();
    let rank = |per_mille: usize| (sorted.len() * per_mille).div_ceil(1000).checked_sub(1);
    let expected = [500, 900, 990, 999, 1000].map(|at| rank(at).map(|at| sorted[at].millis()));
    assert_eq!([stats.p50_ms, stats.p90_ms, stats.p99_ms, stats.p999_ms, stats.max_ms], expected);
    assert_eq!(stats.count, Some(sorted.len() as u64));
    assert_eq!(stats.total_ms, sorted.into_iter().sum::<Nanos>().millis());
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_selection_gives_the_figures_of_its_pauses(
        all in pauses(), from in 0..3000i64, length in 0..12_000i64, hides in any::<bool>()
    ) {
        let selection = Selection {
            from_ms: Some(from as f64),
            to_ms: Some((from + length) as f64),
            hidden_kinds: hides.then(|| "k0".to_owned()).into_iter().collect(),
            hidden_causes: hides.then(|| "c1".to_owned()).into_iter().collect(),
            ..Selection::default()
        };
        let in_range = all.iter().filter(|pause| (from..from + length).contains(&pause.start_ms));
        let is_shown = |pause: &&Pause| !hides || (pause.kind != "k0" && pause.cause.as_deref() != Some("c1"));
        let mut kept: Vec<_> = in_range.clone().filter(is_shown).collect();
        let run = run_of(&all);
        let view = View::new(&run, &selection);
        let section = PauseSection::of(&view);

        assert_stats(section.pauses.as_ref().unwrap(), kept.iter());
        for kind in &section.pauses_by_kind {
            assert_stats(&kind.stats, kept.iter().filter(|pause| pause.kind == kind.name));
        }
        for cause in &section.pauses_by_cause {
            assert_stats(&cause.stats, kept.iter().filter(|pause| pause.cause.as_ref() == Some(&cause.name)));
        }
        for (index, bin) in section.pause_histogram.iter().enumerate() {
            let edges = if index == 0 { 0.0 } else { bin.from_ms }..bin.to_ms;
            let within = kept.iter().filter(|pause| edges.contains(&pause.duration.millis()));
            let count = |kind: &String| within.clone().filter(|pause| pause.kind == *kind).count() as u64;
            let expected: Vec<_> = section.pauses_by_kind.iter().map(|kind| count(&kind.name)).collect();
            prop_assert_eq!(&bin.count_by_kind, &expected);
        }
        prop_assert_eq!(section.pause_histogram.iter().map(|bin| bin.count).sum::<u64>(), kept.len() as u64);

        let marking = kept.iter().map(|pause| Nanos(pause.duration.0 / 2)).reduce(|a, b| a + b);
        let phases = PhaseSection::of(&view).phases;
        prop_assert_eq!(phases.first().and_then(|phase| phase.total_ms), marking.map(Nanos::millis));
        let peak = HeapSection::of(&view).heap.map(|heap| heap.peak_used_bytes);
        prop_assert_eq!(peak, in_range.map(|pause| pause.duration.0).max());

        kept.sort_by_key(|pause| -pause.duration.0);
        let expected = kept.iter().take(50).map(|pause| (Some(pause.start_ms as f64), pause.duration.millis()));
        let longest = section.longest_pauses.iter().map(|pause| (pause.start_ms, pause.duration_ms));
        prop_assert_eq!(longest.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    }
}

fn millis(start: i64, end: i64) -> Interval {
    Interval { start: Nanos::from_millis(start), end: Nanos::from_millis(end) }
}

fn event(run: &mut Run, kind: &str, time: Interval) -> Event {
    let class = run.classes.intern(Class::new(kind, Scope::None));
    Event::new(Some(time.start), time.length(), class, Source::default())
}

fn push(run: &mut Run, track: TrackId, kind: &str, time: Interval) {
    let event = event(run, kind, time);
    run.push(track, &event);
}

/// Three young pauses and a full one, whose phases are `Sweep > Untimed > Zones`.
fn small_run() -> Run {
    let mut run = Run::default();
    let sweep = run.phases.intern(None, "Sweep");
    let untimed = run.phases.intern(Some(sweep), "Untimed");
    let zones = run.phases.intern(Some(untimed), "Zones");
    for (kind, start, length) in
        [("Young", 0, 4), ("Young", 2000, 8), ("Full", 2900, 400), ("Young", 5000, 40)]
    {
        let mut event = event(&mut run, kind, millis(start, start + length));
        event.add_phase(sweep, Nanos::from_millis(length));
        event.add_phase(zones, Nanos::from_millis(length * 3 / 4));
        event.set(Measure::UserCpu, 1_500_000);
        run.push(TrackId::Pauses, &event);
    }
    run
}

#[test]
fn a_parent_that_is_not_timed_gets_no_time_and_passes_its_childrens_up() {
    let phases = PhaseSection::of(&View::new(&small_run(), &Selection::default())).phases;
    let found: Vec<_> =
        phases.iter().map(|of| (of.name.as_str(), of.total_ms, of.self_ms)).collect();
    let expected = [
        ("Sweep", Some(452.0), Some(113.0)),
        ("Sweep > Untimed", None, None),
        ("Sweep > Untimed > Zones", Some(339.0), Some(339.0)),
    ];
    assert_eq!(found, expected);
}

#[test]
fn stalls_that_overlap_count_once_toward_their_share() {
    let mut run = Run::default();
    push(&mut run, TrackId::Stalls, "Stall", millis(0, 40));
    push(&mut run, TrackId::Stalls, "Stall", millis(10, 50));
    run.observe(Nanos::from_millis(200));
    run.clock.gaps.push(millis(60, 160));
    let stalls = PauseSection::of(&View::new(&run, &Selection::default())).stalls.unwrap();
    assert_eq!((stalls.total_ms, stalls.share), (80.0, Some(0.5)));
}

#[test]
fn pauses_known_only_as_a_sum_leave_no_percentile() {
    let mut run = small_run();
    let mut sum = event(&mut run, "Slice", millis(100, 148));
    sum.set(Measure::Count, 6);
    run.push(TrackId::Summaries, &sum);
    let stats = PauseSection::of(&View::new(&run, &Selection::default())).pauses.unwrap();
    assert_eq!(
        (stats.count, stats.total_ms, stats.p50_ms, stats.max_ms),
        (Some(10), 500.0, None, None)
    );
    let moment = MomentReport::of(&run, millis(120, 130));
    assert!(moment.stopped_ms.is_none() && moment.sentence.contains("cannot tell"));
}

#[test]
fn an_event_is_set_against_its_own_kind() {
    let run = small_run();
    let detail = EventDetail::of(&run, TrackId::Pauses, 3).unwrap();
    assert_eq!((detail.median_ms, detail.median_of), (8.0, 3));
    assert_eq!((detail.phases[2].duration_ms, detail.phases[2].median_ms), (Some(30.0), Some(6.0)));
    assert_eq!((detail.measures[0].name, detail.measures[0].value), ("User CPU", 1.5));
    assert_eq!(EventDetail::of(&run, TrackId::Pauses, 4), None);
}

#[test]
fn a_moment_says_what_stopped_the_program_then() {
    let mut run = small_run();
    push(&mut run, TrackId::Safepoints, "ThreadDump", millis(3500, 3520));
    let sentence = |start, end| MomentReport::of(&run, millis(start, end)).sentence;
    assert_eq!(
        sentence(3000, 4000),
        "GC stopped the program for 300 ms (30% of the time) in 1 pause. It was Full, 400 ms; its \
         slowest phase was Sweep > Untimed > Zones. Safepoints that are not GC took 20 ms; the \
         longest was ThreadDump, 20 ms."
    );
    assert_eq!(sentence(1000, 2000), "Nothing much happened. There was no GC pause.");
    assert!(sentence(5000, 6000).ends_with("The trace covers only 40 ms of that time."));
    assert_eq!(sentence(6000, 7000), "The trace does not cover that time.");
}
