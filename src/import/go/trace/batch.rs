//! A batch of one thread's events, and what of them matters for GC.

use crate::base::bytes::ByteReader;
use crate::model::Source;

#[derive(Clone)]
pub(super) struct Batch {
    pub thread: u64,
    /// What its first event counts from.
    pub ticks: u64,
    pub data: Box<[u8]>,
    pub source: Source,
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Processors(u64),
    Stop {
        reason: u64,
    },
    Resume,
    CycleBegin {
        stack: u64,
    },
    CycleEnd {
        live_bytes: Option<u64>,
    },
    AssistBegin {
        goroutine: u64,
    },
    AssistEnd {
        goroutine: u64,
    },
    /// It began before this generation.
    AssistActive {
        goroutine: u64,
    },
    Heap(u64),
    Goal(u64),
}

pub(super) struct Timed {
    pub ticks: u64,
    pub step: Step,
    pub source: Source,
}

/// After the time. Events have no length, so nothing can be read past an unknown one.
fn argument_count(event: u8) -> Option<usize> {
    Some(match event {
        11 | 17 | 18 | 23 | 24 | 27 | 36 => 0,
        15 | 28 | 30 | 31 | 32 | 34 | 35 | 37 | 38 | 39 => 1,
        9 | 10 | 13 | 16 | 19 | 20 | 22 | 26 | 29 | 33 | 41 | 45 | 46 => 2,
        12 | 14 | 21 | 25 | 42 | 43 | 47 | 51 => 3,
        40 | 44 | 48 => 4,
        _ => return None,
    })
}

/// What a thread's events so far say of it.
#[derive(Clone, Default)]
pub(super) struct Thread {
    goroutine: Option<u64>,
    /// When that began to run, or the last generation ended.
    since_ticks: u64,
    heap_bytes: Option<u64>,
}

/// The steps of a generation, and the ticks of its first and last events.
#[derive(Default)]
pub(super) struct Steps {
    pub all: Vec<Timed>,
    pub span: Option<(u64, u64)>,
    /// Each goroutine that ran, with its first and last tick on the thread.
    pub running: Vec<(u64, u64, u64)>,
}

impl Steps {
    pub fn switch(&mut self, thread: &mut Thread, goroutine: Option<u64>, ticks: u64) {
        self.running.extend(thread.goroutine.map(|it| (it, thread.since_ticks, ticks)));
        (thread.goroutine, thread.since_ticks) = (goroutine, ticks);
    }

    /// What runs on goes on in the next generation.
    pub fn cut(&mut self, thread: &mut Thread, ticks: u64) {
        self.switch(thread, thread.goroutine, ticks);
    }

    /// Half of all events can be heap sizes. Of those within `thinning_ticks`, the highest is kept.
    pub fn read(&mut self, batch: &Batch, thread: &mut Thread, thinning_ticks: u64) -> Option<()> {
        const RUNNING: u64 = 2;
        const IN_SYSCALL: u64 = 3;
        let (mut reader, mut ticks) = (ByteReader(&batch.data), batch.ticks);
        let mut thinned_until = 0;
        while let Some(event) = reader.byte() {
            let count = argument_count(event)?;
            ticks = ticks.checked_add(reader.varint()?)?;
            let mut arguments = [0; 4];
            for argument in &mut arguments[..count] {
                *argument = reader.varint()?;
            }
            let (first, last) = self.span.unwrap_or((ticks, ticks));
            self.span = Some((first.min(ticks), last.max(ticks)));
            let [value, on_thread, status, _] = arguments;
            let is_here = on_thread == batch.thread && matches!(status, RUNNING | IN_SYSCALL);
            match event {
                16 | 45 | 46 => self.switch(thread, Some(value), ticks),
                25 | 48 if is_here => self.switch(thread, Some(value), ticks),
                17..=20 | 24 => self.switch(thread, None, ticks),
                37 => thread.heap_bytes = Some(value),
                _ => {}
            }
            let step = match (event, thread.goroutine) {
                (9, _) => Step::Processors(value),
                (26, _) => Step::Stop { reason: value },
                (27, _) => Step::Resume,
                (29, _) => Step::CycleBegin { stack: arguments[1] },
                (30, _) => Step::CycleEnd { live_bytes: thread.heap_bytes.take() },
                (34, _) => Step::AssistActive { goroutine: value },
                (35, Some(goroutine)) => Step::AssistBegin { goroutine },
                (36, Some(goroutine)) => Step::AssistEnd { goroutine },
                (37, _) => Step::Heap(value),
                (38, _) => Step::Goal(value),
                _ => continue,
            };
            let timed = Timed { ticks, step, source: batch.source };
            match (self.all.last_mut(), step) {
                (Some(last), Step::Heap(bytes))
                    if ticks < thinned_until
                        && matches!(last.step, Step::Heap(it) if it <= bytes) =>
                {
                    *last = timed;
                }
                _ => {
                    thinned_until = ticks.saturating_add(thinning_ticks);
                    self.all.push(timed);
                }
            }
        }
        Some(())
    }
}
