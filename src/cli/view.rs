//! `gclens view`: serves the page and the named files to this machine's browser.
//!
//! Traces are private. The server listens on loopback only, answers only below a random path, and
//! checks the Host header, so that a site whose name resolves to loopback cannot read them.

use super::{Failure, complain, files, print, site};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use tempfile::NamedTempFile;
use tiny_http::{Header, Method, Request, Response, ResponseBox, Server, StatusCode};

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

pub(super) fn run(args: &Args) -> Result<ExitCode, Failure> {
    let page = site::files()?;
    let inputs = files::files_below(&args.files)
        .iter()
        .map(|path| Input::open(path))
        .collect::<Result<Vec<_>, _>>()?;
    let server = Server::http(("127.0.0.1", args.port.unwrap_or(0)))
        .map_err(|error| Failure(format!("cannot listen on loopback: {error}")))?;
    let port = server.server_addr().to_ip().map_or(0, |address| address.port());
    let site = Site { page, inputs, port, root: format!("/{}/", random_name()?) };

    let fragment = if site.inputs.is_empty() { "" } else { "#served" };
    let url = format!("http://127.0.0.1:{port}{}{fragment}", site.root);
    print(&format!("{url}\n"))?;
    if !args.no_open && open::that_detached(&url).is_err() {
        complain("no browser could be started; open the address above");
    }
    complain("serving until you press Ctrl+C");
    std::thread::scope(|scope| {
        for request in server.incoming_requests() {
            // A browser that hangs up, as it does on Cancel, is no fault of ours.
            scope.spawn(|| {
                let response =
                    site.answer(&request).unwrap_or_else(|status| Response::empty(status).boxed());
                let _ = request.respond(response);
            });
        }
    });
    Ok(ExitCode::SUCCESS)
}

fn random_name() -> Result<String, Failure> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| Failure(format!("no random numbers: {error}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

struct Input {
    name: String,
    path: PathBuf,
    /// The page reads a file more than once, which a pipe does not allow.
    _copy: Option<NamedTempFile>,
}

impl Input {
    fn open(path: &Path) -> Result<Self, Failure> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "standard input".to_owned() } else { path.display().to_string() };
        let failed = |error: io::Error| Failure(format!("{name}: {error}"));
        let mut reader: Box<dyn Read> = if is_stdin {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path).map_err(failed)?)
        };
        if !is_stdin && path.is_file() {
            return Ok(Self { name, path: path.to_owned(), _copy: None });
        }
        let mut copy = NamedTempFile::new().map_err(failed)?;
        io::copy(&mut reader, &mut copy).map_err(failed)?;
        Ok(Self { name, path: copy.path().to_owned(), _copy: Some(copy) })
    }

    /// The file from `offset` on, as it is now: a live log may have grown.
    fn response(&self, offset: Option<u64>) -> io::Result<ResponseBox> {
        let mut file = File::open(&self.path)?;
        let size = file.metadata()?.len();
        let offset = offset.filter(|&offset| offset < size);
        let start = file.seek(SeekFrom::Start(offset.unwrap_or(0)))?;
        let range = offset
            .and_then(|_| header("Content-Range", &format!("bytes {start}-{}/{size}", size - 1)));
        let status = StatusCode(if range.is_some() { 206 } else { 200 });
        let (headers, length) = (range.into_iter().collect(), usize::try_from(size - start).ok());
        Ok(Response::new(status, headers, file.take(size - start), length, None).boxed())
    }
}

struct Site {
    page: &'static [(&'static str, &'static [u8])],
    inputs: Vec<Input>,
    port: u16,
    root: String,
}

impl Site {
    fn answer(&self, request: &Request) -> Result<ResponseBox, u16> {
        let value_of = |name| {
            request
                .headers()
                .iter()
                .find(|header| header.field.equiv(name))
                .map(|header| header.value.as_str())
        };
        let is_own_name = |name| value_of("Host") == Some(&format!("{name}:{}", self.port));
        if !["127.0.0.1", "localhost"].into_iter().any(is_own_name) {
            return Err(403);
        }
        let path = request
            .url()
            .split('?')
            .next()
            .and_then(|path| path.strip_prefix(&self.root))
            .ok_or(404u16)?;
        if !matches!(request.method(), Method::Get | Method::Head) {
            return Err(405);
        }
        let path = if path.is_empty() { "index.html" } else { path };
        let offset = value_of("Range")
            .and_then(|range| range.strip_prefix("bytes=")?.strip_suffix('-')?.parse().ok());
        let response = self.content(path, offset).ok_or(404u16)?;
        let headers = [
            ("Content-Type", content_type(path)),
            ("Cache-Control", "no-store"),
            ("Referrer-Policy", "no-referrer"),
            ("X-Content-Type-Options", "nosniff"),
            ("X-Frame-Options", "DENY"),
        ];
        let headers = headers.into_iter().filter_map(|(name, value)| header(name, value));
        Ok(headers.fold(response.with_chunked_threshold(usize::MAX), Response::with_header))
    }

    fn content(&self, path: &str, offset: Option<u64>) -> Option<ResponseBox> {
        if path == "served.json" {
            return Some(Response::from_data(self.listing()).boxed());
        }
        if let Some(index) = path.strip_prefix("served/") {
            return self.inputs.get(index.parse::<usize>().ok()?)?.response(offset).ok();
        }
        let (_, bytes) = self.page.iter().find(|(name, _)| *name == path)?;
        Some(Response::from_data(*bytes).boxed())
    }

    fn listing(&self) -> String {
        let entry = |(index, input): (usize, &Input)| {
            let size = input.path.metadata().map(|metadata| metadata.len()).ok();
            serde_json::json!({ "name": input.name, "size": size, "url": format!("served/{index}") })
        };
        serde_json::Value::from_iter(self.inputs.iter().enumerate().map(entry)).to_string()
    }
}

fn header(name: &str, value: &str) -> Option<Header> {
    Header::from_bytes(name, value).ok()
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
