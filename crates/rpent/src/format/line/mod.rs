//! What one line looks like, taken alone. Every function here expects it without blanks round it.

mod apgcode;
mod comment;
mod header;
mod picture;
mod rule;
mod table;
mod words;

pub use apgcode::*;
pub use comment::*;
pub use header::*;
pub use picture::*;
pub use rule::*;
pub use table::*;
pub use words::*;
