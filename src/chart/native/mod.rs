//! Native memory: by tag over snapshots, by tag in one snapshot, its growth, and memory files.
//!
//! Reserved memory is often a thousand times the committed, so the two never share an axis.

mod map;
mod ranked;
mod series;

use super::canvas::{Canvas, fitted};
use super::style::Swatch;
use super::{Scene, Style};
use crate::base::order::Order;
use crate::base::units;
use crate::model::allocations::Frame;
use crate::report::native::NativeSection;
use serde::Deserialize;

/// Tags past these share one grey.
const COLORS: usize = 7;
const OTHER_TAGS: &str = "The rest";

/// A snapshot is given by its index in the report.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Options {
    Series(usize),
    Committed(usize),
    Reserved(usize),
    /// From one to another, or since the baseline of a diff.
    Growth(Option<usize>, usize),
    Map(map::Options),
}

pub(super) fn height(scene: &Scene<'_>, options: &Options, _style: &Style) -> i32 {
    let section = &scene.report.native;
    match options {
        Options::Series(_) => 280,
        Options::Committed(_) | Options::Reserved(_) => ranked::sizes_height(section),
        Options::Growth(..) => ranked::growth_height(section),
        Options::Map(options) => map::height(scene, options),
    }
}

#[inline(never)]
pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>, options: &Options) {
    let section = &scene.report.native;
    if section.native.is_empty() {
        return canvas.placeholder(canvas.bounds(), "No snapshot is in this range");
    }
    let palette = Palette::of(section);
    match options {
        Options::Series(chosen) => series::draw(canvas, &section.native, &palette, *chosen),
        Options::Committed(index) | Options::Reserved(index) => {
            let Some(snapshot) = section.native.get(*index) else { return };
            let is_reserved = matches!(options, Options::Reserved(_));
            ranked::draw_sizes(canvas, snapshot, &palette, is_reserved);
        }
        Options::Growth(first, last) => {
            ranked::draw_growth(canvas, &section.growth_between(*first, *last), &palette)
        }
        Options::Map(options) => map::draw(canvas, scene, &palette, options),
    }
}

/// The colour that a tag has in these charts. Absent for one of the grey rest.
pub(super) fn tag_swatches(section: &NativeSection) -> impl Fn(&str) -> Option<Swatch> {
    let palette = Palette::of(section);
    move |tag| Some(swatch(palette.layer(tag))).filter(|&it| it != Swatch::Rest)
}

/// The tags that have a colour of their own, the same in every chart. A tag's layer is its place
/// among them, and `COLORS` for all others.
struct Palette<'a>(Vec<&'a str>);

/// Something for each layer.
type Layers<T> = [T; COLORS + 1];

impl<'a> Palette<'a> {
    /// The tags that commit most; a leak may still be small, so the two that grew most get in too.
    fn of(section: &'a NativeSection) -> Self {
        /// Enough snapshots to rank the tags by.
        const SAMPLE: usize = 32;
        let stride = section.native.len().div_ceil(SAMPLE).max(1);
        let tags = section.native.iter().rev().step_by(stride).flat_map(|snapshot| &snapshot.tags);
        let sizes = tags.map(|tag| (tag.name.as_str(), tag.size.committed_bytes as f64));
        let growing = section.native_growth.iter().take(2).filter(|tag| tag.growth_bytes > 0);
        let mut wanted: Vec<_> = growing.map(|tag| tag.name.as_str()).collect();
        let mut names = Vec::new();
        for (name, _) in largest_first(sizes.collect()) {
            let is_wanted = wanted.contains(&name);
            if (is_wanted || names.len() + wanted.len() < COLORS) && !names.contains(&name) {
                wanted.retain(|other| *other != name);
                names.push(name);
            }
        }
        Self(names)
    }

    fn layer(&self, tag: &str) -> usize {
        self.0.iter().position(|name| *name == tag).unwrap_or(COLORS)
    }

    fn name(&self, layer: usize) -> &'a str {
        self.0.get(layer).copied().unwrap_or(OTHER_TAGS)
    }

    /// Adds the layers of these tags to the legend, and says which layers to draw.
    fn add_legend(
        &self,
        canvas: &mut Canvas<'_>,
        tags: &mut dyn Iterator<Item = &str>,
    ) -> Layers<bool> {
        let mut used = Layers::<bool>::default();
        tags.for_each(|tag| used[self.layer(tag)] = true);
        std::array::from_fn(|layer| {
            !used[layer] || canvas.series(self.name(layer), canvas.theme.of(swatch(layer)))
        })
    }
}

fn swatch(layer: usize) -> Swatch {
    if layer < COLORS { Swatch::Series(layer) } else { Swatch::Rest }
}

/// By size, whether above or below zero.
fn largest_first(mut values: Vec<(&str, f64)>) -> Vec<(&str, f64)> {
    values.order_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    values
}

/// `1.5 KiB (1,536 B)`.
pub(super) fn exact_bytes(bytes: u64) -> String {
    let rounded = units::bytes(bytes as f64);
    if bytes < 1024 { rounded } else { format!("{rounded} ({} B)", units::count(bytes)) }
}

/// Cut to a few lines of a tooltip, since the name of a template's instance can fill a page.
pub(super) fn tip_text(text: &str) -> String {
    fitted(text, 1200).unwrap_or_default()
}

/// The innermost frames, for a tooltip.
pub(super) fn stack_lines<'a>(mut frames: impl Iterator<Item = &'a Frame>) -> Vec<String> {
    let mut lines: Vec<_> = frames.by_ref().take(8).map(|it| tip_text(&it.to_string())).collect();
    lines.extend(frames.next().map(|_| "…".to_owned()));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::native::NativeSize;
    use crate::report::native::{SnapshotReport, TagGrowth, TagReport};

    #[test]
    fn a_small_tag_that_grows_keeps_a_colour() {
        let tag = |(name, committed_bytes): (char, u64)| TagReport {
            name: name.into(),
            size: NativeSize { committed_bytes, ..NativeSize::default() },
        };
        let tags = ('a'..='j').zip(1..).map(tag).collect();
        let section = NativeSection {
            native: vec![SnapshotReport { tags, ..SnapshotReport::default() }; 2],
            native_growth: vec![TagGrowth { name: "a".into(), growth_bytes: 1, ..<_>::default() }],
            ..NativeSection::default()
        };
        assert_eq!(Palette::of(&section).0, ["j", "i", "h", "g", "f", "e", "a"]);
    }
}
