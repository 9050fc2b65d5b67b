//! The one quadtree: every pattern's cells, and what HashLife steps.

mod builder;
mod collect;
mod measure;
mod store;
mod table;
mod walk;

use foldhash::HashMap;
use num_bigint::BigInt;
use num_traits::Signed;

pub use builder::Builder;
pub use measure::LeafCount;
pub use store::{Id, LEAF_LEVEL, LEAF_SIDE, Leaf, Quad, Store};
pub use table::{Full, Item};

use crate::error::{Error, Result};
use crate::geometry::Patch;
use crate::limits;
use crate::options::Options;
use crate::topology::Topology;

/// A square of side 2^`level` with every live cell in it.
///
/// Its centre is where a macrocell file has it: the south-east quarter starts at (0, 1). Inside
/// this module, "tree coordinates" are (x, y - 1), in which every node is aligned to its side.
#[derive(Clone)]
pub struct Tree {
    pub store: Store,
    pub root: Id,
    /// Always above that of a leaf.
    pub level: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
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

impl Tree {
    pub fn empty(limit: usize) -> Self {
        Self { store: Store::new(limit), root: Id::EMPTY, level: LEAF_LEVEL + 1 }
    }

    /// A copy, or an error where cloning might abort for want of memory.
    pub fn try_clone(&self) -> Result<Self> {
        drop(crate::memory::allocate::<u8>(self.store.bytes())?);
        Ok(self.clone())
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
            return Err(Error::too_large(format!("a pattern may be at most 2^{} cells wide", limits::TREE_LEVELS - 4)));
        }
        let mut quarters = self.store.children(self.root);
        for (i, quarter) in quarters.iter_mut().enumerate() {
            *quarter =
                self.store.join(std::array::from_fn(|j| if j == store::diagonal(i) { *quarter } else { Id::EMPTY }))?;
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

    /// The same cells in a store of their own, without garbage or futures.
    pub fn compact(&self, limit: usize) -> Result<Self> {
        let mut copy = Self { level: self.level, ..Self::empty(limit) };
        copy.root = copy.store.import(&self.store, self.root, &mut HashMap::default())?;
        copy.trim()?;
        Ok(copy)
    }

    /// The same cells, moved. Every leaf is visited, shared or not.
    pub fn translated(&self, dx: &BigInt, dy: &BigInt) -> Result<Self> {
        let bounds = self.bounds().unwrap_or_default();
        // A snapshot has no limit of its own, but may share far more leaves than would fit.
        let limit = if self.store.limit == usize::MAX { Options::new().max_memory } else { self.store.limit };
        let mut builder = Builder::at(&(&bounds.x + dx), &(&bounds.y + dy), limit);
        builder.expect(self.leaf_count().placed)?;
        self.visit_relative(&bounds, &mut |patch| builder.add_patch(patch))?;
        builder.finish()
    }

    /// Whether both have the same live cells. Both must be trimmed.
    pub fn same_cells(&self, other: &Self) -> bool {
        let mut matched = HashMap::default();
        let mut pending = vec![(self.root, other.root)];
        while let Some((a, b)) = pending.pop() {
            let same = match matched.insert(a, b) {
                // Equal squares are one node, so a node has only one match.
                Some(earlier) => earlier == b,
                None if a == Id::EMPTY || b == Id::EMPTY => a == b,
                None if a.is_leaf() || b.is_leaf() => {
                    a.is_leaf() && b.is_leaf() && self.store.leaf(a) == other.store.leaf(b)
                }
                None => {
                    pending.extend(self.store.children(a).into_iter().zip(other.store.children(b)));
                    true
                }
            };
            if !same {
                return false;
            }
        }
        true
    }

    /// The leaf that holds a cell, with the nodes and quarters on the way down to it.
    fn path(&self, x: i64, y: i64) -> Option<(Vec<(Quad, usize)>, Id)> {
        let (x, y) = (i128::from(x), i128::from(y) - 1);
        let bit = |at: i128, position: u32| (at >> position.min(127)) as usize & 1;
        if [x, y].iter().any(|&at| !matches!(at >> (self.level - 1).min(127), -1 | 0)) {
            return None;
        }
        let mut id = self.root;
        let mut path = Vec::new();
        for level in (LEAF_LEVEL..self.level).rev() {
            // At the root the bit is the sign, and negative means west or north.
            let quarter = (bit(x, level) + 2 * bit(y, level)) ^ if level + 1 == self.level { 3 } else { 0 };
            path.push((self.store.children(id), quarter));
            id = self.store.children(id)[quarter];
        }
        Some((path, id))
    }

    pub fn get(&self, x: i64, y: i64) -> bool {
        self.path(x, y)
            .is_some_and(|(_, id)| self.store.leaf(id).0[y.wrapping_sub(1) as usize % LEAF_SIDE] >> (x & 31) & 1 == 1)
    }

    pub fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        self.change_leaf(x, y, |leaf| {
            let row = &mut leaf.0[y.wrapping_sub(1) as usize % LEAF_SIDE];
            *row = *row & !(1 << (x & 31)) | u32::from(alive) << (x & 31);
        })
    }

