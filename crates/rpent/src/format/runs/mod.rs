//! Run-length encoded cells, as RLE and MCell files hold them.

mod decoder;
mod encoder;
mod stretch;

pub use decoder::Decoder;
pub use encoder::encode;

/// The capitals from `A` are this many states. Each letter in front of one adds as many again.
const CAPITALS: u8 = 24;
/// In RLE, the first such letter.
pub const FIRST_PREFIX: u8 = b'p';
