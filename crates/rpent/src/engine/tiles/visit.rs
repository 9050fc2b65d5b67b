//! One visit to a tile: gather its surroundings, step them, and see what changed.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use crate::geometry::bit_range;
use crate::kernel::circuit::Circuit;
use crate::kernel::vector::{Words, gate, load, overlaps, splat, store};
use crate::kernel::{Job, window};

pub const SIDE: usize = 48;
/// The cells round a tile that make it up to the kernel's window: the most generations in a visit.
pub const HALO: usize = (window::SIDE - SIDE) / 2;
/// The bits of a row that hold cells.
pub const CELLS: u64 = ((1 << SIDE) - 1) << HALO;

/// A tile's cells. Each row sits in its word as it will in the window, with zeros for the halo.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Rows(pub [u64; SIDE]);

impl Rows {
    pub const EMPTY: Self = Self([0; SIDE]);
}

/// The numbers of a tile and the eight around it, in reading order. 0 stands for empty space.
pub type Links = [u32; 9];
pub const ITSELF: usize = 4;

/// A tile that changed, and a bit for each of its [`Links`] that the change can reach.
pub type Change = (u32, u16);

/// The columns of a tile that a visit of this many generations carries west, nowhere, and east.
#[inline(always)]
fn margins(generations: u32) -> [u64; 3] {
    let (start, end, depth) = (HALO as i64, (HALO + SIDE) as i64, i64::from(generations));
    [bit_range(start..start + depth), CELLS, bit_range(end - depth..end)]
}

/// The links that these changed cells can reach, as in a [`Change`].
pub fn reach(changed: &Rows, generations: u32) -> u16 {
    let bands =
        [0..HALO, 0..SIDE, SIDE - HALO..SIDE].map(|rows| changed.0[rows].iter().fold(0, |used, row| used | row));
    (0..9).map(|link| u16::from(bands[link / 3] & margins(generations)[link % 3] != 0) << link).sum()
}

/// The window round a tile.
#[inline(always)]
fn gather<S: Simd>(simd: S, tiles: &[Rows], links: &Links) -> window::Window<S> {
    let (halo, inside) = (HALO / Words::<S>::LEN, SIDE / Words::<S>::LEN);
    let mut window = [splat(simd, 0); window::SIDE / 2];
    for (band, first, count, to) in [(0, inside - halo, halo, 0), (3, 0, inside, halo), (6, 0, halo, halo + inside)] {
        let rows = |link: usize| &tiles[links[band + link] as usize].0;
        let (west_rows, middle_rows, east_rows) = (rows(0), rows(1), rows(2));
        for i in 0..count {
            let west = load(simd, west_rows, first + i) >> SIDE as u32;
            let middle = load(simd, middle_rows, first + i);
            let east = load(simd, east_rows, first + i) << SIDE as u32;
            window[to + i] = gate!(|west, middle, east| west | middle | east);
        }
    }
    window
}

/// Visits a list of tiles. `next` holds their state two visits ago, and receives the new one.
pub struct Visits<'a> {
    pub tiles: &'a [u32],
    pub links: &'a [Links],
    pub current: &'a [Rows],
    /// The part of the other plane that starts at tile `first`.
    pub next: &'a mut [Rows],
    pub first: usize,
    pub generations: u32,
    pub odd: bool,
    /// One for each of `tiles`.
    pub changes: &'a mut [Change],
}

impl Job for Visits<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, mut circuit: impl Circuit<S>) {
        let (halo, inside) = (HALO / Words::<S>::LEN, SIDE / Words::<S>::LEN);
        let margins = margins(self.generations);
        for (&tile, change) in self.tiles.iter().zip(self.changes) {
            let mut window = gather(simd, self.current, &self.links[tile as usize]);
            window::advance(&mut circuit, &mut window, self.generations, self.odd);

            let rows = &mut self.next[tile as usize - self.first].0;
            let [mut top, mut middle, mut bottom] = [splat(simd, 0); 3];
            for i in 0..inside {
                let new = window[halo + i] & CELLS;
                let changed = new ^ load(simd, rows, i);
                store::<S>(new, rows, i);
                match i {
                    _ if i < halo => top |= changed,
                    _ if i >= inside - halo => bottom |= changed,
                    _ => middle |= changed,
                }
            }
            let bands = [top, top | middle | bottom, bottom];
            let mut reach = 0;
            for link in 0..9 {
                reach |= u16::from(overlaps::<S>(bands[link / 3], margins[link % 3])) << link;
            }
            *change = (tile, reach);
        }
    }
}

/// One generation of a tile whose window gets `extra` cells from across a grid's edge.
pub struct EdgeVisit<'a> {
    pub links: &'a Links,
    pub current: &'a [Rows],
    pub extra: &'a [u64; window::SIDE],
    pub odd: bool,
    pub next: &'a mut Rows,
}

impl Job for EdgeVisit<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, mut circuit: impl Circuit<S>) {
        let lanes = Words::<S>::LEN;
        let mut window = gather(simd, self.current, self.links);
        for (i, rows) in window[..window::SIDE / lanes].iter_mut().enumerate() {
            *rows |= load(simd, self.extra, i);
        }
        window::advance(&mut circuit, &mut window, 1, self.odd);
        for i in 0..SIDE / lanes {
            store::<S>(window[HALO / lanes + i], &mut self.next.0, i);
        }
    }
}
