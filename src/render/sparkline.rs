//! The heap and the pauses over time, in a line of text each.

use crate::analysis::{View, heap, pauses};
use crate::base::{Interval, Nanos, units};
use crate::model::{Measure, TrackId};

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// Each column is an equal stretch of time, and shows the greatest value in it. Bars rise from zero.
pub(super) struct Sparkline {
    pub title: &'static str,
    pub bars: String,
    /// What a full bar stands for.
    pub top: String,
}

/// Nothing for a run without a clock.
pub(super) fn of(view: &View<'_>, columns: usize) -> Vec<Sparkline> {
    let Some(span) = view.span().filter(|span| span.end > span.start) else { return Vec::new() };
    let ruler = Ruler { span, columns };
    let title = if pauses::unlisted(view).is_some() { "Listed pauses" } else { "Pauses" };
    let lines = [
        draw("Heap after GC", &occupancy(view, &ruler), units::bytes),
        draw(title, &longest_pauses(view, &ruler), |nanos| units::duration(nanos / 1e6)),
    ];
    lines.into_iter().flatten().collect()
}

struct Ruler {
    span: Interval,
    columns: usize,
}

impl Ruler {
    fn column(&self, at: Nanos) -> usize {
        let share = (at - self.span.start).0 as f64 / self.span.length().0 as f64;
        ((share * self.columns as f64) as usize).min(self.columns - 1)
    }
}

fn longest_pauses(view: &View<'_>, ruler: &Ruler) -> Vec<Option<i64>> {
    let mut values = vec![None; ruler.columns];
    for pause in view.intervals(TrackId::Pauses).filter(|pause| view.holds(Some(pause.start))) {
        let value = &mut values[ruler.column(pause.start)];
        *value = Some(pause.length().0).max(*value);
    }
    values
}

/// A column without a collection repeats what the last one left, unless no file covers it.
fn occupancy(view: &View<'_>, ruler: &Ruler) -> Vec<Option<i64>> {
    let (mut greatest, mut last) = (vec![None; ruler.columns], vec![None; ruler.columns]);
    for id in heap::TRACKS {
        let (track, rows) = (view.run.track(id), view.rows(id));
        let sizes = track.column(Measure::AFTER).values(rows.clone());
        for (start, bytes) in track.starts().values(rows).zip(sizes).filter_map(|(a, b)| a.zip(b)) {
            let column = ruler.column(Nanos(start));
            greatest[column] = greatest[column].max(Some(bytes));
            last[column] = last[column].max(Some((start, bytes)));
        }
    }
    let gaps = view.run.clock.gaps.iter().filter(|gap| gap.overlap(ruler.span) > Nanos::ZERO);
    let gaps: Vec<_> = gaps.map(|gap| ruler.column(gap.start) + 1..ruler.column(gap.end)).collect();
    let mut left = None;
    for (column, value) in greatest.iter_mut().enumerate() {
        left = last[column]
            .map(|it| it.1)
            .or(left.filter(|_| !gaps.iter().any(|gap| gap.contains(&column))));
        *value = value.or(left);
    }
    greatest
}

fn draw(
    title: &'static str,
    values: &[Option<i64>],
    format: fn(f64) -> String,
) -> Option<Sparkline> {
    let top = (*values.iter().max()?).filter(|&top| top > 0)? as f64;
    let bar = |value: i64| BARS[((8.0 * value as f64 / top).ceil() as usize).clamp(1, 8) - 1];
    let bars = values.iter().map(|value| value.map_or(' ', bar)).collect();
    Some(Sparkline { title, bars, top: format(top) })
}

#[cfg(test)]
mod tests {
    use crate::analysis::{Selection, View};

    #[test]
    fn a_column_shows_its_greatest_value_and_the_heap_holds_between_collections() {
        let mut loader = crate::Loader::new();
        loader.begin_file("gc.log");
        loader.push(b"[0.000s][info][gc] Using Serial\n");
        for (end, after, ms) in
            [("2.110", 20, 10), ("2.580", 10, 80), ("5.540", 80, 40), ("8.000", 40, 1)]
        {
            loader.push(format!("[{end}s][info][gc] GC(0) Pause Young (Allocation Failure) 90M->{after}M(99M) {ms}.000ms\n").as_bytes());
        }
        let (trace, selection) = (loader.finish().unwrap(), Selection::default());
        let lines = super::of(&View::new(&trace.data.outlines()[0], &selection), 8);
        let lines: Vec<_> = lines.iter().map(|it| (it.bars.as_str(), it.top.as_str())).collect();
        assert_eq!(lines, [("  ▂▁▁██▄", "80 MiB"), ("  █  ▄ ▁", "80 ms")]);
    }
}
