//! The flame graph: callers above their callees, each as wide as what was allocated below it.

use super::FlameOptions;
use super::tree::{Call, Flame, Role};
use crate::base::units;
use crate::chart::axis::{Axis, Unit};
use crate::chart::canvas::{Align, Canvas, Rect, text_width};
use crate::chart::native::{stack_lines, tip_text};
use crate::chart::plot::{Plot, RIGHT_MARGIN, X_LABELS};
use crate::chart::style::{Color, Swatch};
use crate::chart::tip::{Target, Tip};
use crate::chart::{Scene, Style};
use crate::model::allocations::StackId;
use std::cmp::Reverse;

const ROW_HEIGHT: i32 = 19;
const MARGIN: i32 = 8;
/// Deeper frames are reached by zooming.
const MOST_ROWS: i32 = 32;
/// The root and the nearest callers stay above the frame that is zoomed to.
const NEAREST_CALLERS: usize = 3;
/// In pixels. Narrower callees are drawn together as one.
const LEAST_WIDTH: f64 = 3.0;
const LABELLED_WIDTH: f64 = 40.0;
/// The rows that are drawn below the last one with a label.
const THIN_ROWS: i32 = 5;

/// A box of the graph, placed in the measure's unit.
struct Cell<'a> {
    row: i32,
    from: f64,
    to: f64,
    /// The frame; for callees that are drawn as one, their caller.
    stack: StackId,
    narrow_callees: &'a [Call],
}

struct Layout<'a> {
    cells: Vec<Cell<'a>>,
    zoom_row: i32,
    /// The last row has callees that are not shown.
    goes_deeper: bool,
}

impl<'a> Layout<'a> {
    /// Goes row by row and never below a narrow frame, so the pixels bound the work.
    fn of(flame: &Flame<'a>, width: i32) -> Self {
        let to = flame.tree.value(flame.zoom) as f64;
        let least = LEAST_WIDTH * to / f64::from((width - MARGIN - RIGHT_MARGIN).max(1));
        let mut above: Vec<_> =
            flame.profile.stacks.outwards(flame.zoom).take(NEAREST_CALLERS + 1).collect();
        above.push(StackId::EMPTY);
        let full = |(&stack, row)| Cell { row, from: 0.0, to, stack, narrow_callees: &[] };
        let cells: Vec<_> = above.iter().rev().zip(0..).map(full).collect();
        let mut next = cells.len() - 1;
        let mut layout = Self { cells, zoom_row: next as i32, goes_deeper: false };
        while let Some(&Cell { row, from, stack, narrow_callees, .. }) = layout.cells.get(next) {
            let callees = if narrow_callees.is_empty() { flame.tree.callees(stack) } else { &[] };
            if row + 1 < MOST_ROWS {
                layout.add_callees(callees, row + 1, from, least);
            } else {
                layout.goes_deeper |= !callees.is_empty();
            }
            next += 1;
        }
        layout.cut_thin_tail(least * LABELLED_WIDTH / LEAST_WIDTH);
        layout
    }

    /// Many rows of frames too thin for a label would be mostly blank.
    fn cut_thin_tail(&mut self, labelled: f64) {
        let last_labelled = self.cells.iter().rfind(|cell| cell.to - cell.from >= labelled);
        let last_row = last_labelled.map_or(0, |cell| cell.row) + THIN_ROWS;
        let kept = self.cells.partition_point(|cell| cell.row <= last_row);
        self.goes_deeper |= kept < self.cells.len();
        self.cells.truncate(kept);
    }

    fn add_callees(&mut self, callees: &'a [Call], row: i32, mut from: f64, least: f64) {
        for (index, &(caller, Reverse(value), stack)) in callees.iter().enumerate() {
            if (value as f64) < least {
                let narrow_callees = &callees[index..];
                let to = from + sum(narrow_callees) as f64;
                return self.cells.push(Cell { row, from, to, stack: caller, narrow_callees });
            }
            let to = from + value as f64;
            self.cells.push(Cell { row, from, to, stack, narrow_callees: &[] });
            from = to;
        }
    }

