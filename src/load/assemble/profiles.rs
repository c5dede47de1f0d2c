//! Gives the last of several heap profiles of one process its growth since the first.

use crate::base::order::Order;
use crate::import::{FORMATS, Folders};
use crate::model::{Run, Runtime, Source, Topic};

/// Where a process was restarted between them, this many of the earliest are tried.
const BASELINES: usize = 8;

/// A snapshot of what is live, and no course over time.
fn is_profile(run: &Run) -> bool {
    let profile = run.allocations.as_ref();
    run.clock.span.is_none()
        && run.runtime != Runtime::Custom
        && profile.is_some_and(|it| it.figures.live_bytes.is_some())
}

fn program(run: &Run) -> Option<&str> {
    run.metadata.option(&["command"])?.split(' ').next()
}

pub(super) fn measure_growth(runs: &mut [Run], folders: &Folders<'_>) {
    for format in FORMATS.iter().filter(|_| !folders.keeps_files_apart) {
        let profiles =
            runs.iter().enumerate().filter(|(_, it)| it.format == format.id && is_profile(it));
        let profiles: Vec<(usize, Source)> =
            profiles.map(|(index, run)| (index, run.origin)).collect();
        for mut series in folders.apart(profiles, |&(_, origin)| origin) {
            series.order_by_key(|&(index, _)| runs[index].allocations.as_ref()?.taken_at);
            if let [earlier @ .., (last, _)] = &series[..]
                && !earlier.is_empty()
            {
                let note = compare(runs, earlier, *last);
                runs[*last].note(Topic::Allocations, &note);
            }
        }
    }
}

/// Says what became of it.
fn compare(runs: &mut [Run], earlier: &[(usize, Source)], last: usize) -> String {
    for &(first, _) in earlier.iter().take(BASELINES) {
        if let Ok([before, after]) = runs.get_disjoint_mut([first, last])
            && program(before) == program(after)
            && let (Some(before), Some(after)) = (&before.allocations, &mut after.allocations)
            && after.measure_growth(before).is_some()
        {
            let guess = match after.taken_at {
                Some(_) => "",
                None => {
                    ", which is taken for an earlier profile of the same program because its file comes first"
                }
            };
            return format!("Growth is since run {}{guess}.", first + 1);
        }
    }
    "The other profiles are not of this process, so there is no growth to show. A comparison takes any two.".to_owned()
}
