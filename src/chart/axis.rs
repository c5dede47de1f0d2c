//! Scales: from values to pixels and back, with ticks at round values in human units.

use super::canvas::text_width;
use crate::base::units;
use crate::report::moment::ClockFace;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unit {
    Count,
    Millis,
    Bytes,
    BytesPerSecond,
    /// From 0 to 1.
    Share,
    /// Milliseconds on the run's clock, shown as the time of day when its local zero is given.
    Moment(Option<f64>),
    /// No ticks.
    Bare,
}

#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub from: f64,
    pub to: f64,
    unit: Unit,
    is_log: bool,
    /// Where `from` and `to` lie.
    pixels: (i32, i32),
    ticks: Vec<f64>,
    /// Between the ticks of a linear axis.
    step: f64,
    /// Where the wall clock drifts or steps, a moment's label follows this.
    clock: Option<Rc<ClockFace>>,
}

const SECOND: f64 = 1e3;
const MINUTE: f64 = 60.0 * SECOND;
const HOUR: f64 = 60.0 * MINUTE;
const DAY: f64 = 24.0 * HOUR;

impl Axis {
    /// An empty or infinite range is widened or cut, since plotters would hang on it.
    pub fn new(unit: Unit, from: f64, to: f64) -> Self {
        let from = if from.is_finite() { from.clamp(-1e19, 1e19) } else { 0.0 };
        let to = if to > from { to.min(1e20) } else { from + from.abs().max(1e9) * 1e-9 };
        Self {
            from,
            to,
            unit,
            is_log: false,
            pixels: (0, 1),
            ticks: Vec::new(),
            step: to - from,
            clock: None,
        }
    }

    /// From zero to a little above `top`.
    pub fn up_to(unit: Unit, top: f64) -> Self {
        Self::new(unit, 0.0, top * 1.06)
    }

    pub fn log(unit: Unit, from: f64, to: f64) -> Self {
        let from = if from > 1e-9 { from.min(1e18) } else { 1e-9 };
        Self { is_log: true, ..Self::new(unit, from, to.max(from * 2.0)) }
    }

    /// Lays the axis between two pixels, with ticks at least `spacing` pixels apart.
    pub fn placed(mut self, pixels: (i32, i32), spacing: i32) -> Self {
        self.pixels = pixels;
        let most = f64::from(((pixels.1 - pixels.0).abs() / spacing).max(1));
        if !self.is_log {
            self.step = self.round_step((self.to - self.from) / most);
            // A short axis would show only its zero. Round steps are at most 2.5 times apart.
            if self.from == 0.0 && self.step > self.to {
                self.step = self.round_step(self.to / 2.5);
            }
        }
        self.ticks = match self.unit {
            Unit::Bare => Vec::new(),
            _ if self.is_log => self.log_ticks(most),
            _ => self.linear_ticks(most),
        };
        self
    }

    pub fn on_clock(self, clock: &Rc<ClockFace>) -> Self {
        Self { clock: Some(Rc::clone(clock)), ..self }
    }

    /// Leaves out the last label if it would reach past `right`.
    pub fn ending_before(mut self, right: i32) -> Self {
        let is_cut = |&tick: &f64| self.pixel(tick) + text_width(&self.label(tick)) / 2 > right;
        if self.ticks.last().is_some_and(is_cut) {
            self.ticks.pop();
        }
        self
    }

    /// What is added to a value to give the time of day. Zero for any other unit.
    fn local_zero(&self, value: f64) -> f64 {
        let Unit::Moment(Some(zero)) = self.unit else { return 0.0 };
        self.clock.as_ref().and_then(|clock| clock.local_zero_ms(value)).unwrap_or(zero)
    }

    fn linear_ticks(&self, most: f64) -> Vec<f64> {
        let (step, zero) = (self.step, self.local_zero(self.from));
        let first = ((self.from + zero % DAY) / step).ceil();
        // Each moves by what the wall clock has gained, so that its label is still round.
        let on_wall = |even: f64| {
            let moved = |near: f64| {
                let gain = self.local_zero(near) - zero;
                even - (gain - (gain / step).round() * step)
            };
            moved(moved(even))
        };
        let ticks =
            (0..=most as u32).map(|index| on_wall((first + f64::from(index)) * step - zero % DAY));
        let slack = step * 1e-6;
        ticks.filter(|tick| (self.from - slack..=self.to + slack).contains(tick)).collect()
    }

