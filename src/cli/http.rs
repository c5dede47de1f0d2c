//! As much HTTP as `gclens view` needs: one request for each connection, and a thread for it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

const HEAD_BYTES: u64 = 64 << 10;
/// Browsers open connections that they never use.
const IDLE: Duration = Duration::from_secs(60);

pub(super) type Request<'a> = httparse::Request<'a, 'a>;

pub(super) struct Response {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub length: u64,
    pub body: Box<dyn Read>,
}

impl Response {
    pub fn of_bytes(bytes: impl AsRef<[u8]> + 'static) -> Self {
        let length = bytes.as_ref().len() as u64;
        Self { status: 200, headers: Vec::new(), length, body: Box::new(io::Cursor::new(bytes)) }
    }

    pub fn empty(status: u16) -> Self {
        Self { status, ..Self::of_bytes([]) }
    }
}

pub(super) fn header<'a>(request: &Request<'a>, name: &str) -> Option<&'a str> {
    let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    str::from_utf8(header.value).ok()
}

/// Answers until the process ends.
pub(super) fn serve(listener: &TcpListener, answer: &(dyn Fn(&Request<'_>) -> Response + Sync)) {
    std::thread::scope(|scope| {
        for connection in listener.incoming() {
            let Ok(connection) = connection else {
                // Out of file descriptors, every try fails at once.
                std::thread::sleep(Duration::from_millis(100));
                continue;
            };
            // A browser that hangs up, as it does on Cancel, is no fault of ours.
            scope.spawn(move || converse(&connection, answer).ok());
        }
    });
}

fn converse(
    mut connection: &TcpStream,
    answer: &dyn Fn(&Request<'_>) -> Response,
) -> io::Result<()> {
    connection.set_read_timeout(Some(IDLE))?;
    connection.set_nodelay(true)?;
    let (mut reader, mut head) = (BufReader::new(connection.take(HEAD_BYTES)), Vec::new());
    while !head.ends_with(b"\r\n\r\n") && reader.read_until(b'\n', &mut head)? > 0 {}

    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = Request::new(&mut headers);
    let mut response = match request.parse(&head) {
        Ok(httparse::Status::Complete(_)) => answer(&request),
        _ => Response::empty(400),
    };
    let Response { status, length, .. } = response;
    let mut text =
        format!("HTTP/1.1 {status} \r\nConnection: close\r\nContent-Length: {length}\r\n");
    text.extend(response.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
    connection.write_all((text + "\r\n").as_bytes())?;
    if request.method != Some("HEAD") {
        io::copy(&mut BufReader::with_capacity(1 << 18, &mut response.body), &mut connection)?;
    }
    Ok(())
}
