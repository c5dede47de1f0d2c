//! Where plotters draws. One type for all targets, so that each chart is compiled once.
//!
//! `plotters-canvas` needs a DOM, which a worker lacks, so the canvas is driven from here.

use crate::base::text::printable;
use plotters::backend::SVGBackend;
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontStyle,
};
use web_sys::OffscreenCanvasRenderingContext2d as Context;

/// Plotters' font sizes are this much larger than CSS pixels.
pub(super) const FONT_SCALE: f64 = 1.24;

pub(crate) enum Backend<'a> {
    /// A context that is already scaled from CSS to device pixels, and its size in the former.
    Canvas(&'a Context, (i32, i32)),
    Svg(SVGBackend<'a>),
    /// Only a size, for hit tests.
    Nowhere((i32, i32)),
}

type Drawing = Result<(), DrawingErrorKind<std::io::Error>>;

impl Backend<'_> {
    /// Fills or strokes the path that `outline` traces.
    fn paint(
        &self,
        style: &impl BackendStyle,
        fill: bool,
        outline: impl FnOnce(&Context),
    ) -> Drawing {
        let Self::Canvas(context, _) = self else { return Ok(()) };
        context.begin_path();
        outline(context);
        if fill {
            context.set_fill_style_str(&css(style.color()));
            context.fill();
        } else {
            context.set_stroke_style_str(&css(style.color()));
            context.set_line_width(style.stroke_width().into());
            context.set_line_join("bevel");
            context.stroke();
        }
        Ok(())
    }
}

fn css(color: BackendColor) -> String {
    let (red, green, blue) = color.rgb;
    format!("#{red:02x}{green:02x}{blue:02x}{:02x}", (color.alpha * 255.0) as u8)
}

/// A line of odd width is sharp only when it runs through the middle of its pixels.
fn centring(style: &impl BackendStyle) -> f64 {
    f64::from(style.stroke_width() % 2) / 2.0
}

fn trace(context: &Context, points: impl IntoIterator<Item = BackendCoord>, shift: f64) {
    for (x, y) in points {
        context.line_to(f64::from(x) + shift, f64::from(y) + shift);
    }
}

impl DrawingBackend for Backend<'_> {
    type ErrorType = std::io::Error;

    fn get_size(&self) -> (u32, u32) {
        match self {
            Self::Svg(svg) => svg.get_size(),
            Self::Canvas(_, (width, height)) | Self::Nowhere((width, height)) => {
                (*width as u32, *height as u32)
            }
        }
    }

    fn ensure_prepared(&mut self) -> Drawing {
        Ok(())
    }

    fn present(&mut self) -> Drawing {
        if let Self::Svg(svg) = self { svg.present() } else { Ok(()) }
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, color: BackendColor) -> Drawing {
        self.draw_rect((x, y), (x + 1, y + 1), &color, true)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> Drawing {
        self.draw_path([from, to], style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        (left, top): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawing {
        if let Self::Svg(svg) = self {
            return svg.draw_rect((left, top), (right, bottom), style, fill);
        }
        let shift = if fill { 0.0 } else { centring(style) };
        let (x, y) = (f64::from(left) + shift, f64::from(top) + shift);
        self.paint(style, fill, |context| {
            context.rect(x, y, (right - left).into(), (bottom - top).into())
        })
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawing {
        match self {
            Self::Svg(svg) => svg.draw_path(path, style),
            _ => self.paint(style, false, |context| trace(context, path, centring(style))),
        }
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawing {
        match self {
            Self::Svg(svg) => svg.fill_polygon(corners, style),
            _ => self.paint(style, true, |context| trace(context, corners, 0.0)),
        }
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        fill: bool,
    ) -> Drawing {
        match self {
            Self::Svg(svg) => svg.draw_circle((x, y), radius, style, fill),
            _ => self.paint(style, fill, |context| {
                // Fails only for a negative radius.
                let _ = context.arc(x.into(), y.into(), radius.into(), 0.0, std::f64::consts::TAU);
            }),
        }
    }

    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> Drawing {
        let text = &*printable(text, &[]);
        let context = match self {
            Self::Canvas(context, _) => context,
            Self::Svg(svg) => return svg.draw_text(text, style, (x, y)),
            Self::Nowhere(_) => return Ok(()),
        };
        let weight = if matches!(style.style(), FontStyle::Bold) { 600 } else { 400 };
        let size = (style.size() / FONT_SCALE).round() as i32;
        context.set_font(&format!("{weight} {size}px {}", style.family().as_str()));
        context.set_fill_style_str(&css(style.color()));
        context.set_text_align(match style.anchor().h_pos {
            HPos::Left => "left",
            HPos::Center => "center",
            HPos::Right => "right",
        });
        context.set_text_baseline(match style.anchor().v_pos {
            VPos::Top => "top",
            VPos::Center => "middle",
            VPos::Bottom => "bottom",
        });
        // Declared fallible, but the standard gives it no way to fail.
        let _ = context.fill_text(text, x.into(), y.into());
        Ok(())
    }

    /// Plotters would measure through the DOM, and panic without one.
    fn estimate_text_size<S: BackendTextStyle>(
        &self,
        text: &str,
        style: &S,
    ) -> Result<(u32, u32), DrawingErrorKind<Self::ErrorType>> {
        Ok((super::canvas::text_width(text) as u32, (style.size() / FONT_SCALE) as u32))
    }
}
