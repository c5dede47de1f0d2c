//! gzip (RFC 1952). Members that follow one another are one file.

use super::inflate::{Inflater, Progress};
use super::{Container, Damage, Out, Piece};

pub(super) const MAGIC: &[u8] = b"\x1f\x8b";

pub(super) struct Gzip {
    inflater: Inflater,
    in_member: bool,
}

impl Gzip {
    pub fn new() -> Self {
        Self { inflater: Inflater::gzip(), in_member: true }
    }
}

impl Container for Gzip {
    fn push(&mut self, mut input: &[u8], out: Out<'_>) -> bool {
        loop {
            if !self.in_member {
                // Zeros may pad the file to a block's size.
                let Some(start) = input.iter().position(|&byte| byte != 0) else { return true };
                input = &input[start..];
                self.inflater.restart_gzip();
                self.in_member = true;
                if !out(Piece::Restart) {
                    return false;
                }
            }
            match self.inflater.push(&mut input, |bytes| out(Piece::Data(bytes))) {
                Progress::NeedsInput => return true,
                Progress::Ended => self.in_member = false,
                Progress::Unwanted => return false,
                Progress::Corrupt => {
                    out(Piece::Damage(Damage::Corrupt("gzip")));
                    return false;
                }
            }
        }
    }

    fn damage_at_end(&self) -> Option<Damage> {
        self.in_member.then_some(Damage::Cut("gzip"))
    }
}
