//! Reads each plain file that comes out of a given file, and decides what becomes of it.

use super::fingerprint::Fingerprint;
use super::foreign;
use super::outcome::Outcome;
use super::text::Text;
use super::writers::Imports;
use crate::import::FORMATS;
use crate::input::Decoder;
use crate::input::unpack::{Damage, Place, Sink};
use crate::model::diagnostics::Checkpoint;
use crate::model::{FileId, FileSummary, Origin, Source, limits};
use std::collections::BTreeMap;
use std::fmt::Display;

/// Unpacking a byte costs 1, and reading it as text this much more. NUL padding, which shrinks a
/// thousandfold, then fits in the allowance at any length.
const TEXT_COST: u64 = 16;

#[derive(Default)]
pub(super) struct Intake {
    pub imports: Imports,
    pub outcome: Outcome,
    given_files: usize,
    given: Given,
    file: Option<PlainFile>,
    /// The names of the files that were kept.
    by_fingerprint: BTreeMap<(u64, u32), String>,
}

#[derive(Default)]
struct Given {
    name: String,
    in_folder: bool,
    members: usize,
    /// What unpacking may still cost.
    allowance: u64,
    is_refused: bool,
}

struct PlainFile {
    id: FileId,
    place: Place,
    head: Vec<u8>,
    log_mark: Checkpoint,
    decoder: Decoder,
    fingerprint: Fingerprint,
    text: Text,
}

impl Intake {
    pub fn begin_given(&mut self, name: &str, in_folder: bool) {
        let allowance = limits::UNPACKED_BYTES * TEXT_COST;
        self.given = Given { name: name.to_owned(), in_folder, allowance, ..Given::default() };
        self.given_files += 1;
    }

    pub fn allow_unpacking(&mut self, given_bytes: u64) {
        self.given.allowance += given_bytes * limits::UNPACKING_RATIO * TEXT_COST;
    }

    /// Members that were read to their end are kept.
    pub fn refuse_given(&mut self, why: impl Display) {
        if let Some(file) = self.file.take() {
            self.discard(&file);
        }
        if !std::mem::replace(&mut self.given.is_refused, true) {
            self.outcome.refuse(&self.given.name, 0, why.to_string());
        }
    }

    fn spend(&mut self, cost: u64) -> bool {
        match self.given.allowance.checked_sub(cost) {
            Some(left) => self.given.allowance = left,
            None => self.refuse_given(format_args!(
                "it unpacks to more than {} times its size; if it is a real trace, unpack it first",
                limits::UNPACKING_RATIO
            )),
        }
        !self.given.is_refused
    }

    /// Gives the reason, if the file was refused.
    fn discard(&mut self, file: &PlainFile) -> Option<(Source, String)> {
        file.text.route.writers.end_file(false, &mut self.imports);
        let refusal = self.imports.log.forget(file.id, file.log_mark)?;
        Some((refusal.source, refusal.message))
    }

    fn is_named_by_user(&self, place: &Place) -> bool {
        !place.in_archive && !self.given.in_folder
    }

    fn pass_over(&mut self, file: &PlainFile, is_whole: bool) {
        let route = &file.text.route;
        // Damage has been reported, and is the reason that nothing came.
        let says_more = is_whole || !route.first_line.is_empty();
        if self.is_named_by_user(&file.place) && says_more {
            let why = foreign::no_trace(&file.head, &route.first_line, route.has_long_line);
            self.outcome.refuse_unknown(&file.place.name, why);
        }
    }

    fn keep(&mut self, file: PlainFile, format: usize, lines: u64) {
        let route = file.text.route;
        route.writers.end_file(true, &mut self.imports);
        self.by_fingerprint.insert(file.fingerprint.value(), file.place.name.clone());
        let summary = FileSummary {
            name: file.place.name,
            format: Some(FORMATS[format].id.to_owned()),
            lines,
            understood_lines: route.writers.understood_lines.min(lines),
            unreadable: false,
            origin: Some(Origin {
                given_index: self.given_files - 1,
                member_index: self.given.members - 1,
                is_verbatim: file.place.depth == 0 && file.decoder.is_verbatim(),
            }),
        };
        self.outcome.add(summary, route.stamps);
    }
}

impl Sink for Intake {
    fn begin(&mut self, place: &Place, head: &[u8]) {
        self.given.members += 1;
        if self.given.members > limits::ARCHIVE_MEMBERS {
            self.refuse_given(format_args!("it holds more than {} files", limits::ARCHIVE_MEMBERS));
        }
        if self.given.is_refused {
            return;
        }
        if let Some(why) = foreign::by_signature(head) {
            return match self.is_named_by_user(place) {
                true => self.outcome.refuse(&place.name, 0, why),
                false => self.outcome.warn(&place.name, 0, why),
            };
        }
        let id = self.outcome.next_file();
        self.file = Some(PlainFile {
            id,
            place: place.clone(),
            head: head.to_vec(),
            log_mark: self.imports.log.mark(),
            decoder: Decoder::new(head),
            fingerprint: Fingerprint::default(),
            text: Text::new(id),
        });
    }

    fn push(&mut self, bytes: &[u8]) -> bool {
        let Some(file) = &mut self.file else { return false };
        let text = file.decoder.decode(bytes);
        let cost = if file.place.depth > 0 { text.len() as u64 * TEXT_COST } else { 0 };
        file.fingerprint.push(text);
        if file.text.push(text, &mut self.imports) && !self.imports.log.has_refused(file.id) {
            return self.spend(cost);
        }
        self.end(true);
        self.spend(cost);
        false
    }

    fn end(&mut self, is_whole: bool) {
        let Some(mut file) = self.file.take() else { return };
        let lines = file.text.finish(is_whole, &mut self.imports);
        let twin = self.by_fingerprint.get(&file.fingerprint.value()).cloned();
        let format = file.text.route.writers.format();
        if let (Some(format), None, false) = (format, &twin, self.imports.log.has_refused(file.id))
        {
            return self.keep(file, format, lines);
        }
        match (self.discard(&file), twin) {
            (Some((source, why)), _) => self.outcome.refuse(&file.place.name, source.line, why),
            (None, Some(twin)) => self.outcome.repeat(&file.place.name, &twin),
            (None, None) => self.pass_over(&file, is_whole),
        }
    }

    fn damaged(&mut self, place: &Place, damage: Damage) {
        if !self.given.is_refused {
            self.outcome.warn(&place.name, 0, damage.to_string());
        }
    }

    fn allows(&mut self, bytes: usize) -> bool {
        self.spend(bytes as u64)
    }
}
