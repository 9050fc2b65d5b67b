//! Between a byte for each cell and a bit.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, u8x32};

/// Fills zeroed `words` from rows of 0 and 1, and says whether they were all one or the other.
#[inline(always)]
pub fn pack<S: Simd>(simd: S, cells: &[u8], width: usize, words: &mut [u64]) -> bool {
    let mut high = u8x32::splat(simd, 0);
    let mut high_rest = 0;
    for (row, words) in cells.chunks_exact(width).zip(words.chunks_exact_mut(width.div_ceil(64))) {
        let (halves, rest) = row.as_chunks::<32>();
        for (i, half) in halves.iter().enumerate() {
            let half = u8x32::from_slice(simd, half);
            high |= half;
            words[i / 2] |= half.simd_eq(1).to_bitmask() << (i % 2 * 32);
        }
        for (x, &cell) in (32 * halves.len()..).zip(rest) {
            high_rest |= cell;
            words[x / 64] |= u64::from(cell & 1) << (x % 64);
        }
    }
    high.reduce_max() | high_rest <= 1
}

#[inline(always)]
pub fn unpack<S: Simd>(simd: S, words: &[u64], width: usize, cells: &mut [u8]) {
    let dead = u8x32::splat(simd, 0);
    let alive = u8x32::splat(simd, 1);
    for (row, words) in cells.chunks_exact_mut(width).zip(words.chunks_exact(width.div_ceil(64))) {
        let (halves, rest) = row.as_chunks_mut::<32>();
        for (i, half) in halves.iter_mut().enumerate() {
            mask8x32::from_bitmask(simd, words[i / 2] >> (i % 2 * 32) & 0xffff_ffff)
                .select(alive, dead)
                .store_slice(half);
        }
        for (x, cell) in (32 * halves.len()..).zip(rest) {
            *cell = (words[x / 64] >> (x % 64) & 1) as u8;
        }
    }
}
