//! `gclens view`: serves the page and the named files to this machine's browser.
//!
//! Traces are private. The server listens on loopback only, answers only below a random path, and
//! checks the Host header, so that a site whose name resolves to loopback cannot read them.

use super::follow::Followed;
use super::http::{self, Request, Response};
use super::requests::RequestArgs;
use super::served::Served;
use super::site::{self, Page};
use super::{Failure, complain, print};
use crate::analysis::requests::RequestOptions;
use crate::report::ReportOptions;
use crate::share::PageView;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Traces, archives or folders to open; - is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Keep the page current as the files grow and rotate
    #[arg(long, short, requires = "files")]
    follow: bool,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// The port to listen on [default: any free one]
    #[arg(long)]
    port: Option<u16>,
    #[command(flatten)]
    requests: RequestArgs,
}

pub(super) fn run(args: &Args, page: Page) -> Result<ExitCode, Failure> {
    let requests = &args.requests.request_files;
    if args.files.is_empty() && !requests.is_empty() {
        return Err(Failure("--requests needs the GC log of that time beside it".to_owned()));
    }
    let (served, source) = match args.follow {
        true => (
            Served::Followed(
                Followed::start(&args.files, requests).map_err(|it| Failure(it.to_string()))?,
            ),
            "follow",
        ),
        false => (Served::files(&args.files, requests)?, "served"),
    };
    let failed = |error| Failure(format!("cannot listen on loopback: {error}"));
    let listener =
        TcpListener::bind((Ipv4Addr::LOCALHOST, args.port.unwrap_or(0))).map_err(failed)?;
    let port = listener.local_addr().map_err(failed)?.port();
    let site = Site { page, served, port, root: format!("/{}/", random_name()?) };

    let options = ReportOptions {
        requests: args.requests.over(&RequestOptions::default()),
        ..ReportOptions::new()
    };
    let view = PageView::default().with_options(&options).format();
    let fragment = if args.files.is_empty() { String::new() } else { format!("#{source}{view}") };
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

struct Site {
    page: Page,
    served: Served,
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
        let address = request.path.and_then(|url| url.strip_prefix(&self.root)).ok_or(404u16)?;
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        if !matches!(request.method, Some("GET" | "HEAD")) {
            return Err(405);
        }
        let path = if path.is_empty() { "index.html" } else { path };
        let offset = http::header(request, "Range")
            .and_then(|range| range.strip_prefix("bytes=")?.strip_suffix('-')?.parse().ok());
        let mut response = self.content(path, query, offset).ok_or(404u16)?;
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

    fn content(&self, path: &str, query: &str, offset: Option<u64>) -> Option<Response> {
        if path == "served.json" {
            let after = query.strip_prefix("after=").and_then(|version| version.parse().ok());
            return Some(Response::of_bytes(self.served.listing(after).to_string()));
        }
        if let Some(index) = path.strip_prefix("served/") {
            return self.served.response(index.parse().ok()?, offset);
        }
        if path == site::BLANK_PAGE {
            return self.page.blank().ok().map(Response::of_bytes);
        }
        self.page.file(path).map(Response::of_bytes)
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
