//! Tags as bars, the largest first: their sizes in one snapshot, or how they changed.

use super::{COLORS, Palette, exact_bytes, largest_first, swatch, tip_text};
use crate::base::units;
use crate::chart::axis::Unit;
use crate::chart::bars::{self, Bar};
use crate::chart::canvas::Canvas;
use crate::chart::tip::Tip;
use crate::model::native::NativeSize;
use crate::report::native::{NativeSection, SnapshotReport, TagGrowth};

/// The last of them stands for all the smaller tags.
const MOST_BARS: usize = 11;

fn height(bars: usize) -> i32 {
    bars::height(bars.min(MOST_BARS))
}

/// The same for every snapshot, so that the page holds still while one is picked.
pub(super) fn sizes_height(section: &NativeSection) -> i32 {
    height(section.native.iter().map(|snapshot| snapshot.tags.len()).max().unwrap_or(0))
}

pub(super) fn growth_height(section: &NativeSection) -> i32 {
    match section.native.len() {
        ..3 => height(section.native_growth.iter().filter(|tag| tag.growth_bytes != 0).count()),
        _ => sizes_height(section),
    }
}

pub(super) fn draw_sizes(
    canvas: &mut Canvas<'_>,
    snapshot: &SnapshotReport,
    palette: &Palette<'_>,
    is_reserved: bool,
) {
    let bytes =
        |size: NativeSize| if is_reserved { size.reserved_bytes } else { size.committed_bytes };
    let values = snapshot.tags.iter().map(|tag| (tag.name.as_str(), bytes(tag.size) as f64));
    let whole = snapshot.total.map(bytes).filter(|&whole| whole > 0);
    let explain = |tip: Tip, name: Option<&str>, value: f64| {
        let size = snapshot.tags.iter().find(|tag| Some(&*tag.name) == name).map(|tag| tag.size);
        let change = size.and_then(|size| size.committed_change_bytes).filter(|_| !is_reserved);
        let label = if is_reserved { "Reserved" } else { "Committed" };
        tip.row(label, exact_bytes(size.map_or(value as u64, bytes)))
            .row("Share", whole.map(|whole| units::percent(value / whole as f64)))
            .row("Since the baseline", change.map(|change| signed(change as f64)))
    };
    let empty = "No tag holds memory in this snapshot";
    Ranking { format: units::bytes, explain: &explain, empty }.draw(
        canvas,
        palette,
        values.collect(),
    );
}

pub(super) fn draw_growth(canvas: &mut Canvas<'_>, growth: &[TagGrowth], palette: &Palette<'_>) {
    let values = growth.iter().map(|tag| (tag.name.as_str(), tag.growth_bytes as f64));
    let explain = |tip: Tip, name: Option<&str>, value: f64| {
        let tag = growth.iter().find(|tag| Some(&*tag.name) == name);
        tip.row(if value < 0.0 { "Shrank by" } else { "Grew by" }, exact_bytes(value.abs() as u64))
            .row("From", tag.map(|tag| exact_bytes(tag.first_bytes)))
            .row("To", tag.map(|tag| exact_bytes(tag.last_bytes)))
    };
    let empty =
        if growth.is_empty() { "Growth takes two whole snapshots" } else { "No tag changed" };
    Ranking { format: signed, explain: &explain, empty }.draw(canvas, palette, values.collect());
}

fn signed(bytes: f64) -> String {
    format!("{}{}", if bytes > 0.0 { "+" } else { "" }, units::bytes(bytes))
}

/// Adds rows to the tip of a tag, or of the smaller tags together, given its value.
type Explain<'a> = &'a dyn Fn(Tip, Option<&str>, f64) -> Tip;

struct Ranking<'a> {
    format: fn(f64) -> String,
    explain: Explain<'a>,
    /// What to say when there is no bar.
    empty: &'a str,
}

impl Ranking<'_> {
    fn draw(&self, canvas: &mut Canvas<'_>, palette: &Palette<'_>, mut values: Vec<(&str, f64)>) {
        values.retain(|&(_, value)| value != 0.0);
        if values.is_empty() {
            return canvas.placeholder(canvas.bounds(), self.empty);
        }
        let shown = palette.add_legend(canvas, &mut values.iter().map(|&(name, _)| name));
        values.retain(|&(name, _)| shown[palette.layer(name)]);
        let (tags, smaller) = ranked(values);
        let rest = format!("{} more", units::count(smaller.len() as u64));
        let rest_bar = (None, smaller.iter().map(|&(_, value)| value).sum());
        let bars: Vec<_> = (tags.iter().map(|&(name, value)| (Some(name), value)))
            .chain((!smaller.is_empty()).then_some(rest_bar))
            .collect();

        let drawn = bars.iter().map(|&(tag, value)| Bar {
            name: tag.unwrap_or(&rest),
            value,
            label: (self.format)(value),
            color: canvas.theme.of(swatch(tag.map_or(COLORS, |tag| palette.layer(tag)))),
        });
        let drawn: Vec<_> = drawn.collect();
        bars::draw(canvas, Unit::Bytes, &drawn, &|position| {
            let (tag, value) = bars[position];
            (self.explain)(Tip::new(tip_text(drawn[position].name)), tag, value)
        });
    }
}

type Values<'a> = Vec<(&'a str, f64)>;

/// The tags that get a bar, from most growth to most shrinking, and the smaller ones that do not.
fn ranked(values: Values<'_>) -> (Values<'_>, Values<'_>) {
    let mut values = largest_first(values);
    let smaller =
        values.split_off(if values.len() > MOST_BARS { MOST_BARS - 1 } else { values.len() });
    let (mut tags, shrinking): (Values<'_>, Values<'_>) =
        values.iter().partition(|tag| tag.1 > 0.0);
    tags.extend(shrinking.iter().rev());
    (tags, smaller)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_that_shrank_much_keeps_its_bar_and_comes_last() {
        let values = (1..=12).map(|size| ("grew", f64::from(size))).chain([("shrank", -50.0)]);
        let (tags, smaller) = ranked(values.collect());
        assert_eq!((tags.len(), tags[0], tags[9]), (10, ("grew", 12.0), ("shrank", -50.0)));
        assert_eq!(smaller, [("grew", 3.0), ("grew", 2.0), ("grew", 1.0)]);
    }
}
