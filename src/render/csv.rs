//! Comma-separated values, as RFC 4180 has them. Numbers are not rounded.

use crate::base::text::printable;
use crate::report::table::{Cell, Column, Table, Unit};

/// With each column's unit in its heading.
pub(crate) fn table(table: &Table) -> String {
    let mut out = String::new();
    let heading = |column: &Column| {
        let unit = unit_name(column.unit).map(|name| format!(" ({name})"));
        Cell::Text(column.title.clone() + &unit.unwrap_or_default())
    };
    write_row(&mut out, &table.columns, &table.columns.iter().map(heading).collect::<Vec<_>>());
    write_rows(&mut out, table);
    out
}

pub(crate) fn unit_name(unit: Unit) -> Option<&'static str> {
    match unit {
        Unit::Text | Unit::Count | Unit::Ordinal => None,
        Unit::Millis | Unit::Moment => Some("ms"),
        Unit::Bytes => Some("bytes"),
        Unit::BytesPerSecond => Some("bytes/s"),
        Unit::Share => Some("0 to 1"),
    }
}

pub(crate) fn write_rows(out: &mut String, table: &Table) {
    table.rows.iter().for_each(|row| write_row(out, &table.columns, &row.cells));
}

fn write_row(out: &mut String, columns: &[Column], cells: &[Cell]) {
    let part =
        |is_detail| cells.iter().zip(columns).filter(move |(_, it)| it.is_detail == is_detail);
    for (index, (cell, _)) in part(false).chain(part(true)).enumerate() {
        out.extend((index > 0).then_some(','));
        match cell {
            Cell::Absent => {}
            Cell::Number(value) | Cell::Worded(value, _) => out.push_str(&value.to_string()),
            Cell::Text(text) => write_text(out, text),
        }
    }
    out.push_str("\r\n");
}

/// An apostrophe keeps a spreadsheet from running text from a trace as a formula. Some split at
/// semicolons or tabs, so those are quoted too.
fn write_text(out: &mut String, text: &str) {
    let text = printable(text, &['\t', '\r', '\n']);
    let quote = if text.contains([',', ';', '"', '\t', '\r', '\n']) { "\"" } else { "" };
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    out.extend([quote, if is_formula { "'" } else { "" }, &text.replace('"', "\"\""), quote]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::table::{TableId, col, row};

    #[test]
    fn text_stays_text_and_numbers_stay_whole() {
        let columns = [col("Name", Unit::Text), col("Total", Unit::Millis)];
        let rows = [row!["=A1", -0.000125], row!["say \"a,b\"", None::<f64>]];
        let expected = "Name,Total (ms)\r\n'=A1,-0.000125\r\n\"say \"\"a,b\"\"\",\r\n";
        assert_eq!(table(&Table::new(TableId::Other, "Title", &columns, rows)), expected);
    }

    #[test]
    fn details_come_after_the_columns_that_programs_know() {
        let columns = [col("a", Unit::Count).detail(), col("b", Unit::Count)];
        assert_eq!(
            table(&Table::new(TableId::Other, "", &columns, [row![1u64, 2u64]])),
            "b,a\r\n2,1\r\n"
        );
    }
}
