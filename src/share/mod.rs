//! Reports that travel: links, saved pages and Markdown.

pub(crate) mod markdown;
