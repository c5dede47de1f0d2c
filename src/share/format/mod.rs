//! The stored form of a report, which `docs/link-format.md` specifies.
//!
//! Whatever was written once must open in every later release, and whatever is read may be hostile.

mod columns;
mod deflate;
pub(super) mod envelope;
mod json;
mod requests;
mod run;
mod schema;
#[cfg(test)]
mod tests;
mod track;
mod tree;
mod version1;

use super::reduce::StoredSummary;
use super::{Comparison, Shared};
use crate::base::bytes::{ByteReader, write_varint};
use crate::base::json::to_compact;
use crate::dataset::{Dataset, LeftOut, Runs, Summary};
use crate::fleet::FleetReport;
use crate::model::{FileSummary, Warning, limits};
pub(super) use requests::StoredRequests;
pub(super) use run::StoredRun;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How the head is written.
const AS_TREE: u8 = 0;
const AS_JSON: u8 = 1;
const MAX_CONTENT_BYTES: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum OpenError {
    #[error("is cut short: its end is missing. Ask for it again, or as a saved HTML file")]
    Cut,
    #[error("was cut or changed on its way here: its checksum does not match. Ask for it again")]
    Mangled,
    #[error("was made by a newer version of gclens. Open it with that version or a later one")]
    Newer,
    #[error("is damaged: it holds something that no report could")]
    Invalid,
    #[error("unpacks to far more than a report of its size could hold")]
    TooLarge,
}

/// All of a payload but the rows of its tracks.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Head<'a> {
    /// Files go by their own names.
    pub has_names: bool,
    pub files: Vec<FileSummary>,
    pub warnings: Vec<Warning>,
    pub runs: Vec<StoredRun<'a>>,
    /// In a reduced report, one for each run.
    pub frozen: Vec<StoredSummary>,
    pub left_out: Vec<LeftOut>,
    pub comparison: Option<Comparison>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<StoredRequests>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fleet: Option<FleetReport>,
}

/// What opening a payload may still cost, in about bytes of memory or of output.
///
/// It grows with the payload's length, so that a small one cannot ask for much. A writer whose
/// content packs better than that pads it.
struct Allowance(u64);

impl Allowance {
    const FREE: u64 = 64 << 20;
    const PER_BODY_BYTE: u64 = 256;
    const CONTENT_BYTE: u64 = 8;
    const ALLOCATION: u64 = 192;

    fn of_body(bytes: usize) -> Self {
        Self(Self::FREE + Self::PER_BODY_BYTE * bytes as u64)
    }

    fn least_body_bytes(weight: u64) -> u64 {
        weight.saturating_sub(Self::FREE).div_ceil(Self::PER_BODY_BYTE)
    }

    fn spend(&mut self, weight: u64) -> Result<(), OpenError> {
        self.0 = self.0.checked_sub(weight).ok_or(OpenError::TooLarge)?;
        Ok(())
    }
}

fn content_weight(bytes: usize) -> u64 {
    (bytes as u64).saturating_mul(Allowance::CONTENT_BYTE)
}

fn json_weight(json: &[u8]) -> u64 {
    json::count_allocations(json) as u64 * Allowance::ALLOCATION
}

impl Head<'_> {
    fn weight(&self) -> u64 {
        run::sum(
            self.runs
                .iter()
                .map(StoredRun::weight)
                .chain(self.requests.iter().map(StoredRequests::weight)),
        )
    }

    /// The payload, with each text that `edit` changes changed. Absent when it is too large to open.
    pub fn write(
        &self,
        columns: Vec<u8>,
        edit: &mut dyn FnMut(&str) -> Option<String>,
    ) -> Option<String> {
        let json = json::change_strings(&to_compact(self), edit).into_bytes();
        // With room for what the edits and a tree's way of writing numbers may add.
        let weight = run::sum([self.weight(), json_weight(&json)].into_iter());
        let weight = weight.saturating_add(weight / 4);
        let (form, mut parts) = match json.len() <= tree::MAX_JSON_BYTES {
            true => (AS_TREE, tree::write(&serde_json::from_slice::<Value>(&json).ok()?).into()),
            false if self.frozen.is_empty() => (AS_JSON, vec![json]),
            false => return None,
        };
        let mut first = vec![form];
        parts.iter().for_each(|part| write_varint(&mut first, part.len() as u64));
        parts[0].splice(..0, first);
        parts.push(columns);
        pack(&parts, weight)
    }
}

