//! Turns a profile's samples into allocation sites.

use super::message::Message;
use crate::base::text::shortened;
use crate::base::{Nanos, scan, units};
use crate::import::sites::{SiteTable, add_size};
use crate::model::allocations::{Figures, Frame, FrameId, StackId};
use crate::model::{Diagnostics, Run, Setting, Topic, limits};
use foldhash::HashMap;
use std::borrow::Cow;
use std::collections::hash_map::Entry;

const SAMPLE_TYPE: u64 = 1;
const SAMPLE: u64 = 2;
const LOCATION: u64 = 4;
const FUNCTION: u64 = 5;
const STRING: u64 = 6;
const TIME: u64 = 9;
const DURATION: u64 = 10;
const PERIOD: u64 = 12;

/// Types and their units, in the order of `figures`.
const HEAP_TYPES: [[&str; 2]; 4] = [
    ["alloc_objects", "count"],
    ["alloc_space", "bytes"],
    ["inuse_objects", "count"],
    ["inuse_space", "bytes"],
];
/// Calls inlined into one another at one address.
const INLINED_FRAMES: usize = 256;
const DAMAGED: &str =
    "it is a pprof profile that is cut off or damaged, and a part of one cannot be read";

fn figures([total_count, total_bytes, live_count, live_bytes]: [Option<u64>; 4]) -> Figures {
    Figures { total_count, total_bytes, live_count, live_bytes, ..Figures::default() }
}

struct Profile<'a> {
    message: Message<'a>,
    strings: Vec<&'a [u8]>,
}

/// The error says why the file is refused.
pub(super) fn read(bytes: &[u8], run: &mut Run, diag: &mut Diagnostics) -> Result<(), String> {
    let message = Message::read(bytes).ok_or(DAMAGED)?;
    let profile = Profile { message, strings: message.parts(STRING).collect() };
    let types = profile.types().ok_or(DAMAGED)?;
    let mut columns = HEAP_TYPES.map(|wanted| types.iter().position(|it| *it == wanted));
    if columns[1].or(columns[3]).is_none() {
        let what = match types.last().ok_or(DAMAGED)? {
            [name, _] if name == "cpu" => "CPU".into(),
            [name, _] if name == "delay" => "block or mutex".into(),
            [name, _] => format!("`{}`", shortened(name, 40).escape_debug()),
        };
        return Err(format!(
            "it is a pprof {what} profile, not a heap profile; open it with `go tool pprof`"
        ));
    }
    if profile.drop_negative(&mut columns, types.len()).ok_or(DAMAGED)? {
        if columns[1].or(columns[3]).is_none() {
            let why = "it is a difference of pprof profiles, with negative sizes; open the two \
                       profiles themselves, or open it with `go tool pprof`";
            return Err(why.to_owned());
        }
        run.note(
            Topic::Allocations,
            "The profile is a difference of two. Figures that have negative values are left out.",
        );
    }
    let (sites, sizes) = profile.sites(columns).ok_or(DAMAGED)?;
    let allocations = run.allocations.insert(sites.finish(run.origin, diag));
    allocations.sizes = sizes;
    // With a duration it is a difference, whose totals do not count from the start.
    let is_dated =
        |at: &Nanos| at.0 > 0 && limits::MOMENTS.contains(at) && message.number(DURATION) == 0;
    allocations.taken_at = Some(Nanos(message.number(TIME) as i64)).filter(is_dated);
    if allocations.sites.is_empty() {
        allocations.figures = figures(columns.map(|column| column.map(|_| 0)));
    }
    if let period @ 1.. = message.number(PERIOD) {
        run.metadata.settings.push(Setting::new(
            "Sampling interval",
            &units::bytes(period as f64),
            false,
        ));
    }
    run.note(Topic::Allocations, "Figures are as of the last collection before the profile.");
    Ok(())
}

