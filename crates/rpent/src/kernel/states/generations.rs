//! Generations, on planes of bits and with the gates of its two-state rule.
//!
//! A window is cut into eight *bands* of rows, and they are laid over one another:
//!
//! ```text
//!     byte i of band j, bit k   <---->   byte i of plane k, bit j
//! ```
//!
//! So a plane has one bit of every state, and a cell's neighbours are the same bit of the bytes round it. Only a plane's
//! first and last rows look to another bit, which is the band above or below.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u32x8};

use super::window::{BANDS, CHUNK, StateWindow, array_at, array_at_mut};
use crate::circuit::{Polynomial, Table};
use crate::error::Result;
use crate::geometry::{AROUND, Rect};
use crate::kernel::Work;
use crate::kernel::backend::{Backend, vectorize};
use crate::kernel::gates::{Gates, Hexagonal, Minterms, Moore, Row, Scratch, VonNeumann};
use crate::memory::{self, CacheLine};
use crate::rule::{Local, Neighbourhood};

/// The work of a chunk of a plane: for the gates of a rule that counts and of any other, and for ageing each plane.
const COUNTING_WORK: Work = 4;
const MINTERMS_WORK: Work = 40;
const AGEING_WORK: Work = 1;
/// That of turning eight chunks into planes and back.
const TRANSPOSING_WORK: Work = 16;

#[derive(Clone)]
pub struct GenerationsPlan {
    gates: AnyGates,
    last_state: u8,
}

#[derive(Clone)]
enum AnyGates {
    VonNeumann(VonNeumann),
    Hexagonal(Hexagonal),
    Moore(Moore),
    Minterms(Minterms),
}

impl GenerationsPlan {
    /// `None` for a rule of another family.
    pub fn of(rule: &Local) -> Option<Self> {
        let Local::Generations { states, .. } = rule else { return None };
        let lives = |cells: Neighbourhood| rule.next(&AROUND.map(|step| cells.has(step).into())) == 1;
        let counting = |counted| Polynomial::fit(lives, counted);
        let gates = (counting(Neighbourhood::VON_NEUMANN).map(VonNeumann).map(AnyGates::VonNeumann))
            .or_else(|| counting(Neighbourhood::HEXAGONAL).map(Hexagonal).map(AnyGates::Hexagonal))
            .or_else(|| counting(Neighbourhood::FULL).map(Moore).map(AnyGates::Moore))
            .unwrap_or_else(|| AnyGates::Minterms(Minterms::new(&Table::new(lives))));
        Some(Self { gates, last_state: (states - 1) as u8 })
    }

    /// The planes that are stepped. Any others are empty.
    fn planes(&self) -> usize {
        (self.last_state.ilog2() as usize + 1).next_power_of_two().max(2)
    }

    /// The sides include the margins.
    pub fn work_for(&self, width: usize, height: usize, generations: usize) -> Work {
        let gates = if matches!(self.gates, AnyGates::Minterms(_)) { MINTERMS_WORK } else { COUNTING_WORK };
        let each = TRANSPOSING_WORK + generations as Work * (gates + AGEING_WORK * self.planes() as Work);
        each * (width.div_ceil(CHUNK) * StateWindow::rows_per_band(height)) as Work
    }

    pub fn bytes_for(side: usize) -> usize {
        3 * plane_bytes(side)
    }
}

/// With a row above and below, and a chunk before and after those.
fn plane_bytes(side: usize) -> usize {
    StateWindow::stride_for(side) * (StateWindow::rows_per_band(side) + 2) + 2 * CHUNK
}

pub struct Generations {
    plan: GenerationsPlan,
    /// The cells in state 1, with the padding of [`plane_bytes`].
    alive: Vec<CacheLine>,
    /// What the two-state rule makes of those.
    stepped: Vec<CacheLine>,
    on_grid: Vec<CacheLine>,
}

impl Generations {
    pub fn new(plan: &GenerationsPlan, side: usize) -> Result<Self> {
        let plane = || memory::zeroed_lines(plane_bytes(side));
        Ok(Self { plan: plan.clone(), alive: plane()?, stepped: plane()?, on_grid: plane()? })
    }

