//! AVX-512 as every processor that has it does, from Skylake on. `fearless_simd` starts at Ice Lake.
//!
//! Its gates of three inputs step a dense board much faster than AVX2 does; see `docs/performance.md`.
//!
//! Every `unsafe` block here calls code that touches no memory, and that needs only the features which
//! [`Avx512::detect`] looks for. That makes the only `Avx512`, and a vector is made only from one of those or
//! from another vector. So wherever there is either, the processor has the instructions.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use bytemuck::cast;
use fearless_simd::Level;
use fearless_simd::x86::Avx2;

use super::blocks::{BLOCK, Blocks};
use super::vector::Vector;

/// The proof that the processor has AVX-512 F, BW and VL.
#[derive(Clone, Copy, Debug)]
pub struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let has_features = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl");
        Level::new().as_avx2().filter(|_| has_features).map(Self)
    }

    /// Runs `work` with these instructions and AVX2's enabled, for all that is inlined into it.
    #[inline(always)]
    pub fn vectorize<R>(self, work: impl FnOnce(Avx2) -> R) -> R {
        // The second list is what an `Avx2` proves: the x86-64-v3 level. It must not name anything more.
        #[inline]
        #[target_feature(enable = "avx512f,avx512bw,avx512vl")]
        #[target_feature(enable = "avx2,bmi1,bmi2,cmpxchg16b,f16c,fma,fxsr,lzcnt,movbe,popcnt,xsave")]
        fn enabled<R>(avx2: Avx2, work: impl FnOnce(Avx2) -> R) -> R {
            work(avx2)
        }
        unsafe { enabled(self.0, work) }
    }
}

/// An operator, and the intrinsic that computes it from two vectors.
macro_rules! operator {
    ($vector:ident, $trait:ident<$other:ty>::$method:ident, $intrinsic:ident) => {
        impl $trait<$other> for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: $other) -> Self {
                self.with(unsafe { $intrinsic(self.rows, self.operand(other)) })
            }
        }
    };
}

/// What may stand on the right of an operator: a vector, or one number for all its lanes.
trait Operand<T, Rows> {
    fn operand(self, other: T) -> Rows;
}

macro_rules! vector {
    (
        $vector:ident: $lanes:literal lanes in $rows:ty;
        logic: $and:ident, $or:ident, $xor:ident, $ternary:ident, $test_pairs:ident;
        shifts: $left:ident, $right:ident, $rotate:ident;
        transposes: $low_32:ident, $high_32:ident, $low_64:ident, $high_64:ident;
        bytes: $shuffle:ident, $top_bits:ident, $blend:ident, $equal:ident, $from_mask:ident, $mean:ident;
    ) => {
        #[derive(Clone, Copy)]
        pub struct $vector {
            rows: $rows,
            simd: Avx512,
        }

        impl $vector {
            #[inline(always)]
            fn with(self, rows: $rows) -> Self {
                Self { rows, ..self }
            }
        }

        impl Operand<Self, $rows> for $vector {
            #[inline(always)]
            fn operand(self, other: Self) -> $rows {
                other.rows
            }
        }

        impl Operand<u32, $rows> for $vector {
            #[inline(always)]
            fn operand(self, other: u32) -> $rows {
                cast([other; $lanes])
            }
        }

        operator!($vector, BitAnd<Self>::bitand, $and);
        operator!($vector, BitAnd<u32>::bitand, $and);
        operator!($vector, BitOr<Self>::bitor, $or);
        operator!($vector, BitXor<Self>::bitxor, $xor);
        operator!($vector, Shl<u32>::shl, $left);
        operator!($vector, Shr<u32>::shr, $right);

        impl Not for $vector {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ self.with(self.operand(u32::MAX))
            }
        }

        impl Blocks for $vector {
            type Simd = Avx512;

            #[inline(always)]
            fn from_blocks<'a>(simd: Avx512, block: &impl Fn(usize) -> &'a [u32; BLOCK], first: usize) -> Self {
                Self { rows: Self::join(simd, block, first), simd }
            }

            #[inline(always)]
            fn for_each_block(self, each: &mut impl FnMut(usize, [u32; BLOCK]), first: usize) {
                for (i, block) in self.blocks().into_iter().enumerate() {
                    each(first + i, cast(block));
                }
            }

            #[inline(always)]
            fn transpose([a, b, c, d]: [Self; BLOCK]) -> [Self; BLOCK] {
                unsafe {
                    let ab_low = $low_32(a.rows, b.rows);
                    let ab_high = $high_32(a.rows, b.rows);
                    let cd_low = $low_32(c.rows, d.rows);
                    let cd_high = $high_32(c.rows, d.rows);
                    [
                        a.with($low_64(ab_low, cd_low)),
                        a.with($high_64(ab_low, cd_low)),
                        a.with($low_64(ab_high, cd_high)),
                        a.with($high_64(ab_high, cd_high)),
                    ]
                }
            }
        }

        impl Vector for $vector {
            const LANES: usize = $lanes;
            type Eight = Half;

            #[inline(always)]
            fn vectorize<R>(simd: Avx512, work: impl FnOnce() -> R) -> R {
                simd.vectorize(
                    #[inline(always)]
                    |_| work(),
                )
            }

            #[inline(always)]
            fn simd(self) -> Avx512 {
                self.simd
            }

            #[inline(always)]
            fn zero(simd: Avx512) -> Self {
                Self::load(simd, &[0; $lanes])
            }

            #[inline(always)]
            fn load(simd: Avx512, rows: &[u32]) -> Self {
                Self { rows: bytemuck::pod_read_unaligned(bytemuck::cast_slice(rows)), simd }
            }

            #[inline(always)]
            fn rows(&self) -> &[u32] {
                bytemuck::cast_ref::<_, [u32; $lanes]>(&self.rows)
            }

            #[inline(always)]
            fn occupied_pairs(self) -> u32 {
                unsafe { $test_pairs(self.rows, self.rows) }.into()
            }

            #[inline(always)]
            fn rotated_down(self) -> Self {
                self.with(unsafe { $rotate::<{ $lanes - 1 }>(self.rows, self.rows) })
            }

            #[inline(always)]
            fn rotated_up(self) -> Self {
                self.with(unsafe { $rotate::<1>(self.rows, self.rows) })
            }

            #[inline(always)]
            fn look_up(self, table: &[u8; 16]) -> Self {
                self.with(unsafe { $shuffle(Self::repeat(self.simd, cast(*table)), self.rows) })
            }

            #[inline(always)]
            fn select_by_top_bit(self, yes: Self, no: Self) -> Self {
                self.with(unsafe { $blend($top_bits(self.rows), no.rows, yes.rows) })
            }

            #[inline(always)]
            fn push_equality(self, a: Self, b: Self) -> Self {
                self.with(unsafe { $mean(self.rows, $from_mask($equal(a.rows, b.rows))) })
            }

            #[inline(always)]
            fn ternary_instruction<const TABLE: i32>(a: Self, b: Self, c: Self) -> Option<Self> {
                Some(a.with(unsafe { $ternary::<TABLE>(a.rows, b.rows, c.rows) }))
            }
        }
    };
}

