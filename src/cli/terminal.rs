//! What only someone at a terminal gets: one screen, in colour.

use crate::render::screen::{Size, Span, Tone};
use console::{Style, Term};

/// Absent when standard output is no terminal.
pub(super) fn size() -> Option<Size> {
    let terminal = Term::stdout();
    let (rows, columns) = terminal.size();
    terminal.is_term().then_some(Size { columns: columns.into(), rows: rows.into() })
}

/// `console` leaves the colours out where `NO_COLOR` or `TERM` say so.
pub(super) fn painted(spans: Vec<Span>) -> String {
    let paint = |(tone, text): Span| {
        let style = match tone {
            Tone::Plain => Style::new(),
            Tone::Strong => Style::new().bold(),
            Tone::Faint => Style::new().dim(),
            Tone::Good => Style::new().green(),
            Tone::Warning => Style::new().yellow(),
            Tone::Bad => Style::new().red(),
            Tone::Accent => Style::new().cyan(),
        };
        style.apply_to(text).to_string()
    };
    spans.into_iter().map(paint).collect()
}
