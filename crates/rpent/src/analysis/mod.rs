//! What a pattern is and what becomes of it.
//!
//! A regular population only suggests an answer. Each answer is then proved, by taking the pattern
//! apart into pieces that repeat alone and showing that they never meet.

// Each module imports only from the groups above it.
mod fate;
mod motion;
mod names;
mod panels;
mod partition;
mod saturate;
mod shift;
mod soup;
mod speed;
mod trend;
mod unroll;

mod boxes;
mod shape;

mod cycle;
mod runner;

mod lab;

#[cfg(feature = "render")]
mod focus;
mod objects;
mod settle;

mod growth;
mod split;

mod grower;

mod census;
mod explain;
mod identify;
mod watcher;

mod apgcode;
mod check;
mod find;

pub use apgcode::{apgcode_of, contradicts_prefix};
#[cfg(feature = "render")]
pub(crate) use census::Row;
pub use census::{Census, CensusReport, GrowerSighting, Sighting};
pub use check::{Difference, Mistake, Verdict, WrongCell};
pub use explain::Explanation;
pub use find::{Match, Matches};
#[cfg(feature = "render")]
pub use focus::Focus;
pub use grower::Grower;
pub use identify::{GrowthEstimate, Identity, Object, Source};
pub use names::{common_name, named_objects};
pub use soup::{Seed, Soup, Symmetry};
pub use split::{Component, Components};
pub use watcher::Watcher;
