//! The same requests in each layout give the same answer, or a message that names what is open.

use super::{beside, shop_requests, status};
use jiff::Timestamp;

const START: [&str; 2] = ["--requests-stamp", "start"];

fn text(heading: &str, line: impl Fn(i64, i64) -> String) -> String {
    let lines = shop_requests().into_iter().map(|(start, took)| line(start, took) + "\n");
    heading.to_owned() + &lines.collect::<String>()
}

fn at(ms: i64, spelling: &str) -> String {
    Timestamp::from_millisecond(ms).unwrap().strftime(spelling).to_string()
}

fn iso(ms: i64) -> String {
    at(ms, "%FT%T%.3fZ")
}

fn seconds(ms: i64) -> String {
    format!("{}.{:03}", ms / 1000, ms % 1000)
}

fn access(stamp_ms: i64, rest: &str) -> String {
    format!(
        "10.0.0.1 - - [{}] \"GET /a?key=secret HTTP/1.1\" 200 12{rest}",
        at(stamp_ms, "%d/%b/%Y:%T +0000")
    )
}

#[track_caller]
fn assert_read(text: &str, flags: &[&str], title: &str) {
    let requests = &beside(text, flags).unwrap()["requests"];
    let figures = ["count", "slow_count", "slow_in_pauses"].map(|it| requests[it].as_u64());
    assert_eq!(figures, [2400, 129, 38].map(Some), "{requests}");
    assert!(requests["readings"][0].as_str().unwrap().contains(title), "{requests}");
    assert!(!requests.to_string().contains("secret"));
}

#[track_caller]
fn assert_refused(text: &str, flags: &[&str], words: &str) {
    let complaint = beside(text, flags).unwrap_err();
    assert!(complaint.contains(words), "{complaint}");
}

#[test]
fn jmeter() {
    let heading = "timeStamp,elapsed,label,responseMessage,success,Latency\n";
    assert_read(
        &text(heading, |start, took| format!("{start},{took},a,\"two\nlines, quoted\",true,1")),
        &[],
        "JMeter",
    );
    assert_read(
        &text("", |start, took| format!("{start},{took},a,200,OK,T 1-1,text,true")),
        &[],
        "JMeter",
    );
    let xml = |start, took| {
        format!(
            "<httpSample t=\"{took}\" lt=\"1\" ts=\"{start}\" lb=\"a\">\n  <httpSample t=\"1\" ts=\"{start}\"/>\n</httpSample>"
        )
    };
    assert_read(&text("<?xml version=\"1.0\"?>\n<testResults>\n", xml), &[], "JMeter");
}

#[test]
fn k6() {
    let rows = |start, took| {
        format!("http_reqs,{0},1.000000,a\nhttp_req_duration,{0},{took}.000000,a", start + took)
    };
    assert_read(&text("metric_name,timestamp,metric_value,name\n", rows), &[], "k6");
    let point = |metric: &str, end, value| {
        format!(
            r#"{{"metric":"{metric}","type":"Point","data":{{"time":"{}","value":{value},"tags":{{"name":"a"}}}}}}"#,
            iso(end)
        )
    };
    let points = |start, took| {
        point("http_reqs", start + took, 1) + "\n" + &point("http_req_duration", start + took, took)
    };
    let heading = "{\"type\":\"Metric\",\"data\":{\"name\":\"http_req_duration\"},\"metric\":\"http_req_duration\"}\n";
    assert_read(&text(heading, points), &[], "k6");
}

#[test]
fn gatling_and_vegeta() {
    let heading = "RUN\tShop\tshop\t1798220255000\t \t3.9.5\nUSER\tShop\tSTART\t1798220255000\n";
    assert_read(
        &text(heading, |start, took| format!("REQUEST\t\ta\t{start}\t{}\tOK\t ", start + took)),
        &[],
        "Gatling",
    );
    assert_read(
        &text("", |start, took| format!("{start}000000,204,{took}000000,0,0,,,,1,GET,http://a/,")),
        &[],
        "vegeta",
    );
    let json = |start, took| {
        format!(
            r#"{{"attack":"","seq":1,"timestamp":"{}","latency":{}}}"#,
            iso(start),
            took * 1_000_000
        )
    };
    assert_read(&text("", json), &[], "vegeta");
}

