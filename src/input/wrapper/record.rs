//! One line of a container runtime's or a log shipper's file.
//!
//! ```text
//! 2026-03-04T10:00:00.01Z stdout P [0.840s][info][gc] GC(0) Pau          containerd, CRI-O
//! {"log":"se Young\n","stream":"stdout","time":"2026-03-04T10:00:00Z"}   Docker, Fluent Bit
//! ```

use super::columns::Columns;
use crate::base::order::Order;
use crate::base::scan::Scan;
use crate::input::Line;
use crate::input::json::{JsonWalker, Step, Visit, Visitor};
use crate::model::Source;

/// Keys in lower case, without a leading `_` or `@`.
const MESSAGE_KEYS: &[&str] = &["log", "message", "msg", "textpayload", "line", "body", "raw"];
const TIME_KEYS: &[&str] = &["time", "timestamp", "ts", "date", "realtime_timestamp"];
const WRITER_KEYS: &[&str] =
    &["host", "hostname", "pod", "pod_name", "container", "container_name", "logstreamname", "pid"];
/// Shippers nest labels no deeper: `resource.labels.pod_name`.
const KEY_DEPTH: usize = 3;

/// Reused from line to line.
#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    pub message: Vec<u8>,
    pub time: Vec<u8>,
    pub stream: Vec<u8>,
    pub is_stderr: bool,
    /// The record says that the line goes on in the next one.
    pub is_partial: bool,
    /// The message is under Docker's key, where a whole line keeps its line feed.
    pub is_like_docker: bool,
    has_message: bool,
    /// Each name of the writer with its place in `WRITER_KEYS`, since JSON's order means nothing.
    writer_names: Vec<(usize, Vec<u8>)>,
    /// When the file is a table.
    columns: Option<Columns>,
}

fn place_in(keys: &[&str], key: &[u8]) -> Option<usize> {
    let key = &key[key.iter().take_while(|byte| b"_@".contains(byte)).count()..];
    keys.iter().position(|name| key.eq_ignore_ascii_case(name.as_bytes()))
}

pub(super) fn is_message_key(key: &[u8]) -> bool {
    place_in(MESSAGE_KEYS, key).is_some()
}

impl Record {
    /// For reading the same file again from its start.
    pub fn restarted(&self) -> Self {
        Self { columns: self.columns.as_ref().map(Columns::restarted), ..Self::default() }
    }

    /// Says whether the line is a record.
    pub fn read(&mut self, line: &Line<'_>) -> bool {
        [&mut self.message, &mut self.time, &mut self.stream].into_iter().for_each(Vec::clear);
        (self.is_stderr, self.is_partial) = (false, false);
        (self.is_like_docker, self.has_message) = (false, false);
        if line.source.line == 1 {
            self.columns = Columns::of_heading(line.text);
        }
        let is_record = match line.text.trim_ascii_start() {
            _ if line.continues || line.source.line == 1 && self.columns.is_some() => false,
            _ if self.columns.is_some() => self.read_row(line.text).is_some(),
            [b'0'..=b'9', ..] => self.read_cri(line.text).is_some(),
            [b'{', ..] => self.read_json(&[line.text]),
            // One member of a pretty-printed export.
            [b'"', ..] => self.read_json(&[b"{", line.text, b"}"]),
            _ => false,
        };
        if self.writer_names.len() > 1 {
            self.writer_names.order_by_key(Clone::clone);
        }
        for (_, name) in self.writer_names.drain(..) {
            super::stream::append(&mut self.stream, &name);
        }
        is_record
    }

    fn read_row(&mut self, text: &[u8]) -> Option<()> {
        let mut columns = self.columns.take()?;
        for (index, cell) in columns.row(text).into_iter().flatten().enumerate() {
            match index == columns.message {
                true => self.message = cell,
                false => self.read_label(&columns.names[index], &cell),
            }
        }
        self.columns = Some(columns);
        Some(())
    }

    /// A field other than the message.
    fn read_label(&mut self, key: &[u8], value: &[u8]) {
        let is_in = |keys: &[&str]| place_in(keys, key).is_some();
        if is_in(TIME_KEYS) && self.time.is_empty() {
            self.time.extend(value);
        } else if let Some(place) = place_in(WRITER_KEYS, key) {
            self.writer_names.push((place, value.to_vec()));
        } else if is_in(&["stream", "source"]) {
            self.is_stderr |= value == b"stderr";
        } else if is_in(&["logtag", "p"]) {
            self.is_partial |= value == b"P";
        } else if is_in(&["container_partial_message"]) {
            self.is_partial |= value == b"true";
        }
    }

    fn read_cri(&mut self, text: &[u8]) -> Option<()> {
        let mut scan = Scan(text);
        let time = scan.until(" ")?;
        self.is_stderr = scan.eat("stderr ");
        (self.is_stderr || scan.eat("stdout ")).then_some(())?;
        self.is_partial = match scan.take_while(|byte| byte != b' ') {
            [tag @ (b'P' | b'F')] | [tag @ (b'P' | b'F'), b':', ..] => *tag == b'P',
            _ => return None,
        };
        scan.eat(" ");
        self.time.extend(time);
        self.message.extend(scan.0);
        Some(())
    }

    fn read_json(&mut self, parts: &[&[u8]]) -> bool {
        let mut walker = JsonWalker::default();
        let piece = |text| Line { text, source: Source::default(), continues: true };
        parts.iter().all(|text| walker.push(&piece(text), self).is_ok())
            && self.has_message
            && !walker.is_inside_document()
    }
}

impl Visitor for Record {
    fn begin(&mut self, path: &[Step], first: u8) -> Visit {
        match first {
            b'{' if path.len() < KEY_DEPTH => Visit::Enter,
            b'{' => Visit::Skip,
            b'[' if path.is_empty() => Visit::Skip,
            _ => Visit::Take,
        }
    }

    fn take(&mut self, path: &[Step], json: &[u8], _source: Source) {
        let Some(Step::Key(key)) = path.last() else { return };
        if is_message_key(key) && !self.has_message {
            self.has_message = unescape(json, &mut self.message);
            self.is_like_docker = key[..] == *b"log";
        } else {
            let bare = json.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\""));
            self.read_label(key, bare.unwrap_or(json));
        }
    }
}

/// Reads a string, or the array of bytes that journald writes for a line with control characters.
fn unescape(json: &[u8], text: &mut Vec<u8>) -> bool {
    let read = match json.first() {
        Some(b'[') => serde_json::from_slice(json),
        _ => serde_json::from_str(&crate::base::scan::text(json)).map(String::into_bytes),
    };
    read.map(|bytes| *text = bytes).is_ok()
}
