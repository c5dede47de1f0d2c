//! `openj9-freelist`: what OpenJ9's `-Xtgc:freeListSummary` prints (`TgcFreeListSummary.cpp`).
//!
//! ```text
//! <free_list_summary reason="Global GC Start">
//! <memory_pool address="00007F11D80B2E40" name="SOA" largest="3000"> 2 2 1 0 ... 0 </memory_pool>
//! </free_list_summary>
//! ```
//!
//! Names are not escaped and other text lies around it, so it is read as lines and not as XML.
//! It has no times and no sum of the holes, and `largest` is the low 32 bits, signed.

use crate::base::scan::{self, Scan};
use crate::import::{Format, Importer, Input, importers};
use crate::input::Line;
use crate::model::free_lists::{BUCKETS, FreeListSnapshot, Pool, bucket_of};
use crate::model::{Diagnostics, Run, Runtime, Source, Topic, limits};

pub(crate) const FORMAT: Format = Format {
    id: "openj9-freelist",
    runtime: Runtime::OpenJ9,
    title: "Free list summary",
    recording: "-Xtgc:freeListSummary,file=free-lists.txt",
    input: Input::Lines {
        is_document: false,
        markers: &[SUMMARY, POOL],
        detect: |line| {
            let line = line.trim_ascii_start();
            line.starts_with(SUMMARY.as_bytes())
                || line.strip_prefix(POOL.as_bytes()).and_then(PoolLine::read).is_some()
        },
    },
    importers: importers::<FreeListSummaries>,
};

const TOO_LARGE: &str = "it has too many pools or too long a name";
const SUMMARY: &str = "<free_list_summary reason=\"";
const SUMMARY_END: &str = "</free_list_summary>";
const POOL: &str = "<memory_pool address=\"";

const NO_SUM: &str = "OpenJ9 counts holes by size and does not add them up, so the free bytes \
    are a lower bound. -Xverbosegclog records them.";
const WRAPPED: &str = "OpenJ9 prints 32 bits of the largest hole's size. From 1 GiB up it is a \
    lower bound, and it is absent where it has plainly wrapped.";

#[derive(Clone, Default)]
struct FreeListSummaries {
    origin: Option<Source>,
    snapshots: Vec<FreeListSnapshot>,
    /// Where the last snapshot began, until it ends.
    open: Option<Source>,
}

impl FreeListSummaries {
    fn begin(&mut self, reason: Option<&[u8]>, source: Source, diag: &mut Diagnostics) {
        self.abandon(diag);
        if reason.is_some_and(|reason| reason.len() > limits::NAME_BYTES) {
            diag.refuse(source, TOO_LARGE);
        }
        let reason = reason.filter(|reason| !reason.is_empty()).map(|it| scan::text(it).into());
        self.snapshots.push(FreeListSnapshot { reason, ..FreeListSnapshot::default() });
        self.origin.get_or_insert(source);
        self.open = Some(source);
    }

    /// Ends a summary that has no closing line, if one is open.
    fn abandon(&mut self, diag: &mut Diagnostics) {
        if let Some(source) = self.open.take() {
            diag.warn(source, "this summary has no end, so it may lack pools");
            self.snapshots.pop_if(|snapshot| snapshot.pools.is_empty());
        }
    }

    fn pool(&mut self, text: &[u8], source: Source, diag: &mut Diagnostics) -> bool {
        let Some(line) = PoolLine::read(text) else {
            diag.warn(source, "a pool's line is cut or has other text in it, and was left out");
            return false;
        };
        if self.open.is_none() {
            diag.warn(source, "this summary has no start, so it may lack pools");
            self.begin(None, source, diag);
        }
        let Some(snapshot) = self.snapshots.last_mut() else { return false };
        if snapshot.pools.len() >= limits::NAMES_PER_RUN || line.name.len() > limits::NAME_BYTES {
            diag.refuse(source, TOO_LARGE);
        }
        snapshot.pools.push(line.into_pool(source, diag));
        true
    }
}

impl Importer for FreeListSummaries {
    type Piece = Run;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        // Another thread's unfinished line may come first.
        let Some(start) = memchr::memchr(b'<', line.text) else { return false };
        let text = line.text[start..].trim_ascii_end();
        if let Some(rest) = text.strip_prefix(SUMMARY.as_bytes()) {
            self.begin(rest.strip_suffix(b"\">"), line.source, diag);
            true
        } else if let Some((_, rest)) = scan::split_once(text, POOL) {
            self.pool(rest, line.source, diag)
        } else {
            text.ends_with(SUMMARY_END.as_bytes()) && self.open.take().is_some()
        }
    }

    fn finish(mut self, diag: &mut Diagnostics) -> Vec<Run> {
        self.abandon(diag);
        let Some(origin) = self.origin else { return Vec::new() };
        let mut run = FORMAT.new_run(origin, diag);
        run.note(Topic::FreeLists, NO_SUM);
        let mut pools = self.snapshots.iter().flat_map(|snapshot| &snapshot.pools);
        if pools.any(|pool| pool.largest_is_lower_bound || has_wrapped(pool)) {
            run.note(Topic::FreeLists, WRAPPED);
        }
        run.free_lists = self.snapshots;
        vec![run]
    }
}

fn has_wrapped(pool: &Pool) -> bool {
    pool.largest_bytes.is_none() && pool.buckets[BUCKETS - 1] > 0
}

struct PoolLine<'a> {
    address: &'a [u8],
    name: &'a [u8],
    largest: i128,
    buckets: [u64; BUCKETS],
}

impl<'a> PoolLine<'a> {
    /// `text` follows `POOL`.
    fn read(text: &'a [u8]) -> Option<Self> {
        let (address, rest) = scan::split_once(text, "\" name=\"")?;
        let (before, after) = rest.split_at(memchr::memrchr(b'=', rest)?);
        let name = before.strip_suffix(b"\" largest")?;
        let mut scan = Scan(after.strip_prefix(b"=\"")?);
        let largest = str::from_utf8(scan.until("\">")?).ok()?.parse().ok()?;
        let mut buckets = [0; BUCKETS];
        for count in &mut buckets {
            // Most buckets are empty.
            if let [b' ', b'0', b' ', ..] = scan.0 {
                scan.0 = &scan.0[2..];
                continue;
            }
            scan.spaces();
            *count = scan.integer()? as u64;
        }
        (scan.0.trim_ascii() == b"</memory_pool>").then_some(Self {
            address,
            name,
            largest,
            buckets,
        })
    }

    fn into_pool(self, source: Source, diag: &mut Diagnostics) -> Pool {
        // What does not fit 32 bits was written by gclens, and is whole.
        let low_bits = i32::try_from(self.largest).ok().map(|signed| u64::from(signed as u32));
        let top_bucket = self.buckets.iter().rposition(|&count| count > 0);
        let largest_bytes = low_bits.or(u64::try_from(self.largest).ok()).filter(|&bytes| {
            top_bucket.map_or(bytes == 0, |top_bucket| top_bucket == bucket_of(bytes))
        });
        let may_wrap = low_bits.is_some() && top_bucket == Some(BUCKETS - 1);
        if largest_bytes.is_none() && !may_wrap {
            diag.warn(source, "the largest hole is not in the highest bucket, and was left out");
        }
        let has_address = self.address.iter().any(|&digit| digit != b'0');
        Pool {
            name: scan::text(self.name).into_owned(),
            address: has_address.then(|| scan::text(self.address).into_owned()),
            largest_bytes,
            largest_is_lower_bound: may_wrap && largest_bytes.is_some(),
            buckets: self.buckets,
            ..Pool::default()
        }
    }
}
