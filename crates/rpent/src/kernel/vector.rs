//! The few vector operations that the kernel needs, at any width.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u8x64, u32x4, u32x8, u32x16, u64x2, u64x4, u64x8};

use super::blocks::Blocks;

/// The top bit of each byte.
const TOP_BITS: u32 = 0x8080_8080;

/// A vector of 32-cell rows. Bit i of a row is the cell i columns right of its first.
pub trait Vector:
    Blocks
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitAnd<u32, Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + 'static
{
    const LANES: usize;
    /// The vector of eight rows on the same instructions.
    type Eight: Vector<Simd = Self::Simd>;

    /// Runs `work` with this vector's instructions enabled, for all that is inlined into it.
    fn vectorize<R>(simd: Self::Simd, work: impl FnOnce() -> R) -> R;

    fn simd(self) -> Self::Simd;
    fn zero(simd: Self::Simd) -> Self;
    /// Takes exactly one row for each lane.
    fn load(simd: Self::Simd, rows: &[u32]) -> Self;
    fn rows(&self) -> &[u32];

    /// A bit for each two rows, from the first, which is set if they have a live cell.
    fn occupied_pairs(self) -> u32;

    /// Each row moves to the next lane, or to the one before. The row at the end goes round.
    fn rotated_down(self) -> Self;
    fn rotated_up(self) -> Self;

    /// The byte of `table` for each byte, which must be below 16.
    fn look_up(self, table: &[u8; 16]) -> Self;
    /// As [`look_up`](Self::look_up), in one of four tables. The top bits of `choice` make its number, the low bit first.
    #[inline(always)]
    fn look_up_in_four(self, tables: &[[u8; 16]; 4], [low, high]: [Self; 2]) -> Self {
        let without = low.select_by_top_bit(self.look_up(&tables[1]), self.look_up(&tables[0]));
        let with = low.select_by_top_bit(self.look_up(&tables[3]), self.look_up(&tables[2]));
        high.select_by_top_bit(with, without)
    }
    /// The same by one shuffle of 64 bytes. That is an instruction on NEON, and on AVX-512 from Ice Lake on.
    #[inline(always)]
    fn look_up_in_four_at_once(self, tables: &[[u8; 16]; 4], choice: [Self; 2]) -> Self {
        self.look_up_in_four(tables, choice)
    }
    /// The byte of `yes` for each byte whose top bit is set, and otherwise that of `no`.
    fn select_by_top_bit(self, yes: Self, no: Self) -> Self;
    /// Shifts each byte, which must be even, down by a bit. Its top bit is then whether `a` and `b` agree there.
    fn push_equality(self, a: Self, b: Self) -> Self;

    /// [`ternary`], where one instruction computes it.
    #[inline(always)]
    fn ternary_instruction<const TABLE: i32>(_: Self, _: Self, _: Self) -> Option<Self> {
        None
    }
}

macro_rules! vector {
    ($rows:ident, $bytes:ident, $pairs:ident) => {
        impl<S: Simd> Vector for $rows<S> {
            const LANES: usize = Self::LEN;
            type Eight = u32x8<S>;

            #[inline(always)]
            fn vectorize<R>(simd: S, work: impl FnOnce() -> R) -> R {
                simd.vectorize(work)
            }

            #[inline(always)]
            fn simd(self) -> S {
                self.simd
            }

            #[inline(always)]
            fn zero(simd: S) -> Self {
                Self::splat(simd, 0)
            }

            #[inline(always)]
            fn load(simd: S, rows: &[u32]) -> Self {
                Self::from_slice(simd, rows)
            }

            #[inline(always)]
            fn rows(&self) -> &[u32] {
                self.as_slice()
            }

            #[inline(always)]
            fn occupied_pairs(self) -> u32 {
                let empty = self.bitcast::<$pairs<S>>().simd_eq(0).to_bitmask() as u32;
                empty ^ ((1 << $pairs::<S>::LEN) - 1)
            }

            #[inline(always)]
            fn rotated_down(self) -> Self {
                self.rotate_elements_right::<1>()
            }

            #[inline(always)]
            fn rotated_up(self) -> Self {
                self.rotate_elements_left::<1>()
            }

            #[inline(always)]
            fn look_up(self, table: &[u8; 16]) -> Self {
                let table = $bytes::block_splat(u8x16::from_slice(self.simd, table));
                table.swizzle_dyn_within_blocks(self.to_bytes()).bitcast()
            }

            #[inline(always)]
            fn look_up_in_four_at_once(self, tables: &[[u8; 16]; 4], [low, high]: [Self; 2]) -> Self {
                let bytes = (self | (low & TOP_BITS) >> 3 | (high & TOP_BITS) >> 2).to_bytes();
                let repeated = u8x64::from_fn(
                    self.simd,
                    #[inline(always)]
                    |i| bytes[i % $bytes::<S>::LEN],
                );
                let found = u8x64::from_slice(self.simd, tables.as_flattened()).swizzle_dyn(repeated);
                $bytes::from_slice(self.simd, &found.as_slice()[..$bytes::<S>::LEN]).bitcast()
            }

            #[inline(always)]
            fn select_by_top_bit(self, yes: Self, no: Self) -> Self {
                self.to_bytes().cast_signed().simd_lt(0).select(yes.to_bytes(), no.to_bytes()).bitcast()
            }

            #[inline(always)]
            fn push_equality(self, a: Self, b: Self) -> Self {
                let old = self.to_bytes();
                let new: $bytes<S> = a.to_bytes().simd_eq(b.to_bytes()).to_vector().bitcast();
                // The mean of two bytes, rounded up, is one instruction.
                $bytes::from_fn(
                    self.simd,
                    #[inline(always)]
                    |i| ((u16::from(old[i]) + u16::from(new[i]) + 1) >> 1) as u8,
                )
                .bitcast()
            }
        }
    };
}
vector!(u32x4, u8x16, u64x2);
vector!(u32x8, u8x32, u64x4);
vector!(u32x16, u8x64, u64x8);

/// A gate with three inputs, written as an expression: one instruction on AVX-512.
macro_rules! gate {
    (|$a:ident, $b:ident, $c:ident| $formula:expr) => {{
        const TABLE: i32 = {
            let $a = 0xf0;
            let $b = 0xcc;
            let $c = 0xaa;
            $formula & 0xff
        };
        match V::ternary_instruction::<TABLE>($a, $b, $c) {
            Some(result) => result,
            None => $formula,
        }
    }};
}
pub(crate) use gate;

/// Bit 4a + 2b + c of `TABLE`. It is fast only on AVX-512.
#[inline(always)]
pub fn ternary<V: Vector, const TABLE: i32>(a: V, b: V, c: V) -> V {
    if let Some(result) = V::ternary_instruction::<TABLE>(a, b, c) {
        return result;
    }
    let mut result = V::zero(a.simd());
    for row in (0..8).filter(|row| TABLE >> row & 1 == 1) {
        let agrees = |input: V, bit: i32| if row & bit != 0 { input } else { !input };
        result = result | agrees(a, 4) & agrees(b, 2) & agrees(c, 1);
    }
    result
}
