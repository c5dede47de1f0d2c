//! `mmgc-profile`: the dumps of the memory profiler in MMgc, the collector of Tamarin and Flash
//! (`GCMemoryProfiler.cpp`): grouped, simple and lifetime, and the reports of bad writes.
//!
//! ```text
//! Memory allocation report for 336 allocations, totaling 340 kb (1036 ave) across 4 packages
//! render:: - 53.4% - 181 kb 8 items, avg 23253 b
//!     render::Bitmap::decode - 52.9% - 180 kb 4 items, avg 46080 b
//!          68.9% - 124 kb - 3 items -
//!             render::Bitmap::decode(player.cpp:40) - 0x44b6d0
//! ```
//!
//! The last dump of a file counts, with its growth since the first. None has a time or a peak, and
//! none both live and total figures.

mod dump;
mod row;

use crate::accumulate::allocations::is_mmgc_allocator;
use crate::base::scan;
use crate::import::{Format, Importer, Input, importers};
use crate::input::Line;
use crate::model::allocations::{
    Accuracy, Allocations, FrameId, LISTED_BAD_WRITES, StackTable, TOO_MANY_SITES, WriteAfterFree,
};
use crate::model::{Diagnostics, Run, Runtime, Source, Topic, limits};
use dump::{Dump, Form};
use row::Row;

pub(crate) const FORMAT: Format = Format {
    id: "mmgc-profile",
    runtime: Runtime::Mmgc,
    title: "MMgc memory profile",
    recording: "MMGC_PROFILE=1 avmshell -memstats program.abc > profile.txt",
    input: Input::Lines {
        is_document: false,
        markers: &[
            "Memory allocation report for ",
            " items -",
            " items, avg ",
            "VMPI_captureStackTrace",
            " was written to after it was deleted",
            "Memory overwrite detected",
        ],
        detect: |text| !matches!(Row::parse(text), Row::Frame(_) | Row::Damaged | Row::Foreign),
    },
    importers: importers::<Dumps>,
};

/// What the frames that are being read belong to.
#[derive(Clone)]
enum Owner {
    Site,
    Allocation(WriteAfterFree),
    Deletion(WriteAfterFree),
    Overrun,
}

#[derive(Clone, Default)]
struct Dumps {
    origin: Option<Source>,
    /// The first whole dump, once another has begun.
    first: Option<Dump>,
    last: Option<Dump>,
    stacks: StackTable,
    owner: Option<Owner>,
    frames: Vec<FrameId>,
    /// The bad writes; the rest is filled in at the end.
    profile: Allocations,
}

impl Dumps {
    /// The last dump if `fits` holds for it, or else a new one of this form.
    fn dump(&mut self, fits: fn(Form) -> bool, form: Form, source: Source) -> &mut Dump {
        self.last.take_if(|dump| !fits(dump.form));
        self.last.get_or_insert_with(|| Dump::new(form, source))
    }

    fn begin(&mut self, dump: Dump) {
        let ended = self.last.replace(dump).filter(Dump::has_heading);
        self.first = self.first.take().or(ended);
    }

    fn grouped(&mut self, source: Source) -> &mut Dump {
        self.dump(|form| matches!(form, Form::Grouped(_)), Form::Grouped(None), source)
    }

    fn flat(&mut self, source: Source) -> &mut Dump {
        let is_open = |form| matches!(form, Form::Lifetime | Form::Simple { has_end: false, .. });
        self.dump(is_open, Form::Lifetime, source)
    }

    /// Returns what owns the frames after the row.
    fn add(&mut self, row: Row<'_>, source: Source) -> Option<Owner> {
        let text = |bytes| scan::text(bytes).into_owned();
        match row {
            Row::GroupedHeading { figures, packages } => {
                self.begin(Dump::new(Form::Grouped(Some((figures, packages))), source));
            }
            // With the head of the file cut off, this may be the end of a category's row.
            Row::Package(..) if source.line == 1 => _ = self.grouped(source),
            Row::Package(name, figures) => self.grouped(source).add_package(text(name), figures),
            Row::Category(name, figures) => {
                self.grouped(source).add_category(row::category_name(text(name)), figures)
            }
            Row::Stack(row) => return self.grouped(source).add_stack(&row).then_some(Owner::Site),
            Row::SimpleHeading => {
                let form = Form::Simple { has_heading: true, has_end: false };
                self.begin(Dump::new(form, source));
            }
            Row::Flat { bytes, count } => {
                self.flat(source).add_flat(bytes, count);
                return Some(Owner::Site);
            }
            Row::SimpleEnd => self.end_simple_dump(),
            Row::WriteAfterDelete { address } => {
                let write =
                    WriteAfterFree { address: text(address), count: 1, source, ..<_>::default() };
                return Some(Owner::Allocation(write));
            }
            Row::Overrun => return Some(Owner::Overrun),
            _ => {}
        }
        None
    }

