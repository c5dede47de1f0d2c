//! Limits as they are typed: `200ms`, `5%`, `1s=60%`.

use crate::analysis::when::When;
use crate::input::scan::Scan;
use crate::model::Nanos;
use crate::report::findings::Severity;

/// Shares are read in whole billionths. One division then rounds `5%` exactly as it rounds a
/// measured 50 ms in 1 s, so that a figure on the limit is equal to it.
const BILLIONTHS_PER_PERCENT: i64 = 10_000_000;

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
    Limit::new(text, read_duration(text), what)
}

pub(crate) fn goal(text: &str) -> Result<Limit<Nanos>, String> {
    let goal = read_duration(text).filter(|&goal| goal > Nanos::ZERO);
    Limit::new(text, goal, "a pause goal: give a duration above 0, such as 50ms")
}

/// From 0 to 1.
pub(crate) fn share(text: &str) -> Result<Limit<f64>, String> {
    Limit::new(text, read_share(text), "a share: give a percentage from 0% to 100%, such as 5%")
}

/// From 0 up.
pub(crate) fn growth(text: &str) -> Result<Limit<f64>, String> {
    Limit::new(text, read_percentage(text), "a percentage: give one from 0% up, such as 10%")
}

pub(crate) fn mmu(text: &str) -> Result<Limit<(Nanos, f64)>, String> {
    let value = text.split_once('=').and_then(|(window, share)| {
        read_duration(window).filter(|&window| window > Nanos::ZERO).zip(read_share(share))
    });
    let what = "WINDOW=SHARE: give a duration above 0 and a percentage up to 100%, such as 1s=60%";
    Limit::new(text, value, what)
}

pub(crate) fn severity(text: &str) -> Result<Severity, String> {
    let mut all = [Severity::Note, Severity::Warning, Severity::Error].into_iter();
    all.find(|severity| severity.name() == text)
        .ok_or_else(|| format!("\"{text}\" is not a severity: give note, warning or error"))
}

fn read_duration(text: &str) -> Option<Nanos> {
    When::parse(text).ok()?.as_duration().filter(|&duration| duration >= Nanos::ZERO)
}

fn read_share(text: &str) -> Option<f64> {
    read_percentage(text).filter(|&share| share <= 1.0)
}

/// The sign is required, since `0.5` could be a half or half a percent. A comma is refused, since
/// it could as well group thousands.
fn read_percentage(text: &str) -> Option<f64> {
    let number = text.trim().strip_suffix('%').filter(|number| !number.contains(','))?;
    let mut scan = Scan(number.trim_end().as_bytes());
    let billionths = scan.decimal()?.times(BILLIONTHS_PER_PERCENT)?;
    (scan.0.is_empty() && billionths >= 0).then_some(billionths as f64 / 1e9)
}
