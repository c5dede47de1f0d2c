//! What the JVM prints outside records: the header, stopped time, errors and statistics.

use super::header::{self, Clue, FileMark};
use super::jvm::Beginning;
use super::reader::{Reader, State};
use super::syntax::{self, STOPPED, Stamp};
use crate::base::Nanos;
use crate::base::scan::{self, Scan};
use crate::import::hotspot::java_error::{metaspace_failure, out_of_memory_cause};
use crate::import::meaning::OUT_OF_MEMORY;
use crate::model::{ClassId, Diagnostics, Event, Measure, Space, Topic};

/// The first lines of the heap's description, which name its collector.
const HEAPS: [(&str, Clue); 7] = [
    ("garbage-first heap ", Clue::G1),
    ("PSYoungGen ", Clue::PARALLEL),
    ("par new generation ", Clue::PAR_NEW),
    ("def new generation ", Clue::DEF_NEW),
    ("concurrent mark-sweep generation ", Clue::CMS),
    ("tenured generation ", Clue::SERIAL),
    ("Shenandoah Heap", Clue::SHENANDOAH),
];

/// How the lines begin that are the JVM's but add nothing to the run.
const STATISTICS: [&str; 27] = [
    "- age ",
    "eden space ",
    "from space ",
    "to   space ",
    "object space ",
    "the space ",
    "class space ",
    "region size ",
    "ParOldGen ",
    "PSOldGen ",
    "PSPermGen ",
    "compacting perm gen ",
    "concurrent-mark-sweep perm gen ",
    "{Heap before ",
    "Heap after ",
    "Metaspace ",
    "No shared spaces",
    "AdaptiveSize",
    "PSAdaptiveSize",
    "avg_",
    "Desired survivor size ",
    "[Unloading class ",
    "Using ",
    "Pacer for ",
    "Free: ",
    "TLAB",
    "Trigger: ",
];

impl Reader {
    /// `tail` is what follows the last bracket of `line`.
    pub fn read_line_end(&mut self, line: &[u8], tail: &[u8], diag: &mut Diagnostics) {
        if tail.trim_ascii_end().ends_with(b" seconds") {
            self.is_understood |= self.read_stopped_time(tail, diag).is_some()
                || scan::contains(tail, "Application time: ");
        }
        if !self.is_understood {
            let line = line.trim_ascii_start();
            self.is_understood =
                self.read_error(line) || self.read_statistics(line) || self.read_header(line, diag);
        }
    }

    fn read_stopped_time(&mut self, text: &[u8], diag: &mut Diagnostics) -> Option<()> {
        let (before, after) = scan::split_once(text, STOPPED)?;
        let mut scan = Scan(after);
        let mut seconds = |name| scan.expect(name).and_then(|()| scan.decimal()?.of(Nanos::SECOND));
        let duration = seconds("")?;
        let time_to_stop = seconds(" seconds, Stopping threads took: ").map(|time| time.0);
        self.jvm.run.records_safepoints = true;
        if self.state == State::InRecord {
            return Some(());
        }
        if self.state == State::AfterRecord && self.has_paused_since_stop {
            self.pause.event.set(Measure::TimeToStop, time_to_stop);
        }
        // Details of the pause may still follow the line that repeats it.
        if !self.has_paused_since_stop || self.jvm.clock.now.is_none() {
            self.end_pause(diag);
        }
        let end = self.stop_at(Stamp::ending(before), diag);
        if std::mem::take(&mut self.has_paused_since_stop) {
            return Some(());
        }
        if end.is_none() {
            self.jvm.run.note(
                Topic::Run,
                "Safepoints that have no timestamp are placed at the last one before them.",
            );
        }
        let start = end.map(|end| end - duration).or(self.jvm.clock.now);
        let mut event = Event::new(start, duration, ClassId::default(), self.source);
        event.set(Measure::TimeToStop, time_to_stop);
        self.jvm.add_safepoint(event);
        Some(())
    }

    /// A bracket of `-XX:+PrintAdaptiveSizePolicy`, which has an uptime even where nothing else does.
    pub fn read_ergonomics(&mut self, before: &[u8], text: &[u8]) {
        self.is_understood = true;
        if self.jvm.clock.has_uptime && self.state != State::InRecord {
            self.jvm.clock.advance(Stamp::ending(before));
        }
        let metadata = &mut self.jvm.run.metadata;
        if metadata.pause_goal.is_none()
            && let Some((_, goal)) = scan::split_once(text, "target pause time: ")
        {
            metadata.pause_goal = syntax::closing_duration(&[b" ", goal].concat());
        }
    }

    fn read_statistics(&mut self, line: &[u8]) -> bool {
        let mut scan = Scan(line);
        if let Some(&(_, collector)) = HEAPS.iter().find(|(start, _)| Scan(line).eat_entry(start)) {
            self.jvm.suggest(Some(collector));
            return true;
        } else if scan.eat("Trigger: ") {
            read_trigger(scan).clone_into(&mut self.trigger);
        } else if scan.eat("Metaspace ") {
            self.read_metaspace(scan);
        } else if line.starts_with(b"Heap") || line.starts_with(b"{Heap") {
            self.is_in_heap_after = line.starts_with(b"Heap after ");
        }
        matches!(line.trim_ascii_end(), b"Heap" | b"}")
            || STATISTICS.iter().any(|start| Scan(line).eat_entry(start))
    }

    /// `-XX:+PrintHeapAtGC` is the only source of the metaspace after a young pause.
    fn read_metaspace(&mut self, mut scan: Scan<'_>) {
        scan.spaces();
        if self.is_in_heap_after && self.state == State::AfterRecord && scan.eat("used ") {
            self.pause.event.set(Measure::After(Space::Metaspace), scan.size());
        }
    }

    fn read_header(&mut self, line: &[u8], diag: &mut Diagnostics) -> bool {
        let mut scan = Scan(line);
        if scan.eat(header::FLAGS) {
            let collector = header::read_flags(scan.0, &mut self.jvm.run.metadata);
            self.jvm.suggest(collector);
        } else if scan.eat("Memory: ")
            && let Some(bytes) = header::physical_memory(scan)
        {
            self.jvm.run.metadata.memory_bytes = Some(bytes);
        } else if let Some(mark) = FileMark::read(line) {
            match mark.is_start {
                true => self.begin_jvm(Beginning::Rotation(mark), diag),
                false => self.jvm.end_mark = Some(mark),
            }
        } else if let Some(version) = header::version(line) {
            let is_new_file = matches!(self.jvm.beginning, Beginning::Rotation(_))
                && self.state == State::Idle
                && !self.jvm.has_events();
            if !is_new_file {
                self.begin_jvm(Beginning::Launch, diag);
            }
            self.jvm.run.metadata.version = Some(version);
        } else {
            return false;
        }
        true
    }

    fn read_error(&mut self, line: &[u8]) -> bool {
        if let Some(cause) = out_of_memory_cause(line).or_else(|| metaspace_failure(line)) {
            self.jvm.add_notice(OUT_OF_MEMORY, Some(cause), self.source);
        } else if line.starts_with(b"GC locker: Trying a full collection") {
            self.jvm.add_notice("GC locker", Some("scavenge failed".to_owned()), self.source);
        } else {
            return false;
        }
        true
    }
}

/// The cause in one of Shenandoah's triggers. Those of its heuristics are figures, and give none.
fn read_trigger(mut scan: Scan<'_>) -> &[u8] {
    if scan.eat("Handle ") {
        return scan.0.trim_ascii_end();
    }
    scan.until(" GC request ").and_then(|_| syntax::parenthesized(&mut scan)).unwrap_or_default()
}
