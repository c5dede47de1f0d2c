//! Stage 1 of a load: takes the plain files out of each input file, within what that may cost.

use super::sniff::FileLoader;
use crate::base::units;
use crate::import;
use crate::input::Decoder;
use crate::input::unpack::{Damage, Place, Sink};
use crate::model::{Origin, limits};
use std::fmt::Display;

/// Unpacking a byte costs 1, and reading it as text this much more. NUL padding, which shrinks a
/// thousandfold, then fits in the allowance at any length.
const TEXT_COST: u64 = 16;
/// What those costs are multiplied by, but in a format that packs tightly.
const USUAL_PRICE: u64 = limits::TIGHT_UNPACKING_RATIO / limits::UNPACKING_RATIO;

#[derive(Default)]
pub(super) struct Members {
    pub files: FileLoader,
    input: InputFile,
    pub input_count: usize,
    /// Of the open member.
    pub decoder: Decoder,
    is_packed: bool,
    packs_tightly: bool,
}

/// A file as it was given to the loader.
#[derive(Clone, Default)]
struct InputFile {
    name: String,
    in_folder: bool,
    members: usize,
    /// What unpacking may still cost.
    allowance: u64,
    is_refused: bool,
}

impl Members {
    pub fn begin_input(&mut self, name: &str, in_folder: bool) {
        let allowance = limits::UNPACKED_BYTES * TEXT_COST * USUAL_PRICE;
        self.packs_tightly = false;
        self.input =
            InputFile { name: name.to_owned(), in_folder, allowance, ..InputFile::default() };
        self.input_count += 1;
    }

    pub fn allow_unpacking(&mut self, input_bytes: u64) {
        self.input.allowance += input_bytes * limits::UNPACKING_RATIO * TEXT_COST * USUAL_PRICE;
    }

    /// Members that were read to their end are kept.
    pub fn refuse_input(&mut self, why: impl Display) {
        if !std::mem::replace(&mut self.input.is_refused, true) {
            self.files.abandon(&self.input.name, why.to_string());
        }
    }

    /// A copy to end. A decoder cannot be copied, so the open member takes no more bytes.
    pub fn snapshot(&self) -> Self {
        Self {
            files: self.files.clone(),
            input: self.input.clone(),
            decoder: Decoder::default(),
            ..*self
        }
    }

    fn spend(&mut self, cost: u64) -> bool {
        let price = if self.packs_tightly { 1 } else { USUAL_PRICE };
        match self.input.allowance.checked_sub(cost * price) {
            Some(left) => self.input.allowance = left,
            None => self.refuse_input(format_args!(
                "it unpacks to more than {} times its size; if it is a real trace, unpack it first",
                units::count(limits::TIGHT_UNPACKING_RATIO / price)
            )),
        }
        !self.input.is_refused
    }
}

impl Sink for Members {
    fn begin(&mut self, place: &Place, head: &[u8]) {
        let origin = Origin {
            given_index: self.input_count - 1,
            member_index: self.input.members,
            is_verbatim: false,
        };
        self.input.members += 1;
        if self.input.members > limits::ARCHIVE_MEMBERS {
            self.refuse_input(format_args!("it holds more than {} files", limits::ARCHIVE_MEMBERS));
        }
        if !self.input.is_refused {
            (self.decoder, self.is_packed) = (Decoder::default(), place.depth > 0);
            self.packs_tightly = import::packs_tightly(head);
            self.files.begin(place, head, origin, !place.in_archive && !self.input.in_folder);
        }
    }

    fn push(&mut self, bytes: &[u8]) -> bool {
        let (read_bytes, wants_more) = self.files.push(bytes, &mut self.decoder);
        self.spend(if self.is_packed { read_bytes as u64 * TEXT_COST } else { 0 }) && wants_more
    }

    fn end(&mut self, is_whole: bool) {
        self.packs_tightly = false;
        self.files.end(is_whole);
    }

    fn damaged(&mut self, place: &Place, damage: Damage) {
        if !self.input.is_refused {
            self.files.warn(&place.name, damage.to_string());
        }
    }

    fn allows(&mut self, bytes: usize) -> bool {
        self.spend(bytes as u64)
    }
}
