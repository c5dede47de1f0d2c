//! Opens gzip, Zstandard, zip and tar, nested in any way, as their bytes stream by.

mod gzip;
mod inflate;
mod tar;
mod zip;
mod zstd;

use crate::model::limits;
use gzip::Gzip;
use tar::Tar;
use zip::Zip;
use zstd::Zstd;

/// How much of a file tells what it is: one tar header.
const HEAD_BYTES: usize = tar::BLOCK_BYTES;
/// Starting or ending a member takes about as long as unpacking this much.
const SETUP_BYTES: usize = 2 << 10;

/// Takes the plain files that come out of one given file.
pub(crate) trait Sink {
    /// A plain file starts with `head`, which is pushed next.
    fn begin(&mut self, place: &Place, head: &[u8]);
    /// Returns false once the rest of this plain file is not needed.
    fn push(&mut self, bytes: &[u8]) -> bool;
    /// `is_whole` is false when its container broke off.
    fn end(&mut self, is_whole: bool);
    fn damaged(&mut self, _place: &Place, _damage: Damage) {}
    /// A container gave `bytes` more. Returns false to give up the whole given file.
    fn allows(&mut self, bytes: usize) -> bool;
}

/// Where a file lies.
#[derive(Clone, Debug, Default)]
pub(crate) struct Place {
    /// An archive's members are named like files in a folder: `logs.zip/gc.log`.
    pub name: String,
    pub in_archive: bool,
    /// How many containers are around it.
    pub depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Damage {
    #[error("its {0} data is cut short; what came before the cut was read")]
    Cut(&'static str),
    #[error("its {0} data is corrupt; what came before the fault was read, and may be garbled")]
    Corrupt(&'static str),
    #[error("it is encrypted, or packed by a method other than deflate; unzip it first")]
    Sealed,
    #[error("its archives are nested more than {} deep", limits::ARCHIVE_DEPTH)]
    TooDeep,
}

/// What a container gives out.
enum Piece<'a> {
    /// A member of an archive starts.
    Member(&'a [u8]),
    Data(&'a [u8]),
    MemberEnd,
    /// Another packed stream goes on with the same file.
    Restart,
    /// Ends the open member, if there is one.
    Damage(Damage),
}

/// Returns false when nothing more is wanted.
type Out<'a> = &'a mut dyn FnMut(Piece<'_>) -> bool;

trait Container {
    /// Returns false once there is nothing more to give.
    fn push(&mut self, input: &[u8], out: Out<'_>) -> bool;
    /// The input has ended. Gives what was held back.
    fn flush(&mut self, _out: Out<'_>) {}
    /// What is wrong if the input ends here.
    fn damage_at_end(&self) -> Option<Damage>;
}

pub(crate) struct Unpacker {
    place: Place,
    stage: Stage,
}

enum Stage {
    Head(Vec<u8>),
    Plain,
    Packed(Box<dyn Container>, Contents),
    Ignored,
}

impl Unpacker {
    pub fn new(name: &str) -> Self {
        Self::at(Place { name: name.to_owned(), ..Place::default() })
    }

    fn at(place: Place) -> Self {
        Self { place, stage: Stage::Head(Vec::new()) }
    }

    /// Returns false once the rest is not needed.
    pub fn push(&mut self, mut input: &[u8], sink: &mut dyn Sink) -> bool {
        match &mut self.stage {
            Stage::Head(head) => {
                !gather(head, HEAD_BYTES, &mut input) || (self.open(sink) && self.push(input, sink))
            }
            Stage::Plain => sink.push(input),
            Stage::Packed(container, contents) => {
                contents.is_wanted = contents.is_wanted
                    && container.push(input, &mut |piece| contents.take(piece, &self.place, sink));
                contents.is_wanted
            }
            Stage::Ignored => false,
        }
    }

    /// Decides by the head what the file is, and reads the head as that.
    fn open(&mut self, sink: &mut dyn Sink) -> bool {
        let Stage::Head(head) = std::mem::replace(&mut self.stage, Stage::Ignored) else {
            return true;
        };
        let packed = |container: Box<dyn Container>, open: Option<Self>| {
            Stage::Packed(container, Contents { open: open.map(Box::new), is_wanted: true })
        };
        let only_file = || Self::at(Place { depth: self.place.depth + 1, ..self.place.clone() });
        self.stage = if head.starts_with(gzip::MAGIC) {
            packed(Box::new(Gzip::new()), Some(only_file()))
        } else if zstd::starts_frame(&head) {
            packed(Box::<Zstd>::default(), Some(only_file()))
        } else if zip::MAGICS.iter().any(|magic| head.starts_with(magic)) {
            packed(Box::<Zip>::default(), None)
        } else if tar::is_header(&head) {
            packed(Box::<Tar>::default(), None)
        } else {
            sink.begin(&self.place, &head);
            Stage::Plain
        };
        if matches!(self.stage, Stage::Packed(..)) && self.place.depth >= limits::ARCHIVE_DEPTH {
            sink.damaged(&self.place, Damage::TooDeep);
            self.stage = Stage::Ignored;
        }
        self.push(&head, sink)
    }

    /// Gives `sink` the start of a file that is still too short to tell what it is.
    pub fn peek(&self, sink: &mut dyn Sink) {
        if let Stage::Head(head) = &self.stage {
            Self { place: self.place.clone(), stage: Stage::Head(head.clone()) }.open(sink);
        }
    }

    pub fn finish(self, sink: &mut dyn Sink) {
        self.close(true, sink);
    }

    fn close(mut self, is_whole: bool, sink: &mut dyn Sink) {
        if matches!(self.stage, Stage::Head(_)) {
            self.open(sink);
        }
        match self.stage {
            Stage::Plain => sink.end(is_whole),
            Stage::Packed(mut container, mut contents) => {
                container.flush(&mut |piece| {
                    contents.is_wanted =
                        contents.is_wanted && contents.take(piece, &self.place, sink);
                    contents.is_wanted
                });
                // A cut is told once, by the outermost container that it broke.
                match container.damage_at_end().filter(|_| is_whole && contents.is_wanted) {
                    Some(damage) => contents.break_off(damage, &self.place, sink),
                    None => contents.close(is_whole, sink),
                }
            }
            Stage::Head(_) | Stage::Ignored => {}
        }
    }
}

/// The inside of a container.
struct Contents {
    open: Option<Box<Unpacker>>,
    is_wanted: bool,
}

impl Contents {
    fn take(&mut self, piece: Piece<'_>, container: &Place, sink: &mut dyn Sink) -> bool {
        match piece {
            Piece::Member(name) => {
                let name = crate::base::scan::text(&name[..name.len().min(limits::NAME_BYTES)]);
                let name = format!("{}/{}", container.name, name.trim_start_matches("./"));
                let place = Place { name, in_archive: true, depth: container.depth + 1 };
                self.open = Some(Box::new(Unpacker::at(place)));
            }
            Piece::Data(bytes) => {
                let Some(open) = &mut self.open else { return sink.allows(bytes.len()) };
                // An archive goes on to its next member; a gzip stream has no other.
                let has_next = open.place.name.len() > container.name.len();
                return sink.allows(bytes.len()) && (open.push(bytes, sink) || has_next);
            }
            Piece::Restart => {}
            Piece::MemberEnd => self.close(true, sink),
            Piece::Damage(damage) => self.break_off(damage, container, sink),
        }
        sink.allows(SETUP_BYTES)
    }

    fn break_off(&mut self, damage: Damage, container: &Place, sink: &mut dyn Sink) {
        let place = self.open.as_ref().map_or(container, |open| &open.place).clone();
        sink.damaged(&place, damage);
        self.close(false, sink);
    }

    fn close(&mut self, is_whole: bool, sink: &mut dyn Sink) {
        if let Some(open) = self.open.take() {
            open.close(is_whole, sink);
        }
    }
}

/// Moves bytes from `input` until `held` has `length` of them, and says whether it has.
fn gather(held: &mut Vec<u8>, length: usize, input: &mut &[u8]) -> bool {
    held.extend_from_slice(take(input, length.saturating_sub(held.len()) as u64));
    held.len() >= length
}

/// The next `most` bytes, or all that there are.
fn take<'a>(input: &mut &'a [u8], most: u64) -> &'a [u8] {
    let (taken, rest) = input.split_at(most.min(input.len() as u64) as usize);
    *input = rest;
    taken
}
