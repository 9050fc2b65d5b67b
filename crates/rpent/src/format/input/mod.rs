//! From bytes to lines, in four steps: `container`, `lines`, `markup` and `text`.

pub mod container;
mod lines;
mod markup;
mod text;

pub use text::{Piece, Span, Text};
