//! Larger than Life: running sums over a window, a few reads of those for each cell, and then its fate.
//!
//! The sums wrap, in the narrowest integer that holds a neighbourhood's. Only differences of them are used, so neither
//! that nor what they start from matters. Nor do the ends of rows, so the window is taken as one long row.

use std::sync::Arc;

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u64x4};
use num_traits::{AsPrimitive, WrappingAdd, WrappingMul, WrappingSub};

use super::taps::{DIRECTIONS, PLANES, Tap, taps_for};
use super::window::{CHUNK, Frame, GROUP, StateWindow, are, array_at, array_at_mut};
use crate::error::Result;
use crate::geometry::Point;
use crate::kernel::Work;
use crate::kernel::backend::{Backend, vectorize};
use crate::memory::{self, CacheLine};
use crate::rule::{LongRange, Outcomes, Sums as SumRanges};

/// With more runs of sums than this, it is quicker to search them for each cell.
const FEW_RUNS: usize = 24;
/// The work of a chunk: for its running sums, for each byte of a sum in each tap, and for its fates.
const RUNNING_WORK: f64 = 5.0;
const TAP_WORK: f64 = 0.3;
const FATE_WORK: f64 = 3.0;

trait Sum: Pod + Ord + From<u8> + WrappingAdd + WrappingSub + WrappingMul + AsPrimitive<u32> {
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

/// The first sum of a run, and how far its last is from that. Both wrap.
type Run = (u32, u32);

/// A step from an even or from an odd generation.
struct Fates {
    values: Vec<u8>,
    /// The one state that counts, if it counts for 1.
    counted: Option<u8>,
    /// For state 0 and for state 1.
    runs: [Vec<Run>; 2],
    is_inverted: bool,
}

pub struct SumPlan {
    reach: usize,
    /// 256 wraps to 0, as the state after the last then does.
    states: u8,
    /// For every cell, or for triangles that point each way.
    taps: Vec<Vec<Tap>>,
    is_used: [bool; PLANES],
    fates: [Fates; 2],
    /// What is added to a sum to make the least 0.
    bias: u32,
    sum_bytes: usize,
    grid_corner: Point,
}

impl SumPlan {
    pub fn new(rule: &LongRange, outcomes: &[Outcomes; 2], grid_corner: Point) -> Self {
        let weights = &rule.weights;
        // A hole in the middle would take two more taps. The centre's state is known, so it can be allowed for.
        let extra = weights.at((1, 0)) - weights.at((0, 0));
        let weight = |step: Point| weights.at(step) + if step == (0, 0) { extra } else { 0 };
        let flips: &[i64] = if rule.is_triangular { &[1, -1] } else { &[1] };
        let taps: Vec<Vec<Tap>> =
            flips.iter().map(|flip| taps_for(weights.reach, |(x, y)| weight((x, flip * y)))).collect();

        let largest = i64::from(rule.outcomes.values.iter().copied().fold(1, u8::max));
        let extremes = weights.extremes();
        let bias = -(extremes.start() + extra.min(0)) * largest;
        let span = (extremes.end() + extra.max(0)) * largest + bias;
        let fates = outcomes.each_ref().map(|Outcomes { values, birth, survival, is_inverted }| {
            let runs = |sums: &SumRanges, state: usize| {
                let shift = bias + extra * i64::from(values[state]);
                sums.iter().map(|sums| ((sums.start() + shift) as u32, (sums.end() - sums.start()) as u32)).collect()
            };
            let counts_once = values.iter().map(|&value| u32::from(value)).sum::<u32>() == 1;
            let counted = values.iter().position(|&value| counts_once && value == 1).map(|state| state as u8);
            Fates {
                values: values.clone(),
                counted,
                runs: [runs(birth, 0), runs(survival, 1)],
                is_inverted: *is_inverted,
            }
        });
        Self {
            reach: weights.reach as usize,
            states: rule.states as u8,
            is_used: std::array::from_fn(|plane| taps.iter().flatten().any(|tap| tap.plane == plane)),
            taps,
            fates,
            bias: bias as u32,
            sum_bytes: [1, 2].into_iter().find(|bytes| span >> (8 * bytes) == 0).unwrap_or(4),
            grid_corner,
        }
    }

    pub fn is_triangular(&self) -> bool {
        self.taps.len() > 1
    }

    pub fn work_for(&self, width: usize, height: usize) -> Work {
        let taps = self.taps.iter().map(Vec::len).sum::<usize>() * self.sum_bytes;
        let read = (width + 2 * self.reach).div_ceil(CHUNK) * (height + 2 * self.reach);
        let stepped = width.div_ceil(CHUNK) * height;
        (RUNNING_WORK * read as f64 + (FATE_WORK + TAP_WORK * taps as f64) * stepped as f64) as Work
    }

