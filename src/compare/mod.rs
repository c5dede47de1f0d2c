//! What changed between two runs, and whether a run keeps to its budgets.
//!
//! A [`Profile`] is what a comparison needs of one run, so that the baseline's rows need not be
//! kept. A [`Comparison`] of two holds only numbers and names, and travels in links. Its
//! [`ComparisonReport`] adds the words.

pub(crate) mod budget;
mod comparison;
mod conclusion;
mod counterpart;
mod metric;
mod percentiles;
mod profile;
mod ranking;
mod report;
mod settings;
mod tables;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use comparison::Comparison;
pub(crate) use counterpart::{RunKey, counterparts, main_run};
pub(crate) use profile::{Profile, run_name};
pub(crate) use report::ComparisonReport;
