//! What a part of a file adds to a run, when it is parsed apart from the lines before it.

use super::cycle::Cycle;
use super::{Class, ClassId, FileId, Metadata, Note, Phase, PhaseId, Run, Topic, Track, TrackId};
use crate::base::Nanos;
use crate::base::wire::{Decode, Encode};

/// How many classes and how many phases a run has.
pub(crate) type NameCounts = (usize, usize);

/// The ids that a part's classes and phases have in the run.
pub(crate) struct Ids {
    classes: Vec<ClassId>,
    phases: Vec<PhaseId>,
}

impl Ids {
    pub fn keeps_order(&self) -> bool {
        self.phases.is_sorted_by_key(|id| id.index())
    }
}

#[derive(Encode, Decode)]
pub(crate) struct RunPart {
    tracks: [Track; TrackId::ALL.len()],
    /// The first stands for the latest before the part, and is blank unless the part goes on with it.
    cycles: Vec<Cycle>,
    classes: Vec<Class>,
    phases: Vec<Phase>,
    /// So many of them were met before the part began.
    earlier_names: NameCounts,
    span: Vec<Nanos>,
    notes: Vec<(Topic, String)>,
    pause_goal: Option<Nanos>,
    has_untimed_event: bool,
}

impl RunPart {
    /// Absent when the run has met a limit, which only a reading from the start can report.
    pub fn of(run: Run, earlier_names: NameCounts) -> Option<Self> {
        let is_plain = run.first_rejected_event().is_none()
            && !run.has_too_many_names()
            && run.notes.iter().all(|note| note.effect.is_none());
        is_plain.then(|| Self {
            classes: run.classes.all().to_vec(),
            phases: run.phases.all().to_vec(),
            earlier_names,
            span: run.clock.span.into_iter().flat_map(|span| [span.start, span.end]).collect(),
            notes: run.notes.into_iter().map(|note| (note.topic, note.text)).collect(),
            pause_goal: run.metadata.pause_goal,
            has_untimed_event: run.has_untimed_event,
            tracks: run.tracks,
            cycles: run.cycles,
        })
    }

    pub fn renumber(&mut self, file: FileId, lines: i64) {
        for track in &mut self.tracks {
            track.renumber_files(file.0);
            track.renumber_lines(lines);
        }
    }

    /// Gives `run` the part's new names. Absent if one that should be known is not, or is known as another.
    pub fn intern_in(&self, run: &mut Run) -> Option<Ids> {
        let known = run.name_counts();
        let (classes, phases) = run.intern_all(&self.classes, &self.phases);
        let are_known = classes[..self.earlier_names.0].iter().all(|id| id.index() < known.0)
            && phases[..self.earlier_names.1].iter().all(|id| id.index() < known.1);
        let is_alike = |(id, phase): (&PhaseId, &Phase)| {
            run.phases[*id].outside_pauses == phase.outside_pauses
        };
        (are_known && phases.iter().zip(&self.phases).all(is_alike))
            .then_some(Ids { classes, phases })
    }

    pub fn follows(&self, run: &Run) -> bool {
        run.tracks.iter().zip(&self.tracks).all(|(earlier, later)| earlier.precedes(later))
    }

    pub fn append_to(self, run: &mut Run, ids: &Ids) {
        for (earlier, mut later) in run.tracks.iter_mut().zip(self.tracks) {
            later.renumber_cycles(run.cycles.len() as i64 - 1);
            earlier.append(later, &ids.classes, &ids.phases);
        }
        let mut cycles = self.cycles.into_iter();
        let continued = cycles.next().filter(|cycle| *cycle != Cycle::default());
        if let Some((latest, continued)) = run.cycles.last_mut().zip(continued) {
            *latest = continued;
        }
        run.cycles.extend(cycles);
        self.span.into_iter().for_each(|moment| run.observe(moment));
        self.notes.into_iter().for_each(|(topic, text)| run.add_note(Note::new(topic, text)));
        run.metadata.pause_goal = run.metadata.pause_goal.or(self.pause_goal);
        run.has_untimed_event |= self.has_untimed_event;
    }
}

impl Run {
    pub fn name_counts(&self) -> NameCounts {
        (self.classes.all().len(), self.phases.all().len())
    }

    /// All that a parser needs to go on with it.
    pub fn without_events(&self) -> Self {
        let mut run = Self::default();
        run.tracks = self.tracks.each_ref().map(Track::sequel);
        run.cycles = vec![Cycle::default()];
        run.take_names_of(self);
        run
    }

    /// Takes what `later` says of the process, and its classes and phases, which begin with these.
    pub fn take_names_of(&mut self, later: &Self) {
        (self.classes, self.phases) = (later.classes.clone(), later.phases.clone());
        self.metadata = Metadata { pause_goal: self.metadata.pause_goal, ..later.metadata.clone() };
        (self.records_pauses, self.records_safepoints) =
            (later.records_pauses, later.records_safepoints);
        self.clock.tick = later.clock.tick;
    }
}
