//! Looks for a link or a saved report in each plain file, on its way to the importers.

use super::LoadError;
use super::intake::Intake;
use crate::input::Decoder;
use crate::input::unpack::{Damage, Place, Sink};
use crate::model::Warning;
use crate::share::{self, saved};
use crate::trace::Trace;

/// How far into a text a link may lie.
const SEARCHED_BYTES: usize = 256 << 10;

#[derive(Default)]
pub(super) struct Lookout {
    pub intake: Intake,
    file: Option<Candidate>,
    /// The first that was found, or why it does not open.
    first: Option<Result<Trace, LoadError>>,
    /// The files that had one.
    names: Vec<String>,
}

struct Candidate {
    name: String,
    is_saved_page: bool,
    decoder: Decoder,
    text: Vec<u8>,
}

impl Lookout {
    /// A shared report counts only where no file is a trace: a log may well quote a link.
    pub fn finish(mut self) -> Result<Trace, LoadError> {
        self.search();
        let (runs, log) = self.intake.imports.finish();
        let read = self.intake.outcome.into_trace(runs, log);
        let (mut trace, unopened) = match (read, self.first) {
            (Err(_), Some(shared)) => (shared?, &self.names[1..]),
            (read, _) => (read?, &self.names[..]),
        };
        for name in unopened {
            if trace.shared.is_some()
                || !trace.data.files.iter().any(|it| it.name == *name && it.format.is_some())
            {
                let message = "it is a shared report, which opens only by itself".to_owned();
                trace.data.warnings.retain(|warning| warning.file != *name);
                trace.data.warnings.push(Warning {
                    file: name.clone(),
                    line: None,
                    message,
                    count: 1,
                });
            }
        }
        Ok(trace)
    }

    fn search(&mut self) {
        let Some(Candidate { name, is_saved_page, text, .. }) = self.file.take() else { return };
        let Some(link) = share::find_link(&text) else { return };
        let what = if is_saved_page { "saved report" } else { "link" };
        let open = || {
            link.open()
                .map(|(data, shared)| Trace { data, shared: Some(shared) })
                .map_err(|why| LoadError(format!("{name}: this {what} {why}.")))
        };
        self.first.get_or_insert_with(open);
        self.names.push(name);
    }
}

impl Sink for Lookout {
    fn begin(&mut self, place: &Place, head: &[u8]) {
        self.search();
        let (name, is_saved_page) = (place.name.clone(), saved::is_saved_page(head));
        self.file =
            Some(Candidate { name, is_saved_page, decoder: Decoder::new(head), text: Vec::new() });
        if !is_saved_page {
            self.intake.begin(place, head);
        }
    }

    fn push(&mut self, bytes: &[u8]) -> bool {
        let Some(file) = &mut self.file else { return self.intake.push(bytes) };
        let most = if file.is_saved_page {
            share::MAX_PAYLOAD_CHARS + SEARCHED_BYTES
        } else {
            SEARCHED_BYTES
        };
        let text = file.decoder.decode(bytes);
        file.text.extend(&text[..text.len().min(most - file.text.len())]);
        let (is_saved_page, is_full) = (file.is_saved_page, file.text.len() == most);
        if is_full {
            self.search();
        }
        if is_saved_page { !is_full } else { self.intake.push(bytes) }
    }

    fn end(&mut self, is_whole: bool) {
        self.search();
        self.intake.end(is_whole);
    }

    fn damaged(&mut self, place: &Place, damage: Damage) {
        self.intake.damaged(place, damage);
    }

    fn allows(&mut self, bytes: usize) -> bool {
        self.intake.allows(bytes)
    }
}
