//! Generations, whatever its two-state rule.
//!
//! Adding 1 to every state takes 0 to 1, and 1 to 2. So the rule need only say which cells are *held*: those in state 0
//! that are not born, and those in state 1 that survive. It says so by byte shuffles, for 32 cells at a time.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32};

use super::window::{CHUNK, Frame, are, array_at, array_at_mut};
use crate::geometry::AROUND;
use crate::kernel::Work;
use crate::kernel::backend::{Backend, vectorize};
use crate::rule::{Local, Neighbourhood};

const COUNTING_CHUNK_WORK: Work = 2;
const GENERAL_CHUNK_WORK: Work = 4;
const BIT_OF: Table = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

type Table = [u8; 16];

#[derive(Clone)]
pub struct Generations {
    holding: Holding,
    /// 256 wraps to 0, as the state after the last then does.
    states: u8,
}

#[derive(Clone)]
enum Holding {
    /// All ones for a held cell in state 0, and in state 1, by the number of the nine that are in state 1.
    Counting([Table; 2]),
    /// The centre and the east cell choose a table, the west one and the row above index it, and the row below picks
    /// a bit.
    General([Table; 4]),
}

impl Generations {
    /// `None` for a rule of another family.
    pub fn of(rule: &Local) -> Option<Self> {
        let Local::Generations { states, .. } = rule else { return None };
        let mut by_count = [[None; 16]; 2];
        let mut only_counts = true;
        let mut tables = [[0; 16]; 4];
        for cells in Neighbourhood::all() {
            let state = u8::from(cells.has((0, 0)));
            let is_held = rule.next(&AROUND.map(|step| cells.has(step).into())) == state;
            let count = cells.bits().count_ones() as usize;
            only_counts &= *by_count[usize::from(state)][count].get_or_insert(is_held) == is_held;
            let [above, middle, below] = [6, 3, 0].map(|shift| usize::from(cells.bits() >> shift & 0b111));
            tables[middle & 0b11][middle >> 2 << 3 | above] |= u8::from(is_held) << below;
        }
        let masks = by_count.map(|row| row.map(|is_held| if is_held == Some(true) { u8::MAX } else { 0 }));
        let holding = if only_counts { Holding::Counting(masks) } else { Holding::General(tables) };
        Some(Self { holding, states: *states as u8 })
    }

    pub fn work_for(&self, width: usize, height: usize) -> Work {
        let each = if matches!(self.holding, Holding::Counting(_)) { COUNTING_CHUNK_WORK } else { GENERAL_CHUNK_WORK };
        each * (width.div_ceil(CHUNK) * height) as Work
    }

    pub fn step(&self, backend: Backend, frame: Frame) {
        match &self.holding {
            Holding::Counting(tables) => vectorize!(backend, simd => self.step_on(simd, frame, ByCount::new(simd, tables))),
            Holding::General(tables) => vectorize!(backend, simd => self.step_on(simd, frame, ByTable::new(simd, tables))),
        }
    }

    #[inline(always)]
    fn step_on<S: Simd>(&self, simd: S, frame: Frame, judge: impl Judge<S>) {
        let states = u8x32::splat(simd, self.states);
        let zero = u8x32::splat(simd, 0);
        let Frame { cells, next, stride, width, height, .. } = frame;
        for x in (0..width).step_by(CHUNK) {
            let mut above = judge.summary(&Row::load(simd, array_at(cells, x)));
            let mut middle = Row::load(simd, array_at(cells, stride + x));
            let cells = &cells[2 * stride + x..];
            let next = &mut next[x..];
            for y in 0..height {
                let below = Row::load(simd, array_at(cells, y * stride));
                let aged = middle.states + 1 + judge.held(above, &middle, judge.summary(&below));
                *array_at_mut::<_, CHUNK>(next, y * stride) = aged.simd_eq(states).select(zero, aged).into();
                above = judge.summary(&middle);
                middle = below;
            }
        }
    }
}

/// A way to find the held cells of a row.
trait Judge<S: Simd> {
    /// All that it needs of the row above or below.
    fn summary(&self, row: &Row<S>) -> u8x32<S>;

    /// All ones for each cell that is held.
    fn held(&self, above: u8x32<S>, row: &Row<S>, below: u8x32<S>) -> u8x32<S>;
}

struct ByCount<S: Simd> {
    if_empty: u8x32<S>,
    if_alive: u8x32<S>,
}

impl<S: Simd> ByCount<S> {
    #[inline(always)]
    fn new(simd: S, [if_empty, if_alive]: &[Table; 2]) -> Self {
        Self { if_empty: table(simd, if_empty), if_alive: table(simd, if_alive) }
    }
}

impl<S: Simd> Judge<S> for ByCount<S> {
    #[inline(always)]
    fn summary(&self, row: &Row<S>) -> u8x32<S> {
        u8x32::splat(row.west.simd, 0) - row.west - row.centre - row.east
    }

    #[inline(always)]
    fn held(&self, above: u8x32<S>, row: &Row<S>, below: u8x32<S>) -> u8x32<S> {
        let count = above + self.summary(row) + below;
        self.if_empty.swizzle_dyn_within_blocks(count) & are(row.states, 0)
            | self.if_alive.swizzle_dyn_within_blocks(count) & row.centre
    }
}

struct ByTable<S: Simd> {
    tables: [u8x32<S>; 4],
    bit_of: u8x32<S>,
}

impl<S: Simd> ByTable<S> {
    #[inline(always)]
    fn new(simd: S, [neither, east, centre, both]: &[Table; 4]) -> Self {
        let tables = [table(simd, neither), table(simd, east), table(simd, centre), table(simd, both)];
        Self { tables, bit_of: table(simd, &BIT_OF) }
    }
}

impl<S: Simd> Judge<S> for ByTable<S> {
    #[inline(always)]
    fn summary(&self, row: &Row<S>) -> u8x32<S> {
        row.west & 0b100 | row.centre & 0b010 | row.east & 0b001
    }

    #[inline(always)]
    fn held(&self, above: u8x32<S>, row: &Row<S>, below: u8x32<S>) -> u8x32<S> {
        let [neither, east, centre, both] = self.tables;
        let index = above | row.west & 0b1000;
        let has_east = row.east.cast_signed().simd_lt(0);
        let if_empty = has_east.select(east.swizzle_dyn_within_blocks(index), neither.swizzle_dyn_within_blocks(index));
        let if_alive = has_east.select(both.swizzle_dyn_within_blocks(index), centre.swizzle_dyn_within_blocks(index));
        let bit = self.bit_of.swizzle_dyn_within_blocks(below);
        let bits = if_empty & are(row.states, 0) | if_alive & row.centre;
        (bits & bit).simd_eq(bit).to_vector().bitcast()
    }
}

#[inline(always)]
fn table<S: Simd>(simd: S, bytes: &Table) -> u8x32<S> {
    u8x32::block_splat(u8x16::from_slice(simd, bytes))
}

/// A chunk of cells, and which of them and of those beside them are in state 1.
struct Row<S: Simd> {
    states: u8x32<S>,
    west: u8x32<S>,
    centre: u8x32<S>,
    east: u8x32<S>,
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    fn load(simd: S, cells: &[u8; CHUNK + 2]) -> Self {
        let states = u8x32::from_slice(simd, &cells[1..=CHUNK]);
        let west = are(u8x32::from_slice(simd, &cells[..CHUNK]), 1);
        let east = are(u8x32::from_slice(simd, &cells[2..]), 1);
        Self { states, west, centre: are(states, 1), east }
    }
}
