//! Reports that travel: as a link that carries its data, as one HTML file, and as Markdown.
//!
//! Both a link and a saved page hold a payload (`format`). That is either the whole trace without
//! its text, or a report that was cut down to fit (`reduce`).

mod find;
mod format;
mod link;

#[cfg(feature = "charts")]
pub(crate) mod picture;
mod privacy;
mod reduce;
pub(crate) mod saved;
mod ticket;
mod view;
mod write;
pub(crate) mod write_up;

use crate::compare::Comparison;
use crate::dataset::Dataset;
use crate::fleet::FleetReport;
use crate::report::ReportOptions;
pub(crate) use find::find_link;
pub(crate) use format::envelope::MAX_PAYLOAD_CHARS;
pub(crate) use link::{Base, Length, Link};
use std::borrow::Cow;
pub(crate) use ticket::ticket;
pub(crate) use view::PageView;

/// What to share of a trace.
#[derive(Default)]
pub(crate) struct Request {
    pub run: usize,
    pub options: ReportOptions,
    /// What `run` and `options` give is ignored in it.
    pub view: PageView,
    /// Command lines, host names, the names of files, and paths.
    pub include_private: bool,
    pub comparison: Option<Comparison>,
    pub fleet: Option<FleetReport>,
}

impl Request {
    /// The sender has not gone on from the fleet to something in one run.
    fn is_about_fleet(&self) -> bool {
        self.fleet.as_ref().and_then(|it| it.rows.first()?.run) == Some(self.run)
            && self.options.selection == Default::default()
            && self.view.event.is_none()
            && self.comparison.is_none()
    }

    fn allowed_fleet(&self) -> Option<FleetReport> {
        self.fleet.clone().map(|it| if self.include_private { it } else { it.without_private() })
    }

    /// As much of `data` as may be shared.
    fn allowed<'a>(&self, data: &'a Dataset) -> Cow<'a, Dataset> {
        match self.include_private {
            true => Cow::Borrowed(data),
            false => Cow::Owned(privacy::without_private(data)),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ShareError {
    #[error("\"{0}\" is not an http or https address, such as https://example.com/gclens/")]
    NoWebAddress(String),
    #[error("the address leaves no room for a report; use a shorter one")]
    NoRoom,
    #[error("this trace is too large for one file; share a link, or a part of the trace")]
    TooLarge,
    #[error("the page to save has no place for a report")]
    NoPlace,
}

/// What a trace has beside its runs when it came from a link or a saved page.
#[derive(Clone, Debug)]
pub(crate) struct Shared {
    /// The parameters that followed the payload.
    pub view: String,
    pub comparison: Option<Comparison>,
    pub fleet: Option<FleetReport>,
}
