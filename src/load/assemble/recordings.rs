//! Makes one run of a recording and the GC log of the same process.
//!
//! The log has more pauses and their lines, so the run stays the log's, and gains what it lacks.

use super::alignment::Alignment;
use crate::base::{Interval, Nanos, WallClock, units};
use crate::import::{self, Folders};
use crate::model::{Note, Run, Topic, TrackId};

/// A recording is looked for in this many logs, those of its own folder first.
const LOGS: usize = 16;
/// A log's first line can lie a little inside its first event.
const MARGIN: Nanos = Nanos::from_millis(5);

pub(super) fn join_logs(runs: &mut Vec<Run>, folders: &Folders<'_>) {
    let has_pauses = |run: &Run| {
        !run.pauses().is_empty() && run.clock.span.is_some() && !folders.keeps_files_apart
    };
    let timed = (0..runs.len()).filter(|&at| has_pauses(&runs[at]));
    let (recordings, mut logs): (Vec<_>, Vec<_>) =
        timed.partition(|&at| import::is_recording(&runs[at]));
    let mut is_joined = vec![false; runs.len()];
    for index in recordings {
        let recording = &runs[index];
        let is_near = |&at: &usize| folders.of(runs[at].origin) == folders.of(recording.origin);
        let fitting = logs.iter().copied().filter(|&at| may_be_one(recording, &runs[at]));
        let mut candidates =
            fitting.clone().filter(is_near).chain(fitting.filter(|at| !is_near(at))).take(LOGS);
        if let Some((log, alignment)) =
            candidates.find_map(|at| Some((at, Alignment::of(recording, &runs[at])?)))
        {
            let recording = std::mem::take(&mut runs[index]);
            absorb(&mut runs[log], recording, &alignment);
            is_joined[index] = true;
            // A second recording's samples and stalls would be mixed with the first one's.
            logs.retain(|&at| at != log);
        }
    }
    let mut is_joined = is_joined.into_iter();
    runs.retain(|_| is_joined.next() == Some(false));
}

fn may_be_one(recording: &Run, log: &Run) -> bool {
    let agree = |a: &Option<String>, b: &Option<String>| a.is_none() || b.is_none() || a == b;
    recording.runtime == log.runtime
        && agree(&recording.process.pid, &log.process.pid)
        && agree(&recording.metadata.collector_name, &log.metadata.collector_name)
}

fn absorb(log: &mut Run, mut recording: Run, alignment: &Alignment) {
    let [logged, recorded] = [&*log, &recording].map(|run| run.clock.span.unwrap_or_default());
    let covered =
        Interval { start: alignment.in_log(recorded.start), end: alignment.in_log(recorded.end) };
    let lacks_stalls = log.track(TrackId::Stalls).is_empty();
    let lacks_safepoints = log.track(TrackId::Safepoints).is_empty();
    log.copy_events(&recording, Default::default(), &mut |track, event| {
        let start = alignment.in_log(event.start.unwrap_or_default());
        event.start = Some(start);
        let is_outside =
            start + event.duration + MARGIN < logged.start || start > logged.end + MARGIN;
        is_outside
            || (track == TrackId::Stalls && lacks_stalls)
            || (track == TrackId::Safepoints && lacks_safepoints)
    });

    let samples =
        recording.allocations.iter_mut().flat_map(|it| &mut it.timed).flat_map(|it| &mut it.rows);
    let moments = (samples.map(|row| &mut row.0))
        .chain(recording.suspects.iter_mut().flat_map(|it| &mut it.moments))
        .chain(recording.assists.iter_mut().map(|assist| &mut assist.0))
        .chain(recording.native.iter_mut().flat_map(|snapshot| &mut snapshot.at));
    moments.for_each(|at| *at = alignment.in_log(*at));
    (log.allocations, log.suspects, log.assists) =
        (recording.allocations, recording.suspects, recording.assists);
    if log.native.is_empty() {
        log.native = recording.native;
    }
    let shift = covered.start - recorded.start;
    let wall = recording.clock.wall.map(|wall| WallClock { zero: wall.zero - shift, ..wall });
    log.clock.wall = log.clock.wall.or(wall);
    log.process.pid = log.process.pid.take().or(recording.process.pid);
    let (own, more) = (&mut log.metadata, recording.metadata);
    own.version = own.version.take().or(more.version);
    own.collector_name = own.collector_name.take().or(more.collector_name);
    (own.max_heap_bytes, own.pause_goal) =
        (own.max_heap_bytes.or(more.max_heap_bytes), own.pause_goal.or(more.pause_goal));
    let is_new = |name: &str| own.option(&[name]).is_none();
    let settings: Vec<_> = more.settings.into_iter().filter(|it| is_new(&it.name)).collect();
    own.settings.extend(settings);

    let of_samples = |note: &Note| note.topic == Topic::Allocations;
    recording.notes.into_iter().filter(of_samples).for_each(|note| log.add_note(note));
    let [from, to] = [covered.start, covered.end].map(|at| units::duration(at.millis().max(0.0)));
    let text = format!(
        "A recording of the same process ({}) covers {from} to {to} of this log. Each pause counts once. \
         Stacks, and any stalls and safepoints that the log lacks, are of that part alone.",
        recording.format
    );
    log.note(Topic::Run, &text);
}
