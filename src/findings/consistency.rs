//! Keeps the verdict from contradicting itself.

use super::answer::cannot_tell;
use super::context::RuleContext;
use super::recording;
use crate::report::findings::{Finding, Status};

/// A rule that cannot be clear beside any of some others, and why.
const DOUBTS: [(&str, &[&str], &str, &str); 3] = [
    (
        "live-set-growth",
        &["out-of-memory", "thrashing"],
        "The floors show no growth, but memory ran short, which can hide it.",
        "The same load with more memory",
    ),
    (
        "heap-tight",
        &["out-of-memory", "thrashing"],
        "The heap as a whole had room, but some space ran short.",
        "A trace with the size of each space",
    ),
    (
        "out-of-memory",
        &["thrashing", "heap-tight"],
        "Memory was short, and a GC log does not always show the error.",
        "The program's own output",
    ),
];

/// The rules that need every collection.
const RATES: [&str; 3] = ["gc-overhead", "frequent-young", "promotion"];

/// Takes back each "clear" that lacks evidence, or that another finding speaks against.
pub(super) fn withdraw_unfounded(cx: &RuleContext<'_>, findings: &mut [Finding]) {
    let fired: Vec<_> =
        findings.iter().filter(|it| it.status == Status::Fired).map(|it| it.name.clone()).collect();
    let is_open = |it: &&Finding| it.name == "thrashing" && it.status == Status::CannotTell;
    let freeing_needs = findings.iter().find(is_open).and_then(|it| it.needs.clone());
    let lacks_rate = |it: &Finding| cx.run.omits_collections() && RATES.contains(&&*it.name);
    for finding in findings.iter_mut().filter(|it| it.status == Status::Clear || lacks_rate(it)) {
        let name = &*finding.name;
        let doubt = DOUBTS
            .iter()
            .find(|it| it.0 == name && fired.iter().any(|other| it.1.contains(&&**other)));
        let answer = match doubt {
            Some(&(_, _, why, needs)) => cannot_tell(why, needs),
            None if name == "out-of-memory" && freeing_needs.is_some() => cannot_tell(
                "The trace has no error, but does not show that collections kept freeing memory.",
                freeing_needs.as_deref().unwrap_or_default(),
            ),
            None if lacks_rate(finding) => recording::needs_every_collection(),
            None if cx.shows_collections() || name == "safepoint" => continue,
            None => cannot_tell("The trace shows no collections.", recording::detail_flag(cx)),
        };
        *finding = Finding { name: finding.name.clone(), title: finding.title.clone(), ..answer };
    }
}
