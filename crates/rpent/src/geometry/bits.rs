//! A row of cells as the bits of a word.

use std::ops::Range;

/// A word with ones at those of `positions` that lie in it.
#[inline]
pub fn bit_range(positions: Range<i64>) -> u64 {
    let below = |position: i64| !u64::MAX.unbounded_shl(position.clamp(0, 64) as u32);
    below(positions.end) & !below(positions.start)
}

/// The positions of a word's ones, lowest first.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        position
    })
}

/// Half as many bits, each of which is set if either of two neighbours was.
#[inline(always)]
pub fn halved(word: u64) -> u64 {
    const KEPT: [u64; 5] = [
        0x3333_3333_3333_3333,
        0x0f0f_0f0f_0f0f_0f0f,
        0x00ff_00ff_00ff_00ff,
        0x0000_ffff_0000_ffff,
        0x0000_0000_ffff_ffff,
    ];
    const EVEN_BITS: u64 = 0x5555_5555_5555_5555;
    let spaced = (word | word >> 1) & EVEN_BITS;
    (0..).zip(KEPT).fold(spaced, |bits, (stage, kept)| (bits | bits >> (1 << stage)) & kept)
}
