//! The readable summary that `gclens report` prints.

use super::terminal::{plain, write_table};
use super::{Report, RunReport};
use crate::units;
use std::fmt;

const ROWS_PER_TABLE: usize = 10;

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, run) in self.runs.iter().enumerate() {
            if self.runs.len() > 1 {
                write!(out, "Run {} of {}: ", index + 1, self.runs.len())?;
            }
            write_run(out, run)?;
            writeln!(out)?;
        }
        for file in self.files.iter().filter(|file| file.format.is_some()) {
            let (understood, lines) =
                (units::count(file.understood_lines), units::counted(file.lines, "line"));
            writeln!(out, "{}: {understood} of {lines} understood", plain(&file.name))?;
        }
        self.warnings
            .iter()
            .try_for_each(|warning| writeln!(out, "warning: {}", plain(&warning.to_string())))
    }
}

fn write_run(out: &mut fmt::Formatter<'_>, run: &RunReport) -> fmt::Result {
    write!(out, "{} ({})", plain(&run.title()), plain(&run.format))?;
    if let Some(time) = &run.time {
        write!(out, ", {}", units::duration(time.running_ms))?;
    }
    writeln!(out)?;
    for table in run.tables() {
        writeln!(out)?;
        write_table(out, &table, ROWS_PER_TABLE)?;
    }
    if !run.notes.is_empty() {
        writeln!(out)?;
    }
    run.notes.iter().try_for_each(|note| writeln!(out, "Note: {}", plain(&note.text)))
}
