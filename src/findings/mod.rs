//! The diagnosis rules, which `docs/findings.md` lists.
//!
//! A [`RuleContext`] gathers the evidence once. Each rule is a function of it that answers fired, clear or
//! cannot tell, or nothing when it does not apply to the runtime.

mod advice;
mod answer;
mod consistency;
mod context;
mod external_memory;
mod failures;
mod fill;
mod floors;
pub(crate) mod footprint;
mod frequency;
mod go_marking;
mod latency;
mod leak;
mod machine;
mod memory;
mod memory_limit;
mod native;

mod profiles;
mod recording;
mod requests;
mod sizing;
mod streak;
mod suspects;
mod suspension;
mod trend;
mod triggers;

use crate::analysis::View;
use crate::model::Run;
use crate::report::findings::{Finding, FindingSection, Severity, Status};
use crate::report::plan::Plan;
use crate::report::{ReportOptions, RunReport};
use context::RuleContext;
use std::cmp::Reverse;

type Rule = fn(&RuleContext<'_>) -> Option<Finding>;

/// The id, title and function of each rule. Among equally severe findings this is the order.
const COLLECTOR_RULES: [(&str, &str, Rule); 20] = [
    ("slow-requests", "Slow requests", requests::slow_requests),
    ("out-of-memory", "Out of memory", memory::out_of_memory),
    ("thrashing", "Thrashing", memory::thrashing),
    ("live-set-growth", "Growing live set", leak::live_set_growth),
    ("heap-tight", "Nearly full heap", memory::heap_tight),
    ("full-gc-fallback", "Fallback to full collections", failures::full_gc_fallback),
    ("evacuation-failure", "Evacuation failures", failures::evacuation_failure),
    ("allocation-stall", "Allocation stalls", failures::allocation_stall),
    ("humongous", "Humongous allocations", triggers::humongous),
    ("explicit-gc", "Explicit collections", triggers::explicit_gc),
    ("metaspace", "Metaspace", triggers::metaspace),
    ("long-pause", "Long pauses", latency::long_pause),
    ("slow-remark", "Slow remark", latency::slow_remark),
    ("gc-overhead", "GC overhead", frequency::gc_overhead),
    ("frequent-old", "Constant old collections", frequency::frequent_old),
    ("frequent-young", "Frequent collections", frequency::frequent_young),
    ("promotion", "Early promotion", frequency::promotion),
    ("cpu-starved", "Collector short of CPU", machine::cpu_starved),
    ("kernel-time", "Time in the kernel", machine::kernel_time),
    ("safepoint", "Stops that are not GC", suspension::safepoint),
];

const NATIVE_RULES: [(&str, &str, Rule); 8] = [
    ("write-after-free", "Write after free", native::write_after_free),
    ("native-growth", "Growing native memory", native::native_growth),
    ("malloc-retention", "Memory kept by malloc", native::malloc_retention),
    ("fragmented-free-list", "Fragmented free list", native::fragmented_free_list),
    ("arena-waste", "Waste in an arena", native::arena_waste),
    ("live-set-growth", "Growing live set", profiles::live_set_growth),
    ("temporary-blocks", "Temporary blocks", profiles::temporary_blocks),
    ("untracked-native", "Memory that is in no block", profiles::untracked),
];

/// A consequence and its possible causes, the likeliest first. A cause's own row comes earlier.
const CAUSES: [(&str, &[&str]); 11] = [
    ("heap-tight", &["live-set-growth"]),
    ("thrashing", &["live-set-growth", "heap-tight"]),
    ("out-of-memory", &["live-set-growth", "heap-tight", "thrashing"]),
    ("full-gc-fallback", &["live-set-growth", "heap-tight", "thrashing"]),
    ("evacuation-failure", &["live-set-growth", "heap-tight", "full-gc-fallback"]),
    ("allocation-stall", &["live-set-growth", "heap-tight", "thrashing", "full-gc-fallback"]),
    ("frequent-old", &["live-set-growth", "heap-tight", "thrashing"]),
    ("frequent-young", &["thrashing"]),
    ("promotion", &["frequent-young"]),
    (
        "gc-overhead",
        &["thrashing", "full-gc-fallback", "frequent-old", "frequent-young", "cpu-starved"],
    ),
    (
        "long-pause",
        &[
            "cpu-starved",
            "kernel-time",
            "explicit-gc",
            "full-gc-fallback",
            "evacuation-failure",
            "allocation-stall",
            "slow-remark",
            "thrashing",
        ],
    ),
];

/// `figures` is the rest of the view's report, which saves the rules their longest passes.
pub(crate) fn diagnose(
    runs: &[Run],
    view: &View<'_>,
    figures: &RunReport,
    process: Option<&footprint::Inputs<'_>>,
    options: &ReportOptions,
) -> FindingSection {
    let cx = RuleContext::new(runs, view, figures, options);
    let answer = |&(name, title, rule): &(&str, &str, Rule)| {
        let found = rule(&cx)?;
        let title = if found.title.is_empty() { title.to_owned() } else { found.title };
        Some(Finding { name: name.to_owned(), title, ..found })
    };
    let mut answers: Vec<_> =
        COLLECTOR_RULES.iter().filter(|_| cx.has_collector()).filter_map(answer).collect();
    consistency::withdraw_unfounded(&cx, &mut answers);
    answers.extend(NATIVE_RULES.iter().filter_map(answer));
    let larger_heap = sizing::advised_heap_bytes(&cx, &answers);
    answers.extend(memory_limit::findings(view, process, larger_heap, options));
    let mut findings: Vec<Finding> = Vec::new();
    for finding in answers {
        let rank = |of: &Finding| (of.status, Reverse(of.severity));
        findings.insert(findings.partition_point(|held| rank(held) <= rank(&finding)), finding);
    }
    suspects::add_to(&cx, &mut findings);
    fold(&mut findings);
    let section = FindingSection {
        sizing: cx.has_collector().then(|| sizing::of(&cx, &findings)).flatten(),
        findings,
        pause_goal_ms: cx.has_collector().then(|| cx.goal.millis()),
        leak: leak::report(&cx),
        plan: None,
    };
    FindingSection { plan: Plan::of(&section), ..section }
}

fn fold(findings: &mut [Finding]) {
    for (name, causes) in CAUSES {
        let fired = |name: &str| {
            findings.iter().position(|it| it.name == name && it.status == Status::Fired)
        };
        let Some(effect) = fired(name) else { continue };
        let causes = causes.iter().filter_map(|&cause| Some(&findings[fired(cause)?]));
        let causes = causes.filter(|cause| explains(cause, &findings[effect]));
        let Some(cause) = causes.min_by_key(|cause| unexplained(cause, &findings[effect])) else {
            continue;
        };
        let shown = cause
            .folded_under
            .as_ref()
            .and_then(|name| fired(name))
            .map_or(cause, |it| &findings[it]);
        let (name, hides_nothing) =
            (Some(shown.name.clone()), shown.severity >= findings[effect].severity);
        match hides_nothing {
            true => findings[effect].folded_under = name,
            false => findings[effect].caused_by = name,
        }
    }
}

fn count(of: &Finding) -> u64 {
    of.numbers.iter().find(|it| it.name == "count").map_or(0, |it| it.value as u64)
}

/// How many long pauses a cause leaves over, at least.
fn unexplained(cause: &Finding, effect: &Finding) -> u64 {
    match effect.name.as_str() {
        "long-pause" => count(effect).saturating_sub(count(cause)),
        _ => 0,
    }
}

/// A note explains only notes, and nothing explains what happened at another time. Long pauses need
/// a cause that holds the longest, and a good part of the others.
fn explains(cause: &Finding, effect: &Finding) -> bool {
    let starts_after =
        |a: &Finding, b: &Finding| a.start_ms.zip(b.end_ms).is_some_and(|(a, b)| a > b);
    let coincides = match effect.name.as_str() {
        "long-pause" => cause.event == effect.event && 4 * count(cause) >= count(effect),
        _ => !starts_after(cause, effect) && !starts_after(effect, cause),
    };
    coincides && cause.severity >= effect.severity.min(Some(Severity::Warning))
}
