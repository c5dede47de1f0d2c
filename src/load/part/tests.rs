use super::{Part, PartPlan, PartReader, made_up};
use crate::load::Loader;
use crate::testing::{self, files_in, seeded};
use proptest::prelude::*;
use std::collections::BTreeMap;
use std::io::Read;
use std::sync::LazyLock;

/// Real logs of each format and collector, at several levels of detail, and some made-up.
static LOGS: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let fixtures =
        ["hotspot", "hotspot-legacy", "v8", "spidermonkey", "android", "events", "findings"];
    let folders = fixtures.map(|name| format!("tests/fixtures/{name}"));
    let files = folders.iter().map(String::as_str).chain(["bench/seeds"]).flat_map(files_in);
    let old_jdk = files_in("bench/leaks/leaking").into_iter().filter(|it| it.0.contains("jdk8"));
    let unpacked = |(name, bytes): (String, Vec<u8>)| {
        let mut text = Vec::new();
        let is_packed = flate2::read::GzDecoder::new(&bytes[..]).read_to_end(&mut text).is_ok();
        (name, if is_packed { text } else { bytes })
    };
    (files.chain(old_jdk).map(unpacked).chain(made_up::logs()))
        .filter(|(_, text)| (30_000..400_000).contains(&text.len()))
        .filter(|(_, text)| format_of_parts(&text[..30_000]).is_some())
        .collect()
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

fn format_of_parts(head: &[u8]) -> Option<usize> {
    loader_of(head).members.files.format_of_parts()
}

/// A second copy of the file shows its fingerprint.
fn everything(mut loader: Loader, text: &[u8]) -> String {
    loader.begin_file("copy");
    loader.push(text);
    testing::everything(&loader.finish().unwrap())
}

fn parsed(text: &[u8], plan: PartPlan) -> Option<Part> {
    let [from, to, lead] = [plan.from, plan.to, plan.lead].map(|it| it as usize);
    let mut reader = PartReader::new(plan);
    [&text[..lead], &text[from - lead..to]].concat().chunks(5000).all(|it| reader.push(it));
    reader.finish()
}

/// Says how many parts were taken, of how many.
fn in_parts(text: &[u8], first: usize, length: usize, lead: usize) -> (Loader, (usize, usize)) {
    let mut loader = loader_of(&text[..first]);
    let (mut taken, mut from) = (0, first);
    while from + length <= text.len() {
        let to = from + length;
        let parse = |format| {
            let (from, to, lead) = (from as u64, to as u64, lead as u64);
            parsed(text, PartPlan { from, to, lead, format })
        };
        let part = loader.members.files.format_of_parts().and_then(parse);
        match part.is_some_and(|part| loader.append(part)) {
            true => taken += 1,
            false => _ = loader.push(&text[from..to]),
        }
        from = to;
    }
    loader.push(&text[from..]);
    (loader, (taken, (from - first) / length))
}

fn assert_same_in_parts(text: &[u8], first: usize, length: usize, lead: usize) -> (usize, usize) {
    let (loader, counts) = in_parts(text, first, length, lead);
    let (found, expected) = (everything(loader, text), everything(loader_of(text), text));
    found.lines().zip(expected.lines()).for_each(|(found, expected)| assert_eq!(found, expected));
    assert_eq!(found.len(), expected.len());
    counts
}

#[test]
fn most_parts_of_real_logs_are_taken() {
    let mut by_format = BTreeMap::<_, (usize, usize)>::new();
    // A stream may turn to other instruments later.
    for (name, text) in LOGS.iter().filter(|it| !it.0.ends_with("random.jsonl.gz")) {
        let format = loader_of(text).finish().unwrap().data.files[1].format.clone().unwrap();
        let has_long_records =
            ["hotspot-unified", "spidermonkey-text", "events"].contains(&&*format);
        let counts = match has_long_records {
            true => assert_same_in_parts(text, 20_001, 20_003, 20_000),
            false => assert_same_in_parts(text, 16_001, 6003, 6000),
        };
        println!("{name}: {counts:?}");
        let sums = by_format.entry(format).or_default();
        *sums = (sums.0 + counts.0, sums.1 + counts.1);
    }
    let is_good = |&(taken, all): &(usize, usize)| taken >= 3 && taken * 4 >= all * 3;
    assert!(by_format.len() == 10 && by_format.values().all(is_good), "{by_format:?}");
}