    /// No cell outside the `grid` lives.
    pub fn advance(&mut self, backend: Backend, window: &mut StateWindow, generations: usize, grid: Option<Rect>) {
        let StateWindow { stride, rect, .. } = *window;
        let len = stride * StateWindow::rows_per_band(rect.height as usize);
        let cells = &mut window.cells_mut()[..BANDS * len];
        let alive = &mut cast_slice_mut(&mut self.alive)[..len + 2 * (stride + CHUNK)];
        let stepped = &mut cast_slice_mut(&mut self.stepped)[..len];
        if let Some(grid) = grid {
            mark(grid.moved(-rect.x, -rect.y), stride, &mut cast_slice_mut(&mut self.on_grid)[..len]);
        }
        let on_grid = grid.map(|_| &cast_slice(&self.on_grid)[..len]);

        vectorize!(backend, simd => transpose(simd, cells));
        self.plan.find_alive(backend, cells, None, &mut alive[CHUNK + stride..][..len]);
        for _ in 0..generations {
            vectorize!(backend, _simd => surround(alive, stride, on_grid));
            match &self.plan.gates {
                AnyGates::VonNeumann(gates) => vectorize!(backend, simd => step(simd, gates, alive, stride, stepped)),
                AnyGates::Hexagonal(gates) => vectorize!(backend, simd => step(simd, gates, alive, stride, stepped)),
                AnyGates::Moore(gates) => vectorize!(backend, simd => step(simd, gates, alive, stride, stepped)),
                AnyGates::Minterms(gates) => vectorize!(backend, simd => step(simd, gates, alive, stride, stepped)),
            }
            self.plan.find_alive(backend, cells, Some(stepped), &mut alive[CHUNK + stride..][..len]);
        }
        vectorize!(backend, simd => transpose(simd, cells));
        window.lose_margin(generations);
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8], place: usize) -> u32x8<S> {
    u8x32::from_slice(simd, array_at::<_, CHUNK>(bytes, place)).bitcast()
}

#[inline(always)]
fn store<S: Simd>(bytes: &mut [u8], place: usize, chunk: u32x8<S>) {
    *array_at_mut::<_, CHUNK>(bytes, place) = chunk.bitcast::<u8x32<S>>().into();
}

/// Turns bands into planes, or planes into bands.
#[inline(always)]
fn transpose<S: Simd>(simd: S, cells: &mut [u8]) {
    let len = cells.len() / BANDS;
    for place in (0..len).step_by(CHUNK) {
        let mut chunks = [u32x8::splat(simd, 0); BANDS];
        for (band, chunk) in chunks.iter_mut().enumerate() {
            *chunk = load(simd, cells, band * len + place);
        }
        swap_bits::<S, 1>(&mut chunks, 0x5555_5555);
        swap_bits::<S, 2>(&mut chunks, 0x3333_3333);
        swap_bits::<S, 4>(&mut chunks, 0x0f0f_0f0f);
        for (band, &chunk) in chunks.iter().enumerate() {
            store(cells, band * len + place, chunk);
        }
    }
}

/// In each pair of chunks that are `APART`, swaps the `low` bits of the second with the others of the first.
#[inline(always)]
fn swap_bits<S: Simd, const APART: usize>(chunks: &mut [u32x8<S>; BANDS], low: u32) {
    for pair in 0..BANDS / 2 {
        let first = pair / APART * 2 * APART + pair % APART;
        let swapped = (chunks[first] >> APART as u32 ^ chunks[first + APART]) & low;
        chunks[first] ^= swapped << APART as u32;
        chunks[first + APART] ^= swapped;
    }
}

/// Makes a plane of the cells of a rectangle.
fn mark(rect: Rect, stride: usize, plane: &mut [u8]) {
    let rows = plane.len() / stride;
    plane.fill(0);
    for (y, row) in plane.chunks_mut(stride).enumerate() {
        let bands = (0..BANDS).filter(|band| rect.rows().contains(&((band * rows + y) as i64)));
        row[rect.x as usize..][..rect.width as usize].fill(bands.map(|band| 1 << band).sum());
    }
}

