//! Fits text to one screen of a terminal, giving up what matters least.
//!
//! The result is spans with a tone, and whoever prints them chooses the colours. All text passes
//! through [`plain`] here, so none of it can drive the terminal.

use super::terminal::{plain, table_within};
use crate::base::order::Order;
use crate::base::units::counted;
use crate::report::table::Table;
use serde::Serialize;

/// Longer lines are hard to read.
const MOST_COLUMNS: usize = 110;
const LEAST_COLUMNS: usize = 40;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub columns: usize,
    pub rows: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Warning,
    Bad,
    Accent,
}

pub(crate) type Span = (Tone, String);
pub(crate) type Line = Vec<Span>;

/// The lower, the sooner a part gets its rows.
pub(crate) type Rank = u8;

pub(crate) struct Screen {
    pub columns: usize,
    terminal: Size,
    parts: Vec<Part>,
}

struct Part {
    lines: Vec<Line>,
    /// When its first line alone is worth showing, and when all of it is.
    ranks: (Rank, Rank),
    /// What it is one of, to say how many did not fit.
    noun: Option<&'static str>,
    shown: usize,
}

impl Screen {
    pub fn new(terminal: Size) -> Self {
        // A line that fills the last column makes some terminals skip a row.
        let columns = terminal.columns.saturating_sub(1).clamp(LEAST_COLUMNS, MOST_COLUMNS);
        Self { columns, terminal, parts: Vec::new() }
    }

    /// Lines that are shown together or not at all.
    pub fn add(&mut self, rank: Rank, lines: Vec<Line>) {
        self.add_item(None, (rank, rank), lines);
    }

    /// A paragraph that is shown whole or not at all.
    pub fn say(&mut self, rank: Rank, spans: &[(Tone, &str)]) {
        self.add(rank, self.wrapped(0, 2, spans));
    }

    pub fn gap(&mut self, rank: Rank) {
        self.add(rank, vec![Line::new()]);
    }

    /// A table with its title, shown whole or not at all. Says whether it is narrow enough.
    pub fn add_table(&mut self, rank: Rank, table: &Table, max_rows: usize) -> bool {
        let Some(text) = table_within(table, max_rows, self.columns) else { return false };
        let tones = [Tone::Strong, Tone::Faint].into_iter().chain(std::iter::repeat(Tone::Plain));
        self.add(
            rank,
            tones.zip(text.lines()).map(|(tone, line)| vec![(tone, line.to_owned())]).collect(),
        );
        true
    }

    /// Lines of which the first may be shown alone, if its rank is the lower.
    pub fn add_item(
        &mut self,
        noun: Option<&'static str>,
        ranks: (Rank, Rank),
        mut lines: Vec<Line>,
    ) {
        lines.iter_mut().flatten().for_each(|(_, text)| *text = plain(text));
        self.parts.push(Part { lines, ranks, noun, shown: 0 });
    }

    /// Broken between words. The first line is indented by `first`, and the others by `rest`.
    pub fn wrapped(&self, first: usize, rest: usize, spans: &[(Tone, &str)]) -> Vec<Line> {
        let indent = |columns| vec![(Tone::Plain, " ".repeat(columns))];
        let (mut lines, mut line, mut is_new) = (Vec::new(), indent(first), true);
        for &(tone, text) in spans {
            for word in plain(text).split(' ').filter(|word| !word.is_empty()) {
                // One column for the space, and one for the ellipsis of a cut.
                if !is_new && width(&line) + word.chars().count() + 2 > self.columns {
                    lines.push(std::mem::replace(&mut line, indent(rest)));
                    is_new = true;
                }
                let word = if is_new { word.to_owned() } else { format!(" {word}") };
                match line.last_mut().filter(|last| last.0 == tone) {
                    Some(last) => last.1 += &word,
                    None => line.push((tone, word)),
                }
                is_new = false;
            }
        }
        lines.push(line);
        lines
    }

