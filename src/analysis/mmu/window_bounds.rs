//! Upper bounds on the stopped time of all the windows that start in one block of stops.
//!
//! The *lead* at a moment is the time stopped so far, less what the run's mean share would give.
//! A window then holds `mean share × length + lead at its end − lead at its start`. Each block keeps
//! its least and greatest lead, which bounds that sum, so most blocks need no search.

use super::search::first_failing;
use std::ops::Range;

const BLOCK_STOPS: usize = 64;

pub(super) struct WindowBounds {
    /// The share of all time that is stopped.
    pace: f64,
    /// More than floating point can lose in a bound.
    rounding: f64,
    blocks: Vec<Block>,
}

struct Block {
    start: i64,
    /// The least lead at the start of one of its stops, and the greatest at an end.
    least_lead: f64,
    greatest_lead: f64,
}

/// What is known of the windows that start at the stops of one block.
pub(super) struct Bound {
    pub stops: Range<usize>,
    /// A stop that begins before any of them ends.
    pub reached: usize,
    pub most_stopped: f64,
}

impl WindowBounds {
    pub fn of(ran: &[i64], stopped: &[i64]) -> Self {
        let stops = ran.len() - 1;
        let time = ((ran[stops] - ran[0] + stopped[stops]) as f64).max(1.0);
        let pace = stopped[stops] as f64 / time;
        let block = |first: usize| {
            let end = stops.min(first + BLOCK_STOPS);
            let (mut least_lead, mut greatest_lead) = (f64::MAX, f64::MIN);
            let mut gained = (1.0 - pace) * stopped[first] as f64;
            for (ran_before, &stopped_after) in ran[first..end].iter().zip(&stopped[first + 1..]) {
                let lost = pace * (ran_before - ran[0]) as f64;
                least_lead = lesser(least_lead, gained - lost);
                gained = (1.0 - pace) * stopped_after as f64;
                greatest_lead = greater(greatest_lead, gained - lost);
            }
            Block { start: ran[first] + stopped[first], least_lead, greatest_lead }
        };
        let blocks = (0..stops).step_by(BLOCK_STOPS).map(block).collect();
        Self { pace, rounding: 64.0 * f64::EPSILON * time, blocks }
    }

    /// The first stop of the last block that starts by `moment`.
    pub fn stop_before(&self, moment: i64) -> usize {
        self.blocks.partition_point(|block| block.start <= moment).saturating_sub(1) * BLOCK_STOPS
    }

    /// For each block with some of `stops`, in order.
    pub fn bounds(&self, stops: Range<usize>, length: i64) -> impl Iterator<Item = Bound> {
        let blocks = &self.blocks[..];
        let nears = stops.start / BLOCK_STOPS..stops.end.div_ceil(BLOCK_STOPS);
        let is_reached = |far: usize| blocks[far].start - blocks[nears.start].start <= length;
        let mut far = first_failing(nears.start..blocks.len(), is_reached).saturating_sub(1);
        let mean = self.pace * length as f64 + self.rounding;
        nears.map(move |near| {
            let (reached, mut lead_at_end) = (far * BLOCK_STOPS, blocks[far].greatest_lead);
            let last_end =
                blocks.get(near + 1).map_or(i64::MAX, |it| it.start.saturating_add(length));
            while let Some(next) = blocks.get(far + 1).filter(|next| next.start <= last_end) {
                lead_at_end = greater(lead_at_end, next.greatest_lead);
                far += 1;
            }
            let first = near * BLOCK_STOPS;
            Bound {
                stops: first.max(stops.start)..stops.end.min(first + BLOCK_STOPS),
                reached,
                most_stopped: mean + lead_at_end - blocks[near].least_lead,
            }
        })
    }
}

// One instruction each, where `f64::min` and `f64::max` take several to mind NaN.
#[inline]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
