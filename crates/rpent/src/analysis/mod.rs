//! What a pattern is and what becomes of it.
//!
//! A regular population only suggests an answer. Each answer is then proved, by taking the pattern
//! apart into pieces that repeat alone and showing that they never meet.

mod boxes;
mod census;
mod explain;
mod growth;
mod identify;
mod identity;
mod lab;
mod motion;
mod names;
mod objects;
mod ranges;
mod settle;
mod shape;
mod soup;
mod tally;
mod trend;
mod watcher;

pub use census::{Census, Sighting};
pub use identity::{Identity, Object, Source};
pub use names::common_name;
pub use soup::{Soup, Symmetry};
pub use watcher::Watcher;
