//! What HotSpot's words mean.

use super::{java_error, legacy};
use crate::import::meaning::{
    Vocabulary, assign_roles, cause, flag, flag_causes, flag_if, flag_remarks, look_up, matches,
};
use crate::model::{Class, Collector, EventFlags, PhaseRoles, Run, Scope, TagRole};

const COLLECTORS: [(Collector, &str); 7] = [
    (Collector::Serial, "Serial"),
    (Collector::Parallel, "Parallel"),
    (Collector::Cms, "CMS"),
    (Collector::G1, "G1"),
    (Collector::Zgc, "ZGC"),
    (Collector::Shenandoah, "Shenandoah"),
    (Collector::Epsilon, "Epsilon"),
];

pub(in crate::import) const CAUSES: &Vocabulary<EventFlags> = &[
    (&["heap dump*", "heap inspection*", "jvmtienv*"], EventFlags::EXPLICIT),
    (&["diagnostic command*", "whitebox*"], EventFlags::EXPLICIT),
    (&["*proactive*", "*warmup*", "*time since*"], EventFlags::IDLE),
    (&["*humongous*"], EventFlags::BULKY),
    (&["*metadata*", "*permanent generation*", "*last ditch collection*"], EventFlags::METADATA),
    (&["permanent*"], EventFlags::PERMANENT),
    (&["codecache*"], EventFlags::CODE_CACHE.union(EventFlags::NATIVE_SHORTAGE)),
    (&["requested array size*"], EventFlags::ARRAY_LIMIT),
    (&["*last ditch collection*", "*clear soft references*"], EventFlags::LAST_RESORT),
];

const KINDS: &Vocabulary<EventFlags> = &[
    (&["cleanup"], EventFlags::ENDS_MARKING),
    (&["remark", "final mark"], EventFlags::REMARK),
    (&["allocation stall"], EventFlags::HARD_STALL),
];

const PHASES: &Vocabulary<PhaseRoles> = &[
    (&["*scan rs*", "*update rs*"], PhaseRoles::REMEMBERED_SET),
    (&["*ref*", "*weak*", "*finaliz*"], PhaseRoles::REFERENCES),
    (&["*unloading*", "*scrub*", "*purge*"], PhaseRoles::CLASS_UNLOADING),
];

pub(super) fn name_of(collector: Collector) -> Option<String> {
    COLLECTORS.iter().find(|known| known.0 == collector).map(|known| known.1.to_owned())
}

pub(in crate::import) fn interpret(run: &mut Run) {
    let metadata = &mut run.metadata;
    let named = COLLECTORS.iter().find(|known| Some(known.1) == metadata.collector_name.as_deref());
    let collector = named.map_or(Collector::UnknownHotSpot, |known| known.0);
    let has_generations =
        run.classes.all().iter().any(|it| matches(&it.kind, &["minor*", "major*"]));
    metadata.collector = collector;
    metadata.newest_release = (run.format == legacy::FORMAT.id).then_some(8);
    metadata.maps_heap_thrice = collector == Collector::Zgc && !has_generations;
    for setting in &mut metadata.settings {
        setting.is_incidental =
            matches!(&*setting.name, "Version" | "Heap Max Capacity" | "Max Capacity");
    }
    flag_causes(run, CAUSES);
    java_error::flag_what_ran_out(run);
    flag(run, |class| look_up(&class.kind, KINDS));
    flag_remarks(run, &[(&["*concurrent start*", "*initial-mark*"], EventFlags::STARTS_MARKING)]);
    flag_if(run, EventFlags::STARTS_MARKING, |it| {
        it.kind == "Initial Mark" && it.scope == Scope::Young
    });
    flag_if(run, EventFlags::UNEXPLAINED, |it| {
        it.kind == "Full" && cause(it).is_empty() && it.remarks.is_empty()
    });
    flag_if(run, EventFlags::DEGENERATED, |it| {
        it.kind.starts_with("Degenerated") && !it.flags.contains(EventFlags::EXPLICIT)
    });
    flag_if(run, EventFlags::EVACUATION_FAILURE, |it| {
        let is_only_pinned = remarks(it, &["*pinned*"]) && !remarks(it, &["*allocation*"]);
        remarks(it, &["*to-space*", "*evacuation failure*"]) && !is_only_pinned
    });
    flag_if(run, EventFlags::FALLBACK, |it| match collector {
        Collector::G1 | Collector::Cms => {
            remarks(it, &["*concurrent mode failure*", "*promotion failed*"])
                || (it.scope == Scope::Full && !cause(it).is_empty())
        }
        Collector::Shenandoah => it.kind == "Full" || remarks(it, &["*upgrade to full*"]),
        _ => false,
    });
    assign_roles(run, PHASES);
    assign_tag_roles(run);
}

fn remarks(class: &Class, patterns: &[&str]) -> bool {
    class.remarks.iter().any(|remark| matches(remark, patterns))
}

pub(in crate::import) fn assign_tag_roles(run: &mut Run) {
    for tag in run.native.iter_mut().flat_map(|snapshot| &mut snapshot.tags) {
        tag.role = match &*tag.name {
            "Java Heap" => TagRole::Heap,
            "Compiler" | "Arena Chunk" | "Native Memory Tracking" | "Tracing" => TagRole::Transient,
            "Thread" | "Thread Stack" => TagRole::Threads,
            "Other" | "Internal" => TagRole::DirectBuffers,
            "Class" | "Metaspace" => TagRole::Classes,
            "Code" => TagRole::Code,
            "GC" => TagRole::Collector,
            _ => TagRole::Other,
        };
    }
}
