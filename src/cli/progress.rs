//! A bar on standard error, drawn only if that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

/// Less is read before a bar could be seen.
const SHOWN_FROM_BYTES: u64 = 16 << 20;

pub(super) struct Progress {
    /// Absent when some input is a pipe.
    total_bytes: Option<u64>,
    bytes_read: AtomicU64,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn new(total_bytes: Option<u64>) -> Self {
        Self { total_bytes, bytes_read: AtomicU64::new(0), bar: OnceLock::new() }
    }

    pub fn advance(&self, bytes: u64) {
        let read = self.bytes_read.fetch_add(bytes, Ordering::Relaxed) + bytes;
        if read >= SHOWN_FROM_BYTES {
            // A file may be read twice.
            let position = read.min(self.total_bytes.unwrap_or(read));
            self.bar.get_or_init(|| bar(self.total_bytes)).set_position(position);
        }
    }
}

fn bar(total_bytes: Option<u64>) -> ProgressBar {
    let (bar, template) = match total_bytes {
        Some(total) => (ProgressBar::new(total), "Reading {bar:30} {bytes} of {total_bytes}"),
        None => (ProgressBar::no_length(), "Reading {bytes}"),
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}
