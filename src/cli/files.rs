//! Reads the files named on the command line into a trace.

use super::Failure;
use crate::{Loader, Trace};
use std::io::Read;
use std::path::PathBuf;

pub(super) fn load(paths: &[PathBuf]) -> Result<Trace, Failure> {
    let mut loader = Loader::new();
    for path in paths {
        let failed = |error| Failure(format!("{}: {error}", path.display()));
        let mut bytes = std::fs::read(path).map_err(failed)?;
        if bytes.starts_with(&[0x1f, 0x8b]) {
            let packed = std::mem::take(&mut bytes);
            flate2::read::MultiGzDecoder::new(&packed[..])
                .read_to_end(&mut bytes)
                .map_err(failed)?;
        }
        loader.begin_file(&path.display().to_string());
        loader.push(&bytes);
    }
    Ok(loader.finish()?)
}
