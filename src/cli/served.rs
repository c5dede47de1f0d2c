//! The files that `gclens view` was given, as the page asks for them.

use super::follow::Followed;
use super::http::Response;
use super::{Failure, files};
use serde_json::{Value, json};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// A request for news is answered after this long at the latest, before anything gives up on it.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub(super) enum Served {
    Files(Vec<Input>),
    Followed(Arc<Followed>),
}

pub(super) struct Input {
    name: String,
    /// The one that was given, if the file was found in it.
    folder: Option<String>,
    is_of_requests: bool,
    content: Content,
}

enum Content {
    Path(PathBuf),
    /// The page reads a file more than once, which a pipe does not allow. The copy has no name, so
    /// it is gone however the process ends.
    Copy(Arc<Mutex<File>>),
}

/// Reads from an offset, as `Read::read` does.
type ReadAt = Box<dyn FnMut(u64, &mut [u8]) -> io::Result<usize>>;

/// Reads what other responses read too.
struct Cursor {
    read_at: ReadAt,
    offset: u64,
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.read_at)(self.offset, buffer).inspect(|&count| self.offset += count as u64)
    }
}

impl Served {
    pub fn files(traces: &[PathBuf], requests: &[PathBuf]) -> Result<Self, Failure> {
        let mut inputs = Vec::new();
        for (given, is_of_requests) in
            traces.iter().map(|it| (it, false)).chain(requests.iter().map(|it| (it, true)))
        {
            let folder = given.is_dir().then(|| files::name_of(given));
            for path in files::files_below(std::slice::from_ref(given)) {
                inputs.push(Input { folder: folder.clone(), ..Input::open(path, is_of_requests)? });
            }
        }
        Ok(Self::Files(inputs))
    }

    /// Of followed logs, once there is more than at the version `after`.
    pub fn listing(&self, after: Option<u64>) -> Value {
        let entry = |index: usize, name: &str, size: Option<u64>, is_of_requests: bool| json!({ "name": name, "size": size, "url": format!("served/{index}"), "requests": is_of_requests });
        match self {
            Self::Files(inputs) => {
                let size = |input: &Input| input.reader().ok().map(|(_, size)| size);
                let entries = inputs.iter().enumerate().map(|(index, it)| {
                    let mut entry = entry(index, &it.name, size(it), it.is_of_requests);
                    entry["folder"] = it.folder.clone().into();
                    entry
                });
                entries.collect()
            }
            Self::Followed(followed) => {
                let spool = followed.after(after.unwrap_or(u64::MAX), LONGEST_WAIT);
                let pieces = spool.pieces.iter().enumerate().map(|(index, it)| {
                    let mut entry =
                        entry(index, &it.name, Some(it.size), it.log >= followed.first_of_requests);
                    entry["log"] = it.log.into();
                    entry
                });
                let files: Value = pieces.collect();
                json!({ "version": spool.version(), "ended": spool.has_ended, "files": files })
            }
        }
    }

    /// The file from `offset` on, as it is now: a live log may have grown.
    pub fn response(&self, index: usize, offset: Option<u64>) -> Option<Response> {
        let (read_at, size) = match self {
            Self::Files(inputs) => inputs.get(index)?.reader().ok()?,
            Self::Followed(followed) => {
                let (size, followed) =
                    (followed.spool().pieces.get(index)?.size, Arc::clone(followed));
                let read_at: ReadAt =
                    Box::new(move |at, buffer| followed.spool().read(index, at, buffer));
                (read_at, size)
            }
        };
        let offset = offset.filter(|&offset| offset < size);
        let start = offset.unwrap_or(0);
        let range = offset.map(|_| ("Content-Range", format!("bytes {start}-{}/{size}", size - 1)));
        let (status, length) = (if range.is_some() { 206 } else { 200 }, size - start);
        let body = Box::new(Cursor { read_at, offset: start }.take(length));
        Some(Response { status, headers: Vec::from_iter(range), length, body })
    }
}

impl Input {
    fn open(path: PathBuf, is_of_requests: bool) -> Result<Self, Failure> {
        let name = files::name_of(&path);
        let failed = |error: io::Error| Failure(format!("{name}: {error}"));
        let mut reader = files::open(&path).map_err(failed)?;
        let content = if path != *"-" && path.is_file() {
            Content::Path(path)
        } else {
            let mut copy = tempfile::tempfile().map_err(failed)?;
            io::copy(&mut reader, &mut copy).map_err(failed)?;
            Content::Copy(Arc::new(Mutex::new(copy)))
        };
        Ok(Self { name, folder: None, is_of_requests, content })
    }

    /// With the file's size.
    fn reader(&self) -> io::Result<(ReadAt, u64)> {
        let file = match &self.content {
            Content::Path(path) => Arc::new(Mutex::new(File::open(path)?)),
            Content::Copy(file) => Arc::clone(file),
        };
        let size = file.lock().unwrap_or_else(PoisonError::into_inner).metadata()?.len();
        let read_at = move |offset, buffer: &mut [u8]| {
            let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(offset))?;
            file.read(buffer)
        };
        Ok((Box::new(read_at), size))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    #[test]
    fn responses_read_one_copy_each_from_its_own_offset() {
        let mut copy = tempfile::tempfile().unwrap();
        copy.write_all(b"0123456789").unwrap();
        let content = Content::Copy(Arc::new(copy.into()));
        let served = Served::Files(vec![Input {
            name: String::new(),
            folder: None,
            is_of_requests: false,
            content,
        }]);
        let responses = [None, Some(7)].map(|offset| served.response(0, offset).unwrap());
        assert_eq!(responses.map(|it| io::read_to_string(it.body).unwrap()), ["0123456789", "789"]);
    }
}