impl<'a> Profile<'a> {
    fn string(&self, index: u64) -> Option<Cow<'a, str>> {
        let bytes = *self.strings.get(usize::try_from(index).ok()?)?;
        Some(scan::text(&bytes[..bytes.len().min(limits::NAME_BYTES)]))
    }

    /// The name and the unit of each of a sample's values.
    fn types(&self) -> Option<Vec<[Cow<'a, str>; 2]>> {
        const MOST: usize = 1000;
        let types = self.message.parts(SAMPLE_TYPE).enumerate().map(|(index, bytes)| {
            let pair = Message::read(bytes).filter(|_| index < MOST)?;
            Some([self.string(pair.number(1))?, self.string(pair.number(2))?])
        });
        types.collect()
    }

    /// Checks every sample's values, and says whether a column had to go.
    fn drop_negative(&self, columns: &mut [Option<usize>; 4], width: usize) -> Option<bool> {
        let before = *columns;
        for sample in self.message.parts(SAMPLE) {
            let values = Message::read(sample)?.numbers(2).filter(|it| it.len() == width)?;
            *columns = columns.map(|column| column.filter(|&at| values[at] as i64 >= 0));
        }
        // A count says little without its size.
        for count in [0, 2] {
            columns[count] = columns[count].filter(|_| columns[count + 1] == before[count + 1]);
        }
        Some(*columns != before)
    }

    fn frame(&self, [name, file]: [u64; 2], line: u64, sites: &mut SiteTable) -> Option<FrameId> {
        let (name, file) = (self.string(name)?, self.string(file)?);
        Some(sites.stacks.frame(format!("{name}\0{file}\0{line}").as_bytes(), |_| Frame {
            file: Some(file.into_owned()).filter(|file| !file.is_empty()),
            line: Some(line).filter(|&line| line as i64 > 0),
            ..Frame::named(&name)
        }))
    }

    /// The frames at each location, innermost first.
    fn locations(&self, sites: &mut SiteTable) -> Option<HashMap<u64, Vec<FrameId>>> {
        let mut functions = HashMap::default();
        for function in self.message.parts(FUNCTION) {
            let function = Message::read(function)?;
            functions.insert(function.number(1), [function.number(2), function.number(4)]);
        }
        let (mut locations, mut known) = (HashMap::default(), HashMap::default());
        for location in self.message.parts(LOCATION) {
            let (location, mut frames) = (Message::read(location)?, Vec::new());
            for call in location.parts(4) {
                let call = Message::read(call).filter(|_| frames.len() < INLINED_FRAMES)?;
                let (names, line) = (*functions.get(&call.number(1))?, call.number(2));
                frames.push(match known.entry((names, line)) {
                    Entry::Occupied(frame) => *frame.get(),
                    Entry::Vacant(_) if sites.stacks.overflowed() => FrameId::default(),
                    Entry::Vacant(place) => *place.insert(self.frame(names, line, sites)?),
                });
            }
            if frames.is_empty() {
                let frame = Frame::at(location.number(3));
                frames.push(sites.stacks.frame(frame.name.clone().as_bytes(), |_| frame));
            }
            locations.insert(location.number(1), frames);
        }
        Some(locations)
    }

    /// Gives the figures by block size too, if every sample has one.
    fn sites(&self, columns: [Option<usize>; 4]) -> Option<(SiteTable, Vec<Figures>)> {
        let (mut sites, mut sizes) = (SiteTable::default(), Some(Vec::new()));
        let locations = self.locations(&mut sites)?;
        for sample in self.message.parts(SAMPLE) {
            let sample = Message::read(sample)?;
            let values = sample.numbers(2)?;
            let values = columns.map(|column| values.get(column?).copied());
            // Taken after the last collection, and not yet counted.
            if values.iter().flatten().all(|&value| value == 0) {
                continue;
            }
            let mut stack = StackId::EMPTY;
            for location in sample.numbers(1)?.iter().rev() {
                let frames = locations.get(location)?.iter();
                stack = frames.rfold(stack, |caller, &frame| sites.stacks.call(caller, frame));
            }
            sites.add(stack, None, &figures(values));
            let mut labels = sample.parts(3).filter_map(Message::read);
            let size =
                labels.find(|it| self.string(it.number(1)).is_some_and(|key| key == "bytes"));
            match (&mut sizes, size) {
                (Some(sizes), Some(size)) => add_size(sizes, size.number(3), &figures(values)),
                _ => sizes = None,
            }
        }
        Some((sites, sizes.unwrap_or_default()))
    }
}
