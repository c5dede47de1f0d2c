//! Which runs to compare when a trace has several and the user names none.

use crate::base::order::Order;
use crate::dataset::Dataset;
use crate::model::Run;
use serde::{Deserialize, Serialize};

/// What the choice looks at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunKey {
    pub format: String,
    pub pause_count: usize,
}

impl RunKey {
    pub fn of_each(data: &Dataset) -> Vec<Self> {
        let key = |(index, run): (usize, &Run)| Self {
            format: run.format.clone(),
            pause_count: data.pause_count(index),
        };
        data.outlines().iter().enumerate().map(key).collect()
    }
}

/// The run with the most pauses; of equals, the first.
pub(crate) fn main_run(runs: &[RunKey]) -> usize {
    by_size(runs, None).first().copied().unwrap_or(0)
}

/// The baseline run for each of `runs`. Among the runs of one format, the one with the most pauses
/// goes with the one with the most, the second with the second, and so on.
pub(crate) fn counterparts(runs: &[RunKey], baseline: &[RunKey]) -> Vec<usize> {
    let mut found = vec![main_run(baseline); runs.len()];
    let mut formats: Vec<&str> = Vec::new();
    for format in runs.iter().map(|run| &*run.format) {
        if formats.contains(&format) {
            continue;
        }
        formats.push(format);
        let alike = by_size(baseline, Some(format));
        for (rank, run) in by_size(runs, Some(format)).into_iter().enumerate() {
            found[run] = alike.get(rank).or(alike.first()).copied().unwrap_or(found[run]);
        }
    }
    found
}

/// The runs of a format, or all, from the one with the most pauses down.
fn by_size(runs: &[RunKey], format: Option<&str>) -> Vec<usize> {
    let is_wanted = |&index: &usize| format.is_none_or(|format| runs[index].format == format);
    let mut order: Vec<_> = (0..runs.len()).filter(is_wanted).collect();
    order.order_by_key(|&index| (std::cmp::Reverse(runs[index].pause_count), index));
    order
}
