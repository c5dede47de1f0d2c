//! `dhat`: the JSON of Valgrind's DHAT (`dh_main.c`) and of the `dhat` crate, file version 2.
//!
//! ```text
//! {"dhatFileVersion":2,"mode":"heap"
//! ,"pps":[{"tb":24,"tbk":1,"gb":24,"eb":0,"ebk":0,"fs":[1,2]}]
//! ,"ftbl":["[root]","0x48417B4: malloc (in /usr/lib/vgpreload.so)","0x1091C2: grow (sites.c:11)"]}
//! ```
//!
//! It has sums for each stack and no single blocks, so no sizes, no waste and no course over time.
//! The frames come last: in a cut file they have only their numbers.

pub(in crate::import) mod frames;

use crate::base::scan;
use crate::import::{Format, Importer, Input, importers};
use crate::input::Line;
use crate::input::json::{self, JsonWalker, Step, Visit, Visitor};
use crate::model::allocations::{
    Accuracy, Allocations, Figures, Frame, FrameId, Site, StackId, StackTable, TOO_MANY_SITES,
};
use crate::model::{Diagnostics, Run, Runtime, Setting, Source, Topic, limits};
use frames::{frame, is_library};
use std::ops::Range;

pub(crate) const FORMAT: Format = Format {
    id: "dhat",
    runtime: Runtime::Native,
    title: "DHAT heap profile",
    recording: "valgrind --tool=dhat --dhat-out-file=dhat.json ./program",
    input: Input::Lines { is_document: true, markers: &["\"dhatFileVersion\""], detect: |_| true },
    importers: importers::<Dhat>,
};

const KEYS: [&str; 4] = ["dhatFileVersion", "mode", "cmd", "pid"];

/// A "program point": a stack and its sums.
#[derive(Clone)]
struct Point {
    figures: Figures,
    /// Where its frames, innermost first, lie among those of all points.
    frames: Range<usize>,
}

impl Point {
    fn read(json: &str, all_frames: &mut Vec<u32>) -> Option<Self> {
        let (mut figures, mut frames) = (Figures::default(), None);
        json::members(json, |key, value| {
            let figure = match key {
                "tb" => &mut figures.total_bytes,
                "tbk" => &mut figures.total_count,
                "eb" => &mut figures.live_bytes,
                "ebk" => &mut figures.live_count,
                // Its share of the whole heap's peak; `mb` would be its own peak.
                "gb" => &mut figures.peak_bytes,
                "fs" => {
                    let first = all_frames.len();
                    json::whole_numbers(value, |index| {
                        index.try_into().ok().map(|index| all_frames.push(index))
                    })?;
                    frames = Some(first..all_frames.len());
                    return Some(());
                }
                _ => return Some(()),
            };
            *figure = if value == "null" { None } else { Some(value.parse().ok()?) };
            Some(())
        })?;
        figures.total_bytes.and(figures.total_count)?;
        Some(Self { figures, frames: frames? })
    }
}

#[derive(Clone, Default)]
struct Document {
    origin: Source,
    version: Option<u64>,
    mode: Option<String>,
    command: Option<String>,
    pid: Option<u64>,
    points: Vec<Point>,
    /// The frames of one point after another, as positions in `frames`.
    point_frames: Vec<u32>,
    has_all_points: bool,
    has_lost_point: bool,
    stacks: StackTable,
    frames: Vec<FrameId>,
}

#[derive(Clone, Default)]
struct Dhat {
    walker: JsonWalker,
    runs: Vec<Run>,
    open: Document,
    last_line: Source,
}

struct Reader<'a> {
    runs: &'a mut Vec<Run>,
    open: &'a mut Document,
    diag: &'a mut Diagnostics,
}

