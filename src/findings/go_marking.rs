//! The CPU time that Go's cycles spent on marking.

use super::context::RuleContext;
use crate::base::Nanos;
use crate::model::{Measure, TrackId};

/// In nanoseconds.
#[derive(Clone, Copy)]
pub(super) struct Marking {
    pub assist: i64,
    pub background: i64,
}

/// Of each selected row of cycles. gctrace prints both times, and an execution trace implies them.
pub(super) fn of_cycles<'a>(
    cx: &'a RuleContext<'_>,
) -> impl Iterator<Item = (usize, Option<Marking>)> + 'a {
    let rows = cx.view.rows(TrackId::Heap);
    let [assists, backgrounds] = [Measure::AssistCpu, Measure::BackgroundCpu]
        .map(|it| cx.cycles().column(it).values(rows.clone()));
    let is_traced = cx.cycles().column(Measure::AssistCpu).is_empty();
    rows.zip(assists.zip(backgrounds)).map(move |(row, (assist, background))| {
        let printed =
            assist.zip(background).map(|(assist, background)| Marking { assist, background });
        (row, if is_traced { traced(cx, row) } else { printed })
    })
}

/// Go gives its marking workers a quarter of the processors.
fn traced(cx: &RuleContext<'_>, row: usize) -> Option<Marking> {
    let (start, end) = (cx.cycles().start(row)?, cx.cycles().end(row)?);
    let later = &cx.run.assists[cx.run.assists.partition_point(|assist| assist.0 < start)..];
    let assist: Nanos = later.iter().take_while(|assist| assist.0 < end).map(|it| it.1).sum();
    let background = ((end - start).0 / 4).saturating_mul(cx.run.metadata.cpus?.into());
    Some(Marking { assist: assist.0, background })
}

impl Marking {
    pub fn all(self) -> i64 {
        self.assist.saturating_add(self.background)
    }
}
