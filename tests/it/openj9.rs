//! OpenJ9's verbose GC logs, beyond what the fixtures' expected values hold.

use crate::support::{fixture_bytes, load, named, only_run, report};
use gclens::ReportOptions;
use serde_json::{Value, json};

fn gencon() -> String {
    String::from_utf8(fixture_bytes("openj9/gencon-unclosed.xml")).unwrap()
}

/// A file with one pause of 5 ms, which takes ten ids.
fn file(id: u32, time: &str, interval_ms: u32) -> String {
    format!("<verbosegc version=\"a\">\n{}</verbosegc>\n", pause(id, time, interval_ms))
}

fn pause(id: u32, time: &str, interval_ms: u32) -> String {
    let stamp = format!("timestamp=\"2026-10-25T{time}.000\"");
    format!(
        "<exclusive-start id=\"{id}\" {stamp} intervalms=\"{interval_ms}.000\"/>\n\
         <exclusive-end id=\"{}\" {stamp} durationms=\"5.000\"/>\n",
        id + 9
    )
}

fn report_of(files: &[&String]) -> Value {
    let files: Vec<_> = files.iter().map(|file| file.as_bytes()).collect();
    load(&files).unwrap().report(&ReportOptions::new()).to_json()
}

#[test]
fn a_failed_scavenge_and_its_global_collection_are_one_pause() {
    let run = only_run(gencon());
    let pause = &run["longest_pauses"][0];
    assert_eq!((&pause["kind"], &pause["cause"]), (&json!("Global"), &json!("allocation failure")));
    assert_eq!(
        (&pause["before_bytes"], &pause["after_bytes"]),
        (&json!(62 << 20), &json!(57 << 20))
    );
    let remarks = [
        "aborted collection due to insufficient free space",
        "copy-failed (tenure)",
        "percolate (failed tenure threshold reached)",
    ];
    assert_eq!(pause["remarks"], json!(remarks));
}

#[test]
fn arguments_are_decoded_and_private() {
    let run = only_run(gencon());
    let setting = named(&run["settings"], "-Dshop.name");
    assert_eq!((&setting["value"], &setting["private"]), (&json!("Salt & Pepper"), &json!(true)));
}

#[test]
fn line_breaks_do_not_matter() {
    let expected = only_run(gencon());
    for text in [gencon().replace('\n', ""), gencon().replace("\" ", "\"\n")] {
        let run = only_run(text);
        assert_eq!((&run["pauses"], &run["heap"]), (&expected["pauses"], &expected["heap"]));
    }
}

#[test]
fn a_killed_jvm_keeps_its_whole_pauses_and_the_next_is_another_run() {
    let text = gencon();
    let cut = text.rfind("durationms=\"10").unwrap() + "durationms=\"10".len();
    let report = report(text[..cut].to_owned() + &text);
    assert_eq!(report["runs"][0]["pauses"]["total_ms"], 40.0);
    assert_eq!(report["runs"][1]["pauses"]["total_ms"], 140.0);
    assert_eq!(report["warnings"].as_array().unwrap().len(), 1);
}

#[test]
fn rotated_files_are_one_run_and_a_missing_one_is_a_gap() {
    let [first, second, third] =
        [(2, "01:00:00"), (12, "01:00:10"), (22, "01:00:30")].map(|(id, time)| file(id, time, 0));
    let just_begun = "<verbosegc version=\"a\">\n".to_owned();
    let whole = report_of(&[&third, &just_begun, &first, &second]);
    assert_eq!(whole["runs"].as_array().unwrap().len(), 1);
    assert_eq!(whole["runs"][0]["time"]["running_ms"], 30_005.0);

    let holed = report_of(&[&third, &first]);
    assert_eq!(holed["runs"][0]["pauses"]["count"], 2);
    assert_eq!(holed["runs"][0]["time"]["running_ms"], 10.0);
    assert_eq!(holed["warnings"][0]["file"], "file-0");
}

#[test]
fn the_end_of_summer_time_does_not_turn_the_clock_back() {
    let run = only_run(
        pause(2, "02:59:50", 0) + &pause(12, "02:00:10", 20_000) + &pause(22, "02:00:20", 10_000),
    );
    assert_eq!(run["time"]["end_ms"], 30_005.0);
}

#[test]
fn a_header_alone_opens() {
    let text = gencon();
    let run = only_run(&text[..text.find("<exclusive-start").unwrap()]);
    assert_eq!((&run["collector"], &run["pauses"]["count"]), (&json!("gencon"), &json!(0)));
}
