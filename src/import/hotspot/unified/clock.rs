//! Turns the stamps of one JVM's lines into moments of its run.

use super::entry::Stamp;
use crate::base::Nanos;
use crate::base::wire::{Decode, Encode};
use crate::model::{Run, limits};

/// No JVM takes this long to write its header, so a larger count is `System.nanoTime()`.
const LONGEST_START: Nanos = Nanos::from_secs(60);

/// The decorator that a run's moments are read from.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Encode, Decode)]
pub(super) enum TimeDecorator {
    Uptime,
    Nanos,
    Wall,
}

#[derive(Clone, Default, Hash, Encode, Decode)]
pub(super) struct Clock {
    /// Chosen at the first stamp.
    pub decorator: Option<TimeDecorator>,
    /// What the dial reads at the run's moment zero.
    pub origin: Nanos,
    /// The moment of the first stamp.
    pub first: Option<Nanos>,
    /// The moment of the last stamp.
    pub now: Option<Nanos>,
    /// The time between the last two stamps.
    pub last_interval: Nanos,
    /// How far the wall clock has been set back, where it is the only dial: in this piece, and in
    /// the pieces before it.
    pub set_back: Nanos,
    pub set_back_earlier: Nanos,
    /// The moment from which the next date is read.
    pub date_due: Option<Nanos>,
}

impl Clock {
    /// Chooses the finest dial whose zero is known. `is_header` says that the JVM has just begun.
    #[cold]
    pub fn start(&mut self, stamp: Stamp<'_>, is_header: bool, run: &mut Run) {
        let agree = |a: Nanos, b: Nanos| (a - b).max(b - a) < Nanos::SECOND;
        let wall = stamp.wall.and_then(|wall| wall.read());
        let (decorator, origin) = match (stamp.uptime, stamp.nanos, wall) {
            (Some(uptime), Some(nanos), _) if agree(uptime, nanos) => {
                (TimeDecorator::Nanos, Nanos::ZERO)
            }
            (Some(_), ..) => (TimeDecorator::Uptime, Nanos::ZERO),
            (_, Some(nanos), _) if is_header && nanos > LONGEST_START => {
                (TimeDecorator::Nanos, nanos)
            }
            (_, Some(_), _) => (TimeDecorator::Nanos, Nanos::ZERO),
            (.., Some(wall)) => (TimeDecorator::Wall, wall.since_epoch),
            _ => return,
        };
        (self.decorator, self.origin) = (Some(decorator), origin);
        self.first = self.moment(stamp);
        run.clock.tick =
            if decorator == TimeDecorator::Nanos { Nanos::ZERO } else { Nanos::MILLISECOND };
    }

    #[inline(always)]
    pub fn moment(&self, stamp: Stamp<'_>) -> Option<Nanos> {
        let reading = match self.decorator? {
            TimeDecorator::Uptime => stamp.uptime?,
            TimeDecorator::Nanos => stamp.nanos?,
            TimeDecorator::Wall => stamp.wall?.read()?.since_epoch,
        };
        Some(reading - self.origin + self.set_back)
            .filter(|moment| limits::MOMENTS.contains(moment))
    }

    /// The start of something that ends now.
    #[inline(always)]
    pub fn ago(&self, duration: Nanos) -> Option<Nanos> {
        self.now.map(|now| now - duration)
    }
}
