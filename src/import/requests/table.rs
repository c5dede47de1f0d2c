//! Requests as the rows of CSV, whatever separates the cells.

use super::fields::Fields;
use super::{Found, layout};
use crate::base::scan;
use crate::model::limits;
use crate::model::requests::{RequestLayout, StampAt, TimeUnit};
use csv_core::ReadRecordResult;

const SEPARATORS: &[u8] = b",;\t|";

#[derive(Clone)]
pub(super) struct Table {
    pub separator: u8,
    fields: Fields,
    /// Files that were joined repeat it.
    heading: Vec<u8>,
    parser: csv_core::Reader,
    /// The cells so far of the current row, end to end, and where each ends.
    cells: Vec<u8>,
    ends: Vec<usize>,
    filled: (usize, usize),
}

impl Table {
    pub fn recognize(line: &[u8]) -> Option<(Self, RequestLayout)> {
        let text = scan::text(&line[..line.len().min(limits::NAME_BYTES)]);
        SEPARATORS.iter().filter(|separator| line.contains(separator)).find_map(|&separator| {
            let cells: Vec<_> =
                text.split(char::from(separator)).map(|it| it.trim_matches([' ', '"'])).collect();
            let (heading, (fields, layout)) = match without_heading(&cells) {
                Some(found) => (&[][..], found),
                None => (line, Fields::among(&cells, "CSV", "column")?),
            };
            let table = Self {
                separator,
                fields,
                heading: heading.to_vec(),
                parser: csv_core::ReaderBuilder::new().delimiter(separator).build(),
                cells: vec![0; 1024],
                ends: vec![0; 32],
                filled: (0, 0),
            };
            Some((table, layout))
        })
    }

    pub fn read(&mut self, line: &[u8]) -> Found<'_> {
        if !(self.parse(line) || self.parse(b"\n")) {
            // A quote that is never closed would swallow the rest of the file in silence.
            if self.filled.0 <= limits::LINE_BYTES {
                return Found::Other;
            }
            self.parser.reset();
            self.filled = (0, 0);
            return Found::Unread;
        }
        let (bytes, count) = std::mem::take(&mut self.filled);
        let (cells, ends) = (&self.cells[..bytes], &self.ends[..count]);
        if cells.trim_ascii().is_empty() || line == self.heading {
            return Found::Other;
        }
        self.fields.read(|at| {
            let end = *ends.get(at)?;
            let cell = cells[at.checked_sub(1).map_or(0, |before| ends[before])..end].trim_ascii();
            Some(cell.strip_prefix(b"\"").and_then(|it| it.strip_suffix(b"\"")).unwrap_or(cell))
        })
    }

    /// Whether a row has begun and not ended.
    pub fn is_in_row(&self) -> bool {
        self.filled != (0, 0)
    }

    /// Whether this ends a row.
    fn parse(&mut self, mut input: &[u8]) -> bool {
        while !input.is_empty() {
            let (cells, ends) = (&mut self.cells[self.filled.0..], &mut self.ends[self.filled.1..]);
            let (result, read, bytes, count) = self.parser.read_record(input, cells, ends);
            (input, self.filled) = (&input[read..], (self.filled.0 + bytes, self.filled.1 + count));
            match result {
                ReadRecordResult::Record => return true,
                ReadRecordResult::OutputFull => self.cells.resize(2 * self.cells.len(), 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                ReadRecordResult::InputEmpty | ReadRecordResult::End => {}
            }
        }
        false
    }
}

/// vegeta never writes a heading, and JMeter can be told not to.
fn without_heading(cells: &[&str]) -> Option<(Fields, RequestLayout)> {
    let digits = |at: usize| {
        cells.get(at).filter(|it| it.bytes().all(|it| it.is_ascii_digit())).map(|it| it.len())
    };
    let has_outcome = cells.iter().any(|it| ["true", "false"].contains(&&*it.to_lowercase()));
    let (title, field, length, label, unit) = match (digits(0)?, digits(1)?, digits(2)) {
        (19, 1..=3, Some(1..)) if cells.len() >= 6 => {
            ("vegeta results", "the third column", 2, 10, TimeUnit::Ns)
        }
        (13, 1.., _) if has_outcome => ("JMeter results", "the second column", 1, 2, TimeUnit::Ms),
        _ => return None,
    };
    let fields = Fields { length, label: Some(label), ..Fields::default() };
    Some((fields, layout(title, Some(field), Some(StampAt::Start), Some(unit))))
}
