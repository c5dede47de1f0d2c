//! Values as people type them, in a flag or in a field of the page.

mod size;
mod time;

use super::Nanos;
use super::scan::Scan;
pub(crate) use size::parse_size;
pub(crate) use time::TypedTime;

/// Shares are read in whole billionths. One division then rounds `5%` exactly as it rounds a
/// measured 50 ms in 1 s, so that a figure on the limit is equal to it.
const BILLIONTHS_PER_PERCENT: i64 = 10_000_000;

/// `200ms`, `1h30m` or bare milliseconds, from zero up.
pub(crate) fn parse_duration(text: &str) -> Option<Nanos> {
    TypedTime::parse(text).ok()?.as_duration().filter(|&duration| duration >= Nanos::ZERO)
}

/// A duration above zero, in milliseconds. `what` names it in the error: `pause goal`.
pub(crate) fn parse_length_ms(text: &str, what: &str) -> Result<f64, String> {
    parse_duration(text).filter(|&length| length > Nanos::ZERO).map(Nanos::millis).ok_or_else(
        || format!("\"{text}\" is not a {what}: give milliseconds above 0 (50) or a duration (2s)"),
    )
}

/// The sign is required, since `0.5` could be a half or half a percent. A comma is refused, since
/// it could as well group thousands.
pub(crate) fn parse_percentage(text: &str) -> Option<f64> {
    let number = text.trim().strip_suffix('%').filter(|number| !number.contains(','))?;
    let mut scan = Scan(number.trim_end().as_bytes());
    let billionths = scan.decimal()?.times(BILLIONTHS_PER_PERCENT)?;
    (scan.0.is_empty() && billionths >= 0).then_some(billionths as f64 / 1e9)
}
