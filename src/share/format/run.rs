//! A stored run. Its parts are stored by name, and nothing in them is trusted when it is read.

use super::track::{Ids, StoredTrack};
use crate::base::bytes::ByteReader;
use crate::base::json::if_known;
use crate::base::{Interval, Nanos};
use crate::model::allocations::{Allocations, StackId, Stacks};
use crate::model::arenas::{Arenas, Holding};
use crate::model::cycle::Cycle;
use crate::model::free_lists::FreeListSnapshot;
use crate::model::limits::{DURATIONS, MEASURES, MOMENTS};
use crate::model::native::NativeSnapshot;
use crate::model::suspects::Suspect;
use crate::model::{
    Class, Clock, FileId, Metadata, Note, PhaseId, Process, Run, Runtime, Source, Topic, TrackId,
};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;

const NEWER: &str = "A newer gclens made this report. What this one does not know is left out, and the findings may miss what it shows.";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::share) struct StoredRun<'a> {
    /// Absent when the run only serves the timeline of a reduced report.
    pub(super) body: Option<Body<'a>>,
    pub process: Process,
    clock: Clock,
    classes: Cow<'a, [Class]>,
    phases: Vec<StoredPhase>,
    /// Those that have rows, in the order of their columns.
    tracks: Vec<StoredTrack>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Body<'a> {
    format: String,
    /// Absent when this release does not know it.
    #[serde(deserialize_with = "if_known")]
    runtime: Option<Runtime>,
    file: FileId,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    file_names: BTreeMap<FileId, String>,
    #[serde(rename = "about")]
    metadata: Metadata,
    pub notes: Vec<Note>,
    records_pauses: bool,
    records_safepoints: bool,
    cycles: Cow<'a, [Cycle]>,
    arenas: Option<Cow<'a, Arenas>>,
    free_lists: Cow<'a, [FreeListSnapshot]>,
    native: Cow<'a, [NativeSnapshot]>,
    allocations: Option<Cow<'a, Allocations>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    suspects: Cow<'a, [Suspect]>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    assists: Cow<'a, [(Nanos, Nanos, u32)]>,
}

#[derive(Serialize, Deserialize)]
struct StoredPhase {
    name: String,
    /// An earlier one.
    parent: Option<PhaseId>,
    outside_pauses: bool,
}

impl<'a> StoredRun<'a> {
    /// Appends the run's columns to `columns`.
    pub fn whole(run: &'a Run, columns: &mut Vec<u8>) -> Self {
        let body = Body {
            format: run.format.clone(),
            runtime: Some(run.runtime),
            file: run.origin.file,
            file_names: run.file_names.clone(),
            metadata: run.metadata.clone(),
            notes: run.notes.clone(),
            records_pauses: run.records_pauses,
            records_safepoints: run.records_safepoints,
            cycles: Cow::Borrowed(&run.cycles),
            arenas: run.arenas.as_ref().map(Cow::Borrowed),
            free_lists: Cow::Borrowed(&run.free_lists),
            native: Cow::Borrowed(&run.native),
            allocations: run.allocations.as_ref().map(Cow::Borrowed),
            suspects: Cow::Borrowed(&run.suspects),
            assists: Cow::Borrowed(&run.assists),
        };
        Self { body: Some(body), ..Self::events(run, columns) }
    }

    /// The same without a body.
    pub fn events(run: &'a Run, columns: &mut Vec<u8>) -> Self {
        let phases = run.phases.all().iter().map(|phase| StoredPhase {
            name: phase.name.clone(),
            parent: phase.parent,
            outside_pauses: phase.outside_pauses,
        });
        let filled = TrackId::ALL.into_iter().filter(|&id| !run.track(id).is_empty());
        Self {
            body: None,
            process: run.process.clone(),
            clock: run.clock.clone(),
            classes: run.classes.all().into(),
            phases: phases.collect(),
            tracks: filled.map(|id| StoredTrack::write(id, run.track(id), columns)).collect(),
        }
    }

