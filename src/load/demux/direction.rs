//! Tells whether a file lists its lines from the newest to the oldest, as log services export them.

use super::detect::Formats;
use crate::base::scan::{self, Scan};
use crate::import::FORMATS;
use crate::input::Timestamp;
use crate::input::wrapper::{Entry, writer};
use crate::model::Runtime;
use foldhash::HashMap;

#[derive(Clone, Default)]
pub(super) struct Direction {
    /// Each writer's last reading. Those of two writers say nothing of each other.
    readings: HashMap<Vec<u8>, i64>,
    rises: usize,
    falls: usize,
}

impl Direction {
    /// Takes a trace's line, whose own text starts at `cut`.
    pub fn add(&mut self, entry: &Entry<'_>, cut: usize) {
        let (prefix, text) = entry.line.text.split_at(cut);
        let Some((process, reading)) = reading(text.trim_ascii_start()) else { return };
        let key = [entry.stream, &writer(prefix), process].concat();
        if let Some(last) = self.readings.insert(key, reading) {
            self.rises += usize::from(reading > last);
            self.falls += usize::from(reading < last);
        }
    }

    /// A restart is one fall among many rises.
    pub fn is_backwards(&self) -> bool {
        self.falls >= 2 && self.falls > 4 * self.rises
    }
}

/// What a line says of its process, and the date, uptime or collection number that opens it.
fn reading(text: &[u8]) -> Option<(&[u8], i64)> {
    let mut scan = Scan(text);
    let process = match FORMATS[Formats::ALL.detect(text)?].runtime {
        Runtime::V8 => scan.until("]").filter(|_| scan::contains(text, " ms: "))?,
        Runtime::HotSpot | Runtime::Go => &[],
        _ => return None,
    };
    scan.spaces();
    let _ = scan.eat("[") || scan.eat("gc ") || scan.eat("GC(");
    if let Some(stamp) = Timestamp::read(&mut scan) {
        return Some((process, stamp.since_epoch.0));
    }
    let number = scan.decimal()?;
    let units = ["s", "ms", "ns", ": ", " @", ") ", " ms"];
    let thousandths = number.times(1000).unwrap_or(number.whole);
    units.iter().any(|unit| scan.eat(unit)).then_some((process, thousandths))
}
