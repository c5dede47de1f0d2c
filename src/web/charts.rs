//! Drawing a chart, asking what is under the pointer, and exporting it.

use super::{Reply, Session, argument, reply};
use crate::chart::{Backend, Chart, Style};
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use web_sys::OffscreenCanvasRenderingContext2d;

#[derive(Deserialize)]
struct Request {
    chart: Chart,
    style: Style,
    #[serde(default)]
    pointer: (i32, i32),
    #[serde(default)]
    title: String,
}

#[wasm_bindgen]
impl Session {
    /// In CSS pixels, so that the worker can size a canvas.
    pub fn chart_height(&self, request: JsValue) -> Result<i32, JsError> {
        let Request { chart, style, .. } = argument(request)?;
        Ok(chart.height(&self.scene()?, &style))
    }

    /// Draws on a context that is scaled to CSS pixels, and returns the legend and the time scale.
    pub fn draw(&self, request: JsValue, context: &OffscreenCanvasRenderingContext2d) -> Reply {
        let (Request { chart, style, .. }, scene) = (argument(request)?, self.scene()?);
        let size = (style.width, chart.height(&scene, &style));
        reply(&chart.draw(&scene, &style, Backend::Canvas(context, size)))
    }

    /// What is under the pointer, or null.
    pub fn tip(&self, request: JsValue) -> Reply {
        let Request { chart, style, pointer, .. } = argument(request)?;
        reply(&chart.tip_at(&self.scene()?, &style, pointer))
    }

    /// The chart with its title and legend.
    pub fn svg(&self, request: JsValue) -> Result<String, JsError> {
        let Request { chart, style, title, .. } = argument(request)?;
        Ok(chart.svg(&self.scene()?, &style, &title))
    }
}
