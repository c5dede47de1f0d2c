//! Names the code behind a finding, where the trace has call stacks, or says how to record them.

use super::context::RuleContext;
use crate::base::units;
use crate::model::Runtime;
use crate::report::findings::{Finding, Status};

/// The rules that follow from how much is allocated.
const OF_ALLOCATION: [&str; 3] = ["frequent-young", "humongous", "promotion"];

pub(super) fn add_to(cx: &RuleContext<'_>, findings: &mut [Finding]) {
    let is_due =
        |it: &&mut Finding| it.status == Status::Fired && OF_ALLOCATION.contains(&&*it.name);
    let Some(finding) = findings.iter_mut().find(is_due) else { return };
    match (top_allocator(cx), &mut finding.next_step, recording(cx)) {
        (Some(sentence), ..) => finding.message += &sentence,
        (None, Some(step), Some(how)) => *step += &format!(" To name the code, record with {how}."),
        _ => {}
    }
}

/// Sites have no times, so this is of the whole trace.
fn top_allocator(cx: &RuleContext<'_>) -> Option<String> {
    let profile = cx.figures.allocations.allocations.as_ref()?;
    let all = profile.figures.total_bytes.filter(|&bytes| bytes > 0)?;
    let site = profile.sites.iter().max_by_key(|site| site.figures.total_bytes)?;
    let share = units::percent(site.figures.total_bytes? as f64 / all as f64);
    Some(format!(" In the whole trace {} allocates most, about {share}.", site.name))
}

fn recording(cx: &RuleContext<'_>) -> Option<&'static str> {
    Some(match cx.run.runtime {
        Runtime::HotSpot => "jcmd PID JFR.start settings=profile duration=60s filename=app.jfr",
        Runtime::V8 => "--heap-prof",
        Runtime::Go => "/debug/pprof/allocs",
        Runtime::DotNet => "dotnet-trace collect --profile gc-verbose",
        _ => return None,
    })
}
