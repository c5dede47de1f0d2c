//! What the user is looking at, and its form as URL parameters. `docs/page.md` lists them.

use super::write_up::{self, Annotation};
use crate::analysis::Selection;
use crate::analysis::requests::RequestOptions;
use crate::model::requests::{StampAt, TimeUnit};
use crate::model::{Clock, TrackId};
use crate::report::ReportOptions;
use crate::report::moment::ClockFace;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// More than a URL needs: brackets would end a Markdown link.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.');

const TRACKS: [(TrackId, &str); 5] = [
    (TrackId::Pauses, "pauses"),
    (TrackId::Concurrent, "concurrent"),
    (TrackId::Stalls, "stalls"),
    (TrackId::Safepoints, "safepoints"),
    (TrackId::Notices, "notices"),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct PageView {
    /// From 0. Absent for the one that opens by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<usize>,
    /// Milliseconds on the run's clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<f64>,
    /// The pause goal in milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<f64>,
    /// The container's memory limit and the resident size, in bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resident: Option<u64>,
    /// From how many milliseconds a request is slow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slow: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requests_stamp: Option<StampAt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requests_unit: Option<TimeUnit>,
    /// In milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requests_shift: Option<f64>,
    /// The selected pause, stall or the like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<(TrackId, usize)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hide_kind: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hide_cause: Vec<String>,
    /// `stalls` and `safepoints`, when MMU counts them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub count: Vec<String>,
    /// The one to scroll to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// `uptime` or `wall`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<String>,
    /// Minutes east of UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zone: Option<i32>,
    /// When the run began, as the user typed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// The MMU window whose worst cases are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<f64>,
    /// The lanes that are switched from their default.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lane: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Annotation>,
    /// What was picked in the sections, by names such as `arenas.list`. It changes no figure.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub choices: BTreeMap<String, String>,
}

impl PageView {
    /// Anything may stand in a URL, so what makes no sense is dropped.
    pub fn parse(parameters: &str) -> Self {
        let mut view = Self::default();
        form_urlencoded::parse(parameters.as_bytes())
            .for_each(|(name, value)| view.set(&name, value.into()));
        Self { to: view.to.filter(|&to| Some(to) >= view.from), ..view }
    }

    fn set(&mut self, name: &str, value: String) {
        let number = |least: f64| value.parse().ok().filter(|it| (least..=1e15).contains(it));
        let ordinal = |text: &str| (text.parse::<u32>().ok()? as usize).checked_sub(1);
        match name {
            "run" => self.run = ordinal(&value),
            "from" => self.from = number(-1e15),
            "to" => self.to = number(-1e15),
            "goal" => self.goal = number(1e-3),
            "limit" => self.limit = number(1.0).map(|it| it.round() as u64),
            "resident" => self.resident = number(1.0).map(|it| it.round() as u64),
            "slow" => self.slow = number(1e-6),
            "requests-stamp" => self.requests_stamp = named(&StampAt::NAMES, &value),
            "requests-unit" => self.requests_unit = named(&TimeUnit::NAMES, &value),
            "requests-shift" => self.requests_shift = number(-1e12).filter(|&it| it <= 1e12),
            "event" => {
                let (track, position) = value.split_once('.').unwrap_or_default();
                let track = TRACKS.iter().find(|known| known.1 == track);
                self.event = track.map(|known| known.0).zip(ordinal(position));
            }
            "hide-kind" => self.hide_kind.push(value),
            "hide-cause" => self.hide_cause.push(value),
            "count" => self.count.push(value),
            "section" => self.section = Some(value),
            "clock" if value == "uptime" || value == "wall" => self.clock = Some(value),
            "zone" => {
                self.zone = number(-1440.0).filter(|&it| it <= 1440.0).map(|it| it.round() as i32)
            }
            "start" => self.start = Some(value),
            "window" => self.window = number(1e-6),
            "lane" => self.lane.push(value),
            "title" => self.title = write_up::title(&value),
            "note" => self.notes.extend(Annotation::parse(&value)),
            _ if is_choice(name) => drop(self.choices.insert(name.to_owned(), value)),
            _ => {}
        }
    }

    /// Each parameter with its leading `&`.
    pub fn format(&self) -> String {
        let number = |value: Option<f64>| Vec::from_iter(value.map(|it| it.to_string()));
        let event = TRACKS.iter().filter_map(|&(track, name)| {
            Some(format!("{name}.{}", self.event.filter(|it| it.0 == track)?.1 + 1))
        });
        let parameters: [(&str, &[String]); 22] = [
            ("run", &number(self.run.map(|run| run as f64 + 1.0))),
            ("from", &number(self.from)),
            ("to", &number(self.to)),
            ("goal", &number(self.goal)),
            ("limit", &number(self.limit.map(|bytes| bytes as f64))),
            ("resident", &number(self.resident.map(|bytes| bytes as f64))),
            ("slow", &number(self.slow)),
            ("requests-stamp", &name_of(&StampAt::NAMES, self.requests_stamp)),
            ("requests-unit", &name_of(&TimeUnit::NAMES, self.requests_unit)),
            ("requests-shift", &number(self.requests_shift)),
            ("event", &event.collect::<Vec<_>>()),
            ("hide-kind", &self.hide_kind),
            ("hide-cause", &self.hide_cause),
            ("count", &self.count),
            ("section", self.section.as_slice()),
            ("clock", self.clock.as_slice()),
            ("zone", &number(self.zone.map(f64::from))),
            ("start", self.start.as_slice()),
            ("window", &number(self.window)),
            ("lane", &self.lane),
            ("title", self.title.as_slice()),
            ("note", &self.notes.iter().map(Annotation::format).collect::<Vec<_>>()),
        ];
        let pairs = parameters
            .into_iter()
            .flat_map(|(name, values)| values.iter().map(move |it| (name, it)));
        let choices = self.choices.iter().map(|(name, value)| (name.as_str(), value));
        let pairs = pairs.chain(choices.filter(|(name, _)| is_choice(name)));
        let mut text: String = pairs
            .map(|(name, value)| format!("&{name}={}", utf8_percent_encode(value, ESCAPED)))
            .collect();
        // Chat would trim these off the end.
        if let Some(last @ ('.' | '-')) = text.chars().last() {
            text.replace_range(text.len() - 1.., &format!("%{:02X}", last as u8));
        }
        text
    }

    pub fn face(&self, clock: &Clock) -> ClockFace {
        match self.clock.as_deref() {
            Some("uptime") => ClockFace::default(),
            _ => ClockFace::of(clock, self.zone),
        }
    }

    /// What the user calls the baseline and the current run.
    pub fn run_names(&self) -> [Option<String>; 2] {
        ["compare.baseline", "compare.current"].map(|name| write_up::title(self.choices.get(name)?))
    }

    /// The part of the view that changes figures.
    pub fn options(&self) -> ReportOptions {
        let counts = |what: &str| self.count.iter().any(|it| it == what);
        let selection = Selection {
            from_ms: self.from,
            to_ms: self.to,
            hidden_kinds: self.hide_kind.clone(),
            hidden_causes: self.hide_cause.clone(),
            count_stalls: counts("stalls"),
            count_safepoints: counts("safepoints"),
        };
        ReportOptions {
            selection,
            pause_goal_ms: self.goal,
            limit_bytes: self.limit,
            resident_bytes: self.resident,
            requests: RequestOptions {
                slow_ms: self.slow,
                stamp_at: self.requests_stamp,
                unit: self.requests_unit,
                shift_ms: self.requests_shift,
            },
            ..ReportOptions::new()
        }
    }

    pub fn with_options(self, options: &ReportOptions) -> Self {
        let selection = options.selection.clone();
        let counted =
            [("stalls", selection.count_stalls), ("safepoints", selection.count_safepoints)];
        Self {
            from: selection.from_ms,
            to: selection.to_ms,
            hide_kind: selection.hidden_kinds,
            hide_cause: selection.hidden_causes,
            count: counted.iter().filter(|it| it.1).map(|it| it.0.to_owned()).collect(),
            goal: options.pause_goal_ms,
            limit: options.limit_bytes,
            resident: options.resident_bytes,
            slow: options.requests.slow_ms,
            requests_stamp: options.requests.stamp_at,
            requests_unit: options.requests.unit,
            requests_shift: options.requests.shift_ms,
            ..self
        }
    }
}

fn named<T: Copy>(names: &[(T, &str)], name: &str) -> Option<T> {
    names.iter().find(|known| known.1 == name).map(|known| known.0)
}

fn name_of<T: Copy + PartialEq>(names: &[(T, &str)], value: Option<T>) -> Vec<String> {
    names.iter().filter(|known| Some(known.0) == value).map(|known| known.1.to_owned()).collect()
}

fn is_choice(name: &str) -> bool {
    name.contains('.')
        && name.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_read_back_with_nothing_that_chat_would_cut() {
        let view = PageView::parse(
            "section=mmu&run=2&from=1.5&hide-cause=System.gc()&event=stalls.7&to=x",
        );
        assert_eq!((view.run, view.event), (Some(1), Some((TrackId::Stalls, 6))));
        let text = "&run=2&from=1.5&event=stalls.7&hide-cause=System.gc%28%29&section=mmu";
        assert_eq!(view.format(), text);
        assert_eq!(PageView::parse(text), view);
    }
}
