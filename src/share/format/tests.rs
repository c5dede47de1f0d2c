//! Payloads whose checksum is right and whose content is not.

use super::*;
use crate::analysis::View;
use crate::load::Loader;
use crate::render::runtime_form::WRITERS;
use crate::report::ReportOptions;
use crate::share::{self, Base, Length, Link, Request};
use crate::testing::seeded;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;
use std::sync::LazyLock;

const FIXTURES: [&str; 10] = [
    "hotspot/jdk17-serial-all.log",
    "hotspot/jdk21-zgc-generational.log",
    "v8/node20-leak-to-oom.log",
    "spidermonkey/js102-incremental-resets.log",
    "chakra/small.txt",
    "malloc/glibc217-series.xml",
    "openj9-freelist/boundaries.txt",
    "nmt/jdk17-g1-direct-leak-series.txt",
    "mmgc/write-after-delete.txt",
    "events/allocations.jsonl",
];

/// The content of each fixture, whole and reduced.
static CONTENTS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let contents = FIXTURES.iter().flat_map(|name| {
        let mut loader = Loader::new();
        loader.begin_file(name);
        loader.push(
            &std::fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR")))
                .unwrap(),
        );
        let (trace, request) = (loader.finish().unwrap(), Request::default());
        let writer = share::write::Writer::new(&trace.data, &request);
        [writer.whole(), writer.reduced(&[(0, &writer.original(0))], 12, 0, 0)].map(|fragment| {
            let text = fragment.unwrap().text;
            unpack(&text.as_bytes()["#r=".len()..]).unwrap().0
        })
    });
    contents.collect()
});

#[cfg(feature = "web")]
#[test]
fn no_number_in_a_fleet_or_in_requests_causes_a_panic() {
    use crate::chart::{Chart, RunIndex, Scene, Style, Theme};
    let mut loader = Loader::new();
    for pod in 1..4 {
        loader.begin_file(&format!("pod-{pod}/gc.log"));
        let line = |at| {
            format!(
                "[2026-03-04T12:00:0{at}.000+0000][{at}.000s][info][gc] GC({at}) Pause Young (Normal) 6M->2M(9M) {pod}00.000ms\n"
            )
        };
        loader.push([line(1), line(2)].concat().as_bytes());
    }
    loader.begin_file("requests.csv");
    loader.push(b"start_time,duration_ms,url\n2026-03-04T12:00:01.890Z,120,/a\n");
    let trace = loader.finish().unwrap();
    let request = Request { fleet: trace.fleet(), include_private: true, ..Request::default() };
    let text = share::write::Writer::new(&trace.data, &request).whole().unwrap().text;
    let (mut head, columns) = head_and_columns(&unpack(&text.as_bytes()["#r=".len()..]).unwrap().0);
    for row in head["fleet"]["rows"].as_array_mut().unwrap() {
        ["heap_line", "pause_line"].into_iter().for_each(|line| row[line] = json!([1]));
    }
    let style = Style {
        width: 400,
        theme: Theme::light(),
        clock: Default::default(),
        local_zero_ms: None,
        toggled: Vec::new(),
    };
    let charts: [Chart; 2] =
        serde_json::from_value(json!([{ "timeline": {} }, { "fleet": {} }])).unwrap();
    let (mut opened, options) = (0, ReportOptions::new());
    for (part, extreme) in ["fleet", "requests"].into_iter().flat_map(|it| {
        [json!(0), json!(i64::MIN), json!(i64::MAX), json!(u64::MAX)].map(|extreme| (it, extreme))
    }) {
        for at in 0.. {
            let (mut head, mut numbers) = (head.clone(), Vec::new());
            numbers_in(&mut head[part], &mut numbers);
            let Some(number) = numbers.into_iter().nth(at) else { break };
            *number = extreme.clone();
            let payload = pack(&[content_of(&head, columns.clone())], 0).unwrap();
            let Ok((data, shared)) = open(payload.as_bytes(), String::new()) else { continue };
            let (run, report, fleet) =
                (&data.outlines()[0], data.run_report(0, &options), shared.fleet.unwrap());
            assert!(!fleet.to_string().is_empty() && fleet.heat_table().is_some());
            let mut index = RunIndex::new(run, &options.selection);
            index.add_requests(run, &data.requests, &options.requests, &report);
            index.fleet = Some(fleet.into());
            let scene =
                Scene { run, selection: &options.selection, report: &report, index: &index };
            charts.iter().for_each(|chart| drop(chart.tip_at(&scene, &style, (200, 30))));
            opened += 1;
        }
    }
    assert!(opened > 50);
}

fn open_content(content: Vec<u8>) -> Result<Dataset, OpenError> {
    open(pack(&[content], 0).unwrap().as_bytes(), String::new()).map(|opened| opened.0)
}

