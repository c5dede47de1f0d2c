//! Summaries as lines of JSON, which any engine can carry and join.

use super::Gathered;
use crate::base::json;
use crate::cli::{Failure, files};
use crate::fleet::Replica;
use crate::model::Warning;
use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

const VERSION: u32 = 1;

/// A warning travels too, so that a log which could not be read is missed in the end.
#[derive(Serialize, Deserialize)]
struct Line {
    gclens_fleet: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<Replica>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<Warning>,
}

pub(super) fn write(gathered: Gathered) -> String {
    let runs = gathered.replicas.into_iter().map(|run| (Some(run), None));
    let lines = runs.chain(gathered.warnings.into_iter().map(|warning| (None, Some(warning))));
    let text =
        |(run, warning)| json::to_compact(&Line { gclens_fleet: VERSION, run, warning }) + "\n";
    json::escape_unprintable(&lines.map(text).collect::<String>())
}

/// A line that comes twice, as it does when a task is retried, counts once.
pub(super) fn read(paths: &[PathBuf]) -> Result<Gathered, Failure> {
    let (mut gathered, mut seen) = (Gathered::default(), HashSet::default());
    for path in files::files_below(paths) {
        let name = files::name_of(&path);
        let input = files::open(&path).map_err(|error| Failure(format!("{name}: {error}")))?;
        for (number, text) in (1..).zip(BufReader::new(input).lines()) {
            let failure = |why: String| Failure(format!("{name}:{number}: {why}"));
            let text = text.map_err(|error| failure(error.to_string()))?;
            if text.trim().is_empty() || !seen.insert(text.trim().to_owned()) {
                continue;
            }
            let line: Line = serde_json::from_str(&text).map_err(|error| {
                failure(format!("it is no line of `gclens fleet --summaries`: {error}"))
            })?;
            if line.gclens_fleet > VERSION {
                return Err(failure("a later gclens wrote it".to_owned()));
            }
            gathered.replicas.extend(line.run);
            gathered.warnings.extend(line.warning);
        }
    }
    Ok(gathered)
}