/// Clears what is off the grid, and gives the plane its rows above and below.
#[inline(always)]
fn surround(alive: &mut [u8], stride: usize, on_grid: Option<&[u8]>) {
    let len = alive.len() - 2 * (CHUNK + stride);
    let (above, rest) = alive[CHUNK..].split_at_mut(stride);
    let (plane, below) = rest.split_at_mut(len);
    plane.iter_mut().zip(on_grid.unwrap_or_default()).for_each(|(cells, on_grid)| *cells &= on_grid);
    for x in (0..stride).step_by(CHUNK) {
        let [mut last, mut first] = [*array_at::<_, CHUNK>(plane, len - stride + x), *array_at(plane, x)];
        last.iter_mut().for_each(|cells| *cells <<= 1);
        first.iter_mut().for_each(|cells| *cells >>= 1);
        *array_at_mut(above, x) = last;
        *array_at_mut(below, x) = first;
    }
}

#[inline(always)]
fn step<S: Simd>(simd: S, gates: &impl Gates, alive: &[u8], stride: usize, stepped: &mut [u8]) {
    #[inline(always)]
    fn row<S: Simd>(simd: S, gates: &impl Gates, alive: &[u8], place: usize) -> Row<u32x8<S>> {
        let cells = array_at::<_, { CHUNK + 2 }>(alive, place + CHUNK - 1);
        gates.row(load(simd, cells, 0), load(simd, cells, 1), load(simd, cells, 2))
    }
    // The compiler knows that no store changes a copy.
    let gates = &gates.clone();
    let scratch = &mut Scratch::new(simd);
    for x in (0..stride).step_by(CHUNK) {
        let mut above = row(simd, gates, alive, x);
        let mut upper = row(simd, gates, alive, x + stride);
        let mut place = x;
        while place < stepped.len() {
            let lower = row(simd, gates, alive, place + 2 * stride);
            let below = row(simd, gates, alive, place + 3 * stride);
            let [first, second] = gates.next([above, upper, lower, below], scratch);
            store(stepped, place, first);
            store(stepped, place + stride, second);
            above = lower;
            upper = below;
            place += 2 * stride;
        }
    }
}

impl GenerationsPlan {
    /// Finds the cells in state 1, having first aged them all if they have been `stepped`.
    fn find_alive(&self, backend: Backend, planes: &mut [u8], stepped: Option<&[u8]>, alive: &mut [u8]) {
        match self.planes() {
            2 => vectorize!(backend, simd => self.find_alive_in::<_, 2>(simd, planes, stepped, alive)),
            4 => vectorize!(backend, simd => self.find_alive_in::<_, 4>(simd, planes, stepped, alive)),
            _ => vectorize!(backend, simd => self.find_alive_in::<_, 8>(simd, planes, stepped, alive)),
        }
    }

    #[inline(always)]
    fn find_alive_in<S: Simd, const PLANES: usize>(
        &self,
        simd: S,
        planes: &mut [u8],
        stepped: Option<&[u8]>,
        alive: &mut [u8],
    ) {
        let len = alive.len();
        let mut last_state = [u32x8::splat(simd, 0); PLANES];
        for (plane, bit) in last_state.iter_mut().enumerate() {
            *bit = u32x8::splat(simd, u32::from(self.last_state >> plane & 1).wrapping_neg());
        }
        for place in (0..len).step_by(CHUNK) {
            let mut states = last_state;
            for (plane, bits) in states.iter_mut().enumerate() {
                *bits = load(simd, planes, plane * len + place);
            }
            if let Some(stepped) = stepped {
                age(&mut states, load(simd, stepped, place), &last_state);
                for (plane, &bits) in states.iter().enumerate() {
                    store(planes, plane * len + place, bits);
                }
            }
            store(alive, place, states[0] & !are_dying(&states));
        }
    }
}

#[inline(always)]
fn are_dying<S: Simd>(states: &[u32x8<S>]) -> u32x8<S> {
    let mut dying = states[1];
    for &bits in &states[2..] {
        dying |= bits;
    }
    dying
}

/// A birth or a death adds 1 to a state, and so does each generation after a death, up to the last state.
#[inline(always)]
fn age<S: Simd, const PLANES: usize>(states: &mut [u32x8<S>; PLANES], stepped: u32x8<S>, last: &[u32x8<S>; PLANES]) {
    let mut carry = are_dying(states) | states[0] ^ stepped;
    let mut stays = !carry;
    for plane in 0..PLANES {
        stays |= states[plane] ^ last[plane];
    }
    for bits in states {
        let sum = *bits ^ carry;
        carry &= *bits;
        *bits = sum & stays;
    }
}
