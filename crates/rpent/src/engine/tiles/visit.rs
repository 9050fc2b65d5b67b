//! One visit to a tile: gather its surroundings, step them, and see what changed.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use crate::geometry::bit_range;
use crate::kernel::gates::Gates;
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
pub struct TileCells(pub [u64; SIDE]);

impl TileCells {
    pub const EMPTY: Self = Self([0; SIDE]);
}

/// The numbers of a tile and the eight around it, in reading order.
pub type Links = [u32; 9];
pub const ITSELF: usize = 4;

/// The link that leads back from the tile at the end of this one.
#[inline(always)]
pub fn opposite(link: usize) -> usize {
    2 * ITSELF - link
}

/// What a visit found. Each field has a bit for each of the tile's [`Links`].
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    /// The tiles in whose window a cell differs from two steps ago.
    pub changed: u16,
    /// The tiles beside which a cell was alive during the step. The tile's own bit is never set.
    pub touched: u16,
}

/// The columns of a tile that a visit of this many generations carries west, nowhere, and east.
#[inline(always)]
fn margins(generations: u32) -> [u64; 3] {
    let start = HALO as i64;
    let end = (HALO + SIDE) as i64;
    let depth = i64::from(generations);
    [bit_range(start..start + depth), CELLS, bit_range(end - depth..end)]
}

/// A bit for each link whose tile these cells can affect in so many generations.
pub fn windows_with(cells: &TileCells, generations: u32) -> u16 {
    let bands = [0..HALO, 0..SIDE, SIDE - HALO..SIDE].map(|rows| cells.0[rows].iter().fold(0, |used, row| used | row));
    (0..9).map(|link| u16::from(bands[link / 3] & margins(generations)[link % 3] != 0) << link).sum()
}

/// The window round a tile.
#[inline(always)]
fn gather<S: Simd>(simd: S, tiles: &[TileCells], links: &Links) -> window::Window<S> {
    let halo = HALO / Words::<S>::LEN;
    let inside = SIDE / Words::<S>::LEN;
    let mut window = [splat(simd, 0); window::SIDE / 2];
    // For each row of links: its first link, and which of its vectors go where in the window.
    let north = (0, inside - halo, halo, 0);
    let level = (3, 0, inside, halo);
    let south = (6, 0, halo, halo + inside);
    for (band, first, count, to) in [north, level, south] {
        let rows = |link: usize| &tiles[links[band + link] as usize].0;
        let west_rows = rows(0);
        let middle_rows = rows(1);
        let east_rows = rows(2);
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
    pub current: &'a [TileCells],
    /// The part of the other buffer that starts at tile `first`.
    pub next: &'a mut [TileCells],
    pub first: usize,
    pub generations: u32,
    pub odd: bool,
    /// One for each of `tiles`.
    pub outcomes: &'a mut [Outcome],
}

/// The cells that have been alive in any row, in a tile's top row, and in its bottom row.
struct Ever<S: Simd>([Words<S>; 3]);

impl<S: Simd> window::Watch<S> for Ever<S> {
    #[inline(always)]
    fn see(&mut self, bands: &window::Window<S>) {
        let count = window::SIDE / Words::<S>::LEN;
        let [top, any, bottom] = &mut self.0;
        *top |= bands[HALO % count];
        *bottom |= bands[(HALO + SIDE - 1) % count];
        for i in 0..count / 2 {
            let seen = *any;
            let a = bands[2 * i];
            let b = bands[2 * i + 1];
            *any = gate!(|seen, a, b| seen | a | b);
        }
    }
}

/// Ones in the lanes that hold any of these rows of a tile, as the kernel lays them out.
#[inline(always)]
fn lanes_with<S: Simd>(simd: S, first: usize, last: usize) -> Words<S> {
    let lane_of = |row: usize| (HALO + row) / (window::SIDE / Words::<S>::LEN);
    Words::<S>::from_fn(simd, |lane| if (lane_of(first)..=lane_of(last)).contains(&lane) { u64::MAX } else { 0 })
}

/// A bit for each link: whether the rows of its band have a cell in its columns.
#[inline(always)]
fn links_with<S: Simd>(bands: [Words<S>; 3], columns: [u64; 3]) -> u16 {
    let mut links = 0;
    for link in 0..9 {
        links |= u16::from(overlaps::<S>(bands[link / 3], columns[link % 3])) << link;
    }
    links
}

impl Job for Visits<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, mut gates: impl Gates<S>) {
        let halo = HALO / Words::<S>::LEN;
        let inside = SIDE / Words::<S>::LEN;
        let lanes = [lanes_with(simd, 0, 0), lanes_with(simd, 0, SIDE - 1), lanes_with(simd, SIDE - 1, SIDE - 1)];
        let border = margins(1);
        let margins = margins(self.generations);
        for (&tile, outcome) in self.tiles.iter().zip(self.outcomes) {
            let mut ever = Ever::<S>([splat(simd, 0); 3]);
            let mut window = gather(simd, self.current, &self.links[tile as usize]);
            window::advance(&mut gates, &mut window, self.generations, self.odd, &mut ever);
            let touched = links_with::<S>([ever.0[0] & lanes[0], ever.0[1] & lanes[1], ever.0[2] & lanes[2]], border);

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
            let changed = links_with::<S>([top, top | middle | bottom, bottom], margins);
            *outcome = Outcome { changed, touched: touched & !(1 << ITSELF) };
        }
    }
}

/// One generation of a tile whose window gets `extra` cells from across a grid's edge.
pub struct EdgeVisit<'a> {
    pub links: &'a Links,
    pub current: &'a [TileCells],
    pub extra: &'a [u64; window::SIDE],
    pub odd: bool,
    pub next: &'a mut TileCells,
}

impl Job for EdgeVisit<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, mut gates: impl Gates<S>) {
        let lanes = Words::<S>::LEN;
        let mut window = gather(simd, self.current, self.links);
        for (i, rows) in window[..window::SIDE / lanes].iter_mut().enumerate() {
            *rows |= load(simd, self.extra, i);
        }
        window::advance(&mut gates, &mut window, 1, self.odd, &mut ());
        for i in 0..SIDE / lanes {
            store::<S>(window[HALO / lanes + i], &mut self.next.0, i);
        }
    }
}
