//! Stage 3 of a load: cuts one file's text into lines, takes off what a log shipper put around them
//! (`wrapping`, `detect`), and hands each to the importers of its stream (`streams`).

mod detect;
mod direction;
mod imports;
pub(super) mod part;
mod streams;
mod wrapping;

use crate::import::FORMATS;
use crate::input::wrapper::{Entry, Prefixes, Stamps};
use crate::input::{Line, LineSplitter};
use crate::load::sniff::{foreign, lookalikes};
use crate::model::{FileId, limits};
use detect::PrefixMatch;
pub(super) use imports::Imports;
use streams::Streams;
use wrapping::{Search, Wrapping};

#[derive(Clone)]
pub(super) struct Demux {
    splitter: LineSplitter,
    /// Until the wrapping is known.
    search: Option<Box<Search>>,
    pub route: Route,
}

#[derive(Clone, Default)]
pub(super) struct Route {
    wrapping: Wrapping,
    pub streams: Streams,
    pub stamps: Stamps,
    /// The first that is not blank, shortened.
    pub first_line: Vec<u8>,
    /// What to do instead, if the file is one that people take for a GC log.
    pub advice: Option<&'static str>,
    /// The search met a line past the limit.
    pub has_long_line: bool,
    /// How much of the current line the search has passed over.
    skipped_bytes: usize,
}

impl Demux {
    pub fn new(file: FileId) -> Self {
        Self {
            splitter: LineSplitter::new(file),
            search: Some(Box::default()),
            route: Route::default(),
        }
    }

    /// Returns false once the file is known to be no trace.
    pub fn push(&mut self, text: &[u8], imports: &mut Imports) -> bool {
        let Self { splitter, search, route } = self;
        if let (None, Wrapping { envelopes: None, prefixes: None, .. }) = (&search, &route.wrapping)
        {
            for part in text.chunks(limits::LINE_BYTES) {
                let lines =
                    splitter.split(part, |line| route.streams.entry(&Entry::bare(line), imports));
                route.streams.lines(lines, imports);
            }
        } else {
            splitter.push(text, |line| route.line(line, search, imports));
        }
        !route.has_given_up()
    }

    /// Says how many lines there were. Where the file is known to break off, its last line is kept
    /// only for a document, since a cut number would still read as a number.
    pub fn finish(&mut self, is_whole: bool, imports: &mut Imports) -> u64 {
        let Self { splitter, search, route } = self;
        if !is_whole {
            route.end_search(search, imports);
        }
        let may_keep =
            |format: Option<usize>| is_whole || format.is_none_or(|at| FORMATS[at].is_document());
        let keeps_last = may_keep(route.streams.format());
        let lines = splitter.finish(|line| {
            if keeps_last
                && may_keep(
                    route.streams.format().or_else(|| detect::Formats::ALL.detect(line.text)),
                )
            {
                route.line(line, search, imports);
            }
        });
        route.end_search(search, imports);
        if let Some(mut envelopes) = route.wrapping.envelopes.take().filter(|_| keeps_last) {
            envelopes.finish(|entry| route.entry(entry, imports));
        }
        route.streams.read_held(imports);
        lines
    }
}

impl Route {
    fn line(&mut self, line: &Line<'_>, search: &mut Option<Box<Search>>, imports: &mut Imports) {
        let Some(searching) = search else { return self.unwrap(line, imports) };
        if self.skipped_bytes > 0 {
            if line.continues || self.has_given_up() {
                self.skipped_bytes = self.skipped_bytes.saturating_add(line.text.len());
            } else {
                self.skipped_bytes = 0;
                searching.line(&Line { text: &[], ..*line });
            }
            return;
        }
        if line.source.line <= lookalikes::LINES {
            self.advice = self.advice.or_else(|| lookalikes::advice(line.text));
        }
        if self.first_line.is_empty() {
            self.first_line.extend(line.text.trim_ascii().iter().take(foreign::SHOWN_BYTES));
        }
        if searching.line(line) || line.continues {
            self.end_search(search, imports);
            if search.is_some() {
                (self.has_long_line, self.skipped_bytes) = (true, line.text.len());
                self.streams.warn_of_long_line(line.source, imports);
            }
        }
    }

    fn has_given_up(&self) -> bool {
        self.skipped_bytes >= limits::LEADING_LINE_BYTES
    }

    fn end_search(&mut self, search: &mut Option<Box<Search>>, imports: &mut Imports) {
        let Some(wrapping) = search.as_mut().and_then(|search| search.wrapping()) else { return };
        if wrapping.is_newest_first {
            self.streams.hold_for_reversal();
        }
        self.wrapping = wrapping;
        if let Some(search) = search.take() {
            search.backlog.entries().for_each(|entry| self.unwrap(&entry.line, imports));
        }
    }

    fn unwrap(&mut self, line: &Line<'_>, imports: &mut Imports) {
        if let Some(envelopes) = &mut self.wrapping.envelopes {
            let (prefixes, streams) = (&mut self.wrapping.prefixes, &mut self.streams);
            // The envelope's stamp is the one to keep.
            let inner_stamps = &mut Stamps::default();
            let each = |entry: &Entry<'_>| deliver(entry, prefixes, inner_stamps, streams, imports);
            if envelopes.open(line, Some(&mut self.stamps), each) {
                return;
            }
        }
        self.entry(&Entry::bare(line), imports);
    }

    fn entry(&mut self, entry: &Entry<'_>, imports: &mut Imports) {
        deliver(entry, &mut self.wrapping.prefixes, &mut self.stamps, &mut self.streams, imports);
    }
}

fn deliver(
    entry: &Entry<'_>,
    prefixes: &mut Option<Prefixes>,
    stamps: &mut Stamps,
    streams: &mut Streams,
    imports: &mut Imports,
) {
    match prefixes {
        Some(prefixes) => {
            streams.entry(&prefixes.strip(entry, stamps, PrefixMatch::cut_of_stray), imports)
        }
        None => streams.entry(entry, imports),
    }
}
