//! Whether sizes keep rising: a Theil–Sen line, and the tests that tell a leak from its doubles.

use crate::base::Nanos;
use crate::base::order::Order;

pub(super) const FEWEST_POINTS: usize = 3;
/// With fewer than this, every step must rise.
pub(super) const ENOUGH_POINTS: usize = 6;
const LEAST_GROWTH_SHARE: f64 = 0.1;
/// Several traces round sizes to whole MiB.
pub(super) const LEAST_GROWTH_BYTES: i64 = 4 << 20;
/// Of the whole slope, what must remain at the end.
const LEAST_FINAL_PACE: f64 = 0.4;
/// The normal quantile of a 95% interval.
const Z_95: f64 = 1.96;
/// The same for a one-sided test.
const Z_RISING: f64 = 1.645;
/// Beyond this score a dip does not make a wave.
const Z_CERTAIN: f64 = 3.0;
/// Of the level, the drift that still counts as flat.
pub(super) const FLAT_SHARE: f64 = 0.05;

const HOUR_S: f64 = 3600.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Point {
    pub at: Nanos,
    pub bytes: i64,
}

/// The median of the slopes between all pairs of points, which outliers do not move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub start: Nanos,
    pub end: Nanos,
    pub start_bytes: f64,
    pub bytes_per_hour: f64,
    /// Sen's 95% interval.
    pub low_bytes_per_hour: f64,
    pub high_bytes_per_hour: f64,
    /// How far the rising pairs outnumber the falling ones, in standard deviations (Mann–Kendall).
    score: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    Flat,
    /// It rose, but too little or too unevenly to call that growth.
    Doubtful,
    /// It rose and then stopped, or fell back.
    LevelledOff,
    /// Only the last third rises: a burst, or the start of a leak.
    RisingLately,
    Rising,
}

fn hours(length: Nanos) -> f64 {
    length.secs() / HOUR_S
}

/// Absent for two points at one moment.
fn slope(from: &Point, to: &Point) -> Option<f64> {
    (to.at > from.at).then(|| (to.bytes - from.bytes) as f64 / hours(to.at - from.at))
}

/// Of values that are not empty.
pub(super) fn median(mut values: Vec<i64>) -> f64 {
    values.order();
    f64::midpoint(values[(values.len() - 1) / 2] as f64, values[values.len() / 2] as f64)
}

/// The most that a size lies below an earlier one.
fn deepest_fall(points: &[Point]) -> f64 {
    let falls = points.iter().scan(0, |highest, point| {
        *highest = point.bytes.max(*highest);
        Some(*highest - point.bytes)
    });
    falls.max().unwrap_or(0) as f64
}

impl Line {
    /// `points` are in order of time. The cost is the square of their number.
    pub fn through(points: &[Point]) -> Option<Self> {
        let mut slopes = Vec::new();
        for (index, from) in points.iter().enumerate() {
            slopes.extend(points[index..].iter().filter_map(|to| Some(slope(from, to)? as i64)));
        }
        if points.len() < FEWEST_POINTS || slopes.is_empty() {
            return None;
        }
        slopes.order();
        let (count, pairs) = (points.len() as f64, slopes.len() as f64);
        let spread = Z_95 * (count * (count - 1.0) * (2.0 * count + 5.0) / 18.0).sqrt();
        let outside = (((pairs - spread) / 2.0) as usize).saturating_sub(1);
        let (low, high) = (slopes[outside], slopes[slopes.len() - 1 - outside]);
        let score = slopes.iter().map(|slope| slope.signum() as f64).sum::<f64>() * Z_95 / spread;
        let (start, bytes_per_hour) = (points[0].at, median(slopes));
        let at_start =
            |point: &Point| (point.bytes as f64 - bytes_per_hour * hours(point.at - start)) as i64;
        Some(Self {
            start,
            end: points[points.len() - 1].at,
            start_bytes: median(points.iter().map(at_start).collect()),
            bytes_per_hour,
            low_bytes_per_hour: low as f64,
            high_bytes_per_hour: high as f64,
            score,
        })
    }

    pub fn length(&self) -> Nanos {
        self.end - self.start
    }

    pub fn growth_bytes(&self) -> f64 {
        self.bytes_per_hour * hours(self.length())
    }

    pub fn end_bytes(&self) -> f64 {
        self.start_bytes + self.growth_bytes()
    }

    /// Whether it rises by more than chance, rounding and `slack_bytes` explain.
    pub fn rises(&self, slack_bytes: i64) -> bool {
        let least =
            (LEAST_GROWTH_SHARE * self.start_bytes).max(slack_bytes.max(LEAST_GROWTH_BYTES) as f64);
        (self.low_bytes_per_hour > 0.0 || self.score >= Z_RISING) && self.growth_bytes() >= least
    }

