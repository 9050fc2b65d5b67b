//! Hashes that are the same on every machine, for the quadtree's index and for fingerprints.

/// 2^64 over the golden ratio. Multiplying by it spreads small numbers over a whole word.
pub const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// Mixes two words into one. The constants are digits of pi, and keep zeros from multiplying to zero.
#[inline(always)]
pub fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7345);
    product as u64 ^ (product >> 64) as u64
}

/// A hash of `words`. The multiplications are independent, so they overlap.
#[inline(always)]
pub fn hash_words(words: &[u64]) -> u64 {
    let (pairs, odd_one) = words.as_chunks::<2>();
    let key = |i: usize| (i as u64 + 1).wrapping_mul(GOLDEN);
    let first = odd_one.first().map_or(0, |&word| mix(word, 0));
    pairs
        .iter()
        .enumerate()
        .fold(first, |sum, (i, [a, b])| sum.wrapping_add(mix(a ^ key(i), b ^ key(i).rotate_left(29))))
}
