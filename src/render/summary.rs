//! The readable summary that `gclens report` prints.

use super::terminal::{plain, write_table};
use super::verdict::{write_open_questions, write_verdict};
use crate::base::order::Order;
use crate::base::units;
use crate::model::{Note, Topic};
use crate::report::table::{Cell, Table, TableId, Unit, col, row};
use crate::report::{Report, RunReport, TimeReport};
use jiff::civil::DateTime;
use std::fmt;

const ROWS_PER_TABLE: usize = 10;
/// Of more runs than this, only those that paused most are given in full.
const RUNS_IN_FULL: usize = 3;
const FILES_LISTED: usize = 5;

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut runs: Vec<_> = (1..).zip(&self.runs).collect();
        if runs.len() > 1 {
            runs.order_by(|a, b| paused_ms(b.1).total_cmp(&paused_ms(a.1)));
            write_table(out, &overview(&runs), 2 * ROWS_PER_TABLE)?;
            writeln!(out)?;
        }
        // Without pauses nothing says which runs matter, and the overview says little of them.
        if runs.iter().any(|(_, run)| paused_ms(run) > 0.0) {
            let mut rank = 0..;
            runs.retain(|(_, run)| run.pauses.pauses.is_none() || rank.next() < Some(RUNS_IN_FULL));
        }
        runs.truncate(2 * ROWS_PER_TABLE);
        runs.order_by_key(|&(number, _)| number);
        let is_one_of_few = self.runs.len() <= RUNS_IN_FULL;
        let is_common = |note: &Note| {
            !is_one_of_few
                && note.topic != Topic::Run
                && runs.iter().all(|(_, run)| run.notes.contains(note))
        };
        for &(number, run) in &runs {
            if self.runs.len() > 1 {
                write!(out, "Run {number} of {}: ", self.runs.len())?;
            }
            write_run(out, run, is_one_of_few, &is_common)?;
            writeln!(out)?;
        }
        for note in
            runs.iter().take(1).flat_map(|(_, run)| &run.notes).filter(|note| is_common(note))
        {
            writeln!(out, "Note on each run above: {}", plain(&note.text))?;
        }
        if runs.len() < self.runs.len() {
            let (shown, all) = (runs.len(), units::count(self.runs.len() as u64));
            writeln!(out, "{shown} of {all} runs are shown in full; --json has them all.")?;
        }
        self.write_files(out)
    }
}

impl Report {
    fn write_files(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let traces = self.files.iter().filter(|file| file.format.is_some() && file.lines > 0);
        let mut lines: Vec<_> =
            traces.map(|file| (plain(&file.name), file.understood_lines, file.lines)).collect();
        if lines.len() > FILES_LISTED {
            let name = units::counted(lines.len() as u64, "file");
            lines =
                vec![(name, lines.iter().map(|of| of.1).sum(), lines.iter().map(|of| of.2).sum())];
        }
        for (name, understood, all) in lines {
            let (understood, all) = (units::count(understood), units::counted(all, "line"));
            writeln!(out, "{name}: {understood} of {all} understood")?;
        }
        let mut warnings = self.warnings.iter();
        warnings.try_for_each(|warning| writeln!(out, "warning: {}", plain(&warning.to_string())))
    }
}

pub(super) fn paused_ms(run: &RunReport) -> f64 {
    run.pauses.pauses.as_ref().map_or(0.0, |pauses| pauses.total_ms)
}

fn overview(runs: &[(usize, &RunReport)]) -> Table {
    let columns = [
        col("Run", Unit::Ordinal),
        col("Process", Unit::Text),
        col("Start", Unit::Text),
        col("Length", Unit::Millis),
        col("Pauses", Unit::Count),
        col("Total", Unit::Millis),
        col("Of time", Unit::Share),
        col("Longest", Unit::Millis),
        col("Peak heap", Unit::Bytes),
    ];
    let rows = runs.iter().map(|&(number, run)| {
        let (time, pauses) = (run.time.as_ref(), run.pauses.pauses.as_ref());
        row![
            number,
            run.title(),
            time.and_then(|time| time.clock_at(time.start_ms)).map(date_and_time),
            time.map(|time| time.running_ms),
            pauses.and_then(|pauses| pauses.count),
            pauses.map(|pauses| pauses.total_ms),
            pauses.and_then(|pauses| pauses.share),
            pauses.and_then(|pauses| pauses.max_ms),
            run.heap.heap.as_ref().map(|heap| heap.peak_used_bytes),
        ]
    });
    Table::new(TableId::Other, units::counted(runs.len() as u64, "run"), &columns, rows)
}

