//! What the page says about the frame that is zoomed to, and where the keyboard leads from it.

use super::FlameOptions;
use super::tree::{Call, Flame};
use crate::base::units;
use crate::chart::Scene;
use crate::model::allocations::StackId;
use crate::report::table::{Table, TableId, Unit, col, row};
use serde::Serialize;

const LISTED_CALLEES: usize = 200;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Focus {
    name: String,
    /// Finds the frame again in a URL, even once the stacks have other numbers.
    key: String,
    /// `1.5 MiB (12%)`.
    size: String,
    caller: Option<StackId>,
    /// Its neighbours under the same caller.
    previous: Option<StackId>,
    next: Option<StackId>,
    /// The end of the stack below it that has most.
    largest: Option<StackId>,
    largest_callee: Option<StackId>,
    #[serde(skip)]
    pub callees: Table,
    /// What was allocated below frames that match the search, in the whole tree.
    matches: Option<String>,
    /// The share of the trace's own figure that the tree holds, when sites are missing from it.
    covered_share: Option<f64>,
    is_from_report: bool,
}

impl Focus {
    pub fn of(scene: &Scene<'_>, options: &FlameOptions) -> Option<Self> {
        Flame::with(scene, options, Self::of_flame)
    }

    fn of_flame(flame: &Flame<'_>) -> Self {
        let Flame { profile, tree, measure, zoom, is_from_report } = *flame;
        let column = measure.column(profile.accuracy);
        let part = |value: u64| {
            let amount = if measure.is_count() {
                units::counted(value, "block")
            } else {
                units::bytes(value as f64)
            };
            format!("{}{amount} ({})", column.mark, units::percent(tree.share(value)))
        };
        let callees = tree.callees(zoom).iter().take(LISTED_CALLEES).map(|&(.., stack)| {
            row![flame.title(stack), tree.value(stack), tree.share(tree.value(stack))]
                .key(stack.index())
        });
        let columns = [col("Callee", Unit::Text), column.clone(), col("Of all", Unit::Share).bar()];
        let caller = profile.stacks.caller(zoom);
        let siblings = caller.map_or(&[][..], |caller| tree.callees(caller));
        let place = siblings.iter().position(|call| call.2 == zoom).unwrap_or(0);
        let sibling = |place: usize| siblings.get(place).map(|call: &Call| call.2);
        let largest_callee = |&stack: &StackId| tree.callees(stack).first().map(|call| call.2);
        let held = tree.value(StackId::EMPTY);
        let whole = measure.of(&profile.figures).filter(|&whole| whole > held);
        Self {
            name: flame.title(zoom),
            key: flame.key(),
            size: part(tree.value(zoom)),
            caller,
            previous: place.checked_sub(1).and_then(sibling),
            next: sibling(place + 1),
            largest: Some(tree.largest_stack(zoom)),
            largest_callee: largest_callee(&zoom),
            callees: Table::new(TableId::Other, "Callees", &columns, callees),
            matches: tree.matched(StackId::EMPTY).map(|value| match value {
                0 => "No match".to_owned(),
                _ => format!("Matches: {}", part(value)),
            }),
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
            figures: Figures::live(bytes, 1),
            ..SiteReport::default()
        };
        let mut report = RunReport::default();
        report.allocations.allocations = Some(AllocationReport {
            figures: Figures::live(1000, 9),
            site_count: Some(9),
            sites: [("read", 200), ("parse", 600)].map(site).into(),
            ..AllocationReport::default()
        });
        let (run, selection) = (crate::testing::run_of_pauses(&[]), Selection::default());
        let index = RunIndex::new(&run, &selection);
        let scene = Scene { run: &run, selection: &selection, report: &report, index: &index };
        let options =
            FlameOptions { measure: Measure::LiveBytes, zoom: "1".into(), search: "read".into() };
        let focus = Focus::of(&scene, &options).unwrap();
        let callees: Vec<_> = focus.callees.rows.iter().map(|row| &row.cells[..2]).collect();
        assert_eq!(callees, [["parse".into(), 600.0.into()], ["read".into(), 200.0.into()]]);
        assert_eq!(focus.matches.as_deref(), Some("Matches: 200 B (25%)"));
        assert_eq!((focus.is_from_report, focus.covered_share), (true, Some(0.8)));
    }
}
