//! As much of HTTP as it takes to send a file and to open a WebSocket, with one request to a connection.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use rpent_web::File;

/// A browser sends every cookie that any server on 127.0.0.1 has set.
const MOST_HEAD_BYTES: usize = 64 << 10;
const MOST_HEADERS: usize = 100;
/// A request must come, and a write must make headway, within this.
const TIME_LIMIT: Duration = Duration::from_secs(10);
/// The page states the rest of its policy itself, so that the static site has it too.
const COMMON_HEADERS: &str = "Connection: close\r\nCache-Control: no-store\r\nReferrer-Policy: no-referrer\r\n\
    X-Content-Type-Options: nosniff\r\nContent-Security-Policy: frame-ancestors 'none'\r\n";

pub struct Request {
    pub target: String,
    headers: Vec<(String, String)>,
}

pub struct Refusal {
    status: &'static str,
    reason: &'static str,
}

impl Refusal {
    const FORBIDDEN: &str = "403 Forbidden";
    pub const WRONG_HOST: Self =
        Self { status: Self::FORBIDDEN, reason: "rpent answers only as 127.0.0.1 or localhost." };
    pub const WRONG_ORIGIN: Self = Self { status: Self::FORBIDDEN, reason: "rpent answers only its own page." };
    pub const WRONG_TOKEN: Self = Self {
        status: Self::FORBIDDEN,
        reason: "Open the whole address that `rpent serve` printed, with its last slash. It is new each time.",
    };
    pub const NOT_FOUND: Self = Self { status: "404 Not Found", reason: "There is no such file." };
    const NOT_GET: Self = Self { status: "405 Method Not Allowed", reason: "rpent takes only GET." };
    const MALFORMED: Self = Self { status: "400 Bad Request", reason: "The request is malformed or unfinished." };
    const TOO_LONG: Self = Self { status: "431 Request Header Fields Too Large", reason: "The request is too long." };

    pub fn send(&self, stream: &TcpStream) -> io::Result<()> {
        respond(stream, self.status, "text/plain; charset=utf-8", &format!("{}\n", self.reason))
    }
}

impl Request {
    pub fn read(mut stream: &TcpStream) -> Result<Self, Refusal> {
        let deadline = Instant::now() + TIME_LIMIT;
        let mut head = vec![0; MOST_HEAD_BYTES];
        let mut len = 0;
        while len < head.len() {
            let time_left = deadline.saturating_duration_since(Instant::now());
            let read = stream.set_read_timeout(Some(time_left)).and_then(|()| stream.read(&mut head[len..]));
            len += read.ok().filter(|&count| count > 0).ok_or(Refusal::MALFORMED)?;
            if let Some(request) = Self::parse(&head[..len])? {
                return Ok(request);
            }
        }
        Err(Refusal::TOO_LONG)
    }

    /// `None` if there is more to come.
    fn parse(head: &[u8]) -> Result<Option<Self>, Refusal> {
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        if request.parse(head).map_err(|_| Refusal::MALFORMED)?.is_partial() {
            return Ok(None);
        }
        if request.method != Some("GET") {
            return Err(Refusal::NOT_GET);
        }
        let owned =
            |header: &httparse::Header| (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into());
        let headers = request.headers.iter().map(owned).collect();
        Ok(Some(Self { target: request.path.unwrap_or_default().into(), headers }))
    }

    pub fn has_header(&self, name: &str) -> bool {
        self.headers.iter().any(|(known, _)| known == name)
    }

    /// One that is given twice has no value.
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut values = self.headers.iter().filter(|(known, _)| known == name).map(|(_, value)| value.as_str());
        values.next().filter(|_| values.next().is_none())
    }

    /// Every browser names the origin of a WebSocket.
    pub fn socket_key(&self) -> Result<&str, Refusal> {
        self.header("origin").ok_or(Refusal::WRONG_ORIGIN)?;
        self.header("sec-websocket-key").ok_or(Refusal::MALFORMED)
    }
}

fn respond(mut stream: &TcpStream, status: &str, media_type: &str, body: &str) -> io::Result<()> {
    stream.set_write_timeout(Some(TIME_LIMIT))?;
    let headers = format!("{COMMON_HEADERS}Content-Type: {media_type}\r\nContent-Length: {}\r\n", body.len());
    stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n{body}").as_bytes())
}

pub fn send_file(stream: &TcpStream, file: &File) -> io::Result<()> {
    respond(stream, "200 OK", file.media_type, file.text)
}

pub fn upgrade(mut stream: TcpStream, key: &str) -> io::Result<TcpStream> {
    stream.set_read_timeout(None)?;
    stream.set_write_timeout(Some(TIME_LIMIT))?;
    let accept = tungstenite::handshake::derive_accept_key(key.as_bytes());
    let headers = format!("Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: {accept}\r\n");
    stream.write_all(format!("HTTP/1.1 101 Switching Protocols\r\n{headers}\r\n").as_bytes())?;
    Ok(stream)
}
