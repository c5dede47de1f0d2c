//! Clocks that count in ticks of their own.

use crate::base::Nanos;

/// `ticks` of a clock that makes `per_second` of them. A clock that stands still counts as 1 Hz.
pub(super) fn to_nanos(ticks: i64, per_second: u64) -> Nanos {
    let nanos = i128::from(ticks) * i128::from(Nanos::SECOND.0) / i128::from(per_second.max(1));
    Nanos(nanos.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}
