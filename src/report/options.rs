//! What a report is asked to cover.

use crate::analysis::Selection;
use crate::analysis::requests::RequestOptions;
use serde::{Deserialize, Serialize};

/// Which part of a trace to report on, and at which windows to give the MMU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReportOptions {
    pub(crate) selection: Selection,
    pub(crate) mmu_windows_ms: Vec<f64>,
    /// The longest pause that the user accepts, in place of the runtime's usual goal.
    pub(crate) pause_goal_ms: Option<f64>,
    /// What the process may hold, such as its container's limit.
    pub(crate) limit_bytes: Option<u64>,
    /// What the system says that the process holds.
    pub(crate) resident_bytes: Option<u64>,
    pub(crate) requests: RequestOptions,
}

impl Default for ReportOptions {
    fn default() -> Self {
        Self {
            selection: Selection::default(),
            mmu_windows_ms: vec![10.0, 50.0, 100.0, 1000.0, 10_000.0, 60_000.0],
            pause_goal_ms: None,
            limit_bytes: None,
            resident_bytes: None,
            requests: RequestOptions::default(),
        }
    }
}

impl ReportOptions {
    /// The whole trace, with MMU at the usual windows from 10 ms to a minute.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the MMU at these window lengths, in this order.
    pub fn mmu_windows_ms(mut self, windows: &[f64]) -> Self {
        self.mmu_windows_ms = windows.to_vec();
        self
    }

    /// Judges pauses against this goal, in place of the logged one or the runtime's usual one.
    pub fn pause_goal_ms(mut self, goal: f64) -> Self {
        self.pause_goal_ms = Some(goal);
        self
    }

    /// Keeps the pauses that start in `[from, to)`, whole; every figure follows.
    pub fn range_ms(mut self, from: Option<f64>, to: Option<f64>) -> Self {
        (self.selection.from_ms, self.selection.to_ms) = (from, to);
        self
    }
}
