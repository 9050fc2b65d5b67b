//! Larger than Life: running sums over a window, a few reads of those for each cell, and then its fate.
//!
//! The sums wrap, in the narrowest integer that holds a neighbourhood's. Only differences of them are used, so neither
//! that nor what they start from matters.

use std::sync::Arc;

use bytemuck::Pod;
use num_traits::{AsPrimitive, WrappingAdd, WrappingMul, WrappingSub};

use super::taps::{DIRECTIONS, PLANES, Tap, taps_for};
use super::window::{CHUNK, StateWindow};
use crate::error::Result;
use crate::geometry::Point;
use crate::kernel::Work;
use crate::kernel::backend::{Backend, vectorize};
use crate::memory;
use crate::rule::{LongRange, Outcomes, Sums as SumRanges};

/// Columns before a plane's first, since a diagonal may start outside.
const LEFT_PAD: usize = 8;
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
    last_state: u8,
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
            last_state: (rule.states - 1) as u8,
            is_used: std::array::from_fn(|plane| taps.iter().flatten().any(|tap| tap.plane == plane)),
            taps,
            fates,
            bias: bias as u32,
            sum_bytes: [1, 2].into_iter().find(|bytes| span >> (8 * bytes) == 0).unwrap_or(4),
            grid_corner,
        }
    }

    pub fn work_for(&self, width: usize, height: usize) -> Work {
        let taps = self.taps.iter().map(Vec::len).sum::<usize>() * self.sum_bytes;
        let read = (width + 2 * self.reach).div_ceil(CHUNK) * (height + 2 * self.reach);
        let stepped = width.div_ceil(CHUNK) * height;
        (RUNNING_WORK * read as f64 + (FATE_WORK + TAP_WORK * taps as f64) * stepped as f64) as Work
    }

    /// A plane has a row above the window's first.
    fn layout(&self, width: usize, height: usize) -> Layout {
        let stride = LEFT_PAD + (width + 2 * self.reach).next_multiple_of(CHUNK) + CHUNK + LEFT_PAD;
        let rows = height + 2 * self.reach + 1;
        let mut len = 0;
        let starts = self.is_used.map(|is_used| {
            let start = len;
            len += stride * if is_used { rows } else { 1 };
            start
        });
        Layout { stride, starts, len }
    }

    pub fn bytes_for(&self, side: usize) -> usize {
        self.layout(side, side).len * self.sum_bytes
    }
}

/// Where the planes are, for one size of window.
struct Layout {
    stride: usize,
    starts: [usize; PLANES],
    len: usize,
}

pub struct Sums {
    plan: Arc<SumPlan>,
    planes: Vec<u32>,
    /// What each cell of a row counts for.
    values: Vec<u8>,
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
        let words = plan.bytes_for(side).div_ceil(size_of::<u32>());
        let values = vec![0; (side + 2 * plan.reach).next_multiple_of(CHUNK)];
        let reads = plan.taps.iter().map(|_| Reads::default()).collect();
        Ok(Self { plan: Arc::clone(plan), planes: memory::untouched(words, words)?, values, reads })
    }

    pub fn step(&mut self, backend: Backend, window: &StateWindow, odd: bool, output: &mut [u8]) {
        let layout = self.plan.layout(window.width, window.height);
        self.place_taps(&layout);
        match self.plan.sum_bytes {
            1 => vectorize!(backend, _simd => self.step_in::<u8>(window, &layout, odd, output)),
            2 => vectorize!(backend, _simd => self.step_in::<u16>(window, &layout, odd, output)),
            _ => vectorize!(backend, _simd => self.step_in::<u32>(window, &layout, odd, output)),
        }
    }

    fn place_taps(&mut self, layout: &Layout) {
        let reach = self.plan.reach as i64;
        for (Reads { added, taken, scaled }, taps) in self.reads.iter_mut().zip(&self.plan.taps) {
            added.clear();
            taken.clear();
            scaled.clear();
            for &Tap { plane, step: (x, y), factor } in taps {
                let place = layout.starts[plane]
                    + (1 + reach + y) as usize * layout.stride
                    + (LEFT_PAD as i64 + reach + x) as usize;
                match factor {
                    1 => added.push(place),
                    -1 => taken.push(place),
                    _ => scaled.push((place, factor as u32)),
                }
            }
        }
    }

    #[inline(always)]
    fn step_in<T: Sum>(&mut self, window: &StateWindow, layout: &Layout, odd: bool, output: &mut [u8]) {
        let plan = &*self.plan;
        let fates = &plan.fates[usize::from(odd)];
        let planes: &mut [T] = bytemuck::cast_slice_mut(&mut self.planes);
        let len = (window.width + 2 * plan.reach).next_multiple_of(CHUNK);
        for y in 0..window.height + 2 * plan.reach {
            let values = fates.values_of(&window.cells[y * window.stride..][..len], &mut self.values[..len]);
            add_row(values, 1 + y, plan.is_used, layout, planes);
        }

        let first_parity = window.corner.0 ^ window.corner.1 ^ plan.grid_corner.0 ^ plan.grid_corner.1;
        for (y, row) in output.chunks_exact_mut(window.output_stride()).enumerate() {
            let cells = &window.cells[(y + plan.reach) * window.stride + plan.reach..];
            for (x, next) in (0..).step_by(CHUNK).zip(row.as_chunks_mut::<CHUNK>().0) {
                let from_here = &planes[y * layout.stride + x..];
                let mut sums = self.reads[0].sum(from_here, T::wrapped(plan.bias));
                if let Some(upside_down) = self.reads.get(1) {
                    let others = upside_down.sum(from_here, T::wrapped(plan.bias));
                    let first_odd = (first_parity as usize ^ y ^ 1) % 2;
                    for i in 0..CHUNK {
                        sums[i] = if i % 2 == first_odd { others[i] } else { sums[i] };
                    }
                }
                *next = fates.next(chunk_at(cells, x), &sums, plan.last_state);
            }
        }
    }
}