    /// Absent when an id, a time or a size is one that no trace could have given.
    pub(super) fn into_run(self, columns: &mut ByteReader<'_>) -> Option<Run> {
        let is_sound = is_sound_clock(&self.clock)
            && self.tracks.iter().all(StoredTrack::is_sound)
            && self.body.as_ref().is_none_or(Body::is_sound);
        let mut run = is_sound.then(Run::default)?;
        let ids = self.intern(&mut run)?;
        // The rows are in their final order, so no tick may move them.
        run.clock = Clock { tick: Nanos::ZERO, ..self.clock };
        let mut is_whole = self.body.as_ref().is_none_or(|body| body.runtime.is_some());
        for track in &self.tracks {
            is_whole &= track.read(columns, &ids, &mut run)?;
        }
        run.process = self.process;
        run.seal();
        run.clock.tick = self.clock.tick;
        self.body.into_iter().for_each(|body| body.move_into(&mut run));
        if !is_whole {
            run.note(Topic::Run, NEWER);
        }
        (run.first_rejected_event().is_none() && !run.has_too_many_names()).then_some(run)
    }

    fn intern(&self, run: &mut Run) -> Option<Ids> {
        let mut phases = Vec::new();
        let known = |phases: &[PhaseId], stored: Option<PhaseId>| match stored {
            Some(stored) => phases.get(stored.index()).copied().map(Some),
            None => Some(None),
        };
        for phase in &self.phases {
            let parent = known(&phases, phase.parent)?;
            phases.push(run.phases.intern_as(parent, &phase.name, phase.outside_pauses));
        }
        let classes = self.classes.iter().map(|class| {
            Some(run.classes.intern(Class { phase: known(&phases, class.phase)?, ..class.clone() }))
        });
        Some(Ids { classes: classes.collect::<Option<_>>()?, phases })
    }

    /// Its rows, and the paths, stacks and names that are spelled out when it is reported. See
    /// [`super::Allowance`].
    pub(super) fn weight(&self) -> u64 {
        let mut path_bytes: Vec<u64> = Vec::new();
        for phase in &self.phases {
            let above = phase.parent.and_then(|parent| path_bytes.get(parent.index()));
            path_bytes.push(above.unwrap_or(&0) + phase.name.len() as u64 + 8);
        }
        let rows = self.tracks.iter().map(StoredTrack::weight);
        let texts = self.body.iter().flat_map(|body| [body.stack_weight(), body.name_weight()]);
        sum(rows.chain(path_bytes).chain(texts))
    }
}

