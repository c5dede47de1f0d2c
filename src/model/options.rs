//! What a trace says of how its runtime was started, so that advice fits it.

use super::Metadata;
use crate::base::typed::parse_size;

impl Metadata {
    /// The major version: 17 for `17.0.15+6`. Of a trace without one, the newest that it can be.
    pub fn release(&self) -> Option<u32> {
        let major =
            || self.version.as_ref()?.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok();
        self.newest_release.or_else(major)
    }

    /// The value of the first of these options that the trace lists, under any of its spellings.
    pub fn option(&self, names: &[&str]) -> Option<&str> {
        let is_named = |name: &str| names.iter().any(|it| it.eq_ignore_ascii_case(name));
        self.settings.iter().find(|setting| is_named(&setting.name)).map(|setting| &*setting.value)
    }

    pub fn is_on(&self, names: &[&str]) -> bool {
        self.option(names).is_some_and(|value| !matches!(value, "false" | "Disabled"))
    }

    pub fn size_option(&self, names: &[&str]) -> Option<i64> {
        parse_size(self.option(names)?).ok()?.try_into().ok()
    }
}
