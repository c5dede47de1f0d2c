//! What unit tests share.

use crate::base::Nanos;
use crate::model::{Class, Event, Run, Scope, Source, TrackId};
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

/// A file of the project that follows from the source. `INSTA_UPDATE=always` writes it.
#[cfg(feature = "cli")]
pub(crate) fn assert_generated(path: &str, text: &str) {
    let path = format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("INSTA_UPDATE").is_some_and(|it| it == "always") {
        std::fs::write(&path, text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "run INSTA_UPDATE=always cargo t");
}
