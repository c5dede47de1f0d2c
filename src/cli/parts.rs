//! Reads a large log on all cores. See `load::part`.

use crate::load::Loader;
use crate::load::part::{MOST_READERS, MOST_REFUSALS, Part, PartPlan, PartReader};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::mpsc;
use std::thread;

const CHUNK_BYTES: usize = 128 << 10;

pub(super) fn reader_count() -> usize {
    thread::available_parallelism().map_or(1, |it| it.get().min(MOST_READERS))
}

/// Reads a regular file for as long as parts are of use, and says how far. `advance` hears of each,
/// and says whether to go on.
pub(super) fn read(
    path: &Path,
    size: u64,
    loader: &mut Loader,
    advance: &dyn Fn(u64) -> bool,
) -> io::Result<u64> {
    let (mut offset, readers) = (0, reader_count());
    while let head @ 1.. = loader.head_wanted(size, readers as u64) {
        read_range(path, offset..offset + head, &mut |chunk| loader.push(chunk))?;
        advance(head);
        offset += head;
    }
    let plans = &loader.plan_parts(size, readers as u64);
    thread::scope(|scope| {
        let start = |first: usize| {
            let (sender, parts) = mpsc::sync_channel(1);
            let mut own = plans.iter().skip(first).step_by(readers);
            let work = move || own.all(|&plan| sender.send(parse(path, plan)).is_ok());
            thread::Builder::new().spawn_scoped(scope, work).map(|_| parts)
        };
        let parts = (0..readers.min(plans.len())).map(start).collect::<io::Result<Vec<_>>>()?;
        let mut refusals = 0;
        for (plan, parts) in plans.iter().zip(parts.iter().cycle()) {
            if parts.recv().ok().flatten().is_some_and(|part| loader.append(part)) {
                refusals = 0;
            } else {
                refusals += 1;
                read_range(path, plan.from..plan.to, &mut |chunk| loader.push(chunk))?;
            }
            offset = plan.to;
            if !advance(plan.to - plan.from) || refusals == MOST_REFUSALS {
                break;
            }
        }
        Ok(offset)
    })
}

fn parse(path: &Path, plan: PartPlan) -> Option<Part> {
    let mut reader = PartReader::new(plan);
    for range in [0..plan.lead, plan.from - plan.lead..plan.to] {
        read_range(path, range, &mut |chunk| reader.push(chunk)).ok()?;
    }
    reader.finish()
}

fn read_range(
    path: &Path,
    range: Range<u64>,
    take: &mut dyn FnMut(&[u8]) -> bool,
) -> io::Result<()> {
    let (mut file, mut buffer) = (File::open(path)?, vec![0; CHUNK_BYTES]);
    file.seek(SeekFrom::Start(range.start))?;
    for offset in range.clone().step_by(CHUNK_BYTES) {
        let chunk = &mut buffer[..(range.end - offset).min(CHUNK_BYTES as u64) as usize];
        file.read_exact(chunk)?;
        if !take(chunk) {
            break;
        }
    }
    Ok(())
}
