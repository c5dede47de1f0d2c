//! Where plotters draws. One type for all targets, so that each chart is compiled once.

#[cfg(feature = "web")]
mod canvas;
#[cfg(feature = "cli")]
pub(super) mod png;

use crate::base::text::printable;
use plotters::prelude::SVGBackend;
use plotters_backend::text_anchor::Pos;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontStyle,
};

/// Plotters' font sizes are this much larger than CSS pixels.
pub(super) const FONT_SCALE: f64 = 1.24;

pub(crate) enum Backend<'a> {
    /// With its size in CSS pixels.
    Pixels(&'a dyn Surface, (i32, i32)),
    Svg(SVGBackend<'a>),
    /// Only a size, for hit tests.
    Nowhere((i32, i32)),
}

/// Pixels to paint on, in the coordinates of CSS pixels.
pub(crate) trait Surface {
    /// Fills the shape, or strokes it with a line of this width.
    fn shape(&self, shape: Shape<'_>, color: BackendColor, stroke: Option<u32>);
    fn text(&self, text: &str, at: (f64, f64), font: &Font<'_>);
}

pub(crate) enum Shape<'a> {
    Rect { x: f64, y: f64, width: f64, height: f64 },
    Path(&'a mut dyn Iterator<Item = (f64, f64)>),
    Circle { x: f64, y: f64, radius: f64 },
}

pub(crate) struct Font<'a> {
    family: &'a str,
    pixels: f64,
    is_bold: bool,
    color: BackendColor,
    anchor: Pos,
}

type Drawing = Result<(), DrawingErrorKind<std::io::Error>>;

impl Backend<'_> {
    fn paint(&self, shape: Shape<'_>, style: &impl BackendStyle, fill: bool) -> Drawing {
        if let Self::Pixels(surface, _) = self {
            surface.shape(shape, style.color(), (!fill).then(|| style.stroke_width()));
        }
        Ok(())
    }
}

/// A line of odd width is sharp only when it runs through the middle of its pixels.
fn placed((x, y): BackendCoord, style: &impl BackendStyle, fill: bool) -> (f64, f64) {
    let shift = if fill { 0.0 } else { f64::from(style.stroke_width() % 2) / 2.0 };
    (f64::from(x) + shift, f64::from(y) + shift)
}

impl DrawingBackend for Backend<'_> {
    type ErrorType = std::io::Error;

    fn get_size(&self) -> (u32, u32) {
        match self {
            Self::Svg(svg) => svg.get_size(),
            Self::Pixels(_, (width, height)) | Self::Nowhere((width, height)) => {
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
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawing {
        if let Self::Svg(svg) = self {
            return svg.draw_rect(from, to, style, fill);
        }
        let ((x, y), width, height) =
            (placed(from, style, fill), (to.0 - from.0).into(), (to.1 - from.1).into());
        self.paint(Shape::Rect { x, y, width, height }, style, fill)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawing {
        if let Self::Svg(svg) = self {
            return svg.draw_path(path, style);
        }
        self.paint(
            Shape::Path(&mut path.into_iter().map(|it| placed(it, style, false))),
            style,
            false,
        )
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawing {
        if let Self::Svg(svg) = self {
            return svg.fill_polygon(corners, style);
        }
        self.paint(
            Shape::Path(&mut corners.into_iter().map(|it| placed(it, style, true))),
            style,
            true,
        )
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
            _ => self.paint(
                Shape::Circle { x: x.into(), y: y.into(), radius: radius.into() },
                style,
                fill,
            ),
        }
    }

    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> Drawing {
        let text = &*printable(text, &[]);
        match self {
            Self::Svg(svg) => return svg.draw_text(text, style, (x, y)),
            Self::Pixels(surface, _) => {
                let family = style.family();
                let font = Font {
                    family: family.as_str(),
                    pixels: (style.size() / FONT_SCALE).round(),
                    is_bold: matches!(style.style(), FontStyle::Bold),
                    color: style.color(),
                    anchor: style.anchor(),
                };
                surface.text(text, (x.into(), y.into()), &font);
            }
            Self::Nowhere(_) => {}
        }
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
