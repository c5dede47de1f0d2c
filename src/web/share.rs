//! Links, Markdown and the saved page for what is on screen.

use super::{Reply, Session, argument, reply};
use crate::dataset::LeftOut;
use crate::report::ReportOptions;
use crate::share::saved::{self, Site};
use crate::share::{self, Base, Length, Link, Request};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
struct Wish {
    run: usize,
    options: ReportOptions,
    view: String,
    include_private: bool,
    /// Empty for a link with no address.
    #[serde(default)]
    base: String,
    #[serde(default)]
    detailed: bool,
    /// For a saved page: the page without a report.
    #[serde(default)]
    blank: String,
}

#[derive(Serialize)]
struct Shown<'a> {
    url: &'a str,
    is_whole: bool,
    left_out: Vec<String>,
}

/// The site's files, on their way into a saved page.
pub(super) type SiteFiles = BTreeMap<String, Vec<u8>>;

pub(super) fn describe(left_out: &[LeftOut]) -> Vec<String> {
    left_out.iter().map(LeftOut::to_string).collect()
}

#[wasm_bindgen]
impl Session {
    /// A link, and what it leaves out.
    pub fn link(&self, wish: JsValue) -> Reply {
        let Link { url, is_whole, left_out } = self.link_for(&argument(wish)?)?;
        reply(&Shown { url: &url, is_whole, left_out: describe(&left_out) })
    }

    /// The verdict, the figures and a link.
    pub fn markdown(&self, wish: JsValue) -> Result<String, JsError> {
        let wish = argument(wish)?;
        Ok(share::ticket(&self.trace.data, &self.request(&wish)?, &self.link_for(&wish)?))
    }

    /// Gives `blank_page` a file of the site.
    pub fn add_site_file(&mut self, path: String, bytes: Vec<u8>) {
        self.site_files.insert(path, bytes);
    }

    /// The saved page without a report, or else a list of the files that it still needs.
    pub fn blank_page(&self) -> Reply {
        let file = |path: &str| self.site_files.get(path).map(Vec::as_slice);
        let mut site = Site::new(&file);
        match site.blank_page() {
            Err(_) if !site.missing.is_empty() => reply(&Vec::from_iter(site.missing)),
            page => Ok(page?.into()),
        }
    }

    /// The page with every row in it.
    pub fn saved_page(&self, wish: JsValue) -> Result<Vec<u8>, JsError> {
        let wish: Wish = argument(wish)?;
        Ok(saved::page(&wish.blank, &self.trace.data, &self.request(&wish)?)?.into_bytes())
    }
}

impl Session {
    fn request(&self, wish: &Wish) -> Result<Request, JsError> {
        self.trace
            .data
            .outlines()
            .get(wish.run)
            .ok_or_else(|| JsError::new("there is no such run"))?;
        Ok(Request {
            run: wish.run,
            options: wish.options.clone(),
            view: wish.view.clone(),
            include_private: wish.include_private,
            comparison: self.current_comparison(),
        })
    }

    fn link_for(&self, wish: &Wish) -> Result<Link, JsError> {
        let base = if wish.base.is_empty() { Base::default() } else { Base::parse(&wish.base)? };
        let length = if wish.detailed { Length::Detailed } else { Length::Short };
        Ok(Link::of(&self.trace.data, &self.request(wish)?, &base, length)?)
    }
}
