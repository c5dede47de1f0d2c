//! The selected pauses in the order of a table's column.

use super::View;
use crate::base::Nanos;
use crate::model::{Class, Measure, TrackId};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Query {
    pub sort: SortKey,
    pub descending: bool,
    /// Only pauses that last from the first of these up to the second.
    pub durations_ms: Option<(f64, f64)>,
    /// Only the slices of this cycle.
    pub cycle: Option<i64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum SortKey {
    #[default]
    Start,
    Duration,
    Kind,
    Cause,
    Before,
    After,
}

pub(crate) struct Listing {
    pub query: Query,
    /// Ascending. 32 bits, since there may be tens of millions.
    rows: Vec<u32>,
}

impl Listing {
    pub fn of(view: &View<'_>, query: Query) -> Self {
        let pauses = view.run.pauses();
        let lengths = query
            .durations_ms
            .map(|(from, to)| Nanos::from_millis_f64(from)..Nanos::from_millis_f64(to));
        let listed = view.events(TrackId::Pauses).filter(|&(row, _, duration)| {
            lengths.as_ref().is_none_or(|lengths| lengths.contains(&duration))
                && query.cycle.is_none_or(|cycle| pauses.get(row, Measure::Cycle) == Some(cycle))
        });
        let mut rows: Vec<_> = listed.map(|(row, ..)| row as u32).collect();
        let mut sort_by = |key: &dyn Fn(usize) -> Option<i64>| {
            rows.sort_by_cached_key(|&row| key(row as usize).unwrap_or(-1));
        };
        let mut sort_by_name = |name: fn(&Class) -> Option<&String>| {
            let classes = view.run.classes.all();
            let mut names: Vec<_> = classes.iter().map(name).collect();
            names.sort();
            let ranks: Vec<_> = classes
                .iter()
                .map(|class| names.partition_point(|&other| other < name(class)))
                .collect();
            sort_by(&|row| Some(ranks[pauses.class(row).index()] as i64));
        };
        match query.sort {
            SortKey::Start => {}
            SortKey::Kind => sort_by_name(|class| Some(&class.kind)),
            SortKey::Cause => sort_by_name(|class| class.cause.as_ref()),
            SortKey::Duration => sort_by(&|row| pauses.durations().get(row)),
            SortKey::Before => sort_by(&|row| pauses.get(row, Measure::BEFORE)),
            SortKey::After => sort_by(&|row| pauses.get(row, Measure::AFTER)),
        }
        Self { query, rows }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Up to `count` rows of the pauses track, from the table's position `first`.
    pub fn rows(&self, first: usize, count: usize) -> impl Iterator<Item = usize> + '_ {
        let place =
            |position| if self.query.descending { self.len() - 1 - position } else { position };
        (first..self.len()).take(count).map(move |position| self.rows[place(position)] as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Selection;
    use crate::testing::run_of_pauses;

    #[test]
    fn lists_the_pauses_of_some_lengths_longest_first() {
        let millis = [3, 9, 1, 5, 10].map(|ms| ms * 1_000_000);
        let run = run_of_pauses(&(0..).step_by(20_000_000).zip(millis).collect::<Vec<_>>());
        let query = Query {
            sort: SortKey::Duration,
            descending: true,
            durations_ms: Some((3.0, 10.0)),
            cycle: None,
        };
        let listing = Listing::of(&View::new(&run, &Selection::default()), query);
        assert_eq!(listing.rows(0, 10).collect::<Vec<_>>(), [1, 3, 0]);
        assert_eq!(listing.rows(2, 10).collect::<Vec<_>>(), [0]);
    }
}
