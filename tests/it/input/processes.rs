//! Each line goes to its own process's run, however the logs were cut, mixed and ordered.

use super::{
    G1, GO, date, figures, outcome, pause_line, pauses_of_runs, seeded, text_of, warnings,
};
use crate::support::{load_named, report, stdout_of};

const DAY_MS: u64 = 86_400_000;

/// Four pauses, whose length is the JVM's number.
fn lines_of(jvm: u64, born_ms: u64) -> Vec<String> {
    (0..4).map(|number| pause_line(born_ms, 2000 * (number + 1), number, jvm)).collect()
}

fn each_whole(jvms: u64) -> Vec<(u64, u64)> {
    (1..=jvms).map(|jvm| (4, jvm)).collect()
}

#[test]
fn shuffled_rotated_files_of_many_replicas_give_one_run_each() {
    let mut random = seeded();
    for separator in ["/", "-"] {
        let mut files = Vec::new();
        for jvm in 1..=450 {
            let (lines, cut) = (lines_of(jvm, 1000 * jvm), 1 + random(3) as usize);
            files.push((format!("pod-{jvm}{separator}gc.log.0"), lines[..cut].concat()));
            files.push((format!("pod-{jvm}{separator}gc.log"), lines[cut..].concat()));
        }
        files.sort_by_cached_key(|_| random(u64::MAX));
        assert_eq!(pauses_of_runs(&outcome(load_named(&files)).unwrap()), each_whole(450));
    }
}

#[test]
fn any_number_of_interleaved_writers_give_one_run_each() {
    let mut random = seeded();
    let forms: [fn(u64, &str) -> String; 6] = [
        |jvm, line| format!("[pod/web-x{jvm:x}/app] {line}"),
        |jvm, line| format!("web-{jvm} | {line}"),
        |jvm, line| format!("Mar 04 10:00:00 web-{jvm} java[1]: {line}"),
        |jvm, line| line.replace("[info]", &format!("[{jvm}][info]")),
        |jvm, line| line.replace("[info]", &format!("[{jvm}][9{jvm}][info]")),
        |jvm, line| line.replace("[info]", &format!("[web-{jvm}][1][info]")),
    ];
    for (form, jvms) in forms.iter().flat_map(|form| [(form, 2), (form, 120)]) {
        let (mut text, mut order) = (String::new(), Vec::from_iter(1..=jvms));
        for turn in 0..4 {
            order.sort_by_cached_key(|_| random(u64::MAX));
            text.extend(order.iter().map(|&jvm| form(jvm, &lines_of(jvm, 0)[turn])));
        }
        assert_eq!(pauses_of_runs(&report(text)), each_whole(jvms), "{}", form(1, "[info]"));
    }
}

#[test]
fn the_threads_of_one_jvm_are_one_run() {
    let with_thread = |line: &str| {
        let thread = if line.contains("Pause") { 7 } else { 8 + line.len() % 3 };
        line.replacen("s][", &format!("s][{thread}]["), 1) + "\n"
    };
    let text: String = text_of(G1).lines().map(with_thread).collect();
    assert_eq!(figures(&report(text)), figures(&report(text_of(G1))));
}

#[test]
fn old_replicas_of_one_rollout_stay_apart() {
    let file = |jvm: u64| {
        let uptime = 10 * DAY_MS + 3_000_000 * jvm;
        let line = |n| pause_line(10_000 * jvm, uptime + 2000 * n, 50_000 * jvm + n, jvm);
        (format!("pod-{jvm}/gc.log"), (0..4).map(line).collect::<String>())
    };
    let found = outcome(load_named(&[file(1), file(2)])).unwrap();
    assert_eq!(pauses_of_runs(&found), each_whole(2));
}

#[test]
fn missing_files_are_one_warning() {
    let file = |n: u64| (format!("gc.log.{n}"), pause_line(0, 20_000 * n, 10 * n, 5));
    let found = outcome(load_named(&Vec::from_iter((1..=30).map(file)))).unwrap();
    assert_eq!((warnings(&found).len(), &found["warnings"][0]["count"]), (1, &29.into()));
}

#[test]
fn two_runtimes_in_one_file_are_two_runs() {
    let found = report(text_of(G1) + &text_of(GO));
    for (index, trace) in [G1, GO].into_iter().enumerate() {
        assert_eq!(figures(&found)[index], figures(&report(text_of(trace)))[0]);
    }
    let beside_document = report(text_of(GO) + &text_of("openj9/gencon-unclosed.xml"));
    assert!(warnings(&beside_document)[0].contains("another runtime's trace begins here"));
}

#[test]
fn a_log_listed_newest_first_reads_as_it_was_written() {
    for trace in [G1, GO, "hotspot-legacy/jdk8-parallel-details.log", "v8/node20-leak-to-oom.log"] {
        let text = text_of(trace);
        let found = report(text.lines().rev().flat_map(|line| [line, "\n"]).collect::<String>());
        assert_eq!(
            warnings(&found),
            ["file-0: its newest line comes first, so it was read in reverse"]
        );
        assert_eq!(found["runs"].as_array().unwrap().len(), 1, "{trace}");
        assert_eq!(found["runs"][0]["pauses"], report(text)["runs"][0]["pauses"], "{trace}");
    }
}

#[test]
fn the_columns_of_an_export_name_the_writer() {
    let mut text = "_raw,_time,host\n".to_owned();
    for jvm in 1..=2 {
        for rows in lines_of(jvm, 0).chunks(2) {
            text += &format!(
                "\"say \"\"a,b\"\"\n{}\",{},web-{jvm}\n",
                rows.concat().trim_end(),
                date(0)
            );
        }
    }
    let found = report(text);
    assert_eq!(pauses_of_runs(&found), each_whole(2));
    assert_eq!(found["runs"][1]["label"], "web-2");
}

#[test]
fn numbered_snapshots_are_read_in_the_order_of_their_numbers() {
    let file = |n: u64| {
        let sizes = format!("reserved={n}MB, committed={n}MB");
        let text = format!(
            "812:\n\nNative Memory Tracking:\n\nTotal: {sizes}\n\n-    Other ({sizes})\n\n"
        );
        (format!("nmt-{n}.txt"), text)
    };
    let runs = |order: [u64; 3]| figures(&outcome(load_named(&order.map(file))).unwrap());
    assert_eq!(runs([10, 11, 9]), runs([9, 10, 11]));
    assert_ne!(runs([11, 10, 9]), runs([9, 10, 11]));
}

#[test]
fn the_rotated_files_of_a_go_program_are_one_run() {
    let text = text_of(GO);
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let (first, second) = lines.split_at(lines.len() / 2);
    let found = outcome(load_named(&[("b", second.concat()), ("a", first.concat())])).unwrap();
    assert_eq!(figures(&found), figures(&report(&text)));
}

#[test]
fn files_can_be_kept_apart_and_each_run_names_its_own() {
    let files = ["gc.log.0", "gc.log.1", "gc.log.2.current"];
    let printed =
        stdout_of(&["report", "--json", "--no-join", "hotspot-legacy/rotation-flags-grow"]);
    let found: serde_json::Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(
        Vec::from_iter(found["runs"].as_array().unwrap().iter().map(|run| &run["source"])),
        files
    );
}
