//! The results of load tools that are neither CSV nor JSON.
//!
//! ```text
//! REQUEST<tab><tab>search<tab>1798220255305<tab>1798220255853<tab>OK<tab>
//! <httpSample t="548" lt="540" ts="1798220255305" s="true" lb="/search" rc="204"/>
//! ```

use super::{Found, Length, Reader, layout};
use crate::base::scan::{self, Scan};
use crate::model::requests::{RequestLayout, StampAt, TimeUnit};

pub(super) fn recognize(line: &[u8]) -> Option<(Reader, RequestLayout)> {
    let (read, title, field) = match (gatling(line), jmeter_xml(line)) {
        (Found::Request(_), _) => (Reader::Plain(gatling), "a Gatling log", None),
        (_, Found::Request(_)) => {
            (Reader::Plain(jmeter_xml), "JMeter results", Some("the attribute t"))
        }
        _ => return None,
    };
    Some((read, layout(title, field, Some(StampAt::Start), Some(TimeUnit::Ms))))
}

/// Versions differ in what comes before the name, the start, the end and the outcome.
fn gatling(line: &[u8]) -> Found<'_> {
    if !line.starts_with(b"REQUEST\t") {
        return Found::Other;
    }
    let cells: Vec<_> = line.split(|&byte| byte == b'\t').collect();
    let request = cells.windows(4).skip(2).find(|it| matches!(it[3], b"OK" | b"KO"));
    request.map_or(Found::Unread, |it| Found::of(it[1], Length::End(it[2]), it[0]))
}

/// The parts of a sample, such as its redirects, are indented below it.
fn jmeter_xml(line: &[u8]) -> Found<'_> {
    if !line.starts_with(b"<httpSample ") && !line.starts_with(b"<sample ") {
        return Found::Other;
    }
    let attribute = |opening| Scan(scan::split_once(line, opening)?.1).until("\"");
    match attribute(" ts=\"").zip(attribute(" t=\"")) {
        Some((stamp, duration)) => {
            Found::of(stamp, Length::Duration(duration), attribute(" lb=\"").unwrap_or_default())
        }
        None => Found::Unread,
    }
}
