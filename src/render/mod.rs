//! A report as text: for a terminal, as JSON, Markdown or CSV, and in the runtimes' own forms.

pub(crate) mod csv;
pub(crate) mod fleet;
pub(crate) mod glance;
pub(crate) mod markdown;
pub(crate) mod runtime_form;
pub(crate) mod screen;
mod sparkline;
mod summary;
pub(crate) mod terminal;
mod verdict;
