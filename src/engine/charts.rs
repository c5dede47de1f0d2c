//! Drawing a chart, asking what is under the pointer, and exporting it.

use super::{Answer, Session};
use crate::chart::{Backend, Chart, Drawn, Style, Tip};
use serde::Deserialize;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct ChartRequest {
    chart: Chart,
    style: Style,
}

impl Session {
    pub fn on_clock(&self, ChartRequest { chart, style }: ChartRequest) -> ChartRequest {
        ChartRequest { chart, style: style.on_clock(self.face.clone()) }
    }

    /// In CSS pixels, so that the worker can size a canvas.
    pub(super) fn chart_height(&self, request: ChartRequest) -> Answer<i32> {
        Ok(request.chart.height(&self.scene()?, &request.style))
    }

    pub fn draw<'a>(
        &self,
        ChartRequest { chart, style }: &'a ChartRequest,
        backend: impl FnOnce((i32, i32)) -> Backend<'a>,
    ) -> Answer<Drawn> {
        let scene = self.scene()?;
        Ok(chart.draw(&scene, style, backend((style.width, chart.height(&scene, style)))))
    }

    pub(super) fn tip(
        &self,
        (request, pointer): (ChartRequest, (i32, i32)),
    ) -> Answer<Option<Tip>> {
        let request = self.on_clock(request);
        Ok(request.chart.tip_at(&self.scene()?, &request.style, pointer))
    }

    pub(super) fn svg(&self, (request, title): (ChartRequest, String)) -> Answer<String> {
        let request = self.on_clock(request);
        Ok(request.chart.svg(&self.scene()?, &request.style, &title))
    }
}
