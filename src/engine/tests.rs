//! Requests as the page makes them.

use super::Session;
use serde_json::{Value, json};

fn ask(session: &mut Session, request: Value) -> Result<Value, String> {
    let reply = session.answer(serde_json::from_value(request).unwrap());
    reply.map(|text| serde_json::from_str(&text).unwrap()).map_err(|error| error.to_string())
}

fn opened(bytes: &[u8]) -> Session {
    let mut session = Session::default();
    ask(&mut session, json!({ "begin_file": "trace" })).unwrap();
    session.push(bytes);
    ask(&mut session, json!({ "finish": null })).unwrap();
    ask(&mut session, json!({ "select": { "run": 0, "view": {} } })).unwrap();
    session
}

fn three_pauses() -> Session {
    opened(
        b"[1.010s][info][gc] GC(0) Pause Young (Normal) 6M->2M(96M) 10.000ms
[2.030s][info][gc,start] GC(1) Pause Full (System.gc())
[2.030s][info][gc,phases] GC(1) Phase 1: Mark live objects 20.000ms
[2.030s][info][gc] GC(1) Pause Full (System.gc()) 8M->1M(96M) 30.000ms
[3.020s][info][gc] GC(2) Pause Young (Normal) 7M->3M(96M) 20.000ms\n",
    )
}

