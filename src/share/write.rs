//! Puts a trace, or its reduced runs, into a payload, without what is private.

use super::format::{Head, StoredRequests, StoredRun};
use super::reduce::{self, Cutter, Original, Reduced};
use super::{PageView, Request, privacy};
use crate::base::text::shortened;
use crate::base::units;
use crate::compare::Comparison;
use crate::dataset::{Dataset, LeftOut, RunSummary};
use crate::model::{FileSummary, TrackId};
use crate::report::ReportOptions;
use std::borrow::Cow;

/// Past this length, a reduced link leaves out the parameters that are free text.
const VIEW_CHARS: usize = 240;

/// `#r=`, the payload and the view, with what was left out for it.
pub(super) struct Fragment {
    pub text: String,
    pub is_whole: bool,
    pub left_out: Vec<LeftOut>,
}

pub(super) struct Writer<'a> {
    data: Cow<'a, Dataset>,
    request: &'a Request,
    comparison: Option<Comparison>,
    /// What the title, the notes and the choices of a reduced report may take.
    view_room: usize,
}

impl<'a> Writer<'a> {
    pub fn new(data: &'a Dataset, request: &'a Request) -> Self {
        let (comparison, include_private) = (request.comparison.as_ref(), request.include_private);
        let comparison =
            comparison.map(|it| if include_private { it.clone() } else { it.without_private() });
        Self { data: request.allowed(data), request, comparison, view_room: usize::MAX }
    }

    pub fn with_view_room(self, view_room: usize) -> Self {
        Self { view_room, ..self }
    }

    /// Every row of every run. Absent for a summary.
    pub fn whole(&self) -> Option<Fragment> {
        let (mut head, mut columns) = (self.head(), Vec::new());
        head.runs =
            self.data.whole()?.iter().map(|run| StoredRun::whole(run, &mut columns)).collect();

        head.requests =
            self.data.requests.iter().map(|log| StoredRequests::write(log, &mut columns)).collect();
        let view = self.view(self.request.run, self.data.run_count());
        let text = self.fragment(&head, columns, usize::MAX, &view)?;
        Some(Fragment { text, is_whole: true, left_out: Vec::new() })
    }

    /// What a run's reduced forms are cut from. Only the selected run has a range.
    pub fn original(&self, run: usize) -> Original<'_> {
        let summary = self.data.run_summary(run).cloned().unwrap_or_else(|| {
            let mut options = self.request.options.clone();
            if run != self.request.run {
                options.selection = Default::default();
            }
            let report = self.data.run_report(run, &options);
            RunSummary { report, selection: options.selection, left_out: Vec::new() }
        });

