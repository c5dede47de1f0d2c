//! What a log says of its JVM and of its own rotation.

use crate::base::Nanos;
use crate::base::scan::{self, Scan};
use crate::input::Timestamp;
use crate::model::{About, Setting, limits};

pub(super) const FLAGS: &str = "CommandLine flags: -XX:";
/// Versions have had no leading `1.` since JDK 9.
pub(super) const RELEASE: &str = "(1.";

/// Later ones are surer. The first two are young collectors, which only suggest an old one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Collector {
    DefNew,
    ParNew,
    Serial,
    Parallel,
    Cms,
    G1,
    Shenandoah,
}

impl Collector {
    pub fn name(self) -> &'static str {
        match self {
            Self::DefNew | Self::Serial => "Serial",
            Self::ParNew | Self::Cms => "CMS",
            Self::Parallel => "Parallel",
            Self::G1 => "G1",
            Self::Shenandoah => "Shenandoah",
        }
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
pub(super) fn read_flags(flags: &[u8], about: &mut About) -> Option<Collector> {
    let mut collector = None;
    let flags = scan::text(flags);
    let whole = match flags.rsplit_once(" -XX:") {
        Some((before, last)) if last.ends_with(|c: char| c.is_ascii_digit()) => before,
        _ => flags.trim_end(),
    };
    about.settings.clear();
    for flag in whole.split(" -XX:").take(limits::NAMES_PER_RUN) {
        let (name, value) = match flag.split_at_checked(1) {
            Some(("+", name)) => (name, "true"),
            Some(("-", name)) => (name, "false"),
            _ => flag.split_once('=').unwrap_or((flag, "")),
        };
        match (name, value) {
            ("MaxHeapSize", _) => about.max_heap_bytes = value.parse().ok(),
            ("MaxGCPauseMillis", _) => {
                about.pause_goal = value.parse::<u32>().ok().map(|ms| Nanos::from_millis(ms.into()))
            }
            ("ActiveProcessorCount", _) => about.cpus = value.parse().ok(),
            (_, "true") => collector = collector.max(collector_of_flag(name)),
            _ => {}
        }
        about.settings.push(Setting {
            name: name.to_owned(),
            value: value.to_owned(),
            private: true,
        });
    }
    collector
}

fn collector_of_flag(name: &str) -> Option<Collector> {
    match name {
        // With CMS, that flag is listed too and wins.
        "UseSerialGC" | "UseParNewGC" => Some(Collector::Serial),
        "UseParallelGC" | "UseParallelOldGC" => Some(Collector::Parallel),
        "UseConcMarkSweepGC" => Some(Collector::Cms),
        "UseG1GC" => Some(Collector::G1),
        "UseShenandoahGC" => Some(Collector::Shenandoah),
        _ => None,
    }
}

/// Reads what follows `Memory: `, as in `4k page, physical 24681188k(22629604k free)`.
pub(super) fn physical_memory(mut scan: Scan<'_>) -> Option<u64> {
    scan.until(" page, physical ")?;
    scan.size()?.try_into().ok()
}

/// The first or last line of a rotated file.
#[derive(Clone, Copy, Debug)]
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
