//! One deflate stream, pushed piece by piece.

use flate2::{Decompress, FlushDecompress, Status};

const BUFFER_BYTES: usize = 128 << 10;
const WINDOW_BITS: u8 = 15;

pub(super) enum Progress {
    NeedsInput,
    Ended,
    Corrupt,
    Unwanted,
}

pub(super) struct Inflater {
    stream: Decompress,
    buffer: Vec<u8>,
}

impl Inflater {
    pub fn raw() -> Self {
        Self { stream: Decompress::new(false), buffer: vec![0; BUFFER_BYTES] }
    }

    pub fn gzip() -> Self {
        Self { stream: Decompress::new_gzip(WINDOW_BITS), buffer: vec![0; BUFFER_BYTES] }
    }

    pub fn restart_raw(&mut self) {
        self.stream.reset(false);
    }

    pub fn restart_gzip(&mut self) {
        self.stream = Decompress::new_gzip(WINDOW_BITS);
    }

    /// Gives `out` all that `input` holds of the stream, even up to a fault, and leaves in `input`
    /// what follows the stream.
    pub fn push(&mut self, input: &mut &[u8], mut out: impl FnMut(&[u8]) -> bool) -> Progress {
        loop {
            let before = (self.stream.total_in(), self.stream.total_out());
            let status = self.stream.decompress(input, &mut self.buffer, FlushDecompress::None);
            let read = super::take(input, self.stream.total_in() - before.0).len();
            let written = (self.stream.total_out() - before.1) as usize;
            if written > 0 && !out(&self.buffer[..written]) {
                return Progress::Unwanted;
            }
            match status {
                Ok(Status::StreamEnd) => return Progress::Ended,
                Ok(_) if read > 0 || written > 0 => {}
                Ok(_) if input.is_empty() => return Progress::NeedsInput,
                _ => return Progress::Corrupt,
            }
        }
    }
}
