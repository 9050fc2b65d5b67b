//! A line of JSON, and then any bytes. Requests, replies and saved states all have this shape.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::fault::{Fault, Result};

/// The longest message that a page may send, and so the largest file that it can open.
pub const MOST_MESSAGE_BYTES: usize = 64 << 20;

pub fn join(head: &impl Serialize, body: &[u8]) -> Vec<u8> {
    let mut message = serde_json::to_vec(head).expect("every head is plain data");
    message.push(b'\n');
    message.extend_from_slice(body);
    message
}

/// An error calls the message `what`.
pub fn split<'a, T: DeserializeOwned>(message: &'a [u8], what: &str) -> Result<(T, &'a [u8])> {
    if message.len() > MOST_MESSAGE_BYTES {
        return Err(Fault::new(format!("{what} is over {} MiB", MOST_MESSAGE_BYTES >> 20)));
    }
    let mut parts = message.splitn(2, |&byte| byte == b'\n');
    let head = serde_json::from_slice(parts.next().unwrap_or_default());
    let head = head.map_err(|error| Fault::new(format!("{what} is damaged: {error}")))?;
    Ok((head, parts.next().unwrap_or_default()))
}
