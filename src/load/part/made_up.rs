//! Logs with what the real ones among the fixtures are too short for.

pub fn logs() -> Vec<(String, Vec<u8>)> {
    let logs = [
        ("go", go()),
        ("openj9", openj9()),
        ("v8", v8()),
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
