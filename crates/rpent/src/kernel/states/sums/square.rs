//! The commonest kind of rule: a square, one run of births and one of survivals.
//!
//! The square slides down a column of chunks, taking in a row and leaving one, so its sums stay in registers.

use std::ops::{AddAssign, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x32};

use super::fates::{SimpleFates, SumRun};
use super::running::Sum;
use crate::kernel::states::window::{CHUNK, Frame, array_at, array_at_mut};

/// The sums of a chunk.
trait Lanes<S: Simd>: Copy + AddAssign + Sub<Output = Self> {
    type Sum: Sum;

    fn load(simd: S, sums: &[Self::Sum; CHUNK]) -> Self;

    /// All ones for each that is in a run.
    fn are_in(self, run: SumRun) -> u8x32<S>;
}

impl<S: Simd> Lanes<S> for u8x32<S> {
    type Sum = u8;

    #[inline(always)]
    fn load(simd: S, sums: &[u8; CHUNK]) -> Self {
        Self::from_slice(simd, sums)
    }

    #[inline(always)]
    fn are_in(self, run: SumRun) -> u8x32<S> {
        (self - run.first as u8).simd_le(run.span as u8).to_vector().bitcast()
    }
}

impl<S: Simd> Lanes<S> for u16x32<S> {
    type Sum = u16;

    #[inline(always)]
    fn load(simd: S, sums: &[u16; CHUNK]) -> Self {
        Self::from_slice(simd, sums)
    }

    #[inline(always)]
    fn are_in(self, run: SumRun) -> u8x32<S> {
        let (first, second) = (self - run.first as u16).simd_le(run.span as u16).to_vector().split();
        first.saturating_narrow(second).bitcast()
    }
}

/// `along` has the running sums along the window's rows, in one byte or two.
#[inline(always)]
pub fn decide<S: Simd, T: Sum>(simd: S, fates: SimpleFates, reach: usize, along: &[T], frame: Frame) {
    match size_of::<T>() {
        1 => slide::<S, u8x32<S>>(simd, fates, reach, bytemuck::cast_slice(along), frame),
        2 => slide::<S, u16x32<S>>(simd, fates, reach, bytemuck::cast_slice(along), frame),
        _ => unreachable!("wider sums go by taps"),
    }
}

#[inline(always)]
fn slide<S: Simd, L: Lanes<S>>(simd: S, fates: SimpleFates, reach: usize, along: &[L::Sum], frame: Frame) {
    let Frame { cells, next, stride, width, height, .. } = frame;
    let side = 2 * reach + 1;
    let last_row = (side - 1) * stride;
    let len = (height - 1) * stride + CHUNK;
    for x in (0..width).step_by(CHUNK) {
        let mut sums = L::load(simd, &[0.into(); CHUNK]);
        for place in (x..last_row).step_by(stride) {
            sums += L::load(simd, array_at(along, place + side)) - L::load(simd, array_at(along, place));
        }
        // Equal lengths let one check of a place serve them all.
        let top_left = &along[x..][..len];
        let top_right = &along[x + side..][..len];
        let bottom_left = &along[last_row + x..][..len];
        let bottom_right = &along[last_row + x + side..][..len];
        let cells = &cells[reach * (stride + 1) + x..][..len];
        let next = &mut next[x..][..len];
        for y in 0..height {
            let place = y * stride;
            sums += L::load(simd, array_at(bottom_right, place)) - L::load(simd, array_at(bottom_left, place));
            let states = u8x32::load(simd, array_at(cells, place));
            let states = fates.ageing.next(states, sums.are_in(fates.birth), sums.are_in(fates.survival));
            sums += L::load(simd, array_at(top_left, place)) - L::load(simd, array_at(top_right, place));
            *array_at_mut::<_, CHUNK>(next, place) = states.into();
        }
    }
}
