//! Values as the page shows them and as its user types them. These need no trace.

use super::{Answer, Session};
use crate::base::typed::{self, TypedTime};
use crate::report::moment::ClockFace;
use crate::report::table::Unit;
use crate::share::PageView;

impl Session {
    pub(super) fn format(&self, (unit, value): (Unit, f64)) -> Answer<String> {
        Ok(unit.format(value))
    }

    pub(super) fn format_moment(&self, (face, ms): (ClockFace, f64)) -> Answer<String> {
        Ok(face.moment(ms))
    }

    pub(super) fn describe_span(
        &self,
        (face, (from, to)): (ClockFace, (f64, f64)),
    ) -> Answer<String> {
        Ok(face.describe(from, to))
    }

    pub(super) fn parse_view(&self, parameters: String) -> Answer<PageView> {
        Ok(PageView::parse(&parameters))
    }

    pub(super) fn format_view(&self, view: PageView) -> Answer<String> {
        Ok(view.format())
    }

    pub(super) fn parse_size(&self, text: String) -> Answer<u64> {
        Ok(typed::parse_size(&text)?)
    }

    pub(super) fn parse_goal(&self, text: String) -> Answer<f64> {
        Ok(typed::parse_length_ms(&text, "pause goal")?)
    }

    pub(super) fn parse_slow(&self, text: String) -> Answer<f64> {
        Ok(typed::parse_length_ms(&text, "duration")?)
    }

    pub(super) fn parse_shift(&self, text: String) -> Answer<f64> {
        Ok(crate::query::parse_shift_ms(&text)?)
    }

    pub(super) fn check_start(&self, text: String) -> Answer<()> {
        let start = TypedTime::parse(&text).ok().and_then(|time| time.as_start());
        Ok(start
            .map(drop)
            .ok_or(format!("\"{text}\" is not a time such as 2026-03-04 14:00:00"))?)
    }
}