    /// The last line counts the items that did not fit, and then gives `hint`.
    pub fn finish(mut self, hint: &str) -> Vec<Span> {
        // The command and the next prompt take a row each.
        let rows = self.terminal.rows.saturating_sub(2);
        let (mut footer, mut footer_rows) = (Vec::new(), 0);
        while footer.is_empty() || footer.len() > footer_rows {
            footer_rows += 1;
            self.share_out(rows.saturating_sub(footer_rows));
            footer = self.wrapped(0, 0, &[(Tone::Warning, &self.left_out()), (Tone::Faint, hint)]);
        }
        let mut lines: Vec<Line> = Vec::new();
        for Part { lines: mut own, shown, .. } in self.parts {
            if (1..own.len()).contains(&shown) {
                own[shown - 1].push((Tone::Faint, "…".to_owned()));
            }
            own.truncate(shown);
            lines.extend(own);
        }
        lines.extend(footer);
        lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
        let end = || (Tone::Plain, "\n".to_owned());
        lines.into_iter().flat_map(|line| line.into_iter().chain([end()])).collect()
    }

    fn share_out(&mut self, mut room: usize) {
        let mut claims = Vec::new();
        for (index, part) in self.parts.iter_mut().enumerate() {
            part.shown = 0;
            claims.extend((part.ranks.0 < part.ranks.1).then_some((part.ranks.0, index, 1)));
            claims.push((part.ranks.1, index, part.lines.len()));
        }
        claims.order();
        // The terminal itself breaks a line that is too long.
        let rows = |line: &Line| width(line).div_ceil(self.terminal.columns.max(1)).max(1);
        // A list with a hole in it would mislead.
        let mut ended = Vec::new();
        for (_, index, count) in claims {
            let part = &mut self.parts[index];
            let needed: usize = part.lines.iter().take(count).skip(part.shown).map(rows).sum();
            let is_ended = part.shown == 0 && ended.contains(&part.noun);
            if needed <= room && !is_ended {
                (room, part.shown) = (room - needed, count.min(part.lines.len()));
            } else if part.shown == 0 && part.noun.is_some() {
                ended.push(part.noun);
            }
        }
    }

    fn left_out(&self) -> String {
        let mut counts: Vec<(&str, u64)> = Vec::new();
        for noun in self.parts.iter().filter(|part| part.shown == 0).filter_map(|part| part.noun) {
            match counts.iter_mut().find(|count| count.0 == noun) {
                Some(count) => count.1 += 1,
                None => counts.push((noun, 1)),
            }
        }
        let counts: Vec<_> = counts.iter().map(|&(noun, count)| counted(count, noun)).collect();
        if counts.is_empty() { String::new() } else { format!("Not shown: {}.", counts.join(", ")) }
    }
}

pub(crate) fn width(line: &Line) -> usize {
    line.iter().map(|(_, text)| text.chars().count()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(screen: Screen) -> String {
        screen.finish("More with --all.").into_iter().map(|span| span.1).collect()
    }

    #[test]
    fn the_lowest_ranks_get_the_rows_and_the_rest_is_counted() {
        let mut screen = Screen::new(Size { columns: 60, rows: 6 });
        screen.say(9, &[(Tone::Plain, "aside")]);
        screen.say(0, &[(Tone::Plain, "title")]);
        for name in ["one", "two", "three"] {
            let lines =
                screen.wrapped(0, 2, &[(Tone::Plain, name), (Tone::Plain, &"x".repeat(57))]);
            screen.add_item(Some("finding"), (1, 2), lines);
        }
        assert_eq!(text(screen), "title\none…\ntwo…\nNot shown: 1 finding. More with --all.\n");
    }

    #[test]
    fn a_short_step_does_not_jump_a_long_one() {
        let mut screen = Screen::new(Size { columns: 60, rows: 5 });
        for rows in [3, 1] {
            screen.add_item(
                Some("step"),
                (1, 1),
                vec![vec![(Tone::Plain, "step".to_owned())]; rows],
            );
        }
        assert_eq!(text(screen), "Not shown: 2 steps. More with --all.\n");
    }

    #[test]
    fn no_text_reaches_the_terminal_as_a_control() {
        let mut screen = Screen::new(Size { columns: 200, rows: 24 });
        screen.say(0, &[(Tone::Bad, "a\x1b[2J\rb\n\u{9b}c")]);
        screen.add(0, vec![vec![(Tone::Plain, "\x1b]0;title\x07\u{202e}".to_owned())]]);
        let text = text(screen);
        assert_eq!(text.lines().count(), 3);
        assert!(text.chars().all(|it| it == '\n' || it.is_ascii() && !it.is_control()), "{text:?}");
    }
}
