//! Which caller holds the bytes: the sites, summed by the first function of the program's own.

use super::Measure;
use crate::base::order::Order;
use crate::base::text::shortened;
use crate::base::units;
use crate::model::allocations::{Accuracy, Allocations, Figures, Frame, NO_STACK, Site};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// For each of the figures that they are ranked by.
const CALLERS: usize = 10;
/// In a sentence.
const NAME_CHARACTERS: usize = 120;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct CallerReport {
    pub name: String,
    /// The line of its largest site: `cart.go:31`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// The function that calls it in that site, if the site has most of its bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub called_by: Option<String>,
    #[serde(flatten)]
    pub figures: Figures,
}

/// `main.add (cart.go:31)`.
pub(crate) fn located(name: &str, place: Option<&String>) -> String {
    let name = shortened(name, NAME_CHARACTERS);
    place.map_or(name.clone(), |place| format!("{name} ({place})"))
}

impl CallerReport {
    pub fn located(&self) -> String {
        located(&self.name, self.place.as_ref())
    }
}

pub(super) fn of(profile: &Allocations, sites: &[Site]) -> Vec<CallerReport> {
    let (mut callers, mut indexes) = (Vec::<(Figures, &Site)>::new(), HashMap::default());
    for site in sites {
        let index = *indexes.entry(site.caller_name(&profile.stacks)).or_insert(callers.len());
        callers.extend((index == callers.len()).then_some((Figures::default(), site)));
        let (sum, largest) = &mut callers[index];
        sum.add(&site.figures);
        if site.figures.rank() < largest.figures.rank() {
            *largest = site;
        }
    }
    for (name, bytes) in profile.earlier.iter().flat_map(|earlier| &earlier.gone) {
        if let Some(&index) = indexes.get(name.as_str()) {
            let grown_bytes = Some(0i64.saturating_sub_unsigned(*bytes));
            callers[index].0.add(&Figures { grown_bytes, ..Figures::default() });
        }
    }
    let caller = |index: usize| {
        let (figures, site) = callers[index];
        let place = site.caller(&profile.stacks).and_then(Frame::place);
        let name = site.caller_name(&profile.stacks).to_owned();
        let mut own_frames = site.frames(&profile.stacks).filter(|frame| !frame.is_allocator);
        let lead = Measure::ALL.into_iter().find(|it| it.of(&figures) > Some(0));
        let has_most =
            lead.is_some_and(|it| it.of(&site.figures) > it.of(&figures).map(|all| all / 2));
        let called_by =
            own_frames.find(|it| it.name != name).filter(|_| has_most).map(|it| it.name.clone());
        CallerReport { name, place, called_by, figures }
    };
    largest(callers.len(), &|index| &callers[index].0, CALLERS).into_iter().map(caller).collect()
}

/// A leak, a spike and churn each show in another figure, so the largest by each are listed.
pub(super) fn largest<'a>(
    count: usize,
    figures: &dyn Fn(usize) -> &'a Figures,
    room: usize,
) -> Vec<usize> {
    use Measure::*;
    let mut listed = Vec::new();
    for measure in [GrownBytes, LiveBytes, PeakBytes, TotalBytes, TotalCount, TemporaryCount] {
        // Of up to millions, so only the best so far are kept in order.
        let mut best: Vec<(u64, usize)> = Vec::new();
        for (value, at) in (0..count).filter_map(|at| Some((measure.of(figures(at))?, at))) {
            if value > best.get(room - 1).map_or(0, |last| last.0) {
                best.insert(best.partition_point(|held| held.0 >= value), (value, at));
                best.truncate(room);
            }
        }
        listed.extend(best.into_iter().map(|(_, at)| at));
    }
    listed.order_by_key(|&at| (figures(at).rank(), at));
    listed.dedup();
    listed
}

impl super::AllocationReport {
    /// The caller with most of a figure, that much, and its share of the whole.
    pub fn leader(&self, measure: Measure) -> Option<(&CallerReport, u64, f64)> {
        let caller = self.callers.iter().rev().max_by_key(|it| measure.of(&it.figures))?;
        let value = measure.of(&caller.figures).filter(|&it| it > 0 && caller.name != NO_STACK)?;
        Some((caller, value, value as f64 / measure.of(&self.figures)?.max(value) as f64))
    }

    /// A size, as exact as the trace is.
    pub fn size(&self, bytes: u64) -> String {
        let bound = match self.accuracy {
            // Only the largest stacks are listed.
            _ if self.site_count.is_none() => "at least ",
            Some(Accuracy::LowerBound) => "at least ",
            Some(_) => "about ",
            None => "",
        };
        format!("{bound}{}", units::bytes(bytes as f64))
    }

    /// `main.add (cart.go:31) holds most: 4 MiB, 80% of what is live.`
    pub fn sentence(&self, measure: Measure) -> Option<String> {
        self.sentence_after(None, measure)
    }

    /// `named` is who the sentence before was about.
    fn sentence_after(&self, named: Option<&CallerReport>, measure: Measure) -> Option<String> {
        let (caller, bytes, share) = self.leader(measure)?;
        let name = if named == Some(caller) { "It also".to_owned() } else { caller.located() };
        let (size, share) = (self.size(bytes), units::percent(share));
        Some(match measure {
            Measure::GrownBytes => format!("{name} grew most, by {size}."),
            Measure::LiveBytes => format!("{name} holds most: {size}, {share} of what is live."),
            Measure::PeakBytes => format!("{name} held most at the peak: {size}, {share}."),
            _ if self.follows_range => {
                format!("{name} allocated most in the range: {size}, {share}.")
            }
            _ => format!("{name} allocated most: {size}, {share} of all."),
        })
    }

    pub(super) fn answer(&self) -> Option<String> {
        use Measure::*;
        let order = match self.follows_range {
            true => &[TotalBytes][..],
            false => &[GrownBytes, LiveBytes, TotalBytes],
        };
        let mut known = order.iter().filter_map(|&it| Some((it, self.leader(it)?.0)));
        let (first, named) = known.next()?;
        let second = known.next().and_then(|(it, _)| self.sentence_after(Some(named), it));
        Some(self.sentence(first)? + &second.map(|it| format!(" {it}")).unwrap_or_default())
    }
}
