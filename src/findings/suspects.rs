//! Names the code behind a finding, where the trace has call stacks, or says how to record them.

use super::answer::{fired, time};
use super::context::RuleContext;
use super::trend::Line;
use super::{advice, floors, leak};
use crate::analysis::{Selection, View, heap};
use crate::base::order::Order;
use crate::base::{Nanos, units};
use crate::model::suspects::{Role, Suspect};
use crate::model::{Collector, EventFlags, Measure, Run, TrackId};
use crate::report::allocations::suspects::{SuspectReport, identity};
use crate::report::allocations::{AllocationSection, Measure as Figure};
use crate::report::findings::{Finding, Severity, Status};
use std::borrow::Cow;

/// These follow from how much is allocated. Each of the first two names the code; a later one only
/// if none before it has.
const OF_ALLOCATION: [&str; 5] =
    ["humongous", "frequent-young", "promotion", "allocation-stall", "gc-overhead"];
/// Among more runs, nothing says which profile goes with which log.
const FEW_RUNS: usize = 8;
const FEWEST_OLD_OBJECTS: usize = 20;

/// The run that has the stacks: this one, or a heap profile that was opened with it alone.
fn witness<'a>(cx: &RuleContext<'a>) -> Option<&'a Run> {
    if cx.run.allocations.is_some() {
        return Some(cx.run);
    }
    let is_alike = |run: &&Run| run.runtime == cx.run.runtime && cx.runs.len() <= FEW_RUNS;
    let alike = cx.runs.iter().take(FEW_RUNS).filter(is_alike);
    let is_only_log = alike.clone().filter(|run| !run.pauses().is_empty()).count() == 1;
    let profiles =
        alike.filter(|run| is_only_log && run.allocations.is_some() && run.clock.span.is_none());
    let profile =
        profiles.max_by_key(|run| run.allocations.as_ref().map(|it| it.earlier.is_some()));
    profile.or(Some(cx.run).filter(|run| !run.suspects.is_empty()))
}

/// Whether the leak rule can point at code.
pub(super) fn names_leak(cx: &RuleContext<'_>) -> bool {
    let has_stack = |it: &Suspect| it.role == Role::Retains && !it.frames.is_empty();
    let grew =
        |run: &Run| run.allocations.as_ref().is_some_and(|it| it.figures.grown_bytes > Some(0));
    cx.run.suspects.iter().any(has_stack) || witness(cx).is_some_and(grew)
}

struct Evidence<'a> {
    suspects: &'a [SuspectReport],
    profile: Cow<'a, AllocationSection>,
    /// Opens a sentence about a profile that is another run.
    whence: &'static str,
}

pub(super) fn add_to(cx: &RuleContext<'_>, findings: &mut [Finding]) {
    if !cx.has_collector() {
        return;
    }
    let own = &cx.figures.allocations;
    let other = witness(cx).filter(|&run| !std::ptr::eq(run, cx.run));
    let section = |run| Cow::Owned(AllocationSection::of(&View::new(run, &Selection::default())));
    let evidence = Evidence {
        suspects: &own.suspects,
        profile: other.map_or(Cow::Borrowed(own), section),
        whence: if other.is_some() { "In the profile that was opened with this log, " } else { "" },
    };
    let mut append = |name: &str, may_be_open: bool, sentence: &dyn Fn() -> Option<String>| {
        let is_due = |it: &&mut Finding| {
            it.name == name
                && (it.status == Status::Fired || (may_be_open && it.status == Status::CannotTell))
        };
        let finding = findings.iter_mut().find(is_due)?;
        finding.message += &format!(" {}", sentence()?);
        Some(())
    };
    append("live-set-growth", true, &|| evidence.leak());
    append("explicit-gc", false, &|| evidence.requests().or_else(|| how_to_record_requests(cx)));
    let (top, mut has_said) = (evidence.sentence(Figure::TotalBytes), false);
    for (rank, name) in OF_ALLOCATION.into_iter().enumerate() {
        let sentence = || {
            let large = evidence.large_objects().filter(|_| name == "humongous");
            let named = large.or(top.clone()).filter(|_| rank < 2 || !has_said);
            named.or_else(|| how_to_record_sites(cx).filter(|_| !has_said))
        };
        has_said |= append(name, false, &sentence).is_some();
    }
}

