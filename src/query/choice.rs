//! The flags that say which figures are wanted: the run, the range, and what to judge them by.

use super::{Failure, RangeArgs, RequestArgs, Tell, requests};
use crate::analysis::Selection;
use crate::base::typed::{parse_length_ms, parse_size};
use crate::base::{json, units};
use crate::dataset::NeedsRows;
use crate::render::glance;
use crate::render::screen::{Screen, Size, Span, Tone};
use crate::render::terminal::plain;
use crate::report::table::Unit;
use crate::report::{Report, ReportOptions};
use crate::share::write_up::{self, WriteUp};
use crate::share::{PageView, Request};
use crate::trace::Trace;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::Range;

#[derive(Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct ChoiceArgs {
    /// Which run, from 1 [default: all, or where one is needed a fleet's worst or the first that has pauses]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub(super) run: Option<NonZeroUsize>,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub(super) range: RangeArgs,
    /// The window lengths at which to give the MMU: milliseconds, or durations such as 2s
    #[cfg_attr(feature = "cli", arg(long, value_delimiter = ',', value_name = "MS,MS,..."))]
    #[cfg_attr(feature = "cli", arg(value_parser = parse_window_ms, allow_negative_numbers = true))]
    mmu: Vec<f64>,
    /// Count allocation stalls toward the MMU
    #[cfg_attr(feature = "cli", arg(long))]
    count_stalls: bool,
    /// Count safepoints that are not GC toward the MMU
    #[cfg_attr(feature = "cli", arg(long))]
    count_safepoints: bool,
    /// The longest pause that you accept [default: the logged goal, or the runtime's usual one]
    #[cfg_attr(feature = "cli", arg(long, value_name = "DURATION", value_parser = parse_goal_ms))]
    pause_goal: Option<f64>,
    /// What the process may hold, such as its container's limit: 2GiB, 512m
    #[cfg_attr(feature = "cli", arg(long, value_name = "SIZE", value_parser = parse_size))]
    limit: Option<u64>,
    /// What the system says that the process holds
    #[cfg_attr(feature = "cli", arg(long, value_name = "SIZE", value_parser = parse_size))]
    resident: Option<u64>,
    /// What to call the report
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXT"))]
    title: Option<String>,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub requests: RequestArgs,
}

pub(crate) struct Choice {
    /// The one that `--run` names, from 0.
    pub run: Option<usize>,
    /// One for each run of the trace.
    pub selections: Vec<Selection>,
    options: ReportOptions,
    title: Option<String>,
}

impl ChoiceArgs {
    /// As `--flag=text` does. A switch takes no notice of the text.
    pub(super) fn set(&mut self, flag: &str, text: &str) -> Result<(), Failure> {
        match flag {
            "run" => self.run = Some(parse_run(text)?),
            "mmu" => text
                .split(',')
                .try_for_each(|it| parse_window_ms(it).map(|ms| self.mmu.push(ms)))?,
            "count-stalls" => self.count_stalls = true,
            "count-safepoints" => self.count_safepoints = true,
            "pause-goal" => self.pause_goal = Some(parse_goal_ms(text)?),
            "limit" => self.limit = Some(parse_size(text)?),
            "resident" => self.resident = Some(parse_size(text)?),
            "title" => self.title = Some(text.to_owned()),
            _ if self.requests.set(flag, text)? => {}
            _ => self.range.set(flag, text)?,
        }
        Ok(())
    }

    /// What no flag says is taken from the link that the trace came in, if it did.
    pub fn apply(&self, trace: &mut Trace) -> Result<Choice, Failure> {
        let run = self.run.map(|number| number.get() - 1);
        if let Some(number) = self.run.filter(|number| number.get() > trace.data.run_count()) {
            let runs = units::counted(trace.data.run_count() as u64, "run");
            return Err(Failure(format!("there is no run {number}: the trace has {runs}")));
        }
        self.check_summary(trace, run)?;
        let mut selections = self.range.apply(trace)?;
        for selection in &mut selections {
            selection.count_stalls |= self.count_stalls;
            selection.count_safepoints |= self.count_safepoints;
        }
        let mut options = trace.link_view().options();
        options.pause_goal_ms = self.pause_goal.or(options.pause_goal_ms);
        options.limit_bytes = self.limit.or(options.limit_bytes);
        options.resident_bytes = self.resident.or(options.resident_bytes);
        options.requests = self.requests.options(trace)?;
        if !self.mmu.is_empty() {
            options.mmu_windows_ms = self.mmu.clone();
        }
        let title = self.title.as_deref().and_then(write_up::title).or(trace.link_view().title);
        Ok(Choice { run, selections, options, title })
    }

