//! `gclens report`: ranges, errors and the readable summary.

use crate::support::{command, gclens, project_path, stdout_of};
use serde_json::Value;

const UPTIME_ONLY: &str = "\
[0.005s][info][gc] Using Serial
[30.000s][info][gc] GC(0) Pause Young (Allocation Failure) 10M->2M(64M) 10.000ms
[100.000s][info][gc] GC(1) Pause Young (Allocation Failure) 12M->4M(64M) 20.000ms
[200.000s][info][gc] GC(2) Pause Full (System.gc()) 14M->1M(32M) 400.000ms
";
const ACROSS_MIDNIGHT: &str = "\
[2026-03-04T23:59:00.005+0100][0.005s][info][gc] Using Serial
[2026-03-04T23:59:30.000+0100][30.000s][info][gc] GC(0) Pause Young (Allocation Failure) 10M->2M(64M) 10.000ms
[2026-03-05T00:00:40.000+0100][100.000s][info][gc] GC(1) Pause Young (Allocation Failure) 12M->4M(64M) 20.000ms
[2026-03-05T00:02:20.000+0100][200.000s][info][gc] GC(2) Pause Full (System.gc()) 14M->1M(32M) 400.000ms
";
const NO_CLOCK: &str = "[info][gc] GC(0) Pause Young (Allocation Failure) 10M->2M(64M) 10.000ms\n";

/// What the command prints, or its complaint, which must come with exit code 2.
fn report(log: &str, flags: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("gc.log"), log).unwrap();
    let mut command = command();
    command.current_dir(&folder).args(["report", "gc.log"]).args(flags.split_whitespace());
    let output = command.output().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(2) => Err(String::from_utf8(output.stderr).unwrap()),
        other => panic!("{flags}: exit code {other:?}"),
    }
}

/// The pause total of each run.
fn totals_ms(log: &str, flags: &str) -> Vec<f64> {
    let json: Value =
        serde_json::from_str(&report(log, &format!("--json {flags}")).unwrap()).unwrap();
    let runs = json["runs"].as_array().unwrap().iter();
    runs.map(|run| run["pauses"]["total_ms"].as_f64().unwrap()).collect()
}

#[test]
fn a_range_takes_milliseconds_durations_and_clock_times() {
    for (flags, total_ms) in [
        ("--from 29990 --to 99980", 10.0),
        ("--from 90s", 420.0),
        ("--from -5 --to 1m50s", 30.0),
        ("--from 23:50 --to 00:01", 30.0),
        ("--from 00:00:39.980", 420.0),
        ("--from 23:01Z", 400.0),
        ("--to 2026-03-05T00:00", 10.0),
    ] {
        assert_eq!(totals_ms(ACROSS_MIDNIGHT, flags), [total_ms], "{flags}");
    }
    assert_eq!(totals_ms(UPTIME_ONLY, "--start 14:00 --from 14:03"), [400.0]);
}

#[test]
fn a_clock_time_is_found_in_each_run() {
    let restarted = ACROSS_MIDNIGHT.to_owned()
        + &ACROSS_MIDNIGHT.replace("04T23:59", "05T01:59").replace("05T00:", "05T02:");
    assert_eq!(totals_ms(&restarted, "--from 00:02 --to 02:00"), [400.0, 10.0]);
}

#[test]
fn wrong_usage_is_named() {
    for (log, flags, complaint) in [
        (UPTIME_ONLY, "--from noon", "\"noon\" is not a time"),
        (UPTIME_ONLY, "--from 2m --to 90s", "--from 2m is after --to 90s"),
        (ACROSS_MIDNIGHT, "--from 00:02 --to 00:01", "is after"),
        (UPTIME_ONLY, "--from 14:03", "--start"),
        (UPTIME_ONLY, "--start 90s", "\"90s\" is not a clock time"),
        (NO_CLOCK, "--to 5", "no timestamps"),
        (UPTIME_ONLY, "--mmu 10,0", "\"0\" is not a window"),
        (UPTIME_ONLY, "--mmu NaN", "\"NaN\" is not a window"),
        (UPTIME_ONLY, "--mmu -5", "\"-5\" is not a window"),
    ] {
        let error = report(log, flags).unwrap_err();
        assert!(error.contains(complaint), "{flags}: {error}");
    }
}

#[test]
fn an_empty_range_says_so() {
    assert!(report(UPTIME_ONLY, "--from 1h").unwrap().contains("The range is empty"));
    assert!(report(UPTIME_ONLY, "--from 40s --to 50s").unwrap().contains("No pause starts in"));
}

