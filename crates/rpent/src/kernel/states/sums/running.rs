//! Running sums of what cells count for.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u64x4};
use num_traits::{AsPrimitive, WrappingAdd, WrappingMul, WrappingSub};

use crate::kernel::states::window::{CHUNK, array_at, array_at_mut};

pub trait Sum: Pod + Ord + From<u8> + WrappingAdd + WrappingSub + WrappingMul + AsPrimitive<u32> {
    fn wrapped(number: u32) -> Self;
}

macro_rules! sums {
    ($($integer:ty)*) => {$(
        impl Sum for $integer {
            #[inline(always)]
            fn wrapped(number: u32) -> Self {
                number as Self
            }
        }
    )*};
}
sums!(u8 u16 u32);

/// What a cell counts for.
pub enum Values {
    /// 1 in this state, and 0 in any other.
    Only(u8),
    /// None is above 15.
    ByState(Vec<u8>),
}

impl Values {
    pub fn new(by_state: &[u8]) -> Self {
        let counts_once = by_state.iter().map(|&value| u32::from(value)).sum::<u32>() == 1;
        let counted = by_state.iter().position(|&value| counts_once && value == 1);
        counted.map_or_else(|| Self::ByState(by_state.to_vec()), |state| Self::Only(state as u8))
    }
}

/// Gives each place the sum of what all the cells before it count for.
#[inline(always)]
pub fn sum_along<S: Simd, T: Sum>(simd: S, values: &Values, cells: &[u8], sums: &mut [T]) {
    match values {
        &Values::Only(counted) => sum_values(
            simd,
            cells,
            sums,
            #[inline(always)]
            |states| are(u8x32::from_slice(simd, states), counted) & 1,
        ),
        Values::ByState(values) => {
            sum_values(simd, cells, sums, |states| u8x32::from_fn(simd, |i| values[usize::from(states[i])]))
        }
    }
}

#[inline(always)]
fn sum_values<S: Simd, T: Sum>(simd: S, cells: &[u8], sums: &mut [T], values_of: impl Fn(&[u8; CHUNK]) -> u8x32<S>) {
    /// The cells whose sum surely fits a byte.
    const BLOCK: usize = CHUNK / 2;
    let in_second_word = u8x32::from_fn(simd, |i| if i % BLOCK < BLOCK / 2 { 0 } else { u8::MAX });
    let end_of_first_word = u8x32::splat(simd, BLOCK as u8 / 2 - 1);
    let end_of_block = u8x32::splat(simd, BLOCK as u8 - 1);
    let mut before = T::from(0);
    let mut carry = u8x16::splat(simd, 0);
    for (sums, states) in sums.as_chunks_mut::<CHUNK>().0.iter_mut().zip(cells.as_chunks::<CHUNK>().0) {
        let values = values_of(states);
        let mut within = values;
        for shift in [8, 16, 32] {
            within += (within.bitcast::<u64x4<S>>() << shift).bitcast::<u8x32<S>>();
        }
        within += within.swizzle_dyn_within_blocks(end_of_first_word) & in_second_word;
        // Sums that are bytes need not leave the vectors.
        if size_of::<T>() == 1 {
            let (first, second) = within.swizzle_dyn_within_blocks(end_of_block).split();
            let halfway = carry + first;
            bytemuck::cast_slice_mut(sums).copy_from_slice((within - values + carry.combine(halfway)).as_slice());
            carry = halfway + second;
            continue;
        }
        let earlier: [u8; CHUNK] = (within - values).into();
        let halfway = before.wrapping_add(&within[BLOCK - 1].into());
        let mut chunk = [before; CHUNK];
        chunk[BLOCK..].fill(halfway);
        chunk.iter_mut().zip(earlier).for_each(|(sum, earlier)| *sum = sum.wrapping_add(&earlier.into()));
        *sums = chunk;
        before = halfway.wrapping_add(&within[CHUNK - 1].into());
    }
}

/// Gives each place its sum `along`, and the result for the place that is `back` before it. The `sums` start that far
/// before the first.
#[inline(always)]
pub fn sum_down<T: Sum>(along: &[T], back: usize, sums: &mut [T]) {
    let sums = &mut sums[..back + along.len()];
    for (place, along) in (0..).step_by(CHUNK).zip(along.as_chunks::<CHUNK>().0) {
        let mut chunk: [T; CHUNK] = *array_at(sums, place);
        chunk.iter_mut().zip(along).for_each(|(sum, along)| *sum = sum.wrapping_add(along));
        *array_at_mut(sums, back + place) = chunk;
    }
}

/// All ones for each cell that is in a state.
#[inline(always)]
pub fn are<S: Simd>(states: u8x32<S>, state: u8) -> u8x32<S> {
    states.simd_eq(state).to_vector().bitcast()
}
