//! The surface that a chart draws on, in CSS pixels, with its legend and its hit test.

use super::backend::{Backend, FONT_SCALE};
use super::style::{Color, Style, Theme};
use super::tip::Tip;
use crate::render::terminal::plain;
use plotters::coord::Shift;
use plotters::element::{Drawable, PointCollection};
use plotters::prelude::*;
use plotters::style::Color as _;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use serde::Serialize;

const FONT: &str = "Inter, system-ui, sans-serif";
const FONT_PIXELS: f64 = 11.0;

pub(super) type Point = (i32, i32);

/// Holds its left and top edges, and not the other two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn middle_y(self) -> i32 {
        (self.top + self.bottom) / 2
    }

    pub fn holds(self, (x, y): Point) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }
}

/// What the page needs beside the pixels.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Drawn {
    pub legend: Vec<LegendEntry>,
    /// Where the run's clock lies, for gestures and the shared crosshair.
    pub time_scale: Option<TimeScale>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct LegendEntry {
    pub name: String,
    pub color: Color,
    pub shown: bool,
    /// A kind of pause, which is hidden from every figure and not only from this chart.
    pub is_pause_kind: bool,
    pub is_of_requests: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct TimeScale {
    pub left: i32,
    pub right: i32,
    pub from: f64,
    pub to: f64,
}

#[derive(Clone, Copy)]
pub(super) enum Align {
    Left,
    Center,
    Right,
}

pub(super) struct Canvas<'a> {
    pub style: &'a Style,
    pub theme: &'a Theme,
    pub area: DrawingArea<Backend<'a>, Shift>,
    /// Present in a hit test, when nothing is really drawn.
    pub pointer: Option<Point>,
    pub drawn: Drawn,
    tip: Option<Tip>,
}

impl<'a> Canvas<'a> {
    pub fn new(backend: Backend<'a>, style: &'a Style, pointer: Option<Point>) -> Self {
        let area = backend.into_drawing_area();
        let canvas =
            Self { style, theme: &style.theme, area, pointer, drawn: Drawn::default(), tip: None };
        canvas.rect(canvas.bounds(), style.theme.background);
        canvas
    }

    pub fn finish(self) -> (Drawn, Option<Tip>) {
        (self.drawn, self.tip)
    }

    pub fn bounds(&self) -> Rect {
        let (width, height) = self.area.dim_in_pixel();
        Rect { left: 0, top: 0, right: width as i32, bottom: height as i32 }
    }

    /// Adds a series to the legend, and says whether to draw it.
    pub fn series(&mut self, name: &str, color: Color) -> bool {
        self.optional_series(name, color, true)
    }

    pub fn optional_series(&mut self, name: &str, color: Color, by_default: bool) -> bool {
        let shown = by_default != self.style.toggled.iter().any(|toggled| toggled == name);
        self.drawn.legend.push(LegendEntry {
            name: name.to_owned(),
            color,
            shown,
            is_pause_kind: false,
            is_of_requests: false,
        });
        shown
    }

    /// Gives `tip` when the pointer is in `region`. A later region wins over an earlier one.
    pub fn hover(&mut self, region: Rect, tip: impl FnOnce() -> Tip) {
        if self.pointer.is_some_and(|pointer| region.holds(pointer)) {
            self.tip = Some(tip());
        }
    }

    /// As `hover`, and has the page outline `mark`.
    pub fn hover_mark(&mut self, region: Rect, mark: Rect, tip: impl FnOnce() -> Tip) {
        self.hover(region, || Tip { mark: Some(mark), ..tip() });
    }

    fn draw<E>(&self, element: &E)
    where
        E: Drawable<Backend<'a>>,
        for<'e> &'e E: PointCollection<'e, Point>,
    {
        if self.pointer.is_none() {
            // Neither a canvas nor a string can fail to be drawn on.
            let _ = self.area.draw(element);
        }
    }

    pub fn rect(&self, rect: Rect, color: impl Into<RGBAColor>) {
        let corners = [(rect.left, rect.top), (rect.right, rect.bottom)];
        self.draw(&Rectangle::new(corners, color.into().filled()));
    }

    pub fn outline(&self, rect: Rect, color: impl Into<RGBAColor>) {
        let corners = [(rect.left, rect.top), (rect.right - 1, rect.bottom - 1)];
        self.draw(&Rectangle::new(corners, color.into().stroke_width(1)));
    }

    pub fn line(&self, points: Vec<Point>, color: impl Into<RGBAColor>, width: u32) {
        self.draw(&PathElement::new(points, color.into().stroke_width(width)));
    }

    pub fn dashed(&self, from: Point, to: Point, color: impl Into<RGBAColor>) {
        let style = color.into().stroke_width(1);
        self.draw(&plotters::element::DashedPathElement::new([from, to], 4, 3, style));
    }