/// A parser that starts late is given the lines that nobody understood.
#[test]
fn a_part_keeps_the_lines_of_a_format_that_shows_only_later() {
    let pause = |number: usize| {
        format!("[{number}.000s][info][gc] GC({number}) Pause Young (Normal) 6M->2M(96M) 1.000ms\n")
    };
    let pauses = |numbers: std::ops::Range<usize>| numbers.map(pause).collect::<String>();
    let report = "Native Memory Tracking:\n\nTotal: reserved=9KB, committed=5KB\n";
    let text =
        ["[0.001s][info][gc] Using G1\n", &pauses(0..900), "4711:\n", &pauses(900..1800), report]
            .concat();
    assert_eq!(assert_same_in_parts(text.as_bytes(), 20_000, 50_000, 5000), (2, 2));
    assert!(everything(loader_of(text.as_bytes()), b"").contains("pid 4711"));
}

#[test]
fn a_part_may_begin_between_a_pause_and_its_stopped_time() {
    let stop = "Total time for which application threads were stopped: 0.0011 seconds";
    let pauses = String::from_utf8(made_up::jdk8(|_, uptime| uptime.to_owned())).unwrap();
    let with_stop =
        |pause: &str| format!("{pause}\n{}{stop}\n", &pause[..pause.find('[').unwrap()]);
    let text: String = pauses.lines().map(with_stop).collect();
    assert_eq!(assert_same_in_parts(text.as_bytes(), 16_001, 10_003, 4000), (12, 12));
}

/// Without dates, a file goes on from another if it is silent for no more than twice the longest silence.
#[test]
fn the_longest_silence_in_a_part_counts_for_the_next_file() {
    let text = made_up::jdk8(|_, uptime| uptime.to_owned());
    for (second, runs) in [(1100, 2), (1150, 3)] {
        let (mut loader, counts) = in_parts(&text, 8000, 40_000, 4000);
        loader.begin_file("next");
        loader.push(
            format!("{second}.500: [GC (Allocation Failure)  900K->100K(9000K), 0.0010 secs]\n")
                .as_bytes(),
        );
        assert_eq!((counts, loader.finish().unwrap().data.run_count()), ((1, 1), runs));
    }
}

/// From its first use on, every cycle has a count, if only 0.
#[test]
fn a_counter_that_a_reader_has_skipped_still_counts() {
    let text = String::from_utf8(made_up::events()).unwrap();
    let later = r#"{"ev": "slice_begin", "t": 2100,"#;
    let text =
        text.replace(later, &format!("{{\"ev\": \"count\", \"name\": \"new_chunk\"}}\n{later}"));
    assert_eq!(assert_same_in_parts(text.as_bytes(), 20_000, 50_000, 5000), (0, 4));
}

