//! Gathers the lines of one report into a snapshot.

use super::row::{self, Row, SiteAmount, Sizes};
use crate::base::scan;
use crate::input::Line;
use crate::model::allocations::{FrameId, StackTable};
use crate::model::native::{
    CallSite, FileRange, MemoryFile, NativeDetail, NativeSnapshot, NativeTag,
};
use crate::model::{ByName, Diagnostics, Source};
use std::ops::Range;

/// More than any version has. Each may be rounded, or left out, by up to one unit.
const MOST_TAGS: u64 = 40;
const CUT: &str = "a report is cut off, so some of its figures are missing";

/// In the order of a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
enum Part {
    #[default]
    Heading,
    /// No line has followed the total, so its own may be cut.
    Total,
    Tags,
    VirtualMap,
    Files,
    Sites,
}

#[derive(Clone, Default)]
pub(super) struct OpenReport {
    pub pid: Option<i64>,
    pub origin: Source,
    pub unit_bytes: u64,
    part: Part,
    snapshot: NativeSnapshot,
    stacks: StackTable,
    tags: ByName<()>,
    maps: Vec<Vec<FileRange>>,
    sites: Vec<CallSite>,
    /// The stack that is being read, and the range that it belongs to if that is of a file.
    frames: Vec<FrameId>,
    range: Option<FileRange>,
}

impl OpenReport {
    pub fn new(pid: Option<i64>, origin: Source) -> Self {
        Self { pid, origin, ..Self::default() }
    }

    /// Whether the row belongs to the next report, whose heading may be missing.
    pub fn ends_before(&self, row: &Row<'_>) -> bool {
        match row {
            Row::Heading => true,
            Row::Total(_) => self.part > Part::Heading,
            Row::Tag(..) => self.part > Part::Tags,
            Row::FileDetails => self.part >= Part::Files,
            _ => false,
        }
    }

    pub fn add(&mut self, row: Row<'_>, line: &Line<'_>, diag: &mut Diagnostics) {
        if self.part == Part::Total {
            self.part = Part::Tags;
        }
        let within_limits = match row {
            Row::Frame => {
                if self.part != Part::VirtualMap {
                    self.frames.push(self.stacks.frame(line.text.trim_ascii(), row::frame));
                }
                Some(())
            }
            Row::Amount(amount) => self.add_site(amount),
            _ => {
                self.end_stack();
                self.add_unstacked(row, line, diag)
            }
        };
        if let Some(why) = self.stacks.refusal() {
            diag.refuse(line.source, why);
        } else if within_limits.is_none() {
            diag.refuse(line.source, "it has too many tags, or too long a name");
        }
    }

    /// `None` past the limits on names.
    fn add_unstacked(
        &mut self,
        row: Row<'_>,
        line: &Line<'_>,
        diag: &mut Diagnostics,
    ) -> Option<()> {
        match row {
            Row::Total(Sizes { size, unit_bytes }) => {
                (self.part, self.snapshot.total) = (Part::Total, Some(size));
                self.unit_bytes = unit_bytes;
            }
            Row::Tag(name, Sizes { size, unit_bytes }) => {
                let name = scan::text(name).into_owned();
                self.tags.id(&name)?;
                self.snapshot.tags.push(NativeTag { name, size, ..NativeTag::default() });
                (self.part, self.unit_bytes) = (Part::Tags, unit_bytes);
            }
            Row::VirtualMap => self.part = Part::VirtualMap,
            Row::FileDetails => self.part = Part::Files,
            Row::Details => self.part = Part::Sites,
            Row::File(name) => {
                let name = scan::text(name).into_owned();
                self.snapshot.files.push(MemoryFile { name, ..MemoryFile::default() });
                self.maps.push(Vec::new());
                self.part = Part::Files;
            }
            Row::FileRange(Range { start, end }, tag) => {
                let tag = self.tags.id(&scan::text(tag))?;
                self.range = Some(FileRange { start, end, tag, ..FileRange::default() });
            }
            Row::Damaged => {
                let text = scan::text(line.text.trim_ascii());
                diag.warn_about(line.source, "a line of the report was not understood", text);
            }
            _ => {}
        }
        Some(())
    }

    /// Without a stack before it, the amount is a part of a tag.
    fn add_site(&mut self, SiteAmount { kind, size, tag, count }: SiteAmount<'_>) -> Option<()> {
        if self.frames.is_empty() && self.part != Part::Sites {
            return Some(());
        }
        let tag = match tag {
            Some(name) => Some(self.tags.id(&scan::text(name))?),
            None => None,
        };
        let stack = self.stacks.stack(&self.frames);
        self.sites.push(CallSite { kind, tag, stack, size, count });
        self.frames.clear();
        self.part = Part::Sites;
        Some(())
    }

    fn end_stack(&mut self) {
        if let (Some(range), Some(file), Some(map)) =
            (self.range.take(), self.snapshot.files.last_mut(), self.maps.last_mut())
        {
            file.range_count += 1;
            file.committed_bytes = file.committed_bytes.saturating_add(range.bytes());
            map.push(FileRange { stack: self.stacks.stack(&self.frames), ..range });
        }
        self.frames.clear();
    }

    /// The file has ended, perhaps inside a line.
    pub fn end_file(&mut self, diag: &mut Diagnostics) {
        // Only a unit shows that the last number is whole.
        if self.part == Part::Total && self.unit_bytes == 1 {
            self.snapshot.total = None;
        }
        if self.part == Part::Sites && !self.frames.is_empty() {
            diag.warn(self.origin, CUT);
        }
    }

    /// `None` when the report has no figures.
    pub fn finish(mut self, diag: &mut Diagnostics) -> Option<NativeSnapshot> {
        self.end_stack();
        self.snapshot.is_partial = !self.tags_add_up();
        let Self { mut snapshot, maps, sites, .. } = self;
        if snapshot.is_partial {
            diag.warn(self.origin, CUT);
        }
        if !maps.is_empty() || !sites.is_empty() {
            let (stacks, tag_names) = (self.stacks.finish(), self.tags.names());
            snapshot.detail = Some(NativeDetail { stacks, tag_names, maps, sites });
        }
        let is_empty = snapshot.total.is_none() && snapshot.tags.is_empty();
        (!is_empty || snapshot.detail.is_some()).then_some(snapshot)
    }

    /// Within rounding, and within what changes while the report is taken.
    fn tags_add_up(&self) -> bool {
        self.snapshot.total.is_some_and(|total| {
            let sizes = self.snapshot.tags.iter().map(|tag| tag.size.committed_bytes);
            let missing = sizes.fold(total.committed_bytes, u64::saturating_sub);
            missing <= MOST_TAGS * self.unit_bytes + total.committed_bytes / 1_000
        })
    }
}
