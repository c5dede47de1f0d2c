//! From a pause to its requests, and what their files say of themselves.

use super::{Answer, EventRef, Session};
use crate::analysis::View;
use crate::analysis::requests::Greatest;
use crate::base::{Interval, units};
use crate::model::requests::RequestLog;
use crate::report::requests::RequestEntry;
use serde::Serialize;

const MOST_LISTED: usize = 1000;

/// Of the files that give one time and a duration: whether some leave a thing open.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct OpenReading {
    stamp: bool,
    unit: bool,
}

impl OpenReading {
    /// Absent where there is nothing to choose.
    pub fn of(logs: &[RequestLog]) -> Option<Self> {
        let layouts =
            || logs.iter().map(|log| &log.layout).filter(|it| it.duration_field.is_some());
        layouts().next().map(|_| Self {
            stamp: layouts().any(|it| it.stamp_at.is_none()),
            unit: layouts().any(|it| it.unit.is_none()),
        })
    }
}

impl Session {
    /// How many requests were under way during an event, in words, and the slowest of them. Absent
    /// where their times do not tell.
    pub(super) fn requests_during(
        &self,
        (id, row): EventRef,
    ) -> Answer<Option<(String, Vec<RequestEntry>)>> {
        let scene = self.scene()?;
        let report = scene.report.requests.as_ref().filter(|it| it.can_blame());
        let track = Some(scene.run.track(id)).filter(|track| row < track.len());
        let Some((report, (start, end))) =
            report.zip(track.and_then(|it| it.start(row).zip(it.end(row))))
        else {
            return Ok(None);
        };
        let Some(thinned) = scene.index.requests() else {
            let is_its = |it: &&RequestEntry| {
                it.start_ms <= end.millis() && it.start_ms + it.duration_ms >= start.millis()
            };
            let listed: Vec<_> = report.slowest.iter().filter(is_its).cloned().collect();
            let text = "Of the slowest requests, which are all that this report kept, these were under way.";
            return Ok((!listed.is_empty()).then(|| (text.to_owned(), listed)));
        };
        let (mut slowest, mut count) = (Greatest::new(MOST_LISTED), 0);
        thinned.requests.each_touching(Interval { start, end }, &mut |request| {
            slowest.add(request);
            count += 1;
        });
        let text = match count {
            0 => "No request was under way.".to_owned(),
            1 => "1 request was under way.".to_owned(),
            _ => format!("{} requests were under way.", units::count(count)),
        };
        let view = View::new(scene.run, scene.selection);
        let entry = |request| RequestEntry::of(&view, &thinned.requests, request);
        Ok(Some((text, slowest.into_sorted().into_iter().map(entry).collect())))
    }
}
