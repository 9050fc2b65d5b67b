//! Neighbouring words of a row, with their cells dealt out so that a step needs no shifts.

use std::ops::Range;

use crate::geometry::bit_range;

/// The words of the widest panel. Its two edges then cost a few percent.
pub const WIDEST: usize = 32;

/// A power of two of words, K, whose cell x is in word x mod K.
///
/// ```text
///     as on the board                    dealt out, for K = 2
///
///     word 0:   0   1   2   3  ...       word 0:   0  64   2  66  ...
///     word 1:  64  65  66  67  ...       word 1:   1  65   3  67  ...
/// ```
///
/// That is a transposition of each K×K square of bits. A cell's neighbours are now the same bit of the
/// words beside its own, and only the first and the last word need a shifted neighbour, an *edge*.
#[derive(Clone)]
pub struct Panel {
    pub columns: Range<usize>,
}

/// The panels of a row of `width` cells, with at most `widest` words. A word that is not full has its own.
pub fn cut(width: usize, widest: usize) -> Vec<Panel> {
    let mut panels = Vec::new();
    let mut start = 0;
    while start < width.div_ceil(64) {
        let len = 1 << (width / 64 - start).clamp(1, widest).ilog2();
        panels.push(Panel { columns: start..start + len });
        start += len;
    }
    panels
}

/// Deals out a panel's words, or puts them back, in `N` rows at once.
#[inline(always)]
pub fn transpose<const N: usize>(words: &mut [[u64; N]]) {
    const LOW_HALVES: [u64; 5] = [
        0x5555_5555_5555_5555,
        0x3333_3333_3333_3333,
        0x0f0f_0f0f_0f0f_0f0f,
        0x00ff_00ff_00ff_00ff,
        0x0000_ffff_0000_ffff,
    ];
    for (stage, mask) in LOW_HALVES.into_iter().enumerate() {
        let distance = 1 << stage;
        for square in words.chunks_exact_mut(2 * distance) {
            let (lows, highs) = square.split_at_mut(distance);
            for (low, high) in lows.iter_mut().zip(highs) {
                let differences: [u64; N] = std::array::from_fn(|i| ((low[i] >> distance) ^ high[i]) & mask);
                *low = std::array::from_fn(|i| low[i] ^ differences[i] << distance);
                *high = std::array::from_fn(|i| high[i] ^ differences[i]);
            }
        }
    }
}

/// The west neighbours of the first of a panel's `len` words, from its `last`. The panel's first cell gets
/// bit 0 of `outside`.
#[inline(always)]
pub fn west_edge(last: u64, outside: u64, len: u32) -> u64 {
    let wrapped = last << 1 >> (64 - len);
    last << len | wrapped & !1 | outside & 1
}

/// The east neighbours of the last word, from the `first`. The panel's last cell gets bit 0 of `outside`.
#[inline(always)]
pub fn east_edge(first: u64, outside: u64, len: u32) -> u64 {
    let wrapped = first >> 1 << (64 - len);
    first >> len | wrapped & bit_range(0..63) | outside << 63
}
