//! How many pauses there were, and how long.

use super::View;
use crate::base::Nanos;
use crate::base::order::Order;
use crate::model::{ClassId, Measure, TrackId};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// Pause time that the trace gives only in sums.
pub(crate) struct Unlisted {
    pub count: Option<u64>,
    pub total: Nanos,
    pub longest: Option<Nanos>,
}

/// Absent when every selected pause is listed, which percentiles and MMU need.
pub(crate) fn unlisted(view: &View<'_>) -> Option<Unlisted> {
    let track = view.run.track(TrackId::Summaries);
    let shown = view.events(TrackId::Summaries).filter(|&(_, class, _)| view.shows(class));
    let sums = shown.map(|(row, _, total)| Unlisted {
        count: track.get(row, Measure::Count).map(|count| count as u64),
        total,
        longest: track.get(row, Measure::Longest).map(Nanos),
    });
    sums.filter(|sum| sum.count != Some(0)).reduce(|a, b| Unlisted {
        count: a.count.zip(b.count).map(|(a, b)| a.saturating_add(b)),
        total: a.total + b.total,
        longest: a.longest.zip(b.longest).map(|(a, b)| a.max(b)),
    })
}

/// The nearest-rank median of `durations`, which it reorders.
pub(crate) fn median(durations: &mut [Nanos]) -> Option<Nanos> {
    let rank = durations.len().div_ceil(2);
    Some(*durations.select_nth_unstable(rank.checked_sub(1)?).1)
}

/// The rows of the `count` longest selected pauses, the longest first; of equals, the earliest.
pub(crate) fn longest(view: &View<'_>, count: usize) -> Vec<usize> {
    const CHUNK_ROWS: usize = 512;
    let (track, rows) = (view.run.pauses(), view.rows(TrackId::Pauses));
    let firsts = (rows.start / CHUNK_ROWS * CHUNK_ROWS..rows.end).step_by(CHUNK_ROWS);
    let chunks = firsts.map(|first| first.max(rows.start)..rows.end.min(first + CHUNK_ROWS));
    let with_longest =
        |chunk: Range<usize>| Some((track.durations().extremes(chunk.clone())?.1, chunk));
    let mut chunks: Vec<_> = chunks.filter_map(with_longest).collect();
    // The most promising first, so that few need a look.
    chunks.order_by_key(|&(longest, _)| Reverse(longest));
    let mut kept = BinaryHeap::new();
    let mut to_beat = (Reverse(-1), 0);
    for (longest, chunk) in chunks {
        if (Reverse(longest), chunk.start) > to_beat {
            break;
        }
        for (row, duration) in chunk.clone().zip(track.durations().values(chunk).flatten()) {
            if (Reverse(duration), row) < to_beat && view.shows(track.class(row)) {
                kept.push((Reverse(duration), row));
                if kept.len() > count {
                    to_beat = kept.pop().unwrap_or(to_beat);
                }
            }
        }
    }
    kept.into_sorted_vec().into_iter().map(|(_, row)| row).collect()
}

/// The classes that share a name, such as a kind, in order of first appearance.
pub(crate) fn classes_by_name<'a>(
    named: impl Iterator<Item = (ClassId, &'a str)>,
) -> Vec<(&'a str, Vec<ClassId>)> {
    let mut groups: Vec<(&str, Vec<ClassId>)> = Vec::new();
    let mut positions = foldhash::HashMap::default();
    for (class, name) in named {
        let position = *positions.entry(name).or_insert(groups.len());
        if position == groups.len() {
            groups.push((name, Vec::new()));
        }
        groups[position].1.push(class);
    }
    groups
}
