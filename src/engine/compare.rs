//! The baseline: its profiles leave the session that read it as text, and enter the one on screen.

use super::{Answer, Session};
use crate::base::json;
use crate::compare::{Comparison, ComparisonReport, Profile, RunKey, by_size, counterparts};
use crate::report::ReportOptions;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;

/// Of a baseline with more runs, those with the most pauses are kept.
const MOST_RUNS: usize = 32;

#[derive(Default)]
pub(super) enum Comparing {
    #[default]
    Nothing,
    /// With the user's choice among its runs.
    Baseline(Baseline, Option<usize>),
    /// It came in a link or a saved report, without the baseline's profile.
    Received(Box<Comparison>),
}

/// A key and a profile for each run.
#[derive(Serialize, Deserialize)]
pub(super) struct Baseline(Vec<RunKey>, Vec<Profile>);

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Compared<'a> {
    report: ComparisonReport,
    /// Empty when the comparison was received.
    baseline_runs: Vec<&'a str>,
    baseline_run: Option<usize>,
}

impl Session {
    /// This trace as a baseline, for `set_baseline` of another session.
    pub(super) fn to_baseline(&self, _: ()) -> Answer<String> {
        let (data, options) = (&self.trace.data, ReportOptions::new());
        let keys = RunKey::of_each(data);
        let largest: Vec<_> = by_size(&keys, None).into_iter().take(MOST_RUNS).collect();
        let kept = keys.into_iter().enumerate().filter(|(run, _)| largest.contains(run));
        let profile =
            |run| Profile::of_run(data, run, &options.selection, &data.run_report(run, &options));
        let (keys, profiles) = kept.map(|(run, key)| (key, profile(run))).unzip();
        Ok(json::to_compact(&Baseline(keys, profiles)))
    }

    /// Without one, ends the comparison.
    pub(super) fn set_baseline(&mut self, baseline: Option<String>) -> Answer<()> {
        self.comparing = match baseline {
            Some(text) => Comparing::Baseline(serde_json::from_slice(text.as_bytes())?, None),
            None => Comparing::Nothing,
        };
        self.selected.iter_mut().for_each(|it| it.comparison = OnceCell::new());
        Ok(())
    }

    /// Compares with this run of the baseline, in place of the one most like the selected run.
    pub(super) fn choose_baseline_run(&mut self, run: usize) -> Answer<()> {
        if let Comparing::Baseline(_, chosen) = &mut self.comparing {
            *chosen = Some(run);
        }
        self.selected.iter_mut().for_each(|it| it.comparison = OnceCell::new());
        Ok(())
    }

    pub(super) fn comparison(&self, _: ()) -> Answer<Option<Compared<'_>>> {
        let (profiles, baseline_run) = self.baseline_run().unzip();
        let baseline_runs = profiles.unwrap_or_default().iter().map(Profile::name).collect();
        Ok(self.current_comparison().map(|it| Compared {
            report: it.report(),
            baseline_runs,
            baseline_run,
        }))
    }

    pub(super) fn current_comparison(&self) -> Option<&Comparison> {
        if let Comparing::Received(comparison) = &self.comparing {
            return Some(comparison);
        }
        let ((profiles, run), selected) = self.baseline_run().zip(self.selected.as_ref())?;
        let baseline = profiles.get(run)?;
        Some(selected.comparison.get_or_init(|| {
            let current = Profile::of_run(
                &self.trace.data,
                selected.run,
                &selected.options.selection,
                &selected.report,
            );
            Comparison::of(baseline, &current)
        }))
    }

    fn baseline_run(&self) -> Option<(&[Profile], usize)> {
        let Comparing::Baseline(Baseline(keys, profiles), chosen) = &self.comparing else {
            return None;
        };
        let run = self.selected.as_ref()?.run;
        Some((
            profiles,
            chosen.unwrap_or_else(|| counterparts(&RunKey::of_each(&self.trace.data), keys)[run]),
        ))
    }
}
