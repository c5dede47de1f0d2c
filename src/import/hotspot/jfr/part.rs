//! Joins what several files hold of one JVM: the chunks of its repository, or dumps that overlap.

use super::collections::Collections;
use crate::base::order::Order;
use crate::base::wire::{Decode, Encode};
use crate::base::{Interval, Nanos};
use crate::import::join::{self, Chain, Folders, Join, Link};
use crate::import::sites::SiteTable;
use crate::model::allocations::Frame;
use crate::model::suspects::Role;
use crate::model::{Class, Diagnostics, Event, Run, Scope, Source, Topic, TrackId};

/// A stop that may not be GC.
#[derive(Clone, Encode, Decode)]
pub(super) struct Operation {
    pub name: String,
    pub time: Interval,
    pub source: Source,
}

/// What one file holds of one JVM. A collection can begin in one and end in the next.
#[derive(Clone, Encode, Decode)]
pub(super) struct Part {
    run: Run,
    /// Its pid and when it started.
    identity: Option<[Option<i64>; 2]>,
    collections: Collections,
    operations: Vec<Operation>,
}

impl Part {
    pub fn new(
        run: Run,
        identity: Option<[Option<i64>; 2]>,
        collections: Collections,
        operations: Vec<Operation>,
    ) -> Self {
        Self { run, identity, collections, operations }
    }

    fn span(&self) -> Interval {
        self.run.clock.span.unwrap_or_default()
    }
}

impl Join for Part {
    fn join(mut parts: Vec<Self>, folders: &Folders<'_>, diag: &mut Diagnostics) -> Vec<Run> {
        parts.order_by_key(|part| (part.span().start, std::cmp::Reverse(part.span().end)));
        join::rotated::<Parts>(parts, |part| part.run.origin, folders, diag)
    }
}

struct Parts {
    whole: Part,
    /// The samples of all parts, once there are several.
    samples: Option<SiteTable>,
}

impl Chain for Parts {
    type Piece = Part;

    fn new(whole: Part) -> Self {
        Self { whole, samples: None }
    }

    fn link(&self, next: &Part) -> Option<(Link, Option<Nanos>)> {
        let silence = next.span().start - self.whole.span().end;
        let is_same = match self.whole.identity.zip(next.identity) {
            Some((own, other)) => own == other && own[1].is_some(),
            // Without a name, only a chunk that begins where the last one ended, on both clocks.
            None => {
                let walls = self.whole.run.clock.last_wall().zip(next.run.clock.wall)?;
                silence.abs().max((walls.0.zero - walls.1.zero).abs()) < Nanos::from_millis(100)
            }
        };
        is_same.then_some((Link::Adjacent, Some(silence.abs())))
    }

    fn births(part: &Part) -> Option<[Nanos; 2]> {
        Some([Nanos::from_millis(part.identity?[1]?); 2])
    }

    fn add(&mut self, next: Part, _: Link, diag: &mut Diagnostics) {
        let (before, after) = (self.whole.span(), next.span());
        if after.end <= before.end {
            return diag
                .warn(next.run.origin, "another file holds the same events, so they count once");
        }
        let Part { run, identity, collections, operations } = &mut self.whole;
        // Two dumps of one recording share its earlier chunks.
        let known_until =
            (before.end - after.start > Nanos::from_millis(100)).then_some(before.end);
        let is_new = |end: Nanos| Some(end) > known_until;
        if after.start - before.end > Nanos::SECOND {
            run.clock.gaps.push(Interval { start: before.end, end: after.start });
        }
        run.clock.gaps.extend(next.run.clock.gaps.iter().filter(|gap| is_new(gap.start)));
        run.clock.append_walls(&next.run.clock, Nanos::ZERO);
        run.observe(after.end);
        run.copy_events(&next.run, Default::default(), &mut |_, event| {
            event.start.is_some_and(|start| is_new(start + event.duration))
        });
        collections.absorb(next.collections, known_until);
        operations.extend(next.operations.into_iter().filter(|it| is_new(it.time.end)));
        run.native.extend(next.run.native.into_iter().filter(|it| it.at.is_some_and(is_new)));

        if next.run.suspects.iter().any(|it| it.role == Role::Retains) {
            run.suspects.retain(|it| it.role != Role::Retains);
        }
        for mut suspect in next.run.suspects {
            suspect.moments.retain(|&at| suspect.role == Role::Retains || is_new(at));
            suspect.count = suspect.moments.len() as u64;
            run.suspects.extend((suspect.count > 0).then_some(suspect));
        }
        let new = known_until.map(|start| Interval { start, end: Nanos(i64::MAX) });
        for (profile, range) in [(run.allocations.take(), None), (next.run.allocations, new)] {
            if let Some(profile) = profile {
                self.samples.get_or_insert_default().absorb(&profile, range, &Frame::clone);
            }
        }
        if let Some(why) = self.samples.as_ref().and_then(SiteTable::refusal) {
            diag.refuse(run.origin, why);
        }

        if identity.is_none() {
            (*identity, run.process) = (next.identity, next.run.process);
        }
        if run.metadata.collector_name.is_none() {
            run.metadata = next.run.metadata;
        }
        run.records_pauses |= next.run.records_pauses;
    }

    fn into_run(self) -> Run {
        let Part { mut run, collections, operations, .. } = self.whole;
        let pauses = collections.add_to(&mut run);
        for Operation { name, time, source } in operations {
            // A heap dump, for one, has a collection inside it.
            let next = pauses.get(pauses.partition_point(|pause| pause.end <= time.start));
            if next.is_none_or(|pause| pause.start >= time.end) {
                let class = run
                    .classes
                    .intern(Class { cause: Some(name), ..Class::new("Safepoint", Scope::None) });
                run.push(
                    TrackId::Safepoints,
                    &Event::new(Some(time.start), time.length(), class, source),
                );
                run.records_safepoints = true;
            }
        }
        if run.records_safepoints {
            run.note(
                Topic::Run,
                "Safepoints below the recording's threshold, by default 10 ms, are not listed.",
            );
        }
        run.native.order_by_key(|snapshot| snapshot.at);
        run.allocations = self.samples.map(SiteTable::into_allocations).or(run.allocations);
        if run.allocations.is_some() {
            run.note(
                Topic::Allocations,
                "A thread's first sample can include what it allocated before the recording began.",
            );
        }
        run
    }
}
