//! The three ways to advance a pattern. They share the kernel, and exchange patches or trees.

pub mod dense;
pub mod hashlife;
pub mod tiles;

use fearless_simd::prelude::*;

use crate::kernel::vector::{Backend, load, splat, vectorize};

/// An engine's count of its own effort, in rough nanoseconds of one core. It is never read from a
/// clock, so the same run makes the same choices on every machine.
pub type Work = u64;

/// What one call to an engine achieved.
#[derive(Clone, Copy, Debug)]
pub struct Stepped {
    pub generations: u64,
    pub work: Work,
}

/// The ones in `words`.
pub fn count_ones(backend: Backend, words: &[u64]) -> u64 {
    #[inline(always)]
    fn count<S: Simd>(simd: S, words: &[u64]) -> u64 {
        let chunks = words.chunks_exact(S::u64s::LEN);
        let rest: u32 = chunks.remainder().iter().map(|word| word.count_ones()).sum();
        let mut sums = splat(simd, 0);
        for chunk in chunks {
            sums += load(simd, chunk, 0).count_ones();
        }
        sums.reduce_sum() + u64::from(rest)
    }
    vectorize!(backend, simd => count(simd, words))
}
