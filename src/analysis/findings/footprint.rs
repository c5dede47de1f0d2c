//! Rules that weigh several runs of one process against its memory limit.

use crate::analysis::View;
use crate::report::ReportOptions;
use crate::report::findings::Finding;
use crate::trace::Trace;

pub(super) fn findings(_: &Trace, _: &View<'_>, _: &ReportOptions) -> Vec<Finding> {
    Vec::new()
}