fn head_and_columns(content: &[u8]) -> (Value, Vec<u8>) {
    let mut reader = ByteReader(content);
    (serde_json::from_slice(&read_json(&mut reader).unwrap()).unwrap(), reader.0.to_vec())
}

fn content_of(head: &Value, columns: Vec<u8>) -> Vec<u8> {
    let (streams, mut content) = (tree::write(head), vec![AS_TREE]);
    streams.iter().for_each(|stream| write_varint(&mut content, stream.len() as u64));
    [content, streams.concat(), columns].concat()
}

fn numbers_in<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Number(_) => found.push(value),
        Value::Array(items) => items.iter_mut().for_each(|item| numbers_in(item, found)),
        Value::Object(fields) => fields.values_mut().for_each(|field| numbers_in(field, found)),
        _ => {}
    }
}

fn extreme_number() -> impl Strategy<Value = Value> {
    let extremes = json!([
        0,
        1,
        -1,
        255,
        1e-300,
        1e300,
        -1e300,
        u32::MAX,
        1u64 << 60,
        i64::MAX,
        i64::MIN,
        u64::MAX
    ]);
    prop::sample::select(extremes.as_array().unwrap().clone())
}

/// Everything that the command and the page do with a trace.
fn use_fully(data: &Dataset) {
    let report = data.report(&ReportOptions::new(), &vec![Default::default(); data.run_count()]);
    assert!(!crate::base::json::to_text(&report).is_empty() && !report.to_string().is_empty());
    let request = Request::default();
    if let Ok(link) = Link::of(data, &request, &Base::default(), Length::Short) {
        assert!(link.url.len() <= 2000 && share::ticket(data, &request, &link).contains(&link.url));
    }
    let views: Vec<_> =
        data.outlines().iter().map(|run| View::new(run, &request.options.selection)).collect();
    for (_, writer) in WRITERS.iter().filter(|_| data.whole().is_some()) {
        let _ = writer(&views);
    }
    #[cfg(feature = "web")]
    draw_charts(&data.outlines()[0], &report.runs[0]);
}