    /// The least round step that is at least `least`.
    pub fn round_step(&self, least: f64) -> f64 {
        let among =
            |unit: f64, counts: &[f64]| counts.iter().map(|n| n * unit).find(|&step| step >= least);
        let decimal = |unit: f64| {
            let power = unit * 10f64.powf((least / unit).log10().floor());
            among(power, &[1.0, 2.0, 5.0]).unwrap_or(power * 10.0)
        };
        match self.unit {
            Unit::Bytes | Unit::BytesPerSecond => least.max(1.0).log2().ceil().exp2(),
            Unit::Millis | Unit::Moment(_) if least > 10.0 * SECOND => among(SECOND, &[15.0, 30.0])
                .or(among(MINUTE, &[1.0, 2.0, 5.0, 10.0, 15.0, 30.0]))
                .or(among(HOUR, &[1.0, 2.0, 3.0, 6.0, 12.0, 24.0]))
                .unwrap_or_else(|| decimal(DAY)),
            Unit::Count => decimal(1.0).max(1.0),
            Unit::Share => {
                among(0.25, &[1.0]).filter(|_| least > 0.1).unwrap_or_else(|| decimal(1.0))
            }
            _ => decimal(1.0),
        }
    }

    fn log_ticks(&self, most: f64) -> Vec<f64> {
        let decades = self.from.log10().floor() as i32..=self.to.log10().ceil() as i32;
        let within = |tick: &f64| (self.from * 0.999..=self.to * 1.001).contains(tick);
        let mut ticks: Vec<_> = decades.map(|decade| 10f64.powi(decade)).collect();
        if self.unit == Unit::Millis {
            ticks.retain(|&tick| tick <= 10.0 * SECOND);
            ticks.extend([MINUTE, 10.0 * MINUTE, HOUR, 6.0 * HOUR, DAY, 10.0 * DAY, 100.0 * DAY]);
        }
        if (self.to / self.from).log10() * 3.5 <= most && self.to <= MINUTE {
            ticks = ticks.iter().flat_map(|tick| [*tick, tick * 2.0, tick * 5.0]).collect();
            ticks.retain(|&tick| tick < 50.0 * SECOND);
        }
        ticks.retain(within);
        let stride = (ticks.len() as f64 / (most + 1.0)).ceil().max(1.0) as usize;
        ticks.into_iter().step_by(stride).collect()
    }

    fn share_of(&self, value: f64) -> f64 {
        match self.is_log {
            true => (value.max(1e-12) / self.from).ln() / (self.to / self.from).ln(),
            false => (value - self.from) / (self.to - self.from),
        }
    }

    /// May lie outside the axis.
    pub fn exact_pixel(&self, value: f64) -> f64 {
        f64::from(self.pixels.0) + self.share_of(value) * f64::from(self.pixels.1 - self.pixels.0)
    }

    /// Kept within the axis.
    pub fn pixel(&self, value: f64) -> i32 {
        let (start, end) = self.pixels;
        (self.exact_pixel(value).round() as i32).clamp(start.min(end), start.max(end))
    }

    pub fn value_at(&self, pixel: i32) -> f64 {
        let share = f64::from(pixel - self.pixels.0) / f64::from(self.pixels.1 - self.pixels.0);
        match self.is_log {
            true => self.from * (self.to / self.from).powf(share),
            false => self.from + share * (self.to - self.from),
        }
    }

    fn label(&self, value: f64) -> String {
        let step = self.step;
        match self.unit {
            Unit::Count => short_count(value),
            Unit::Millis | Unit::Bytes | Unit::BytesPerSecond if value == 0.0 => "0".to_owned(),
            Unit::Millis => units::duration(value),
            Unit::Bytes => units::bytes(value),
            Unit::BytesPerSecond => units::bytes(value) + "/s",
            Unit::Share => format!("{:.*}%", decimals(step * 100.0), value * 100.0),
            Unit::Moment(Some(_)) => clock_label(self.local_zero(value) + value, step),
            Unit::Moment(None) => uptime_label(value, step, self.to),
            Unit::Bare => String::new(),
        }
    }
}

/// How many decimals tell ticks this far apart from each other.
fn decimals(step: f64) -> usize {
    (-(step * 1.01).log10().floor()).clamp(0.0, 7.0) as usize
}

