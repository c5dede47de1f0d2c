//! Time as integer nanoseconds, so that sums and comparisons are exact.

use super::wire::{Decode, Encode};
use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};

/// A length of time, or a moment on a run's own clock. Arithmetic saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub(crate) struct Nanos(pub i64);

impl Nanos {
    pub const ZERO: Self = Self(0);
    pub const MICROSECOND: Self = Self(1_000);
    pub const MILLISECOND: Self = Self(1_000_000);
    pub const SECOND: Self = Self(1_000_000_000);

    pub const fn from_micros(micros: i64) -> Self {
        Self(micros.saturating_mul(Self::MICROSECOND.0))
    }

    pub const fn from_millis(millis: i64) -> Self {
        Self(millis.saturating_mul(Self::MILLISECOND.0))
    }

    pub const fn from_secs(secs: i64) -> Self {
        Self(secs.saturating_mul(Self::SECOND.0))
    }

    pub fn from_millis_f64(millis: f64) -> Self {
        // Whole milliseconds apart, or a moment counted from 1970 would lose its microseconds.
        let whole = millis.trunc();
        Self::from_millis(whole as i64) + Self(((millis - whole) * 1e6).round() as i64)
    }

    pub fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    pub fn millis(self) -> f64 {
        self.0 as f64 / 1e6
    }

    pub fn secs(self) -> f64 {
        self.0 as f64 / 1e9
    }
}

impl Add for Nanos {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Nanos {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Nanos {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Sum for Nanos {
    fn sum<I: Iterator<Item = Self>>(lengths: I) -> Self {
        lengths.fold(Self::ZERO, Add::add)
    }
}

/// The moments from `start` up to `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub(crate) struct Interval {
    pub start: Nanos,
    pub end: Nanos,
}

impl Interval {
    pub fn length(self) -> Nanos {
        self.end - self.start
    }

    /// How much time the two have in common.
    pub fn overlap(self, other: Self) -> Nanos {
        (self.end.min(other.end) - self.start.max(other.start)).max(Nanos::ZERO)
    }

    /// The shortest interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Encode, Decode)]
pub(crate) struct WallClock {
    /// The run's moment zero, counted from 1970 UTC.
    pub zero: Nanos,
    /// Absent when the trace gives local time with no zone; `zero` then reads it as if it were UTC.
    pub utc_offset_minutes: Option<i32>,
}
