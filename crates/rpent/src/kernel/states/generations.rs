//! Generations, whatever its two-state rule.
//!
//! The three cells above and the west one index four tables of 16 bytes, the centre and the east cell choose among
//! those, and the three cells below pick a bit.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32};

use super::window::{CHUNK, StateWindow};
use crate::geometry::AROUND;
use crate::kernel::Work;
use crate::kernel::backend::{Backend, vectorize};
use crate::rule::{Local, Neighbourhood};

const CHUNK_WORK: Work = 4;
const BIT_OF: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

#[derive(Clone)]
pub struct Generations {
    /// By the centre and the east cell, then by the west one and the row above.
    tables: [[u8; 16]; 4],
    last_state: u8,
}

impl Generations {
    /// `None` for a rule of another family.
    pub fn of(rule: &Local) -> Option<Self> {
        let Local::Generations { states, .. } = rule else { return None };
        let mut tables = [[0; 16]; 4];
        for cells in Neighbourhood::all().filter(|cells| rule.next(&AROUND.map(|step| cells.has(step).into())) == 1) {
            let [above, middle, below] = [6, 3, 0].map(|shift| usize::from(cells.bits() >> shift & 0b111));
            tables[middle & 0b11][middle >> 2 << 3 | above] |= 1 << below;
        }
        Some(Self { tables, last_state: (states - 1) as u8 })
    }

    pub fn work_for(width: usize, height: usize) -> Work {
        CHUNK_WORK * (width.div_ceil(CHUNK) * height) as Work
    }

    pub fn step(&self, backend: Backend, window: &StateWindow, output: &mut [u8]) {
        vectorize!(backend, simd => self.step_on(simd, window, output));
    }

    #[inline(always)]
    fn step_on<S: Simd>(&self, simd: S, window: &StateWindow, output: &mut [u8]) {
        let bit_of = table(simd, &BIT_OF);
        let [neither, east, centre, both] = &self.tables;
        let [neither, east, centre, both] =
            [table(simd, neither), table(simd, east), table(simd, centre), table(simd, both)];
        let [zero, one] = [u8x32::splat(simd, 0), u8x32::splat(simd, 1)];
        for x in (0..window.width).step_by(CHUNK) {
            let mut above = Row::load(simd, &window.cells[x..]).triple;
            let mut middle = Row::load(simd, &window.cells[window.stride + x..]);
            for y in 0..window.height {
                let below = Row::load(simd, &window.cells[(y + 2) * window.stride + x..]);
                let index = above | middle.west & 0b1000;
                let if_dead = select(
                    middle.east,
                    east.swizzle_dyn_within_blocks(index),
                    neither.swizzle_dyn_within_blocks(index),
                );
                let if_alive =
                    select(middle.east, both.swizzle_dyn_within_blocks(index), centre.swizzle_dyn_within_blocks(index));
                let bit = bit_of.swizzle_dyn_within_blocks(below.triple);
                let state = middle.states;
                let is_empty = state.simd_eq(zero);
                let lives = (if_alive & middle.centre | is_empty.select(if_dead, zero)) & bit;
                let aged = (is_empty | state.simd_eq(self.last_state)).select(zero, state + one);
                let next = lives.simd_eq(zero).select(aged, one);
                output[y * window.output_stride() + x..][..CHUNK].copy_from_slice(next.as_slice());
                above = middle.triple;
                middle = below;
            }
        }
    }
}

#[inline(always)]
fn table<S: Simd>(simd: S, bytes: &[u8; 16]) -> u8x32<S> {
    u8x32::block_splat(u8x16::from_slice(simd, bytes))
}

/// Each byte of `mask` is all ones or all zeros.
#[inline(always)]
fn select<S: Simd>(mask: u8x32<S>, yes: u8x32<S>, no: u8x32<S>) -> u8x32<S> {
    mask.cast_signed().simd_lt(0).select(yes, no)
}

/// A chunk of cells, and which of them and of those beside them are in state 1.
#[derive(Clone, Copy)]
struct Row<S: Simd> {
    states: u8x32<S>,
    west: u8x32<S>,
    centre: u8x32<S>,
    east: u8x32<S>,
    /// Those three as a number.
    triple: u8x32<S>,
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    fn load(simd: S, cells: &[u8]) -> Self {
        let cells = &cells[..CHUNK + 2];
        let states = u8x32::from_slice(simd, &cells[1..=CHUNK]);
        let west = Self::alive(u8x32::from_slice(simd, &cells[..CHUNK]));
        let centre = Self::alive(states);
        let east = Self::alive(u8x32::from_slice(simd, &cells[2..]));
        Self { states, west, centre, east, triple: west & 0b100 | centre & 0b010 | east & 0b001 }
    }

    #[inline(always)]
    fn alive(states: u8x32<S>) -> u8x32<S> {
        states.simd_eq(1).to_vector().bitcast()
    }
}
