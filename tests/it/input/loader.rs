//! The library's `Loader`: snapshots, kinds of error, and which files make one run.

use super::{G1, outcome, text_of};
use crate::support::{load, load_named, report};
use gclens::{LoadErrorKind, Loader};

#[test]
fn a_snapshot_is_the_report_of_the_whole_lines_so_far() {
    let (log, mut loader) = (text_of(G1), Loader::new());
    loader.begin_file("file-0");
    assert_eq!(loader.snapshot().err().map(|it| it.kind()), Some(LoadErrorKind::Incomplete));
    for end in (1000..log.len()).step_by(1000) {
        loader.push(&log.as_bytes()[end - 1000..end]);
        let whole_lines = &log[..=log[..end].rfind('\n').unwrap()];
        assert_eq!(outcome(loader.snapshot()).unwrap()["runs"], report(whole_lines)["runs"]);
    }
    loader.push(&log.as_bytes()[log.len() / 1000 * 1000..]);
    assert_eq!(outcome(loader.finish()).unwrap(), report(&log));
}

#[test]
fn an_error_has_a_kind() {
    let kind = |bytes: &[u8]| load(&[bytes]).err().map(|error| error.kind());
    assert_eq!(kind(b"name,price\n"), Some(LoadErrorKind::UnknownFormat));
    assert_eq!(kind(b"JAVA PROFILE 1.0.2\0"), Some(LoadErrorKind::Unreadable));
    let link = text_of("share/g1-short.txt");
    assert_eq!(kind(&link.as_bytes()[..200]), Some(LoadErrorKind::BrokenLink));
}

#[test]
fn the_memory_reports_of_pods_with_one_pid_stay_apart() {
    let files = [1, 2, 3, 4].map(|pod| {
        let sizes = format!("reserved=900MB, committed={}MB", pod * 100);
        let text =
            format!("1:\n\nNative Memory Tracking:\n\nTotal: {sizes}\n\n-  Other ({sizes})\n");
        (format!("pods/web-{pod}/nmt.txt"), text)
    });
    let found = outcome(load_named(&files)).unwrap();
    assert_eq!(found["runs"].as_array().unwrap().len(), 4);
    assert_eq!(found["runs"][3]["label"], "web-4, pid 1");
    assert!(!found.to_string().contains("\"fired\""));
}

#[test]
fn files_in_two_folders_are_not_joined_on_a_guess() {
    let log = text_of(G1);
    let lines: Vec<_> = log.split_inclusive('\n').collect();
    let runs = |names: [&str; 2], second_from: usize| {
        let files = [(names[0], lines[..40].concat()), (names[1], lines[second_from..].concat())];
        outcome(load_named(&files)).unwrap()["runs"].as_array().unwrap().len()
    };
    assert_eq!(runs(["a/gc.log.0", "a/gc.log"], 80), 1);
    assert_eq!(runs(["a/gc.log", "b/gc.log"], 80), 2);
    assert_eq!(runs(["archive/gc.log.0", "logs/gc.log"], 30), 1);
}
