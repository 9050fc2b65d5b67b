//! The server behind `rpent serve`. It gives out the page's files, and joins one page at a time to the studio.

mod guard;
mod http;
mod socket;

use std::io;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use rpent_studio::Studio;

use crate::failure::{BAD_INPUT, Failure, Outcome};
use crate::studio_thread::StudioThread;
use guard::Guard;
use http::{Refusal, Request};
use socket::Seat;

/// A browser keeps work for each port, so the same one is tried each time. It is named for B3/S23.
const USUAL_PORT: u16 = 3230;
const ANY_FREE_PORT: u16 = 0;
/// A browser needs about a dozen.
const MOST_CONNECTIONS: usize = 64;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);
const SOCKET_PATH: &str = "socket";

pub struct Server {
    listener: TcpListener,
    guard: Guard,
}

/// What every connection shares.
struct Site {
    guard: Guard,
    seat: Seat,
}

impl Server {
    pub fn bind(port: Option<u16>) -> Outcome<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            Some(port) => {
                bind(port).map_err(|error| Failure::new(BAD_INPUT, format!("cannot use port {port}: {error}")))?
            }
            None => bind(USUAL_PORT).or_else(|_| bind(ANY_FREE_PORT))?,
        };
        let guard = Guard::new(listener.local_addr()?.port())?;
        Ok(Self { listener, guard })
    }

    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Serves on other threads until the process ends. What it gives says whether the studio is still there.
    pub fn spawn(self, studio: Studio) -> io::Result<impl Fn() -> bool + use<>> {
        let studio = StudioThread::spawn(studio)?;
        let site = Arc::new(Site { guard: self.guard, seat: Seat::new(studio.clone()) });
        std::thread::Builder::new().spawn(move || accept_all(&self.listener, &site))?;
        Ok(move || studio.is_alive())
    }
}

fn accept_all(listener: &TcpListener, site: &Arc<Site>) {
    for stream in listener.incoming() {
        match stream {
            // Each connection's thread holds the site.
            Ok(_) if Arc::strong_count(site) > MOST_CONNECTIONS => {}
            Ok(stream) => {
                let site = Arc::clone(site);
                // A connection that fails concerns only whoever made it.
                _ = std::thread::Builder::new().spawn(move || site.serve(stream));
            }
            Err(_) => std::thread::sleep(PAUSE_AFTER_FAILURE),
        }
    }
}

impl Site {
    fn serve(&self, stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let request = match Request::read(&stream) {
            Ok(request) => request,
            Err(refusal) => return refusal.send(&stream),
        };
        match self.guard.admit(&request) {
            Err(refusal) => refusal.send(&stream),
            Ok(SOCKET_PATH) => match request.socket_key() {
                Ok(key) => self.seat.take(http::upgrade(stream, key)?),
                Err(refusal) => refusal.send(&stream),
            },
            Ok(path) => match rpent_web::file(path) {
                Some(file) => http::send_file(&stream, &file),
                None => Refusal::NOT_FOUND.send(&stream),
            },
        }
    }
}