vector! {
    Whole: 16 lanes in __m512i;
    logic: _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512, _mm512_ternarylogic_epi32, _mm512_test_epi64_mask;
    shifts: _mm512_sllv_epi32, _mm512_srlv_epi32, _mm512_alignr_epi32;
    transposes: _mm512_unpacklo_epi32, _mm512_unpackhi_epi32, _mm512_unpacklo_epi64, _mm512_unpackhi_epi64;
    bytes: _mm512_shuffle_epi8, _mm512_movepi8_mask, _mm512_mask_blend_epi8,
        _mm512_cmpeq_epi8_mask, _mm512_movm_epi8, _mm512_avg_epu8;
}

vector! {
    Half: 8 lanes in __m256i;
    logic: _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256, _mm256_ternarylogic_epi32, _mm256_test_epi64_mask;
    shifts: _mm256_sllv_epi32, _mm256_srlv_epi32, _mm256_alignr_epi32;
    transposes: _mm256_unpacklo_epi32, _mm256_unpackhi_epi32, _mm256_unpacklo_epi64, _mm256_unpackhi_epi64;
    bytes: _mm256_shuffle_epi8, _mm256_movepi8_mask, _mm256_mask_blend_epi8,
        _mm256_cmpeq_epi8_mask, _mm256_movm_epi8, _mm256_avg_epu8;
}

impl Whole {
    #[inline(always)]
    fn join<'a>(simd: Avx512, block: &impl Fn(usize) -> &'a [u32; BLOCK], first: usize) -> __m512i {
        let low = Half::join(simd, block, first);
        let high = Half::join(simd, block, first + 2);
        unsafe { _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high) }
    }

    #[inline(always)]
    fn repeat(_: Avx512, block: __m128i) -> __m512i {
        unsafe { _mm512_broadcast_i32x4(block) }
    }

    #[inline(always)]
    fn blocks(self) -> [__m128i; 4] {
        unsafe {
            [
                _mm512_castsi512_si128(self.rows),
                _mm512_extracti32x4_epi32::<1>(self.rows),
                _mm512_extracti32x4_epi32::<2>(self.rows),
                _mm512_extracti32x4_epi32::<3>(self.rows),
            ]
        }
    }
}

impl Half {
    #[inline(always)]
    fn join<'a>(_: Avx512, block: &impl Fn(usize) -> &'a [u32; BLOCK], first: usize) -> __m256i {
        unsafe { _mm256_set_m128i(cast(*block(first + 1)), cast(*block(first))) }
    }

    #[inline(always)]
    fn repeat(_: Avx512, block: __m128i) -> __m256i {
        unsafe { _mm256_broadcastsi128_si256(block) }
    }

    #[inline(always)]
    fn blocks(self) -> [__m128i; 2] {
        unsafe { [_mm256_castsi256_si128(self.rows), _mm256_extracti128_si256::<1>(self.rows)] }
    }
}
