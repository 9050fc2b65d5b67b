//! The words that threads share in the quadtree's tables. `tests/interleavings.rs` puts loom's in their place.

pub use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};
