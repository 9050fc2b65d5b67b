//! A bit for each pixel that has a live cell, in time that follows the pixels.

use foldhash::HashMap;
use num_bigint::BigInt;

use super::walk::{PlacedNode, quarters, touches};
use super::{Id, LEAF_LEVEL, Tree};
use crate::geometry::{Patch, halved};

/// A *block* is 8×8 pixels in a word, with a byte for each row.
const BLOCK_LEVEL: u32 = 3;
const BLOCK_SIDE: usize = 1 << BLOCK_LEVEL;
/// Blocks are handed over in squares of 64×64 pixels.
const SQUARE_LEVEL: u32 = 6;
const SQUARE_SIDE: usize = 1 << SQUARE_LEVEL;

type Square = [u64; SQUARE_SIDE];

impl Tree {
    /// With smaller pixels than this, a leaf is more than a block, and [`scan`](Self::scan) is as quick.
    pub const LEAST_SHRINKING: u32 = LEAF_LEVEL - BLOCK_LEVEL;

    /// Gives `sink` patches of pixels, which are squares of side 2^`zoom`. Pixel (0, 0) is the node that holds the
    /// cell (`x`, `y`). They cover a picture of this `size`, and may reach past it.
    pub fn shrink(&self, x: &BigInt, y: &BigInt, zoom: u32, size: (i64, i64), sink: &mut dyn FnMut(Patch)) {
        debug_assert!(zoom >= Self::LEAST_SHRINKING);
        let side = (size.0.max(size.1) as u64).max(SQUARE_SIDE as u64);
        let (nodes, level) = self.cover(&(x >> zoom), &((y - 1) >> zoom), side, zoom);
        let mut shrinker =
            Shrinker { tree: self, zoom, size, sink, blocks: HashMap::default(), squares: HashMap::default() };
        nodes.into_iter().for_each(|node| shrinker.walk(node, level));
    }
}

struct Shrinker<'a> {
    tree: &'a Tree,
    zoom: u32,
    size: (i64, i64),
    sink: &'a mut dyn FnMut(Patch),
    blocks: HashMap<Id, u64>,
    squares: HashMap<Id, Box<Square>>,
}

impl Shrinker<'_> {
    fn walk(&mut self, node: PlacedNode, level: u32) {
        let (x, y, id) = node;
        if !touches(node, level.saturating_sub(self.zoom), self.size) {
            return;
        }
        if level > self.zoom + SQUARE_LEVEL {
            let half = 1 << (level - 1 - self.zoom);
            for quarter in quarters(&self.tree.store, node, half) {
                self.walk(quarter, level - 1);
            }
            return;
        }
        if !self.squares.contains_key(&id) {
            let mut square = Box::new([0; SQUARE_SIDE]);
            self.fill(&mut square[..], 0, id, level);
            self.squares.insert(id, square);
        }
        (self.sink)(Patch { x, y, rows: &self.squares[&id][..] });
    }

    /// Draws a node at the top of `rows`, from this column.
    fn fill(&mut self, rows: &mut [u64], column: usize, id: Id, level: u32) {
        if id == Id::EMPTY {
            return;
        }
        if level > self.zoom + BLOCK_LEVEL {
            let half = 1 << (level - 1 - self.zoom);
            for (quarter, child) in self.tree.store.children(id).into_iter().enumerate() {
                self.fill(&mut rows[quarter / 2 * half..], column + quarter % 2 * half, child, level - 1);
            }
            return;
        }
        let block = match self.blocks.get(&id) {
            Some(&known) => known,
            None => {
                let block = self.block(id, level);
                self.blocks.insert(id, block);
                block
            }
        };
        rows.iter_mut().zip(block.to_le_bytes()).for_each(|(row, byte)| *row |= u64::from(byte) << column);
    }

    /// A block with a node at its top left.
    fn block(&self, id: Id, level: u32) -> u64 {
        if id == Id::EMPTY || level <= self.zoom {
            return (id != Id::EMPTY).into();
        }
        if level == LEAF_LEVEL {
            return self.block_of_leaf(id);
        }
        let half = 1 << (level - 1 - self.zoom);
        let children = self.tree.store.children(id).into_iter().enumerate();
        children.fold(0, |block, (quarter, child)| {
            block | self.block(child, level - 1) << ((quarter % 2 + quarter / 2 * BLOCK_SIDE) * half)
        })
    }

    fn block_of_leaf(&self, id: Id) -> u64 {
        let mut block = 0;
        for (y, rows) in self.tree.store.leaf(id).0.chunks(1 << self.zoom).enumerate() {
            let used = rows.iter().fold(0, |used, row| used | row);
            block |= (0..self.zoom).fold(used.into(), |bits, _| halved(bits)) << (y * BLOCK_SIDE);
        }
        block
    }
}
