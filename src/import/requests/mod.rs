//! Reads a file of requests: a load tool's results, an access log, or any CSV or JSON lines with a
//! time and a duration. `docs/requests.md` lists the layouts.

mod access_log;
mod fields;
mod json_lines;
mod load_tools;
mod number;
mod stamp;
mod table;

use crate::base::scan::{self, Decimal};
use crate::base::text::shortened;
use crate::base::{Nanos, units};
use crate::input::{Line, LineSplitter};
use crate::model::requests::{RequestLayout, RequestLog, StampAt, TimeUnit};
use crate::model::{Diagnostics, FileId, Source, limits};
use json_lines::JsonLines;
use number::Numbers;
use stamp::Stamps;
use table::Table;

/// Titles and other records may come before the first request.
const SEARCHED_LINES: u64 = 200;
const NO_LAYOUT: &str = "it is no known file of requests. gclens reads the results of JMeter, k6, \
    Gatling (as text) and vegeta, access logs with a duration, and CSV or JSON lines with fields \
    such as start_time and duration_ms";

#[derive(Clone)]
pub(crate) struct RequestReader {
    splitter: LineSplitter,
    rows: Rows,
}

#[derive(Clone, Default)]
struct Rows {
    reader: Option<Reader>,
    log: RequestLog,
    stamps: Stamps,
    numbers: Numbers,
    lines_read: u64,
    /// Lines that look like requests and cannot be read: how many, and the first.
    unread: Option<(u64, Source, String)>,
    /// Why no figure of the file can be trusted.
    refusal: Option<(u64, String)>,
}

#[derive(Clone)]
enum Reader {
    Table(Box<Table>),
    Json(Box<JsonLines>),
    /// A layout whose lines say all there is to know.
    Plain(for<'a> fn(&'a [u8]) -> Found<'a>),
}

/// What a line turned out to be.
enum Found<'a> {
    Request(Texts<'a>),
    /// A record of the layout that is no request, or a part of one.
    Other,
    /// A line of an access log in its default format.
    NoDuration,
    Unread,
}

struct Texts<'a> {
    stamp: &'a [u8],
    /// Where the time of day stands apart from the date.
    time_of_day: Option<&'a [u8]>,
    length: Length<'a>,
    label: &'a [u8],
}