fn short_count(count: f64) -> String {
    let whole = count.round() as u64;
    match whole {
        1_000_000.. if whole.is_multiple_of(100_000) => format!("{}M", count.round() / 1e6),
        10_000..1_000_000 if whole.is_multiple_of(1000) => format!("{}k", whole / 1000),
        _ => units::count(whole),
    }
}

fn uptime_label(ms: f64, step: f64, last_ms: f64) -> String {
    if step > 59.0 * SECOND && ms > 0.0 && last_ms < 2.0 * DAY || step > 0.99 * HOUR {
        return units::duration(ms);
    }
    if last_ms < 1000.0 * SECOND || ms <= 0.0 {
        return format!("{:.*} s", decimals(step / SECOND), ms / SECOND + 0.0);
    }
    let time = time_of_day(ms, step);
    format!("{}{}", ((ms + step * 1e-3) / HOUR) as u64, &time[2..])
}

/// The date at midnight, and the time of day elsewhere.
fn clock_label(local_ms: f64, step: f64) -> String {
    let is_midnight = step > 59.0 * SECOND && local_ms.round() % DAY == 0.0;
    match jiff::Timestamp::from_millisecond(local_ms.round() as i64) {
        Ok(moment) if is_midnight => jiff::tz::Offset::UTC.to_datetime(moment).date().to_string(),
        _ if step > 59.0 * SECOND => time_of_day(local_ms, step)[..5].to_owned(),
        _ => time_of_day(local_ms, step),
    }
}

/// `14:03:07`, with the decimals that `step_ms` calls for.
fn time_of_day(local_ms: f64, step_ms: f64) -> String {
    let places = decimals(step_ms / SECOND).min(6);
    let per_second = 10i64.pow(places as u32);
    let ticks = (local_ms.rem_euclid(DAY) / SECOND * per_second as f64).round() as i64;
    let (seconds, fraction) = (ticks / per_second % 86_400, ticks % per_second);
    let whole = format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if places == 0 { whole } else { format!("{whole}.{fraction:0places$}") }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (self.share_of(*value) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.from..self.to
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.label(*value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> Vec<String> {
        let axis = axis.placed((0, 400), 100);
        axis.ticks.iter().map(|&tick| axis.label(tick)).collect()
    }

    #[test]
    fn ticks_are_round_in_their_unit() {
        assert_eq!(
            labels(Axis::up_to(Unit::Bytes, 96.0 * 1048576.0)),
            ["0", "32 MiB", "64 MiB", "96 MiB"]
        );
        assert_eq!(
            labels(Axis::log(Unit::Millis, 0.1, 150.0)),
            ["100 µs", "1 ms", "10 ms", "100 ms"]
        );
        assert_eq!(
            labels(Axis::new(Unit::Moment(None), 1010.0, 1070.0)),
            ["1.02 s", "1.04 s", "1.06 s"]
        );
        assert_eq!(
            labels(Axis::new(Unit::Moment(None), 3_590e3, 3_625e3)),
            ["0:59:50", "1:00:00", "1:00:10", "1:00:20"]
        );
    }

    #[test]
    fn a_short_axis_has_a_tick_above_zero() {
        for top in [1.5, 210.0, 431.0, 9e3, 7e5, 3e9] {
            for unit in [Unit::Count, Unit::Bytes, Unit::Millis] {
                assert_eq!(Axis::up_to(unit, top).placed((56, 0), 30).ticks.len(), 2, "{top}");
            }
        }
    }

    #[test]
    fn wall_clock_ticks_fall_on_the_clock_and_midnight_shows_the_date() {
        let zero = Some(DAY - 100.0 * MINUTE);
        assert_eq!(
            labels(Axis::new(Unit::Moment(zero), 0.0, 3.0 * HOUR)),
            ["23:00", "1970-01-02", "01:00"]
        );
    }

    #[test]
    fn any_range_gives_a_few_ticks() {
        let odd = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, -5.0, 1e300, 1e-300, 4e12];
        for (from, to) in odd.iter().flat_map(|&from| odd.map(|to| (from, to))) {
            for unit in
                [Unit::Count, Unit::Bytes, Unit::Millis, Unit::Moment(None), Unit::Moment(Some(to))]
            {
                assert!(labels(Axis::new(unit, from, to)).len() <= 5);
                assert!(labels(Axis::log(unit, from, to)).len() <= 5);
            }
        }
    }
}
