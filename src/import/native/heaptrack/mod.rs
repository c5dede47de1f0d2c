//! `heaptrack`: what KDE's heaptrack writes (`heaptrack_interpret.cpp`), file versions 1 to 3.
//!
//! ```text
//! v 10400 3
//! s 4 main
//! i 401136 0 1
//! t 1 0
//! a 40 1
//! + 0
//! ```
//!
//! Every number is hexadecimal. Tables of strings, addresses, stack nodes and kinds of block grow as
//! the file goes; `+` and `-` allocate and free a block of a kind. Nothing marks a killed program,
//! all of whose blocks then count as live.

mod heap;
mod tables;

use crate::base::Nanos;
use crate::base::scan::{self, Scan};
use crate::import::{Format, Importer, Input, importers};
use crate::input::{Line, Lines};
use crate::model::allocations::{Allocations, TOO_MANY_SITES};
use crate::model::{Diagnostics, Run, Runtime, Setting, Source, Topic, limits};
use heap::Heap;
use tables::Tables;

pub(crate) const FORMAT: Format = Format {
    id: "heaptrack",
    runtime: Runtime::Native,
    title: "heaptrack profile",
    recording: "heaptrack ./program",
    input: Input::Lines {
        is_document: false,
        markers: &["v 10"],
        detect: |line| versions(line).is_some(),
    },
    importers: importers::<Heaptrack>,
};

/// Of heaptrack, with a byte for each part, and of the file.
fn versions(line: &[u8]) -> Option<(u64, u64)> {
    let mut scan = Scan(line);
    scan.expect("v")?;
    let (tool, file) = (number(&mut scan)?, number(&mut scan)?);
    (scan.0.is_empty() && (0x1_0000..0x1_1000).contains(&tool) && file < 16).then_some((tool, file))
}

fn number(scan: &mut Scan<'_>) -> Option<u64> {
    scan.expect(" ")?;
    scan.hex()
}

fn index(scan: &mut Scan<'_>) -> Option<usize> {
    number(scan)?.try_into().ok()
}

#[derive(Clone, Default)]
struct Heaptrack {
    runs: Vec<Run>,
    open: Option<Profile>,
}

#[derive(Clone, Default)]
struct Profile {
    run: Run,
    file_version: u64,
    tables: Tables,
    heap: Heap,
    page_bytes: Option<u64>,
    peak_resident_pages: Option<u64>,
    /// The closing comments have come.
    is_whole: bool,
    /// A table has lost an entry, so every later index would be wrong.
    is_broken: bool,
    last_line: Source,
}

impl Profile {
    fn new((tool, file_version): (u64, u64), origin: Source, diag: &mut Diagnostics) -> Self {
        if !(1..=3).contains(&file_version) {
            let why = format!(
                "it is a heaptrack file of version {file_version}, and gclens reads 1 to 3"
            );
            diag.refuse(origin, why);
        }
        let mut run = FORMAT.new_run(origin, diag);
        run.process.tool = Some("heaptrack".to_owned());
        run.metadata.version = Some(format!("{}.{}.{}", tool >> 16, tool >> 8 & 255, tool & 255));
        run.metadata.from_process_start = true;
        Self { run, file_version, last_line: origin, ..Self::default() }
    }

    /// Reads an allocation or a free, which nearly all lines are, without a branch on its sign or on
    /// its digits: those would be guessed wrong.
    #[inline(always)]
    fn replay(&mut self, line: [u8; 8], length: usize) -> Option<()> {
        let start = u16::from_le_bytes([line[0], line[1]]);
        // A minus is two past a plus.
        let past_plus = start.wrapping_sub(u16::from_le_bytes(*b"+ "));
        (past_plus & !2 == 0 && length > 2).then_some(())?;
        let zeros = u64::from_le_bytes([b'0'; 8]) >> (8 * (length - 2));
        let padded = (u64::from_le_bytes(line) >> 16 << (80 - 8 * length) | zeros).to_le_bytes();
        let kind = padded[3..].iter().fold(0, |kind, &it| kind << 4 | HEX_VALUES[usize::from(it)]);
        self.heap.change(kind.try_into().ok()?, past_plus == 0)
    }

