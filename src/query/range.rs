//! The flags that choose a part of a trace.

use super::Failure;
use crate::analysis::Selection;
use crate::base::typed::TypedTime;
use crate::base::{Nanos, WallClock};
use crate::model::Clock;
use crate::trace::Trace;

#[derive(Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct RangeArgs {
    /// Keep the pauses that start from then on: milliseconds, 90s, 1h30m, 14:03, 2026-03-04T14:03Z
    #[cfg_attr(feature = "cli", arg(long, value_name = "TIME", value_parser = TypedTime::pasted, allow_negative_numbers = true))]
    from: Option<TypedTime>,
    /// Keep the pauses that start before then
    #[cfg_attr(feature = "cli", arg(long, value_name = "TIME", value_parser = TypedTime::pasted, allow_negative_numbers = true))]
    to: Option<TypedTime>,
    /// The clock time at which the process started, for a trace that has only uptime
    #[cfg_attr(feature = "cli", arg(long, value_name = "TIME", value_parser = parse_start))]
    start: Option<WallClock>,
}

impl RangeArgs {
    pub(super) fn set(&mut self, flag: &str, text: &str) -> Result<(), Failure> {
        match flag {
            "from" => self.from = Some(TypedTime::pasted(text)?),
            "to" => self.to = Some(TypedTime::pasted(text)?),
            "start" => self.start = Some(parse_start(text)?),
            _ => return Err(Failure("there is no such option".to_owned())),
        }
        Ok(())
    }

    /// Gives the start time to the runs that lack one, and returns each run's selection.
    ///
    /// A run with no timestamps cannot be cut. Beside runs that can, it stays whole, and its
    /// report says so. A trace that came in a link keeps the link's selection unless a range is given.
    pub fn apply(&self, trace: &mut Trace) -> Result<Vec<Selection>, Failure> {
        let has_range = self.from.is_some() || self.to.is_some();
        if !has_range && self.start.is_none() {
            return Ok(trace.linked_selections());
        }
        let runs = trace.data.rows_mut(if has_range { "a range" } else { "--start" })?;
        for run in runs.iter_mut().filter(|run| run.clock.span.is_some()) {
            run.clock.wall = run.clock.wall.or(self.start);
        }
        if !has_range {
            return Ok(trace.linked_selections());
        }
        let any_has_clock = runs.iter().any(|run| run.clock.span.is_some());
        let selection = |clock: &Clock| match clock.span {
            None if any_has_clock => Ok(Selection { from_ms: Some(0.0), ..Selection::default() }),
            _ => self.selection(clock).map_err(|message| self.failure(clock, message)),
        };
        runs.iter().map(|run| selection(&run.clock)).collect()
    }

    fn selection(&self, clock: &Clock) -> Result<Selection, String> {
        let start = |from: &TypedTime| {
            clock.find(|wall| Ok::<_, String>(from.resolve(clock.span, wall, None)?.start))
        };
        let from = self.from.as_ref().map(start).transpose()?;
        let end = |to: &TypedTime| clock.find(|wall| to.resolve_end(clock.span, wall, from));
        let to = self.to.as_ref().map(end).transpose()?;
        if let (Some(first), Some(last)) = (&self.from, &self.to)
            && from > to
        {
            return Err(format!("--from {} is after --to {}", first.text(), last.text()));
        }
        let (from_ms, to_ms) = (from.map(Nanos::millis), to.map(Nanos::millis));
        Ok(Selection { from_ms, to_ms, ..Selection::default() })
    }

    fn failure(&self, clock: &Clock, message: String) -> Failure {
        let has_clock_time =
            self.from.iter().chain(&self.to).any(|when| when.as_duration().is_none());
        match has_clock_time && clock.span.is_some() && clock.wall.is_none() {
            true => Failure(format!("{message}\nFor example: --start 2026-03-04T14:00:00")),
            false => Failure(message),
        }
    }
}

fn parse_start(text: &str) -> Result<WallClock, String> {
    TypedTime::parse(text).ok().and_then(|when| when.as_start()).ok_or_else(|| {
        format!("\"{text}\" is not a clock time such as 14:00:00 or 2026-03-04T14:00:00+01:00")
    })
}
