//! Charts, drawn by plotters.
//!
//! A chart is one function of a [`Scene`] that draws on a [`Canvas`]. The same function answers
//! "what is under the pointer?" when it is run on a canvas that has a pointer and no output.

pub(crate) mod allocations;
mod arenas;
mod axis;
mod backend;
mod bars;
mod canvas;
mod compare;
mod fleet;
mod footprint;
mod free_lists;
mod histogram;
mod index;
mod leak;
mod mmu;
mod native;
mod phase_totals;
mod phases;
mod plot;
mod style;
mod timeline;
mod tip;

use crate::analysis::Selection;
use crate::model::Run;
use crate::report::RunReport;
pub(crate) use backend::Backend;
pub(crate) use canvas::Drawn;
use canvas::{Canvas, Header};
pub(crate) use index::{Colored, RunIndex};
use plotters::backend::SVGBackend;
use serde::Deserialize;
pub(crate) use style::{Style, Swatch, Theme};
pub(crate) use timeline::{LaneChoice, extent};
pub(crate) use tip::Tip;

/// What charts are drawn from.
pub(crate) struct Scene<'a> {
    pub run: &'a Run,
    pub selection: &'a Selection,
    /// The figures of the selection.
    pub report: &'a RunReport,
    pub index: &'a RunIndex,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Chart {
    Timeline(timeline::Options),
    Overview {},
    PauseHistogram {},
    Mmu(mmu::Options),
    Phases {},
    PhaseTotals {},
    Arenas(arenas::Options),
    FreeLists(free_lists::Options),
    Native(native::Options),
    Allocations(allocations::Options),
    Leak(leak::Options),
    Compare(compare::Options),
    Footprint(footprint::Options),
    Fleet {},
}

impl Chart {
    /// The height that the chart needs at this width, in CSS pixels.
    pub fn height(&self, scene: &Scene<'_>, style: &Style) -> i32 {
        match self {
            Self::Timeline(options) => timeline::height(scene, options, style),
            Self::Overview {} => timeline::OVERVIEW_HEIGHT,
            Self::PauseHistogram {} | Self::Mmu(_) | Self::Phases {} => 240,
            Self::PhaseTotals {} => phase_totals::height(scene),
            Self::Arenas(options) => arenas::height(scene, options, style),
            Self::FreeLists(options) => free_lists::height(scene, options, style),
            Self::Native(options) => native::height(scene, options, style),
            Self::Allocations(options) => allocations::height(scene, options, style),
            Self::Leak(options) => leak::height(scene, options, style),
            Self::Compare(options) => compare::height(scene, options, style),
            Self::Footprint(options) => footprint::height(scene, options, style),
            Self::Fleet {} => fleet::height(scene),
        }
    }

    /// The rarer charts are never inlined here, so that they can lie in other parts of the engine.
    fn paint(&self, scene: &Scene<'_>, canvas: &mut Canvas<'_>) {
        match self {
            Self::Timeline(options) => timeline::draw(canvas, scene, options),
            Self::Overview {} => timeline::draw_overview(canvas, scene),
            Self::PauseHistogram {} => histogram::draw(canvas, scene),
            Self::Mmu(options) => mmu::draw(canvas, scene, options),
            Self::Phases {} => phases::draw(canvas, scene),
            Self::PhaseTotals {} => phase_totals::draw(canvas, scene),
            Self::Arenas(options) => arenas::draw(canvas, scene, options),
            Self::FreeLists(options) => free_lists::draw(canvas, scene, options),
            Self::Native(options) => native::draw(canvas, scene, options),
            Self::Allocations(options) => allocations::draw(canvas, scene, options),
            Self::Leak(options) => leak::draw(canvas, scene, options),
            Self::Compare(options) => compare::draw(canvas, scene, options),
            Self::Footprint(options) => footprint::draw(canvas, scene, options),
            Self::Fleet {} => fleet::draw(canvas, scene),
        }
    }

    /// Draws on a backend of `style.width` by [`Chart::height`].
    pub fn draw<'a>(&self, scene: &Scene<'_>, style: &'a Style, backend: Backend<'a>) -> Drawn {
        let mut canvas = Canvas::new(backend, style, None);
        self.paint(scene, &mut canvas);
        canvas.finish().0
    }

    pub fn tip_at(&self, scene: &Scene<'_>, style: &Style, pointer: (i32, i32)) -> Option<Tip> {
        let backend = Backend::Nowhere((style.width, self.height(scene, style)));
        let mut canvas = Canvas::new(backend, style, Some(pointer));
        self.paint(scene, &mut canvas);
        canvas.finish().1
    }

    /// A picture that stands alone: the title, the time that it covers and the legend are drawn too.
    pub fn svg(&self, scene: &Scene<'_>, style: &Style, title: &str) -> String {
        let (header, (width, height)) = self.header(scene, style, title);
        let mut svg = String::new();
        let backend =
            Backend::Svg(SVGBackend::with_string(&mut svg, (width as u32, height as u32)));
        self.paint_below(&header, scene, Canvas::new(backend, style, None));
        svg
    }

    /// The same picture, at twice its size.
    #[cfg(feature = "cli")]
    pub fn png(&self, scene: &Scene<'_>, style: &Style, title: &str) -> Option<Vec<u8>> {
        let (header, size) = self.header(scene, style, title);
        let picture = backend::png::Picture::new(size)?;
        self.paint_below(&header, scene, Canvas::new(Backend::Pixels(&picture, size), style, None));
        picture.into_png()
    }

    /// With the size of the whole picture.
    fn header(&self, scene: &Scene<'_>, style: &Style, title: &str) -> (Header, (i32, i32)) {
        let height = self.height(scene, style);
        let Drawn { legend, time_scale } =
            self.draw(scene, style, Backend::Nowhere((style.width, height)));
        let shown = time_scale.filter(|_| scene.report.time.is_some()).map(|it| (it.from, it.to));
        let selected = scene.report.time.as_ref().map(|it| (it.start_ms, it.end_ms));
        // These do not follow the range.
        let span = shown.or(selected
            .filter(|_| !matches!(self, Self::Allocations(_) | Self::Arenas(_) | Self::Fleet {})));
        let time =
            span.filter(|(from, to)| from < to).map(|(from, to)| style.clock.describe(from, to));
        let header = Header::new(title, time, legend, style.width);
        let size = (style.width, height + header.height());
        (header, size)
    }

    fn paint_below(&self, header: &Header, scene: &Scene<'_>, mut canvas: Canvas<'_>) {
        canvas.draw_header(header);
        self.paint(scene, &mut canvas);
    }
}
