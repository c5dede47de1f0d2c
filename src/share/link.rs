//! Finds the most that a link of a given length can carry.

use super::reduce::{Original, SIZES};
use super::write::{Fragment, Writer};
use super::{Request, ShareError};
use crate::base::order::Order;
use crate::dataset::{Dataset, LeftOut};
use crate::model::{Run, TrackId};

/// Of a reduced report.
const MOST_RUNS: usize = 32;
/// Below it, sentences are cut short.
const LEAST_TELLING_SIZE: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Length {
    /// Survives chat and mail.
    Short,
    /// For tickets.
    Detailed,
}

impl Length {
    pub fn most_chars(self) -> usize {
        match self {
            Self::Short => 2_000,
            Self::Detailed => 30_000,
        }
    }

    /// Other runs get only the room that the selected one leaves at this size.
    fn ample_size(self) -> usize {
        match self {
            Self::Short => 10,
            Self::Detailed => 96,
        }
    }
}

/// The address of a gclens page, or none: a link is then a bare fragment, for pasting into a page.
#[derive(Clone, Debug, Default)]
pub(crate) struct Base(String);

impl Base {
    /// Takes an http or https address, and drops its fragment.
    pub fn parse(address: &str) -> Result<Self, ShareError> {
        let address = address.trim().split('#').next().unwrap_or_default();
        let (scheme, rest) = address.split_once("://").unwrap_or_default();
        let is_web = ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web));
        let has_host = rest.starts_with(|it: char| it.is_alphanumeric() || it == '[');
        if !is_web || !has_host || rest.contains(|it: char| it.is_whitespace() || it.is_control()) {
            return Err(ShareError::NoWebAddress(address.to_owned()));
        }
        // These would end the link in Markdown or in mail.
        let escaped = address.chars().map(|character| match character {
            '(' | ')' | '<' | '>' | '"' | '\\' | '`' => format!("%{:02X}", u32::from(character)),
            _ => character.to_string(),
        });
        Ok(Self(escaped.collect()))
    }
}

#[derive(Debug)]
pub(crate) struct Link {
    pub url: String,
    /// It holds every row.
    pub is_whole: bool,
    pub left_out: Vec<LeftOut>,
}

impl Link {
    /// The whole trace if that fits, and else as much of its report as does.
    pub fn of(
        data: &Dataset,
        request: &Request,
        base: &Base,
        length: Length,
    ) -> Result<Self, ShareError> {
        let room = length.most_chars().saturating_sub(base.0.len());
        let writer = Writer::new(data, request).with_view_room(room / 2);
        let fits = |fragment: &Fragment| fragment.text.len() <= room;
        // No row takes under two bits, so a longer trace is not worth packing.
        let requests: usize = data.requests.iter().map(|log| log.len()).sum();
        let may_fit = data
            .whole()
            .is_some_and(|runs| requests + runs.iter().map(entries).sum::<usize>() <= 3 * room);
        let whole = may_fit.then(|| writer.whole().filter(fits)).flatten();
        let fragment = whole.or_else(|| largest_reduced(&writer, data, request, length, &fits));
        let Fragment { text, is_whole, left_out } = fragment.ok_or(ShareError::NoRoom)?;
        Ok(Self { url: format!("{}{text}", base.0), is_whole, left_out })
    }
}

/// For a saved page: all that the trace has.
pub(super) fn unlimited(data: &Dataset, request: &Request) -> Result<String, ShareError> {
    let writer = Writer::new(data, request);
    let fragment = match data.summary().is_some() {
        true => largest_reduced(&writer, data, request, Length::Detailed, &|_| true),
        false => writer.whole(),
    };
    fragment.map(|fragment| fragment.text).ok_or(ShareError::TooLarge)
}

fn entries(run: &Run) -> usize {
    let rows: usize = TrackId::ALL.iter().map(|&id| run.track(id).len()).sum();
    let sites = run.allocations.as_ref().map_or(0, |profile| profile.sites.len());
    rows + sites + run.native.len() + run.free_lists.len()
}

fn largest_reduced(
    writer: &Writer<'_>,
    data: &Dataset,
    request: &Request,
    length: Length,
    fits: &dyn Fn(&Fragment) -> bool,
) -> Option<Fragment> {
    let selected = request.run;
    let attempt = |originals: &[(usize, Original<'_>)], size: usize, fleet_size: usize| {
        let mut in_order: Vec<_> =
            originals.iter().map(|(run, original)| (*run, original)).collect();
        in_order.order_by_key(|&(run, _)| run);
        writer.reduced(&in_order, size, size.div_ceil(2), fleet_size).filter(fits)
    };
    let mut originals = vec![(selected, writer.original(selected))];
    let worst_first = request.fleet.iter().flat_map(|it| &it.rows).filter_map(|row| row.run);
    for run in worst_first.chain(0..data.run_count()) {
        if originals.len() == MOST_RUNS || originals.iter().any(|it| it.0 == run) {
            continue;
        }
        originals.push((run, writer.original(run)));
        if attempt(&originals, length.ample_size(), length.ample_size()).is_none() {
            originals.pop();
            break;
        }
    }
    let (size, together) = largest(&|size| attempt(&originals, size, size))?;
    if request.fleet.is_none() || size >= LEAST_TELLING_SIZE {
        return Some(together);
    }
    // Both would be too thin to tell anything, so one gets all the room.
    let alone = largest(&|size| match request.is_about_fleet() {
        true => attempt(&originals, 0, size),
        false => attempt(&originals, size, 0),
    });
    Some(alone.map_or(together, |it| it.1))
}

/// A larger size nearly always makes a longer link, so halving finds the largest that fits.
fn largest(attempt: &dyn Fn(usize) -> Option<Fragment>) -> Option<(usize, Fragment)> {
    let (mut sizes, mut best) = (&SIZES[..], None);
    while let Some(&size) = sizes.get(sizes.len() / 2) {
        match attempt(size) {
            Some(fragment) => {
                (sizes, best) = (&sizes[sizes.len() / 2 + 1..], Some((size, fragment)))
            }
            None => sizes = &sizes[..sizes.len() / 2],
        }
    }
    best
}
