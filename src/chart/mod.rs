//! Charts, drawn by plotters.
//!
//! A chart is one function of a [`Scene`] that draws on a [`Figure`]. The same function answers
//! "what is under the pointer?" when it is run on a figure that has a pointer and no output.

pub(crate) mod allocations;
mod arenas;
mod axis;
mod backend;
mod bars;
mod compare;
mod figure;
mod footprint;
mod free_lists;
mod histogram;
mod index;
mod leak;
mod look;
mod mmu;
mod native;
mod phase_totals;
mod phases;
mod plot;
mod timeline;
mod tip;

pub(crate) use backend::Backend;
pub(crate) use figure::Drawn;
pub(crate) use index::{Colored, RunIndex};
pub(crate) use look::Look;
pub(crate) use timeline::{LaneChoice, extent};
pub(crate) use tip::Tip;

use crate::analysis::Selection;
use crate::model::Run;
use crate::report::RunReport;
use figure::Figure;
use plotters::backend::SVGBackend;
use serde::Deserialize;

/// What charts are drawn from.
pub(crate) struct Scene<'a> {
    pub run: &'a Run,
    pub selection: &'a Selection,
    /// The figures of the selection.
    pub report: &'a RunReport,
    pub index: &'a RunIndex,
}

#[derive(Debug, Deserialize)]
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
}

impl Chart {
    /// The height that the chart needs at this width, in CSS pixels.
    pub fn height(&self, scene: &Scene<'_>, look: &Look) -> i32 {
        match self {
            Self::Timeline(options) => timeline::height(scene, options, look),
            Self::Overview {} => timeline::OVERVIEW_HEIGHT,
            Self::PauseHistogram {} | Self::Mmu(_) | Self::Phases {} => 240,
            Self::PhaseTotals {} => phase_totals::height(scene),
            Self::Arenas(options) => arenas::height(scene, options, look),
            Self::FreeLists(options) => free_lists::height(scene, options, look),
            Self::Native(options) => native::height(scene, options, look),
            Self::Allocations(options) => allocations::height(scene, options, look),
            Self::Leak(options) => leak::height(scene, options, look),
            Self::Compare(options) => compare::height(scene, options, look),
            Self::Footprint(options) => footprint::height(scene, options, look),
        }
    }

    fn paint(&self, scene: &Scene<'_>, figure: &mut Figure<'_>) {
        match self {
            Self::Timeline(options) => timeline::draw(figure, scene, options),
            Self::Overview {} => timeline::draw_overview(figure, scene),
            Self::PauseHistogram {} => histogram::draw(figure, scene),
            Self::Mmu(options) => mmu::draw(figure, scene, options),
            Self::Phases {} => phases::draw(figure, scene),
            Self::PhaseTotals {} => phase_totals::draw(figure, scene),
            Self::Arenas(options) => arenas::draw(figure, scene, options),
            Self::FreeLists(options) => free_lists::draw(figure, scene, options),
            Self::Native(options) => native::draw(figure, scene, options),
            Self::Allocations(options) => allocations::draw(figure, scene, options),
            Self::Leak(options) => leak::draw(figure, scene, options),
            Self::Compare(options) => compare::draw(figure, scene, options),
            Self::Footprint(options) => footprint::draw(figure, scene, options),
        }
    }

    /// Draws on a backend of `look.width` by [`Chart::height`].
    pub fn draw<'a>(&self, scene: &Scene<'_>, look: &'a Look, backend: Backend<'a>) -> Drawn {
        let mut figure = Figure::new(backend, look, None);
        self.paint(scene, &mut figure);
        figure.finish().0
    }

    pub fn tip_at(&self, scene: &Scene<'_>, look: &Look, pointer: (i32, i32)) -> Option<Tip> {
        let backend = Backend::Nowhere((look.width, self.height(scene, look)));
        let mut figure = Figure::new(backend, look, Some(pointer));
        self.paint(scene, &mut figure);
        figure.finish().1
    }

    /// A picture that stands alone: the title and the legend are drawn too.
    pub fn svg(&self, scene: &Scene<'_>, look: &Look, title: &str) -> String {
        let height = self.height(scene, look);
        let legend = self.draw(scene, look, Backend::Nowhere((look.width, height))).legend;
        let header = figure::Header::new(title, legend, look.width);
        let mut svg = String::new();
        let size = (look.width as u32, (height + header.height()) as u32);
        let mut figure =
            Figure::new(Backend::Svg(SVGBackend::with_string(&mut svg, size)), look, None);
        figure.draw_header(&header);
        self.paint(scene, &mut figure);
        drop(figure);
        svg
    }
}
