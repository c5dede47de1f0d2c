//! Lets a reader skip lines. See `import::part`.

use super::pause::Pause;
use super::reader::{self, Reader};
use crate::base::Nanos;
use crate::import::part::{Readings, Resumable, State, read_silently};
use crate::input::Lines;
use crate::model::Run;

impl Resumable for Reader {
    fn run(&mut self) -> Option<&mut Run> {
        Some(&mut self.jvm.run)
    }

    fn resume(&mut self, lines: Lines<'_>) {
        (self.state, self.pause) = (reader::State::Idle, Pause::new());
        (self.brackets, self.suspended, self.trigger) = Default::default();
        // Or the stop of a pause that was skipped would pass for a safepoint.
        self.has_paused_since_stop = true;
        self.jvm.forget_cycle();
        // Or the drift since then would pass for a restart.
        self.jvm.clock.last_stop = None;
        read_silently(lines, |line, diag| self.line(line, diag));
    }

    fn checksum(&self) -> Option<u64> {
        let Self {
            jvm,
            earlier: _,
            state: place,
            pause,
            brackets,
            suspended,
            tail,
            times_are_concurrent,
            has_paused_since_stop,
            trigger,
            is_in_heap_after,
            source: _,
            is_understood: _,
        } = self;
        let mut state = State::new(&jvm.run);
        jvm.describe(&mut state);
        pause.describe(&mut state);
        state.add((place, trigger, (*place == reader::State::InRecord).then_some(tail)));
        state.add((times_are_concurrent, has_paused_since_stop, is_in_heap_after));
        brackets.iter().for_each(|it| state.add((it.space, it.step, it.is_sure)));
        (self.takes_parts() && suspended.is_none()).then(|| state.checksum())
    }

    fn begin_readings(&mut self) {
        let clock = &mut self.jvm.clock;
        (clock.dates_of_part, clock.longest_silence) = (Some(Vec::new()), Nanos::ZERO);
    }

    fn take_readings(&mut self) -> Readings {
        let clock = &mut self.jvm.clock;
        let dates = clock.dates_of_part.take().unwrap_or_default();
        Readings { dates, longest_silence: clock.longest_silence }
    }

    fn add_readings(&mut self, before: &Self, of_part: Readings) {
        let (clock, before) = (&mut self.jvm.clock, &before.jvm.clock);
        clock.longest_silence = before.longest_silence.max(of_part.longest_silence);
        clock.dates = before.dates.clone();
        of_part.dates.into_iter().for_each(|(at, wall)| clock.dates.observe_wall(at, wall));
    }
}

impl Reader {
    pub fn takes_parts(&self) -> bool {
        self.earlier.is_empty() && self.jvm.clock.now.is_some()
    }
}
