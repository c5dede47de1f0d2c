//! One thread's part of one report.

use super::FORMAT;
use super::rows::{self, ArenaRow, Printed};
use crate::base::scan;
use crate::model::arenas::{Arena, Arenas, Counter, PageAllocator, Recycler};
use crate::model::{Diagnostics, Run, Source, Topic, limits};
use foldhash::HashMap;

pub(super) const SUMMARY_HEADING: &str = "Arena usage summary (";

/// The longest name, with room for its escapes and its numbers.
const ROW_BYTES: usize = 8 * limits::NAME_BYTES;

const ONLY_LIVE: &str = "Arenas that have ended are not listed. -TraceMemory:All records them.";
const WRAPPED: &str = "ChakraCore prints 32 bits of each figure, and some are past 2 GiB. Totals \
    are recovered where the average allows; any other figure may be short by a multiple of 4 GiB.";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Table {
    Pages,
    Recycler,
    Totals,
    Maxima,
    Averages,
}

impl Table {
    fn headed_by(text: &[u8]) -> Option<Self> {
        let (name, columns) = scan::split_once(text, ":")?;
        let (table, first_column) = match name.trim_ascii_end() {
            b"" if scan::contains(columns, "Alloc Seg") => (Self::Pages, "Current"),
            b"Recycler" => (Self::Recycler, "#Alloc"),
            b"Arena Size" => (Self::Totals, "#Alloc"),
            b"Arena Max" => (Self::Maxima, "#Alloc"),
            b"Arena Average" => (Self::Averages, "#Alloc"),
            _ => return None,
        };
        columns.trim_ascii_start().starts_with(first_column.as_bytes()).then_some(table)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Place {
    #[default]
    Between,
    /// Before the rule under the table's heading.
    Heading(Table),
    /// Before the rule that closes the table.
    Rows(Table),
}

#[derive(Clone, Debug, Default)]
struct Summary {
    totals: Vec<ArenaRow>,
    maxima: Vec<ArenaRow>,
    averages: Vec<ArenaRow>,
    /// It has reached a rule that may be its last line.
    is_closed: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ThreadReport {
    /// Absent when the heading was cut off.
    pub id: Option<u64>,
    pub origin: Source,
    pages: Vec<PageAllocator>,
    recycler: Option<Recycler>,
    all: Option<Summary>,
    live: Option<Summary>,
    place: Place,
}

/// Whether the line begins a summary or a table.
pub(super) fn is_heading(text: &[u8]) -> bool {
    matches!(text.strip_prefix(SUMMARY_HEADING.as_bytes()), Some(b"all)" | b"live)"))
        || Table::headed_by(text).is_some()
}

impl ThreadReport {
    pub fn new(id: Option<u64>, origin: Source) -> Self {
        Self { id, origin, ..Self::default() }
    }

    /// Reads a line that is no row, and says whether it is a part of the report.
    pub fn line(&mut self, text: &[u8], source: Source, diag: &mut Diagnostics) -> bool {
        if text.len() > 8 && text.iter().all(|&byte| byte == b'-') {
            self.rule();
        } else if let Some(which) = text.strip_prefix(SUMMARY_HEADING.as_bytes()) {
            match which {
                b"all)" => self.all = Some(Summary::default()),
                b"live)" => self.live = Some(Summary::default()),
                _ => return false,
            }
            self.place = Place::Between;
        } else if let Some(table) = Table::headed_by(text) {
            self.place = Place::Heading(table);
            self.summary().into_iter().for_each(|summary| summary.is_closed = false);
        } else {
            if self.table().is_some() && !text.is_empty() {
                diag.warn_about(source, "a table row is not understood", scan::text(text));
            }
            return self.place == Place::Heading(Table::Pages) && text.starts_with(b":");
        }
        true
    }

    /// The one being read. The live arenas come last.
    fn summary(&mut self) -> Option<&mut Summary> {
        self.live.as_mut().or(self.all.as_mut())
    }

    fn rule(&mut self) {
        let place = self.place;
        self.place =
            if let Place::Heading(table) = place { Place::Rows(table) } else { Place::Between };
        if let Some(summary) = self.summary() {
            summary.is_closed |= place == Place::Rows(Table::Averages)
                || (place == Place::Between && summary.totals.is_empty());
        }
    }

    /// The table whose rows are being read. Arenas count only under a summary's heading, since
    /// nothing else says whether they are all or the live ones.
    fn table(&self) -> Option<Table> {
        let Place::Rows(table) = self.place else { return None };
        (matches!(table, Table::Pages | Table::Recycler) || self.has_summary()).then_some(table)
    }

    /// Says whether the line was a row of the open table.
    pub fn take_row(&mut self, text: &[u8], source: Source, diag: &mut Diagnostics) -> bool {
        let row_count = self.table().and_then(|table| match table {
            Table::Pages => Some(push(&mut self.pages, rows::page_allocator(text)?)),
            Table::Recycler => {
                self.recycler = Some(rows::recycler(text)?);
                Some(1)
            }
            _ => ArenaRow::read(text, table != Table::Averages)
                .filter(|row| table != Table::Totals || row.count.is_some())
                .and_then(|row| Some(push(self.summary()?.rows(table), row))),
        });
        if row_count.is_some_and(|count| count > limits::NAMES_PER_RUN || text.len() > ROW_BYTES) {
            diag.refuse(source, "it has too many or too long names");
        }
        row_count.is_some()
    }

    /// The last of its tables has been read.
    pub fn is_finished(&self) -> bool {
        self.live.as_ref().is_some_and(|live| live.is_closed && !live.totals.is_empty())
    }

    pub fn has_summary(&self) -> bool {
        self.all.is_some() || self.live.is_some()
    }

    /// Leaves out what a cut may have falsified, and says whether the report is whole.
    pub fn close(&mut self) -> bool {
        match self.place {
            Place::Rows(Table::Pages) => drop(self.pages.pop()),
            Place::Rows(Table::Recycler) => self.recycler = None,
            Place::Rows(table) => drop(self.summary().map(|summary| summary.rows(table).pop())),
            Place::Between | Place::Heading(_) => {}
        }
        // A summary cut before its first row looks like one with no arenas.
        let mut maxima = self.all.iter().flat_map(|all| &all.maxima);
        let some_live = maxima.any(|row| row.count > Some(0));
        self.live.take_if(|live| live.totals.is_empty() && (some_live || !live.is_closed));
        let is_whole = self.live.as_ref().is_some_and(|live| live.is_closed);
        self.all.take_if(|all| all.totals.is_empty() && !is_whole);
        is_whole
    }

    pub fn into_run(self, diag: &mut Diagnostics) -> Run {
        let mut run = FORMAT.new_run(self.origin, diag);
        if self.id.is_some() && self.all.is_none() && self.live.is_some() {
            run.note(Topic::Arenas, ONLY_LIVE);
        }
        let mut arenas_of = |summary: &Summary| summary.arenas(&mut run);
        let arenas = Arenas {
            thread: self.id,
            all: self.all.as_ref().map(&mut arenas_of),
            live: self.live.as_ref().map(&mut arenas_of),
            page_allocators: self.pages,
            recycler: self.recycler,
            ..Arenas::default()
        };
        arenas.attach_to(&mut run);
        run
    }
}

/// Gives the new length.
fn push<T>(rows: &mut Vec<T>, row: T) -> usize {
    rows.push(row);
    rows.len()
}

impl Summary {
    fn rows(&mut self, table: Table) -> &mut Vec<ArenaRow> {
        match table {
            Table::Maxima => &mut self.maxima,
            Table::Averages => &mut self.averages,
            _ => &mut self.totals,
        }
    }

    fn arenas(&self, run: &mut Run) -> Vec<Arena> {
        let (maxima, averages) = (by_name(&self.maxima), by_name(&self.averages));
        let arena = |totals: &ArenaRow| {
            let name = totals.name.as_str();
            let (arena, has_wrapped) =
                join(totals, maxima.get(name).copied(), averages.get(name).copied());
            if has_wrapped {
                run.note(Topic::Arenas, WRAPPED);
            }
            arena
        };
        self.totals.iter().map(arena).collect()
    }
}

fn by_name(rows: &[ArenaRow]) -> HashMap<&str, &ArenaRow> {
    rows.iter().map(|row| (row.name.as_str(), row)).collect()
}

/// The arena of a name's three rows, and whether any of its numbers overflowed when printed.
fn join(
    totals: &ArenaRow,
    maxima: Option<&ArenaRow>,
    averages: Option<&ArenaRow>,
) -> (Arena, bool) {
    let mut arena = Arena {
        name: totals.name.clone(),
        count: totals.count.unwrap_or(0),
        live_count: maxima.and_then(|row| row.count),
        ..Arena::default()
    };
    let mut has_wrapped = false;
    for (column, counter) in Counter::ALL.into_iter().enumerate() {
        let cell = |row: Option<&ArenaRow>| row?.values[column];
        arena.max.extend(cell(maxima).map(|max| (counter, max.value)));
        let Some(total @ Printed { value, was_negative }) = totals.values[column] else { continue };
        let full = cell(averages).map_or(Some(value), |it| total.total_with(it.value, arena.count));
        has_wrapped |= was_negative || full != Some(value);
        arena.total.insert(counter, full.unwrap_or(value));
    }
    (arena, has_wrapped)
}
