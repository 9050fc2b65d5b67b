//! The guards of `rpent serve`. The browser tests in `web/tests` do its real jobs.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use tungstenite::client::IntoClientRequest;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::{Message, WebSocket};

use crate::shell::{EXPLOSIVE, Shell};

struct Server {
    child: Child,
    host: String,
    token: String,
    shell: Shell,
}

impl Server {
    fn start(script: &str) -> Self {
        let shell = Shell::new();
        let mut command = shell.command(&format!("{script} --no-open --port 0"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let ["http:", "", host, token, ""] = address.split('/').collect::<Vec<_>>()[..] else { panic!("{address}") };
        Self { child, host: host.into(), token: token.into(), shell }
    }

    fn send(&self, request: &str) -> String {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    /// In `headers`, HOST stands for the right one.
    fn status(&self, path: &str, headers: &str) -> String {
        let request = format!("GET {path} HTTP/1.1\r\n{headers}\r\n\r\n");
        self.send(&request.replace("HOST", &self.host).replace("TOKEN", &self.token))[9..12].into()
    }

    fn socket(&self) -> WebSocket<TcpStream> {
        let mut request = format!("ws://{}/{}/socket", self.host, self.token).into_client_request().unwrap();
        request.headers_mut().insert("Origin", format!("http://{}", self.host).parse().unwrap());
        tungstenite::client(request, TcpStream::connect(&self.host).unwrap()).unwrap().0
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn reply(socket: &mut WebSocket<TcpStream>) -> String {
    String::from_utf8_lossy(&socket.read().unwrap().into_data()).into()
}

fn ask(socket: &mut WebSocket<TcpStream>, request: &str) -> String {
    socket.send(Message::binary(request.as_bytes().to_vec())).unwrap();
    reply(socket)
}

fn close_code(socket: &mut WebSocket<TcpStream>) -> CloseCode {
    let Ok(Message::Close(Some(frame))) = socket.read() else { panic!("it was not closed") };
    frame.code
}

#[test]
fn only_the_right_token_host_and_origin_are_served() {
    let server = Server::start("exec rpent serve");
    let other = Server::start("exec rpent serve");
    assert!(server.host.starts_with("127.0.0.1:") && server.token.len() == 32 && server.token != other.token);
    let port = &server.host["127.0.0.1:".len()..];
    let socket = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
    let cases: &[(&str, &str, &str)] = &[
        ("/TOKEN/", "Host: HOST", "200"),
        ("/TOKEN/main.js?v=1", "Host: HOST\r\nOrigin: http://HOST", "200"),
        ("/TOKEN/", &format!("Host: localhost:{port}"), "200"),
        ("/", "Host: HOST", "403"),
        ("/main.js", "Host: HOST", "403"),
        ("//", "Host: HOST", "403"),
        (&format!("/{}/", other.token), "Host: HOST", "403"),
        (&format!("/{}/", &server.token[..31]), "Host: HOST", "403"),
        ("/TOKEN/", "Accept: */*", "403"),
        ("/TOKEN/", &format!("Host: example.test:{port}"), "403"),
        ("/TOKEN/", &format!("Host: {}", other.host), "403"),
        ("/TOKEN/", "Host: HOST\r\nHost: example.test", "403"),
        ("/TOKEN/", "Host: HOST\r\nOrigin: http://example.test", "403"),
        ("/TOKEN/socket", &format!("Host: HOST\r\n{socket}"), "403"),
        ("/TOKEN/socket", &format!("Host: HOST\r\nOrigin: null\r\n{socket}"), "403"),
        ("/TOKEN/socket", &format!("Host: HOST\r\nOrigin: http://{}\r\n{socket}", other.host), "403"),
        ("/socket", &format!("Host: HOST\r\nOrigin: http://HOST\r\n{socket}"), "403"),
        ("/TOKEN/socket", "Host: HOST\r\nOrigin: http://HOST", "400"),
    ];
    for (path, headers, status) in cases {
        assert_eq!(server.status(path, headers), *status, "{path} {headers}");
    }
    assert!(server.send("POST / HTTP/1.1\r\n\r\n").starts_with("HTTP/1.1 405"));
    assert!(server.send("\u{1}\r\n\r\n").starts_with("HTTP/1.1 400"));
}

#[cfg(target_os = "linux")]
#[test]
fn it_listens_on_the_loopback_address_alone() {
    let server = Server::start("exec rpent serve");
    let port: u16 = server.host.split_once(':').unwrap().1.parse().unwrap();
    let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
    assert!(sockets.contains(&format!(" 0100007F:{port:04X} 00000000:0000 0A")), "{sockets}");
    server.shell.fails(&format!("rpent serve --no-open --port {port}"), 1, "cannot use port");
}

#[test]
fn the_page_can_name_no_file() {
    let rule = "@RULE Hidden\\n@TABLE\\nn_states:2\\nneighborhood:oneDimensional\\nsymmetries:none\\n0101\\n";
    let files = format!("mkdir rules; echo '3o!' > private.rle; printf '{rule}' > Hidden.rule");
    let server = Server::start(&format!("{files}; exec rpent serve --blank --rules rules"));
    for path in ["private.rle", "../private.rle", "%2e%2e/private.rle", "panels/../main.js", "panels"] {
        assert_eq!(server.status(&format!("/TOKEN/{path}"), "Host: HOST"), "404", "{path}");
    }
    let socket = &mut server.socket();
    let file = server.shell.path("private.rle");
    for request in [
        "{\"ask\":\"open\",\"keepsStates\":false}\nprivate.rle",
        &format!("{{\"ask\":\"paste\"}}\n{}", file.display()),
        r#"{"ask":"obey","command":{"do":"gallery","name":"private.rle"}}"#,
        r#"{"ask":"obey","command":{"do":"rule","rule":"../Hidden"}}"#,
        r#"{"ask":"lesson","board":"private.rle","edges":"dead"}"#,
        r#"{"ask":"export","format":"out.rle"}"#,
    ] {
        assert!(ask(socket, request).starts_with("{\"fault\":"), "{request}");
    }
    assert!(ask(socket, r#"{"ask":"look"}"#).contains(r#""population":"0""#));
}

#[test]
fn every_message_is_bounded() {
    let server = Server::start("exec rpent serve glider");
    let start = "GET / HTTP/1.1\r\nCookie: ";
    assert!(server.send(&format!("{start}{}", "a".repeat((64 << 10) - start.len()))).starts_with("HTTP/1.1 431"));

    // The head of a masked binary frame is enough: the server does not wait for what it would refuse.
    let socket = &mut server.socket();
    let head = [&[0x82, 0xff][..], &((64u64 << 20) + 1).to_be_bytes(), &[0; 4]].concat();
    socket.get_mut().write_all(&head).unwrap();
    assert_eq!(close_code(socket), CloseCode::Size);

    let socket = &mut server.socket();
    assert!(ask(socket, "\u{0}[").contains("the request is damaged"));
    ask(socket, r#"{"ask":"start"}"#);
    ask(socket, r#"{"ask":"obey","command":{"do":"resize","width":4000000000,"height":1,"isCoarse":false}}"#);
    let frame = ask(socket, r#"{"ask":"look"}"#);
    assert!(frame.contains(r#""population":"5""#) && frame.len() < 10_000, "{}", frame.len());
}

#[test]
fn slow_work_is_interrupted_by_the_page_or_by_its_successor() {
    let server = Server::start(&format!("{EXPLOSIVE}; exec rpent serve wild.rle --max-memory 1G"));
    let endless = Message::binary(&br#"{"ask":"export","format":"gif","frames":100000}"#[..]);
    let first = &mut server.socket();
    ask(first, r#"{"ask":"start"}"#);
    first.send(endless.clone()).unwrap();
    first.send(Message::text("interrupt")).unwrap();
    assert!(reply(first).contains(r#""isInterruption":true"#));
    assert!(ask(first, r#"{"ask":"look"}"#).contains("B2/S"));

    first.send(endless).unwrap();
    let second = &mut server.socket();
    assert!(ask(second, r#"{"ask":"look"}"#).contains("B2/S"));
    assert_eq!(close_code(first), CloseCode::Library(4000));
}

#[test]
fn bad_arguments_end_it_before_it_serves() {
    let shell = Shell::new();
    shell.fails("rpent serve --no-open --port 0 --rule HighLife", 2, "need an INPUT, or --blank");
    shell.fails("rpent serve --no-open --port 0 glider --blank", 2, "cannot be used with");
    shell.fails("rpent serve --no-open --port 0 glidr", 1, "did you mean 'glider'");
}
