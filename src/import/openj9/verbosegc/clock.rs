//! A run's time, from stamps in local time.

use crate::base::scan::Scan;
use crate::base::wire::{Decode, Encode};
use crate::base::{Nanos, WallClock};
use crate::input::Timestamp;
use crate::input::xml::Tag;

const MONTHS: [&[u8]; 12] = [
    b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov", b"Dec",
];
const HOUR: Nanos = Nanos::from_secs(3600);

#[derive(Clone, Debug, Default, Hash, Encode, Decode)]
pub(super) struct Clock {
    /// The last time seen, counted from the first.
    pub now: Option<Nanos>,
    pub wall: Option<WallClock>,
    /// The step of the stamps.
    pub tick: Nanos,
    /// How far daylight saving time has moved the stamps since the first.
    skew: Nanos,
    pub last_pause: Option<Nanos>,
}

impl Clock {
    /// Moves on to the tag's stamp, if it has one.
    pub fn advance(&mut self, tag: &Tag<'_>) -> Option<Nanos> {
        let text = tag.raw("timestamp")?;
        let precise = Timestamp::read(&mut Scan(text)).map(|stamp| (stamp, Nanos::MILLISECOND));
        let (stamp, tick) = precise.or_else(|| Some((read_old_stamp(text)?, Nanos::SECOND)))?;
        self.tick = tick;
        let zero = self.wall.get_or_insert(stamp.at(Nanos::ZERO)).zero;
        self.now = Some(stamp.since_epoch - zero - self.skew);
        self.now
    }

    /// As `advance`, for the start of a pause. `interval` is the JVM's own measure of the time since
    /// the previous one, which shows when local time has jumped by an hour.
    pub fn start_pause(&mut self, tag: &Tag<'_>, interval: Option<Nanos>) {
        self.advance(tag);
        if let (Some(now), Some(last), Some(interval)) = (self.now, self.last_pause, interval) {
            let error = now - last - interval;
            let is_near = |jump: &Nanos| (error - *jump).0.saturating_abs() < Nanos::SECOND.0;
            if let Some(jump) = [HOUR, Nanos::ZERO - HOUR].into_iter().find(is_near) {
                self.skew += jump;
                self.now = Some(now - jump);
            }
        }
        self.last_pause = self.now;
    }
}

/// `Oct 07 11:46:23 2012`, in Java 5 after the day of the week.
fn read_old_stamp(text: &[u8]) -> Option<Timestamp> {
    let mut words = text.split(|&byte| byte == b' ').filter(|word| !word.is_empty()).rev();
    let year = Scan(words.next()?).integer()?;
    let mut time = Scan(words.next()?);
    let day = Scan(words.next()?).integer()?;
    let month = words.next()?;
    let month = MONTHS.iter().position(|name| *name == month)? as i64 + 1;
    let mut field = || time.integer().inspect(|_| _ = time.eat(":"));
    Timestamp::civil([year, month, day], field()?, field()?, Nanos::from_secs(field()?))
}
