//! The baseline: its profiles leave the session that read it as text, and enter the one on screen.

use super::{Reply, Session, reply};
use crate::compare::{Comparison, ComparisonReport, Profile, RunKey, by_size, counterpart};
use crate::report::ReportOptions;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

/// Of a baseline with more runs, those with the most pauses are kept.
const MOST_RUNS: usize = 32;

#[derive(Default)]
pub(super) enum Comparing {
    #[default]
    Nothing,
    Baseline {
        baseline: Baseline,
        /// The user's choice among its runs.
        chosen: Option<usize>,
    },
    /// It came in a link or a saved report, without the baseline's profile.
    Received(Box<Comparison>),
}

/// A key and a profile for each run.
#[derive(Serialize, Deserialize)]
pub(super) struct Baseline {
    keys: Vec<RunKey>,
    profiles: Vec<Profile>,
}

#[derive(Serialize)]
struct Shown<'a> {
    report: ComparisonReport,
    /// Empty when the comparison was received.
    baseline_runs: Vec<&'a str>,
    baseline_run: Option<usize>,
}

#[wasm_bindgen]
impl Session {
    /// This trace as a baseline, for `set_baseline` of another session.
    pub fn to_baseline(&self) -> Result<String, JsError> {
        let (keys, options) = (RunKey::of_each(&self.trace.data), ReportOptions::new());
        let mut is_kept = vec![false; keys.len()];
        by_size(&keys, None).into_iter().take(MOST_RUNS).for_each(|run| is_kept[run] = true);
        let kept = keys.into_iter().enumerate().filter(|&(run, _)| is_kept[run]);
        let (keys, profiles) = kept
            .map(|(run, key)| {
                let report = self.trace.data.run_report(run, &options);
                (key, Profile::of_run(&self.trace.data, run, &options.selection, &report))
            })
            .unzip();
        Ok(serde_json::to_string(&Baseline { keys, profiles })?)
    }

    /// Without an argument, ends the comparison.
    pub fn set_baseline(&mut self, baseline: Option<String>) -> Result<(), JsError> {
        self.comparing = match baseline {
            Some(text) => Comparing::Baseline {
                baseline: serde_json::from_slice(text.as_bytes())?,
                chosen: None,
            },
            None => Comparing::Nothing,
        };
        Ok(())
    }

    /// Compares with this run of the baseline, in place of the one most like the selected run.
    pub fn choose_baseline_run(&mut self, run: usize) {
        if let Comparing::Baseline { chosen, .. } = &mut self.comparing {
            *chosen = Some(run);
        }
    }

    /// Whether there is a baseline, or a comparison that was received.
    pub fn is_comparing(&self) -> bool {
        !matches!(self.comparing, Comparing::Nothing)
    }

    /// The selection against the baseline, or null.
    pub fn comparison(&self) -> Reply {
        let baseline = self.baseline_run();
        let profiles = baseline.iter().flat_map(|(baseline, _)| &baseline.profiles);
        reply(&self.current_comparison().map(|comparison| Shown {
            report: comparison.report(),
            baseline_runs: profiles.map(Profile::name).collect(),
            baseline_run: baseline.map(|(_, run)| run),
        }))
    }
}

impl Session {
    pub(super) fn current_comparison(&self) -> Option<Comparison> {
        if let Comparing::Received(comparison) = &self.comparing {
            return Some(Comparison::clone(comparison));
        }
        let ((baseline, run), selected) = self.baseline_run().zip(self.selected.as_ref())?;
        let selection = &selected.options.selection;
        let current = Profile::of_run(&self.trace.data, selected.run, selection, &selected.report);
        Some(Comparison::of(baseline.profiles.get(run)?, &current))
    }

    fn baseline_run(&self) -> Option<(&Baseline, usize)> {
        let Comparing::Baseline { baseline, chosen } = &self.comparing else { return None };
        let run = self.selected.as_ref()?.run;
        Some((
            baseline,
            chosen.unwrap_or_else(|| {
                counterpart(&RunKey::of_each(&self.trace.data), run, &baseline.keys)
            }),
        ))
    }
}
