use super::{PartPlan, PartReader};
use crate::load::Loader;
use crate::model::TrackId;
use crate::report::ReportOptions;
use crate::testing::seeded;
use proptest::prelude::*;
use std::io::Read;
use std::sync::LazyLock;

/// Real logs of each collector, at several levels of detail.
static LOGS: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let folders = ["bench/seeds", "tests/fixtures/hotspot", "tests/fixtures/findings"];
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = folders.iter().flat_map(|folder| root.join(folder).read_dir().unwrap());
    let mut logs: Vec<_> = (files.map(|file| file.unwrap().path()).filter(|path| path.is_file()))
        .map(|path| {
            let (bytes, mut text) = (std::fs::read(&path).unwrap(), Vec::new());
            let is_packed = flate2::read::GzDecoder::new(&bytes[..]).read_to_end(&mut text).is_ok();
            (path.display().to_string(), if is_packed { text } else { bytes })
        })
        .filter(|(_, text)| (40_000..400_000).contains(&text.len()))
        .filter(|(_, text)| loader_of(&text[..30_000]).members.files.takes_parts())
        .collect();
    logs.sort();
    logs
});

/// The file is the second, so that its id is not the one that a part has.
fn loader_of(text: &[u8]) -> Loader {
    let mut loader = Loader::new();
    loader.begin_file("earlier");
    loader.push(b"gc 1 @0.012s 2%: 0.02+1.1+0.003 ms clock, 0.1+0.4/1.0/0.3+0.01 ms cpu, 4->4->0 MB, 4 MB goal, 4 P\n");
    loader.begin_file("log");
    loader.push(text);
    loader
}

/// The report, every event and every name. A second copy of the file shows its fingerprint.
fn everything(mut loader: Loader, text: &[u8]) -> String {
    loader.begin_file("copy");
    loader.push(text);
    let trace = loader.finish().unwrap();
    let mut all = format!("{:#}\n", trace.report(&ReportOptions::new()).to_json());
    for run in trace.data.outlines() {
        let phases: Vec<_> = run.phases.all().iter().map(|it| (&it.name, it.parent)).collect();
        all +=
            &format!("{:?}\n{:?}\n{:?}\n{phases:?}\n", run.clock, run.metadata, run.classes.all());
        for track in TrackId::ALL.map(|id| run.track(id)) {
            track.for_each(0..track.len(), |event| all += &format!("{event:?}\n"));
        }
    }
    all
}

/// Says how many parts were taken, of how many.
fn assert_same_in_parts(text: &[u8], first: usize, length: usize, lead: usize) -> (usize, usize) {
    let mut loader = loader_of(&text[..first]);
    let (mut taken, mut from) = (0, first);
    while from + length <= text.len() {
        let to = from + length;
        let plan = PartPlan { from: from as u64, to: to as u64, lead: lead as u64 };
        let mut reader = PartReader::new(plan);
        [&text[..lead], &text[from - lead..to]].concat().chunks(5000).all(|it| reader.push(it));
        match reader.finish().is_some_and(|part| loader.append(part)) {
            true => taken += 1,
            false => _ = loader.push(&text[from..to]),
        }
        from = to;
    }
    loader.push(&text[from..]);
    let (found, expected) = (everything(loader, text), everything(loader_of(text), text));
    found.lines().zip(expected.lines()).for_each(|(found, expected)| assert_eq!(found, expected));
    assert_eq!(found.len(), expected.len());
    (taken, (from - first) / length)
}

#[test]
fn most_parts_of_real_logs_are_taken() {
    assert!(LOGS.len() >= 8, "only {} logs", LOGS.len());
    let (mut taken, mut all) = (0, 0);
    for (name, text) in LOGS.iter() {
        let counts = assert_same_in_parts(text, 20_001, 20_003, 20_000);
        println!("{name}: {counts:?}");
        (taken, all) = (taken + counts.0, all + counts.1);
    }
    assert!(taken * 4 >= all * 3, "{taken} of {all}");
}

/// What may stand between two lines of a log.
const INTRUSIONS: [&str; 8] = [
    "",
    "the program's own line\n",
    "\0\0\0\0\0\0",
    "\u{1b}[31m",
    "java.lang.OutOfMemoryError: Java heap space\n",
    "[0.004s][info][gc] Using G1\n",
    "[9.004s][info][gc] GC(4) Pause Young (Normal) 6M->1M(64M) 2.0xms\n",
    "gc 2 @0.512s 2%: 0.02+1.1+0.003 ms clock, 0.1+0.4/1.0/0.3+0.01 ms cpu, 4->4->0 MB, 4 MB goal, 4 P\n",
];

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn no_result_depends_on_the_cuts(
        log in any::<prop::sample::Index>(),
        (lead, first, length) in (50..12_000usize, 12_000..30_000usize, 12_000..30_000usize),
        intrusion in prop::sample::select(&INTRUSIONS[..]),
        (place, has_returns) in (any::<prop::sample::Index>(), any::<bool>()),
    ) {
        let text = String::from_utf8_lossy(&log.get(&LOGS).1);
        let mut lines: Vec<_> = text.split_inclusive('\n').take(1200).collect();
        lines.insert(place.index(lines.len()), intrusion);
        let text = lines.concat().replace('\n', if has_returns { "\r\n" } else { "\n" });
        assert_same_in_parts(text.as_bytes(), first, length, lead);
    }
}

#[test]
fn a_plan_covers_the_file_in_whole_blocks() {
    let text = &LOGS[0].1;
    let (loader, size) = (loader_of(&text[..32 << 10]), 100_000_000);
    assert!(loader.plan_parts(size, 1).is_empty() && loader.plan_parts(1 << 20, 4).is_empty());
    for readers in [2, 3, 64] {
        let plan = loader.plan_parts(size, readers);
        assert!(plan.len() as u64 >= readers && plan[0].from == 32 << 10);
        assert!(plan.windows(2).all(|pair| pair[0].to == pair[1].from));
        assert!(size - plan.last().unwrap().to < super::BLOCK_BYTES);
    }
}
