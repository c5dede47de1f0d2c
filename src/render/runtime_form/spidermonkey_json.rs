//! Writes `spidermonkey-json` in the form of about Firefox 31, one cycle on each line.

use super::spidermonkey_text::fields::{Field, LACKING, Printed, PrintedSlice, Value};
use super::spidermonkey_text::labels::Labels;
use crate::analysis::View;
use crate::base::Nanos;
use crate::model::cycle::phase_key;
use crate::model::phase_names::Spelling;

pub(super) fn write(runs: &[View<'_>]) -> Result<String, &'static str> {
    let runs: Vec<_> = runs.iter().filter(|view| !view.run.cycles.is_empty()).collect();
    let mut text = String::new();
    for (number, view) in (1..).zip(&runs) {
        let labels = Labels::of(&view.run.phases, Spelling::Json);
        // The engine's form has nothing else that would keep runs apart.
        let number = (runs.len() > 1).then_some(number);
        text.extend(Printed::cycles(view).map(|cycle| record(&cycle, number, &labels) + "\n"));
    }
    if text.is_empty() { Err(LACKING) } else { Ok(text) }
}

fn record(cycle: &Printed<'_>, run_number: Option<i64>, labels: &Labels) -> String {
    let lead = [
        ("timestamp", timestamp(cycle, cycle.part.end())),
        ("run", run_number.map(Value::Count)),
        ("Max Pause", cycle.part.longest().map(Value::Time)),
    ];
    let slices: Vec<_> = cycle.slices().map(|slice| slice_record(cycle, &slice, labels)).collect();
    let none = (!slices.is_empty()).then_some("none");
    let header =
        members(lead.into_iter().chain(cycle.header(cycle.nonincremental_reason().or(none))));
    let totals = times(labels.sums(cycle.part.phases()));
    format!(r#"{{{header}, "slices": [{}], "totals": {totals}}}"#, slices.join(", "))
}

fn slice_record(cycle: &Printed<'_>, slice: &PrintedSlice<'_>, labels: &Labels) -> String {
    let track = cycle.run.pauses();
    let fields = members([
        ("Slice", Some(Value::Count(slice.number))),
        ("Pause", Some(Value::Time(slice.pause))),
        ("When", slice.when.map(Value::Time)),
        ("Reason", slice.reason.map(Value::Text)),
        ("Page Faults", slice.page_faults.map(Value::Count)),
        ("Start Timestamp", timestamp(cycle, track.start(slice.row))),
        ("End Timestamp", timestamp(cycle, track.end(slice.row))),
        ("Reset", slice.reset.map(Value::Text)),
    ]);
    format!(r#"{{{fields}, "times": {}}}"#, times(cycle.phases_of(slice, labels)))
}

/// Microseconds since 1970, or on the run's own clock where it has no date.
fn timestamp(cycle: &Printed<'_>, moment: Option<Nanos>) -> Option<Value<'static>> {
    let zero = cycle.run.clock.wall.map_or(Nanos::ZERO, |wall| wall.zero);
    Some(Value::Count((zero + moment?).0.div_euclid(Nanos::MICROSECOND.0)))
}

fn members<'a>(fields: impl IntoIterator<Item = Field<'a>>) -> String {
    let member = |(name, value): Field<'_>| {
        let value = match value? {
            // The engine gives this one count a decimal.
            Value::Count(faults) if name == "Page Faults" => format!("{faults}.0"),
            Value::Count(number) | Value::Percent(number) | Value::Mebibytes(number) => {
                number.to_string()
            }
            Value::Time(time) => truncated(time),
            Value::Text(text) => serde_json::Value::from(text).to_string(),
        };
        let name = name.replace(['(', ')'], "").replace('+', "added ").replace('-', "removed ");
        Some(format!(r#""{}": {value}"#, phase_key(&name)))
    };
    fields.into_iter().filter_map(member).collect::<Vec<_>>().join(", ")
}

fn times(sums: Vec<(&str, Nanos)>) -> String {
    let members = sums.into_iter().map(|(key, time)| format!(r#""{key}": {}"#, truncated(time)));
    format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
}

fn truncated(time: Nanos) -> String {
    let tenths = time.0.max(0) / 100_000;
    format!("{}.{}", tenths / 10, tenths % 10)
}