#[test]
fn access_logs() {
    let envoy = |start, took| {
        format!("[{}] \"GET /a HTTP/2\" 200 - via_upstream - \"-\" 0 12 {took} 1 \"-\"", iso(start))
    };
    assert_read(&text("", envoy), &[], "Envoy");
    let nginx = |start, took| {
        access(
            start + took,
            &format!(
                " \"-\" \"Bot/1.000 \\\"x\\\"\" rt={} {}",
                seconds(took),
                seconds(start + took)
            ),
        )
    };
    assert_read(&text("", nginx), &[], "nginx");
    let apache = text("", |start, took| {
        format!("::1 - - [{}] \"GET /a HTTP/1.1\" 204 - {took}000", iso(start))
    });
    assert_read(&apache, &[START[0], START[1], "--requests-unit", "us"], "microseconds");
    assert_refused(&apache, &START, "--requests-unit");
    assert_refused(&text("", |start, _| access(start, " \"-\" \"curl\"")), &[], "$request_time");
}

#[test]
fn whole_seconds_give_only_a_bound() {
    let run =
        beside(&text("", |start, took| access(start + took, &format!(" {}", seconds(took)))), &[])
            .unwrap();
    assert_eq!(status(&run), "cannot-tell");
    assert!(run["requests"]["slow_in_pauses"].is_null());
    assert!((38..=129).contains(&run["requests"]["slow_in_gc_at_most"].as_u64().unwrap()));
}

#[test]
fn tables_as_spreadsheets_save_them() {
    let german = |start, took| {
        format!(
            "{};{}\r\n;",
            at(start, "%d.%m.%Y %T%.3f").rsplit_once('.').map(|(a, b)| format!("{a},{b}")).unwrap(),
            seconds(took).replace('.', ",")
        )
    };
    assert_read(
        &text("\u{feff}Load test;\r\nsep=;\r\nSTART TIME;Duration (s)\r\n", german),
        &[],
        "in seconds",
    );
    let american = |start, took| {
        format!("{}\t{}\t{took} ms", at(start, "%m/%d/%Y"), at(start, "%I:%M:%S%.3f %p"))
    };
    assert_read(&text("Date\tTime\tLatency\n", american), &START, "name no zone");
    let ends = |start, took| format!("\"{}\",\"{}\"", iso(start), iso(start + took));
    assert_read(&text("started_at,finished_at\n", ends), &[], "a start and an end");
    let json = |start, took| {
        format!(
            r#"{{"msg":"up"}}{}{{"ts":{},"http":{{"durationMs":{took}}}}}"#,
            '\n',
            seconds(start)
        )
    };
    assert_read(&text("", json), &START, "JSON lines");
}

#[test]
fn what_is_ambiguous_is_named() {
    let table = |row: &str| format!("start_time;duration_ms\n{row}\n");
    assert_refused("time,duration_ms\n1798220255305,5\n", &[], "--requests-stamp");
    assert_refused(&table("1,79822E+12;5"), &[], "a spreadsheet has rounded");
    assert_refused(&table("01/02/2026 10:00:00;5"), &[], "the day or the month");
    assert_refused(&table("1798220255305;1.234"), &[], "thousands");
    assert_refused(
        &table("1798220255305;5\n\"1798220255305;5\n1798220255305;5"),
        &[],
        "never closed",
    );
    assert_refused(&table("12.5;5"), &[], ":2: the time is no date");
    assert_refused("hello\n", &[], "no known file of requests");
}

#[test]
fn a_row_that_cannot_be_read_is_counted_with_its_line() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "timeStamp,elapsed\n1798220255305,5\n1798220255305,-\n1798220255305\n")
        .unwrap();
    let report =
        super::stdout_of(&["report", super::G1_LOG, "--requests", file.path().to_str().unwrap()]);
    assert!(report.contains(":3: some requests are left out: 2 lines"), "{report}");
}
