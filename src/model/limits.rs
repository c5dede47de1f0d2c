//! Bounds on input, all above anything real. `docs/input.md` lists them for users.

use crate::base::Nanos;
use std::ops::RangeInclusive;

/// One line of a text format; a longer one is skipped. JSON may be one line of any length.
pub(crate) const LINE_BYTES: usize = 4 << 20;
/// A line before the first of a trace. Past it the file is taken for no text at all.
pub(crate) const LEADING_LINE_BYTES: usize = 32 << 20;
/// A file that lists its newest line first, which has to be held whole.
pub(crate) const REVERSED_BYTES: usize = 256 << 20;
/// One element of a JSON or XML document that is parsed as a whole.
pub(crate) const ELEMENT_BYTES: usize = 64 << 20;
/// Brackets or elements open at once.
pub(crate) const NESTING: usize = 10_000;
pub(crate) const RUNS: usize = 10_000;
/// Runs before rotated files are joined, when each file of a process still counts as one.
pub(crate) const PIECES: usize = 50_000;
/// Distinct kinds of event in one run, and as many distinct phases, arenas, tags or pools.
pub(crate) const NAMES_PER_RUN: usize = 100_000;
/// The name of one of those; for a phase, with the names of those around it.
pub(crate) const NAME_BYTES: usize = 4 << 10;
pub(crate) const PHASE_DEPTH: usize = 256;
/// Containers around one file: a gzip in a tar in a gzip makes three.
pub(crate) const ARCHIVE_DEPTH: usize = 8;
/// Files in one given file.
pub(crate) const ARCHIVE_MEMBERS: usize = 100_000;
/// A given file may unpack to this much text, and `UNPACKING_RATIO` times its size more. Real logs
/// shrink 5 to 40 times, and lines that merely repeat 130 times or more.
pub(crate) const UNPACKED_BYTES: u64 = 32 << 20;
pub(crate) const UNPACKING_RATIO: u64 = 100;
/// For heaptrack, whose lines repeat whenever a program does.
pub(crate) const TIGHT_UNPACKING_RATIO: u64 = 20_000;
/// Distinct frames of one profile or report, and its distinct stacks with all their callers.
pub(crate) const FRAMES: usize = 2_000_000;
pub(crate) const STACKS: usize = 16_000_000;
/// The sites or rows of one allocation profile.
pub(crate) const ALLOCATION_SITES: usize = 4_000_000;
/// Totals, tags and memory files in all the native memory reports of one file.
pub(crate) const NATIVE_ROWS: usize = 4_000_000;
/// Distinct warnings that are listed; the rest are counted.
pub(crate) const WARNINGS: usize = 200;

/// Wide enough for a clock that counts from 1970, narrow enough that differences cannot overflow.
pub(crate) const MOMENTS: RangeInclusive<Nanos> = Nanos(-(1 << 60))..=Nanos(1 << 62);
/// Up to 52 days.
pub(crate) const DURATIONS: RangeInclusive<Nanos> = Nanos::ZERO..=Nanos(1 << 52);
pub(crate) const MEASURES: RangeInclusive<i64> = 0..=1 << 60;
