//! An exact and fast engine for Conway's Game of Life, and for every rule that Golly runs.
//!
//! | To | Use |
//! |---|---|
//! | step an array that you own, in place or into a copy | [`grid`] |
//! | read, write, compare or [identify](Pattern::identify) a pattern or a board | [`Pattern`] |
//! | move, turn, crop or combine patterns | [`Pattern::shift`] and the methods after it, [`Edit`] |
//! | see what is in a pattern, or what is wrong with an answer | [`Pattern::objects`], [`Pattern::find`], [`Pattern::check`] |
//! | edit cells and advance them, by one generation or by 10^30 | [`Universe`] |
//! | draw each frame of a game | [`Universe::draw`] |
//! | advance many small boards at once | [`Batch`] |
//! | search random soups | [`Soup`], [`Census`], `SoupSearch` |
//! | draw a PNG, an SVG or a GIF | `Picture` |
//! | limit, watch or cancel long work | [`Options`], [`Control`] |
//! | learn how it works | [`guide`] |
//!
//! ```
//! use rpent::{Format, Pattern, Universe};
//!
//! let acorn: Pattern = "bo$3bo$2o2b3o!".parse()?;
//! let mut universe = Universe::from_pattern(&acorn);
//! universe.advance(5206)?;
//! assert_eq!(universe.population(), 633u32.into());
//! println!("{}", universe.to_pattern()?.to_text(Format::Rle)?);
//! # Ok::<(), rpent::Error>(())
//! ```
//!
//! Nothing here prints, exits, or panics on its input.
//!
//! The features `files` (paths and atomic saving) and `render` (pictures) are on by default. The feature `gpu`,
//! which is not, adds [`Engine::Gpu`].

// Each module imports only from the groups above it.
#[cfg(test)]
mod reference;

#[cfg(test)]
mod testing;

mod atomic;
mod error;
mod hash;
mod limits;

mod format_name;
mod geometry;
mod memory;
mod number;

mod options;
mod recurrence;
mod topology;

mod control;
mod rule;

mod circuit;
mod quadtree;
mod workers;

mod kernel;

mod engine;
pub mod grid;

mod pattern;

mod builtin;
mod format;
mod universe;

mod analysis;

mod batch;

mod io;
#[cfg(feature = "files")]
mod output_file;
#[cfg(feature = "render")]
mod render;

#[cfg(feature = "files")]
mod census_file;
#[cfg(feature = "files")]
mod files;

#[cfg(feature = "files")]
mod soup_search;

#[doc = include_str!("../guide.md")]
pub mod guide {}

pub use analysis::{
    Census, CensusReport, Component, Components, Difference, Explanation, Grower, GrowerSighting, GrowthEstimate,
    Identity, Match, Matches, Mistake, Object, Seed, Sighting, Soup, Source, Symmetry, Verdict, Watcher, WrongCell,
    common_name,
};
pub use batch::{Batch, Lifespan};
pub use control::{CancelHandle, Control, Progress};
pub use engine::gpu::GpuAdapter;
pub use error::{Error, ErrorKind, Place, Result};
pub use format_name::Format;
pub use geometry::{Bounds, Orientation, Rect};
pub use io::Reader;
pub use num_bigint::{BigInt, BigUint};
pub use number::parse_count;
pub use options::{Engine, Options};
#[cfg(feature = "files")]
pub use output_file::{check_writable, is_stream, write_file};
pub use pattern::{Edit, Pattern};
#[cfg(feature = "render")]
pub use render::Picture;
pub use rule::Rule;
#[cfg(feature = "files")]
pub use soup_search::{SoupSearch, SoupSearchPlan};
pub use topology::Edges;
pub use universe::{Universe, Viewport};
