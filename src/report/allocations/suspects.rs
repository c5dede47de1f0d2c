//! The `suspects` section: code that retains objects, asks for collections or allocates large objects.

use super::stack_text;
use crate::analysis::View;
use crate::base::order::Order;
use crate::model::allocations::{Frame, NO_STACK};
use crate::model::suspects::{Role, Suspect};
use crate::report::table::{Table, TableId, Unit, col, row};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// Of each role.
const LISTED: usize = 8;
/// Every program keeps a few objects from its start.
const FEWEST_RETAINED: u64 = 10;

/// The events of one role and one caller. The rest is of the stack that had most.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct SuspectReport {
    pub role: Role,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_by: Option<String>,
    pub count: u64,
    /// Of all events of the role.
    pub of_count: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
    pub stack: Vec<String>,
}

/// Without a stack, the type is all that tells objects apart.
pub(crate) fn identity(suspect: &Suspect) -> (Role, Option<&String>) {
    (suspect.role, suspect.caller().map(|frame| &frame.name).or(suspect.object.as_ref()))
}

pub(super) fn of(view: &View<'_>) -> Vec<SuspectReport> {
    let count = |suspect: &Suspect| match suspect.role {
        Role::Collects | Role::AllocatesLarge => {
            suspect.moments.iter().filter(|&&at| view.holds(Some(at))).count() as u64
        }
        Role::Retains => suspect.count,
        Role::Unknown => 0,
    };
    let mut ranked: Vec<_> =
        view.run.suspects.iter().map(|it| (it, count(it))).filter(|it| it.1 > 0).collect();
    // Sizes have no times.
    let bytes = |suspect: &Suspect| suspect.bytes.filter(|_| view.range.is_none());
    ranked.order_by_key(|&(suspect, count)| Reverse((bytes(suspect), count)));
    let (mut all, mut indexes) = (Vec::new(), HashMap::default());
    for (suspect, count) in ranked {
        let index = *indexes.entry(identity(suspect)).or_insert_with(|| {
            all.push(SuspectReport::heading(suspect));
            all.len() - 1
        });
        let sum = &mut all[index];
        sum.count = sum.count.saturating_add(count);
        sum.bytes = bytes(suspect).map(|bytes| bytes.saturating_add(sum.bytes.unwrap_or(0)));
    }
    all.order_by_key(|it| (it.role, Reverse((it.bytes, it.count))));
    let listed = all.chunk_by(|a, b| a.role == b.role).flat_map(|same| {
        let of_count = same.iter().fold(0, |sum: u64, it| sum.saturating_add(it.count));
        same.iter()
            .filter(|it| it.role != Role::Retains || it.count >= FEWEST_RETAINED)
            .take(LISTED)
            .map(move |it| SuspectReport { of_count, ..it.clone() })
    });
    listed.collect()
}

impl SuspectReport {
    fn heading(suspect: &Suspect) -> Self {
        Self {
            role: suspect.role,
            name: suspect.caller().map_or(NO_STACK, |frame| &frame.name).to_owned(),
            place: suspect.caller().and_then(Frame::place),
            object: suspect.object.clone(),
            held_by: suspect.holder.clone(),
            stack: stack_text(suspect.frames.iter()),
            ..Self::default()
        }
    }

    pub fn located(&self) -> Option<String> {
        (!self.stack.is_empty()).then(|| super::callers::located(&self.name, self.place.as_ref()))
    }
}

pub(super) fn table(suspects: &[SuspectReport]) -> Table {
    let columns = [
        col("Code", Unit::Text),
        col("Source of", Unit::Text),
        col("Count", Unit::Count).hint("Sampled objects, or calls"),
        col("Bytes", Unit::Bytes),
        col("Type", Unit::Text),
        col("Held by", Unit::Text),
    ];
    let rows = suspects.iter().map(|it| {
        let deed = match it.role {
            Role::Retains => "Objects still alive",
            Role::Collects => "Requests for GC",
            Role::AllocatesLarge | Role::Unknown => "Large objects",
        };
        let code = it.located().unwrap_or_else(|| it.name.clone());
        row![code, deed, it.count, it.bytes, it.object.as_ref(), it.held_by.as_ref()]
            .stack("Stack", &it.stack)
    });
    Table::new(TableId::Suspects, "Suspects", &columns, rows)
}
