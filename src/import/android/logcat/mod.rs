//! `android-art`: the GC lines of ART (`gc/heap.cc`) and Dalvik (`alloc/Heap.cpp`) in logcat.
//!
//! ```text
//! 06-03 09:12:45.660  2214  2221 I art     : Explicit concurrent mark sweep GC freed 3163(160KB) AllocSpace objects, 0(0B) LOS objects, 50% free, 1594KB/3MB, paused 2.065ms total 49.750ms
//! D/dalvikvm( 1733): GC_CONCURRENT freed 2675K, 26% free 8513K/11650K, paused 1ms+13ms, total 62ms
//! ```
//!
//! ART prints only slow and explicit collections. A line comes at a collection's end and does not
//! say where its pauses lay: the last is put at the end, and the first of two at the start. A log
//! has every app's output, of which nothing is kept but the names of processes.

mod app;
mod layout;
mod message;
mod part;

use crate::base::scan;
use crate::import::{Format, Importer, Input, PartParser, importers};
use crate::input::Line;
use crate::model::{Diagnostics, Run, Runtime, limits};
use app::App;
use foldhash::HashMap;
use layout::{Calendar, Heading};
use message::Message;
use part::Sieve;

pub(crate) const FORMAT: Format = Format {
    id: "android-art",
    runtime: Runtime::Android,
    title: "logcat",
    recording: "adb logcat -v threadtime -v year > gc.log",
    input: Input::Lines {
        is_document: false,
        markers: &[" GC freed ", "K, ", " objects / ", "WaitForGcToComplete ", "_GC blocked "],
        detect: |line| {
            matches!(Message::find(line), Some((_, Message::Collection(_) | Message::Wait(_))))
        },
    },
    importers: importers::<Logcat>,
};

#[derive(Clone, Default)]
struct Logcat {
    apps: Vec<App>,
    /// Positions in `apps`, by pid.
    running: HashMap<Option<i64>, usize>,
    names: HashMap<i64, String>,
    calendar: Calendar,
    /// The `long` layout has it on a line before the message.
    long_heading: Option<Heading>,
    /// While it reads a part, it only picks lines out.
    sieve: Option<Sieve>,
}

impl Importer for Logcat {
    type Piece = Run;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        let heading = line.text.strip_prefix(b"[ ");
        let is_first_date = self.calendar.start_with(line.text);
        let found = message_in(line, diag);
        let is_understood = found.is_some();
        match &mut self.sieve {
            Some(sieve) if is_understood || is_first_date => sieve.keep(line),
            Some(sieve) if heading.is_some() => sieve.note_heading(line),
            Some(_) => {}
            None => {
                self.long_heading = heading.map(Heading::read).or(self.long_heading);
                found.into_iter().for_each(|(start, message)| self.add(line, start, message, diag));
            }
        }
        is_understood
    }

    fn part_parser(&mut self) -> Option<&mut dyn PartParser> {
        Some(self)
    }

    fn finish(self, _: &mut Diagnostics) -> Vec<Run> {
        self.apps.into_iter().map(|app| app.finish(self.calendar.wall_clock())).collect()
    }
}

/// Also gives where in the line it starts.
fn message_in<'a>(line: &Line<'a>, diag: &mut Diagnostics) -> Option<(usize, Message<'a>)> {
    let found = Message::may_be_in(line.text).then(|| Message::find(line.text))?;
    if found.is_none() && message::looks_like_collection(line.text) {
        diag.warn(line.source, "a collection was not understood");
    }
    found
}

impl Logcat {
    fn add(&mut self, line: &Line<'_>, start: usize, message: Message<'_>, diag: &mut Diagnostics) {
        let heading = match (start, self.long_heading) {
            (0, Some(heading)) => heading,
            _ => Heading::read(&line.text[..start]),
        };
        if let Message::Started { pid, name } = message {
            self.running.remove(&Some(pid));
            if self.names.len() < limits::NAMES_PER_RUN {
                self.names.insert(pid, scan::text(name).into_owned());
            }
            return;
        }
        if matches!(message, Message::Housekeeping) {
            return;
        }
        let position = *self.running.entry(heading.pid).or_insert_with(|| {
            let name = heading.pid.and_then(|pid| self.names.remove(&pid));
            self.apps.push(App::new(FORMAT.new_run(line.source, diag), heading.pid, name));
            self.apps.len() - 1
        });
        let app = &mut self.apps[position];
        let end = heading.stamp.and_then(|stamp| self.calendar.moment(stamp));
        app.add(message, end, line.source);
    }
}