/// The text of one column.
fn column(session: &mut Session, title: &str, mut request: Value) -> Vec<String> {
    (request["first"], request["count"]) = (json!(0), json!(9));
    let table = ask(session, json!({ "table": request })).unwrap();
    let index =
        table["columns"].as_array().unwrap().iter().position(|it| it["title"] == title).unwrap();
    table["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["cells"][index][0].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_part_goes_from_one_worker_to_another_as_bytes() {
    let line = |number: usize| {
        format!("[{number}.000s][info][gc] GC({number}) Pause Young (Normal) 6M->2M(96M) 1.000ms\n")
    };
    let (text, mut session) = ((1..=40_000).map(line).collect::<String>(), Session::default());
    let (text, mut offset) = (text.as_bytes(), crate::load::part::HEAD_BYTES as usize);
    ask(&mut session, json!({ "begin_file": "trace" })).unwrap();
    session.push(&text[..offset]);
    let plan = ask(&mut session, json!({ "plan_parts": [text.len(), 4] })).unwrap();
    for part in plan["parts"].as_array().unwrap() {
        let [from, to, lead] =
            ["from", "to", "lead"].map(|key| part[key].as_u64().unwrap() as usize);
        let mut job = super::parts::PartJob::new(serde_json::from_value(part.clone()).unwrap());
        assert!(job.push(&text[..lead]) && job.push(&text[from - lead..to]));
        assert!(session.append_part(&job.finish().unwrap()));
        offset = to;
    }
    assert!(offset > 2 << 20 && !session.append_part(b"no part"));
    session.push(&text[offset..]);
    assert!(session.checksums[0].holds(1 << 20, &text[1 << 20..][..64 << 10]));
    let overview = ask(&mut session, json!({ "finish": null })).unwrap();
    assert_eq!(overview["runs"][0]["listed_pauses"], 40_000);
    assert_eq!(overview["files"][0]["understood_lines"], 40_000);
}

#[test]
fn a_file_goes_from_one_worker_to_another_as_bytes() {
    let line = |number: usize| {
        format!("[{number}.000s][info][gc] GC({number}) Pause Young (Normal) 6M->2M(96M) 1.000ms\n")
    };
    let (text, mut session) = ((1..=5000).map(line).collect::<String>(), Session::default());
    let turn = ask(&mut session, json!({ "next_turn": null })).unwrap();
    let parse = |size: usize, cores: usize| {
        let plan = json!({ "turn": turn, "later": 0, "name": "gc.log", "is_in_folder": false, "size": size, "cores": cores });
        let mut job = super::apart::FileJob::new(serde_json::from_value(plan).unwrap());
        text.as_bytes().chunks(50_000).all(|chunk| job.push(chunk));
        job.finish()
    };
    // A large file is left to be cut, where there are cores for its parts.
    assert!(parse(1 << 30, 4).is_none() && parse(1 << 30, 2).is_some());
    let parsed = parse(text.len(), 4).unwrap();
    assert!(!session.adopt_file(&parsed[..parsed.len() - 1]) && session.adopt_file(&parsed));
    assert!(!session.adopt_file(&parsed), "its turn is over");
    assert!(session.checksums[0].holds(5 << 16, &text.as_bytes()[5 << 16..]));
    let overview = ask(&mut session, json!({ "finish": null })).unwrap();
    assert_eq!(overview["runs"][0]["listed_pauses"], 5000);
}

#[test]
fn a_link_opens_without_the_loader_as_it_does_with_it() {
    let mut session = three_pauses();
    ask(&mut session, json!({ "select": { "run": 0, "view": {} } })).unwrap();
    let request =
        json!({ "link": { "base": "https://example.com/", "include_private": false, "view": {} } });
    let link = ask(&mut session, request).unwrap()["url"].as_str().unwrap().to_owned();
    for (text, is_whole) in [(&link[..], true), (&link[..link.len() - 9], false)] {
        let mut loading = Session::default();
        ask(&mut loading, json!({ "begin_file": "link" })).unwrap();
        loading.push(text.as_bytes());
        let opened = ask(&mut Session::default(), json!({ "open_link": ["link", text] }));
        assert_eq!(opened.is_ok(), is_whole);
        assert_eq!(
            format!("{opened:?}"),
            format!("{:?}", ask(&mut loading, json!({ "finish": null })))
        );
    }
    assert!(ask(&mut session, json!({ "open_link": ["link", "no link"] })).unwrap().is_null());
}

#[test]
fn figures_and_tables_follow_the_selection() {
    let mut session = three_pauses();
    let view = ask(&mut session, json!({ "parse_view": "from=1500&hide-kind=Full" })).unwrap();
    let figures =
        &ask(&mut session, json!({ "select": { "run": 0, "view": view } })).unwrap()["figures"];
    assert_eq!(
        (&figures[1]["path"], &figures[1]["text"]),
        (&json!("pauses.total_ms"), &json!("20 ms"))
    );
    assert_eq!(
        column(&mut session, "Kind", json!({ "table": { "report": "pause-kinds" } })),
        ["Young"]
    );
}

#[test]
fn tables_sort_and_trees_fold() {
    let mut session = three_pauses();
    for table in [json!("longest_pauses"), json!({ "pauses": {} })] {
        let request = json!({ "table": table, "sort": { "column": 1, "descending": false } });
        assert_eq!(column(&mut session, "Start", request), ["1.000 s", "3.000 s", "2.000 s"]);
    }
    let mut phases = |toggled: &[&str]| {
        column(
            &mut session,
            "Phase",
            json!({ "table": { "phase_tree": { "outside_pauses": false } }, "toggled": toggled }),
        )
        .len()
    };
    assert_eq!([phases(&[]), phases(&["Pause Full"])], [3, 2]);
}

#[test]
fn a_goal_is_typed_as_in_the_command() {
    let goal = |text: &str| ask(&mut Session::default(), json!({ "parse_goal": text }));
    assert_eq!([goal("1s"), goal("50")], [Ok(json!(1000.0)), Ok(json!(50.0))]);
    assert!(goal("soon").unwrap_err().contains("not a pause goal"));
}

#[test]
fn a_shortened_report_refuses_what_needs_every_row() {
    let line = |at: u64| {
        format!(
            "[{at}.5s][info][gc] GC({at}) Pause Young (Normal) 6M->2M(96M) {}.5ms\n",
            at * at % 97
        )
    };
    let mut session = opened((0..9000).map(line).collect::<String>().as_bytes());
    assert_eq!(
        ask(&mut session, json!({ "worst_windows": [100, null] }))
            .unwrap()
            .as_array()
            .unwrap()
            .len(),
        10
    );
    let link =
        ask(&mut session, json!({ "link": { "view": {}, "include_private": false } })).unwrap();
    let mut received = opened(link["url"].as_str().unwrap().as_bytes());
    assert!(
        ask(&mut received, json!({ "worst_windows": [100, null] }))
            .unwrap_err()
            .contains("needs every row")
    );
}

#[test]
fn the_lane_of_many_requests_keeps_the_longest_at_any_zoom() {
    let pause = |at: u64| {
        format!(
            "[2001-09-09T01:47:{at:02}.000+0000][{at}.000s][info][gc] GC({at}) Pause Young (Normal) 6M->2M(96M) 1.000ms\n"
        )
    };
    let mut session = Session::default();
    ask(&mut session, json!({ "begin_file": "gc.log" })).unwrap();
    session.push((1..50).map(pause).collect::<String>().as_bytes());
    ask(&mut session, json!({ "begin_file": "requests.csv" })).unwrap();
    let request =
        |at: u64| format!("{},{}\n", 1_000_000_021_000 + at, if at == 20_500 { 90 } else { 3 });
    session.push(
        format!("start_time,duration_ms\n{}", (0..40_000).map(request).collect::<String>())
            .as_bytes(),
    );
    ask(&mut session, json!({ "finish": null })).unwrap();
    ask(&mut session, json!({ "select": { "run": 0, "view": {} } })).unwrap();
    let scene = session.scene().unwrap();
    for [start, end] in
        [[0, 49_000], [21_400, 21_600]].map(|it| it.map(crate::base::Nanos::from_millis))
    {
        let parts =
            scene.index.requests().unwrap().longest(crate::base::Interval { start, end }, 500);
        let longest = parts.iter().flatten().flatten().max().unwrap();
        assert_eq!([longest.start.millis(), longest.duration.millis()], [21_500.0, 90.0]);
    }
    let during = ask(&mut session, json!({ "ask": { "requests_during": ["pauses", 9] } })).unwrap();
    assert_eq!(during, "5 requests were under way.");
}
