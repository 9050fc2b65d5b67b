//! The instruction sets, and how code is compiled for one.

use fearless_simd::prelude::*;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512(super::avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::x86::Sse2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::aarch64::Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(fearless_simd::wasm32::WasmSimd128),
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    Portable(fearless_simd::Fallback),
}

impl Backend {
    /// A module that uses SIMD128 does not load without it, so a portable kernel would only add to its download.
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    pub fn up_to(_bits: u32) -> Self {
        Self::Simd128(fearless_simd::Level::new().as_wasm_simd128().expect("it was compiled in"))
    }

    /// The best instruction set whose vectors have at most `bits` bits.
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    pub fn up_to(bits: u32) -> Self {
        let level = fearless_simd::Level::new();
        let candidates: &[(u32, Option<Self>)] = &[
            #[cfg(target_arch = "x86_64")]
            (512, super::avx512::Avx512::detect().map(Self::Avx512)),
            #[cfg(target_arch = "x86_64")]
            (256, level.as_avx2().map(Self::Avx2)),
            #[cfg(target_arch = "x86_64")]
            (128, level.as_sse2().map(Self::Sse2)),
            #[cfg(target_arch = "aarch64")]
            (128, level.as_neon().map(Self::Neon)),
        ];
        let _ = level; // unused where there is no candidate
        let best = candidates.iter().find_map(|&(width, backend)| backend.filter(|_| width <= bits));
        best.unwrap_or(Self::Portable(fearless_simd::Fallback::new()))
    }
}

/// Evaluates `$body` compiled for a back end's instructions. Only code that is inlined into the
/// body gets them, which is why the kernel is `#[inline(always)]` throughout.
macro_rules! vectorize {
    ($backend:expr, $simd:ident => $body:expr) => {{
        use $crate::kernel::backend::Backend;
        match $backend {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(avx512) => avx512.vectorize(
                #[inline(always)]
                |$simd| $body,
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
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Backend::Simd128($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
            Backend::Portable($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
        }
    }};
}
pub(crate) use vectorize;

/// The ones in `words`.
pub fn count_ones(backend: Backend, words: &[u64]) -> u64 {
    #[inline(always)]
    fn count<S: Simd>(simd: S, words: &[u64]) -> u64 {
        let chunks = words.chunks_exact(S::u64s::LEN);
        let rest: u32 = chunks.remainder().iter().map(|word| word.count_ones()).sum();
        let mut sums = S::u64s::splat(simd, 0);
        for chunk in chunks {
            sums += S::u64s::from_slice(simd, chunk).count_ones();
        }
        sums.reduce_sum() + u64::from(rest)
    }
    vectorize!(backend, simd => count(simd, words))
}