impl Visitor for Reader<'_> {
    fn begin(&mut self, path: &[Step], first: u8) -> Visit {
        match path {
            [] if first == b'{' => Visit::Enter,
            [key] if key.is("pps") || key.is("ftbl") => Visit::Enter,
            [key] if KEYS.iter().any(|wanted| key.is(wanted)) => Visit::Take,
            [_, Step::Index(_)] => Visit::Take,
            _ => Visit::Skip,
        }
    }

    fn take(&mut self, path: &[Step], json: &[u8], source: Source) {
        let document = &mut *self.open;
        let text = || serde_json::from_str::<String>(&scan::text(json)).ok();
        match path {
            [key] if key.is("mode") => document.mode = text(),
            [key] if key.is("cmd") => document.command = text(),
            [key] if key.is("pid") => document.pid = serde_json::from_slice(json).ok(),
            [_] => {
                // What is no number is refused as a wrong version.
                document.version = Some(serde_json::from_slice(json).unwrap_or(0));
                document.origin = source;
            }
            [key, _] if key.is("pps") => {
                match Point::read(&scan::text(json), &mut document.point_frames) {
                    Some(point) => document.points.push(point),
                    None => {
                        self.diag.warn_about(
                            source,
                            "an allocation site was not understood",
                            scan::text(json),
                        );
                        document.has_lost_point = true;
                    }
                }
            }
            _ => {
                // Valgrind does not escape every name.
                let text = text().unwrap_or_else(|| scan::text(json).trim_matches('"').to_owned());
                document.frames.push(document.stacks.frame(text.as_bytes(), frame));
            }
        }
    }

    fn leave(&mut self, path: &[Step]) {
        match path {
            [] => {
                let document = Some(std::mem::take(self.open)).filter(|it| it.version.is_some());
                self.runs.extend(document.map(|document| document.into_run(self.diag)));
            }
            [key] if key.is("pps") => self.open.has_all_points = true,
            _ => {}
        }
    }
}

impl Importer for Dhat {
    type Piece = Run;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        let was_inside = self.walker.is_inside_document();
        let mut reader = Reader { runs: &mut self.runs, open: &mut self.open, diag };
        if let Err(limit) = self.walker.push(line, &mut reader) {
            diag.refuse(line.source, limit);
        }
        if self.open.points.len() > limits::ALLOCATION_SITES {
            diag.refuse(line.source, TOO_MANY_SITES);
        }
        self.last_line = line.source;
        was_inside || line.text.trim_ascii_start().starts_with(b"{")
    }

    fn finish(mut self, diag: &mut Diagnostics) -> Vec<Run> {
        if self.open.version.is_some() {
            diag.warn(self.last_line, "the profile is cut off");
            self.runs.push(self.open.into_run(diag));
        }
        if self.runs.is_empty() {
            diag.refuse(self.last_line, "it mentions DHAT and holds no profile");
        }
        self.runs
    }
}

impl Document {
    fn into_run(mut self, diag: &mut Diagnostics) -> Run {
        let mut run = FORMAT.new_run(self.origin, diag);
        let pid = self.pid.filter(|_| !self.points.is_empty());
        run.process.tool = Some("DHAT".to_owned());
        run.process.pid = pid.map(|pid| pid.to_string());
        let command = |value: String| Setting::new("command", &value, true);
        run.metadata.settings.extend(self.command.take().map(command));
        match self.mode.as_deref() {
            _ if self.version != Some(2) => {
                diag.refuse(self.origin, "its dhatFileVersion is not 2")
            }
            Some("heap" | "rust-heap") => run.allocations = Some(self.into_allocations(diag)),
            Some(mode) => {
                diag.warn_about(self.origin, "this mode of DHAT counts no allocations", mode);
                run.note(Topic::Allocations, "For allocations, record with DHAT in heap mode.");
            }
            None => diag.refuse(self.origin, "its DHAT profile names no mode"),
        }
        run
    }

    fn into_allocations(mut self, diag: &mut Diagnostics) -> Allocations {
        let points = std::mem::take(&mut self.points);
        let mut sites: Vec<_> = points.into_iter().map(|point| self.site(point)).collect();
        if let Some(why) = self.stacks.refusal() {
            diag.refuse(self.origin, why);
            return Allocations::default();
        }
        let stacks = self.stacks.finish();
        {
            // Of a stack that ends inside the library, the outermost frame says most.
            let library_frames = stacks.leading(is_library);
            for site in &mut sites {
                site.allocator_frames = stacks.caller(site.stack).map_or(0, |caller| {
                    library_frames(site.stack).min(stacks.frames(caller).count())
                });
            }
        }
        let is_whole = self.has_all_points && !self.has_lost_point;
        let nothing = Figures {
            total_bytes: Some(0),
            total_count: Some(0),
            peak_bytes: Some(0),
            ..Figures::live(0, 0)
        };
        Allocations {
            figures: if sites.is_empty() && is_whole { nothing } else { Figures::sum(&sites) },
            accuracy: (!is_whole).then_some(Accuracy::LowerBound),
            stacks,
            sites,
            ..Allocations::default()
        }
    }

    fn site(&mut self, point: Point) -> Site {
        let stack =
            self.point_frames[point.frames].iter().rfold(StackId::EMPTY, |caller, &index| {
                let frame = match self.frames.get(index as usize) {
                    Some(&frame) => frame,
                    None => self.stacks.frame(format!("frame {index}").as_bytes(), Frame::named),
                };
                self.stacks.call(caller, frame)
            });
        Site { stack, figures: point.figures, ..Site::default() }
    }
}
