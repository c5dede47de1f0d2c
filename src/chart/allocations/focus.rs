//! What the page says about the frame that is zoomed to, and where the keyboard leads from it.

use super::FlameOptions;
use super::tree::{Call, Flame};
use crate::chart::Scene;
use crate::model::allocations::StackId;
use serde::Serialize;

const LISTED_CALLEES: usize = 200;

#[derive(Debug, Serialize)]
pub(crate) struct Focus {
    frame: FrameRow,
    caller: Option<StackId>,
    /// Its neighbours under the same caller.
    previous: Option<StackId>,
    next: Option<StackId>,
    /// Where the largest callee of each frame leads in the end.
    deepest: Option<StackId>,
    /// The largest first.
    callees: Vec<FrameRow>,
    /// What was allocated below frames that match the search, in the whole tree.
    matched: Option<(u64, f64)>,
    /// The share of the trace's own figure that the tree holds, when sites are missing from it.
    covered_share: Option<f64>,
    is_from_report: bool,
}

#[derive(Debug, Serialize)]
struct FrameRow {
    stack: StackId,
    name: String,
    value: u64,
    share: f64,
}

impl Focus {
    pub fn of(scene: &Scene<'_>, options: &FlameOptions) -> Option<Self> {
        Flame::with(scene, options, Self::of_flame)
    }

    fn of_flame(flame: &Flame<'_>) -> Self {
        let Flame { profile, tree, measure, zoom, is_from_report } = *flame;
        let row = |stack| {
            let value = tree.value(stack);
            FrameRow { stack, name: flame.title(stack), value, share: tree.share(value) }
        };
        let caller = profile.stacks.caller(zoom);
        let siblings = caller.map_or(&[][..], |caller| tree.callees(caller));
        let place = siblings.iter().position(|call| call.2 == zoom).unwrap_or(0);
        let sibling = |place: usize| siblings.get(place).map(|call: &Call| call.2);
        let largest_callee = |&stack: &StackId| tree.callees(stack).first().map(|call| call.2);
        let held = tree.value(StackId::EMPTY);
        let whole = measure.of(&profile.figures).filter(|&whole| whole > held);
        Self {
            frame: row(zoom),
            caller,
            previous: place.checked_sub(1).and_then(sibling),
            next: sibling(place + 1),
            deepest: std::iter::successors(Some(zoom), largest_callee).last(),
            callees: tree.callees(zoom).iter().take(LISTED_CALLEES).map(|it| row(it.2)).collect(),
            matched: tree.matched(StackId::EMPTY).map(|value| (value, tree.share(value))),
            covered_share: (whole.filter(|_| profile.sites_are_capped))
                .map(|whole| held as f64 / whole as f64),
            is_from_report,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Selection;
    use crate::chart::RunIndex;
    use crate::chart::allocations::Measure;
    use crate::model::allocations::Figures;
    use crate::report::RunReport;
    use crate::report::allocations::{AllocationReport, SiteReport};

    #[test]
    fn a_report_without_its_profile_gives_a_tree_of_its_largest_sites() {
        let site = |(name, bytes): (&str, u64)| SiteReport {
            stack: vec![name.to_owned(), "main".to_owned()],
            figures: Figures::live(bytes, 1).into(),
            ..SiteReport::default()
        };
        let mut report = RunReport::default();
        report.allocations.allocations = Some(AllocationReport {
            figures: Figures::live(1000, 9).into(),
            site_count: Some(9),
            sites: [("read", 200), ("parse", 600)].map(site).into(),
            ..AllocationReport::default()
        });
        let (run, selection) = (crate::testing::run_of_pauses(&[]), Selection::default());
        let index = RunIndex::new(&run, &selection);
        let scene = Scene { run: &run, selection: &selection, report: &report, index: &index };
        let options = FlameOptions { measure: Measure::LiveBytes, zoom: 1, search: "read".into() };
        let focus = Focus::of(&scene, &options).unwrap();
        let callees: Vec<_> = focus.callees.iter().map(|it| (it.name.as_str(), it.value)).collect();
        assert_eq!(callees, [("parse", 600), ("read", 200)]);
        assert_eq!(focus.matched, Some((200, 0.25)));
        assert_eq!((focus.is_from_report, focus.covered_share), (true, Some(0.8)));
    }
}
