//! Numbers as people read them.

use serde::Deserialize;

/// Three significant digits, without trailing zeros.
fn significant(value: f64) -> String {
    let scale = match value.abs() {
        99.95.. => 1.0,
        9.995.. => 10.0,
        _ => 100.0,
    };
    // Adding zero takes the sign off a negative zero.
    ((value * scale).round() / scale + 0.0).to_string()
}

/// `23 µs`, `12.5 ms`, `1.44 s`, `3 min 20 s`, `5 h 3 min`, `2 d 4 h`.
pub(crate) fn duration(ms: f64) -> String {
    let two_units = |large: &str, small: &str, small_ms: f64, per_large: u64| {
        let smalls = (ms / small_ms).round() as u64;
        match (smalls / per_large, smalls % per_large) {
            (whole, 0) => format!("{whole} {large}"),
            (whole, rest) => format!("{whole} {large} {rest} {small}"),
        }
    };
    match ms {
        0.0 => "0 ms".to_owned(),
        ..0.0 => format!("-{}", duration(-ms)),
        ..0.001 => format!("{} ns", significant(ms * 1e6)),
        ..0.9995 => format!("{} µs", significant(ms * 1e3)),
        ..999.5 => format!("{} ms", significant(ms)),
        ..99_950.0 => format!("{} s", significant(ms / 1e3)),
        ..3_599_500.0 => two_units("min", "s", 1e3, 60),
        ..172_800_000.0 => two_units("h", "min", 6e4, 60),
        _ => two_units("d", "h", 3.6e6, 24),
    }
}

/// `512 B`, `1.5 GiB`.
pub(crate) fn bytes(bytes: f64) -> String {
    const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let (mut value, mut unit) = (bytes, 0);
    while value.abs() >= 1023.5 && unit + 1 < UNITS.len() {
        (value, unit) = (value / 1024.0, unit + 1);
    }
    format!("{} {}", significant(value), UNITS[unit])
}

/// A share from 0 to 1 as `12.5%`. Only a whole share reads `100%`, and only none reads `0%`.
pub(crate) fn percent(share: f64) -> String {
    match share * 100.0 {
        value if value > 0.0 && value < 0.005 => "<0.01%".to_owned(),
        value if (99.95..100.0).contains(&value) => format!("{:.2}%", value.min(99.99)),
        value => format!("{}%", significant(value)),
    }
}

/// `1,234,567`.
pub(crate) fn count(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", self::count(count / 1000), count % 1000),
    }
}

/// `1 pause`, `2 pauses`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// How moments on a run's clock are shown.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct MomentFormat {
    /// Moment zero in the chosen zone, counted from 1970 as if that were UTC. Absent for uptime.
    pub local_zero_ms: Option<f64>,
    pub shows_date: bool,
}

impl MomentFormat {
    /// `14:03:07.250` or `12.500 s`. Either can be typed back.
    pub fn format(self, ms: f64) -> String {
        let at = self
            .local_zero_ms
            .and_then(|zero| jiff::Timestamp::from_millisecond((zero + ms).round() as i64).ok());
        match at.map(|at| jiff::tz::Offset::UTC.to_datetime(at)) {
            Some(at) if self.shows_date => format!("{} {:.3}", at.date(), at.time()),
            Some(at) => format!("{:.3}", at.time()),
            None => format!("{:.3} s", ms / 1e3),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_rounds_up_takes_the_next_unit() {
        let durations = [0.023, 0.9999, 12.5, 999.7, 200_000.0, 3_599_900.0].map(duration);
        assert_eq!(durations, ["23 µs", "1 ms", "12.5 ms", "1 s", "3 min 20 s", "1 h"]);
        assert_eq!([512.0, 1023.9, 1_610_612_736.0].map(bytes), ["512 B", "1 KiB", "1.5 GiB"]);
        assert_eq!(bytes(10.25 * 1024.0), "10.3 KiB");
        assert_eq!(count(1_002_003), "1,002,003");
    }

    #[test]
    fn a_share_is_never_rounded_to_all_or_nothing() {
        let shares = [0.0, 1e-7, 0.125, 0.999_999, 1.0].map(percent);
        assert_eq!(shares, ["0%", "<0.01%", "12.5%", "99.99%", "100%"]);
    }
}
