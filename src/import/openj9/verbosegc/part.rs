//! Lets a reader skip lines. See `import::part`.

use super::VerboseGc;
use crate::import::Importer;
use crate::import::part::{Resumable, State, read_silently};
use crate::input::Lines;
use crate::input::xml::XmlTokenizer;
use crate::model::Run;

impl Resumable for VerboseGc {
    fn run(&mut self) -> Option<&mut Run> {
        Some(&mut self.reader.as_mut()?.jvm.run)
    }

    fn resume(&mut self, mut lines: Lines<'_>) {
        self.tokenizer = XmlTokenizer::default();
        self.reader.iter_mut().for_each(|reader| reader.forget_work());
        // Half of a pause would have a class that no whole one has.
        let ends = [&b"<exclusive-end"[..], b"</af>", b"</sys>", b"</con>"];
        lines.any(|line| ends.iter().any(|end| line.text.starts_with(end)));
        read_silently(lines, |line, diag| self.line(line, diag));
    }

    fn checksum(&self) -> Option<u64> {
        let reader = self.reader.as_ref().filter(|reader| reader.takes_parts())?;
        let mut state = State::new(&reader.jvm.run);
        reader.describe(&mut state);
        let (lines, text) = self.tokenizer.open_tag();
        state.add_source(lines);
        state.add(text);
        Some(state.checksum())
    }
}