    fn end_simple_dump(&mut self) {
        if let Some(Dump { form, .. }) = &mut self.last {
            *form = match *form {
                Form::Lifetime => Form::Simple { has_heading: false, has_end: true },
                Form::Simple { has_heading, .. } => Form::Simple { has_heading, has_end: true },
                grouped => grouped,
            };
        }
    }

    /// Hands the frames to their owner. A write after delete goes on to its second stack.
    fn end_stack(&mut self, deletion_follows: bool) -> Option<Owner> {
        let stack = self.stacks.stack(&self.frames);
        self.frames.clear();
        match self.owner.take()? {
            Owner::Site => self.last.as_mut()?.set_last_stack(stack),
            Owner::Allocation(mut write) => {
                write.allocated_by = stack;
                if deletion_follows {
                    return Some(Owner::Deletion(write));
                }
                self.profile.add_write_after_free(write);
            }
            Owner::Deletion(write) => {
                self.profile.add_write_after_free(WriteAfterFree { freed_by: stack, ..write });
            }
            Owner::Overrun if self.profile.overruns.len() >= LISTED_BAD_WRITES => {}
            Owner::Overrun => self.profile.overruns.push(stack),
        }
        None
    }

    fn read(&mut self, text: &[u8], source: Source, diag: &mut Diagnostics) -> bool {
        let row = Row::parse(text);
        match row {
            Row::Foreign => return false,
            Row::Frame(_) if self.owner.is_none() => return false,
            Row::Frame(text) => self.frames.push(self.stacks.frame(text, row::frame)),
            Row::Damaged => {
                diag.warn_about(
                    source,
                    "a row of the dump was not understood",
                    scan::text(text.trim_ascii()),
                );
                self.end_stack(false);
            }
            _ => {
                self.origin.get_or_insert(source);
                let continued = self.end_stack(matches!(row, Row::DeletionTrace));
                self.owner = self.add(row, source).or(continued);
            }
        }
        true
    }
}

impl Importer for Dumps {
    type Piece = Run;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        let joined = row::after_simple_end(line.text);
        let (first, second) = line.text.split_at(line.text.len() - joined.map_or(0, <[u8]>::len));
        let understood = self.read(first, line.source, diag);
        if !second.is_empty() {
            self.read(second, line.source, diag);
        }
        if let Some(why) = self.stacks.refusal() {
            diag.refuse(line.source, why);
        } else if self.last.as_ref().is_some_and(|dump| dump.rows() > limits::ALLOCATION_SITES) {
            diag.refuse(line.source, TOO_MANY_SITES);
        }
        understood
    }

    fn finish(mut self, diag: &mut Diagnostics) -> Vec<Run> {
        self.end_stack(false);
        let Some(origin) = self.origin else { return Vec::new() };
        let mut run = FORMAT.new_run(origin, diag);
        let mut profile =
            Allocations { stacks: self.stacks.finish(), sites_are_capped: true, ..self.profile };
        let mut earlier = self.first.map(|dump| {
            let mut earlier =
                Allocations { stacks: profile.stacks.clone(), ..Allocations::default() };
            dump.finish(&mut earlier, &mut Run::default(), &mut Diagnostics::default());
            earlier
        });
        if let Some(dump) = self.last {
            dump.finish(&mut profile, &mut run, diag);
        }
        // A grouped report has passed over the allocator's frames already, unless they were mangled.
        for profile in earlier.iter_mut().chain([&mut profile]) {
            let allocator_frames = profile.stacks.leading(is_mmgc_allocator);
            profile
                .sites
                .iter_mut()
                .for_each(|it| it.allocator_frames = allocator_frames(it.stack));
        }
        let is_whole = |it: &Allocations| it.accuracy != Some(Accuracy::LowerBound);
        if let Some(earlier) = earlier.filter(|it| is_whole(it) && is_whole(&profile))
            && profile.measure_growth(&earlier).is_some()
        {
            run.note(Topic::Allocations, "Growth is since the file's first dump.");
        }
        run.allocations = Some(profile);
        vec![run]
    }
}
