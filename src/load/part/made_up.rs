//! Logs with what the real ones among the fixtures are too short for.

pub fn logs() -> Vec<(String, Vec<u8>)> {
    let logs = [
        ("go", go()),
        ("openj9", openj9()),
        ("v8", v8()),
        ("timer", timer_log()),
        ("statistics", statistics()),
        ("events", events()),
        (
            "logcat",
            logcat(|date, pid, text| format!("{date} {pid:5} {pid:5} I app     : {text}\n")),
        ),
        ("long", logcat(|date, pid, text| format!("[ {date} {pid:5}:{pid:5} I/app ]\n{text}\n\n"))),
        ("drifting", jdk8(|date, uptime| format!("{date}: {uptime}"))),
        ("dates alone", jdk8(|date, _| date.to_owned())),
    ];
    logs.map(|(name, text)| (name.to_owned(), text)).into()
}

/// A pause each second, but for a minute's silence. The dates gain 30 ms a second.
pub fn jdk8(stamp: fn(&str, &str) -> String) -> Vec<u8> {
    let pause = |second: usize| {
        let ms = 1030 * second;
        let date =
            format!("2026-03-04T10:{:02}:{:02}.{:03}+0000", ms / 60_000, ms / 1000 % 60, ms % 1000);
        let stamp = stamp(&date, &format!("{second}.500"));
        format!("{stamp}: [GC (Allocation Failure)  {}K->100K(9000K), 0.0010 secs]\n", 200 + second)
    };
    (1..500).chain(560..1000).map(pause).collect::<String>().into()
}

/// Two rare phases, which some parts meet in the other order.
fn v8() -> Vec<u8> {
    let pause = |number: usize| {
        let phases = match number {
            100 => "sweep=0.1 ",
            300 | 500 => "mark=0.2 ",
            310 | 510 => "mark=0.2 sweep=0.1 ",
            _ => "",
        };
        format!(
            "[7:0x5f20] {number}00 ms: pause=0.5 mutator=99.5 gc=s {phases}scavenge=0.21 total_size_before=9000 total_size_after={number}\n"
        )
    };
    (1..700).map(pause).collect::<String>().into()
}

/// Amid the program's own lines.
fn go() -> Vec<u8> {
    let cycle = |number: usize| {
        let before = ["", "GC forced\n", "served a request\n\n"][number % 3];
        format!(
            "{before}gc {number} @{number}.512s 2%: 0.0{number}+1.1+0.003 ms clock, \
             0.1+0.4/1.0/0.3+0.01 ms cpu, 4->{number}->0 MB, 4 MB goal, 4 P\n"
        )
    };
    (1..600).map(cycle).collect::<String>().into()
}

/// Every ninth pause is global, and ends marking that began two pauses earlier.
fn openj9() -> Vec<u8> {
    let pause = |number: usize| {
        let stamp =
            format!(r#"timestamp="2026-03-04T10:{:02}:{:02}.120""#, number / 60, number % 60);
        let (id, kind) = (10 * number + 2, if number % 9 == 8 { "global" } else { "scavenge" });
        let kickoff = if number % 9 == 6 {
            format!("<concurrent-kickoff {stamp} />\n")
        } else {
            String::new()
        };
        format!(
            r#"{kickoff}<exclusive-start id="{id}" {stamp} intervalms="1000.0" />
<gc-start type="{kind}"><mem-info free="{number}" total="900" /></gc-start>
<gc-op type="mark" timems="1.{number}" />
<gc-end type="{kind}"
  durationms="4.750"><mem-info free="700" total="900" /></gc-end>
<exclusive-end id="{}" {stamp} durationms="5.{number}" />

"#,
            id + 7
        )
    };
    ["<verbosegc version=\"1\">\n".to_owned(), (0..300).map(pause).collect()].concat().into()
}

/// In the old form. Every fifth cycle hides a slice, and starts a rounding before the last one's end.
fn timer_log() -> Vec<u8> {
    let cycle = |number: usize| {
        let (start, last, end) = match number % 5 {
            0 => (format!("{}.400", number - 1), 2, 9),
            _ => (format!("{number}.000"), 1, 400),
        };
        format!(
            "GC(T+{start}s) Max Pause: 2.0ms, Total Time: {}.0ms, Allocated: {number}MB
    Slice: 0, Pause: 2.0 (When: 0.0ms, Reason: API): Mark: 0.5ms
    Slice: {last}, Pause: 1.0 (When: {end}.6ms, Reason: INTER_SLICE_GC): Sweep: 0.7ms
    Totals: Mark: 0.9ms, Sweep: 0.7ms
",
            2 + last
        )
    };
    (1..900).map(cycle).collect::<String>().into()
}

fn statistics() -> Vec<u8> {
    let cycle = |number: usize| {
        let start = 1_400_597_228_000_000 + 500_000 * number as u64;
        let slice = format!(
            r#"{{"slice": 0, "start_timestamp": {start}, "end_timestamp": {}, "times": {{"mark": 1.1}}}}"#,
            start + 3000 + number as u64
        );
        format!(
            r#"{{"total_time": 3.1, "mmu_50ms": 93, "slices": [{slice}], "totals": {{"mark": 1.1}}}}"#
        ) + "\n"
    };
    (1..400).map(cycle).collect::<String>().into()
}

/// Cycles of three slices, with concurrent work between the first two.
pub fn events() -> Vec<u8> {
    let slice = |number: usize| {
        let between = [
            format!(r#""concurrent_begin", "t": {number}7, "name": "mark""#),
            format!(r#""concurrent_end", "t": {number}7"#),
            format!(r#""heap", "t": {number}7, "used": {number}000"#),
        ];
        let events = [
            r#""count", "name": "minor_gc""#,
            &format!(r#""slice_begin", "t": {number}0, "reason": "full""#),
            &format!(r#""phase_begin", "t": {number}1, "name": "sweep""#),
            &format!(r#""scc", "index": {}, "ms": 0.{number}"#, number % 2),
            &format!(r#""slice_end", "t": {number}3, "more": {}"#, number % 3 < 2),
            &between[number % 3],
        ];
        events.map(|event| format!("{{\"ev\": {event}}}\n")).concat()
    };
    ["{\"gclens\": 1}\n".to_owned(), (3..900).map(slice).collect()].concat().into()
}

/// Apps start all through it, and take the pids of earlier ones.
fn logcat(line: fn(&str, usize, &str) -> String) -> Vec<u8> {
    let second = |number: usize| {
        let (date, pid) =
            (format!("06-03 09:{:02}:{:02}.660", number / 60, number % 60), 900 + number / 50 % 7);
        let text = match number % 4 {
            _ if number.is_multiple_of(50) => {
                format!("Start proc {pid}:org.example.app{number}/u0a1")
            }
            3 => format!(
                "GC_CONCURRENT freed {number}K, 26% free 8513K/11650K, paused 1ms+13ms, total 62ms"
            ),
            _ => "the app's own line".to_owned(),
        };
        line(&date, pid, &text)
    };
    (0..1200).map(second).collect::<String>().into()
}
