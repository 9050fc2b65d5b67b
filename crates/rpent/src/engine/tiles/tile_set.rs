//! A set of tiles, by their numbers.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::tile::TileQuad;

/// The tiles that are read at once, and those that are passed over at once where none is in the set.
const LINE: usize = 64;
const STRETCH: usize = 8 * LINE;
/// Reading a stretch takes about as long as going through this many quads.
const QUADS_PER_STRETCH: usize = 8;

/// A flag for each tile, so that they come out in the order of their memory.
///
/// A flag is a byte. With bits, each insertion would wait for that of its neighbour to be stored.
#[derive(Default)]
pub struct TileSet {
    flags: Vec<u8>,
    /// For each stretch, whether it may have a flag that is set.
    touched: Vec<bool>,
}

impl TileSet {
    /// Lets the set hold any number below `tiles`.
    #[inline]
    pub fn make_room(&mut self, tiles: usize) {
        if self.flags.len() < tiles {
            self.flags.resize(tiles.next_multiple_of(LINE), 0);
            self.touched.resize(tiles.div_ceil(STRETCH), false);
        }
    }

    #[inline(always)]
    pub fn contains(&self, tile: usize) -> bool {
        self.flags.get(tile).is_some_and(|&flag| flag != 0)
    }

    /// Makes ready for these tiles to be inserted. For many, that costs less than going through them.
    #[inline]
    pub fn announce(&mut self, quads: impl ExactSizeIterator<Item = TileQuad>) {
        if quads.len() > QUADS_PER_STRETCH * self.touched.len() {
            return self.touched.fill(true);
        }
        quads.flatten().for_each(|tile| self.touched[tile as usize / STRETCH] = true);
    }

    /// The tile must have been [announced](Self::announce).
    #[inline(always)]
    pub fn insert_if(&mut self, tile: usize, condition: bool) {
        debug_assert!(self.touched[tile / STRETCH]);
        self.flags[tile] |= u8::from(condition);
    }

    pub fn insert(&mut self, tile: usize) {
        self.make_room(tile + 1);
        self.touched[tile / STRETCH] = true;
        self.insert_if(tile, true);
    }

    #[inline(always)]
    pub fn remove(&mut self, tile: usize) {
        self.flags[tile] = 0;
    }

    pub fn clear(&mut self) {
        self.flags.clear();
        self.touched.clear();
    }

    /// The stretches that going through the set must consider.
    pub fn stretches(&self) -> usize {
        self.touched.len()
    }

    /// Moves every tile of `other` here.
    pub fn take_from(&mut self, other: &mut Self) {
        self.make_room(other.flags.len());
        other.drain_lines(|first, flags| {
            self.flags[first..].iter_mut().zip(flags).for_each(|(own, flag)| *own |= flag);
            self.touched[first / STRETCH] = true;
        });
    }

    /// Moves every tile to the end of a list.
    #[inline(always)]
    pub fn drain_into<S: Simd>(&mut self, simd: S, tiles: &mut Vec<u32>) {
        self.drain_lines(
            #[inline(always)]
            |first, flags| {
                let mut members = !u8x64::from_slice(simd, flags).simd_eq(0).to_bitmask();
                // A range has a known length, so the list is checked for room only once.
                tiles.extend((0..members.count_ones()).map(|_| {
                    let tile = first as u32 + members.trailing_zeros();
                    members &= members - 1;
                    tile
                }));
            },
        );
    }

    /// Empties the set, and gives `each` every line that may have had a tile, with the number of its first.
    #[inline(always)]
    fn drain_lines(&mut self, mut each: impl FnMut(usize, &[u8; LINE])) {
        for (stretch, (flags, touched)) in self.flags.chunks_mut(STRETCH).zip(&mut self.touched).enumerate() {
            if std::mem::take(touched) {
                for (line, flags) in flags.as_chunks_mut().0.iter_mut().enumerate() {
                    each(stretch * STRETCH + line * LINE, flags);
                    *flags = [0; LINE];
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::testing::Dice;

    #[test]
    fn tiles_come_out_once_and_in_order_however_they_went_in() {
        const TILES: u64 = 5 * STRETCH as u64 + 1;
        let mut dice = Dice::new(13);
        let mut set = TileSet::default();
        let mut other = TileSet::default();
        for count in [0, 1, 2, 200, 3, 2000, 1] {
            let quads: Vec<TileQuad> = (0..count).map(|_| [(); 4].map(|()| dice.below(TILES) as u32)).collect();
            let mut expected = BTreeSet::new();
            other.make_room(TILES as usize);
            other.announce(quads.iter().copied());
            for &[chosen, passed_over, alone, _] in &quads {
                other.insert_if(chosen as usize, true);
                other.insert_if(passed_over as usize, false);
                set.insert(alone as usize);
                expected.extend([chosen, alone]);
            }
            set.take_from(&mut other);
            assert!((0..TILES as u32).all(|tile| set.contains(tile as usize) == expected.contains(&tile)));
            let mut tiles = Vec::new();
            for set in [&mut set, &mut other] {
                set.drain_into(fearless_simd::Fallback::new(), &mut tiles);
            }
            assert_eq!(tiles, Vec::from_iter(expected));
        }
    }
}
