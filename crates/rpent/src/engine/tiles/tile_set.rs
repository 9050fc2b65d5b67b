//! A set of tiles, by their numbers.

use crate::geometry::ones;

/// A bit for each tile, so that they come out in the order of their memory.
#[derive(Default)]
pub struct TileSet(Vec<u64>);

impl TileSet {
    #[inline]
    pub fn contains(&self, tile: usize) -> bool {
        self.0.get(tile / 64).is_some_and(|word| word >> (tile % 64) & 1 == 1)
    }

    #[inline]
    pub fn insert(&mut self, tile: usize) {
        if tile / 64 >= self.0.len() {
            self.0.resize(tile / 64 + 1, 0);
        }
        self.0[tile / 64] |= 1 << (tile % 64);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The words that going through the set must read.
    pub fn words(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn append_to(&self, tiles: &mut Vec<u32>) {
        for (first, &word) in (0..).step_by(64).zip(&self.0) {
            tiles.extend(ones(word).map(|bit| first + bit));
        }
    }
}
