//! Writes `hotspot-nmt`: each snapshot's summary by tag, then its memory file details.

use crate::analysis::View;
use crate::model::allocations::Frame;
use crate::model::native::{NativeSize, NativeSnapshot};
use crate::render::terminal::plain;
use std::fmt::{self, Write};

pub(super) fn write(runs: &[View<'_>]) -> Result<String, &'static str> {
    let mut out = String::new();
    let has_several = runs.iter().filter(|view| !view.run.native.is_empty()).count() > 1;
    for (index, view) in runs.iter().enumerate() {
        // Only a process id tells runs apart in this form, so a run without one gets its number.
        let pid = view.run.process.pid.as_ref().and_then(|pid| pid.parse().ok());
        let pid = pid.or(has_several.then_some(index + 1));
        for snapshot in view.run.native.iter().filter(|snapshot| view.holds(snapshot.at)) {
            write_snapshot(&mut out, snapshot, pid).expect("a string takes any text");
        }
    }
    if out.is_empty() { Err("native memory") } else { Ok(out) }
}

/// KB, as HotSpot prints by default, unless that would round a figure of the summary.
#[derive(Clone, Copy)]
struct Scale {
    in_kib: bool,
}

impl Scale {
    fn of(snapshot: &NativeSnapshot) -> Self {
        let mut sizes = snapshot.tags.iter().map(|tag| tag.size).chain(snapshot.total);
        Self { in_kib: sizes.all(|size| (size.reserved_bytes | size.committed_bytes) % 1024 == 0) }
    }

    fn amount(self, bytes: u64) -> String {
        if self.in_kib { format!("{}KB", bytes / 1024) } else { bytes.to_string() }
    }

    fn sizes(self, size: NativeSize) -> String {
        let (reserved, committed) =
            (self.amount(size.reserved_bytes), self.amount(size.committed_bytes));
        let change = size.committed_change_bytes.map_or(String::new(), |change| {
            format!(" {}{}", if change < 0 { '-' } else { '+' }, self.amount(change.unsigned_abs()))
        });
        format!("reserved={reserved}, committed={committed}{change}")
    }
}

fn write_snapshot(out: &mut String, snapshot: &NativeSnapshot, pid: Option<usize>) -> fmt::Result {
    let scale = Scale::of(snapshot);
    if let Some(pid) = pid {
        writeln!(out, "{pid}:")?;
    }
    writeln!(out, "\nNative Memory Tracking:\n")?;
    if let Some(total) = snapshot.total {
        writeln!(out, "Total: {}\n", scale.sizes(total))?;
    }
    for tag in &snapshot.tags {
        writeln!(out, "-{:>26} ({})\n", plain(&tag.name), scale.sizes(tag.size))?;
    }
    let Some(detail) = snapshot.detail.as_ref().filter(|it| !it.maps.is_empty()) else {
        return Ok(());
    };
    writeln!(out, "Memory file details\n")?;
    for (file, ranges) in snapshot.maps() {
        writeln!(out, "Memory map of {}\n", plain(&file.name))?;
        for range in ranges {
            let (start, end, amount) = (range.start, range.end, scale.amount(range.bytes()));
            let tag = plain(detail.tag_name(range.tag).unwrap_or("Unknown"));
            writeln!(out, "[{start:#018x} - {end:#018x}] allocated {amount} for {tag} from")?;
            detail.stacks.frames(range.stack).try_for_each(|frame| write_frame(out, frame))?;
            writeln!(out)?;
        }
    }
    Ok(())
}

fn write_frame(out: &mut String, frame: &Frame) -> fmt::Result {
    let symbol = if frame.has_symbol() { plain(&frame.to_string()) } else { String::new() };
    writeln!(out, "    [{:#018x}]{symbol}", frame.address.unwrap_or(0))
}
