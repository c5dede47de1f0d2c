//! The flags of everything that makes a link.

use super::{Failure, Tell};
use crate::share::{Base, Length, Link, Request};
use crate::trace::Trace;

#[derive(Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct LinkArgs {
    /// The address of a hosted gclens page, which the link opens in
    #[cfg_attr(feature = "cli", arg(long, value_name = "URL", env = "GCLENS_URL"))]
    base: Option<String>,
    /// Make a link of up to 30,000 characters in place of 2,000
    #[cfg_attr(feature = "cli", arg(long))]
    detailed: bool,
    /// Share command lines, host names, file names and paths too
    #[cfg_attr(feature = "cli", arg(long))]
    pub include_private: bool,
}

impl LinkArgs {
    /// Gives false for a flag that is not about links.
    pub(super) fn set(&mut self, flag: &str, text: &str) -> bool {
        match flag {
            "base" => self.base = Some(text.to_owned()),
            "detailed" => self.detailed = true,
            "include-private" => self.include_private = true,
            _ => return false,
        }
        true
    }

    pub fn has_base(&self) -> bool {
        self.base.as_ref().is_some_and(|base| !base.is_empty())
    }

    /// Without a base address, says how the link can be opened.
    pub fn link(&self, trace: &Trace, request: Request, tell: Tell) -> Result<Link, Failure> {
        let address = self.base.as_deref().filter(|_| self.has_base());
        let base = address.map(Base::parse).transpose()?.unwrap_or_default();
        let request = Request { include_private: self.include_private, ..request };
        let length = if self.detailed { Length::Detailed } else { Length::Short };
        let link = Link::of(&trace.data, &request, &base, length)?;
        if !self.has_base() {
            tell(
                "a link that can be clicked needs a hosted copy of the page: give its address \
                 with --base or GCLENS_URL.\nThis one opens when it is pasted into any gclens page \
                 or given, in quotes, to `gclens report`.",
            );
        }
        Ok(link)
    }
}
