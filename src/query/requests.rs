//! The flags about requests, which several commands take.

use super::{Failure, Tell};
use crate::analysis::requests::RequestOptions;
use crate::base::typed::{TypedTime, parse_length_ms};
use crate::model::Warning;
use crate::model::requests::{StampAt, TimeUnit};
use crate::report::requests::{Doubt, RequestReport};
use crate::trace::Trace;
use serde::de::{self, IntoDeserializer};
use std::path::{Path, PathBuf};

#[derive(Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Requests"))]
pub(crate) struct RequestArgs {
    /// Set these requests beside the pauses: a load tool's results or an access log; may repeat
    #[cfg_attr(feature = "cli", arg(long = "requests", value_name = "FILE"))]
    pub request_files: Vec<PathBuf>,
    /// From which duration a request is slow: 100ms [default: the 99th percentile]
    #[cfg_attr(feature = "cli", arg(long, value_name = "DURATION", value_parser = parse_slow_ms))]
    slow: Option<f64>,
    /// Which moment of a request its time marks
    #[cfg_attr(feature = "cli", arg(long, value_name = "MOMENT", ignore_case = true))]
    requests_stamp: Option<StampAt>,
    /// The unit of its duration
    #[cfg_attr(feature = "cli", arg(long, value_name = "UNIT", ignore_case = true))]
    requests_unit: Option<TimeUnit>,
    /// Move the requests' times, where their clock is off: 2h, -1.5s
    #[cfg_attr(feature = "cli", arg(long, value_name = "DURATION", value_parser = parse_shift_ms, allow_hyphen_values = true))]
    requests_shift: Option<f64>,
}

impl RequestArgs {
    /// Gives false for a flag that is not about requests.
    pub(super) fn set(&mut self, flag: &str, text: &str) -> Result<bool, Failure> {
        match flag {
            "slow" => self.slow = Some(parse_slow_ms(text)?),
            "requests-stamp" => self.requests_stamp = Some(parse_variant(text)?),
            "requests-unit" => self.requests_unit = Some(parse_variant(text)?),
            "requests-shift" => self.requests_shift = Some(parse_shift_ms(text)?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// What the flags say, and otherwise what `given` does.
    pub fn over(&self, given: &RequestOptions) -> RequestOptions {
        RequestOptions {
            slow_ms: self.slow.or(given.slow_ms),
            stamp_at: self.requests_stamp.or(given.stamp_at),
            unit: self.requests_unit.or(given.unit),
            shift_ms: self.requests_shift.or(given.shift_ms),
        }
    }

    /// Fails where the flags have nothing to apply to, or leave open what a named file does.
    pub fn options(&self, trace: &Trace) -> Result<RequestOptions, Failure> {
        let options = self.over(&trace.link_view().options().requests);
        let logs = &trace.data.requests;
        if self.over(&RequestOptions::default()) != RequestOptions::default() {
            trace.data.rows("--slow, like the other flags about requests,")?;
            if logs.is_empty() {
                return Err(Failure(
                    "there are no requests: give their file with --requests".to_owned(),
                ));
            }
        }
        if self.request_files.is_empty() {
            return Ok(options);
        }
        if !trace.data.rows("--requests")?.iter().any(|run| run.records_pauses) {
            return Err(Failure("the trace has no pauses to set the requests beside".to_owned()));
        }
        for log in logs {
            let field = log.layout.duration_field.as_deref().unwrap_or_default();
            let (stamp_at, unit) = options.reading(log);
            let questions = [
                stamp_at.is_none().then(|| "\nDo its times mark the start or the end of a request? Add --requests-stamp start or end.".to_owned()),
                unit.is_none().then(|| format!("\nWhat is the unit of {field}? Add --requests-unit s, ms or us.")),
            ];
            let questions: String = questions.into_iter().flatten().collect();
            if !questions.is_empty() {
                return Err(Failure(format!(
                    "{}: it was read as {}, which leaves this open:{questions}",
                    log.file, log.layout.title
                )));
            }
        }
        Ok(options)
    }
}

/// Why the first of these files or folders that gave no requests did not.
pub(crate) fn first_unread(
    trace: &Trace,
    names: impl IntoIterator<Item = String>,
) -> Option<&Warning> {
    names.into_iter().find_map(|name| {
        let is_its = |file: &str| Path::new(file).starts_with(&name);
        let is_read = trace.data.requests.iter().any(|log| is_its(&log.file));
        trace.data.warnings.iter().find(|it| !is_read && is_its(&it.file))
    })
}

/// Says which flag would help, if no run could be set beside the requests.
pub(crate) fn explain_doubt<'a>(
    reports: impl Iterator<Item = &'a RequestReport> + Clone,
    tell: Tell,
) {
    let mut doubted = reports.clone().filter(|_| reports.clone().all(|it| it.doubt.is_some()));
    let Some(report) = doubted.next() else { return };
    let flag = match (report.suggested_shift_ms, report.doubt) {
        (Some(ms), _) => format!(" Add --requests-shift {}s.", ms / 1e3),
        (_, Some(Doubt::NoOverlap | Doubt::PartOverlap | Doubt::EndsInPauses)) => {
            " --requests-shift moves the requests.".to_owned()
        }
        (_, Some(Doubt::NoWallClock)) => " Add --start 2026-03-04T14:00:00.".to_owned(),
        (_, Some(Doubt::OpenReading)) => " Add --requests-stamp or --requests-unit.".to_owned(),
        _ => String::new(),
    };
    tell(&format!("warning: {}{flag}", report.message));
}

fn parse_slow_ms(text: &str) -> Result<f64, String> {
    parse_length_ms(text, "duration")
}

pub(crate) fn parse_shift_ms(text: &str) -> Result<f64, String> {
    let shift = TypedTime::parse(text.trim_start_matches('+')).ok().and_then(|it| it.as_duration());
    shift
        .map(|it| it.millis())
        .ok_or_else(|| format!("\"{text}\" is not a shift such as 2h or -1.5s"))
}

fn parse_variant<T: de::DeserializeOwned>(text: &str) -> Result<T, String> {
    T::deserialize(text.to_ascii_lowercase().as_str().into_deserializer())
        .map_err(|error: de::value::Error| error.to_string())
}
