//! The header and the rows of both tables.

use crate::base::Nanos;
use crate::base::scan::{self, Decimal, Scan};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Table {
    Major,
    Minor,
}

impl Table {
    /// The table that a line belongs to, and the rest of the line.
    pub fn of(line: &[u8]) -> Option<(Self, &[u8])> {
        let major = line.strip_prefix(b"MajorGC").map(|rest| (Self::Major, rest));
        major.or_else(|| Some((Self::Minor, line.strip_prefix(b"MinorGC")?)))
    }

    pub fn unit(self) -> Nanos {
        match self {
            Self::Major => Nanos::MILLISECOND,
            Self::Minor => Nanos::MICROSECOND,
        }
    }
}

/// The names of the numeric columns, which differ from one version to the next.
#[derive(Clone, Debug, Hash)]
pub(super) struct Header {
    /// Those before `total`: sizes and counts, and last a slice's budget, which may be blank.
    leading: Vec<String>,
    /// Those after it.
    pub phases: Vec<String>,
    pub has_flags: bool,
}

impl Header {
    pub fn read(text: &[u8]) -> Option<Self> {
        let first = word(&mut Scan(text));
        if !matches!(first, b"PID" | b"Timestamp" | b"Reason") {
            return None;
        }
        let text = scan::text(text);
        let names: Vec<_> = text.split_whitespace().collect();
        let numeric =
            names.iter().rposition(|&name| matches!(name, "States" | "FSNR" | "PRate"))? + 1;
        let total = names.iter().position(|&name| matches!(name, "total" | "Time"))?;
        let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        Some(Self {
            leading: owned(names.get(numeric..total)?),
            phases: owned(&names[total + 1..]),
            has_flags: names.contains(&"FSNR"),
        })
    }

    fn ends_with_budget(&self) -> bool {
        self.leading.last().is_some_and(|name| name.eq_ignore_ascii_case("budget"))
    }
}

/// What a row says before its numeric columns.
pub(super) struct Row<'a> {
    /// The PID and the runtime's address; both empty in older versions.
    pub process: (&'a [u8], &'a [u8]),
    pub timestamp: Option<Nanos>,
    pub reason: &'a [u8],
    /// A slice's state before and after; 0 is idle.
    pub states: (i64, i64),
    /// Of a minor GC: the share of the used nursery that was tenured, in millionths.
    pub tenured_share: Option<i64>,
    flags: &'a [u8],
    /// What follows the states or the share, flags included.
    cells: &'a [u8],
}

impl<'a> Row<'a> {
    pub fn read(table: Table, text: &'a [u8]) -> Option<Self> {
        let mut scan = Scan(text);
        let (mut process, mut next) = ((&b""[..], &b""[..]), word(&mut scan));
        if next.iter().all(u8::is_ascii_digit) {
            (process, next) = ((next, word(&mut scan)), word(&mut scan));
        }
        let timestamp = number(next).and_then(|seconds| seconds.of(Nanos::SECOND));
        let reason = if timestamp.is_some() { word(&mut scan) } else { next };
        let (mut states, mut tenured_share) = ((0, 0), None);
        scan.spaces();
        match table {
            Table::Major => {
                states.0 = scan.integer()?;
                scan.expect(" -> ")?;
                states.1 = scan.integer()?;
            }
            Table::Minor => {
                let percent = word(&mut scan).strip_suffix(b"%")?;
                tenured_share = number(percent).and_then(|percent| percent.times(10_000));
            }
        }
        let cells = scan.0.trim_ascii_end();
        let flags = Scan(cells).take_while(|byte| byte == b' ' || byte.is_ascii_uppercase());
        Some(Self { process, timestamp, reason, states, tenured_share, flags, cells })
    }

    pub fn has_flag(&self, letter: u8) -> bool {
        self.flags.contains(&letter)
    }

    /// Fills `numbers`, and gives nothing for a row that lacks a column, or has one too many.
    pub fn columns<'b>(
        &self,
        header: &'b Header,
        numbers: &'b mut Vec<Cell>,
    ) -> Option<Columns<'b>> {
        numbers.clear();
        let mut scan = Scan(&self.cells[self.flags.len()..]);
        while !scan.0.is_empty() {
            scan.spaces();
            let value = scan.decimal().filter(|_| matches!(scan.0, [] | [b' ' | b'\t', ..]))?;
            numbers.push(Cell { value, end: self.cells.len() - scan.0.len() });
        }
        let (leading, times) =
            numbers.split_at(numbers.len().checked_sub(header.phases.len() + 1)?);
        let is_budget_blank =
            leading.len() + 1 == header.leading.len() && header.ends_with_budget();
        let fits = is_budget_blank || leading.len() == header.leading.len();
        (fits && !self.is_cut(leading, times, is_budget_blank)).then_some(Columns {
            header,
            leading,
            times,
        })
    }

    /// Counting columns from the right would misread a row that lost its end, so their widths are
    /// checked too, unless the spaces between them have been squeezed.
    fn is_cut(&self, leading: &[Cell], times: &[Cell], is_budget_blank: bool) -> bool {
        const WIDTH: usize = " 123456".len();
        const FLAGS_WIDTH: usize = " FSNR".len();
        let before_total = leading.last().map_or(FLAGS_WIDTH, |cell| cell.end);
        let has_no_blank = is_budget_blank && times[0].end < before_total + 2 * WIDTH;
        let ends_early = matches!(times, [.., before, last] if last.end - before.end < WIDTH);
        (has_no_blank || ends_early) && scan::contains(self.cells, "  ")
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cell {
    value: Decimal,
    /// Where it ends in the row.
    end: usize,
}

pub(super) struct Columns<'a> {
    pub header: &'a Header,
    leading: &'a [Cell],
    /// The total, then the phases.
    times: &'a [Cell],
}

impl Columns<'_> {
    /// The column that has one of these names, multiplied by `factor`.
    pub fn get(&self, names: &[&str], factor: i64) -> Option<i64> {
        let position =
            self.header.leading.iter().position(|name| names.contains(&name.as_str()))?;
        self.leading.get(position)?.value.times(factor)
    }

    pub fn total(&self, table: Table) -> Option<Nanos> {
        self.times[0].value.of(table.unit())
    }

    /// The phases that took any time.
    pub fn phases(&self, table: Table) -> impl Iterator<Item = (&str, Nanos)> {
        let named = self.header.phases.iter().zip(&self.times[1..]);
        let times = named
            .filter_map(move |(name, cell)| Some((name.as_str(), cell.value.of(table.unit())?)));
        times.filter(|&(_, time)| time > Nanos::ZERO)
    }
}

fn word<'a>(scan: &mut Scan<'a>) -> &'a [u8] {
    scan.spaces();
    scan.take_while(|byte| byte != b' ' && byte != b'\t')
}

fn number(word: &[u8]) -> Option<Decimal> {
    let mut scan = Scan(word);
    scan.decimal().filter(|_| scan.0.is_empty())
}
