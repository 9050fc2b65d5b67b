//! Reading and changing single cells and leaves.

use super::node::diagonal;
use super::{Id, LEAF_LEVEL, LEAF_SIDE, Leaf, Quad, Tree};
use crate::error::Result;
use crate::geometry::Patch;

/// A cell's row in its leaf, and its bit in that.
fn row_and_bit(x: i64, y: i64) -> (usize, usize) {
    (y.wrapping_sub(1) as usize % LEAF_SIDE, x as usize % LEAF_SIDE)
}

impl Tree {
    /// The leaf that holds a cell, with the nodes and quarters on the way down to it.
    fn path(&self, x: i64, y: i64) -> Option<(Vec<(Quad, usize)>, Id)> {
        let [x, y] = [i128::from(x), i128::from(y) - 1].map(|at| at << self.store.grain.cell_level());
        let bit = |at: i128, position: u32| (at >> position.min(127)) as usize & 1;
        if [x, y].iter().any(|&at| !matches!(at >> (self.level - 1).min(127), -1 | 0)) {
            return None;
        }
        let mut id = self.root;
        let mut path = Vec::new();
        for level in (LEAF_LEVEL..self.level).rev() {
            let quarter = bit(x, level) + 2 * bit(y, level);
            // At the root the bit is the sign, and negative means west or north.
            let quarter = if level + 1 == self.level { diagonal(quarter) } else { quarter };
            path.push((self.store.children(id), quarter));
            id = self.store.children(id)[quarter];
        }
        Some((path, id))
    }

    pub fn get(&self, x: i64, y: i64) -> bool {
        let (row, bit) = row_and_bit(x, y);
        self.path(x, y).is_some_and(|(_, id)| self.store.stored_leaf(id).row(row) >> bit & 1 == 1)
    }

    /// The leaf that holds a cell.
    pub(super) fn leaf_at(&self, x: i64, y: i64) -> Leaf {
        self.path(x, y).map_or(Leaf::EMPTY, |(_, id)| self.store.leaf(id))
    }

    pub fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        let (row, bit) = row_and_bit(x, y);
        self.change_leaf(x, y, |leaf| leaf.0[row] = leaf.0[row] & !(1 << bit) | u32::from(alive) << bit)
    }

    /// Toggles the cells that are live in these patches. If it fails, the cells are as they were.
    pub fn toggle(&mut self, patches: &[Patch]) -> Result<()> {
        const SIDE: i64 = LEAF_SIDE as i64;
        self.all_or_nothing(|tree| {
            patches.iter().try_for_each(|&patch| {
                Patch { y: patch.y - 1, ..patch }.cut(SIDE, |(column, row), first, rows| {
                    let toggle = |leaf: &mut Leaf| {
                        leaf.0[first..].iter_mut().zip(rows).for_each(|(row, bits)| *row ^= bits as u32)
                    };
                    tree.change_leaf(column * SIDE, row * SIDE + 1, toggle)
                })
            })
        })
    }

    pub(super) fn all_or_nothing(&mut self, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let root = self.root;
        let level = self.level;
        change(self).inspect_err(|_| {
            self.root = root;
            self.level = level;
        })
    }

    /// Replaces the leaf that holds a cell.
    pub(super) fn change_leaf(&mut self, x: i64, y: i64, change: impl FnOnce(&mut Leaf)) -> Result<()> {
        let (path, id) = loop {
            match self.path(x, y) {
                Some(found) => break found,
                None => self.expand()?,
            }
        };
        let mut leaf = self.store.leaf(id);
        change(&mut leaf);
        let mut id = self.store.add_leaf(&leaf)?;
        for (mut children, quarter) in path.into_iter().rev() {
            children[quarter] = id;
            id = self.store.join(children)?;
        }
        self.root = id;
        Ok(())
    }
}
