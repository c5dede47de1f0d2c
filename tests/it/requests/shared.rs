//! Requests in links, tickets and comparisons.

use super::{G1_LOG, shop};
use crate::support::{named, stdout_of};
use serde_json::Value;

const G1: [&str; 5] = [G1_LOG, "--requests", "requests/shop-g1.jtl.gz", "--slow", "100ms"];
const ADVISED: [&str; 2] =
    ["findings/jdk17-g1-shop-advised.log.gz", "requests/shop-g1-advised.jtl.gz"];

fn json(args: &[&str]) -> Value {
    serde_json::from_str(&stdout_of(args)).unwrap()
}

fn linked(link_flags: &[&str], report_flags: &[&str]) -> Value {
    let link = stdout_of(&[&["link"], &G1[..], link_flags].concat());
    json(&[&["report", "--json", link.trim()], report_flags].concat())["runs"][0].take()
}

#[test]
fn a_whole_link_has_every_request_and_their_labels_only_if_asked() {
    let own = &shop("g1", &[])["requests"];
    assert_eq!(&linked(&["--detailed", "--include-private"], &[])["requests"], own);
    let public = linked(&["--detailed"], &["--slow", "300ms"]);
    assert_eq!(public["requests"]["slow_count"], shop_with_slow("300ms"));
    assert!(own.to_string().contains("/search") && !public.to_string().contains("/search"));
}

fn shop_with_slow(slow: &str) -> Value {
    json(&[&["report", "--json"], &G1[..4], &[slow]].concat())["runs"][0]["requests"]["slow_count"]
        .take()
}

#[test]
fn a_short_link_has_the_figures_and_the_slowest_few() {
    let (own, short) = (&shop("g1", &[])["requests"], &linked(&[], &[])["requests"]);
    for name in
        ["count", "p99_ms", "slow_count", "slow_in_pauses", "p99_without_pauses_ms", "message"]
    {
        assert_eq!(short[name], own[name], "{name}");
    }
    assert_eq!(short["slowest"][1]["duration_ms"], own["slowest"][1]["duration_ms"]);
    assert!(short["slowest"][0]["label"].is_null());
}

#[test]
fn a_ticket_says_so_when_gc_is_not_the_cause() {
    let ticket = stdout_of(&[
        "report",
        "--markdown",
        ADVISED[0],
        "--requests",
        ADVISED[1],
        "--slow",
        "100ms",
    ]);
    assert!(ticket.contains("**Requests:** GC is not the cause"), "{ticket}");
    assert!(!ticket.contains("/search"));
}

#[test]
fn a_comparison_counts_the_stopped_requests_only_at_one_threshold() {
    let compared = |slow: &[&str]| {
        let files = [
            "compare",
            "--json",
            G1_LOG,
            ADVISED[0],
            "--baseline-requests",
            G1[2],
            "--requests",
            ADVISED[1],
        ];
        json(&[&files, slow].concat())["figures"].take()
    };
    let figures = compared(&["--slow", "100ms"]);
    let sides =
        |name| ["baseline", "current"].map(|side| named(&figures, name)[side].as_f64().unwrap());
    assert_eq!([sides("request_p99_ms"), sides("slow_in_gc")], [[325.0, 275.0], [38.0, 0.0]]);
    assert_eq!(named(&figures, "slow_in_gc")["reading"], "lower");
    assert_eq!(named(&compared(&[]), "slow_in_gc")["reading"], "not-comparable");
}