#[cfg(feature = "web")]
fn draw_charts(run: &crate::model::Run, report: &crate::report::RunReport) {
    use crate::chart::{Chart, RunIndex, Scene, Style};
    let mut theme = json!({ "series": [1, 2, 3], "phases": [4] });
    for role in ["background", "text", "muted", "grid", "accent", "danger", "occupancy", "rest"] {
        theme[role] = json!(0);
    }
    let style: Style = serde_json::from_value(json!({ "width": 400, "theme": theme })).unwrap();
    let charts = json!([
        { "timeline": { "toggled_lanes": ["metaspace", "rates", "utilization"] } },
        { "overview": {} },
        { "pause-histogram": {} },
        { "mmu": {} },
        { "phases": {} },
        { "arenas": { "ranking": { "list": "live", "statistic": "total", "limit": 9, "size_title": "" } } },
        { "free-lists": { "kind": "histogram" } },
        { "free-lists": { "kind": "heat_map" } },
        { "free-lists": { "kind": "trend" } },
        { "native": { "series": 0 } },
        { "native": { "committed": 0 } },
        { "native": { "growth": [0, 1] } },
        { "allocations": { "flame": { "measure": "live_bytes", "zoom": "0", "search": "" } } },
        { "allocations": { "live": {} } },
        { "leak": {} },
        { "footprint": {} },
    ]);
    let selection = Default::default();
    let scene =
        Scene { run, selection: &selection, report, index: &RunIndex::new(run, &selection) };
    for chart in serde_json::from_value::<Vec<Chart>>(charts).unwrap() {
        assert!(chart.svg(&scene, &style, "").starts_with("<svg"));
        chart.tip_at(&scene, &style, (200, 60));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn changed_bytes_never_panic(which: Index, changes in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let mut content = which.get(&CONTENTS).clone();
        changes.iter().for_each(|(at, byte)| *at.get_mut(&mut content) = *byte);
        open_content(content).iter().for_each(use_fully);
    }

    #[test]
    fn extreme_numbers_never_panic(which: Index, changes in prop::collection::vec((any::<Index>(), extreme_number()), 1..3)) {
        let ((mut head, columns), mut numbers) = (head_and_columns(which.get::<Vec<u8>>(&CONTENTS)), Vec::new());
        numbers_in(&mut head, &mut numbers);
        changes.into_iter().for_each(|(at, number)| **at.get_mut(&mut numbers) = number);
        open_content(content_of(&head, columns)).iter().for_each(use_fully);
    }
}

#[test]
fn ids_and_times_that_no_trace_gives_are_refused() {
    let (whole, reduced) = (&CONTENTS[0], &CONTENTS[1]);
    let finding = json!({ "name": "a", "status": "fired", "title": "", "message": "" });
    let changes = [
        (whole, "/runs/0/phases/1", json!({ "name": "a", "parent": 1, "outside_pauses": false })),
        (whole, "/runs/0/classes", json!([])),
        (whole, "/runs/0/clock/span/end", json!(-1)),
        (whole, "/runs/0/tracks/0/rows", json!(100_000)),
        (reduced, "/frozen/0/longest_rows/0", json!(100_000)),
        (reduced, "/frozen/0/report", json!({ "findings": vec![finding; 501] })),
    ];
    for (content, pointer, value) in changes {
        let (mut head, columns) = head_and_columns(content);
        assert!(open_content(content_of(&head, columns.clone())).is_ok());
        *head.pointer_mut(pointer).unwrap() = value;
        assert_eq!(
            open_content(content_of(&head, columns)).err(),
            Some(OpenError::Invalid),
            "{pointer}"
        );
    }
}

#[test]
fn what_a_later_release_adds_is_skipped() {
    let (head, columns) = head_and_columns(&CONTENTS[0]);
    let report = |head: &Value| {
        let data = open_content(content_of(head, columns.clone())).unwrap();
        serde_json::to_value(data.run_report(0, &ReportOptions::new())).unwrap()
    };
    let known = report(&head);
    let mut wider = head.clone();
    for part in ["", "/runs/0", "/runs/0/body", "/runs/0/body/about", "/runs/0/classes/0"] {
        wider.pointer_mut(part).unwrap()["later"] = json!([{ "a": 1 }]);
    }
    assert_eq!(report(&wider), known);
    let mut tracks = head.clone();
    let later = json!({ "track": "later", "rows": 0, "measures": [], "phase_times": 0 });
    tracks["runs"][0]["tracks"].as_array_mut().unwrap().insert(0, later);
    let skipped = open_content(content_of(&tracks, [&[2; 6], &columns[..]].concat())).unwrap();
    assert_eq!(
        skipped.run_report(0, &ReportOptions::new()).pauses,
        open_content(CONTENTS[0].clone()).unwrap().run_report(0, &ReportOptions::new()).pauses
    );
    for name in ["/runs/0/body/runtime", "/runs/0/tracks/0/measures/0"] {
        let mut head = head.clone();
        *head.pointer_mut(name).unwrap() = json!("later");
        let report = report(&head);
        assert_eq!(report["pauses"], known["pauses"], "{name}");
        assert!(report["notes"].to_string().contains("A newer gclens"), "{name}");
    }
}

#[test]
fn a_small_payload_cannot_ask_for_much() {
    let mut body = Vec::new();
    write_varint(&mut body, 500 << 20);
    assert_eq!(
        open(envelope::seal(&body).as_bytes(), String::new()).err(),
        Some(OpenError::TooLarge)
    );

    let json = format!(r#"{{"runs":[{{"body":{{"cycles":[{}{{}}]}}}}]}}"#, "{},".repeat(400_000));
    let mut content = vec![AS_JSON];
    write_varint(&mut content, json.len() as u64);
    content.extend(json.bytes());
    assert_eq!(open_content(content).err(), Some(OpenError::TooLarge));
}

#[test]
fn content_that_packs_too_well_is_padded_until_it_opens() {
    let payload = pack(&[vec![0; 9 << 20]], 0).unwrap();
    assert_eq!(unpack(payload.as_bytes()).unwrap().0.len(), 9 << 20);
}

/// Between them these fill every part of a stored run.
#[test]
fn the_stored_form_is_as_before() {
    let heads = ["events/every-event.jsonl", "openj9/metronome.xml"].map(|name| {
        let mut loader = Loader::new();
        loader.begin_file(name);
        let path = format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
        loader.push(&std::fs::read(path).unwrap());
        let trace = loader.finish().unwrap();
        let request = Request { include_private: true, ..Request::default() };
        let link = share::write::Writer::new(&trace.data, &request).whole().unwrap().text;
        let payload = link["#r=".len()..].split('&').next().unwrap();
        let (head, columns) = head_and_columns(&unpack(payload.as_bytes()).unwrap().0);
        let runs = head["runs"].as_array().unwrap().iter();
        let parts = runs.flat_map(|run| run.as_object().unwrap()).flat_map(|(name, part)| {
            let inner = part.as_object().filter(|_| name == "body");
            inner.map_or(vec![(name, part)], |fields| fields.iter().collect())
        });
        let lines: String = parts.map(|(name, part)| format!("{name}: {part}\n")).collect();
        format!(
            "{lines}columns: {}\n",
            String::from_iter(columns.iter().map(|it| format!("{it:02x}")))
        )
    });
    insta::assert_snapshot!("stored-run", heads.join("\n"));
}
