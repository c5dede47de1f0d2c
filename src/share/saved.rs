//! The page and a report in one HTML file that works offline.

use super::{Request, ShareError, link};
use crate::dataset::Dataset;
use memchr::memmem;

/// `www/engine/assets.js` reads the element with this id.
pub(crate) const REPORT_START: &str = r#"<script type="text/plain" id="gclens-report">"#;

/// Whether a file that starts with `head` is a saved report.
pub(crate) fn is_saved_page(head: &[u8]) -> bool {
    memmem::find(head, br#"id="gclens-report">"#).is_some()
}

/// `blank` is the site's page without a report.
pub(crate) fn page(blank: &str, data: &Dataset, request: &Request) -> Result<String, ShareError> {
    let (before, after) = blank.split_once(REPORT_START).ok_or(ShareError::NoPlace)?;
    Ok([before, REPORT_START, &link::unlimited(data, request)?, after].concat())
}
