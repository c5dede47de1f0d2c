//! SpiderMonkey's GC statistics, in each form that they are printed in.

pub(super) mod firefox_profile;
pub(super) mod json;
pub(super) mod meaning;
pub(super) mod profile;
pub(super) mod text;
