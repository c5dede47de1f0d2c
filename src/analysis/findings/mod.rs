//! The diagnosis rules, which `docs/findings.md` lists.

mod footprint;

use super::View;
use crate::report::ReportOptions;
use crate::report::findings::FindingSection;
use crate::trace::Trace;

pub(crate) fn diagnose(trace: &Trace, view: &View<'_>, options: &ReportOptions) -> FindingSection {
    FindingSection { findings: footprint::findings(trace, view, options) }
}
