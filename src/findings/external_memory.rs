//! Hints that memory outside V8's heap grows. Its log gives no size for Buffers and their like.

use super::context::RuleContext;
use super::leak::Growth;
use crate::model::{Collector, EventFlags, Measure, TrackId};

/// What every all-clear on V8's heap has to add.
pub(super) const UNSEEN: &str = "The log does not show Buffers or other memory outside the heap.";
pub(super) const NEEDS: &str =
    "process.memoryUsage().external or the resident size, some minutes apart";

/// V8 lets its heap grow by this much between old collections, unless memory outside it has.
const LEAST_STEP_BYTES: i64 = 8 << 20;
/// The part in the heap of some thousand Buffers.
const LEAST_CREEP_BYTES: f64 = 512.0 * 1024.0;

/// Why a heap that does not grow is no all-clear.
pub(super) fn hint(cx: &RuleContext<'_>) -> Option<&'static str> {
    let creeps = |growth: &Growth| growth.creeps_by(LEAST_CREEP_BYTES);
    match cx.collector {
        Collector::V8 if collects_early(cx) => Some(
            "The heap does not grow, but old collections start long before it is due, as they do when Buffers or other memory outside it grow.",
        ),
        Collector::V8 if cx.growth().is_some_and(creeps) => Some(
            "The floor creeps up slightly but steadily, as it does when Buffers pile up outside the heap.",
        ),
        _ => None,
    }
}

fn collects_early(cx: &RuleContext<'_>) -> bool {
    let is_needed = |row| cx.flags(TrackId::Pauses, row).contains(EventFlags::NEEDED);
    let is_early = |pair: &&[usize]| {
        let sizes =
            cx.pauses().get(pair[0], Measure::AFTER).zip(cx.pauses().get(pair[1], Measure::BEFORE));
        cx.flags(TrackId::Pauses, pair[1]).contains(EventFlags::BULKY)
            || sizes.is_some_and(|(last, now)| now - last < LEAST_STEP_BYTES)
    };
    let pairs = cx.old_pauses.windows(2).filter(|pair| is_needed(pair[1]));
    let (early, all) = (pairs.clone().filter(is_early).count(), pairs.count());
    early >= 2 && 2 * early > all
}