impl Evidence<'_> {
    fn of_role(&self, role: Role) -> impl Iterator<Item = &SuspectReport> {
        self.suspects.iter().filter(move |suspect| suspect.role == role)
    }

    fn sentence(&self, figure: Figure) -> Option<String> {
        Some(format!("{}{}", self.whence, self.profile.allocations.as_ref()?.sentence(figure)?))
    }

    fn leak(&self) -> Option<String> {
        let by_profile =
            || self.sentence(Figure::GrownBytes).or_else(|| self.sentence(Figure::LiveBytes));
        self.old_objects().or_else(by_profile)
    }

    fn old_objects(&self) -> Option<String> {
        let top = self.of_role(Role::Retains).next()?;
        let object = top.object.as_deref().unwrap_or("objects");
        let (count, all) =
            (units::count(top.count), units::counted(top.of_count, "sampled object"));
        let source = top.located().map(|code| format!(" from {code}")).unwrap_or_default();
        let holder = top.held_by.as_ref().map(|it| format!(", held by {it}")).unwrap_or_default();
        let lack = if source.is_empty() {
            " Their stacks are recorded with settings=profile."
        } else {
            ""
        };
        Some(format!("Of {all} that are still alive, {count} are {object}{source}{holder}.{lack}"))
    }

    fn requests(&self) -> Option<String> {
        let mut callers = self.of_role(Role::Collects);
        let (top, others) = (callers.next()?, callers.count() as u64);
        Some(match others {
            0 => format!("The caller is {}.", top.located()?),
            _ => format!(
                "{} made {} of the {}.",
                top.located()?,
                units::count(top.count),
                units::counted(top.of_count, "call")
            ),
        })
    }

    fn large_objects(&self) -> Option<String> {
        let top = self.of_role(Role::AllocatesLarge).next()?;
        let object = top.object.as_ref().map(|name| format!(", mostly {name}")).unwrap_or_default();
        let (count, all) =
            (units::count(top.count), units::counted(top.of_count, "sampled large object"));
        Some(format!("{} allocated {count} of {all}{object}.", top.located()?))
    }
}

const JFR: &str = "jcmd PID JFR.start settings=profile duration=60s filename=app.jfr";

fn how_to_record_sites(cx: &RuleContext<'_>) -> Option<String> {
    let how = match cx.collector {
        _ if witness(cx).is_some_and(|run| run.allocations.is_some()) => return None,
        jvm if jvm.is_hotspot() => JFR,
        Collector::V8 => {
            "allocation sampling in DevTools, with objects that were collected included"
        }
        Collector::Go => "curl -o allocs.pb.gz http://HOST/debug/pprof/allocs",
        Collector::DotNet => "dotnet-trace collect -p PID --profile gc-verbose",
        _ => return None,
    };
    Some(format!("To name the code, record with {how}."))
}

fn how_to_record_requests(cx: &RuleContext<'_>) -> Option<String> {
    let has_calls = cx.run.classes.all().iter().any(|it| it.flags.contains(EventFlags::CALLED));
    let how = match cx.collector {
        _ if !cx.run.suspects.is_empty() => return None,
        // Earlier JDKs have no event for the call.
        jvm if jvm.is_hotspot()
            && has_calls
            && cx.run.metadata.release().is_none_or(|it| it >= 17) =>
        {
            JFR
        }
        Collector::Go => "curl -o app.trace 'http://HOST/debug/pprof/trace?seconds=60'",
        Collector::DotNet => "dotnet-trace collect -p PID --profile gc-verbose",
        _ => return None,
    };
    Some(format!("To name the caller, record with {how}."))
}

/// For a recording with too few floors: one caller's objects from all through it have outlived an
/// old collection, and the heap has risen meanwhile.
pub(super) fn piling_up(cx: &RuleContext<'_>) -> Option<Finding> {
    let top = cx.figures.allocations.suspects.iter().find(|it| it.role == Role::Retains)?;
    let is_top = |it: &&Suspect| identity(it) == (Role::Retains, Some(&top.name));
    let mut moments: Vec<_> =
        cx.run.suspects.iter().filter(is_top).flat_map(|it| &it.moments).collect();
    let last_old = cx.old_pauses.last().and_then(|&row| cx.pauses().start(row));
    let last_cycle =
        cx.tally(TrackId::Heap, EventFlags::OLD).and_then(|it| cx.cycles().start(it.last_row));
    moments.retain(|&&at| Some(at) < last_old.max(last_cycle) && cx.view.holds(Some(at)));
    moments.order();
    if moments.len() < FEWEST_OLD_OBJECTS || top.count < top.of_count / 2 {
        return None;
    }
    // Spread evenly, the middle half of them takes half of the time.
    let middle = *moments[moments.len() * 3 / 4] - *moments[moments.len() / 4];
    let span = cx.view.span().filter(|span| middle >= Nanos(span.length().0 / 4))?;
    if span.length() < leak::SHORTEST_RISE && cx.count(TrackId::Pauses, EventFlags::FALLBACK) == 0 {
        return None;
    }
    let rises =
        |id| Line::through(&floors::minima(cx, id, Measure::AFTER)).is_some_and(|it| it.rises(0));
    let message = format!(
        "Objects allocated all through these {} outlived the last old collection, and the heap rose: a leak, or a cache that is filling.",
        time(span.length())
    );
    heap::TRACKS
        .into_iter()
        .any(rises)
        .then(|| fired(Severity::Note, message, advice::compare_dumps(cx)).during(Some(span)))
}
