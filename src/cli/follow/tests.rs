use super::*;
use crate::load::{Follower, Loader};
use crate::report::ReportOptions;
use crate::trace::Trace;
use proptest::prelude::*;
use serde_json::Value;
use std::fs::{self, File};
use std::io::Write;

#[derive(Clone, Copy, Debug)]
enum Step {
    Write(u64),
    /// Half a line, whose rest comes with the next step.
    Tear,
    Rename,
    CopyAndTruncate,
    Restart,
    Look,
}

/// A JVM that writes its log, and what it has written in all.
struct Writer {
    path: PathBuf,
    written: String,
    torn: String,
    starts: u64,
    collections: u64,
    rotations: u64,
}

impl Writer {
    fn new(path: PathBuf) -> Self {
        File::create(&path).unwrap();
        Self {
            path,
            written: String::new(),
            torn: String::new(),
            starts: 0,
            collections: 0,
            rotations: 0,
        }
    }

    fn put(&mut self, text: &str) {
        File::options()
            .append(true)
            .create(true)
            .open(&self.path)
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
        self.written += text;
    }

    fn line(&mut self) -> String {
        let (number, hour) = (self.collections, self.starts);
        self.collections += 1;
        format!(
            "[2026-03-04T{hour:02}:{:02}:{:02}.000+0000][{number}.000s][info][gc] GC({number}) Pause Young (Normal) (G1 Evacuation Pause) 60M->20M(128M) {}.000ms\n",
            number / 60,
            number % 60,
            1 + number % 7
        )
    }

    /// Times of change tell the order of files, and the clock may be coarser than these steps.
    fn rotated(&mut self, make: impl Fn(&Path, &Path)) {
        self.rotations += 1;
        let to = self.path.with_extension(format!("log.{}", self.rotations));
        make(&self.path, &to);
        let time = std::time::UNIX_EPOCH + Duration::from_secs(self.rotations);
        File::options().append(true).open(to).unwrap().set_modified(time).unwrap();
        File::create(&self.path).unwrap();
    }

    fn take(&mut self, step: Step) {
        if !matches!(step, Step::Look) {
            let rest = std::mem::take(&mut self.torn);
            self.put(&rest);
        }
        match step {
            Step::Write(count) => {
                let lines: String = (0..count).map(|_| self.line()).collect();
                self.put(&lines);
            }
            Step::Tear => {
                let mut line = self.line();
                self.torn = line.split_off(line.len() - 5);
                self.put(&line);
            }
            Step::Rename => self.rotated(|from, to| fs::rename(from, to).unwrap()),
            Step::CopyAndTruncate => self.rotated(|from, to| _ = fs::copy(from, to).unwrap()),
            Step::Restart => {
                self.take(Step::Rename);
                (self.starts, self.collections) = (self.starts + 1, 0);
            }
            Step::Look => {}
        }
    }
}

/// What the page does.
#[derive(Default)]
struct Reader {
    follower: Follower,
    offsets: Vec<u64>,
}

impl Reader {
    fn catch_up(&mut self, followed: &Followed) -> Vec<Value> {
        let (mut spool, mut buffer) = (followed.spool(), [0; 1000]);
        for index in 0..spool.pieces.len() {
            let log = spool.pieces[index].log;
            if index == self.offsets.len() {
                self.follower.begin_file(log, &spool.pieces[index].name, false);
                self.offsets.push(0);
            }
            while let count @ 1.. = spool.read(index, self.offsets[index], &mut buffer).unwrap() {
                self.follower.push(log, &buffer[..count]);
                self.offsets[index] += count as u64;
            }
        }
        pauses(self.follower.snapshot().ok())
    }
}

fn pauses(trace: Option<Trace>) -> Vec<Value> {
    let report = trace.map(|it| it.report(&ReportOptions::new()).to_json()).unwrap_or_default();
    let runs = report["runs"].as_array().into_iter().flatten();
    runs.map(|run| serde_json::json!([run["pauses"], run["mmu"]])).collect()
}

fn reported(text: &str) -> Vec<Value> {
    let mut loader = Loader::new();
    loader.begin_file("whole");
    loader.push(&text.as_bytes()[..text.rfind('\n').map_or(0, |end| end + 1)]);
    pauses(loader.finish().ok())
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn the_figures_are_always_those_of_all_that_was_written(steps in prop::collection::vec(prop_oneof![
        3 => (1..60u64).prop_map(Step::Write),
        1 => prop::sample::select(vec![Step::Tear, Step::Rename, Step::CopyAndTruncate, Step::Restart]),
        1 => prop::sample::select(vec![Step::Rename, Step::CopyAndTruncate]),
        2 => Just(Step::Look),
    ], 1..20)) {
        let folder = tempfile::tempdir().unwrap();
        let mut writer = Writer::new(folder.path().join("gc.log"));
        let (followed, mut tail) = (Followed::new(1).unwrap(), Tail::new(0, vec![writer.path.clone()]));
        let mut reader = Reader::default();
        for step in steps.into_iter().chain([Step::Look]) {
            writer.take(step);
            if let Step::Look = step {
                tail.look(&followed).unwrap();
                prop_assert_eq!(reader.catch_up(&followed), reported(&writer.written));
            }
        }
    }
}

#[test]
fn two_logs_grow_side_by_side_and_nothing_else_is_read() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.log.9"), "not asked for\n").unwrap();
    let mut writers = ["a.log", "b.log"].map(|name| Writer::new(folder.path().join(name)));
    let mut tails = [0, 1].map(|log| Tail::new(log, vec![writers[log].path.clone()]));
    let (followed, mut reader) = (Followed::new(2).unwrap(), Reader::default());
    for round in 1..4 {
        fs::write(folder.path().join("a.log.secret"), "x".repeat(round)).unwrap();
        for (writer, tail) in writers.iter_mut().zip(&mut tails) {
            writer.take(Step::Write(round as u64));
            tail.look(&followed).unwrap();
        }
        let expected: Vec<_> = writers.iter().flat_map(|it| reported(&it.written)).collect();
        assert_eq!(reader.catch_up(&followed), expected);
    }
    assert_eq!(followed.spool().pieces.len(), 2);
}

#[test]
fn a_file_that_is_moved_away_or_emptied_loses_no_line() {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = Writer::new(folder.path().join("gc.log"));
    let (followed, mut tail) = (Followed::new(1).unwrap(), Tail::new(0, vec![writer.path.clone()]));
    let mut write = |count, then: &dyn Fn(&Path)| {
        writer.take(Step::Write(count));
        then(&writer.path);
        tail.look(&followed).unwrap();
        writer.written.clone()
    };
    write(5, &|_| {});
    write(5, &|path| fs::rename(path, path.with_file_name("old")).unwrap());
    write(50, &|_| {});
    write(0, &|path| drop(File::create(path)));
    let written = write(5, &|_| {});
    assert_eq!(Reader::default().catch_up(&followed), reported(&written));
}
