//! What the JVM says of itself, mostly as it starts.

use super::entry::Entry;
use super::figures;
use super::jvm::Jvm;
use crate::base::scan::{self, Scan};
use crate::model::{Collector, Setting};

/// More than any JVM logs.
const SETTINGS: usize = 100;
const SETTING_BYTES: usize = 300;

/// The settings that are known by name, for logs that have no `gc,init` tag to show them.
const KNOWN_SETTINGS: [&str; 24] = [
    "CPUs",
    "CardTable entry size",
    "Compressed Oops",
    "Concurrent Refinement Workers",
    "Concurrent Workers",
    "Heap Initial Capacity",
    "Heap Max Capacity",
    "Heap Min Capacity",
    "Heap Region Count",
    "Heap Region Size",
    "Heap region size",
    "Heuristics",
    "Initial Capacity",
    "Large Page Support",
    "Max Capacity",
    "Memory",
    "Min Capacity",
    "Mode",
    "NUMA Support",
    "Parallel Workers",
    "Periodic GC",
    "Pre-touch",
    "Soft Max Capacity",
    "Version",
];

pub(super) fn named_collector(message: &[u8]) -> Option<Collector> {
    Some(match message.strip_prefix(b"Using ")?.trim_ascii_end() {
        b"Serial" => Collector::Serial,
        b"Parallel" => Collector::Parallel,
        b"Concurrent Mark Sweep" => Collector::Cms,
        b"G1" => Collector::G1,
        b"The Z Garbage Collector" => Collector::Zgc,
        b"Shenandoah" => Collector::Shenandoah,
        b"Epsilon" | b"Epsilon GC" => Collector::Epsilon,
        _ => return None,
    })
}

/// Whether this is a line that some JVM writes first.
pub(super) fn opens_log(message: &[u8]) -> bool {
    let firsts = [
        "CardTable entry size: ",
        "Heap region size: ",
        "Heuristics ergonomically sets ",
        "Initializing The Z Garbage Collector",
        "Min heap equals to max heap",
    ];
    named_collector(message).is_some() || firsts.iter().any(|it| message.starts_with(it.as_bytes()))
}

/// A line such as `Heap Max Capacity: 64M`.
pub(super) fn setting(entry: &Entry<'_>, jvm: &mut Jvm) -> Option<()> {
    let (name, value) = scan::split_once(entry.message, ": ")?;
    let is_setting = match entry.gc_tags() {
        Some(b"gc,init") => true,
        _ => KNOWN_SETTINGS.iter().any(|known| known.as_bytes() == name),
    };
    (is_setting && entry.message.len() <= SETTING_BYTES)
        .then(|| keep_setting(name, value.trim_ascii(), jvm))
}

fn keep_setting(name: &[u8], value: &[u8], jvm: &mut Jvm) {
    let metadata = &mut jvm.run.metadata;
    let bytes = |text| Scan(text).size().map(|bytes| bytes as u64);
    let before = |unit| {
        let mut parts = value.split(|&byte| byte == b',');
        parts.find_map(|part| part.trim_ascii_start().strip_suffix(unit))
    };
    match name {
        b"Version" => {
            let number = value.split(|&byte| byte == b' ').next();
            metadata.version = number.map(|number| scan::text(number).into_owned());
        }
        b"CPUs" => {
            let count = before(b" available".as_slice()).and_then(|it| Scan(it).integer());
            metadata.cpus = count.and_then(|count| count.try_into().ok());
        }
        b"Memory" => metadata.memory_bytes = bytes(value),
        b"Heap Max Capacity" | b"Max Capacity" => metadata.max_heap_bytes = bytes(value),
        b"Initialize Shenandoah heap" => {
            metadata.max_heap_bytes = before(b" max".as_slice()).and_then(bytes);
        }
        b"Heap Region Size" | b"Heap region size" => jvm.region_bytes = Scan(value).size(),
        _ => {}
    }
    keep(
        &scan::text(name),
        &scan::text(value),
        matches!(name, b"Heap Backing File" | b"Heap backed by file"),
        jvm,
    );
}

pub(super) fn keep(name: &str, value: &str, private: bool, jvm: &mut Jvm) {
    let settings = &mut jvm.run.metadata.settings;
    if settings.len() < SETTINGS && settings.iter().all(|setting| setting.name != name) {
        settings.push(Setting::new(name, value, private));
    }
}

/// JDK 9 to 14 give the maximum only here: `Heap address: 0x00000000fa000000, size: 96 MB, ...`.
pub(super) fn reserved_heap(mut scan: Scan<'_>, jvm: &mut Jvm) -> Option<()> {
    scan.until(", size: ")?;
    jvm.run.metadata.max_heap_bytes.get_or_insert(scan.size()? as u64);
    Some(())
}

/// G1 logs its goal only in passing: `MMU target violated: 201.0ms (200.0ms/201.0ms)` at info
/// level, `..., target pause time: 200.00ms` at debug level.
pub(super) fn pause_goal(message: &[u8], jvm: &mut Jvm) -> Option<()> {
    let mut scan = Scan(message);
    if jvm.collector != Some(Collector::G1) || jvm.run.metadata.pause_goal.is_some() {
        return None;
    } else if scan.eat("MMU target violated: ") {
        scan.until("(")?;
    } else {
        scan.until("target pause time: ")?;
    }
    jvm.run.metadata.pause_goal = Some(figures::duration(&mut scan)?);
    Some(())
}
