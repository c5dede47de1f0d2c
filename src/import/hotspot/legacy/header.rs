//! What a log says of its JVM and of its own rotation.

use crate::base::Nanos;
use crate::base::scan::{self, Scan};
use crate::base::wire::{Decode, Encode};
use crate::input::Timestamp;
use crate::model::{Collector, Metadata, Setting, limits};

pub(super) const FLAGS: &str = "CommandLine flags: -XX:";
/// Versions have had no leading `1.` since JDK 9.
pub(super) const RELEASE: &str = "(1.";

/// What a log shows of its collector. Later ones are surer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub(super) enum Clue {
    /// A young collector, which only suggests the old one.
    Suggests(Collector),
    Shows(Collector),
}

impl Clue {
    pub const DEF_NEW: Self = Self::Suggests(Collector::Serial);
    pub const PAR_NEW: Self = Self::Suggests(Collector::Cms);
    pub const SERIAL: Self = Self::Shows(Collector::Serial);
    pub const PARALLEL: Self = Self::Shows(Collector::Parallel);
    pub const CMS: Self = Self::Shows(Collector::Cms);
    pub const G1: Self = Self::Shows(Collector::G1);
    pub const SHENANDOAH: Self = Self::Shows(Collector::Shenandoah);

    pub fn collector(self) -> Collector {
        let (Self::Suggests(collector) | Self::Shows(collector)) = self;
        collector
    }
}

/// `OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (1.8.0_472-b08), built on`
pub(super) fn starts_with_version(line: &[u8]) -> bool {
    (line.starts_with(b"OpenJDK ") || line.starts_with(b"Java HotSpot(TM) "))
        && version(line).is_some()
}

/// Other vendors name the VM differently, and some put their own version first.
pub(super) fn version(line: &[u8]) -> Option<String> {
    let mut scan = Scan(line);
    scan.until(" VM (")?;
    scan.until(" JRE ")?;
    scan.until(RELEASE)?;
    Some(format!("1.{}", scan::text(scan.until(")")?)))
}

/// Reads what follows [`FLAGS`]. Each flag ends with a space, so one without it may have been cut.
pub(super) fn read_flags(flags: &[u8], metadata: &mut Metadata) -> Option<Clue> {
    let mut collector = None;
    let flags = scan::text(flags);
    let whole = match flags.rsplit_once(" -XX:") {
        Some((before, last)) if last.ends_with(|c: char| c.is_ascii_digit()) => before,
        _ => flags.trim_end(),
    };
    metadata.settings.clear();
    for flag in whole.split(" -XX:").take(limits::NAMES_PER_RUN) {
        let (name, value) = match flag.split_at_checked(1) {
            Some(("+", name)) => (name, "true"),
            Some(("-", name)) => (name, "false"),
            _ => flag.split_once('=').unwrap_or((flag, "")),
        };
        match (name, value) {
            ("MaxHeapSize", _) => metadata.max_heap_bytes = value.parse().ok(),
            ("MaxGCPauseMillis", _) => {
                metadata.pause_goal =
                    value.parse::<u32>().ok().map(|ms| Nanos::from_millis(ms.into()))
            }
            ("ActiveProcessorCount", _) => metadata.cpus = value.parse().ok(),
            (_, "true") => collector = collector.max(collector_of_flag(name)),
            _ => {}
        }
        metadata.settings.push(Setting::new(name, value, true));
    }
    collector
}

fn collector_of_flag(name: &str) -> Option<Clue> {
    match name {
        // With CMS, that flag is listed too and wins.
        "UseSerialGC" | "UseParNewGC" => Some(Clue::SERIAL),
        "UseParallelGC" | "UseParallelOldGC" => Some(Clue::PARALLEL),
        "UseConcMarkSweepGC" => Some(Clue::CMS),
        "UseG1GC" => Some(Clue::G1),
        "UseShenandoahGC" => Some(Clue::SHENANDOAH),
        _ => None,
    }
}

/// Reads what follows `Memory: `, as in `4k page, physical 24681188k(22629604k free)`.
pub(super) fn physical_memory(mut scan: Scan<'_>) -> Option<u64> {
    scan.until(" page, physical ")?;
    scan.size()?.try_into().ok()
}

/// The first or last line of a rotated file.
#[derive(Clone, Copy, Debug, Hash, Encode, Decode)]
pub(super) struct FileMark {
    pub is_start: bool,
    /// Local time, in whole seconds.
    pub time: Nanos,
    /// The file's place in the ring of names.
    pub index: Option<u32>,
}

impl FileMark {
    /// `2026-03-04 10:00:00 GC log file created gc.log.1`
    pub fn read(line: &[u8]) -> Option<Self> {
        let mut scan = Scan(line);
        line.get(10).filter(|&&byte| byte == b' ')?;
        let time = Timestamp::read(&mut scan)?.since_epoch;
        scan.expect(" GC log ")?;
        let index = scan::text(scan.0).trim_end().rsplit('.').next()?.parse().ok();
        Some(Self { is_start: scan.eat("file created"), time, index })
    }
}
