//! How the page wants a chart to look. Colours come from its style sheet.

use crate::report::moment::ClockFace;
use plotters::style::{RGBAColor, RGBColor};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Style {
    /// In CSS pixels.
    pub width: i32,
    pub theme: Theme,
    #[serde(skip)]
    pub clock: Rc<ClockFace>,
    /// As `clock` has it at the start of the run. Absent for uptime.
    #[serde(skip)]
    pub local_zero_ms: Option<f64>,
    /// The series whose legend entries were switched from their default.
    #[serde(default)]
    pub toggled: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Theme {
    pub background: Color,
    pub text: Color,
    pub muted: Color,
    pub grid: Color,
    pub accent: Color,
    pub danger: Color,
    pub occupancy: Color,
    /// Told apart by colour-blind readers too. Past the last, series are `rest`.
    pub series: Vec<Color>,
    /// As many again, since phases stand beside the kinds of pause.
    pub phases: Vec<Color>,
    pub rest: Color,
}

impl Style {
    pub fn on_clock(self, clock: Rc<ClockFace>) -> Self {
        Self { local_zero_ms: clock.local_zero_ms(f64::MIN), clock, ..self }
    }
}

impl Theme {
    /// That of `www/styles/theme.css`, for a picture that no page asked for.
    pub fn light() -> Self {
        let colors = |all: [u32; 7]| all.map(Color).to_vec();
        Self {
            background: Color(0xffffff),
            text: Color(0x1a1f26),
            muted: Color(0x5b6472),
            grid: Color(0xeceef1),
            accent: Color(0x0b62a4),
            danger: Color(0xd5451b),
            occupancy: Color(0x3f5f80),
            series: colors([0x1f77b8, 0xe69f00, 0x009e73, 0xcc79a7, 0x6cc0ee, 0x6a51b8, 0x8c7a2a]),
            phases: colors([0x7b3f8c, 0x8fbf3f, 0x0f6b6b, 0xf0a890, 0x27346e, 0x5fd4c4, 0x7a4420]),
            rest: Color(0xa3acb9),
        }
    }

    pub fn of(&self, swatch: Swatch) -> Color {
        match swatch {
            Swatch::Series(slot) => self.series.get(slot).copied().unwrap_or(self.rest),
            Swatch::Phase(slot) => self.phases.get(slot).copied().unwrap_or(self.rest),
            Swatch::Danger => self.danger,
            Swatch::Rest => self.rest,
        }
    }
}

/// A colour by its role, which the page's tables look up in the same theme.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Swatch {
    Series(usize),
    Phase(usize),
    Danger,
    Rest,
}

/// `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Color(pub u32);

impl Color {
    pub fn faded(self, alpha: f64) -> RGBAColor {
        let RGBColor(red, green, blue) = self.rgb();
        RGBAColor(red, green, blue, alpha)
    }

    pub fn rgb(self) -> RGBColor {
        let [_, red, green, blue] = self.0.to_be_bytes();
        RGBColor(red, green, blue)
    }

    /// Halfway to `other`.
    pub fn mixed(self, other: Self) -> Self {
        Self((self.0 >> 1 & 0x7f7f7f) + (other.0 >> 1 & 0x7f7f7f))
    }

    /// Black or white, whichever reads better on this colour.
    pub fn contrast(self) -> Self {
        let RGBColor(red, green, blue) = self.rgb();
        let brightness = 299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue);
        Self(if brightness > 135_000 { 0x10_14_18 } else { 0xff_ff_ff })
    }
}

impl From<Color> for RGBAColor {
    fn from(color: Color) -> Self {
        color.faded(1.0)
    }
}
