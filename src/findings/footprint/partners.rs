//! Pairs each run of NMT reports with the GC log of its process, for all runs at once.

use super::inputs::{Malloc, is_gc_log, is_native, last_malloc};
use crate::model::Run;
use foldhash::HashMap;

#[derive(Default)]
pub(crate) struct Partners {
    /// For each run, the run of the other kind that is most like its process; of equals, the last.
    likest: Vec<Option<usize>>,
    pub(super) has_gc_log: bool,
    pub(super) last_native: Option<usize>,
    pub(super) last_malloc: Option<Malloc>,
}

/// What a run is filed under for its source, its host or its pid.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    Known(&'a str),
    Unknown,
    Any,
}

impl Partners {
    pub fn of(runs: &[Run]) -> Self {
        let Some(last_native) = runs.iter().rposition(is_native) else { return Self::default() };
        let paired = |run: &Run| (is_native(run) || is_gc_log(run)).then(|| is_native(run));
        let mut last = HashMap::default();
        for (index, run) in runs.iter().enumerate() {
            let Some(kind) = paired(run) else { continue };
            let filed = |name| [Key::Any, Option::map_or(name, Key::Unknown, Key::Known)];
            last.extend(combinations(run, filed).map(|keys| ((kind, keys), index)));
        }
        let likest = |run: &Run| {
            let other = !paired(run)?;
            let fitting =
                |name| Option::map_or(name, [Key::Any; 2], |it| [Key::Known(it), Key::Unknown]);
            let likeness =
                |keys: [Key; 3]| keys.iter().filter(|it| matches!(it, Key::Known(_))).count();
            let found = combinations(run, fitting)
                .filter_map(|keys| Some((likeness(keys), *last.get(&(other, keys))?)));
            found.max().map(|(_, index)| index)
        };
        Self {
            likest: runs.iter().map(likest).collect(),
            has_gc_log: runs.iter().any(is_gc_log),
            last_native: Some(last_native),
            last_malloc: last_malloc(runs),
        }
    }

    /// Only where each is the other's likest.
    pub(super) fn of_run(&self, index: usize) -> Option<usize> {
        self.likest.get(index)?.filter(|&other| self.likest[other] == Some(index))
    }
}

/// The eight ways to take one of two keys for each of the three names.
fn combinations<'a>(
    run: &'a Run,
    keys: impl Fn(Option<&'a str>) -> [Key<'a>; 2],
) -> impl Iterator<Item = [Key<'a>; 3]> {
    let process = &run.process;
    let choices = [&process.source, &process.host, &process.pid].map(|name| keys(name.as_deref()));
    (0..8).map(move |bits| std::array::from_fn(|at| choices[at][bits >> at & 1]))
}
