//! Lines that do not begin with `GC(n)`: the header, safepoints, notices, the program's own output.

use super::{Outcome, Parser, warn_unread};
use crate::base::scan::{self, Scan};
use crate::import::hotspot::java_error::{keep_direct_limit, out_of_memory_cause};
use crate::import::hotspot::unified::entry::Entry;
use crate::import::hotspot::unified::header;
use crate::import::hotspot::unified::notices::Notice;
use crate::import::hotspot::unified::safepoints::Stop;
use crate::model::Diagnostics;

impl Parser {
    #[inline(never)]
    pub(super) fn unnumbered(
        &mut self,
        entry: &Entry<'_>,
        line: &[u8],
        diag: &mut Diagnostics,
    ) -> Outcome {
        let is_decorated_as_jvm = self.is_decorated_as_jvm(entry);
        if let Some(outcome) = self.opening(entry, is_decorated_as_jvm) {
            return outcome;
        } else if entry.is_from_jvm() {
            if self.advance(entry).is_none() {
                return Outcome::AnotherJvm;
            }
            self.jvm.has_exited |= entry.gc_tags().is_some_and(|tags| tags.ends_with(b",exit"));
            if self.standalone(entry).is_none() && looks_like_pause(line) {
                warn_unread(entry, diag);
            }
            warn_of_dropped_lines(entry, diag);
            return Outcome::Understood;
        } else if is_decorated_as_jvm && self.standalone(entry).is_some() {
            return Outcome::Understood;
        }
        warn_of_dropped_lines(entry, diag);
        self.unknown(entry, line, diag)
    }

    /// A program may print `Version: 2` too, but hardly under the same decorators.
    fn is_decorated_as_jvm(&self, entry: &Entry<'_>) -> bool {
        let (clock, stamp) = (&self.jvm.clock, entry.stamp());
        match clock.decorator {
            Some(_) => clock.moment(stamp).is_some(),
            None => !stamp.is_empty() || self.understood_lines > 0,
        }
    }

    /// A line that a JVM writes as it starts.
    fn opening(&mut self, entry: &Entry<'_>, is_decorated_as_jvm: bool) -> Option<Outcome> {
        let is_plausible = is_decorated_as_jvm || self.understood_lines == 0 || entry.has_gc_tags();
        if !header::opens_log(entry.message) || !is_plausible {
            return None;
        }
        let collector = header::named_collector(entry.message);
        if self.highest_number.is_some()
            || collector.is_some() && self.jvm.named_its_collector
            || self.advance(entry).is_none()
        {
            return Some(Outcome::AnotherJvm);
        }
        self.jvm.run.metadata.from_process_start = true;
        if collector.is_some() {
            (self.jvm.collector, self.jvm.named_its_collector) = (collector, true);
        }
        header::setting(entry, &mut self.jvm);
        Some(Outcome::Understood)
    }

    fn standalone(&mut self, entry: &Entry<'_>) -> Option<()> {
        let mut scan = Scan(entry.message);
        if let Some(stop) = Stop::read(entry.message) {
            self.advance(entry)?;
            self.safepoints.stop(entry, &stop, &mut self.pauses, &mut self.jvm);
        } else if let Some(notice) = Notice::read(entry.message, self.jvm.collector) {
            self.advance(entry)?;
            notice.record(entry, &mut self.jvm);
        } else if scan.eat("Entering safepoint region: ") {
            self.safepoints.enter(scan.0);
        } else if scan.eat("Heap address: ") {
            header::reserved_heap(scan, &mut self.jvm)?;
        } else if scan.eat("Trigger: ") || scan.eat("Trigger (") && scan.until("): ").is_some() {
            self.cycles.trigger(scan.0, &mut self.jvm);
        } else if self.highest_number.is_none() && self.jvm.run.metadata.from_process_start {
            header::setting(entry, &mut self.jvm)?;
        } else {
            self.mishap(entry)?;
        }
        Some(())
    }

    /// What the program printed, which may run into a line of the JVM's.
    fn unknown(&mut self, entry: &Entry<'_>, line: &[u8], diag: &mut Diagnostics) -> Outcome {
        if let Some(inner) = Entry::embedded_in(line, entry.source)
            && let Some(number) = inner.number
        {
            return self.numbered(&inner, number, diag);
        } else if looks_like_pause(line) {
            warn_unread(entry, diag);
        } else if self.understood_lines > 0
            && let Some(cause) = out_of_memory_cause(line)
        {
            keep_direct_limit(line, &mut self.jvm.run);
            Notice::OutOfMemory(cause).record(entry, &mut self.jvm);
            return Outcome::Understood;
        }
        Outcome::Foreign
    }
}

pub(super) fn looks_like_pause(line: &[u8]) -> bool {
    let has_words = || {
        scan::split_once(line, "Pause").is_some_and(|(before, _)| {
            scan::contains(before, "GC(") || before.ends_with(b") ") || before.ends_with(b"] ")
        })
    };
    matches!(line, [.., b'0'..=b'9', b'm', b's']) && has_words()
}

fn warn_of_dropped_lines(entry: &Entry<'_>, diag: &mut Diagnostics) {
    if entry.message.ends_with(b"messages dropped due to async logging") {
        diag.warn(entry.source, "the JVM dropped lines here; raise -XX:AsyncLogBufferSize");
    }
}
