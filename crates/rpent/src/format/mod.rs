//! From bytes to a pattern and back.
//!
//! `input` turns bytes into lines, `recognise` finds the pattern among them, and the file for its
//! format reads it. `left_out` looks at the rest.

// Each module imports only from the groups above it.
mod marks;
mod tokens;

mod line;

mod input;
mod left_out;

mod embedded;
mod rule_search;

mod rule_choice;

mod draft;

mod rows;
mod runs;

pub mod apgcode;
mod csv;
mod json;
mod lif;
mod mcell;
mod npy;
mod picture;
mod pnm;
mod rle;

mod macrocell;
mod recognise;

#[cfg(feature = "files")]
mod inline;
mod read;
mod write;

#[cfg(feature = "files")]
pub use inline::is_inline;
pub use read::{ReadConfig, read};
pub use rule_choice::Forced;
pub use write::{Plan, Purpose};
