//! One call of the npm package: flags, then files, then one question.

use super::choice::parse_run;
use super::{ChoiceArgs, Failure, LinkArgs, Runs, Tell, requests};
use crate::base::json::{collected, to_compact, to_text};
use crate::load::{LoadError, Loader};
use crate::render::screen::Size;
use crate::share::picture::{self, Form};
use crate::trace::Trace;
use serde::Serialize;
use std::num::NonZeroUsize;

pub(crate) struct Job {
    pub loader: Loader,
    choice: ChoiceArgs,
    link: LinkArgs,
    baseline_run: Option<NonZeroUsize>,
    baseline: Option<Runs>,
    output: Output,
    tell: Tell,
}

#[derive(Clone, Copy)]
enum Output {
    Json,
    Text,
    Glance(Size),
}

/// Becomes an `Error` with these properties.
#[derive(Debug, Serialize)]
pub(crate) struct Refusal {
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
}

impl From<Failure> for Refusal {
    fn from(Failure(message): Failure) -> Self {
        Self { message, file: None, line: None }
    }
}

impl From<LoadError> for Refusal {
    fn from(error: LoadError) -> Self {
        Self { message: error.to_string(), file: error.file, line: error.line }
    }
}

impl Job {
    pub fn new(tell: Tell) -> Self {
        Self {
            loader: Loader::new(),
            choice: ChoiceArgs::default(),
            link: LinkArgs::default(),
            baseline_run: None,
            baseline: None,
            output: Output::Text,
            tell,
        }
    }

    /// As `--flag=text` does. A switch takes no notice of the text.
    pub fn set(&mut self, flag: &str, text: &str) -> Result<(), Failure> {
        match flag {
            "json" => self.output = Output::Json,
            "no-join" => self.loader.keep_files_apart(),
            "baseline-run" => self.baseline_run = Some(parse_run(text)?),
            _ if self.link.set(flag, text) => {}
            _ => self.choice.set(flag, text)?,
        }
        Ok(())
    }

    /// Makes the answer the spans of one screen, as JSON.
    pub fn fit(&mut self, size: Size) {
        self.output = Output::Glance(size);
    }

    /// The file or folder that comes next, and all after it, hold requests.
    pub fn expect_requests(&mut self, name: &str) {
        self.loader.expect_requests();
        self.choice.requests.request_files.push(name.into());
    }

    /// The files so far are the baseline, and the current trace's follow.
    pub fn end_baseline(&mut self) -> Result<(), Refusal> {
        self.baseline = Some(self.runs()?);
        self.choice.requests.request_files.clear();
        Ok(())
    }

    /// The report, or after a baseline the comparison.
    pub fn report(&mut self) -> Result<String, Refusal> {
        if let Some(baseline) = self.baseline.take() {
            let report = self
                .runs()?
                .compared_with(&baseline, self.choice.run, self.baseline_run)?
                .0
                .report();
            return Ok(match self.output {
                Output::Json => to_text(&report),
                Output::Text => report.to_string(),
                Output::Glance(size) => to_compact(&report.glance(size)),
            });
        }
        let mut trace = self.trace()?;
        let choice = self.choice.apply(&mut trace)?;
        Ok(match self.output {
            Output::Json => collected(|out| choice.write_json(&trace, self.tell, out)),
            Output::Text => choice.text(&trace, self.tell),
            Output::Glance(size) => to_compact(&choice.glance(&trace, size, self.tell)),
        })
    }

    pub fn link(&mut self) -> Result<String, Refusal> {
        let mut trace = self.trace()?;
        let request = self.choice.apply(&mut trace)?.request(&trace);
        Ok(self.link.link(&trace, request, self.tell)?.url)
    }

    /// Without a name, the first chart that the run has.
    pub fn svg(&mut self, name: Option<&str>) -> Result<Vec<u8>, Refusal> {
        let mut trace = self.trace()?;
        let request = self.choice.apply(&mut trace)?.request(&trace);
        Ok(picture::draw(&trace.data, &request, name, Form::Svg).map_err(Failure)?)
    }

    fn runs(&mut self) -> Result<Runs, Refusal> {
        Ok(Runs::new(self.trace()?, &self.choice.range, &self.choice.requests, self.tell)?)
    }

    fn trace(&mut self) -> Result<Trace, Refusal> {
        let trace = std::mem::take(&mut self.loader).finish()?;
        let names = self.choice.requests.request_files.iter();
        match requests::first_unread(&trace, names.map(|name| name.to_string_lossy().into_owned()))
        {
            Some(why) => Err(Refusal {
                message: why.to_string(),
                file: Some(why.file.clone()),
                line: why.line,
            }),
            None => Ok(trace),
        }
    }
}
