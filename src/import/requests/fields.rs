//! Finds the time, the duration and the label among the names of columns or of JSON fields.

use super::number::UNIT_NAMES;
use super::{Found, Length, Texts, layout};
use crate::model::requests::{RequestLayout, StampAt, TimeUnit};

// In lower case and without punctuation; in each list the likeliest comes first.
const STARTS: &[&str] = &["start", "started", "begin", "sent", "requeststart", "received"];
const ENDS: &[&str] = &["end", "ended", "finish", "finished", "completed", "requestend"];
/// nginx takes these as it writes the line.
const NGINX_TIMES: &[&str] = &["msec", "timeiso8601", "timelocal"];
const TIMES: &[&str] = &["timestamp", "datetime", "ts", "time", "date", "epoch", "t", "when"];
const TIME_SUFFIXES: &[&str] = &["epoch", "unix", "utc", "iso", "timestamp", "time", "ts", "at"];
const DURATIONS: &[&str] = &[
    "elapsed",
    "duration",
    "requesttime",
    "responsetime",
    "latency",
    "timetaken",
    "elapsedtime",
    "took",
    "dur",
    "rt",
];
const LABELS: &[&str] =
    &["label", "name", "path", "url", "uri", "requesturi", "endpoint", "route", "request"];
/// The rows or records of k6 that are requests.
const K6_METRICS: [&[u8]; 2] = [b"http_req_duration", b"grpc_req_duration"];

/// Positions among the names.
#[derive(Clone, Default)]
pub(super) struct Fields {
    pub stamp: usize,
    pub time_of_day: Option<usize>,
    pub length: usize,
    /// `length` is the request's end, and not its duration.
    pub has_end: bool,
    pub label: Option<usize>,
    /// k6 lists all its metrics in one file.
    pub metric: Option<usize>,
}

impl Fields {
    /// `kind` and `noun` are `CSV` and `column`, or `JSON lines` and `field`.
    pub fn among(written: &[&str], kind: &str, noun: &str) -> Option<(Self, RequestLayout)> {
        let plain = |name: &&str| name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
        let names: Vec<_> = written.iter().map(plain).collect();
        let named =
            |wanted: &[&str]| wanted.iter().find_map(|it| names.iter().position(|name| name == it));
        let time = |wanted: &[&str]| {
            wanted.iter().find_map(|it| names.iter().position(|name| is_time(name, it)))
        };
        let metric = named(&["metricname", "metric"]);
        let k6_value = named(&["metricvalue", "value"]).filter(|_| metric.is_some());
        let duration = k6_value.map(|at| (at, None)).or_else(|| duration_among(&names));
        let stamps = [
            (time(STARTS), Some(StampAt::Start)),
            (time(ENDS).or(named(NGINX_TIMES)), Some(StampAt::End)),
            (time(TIMES), None),
        ];
        let (stamp, stamp_at) = stamps.into_iter().find_map(|(at, moment)| Some((at?, moment)))?;
        let end = time(ENDS).filter(|_| stamp_at == Some(StampAt::Start));
        let (length, unit) = duration.or(end.map(|at| (at, Some(TimeUnit::Ms))))?;
        let date = named(&["date"]).filter(|_| names[stamp] == "time");
        let fields = Self {
            stamp: date.unwrap_or(stamp),
            time_of_day: date.map(|_| stamp),
            length,
            has_end: duration.is_none(),
            label: named(LABELS),
            metric: k6_value.and(metric),
        };
        let (title, usual_stamp, usual_unit) = match (&*names[stamp], &*names[length]) {
            _ if k6_value.is_some() => ("k6 results", Some(StampAt::End), Some(TimeUnit::Ms)),
            ("timestamp", "elapsed") => {
                ("JMeter results", Some(StampAt::Start), Some(TimeUnit::Ms))
            }
            (_, "latency") if named(&["attack"]).and(named(&["seq"])).is_some() => {
                ("vegeta results", Some(StampAt::Start), Some(TimeUnit::Ns))
            }
            (_, "duration") if named(&["responseflags"]).is_some() => {
                ("an Envoy access log", None, Some(TimeUnit::Ms))
            }
            (time, "requesttime") if NGINX_TIMES.contains(&time) => {
                ("an nginx access log", None, Some(TimeUnit::S))
            }
            _ => (kind, None, None),
        };
        let field = duration.map(|_| format!("the {noun} {}", written[length].trim()));
        Some((
            fields,
            layout(title, field.as_deref(), stamp_at.or(usual_stamp), unit.or(usual_unit)),
        ))
    }

    pub fn read<'a>(&self, value: impl Fn(usize) -> Option<&'a [u8]>) -> Found<'a> {
        let is_request =
            |metric: &[u8]| K6_METRICS.iter().any(|it| it.eq_ignore_ascii_case(metric));
        if self.metric.is_some_and(|at| !value(at).is_some_and(is_request)) {
            return Found::Other;
        }
        let Some((stamp, length)) = value(self.stamp).zip(value(self.length)) else {
            return Found::Unread;
        };
        Found::Request(Texts {
            stamp,
            time_of_day: self.time_of_day.and_then(&value),
            length: if self.has_end { Length::End(length) } else { Length::Duration(length) },
            label: self.label.and_then(value).unwrap_or_default(),
        })
    }
}

/// The name, and the name without each unit that it may end in.
fn without_unit(name: &str) -> impl Iterator<Item = (&str, Option<TimeUnit>)> {
    let units = UNIT_NAMES.iter().flat_map(|&(unit, names)| names.iter().map(move |it| (unit, it)));
    let stems = units.filter_map(move |(unit, it)| Some((name.strip_suffix(it)?, Some(unit))));
    std::iter::once((name, None)).chain(stems)
}

/// Whether the name is `wanted` and words such as those in `start_time_epoch_ms`.
fn is_time(name: &str, wanted: &str) -> bool {
    without_unit(name).filter_map(|(stem, _)| stem.strip_prefix(wanted)).any(|mut rest| {
        while let Some(shorter) = TIME_SUFFIXES.iter().find_map(|it| rest.strip_prefix(it)) {
            rest = shorter;
        }
        rest.is_empty()
    })
}

/// A whole name is preferred to one such as `upstream_latency`, and that to a bare unit.
fn duration_among(names: &[String]) -> Option<(usize, Option<TimeUnit>)> {
    let find = |fits: &dyn Fn(&str) -> bool| {
        let unit_of = |name| without_unit(name).find(|(stem, _)| fits(stem)).map(|it| it.1);
        names.iter().enumerate().find_map(|(at, name)| Some((at, unit_of(name)?)))
    };
    (DURATIONS.iter().find_map(|wanted| find(&|stem| stem == *wanted)))
        .or_else(|| find(&|stem| DURATIONS[..5].iter().any(|it| stem.ends_with(it))))
        .or_else(|| {
            find(&str::is_empty).filter(|&(at, unit)| unit.is_some() && names[at] != "msec")
        })
}
