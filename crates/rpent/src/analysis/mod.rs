//! What a pattern is and what becomes of it.
//!
//! A regular population only suggests an answer. Each answer is then proved, by taking the pattern
//! apart into pieces that repeat alone and showing that they never meet.

// Each module imports only from the groups above it.
mod motion;
mod names;
mod partition;
mod soup;
mod trend;

mod boxes;
mod shape;

mod cycle;
mod runner;

mod lab;

mod objects;
mod settle;

mod growth;

mod census;
mod explain;
mod identify;
mod watcher;

mod apgcode;

pub use apgcode::{apgcode_of, contradicts_prefix};
pub use census::{Census, Sighting};
pub use identify::{Identity, Object, Source};
pub use names::common_name;
pub use soup::{Soup, Symmetry};
pub use watcher::Watcher;
