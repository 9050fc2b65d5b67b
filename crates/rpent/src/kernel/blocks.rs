//! A vector as blocks of 128 bits, within which shuffles are cheap.

use fearless_simd::prelude::*;
use fearless_simd::{u32x4, u32x8, u32x16, u64x2};

/// The rows in a block.
pub const BLOCK: usize = 4;

pub trait Blocks: Copy {
    /// The proof that the processor has this vector's instructions.
    type Simd: Copy + Send + Sync;

    fn from_blocks<'a>(simd: Self::Simd, block: &impl Fn(usize) -> &'a [u32; BLOCK], first: usize) -> Self;

    fn for_each_block(self, each: &mut impl FnMut(usize, [u32; BLOCK]), first: usize);

    /// Transposes the 4×4 square that each block makes with the same block of the other three vectors.
    fn transpose(vectors: [Self; BLOCK]) -> [Self; BLOCK];
}

/// Four vectors that have the rows of `band(i)` in lane i.
#[inline(always)]
pub fn load_bands<'a, V: Blocks>(simd: V::Simd, band: impl Fn(usize) -> &'a [u32; BLOCK]) -> [V; BLOCK] {
    let mut vectors = [V::from_blocks(simd, &|block| band(BLOCK * block), 0); BLOCK];
    for (first, vector) in vectors.iter_mut().enumerate().skip(1) {
        *vector = V::from_blocks(simd, &|block| band(first + BLOCK * block), 0);
    }
    V::transpose(vectors)
}

/// The reverse of [`load_bands`].
#[inline(always)]
pub fn store_bands<V: Blocks>(vectors: [V; BLOCK], mut put: impl FnMut(usize, [u32; BLOCK])) {
    for (first, vector) in V::transpose(vectors).into_iter().enumerate() {
        vector.for_each_block(&mut |block, rows| put(first + BLOCK * block, rows), 0);
    }
}

impl<S: Simd> Blocks for u32x4<S> {
    type Simd = S;

    #[inline(always)]
    fn from_blocks<'a>(simd: S, block: &impl Fn(usize) -> &'a [u32; BLOCK], first: usize) -> Self {
        Self::from_slice(simd, block(first))
    }

    #[inline(always)]
    fn for_each_block(self, each: &mut impl FnMut(usize, [u32; BLOCK]), first: usize) {
        each(first, *self);
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; BLOCK]) -> [Self; BLOCK] {
        let (ab_low, ab_high) = a.interleave(b);
        let (cd_low, cd_high) = c.interleave(d);
        let (first, second) = ab_low.bitcast::<u64x2<S>>().interleave(cd_low.bitcast::<u64x2<S>>());
        let (third, fourth) = ab_high.bitcast::<u64x2<S>>().interleave(cd_high.bitcast::<u64x2<S>>());
        [first.bitcast(), second.bitcast(), third.bitcast(), fourth.bitcast()]
    }
}

/// A wider vector does the same to both its halves.
macro_rules! in_halves {
    ($whole:ident, $half:ident) => {
        impl<S: Simd> Blocks for $whole<S> {
            type Simd = S;

            #[inline(always)]
            fn from_blocks<'a>(simd: S, block: &impl Fn(usize) -> &'a [u32; BLOCK], first: usize) -> Self {
                let middle = first + $half::<S>::LEN / BLOCK;
                $half::from_blocks(simd, block, first).combine($half::from_blocks(simd, block, middle))
            }

            #[inline(always)]
            fn for_each_block(self, each: &mut impl FnMut(usize, [u32; BLOCK]), first: usize) {
                let (low, high) = self.split();
                low.for_each_block(each, first);
                high.for_each_block(each, first + $half::<S>::LEN / BLOCK);
            }

            #[inline(always)]
            fn transpose([a, b, c, d]: [Self; BLOCK]) -> [Self; BLOCK] {
                #[cfg(target_arch = "x86_64")]
                if Self::LEN == 8
                    && let Some(avx2) = a.simd.level().as_avx2()
                {
                    let [w, x, y, z] = avx2::transpose(avx2, [a.as_slice(), b.as_slice(), c.as_slice(), d.as_slice()]);
                    let vector = |rows: u32x8<_>| Self::from_slice(a.simd, rows.as_slice());
                    return [vector(w), vector(x), vector(y), vector(z)];
                }
                let [a, b, c, d] = [a.split(), b.split(), c.split(), d.split()];
                let low = Blocks::transpose([a.0, b.0, c.0, d.0]);
                let high = Blocks::transpose([a.1, b.1, c.1, d.1]);
                [low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2]), low[3].combine(high[3])]
            }
        }
    };
}
in_halves!(u32x8, u32x4);
in_halves!(u32x16, u32x8);

/// AVX2 shuffles two blocks with one instruction, which the compiler does not find by itself.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{
        _mm256_unpackhi_epi32, _mm256_unpackhi_epi64, _mm256_unpacklo_epi32, _mm256_unpacklo_epi64,
    };

    use fearless_simd::prelude::*;
    use fearless_simd::u32x8;
    use fearless_simd::x86::Avx2;

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn transpose(avx2: Avx2, rows: [&[u32]; 4]) -> [u32x8<Avx2>; 4] {
            let load = |i: usize| u32x8::from_slice(avx2, rows[i]).into();
            let [a, b, c, d] = [load(0), load(1), load(2), load(3)];
            let ab_low = _mm256_unpacklo_epi32(a, b);
            let ab_high = _mm256_unpackhi_epi32(a, b);
            let cd_low = _mm256_unpacklo_epi32(c, d);
            let cd_high = _mm256_unpackhi_epi32(c, d);
            [
                _mm256_unpacklo_epi64(ab_low, cd_low).simd_into(avx2),
                _mm256_unpackhi_epi64(ab_low, cd_low).simd_into(avx2),
                _mm256_unpacklo_epi64(ab_high, cd_high).simd_into(avx2),
                _mm256_unpackhi_epi64(ab_high, cd_high).simd_into(avx2),
            ]
        }
    );
}
