use super::budget::limit;
use super::metric::Metric;
use super::ranking::Kind;
use super::report::Reading;
use super::*;
use crate::analysis::{Selection, View};
use crate::model::native::NativeSize;
use crate::model::{Run, Setting};
use crate::report::native::{SnapshotReport, TagReport};
use crate::report::phases::PhaseReport;
use crate::report::{ReportOptions, RunReport};
use crate::testing::{run_of_pauses, seeded};
use proptest::prelude::*;

const MILLISECOND: i64 = 1_000_000;

/// A pause of each length in milliseconds, one a second.
fn run_of(lengths_ms: &[i64]) -> Run {
    let pauses = (0..).zip(lengths_ms).map(|(at, ms)| (at * 1000 * MILLISECOND, ms * MILLISECOND));
    run_of_pauses(&pauses.collect::<Vec<_>>())
}

fn profile(run: &Run, change: impl FnOnce(&mut RunReport)) -> Profile {
    let mut report = RunReport::of(run, &ReportOptions::new());
    report.label = Some("pod-7".to_owned());
    change(&mut report);
    Profile::of("logs/gc.log", &report, Some(&View::new(run, &Selection::default())))
}

fn with_settings(settings: &[(&str, &str, bool)]) -> Profile {
    let setting = |&(name, value, private): &(&str, &str, bool)| Setting::new(name, value, private);
    profile(&run_of(&[1]), |report| report.settings = settings.iter().map(setting).collect())
}

fn with_tags(partial: bool, tags: &[(&str, u64)]) -> Profile {
    let tag = |&(name, committed_bytes): &(&str, u64)| TagReport {
        name: name.to_owned(),
        size: NativeSize { committed_bytes, ..NativeSize::default() },
    };
    let tags = tags.iter().map(tag).collect();
    let snapshot = SnapshotReport { partial, tags, ..SnapshotReport::default() };
    profile(&Run::default(), |report| report.native.native = vec![snapshot])
}

/// Each phase is a path, its total and its self time.
fn with_phases(run: &Run, phases: &[(&str, f64, f64)]) -> Profile {
    let phase = |&(name, total_ms, self_ms): &(&str, f64, f64)| PhaseReport {
        name: name.to_owned(),
        depth: name.matches('>').count(),
        total_ms: Some(total_ms),
        self_ms: Some(self_ms),
        ..PhaseReport::default()
    };
    profile(run, |report| report.phases.phases = phases.iter().map(phase).collect())
}

fn ranked(comparison: &Comparison, kind: Kind) -> Vec<(&str, Option<f64>, Option<f64>)> {
    let ranking = comparison.rankings.iter().find(|ranking| ranking.kind == kind).unwrap();
    ranking.changes.iter().map(|it| (it.name.as_str(), it.baseline, it.current)).collect()
}

#[test]
fn a_name_missing_from_a_cut_list_is_unknown_and_from_a_whole_one_zero() {
    let current = with_tags(false, &[("GC", 10), ("Code", 900), ("Other", 500), ("Class", 7)]);
    let tags = [("GC", 40), ("Class", 7)];
    let whole = Comparison::of(&with_tags(false, &tags), &current);
    let gc = ("GC", Some(40.0), Some(10.0));
    let from = |zero| [("Code", zero, Some(900.0)), ("Other", zero, Some(500.0))];
    assert_eq!(ranked(&whole, Kind::NativeTags), [&from(Some(0.0))[..], &[gc]].concat());
    let cut = Comparison::of(&with_tags(true, &tags), &current);
    assert_eq!(ranked(&cut, Kind::NativeTags), [&[gc], &from(None)[..]].concat());
}

#[test]
fn phases_are_compared_as_deep_as_both_logs_go() {
    let run = run_of(&[1, 1]);
    let terse = with_phases(&run, &[("Young", 100.0, 100.0)]);
    let detailed = with_phases(&run, &[("Young", 90.0, 10.0), ("Young > Copy", 80.0, 80.0)]);
    let comparison = Comparison::of(&terse, &detailed);
    assert_eq!(ranked(&comparison, Kind::Phases), [("Young", Some(100.0), Some(90.0))]);
}

#[test]
fn phases_of_runs_of_unlike_lengths_are_compared_per_minute() {
    let lasting = |seconds: i64| run_of_pauses(&[(0, 1), (seconds * 1000 * MILLISECOND, 0)]);
    let short = with_phases(&lasting(30), &[("Young", 100.0, 100.0)]);
    let long = with_phases(&lasting(120), &[("Young", 300.0, 300.0)]);
    let comparison = Comparison::of(&short, &long);
    assert_eq!(ranked(&comparison, Kind::Phases), [("Young", Some(200.0), Some(150.0))]);
    assert!(comparison.warnings()[0].starts_with("The lengths differ, from 30 s to 2 min"));
}

#[test]
fn a_flag_is_unset_only_in_a_run_that_lists_flags() {
    let names = |baseline: &Profile, current: &Profile| -> Vec<String> {
        Comparison::of(baseline, current).settings.into_iter().map(|it| it.name).collect()
    };
    let current = with_settings(&[("CPUs", "4", false), ("-Xa", "", true), ("-Xb", "", true)]);
    let without_command_line = with_settings(&[("CPUs", "2", false)]);
    assert_eq!(names(&without_command_line, &current), ["CPUs"]);
    assert_eq!(
        names(&with_settings(&[("CPUs", "4", false), ("-Xa", "", true)]), &current),
        ["-Xb"]
    );
    assert!(names(&with_settings(&[]), &current).is_empty());
}

