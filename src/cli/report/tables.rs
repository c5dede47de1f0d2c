//! `--csv`: one table of one run.

use super::choice::Choice;
use crate::analysis::View;
use crate::cli::{Failure, complain};
use crate::model::TrackId;
use crate::render::csv;
use crate::report::table::Table;
use crate::trace::Trace;

const ALL_PAUSES: &str = "pauses";

/// Without `--run`, of the first run that has the table, the default one first.
pub(super) fn csv(trace: &Trace, choice: &Choice, name: &str) -> Result<String, Failure> {
    let first = choice.run.unwrap_or(trace.default_run());
    let others = (0..trace.data.run_count()).filter(|&run| run != first && choice.run.is_none());
    let mut names = Vec::new();
    for run in std::iter::once(first).chain(others) {
        let lists_pauses = trace.data.outlines()[run].records_pauses;
        let text = if name == ALL_PAUSES && lists_pauses {
            Some(all_pauses(trace, choice, run)?)
        } else {
            let tables = trace.data.run_report(run, &choice.options_of(run)).tables();
            for name in
                lists_pauses.then_some(ALL_PAUSES).into_iter().chain(tables.iter().map(name_of))
            {
                names.extend((!names.contains(&name)).then_some(name));
            }
            tables.iter().find(|table| name_of(table) == name).map(csv::table)
        };
        if let Some(text) = text {
            say_what_it_covers(trace, choice, run);
            return Ok(text);
        }
    }
    Err(Failure(format!("there is no table \"{name}\"; this trace has: {}", names.join(", "))))
}

/// The summary's table of totals gives its name up to the list of all pauses.
fn name_of(table: &Table) -> &'static str {
    if table.id == ALL_PAUSES { "pause-totals" } else { table.id }
}

fn all_pauses(trace: &Trace, choice: &Choice, run: usize) -> Result<String, Failure> {
    let runs = trace.data.rows("the list of all pauses")?;
    let (view, mut text) = (View::new(&runs[run], &choice.selections[run]), String::new());
    csv::pauses(view.run, view.events(TrackId::Pauses).map(|(row, ..)| row), &mut text);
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
