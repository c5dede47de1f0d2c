//! Looks for a link or a saved report in each file of text.

use crate::load::{LoadError, LoadErrorKind};
use crate::share::{self, saved};
use crate::trace::Trace;

/// How far into a text a link may lie.
const SEARCHED_BYTES: usize = 256 << 10;

#[derive(Clone, Default)]
pub(super) struct LinkDetector {
    /// The name of the file being searched, whether it is a saved page, and its text so far.
    file: Option<(String, bool, Vec<u8>)>,
    /// The first that was found, or why it does not open.
    pub first: Option<Result<Trace, LoadError>>,
    /// The files that had one.
    pub names: Vec<String>,
}

/// What a loader would make of a text that is only a link, without the code that reads traces.
/// Absent if it is none after all.
pub(crate) fn open_link(name: &str, text: &[u8]) -> Option<Result<Trace, LoadError>> {
    let mut links = LinkDetector::default();
    links.begin(name, &[]);
    links.push(text);
    links.end();
    links.first.filter(|opened| !matches!(opened, Ok(trace) if trace.data.run_count() == 0))
}

impl LinkDetector {
    /// Says whether the file is a saved page, and so no trace.
    pub fn begin(&mut self, name: &str, head: &[u8]) -> bool {
        self.file.insert((name.to_owned(), saved::is_saved_page(head), Vec::new())).1
    }

    /// Returns false once the rest of the file is not needed.
    pub fn push(&mut self, more: &[u8]) -> bool {
        let Some((_, is_saved_page, text)) = &mut self.file else { return false };
        let most = SEARCHED_BYTES + if *is_saved_page { share::MAX_PAYLOAD_CHARS } else { 0 };
        text.extend(&more[..more.len().min(most - text.len())]);
        if text.len() == most {
            self.end();
        }
        self.file.is_some()
    }

    pub fn end(&mut self) {
        let Some((name, is_saved_page, text)) = self.file.take() else { return };
        let Some(link) = share::find_link(&text) else { return };
        let what = if is_saved_page { "saved report" } else { "link" };
        self.first.get_or_insert_with(|| match link.open() {
            Ok((mut data, shared)) => {
                data.interpret(crate::import::interpret);
                Ok(Trace { data, shared: Some(shared) })
            }
            Err(why) => Err(LoadError {
                kind: LoadErrorKind::BrokenLink,
                message: format!("{name}: this {what} {why}."),
                file: Some(name.clone()),
                line: None,
            }),
        });
        self.names.push(name);
    }
}
