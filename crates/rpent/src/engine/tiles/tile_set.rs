//! A set of tiles, by their numbers.

use crate::geometry::ones;

/// The words that are passed over at once where they are all empty.
const STRETCH: usize = 8;

/// A bit for each tile, so that they come out in the order of their memory.
#[derive(Default)]
pub struct TileSet(Vec<u64>);

impl TileSet {
    /// Lets the set hold any number below `tiles`.
    #[inline]
    pub fn make_room(&mut self, tiles: usize) {
        if 64 * self.0.len() < tiles {
            self.0.resize(tiles.div_ceil(64).next_multiple_of(STRETCH), 0);
        }
    }

    #[inline(always)]
    pub fn contains(&self, tile: usize) -> bool {
        self.0.get(tile / 64).is_some_and(|word| word >> (tile % 64) & 1 == 1)
    }

    #[inline(always)]
    pub fn insert_if(&mut self, tile: usize, condition: bool) {
        self.0[tile / 64] |= u64::from(condition) << (tile % 64);
    }

    pub fn insert(&mut self, tile: usize) {
        self.make_room(tile + 1);
        self.insert_if(tile, true);
    }

    #[inline(always)]
    pub fn remove(&mut self, tile: usize) {
        self.0[tile / 64] &= !(1 << (tile % 64));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The stretches that going through the set must read.
    pub fn stretches(&self) -> usize {
        self.0.len() / STRETCH
    }

    /// Moves every tile of `other` here.
    pub fn take_from(&mut self, other: &mut Self) {
        self.make_room(64 * other.0.len());
        self.0.iter_mut().zip(&mut other.0).for_each(|(own, word)| *own |= std::mem::take(word));
    }

    /// Moves every tile to the end of a list.
    #[inline]
    pub fn drain_into(&mut self, tiles: &mut Vec<u32>) {
        for (first, stretch) in (0..).step_by(64 * STRETCH).zip(self.0.as_chunks_mut::<STRETCH>().0) {
            let used = (0..).zip(&*stretch).fold(0, |used, (i, &word)| used | u64::from(word != 0) << i);
            for i in ones(used) {
                let word = std::mem::take(&mut stretch[i as usize % STRETCH]);
                tiles.extend(ones(word).map(|bit| first + 64 * i + bit));
            }
        }
    }
}
