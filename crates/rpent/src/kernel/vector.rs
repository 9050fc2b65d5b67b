//! The few vector operations that the kernel needs, at any width.

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, Level};

/// A vector of 64-cell words. Bit i of a word is the cell i columns right of its first.
pub type Words<S> = <S as Simd>::u64s;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::x86::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::x86::Sse2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::aarch64::Neon),
    Portable(Fallback),
}

impl Backend {
    /// The best instruction set whose vectors have at most `bits` bits.
    pub fn up_to(bits: u32) -> Self {
        let level = Level::new();
        let candidates: &[(u32, Option<Self>)] = &[
            #[cfg(target_arch = "x86_64")]
            (512, level.as_avx512().map(Self::Avx512)),
            #[cfg(target_arch = "x86_64")]
            (256, level.as_avx2().map(Self::Avx2)),
            #[cfg(target_arch = "x86_64")]
            (128, level.as_sse2().map(Self::Sse2)),
            #[cfg(target_arch = "aarch64")]
            (128, level.as_neon().map(Self::Neon)),
        ];
        let _ = level; // unused where there is no candidate
        let best = candidates.iter().find_map(|&(width, backend)| backend.filter(|_| width <= bits));
        best.unwrap_or(Self::Portable(Fallback::new()))
    }

    /// The words in a vector.
    pub fn lanes(self) -> usize {
        fn lanes_of<S: Simd>(_: S) -> usize {
            Words::<S>::LEN
        }
        vectorize!(self, simd => lanes_of(simd))
    }
}

/// Evaluates `$body` compiled for a back end's instructions. Only code that is inlined into the
/// body gets them, which is why the kernel is `#[inline(always)]` throughout.
macro_rules! vectorize {
    ($backend:expr, $simd:ident => $body:expr) => {{
        use $crate::kernel::vector::Backend;
        match $backend {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            Backend::Sse2($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "aarch64")]
            Backend::Neon($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            Backend::Portable($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
        }
    }};
}
pub(crate) use vectorize;

/// A gate with three inputs, written as an expression: one instruction on AVX-512.
macro_rules! gate {
    (|$a:ident, $b:ident, $c:ident| $formula:expr) => {{
        const TABLE: i32 = {
            let $a = 0xf0;
            let $b = 0xcc;
            let $c = 0xaa;
            $formula & 0xff
        };
        match $crate::kernel::vector::ternary::<S, TABLE>($a, $b, $c) {
            Some(result) => result,
            None => $formula,
        }
    }};
}
pub(crate) use gate;

/// The function with this truth table, where one instruction computes it.
#[inline(always)]
pub fn ternary<S: Simd, const TABLE: i32>(a: Words<S>, b: Words<S>, c: Words<S>) -> Option<Words<S>> {
    #[cfg(target_arch = "x86_64")]
    if Words::<S>::LEN == 8
        && let Some(avx512) = a.token().level().as_avx512()
    {
        use fearless_simd::u64x8;
        use std::arch::x86_64::{__m512i, _mm512_ternarylogic_epi64};
        fearless_simd::kernel!(
            #[inline(always)]
            fn logic<const TABLE: i32>(avx512: Avx512, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
                _mm512_ternarylogic_epi64::<TABLE>(a, b, c)
            }
        );
        let simd = a.token();
        let a = u64x8::from_slice(avx512, a.as_slice()).into();
        let b = u64x8::from_slice(avx512, b.as_slice()).into();
        let c = u64x8::from_slice(avx512, c.as_slice()).into();
        let result: u64x8<_> = logic::<TABLE>(avx512, a, b, c).simd_into(avx512);
        return Some(Words::<S>::from_slice(simd, result.as_slice()));
    }
    let _ = (a, b, c);
    None
}

/// The `index`th vector of `words`.
#[inline(always)]
pub fn load<S: Simd>(simd: S, words: &[u64], index: usize) -> Words<S> {
    let lanes = Words::<S>::LEN;
    Words::<S>::from_slice(simd, &words[index * lanes..][..lanes])
}

#[inline(always)]
pub fn store<S: Simd>(vector: Words<S>, words: &mut [u64], index: usize) {
    let lanes = Words::<S>::LEN;
    vector.store_slice(&mut words[index * lanes..][..lanes]);
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, word: u64) -> Words<S> {
    Words::<S>::simd_from(simd, word)
}

/// Whether `vector` and `mask` share a bit.
#[inline(always)]
pub fn overlaps<S: Simd>(vector: Words<S>, mask: u64) -> bool {
    !(vector & mask).simd_eq(0).all_true()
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
