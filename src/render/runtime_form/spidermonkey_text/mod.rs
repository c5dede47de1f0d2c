//! Writes `spidermonkey-text` in the form of about Firefox 31.
//!
//! That engine hid short slices in the middle of a cycle. All are listed here, so that percentiles
//! and MMU can be read back.

pub(super) mod fields;
pub(super) mod labels;

use crate::analysis::View;
use crate::base::Nanos;
use crate::model::phase_names::Spelling;
use fields::{Field, LACKING, Printed, PrintedSlice, Value};
use labels::Labels;

const TENTH: Nanos = Nanos::from_micros(100);

pub(super) fn write(runs: &[View<'_>]) -> Result<String, &'static str> {
    let mut text = String::new();
    for view in runs {
        let labels = Labels::of(&view.run.phases, Spelling::Text);
        let run_start = text.len();
        text.extend(Printed::cycles(view).map(|cycle| record(&cycle, &labels)));
        if text.len() > run_start {
            let times =
                Printed::cycles(view).flat_map(|cycle| cycle.part.phases().collect::<Vec<_>>());
            text += &format!("TOTALS\n{}\n\n-------\n", phase_list(labels.sums(times)));
        }
    }
    if text.is_empty() { Err(LACKING) } else { Ok(text) }
}

fn record(cycle: &Printed<'_>, labels: &Labels) -> String {
    let mut slices: Vec<_> = cycle.slices().collect();
    let lead = match slices[..] {
        // A lone slice that has only a reason to add gets no line of its own.
        [PrintedSlice { number: 0, reason: Some(reason), reset: None, .. }] => {
            slices.clear();
            ("Reason", Some(Value::Text(reason)))
        }
        _ => ("Max Pause", cycle.part.longest().map(Value::Time)),
    };
    let start = cycle.part.start().map_or("?".to_owned(), |start| format!("{:.3}", start.secs()));
    let header = list([lead].into_iter().chain(cycle.header(cycle.nonincremental_reason())));
    let mut text = format!("GC(T+{start}s) {header}\n");
    for slice in &slices {
        let details = list([
            ("When", slice.when.map(Value::Time)),
            ("Reason", slice.reason.map(Value::Text)),
            ("Reset", slice.reset.map(Value::Text)),
        ]);
        let (number, pause) = (slice.number, rounded(slice.pause));
        let phases = phase_list(cycle.phases_of(slice, labels));
        text += &format!("    Slice: {number}, Pause: {pause} ({details}): {phases}\n");
    }
    text + &format!("    Totals: {}\n", phase_list(labels.sums(cycle.part.phases())))
}

fn list<'a>(fields: impl IntoIterator<Item = Field<'a>>) -> String {
    let pair = |(name, value): Field<'_>| {
        Some(match value? {
            Value::Count(count) => format!("{name}: {count}"),
            Value::Time(time) => format!("{name}: {}ms", rounded(time)),
            Value::Percent(percent) => format!("{name}: {percent}%"),
            Value::Mebibytes(size) => format!("{name}: {size}MB"),
            Value::Text(text) => format!("{name}: {}", plain(text)),
        })
    };
    fields.into_iter().filter_map(pair).collect::<Vec<_>>().join(", ")
}

fn phase_list(sums: Vec<(&str, Nanos)>) -> String {
    let shown = sums.into_iter().filter(|&(_, time)| time >= TENTH);
    shown
        .map(|(label, time)| format!("{label}: {}ms", rounded(time)))
        .collect::<Vec<_>>()
        .join(", ")
}

fn rounded(time: Nanos) -> String {
    format!("{:.1}", time.millis())
}

/// The form has no escapes, so what would end a name or a line in it is replaced.
fn plain(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, ',' | ':' | '>'), "_")
}