#[test]
fn every_value_of_a_repeated_flag_counts() {
    let opens = |last| with_settings(&[("--add-opens", "a", true), ("--add-opens", last, true)]);
    let changes = Comparison::of(&opens("b"), &opens("c")).settings;
    assert_eq!(changes.len(), 1);
    assert_eq!(changes[0].current.as_deref(), Some("a c"));
}

#[test]
fn nothing_private_is_left_after_it_is_dropped() {
    let side = |value| with_settings(&[("-Dpassword", value, true), ("CPUs", &value[..1], false)]);
    let public = Comparison::of(&side("1-secret"), &side("2-secret")).without_private();
    let stored = serde_json::to_string(&public).unwrap();
    assert!(
        ["password", "secret", "gc.log", "pod-7"].iter().all(|word| !stored.contains(word)),
        "{stored}"
    );
    assert_eq!((public.settings.len(), public.unlisted_settings), (1, 1));
}

#[test]
fn each_level_of_detail_is_larger_and_says_the_same() {
    let side = |factor: i64| {
        let run = run_of(&(1..=500).map(|ms| ms % 97 * factor).collect::<Vec<_>>());
        let names: Vec<_> = (0..40).map(|number| format!("Phase {number}")).collect();
        let ms = factor as f64;
        with_phases(&run, &names.iter().map(|name| (name.as_str(), ms, ms)).collect::<Vec<_>>())
    };
    let full = Comparison::of(&side(1), &side(3));
    let mut sizes = Vec::new();
    for level in 0..=Comparison::FULL_DETAIL {
        let stored = serde_json::to_vec(&full.reduced(level)).unwrap();
        let read: Comparison = serde_json::from_slice(&stored).unwrap();
        assert_eq!(read.headline(), full.headline());
        assert_eq!(read.both(Metric::PauseTotalMs), full.both(Metric::PauseTotalMs));
        assert_eq!(read.rankings[0].changes.len() as u64 + read.rankings[0].unlisted, 40);
        assert!(level == 0 || read.current.percentiles.last() == full.current.percentiles.last());
        sizes.push(stored.len());
    }
    assert!(sizes.is_sorted_by(|a, b| a < b), "{sizes:?}");
}

#[test]
fn a_tail_is_read_only_with_enough_pauses() {
    let reading = |count: usize| {
        let [before, after] = [1, 9].map(|ms| profile(&run_of(&vec![ms; count]), |_| ()));
        Comparison::of(&before, &after).reading(Metric::P99Ms)
    };
    assert_eq!([reading(99), reading(100)], [Some(Reading::TooFewPauses), Some(Reading::Higher)]);
}

#[test]
fn a_report_without_rows_gives_its_own_percentiles() {
    let report = RunReport::of(&run_of(&(1..=20).collect::<Vec<_>>()), &ReportOptions::new());
    let curve = Profile::of("", &report, None).side.percentiles;
    assert_eq!(curve, [(50.0, 10.0), (90.0, 18.0), (99.0, 20.0)]);
}

#[test]
fn runs_pair_up_by_format_and_size() {
    let keys = |runs: &[(&str, usize)]| -> Vec<_> {
        let key =
            |&(format, pause_count): &(&str, _)| RunKey { format: format.into(), pause_count };
        runs.iter().map(key).collect()
    };
    let current = keys(&[("nmt", 0), ("gc", 5), ("gc", 80), ("gc", 1), ("dhat", 0)]);
    let baseline = keys(&[("gc", 3), ("nmt", 0), ("gc", 70)]);
    assert_eq!(main_run(&current), 2);
    assert_eq!(counterparts(&current, &baseline), [1, 0, 2, 2, 2]);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_curve_is_nearest_rank_and_ends_at_the_longest_pause(
        mut lengths in prop::collection::vec(0..900i64, 1..300),
    ) {
        let curve = profile(&run_of(&lengths), |_| ()).side.percentiles;
        lengths.sort_unstable();
        for &(percentile, ms) in &curve {
            let rank = ((percentile * 100.0).round() as usize * lengths.len()).div_ceil(10_000);
            prop_assert_eq!(ms, lengths[rank.max(1) - 1] as f64);
        }
        prop_assert_eq!(curve[curve.len() - 1].1, lengths[lengths.len() - 1] as f64);
    }

    #[test]
    fn a_typed_share_equals_the_same_share_measured(hundredths in 0..=10_000i64, seconds in 1..90_000i64) {
        let typed = limit::share(&format!("{}.{:02}%", hundredths / 100, hundredths % 100)).unwrap();
        let (paused, running) = (hundredths * seconds * 100_000, seconds * 1_000_000_000);
        prop_assert_eq!(typed.value, paused as f64 / running as f64);
    }

    #[test]
    fn any_stored_numbers_are_shown_without_a_panic(
        numbers in prop::collection::vec(prop::num::f64::ANY, 2 * Metric::ALL.len()),
    ) {
        let side = |ms| with_phases(&run_of(&[ms, 2, 3]), &[("Young", ms as f64, ms as f64)]);
        let mut read = Comparison::of(&side(1), &side(9));
        for (side, numbers) in [&mut read.baseline, &mut read.current].into_iter().zip(numbers.chunks(Metric::ALL.len())) {
            side.figures = Metric::ALL.into_iter().zip(numbers.iter().copied()).collect();
            side.mmu = numbers.iter().map(|&number| (number, number)).collect();
        }
        (read.unlisted_settings, read.rankings[0].unlisted) = (u64::MAX, u64::MAX);
        let report = read.without_private().reduced(1).report();
        prop_assert!(report.to_string().contains(&report.headline));
        prop_assert!(!report.to_markdown().contains("NaN"));
    }
}
