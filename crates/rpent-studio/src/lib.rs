//! A viewer without a screen. Commands go in, and status and frames come out.
//!
//! `rpent view`, `rpent serve` and the static site all drive one [`Studio`]. It does no I/O, and owns no thread or
//! clock: a [`Host`] lends it the time. This crate is a part of those programs, and not an interface for others.

// Each module imports only from the groups above it.
mod capped_buffer;
mod fault;
mod host;
mod labels;
mod pace;
mod region;

mod camera;
mod clip;
mod gallery;
mod lesson;
mod message;
mod rules;
mod timeline;

mod command;
mod export;
mod frame;
mod saved;
mod status;
mod undo;

mod studio;

mod wire;

pub use camera::{Pixel, PixelBox};
pub use clip::Turn;
pub use command::Command;
pub use fault::{Fault, Result};
pub use frame::Frame;
pub use host::Host;
pub use message::MOST_MESSAGE_BYTES;
pub use status::Status;
pub use studio::{Opening, Studio};