fn write_run(
    out: &mut fmt::Formatter<'_>,
    run: &RunReport,
    is_one_of_few: bool,
    is_common: &dyn Fn(&Note) -> bool,
) -> fmt::Result {
    writeln!(out, "{} ({})", plain(&run.title()), plain(&run.format))?;
    if let Some(time) = run.time.as_ref().filter(|time| time.end_ms > time.start_ms) {
        writeln!(out, "{}", time_span(time))?;
    }
    let (leading, trailing): (Vec<_>, Vec<_>) =
        run.notes.iter().filter(|note| !is_common(note)).partition(|note| note.topic == Topic::Run);
    leading.iter().try_for_each(|note| writeln!(out, "Note: {}", plain(&note.text)))?;
    write_verdict(out, &run.findings)?;
    if is_one_of_few {
        write_open_questions(out, &run.findings)?;
    }
    for mut table in run.tables() {
        let max_rows = match table.id {
            id if id.is_data_only() => continue,
            TableId::LongestPauses | TableId::SlowRequests => {
                // How many more the report lists says nothing of the run.
                table.rows.truncate(ROWS_PER_TABLE / 2);
                ROWS_PER_TABLE
            }
            TableId::ConcurrentPhases => ROWS_PER_TABLE / 2,
            _ => ROWS_PER_TABLE,
        };
        run.time.iter().for_each(|time| show_clock_times(&mut table, time));
        writeln!(out)?;
        write_table(out, &table, max_rows)?;
    }
    if let Some(requests) = &run.requests {
        writeln!(out)?;
        requests.readings.iter().try_for_each(|text| writeln!(out, "Requests: {}", plain(text)))?;
    }
    if let Some(footprint) = &run.footprint {
        writeln!(out)?;
        footprint.sentences().try_for_each(|text| writeln!(out, "Footprint: {}", plain(text)))?;
        if footprint.limit_bytes.and(footprint.resident_bytes).is_none() {
            writeln!(out, "Footprint: --limit and --resident take those sizes.")?;
        }
    }
    if !trailing.is_empty() {
        writeln!(out)?;
    }
    trailing.iter().try_for_each(|note| writeln!(out, "Note: {}", plain(&note.text)))
}

/// `2026-03-04 14:00:00 to 14:20:03 +01:00, 20 min 3 s`.
pub(super) fn time_span(time: &TimeReport) -> String {
    let ends = match time.clock_at(time.start_ms).zip(time.clock_at(time.end_ms)) {
        Some((start, end)) => {
            let is_one_day = start.date() == end.date();
            let end = if is_one_day { format!("{:.0}", end.time()) } else { date_and_time(end) };
            let zone = time.utc_offset_minutes.map(zone).unwrap_or_default();
            format!("{} to {end}{zone}", date_and_time(start))
        }
        None => {
            let [start, end] = [time.start_ms, time.end_ms].map(|ms| Unit::Moment.format(ms));
            format!("From {start} to {end}")
        }
    };
    let running = units::duration(time.running_ms);
    match time.end_ms - time.start_ms - time.running_ms {
        gaps_ms @ 1.0.. => {
            format!("{ends}, {running} and {} that no file covers", units::duration(gaps_ms))
        }
        _ => format!("{ends}, {running}"),
    }
}

/// A start that was given as a time of day has no date, and falls in 1970.
fn date_and_time(at: DateTime) -> String {
    let time = format!("{:.0}", at.time());
    if at.year() > 1970 { format!("{} {time}", at.date()) } else { time }
}

fn zone(utc_offset_minutes: i32) -> String {
    let (sign, minutes) =
        (if utc_offset_minutes < 0 { '-' } else { '+' }, utc_offset_minutes.unsigned_abs());
    match minutes {
        0 => " UTC".to_owned(),
        _ => format!(" {sign}{:02}:{:02}", minutes / 60, minutes % 60),
    }
}

/// Moments as the wall clock showed them.
fn show_clock_times(table: &mut Table, time: &TimeReport) {
    let format = time.moment_format();
    for row in &mut table.rows {
        for (cell, column) in row.cells.iter_mut().zip(&table.columns) {
            if let (Unit::Moment, Some(ms)) = (column.unit, cell.number()) {
                *cell = Cell::Worded(ms, format.format(time.as_stamped(ms)));
            }
        }
    }
}
