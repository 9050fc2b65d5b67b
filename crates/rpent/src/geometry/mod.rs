//! Rectangles, patches of bits or states, and the square's eight orientations.

mod bits;
mod orientation;
mod patch;
mod rect;
mod state_patch;

pub use bits::{bit_range, halved, ones};
pub use orientation::Orientation;
pub use patch::{Patch, Sink};
pub(crate) use rect::too_far;
pub use rect::{Bounds, Rect};
pub use state_patch::{StatePatch, StateSink, live_bits};

/// A cell's x and y, or the step from one cell to another.
pub type Point = (i64, i64);

/// The steps from a square to itself and the eight round it, in reading order.
pub const AROUND: [Point; 9] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
