//! Seeded inputs for the unit tests.

use std::ops::Range;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::reference::CellSet;

/// One for each back end. A processor that lacks the first gets a stand-in, and for another the next narrower.
pub const VECTOR_BITS: [u32; 4] = [512, 256, 128, 64];

/// Life, another set of counts, B0 with and without S8, hexagonal, von Neumann, isotropic near Life and far from it,
/// and one with no symmetry.
pub const RULES: [&str; 10] = [
    "B3/S23",
    "B36/S125",
    "B017/S01",
    "B0123478/S01234678",
    "B2/S34H",
    "B13/S024V",
    "B3/S2-i34q",
    "B2-a/S12",
    "B02-a3i/S1e2",
    "W110",
];

/// Every way to join edges, with sides that are tiny, infinite, or near a tile's.
pub const GRIDS: [&str; 15] = [
    "P70,9", "T50,51", "T9+2,7", "T7,60-3", "T0,5", "T6,0", "P0,3", "K52*,7", "K8*+1,5", "K5,50*+1", "C49,6", "S50",
    "S2", "C1,2", "K2*,1",
];

pub struct Dice(SplitMix64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(SplitMix64::seed_from_u64(seed))
    }

    pub fn below(&mut self, end: u64) -> u64 {
        self.0.next_u64() % end
    }

    pub fn within(&mut self, range: Range<i64>) -> i64 {
        range.start + self.below(range.end.abs_diff(range.start)) as i64
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize]
    }

    pub fn soup(&mut self, columns: Range<i64>, rows: Range<i64>) -> CellSet {
        columns.flat_map(|x| rows.clone().map(move |y| (x, y))).filter(|_| self.below(5) < 2).collect()
    }
}
