//! The findings as the text that opens a run's summary.

use super::terminal::plain;
use crate::report::findings::{Finding, FindingSection, Severity, Status};
use std::fmt::{self, Write};

const COLUMNS: usize = 100;

pub(super) fn write_verdict(out: &mut impl Write, section: &FindingSection) -> fmt::Result {
    if section.findings.is_empty() {
        return Ok(());
    }
    writeln!(out, "\nVerdict: {}", section.tally())?;
    for cause in section.causes() {
        write_finding(out, cause, 2)?;
        if let Some(step) = &cause.next_step {
            write_wrapped(out, &format!("Next: {step}"), 4)?;
        }
        section.consequences(cause).try_for_each(|effect| write_finding(out, effect, 4))?;
    }
    let leak = section.findings.iter().find(|it| it.name == "live-set-growth");
    if let Some(leak) = leak.filter(|leak| leak.status == Status::Clear) {
        write_wrapped(out, &format!("No leak. {}", leak.message), 2)?;
    }
    Ok(())
}

/// The rules that cannot tell.
pub(super) fn write_open_questions(out: &mut impl Write, section: &FindingSection) -> fmt::Result {
    let open = section.findings.iter().filter(|finding| finding.status == Status::CannotTell);
    let names: Vec<_> = open.map(name_and_flag).collect();
    match names.is_empty() {
        true => Ok(()),
        false => write_wrapped(out, &format!("Cannot tell: {}", names.join(", ")), 2),
    }
}

/// Needs that are sentences, such as a longer trace, are left to the JSON and the page.
fn name_and_flag(finding: &Finding) -> String {
    match finding.needs.as_ref().filter(|needs| needs.starts_with('-')) {
        Some(flag) => format!("{} (needs {flag})", finding.name),
        None => finding.name.clone(),
    }
}

fn write_finding(out: &mut impl Write, finding: &Finding, indent: usize) -> fmt::Result {
    let severity = finding.severity.map_or("", Severity::name);
    let line = finding.line.map(|line| format!(", line {line}")).unwrap_or_default();
    let lead = if finding.folded_under.is_some() { "and " } else { "" };
    write_wrapped(
        out,
        &format!("{lead}{severity}: {} ({}{line})", finding.title, finding.name),
        indent,
    )?;
    write_wrapped(out, &finding.message, indent + 2)
}

fn write_wrapped(out: &mut impl Write, text: &str, indent: usize) -> fmt::Result {
    let mut line = String::new();
    for word in plain(text).split(' ') {
        if !line.is_empty() && indent + line.chars().count() + word.chars().count() > COLUMNS {
            writeln!(out, "{:indent$}{}", "", std::mem::take(&mut line).trim_end())?;
        }
        line.extend([word, " "]);
    }
    writeln!(out, "{:indent$}{}", "", line.trim_end())
}
