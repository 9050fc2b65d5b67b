//! The bottom of HashLife's recursion, which is the kernel.

use fearless_simd::prelude::*;

use crate::kernel::gates::Gates;
use crate::kernel::vector::{Words, load, splat, store};
use crate::kernel::{Job, window};
use crate::quadtree::{LEAF_SIDE, Leaf};

/// Steps four leaves, and keeps the leaf in their middle.
pub struct BaseCase<'a> {
    pub leaves: [&'a Leaf; 4],
    pub generations: u32,
    pub odd: bool,
    pub centre: &'a mut Leaf,
}

impl Job for BaseCase<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, mut gates: impl Gates<S>) {
        let count = window::SIDE / Words::<S>::LEN;
        let [nw, ne, sw, se] = self.leaves;
        let mut rows = [0; window::SIDE];
        for y in 0..LEAF_SIDE {
            rows[y] = u64::from(nw.0[y]) | u64::from(ne.0[y]) << LEAF_SIDE;
            rows[y + LEAF_SIDE] = u64::from(sw.0[y]) | u64::from(se.0[y]) << LEAF_SIDE;
        }
        let mut square = [splat(simd, 0); window::SIDE / 2];
        for (i, vector) in square[..count].iter_mut().enumerate() {
            *vector = load(simd, &rows, i);
        }
        window::advance(&mut gates, &mut square, self.generations, self.odd, &mut ());
        for (i, &vector) in square[..count].iter().enumerate() {
            store::<S>(vector, &mut rows, i);
        }
        for y in 0..LEAF_SIDE {
            self.centre.0[y] = (rows[y + LEAF_SIDE / 2] >> (LEAF_SIDE / 2)) as u32;
        }
    }
}