    /// Toggles the cells that are live in these patches. If it fails, the cells are as they were.
    pub fn toggle(&mut self, patches: &[Patch]) -> Result<()> {
        const SIDE: i64 = LEAF_SIDE as i64;
        let root = self.root;
        let level = self.level;
        let toggled = patches.iter().try_for_each(|&patch| {
            Patch { y: patch.y - 1, ..patch }.cut(SIDE, |(column, row), first, rows| {
                let toggle =
                    |leaf: &mut Leaf| leaf.0[first..].iter_mut().zip(rows).for_each(|(row, bits)| *row ^= bits as u32);
                self.change_leaf(column * SIDE, row * SIDE + 1, toggle)
            })
        });
        if toggled.is_err() {
            self.root = root;
            self.level = level;
        }
        toggled
    }

    /// Replaces the leaf that holds a cell.
    fn change_leaf(&mut self, x: i64, y: i64, change: impl FnOnce(&mut Leaf)) -> Result<()> {
        let (path, id) = loop {
            match self.path(x, y) {
                Some(found) => break found,
                None => self.expand()?,
            }
        };
        let mut leaf = *self.store.leaf(id);
        change(&mut leaf);
        let mut id = self.store.add_leaf(&leaf)?;
        for (mut children, quarter) in path.into_iter().rev() {
            children[quarter] = id;
            id = self.store.join(children)?;
        }
        self.root = id;
        Ok(())
    }

    /// Drops the cells that lie outside a grid.
    pub fn clip(&mut self, topology: &Topology) -> Result<()> {
        for (axis, range) in [(Axis::X, &topology.columns), (Axis::Y, &topology.rows)] {
            let Some(range) = range else { continue };
            for (edge, keep_far) in [(range.start, true), (range.end, false)] {
                let edge = self.half() + edge - axis.offset();
                if edge.is_negative() || edge.bits() > self.level.into() {
                    if edge.is_negative() != keep_far {
                        self.root = Id::EMPTY;
                    }
                } else {
                    let cut = Cut { axis, edge, keep_far };
                    self.root = cut.apply(&mut self.store, self.root, self.level, &mut HashMap::default())?;
                }
            }
        }
        self.trim()
    }
}

impl Store {
    fn import(&mut self, from: &Store, id: Id, copies: &mut HashMap<Id, Id>) -> Result<Id> {
        if id == Id::EMPTY {
            return Ok(id);
        }
        if let Some(&copy) = copies.get(&id) {
            return Ok(copy);
        }
        let copy = if id.is_leaf() {
            self.add_leaf(from.leaf(id))?
        } else {
            let mut children = from.children(id);
            for child in &mut children {
                *child = self.import(from, *child, copies)?;
            }
            self.join(children)?
        };
        crate::memory::reserve_entry(copies)?;
        copies.insert(id, copy);
        Ok(copy)
    }
}

/// A straight cut through a tree, `edge` cells from its top or left side.
struct Cut {
    axis: Axis,
    edge: BigInt,
    keep_far: bool,
}

impl Cut {
    /// The cut meets every node of one level at the same place, so results can be shared.
    fn apply(&self, store: &mut Store, id: Id, level: u32, done: &mut HashMap<Id, Id>) -> Result<Id> {
        if id == Id::EMPTY || done.contains_key(&id) {
            return Ok(done.get(&id).copied().unwrap_or(id));
        }
        let result = if id.is_leaf() {
            let edge = self.edge.iter_u32_digits().next().unwrap_or(0) % LEAF_SIDE as u32;
            let mut leaf = *store.leaf(id);
            for (y, row) in (0..).zip(&mut leaf.0) {
                let far = if self.axis == Axis::X { u32::MAX << edge } else { u32::from(y >= edge).wrapping_neg() };
                *row &= if self.keep_far { far } else { !far };
            }
            store.add_leaf(&leaf)?
        } else {
            let mut children = store.children(id);
            for (quarter, child) in children.iter_mut().enumerate() {
                if self.axis.is_far(quarter) == self.edge.bit(u64::from(level - 1)) {
                    *child = self.apply(store, *child, level - 1, done)?;
                } else if self.axis.is_far(quarter) != self.keep_far {
                    *child = Id::EMPTY;
                }
            }
            store.join(children)?
        };
        done.insert(id, result);
        Ok(result)
    }
}
