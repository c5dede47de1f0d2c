//! `--csv`: one table of one run.

use crate::analysis::View;
use crate::cli::{Failure, complain};
use crate::model::TrackId;
use crate::query::Choice;
use crate::render::csv;
use crate::report::pauses::{EventReport, pause_list};
use crate::trace::Trace;

const ALL_PAUSES: &str = "pauses";

/// Without `--run`, of the first run that has the table, the default one first.
pub(super) fn csv(trace: &Trace, choice: &Choice, name: &str) -> Result<String, Failure> {
    let first = choice.run.unwrap_or(trace.default_run());
    let others = (0..trace.data.run_count()).filter(|&run| run != first && choice.run.is_none());
    let mut names = Vec::new();
    for run in std::iter::once(first).chain(others) {
        let face = trace.link_view().face(&trace.data.outlines()[run].clock);
        let lists_pauses = trace.data.outlines()[run].records_pauses;
        let text = if name == ALL_PAUSES && lists_pauses {
            Some(all_pauses(trace, choice, run)?)
        } else {
            let tables = trace.data.run_report(run, &choice.options_of(run)).tables();
            for name in lists_pauses
                .then(|| ALL_PAUSES.to_owned())
                .into_iter()
                .chain(tables.iter().map(|it| it.id.name()))
            {
                names.extend((!names.contains(&name)).then_some(name));
            }
            tables
                .into_iter()
                .find(|table| table.id.name() == name)
                .map(|table| csv::table(&table.with_stamps(&face)))
        };
        if let Some(text) = text {
            say_what_it_covers(trace, choice, run);
            return Ok(text);
        }
    }
    Err(Failure(format!("there is no table \"{name}\"; this trace has: {}", names.join(", "))))
}

fn all_pauses(trace: &Trace, choice: &Choice, run: usize) -> Result<String, Failure> {
    let runs = trace.data.rows("the list of all pauses")?;
    let view = View::new(&runs[run], &choice.selections[run]);
    let mut pauses = view
        .events(TrackId::Pauses)
        .map(|(row, ..)| EventReport::of(view.run, TrackId::Pauses, row))
        .peekable();
    let face = trace.link_view().face(&view.run.clock);
    // The first row decides which columns there are.
    let mut text = csv::table(&pause_list(pauses.by_ref().take(1)).with_stamps(&face));
    // In parts, since a table takes far more memory than its text.
    while pauses.peek().is_some() {
        csv::write_rows(&mut text, &pause_list(pauses.by_ref().take(1000)).with_stamps(&face));
    }
    Ok(text)
}

fn say_what_it_covers(trace: &Trace, choice: &Choice, run: usize) {
    if trace.data.run_count() > 1 && choice.run.is_none() {
        complain(&format!(
            "this is run {} of {}; --run chooses another",
            run + 1,
            trace.data.run_count()
        ));
    }
    if trace.data.summary().is_some() {
        complain("this report was shortened for a link, so the table may lack rows");
    }
}
