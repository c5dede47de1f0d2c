//! Reads the files named on the command line into a trace, and writes output files.

use super::progress::Progress;
use super::{Failure, apart, complain, parts, print};
use crate::base::text::natural_key;
use crate::load::Loader;
use crate::load::part::LEAST_PART_BYTES;
use crate::query::requests::first_unread;
use crate::share;
use crate::trace::Trace;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

const STANDARD_INPUT: &str = "-";
const PATIENCE: Duration = Duration::from_secs(2);
const CHUNK_BYTES: usize = 512 << 10;
const CHUNKS_AHEAD: usize = 4;

pub(super) fn load(paths: &[PathBuf]) -> Result<Trace, Failure> {
    load_with(Loader::new(), paths, &[])
}

/// A file of `requests` that cannot be read is a failure, where a trace's is only a warning.
pub(super) fn load_with(
    mut loader: Loader,
    traces: &[PathBuf],
    requests: &[PathBuf],
) -> Result<Trace, Failure> {
    let paths = [traces, requests].concat();
    let groups: Vec<_> = paths.iter().map(|path| files_below(std::slice::from_ref(path))).collect();
    let progress = Progress::new(groups.iter().flatten().map(|path| size_of(path)).sum());
    // Files that are named one after another are read together.
    let mut named = Vec::new();
    for (index, (path, files)) in paths.iter().zip(&groups).enumerate() {
        if index == traces.len() {
            push_all(&std::mem::take(&mut named), &mut loader, &progress);
            loader.expect_requests();
        }
        if is_folder(path) {
            push_all(&std::mem::take(&mut named), &mut loader, &progress);
            loader.begin_folder(&name_of(path));
            let inputs = files.iter().map(|path| Input { path, is_in_folder: true });
            push_all(&inputs.collect::<Vec<_>>(), &mut loader, &progress);
        } else {
            named.push(Input { path, is_in_folder: false });
        }
    }
    push_all(&named, &mut loader, &progress);
    let trace = loader.finish()?;
    match first_unread(&trace, requests.iter().map(|path| name_of(path))) {
        Some(why) => Err(Failure(why.to_string())),
        None => Ok(trace),
    }
}

pub(super) struct Input<'a> {
    pub path: &'a Path,
    pub is_in_folder: bool,
}

impl Input<'_> {
    /// It may then have to be read again, which a pipe cannot be.
    pub fn can_be_read_apart(&self) -> bool {
        size_of(self.path).is_some()
    }
}

fn push_all(mut inputs: &[Input<'_>], loader: &mut Loader, progress: &Progress) {
    while let [first, ..] = inputs {
        let count = apart::read(inputs, loader, progress);
        if count == 0 {
            push(first, loader, &|bytes| {
                progress.advance(bytes);
                true
            });
        }
        inputs = &inputs[count.max(1)..];
    }
}

/// `advance` hears of the bytes that are read, and says whether to go on.
pub(super) fn push(input: &Input<'_>, loader: &mut Loader, advance: &dyn Fn(u64) -> bool) {
    match input.is_in_folder {
        true => loader.begin_file_in_folder(&name_of(input.path)),
        false => loader.begin_file(&name_of(input.path)),
    }
    push_bytes(input.path, loader, advance).unwrap_or_else(|error| loader.fail_file(error));
}

fn push_bytes(path: &Path, loader: &mut Loader, advance: &dyn Fn(u64) -> bool) -> io::Result<()> {
    let size = size_of(path).filter(|&size| size > 2 * LEAST_PART_BYTES);
    let rest: Box<dyn Read + Send> = match size {
        Some(size) => {
            let offset = parts::read(path, size, loader, advance)?;
            let mut file = File::open(path)?;
            file.seek(SeekFrom::Start(offset))?;
            Box::new(file)
        }
        None => open(path)?,
    };
    read(rest, |chunk| advance(chunk.len() as u64) && loader.push(chunk))
}

/// Absent for a pipe.
fn size_of(path: &Path) -> Option<u64> {
    path.metadata().ok().filter(|it| it.is_file() && path != STANDARD_INPUT).map(|it| it.len())
}

/// The paths, with each folder replaced by the regular files below it, sorted by name.
pub(super) fn files_below(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut visited = HashSet::new();
    let mut pending: Vec<_> = paths.iter().rev().cloned().collect();
    while let Some(path) = pending.pop() {
        match is_folder(&path).then(|| entries(&path)) {
            // A link may lead back to a folder above.
            Some(Ok(_)) if !visited.insert(path.canonicalize().unwrap_or(path.clone())) => {}
            Some(Ok(entries)) => pending.extend(entries.into_iter().rev()),
            // Reading it will say what is wrong.
            Some(Err(_)) | None => files.push(path),
        }
    }
    files
}

/// Leaves out pipes and devices, which might never end.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.is_file() || path.is_dir());
    paths.sort_by_cached_key(|path| (natural_key(&path.to_string_lossy()), path.clone()));
    Ok(paths)
}

fn is_folder(path: &Path) -> bool {
    path != STANDARD_INPUT && path.is_dir()
}

pub(super) fn name_of(path: &Path) -> String {
    match as_link(path) {
        Some(_) => "the argument".to_owned(),
        None if path == STANDARD_INPUT => "standard input".to_owned(),
        None => path.display().to_string(),
    }
}