enum Length<'a> {
    Duration(&'a [u8]),
    End(&'a [u8]),
}

impl<'a> Found<'a> {
    fn of(stamp: &'a [u8], length: Length<'a>, label: &'a [u8]) -> Self {
        Self::Request(Texts { stamp, time_of_day: None, length, label })
    }
}

enum Fault {
    Row(&'static str),
    /// Other rows may have been misread in the same way.
    File(String),
}

impl RequestReader {
    pub fn new(file: FileId) -> Self {
        Self { splitter: LineSplitter::new(file), rows: Rows::default() }
    }

    /// Returns false once the rest of the file cannot change the outcome.
    pub fn push(&mut self, text: &[u8]) -> bool {
        if !self.rows.has_given_up() {
            self.splitter.push(text, |line| self.rows.line(line));
        }
        !self.rows.has_given_up()
    }

    /// Whether some line has shown the file to be one of requests.
    pub fn end(&mut self, is_whole: bool) -> bool {
        if is_whole {
            self.splitter.finish(|line| self.rows.line(line));
        }
        self.rows.reader.is_some()
    }

    /// The requests, the number of lines and of those understood; or the line at fault and why.
    pub fn finish(self, diag: &mut Diagnostics) -> Result<(RequestLog, u64, u64), (u64, String)> {
        let Rows { reader, mut log, numbers, stamps, lines_read, unread, refusal } = self.rows;
        if let Some(refusal) = refusal.or_else(|| numbers.unsettled()) {
            return Err(refusal);
        }
        if matches!(&reader, Some(Reader::Table(table)) if table.is_in_row()) {
            let line = log.len().checked_sub(1).and_then(|last| log.line(last)).unwrap_or(1) + 1;
            return Err((line, "a quote here or just below is never closed".to_owned()));
        }
        let understood = lines_read - unread.as_ref().map_or(0, |it| it.0);
        match (unread, log.len()) {
            (Some((_, source, why)), 0) => return Err((source.line, why)),
            (None, 0) if reader.is_some() => return Err((0, "it lists no request".to_owned())),
            (None, 0) => return Err((0, NO_LAYOUT.to_owned())),
            (Some((count, source, why)), _) => {
                let detail = format_args!("{}; in the first, {why}", units::counted(count, "line"));
                diag.warn_about(source, "some requests are left out", detail);
            }
            (None, _) => {}
        }
        (log.layout.lacks_zone, log.layout.tick_s) = (stamps.lacks_zone, stamps.tick_s());
        Ok((log, lines_read, understood))
    }
}

impl Rows {
    fn has_given_up(&self) -> bool {
        self.refusal.is_some() || (self.reader.is_none() && self.lines_read >= SEARCHED_LINES)
    }

    fn line(&mut self, line: &Line<'_>) {
        if self.has_given_up() {
            return;
        }
        self.lines_read = line.source.line;
        let text = line.text;
        if self.reader.is_none() {
            let Some((reader, layout)) = recognize(text) else { return };
            if let Reader::Table(table) = &reader {
                self.numbers.separator = table.separator;
            }
            (self.reader, self.log.layout) = (Some(reader), layout);
        }
        let Some(mut reader) = self.reader.take() else { return };
        let found = match &mut reader {
            Reader::Table(table) => table.read(text),
            _ if text.trim_ascii().is_empty() => Found::Other,
            Reader::Json(lines) => lines.read(text),
            Reader::Plain(read) => read(text),
        };
        let outcome = match found {
            Found::Request(texts) => self.add(&texts, line.source),
            Found::Other => Ok(()),
            Found::NoDuration => Err(Fault::Row(
                "the line has no duration; add $request_time to nginx's format, or %D to Apache's or Tomcat's",
            )),
            Found::Unread => Err(Fault::Row("a field is missing")),
        };
        self.reader = Some(reader);
        match (outcome, &mut self.unread) {
            (Ok(()), _) => {}
            (Err(Fault::File(why)), _) => self.refusal = Some((line.source.line, why)),
            (Err(Fault::Row(_)), Some((count, ..))) => *count += 1,
            (Err(Fault::Row(why)), none) => {
                let why = format!("{why}: `{}`", shortened(&scan::text(text), 80));
                *none = Some((1, line.source, why));
            }
        }
    }

    fn add(&mut self, texts: &Texts<'_>, source: Source) -> Result<(), Fault> {
        let joined = texts.time_of_day.map(|time| [texts.stamp, b" ", time].concat());
        let stamp = self.stamps.read(joined.as_deref().unwrap_or(texts.stamp))?;
        let (number, own_unit) = match texts.length {
            Length::Duration(text) => self.numbers.duration(text, source.line)?,
            Length::End(text) => {
                let whole = (self.stamps.read(text)? - stamp).0;
                (Decimal { whole, billionths: 0 }, Some(TimeUnit::Ns))
            }
        };
        let unit = &mut self.log.layout.unit;
        let duration = match own_unit.filter(|&own| own != *unit.get_or_insert(own)) {
            Some(own) => converted(number, own, unit.unwrap_or(own)),
            None => Some(number),
        };
        let is_possible = |it: &Decimal| {
            let length = it.of(unit.unwrap_or(TimeUnit::Ns).length());
            length.is_some_and(|length| limits::DURATIONS.contains(&length))
        };
        let duration =
            duration.filter(is_possible).ok_or(Fault::Row("the duration is impossible"))?;
        // A query makes each URL differ, and may hold secrets.
        let label = texts.label.split(|&byte| byte == b'?').next().unwrap_or_default();
        self.log.push(stamp, duration, &scan::text(label), source.line);
        Ok(())
    }
}

fn converted(number: Decimal, from: TimeUnit, to: TimeUnit) -> Option<Decimal> {
    let (length, unit) = (number.of(from.length())?.0, to.length().0);
    Some(Decimal { whole: length / unit, billionths: length % unit * (Nanos::SECOND.0 / unit) })
}

/// The layout that this line shows, as a heading or as a first request.
fn recognize(text: &[u8]) -> Option<(Reader, RequestLayout)> {
    if text.trim_ascii_start().starts_with(b"{") {
        return JsonLines::recognize(text).map(|(it, layout)| (Reader::Json(it.into()), layout));
    }
    let table = || Table::recognize(text).map(|(it, layout)| (Reader::Table(it.into()), layout));
    load_tools::recognize(text).or_else(table).or_else(|| access_log::recognize(text))
}

fn layout(
    title: &str,
    duration_field: Option<&str>,
    stamp_at: Option<StampAt>,
    unit: Option<TimeUnit>,
) -> RequestLayout {
    let (title, duration_field) = (title.to_owned(), duration_field.map(str::to_owned));
    RequestLayout { title, duration_field, stamp_at, unit, ..RequestLayout::default() }
}
