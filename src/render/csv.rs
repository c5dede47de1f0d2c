//! Comma-separated values, as RFC 4180 has them. Numbers are not rounded.

use crate::model::{Run, TrackId};
use crate::report::pauses::EventReport;
use crate::report::table::{Cell, Table, Unit, row};

/// With each column's unit in its heading.
pub(crate) fn table(table: &Table) -> String {
    let mut out = String::new();
    write_headings(&mut out, &table.columns);
    table.rows.iter().for_each(|row| write_row(&mut out, row));
    out
}

/// A row of headings, and one for each of `rows` of the pauses track.
pub(crate) fn pauses(run: &Run, rows: impl Iterator<Item = usize>, out: &mut String) {
    let columns = [
        ("Start", Unit::Moment),
        ("Duration", Unit::Millis),
        ("Kind", Unit::Text),
        ("Cause", Unit::Text),
        ("Remarks", Unit::Text),
        ("Before", Unit::Bytes),
        ("After", Unit::Bytes),
        ("Committed", Unit::Bytes),
        ("Line", Unit::Ordinal),
    ];
    write_headings(out, &columns);
    for pause in rows.map(|row| EventReport::of(run, TrackId::Pauses, row)) {
        let cells = row![
            pause.start_ms,
            pause.duration_ms,
            pause.kind,
            pause.cause,
            pause.remarks.join("; "),
            pause.before_bytes,
            pause.after_bytes,
            pause.capacity_bytes,
            pause.line,
        ];
        write_row(out, &cells);
    }
}

pub(crate) fn write_row<'a>(out: &mut String, cells: impl IntoIterator<Item = &'a Cell>) {
    for (index, cell) in cells.into_iter().enumerate() {
        if index > 0 {
            out.push(',');
        }
        match cell {
            Cell::Absent => {}
            Cell::Number(value) => out.push_str(&value.to_string()),
            Cell::Text(text) => write_text(out, text),
        }
    }
    out.push_str("\r\n");
}

/// An apostrophe keeps a spreadsheet from running text from a trace as a formula. Some split at
/// semicolons or tabs, so those are quoted too.
fn write_text(out: &mut String, text: &str) {
    let quote = if text.contains([',', ';', '"', '\t', '\r', '\n']) { "\"" } else { "" };
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    out.extend([quote, if is_formula { "'" } else { "" }, &text.replace('"', "\"\""), quote]);
}

fn write_headings(out: &mut String, columns: &[(&str, Unit)]) {
    let heading = |&(name, unit): &(&str, Unit)| {
        let unit = match unit {
            Unit::Text | Unit::Count | Unit::Ordinal => "",
            Unit::Millis | Unit::Moment => " (ms)",
            Unit::Bytes => " (bytes)",
            Unit::BytesPerSecond => " (bytes/s)",
            Unit::Share => " (0 to 1)",
        };
        Cell::Text(format!("{name}{unit}"))
    };
    write_row(out, &columns.iter().map(heading).collect::<Vec<_>>());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::run_of_pauses;

    #[test]
    fn text_stays_text_and_numbers_stay_whole() {
        let columns = [("Name", Unit::Text), ("Total", Unit::Millis)];
        let rows = [row!["=A1", -0.000125], row!["say \"a,b\"", None::<f64>]];
        let expected = "Name,Total (ms)\r\n'=A1,-0.000125\r\n\"say \"\"a,b\"\"\",\r\n";
        assert_eq!(table(&Table::new("id", "Title", &columns, rows)), expected);
    }

    #[test]
    fn cells_read_from_json_and_pauses_from_a_run() {
        let mut out = String::new();
        write_row(&mut out, &serde_json::from_str::<Vec<Cell>>(r#"["a", null, 2]"#).unwrap());
        pauses(&run_of_pauses(&[(1_000_000, 2_500_000)]), 0..1, &mut out);
        assert!(
            out.starts_with("a,,2\r\nStart (ms),") && out.ends_with("\r\n1,2.5,Young,,,,,,\r\n")
        );
    }
}
