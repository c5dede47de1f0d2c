//! The baseline. It stays in the session that read it, which cuts it by the selection of the one on
//! screen, and hands its profile over as text.

use super::{Answer, Session};
use crate::analysis::View;
use crate::base::{Interval, json, units};
use crate::compare::{Comparison, ComparisonReport, Profile, RunKey, counterparts, run_name};
use crate::share::PageView;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;

#[derive(Default)]
pub(super) enum Comparing {
    #[default]
    Nothing,
    Baseline(Box<Baseline>),
    /// With what came in a link or a saved report, without the baseline's rows.
    Received,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Baseline {
    /// Absent when the range holds nothing of it.
    profile: Option<Profile>,
    names: Vec<String>,
    run: usize,
    remark: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct BaselineRequest {
    view: PageView,
    /// The format and the count of pauses of each run on screen, and which of them is open.
    runs: Vec<(String, usize)>,
    run: usize,
    /// The baseline's run, in place of the one most like that.
    chosen: Option<usize>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Against {
    Nothing,
    Received,
    Baseline(String),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Compared<'a> {
    report: Option<ComparisonReport>,
    /// Why the baseline is not cut as the run is.
    remark: Option<&'a str>,
    /// Empty when the comparison was received.
    baseline_runs: &'a [String],
    baseline_run: Option<usize>,
}

impl Session {
    /// This trace as a baseline, for `compare_with` of another session.
    pub(super) fn to_baseline(&self, asked: BaselineRequest) -> Answer<String> {
        let (data, options) = (&self.trace.data, asked.view.options());
        let keys =
            asked.runs.into_iter().map(|(format, pause_count)| RunKey { format, pause_count });
        let alike = counterparts(&keys.collect::<Vec<_>>(), &RunKey::of_each(data));
        let run =
            asked.chosen.filter(|&run| run < data.run_count()).or(alike.get(asked.run).copied());
        let run = run.ok_or("there is no such run")?;
        let view = View::new(&data.outlines()[run], &options.selection);
        let is_cut = options.selection.from_ms.or(options.selection.to_ms).is_some();
        let is_outside = |(range, whole): &(Interval, Interval)| {
            range.start > whole.end || range.end <= whole.start
        };
        let outside = view
            .range
            .zip(view.run.clock.span)
            .filter(|it| data.whole().is_some() && is_outside(it));
        let remark = match outside {
            Some((_, whole)) => {
                let [start, end] = [whole.start, whole.end].map(|it| units::duration(it.millis()));
                Some(format!("The range holds nothing of the baseline, which runs from {start} to {end} of uptime."))
            }
            None if is_cut && (view.range.is_none() || data.whole().is_none()) => {
                Some("The range cannot cut the baseline, which has no timestamps or is a shortened report.".to_owned())
            }
            None => None,
        };
        let profile = outside.is_none().then(|| {
            Profile::of_run(data, run, &options.selection, &data.run_report(run, &options))
        });
        let names = (0..data.run_count()).map(|run| run_name(data, run)).collect();
        Ok(json::to_compact(&Baseline { profile, names, run, remark }))
    }

    pub(super) fn compare_with(&mut self, against: Against) -> Answer<()> {
        self.comparing = match against {
            Against::Nothing => Comparing::Nothing,
            Against::Received => Comparing::Received,
            Against::Baseline(text) => {
                Comparing::Baseline(serde_json::from_slice(text.as_bytes())?)
            }
        };
        self.selected.iter_mut().for_each(|it| it.comparison = OnceCell::new());
        Ok(())
    }

    pub(super) fn comparison(&self, view: PageView) -> Answer<Compared<'_>> {
        let baseline = if let Comparing::Baseline(it) = &self.comparing { Some(it) } else { None };
        Ok(Compared {
            report: self.current_comparison().map(|it| it.clone().named(view.run_names()).report()),
            remark: baseline.and_then(|it| it.remark.as_deref()),
            baseline_runs: baseline.map_or(&[], |it| &it.names),
            baseline_run: baseline.map(|it| it.run),
        })
    }

    pub(super) fn current_comparison(&self) -> Option<&Comparison> {
        let (baseline, selected) = match &self.comparing {
            Comparing::Nothing => return None,
            Comparing::Received => return self.trace.comparison(),
            Comparing::Baseline(baseline) => {
                baseline.profile.as_ref().zip(self.selected.as_ref())?
            }
        };
        Some(selected.comparison.get_or_init(|| {
            let (data, selection) = (&self.trace.data, &selected.options.selection);
            Comparison::of(
                baseline,
                &Profile::of_run(data, selected.run, selection, &selected.report),
            )
        }))
    }
}