    /// A reduced report can only repeat its figures.
    fn check_summary(&self, trace: &Trace, run: Option<usize>) -> Result<(), Failure> {
        let Some(summary) = trace.data.run_summary(run.unwrap_or(trace.default_run())) else {
            return Ok(());
        };
        let is_held = |&ms: &f64| summary.report.mmu.mmu.iter().any(|point| point.window_ms == ms);
        let flags = [
            ("--mmu with another window", !self.mmu.iter().all(is_held)),
            ("--count-stalls", self.count_stalls && !summary.selection.count_stalls),
            ("--count-safepoints", self.count_safepoints && !summary.selection.count_safepoints),
            ("--pause-goal", self.pause_goal.is_some()),
            ("--limit", self.limit.is_some()),
            ("--resident", self.resident.is_some()),
        ];
        flags.iter().find(|flag| flag.1).map_or(Ok(()), |flag| Err(NeedsRows(flag.0).into()))
    }
}

impl Choice {
    pub fn options_of(&self, run: usize) -> ReportOptions {
        ReportOptions { selection: self.selections[run].clone(), ..self.options.clone() }
    }

    /// Of the run that was named, or else of all.
    fn report(&self, trace: &Trace, tell: Tell) -> Report {
        let mut report = trace.data.report(&self.options, &self.selections);
        if let Some(run) = self.run {
            report.runs = vec![report.runs.swap_remove(run)];
        }
        requests::explain_doubt(report.runs.iter().filter_map(|run| run.requests.as_ref()), tell);
        report
    }

    pub fn write_json(&self, trace: &Trace, tell: Tell, out: &mut dyn Write) -> io::Result<()> {
        let view = PageView { title: self.title.clone(), ..trace.link_view() };
        json::write_text(&WriteUp::new(self.report(trace, tell), &view, trace.comparison()), out)
    }

    /// The readable report, below the title and the notes that its author gave it.
    pub fn text(&self, trace: &Trace, tell: Tell) -> String {
        let view = trace.link_view();
        let notes = self.runs().flat_map(|run| view.notes_of(run)).map(|note| {
            let run = if trace.data.run_count() > 1 {
                format!(" of run {}", note.run + 1)
            } else {
                String::new()
            };
            format!("At {}{run}: {}", Unit::Moment.format(note.from_ms), note.text)
        });
        let lead: String =
            self.title.clone().into_iter().chain(notes).map(|line| plain(&line) + "\n").collect();
        format!("{lead}{}{}", if lead.is_empty() { "" } else { "\n" }, self.report(trace, tell))
    }

    /// What matters most of the report, on one screen.
    pub fn glance(&self, trace: &Trace, size: Size, tell: Tell) -> Vec<Span> {
        let (mut screen, runs) = (Screen::new(size), self.runs());
        self.title.iter().for_each(|title| screen.say(0, &[(Tone::Strong, title)]));
        glance::of(
            screen,
            &trace.data,
            &self.report(trace, tell),
            runs.start,
            &self.selections[runs],
        )
    }

    fn runs(&self) -> Range<usize> {
        self.run.map_or(0..self.selections.len(), |run| run..run + 1)
    }

    pub fn request(&self, trace: &Trace) -> Request {
        let fleet = trace.fleet();
        let run = self.run.unwrap_or(trace.opening_run(fleet.as_ref()));
        let shared = trace.shared.as_ref().filter(|_| run == trace.default_run());
        Request {
            run,
            options: self.options_of(run),
            view: PageView {
                title: self.title.clone(),
                ..shared.map(|_| trace.link_view()).unwrap_or_default()
            },
            include_private: false,
            fleet,
            comparison: trace.comparison().cloned(),
        }
    }
}

fn parse_window_ms(text: &str) -> Result<f64, String> {
    parse_length_ms(text, "window")
}

fn parse_goal_ms(text: &str) -> Result<f64, String> {
    parse_length_ms(text, "pause goal")
}

pub(super) fn parse_run(text: &str) -> Result<NonZeroUsize, String> {
    text.parse().map_err(|_| format!("\"{text}\" is not the number of a run, from 1"))
}
