//! Clocks that count in ticks of their own.

use crate::base::Nanos;

/// `ticks` of a clock that makes `per_second` of them. A clock that stands still counts as 1 Hz.
pub(super) fn to_nanos(ticks: i64, per_second: u64) -> Nanos {
    // Exact too, and much quicker than a division of 128 bits.
    if let rate @ 1..=0x1_ffff_ffff = per_second as i64 {
        return Nanos::from_secs(ticks / rate) + Nanos(ticks % rate * Nanos::SECOND.0 / rate);
    }
    let nanos = i128::from(ticks) * i128::from(Nanos::SECOND.0) / i128::from(per_second.max(1));
    Nanos(nanos.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}
