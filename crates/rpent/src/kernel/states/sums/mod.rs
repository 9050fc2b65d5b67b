//! Larger than Life: running sums over a window, a few reads of those for each cell, and then its fate.
//!
//! The sums wrap, in the narrowest integer that holds a neighbourhood's. Only differences of them are used, so neither
//! that nor what they start from matters. Nor do the ends of rows, so the window is taken as one long row.

mod fates;
mod running;
mod square;
mod taps;

use std::sync::Arc;

use fearless_simd::Simd;

use super::window::{CHUNK, Frame, GROUP, StateWindow, array_at, array_at_mut};
use crate::error::Result;
use crate::geometry::Point;
use crate::kernel::Work;
use crate::kernel::backend::{Backend, vectorize};
use crate::memory::{self, CacheLine};
use crate::rule::{LongRange, Outcomes, steps_within};
use fates::Fates;
use running::{Sum, sum_along, sum_down};
use taps::{DIRECTIONS, PLANES, Tap, taps_for};

/// About the widest margin that repays its cells.
const BEST_MARGIN: usize = 10;
/// A smaller square spends too much on its margin, unless that is cheap.
const LEAST_SIDE: usize = 128;
const LEAST_SIDE_IF_CHEAP: usize = 64;
/// The work of a chunk: for its running sums, for each byte of a sum in each tap, and for its fates.
const RUNNING_WORK: f64 = 2.5;
const TAP_WORK: f64 = 0.3;
const FATE_WORK: f64 = 2.0;

pub struct SumPlan {
    reach: usize,
    /// For every cell, or for triangles that point each way.
    taps: Vec<Vec<Tap>>,
    is_used: [bool; PLANES],
    fates: [Fates; 2],
    /// Every cell of the square counts alike.
    is_square: bool,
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
        Self {
            reach: weights.reach as usize,
            is_used: std::array::from_fn(|plane| taps.iter().flatten().any(|tap| tap.plane == plane)),
            taps,
            fates: outcomes.each_ref().map(|outcomes| Fates::new(outcomes, rule.states, bias, extra)),
            is_square: bias == 0 && !rule.is_triangular && steps_within(weights.reach).all(|step| weight(step) == 1),
            bias: bias as u32,
            sum_bytes: [1, 2].into_iter().find(|bytes| span >> (8 * bytes) == 0).unwrap_or(4),
            grid_corner,
        }
    }

    pub fn best_side(&self) -> usize {
        let has_cheap_margin = self.is_square && self.reach <= BEST_MARGIN;
        (2 * self.reach).next_power_of_two().max(if has_cheap_margin { LEAST_SIDE_IF_CHEAP } else { LEAST_SIDE })
    }

    pub fn best_stride(&self) -> usize {
        // Across the edge of a torus, a triangle in the margin may point the wrong way.
        let is_triangular = self.taps.len() > 1;
        if is_triangular { 1 } else { 1 << (BEST_MARGIN / self.reach).max(1).ilog2() }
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

pub struct SumStepper {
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

impl SumStepper {
    pub fn new(plan: &Arc<SumPlan>, side: usize) -> Result<Self> {
        let reads = plan.taps.iter().map(|_| Reads::default()).collect();
        Ok(Self { plan: Arc::clone(plan), planes: memory::zeroed_lines(plan.bytes_for(side))?, reads })
    }

    pub fn step(&mut self, backend: Backend, frame: Frame, odd: bool) {
        let layout = self.plan.layout(frame.stride, frame.height + 2 * self.plan.reach);
        match self.plan.sum_bytes {
            1 => self.step_in::<u8>(backend, frame, &layout, odd),
            2 => self.step_in::<u16>(backend, frame, &layout, odd),
            _ => self.step_in::<u32>(backend, frame, &layout, odd),
        }
    }

    fn step_in<T: Sum>(&mut self, backend: Backend, frame: Frame, layout: &Layout, odd: bool) {
        let Self { plan, planes, reads } = self;
        let fates = &plan.fates[usize::from(odd)];
        let planes: &mut [T] = bytemuck::cast_slice_mut(planes);
        let (along, others) = planes.split_at_mut(layout.starts[0] + layout.cells);
        let others_start = along.len();
        let along = &mut along[layout.starts[0]..];
        vectorize!(backend, simd => sum_along(simd, &fates.values, frame.cells, along));
        if let Some(fates) = fates.as_simple().filter(|_| plan.is_square && size_of::<T>() <= size_of::<u16>()) {
            return vectorize!(backend, simd => square::decide(simd, fates, plan.reach, along, frame));
        }
        for plane in (1..PLANES).filter(|&plane| plan.is_used[plane]) {
            let back = frame.stride.wrapping_add_signed(DIRECTIONS[plane - 1].0 as isize);
            let from_above = &mut others[layout.starts[plane] - others_start - back..];
            vectorize!(backend, _simd => sum_down(along, back, from_above));
        }
        plan.place_taps(layout, frame.stride, reads);
        vectorize!(backend, simd => plan.decide(simd, fates, reads, planes, frame));
    }
}

impl SumPlan {
    fn place_taps(&self, layout: &Layout, stride: usize, reads: &mut [Reads]) {
        let reach = self.reach as i64;
        for (Reads { added, taken, scaled }, taps) in reads.iter_mut().zip(&self.taps) {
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

    #[inline(always)]
    fn decide<S: Simd, T: Sum>(&self, simd: S, fates: &Fates, reads: &[Reads], planes: &[T], frame: Frame) {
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
                fates.next(simd, array_at(cells, place), &sums, array_at_mut(next, place));
                place += GROUP;
            }
        }
    }
}

impl Reads {
    #[inline(always)]
    fn sum<T: Sum>(&self, planes: &[T], bias: T) -> [T; GROUP] {
        let mut sums = [bias; GROUP];
        for &place in &self.added {
            sums.iter_mut()
                .zip(array_at::<_, GROUP>(planes, place))
                .for_each(|(sum, read)| *sum = sum.wrapping_add(read));
        }
        for &place in &self.taken {
            sums.iter_mut()
                .zip(array_at::<_, GROUP>(planes, place))
                .for_each(|(sum, read)| *sum = sum.wrapping_sub(read));
        }
        for &(place, factor) in &self.scaled {
            let reads = sums.iter_mut().zip(array_at::<_, GROUP>(planes, place));
            reads.for_each(|(sum, read)| *sum = sum.wrapping_add(&read.wrapping_mul(&T::wrapped(factor))));
        }
        sums
    }
}
