//! Requests as one JSON object on each line.

use super::Found;
use super::fields::Fields;
use crate::model::requests::RequestLayout;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// k6 has a request's name two objects down.
const DEPTH: usize = 2;

#[derive(Clone)]
pub(super) struct JsonLines {
    /// Those of the first request, by which `fields` counts.
    names: Vec<String>,
    fields: Fields,
}

impl JsonLines {
    pub fn recognize(line: &[u8]) -> Option<(Self, RequestLayout)> {
        let mut names: Vec<_> = leaves(line)?.into_iter().map(|(name, _)| name).collect();
        // The first of k6's points may be of a metric that has no name.
        names.push("name");
        let (fields, layout) = Fields::among(&names, "JSON lines", "field")?;
        Some((Self { names: names.into_iter().map(str::to_owned).collect(), fields }, layout))
    }

    pub fn read<'a>(&self, line: &'a [u8]) -> Found<'a> {
        let Some(leaves) = leaves(line) else { return Found::Unread };
        let value = |at: usize| leaves.iter().find(|it| it.0 == self.names[at]).map(|it| it.1);
        // A program's log holds other records too.
        if value(self.fields.length).is_none() {
            return Found::Other;
        }
        self.fields.read(value)
    }
}

/// The name and text of each value that is no object, the outermost first.
fn leaves(line: &[u8]) -> Option<Vec<(&str, &[u8])>> {
    let (mut objects, mut leaves) = (vec![line], Vec::new());
    for _ in 0..=DEPTH {
        for object in std::mem::take(&mut objects) {
            for (name, value) in serde_json::from_slice::<BTreeMap<&str, &RawValue>>(object).ok()? {
                match value.get().as_bytes() {
                    text @ [b'{', ..] => objects.push(text),
                    [b'"', text @ .., b'"'] | text => leaves.push((name, text)),
                }
            }
        }
    }
    Some(leaves)
}
