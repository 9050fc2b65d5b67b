//! Seeded inputs for the unit tests.

use std::ops::Range;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::reference::Cells;

/// One for each back end. A processor that lacks one gets the next narrower.
pub const VECTOR_BITS: [u32; 4] = [512, 256, 128, 64];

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

    pub fn soup(&mut self, columns: Range<i64>, rows: Range<i64>) -> Cells {
        columns.flat_map(|x| rows.clone().map(move |y| (x, y))).filter(|_| self.below(5) < 2).collect()
    }
}