/// What may stand between two lines of a log.
const INTRUSIONS: [&str; 26] = [
    "",
    "the program's own line\n",
    "\0\0\0\0\0\0",
    "\u{1b}[31m",
    "java.lang.OutOfMemoryError: Java heap space\n",
    "[0.004s][info][gc] Using G1\n",
    "0.5: [GC (Allocation Failure)  5K->1K(9K), 0.0010 secs]\n",
    "2026-03-04T10:00:00.120+0000: 9999.5: [GC (System.gc())  5K->1K(9K), 0.0010 secs]\n",
    "fatal error: runtime: out of memory\n",
    "<--- Last few GCs --->\n",
    "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory\n",
    "<exclusive-start id=\"2\" timestamp=\"2026-03-04T11:00:00.120\" />\n",
    "<warning details=\"excessive gc activity\"\n",
    "[9.004s][info][gc] GC(4) Pause Young (Normal) 6M->1M(64M) 2.0xms\n",
    "gc 2 @0.512s 2%: 0.02+1.1+0.003 ms clock, 0.1+0.4/1.0/0.3+0.01 ms cpu, 4->4->0 MB, 4 MB goal, 4 P\n",
    "GC(T+0.001s) Max Pause: 2.0ms, Total Time: 3.0ms\n",
    "TOTALS\n",
    "  ---- Slice 9 ----\n",
    "MajorGC: PID Runtime Timestamp Reason States FSNR budget total mark\n",
    "{\"total_time\": 3.1, \"slices\": [\n",
    "{\"gclens\": 1}\n",
    "{\"ev\": \"count\", \"name\": \"new_chunk\"}\n",
    "{\"ev\": \"concurrent_begin\", \"t\": 5, \"id\": 7, \"name\": \"scan\"}\n",
    "{\"ev\": \"arena_begin\", \"id\": 7, \"name\": \"parser\"}\n",
    "[ 12-31 23:59:59.000   901:  901 I/app ]\n",
    "01-01 00:00:00.000   901   901 I art     : WaitForGcToComplete blocked for 7.1ms for cause Alloc\n",
];

proptest! {
    #![proptest_config(seeded(240))]

    #[test]
    fn no_result_depends_on_the_cuts(
        log in any::<prop::sample::Index>(),
        (lead, first, length) in (50..12_000usize, 12_000..30_000usize, 0..18_000usize),
        intrusion in prop::sample::select(&INTRUSIONS[..]),
        (place, has_returns) in (any::<prop::sample::Index>(), any::<bool>()),
    ) {
        let text = String::from_utf8_lossy(&log.get(&LOGS).1);
        let mut lines: Vec<_> = text.split_inclusive('\n').take(1200).collect();
        lines.insert(place.index(lines.len()), intrusion);
        let text = lines.concat().replace('\n', if has_returns { "\r\n" } else { "\n" });
        assert_same_in_parts(text.as_bytes(), first, lead + length, lead);
    }
}

#[test]
fn a_plan_covers_the_file_in_whole_blocks() {
    let text = &LOGS[0].1;
    let (mut loader, size) = (loader_of(&text[..32 << 10]), 100_000_000);
    assert!(loader.plan_parts(size, 1).is_empty() && loader.plan_parts(1 << 20, 4).is_empty());
    for readers in [2, 3, 64] {
        let plan = loader.plan_parts(size, readers);
        assert!(plan.len() as u64 >= readers && plan[0].from == 32 << 10);
        assert!(plan.windows(2).all(|pair| pair[0].to == pair[1].from));
        assert!(size - plan.last().unwrap().to < super::BLOCK_BYTES);
    }
}

#[test]
fn a_log_with_few_gc_lines_is_planned_once_they_have_shown() {
    let chatter = "06-03 09:12:43.504  2214  2214 I Feed    : bound 46 rows in 32ms\n".repeat(5000);
    let collection = |minute| {
        format!(
            "{chatter}06-03 09:{minute}:00.000  2214  2221 D dalvikvm: GC_FOR_ALLOC freed 2675K, 26% \
             free 8513K/11650K, paused {minute}ms, total 62ms\n"
        )
    };
    let text = (20..28).map(collection).collect::<String>().into_bytes();
    let (mut loader, mut offset) = (loader_of(b""), 0);
    while let head @ 1.. = loader.head_wanted(text.len() as u64, 2) as usize {
        loader.push(&text[offset..][..head]);
        offset += head;
    }
    for plan in loader.plan_parts(text.len() as u64, 2) {
        assert!(loader.append(parsed(&text, plan).unwrap()));
        offset = plan.to as usize;
    }
    assert!(offset > 2 << 20);
    loader.push(&text[offset..]);
    assert!(everything(loader, b"") == everything(loader_of(&text), b""));
}
