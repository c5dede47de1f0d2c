//! Links, Markdown and the saved page for what is on screen.

use super::{Answer, Session};
use crate::dataset::LeftOut;
use crate::share::{self, Base, Length, Link, PageView, Request, saved};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct ShareRequest {
    view: PageView,
    include_private: bool,
    /// Empty for a link with no address.
    #[serde(default)]
    base: String,
    #[serde(default)]
    detailed: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct SharedLink {
    url: String,
    is_whole: bool,
    left_out: Vec<String>,
}

impl Session {
    pub(super) fn link(&self, asked: ShareRequest) -> Answer<SharedLink> {
        let Link { url, is_whole, left_out } = self.link_for(&asked)?;
        Ok(SharedLink {
            url,
            is_whole,
            left_out: left_out.iter().map(LeftOut::to_string).collect(),
        })
    }

    /// The verdict, the figures and a link.
    pub(super) fn markdown(&self, asked: ShareRequest) -> Answer<String> {
        Ok(share::ticket(&self.trace.data, &self.request(&asked)?, &self.link_for(&asked)?))
    }

    pub fn saved_page(&self, asked: &ShareRequest, blank: &str) -> Answer<String> {
        Ok(saved::page(blank, &self.trace.data, &self.request(asked)?)?)
    }

    fn request(
        &self,
        ShareRequest { view, include_private, .. }: &ShareRequest,
    ) -> Answer<Request> {
        Ok(Request {
            run: self.selected()?.run,
            options: view.options(),
            view: view.clone(),
            include_private: *include_private,
            comparison: self.current_comparison().cloned(),
            fleet: self.fleet.as_deref().cloned(),
        })
    }

    fn link_for(&self, asked: &ShareRequest) -> Answer<Link> {
        let base = if asked.base.is_empty() { Base::default() } else { Base::parse(&asked.base)? };
        let length = if asked.detailed { Length::Detailed } else { Length::Short };
        Ok(Link::of(&self.trace.data, &self.request(asked)?, &base, length)?)
    }
}
