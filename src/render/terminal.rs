//! Text for a terminal: aligned, and unable to move the cursor or change colours.

use crate::base::text::{printable, shortened_in_middle};
use crate::base::units;
use crate::report::table::{Column, Table, Unit};
use std::fmt::{self, Write};

/// Longer text is cut in a table, so that one name does not push the figures off the screen.
const TEXT_COLUMNS: usize = 72;

/// Control and text-direction characters as visible escapes.
pub(crate) fn plain(text: &str) -> String {
    printable(text, &['\t']).replace('\t', " ")
}

/// The same for a message of several lines.
pub(crate) fn plain_lines(text: &str) -> String {
    text.lines().map(plain).collect::<Vec<_>>().join("\n")
}

/// Breaks the text between words. An item of a numbered list goes on below its own text.
pub(crate) fn write_wrapped(out: &mut impl Write, text: &str, indent: usize) -> fmt::Result {
    const COLUMNS: usize = 100;
    let number = text.split_once(". ").filter(|(number, _)| number.parse::<u8>().is_ok());
    let hang = " ".repeat(number.map_or(0, |(number, _)| number.len() + 2));
    let mut line = String::new();
    for word in plain(text).split(' ') {
        if !line.is_empty() && indent + line.chars().count() + word.chars().count() > COLUMNS {
            writeln!(
                out,
                "{:indent$}{}",
                "",
                std::mem::replace(&mut line, hang.clone()).trim_end()
            )?;
        }
        line.extend([word, " "]);
    }
    writeln!(out, "{:indent$}{}", "", line.trim_end())
}

/// Writes the title and the first `max_rows` rows. Columns with nothing in them are left out.
pub(crate) fn write_table(out: &mut impl Write, table: &Table, max_rows: usize) -> fmt::Result {
    write_cut_table(out, table, max_rows, TEXT_COLUMNS)
}

/// With its names cut until it is no wider than `columns`. Absent if they would be unreadable.
pub(crate) fn table_within(table: &Table, max_rows: usize, columns: usize) -> Option<String> {
    (28..=TEXT_COLUMNS).rev().step_by(2).find_map(|text_columns| {
        let mut text = String::new();
        write_cut_table(&mut text, table, max_rows, text_columns).ok()?;
        text.lines().skip(1).all(|line| line.chars().count() <= columns).then_some(text)
    })
}

fn write_cut_table(
    out: &mut impl Write,
    table: &Table,
    max_rows: usize,
    text_columns: usize,
) -> fmt::Result {
    let rows = &table.rows[..table.rows.len().min(max_rows)];
    let mut lines = vec![String::new(); rows.len() + 1];
    for (index, &Column { ref title, unit, .. }) in table.summary_columns(max_rows) {
        let body = rows
            .iter()
            .map(|row| shortened_in_middle(plain(&row.cells[index].format(unit)), text_columns));
        let cells: Vec<_> = std::iter::once(title.clone()).chain(body).collect();
        let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells) {
            match unit {
                Unit::Text => write!(line, "  {cell:<width$}")?,
                _ => write!(line, "  {cell:>width$}")?,
            }
        }
    }
    writeln!(out, "{}", plain(&table.title))?;
    lines.iter().try_for_each(|line| writeln!(out, "{}", line.trim_end()))?;
    match table.rows.len() - rows.len() {
        0 => Ok(()),
        more => writeln!(out, "  and {} more", units::count(more as u64)),
    }
}
