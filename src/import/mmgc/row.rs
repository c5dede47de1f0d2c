//! What one line of a dump says.

use crate::base::scan::{self, Scan};
use crate::model::allocations::{Figures, Frame};

pub(super) enum Row<'a> {
    GroupedHeading { figures: Figures, packages: u64 },
    Package(&'a [u8], Figures),
    Category(&'a [u8], Figures),
    Stack(StackRow),
    SimpleHeading,
    Flat { bytes: u64, count: u64 },
    SimpleEnd,
    WriteAfterDelete { address: &'a [u8] },
    DeletionTrace,
    Violation,
    Overrun,
    Frame(&'a [u8]),
    Damaged,
    Foreign,
}

pub(super) struct StackRow {
    /// Of its category, in tenths of a percent.
    per_mille: u64,
    kib: u64,
    count: u64,
}

impl StackRow {
    /// The share of the category places the size within its KiB.
    pub fn figures(&self, category: &Figures) -> Figures {
        let share =
            u128::from(category.live_bytes.unwrap_or(0)) * u128::from(self.per_mille) / 1000;
        Figures::live(within_kib(self.kib, share.try_into().unwrap_or(u64::MAX)), self.count)
    }
}

impl<'a> Row<'a> {
    pub fn parse(line: &'a [u8]) -> Self {
        let text = line.trim_ascii();
        let indent = &line[..line.len() - line.trim_ascii_start().len()];
        let mut scan = Scan(text);
        let row = match text {
            b"" => Some(Self::Foreign),
            _ if indent.starts_with(b"\t\t\t") => Some(Self::Frame(text)),
            [b'0', b'x', digits @ ..] if digits.iter().all(u8::is_ascii_hexdigit) => {
                Some(Self::Frame(text))
            }
            _ if text.ends_with(b" items -") => stack(scan).or_else(|| flat(scan)),
            _ if scan::contains(text, " items, avg ") => group(text, !indent.is_empty()),
            _ if scan.eat("Memory allocation report for ") => grouped_heading(scan),
            _ if scan.eat("ReferenceAddress ") => Some(Self::SimpleHeading),
            _ if scan.eat("Object ") => Some(write_after_delete(scan).unwrap_or(Self::Foreign)),
            _ if scan.eat("Deleted item write violation!") => Some(Self::Violation),
            b"Deletion trace:" => Some(Self::DeletionTrace),
            b"Memory overwrite detected" => Some(Self::Overrun),
            // Tabs become spaces when a dump is pasted.
            _ if indent.len() > 2 => Some(Self::Frame(text)),
            _ if after_simple_end(text).is_some() => Some(Self::SimpleEnd),
            _ if scan::contains(text, "% - ") && scan::contains(text, " kb") => None,
            _ => Some(Self::Foreign),
        };
        row.unwrap_or(Self::Damaged)
    }
}

/// What follows `166 traces`, which has no line ending of its own.
pub(super) fn after_simple_end(text: &[u8]) -> Option<&[u8]> {
    let mut scan = Scan(text);
    scan.eat("-");
    let has_count = !scan.take_while(|byte| byte.is_ascii_digit()).is_empty();
    (has_count && scan.eat(" traces")).then_some(scan.0)
}

/// `NAME(FILE:LINE) - 0xADDRESS`, `NAME` or `0xADDRESS`.
pub(super) fn frame(text: &str) -> Frame {
    let address = |text: &str| u64::from_str_radix(text.strip_prefix("0x")?, 16).ok();
    let located = || {
        let (place, end) = text.rsplit_once(") - ")?;
        let (function_and_file, line) = place.rsplit_once(':')?;
        let address = Some(address(end)?).filter(|&address| address > 0);
        // The Linux port repeats the name as the file, and never sets the line.
        let (name, repeat) = function_and_file.split_at_checked(function_and_file.len() / 2)?;
        if repeat.strip_prefix('(') == Some(name) && name.ends_with(']') {
            return Some(Frame { address, ..linux_frame(name)? });
        }
        let (name, file) = function_and_file.rsplit_once('(')?;
        let (file, line) = (Some(file.to_owned()), Some(line.parse().ok()?));
        Some(Frame { name: name.to_owned(), address, file, line, ..Frame::default() })
    };
    located().or(address(text).map(Frame::at)).unwrap_or_else(|| Frame::named(text))
}

/// glibc's `./player(_Z9RunFramesi+0x6b) [0x449c42]`, where the symbol may be missing.
fn linux_frame(text: &str) -> Option<Frame> {
    let (place, address) = text.strip_suffix(']')?.rsplit_once("[0x")?;
    let mut frame = Frame::at(u64::from_str_radix(address, 16).ok()?);
    let (library, symbol) = place.trim_end().rsplit_once('(').unwrap_or((place.trim_end(), ""));
    if let Some(symbol) = symbol.split(['+', ')']).next().filter(|it| !it.is_empty()) {
        frame.name = symbol.to_owned();
    }
    Some(Frame { file: Some(library.to_owned()).filter(|it| !it.is_empty()), ..frame }.tidied())
}

/// A category that has no tag is named after a frame.
pub(super) fn category_name(text: String) -> String {
    linux_frame(&text).map_or(text, |frame| frame.name)
}

fn number(scan: &mut Scan<'_>, followed_by: &str) -> Option<u64> {
    let number = scan.integer()?;
    scan.expect(followed_by).map(|()| number as u64)
}

fn within_kib(kib: u64, estimate_bytes: u64) -> u64 {
    let least = kib.saturating_mul(1024);
    estimate_bytes.clamp(least, least.saturating_add(1023))
}

/// The size and the average are both rounded down, so whichever gives more bytes is closer.
fn rounded(kib: u64, count: u64, average_bytes: u64) -> Figures {
    Figures::live(within_kib(kib, count.saturating_mul(average_bytes)), count)
}

/// `336 allocations, totaling 340 kb (1036 ave) across 4 packages`.
fn grouped_heading(mut scan: Scan<'_>) -> Option<Row<'_>> {
    let count = number(&mut scan, " allocations, total")?;
    scan.until("ing ")?;
    let kib = number(&mut scan, " kb (")?;
    let figures = rounded(kib, count, number(&mut scan, " ave) across ")?);
    Some(Row::GroupedHeading { figures, packages: number(&mut scan, " packages")? })
}

/// `Font cache - glyphs - 0.5% - 1 kb 4 items, avg 426 b`. A name may hold any of those words.
fn group(text: &[u8], is_category: bool) -> Option<Row<'_>> {
    let percent_at = memchr::memmem::rfind(text, b"% - ")?;
    let dash_at = memchr::memmem::rfind(&text[..percent_at], b"- ")?;
    let mut scan = Scan(&text[percent_at..]);
    scan.expect("% - ")?;
    let (kib, count) = (number(&mut scan, " kb ")?, number(&mut scan, " items, avg ")?);
    let (name, figures) =
        (text[..dash_at].trim_ascii(), rounded(kib, count, number(&mut scan, " b")?));
    Some(if is_category { Row::Category(name, figures) } else { Row::Package(name, figures) })
}

/// `68.9% - 124 kb - 3 items -`.
fn stack(mut scan: Scan<'_>) -> Option<Row<'_>> {
    let per_mille = scan.decimal()?.times(10)? as u64;
    scan.expect("% - ")?;
    let (kib, count) = (number(&mut scan, " kb - ")?, number(&mut scan, " items -")?);
    Some(Row::Stack(StackRow { per_mille, kib, count }))
}

/// `4200 b - 105 items -`.
fn flat(mut scan: Scan<'_>) -> Option<Row<'_>> {
    Some(Row::Flat { bytes: number(&mut scan, " b - ")?, count: number(&mut scan, " items -")? })
}

fn write_after_delete(mut scan: Scan<'_>) -> Option<Row<'_>> {
    let address = scan.until(" was written to after it was deleted")?;
    Some(Row::WriteAfterDelete { address })
}
