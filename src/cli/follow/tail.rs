//! Finds what is new in one log, however it is rotated.
//!
//! A file is known by its content and not by its name or inode: renaming, copying and truncating
//! then all come down to "more of a text that was seen" or "a new text".

use super::Followed;
use crate::base::paths::before_rotation;
use crate::cli::files;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Of a text's start and of its end, to know it by.
const SAMPLE_BYTES: usize = 4096;
const CHUNK_BYTES: u64 = 1 << 20;

/// A file's size and the time of its last change. Renaming keeps both.
type State = (u64, Option<SystemTime>);

pub(super) struct Tail {
    log: usize,
    given: Vec<PathBuf>,
    /// The rotated files that lay beside the given ones at the start. They were not asked for.
    ignored: HashSet<State>,
    /// What the last look found, all of which has been read.
    seen: HashSet<(PathBuf, State)>,
    texts: Vec<Text>,
    /// The text that was read last, and its piece.
    current: Option<(usize, usize)>,
    /// Its file, which may be moved out of sight with lines unread.
    held: Option<(PathBuf, File)>,
}

#[derive(Default)]
struct Text {
    size: u64,
    head: Vec<u8>,
    tail: Vec<u8>,
    /// Its file was seen to shrink, so the same lines there again are another process's.
    emptied: Option<PathBuf>,
    path: PathBuf,
}

impl Tail {
    pub fn new(log: usize, given: Vec<PathBuf>) -> Self {
        let mut tail = Self {
            log,
            given,
            ignored: HashSet::new(),
            seen: HashSet::new(),
            texts: Vec::new(),
            current: None,
            held: None,
        };
        let others = tail.files().into_iter().filter(|(path, _)| !tail.given.contains(path));
        tail.ignored = others.map(|(_, state)| state).collect();
        tail
    }

    /// The given files and those that rotation has made of them, the oldest first.
    fn files(&self) -> Vec<(PathBuf, State)> {
        let first = &self.given[0];
        let folder = first.parent().unwrap_or(Path::new(""));
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        let stem = before_rotation(&file_name(first)).to_owned();
        let rotated =
            entries.map(|it| folder.join(it.file_name())).filter(|it| is_rotated(it, &stem));
        let paths: HashSet<_> = rotated.chain(self.given.iter().cloned()).collect();
        let with_state = |path: PathBuf| {
            let file = path.metadata().ok().filter(fs::Metadata::is_file)?;
            let state = (file.len(), file.modified().ok());
            (self.given.contains(&path) || !self.ignored.contains(&state)).then_some((path, state))
        };
        let mut files: Vec<_> = paths.into_iter().filter_map(with_state).collect();
        // Files that were copied together have one time. The one without a suffix is then the live one.
        files.sort_by_cached_key(|(path, state)| (state.1, file_name(path) == stem, path.clone()));
        files
    }

    /// Adds what is new. Old texts are finished before a new one is begun.
    pub fn look(&mut self, followed: &Followed) -> io::Result<()> {
        let files = self.files();
        let changed = files.iter().filter(|file| !self.seen.contains(file));
        let open = |(path, _): &(PathBuf, State)| Some((path.clone(), File::open(path).ok()?));
        let mut changed = changed.filter_map(open).peekable();
        let is_gone =
            self.held.as_ref().is_some_and(|(path, _)| files.iter().all(|it| it.0 != *path));
        if changed.peek().is_none() && !is_gone {
            return Ok(());
        }
        let candidates: Vec<_> = self.held.take().into_iter().chain(changed).collect();
        let mut unknown = Vec::new();
        for (path, file) in candidates {
            match self.text_in(&path, &file)? {
                Some(text) => self.read_on(text, path, file, followed)?,
                None => unknown.push((path, file)),
            }
        }
        unknown.sort_by_key(|(path, _)| files.iter().position(|it| it.0 == *path));
        for (path, file) in unknown {
            if file.metadata()?.len() == 0 {
                continue;
            }
            let text = self.text_in(&path, &file)?.unwrap_or_else(|| {
                self.texts.push(Text::default());
                self.texts.len() - 1
            });
            self.read_on(text, path, file, followed)?;
        }
        self.seen = files.into_iter().collect();
        Ok(())
    }

    /// The text that the file holds the start of, all of, or more of.
    fn text_in(&mut self, path: &Path, file: &File) -> io::Result<Option<usize>> {
        let (size, head) = (file.metadata()?.len(), bytes_at(file, 0, SAMPLE_BYTES as u64)?);
        for (index, text) in self.texts.iter_mut().enumerate().rev() {
            if text.path == path && size < text.size {
                text.emptied = Some(path.to_owned());
            }
            let starts_alike = head.starts_with(&text.head) || text.head.starts_with(&head);
            let tail_at = text.size - text.tail.len() as u64;
            if starts_alike
                && text.emptied.as_deref() != Some(path)
                && (size < text.size
                    || bytes_at(file, tail_at, text.tail.len() as u64)? == text.tail)
            {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn read_on(
        &mut self,
        index: usize,
        path: PathBuf,
        file: File,
        followed: &Followed,
    ) -> io::Result<()> {
        let text = &mut self.texts[index];
        // No further, or a file that grows as fast as it is read would keep the others waiting.
        let size = file.metadata()?.len();
        while text.size < size {
            let bytes = bytes_at(&file, text.size, CHUNK_BYTES.min(size - text.size))?;
            if bytes.is_empty() {
                break;
            }
            let piece = self.current.filter(|&(current, _)| current == index).map(|it| it.1);
            self.current =
                Some((index, followed.append(piece, self.log, &files::name_of(&path), &bytes)?));
            text.extend(&bytes);
            text.path.clone_from(&path);
        }
        if self.current.is_some_and(|(current, _)| current == index) && size == text.size {
            self.held = Some((path, file));
        }
        Ok(())
    }
}

impl Text {
    fn extend(&mut self, bytes: &[u8]) {
        self.head.extend(bytes.iter().take(SAMPLE_BYTES - self.head.len()));
        self.tail.extend(&bytes[bytes.len().saturating_sub(SAMPLE_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(SAMPLE_BYTES));
        self.size += bytes.len() as u64;
    }
}

fn bytes_at(mut file: &File, offset: u64, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(count).read_to_end(&mut bytes).map(|_| bytes)
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// `gc.log.3`, `gc.log.0.current` or `gc.log-20260304`. A packed one holds only what was read.
fn is_rotated(path: &Path, stem: &str) -> bool {
    let is_suffix = |it: &str| it.trim_end_matches("current").chars().all(|it| !it.is_alphabetic());
    file_name(path).strip_prefix(stem).is_some_and(is_suffix)
}