/// An argument that names no file and holds a link.
fn as_link(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| share::find_link(text.as_bytes()).is_some() && !path.exists())
}

/// Whether writing `path` would replace a file that was named, or a trace in a folder that was.
/// A report that was saved into that folder earlier is neither, unless `trace` came from it.
pub(super) fn is_input(path: &Path, inputs: &[PathBuf], trace: &Trace) -> bool {
    let Ok(target) = path.canonicalize() else { return false };
    let is_target = |input: &PathBuf| {
        let input = if input == STANDARD_INPUT { Path::new("/dev/stdin") } else { input };
        input.canonicalize().is_ok_and(|input| input == target)
    };
    let is_trace = || {
        let held = load(std::slice::from_ref(&target));
        held.is_ok_and(|held| held.shared.is_none() || trace.shared.is_some())
    };
    target.is_file()
        && (inputs.iter().any(is_target) || files_below(inputs).iter().any(is_target) && is_trace())
}

/// Writes beside `path` and then renames, so that a failure leaves what was there.
pub(super) fn write_whole(
    path: &Path,
    content: &(impl AsRef<[u8]> + ?Sized),
) -> Result<(), Failure> {
    let text = content.as_ref();
    if path == STANDARD_INPUT {
        return print(text);
    }
    let target = path.canonicalize().unwrap_or(path.to_owned());
    let write = || -> io::Result<()> {
        // A device or a pipe cannot be replaced.
        if target.exists() && !target.is_file() {
            return fs::write(&target, text);
        }
        let folder = target.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        // Made like any other file, where a temporary one would be for its owner alone.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Ok(earlier) = target.metadata() {
            file.as_file().set_permissions(earlier.permissions())?;
        }
        file.write_all(text)?;
        file.as_file().sync_all()?;
        file.persist(&target).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| Failure(format!("cannot write {}: {error}", path.display())))
}

/// Tells someone at a terminal why nothing happens, if they or a pipe such as `tail -f` are awaited.
pub(super) fn standard_input() -> impl Read + Send {
    struct Watched {
        _until_dropped: mpsc::Sender<()>,
    }
    impl Read for Watched {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            io::stdin().read(buffer)
        }
    }
    let (sender, dropped) = mpsc::channel();
    if io::stdin().is_terminal() {
        complain("waiting for a trace on standard input; paste one, and end it with Ctrl+D");
    } else if io::stderr().is_terminal() {
        std::thread::spawn(move || {
            if dropped.recv_timeout(PATIENCE) == Err(mpsc::RecvTimeoutError::Timeout) {
                complain(
                    "reading standard input until it ends; `gclens view --follow` shows a log as it grows",
                );
            }
        });
    }
    Watched { _until_dropped: sender }
}

pub(super) fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(match as_link(path) {
        Some(link) => Box::new(io::Cursor::new(link.to_owned())),
        None if path == STANDARD_INPUT => Box::new(standard_input()),
        None => Box::new(File::open(path)?),
    })
}

/// Gives `take` the input's chunks until it returns false.
pub(super) fn read(
    mut input: Box<dyn Read + Send>,
    mut take: impl FnMut(&[u8]) -> bool,
) -> io::Result<()> {
    let first = fill(&mut input, Vec::new())?;
    if !take(&first) || first.len() < CHUNK_BYTES {
        return Ok(());
    }
    let (filled_sender, filled) = mpsc::channel();
    let (emptied, emptied_receiver) = mpsc::channel();
    // Never joined: it may be waiting on a pipe whose rest is not needed.
    std::thread::Builder::new().spawn(move || {
        let buffers = std::iter::repeat_n(Vec::new(), CHUNKS_AHEAD).chain(emptied_receiver);
        for buffer in buffers {
            let chunk = fill(&mut input, buffer);
            let is_full = chunk.as_ref().is_ok_and(|chunk| chunk.len() == CHUNK_BYTES);
            if filled_sender.send(chunk).is_err() || !is_full {
                break;
            }
        }
    })?;
    for chunk in filled {
        let chunk = chunk?;
        if !take(&chunk) {
            break;
        }
        // The reader is gone once it has sent the last chunk.
        let _ = emptied.send(chunk);
    }
    Ok(())
}

/// A whole chunk, or less at the input's end.
fn fill(input: &mut dyn Read, mut buffer: Vec<u8>) -> io::Result<Vec<u8>> {
    let mut length = 0;
    while length < CHUNK_BYTES {
        // Grown in steps, since a folder may hold thousands of small files.
        if length == buffer.len() {
            buffer.resize((4 * length).clamp(32 << 10, CHUNK_BYTES), 0);
        }
        match input.read(&mut buffer[length..]) {
            Ok(0) => break,
            Ok(count) => length += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    buffer.truncate(length);
    Ok(buffer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_replaces_a_file_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.html");
        write_whole(&path, "the first, longer text").unwrap();
        write_whole(&path, "second").unwrap();
        assert!(write_whole(&folder.path().join("absent/out.html"), "fourth").is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "second");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn a_replaced_file_keeps_its_mode() {
        use std::os::unix::fs::PermissionsExt;
        let private = tempfile::NamedTempFile::new().unwrap();
        write_whole(private.path(), "text").unwrap();
        assert_eq!(private.path().metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}
