//! The replicas among the runs of one load.

use super::outliers::FEWEST_PEERS;
use super::{Fleet, FleetReport, Replica};
use crate::analysis::{Selection, View};
use crate::base::paths::{before_rotation, folder_of};
use crate::dataset::Dataset;
use crate::model::Run;
use crate::report::ReportOptions;
use foldhash::{HashMap, HashSet};

/// Each with its run, of which `selections` has one item for each.
pub(crate) fn replicas_of(data: &Dataset, selections: Vec<Selection>) -> Vec<(usize, Replica)> {
    let (partners, logs, mut replicas) = (data.partners(), Logs::of(data), Vec::new());
    let runs = data.whole().unwrap_or_default();
    for (index, (run, selection)) in runs.iter().zip(selections).enumerate() {
        let options = ReportOptions { selection, ..ReportOptions::new().mmu_windows_ms(&[]) };
        // Requests do not say which replica served them.
        let report = data.run_report_beside(&[], &partners, index, &options);
        let Some(replica) = Replica::of(&View::new(run, &options.selection), report) else {
            continue;
        };
        let at = |path: &str| (index, Replica { path: path.to_owned(), ..replica.clone() });
        replicas.extend(logs.paths(run).into_iter().map(at));
    }
    replicas
}

impl FleetReport {
    /// Absent unless some runtime has enough logs or hosts to tell an outlier among.
    pub fn of(data: &Dataset) -> Option<Self> {
        let (runs, logs) = (data.whole()?, Logs::of(data));
        let mut places: HashMap<_, HashSet<_>> = HashMap::default();
        for run in runs.iter().filter(|run| run.records_pauses) {
            let own = logs.paths(run).into_iter().map(|path| (log_of(path), &run.process.host));
            places.entry(run.runtime.name()).or_default().extend(own);
        }
        places.values().find(|it| it.len() >= FEWEST_PEERS)?;
        let (runs, replicas): (Vec<_>, Vec<_>) =
            replicas_of(data, vec![Selection::default(); runs.len()]).into_iter().unzip();
        let fleet = Fleet::of(replicas);
        let mut report = fleet.report();
        report
            .rows
            .iter_mut()
            .zip(&fleet.members)
            .for_each(|(row, it)| row.run = Some(runs[it.index]));
        Some(report).filter(|it| it.compared_count > 0)
    }
}

/// A load reads identical files once. Those of other logs are replicas all the same, as they would
/// be if each log were read by itself.
struct Logs<'a> {
    data: &'a Dataset,
    copies: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Logs<'a> {
    fn of(data: &'a Dataset) -> Self {
        let mut copies: HashMap<_, Vec<_>> = HashMap::default();
        data.repeats
            .iter()
            .for_each(|(copy, first)| copies.entry(&**first).or_default().push(&**copy));
        Self { data, copies }
    }

    /// The run's first file, in each log that has it.
    fn paths(&self, run: &Run) -> Vec<&'a str> {
        let own = self.data.files.get(run.origin.file.0 as usize).map_or("", |it| &it.name);
        let copies = self.copies.get(own).into_iter().flatten().copied();
        let mut seen = HashSet::default();
        std::iter::once(own).chain(copies).filter(|path| seen.insert(log_of(path))).collect()
    }
}

fn log_of(path: &str) -> (&str, &str) {
    let folder = folder_of(path);
    (folder, before_rotation(&path[folder.len()..]))
}
