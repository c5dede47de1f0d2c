//! The findings as the text that opens a run's summary.

use super::terminal::{plain, write_wrapped};
use crate::report::findings::{Finding, FindingSection, Severity, Sizing, Status};
use crate::report::plan::Plan;
use std::fmt::{self, Write};

pub(super) fn write_verdict(out: &mut impl Write, section: &FindingSection) -> fmt::Result {
    if section.findings.is_empty() {
        return Ok(());
    }
    writeln!(out, "\nVerdict: {}", section.tally())?;

    if let Some(requests) = about_requests(section).filter(|it| it.status != Status::Fired) {
        write_wrapped(out, &format!("Requests: {}", requests.message), 2)?;
    }
    for cause in section.causes() {
        write_finding(out, cause, 2)?;

        section.consequences(cause).try_for_each(|effect| write_finding(out, effect, 4))?;
    }
    if let Some((answer, leak)) = about_leak(section) {
        write_wrapped(out, &format!("{answer} {}", leak.message), 2)?;
    }
    if let Some(sizing) = &section.sizing {
        write_wrapped(out, &format!("Sizing: {}", sizing_text(sizing)), 2)?;
    }
    section.plan.iter().try_for_each(|plan| write_plan(out, plan))
}

pub(super) fn about_requests(section: &FindingSection) -> Option<&Finding> {
    section.findings.iter().find(|it| it.name == "slow-requests")
}

/// The answer in a few words, unless it is among the findings that fired.
pub(super) fn about_leak(section: &FindingSection) -> Option<(&'static str, &Finding)> {
    let leak = section.findings.iter().find(|it| it.name == "live-set-growth")?;
    match leak.status {
        Status::Clear => Some(("No leak.", leak)),
        Status::CannotTell => Some(("Cannot tell whether it leaks.", leak)),
        Status::Fired => None,
    }
}

pub(super) fn sizing_text(sizing: &Sizing) -> String {
    format!("{} That heap is {}", sizing.message, sizing.flags)
}

fn write_plan(out: &mut impl Write, plan: &Plan) -> fmt::Result {
    writeln!(out, "  Plan:")?;
    for (number, step) in (1..).zip(&plan.steps) {
        write_wrapped(out, &format!("{number}. {}", step.text), 4)?;
    }
    plan.flags.iter().try_for_each(|flags| writeln!(out, "  Flags to try: {}", plain(flags)))
}

/// The rules that cannot tell.
pub(super) fn write_open_questions(out: &mut impl Write, section: &FindingSection) -> fmt::Result {
    let open = section.findings.iter().filter(|finding| finding.status == Status::CannotTell);
    let mut groups: Vec<(Option<&str>, Vec<&str>)> = Vec::new();
    for finding in open {
        // Needs that are sentences, such as a longer trace, are left to the JSON and the page.
        let flag = finding.needs.as_deref().filter(|needs| needs.starts_with(['-', '\'']));
        match groups.iter_mut().find(|group| group.0 == flag) {
            Some(group) => group.1.push(&finding.name),
            None => groups.push((flag, vec![&finding.name])),
        }
    }
    let describe = |(flag, names): &(Option<&str>, Vec<&str>)| {
        names.join(", ") + &flag.map(|flag| format!(" (needs {flag})")).unwrap_or_default()
    };
    let names: Vec<_> = groups.iter().map(describe).collect();
    match names.is_empty() {
        true => Ok(()),
        false => write_wrapped(out, &format!("Cannot tell: {}", names.join("; ")), 2),
    }
}

fn write_finding(out: &mut impl Write, finding: &Finding, indent: usize) -> fmt::Result {
    let severity = finding.severity.map_or("", Severity::name);
    let file = finding.file.as_ref().map(|file| format!(" of {file}")).unwrap_or_default();
    let line = finding.line.map(|line| format!(", line {line}{file}")).unwrap_or_default();
    let lead = if finding.folded_under.is_some() { "and " } else { "" };
    write_wrapped(
        out,
        &format!("{lead}{severity}: {} ({}{line})", finding.title, finding.name),
        indent,
    )?;
    write_wrapped(out, &finding.message, indent + 2)
}
