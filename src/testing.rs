//! What unit tests share.

use crate::base::Nanos;
use crate::model::{Class, Event, Run, Scope, Source, TrackId};
use crate::report::ReportOptions;
use crate::trace::Trace;
use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// A run of young pauses, each a start and a duration in nanoseconds.
pub(crate) fn run_of_pauses(pauses: &[(i64, i64)]) -> Run {
    let mut run = Run::default();
    let class = run.classes.intern(Class::new("Young", Scope::Young));
    for &(start, duration) in pauses {
        let event = Event::new(Some(Nanos(start)), Nanos(duration), class, Source::default());
        run.push(TrackId::Pauses, &event);
    }
    run.seal();
    run
}

/// The path and the bytes of each file in a folder of the project, in order.
pub(crate) fn files_in(folder: &str) -> Vec<(String, Vec<u8>)> {
    let entries = std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut paths: Vec<_> =
        entries.map(|it| it.unwrap().path()).filter(|it| it.is_file()).collect();
    paths.sort();
    paths.iter().map(|path| (path.display().to_string(), std::fs::read(path).unwrap())).collect()
}

/// The report, every event and every name, a line each.
pub(crate) fn everything(trace: &Trace) -> String {
    let report = trace.report(&ReportOptions::new()).to_json();
    let mut all = format!("{report:#}\n{:?}\n", trace.data.files);
    for run in trace.data.outlines() {
        let phases: Vec<_> = run.phases.all().iter().map(|it| (&it.name, it.parent)).collect();
        all += &format!("{:?}\n{:?}\n{:?}\n", run.origin, run.clock, run.metadata);
        all += &format!("{:?}\n{phases:?}\n{:#?}\n", run.classes.all(), run.cycles);
        for track in TrackId::ALL.map(|id| run.track(id)) {
            track.for_each(0..track.len(), |event| all += &format!("{event:?}\n"));
        }
    }
    all
}

/// A file of the project that follows from the source. `INSTA_UPDATE=always` writes it.
#[cfg(feature = "cli")]
pub(crate) fn assert_generated(path: &str, text: &str) {
    let path = format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("INSTA_UPDATE").is_some_and(|it| it == "always") {
        std::fs::write(&path, text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "run INSTA_UPDATE=always cargo t");
}
