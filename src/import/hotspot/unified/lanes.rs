//! Sorts the lines of JVMs that write to one file, by their `hostname` and `pid` decorators.
//!
//! A lone number may be the `tid`. But one thread logs a JVM's header and one all its pauses, so
//! a second number on such lines is a second JVM either way.

use super::entry::{Entry, Writer};
use super::header;
use super::vocabulary::split_generation;
use foldhash::HashMap;

#[derive(Clone, Default)]
pub(super) struct Lanes {
    by_writer: HashMap<Writer, usize>,
    lanes: Vec<Lane>,
    current: usize,
    /// Some writer logged both a header and a pause, so lone numbers are pids.
    has_pids: bool,
}

/// The lines of one JVM, and of those that get its ids after it.
#[derive(Clone, Default)]
pub(super) struct Lane {
    /// The index of the piece that takes them.
    pub piece: Option<usize>,
    pub pause_writer: Option<Writer>,
}

impl Lanes {
    pub fn lane_of(&mut self, entry: &Entry<'_>) -> &mut Lane {
        let is_header = header::opens_log(entry.message);
        let is_pause =
            entry.number.is_some() && split_generation(entry.message).1.starts_with(b"Pause ");
        let is_jvms = is_header || entry.number.is_some() || entry.is_from_jvm();
        if self.lanes.is_empty() {
            self.lanes.push(Lane::default());
        }
        if let Some(writer) = entry.writer().filter(|_| is_jvms) {
            let is_process = writer.is_process || self.has_pids && writer.id.is_some();
            if let Some(&lane) = self.by_writer.get(&writer) {
                self.current = lane;
                self.has_pids |= is_pause && self.lanes[lane].pause_writer.is_none();
            } else if is_process || is_header || is_pause {
                let may_share =
                    is_pause && !is_process && self.lanes[self.current].pause_writer.is_none();
                if !may_share && !self.by_writer.is_empty() {
                    self.current = self.lanes.len();
                    self.lanes.push(Lane::default());
                }
                self.by_writer.insert(writer.clone(), self.current);
            }
            if is_pause {
                self.lanes[self.current].pause_writer = Some(writer);
            }
        }
        &mut self.lanes[self.current]
    }

    /// Whether the ids are pids, and tell several JVMs apart.
    pub fn tells_pids_apart(&self) -> bool {
        self.has_pids && self.lanes.len() > 1
    }
}
