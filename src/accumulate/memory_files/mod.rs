//! Accumulates memory files, as HotSpot's Native Memory Tracking does: an interval map of tags and
//! stacks for each file, and the sum by tag kept as it goes.

mod interval_map;

use super::allocations::Symbols;
use crate::base::Nanos;
use crate::base::order::Order;
use crate::model::allocations::{StackId, StackTable};
use crate::model::native::{
    FileRange, MemoryFile, NativeDetail, NativeSeries, NativeSize, NativeSnapshot, NativeTag,
};
use crate::model::{ByName, Run, limits};
use foldhash::HashMap;
use interval_map::IntervalMap;
use std::collections::BTreeMap;
use std::ops::Range;

/// Copying the maps at every snapshot would take quadratic time. So a snapshot copies them only
/// when enough has happened to pay for it: an operation earns the most ranges that it can add,
/// and a snapshot enough for small maps to be copied always.
const CREDIT_PER_OPERATION: usize = 2;
const CREDIT_PER_SNAPSHOT: usize = 1_000;
/// What the tags and files of all snapshots together may take up.
const SUMMARY_BYTES: usize = 256 << 20;

/// An operation that was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileError {
    AlreadyOpen,
    UnknownFile,
    ImpossibleRange,
    TooManyNames,
    TooManySnapshots,
}

impl FileError {
    pub fn message(self) -> &'static str {
        match self {
            Self::AlreadyOpen => "a memory file with this id is already open",
            Self::UnknownFile => "no open memory file has this id",
            Self::ImpossibleRange => "a range that ends beyond 64 bits",
            Self::TooManyNames => "too many memory files, tags or stacks, or too long a name",
            Self::TooManySnapshots => "more native snapshots than fit in 256 MiB",
        }
    }
}

#[derive(Clone, Debug, Default)]
struct OpenFile {
    name: String,
    /// Orders the files as they were opened.
    serial: u64,
    map: IntervalMap<(u32, StackId)>,
    committed_bytes: u64,
}

impl OpenFile {
    fn cut(&mut self, range: &Range<u64>, tag_bytes: &mut BTreeMap<u32, u128>) {
        self.map.remove(range, |(tag, _), bytes| {
            self.committed_bytes -= bytes;
            let sum = tag_bytes.entry(tag).or_default();
            *sum -= u128::from(bytes);
            if *sum == 0 {
                tag_bytes.remove(&tag);
            }
        });
    }

    fn summary(&self) -> MemoryFile {
        MemoryFile {
            name: self.name.clone(),
            range_count: self.map.len() as u64,
            committed_bytes: self.committed_bytes,
        }
    }

