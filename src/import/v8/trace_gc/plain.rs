//! The sentence that `--trace-gc` prints.

use super::collection::Collection;
use crate::base::Nanos;
use crate::base::scan::{self, Scan};

/// Longer text in a reason's place is the program's own output.
const REASONS_BYTES: usize = 160;

pub(super) fn read(body: &[u8]) -> Option<Collection<'_>> {
    let mut scan = Scan(body);
    let mut collection = Collection::default();
    let kind = scan.take_while(|byte| byte.is_ascii_alphabetic() || b" -()".contains(&byte));
    collection.words.kind = Some(kind.trim_ascii()).filter(|kind| !kind.is_empty())?;
    collection.before_bytes = Some(used_and_committed(&mut scan)?.0);
    scan.expect(" -> ")?;
    let (used, committed) = used_and_committed(&mut scan)?;
    (collection.after_bytes, collection.committed_bytes) = (Some(used), Some(committed));
    scan.expect(" MB, ")?;
    if scan.eat("pooled: ") {
        scan.spaces();
        scan.decimal()?;
        scan.expect(" MB, ")?;
    }
    collection.pause = millis(&mut scan)?;
    // The figure after the slash is time in the embedder's callbacks.
    if scan.eat(" / ") {
        millis(&mut scan)?;
    }
    scan.expect(" ms")?;
    read_tail(scan, &mut collection);
    Some(collection)
}

/// Whether `body` begins as a collection does, as far as its first sizes.
pub(super) fn breaks_off(body: &[u8]) -> bool {
    let mut scan = Scan(body);
    let kind = scan.take_while(|byte| byte.is_ascii_alphabetic() || b" -()".contains(&byte));
    !kind.is_empty() && used_and_committed(&mut scan).is_some()
}

/// Reads as far as the line goes: the pause stands without any of this.
fn read_tail<'a>(mut scan: Scan<'a>, collection: &mut Collection<'a>) -> Option<()> {
    scan.spaces();
    while scan.eat("(") {
        let length = memchr::memchr(b')', scan.0)?;
        read_aside(Scan(&scan.0[..length]), collection);
        scan.0 = &scan.0[length + 1..];
        scan.spaces();
    }
    if scan.0.len() <= REASONS_BYTES {
        collection.words.reasons = scan.0;
    }
    Some(())
}

fn read_aside(mut scan: Scan<'_>, collection: &mut Collection<'_>) -> Option<()> {
    if scan.eat("average mu = ") {
        scan.decimal()?;
        scan.expect(", current mu = ")?;
        collection.mutator_millionths = scan.decimal()?.times(1_000_000);
    } else if scan.eat("+ ") && scan::contains(scan.0, "since start of marking") {
        // Steps "since last GC" come again in this sum.
        collection.words.is_incremental = true;
        collection.marking_steps = millis(&mut scan);
        scan.until("biggest step ")?;
        collection.longest_step = millis(&mut scan);
    }
    Some(())
}

/// `39.7 (60.0)`, in MiB.
fn used_and_committed(scan: &mut Scan<'_>) -> Option<(i64, i64)> {
    let used = scan.decimal()?.times(1 << 20)?;
    scan.expect(" (")?;
    let committed = scan.decimal()?.times(1 << 20)?;
    scan.expect(")")?;
    Some((used, committed))
}

fn millis(scan: &mut Scan<'_>) -> Option<Nanos> {
    scan.decimal()?.of(Nanos::MILLISECOND)
}
