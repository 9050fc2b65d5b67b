//! Golly's macrocell format: a quadtree, one node to a line.
//!
//! The lowest lines are pictures of 8×8 cells or, under a rule with states, nodes of level 1 that list four.

mod nodes;
mod read;
mod write;

pub use read::read;
pub use write::write;

/// The level of the pictures, which is also that of a leaf of states.
const PICTURE_LEVEL: u32 = 3;
/// Gives the board that a pattern was before it lost its edges. Golly passes over the line.
const BOARD_TAG: &str = "#BOARD";