        Original::new(&self.data.outlines()[run], summary)
    }

    /// `originals` are by run, in order. The selected one has this size, and the others and a fleet their own.
    pub fn reduced(
        &self,
        originals: &[(usize, &Original<'_>)],
        size: usize,
        others: usize,
        fleet_size: usize,
    ) -> Option<Fragment> {
        let selected = originals.iter().position(|&(run, _)| run == self.request.run)?;
        let mut view = self.view(selected, originals.len());
        let reduced: Vec<Reduced> = (originals.iter().enumerate())
            .map(|(at, (_, original))| match at == selected {
                true => original.reduced(size, Some(&view).filter(|_| size > 0)),
                false => original.reduced(others, None),
            })
            .collect();
        let Reduced { outline, frozen } = &reduced[selected];
        view.event = view
            .event
            .and_then(|(track, row): (TrackId, _)| Some((track, outline.row_of(track, row)?)));
        // The rest is in the frozen figures. Without a clock a range counts rows, which have moved.
        let is_timed = |_: &f64| outline.run.clock.span.is_some();
        let selection = &self.request.options.selection;
        let range = ReportOptions::new()
            .range_ms(selection.from_ms.filter(is_timed), selection.to_ms.filter(is_timed));
        let mut view = view.with_options(&range);
        let bare = PageView {
            title: None,
            notes: Vec::new(),
            choices: Default::default(),
            ..view.clone()
        };
        if bare.format().len() > VIEW_CHARS {
            (view.section, view.start, view.lane) = (None, None, Vec::new());
        }

        let runs: Vec<_> = originals.iter().map(|it| it.0).collect();
        let (mut head, mut columns) = (self.reduced_head(&runs, size, fleet_size), Vec::new());
        let notes = view.notes.len() as u64;
        // Without a clock a note stands at a row, which has moved too.
        let place = |run| {
            originals
                .iter()
                .zip(&reduced)
                .position(|(it, cut)| it.0 == run && cut.outline.run.clock.span.is_some())
        };
        view.notes.retain_mut(|note| place(note.run).map(|run| note.run = run).is_some());
        view.fit(self.view_room);
        let kept = view.notes.len() as u64;
        head.left_out.extend((kept < notes).then(|| LeftOut {
            what: "pinned notes".to_owned(),
            kept,
            of: notes,
        }));
        head.runs =
            reduced.iter().map(|it| StoredRun::events(&it.outline.run, &mut columns)).collect();
        head.frozen = reduced.iter().map(|it| it.frozen.clone()).collect();
        let text = self.fragment(&head, columns, reduce::text_room(size.max(fleet_size)), &view)?;
        Some(Fragment {
            text,
            is_whole: false,
            left_out: [head.left_out, frozen.left_out.clone()].concat(),
        })
    }

    fn head(&self) -> Head<'static> {
        Head {
            has_names: !self.data.is_anonymous,
            files: self.data.files.clone(),
            warnings: self.data.warnings.clone(),
            comparison: self.comparison.clone(),
            fleet: self.request.allowed_fleet(),
            ..Head::default()
        }
    }

    fn reduced_head(&self, runs: &[usize], size: usize, fleet_size: usize) -> Head<'static> {
        let mut head = self.head();
        let earlier = self.data.summary().map_or(&[][..], |summary| &summary.left_out);
        let mut cutter = Cutter::new(fleet_size, if fleet_size > 0 { earlier } else { &[] });
        head.fleet = head.fleet.and_then(|fleet| reduce::fleet::cut(fleet, runs, &mut cutter));
        let mut cutter = Cutter::new(size, &cutter.left_out);
        cutter.count("runs", runs.len(), self.data.run_count());
        cutter.first("warnings", &mut head.warnings, cutter.room(1, 4));
        // An outline does not say which file a run came from.
        if head.files.len() > 1 {
            let sum = |count: fn(&FileSummary) -> u64| head.files.iter().map(count).sum();
            head.files = vec![FileSummary {
                name: units::counted(head.files.len() as u64, "file"),
                format: head.files.iter().find_map(|file| file.format.clone()),
                lines: sum(|file| file.lines),
                understood_lines: sum(|file| file.understood_lines),
                unreadable: head.files.iter().any(|file| file.unreadable),
                origin: None,
            }];
        }
        if head.comparison.take_if(|_| size == 0).is_some() {
            cutter.count("comparison", 0, 1);
        }
        let level = [4, 12, 32, 96].iter().filter(|&&least| size >= least).count();
        head.comparison = head.comparison.map(|it| it.reduced(level.min(Comparison::FULL_DETAIL)));
        Head { left_out: cutter.left_out, ..head }
    }

    fn view(&self, run: usize, runs: usize) -> PageView {
        let mut view = PageView { run: (runs > 1).then_some(run), ..self.request.view.clone() };
        // Some quote a name from the trace.
        let has_path = |text: &str| privacy::Paths::default().replace_in(text).is_some();
        view.choices.retain(|_, value| self.request.include_private || !has_path(value));
        view.with_options(&self.request.options)
    }

    fn fragment(
        &self,
        head: &Head<'_>,
        columns: Vec<u8>,
        text_room: usize,
        view: &PageView,
    ) -> Option<String> {
        let mut paths = (!self.request.include_private).then(|| privacy::Paths::of(&self.data));
        let payload = head.write(columns, &mut |text| {
            let public = paths.as_mut().and_then(|paths| paths.replace_in(text));
            Some(shortened(public.as_deref().unwrap_or(text), text_room)).filter(|it| it != text)
        })?;
        Some(format!("#r={payload}{}", view.format()))
    }
}