fn pack(parts: &[Vec<u8>], weight: u64) -> Option<String> {
    let length = Some(parts.iter().map(Vec::len).sum()).filter(|&it| it <= MAX_CONTENT_BYTES)?;
    let mut body = Vec::new();
    write_varint(&mut body, length as u64);
    deflate::pack(parts, &mut body);
    let least = Allowance::least_body_bytes(weight.saturating_add(content_weight(length)));
    let padded = least.max(body.len() as u64);
    (padded < envelope::MAX_PAYLOAD_CHARS as u64 / 4 * 3 - 16).then(|| {
        body.resize(padded as usize, 0);
        envelope::seal(&body)
    })
}

/// `view` is the parameters that came with the payload.
pub(super) fn open(payload: &[u8], view: String) -> Result<(Dataset, Shared), OpenError> {
    let (content, allowance, version) = unpack(payload)?;
    let (head, mut columns) = read_head(&content, allowance, version)?;
    into_dataset(head, &mut columns, view).ok_or(OpenError::Invalid)
}

fn unpack(payload: &[u8]) -> Result<(Vec<u8>, Allowance, u8), OpenError> {
    let (version, body) = envelope::open(payload)?;
    let (mut reader, mut allowance) = (ByteReader(&body), Allowance::of_body(body.len()));
    let length =
        reader.length().filter(|&it| it <= MAX_CONTENT_BYTES).ok_or(OpenError::TooLarge)?;
    allowance.spend(content_weight(length))?;
    Ok((deflate::unpack(reader.0, length).ok_or(OpenError::Invalid)?, allowance, version))
}

/// The head, and the columns that follow it.
fn read_head(
    content: &[u8],
    mut allowance: Allowance,
    version: u8,
) -> Result<(Head<'static>, ByteReader<'_>), OpenError> {
    let mut reader = ByteReader(content);
    let json = read_json(&mut reader).ok_or(OpenError::Invalid)?;
    allowance.spend(json_weight(&json))?;
    let mut head: Head<'_> = serde_json::from_slice(&json).or(Err(OpenError::Invalid))?;
    allowance.spend(head.weight())?;
    let is_sound = match head.frozen.len() {
        0 => head.runs.iter().all(|run| run.body.is_some()),
        count => count == head.runs.len() && content[0] == AS_TREE,
    };
    if !is_sound || !(1..=limits::RUNS).contains(&head.runs.len()) {
        return Err(OpenError::Invalid);
    }
    if version == envelope::VERSION_1 {
        version1::upgrade(&mut head, &json).or(Err(OpenError::Invalid))?;
    }
    Ok((head, reader))
}

fn read_json(reader: &mut ByteReader<'_>) -> Option<Vec<u8>> {
    match reader.byte()? {
        AS_JSON => reader.length().and_then(|length| reader.take(length)).map(<[u8]>::to_vec),
        AS_TREE => {
            let [tags, numbers, text] = [reader.length()?, reader.length()?, reader.length()?];
            let streams = [reader.take(tags)?, reader.take(numbers)?, reader.take(text)?];
            serde_json::to_vec(&tree::read(streams)?).ok()
        }
        _ => None,
    }
}

fn into_dataset(
    head: Head<'_>,
    columns: &mut ByteReader<'_>,
    view: String,
) -> Option<(Dataset, Shared)> {
    let Head { has_names, files, warnings, runs, frozen, left_out, comparison, requests, fleet } =
        head;
    let mut runs: Vec<_> =
        runs.into_iter().map(|run| run.into_run(columns)).collect::<Option<_>>()?;
    let requests = requests.into_iter().map(|it| it.read(columns)).collect::<Option<_>>()?;
    let has_sound_fleet = fleet.as_ref().is_none_or(|it| it.is_sound(runs.len()));
    let restored = frozen.into_iter().zip(&mut runs).map(|(stored, run)| stored.restore(run));
    let runs = match restored.collect::<Option<Vec<_>>>()? {
        none if none.is_empty() => Runs::Whole(runs),
        summaries => Runs::Summarized(Summary { runs: summaries, outlines: runs, left_out }),
    };
    let has_sound_counts = files.iter().all(|file| file.lines.max(file.understood_lines) < 1 << 40);
    let data =
        Dataset { runs, files, warnings, is_anonymous: !has_names, requests, repeats: Vec::new() };
    (has_sound_counts && has_sound_fleet).then_some((data, Shared { view, comparison, fleet }))
}