    pub fn polygon(&self, corners: Vec<Point>, color: impl Into<RGBAColor>) {
        self.draw(&Polygon::new(corners, color.into().filled()));
    }

    pub fn dot(&self, center: Point, radius: i32, color: impl Into<RGBAColor>) {
        self.draw(&Circle::new(center, radius, color.into().filled()));
    }

    /// Centred vertically on `at`.
    pub fn text(&self, text: &str, at: Point, align: Align, color: Color) {
        self.draw(&Text::new(plain(text), at, text_style(color, FontStyle::Normal, align)));
    }

    pub fn heading(&self, text: &str, at: Point) {
        let style = text_style(self.theme.text, FontStyle::Bold, Align::Left);
        self.draw(&Text::new(plain(text), at, style));
    }

    /// A filled bar with as much of `label` as fits in it.
    pub fn labelled_rect(&self, rect: Rect, color: Color, label: &str) {
        self.rect(rect, color);
        if let Some(label) = fitted(label, rect.width() - 8) {
            self.text(&label, (rect.left + 4, rect.middle_y() + 1), Align::Left, color.contrast());
        }
    }

    /// Says in the middle of `region` why it is blank.
    pub fn placeholder(&self, region: Rect, text: &str) {
        let middle = ((region.left + region.right) / 2, region.middle_y());
        self.text(text, middle, Align::Center, self.theme.muted);
    }

    /// Draws the header, and moves the figure's origin below it.
    pub fn draw_header(&mut self, header: &Header) {
        self.heading(&header.title, (HEADER_MARGIN, HEADER_ROW));
        if let Some(time) = &header.time {
            self.text(time, (HEADER_MARGIN, 2 * HEADER_ROW), Align::Left, self.theme.muted);
        }
        for (entry, (x, y)) in &header.entries {
            self.rect(Rect { left: *x, top: y - 5, right: x + 10, bottom: y + 5 }, entry.color);
            self.text(&entry.name, (x + 15, *y), Align::Left, self.theme.text);
        }
        self.area = self.area.margin(header.height(), 0, 0, 0);
    }
}

pub(super) fn text_style(color: Color, weight: FontStyle, align: Align) -> TextStyle<'static> {
    let side = match align {
        Align::Left => HPos::Left,
        Align::Center => HPos::Center,
        Align::Right => HPos::Right,
    };
    let font = FontDesc::new(FontFamily::Name(FONT), FONT_PIXELS * FONT_SCALE, weight);
    font.color(&color.rgb()).pos(Pos::new(side, VPos::Center))
}

fn character_width(character: char) -> f64 {
    FONT_PIXELS
        * match character {
            ' ' | 'i' | 'j' | 'l' | 't' | 'f' | 'r' | 'I' | '.' | ',' | ':' | '(' | ')' => 0.35,
            'A'..='Z' | 'm' | 'w' | '%' => 0.76,
            '\u{2e80}'.. => 1.0,
            _ => 0.61,
        }
}

/// An estimate on the wide side, the same on every backend.
pub(super) fn text_width(text: &str) -> i32 {
    text.chars().map(character_width).sum::<f64>().ceil() as i32
}

/// The text cut to a width, with an ellipsis. Absent when too little of it would show.
pub(super) fn fitted(text: &str, width: i32) -> Option<String> {
    if text_width(text) <= width {
        return Some(text.to_owned());
    }
    let mut left = f64::from(width) - FONT_PIXELS;
    let fits = |&character: &char| {
        left -= character_width(character);
        left >= 0.0
    };
    let head: String = text.chars().take_while(fits).collect();
    (head.chars().count() >= 3).then(|| head + "…")
}

const HEADER_MARGIN: i32 = 12;
const HEADER_ROW: i32 = 18;

/// The title and legend of an exported chart. On the page they are HTML.
pub(super) struct Header {
    title: String,
    time: Option<String>,
    entries: Vec<(LegendEntry, Point)>,
}

impl Header {
    pub fn new(title: &str, time: Option<String>, legend: Vec<LegendEntry>, width: i32) -> Self {
        let (mut x, mut y) = (HEADER_MARGIN, (2 + i32::from(time.is_some())) * HEADER_ROW + 2);
        let place = |entry: LegendEntry| {
            let needed = 30 + text_width(&entry.name);
            if x > HEADER_MARGIN && x + needed > width {
                (x, y) = (HEADER_MARGIN, y + HEADER_ROW);
            }
            x += needed;
            (entry, (x - needed, y))
        };
        let title = fitted(title, width - 4 * HEADER_MARGIN).unwrap_or_default();
        Self {
            title,
            time,
            entries: legend.into_iter().filter(|entry| entry.shown).map(place).collect(),
        }
    }

    pub fn height(&self) -> i32 {
        let text = (1 + i32::from(self.time.is_some())) * HEADER_ROW;
        self.entries.last().map_or(text, |(_, (_, y))| *y) + HEADER_ROW
    }
}
