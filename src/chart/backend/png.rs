//! A PNG for the command, which has no browser to draw for it.

use super::{Font, Shape, Surface};
use plotters_backend::BackendColor;
use plotters_backend::text_anchor::{HPos, VPos};
use std::cell::RefCell;
use tiny_skia::{FillRule, LineJoin, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};
use ttf_parser::{Face, OutlineBuilder};

/// As on a dense screen, and as the page saves it.
const SCALE: f32 = 2.0;
/// DejaVu is wider than the page's fonts, for which labels were given room.
const FONT_FIT: f32 = 0.92;

pub(in crate::chart) struct Picture(RefCell<Pixmap>);

impl Picture {
    pub fn new((width, height): (i32, i32)) -> Option<Self> {
        let [width, height] = [width, height].map(|it| (it as f32 * SCALE) as u32);
        Pixmap::new(width, height).map(RefCell::new).map(Self)
    }

    pub fn into_png(self) -> Option<Vec<u8>> {
        self.0.into_inner().encode_png().ok()
    }

    fn paint(&self, path: PathBuilder, color: BackendColor, stroke: Option<u32>, place: Transform) {
        let (Some(path), mut paint, (red, green, blue)) =
            (path.finish(), Paint::default(), color.rgb)
        else {
            return;
        };
        paint.set_color_rgba8(red, green, blue, (color.alpha * 255.0) as u8);
        let (mut pixmap, place) = (self.0.borrow_mut(), place.post_scale(SCALE, SCALE));
        match stroke {
            None => pixmap.fill_path(&path, &paint, FillRule::Winding, place, None),
            Some(width) => {
                let stroke =
                    Stroke { width: width as f32, line_join: LineJoin::Bevel, ..Stroke::default() };
                pixmap.stroke_path(&path, &paint, &stroke, place, None);
            }
        }
    }
}

impl Surface for Picture {
    fn shape(&self, shape: Shape<'_>, color: BackendColor, stroke: Option<u32>) {
        let mut path = PathBuilder::new();
        match shape {
            Shape::Rect { x, y, width, height } => {
                let rect = Rect::from_xywh(x as f32, y as f32, width as f32, height as f32);
                rect.into_iter().for_each(|rect| path.push_rect(rect));
            }
            Shape::Path(points) => points.for_each(|(x, y)| match path.is_empty() {
                true => path.move_to(x as f32, y as f32),
                false => path.line_to(x as f32, y as f32),
            }),
            Shape::Circle { x, y, radius } => path.push_circle(x as f32, y as f32, radius as f32),
        }
        self.paint(path, color, stroke, Transform::identity());
    }

    fn text(&self, text: &str, (x, y): (f64, f64), font: &Font<'_>) {
        let file = if font.is_bold { dejavu::sans::bold() } else { dejavu::sans::regular() };
        let Ok(face) = Face::parse(file, 0) else { return };
        let mut line = Line { path: PathBuilder::new(), x: 0.0 };
        for glyph in text.chars().map(|it| face.glyph_index(it).unwrap_or_default()) {
            face.outline_glyph(glyph, &mut line);
            line.x += f32::from(face.glyph_hor_advance(glyph).unwrap_or(0));
        }
        let em = font.pixels as f32 * FONT_FIT;
        let scale = em / f32::from(face.units_per_em());
        let left = match font.anchor.h_pos {
            HPos::Left => 0.0,
            HPos::Center => 0.5,
            HPos::Right => 1.0,
        };
        let down = match font.anchor.v_pos {
            VPos::Top => 0.8,
            VPos::Center => 0.3,
            VPos::Bottom => -0.2,
        };
        let place = Transform::from_scale(scale, -scale)
            .post_translate(x as f32 - left * line.x * scale, y as f32 + down * em);
        self.paint(line.path, font.color, None, place);
    }
}

/// Glyphs side by side, in the font's units.
struct Line {
    path: PathBuilder,
    x: f32,
}

impl OutlineBuilder for Line {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + x1, y1, self.x + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + x1, y1, self.x + x2, y2, self.x + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
