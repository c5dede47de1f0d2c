//! The flags and facts that differ between two runs.

use super::profile::bounded;
use crate::base::units;
use crate::model::Setting;
use crate::report::RunReport;
use serde::{Deserialize, Serialize};

const MOST_SETTINGS: usize = 500;
const COLLECTOR: &str = "Collector";
const VERSION: &str = "Version";
const HEAP_LIMIT: &str = "Heap limit";
/// Read from the whole trace, so a run that lacks one may still have had it.
const FACTS: [&str; 3] = [COLLECTOR, VERSION, HEAP_LIMIT];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SettingChange {
    pub name: String,
    /// Absent in the run that does not have it.
    pub baseline: Option<String>,
    pub current: Option<String>,
    pub private: bool,
}

/// Each name once, the values of a repeated flag joined.
pub(super) fn of(report: &RunReport) -> Vec<Setting> {
    let limit = report.heap.heap.as_ref().and_then(|heap| heap.max_bytes);
    let limit = limit.map(|bytes| units::bytes(bytes as f64));
    let facts = FACTS.into_iter().zip([&report.collector, &report.runtime_version, &limit]);
    let fact = |(name, value): (&str, &Option<String>)| {
        Some(Setting::new(name, &bounded(value.as_ref()?), false))
    };
    let mut settings: Vec<_> = facts.filter_map(fact).collect();
    let listed = report.settings.iter().filter(|setting| !setting.is_incidental);
    for setting in listed.take(MOST_SETTINGS) {
        let (name, value) = (bounded(&setting.name), bounded(&setting.value));
        match settings.iter_mut().find(|known| known.name == name) {
            Some(known) => {
                known.value = format!("{} {value}", known.value).trim().to_owned();
                known.private |= setting.private;
            }
            None => settings.push(Setting::new(&name, &value, setting.private)),
        }
    }
    settings
}

/// Whether the trace lists flags or settings at all.
pub(super) fn are_listed(settings: &[Setting]) -> bool {
    settings.iter().any(|setting| !is_fact(setting))
}

fn is_fact(setting: &Setting) -> bool {
    FACTS.contains(&&*setting.name)
}

pub(super) fn differences(baseline: &[Setting], current: &[Setting]) -> Vec<SettingChange> {
    let only_current = current.iter().filter(|setting| find(baseline, &setting.name).is_none());
    let change = |setting: &Setting| {
        let sides = [baseline, current].map(|settings| find(settings, &setting.name));
        // That a run lacks a setting means something only if it lists others of the same kind.
        let is_alike = |other: &Setting| !is_fact(other) && other.private == setting.private;
        let differs = match sides {
            [Some(before), Some(after)] => before.value != after.value,
            _ if is_fact(setting) => false,
            _ => [baseline, current].iter().all(|settings| settings.iter().any(is_alike)),
        };
        let private = sides.iter().flatten().any(|side| side.private);
        let [baseline, current] = sides.map(|side| side.map(|side| side.value.clone()));
        differs.then(|| SettingChange { name: setting.name.clone(), baseline, current, private })
    };
    baseline.iter().chain(only_current).filter_map(change).collect()
}

fn find<'a>(settings: &'a [Setting], name: &str) -> Option<&'a Setting> {
    settings.iter().find(|setting| setting.name == name)
}
