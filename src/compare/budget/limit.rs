//! Limits as they are typed: `200ms`, `5%`, `1s=60%`.

use crate::base::Nanos;
use crate::base::typed::{parse_duration, parse_percentage};
use crate::report::findings::Severity;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Limit<T> {
    pub typed: String,
    pub value: T,
}

impl<T> Limit<T> {
    fn new(text: &str, value: Option<T>, what: &str) -> Result<Self, String> {
        let value = value.ok_or_else(|| format!("\"{text}\" is not {what}"))?;
        Ok(Self { typed: text.trim().to_owned(), value })
    }
}

pub(crate) fn duration(text: &str) -> Result<Limit<Nanos>, String> {
    let what = "a duration: give one such as 200ms, 1.5s or 500us, or milliseconds";
    Limit::new(text, parse_duration(text), what)
}

pub(crate) fn goal(text: &str) -> Result<Limit<Nanos>, String> {
    let goal = parse_duration(text).filter(|&goal| goal > Nanos::ZERO);
    Limit::new(text, goal, "a pause goal: give a duration above 0, such as 50ms")
}

/// From 0 to 1.
pub(crate) fn share(text: &str) -> Result<Limit<f64>, String> {
    Limit::new(text, read_share(text), "a share: give a percentage from 0% to 100%, such as 5%")
}

/// From 0 up.
pub(crate) fn growth(text: &str) -> Result<Limit<f64>, String> {
    Limit::new(text, parse_percentage(text), "a percentage: give one from 0% up, such as 10%")
}

pub(crate) fn mmu(text: &str) -> Result<Limit<(Nanos, f64)>, String> {
    let value = text.split_once('=').and_then(|(window, share)| {
        parse_duration(window).filter(|&window| window > Nanos::ZERO).zip(read_share(share))
    });
    let what = "WINDOW=SHARE: give a duration above 0 and a percentage up to 100%, such as 1s=60%";
    Limit::new(text, value, what)
}

pub(crate) fn severity(text: &str) -> Result<Severity, String> {
    let mut all = [Severity::Note, Severity::Warning, Severity::Error].into_iter();
    all.find(|severity| severity.name() == text)
        .ok_or_else(|| format!("\"{text}\" is not a severity: give note, warning or error"))
}

fn read_share(text: &str) -> Option<f64> {
    parse_percentage(text).filter(|&share| share <= 1.0)
}
