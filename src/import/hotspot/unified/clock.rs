//! Turns the stamps of one JVM's lines into moments of its run.

use super::entry::Stamp;
use crate::base::Nanos;
use crate::model::{Run, limits};

/// No JVM takes this long to write its header, so a larger count is `System.nanoTime()`.
const LONGEST_START: Nanos = Nanos::from_secs(60);

/// The decorator that a run's moments are read from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Dial {
    Uptime,
    Nanos,
    Wall,
}

#[derive(Default)]
pub(super) struct Clock {
    /// Chosen at the first stamp.
    pub dial: Option<Dial>,
    /// What the dial reads at the run's moment zero.
    pub origin: Nanos,
    /// The moment of the first stamp.
    pub first: Option<Nanos>,
    /// The moment of the last stamp.
    pub now: Option<Nanos>,
}

impl Clock {
    /// Chooses the finest dial whose zero is known. `is_header` says that the JVM has just begun.
    #[cold]
    pub fn start(&mut self, stamp: Stamp<'_>, is_header: bool, run: &mut Run) {
        let agree = |a: Nanos, b: Nanos| (a - b).max(b - a) < Nanos::SECOND;
        let wall = stamp.wall.and_then(|wall| wall.read());
        let (dial, origin) = match (stamp.uptime, stamp.nanos, wall) {
            (Some(uptime), Some(nanos), _) if agree(uptime, nanos) => (Dial::Nanos, Nanos::ZERO),
            (Some(_), ..) => (Dial::Uptime, Nanos::ZERO),
            (_, Some(nanos), _) if is_header && nanos > LONGEST_START => (Dial::Nanos, nanos),
            (_, Some(_), _) => (Dial::Nanos, Nanos::ZERO),
            (.., Some(wall)) => (Dial::Wall, wall.since_epoch),
            _ => return,
        };
        (self.dial, self.origin) = (Some(dial), origin);
        self.first = self.moment(stamp);
        run.clock.tick = if dial == Dial::Nanos { Nanos::ZERO } else { Nanos::MILLISECOND };
    }

    #[inline(always)]
    pub fn moment(&self, stamp: Stamp<'_>) -> Option<Nanos> {
        let reading = match self.dial? {
            Dial::Uptime => stamp.uptime?,
            Dial::Nanos => stamp.nanos?,
            Dial::Wall => stamp.wall?.read()?.since_epoch,
        };
        Some(reading - self.origin).filter(|moment| limits::MOMENTS.contains(moment))
    }

    /// The start of something that ends now.
    #[inline(always)]
    pub fn ago(&self, duration: Nanos) -> Option<Nanos> {
        self.now.map(|now| now - duration)
    }
}
