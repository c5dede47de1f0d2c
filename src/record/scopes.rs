//! The slices and phases whose guards are alive. Whatever the order and the thread in which guards
//! are dropped, each begin gets one end, innermost first.

use super::shared::AnyRecorder;
use super::{SliceBegin, SliceEnd};
use crate::accumulate::stream::{Id, Operation};
use std::thread::{self, ThreadId};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ScopeId(u64);

#[derive(Clone, Copy)]
enum Kind {
    Slice,
    Phase,
    Concurrent,
}

#[derive(Clone, Copy)]
struct Scope {
    id: ScopeId,
    /// The slice or the concurrent phase that it lies in, which may be itself.
    outermost: ScopeId,
    kind: Kind,
    thread: ThreadId,
}

#[derive(Default)]
pub(super) struct Scopes {
    /// In the order in which they began.
    open: Vec<Scope>,
    count: u64,
}

impl Scopes {
    pub fn begin_slice(
        &mut self,
        recorder: &mut AnyRecorder,
        now: Duration,
        begin: SliceBegin<'_>,
    ) -> Option<ScopeId> {
        let (id, thread) = (self.next_id(), thread::current().id());
        let scope = Scope { id, outermost: id, kind: Kind::Slice, thread };
        self.begin(recorder.at(now), Operation::SliceBegin(begin), scope)
    }

    pub fn begin_phase(
        &mut self,
        recorder: &mut AnyRecorder,
        now: Duration,
        name: &str,
    ) -> Option<ScopeId> {
        let (id, thread, name) = (self.next_id(), thread::current().id(), name.into());
        let parent = self.open.iter().rfind(|scope| scope.thread == thread);
        let outermost = parent.map_or(id, |parent| parent.outermost);
        let (kind, operation) = match parent.map(|parent| parent.kind) {
            Some(Kind::Slice | Kind::Phase) => (Kind::Phase, Operation::PhaseBegin { name }),
            Some(Kind::Concurrent) | None => {
                let id = Some(Id::Number(outermost.0));
                (Kind::Concurrent, Operation::ConcurrentBegin { name, id })
            }
        };
        self.begin(recorder.at(now), operation, Scope { id, outermost, kind, thread })
    }

    /// A begin that was a misuse has no scope, since its end would end another's.
    fn begin(
        &mut self,
        recorder: &mut AnyRecorder,
        operation: Operation<'_>,
        scope: Scope,
    ) -> Option<ScopeId> {
        recorder.try_record(operation).then(|| {
            self.open.push(scope);
            scope.id
        })
    }

    /// Above the ids that a caller is likely to give concurrent work by hand.
    fn next_id(&mut self) -> ScopeId {
        self.count += 1;
        ScopeId(u64::from(u32::MAX) + self.count)
    }

    /// Ends the scope and those inside it, unless it has ended with one around it.
    pub fn end(
        &mut self,
        recorder: &mut AnyRecorder,
        now: Duration,
        id: ScopeId,
        end: &SliceEnd<'_>,
    ) {
        let Some(first) = self.open.iter().rposition(|scope| scope.id == id) else { return };
        let outermost = self.open[first].outermost;
        for position in (first..self.open.len()).rev() {
            if self.open[position].outermost == outermost {
                match self.open.remove(position).kind {
                    Kind::Slice => recorder.slice_end(now, end.clone()),
                    Kind::Phase => recorder.phase_end(now),
                    Kind::Concurrent => recorder.concurrent_end(now, outermost.0),
                }
            }
        }
    }
}