    fn ranges(&self) -> Vec<FileRange> {
        let range = |(Range { start, end }, (tag, stack))| FileRange { start, end, tag, stack };
        self.map.iter().map(range).collect()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MemoryFileRecorder {
    files: HashMap<String, OpenFile>,
    opened: u64,
    tags: ByName<()>,
    stacks: StackTable,
    /// The tags that hold something. Files together can hold more than 64 bits count.
    tag_bytes: BTreeMap<u32, u128>,
    series: NativeSeries,
    summary_bytes: usize,
    /// How many ranges the next snapshot may copy.
    credit: usize,
    changed_since_snapshot: bool,
}

impl MemoryFileRecorder {
    pub fn open(&mut self, id: &str, name: &str) -> Result<(), FileError> {
        if self.files.contains_key(id) {
            return Err(FileError::AlreadyOpen);
        }
        if self.files.len() >= limits::NAMES_PER_RUN
            || id.len().max(name.len()) > limits::NAME_BYTES
        {
            return Err(FileError::TooManyNames);
        }
        self.opened += 1;
        let file = OpenFile { name: name.to_owned(), serial: self.opened, ..OpenFile::default() };
        self.files.insert(id.to_owned(), file);
        self.note_change();
        Ok(())
    }

    /// Drops the file and all its ranges.
    pub fn close(&mut self, id: &str) -> Result<(), FileError> {
        let mut file = self.files.remove(id).ok_or(FileError::UnknownFile)?;
        file.cut(&(0..u64::MAX), &mut self.tag_bytes);
        self.note_change();
        Ok(())
    }

    /// The range takes this tag and stack, which is innermost first, whatever it had before.
    pub fn alloc(
        &mut self,
        id: &str,
        offset: u64,
        bytes: u64,
        tag: &str,
        stack: &[impl AsRef<str>],
    ) -> Result<(), FileError> {
        let range = offset..offset.checked_add(bytes).ok_or(FileError::ImpossibleRange)?;
        let file = self.files.get_mut(id).ok_or(FileError::UnknownFile)?;
        let tag = self.tags.id(tag).ok_or(FileError::TooManyNames)?;
        let stack = self.stacks.stack_of_names(stack).ok_or(FileError::TooManyNames)?;
        if bytes > 0 {
            file.cut(&range, &mut self.tag_bytes);
            file.map.fill(range, (tag, stack));
            file.committed_bytes += bytes;
            *self.tag_bytes.entry(tag).or_default() += u128::from(bytes);
            self.note_change();
        }
        Ok(())
    }

    /// Cuts the range out. Freeing a gap is no misuse.
    pub fn free(&mut self, id: &str, offset: u64, bytes: u64) -> Result<(), FileError> {
        let range = offset..offset.checked_add(bytes).ok_or(FileError::ImpossibleRange)?;
        self.files.get_mut(id).ok_or(FileError::UnknownFile)?.cut(&range, &mut self.tag_bytes);
        self.note_change();
        Ok(())
    }

    pub fn snapshot(&mut self, at: Option<Nanos>) -> Result<(), FileError> {
        if self.summary_bytes > SUMMARY_BYTES {
            return Err(FileError::TooManySnapshots);
        }
        let mut snapshot = self.summary(at);
        let names = snapshot.tags.iter().map(|tag| &tag.name);
        let names = names.chain(snapshot.files.iter().map(|file| &file.name));
        self.summary_bytes += size_of::<NativeSnapshot>();
        self.summary_bytes += names.map(|name| size_of::<NativeTag>() + name.len()).sum::<usize>();

        let ranges: usize = self.files.values().map(|file| file.map.len()).sum();
        self.credit = self.credit.saturating_add(CREDIT_PER_SNAPSHOT);
        if let Some(left) = self.credit.checked_sub(ranges) {
            (self.credit, snapshot.detail) = (left, Some(self.detail()));
        }
        self.series.push(snapshot);
        self.changed_since_snapshot = false;
        Ok(())
    }

    fn note_change(&mut self) {
        self.credit = self.credit.saturating_add(CREDIT_PER_OPERATION);
        self.changed_since_snapshot = true;
    }

    fn files_in_order(&self) -> impl Iterator<Item = &OpenFile> {
        let mut files: Vec<_> = self.files.values().collect();
        files.order_by_key(|file| file.serial);
        files.into_iter()
    }

    fn summary(&self, at: Option<Nanos>) -> NativeSnapshot {
        let size = |bytes: u128| NativeSize::committed(bytes.try_into().unwrap_or(u64::MAX));
        let tag = |(&tag, &bytes): (&u32, &u128)| NativeTag {
            role: Default::default(),
            name: self.tags.entries[tag as usize].0.clone(),
            size: size(bytes),
        };
        NativeSnapshot {
            at,
            total: Some(size(self.tag_bytes.values().sum())),
            tags: self.tag_bytes.iter().map(tag).collect(),
            files: self.files_in_order().map(OpenFile::summary).collect(),
            ..NativeSnapshot::default()
        }
    }

    /// Without its names, which are complete only at the end.
    fn detail(&self) -> NativeDetail {
        let maps = self.files_in_order().map(OpenFile::ranges).collect();
        NativeDetail { maps, ..NativeDetail::default() }
    }

    /// Gives the run its snapshots. If files were opened and none was taken, one is taken now, at
    /// the end of what the run's clock has observed.
    pub fn finish(mut self, symbols: &Symbols, run: &mut Run) {
        let last = match self.series.snapshots.pop_if(|last| last.detail.is_none()) {
            Some(last) if self.changed_since_snapshot => Some(last),
            Some(last) => Some(NativeSnapshot { detail: Some(self.detail()), ..last }),
            None if self.opened > 0 && self.series.snapshots.is_empty() => {
                let summary = self.summary(run.clock.span.map(|span| span.end));
                Some(NativeSnapshot { detail: Some(self.detail()), ..summary })
            }
            None => None,
        };
        last.into_iter().for_each(|last| self.series.push(last));

        let stacks = symbols.resolve(self.stacks.finish());
        for snapshot in &mut self.series.snapshots {
            snapshot.at.into_iter().for_each(|at| run.observe(at));
            if let Some(detail) = &mut snapshot.detail {
                (detail.stacks, detail.tag_names) = (stacks.clone(), self.tags.names());
            }
        }
        run.native = self.series.snapshots;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NO_STACK: &[&str] = &[];

    fn snapshots(recorder: MemoryFileRecorder) -> Vec<NativeSnapshot> {
        let mut run = Run::default();
        recorder.finish(&Symbols::default(), &mut run);
        run.native
    }

    #[test]
    fn tags_follow_what_is_replaced_freed_and_closed() {
        let mut recorder = MemoryFileRecorder::default();
        ["a", "b"].iter().for_each(|id| recorder.open(id, id).unwrap());
        recorder.alloc("a", 0, 100, "Heap", NO_STACK).unwrap();
        recorder.alloc("a", 40, 20, "Code", &["compile"]).unwrap();
        recorder.alloc("b", 0, 7, "Other", NO_STACK).unwrap();
        recorder.free("a", 90, 50).unwrap();
        recorder.close("b").unwrap();
        assert_eq!(recorder.free("b", 0, 1), Err(FileError::UnknownFile));
        assert_eq!(recorder.open("a", "again"), Err(FileError::AlreadyOpen));
        assert_eq!(recorder.free("a", 1, u64::MAX), Err(FileError::ImpossibleRange));

        let [last] = &snapshots(recorder)[..] else { panic!("one snapshot, at the end") };
        let tags: Vec<_> =
            last.tags.iter().map(|it| (&*it.name, it.size.committed_bytes)).collect();
        assert_eq!(tags, [("Heap", 70), ("Code", 20)]);
        assert_eq!(
            last.files,
            [MemoryFile { name: "a".into(), range_count: 3, committed_bytes: 90 }]
        );
    }

    #[test]
    fn a_long_series_keeps_every_sum_but_only_its_first_and_latest_maps() {
        let mut recorder = MemoryFileRecorder::default();
        recorder.open("a", "a").unwrap();
        for index in 0..3_000 {
            recorder.alloc("a", 2 * index, 1, "Heap", NO_STACK).unwrap();
            recorder.snapshot(None).unwrap();
        }
        let series = snapshots(recorder);
        assert!(series.iter().map(|snapshot| snapshot.files[0].range_count).eq(1..=3_000));
        assert_eq!(series.iter().filter(|snapshot| snapshot.detail.is_some()).count(), 32);
        assert!(series[0].detail.is_some());
        assert_eq!(series[2_999].maps().next().unwrap().1.len(), 3_000);
    }
}