    fn rows_height(&self) -> i32 {
        self.cells.last().map_or(0, |cell| cell.row + 1) * ROW_HEIGHT + 4
    }

    fn height(&self) -> i32 {
        self.rows_height() + X_LABELS + if self.goes_deeper { ROW_HEIGHT } else { 0 }
    }
}

fn sum(calls: &[Call]) -> u64 {
    calls.iter().fold(0, |sum, call| sum.saturating_add(call.1.0))
}

pub(super) fn height(scene: &Scene<'_>, options: &FlameOptions, style: &Style) -> i32 {
    Flame::with(scene, options, |flame| Layout::of(flame, style.width).height()).unwrap_or(1)
}

pub(super) fn draw(canvas: &mut Canvas<'_>, scene: &Scene<'_>, options: &FlameOptions) {
    Flame::with(scene, options, |flame| draw_flame(canvas, flame));
}

fn draw_flame(canvas: &mut Canvas<'_>, flame: &Flame<'_>) {
    let (bounds, value) = (canvas.bounds(), flame.tree.value(flame.zoom));
    if value == 0 {
        return canvas.placeholder(bounds, "No stack has any of this");
    }
    let layout = Layout::of(flame, bounds.width());
    let rect = Rect {
        left: MARGIN,
        top: 2,
        right: bounds.right - RIGHT_MARGIN,
        bottom: layout.rows_height(),
    };
    let x = Axis::new(flame.measure.unit(), 0.0, value as f64);
    let plot = Plot::new(canvas, rect, x, Axis::new(Unit::Bare, 0.0, 1.0), true);
    let hidden = add_legend(canvas, flame, &layout);
    for cell in &layout.cells {
        let (left, top) = (plot.x.pixel(cell.from), rect.top + cell.row * ROW_HEIGHT);
        let region = Rect { left, top, right: plot.x.pixel(cell.to), bottom: top + ROW_HEIGHT };
        let paint = Paint::of(flame, cell);
        if !hidden.contains(&paint) {
            draw_cell(
                canvas,
                flame,
                cell,
                region,
                paint.color(canvas, flame, cell.row < layout.zoom_row),
            );
        }
    }
    if layout.goes_deeper {
        let below = (bounds.right / 2, bounds.bottom - 10);
        let text = "Zoom in for deeper frames";
        canvas.text(text, below, Align::Center, canvas.theme.muted);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Paint {
    Frame(Role),
    Narrow,
    Match,
    /// A match lies among these narrow callees or below them.
    NarrowMatch,
}

impl Paint {
    const LEGEND: [(Self, &'static str); 6] = [
        (Self::Frame(Role::Caller), "Callers"),
        (Self::Frame(Role::Site), "Allocation sites"),
        (Self::Frame(Role::Allocator), "Inside the allocator"),
        (Self::Narrow, "Too narrow to show"),
        (Self::Match, "Matches"),
        (Self::NarrowMatch, "Narrow, with matches"),
    ];

    fn of(flame: &Flame<'_>, cell: &Cell<'_>) -> Self {
        let tree = flame.tree;
        let holds_match = |call: &Call| tree.matched(call.2) > Some(0);
        match cell.narrow_callees {
            [] if tree.is_match(cell.stack) => Self::Match,
            [] => Self::Frame(tree.role(cell.stack)),
            calls if tree.matched(cell.stack) > Some(0) && calls.iter().any(holds_match) => {
                Self::NarrowMatch
            }
            _ => Self::Narrow,
        }
    }

    /// A search dims all else, and so does a zoom the callers above it.
    fn color(self, canvas: &Canvas<'_>, flame: &Flame<'_>, is_above_zoom: bool) -> Color {
        let (swatch, strength) = match self {
            Self::Frame(Role::Caller) => (Swatch::Series(0), 0.42),
            Self::Frame(Role::Site) => (Swatch::Series(1), 0.9),
            Self::Frame(Role::Allocator) => (Swatch::Series(2), 0.3),
            Self::Narrow => (Swatch::Rest, 0.6),
            Self::Match => return canvas.theme.of(Swatch::Series(5)),
            Self::NarrowMatch => return canvas.theme.of(Swatch::Series(3)),
        };
        let is_dim = is_above_zoom || flame.tree.matched(StackId::EMPTY).is_some();
        let strength = if is_dim { strength * 0.45 } else { strength };
        tint(canvas.theme.of(swatch), canvas.theme.background, strength)
    }
}

/// Opaque, so that the label's colour can be chosen against it.
fn tint(color: Color, background: Color, strength: f64) -> Color {
    let (front, back) = (color.0.to_be_bytes(), background.0.to_be_bytes());
    let mix = |at: usize| f64::from(front[at]) * strength + f64::from(back[at]) * (1.0 - strength);
    Color(u32::from_be_bytes([0, 1, 2, 3].map(|at| mix(at).round() as u8)))
}

/// Returns the paints that are switched off.
fn add_legend(canvas: &mut Canvas<'_>, flame: &Flame<'_>, layout: &Layout<'_>) -> Vec<Paint> {
    let used: Vec<_> = layout.cells.iter().map(|cell| Paint::of(flame, cell)).collect();
    let entries = Paint::LEGEND.into_iter().filter(|(paint, _)| used.contains(paint));
    entries
        .filter(|&(paint, name)| !canvas.series(name, paint.color(canvas, flame, false)))
        .map(|(paint, _)| paint)
        .collect()
}

fn draw_cell(
    canvas: &mut Canvas<'_>,
    flame: &Flame<'_>,
    cell: &Cell<'_>,
    region: Rect,
    color: Color,
) {
    let right = (region.right - 1).max(region.left + 1);
    let mark = Rect { right, bottom: region.bottom - 1, ..region };
    if canvas.pointer.is_none() {
        canvas.labelled_rect(mark, color, &label(flame, cell, mark.width()));
    }
    canvas.hover_mark(region, mark, || tip(flame, cell).colored(color));
}

fn label(flame: &Flame<'_>, cell: &Cell<'_>, width: i32) -> String {
    if !cell.narrow_callees.is_empty() {
        return format!("{} more", units::count(cell.narrow_callees.len() as u64));
    }
    let Some(frame) = flame.frame(cell.stack) else { return flame.title(cell.stack) };
    // Two calls in one function are two frames, which only the line tells apart.
    let line = frame.line.map(|line| format!(":{line}")).unwrap_or_default();
    shortened(&frame.name, width - text_width(&line) - 8) + &line
}

/// Leaves out what says least until the name fits: type arguments, parameters, then namespaces.
fn shortened(name: &str, width: i32) -> String {
    if text_width(name) <= width {
        return name.to_owned();
    }
    let name = without_type_arguments(name);
    let ends_name = |&(at, _): &(usize, &str)| {
        name[..at].ends_with(|it: char| it.is_alphanumeric() || it == '>')
    };
    let mut short = name.match_indices('(').find(ends_name).map_or(&*name, |(at, _)| &name[..at]);
    while text_width(short) > width
        && let Some((_, rest)) = short.split_once("::")
    {
        short = rest;
    }
    short.to_owned()
}

/// `std::vector<…>::push_back`. A name whose brackets do not close stays whole.
fn without_type_arguments(name: &str) -> String {
    let (mut short, mut depth) = (String::new(), 0);
    for character in name.chars() {
        let follows_type = short.ends_with(char::is_alphanumeric) && !short.ends_with("operator");
        match character {
            '<' if depth > 0 || follows_type => depth += 1,
            '>' if depth > 0 => {
                depth -= 1;
                short.push_str(if depth == 0 { "<…>" } else { "" });
            }
            _ if depth == 0 => short.push(character),
            _ => {}
        }
    }
    if depth == 0 { short } else { name.to_owned() }
}

fn tip(flame: &Flame<'_>, cell: &Cell<'_>) -> Tip {
    let (tree, narrow) = (flame.tree, cell.narrow_callees);
    let callers = flame.profile.stacks.frames(cell.stack).skip(usize::from(narrow.is_empty()));
    // A click on narrow callees leads to the largest of them.
    let (title, value, target) = match narrow {
        [] => (tip_text(&flame.title(cell.stack)), tree.value(cell.stack), cell.stack),
        [largest, ..] => {
            (units::counted(narrow.len() as u64, "narrow frame"), sum(narrow), largest.2)
        }
    };
    let own = value.saturating_sub(sum(tree.callees(cell.stack)));
    let own = (narrow.is_empty() && own > 0 && own < value).then(|| flame.text(own));
    let matched = tree.matched(cell.stack).filter(|&matched| narrow.is_empty() && matched > 0);
    Tip { lines: stack_lines(callers), ..Tip::new(title) }
        .row(flame.measure.label(), flame.text(value))
        .row("Share", units::percent(tree.share(value)))
        .row("Not in callees", own)
        .row("Below matches", matched.map(|matched| flame.text(matched)))
        .selecting(Target::Item(target.index()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chart::allocations::Measure;
    use crate::chart::allocations::tree::Tree;
    use crate::chart::allocations::tree::tests::profile_of;

    /// Each cell's row, extent and label, and whether there are more rows.
    fn laid_out(stacks: &[(&str, u64)], zoom: usize) -> (Vec<String>, bool) {
        let profile = profile_of(stacks);
        let tree = Tree::new(&profile, Measure::LiveBytes, None);
        let flame = Flame::new(&profile, &tree, zoom);
        let layout = Layout::of(&flame, 336);
        let text =
            |it: &Cell<'_>| format!("{} {}-{} {}", it.row, it.from, it.to, label(&flame, it, 300));
        (layout.cells.iter().map(text).collect(), layout.goes_deeper)
    }

    #[test]
    fn callees_lie_within_their_caller_with_the_largest_first() {
        let stacks =
            [("b main", 300), ("x a main", 600), ("c main", 2), ("d main", 1), ("main", 97)];
        let whole = ["0 0-1000 All stacks", "1 0-1000 main", "2 0-600 a", "2 600-900 b"];
        assert_eq!(
            laid_out(&stacks, 0).0,
            [&whole[..], &["2 900-903 2 more", "3 0-600 x"]].concat()
        );
        assert_eq!(laid_out(&stacks, 2).0, ["0 0-300 All stacks", "1 0-300 main", "2 0-300 b"]);
    }

    #[test]
    fn a_deep_or_wide_tree_gives_few_cells() {
        let deep = vec!["f"; 100_000].join(" ");
        for (zoom, rows, goes_deeper) in [(0, 32, true), (50_000, 32, true), (100_000, 5, false)] {
            let (cells, deeper) = laid_out(&[(&deep, 8)], zoom);
            assert_eq!((cells.len(), deeper), (rows, goes_deeper));
        }
        let names: Vec<_> = (0..10_000).map(|number| number.to_string()).collect();
        let wide: Vec<_> = names.iter().map(|name| (name.as_str(), 1)).collect();
        assert_eq!(laid_out(&wide, 0).0, ["0 0-10000 All stacks", "1 0-10000 10,000 more"]);
    }

    #[test]
    fn a_narrow_frame_keeps_the_end_of_its_name() {
        let labels = [400, 200, 80, 10]
            .map(|width| shortened("gfx::Mesh<float>::build(unsigned long, bool)", width));
        assert_eq!(labels[1..], ["gfx::Mesh<…>::build", "build", "build"]);
        assert!(labels[0].ends_with("bool)"));
        assert_eq!(shortened("(anonymous namespace)::grow(int)", 40), "grow");
    }

    #[test]
    fn only_type_arguments_are_left_out_of_a_long_name() {
        for (name, short) in [
            ("std::map<int, std::less<int> >::at(int)", "std::map<…>::at(int)"),
            ("<Vec<T> as Clone>::clone", "<Vec<…> as Clone>::clone"),
            ("operator<<(Box<int>)", "operator<<(Box<…>)"),
            ("cut<int, ", "cut<int, "),
        ] {
            assert_eq!(without_type_arguments(name), short);
        }
    }
}
