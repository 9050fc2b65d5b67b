//! The one quadtree: every pattern's cells, and what HashLife steps.

mod algebra;
mod builder;
mod cell;
mod collect;
mod copy;
mod density;
mod grain;
mod interner;
mod leaf;
mod measure;
mod node;
mod shape;
mod shared;
mod shrink;
mod states;
mod store;
#[cfg(test)]
mod tests;
mod walk;
mod writer;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

pub use algebra::Operation;
pub use builder::Builder;
pub use grain::{Grain, LeafStates, STATE_LEVEL, STATES_SIDE};
pub use interner::Full;
pub use leaf::{LEAF_LEVEL, LEAF_SIDE, Leaf, StoredLeaf};
pub use measure::LeafCount;
pub use node::{Id, Note, Quad};
pub use shape::ShapeFingerprint;
pub use shared::SharedStore;
pub use states::{StateTree, Trees, build_square, for_each_leaf};
pub use store::Store;
pub use writer::{Joins, Wanted, Writer};

use crate::error::{Error, Result};
use crate::limits;

/// A square of side 2^`level` with every live cell in it.
///
/// Its centre is where a macrocell file has it: the south-east quarter starts at (0, 1). Inside
/// this module, "tree coordinates" are (x, y - 1), in which every node is aligned to its side.
///
/// A clone shares the store, and so cannot be given to HashLife.
#[derive(Clone)]
pub struct Tree {
    pub store: SharedStore,
    pub root: Id,
    /// Always above that of a leaf.
    pub level: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Axis {
    X,
    Y,
}

impl Axis {
    /// Whether this quarter of a square is the further one along the axis.
    fn is_far(self, quarter: usize) -> bool {
        quarter & if self == Self::X { 1 } else { 2 } != 0
    }

    /// What to add to a tree coordinate to get the user's.
    fn offset(self) -> i64 {
        i64::from(self == Self::Y)
    }
}

/// How far a tree coordinate is into its leaf.
fn within_leaf(at: &BigInt) -> u32 {
    (at & BigInt::from(LEAF_SIDE - 1)).to_u32().expect("it is less than a leaf's side")
}

impl Tree {
    pub fn empty(limit: usize) -> Self {
        Self { store: SharedStore::new(limit), root: Id::EMPTY, level: LEAF_LEVEL + 1 }
    }

    fn trimmed(store: SharedStore, root: Id, level: u32) -> Result<Self> {
        let mut tree = Self { store, root, level };
        tree.trim()?;
        Ok(tree)
    }

    pub fn is_empty(&self) -> bool {
        self.root == Id::EMPTY
    }

    /// Half the side, which is the distance from the top-left corner to the centre.
    fn half(&self) -> BigInt {
        BigInt::from(1) << (self.level - 1)
    }

    /// Doubles the side, around the same centre.
    pub fn expand(&mut self) -> Result<()> {
        if self.level >= limits::TREE_LEVELS {
            return Err(Error::too_large(format!("a pattern may be at most 2^{} cells wide", limits::PATTERN_LEVELS)));
        }
        let mut quarters = self.store.children(self.root);
        for (i, quarter) in quarters.iter_mut().enumerate() {
            *quarter =
                self.store.join(std::array::from_fn(|j| if j == node::diagonal(i) { *quarter } else { Id::EMPTY }))?;
        }
        self.root = self.store.join(quarters)?;
        self.level += 1;
        Ok(())
    }

    /// Whether every live cell is in the central square of half the side.
    pub fn has_empty_border(&self) -> bool {
        self.level > LEAF_LEVEL + 1 && self.store.only_centre(self.store.children(self.root)).is_some()
    }

    /// Shrinks the side as far as it will go, which makes the root and the level canonical.
    pub fn trim(&mut self) -> Result<()> {
        while self.has_empty_border() {
            self.root = self.store.centre(self.store.children(self.root))?;
            self.level -= 1;
        }
        Ok(())
    }
}
