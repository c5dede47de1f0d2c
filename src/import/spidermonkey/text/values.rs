//! The values of both forms. Each needs its unit, so that a line cut short gives none.

use crate::base::scan::Scan;
use crate::base::{Nanos, words};

/// `12.5ms`, from the front of `scan`.
pub(super) fn millis(scan: &mut Scan<'_>) -> Option<Nanos> {
    let time = scan.decimal()?.of(Nanos::MILLISECOND)?;
    scan.eat("ms").then_some(time)
}

/// `12.5` and nothing more, or `12.5ms`.
pub(super) fn bare_millis(text: &[u8]) -> Option<Nanos> {
    let mut scan = Scan(text);
    let time = scan.decimal()?.of(Nanos::MILLISECOND)?;
    matches!(scan.0, b"" | b"ms").then_some(time)
}

/// `73.4%` as a share from 0 to 1.
pub(super) fn share(scan: &mut Scan<'_>) -> Option<f64> {
    let millionths = scan.decimal()?.times(10_000)?;
    (scan.eat("%") && millionths <= 1_000_000).then_some(millionths as f64 / 1e6)
}

pub(super) fn count(scan: &mut Scan<'_>) -> Option<u32> {
    scan.integer()?.try_into().ok()
}

/// The time in `5ms` or `interruptible 49ms (idle)`; none in `work(20000)` or `unlimited`.
pub(in crate::import) fn budget(text: &[u8]) -> Option<Nanos> {
    let mut scan = Scan(text);
    scan.take_while(|byte| !byte.is_ascii_digit());
    millis(&mut scan)
}

/// The two sides of `Key: value`.
#[inline]
pub(super) fn pair(text: &[u8]) -> Option<(&[u8], Scan<'_>)> {
    let colon = words::position(text, |word| word.equal(b':'))?;
    Some((text[..colon].trim_ascii(), Scan(text[colon + 1..].trim_ascii())))
}