    fn layout(&self, stride: usize, rows: usize) -> Layout {
        // An edge of the neighbourhood may start in the row above the window, and one column before it.
        let lead = stride + CHUNK;
        let cells = stride * rows + CHUNK;
        let mut len = 0;
        let starts = std::array::from_fn(|plane| {
            let start = len + lead;
            if plane == 0 || self.is_used[plane] {
                len = start + cells + GROUP;
            }
            start
        });
        Layout { starts, cells, len }
    }

    pub fn bytes_for(&self, side: usize) -> usize {
        self.layout(StateWindow::stride_for(side), side).len * self.sum_bytes
    }
}

/// Where the planes are, for one size of window.
struct Layout {
    /// The place in each of the window's first cell.
    starts: [usize; PLANES],
    /// How many sums each needs from there.
    cells: usize,
    len: usize,
}

pub struct Sums {
    plan: Arc<SumPlan>,
    planes: Vec<CacheLine>,
    reads: Vec<Reads>,
}

/// Taps as places in the planes, for the window's first cell.
#[derive(Default)]
struct Reads {
    added: Vec<usize>,
    taken: Vec<usize>,
    scaled: Vec<(usize, u32)>,
}

impl Sums {
    pub fn new(plan: &Arc<SumPlan>, side: usize) -> Result<Self> {
        let reads = plan.taps.iter().map(|_| Reads::default()).collect();
        Ok(Self { plan: Arc::clone(plan), planes: memory::zeroed_lines(plan.bytes_for(side))?, reads })
    }

    pub fn step(&mut self, backend: Backend, frame: Frame, odd: bool) {
        let layout = self.plan.layout(frame.stride, frame.height + 2 * self.plan.reach);
        self.place_taps(&layout, frame.stride);
        match self.plan.sum_bytes {
            1 => self.step_in::<u8>(backend, frame, &layout, odd),
            2 => self.step_in::<u16>(backend, frame, &layout, odd),
            _ => self.step_in::<u32>(backend, frame, &layout, odd),
        }
    }

    fn place_taps(&mut self, layout: &Layout, stride: usize) {
        let reach = self.plan.reach as i64;
        for (Reads { added, taken, scaled }, taps) in self.reads.iter_mut().zip(&self.plan.taps) {
            added.clear();
            taken.clear();
            scaled.clear();
            for &Tap { plane, step: (x, y), factor } in taps {
                let place = (layout.starts[plane] as i64 + (reach + y) * stride as i64 + reach + x) as usize;
                match factor {
                    1 => added.push(place),
                    -1 => taken.push(place),
                    _ => scaled.push((place, factor as u32)),
                }
            }
        }
    }

