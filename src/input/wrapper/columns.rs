//! The rows of a table that a log service exports, where other columns follow the message.
//!
//! ```text
//! _raw,_time,host
//! "[60.000s][info][gc] GC(7) Pause Young 700M->120M(2048M) 12.250ms",2026-03-04T14:01:00Z,app-1
//! ```

use super::record::is_message_key;
use crate::base::scan::Scan;
use crate::model::limits;

#[derive(Clone, Debug)]
pub(super) struct Columns {
    pub names: Vec<Vec<u8>>,
    pub message: usize,
    separator: u8,
    /// The lines so far of a row whose quotes are still open.
    unfinished: Vec<u8>,
}

impl Columns {
    /// Columns that all come before the message are a prefix like any other.
    pub fn of_heading(line: &[u8]) -> Option<Self> {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_@.-\" ,;\t".contains(byte);
        let separator = *line.iter().find(|byte| b",;\t".contains(byte))?;
        let names = line.iter().all(is_plain).then(|| split(line, separator))??;
        let message = names.iter().position(|name| is_message_key(name))?;
        (message + 1 < names.len()).then_some(Self {
            names,
            message,
            separator,
            unfinished: Vec::new(),
        })
    }

    pub fn restarted(&self) -> Self {
        Self { unfinished: Vec::new(), names: self.names.clone(), ..*self }
    }

    /// The cells of the row that ends with this line; `None` when it goes on.
    pub fn row(&mut self, line: &[u8]) -> Option<Vec<Vec<u8>>> {
        let may_end =
            self.unfinished.is_empty() || memchr::memchr_iter(b'"', line).count() % 2 == 1;
        self.unfinished.extend_from_slice(line);
        let cells = match may_end.then(|| split(&self.unfinished, self.separator)).flatten() {
            None if self.unfinished.len() < limits::LINE_BYTES => {
                self.unfinished.push(b'\n');
                return None;
            }
            cells => cells,
        };
        let text = std::mem::take(&mut self.unfinished);
        let Some(mut cells) = cells.filter(|cells| cells.len() >= self.names.len()) else {
            let mut cells = vec![Vec::new(); self.names.len()];
            cells[self.message] = text;
            return Some(cells);
        };
        // Separators in a message that nobody quoted.
        let parts = self.message..=self.message + cells.len() - self.names.len();
        let message = cells[parts.clone()].join(&self.separator);
        cells.splice(parts, [message]);
        Some(cells)
    }
}

/// `None` when a quote is left open.
fn split(row: &[u8], separator: u8) -> Option<Vec<Vec<u8>>> {
    let (mut scan, mut cells) = (Scan(row), Vec::new());
    loop {
        let mut cell = Vec::new();
        while scan.eat("\"") {
            cell.extend_from_slice(scan.until("\"")?);
            cell.extend(scan.0.first().filter(|&&byte| byte == b'"'));
        }
        cell.extend_from_slice(scan.take_while(|byte| byte != separator));
        cells.push(cell);
        if scan.0.split_off_first().is_none() {
            return Some(cells);
        }
    }
}