    /// The shape of the points that the line was drawn through.
    pub fn shape(&self, points: &[Point], slack_bytes: i64) -> Shape {
        let third = Nanos(self.length().0 / 3);
        let early = &points[..points.partition_point(|point| point.at <= self.start + third)];
        let late_start = points.partition_point(|point| point.at < self.end - third);
        let lately = Self::through(&points[late_start.min(points.len() - FEWEST_POINTS)..]);
        let lowest = |part: &[Point]| part.iter().map(|point| point.bytes).min().unwrap_or(0);
        let (gain, fall) =
            ((lowest(&points[late_start..]) - lowest(early)) as f64, deepest_fall(points));
        // A saw-tooth comes back down to where it was.
        let stays_up = gain >= self.growth_bytes() / 3.0;
        let is_wave = fall >= self.growth_bytes() && self.score < Z_CERTAIN;
        if !self.rises(slack_bytes) || is_wave {
            let highest_early = early.iter().map(|point| point.bytes).max().unwrap_or(0);
            let climbs = |line: Self| {
                line.rises(slack_bytes) && line.end_bytes() > 1.25 * highest_early as f64
            };
            return match () {
                _ if lately.is_some_and(climbs) => Shape::RisingLately,
                _ if is_wave || !stays_up || self.is_flat(FLAT_SHARE) => Shape::Flat,
                _ if lately.is_some_and(|line| line.is_flat(FLAT_SHARE / 5.0))
                    && points.len() >= ENOUGH_POINTS =>
                {
                    Shape::LevelledOff
                }
                _ => Shape::Doubtful,
            };
        }
        let (rests, last_rest) = self.rests(points);
        // It rose in steps, and has not rested much longer since the last than it did between them.
        let is_staircase =
            rests.len() >= 2 && rests.iter().any(|rest| last_rest.secs() <= 1.3 * rest.secs());
        let keeps_pace = |pace: f64| pace >= LEAST_FINAL_PACE * self.bytes_per_hour;
        let goes_on = match points.len() < ENOUGH_POINTS {
            true => points.windows(2).all(|pair| slope(&pair[0], &pair[1]).is_none_or(keeps_pace)),
            false => lately.is_some_and(|line| keeps_pace(line.bytes_per_hour)) || is_staircase,
        };
        let has_stopped = |line: Self| line.growth_bytes() <= self.growth_bytes() / 12.0;
        match () {
            // Where the floors scatter by half of the growth, their lows must bear it out.
            _ if stays_up
                && 2.0 * fall >= self.growth_bytes()
                && 2.0 * gain < self.growth_bytes()
                && goes_on =>
            {
                Shape::Doubtful
            }
            _ if goes_on && stays_up => Shape::Rising,
            _ if !stays_up
                || (last_rest.0 >= self.length().0 / 4 && lately.is_some_and(has_stopped)) =>
            {
                Shape::LevelledOff
            }
            _ => Shape::Doubtful,
        }
    }

    pub fn is_flat(&self, share: f64) -> bool {
        self.growth_bytes()
            <= (share * self.start_bytes).max(LEAST_GROWTH_BYTES as f64 * share / FLAT_SHARE)
    }

    /// How long it stayed on each level that it has left, and how long on the last.
    fn rests(&self, points: &[Point]) -> (Vec<Nanos>, Nanos) {
        // Nothing that was live in a leak is freed later, so a later, lower size corrects an earlier.
        let lows = |from: usize| points[from..].iter().map(|point| point.bytes).min().unwrap_or(0);
        let (mut level, mut steps) = (lows(0), vec![self.start]);
        for (index, point) in points.iter().enumerate() {
            if (lows(index) - level) as f64 >= self.growth_bytes() / 10.0 {
                level = lows(index);
                steps.push(point.at);
            }
        }
        (
            steps.windows(2).map(|pair| pair[1] - pair[0]).collect(),
            self.end - steps[steps.len() - 1],
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One point a minute, of `mib(minute)`.
    fn fitted(minutes: i64, mib: impl Fn(i64) -> i64) -> (Line, Shape) {
        let point = |minute| Point { at: Nanos::from_secs(60 * minute), bytes: mib(minute) << 20 };
        let points: Vec<_> = (0..minutes).map(point).collect();
        let line = Line::through(&points).unwrap();
        (line, line.shape(&points, 0))
    }

    #[test]
    fn outliers_do_not_move_the_line() {
        let (line, shape) = fitted(60, |minute| if minute % 9 == 4 { 900 } else { 100 + minute });
        assert_eq!((line.bytes_per_hour / 1048576.0).round(), 60.0);
        assert_eq!(((line.start_bytes / 1048576.0).round(), shape), (100.0, Shape::Rising));
    }

    #[test]
    fn the_interval_holds_the_true_slope_of_noisy_points() {
        let (line, _) = fitted(40, |minute| 100 + minute + minute * 7919 % 23);
        let truth = f64::from(60 << 20);
        assert!(line.low_bytes_per_hour < truth && truth < line.high_bytes_per_hour);
    }

    #[test]
    fn the_doubles_of_a_leak_do_not_rise() {
        let shape = |mib: &dyn Fn(i64) -> i64| fitted(60, mib).1;
        assert_eq!(shape(&|minute| 100 + 3 * minute.min(40)), Shape::LevelledOff);
        assert_eq!(shape(&|minute| 100 + 3 * (minute % 25)), Shape::Flat);
        assert_eq!(shape(&|minute| 100 + 3 * (minute % 58)), Shape::LevelledOff);
        assert_eq!(
            shape(&|minute| if (30..36).contains(&minute) { 400 } else { 100 }),
            Shape::Flat
        );
        assert_eq!(shape(&|minute| 100 + 9 * (minute - 44).max(0)), Shape::RisingLately);
        assert_eq!(shape(&|minute| 2 + minute / 20), Shape::Flat);
    }
}
