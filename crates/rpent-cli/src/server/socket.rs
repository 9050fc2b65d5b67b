//! A page's WebSocket. A binary message is a request for the studio, and any text interrupts those before it.

use std::io;
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use rpent_studio::MOST_MESSAGE_BYTES;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use crate::studio_thread::StudioThread;

/// Nothing more is read while this many requests wait, which bounds their memory. The page keeps to fewer.
const MOST_WAITING: usize = 8;
/// The page knows by this that it should not connect again.
const REPLACED: CloseCode = CloseCode::Library(4000);

/// The one place at the studio. The latest page to connect has it.
pub struct Seat {
    studio: Mutex<StudioThread>,
    occupant: Mutex<Option<Arc<Writer>>>,
}

struct Writer(Mutex<WebSocket<TcpStream>>);

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Writer {
    /// A connection that cannot take a message is ended, so that its page finds out.
    fn send(&self, message: Message) {
        let mut socket = locked(&self.0);
        let is_last = message.is_close();
        if socket.send(message).is_err() || is_last {
            _ = socket.get_ref().shutdown(Shutdown::Both);
        }
    }

    fn close(&self, code: CloseCode) {
        self.send(Message::Close(Some(CloseFrame { code, reason: "".into() })));
    }
}

impl Seat {
    pub fn new(studio: StudioThread) -> Self {
        Self { studio: Mutex::new(studio), occupant: Mutex::new(None) }
    }

    /// Passes on a page's requests until it goes, or another comes.
    pub fn take(&self, stream: TcpStream) -> io::Result<()> {
        let limit = Some(MOST_MESSAGE_BYTES);
        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
        let writer = Arc::new(Writer(Mutex::new(WebSocket::from_raw_socket(stream.try_clone()?, Role::Server, None))));
        let mut reader = WebSocket::from_raw_socket(stream, Role::Server, Some(config));
        if let Some(earlier) = locked(&self.occupant).replace(Arc::clone(&writer)) {
            earlier.close(REPLACED);
        }
        // Nobody is waiting any more for what the last page asked.
        locked(&self.studio).interrupt();
        // A semaphore: each request takes a ticket, and gives it back once it is answered.
        let (give_back, tickets) = mpsc::channel();
        for _ in 0..MOST_WAITING {
            _ = give_back.send(());
        }
        let code = loop {
            match reader.read() {
                Ok(Message::Binary(request)) => {
                    _ = tickets.recv();
                    let give_back = give_back.clone();
                    let writer = Arc::clone(&writer);
                    locked(&self.studio).send(move |studio, host| {
                        writer.send(Message::binary(studio.answer(&request, host)));
                        _ = give_back.send(());
                    });
                }
                Ok(Message::Text(_)) => locked(&self.studio).interrupt(),
                Ok(_) => {}
                Err(tungstenite::Error::Capacity(_)) => break CloseCode::Size,
                Err(_) => break CloseCode::Normal,
            }
        };
        writer.close(code);
        Ok(())
    }
}
