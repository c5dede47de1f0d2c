//! One element of the list of events.

use crate::base::Nanos;
use serde::{Deserialize, Deserializer, de};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt;

/// The keys that any event may have. The rest are skipped without being parsed.
#[derive(Deserialize)]
pub(super) struct TraceEvent<'a> {
    #[serde(borrow, default)]
    pub name: Cow<'a, str>,
    #[serde(borrow, default)]
    pub cat: Cow<'a, str>,
    pub ph: char,
    #[serde(default)]
    pub pid: Number,
    #[serde(default)]
    pub tid: Number,
    pub ts: Option<Number>,
    pub dur: Option<Number>,
    #[serde(borrow)]
    args: Option<&'a RawValue>,
}

impl TraceEvent<'_> {
    pub fn args<T: Default + for<'de> Deserialize<'de>>(&self) -> T {
        self.args.and_then(|args| serde_json::from_str(args.get()).ok()).unwrap_or_default()
    }
}

/// Some tools that convert or merge traces put their numbers in quotes.
#[derive(Clone, Copy, Default)]
pub(super) struct Number(f64);

impl Number {
    pub fn whole(self) -> i64 {
        self.0 as i64
    }

    pub fn micros(self) -> Nanos {
        // Whole microseconds apart, which keeps a clock that counts from 1970 exact.
        let whole = self.0.trunc();
        Nanos::from_micros(whole as i64) + Nanos(((self.0 - whole) * 1e3).round() as i64)
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumberVisitor).map(Self)
    }
}

struct NumberVisitor;

impl de::Visitor<'_> for NumberVisitor {
    type Value = f64;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a number")
    }

    fn visit_u64<E>(self, number: u64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_i64<E>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_f64<E>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}