#[test]
fn json_starts_with_the_version_and_a_run_with_its_format() {
    let text = report(UPTIME_ONLY, "--json").unwrap().replace([' ', '\n'], "");
    assert!(
        text.starts_with(r#"{"version":1,"#) && text.contains(r#""runs":[{"format":"#),
        "{text}"
    );
}

#[test]
fn the_summary_tells_time_by_the_traces_clock() {
    let text = report(ACROSS_MIDNIGHT, "").unwrap();
    let span = "2026-03-04 23:59:00 to 2026-03-05 00:02:20 +01:00, 3 min 20 s";
    assert_eq!(text.lines().nth(1), Some(span));
    assert!(text.contains("400 ms  00:02:19.600  Full"), "{text}");
}

#[test]
fn the_summary_of_hundreds_of_runs_stays_short_and_shows_the_worst() {
    let run = |longest_ms| UPTIME_ONLY.replace("400.000ms", &format!("{longest_ms}.000ms"));
    let text = report(&(401..=700).map(run).collect::<String>(), "").unwrap();
    assert!(text.starts_with("300 runs\n") && text.contains("Run 300 of 300: "), "{text}");
    assert!(text.lines().count() < 200, "{text}");
}

#[test]
fn report_is_the_default_command_but_a_misspelt_one_is_refused() {
    let log = "compare/young256m.log";
    assert_eq!(stdout_of(&[log]), stdout_of(&["report", log]));
    assert_eq!(stdout_of(&["--json", log]), stdout_of(&["report", log, "--json"]));
    let misspelt = gclens(&["chek", log]);
    assert_eq!(misspelt.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&misspelt.stderr).contains("'check'"));
}

#[test]
fn completions_and_man_pages_know_the_flags() {
    assert!(stdout_of(&["completions", "bash"]).contains("--requests-stamp"));
    let folder = tempfile::tempdir().unwrap();
    stdout_of(&["man", folder.path().join("man1").to_str().unwrap()]);
    let page = |name: &str| std::fs::read_to_string(folder.path().join("man1").join(name)).unwrap();
    assert!(page("gclens.1").contains(r"gclens\-check(1)"));
    assert!(page("gclens-check.1").contains(r"\-\-min\-mmu"));
}

#[test]
fn every_chart_is_saved_as_svg() {
    for (sample, charts) in [
        ("jdk21-g1-leak.log.gz", &["timeline", "pause-histogram", "mmu", "phases", "leak"][..]),
        ("chakra-three-threads.txt.gz", &["arenas"]),
        ("openj9-free-lists.txt.gz", &["free-lists"]),
        ("nmt-series.txt.gz", &["native", "footprint"]),
        ("mmgc.txt.gz", &["allocations"]),
    ] {
        let path = project_path("www/samples").join(sample);
        for chart in charts {
            let svg = stdout_of(&[
                path.to_str().unwrap(),
                "--svg",
                "-",
                "--chart",
                chart,
                "--title",
                "<a> & b",
            ]);
            let mut reader = quick_xml::Reader::from_str(&svg);
            let events = std::iter::repeat_with(|| reader.read_event().unwrap());
            assert!(
                events.take_while(|it| *it != quick_xml::events::Event::Eof).count() > 30,
                "{chart}"
            );
            assert!(svg.contains("&lt;a&gt; &amp; b: "), "{chart}");
        }
    }
    assert!(
        report(UPTIME_ONLY, "--svg - --chart flame")
            .unwrap_err()
            .contains("this run has: timeline")
    );
    assert!(report(UPTIME_ONLY, "--png gc.log").unwrap_err().contains("one of the inputs"));
    assert!(gclens(&["compare/young256m.log", "--png", "-"]).stdout.starts_with(b"\x89PNG"));
}

#[test]
fn a_title_travels_in_a_link_and_leads_each_output() {
    let log = "compare/young256m.log";
    let link = stdout_of(&["link", log, "--title", "After the fix"]);
    assert!(stdout_of(&[link.trim()]).starts_with("After the fix\n"));
    assert!(stdout_of(&[link.trim(), "--json"]).contains(r#""title": "After the fix""#));
    for command in [&["report", log][..], &["compare", log, log]] {
        let text = stdout_of(&[command, &["--markdown", "--title", "After the fix"]].concat());
        assert!(text.lines().next().unwrap().contains("After the fix"), "{text}");
    }
}