    /// `None` when a line that matters cannot be read.
    fn read(&mut self, letter: u8, scan: &mut Scan<'_>, diag: &mut Diagnostics) -> Option<()> {
        match letter {
            b'+' | b'-' => {
                let kind = index(scan).filter(|_| scan.0.is_empty())?;
                self.heap.change(kind, letter == b'+')?;
            }
            b'c' => {
                let at = Nanos::from_millis(number(scan)?.try_into().ok()?);
                self.heap.stamp(Some(at).filter(|at| limits::MOMENTS.contains(at))?);
                self.run.observe(Nanos::ZERO);
                self.run.observe(at);
            }
            b'a' => {
                let (bytes, node) = (number(scan)?, index(scan)?);
                self.heap.add_kind(bytes, node, self.tables.stack(node)?);
            }
            b's' => self.tables.add_string(scan, self.file_version >= 3)?,
            b'i' => self.tables.add_address(scan)?,
            b't' => self.tables.add_node(scan)?,
            b'I' => self.page_bytes = number(scan),
            b'R' => self.peak_resident_pages = self.peak_resident_pages.max(number(scan)),
            b'X' => {
                let command =
                    scan::text(scan.0[..scan.0.len().min(limits::NAME_BYTES)].trim_ascii());
                self.run.metadata.settings = vec![Setting::new("command", &command, true)];
            }
            b'A' => {
                self.run.metadata.from_process_start = false;
                let text =
                    "heaptrack was attached to a running process, so earlier blocks are unknown.";
                self.run.note(Topic::Allocations, text);
            }
            b'#' => self.is_whole |= scan.eat(" ips:"),
            b'x' | b'm' => diag.refuse(
                self.last_line,
                "it is a raw heaptrack file, with no names; run the heaptrack_interpret command \
                 that heaptrack printed, on the machine that recorded it",
            ),
            _ => {}
        }
        Some(())
    }

    fn finish(mut self, diag: &mut Diagnostics) -> Run {
        if !self.is_whole && !self.is_broken {
            diag.warn(
                self.last_line,
                "the profile is cut off, so blocks freed later count as live",
            );
        }
        let pages = self.peak_resident_pages.zip(self.page_bytes);
        let peak_resident_bytes = pages.and_then(|(count, bytes)| count.checked_mul(bytes));
        let profile = self.heap.finish(self.tables.finish());
        self.run.allocations = Some(Allocations { peak_resident_bytes, ..profile });
        self.run
    }
}

/// Of each byte as a digit. One that is none makes a number that is past all kinds.
const HEX_VALUES: [u64; 256] = {
    let (mut values, mut byte) = ([1 << 32; 256], 0);
    while byte < 256 {
        if let Some(value) = (byte as u8 as char).to_digit(16) {
            values[byte] = value as u64;
        }
        byte += 1;
    }
    values
};

impl Importer for Heaptrack {
    type Piece = Run;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        let [letter, rest @ ..] = line.text else { return true };
        if let Some(versions) = versions(line.text) {
            let next = Profile::new(versions, line.source, diag);
            self.runs.extend(self.open.replace(next).map(|profile| profile.finish(diag)));
            return true;
        }
        let is_record = matches!(rest, [] | [b' ', ..]);
        let Some(profile) = self.open.as_mut().filter(|it| is_record && !it.is_broken) else {
            return false;
        };
        profile.last_line = line.source;
        if profile.read(*letter, &mut Scan(rest), diag).is_none() {
            const WHAT: &str = "a line is damaged, and the rest of the profile is left out";
            diag.warn_about(line.source, WHAT, scan::text(line.text));
            profile.is_broken = true;
        } else if let Some(why) = profile.tables.refusal() {
            diag.refuse(line.source, why);
        } else if profile.heap.has_overflowed() {
            diag.refuse(line.source, TOO_MANY_SITES);
        }
        !profile.is_broken
    }

    #[inline(never)]
    fn short_lines(&mut self, lines: &mut Lines<'_>) -> u64 {
        let Some(profile) = self.open.as_mut().filter(|it| !it.is_broken) else { return 0 };
        let taken = lines.take_short(|line, length| profile.replay(line, length).is_some());
        profile.last_line.line = taken.clone().next_back().unwrap_or(profile.last_line.line);
        taken.end - taken.start
    }

    fn finish(mut self, diag: &mut Diagnostics) -> Vec<Run> {
        self.runs.extend(self.open.map(|profile| profile.finish(diag)));
        self.runs
    }
}
