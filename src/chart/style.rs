//! How the page wants a chart to look. Colours come from its style sheet.

use plotters::style::{RGBAColor, RGBColor};
use serde::{Deserialize, Serialize};

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Style {
    /// In CSS pixels.
    pub width: i32,
    pub theme: Theme,
    /// Moment zero in the chosen zone, counted from 1970 as if that were UTC. Absent for uptime.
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
    pub rest: Color,
}

impl Theme {
    pub fn of(&self, swatch: Swatch) -> Color {
        match swatch {
            Swatch::Series(slot) => self.series.get(slot).copied().unwrap_or(self.rest),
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