impl Body<'_> {
    fn move_into(self, run: &mut Run) {
        (run.format, run.runtime) = (self.format, self.runtime.unwrap_or_default());
        run.origin = Source { file: self.file, ..Source::default() };
        (run.metadata, run.notes) = (self.metadata, self.notes);
        run.file_names = self.file_names;
        run.records_pauses |= self.records_pauses;
        run.records_safepoints = self.records_safepoints;
        run.cycles = self.cycles.into_owned();
        run.arenas = self.arenas.map(Cow::into_owned);
        run.free_lists = self.free_lists.into_owned();
        run.native = self.native.into_owned();
        run.allocations = self.allocations.map(Cow::into_owned);
        (run.suspects, run.assists) = (self.suspects.into_owned(), self.assists.into_owned());
    }

    fn is_sound(&self) -> bool {
        self.metadata.pause_goal.is_none_or(|goal| goal >= Nanos::ZERO)
            && self.cycles.iter().all(is_sound_cycle)
            && self
                .assists
                .iter()
                .all(|(at, length, _)| MOMENTS.contains(at) && DURATIONS.contains(length))
            && self.suspects.iter().flat_map(|it| &it.moments).all(|at| MOMENTS.contains(at))
            && self
                .allocations
                .iter()
                .flat_map(|it| &it.live_floors)
                .all(|(at, _)| MOMENTS.contains(at))
            && self.arenas.as_ref().is_none_or(|arenas| arenas.span.is_none_or(is_sound_interval))
    }

    /// Names that are stored once and reported many times.
    fn name_weight(&self) -> u64 {
        const COPIES: u64 = 4;
        let length = |name: Option<&String>| name.map_or(0, |name| name.len() as u64);
        let arenas = self.arenas.iter().filter_map(|arenas| {
            let name = |held: &Holding| length(arenas.names.get(held.name as usize));
            // Only the last snapshot and the greatest are listed.
            arenas.snapshots.iter().map(|snapshot| sum(snapshot.holdings.iter().map(name))).max()
        });
        let reasons =
            self.free_lists.iter().map(|it| length(it.reason.as_ref()) * it.pools.len() as u64);
        let tags = self.allocations.iter().flat_map(|profile| {
            let categories = profile.packages.iter().flat_map(|package| &package.categories);
            categories.flat_map(|it| profile.sites_of(it)).map(|site| length(site.tag.as_ref()))
        });
        sum(arenas.chain(reasons).chain(tags)).saturating_mul(COPIES)
    }

    fn stack_weight(&self) -> u64 {
        let native = self.native.iter().filter_map(|snapshot| snapshot.detail.as_ref());
        let native = native.map(|detail| {
            let ranges = detail.maps.iter().flatten().map(|range| range.stack);
            text_bytes(
                &detail.stacks,
                &mut detail.sites.iter().map(|site| site.stack).chain(ranges),
            )
        });
        let profile = self.allocations.iter().map(|profile| {
            let categories = profile.packages.iter().flat_map(|package| &package.categories);
            let sites = categories.flat_map(|it| profile.sites_of(it)).chain(&profile.sites);
            let writes =
                profile.writes_after_free.iter().flat_map(|it| [it.allocated_by, it.freed_by]);
            let mut stacks =
                sites.map(|site| site.stack).chain(writes).chain(profile.overruns.clone());
            text_bytes(&profile.stacks, &mut stacks)
        });
        sum(native.chain(profile)) / 4
    }
}

/// About how long these stacks are when they are written out.
fn text_bytes(stacks: &Stacks, listed: &mut dyn Iterator<Item = StackId>) -> u64 {
    let mut by_stack: Vec<u64> = Vec::new();
    for stack in stacks.ids() {
        let frame = stacks.frames(stack).next();
        let own =
            frame.map_or(0, |it| it.name.len() + it.file.as_ref().map_or(0, String::len) + 16);
        by_stack
            .push(stacks.caller(stack).map_or(0, |caller| by_stack[caller.index()]) + own as u64);
    }
    sum(listed.filter_map(|stack| by_stack.get(stack.index()).copied()))
}

pub(super) fn sum(values: impl Iterator<Item = u64>) -> u64 {
    values.fold(0, u64::saturating_add)
}

fn is_sound_interval(Interval { start, end }: Interval) -> bool {
    MOMENTS.contains(&start) && (start..=*MOMENTS.end() + *DURATIONS.end()).contains(&end)
}

fn is_sound_clock(clock: &Clock) -> bool {
    let mut walls = clock.wall.iter().chain(clock.wall_changes.iter().map(|(_, wall)| wall));
    clock.span.iter().chain(&clock.gaps).copied().all(is_sound_interval)
        && DURATIONS.contains(&clock.tick)
        && walls.all(|wall| wall.utc_offset_minutes.unwrap_or(0).unsigned_abs() <= 100 * 60 + 100)
        && clock.wall_changes.is_sorted_by_key(|&(at, _)| at)
}

fn is_sound_cycle(cycle: &Cycle) -> bool {
    let times = [cycle.scc_total, cycle.scc_longest, cycle.reported.total, cycle.reported.longest];
    let sizes = [cycle.heap_before_bytes, cycle.heap_after_bytes];
    times.iter().flatten().all(|&time| time >= Nanos::ZERO)
        && sizes.iter().flatten().all(|size| size >= MEASURES.start())
}
