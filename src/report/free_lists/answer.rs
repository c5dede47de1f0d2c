//! How much is free, how much of that is in one piece, and what a collection changed.

use super::PoolReport;
use super::readings::PoolReading;
use crate::base::text::capitalized;
use crate::base::units;

/// `picked` is one reading, or the two of a collection.
pub(crate) fn sentence(picked: &[PoolReading<'_>]) -> Option<String> {
    let now = &picked.last()?.pool;
    let mut text = match (now.holes, now.least_free_bytes()) {
        (0, _) => "Nothing is free.".to_owned(),
        (holes, 0) => format!("There are {}, all under 1 KiB.", units::counted(holes, "hole")),
        (holes, _) => {
            format!("{} is free, in {}.", capitalized(&free(now)), units::counted(holes, "hole"))
        }
    };
    if let Some(size) = largest(now).filter(|_| now.holes > 1) {
        let share = now
            .largest_share()
            .map(|it| format!(", {}{} of that", now.qualifiers().1, units::percent(it)));
        text += &format!(" The largest is {size}{}.", share.unwrap_or_default());
    }
    if let [PoolReading { pool: before, .. }, _] = picked {
        let size =
            largest(before).filter(|_| before.holes > 0).map(|it| format!(", the largest {it}"));
        let (holes, size) = (units::counted(before.holes, "hole"), size.unwrap_or_default());
        text += &format!(" Before the collection, {} was free in {holes}{size}.", free(before));
    }
    Some(text)
}

fn free(pool: &PoolReport) -> String {
    format!("{}{}", pool.qualifiers().0, units::bytes(pool.least_free_bytes() as f64))
}

fn largest(pool: &PoolReport) -> Option<String> {
    let bound = if pool.largest_is_lower_bound { "at least " } else { "" };
    Some(format!("{bound}{}", units::bytes(pool.largest_bytes? as f64)))
}
