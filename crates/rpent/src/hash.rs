//! Hashes that are the same on every machine, for the quadtree's index and for fingerprints.

/// 2^64 over the golden ratio. Multiplying by it spreads small numbers over a whole word.
pub const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// Mixes two words into one. The constants are digits of pi, and keep zeros from multiplying to zero.
#[inline(always)]
pub fn mix(a: u64, b: u64) -> u64 {
    let a = a ^ 0x243f_6a88_85a3_08d3;
    let b = b ^ 0x1319_8a2e_0370_7345;
    if cfg!(target_family = "wasm") {
        return a.wrapping_mul(b) ^ high_product_by_halves(a, b);
    }
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// The top word of a product. WebAssembly has no instruction for it, and the compiler would make a slow call.
#[inline(always)]
fn high_product_by_halves(a: u64, b: u64) -> u64 {
    let low = |word: u64| word & u64::from(u32::MAX);
    let high = |word: u64| word >> u32::BITS;
    let one_cross = high(a) * low(b) + high(low(a) * low(b));
    let other_cross = low(a) * high(b) + low(one_cross);
    high(a) * high(b) + high(one_cross) + high(other_cross)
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

#[test]
fn a_product_by_halves_is_the_whole_one() {
    let words = || (0..50).map(|i: u64| i.wrapping_mul(GOLDEN)).chain([u64::MAX, u32::MAX.into()]);
    for (a, b) in words().flat_map(|a| words().map(move |b| (a, b))) {
        assert_eq!(u128::from(high_product_by_halves(a, b)), (u128::from(a) * u128::from(b)) >> 64);
    }
}
