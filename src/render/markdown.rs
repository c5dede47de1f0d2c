//! Markdown, as issue trackers and chats render it. Text from a trace stays text.

use crate::base::units;
use crate::render::terminal;
use crate::report::table::{Cell, Column, Table, Unit};

/// One line in which nothing is markup, a link, a mention or a reference to a ticket.
pub(crate) fn text(text: &str) -> String {
    let plain = terminal::plain(text);
    let mut out = String::with_capacity(plain.len());
    for (at, character) in plain.char_indices() {
        let (before, after) = (&plain[..at], &plain[at + character.len_utf8()..]);
        let is_in_word = before.ends_with(char::is_alphanumeric);
        let is_markup = match character {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '|' | '~' | '&' | '$' | '#' | '!' => true,
            '_' => !(is_in_word && after.starts_with(char::is_alphanumeric)),
            '-' | '+' | '=' => before.trim().is_empty(),
            _ => false,
        };
        out.extend(is_markup.then_some('\\'));
        out.push(character);
        // Trackers find these in the rendered text, where a backslash is gone: a word joiner stays.
        let starts_link = match character {
            '@' | '#' => after.starts_with(char::is_alphanumeric),
            ':' => after.starts_with("//"),
            '.' => before.ends_with("www"),
            _ => false,
        };
        out.extend(starts_link.then_some("&#8288;"));
    }
    out
}

/// The first `max_rows` rows, without the title. Columns with nothing in them are left out.
pub(crate) fn table(table: &Table, max_rows: usize) -> String {
    let rows = &table.rows[..table.rows.len().min(max_rows)];
    let mut lines = vec![String::from("|"); rows.len() + 2];
    for (index, &Column { ref title, unit, .. }) in table.summary_columns(max_rows) {
        let rule = if unit == Unit::Text { "---" } else { "---:" };
        let body = rows.iter().map(|row| match &row.cells[index] {
            Cell::Text(words) | Cell::Worded(_, words) => text(words),
            cell => cell.format(unit),
        });
        let cells = [text(title), rule.to_owned()].into_iter().chain(body);
        lines.iter_mut().zip(cells).for_each(|(line, cell)| line.extend([" ", &cell, " |"]));
    }
    if rows.len() < table.rows.len() {
        lines.push(format!("\nand {} more", units::count((table.rows.len() - rows.len()) as u64)));
    }
    lines.join("\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::table::{TableId, col, row};

    #[test]
    fn markup_links_and_mentions_become_text() {
        assert_eq!(text("<b>[a](b)|*c*\n"), r"\<b\>\[a\](b)\|\*c\*\\n");
        assert_eq!(text("@all http://a.test"), "@&#8288;all http:&#8288;//a.test");
        assert_eq!(text("mark_roots, _a_ (G1)"), r"mark_roots, \_a\_ (G1)");
    }

    #[test]
    fn a_table_aligns_numbers_and_counts_what_it_leaves_out() {
        let columns =
            [col("Name", Unit::Text), col("None", Unit::Count), col("Count", Unit::Count)];
        let rows = [row!["a|b", None::<u64>, 1200u64], row!["c", 1u64, 2u64]];
        let expected = "| Name | Count |\n| --- | ---: |\n| a\\|b | 1,200 |\n\nand 1 more\n";
        assert_eq!(table(&Table::new(TableId::Other, "Title", &columns, rows), 1), expected);
    }
}
