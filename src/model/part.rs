//! What a part of a file adds to a run, when it is parsed apart from the lines before it.

use super::{Class, ClassId, FileId, Note, Phase, PhaseId, Run, Topic, Track, TrackId};
use crate::base::{Nanos, WallClock};
use serde::{Deserialize, Serialize};

/// How many classes and how many phases a run has.
pub(crate) type NameCounts = (usize, usize);
/// The ids that a part's classes and phases have in the run.
pub(crate) type Ids = (Vec<ClassId>, Vec<PhaseId>);

#[derive(Serialize, Deserialize)]
pub(crate) struct RunPart {
    tracks: [Track; TrackId::ALL.len()],
    /// The model's types read only a format that names its fields.
    #[serde(with = "crate::base::json::as_text")]
    about: About,
}

#[derive(Serialize, Deserialize)]
struct About {
    classes: Vec<Class>,
    phases: Vec<Phase>,
    /// So many of them were met before the part began.
    earlier_names: NameCounts,
    span: Vec<Nanos>,
    dates: Vec<(Nanos, WallClock)>,
    notes: Vec<(Topic, String)>,
    pause_goal: Option<Nanos>,
    has_untimed_event: bool,
}

impl RunPart {
    /// Absent when the run has met a limit, which only a reading from the start can report.
    pub fn of(run: Run, earlier_names: NameCounts, dates: Vec<(Nanos, WallClock)>) -> Option<Self> {
        let is_plain = run.first_rejected_event().is_none()
            && !run.has_too_many_names()
            && run.notes.iter().all(|note| note.effect.is_none());
        let about = About {
            classes: run.classes.all().to_vec(),
            phases: run.phases.all().to_vec(),
            earlier_names,
            span: run.clock.span.into_iter().flat_map(|span| [span.start, span.end]).collect(),
            dates,
            notes: run.notes.into_iter().map(|note| (note.topic, note.text)).collect(),
            pause_goal: run.metadata.pause_goal,
            has_untimed_event: run.has_untimed_event,
        };
        is_plain.then_some(Self { tracks: run.tracks, about })
    }

    /// A part is parsed as of the first file, and without knowing how many lines precede it.
    pub fn renumber(&mut self, file: FileId, lines: i64) {
        for track in &mut self.tracks {
            track.renumber_files(file.0);
            track.renumber_lines(lines);
        }
    }

    /// Gives `run` the part's new names. Absent if one that should be known is not.
    pub fn intern_in(&self, run: &mut Run) -> Option<Ids> {
        let (known, (classes, phases)) = (run.name_counts(), self.about.earlier_names);
        let ids = run.intern_all(&self.about.classes, &self.about.phases);
        let are_known = ids.0[..classes].iter().all(|id| id.index() < known.0)
            && ids.1[..phases].iter().all(|id| id.index() < known.1);
        are_known.then_some(ids)
    }

    pub fn follows(&self, run: &Run) -> bool {
        run.tracks.iter().zip(&self.tracks).all(|(earlier, later)| earlier.precedes(later))
    }

    pub fn append_to(self, run: &mut Run, (classes, phases): &Ids) {
        for (earlier, later) in run.tracks.iter_mut().zip(self.tracks) {
            earlier.append(later, classes, phases);
        }
        self.about.span.into_iter().for_each(|moment| run.observe(moment));
        self.about
            .dates
            .into_iter()
            .for_each(|(moment, wall)| run.clock.observe_wall(moment, wall));
        self.about.notes.into_iter().for_each(|(topic, text)| run.add_note(Note::new(topic, text)));
        run.metadata.pause_goal = run.metadata.pause_goal.or(self.about.pause_goal);
        run.records_pauses |= !run.pauses().is_empty();
        run.has_untimed_event |= self.about.has_untimed_event;
    }
}

impl Run {
    pub fn name_counts(&self) -> NameCounts {
        (self.classes.all().len(), self.phases.all().len())
    }

    /// All that a parser needs to go on with it.
    pub fn without_events(&self) -> Self {
        let mut run = Self::default();
        (run.clock.tick, run.tracks) = (self.clock.tick, self.tracks.each_ref().map(Track::sequel));
        run.take_names_of(self);
        run
    }

    /// Takes what `later` says of the process, and its classes and phases, which begin with these.
    pub fn take_names_of(&mut self, later: &Self) {
        (self.classes, self.phases) = (later.classes.clone(), later.phases.clone());
        (self.metadata, self.records_safepoints) =
            (later.metadata.clone(), later.records_safepoints);
    }
}
