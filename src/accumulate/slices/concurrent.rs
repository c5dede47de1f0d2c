//! Phases of collector work beside the program. The outermost one is an event of the concurrent
//! track, and holds those inside it as a slice does.

use super::{OpenSlice, Slice, SliceError};
use crate::base::Nanos;
use crate::base::order::Order;
use crate::model::{Class, Event, PhaseId, Run, Scope, Source, TrackId};
use foldhash::HashMap;
use std::hash::Hash;

/// The phase above them all, which keeps a concurrent `mark` apart from that of a pause.
const ROOT: &str = "Concurrent";

#[derive(Clone, Debug, Default)]
pub(crate) struct Concurrent {
    /// The outermost phase of each id.
    open: HashMap<Option<u64>, (PhaseId, OpenSlice)>,
}

impl Concurrent {
    /// A phase starts, inside those of the same id that are open.
    pub fn begin(
        &mut self,
        run: &mut Run,
        at: Nanos,
        id: Option<u64>,
        name: &str,
        source: Source,
    ) -> Result<(), SliceError> {
        if let Some((outermost, work)) = self.open.get_mut(&id) {
            work.advance(at)?;
            work.begin_phase(run.phases.intern(work.innermost_phase().or(Some(*outermost)), name));
            return Ok(());
        }
        let root = run.phases.intern_outside_pauses(None, ROOT);
        if !run.phases[root].outside_pauses {
            return Err(SliceError::ReservedName);
        }
        let work = OpenSlice::new(at, Slice { source, ..Slice::default() }, None);
        self.open.insert(id, (run.phases.intern(Some(root), name), work));
        Ok(())
    }

    /// Ends the innermost open phase of the id.
    pub fn end(
        &mut self,
        run: &mut Run,
        at: Nanos,
        id: Option<u64>,
        source: Source,
    ) -> Result<(), SliceError> {
        let (_, work) = self.open.get_mut(&id).ok_or(SliceError::NoPhase)?;
        work.advance(at)?;
        if !work.end_phase()
            && let Some((phase, work)) = self.open.remove(&id)
        {
            let class = Class::new(&run.phases[phase].name, Scope::Step);
            let class = run.classes.intern(Class { phase: Some(phase), ..class });
            let source = work.slice.source.through(source);
            let mut event = Event::new(Some(work.start), at - work.start, class, source);
            event.phases = work.slice.phases;
            run.push(TrackId::Concurrent, &event);
        }
        Ok(())
    }

    /// As `Slices::state`.
    pub fn state(&self) -> impl Hash {
        let mut begins: Vec<_> = self.open.values().map(|it| it.1.slice.source.offset).collect();
        begins.order();
        begins
    }

    /// Where the earliest work that is still open began. It is in no figure until it ends.
    pub fn unfinished(&self) -> Option<(SliceError, Source)> {
        let sources = self.open.values().map(|(_, work)| work.slice.source);
        sources.min_by_key(|source| source.line).map(|source| (SliceError::UnfinishedWork, source))
    }
}
