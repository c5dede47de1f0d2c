//! Access logs: the common and combined formats with a duration added, and Envoy's.
//!
//! ```text
//! 10.0.0.1 - - [25/Dec/2026:17:37:35 +0000] "GET /a HTTP/1.1" 200 12 "-" "curl" 0.548
//! [2026-12-25T17:37:35.305Z] "GET /a HTTP/1.1" 200 - 0 12 548 547 "-" "curl"
//! ```
//!
//! Seconds with three decimals are nginx's `$request_time`, and nginx stamps a request's end. A
//! whole number leaves both open: Apache's `%D` is microseconds and its `%t` the start, while
//! Tomcat's `%t` is the end and its `%D` changed from milliseconds to microseconds in version 10.

use super::{Found, Length, Reader, layout};
use crate::base::scan::{self, Scan};
use crate::model::requests::{RequestLayout, StampAt, TimeUnit};

/// What follows the request line is in `rest`, from the status on.
struct Entry<'a> {
    stamp: &'a [u8],
    path: &'a [u8],
    rest: Vec<&'a [u8]>,
}

pub(super) fn recognize(line: &[u8]) -> Option<(Reader, RequestLayout)> {
    let entry = Entry::of(line)?;
    let has = |found| matches!(found, Found::Request(_));
    Some(if !entry.stamp.contains(&b'/') && has(envoy(line)) {
        let (start, ms) = (Some(StampAt::Start), Some(TimeUnit::Ms));
        (Reader::Plain(envoy), layout("an Envoy access log", Some("%DURATION%"), start, ms))
    } else if has(nginx(line)) {
        let (field, end) = ("the first number with three decimals", Some(StampAt::End));
        (Reader::Plain(nginx), layout("an nginx access log", Some(field), end, Some(TimeUnit::S)))
    } else {
        let field = "the last number of each line";
        (Reader::Plain(with_last_number), layout("an access log", Some(field), None, None))
    })
}

impl<'a> Entry<'a> {
    fn of(line: &'a [u8]) -> Option<Self> {
        let (head, tail) = scan::split_once(line, "] \"")?;
        let stamp = head.rsplit(|&byte| byte == b'[').next()?;
        let mut scan = Scan(tail);
        let request = quoted(&mut scan)?;
        let mut rest = Vec::new();
        while scan.spaces() > 0 {
            rest.push(match scan.eat("\"") {
                true => quoted(&mut scan)?,
                false => scan.take_while(|byte| !byte.is_ascii_whitespace()),
            });
        }
        let path = request.split(|&byte| byte == b' ').nth(1).unwrap_or_default();
        (rest.len() >= 2 && is_whole(rest[0])).then_some(Self { stamp, path, rest })
    }

    fn took(&self, stamp: Option<&'a [u8]>, duration: Option<&'a [u8]>) -> Found<'a> {
        let stamp = stamp.unwrap_or(self.stamp);
        duration.map_or(Found::NoDuration, |it| Found::of(stamp, Length::Duration(it), self.path))
    }

    /// The fields after the status and the size, each without a key such as `rt=`.
    fn values(&self) -> impl DoubleEndedIterator<Item = &'a [u8]> {
        let value =
            |field: &&'a [u8]| field.rsplit(|&byte| byte == b'=').next().unwrap_or_default();
        self.rest[2..].iter().filter(|it| !it.contains(&b'/')).map(value)
    }
}

/// Up to the closing quote, past any that a backslash escapes.
fn quoted<'a>(scan: &mut Scan<'a>) -> Option<&'a [u8]> {
    let mut is_escaped = false;
    let end = scan.0.iter().position(|&byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    })?;
    let text = &scan.0[..end];
    scan.0 = &scan.0[end + 1..];
    Some(text)
}

fn is_whole(field: &[u8]) -> bool {
    !field.is_empty() && field.iter().all(u8::is_ascii_digit)
}

/// After the response's flags come the bytes received, the bytes sent and the duration.
fn envoy(line: &[u8]) -> Found<'_> {
    let Some(entry) = Entry::of(line).filter(|it| !is_whole(it.rest[1])) else {
        return Found::Unread;
    };
    let numbers = entry.rest[2..].windows(3).find(|it| it.iter().all(|it| is_whole(it)));
    entry.took(None, numbers.map(|it| it[2]))
}

/// `$msec`, where the line has it, is a finer stamp than the bracketed one.
fn nginx(line: &[u8]) -> Found<'_> {
    const EPOCH_DIGITS: usize = 10;
    let Some(entry) = Entry::of(line) else { return Found::Unread };
    let seconds = |is_stamp: bool| {
        entry.values().find(|field| {
            scan::split_once(field, ".").is_some_and(|(whole, part)| {
                is_whole(whole)
                    && is_whole(part)
                    && part.len() == 3
                    && (whole.len() == EPOCH_DIGITS) == is_stamp
            })
        })
    };
    entry.took(seconds(true), seconds(false))
}

fn with_last_number(line: &[u8]) -> Found<'_> {
    let Some(entry) = Entry::of(line) else { return Found::Unread };
    let is_duration = |field: &&[u8]| {
        let mut scan = Scan(field);
        scan.decimal().is_some() && matches!(scan.0, b"" | b"s" | b"ms" | b"us")
    };
    entry.took(None, entry.values().rfind(is_duration))
}
