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
