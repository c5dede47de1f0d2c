//! What a format implements, and the form in which a load holds it.

use crate::input::{Line, Lines};
use crate::model::{Diagnostics, Run};

/// Reads one file. It never panics, and what it holds grows only with what the file says.
pub(crate) trait Importer: Default + 'static {
    /// Says whether the line was understood as a part of the trace.
    fn line(&mut self, line: &Line<'_>, log: &mut Diagnostics) -> bool;

    /// The file has ended, perhaps in the middle of a record.
    fn finish(self, log: &mut Diagnostics) -> Vec<Run>;

    /// All the files of this format in a load, as they were given. A format whose runs can span
    /// files, as rotated logs and series of snapshots do, joins them here.
    fn finish_all(files: Vec<Self>, log: &mut Diagnostics) -> Vec<Run> {
        files.into_iter().flat_map(|file| file.finish(log)).collect()
    }
}

/// The importers of one format in one load, whatever their type.
pub(crate) trait Batch {
    fn line(&mut self, line: &Line<'_>, log: &mut Diagnostics) -> bool;
    /// Reads on until a line is not understood or begins a tag, which may be another format's too.
    /// Says how many came before that line, and gives it and whether it was understood.
    fn read_on<'a>(
        &mut self,
        lines: &mut Lines<'a>,
        log: &mut Diagnostics,
    ) -> (u64, Option<(Line<'a>, bool)>);
    /// Ends the current file. One that is not kept leaves nothing behind.
    fn end_file(&mut self, keep: bool);
    fn finish(self: Box<Self>, log: &mut Diagnostics) -> Vec<Run>;
}

pub(crate) fn batch<I: Importer>() -> Box<dyn Batch> {
    Box::new(Files::<I>::default())
}

#[derive(Default)]
struct Files<I> {
    ended: Vec<I>,
    current: I,
}

impl<I: Importer> Batch for Files<I> {
    fn line(&mut self, line: &Line<'_>, log: &mut Diagnostics) -> bool {
        self.current.line(line, log)
    }

    fn read_on<'a>(
        &mut self,
        lines: &mut Lines<'a>,
        log: &mut Diagnostics,
    ) -> (u64, Option<(Line<'a>, bool)>) {
        let mut count = 0;
        for line in lines {
            let is_understood = self.current.line(&line, log);
            if !is_understood || line.text.starts_with(b"<") {
                return (count, Some((line, is_understood)));
            }
            count += 1;
        }
        (count, None)
    }

    fn end_file(&mut self, keep: bool) {
        let file = std::mem::take(&mut self.current);
        self.ended.extend(keep.then_some(file));
    }

    fn finish(self: Box<Self>, log: &mut Diagnostics) -> Vec<Run> {
        I::finish_all(self.ended, log)
    }
}