    fn step_in<T: Sum>(&mut self, backend: Backend, frame: Frame, layout: &Layout, odd: bool) {
        let plan = &*self.plan;
        let fates = &plan.fates[usize::from(odd)];
        let planes: &mut [T] = bytemuck::cast_slice_mut(&mut self.planes);
        let (along, others) = planes.split_at_mut(layout.starts[0] + layout.cells);
        let others_start = along.len();
        let along = &mut along[layout.starts[0]..];
        vectorize!(backend, simd => sum_along(simd, fates, frame.cells, along));
        for plane in (1..PLANES).filter(|&plane| plan.is_used[plane]) {
            let back = frame.stride.wrapping_add_signed(DIRECTIONS[plane - 1].0 as isize);
            let from_above = &mut others[layout.starts[plane] - others_start - back..];
            vectorize!(backend, _simd => sum_down(along, back, from_above));
        }
        vectorize!(backend, _simd => plan.decide(fates, &self.reads, planes, frame));
    }
}

impl SumPlan {
    #[inline(always)]
    fn decide<T: Sum>(&self, fates: &Fates, reads: &[Reads], planes: &[T], frame: Frame) {
        let Frame { cells, next, stride, width, height, corner } = frame;
        let cells = &cells[self.reach * (stride + 1)..];
        let bias = T::wrapped(self.bias);
        let first_parity = (corner.0 ^ corner.1 ^ self.grid_corner.0 ^ self.grid_corner.1) as usize;
        let mut place = 0;
        for y in 0..height {
            // A group may have gone on into this row, or past it.
            place = place.max(y * stride);
            while place < y * stride + width {
                let mut sums = reads[0].sum(&planes[place..], bias);
                if let Some(upside_down) = reads.get(1) {
                    let others = upside_down.sum(&planes[place..], bias);
                    let pairs = sums.as_chunks_mut::<CHUNK>().0.iter_mut().zip(others.as_chunks::<CHUNK>().0);
                    for (start, (sums, others)) in (place..).step_by(CHUNK).zip(pairs) {
                        let first_odd = (first_parity ^ (start / stride) ^ 1) % 2;
                        (0..CHUNK).for_each(|i| sums[i] = if i % 2 == first_odd { others[i] } else { sums[i] });
                    }
                }
                *array_at_mut(next, place) = fates.next(array_at(cells, place), &sums, self.states);
                place += GROUP;
            }
        }
    }
}

/// Gives each place the sum of what all the cells before it count for.
#[inline(always)]
fn sum_along<S: Simd, T: Sum>(simd: S, fates: &Fates, cells: &[u8], sums: &mut [T]) {
    /// The cells whose sum surely fits a byte.
    const BLOCK: usize = CHUNK / 2;
    let in_second_word = u8x32::from_fn(simd, |i| if i % BLOCK < BLOCK / 2 { 0 } else { u8::MAX });
    let end_of_first_word = u8x32::splat(simd, BLOCK as u8 / 2 - 1);
    let end_of_block = u8x32::splat(simd, BLOCK as u8 - 1);
    let mut before = T::from(0);
    let mut carry = u8x16::splat(simd, 0);
    for (sums, states) in sums.as_chunks_mut::<CHUNK>().0.iter_mut().zip(cells.as_chunks::<CHUNK>().0) {
        let values = fates.values_of(u8x32::from_slice(simd, states));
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
fn sum_down<T: Sum>(along: &[T], back: usize, sums: &mut [T]) {
    let sums = &mut sums[..back + along.len()];
    for (place, along) in (0..).step_by(CHUNK).zip(along.as_chunks::<CHUNK>().0) {
        let mut chunk: [T; CHUNK] = *array_at(sums, place);
        chunk.iter_mut().zip(along).for_each(|(sum, along)| *sum = sum.wrapping_add(along));
        *array_at_mut(sums, back + place) = chunk;
    }
}

impl Reads {
    #[inline(always)]
    fn sum<T: Sum>(&self, planes: &[T], bias: T) -> [T; GROUP] {
        let mut sums = [bias; GROUP];
        for &place in &self.added {
            sums.iter_mut().zip(array_at::<_, GROUP>(planes, place)).for_each(|(sum, read)| *sum = sum.wrapping_add(read));
        }
        for &place in &self.taken {
            sums.iter_mut().zip(array_at::<_, GROUP>(planes, place)).for_each(|(sum, read)| *sum = sum.wrapping_sub(read));
        }
        for &(place, factor) in &self.scaled {
            let reads = sums.iter_mut().zip(array_at::<_, GROUP>(planes, place));
            reads.for_each(|(sum, read)| *sum = sum.wrapping_add(&read.wrapping_mul(&T::wrapped(factor))));
        }
        sums
    }
}

impl Fates {
    #[inline(always)]
    fn values_of<S: Simd>(&self, states: u8x32<S>) -> u8x32<S> {
        match self.counted {
            Some(counted) => are(states, counted) & 1,
            None => u8x32::from_fn(states.simd, |i| self.values[usize::from(states[i])]),
        }
    }

    /// All ones for each sum that is in one of the runs.
    #[inline(always)]
    fn are_in<T: Sum>(sums: &[T; GROUP], runs: &[Run]) -> [u8; GROUP] {
        let mut found = [0; GROUP];
        let mut mark = |(first, span): Run| {
            let [first, span] = [T::wrapped(first), T::wrapped(span)];
            found.iter_mut().zip(sums).for_each(|(found, sum)| *found |= mask(sum.wrapping_sub(&first) <= span));
        };
        match *runs {
            [run] => mark(run),
            _ if runs.len() <= FEW_RUNS => runs.iter().copied().for_each(mark),
            _ => return search(*sums, runs),
        }
        found
    }

    /// As under Generations, a cell goes to the next state unless it is held.
    #[inline(always)]
    fn next<T: Sum>(&self, states: &[u8; GROUP], sums: &[T; GROUP], state_count: u8) -> [u8; GROUP] {
        let are_born = Self::are_in(sums, &self.runs[0]);
        let survive = Self::are_in(sums, &self.runs[1]);
        let inversion = mask(self.is_inverted);
        let mut next = [0; GROUP];
        for i in 0..GROUP {
            let state = states[i];
            let held = mask(state == 0) & !(are_born[i] ^ inversion) | mask(state == 1) & (survive[i] ^ inversion);
            let aged = state.wrapping_add(1).wrapping_add(held);
            next[i] = aged & mask(aged != state_count);
        }
        next
    }
}

#[inline(always)]
fn mask(is_set: bool) -> u8 {
    u8::from(is_set).wrapping_neg()
}

/// [`Fates::are_in`] for many runs.
#[inline(never)]
fn search<T: Sum>(sums: [T; GROUP], runs: &[Run]) -> [u8; GROUP] {
    sums.map(|sum| {
        let sum: u32 = sum.as_();
        let later = runs.partition_point(|&(first, _)| first <= sum);
        mask(runs[..later].last().is_some_and(|&(first, span)| sum - first <= span))
    })
}