#[inline(always)]
fn chunk_at<T>(items: &[T], place: usize) -> &[T; CHUNK] {
    items[place..place + CHUNK].first_chunk().expect("it is as long as a chunk")
}

/// Takes each running sum on to this row of the planes.
#[inline(always)]
fn add_row<T: Sum>(values: &[u8], y: usize, is_used: [bool; PLANES], layout: &Layout, planes: &mut [T]) {
    /// Multiplying by it gives each byte the sum of those up to it.
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let (along, others) = planes.split_at_mut(layout.starts[1]);
    let row_start = if is_used[0] { y * layout.stride } else { 0 };
    let along = &mut along[row_start + LEFT_PAD..][..values.len() + CHUNK];
    along[0] = T::from(0);
    let mut before = T::from(0);
    for (sums, eight) in along[1..].as_chunks_mut::<8>().0.iter_mut().zip(values.as_chunks::<8>().0) {
        let within = u64::from_le_bytes(*eight).wrapping_mul(EACH_BYTE).to_le_bytes();
        for i in 0..8 {
            sums[i] = before.wrapping_add(&within[i].into());
        }
        before = before.wrapping_add(&within[7].into());
    }
    for plane in 1..PLANES {
        if is_used[plane] {
            let start = layout.starts[plane] - layout.starts[1] + y * layout.stride + LEFT_PAD;
            let (above, row) = others.split_at_mut(start);
            let above = &above[(start - layout.stride).wrapping_add_signed(-DIRECTIONS[plane - 1].0 as isize)..];
            let inputs = along.as_chunks::<CHUNK>().0.iter().zip(above.as_chunks::<CHUNK>().0);
            for (sums, (along, above)) in row.as_chunks_mut::<CHUNK>().0.iter_mut().zip(inputs) {
                let mut chunk = *along;
                for i in 0..CHUNK {
                    chunk[i] = chunk[i].wrapping_add(&above[i]);
                }
                *sums = chunk;
            }
        }
    }
}

impl Reads {
    #[inline(always)]
    fn sum<T: Sum>(&self, planes: &[T], bias: T) -> [T; CHUNK] {
        let mut sums = [bias; CHUNK];
        for &place in &self.added {
            sums.iter_mut().zip(chunk_at(planes, place)).for_each(|(sum, read)| *sum = sum.wrapping_add(read));
        }
        for &place in &self.taken {
            sums.iter_mut().zip(chunk_at(planes, place)).for_each(|(sum, read)| *sum = sum.wrapping_sub(read));
        }
        for &(place, factor) in &self.scaled {
            let reads = sums.iter_mut().zip(chunk_at(planes, place));
            reads.for_each(|(sum, read)| *sum = sum.wrapping_add(&read.wrapping_mul(&T::wrapped(factor))));
        }
        sums
    }
}

impl Fates {
    #[inline(always)]
    fn values_of<'a>(&self, cells: &'a [u8], room: &'a mut [u8]) -> &'a [u8] {
        match self.counted {
            Some(1) if self.values.len() == 2 => return cells,
            Some(counted) => {
                for (values, cells) in room.as_chunks_mut::<CHUNK>().0.iter_mut().zip(cells.as_chunks::<CHUNK>().0) {
                    values.iter_mut().zip(*cells).for_each(|(value, state)| *value = (state == counted).into());
                }
            }
            None => room.iter_mut().zip(cells).for_each(|(value, &state)| *value = self.values[usize::from(state)]),
        }
        room
    }

    /// 1 for each sum that is in one of the runs.
    #[inline(always)]
    fn are_in<T: Sum>(sums: &[T; CHUNK], runs: &[Run]) -> [u8; CHUNK] {
        let mut found = [0; CHUNK];
        if runs.len() > FEW_RUNS {
            for (found, sum) in found.iter_mut().zip(sums) {
                let sum: u32 = sum.as_();
                let later = runs.partition_point(|&(first, _)| first <= sum);
                *found = runs[..later].last().is_some_and(|&(first, span)| sum - first <= span).into();
            }
            return found;
        }
        for &(first, span) in runs {
            let [first, span] = [T::wrapped(first), T::wrapped(span)];
            found.iter_mut().zip(sums).for_each(|(found, sum)| *found |= u8::from(sum.wrapping_sub(&first) <= span));
        }
        found
    }

    #[inline(always)]
    fn next<T: Sum>(&self, states: &[u8; CHUNK], sums: &[T; CHUNK], last_state: u8) -> [u8; CHUNK] {
        let are_born = Self::are_in(sums, &self.runs[0]);
        let survive = Self::are_in(sums, &self.runs[1]);
        let inversion = u8::from(self.is_inverted);
        let mut next = [0; CHUNK];
        for i in 0..CHUNK {
            let state = states[i];
            let aged = if state == last_state { 0 } else { state.wrapping_add(1) };
            let if_not_empty = if (state == 1) & (survive[i] != inversion) { 1 } else { aged };
            next[i] = if state == 0 { are_born[i] ^ inversion } else { if_not_empty };
        }
        next
    }
}
