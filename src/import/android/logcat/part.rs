//! A part of a logcat is the few lines that matter. Apps come and go all through the log, so only the
//! parser of the whole file can tell whose they are. See `import::part`.

use super::Logcat;
use crate::import::{Importer, ParsedPart, PartParser, PartStart};
use crate::input::{Line, Lines};
use crate::model::{Diagnostics, Source};

#[derive(Clone, Default)]
pub(super) struct Sieve {
    lines: Vec<(Vec<u8>, Source)>,
    /// The last is a heading of the `long` layout, which the next one makes needless.
    ends_with_heading: bool,
}

impl Sieve {
    pub fn keep(&mut self, line: &Line<'_>) {
        self.lines.push((line.text.to_vec(), line.source));
        self.ends_with_heading = false;
    }

    pub fn keep_heading(&mut self, line: &Line<'_>) {
        self.lines.pop_if(|_| self.ends_with_heading);
        self.keep(line);
        self.ends_with_heading = true;
    }
}

impl PartParser for Logcat {
    fn begin_part(&mut self, lead: Lines<'_>) -> Option<PartStart> {
        lead.for_each(drop);
        self.sieve = Some(Sieve::default());
        Some(PartStart::default())
    }

    fn end_part(&mut self, _: PartStart) -> Option<ParsedPart> {
        Some(ParsedPart::Lines(self.sieve.take()?.lines))
    }

    fn append_part(
        &mut self,
        part: ParsedPart,
        tail: Lines<'_>,
        diag: &mut Diagnostics,
    ) -> Option<()> {
        let ParsedPart::Lines(lines) = part else { return None };
        for (text, source) in lines {
            self.line(&Line { text: &text, source, continues: false }, diag);
        }
        tail.for_each(drop);
        Some(())
    }
}
