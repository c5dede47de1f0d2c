//! Writes `spidermonkey-text`.

use crate::analysis::View;

pub(super) fn write(_runs: &[View<'_>]) -> Result<String, &'static str> {
    Err("a writer")
}
