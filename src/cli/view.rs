//! `gclens view`: serves the page and the named files to this machine's browser.
//!
//! Traces are private. The server listens on loopback only, answers only below a random path, and
//! checks the Host header, so that a site whose name resolves to loopback cannot read them.

use super::http::{self, Request, Response};
use super::site::{self, Page};
use super::{Failure, complain, files, print};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Traces, archives or folders to open; - is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// The port to listen on [default: any free one]
    #[arg(long)]
    port: Option<u16>,
}

pub(super) fn run(args: &Args, page: Page) -> Result<ExitCode, Failure> {
    let inputs = files::files_below(&args.files)
        .iter()
        .map(|path| Input::open(path))
        .collect::<Result<Vec<_>, _>>()?;
    let failed = |error| Failure(format!("cannot listen on loopback: {error}"));
    let listener =
        TcpListener::bind((Ipv4Addr::LOCALHOST, args.port.unwrap_or(0))).map_err(failed)?;
    let port = listener.local_addr().map_err(failed)?.port();
    let site = Site { page, inputs, port, root: format!("/{}/", random_name()?) };

    let fragment = if site.inputs.is_empty() { "" } else { "#served" };
    let url = format!("http://127.0.0.1:{port}{}{fragment}", site.root);
    print(&format!("{url}\n"))?;
    if !args.no_open && open::that_detached(&url).is_err() {
        complain("no browser could be started; open the address above");
    }
    complain("serving until you press Ctrl+C");
    http::serve(&listener, &|request| site.answer(request).unwrap_or_else(Response::empty));
    Ok(ExitCode::SUCCESS)
}

fn random_name() -> Result<String, Failure> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| Failure(format!("no random numbers: {error}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

struct Input {
    name: String,
    content: Content,
}

enum Content {
    Path(PathBuf),
    /// The page reads a file more than once, which a pipe does not allow. The copy has no name, so
    /// it is gone however the process ends.
    Copy(Arc<Mutex<File>>),
}

/// Reads a file that other responses read too.
struct SharedReader {
    file: Arc<Mutex<File>>,
    offset: u64,
}

impl Read for SharedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.offset))?;
        file.read(buffer).inspect(|&count| self.offset += count as u64)
    }
}

impl Input {
    fn open(path: &Path) -> Result<Self, Failure> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "standard input".to_owned() } else { path.display().to_string() };
        let failed = |error: io::Error| Failure(format!("{name}: {error}"));
        let mut reader: Box<dyn Read> = if is_stdin {
            Box::new(files::standard_input())
        } else {
            Box::new(File::open(path).map_err(failed)?)
        };
        if !is_stdin && path.is_file() {
            return Ok(Self { name, content: Content::Path(path.to_owned()) });
        }
        let mut copy = tempfile::tempfile().map_err(failed)?;
        io::copy(&mut reader, &mut copy).map_err(failed)?;
        Ok(Self { name, content: Content::Copy(Arc::new(Mutex::new(copy))) })
    }

    /// With its size.
    fn file(&self) -> io::Result<(Arc<Mutex<File>>, u64)> {
        let file = match &self.content {
            Content::Path(path) => Arc::new(Mutex::new(File::open(path)?)),
            Content::Copy(file) => Arc::clone(file),
        };
        let size = file.lock().unwrap_or_else(PoisonError::into_inner).metadata()?.len();
        Ok((file, size))
    }

    /// The file from `offset` on, as it is now: a live log may have grown.
    fn response(&self, offset: Option<u64>) -> io::Result<Response> {
        let (file, size) = self.file()?;
        let offset = offset.filter(|&offset| offset < size);
        let start = offset.unwrap_or(0);
        let range = offset.map(|_| ("Content-Range", format!("bytes {start}-{}/{size}", size - 1)));
        let (status, length) = (if range.is_some() { 206 } else { 200 }, size - start);
        Ok(Response {
            status,
            headers: Vec::from_iter(range),
            length,
            body: Box::new(SharedReader { file, offset: start }.take(length)),
        })
    }
}

struct Site {
    page: Page,
    inputs: Vec<Input>,
    port: u16,
    root: String,
}

impl Site {
    fn answer(&self, request: &Request<'_>) -> Result<Response, u16> {
        let is_own_name =
            |name| http::header(request, "Host") == Some(&format!("{name}:{}", self.port));
        if !["127.0.0.1", "localhost"].into_iter().any(is_own_name) {
            return Err(403);
        }
        let path = request.path.and_then(|url| url.split('?').next()?.strip_prefix(&self.root));
        let path = path.ok_or(404u16)?;
        if !matches!(request.method, Some("GET" | "HEAD")) {
            return Err(405);
        }
        let path = if path.is_empty() { "index.html" } else { path };
        let offset = http::header(request, "Range")
            .and_then(|range| range.strip_prefix("bytes=")?.strip_suffix('-')?.parse().ok());
        let mut response = self.content(path, offset).ok_or(404u16)?;
        let headers = [
            ("Content-Type", content_type(path)),
            ("Cache-Control", "no-store"),
            ("Referrer-Policy", "no-referrer"),
            ("X-Content-Type-Options", "nosniff"),
            ("X-Frame-Options", "DENY"),
        ];
        response.headers.extend(headers.map(|(name, value)| (name, value.to_owned())));
        Ok(response)
    }

    fn content(&self, path: &str, offset: Option<u64>) -> Option<Response> {
        if path == "served.json" {
            return Some(Response::of_bytes(self.listing()));
        }
        if let Some(index) = path.strip_prefix("served/") {
            return self.inputs.get(index.parse::<usize>().ok()?)?.response(offset).ok();
        }
        if path == site::BLANK_PAGE {
            return self.page.blank().ok().map(Response::of_bytes);
        }
        self.page.file(path).map(Response::of_bytes)
    }

    fn listing(&self) -> String {
        let entry = |(index, input): (usize, &Input)| {
            let size = input.file().map(|(_, size)| size).ok();
            serde_json::json!({ "name": input.name, "size": size, "url": format!("served/{index}") })
        };
        serde_json::Value::from_iter(self.inputs.iter().enumerate().map(entry)).to_string()
    }
}

fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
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
        let input = Input { name: String::new(), content: Content::Copy(Arc::new(copy.into())) };
        let responses = [None, Some(7)].map(|offset| input.response(offset).unwrap());
        assert_eq!(responses.map(|it| io::read_to_string(it.body).unwrap()), ["0123456789", "789"]);
    }
}
