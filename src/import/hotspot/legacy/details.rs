//! The brackets that `-XX:+PrintGCDetails` adds after a record: CPU times, and G1's rows.

use super::pause::Pause;
use super::syntax::{self, Sizes};
use crate::base::Nanos;
use crate::base::scan::Scan;
use crate::model::{Event, Measure, Space};

/// Each level of G1's rows is indented by this much.
const INDENT: usize = 3;
/// Rows in milliseconds that are moments, or the sum of other rows.
const NOT_PHASES: [&str; 4] =
    ["GC Worker Start", "GC Worker End", "GC Worker Total", "GC Worker Times"];

/// `user=0.02 sys=0.00, real=0.04 secs`
pub(super) fn read_times(mut scan: Scan<'_>, event: &mut Event) -> Option<()> {
    let times = [
        seconds("user=", &mut scan)?,
        seconds(" sys=", &mut scan)?,
        seconds(", real=", &mut scan)?,
    ];
    scan.expect(" secs")?;
    for (measure, time) in
        [Measure::UserCpu, Measure::SystemCpu, Measure::RealTime].into_iter().zip(times)
    {
        event.set(measure, time.0);
    }
    Some(())
}

#[inline(always)]
fn seconds(name: &str, scan: &mut Scan<'_>) -> Option<Nanos> {
    scan.expect(name)?;
    scan.decimal()?.of(Nanos::SECOND)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Row {
    /// A phase whose time is the mean over the worker threads.
    WorkerMean,
    Other,
}

/// Reads one of G1's rows, from after its `[`.
pub(super) fn read_row(mut scan: Scan<'_>, indent: usize, pause: &mut Pause) -> Option<Row> {
    let name = syntax::label(&mut scan);
    if name.is_empty() {
        pause.set_sizes(Space::Heap, Sizes::read(&mut scan)?);
    } else if scan.eat("(ms):") {
        return Some(read_worker_row(name, scan, indent, pause).unwrap_or(Row::Other));
    } else {
        scan.expect(":")?;
        scan.spaces();
        match name {
            b"Eden" => read_spaces(scan, pause)?,
            b"Processed Buffers" | b"Termination Attempts" => {}
            _ => read_timed_row(name, scan, indent, pause)?,
        }
    }
    Some(Row::Other)
}

/// `7.0M(7.0M)->0.0B(7.0M) Survivors: 0.0B->1.0M Heap: 7.0M(96.0M)->1.5M(96.0M)`
fn read_spaces(mut scan: Scan<'_>, pause: &mut Pause) -> Option<()> {
    pause.set_sizes(Space::Eden, Sizes::read(&mut scan)?);
    let mut size = |name| scan.expect(name).and_then(|()| scan.size());
    let (before, after) = (size(" Survivors: ")?, size("->")?);
    pause.event.set(Measure::Before(Space::Survivor), before);
    pause.event.set(Measure::After(Space::Survivor), after);
    scan.expect(" Heap: ")?;
    pause.set_sizes(Space::Heap, Sizes::read(&mut scan).filter(|sizes| sizes.after.is_some())?);
    Some(())
}

/// `7.8 ms`, or `7.8 ms, GC Workers: 2`
fn read_timed_row(name: &[u8], mut scan: Scan<'_>, indent: usize, pause: &mut Pause) -> Option<()> {
    let duration = scan.decimal()?.of(Nanos::MILLISECOND)?;
    scan.expect(" ms")?;
    if scan.eat(", GC Workers: ") {
        pause.event.set(Measure::Workers, scan.integer().filter(|_| scan.eat("]")));
    }
    let parent = match pause.outer_row {
        Some((outer, _)) if indent > outer + INDENT => return Some(()),
        Some((outer, step)) if indent > outer => Some(step),
        _ => None,
    };
    let step = pause.add_step(name, parent);
    pause.end_step(step, Some(duration));
    if parent.is_none() {
        pause.outer_row = Some((indent, step));
    }
    if name == b"Ref Proc" {
        pause.move_references_under(step);
    }
    Some(())
}

/// ` Min: 1.0, Avg: 3.6, Max: 6.1`, or a lone figure when there is one worker.
fn read_worker_row(
    name: &[u8],
    mut scan: Scan<'_>,
    indent: usize,
    pause: &mut Pause,
) -> Option<Row> {
    let (outer, parent) = pause.outer_row?;
    if indent > outer + INDENT
        || name == b"GC Worker"
        || NOT_PHASES.iter().any(|start| Scan(name).eat(start))
    {
        return None;
    }
    scan.spaces();
    let has_many = scan.eat("Min: ") && scan.decimal().is_some() && scan.eat(", Avg: ");
    let mean = scan.decimal()?.of(Nanos::MILLISECOND)?;
    scan.expect(if has_many { ", " } else { "]" })?;
    let step = pause.add_step(name, Some(parent));
    pause.end_step(step, Some(mean));
    Some(Row::WorkerMean)
}
