//! A part of a logcat is the few lines that matter. Apps come and go all through the log, so only the
//! parser of the whole file can tell whose they are. See `import::part`.

use super::Logcat;
use crate::import::{Importer, ParsedPart, PartParser, PartStart};
use crate::input::wrapper::Entry;
use crate::input::{Backlog, Line, Lines};
use crate::model::{Diagnostics, Source};

#[derive(Clone, Default)]
pub(super) struct Sieve {
    lines: Backlog,
    /// Of the `long` layout. Only the last before a line that matters is kept.
    heading: Option<(Vec<u8>, Source)>,
}

impl Sieve {
    pub fn keep(&mut self, line: &Line<'_>) {
        self.keep_heading();
        self.lines.keep(&Entry::bare(line));
    }

    pub fn note_heading(&mut self, line: &Line<'_>) {
        self.heading = Some((line.text.to_vec(), line.source));
    }

    fn keep_heading(&mut self) {
        if let Some((text, source)) = self.heading.take() {
            self.lines.keep(&Entry::bare(&Line { text: &text, source, continues: false }));
        }
    }
}

impl PartParser for Logcat {
    fn begin_part(&mut self, lead: Lines<'_>) -> Option<PartStart> {
        lead.for_each(drop);
        self.sieve = Some(Sieve::default());
        Some(PartStart::default())
    }

    fn end_part(&mut self, _: PartStart) -> Option<ParsedPart> {
        let mut sieve = self.sieve.take()?;
        sieve.keep_heading();
        Some(ParsedPart::Lines(sieve.lines))
    }

    fn append_part(
        &mut self,
        part: ParsedPart,
        tail: Lines<'_>,
        diag: &mut Diagnostics,
    ) -> Option<()> {
        let ParsedPart::Lines(lines) = part else { return None };
        lines.entries().for_each(|entry| _ = self.line(&entry.line, diag));
        tail.for_each(drop);
        Some(())
    }
}
