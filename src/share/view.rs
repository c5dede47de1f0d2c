//! The view parameters that follow a payload. The page reads them in `www/app/view.js`.

use crate::model::TrackId;
use crate::report::ReportOptions;
use std::fmt::Write;

/// Those that a link writes by itself. Any other only says how the page shows the report.
const OWN: [&str; 11] = [
    "r",
    "run",
    "event",
    "from",
    "to",
    "hide-kind",
    "hide-cause",
    "count",
    "goal",
    "limit",
    "resident",
];

/// What a link's parameters ask of the figures.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct LinkView {
    /// From 0.
    pub run: Option<usize>,
    pub event: Option<(TrackId, usize)>,
    pub options: ReportOptions,
    /// The other parameters, as they are written.
    pub display: String,
}

const TRACKS: [(TrackId, &str); 5] = [
    (TrackId::Pauses, "pauses"),
    (TrackId::Concurrent, "concurrent"),
    (TrackId::Stalls, "stalls"),
    (TrackId::Safepoints, "safepoints"),
    (TrackId::Notices, "notices"),
];

impl LinkView {
    /// What makes no sense is dropped, as the page drops it.
    pub fn parse(parameters: &str) -> Self {
        let mut view = Self::default();
        for (name, value) in parameters.split('&').filter_map(|part| part.split_once('=')) {
            match OWN.contains(&name) {
                true => view.set(name, decode(value)),
                false => add(&mut view.display, &encode(&decode(name)), &decode(value)),
            }
        }
        let selection = &mut view.options.selection;
        selection.to_ms = selection.to_ms.filter(|&to| Some(to) >= selection.from_ms);
        view
    }

    fn set(&mut self, name: &str, value: String) {
        let number = |least: f64| value.parse().ok().filter(|it| (least..=1e15).contains(it));
        let ordinal = |text: &str| text.parse::<usize>().ok()?.checked_sub(1);
        let (options, bytes) = (&mut self.options, number(1.0).map(|it| it.round() as u64));
        match (name, value.as_str()) {
            ("run", _) => self.run = ordinal(&value),
            ("event", _) => {
                let (track, position) = value.split_once('.').unwrap_or_default();
                let track = TRACKS.iter().find(|known| known.1 == track);
                self.event = track.map(|known| known.0).zip(ordinal(position));
            }
            ("from", _) => options.selection.from_ms = number(-1e15),
            ("to", _) => options.selection.to_ms = number(-1e15),
            ("hide-kind", _) => options.selection.hidden_kinds.push(value),
            ("hide-cause", _) => options.selection.hidden_causes.push(value),
            ("count", "stalls") => options.selection.count_stalls = true,
            ("count", "safepoints") => options.selection.count_safepoints = true,
            ("goal", _) => options.pause_goal_ms = number(1e-3),
            ("limit", _) => options.limit_bytes = bytes,
            ("resident", _) => options.resident_bytes = bytes,
            _ => {}
        }
    }

    /// Each parameter with its leading `&`.
    pub fn format(&self) -> String {
        let (mut out, options, selection) = (String::new(), &self.options, &self.options.selection);
        let numbers = [
            ("run", self.run.map(|run| run as f64 + 1.0)),
            ("from", selection.from_ms),
            ("to", selection.to_ms),
            ("goal", options.pause_goal_ms),
            ("limit", options.limit_bytes.map(|bytes| bytes as f64)),
            ("resident", options.resident_bytes.map(|bytes| bytes as f64)),
        ];
        for (name, number) in numbers {
            number.inspect(|number| add(&mut out, name, &number.to_string()));
        }
        for (track, name) in TRACKS {
            let event = self.event.filter(|event| event.0 == track);
            event.inspect(|(_, row)| add(&mut out, "event", &format!("{name}.{}", row + 1)));
        }
        selection.hidden_kinds.iter().for_each(|kind| add(&mut out, "hide-kind", kind));
        selection.hidden_causes.iter().for_each(|cause| add(&mut out, "hide-cause", cause));
        let counted =
            [("stalls", selection.count_stalls), ("safepoints", selection.count_safepoints)];
        counted.iter().filter(|it| it.1).for_each(|it| add(&mut out, "count", it.0));
        out + &self.display
    }
}

fn add(out: &mut String, name: &str, value: &str) {
    out.extend(["&", name, "=", &encode(value)]);
}

/// Escapes more than a URL needs: brackets would end a Markdown link, and chat trims a last dot.
fn encode(text: &str) -> String {
    let mut out = String::new();
    for (number, byte) in (1..).zip(text.bytes()) {
        match byte.is_ascii_alphanumeric() || (number < text.len() && b"-.".contains(&byte)) {
            true => out.push(byte.into()),
            false => drop(write!(out, "%{byte:02X}")),
        }
    }
    out
}

pub(super) fn decode(text: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    while let Some(&byte) = rest.split_off_first() {
        let digit = |at: usize| char::from(*rest.get(at)?).to_digit(16);
        bytes.push(match (byte, digit(0), digit(1)) {
            (b'%', Some(high), Some(low)) => {
                rest = &rest[2..];
                (high * 16 + low) as u8
            }
            (b'+', ..) => b' ',
            _ => byte,
        });
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_read_back_with_nothing_that_chat_would_cut() {
        let view = LinkView::parse(
            "section=mmu&run=2&from=1.5&hide-cause=System.gc()&event=stalls.7&to=x",
        );
        assert_eq!((view.run, view.event), (Some(1), Some((TrackId::Stalls, 6))));
        let text = "&run=2&from=1.5&event=stalls.7&hide-cause=System.gc%28%29&section=mmu";
        assert_eq!(view.format(), text);
        assert_eq!(LinkView::parse(text), view);
    }
}
