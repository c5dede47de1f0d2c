//! Reads the lines of one JVM, and hands each to the part that knows it.

mod part;
mod unnumbered;

use super::clock::TimeDecorator;
use super::concurrent::Cycles;
use super::entry::{Entry, Process};
use super::figures::{Change, Figures};
use super::header;
use super::jvm::Jvm;
use super::labels::{LabelId, Labels};
use super::notices::Notice;
use super::pauses::{Ending, GENERATIONS, MISHAPS, Pauses};
use super::safepoints::Safepoints;
use super::vocabulary::{Role, split_generation};
use super::zgc::Zgc;
use crate::base::Nanos;
use crate::base::scan::{self, Scan};
use crate::base::wire::{Decode, Encode};
use crate::input::Line;
use crate::model::{Collector, Diagnostics, Event, Measure, Run, Space};

/// Threads stamp a line before they get to write it, so stamps may go back a little.
const LONGEST_DISORDER: Nanos = Nanos::SECOND;
/// Dates are slow to read, and are needed only to follow the wall clock.
const DATE_INTERVAL: Nanos = Nanos::SECOND;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outcome {
    Understood,
    /// Not the JVM's.
    Foreign,
    /// It cannot follow the lines before it, and was not read.
    AnotherJvm,
}

#[derive(Clone, Encode, Decode)]
pub(super) struct Parser {
    pub jvm: Jvm,
    pub highest_number: Option<i64>,
    pub process: Process,
    pub understood_lines: u64,
    decorator_width: usize,
    labels: Labels,
    pauses: Pauses,
    cycles: Cycles,
    zgc: Zgc,
    safepoints: Safepoints,
}

impl Parser {
    pub fn new(run: Run) -> Self {
        Self {
            jvm: Jvm::new(run),
            highest_number: None,
            process: Process::default(),
            understood_lines: 0,
            decorator_width: 0,
            labels: Labels::default(),
            pauses: Pauses::default(),
            cycles: Cycles::default(),
            zgc: Zgc::default(),
            safepoints: Safepoints::default(),
        }
    }

