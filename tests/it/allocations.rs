//! Profiles of allocations by call stack: MMgc's, DHAT's and V8's.

use crate::support::{fixture_bytes, gclens, load, named, only_run, report, stdout_of};
use serde_json::{Value, json};

fn allocations(text: impl AsRef<[u8]>) -> Value {
    only_run(text)["allocations"].take()
}

/// Of a file that is cut, which must give a warning.
fn cut_allocations(text: impl AsRef<[u8]>) -> Value {
    let mut report = report(text);
    assert_ne!(report["warnings"], json!([]));
    report["runs"][0]["allocations"].take()
}

fn fixture_text(name: &str) -> String {
    String::from_utf8(fixture_bytes(name)).unwrap()
}

#[test]
fn a_grouped_dump_drills_down_to_stacks() {
    let profile = allocations(fixture_bytes("mmgc/small.txt"));
    let category =
        named(&named(&profile["packages"], "render::")["categories"], "Font cache - glyphs");
    // Four times the average, which is closer than the "1 kb" beside it.
    assert_eq!(category["live_bytes"], 4 * 426);
    assert_eq!(category["sites"][0]["stack"][1], "RunFrames (player.cpp:46)");
    assert_eq!((&profile["accuracy"], &profile["site_count"]), (&json!("rounded"), &Value::Null));
}

#[test]
fn the_linux_ports_garbage_line_numbers_are_dropped() {
    let profile = allocations(fixture_bytes("mmgc/linux-mangled.txt"));
    let outermost = profile["sites"][0]["stack"].as_array().unwrap().last().unwrap();
    assert_eq!(outermost, "_start (./player)");
}

#[test]
fn a_write_after_delete_has_both_stacks() {
    let write = &allocations(fixture_bytes("mmgc/write-after-delete.txt"))["writes_after_free"][0];
    assert_eq!(write["allocated_by"][0], "OpenStream (player.cpp:48)");
    assert_eq!(write["freed_by"][0], "CloseStream (player.cpp:47)");
}

#[test]
fn an_overrun_has_its_stack_and_no_figures() {
    let profile = allocations("Memory overwrite detected\n\n\t\t\tf(a.cpp:3) - 0x10\n");
    assert_eq!(profile, json!({"overruns": [{"allocated_by": ["f (a.cpp:3)"]}]}));
}

fn without_growth(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_growth).collect(),
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(name, _)| *name != "grown_bytes");
            kept.map(|(name, value)| (name.clone(), without_growth(value))).collect()
        }
        other => other.clone(),
    }
}

#[test]
fn the_last_dump_wins_even_on_the_line_of_the_one_before() {
    for last in ["simple", "by-total", "small"] {
        let last = fixture_text(&format!("mmgc/{last}.txt"));
        for first in ["simple", "by-total", "small"] {
            let both = fixture_text(&format!("mmgc/{first}.txt")) + &last;
            let [both, alone] = [&both, &last].map(allocations);
            for field in
                ["live_bytes", "live_count", "total_bytes", "site_count", "accuracy", "packages"]
            {
                assert_eq!(without_growth(&both[field]), alone[field], "{field} after {first}");
            }
        }
    }
}

#[test]
fn a_cut_dump_is_a_bound_and_never_a_wrong_row() {
    let simple = fixture_text("mmgc/simple.txt");
    let headless = cut_allocations(&simple[simple.find("80 b -").unwrap()..]);
    assert_eq!(
        json!([headless["live_count"], headless["accuracy"]]),
        json!([2796 - 105, "lower_bound"])
    );
    assert_eq!(cut_allocations(&simple[..1000])["accuracy"], "lower_bound");
    assert_eq!(
        cut_allocations(&fixture_text("mmgc/by-total.txt")[3..])["total_bytes"],
        454_000 - 176_128
    );

    let small = fixture_text("mmgc/small.txt");
    let grouped = cut_allocations(&small[small.find("decode - 52.9%").unwrap()..]);
    assert_eq!(
        json!([grouped["packages"][0]["name"], grouped["live_bytes"]]),
        json!(["MMgc::", null])
    );
}

#[test]
fn written_dumps_read_back() {
    for (name, flat) in [("write-after-delete", false), ("simple", true), ("by-total", true)] {
        let name = format!("mmgc/{name}.txt");
        let mut args = vec!["report", "--as", "mmgc-profile", &name];
        args.extend(flat.then_some("--flat"));
        let (read_back, original) =
            (allocations(stdout_of(&args)), allocations(fixture_bytes(&name)));
        for key in ["live_bytes", "live_count", "total_bytes", "site_count", "writes_after_free"] {
            assert_eq!(read_back[key], original[key], "{name}: {key}");
        }
    }
}

#[test]
fn a_dump_is_not_written_from_figures_that_the_trace_lacks() {
    let output = gclens(&["report", "--as", "mmgc-profile", "v8-heapprofile/node20.heapprofile"]);
    assert_eq!(output.status.code(), Some(2));
}

#[test]
fn a_dhat_site_is_named_after_the_caller_of_the_library() {
    let profile = allocations(fixture_bytes("dhat/rust-heap.json"));
    let site = named(&profile["sites"], "wordcount::words");
    assert_eq!(site["stack"][0], "wordcount::words (app/src/main.rs:12)");
    assert_eq!(only_run(fixture_bytes("dhat/rust-heap.json"))["settings"][0]["private"], true);
}

#[test]
fn dhat_sums_are_exact_once_the_sites_are_complete() {
    let text = fixture_text("dhat/valgrind-small.json");
    let nameless = cut_allocations(&text[..text.find("\"ftbl\"").unwrap()]);
    assert_eq!(json!([nameless["total_bytes"], nameless["accuracy"]]), json!([381_750, null]));
    assert_eq!(cut_allocations(&text[..2000])["accuracy"], "lower_bound");
}

#[test]
fn dhat_modes_without_allocations_give_none() {
    assert_eq!(cut_allocations(fixture_bytes("dhat/rust-ad-hoc.json")), Value::Null);
    assert!(load(&[br#"{"dhatFileVersion":1,"mode":"heap"}"#]).is_err());
    let refusal = load(&[br#"{"dhatFileVersion":null,"mode":"heap"}"#]).err().unwrap();
    assert!(refusal.to_string().contains("dhatFileVersion is not 2"), "{refusal}");
}

#[test]
fn a_heap_profile_may_be_thousands_deep_with_its_keys_in_any_order() {
    let frame = r#""callFrame":{"functionName":"","url":"a.js","lineNumber":0}"#;
    let (opening, closing) = (r#"{"children":["#, format!(r#"],"selfSize":2,{frame}}}"#));
    let tree = opening.repeat(4_000) + &closing.repeat(4_000);
    let profile = allocations(format!(r#"{{"profile":{{"head":{tree}}}}}"#));
    assert_eq!(json!([profile["live_bytes"], profile["site_count"]]), json!([8_000, 4_000]));
    assert_eq!(profile["sites"][1]["stack"], json!(["(anonymous) (a.js:1)"]));
    assert_eq!(json!([profile["accuracy"], profile["live_count"]]), json!(["sampled", null]));
}

#[test]
fn a_size_cut_between_its_digits_is_left_out() {
    let profile = cut_allocations(r#"{"head":{"selfSize":16,"children":[{"selfSize":79"#);
    assert_eq!(profile["live_bytes"], 16);
}
