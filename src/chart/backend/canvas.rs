//! A canvas in a worker, which `plotters-canvas` cannot draw on, since it needs a DOM.

use super::{Font, Shape, Surface};
use plotters_backend::BackendColor;
use plotters_backend::text_anchor::{HPos, VPos};

/// It is already scaled from CSS to device pixels.
impl Surface for web_sys::OffscreenCanvasRenderingContext2d {
    fn shape(&self, shape: Shape<'_>, color: BackendColor, stroke: Option<u32>) {
        self.begin_path();
        match shape {
            Shape::Rect { x, y, width, height } => self.rect(x, y, width, height),
            Shape::Path(points) => points.for_each(|(x, y)| self.line_to(x, y)),
            // Fails only for a negative radius.
            Shape::Circle { x, y, radius } => {
                drop(self.arc(x, y, radius, 0.0, std::f64::consts::TAU))
            }
        }
        let Some(width) = stroke else {
            self.set_fill_style_str(&css(color));
            return self.fill();
        };
        self.set_stroke_style_str(&css(color));
        self.set_line_width(width.into());
        self.set_line_join("bevel");
        self.stroke();
    }

    fn text(&self, text: &str, (x, y): (f64, f64), font: &Font<'_>) {
        let weight = if font.is_bold { 600 } else { 400 };
        self.set_font(&format!("{weight} {}px {}", font.pixels as i32, font.family));
        self.set_fill_style_str(&css(font.color));
        self.set_text_align(match font.anchor.h_pos {
            HPos::Left => "left",
            HPos::Center => "center",
            HPos::Right => "right",
        });
        self.set_text_baseline(match font.anchor.v_pos {
            VPos::Top => "top",
            VPos::Center => "middle",
            VPos::Bottom => "bottom",
        });
        // Declared fallible, but the standard gives it no way to fail.
        let _ = self.fill_text(text, x, y);
    }
}

fn css(color: BackendColor) -> String {
    let (red, green, blue) = color.rgb;
    format!("#{red:02x}{green:02x}{blue:02x}{:02x}", (color.alpha * 255.0) as u8)
}