    #[inline]
    pub fn read(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> Outcome {
        let entry = Entry::split_expecting(self.decorator_width, line.text, line.source);
        let outcome = match entry.number {
            Some(number) => self.numbered(&entry, number, diag),
            None => self.unnumbered(&entry, line.text, diag),
        };
        self.understood_lines += u64::from(outcome == Outcome::Understood);
        outcome
    }

    /// The last pause, which is not in the run yet.
    pub fn held_pause(&self) -> Option<&Event> {
        self.pauses.held()
    }

    /// Records what was held for lines that might have followed.
    pub fn flush(&mut self) {
        self.pauses.flush(&mut self.jvm);
        self.cycles.settle(false, &mut self.jvm);
    }

    /// Moves the clock to the line's stamp. `None` when that is no stamp of this JVM.
    #[inline(always)]
    fn advance(&mut self, entry: &Entry<'_>) -> Option<()> {
        let stamp = entry.stamp();
        if self.jvm.clock.decorator.is_none() {
            self.start_clock(entry)?;
        }
        let Jvm { clock, run, dates, .. } = &mut self.jvm;
        let Some(mut moment) = clock.moment(stamp) else { return Some(()) };
        if let Some(now) = clock.now.filter(|&now| moment < now - LONGEST_DISORDER) {
            let has_gone_back = match entry.number {
                Some(_) => entry.number < self.highest_number,
                None => moment.0 < now.0 / 2,
            };
            if has_gone_back {
                return None;
            } else if clock.decorator == Some(TimeDecorator::Wall) {
                // The clock was set. How much time passed is unknown, so the last pace is kept.
                let resumed = now + clock.last_interval;
                clock.set_back += resumed - moment;
                moment = resumed;
            }
        }
        clock.last_interval = (moment - clock.now.unwrap_or(moment)).max(Nanos::ZERO);
        let previous = clock.now.replace(moment).unwrap_or(moment);
        run.observe(moment);
        if let Some(wall) = stamp.wall
            && clock.date_due.is_none_or(|due| moment >= due)
            && let Some(wall) = wall.read()
        {
            clock.date_due = Some(moment + DATE_INTERVAL - Nanos(moment.0 % DATE_INTERVAL.0));
            // The work that this line ends began after the previous stamp.
            let (since, wall) = (moment.min(previous + Nanos(1)), wall.at(moment));
            match dates {
                Some(dates) => dates.push((since, wall)),
                None => run.clock.observe_wall(since, wall),
            }
        }
        Some(())
    }

    #[cold]
    fn start_clock(&mut self, entry: &Entry<'_>) -> Option<()> {
        let stamp = entry.stamp();
        if stamp.is_empty() {
            return Some(());
        } else if self.highest_number.is_some() {
            return None;
        }
        self.jvm.clock.start(stamp, header::opens_log(entry.message), &mut self.jvm.run);
        Some(())
    }

    /// A line with `GC(n)`.
    #[inline(always)]
    fn numbered(&mut self, entry: &Entry<'_>, number: i64, diag: &mut Diagnostics) -> Outcome {
        self.decorator_width = entry.decorators.len();
        if self.highest_number.is_none() {
            self.advance(entry);
            self.process = entry.process();
        }
        if self.detail(entry).is_none() {
            let read = match self.labels.find(entry, &mut self.jvm) {
                Some((label, figures)) => self.work(entry, number, label, figures, diag),
                None => self.rare_detail(entry, diag),
            };
            if read.is_none() {
                return Outcome::AnotherJvm;
            }
        }
        self.highest_number = self.highest_number.max(Some(number));
        Outcome::Understood
    }

    /// The lines that come with most pauses and have no label. Their stamps add nothing.
    #[inline(always)]
    fn detail(&mut self, entry: &Entry<'_>) -> Option<()> {
        let mut scan = Scan(entry.message);
        let space = match entry.message.first()? {
            b'E' if scan.eat("Eden regions: ") => Some(Space::Eden),
            b'S' if scan.eat("Survivor regions: ") => Some(Space::Survivor),
            b'O' if scan.eat("Old regions: ") => Some(Space::Old),
            b'H' if scan.eat("Humongous regions: ") => Some(Space::Humongous),
            b'A' if scan.eat("Archive regions: ") => None,
            b'U' if scan.eat("User=") => return self.pauses.cpu(entry, scan),
            b'U' if scan.eat("Using ") => return self.workers(entry, scan),
            b'M' if self.jvm.collector != Some(Collector::Shenandoah)
                && scan.eat("Metaspace: ") =>
            {
                return self.pauses.space(entry, Space::Metaspace, Change::read_metaspace(scan)?);
            }
            _ => return None,
        };
        self.jvm.infer(Collector::G1);
        self.pauses.regions(entry, space, scan)
    }

    /// `2 workers of 2 for evacuation`, or Shenandoah's `1 of 1 workers for init marking`.
    #[inline]
    fn workers(&mut self, entry: &Entry<'_>, mut scan: Scan<'_>) -> Option<()> {
        let count = scan.integer()?;
        let is_for_pause = match scan.eat(" workers of ") {
            true => !scan.0.ends_with(b" for marking"),
            false => scan.eat(" of ") && self.pauses.is_announced(),
        };
        if is_for_pause {
            self.pauses.measure(entry, Measure::Workers, count);
        }
        Some(())
    }

    /// A line that announces work or gives its duration. `None` when it is another JVM's.
    #[inline(always)]
    fn work(
        &mut self,
        entry: &Entry<'_>,
        number: i64,
        label: LabelId,
        figures: Figures,
        diag: &mut Diagnostics,
    ) -> Option<()> {
        let meaning = &self.labels[label].meaning;
        let Figures { heap, duration } = figures;
        match (meaning.role, duration) {
            (Role::Pause, _) if self.pauses.is_out_of_sequence(number, meaning.class.scope) => {
                return None;
            }
            (Role::Pause, None) if heap.is_some() => warn_unread(entry, diag),
            (Role::Pause, None) => self.pauses.announce(entry),
            (Role::Pause, Some(duration)) => {
                self.advance(entry)?;
                let class = &self.labels[label].meaning.class;
                let cause = self.cycles.pause(number, class, duration, &mut self.jvm);
                let ending = Ending { entry, number, label, heap, duration, cause };
                self.pauses.end(ending, &mut self.labels, &mut self.jvm);
            }
            (Role::Phase(nesting), Some(time)) => self.pauses.phase(entry, label, nesting, time),
            (role, _) => return self.concurrent_work(entry, role, label, figures),
        }
        Some(())
    }

    #[inline(never)]
    fn concurrent_work(
        &mut self,
        entry: &Entry<'_>,
        role: Role,
        label: LabelId,
        figures: Figures,
    ) -> Option<()> {
        self.advance(entry)?;
        let (label, jvm) = (&mut self.labels[label], &mut self.jvm);
        match (role, figures.duration) {
            (Role::Step, Some(time)) => self.cycles.step(entry, label, (figures.heap, time), jvm),
            (Role::G1Cycle, Some(time)) => self.cycles.g1_cycle(entry, label, time, jvm),
            (Role::Collection, _) => self.zgc.boundary(entry, label, figures, jvm),
            _ => {}
        }
        Some(())
    }

    /// Any other line with `GC(n)`. `None` when it is another JVM's.
    #[inline(never)]
    fn rare_detail(&mut self, entry: &Entry<'_>, diag: &mut Diagnostics) -> Option<()> {
        let (generation, words) = split_generation(entry.message);
        let mut scan = Scan(words);
        let is_zgc = generation.is_some() || self.jvm.collector == Some(Collector::Zgc);
        if scan.eat("Pause") {
            // Shenandoah's statistics list the pauses again: `Pause Init Mark (G)   123 us`.
            if !scan::contains(words, " us") {
                warn_unread(entry, diag);
            }
        } else if let Some(notice) = Notice::read(scan.0, self.jvm.collector) {
            self.advance(entry)?;
            notice.record(entry, &mut self.jvm);
        } else if is_zgc {
            self.zgc.detail(entry, &mut self.jvm);
        } else if scan.eat("Old: ")
            && let Some(old) = Change::read(&mut scan)
        {
            self.advance(entry)?;
            self.cycles.cms_cycle(entry, old, &mut self.jvm);
        } else {
            self.generation(entry)
                .or_else(|| self.tenuring(entry))
                .or_else(|| self.mishap(entry))
                .or_else(|| header::pause_goal(entry.message, &mut self.jvm));
        }
        Some(())
    }

    fn generation(&mut self, entry: &Entry<'_>) -> Option<()> {
        let mut scan = Scan(entry.message);
        let &(_, space, collector) = GENERATIONS.iter().find(|(name, ..)| scan.eat(name))?;
        self.jvm.infer(collector);
        match space {
            Space::Young => self.pauses.young(entry, scan),
            _ => self.pauses.space(entry, space, Change::read(&mut scan)?),
        }
    }

    fn tenuring(&mut self, entry: &Entry<'_>) -> Option<()> {
        let mut scan = Scan(entry.message);
        if !scan.eat("New tenuring threshold ") {
            scan.expect("Desired survivor size ")?;
            scan.until("new threshold ")?;
        }
        self.pauses.measure(entry, Measure::TenuringThreshold, scan.integer()?)
    }

    fn mishap(&mut self, entry: &Entry<'_>) -> Option<()> {
        let words = MISHAPS.iter().find(|words| words.as_bytes() == entry.message)?;
        self.pauses.mishap(words);
        Some(())
    }
}

#[cold]
fn warn_unread(entry: &Entry<'_>, diag: &mut Diagnostics) {
    diag.warn_about(entry.source, "a pause could not be read", scan::text(entry.message));
}
