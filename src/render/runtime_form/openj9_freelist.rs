//! Writes `openj9-freelist`, with the whole size of the largest hole where OpenJ9 prints its low
//! 32 bits. An unknown size is written as 0, which beside buckets that have holes reads back as
//! unknown. So does an address of zeros.

use crate::analysis::View;
use crate::model::free_lists::{FreeListSnapshot, Pool};
use crate::render::terminal::plain;

pub(super) fn write(runs: &[View<'_>]) -> Result<String, &'static str> {
    let selected = runs
        .iter()
        .flat_map(|view| view.run.free_lists.iter().filter(|snapshot| view.holds(snapshot.time)));
    let text: String = selected.map(summary).collect();
    if text.is_empty() { Err("free lists") } else { Ok(text) }
}

fn summary(snapshot: &FreeListSnapshot) -> String {
    let reason = plain(snapshot.reason.as_deref().unwrap_or_default());
    let pools: String = snapshot.pools.iter().map(pool_line).collect();
    format!("\n<free_list_summary reason=\"{reason}\">\n{pools}</free_list_summary>\n")
}

fn pool_line(pool: &Pool) -> String {
    format!(
        "<memory_pool address=\"{}\" name=\"{}\" largest=\"{}\"> {} </memory_pool>\n",
        plain(pool.address.as_deref().unwrap_or("0000000000000000")),
        plain(&pool.name),
        pool.largest_bytes.unwrap_or(0),
        pool.buckets.map(|count| count.to_string()).join(" "),
    )
}
