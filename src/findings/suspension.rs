//! The `safepoint` rule for .NET, whose pauses include the wait for threads to stop. Its other
//! suspensions are mostly the sample profiler's, and say nothing of the program.

use super::answer::{cannot_tell, clear, fired, time};
use super::context::RuleContext;
use super::latency;
use crate::model::{Collector, Measure};
use crate::report::findings::{Finding, Severity};

pub(super) fn safepoint(cx: &RuleContext<'_>) -> Option<Finding> {
    if cx.collector != Collector::DotNet {
        return latency::safepoint(cx);
    }
    let waits = cx.pauses().column(Measure::TimeToStop);
    let finding = match cx.pauses_over(waits, cx.goal, &|_| true) {
        Some(late) => {
            let message = format!(
                "Threads took up to {} to stop for {}.",
                time(late.longest),
                late.counted("pause")
            );
            let next_step =
                "Check the CPU quota: a thread that is not given a processor cannot stop.";
            cx.citing(fired(Severity::Warning, message, next_step), &late)
        }
        None if waits.is_empty() => cannot_tell(
            "The trace does not show threads stopping.",
            "dotnet-trace collect --profile gc-collect",
        ),
        None => clear("Threads stop within the pause goal."),
    };
    Some(finding.titled("Threads that are slow to stop"))
}
