//! Writes `mmgc-profile`.

use crate::analysis::View;

pub(super) fn write_grouped(_runs: &[View<'_>]) -> Result<String, &'static str> {
    Err("a writer")
}

pub(super) fn write_flat(_runs: &[View<'_>]) -> Result<String, &'static str> {
    Err("a writer")
}
