//! Steps 32×32 squares of cells, for the tiles and HashLife's base case.
//!
//! Nothing is known of what lies outside a *window*, so each generation spoils one more cell on every side.
//! The kernel needs the rows above and below a row to be in the same lane of other vectors, and there are
//! two ways to arrange that:
//!
//! ```text
//!     a window in each lane                   one window, a band of four rows in each lane
//!
//!     A0   B0   C0   D0  ...                  0    4    8   ...  28
//!     A1   B1   C1   D1  ...                  1    5    9   ...  29
//!     ...                                     2    6   10   ...  30
//!     A31  B31  C31  D31 ...                  3    7   11   ...  31
//! ```
//!
//! The first is the faster, since it moves no lanes and leaves out rows that are spoilt or not wanted.
//! The second takes the windows that are too few to fill a vector. Where the gates are dear and most rows are
//! empty, `sparse` is faster than either.

use bytemuck::{Pod, Zeroable};

use super::blocks::{BLOCK, load_bands, store_bands};
use super::gates::{Gates, Scratch};
use super::vector::Vector;

pub const SIDE: usize = 32;
const BAND: usize = BLOCK;
const BANDS: usize = SIDE / BAND;

/// The rows of a square, from the top.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Window(pub [u32; SIDE]);

/// What to do with each window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub generations: usize,
    /// Whether the first step is from an odd generation.
    pub odd: bool,
    /// The cells on every side that may be left spoilt: 4 or 8, and no fewer than the generations.
    pub margin: usize,
}

#[inline(always)]
pub fn advance<V: Vector>(simd: V::Simd, gates: &[impl Gates; 2], windows: &mut [Window], run: Run) {
    debug_assert!(run.generations <= run.margin && run.margin.is_multiple_of(BAND));
    let mut groups = windows.chunks_exact_mut(V::LANES);
    for group in &mut groups {
        advance_in_lanes::<V>(simd, gates, group, run);
    }
    for window in groups.into_remainder() {
        advance_in_bands::<V::Eight>(simd, gates, window, run);
    }
}

#[inline(always)]
fn advance_in_lanes<V: Vector>(simd: V::Simd, gates: &[impl Gates; 2], windows: &mut [Window], run: Run) {
    let mut rows = [V::zero(simd); SIDE];
    for (band, rows) in rows.as_chunks_mut::<BAND>().0.iter_mut().enumerate() {
        *rows = load_bands(simd, |lane| windows[lane].band(band));
    }
    let scratch = &mut Scratch::new(simd);
    for generation in 0..run.generations {
        let gates = &gates[usize::from(run.odd) ^ (generation % 2)].clone();
        let unused = run.margin - run.generations + generation;
        let rows = &mut rows[unused..SIDE - unused];
        let mut above = gates.row_of(rows[0]);
        let mut upper = gates.row_of(rows[1]);
        let mut y = 1;
        while y + 2 < rows.len() {
            let lower = gates.row_of(rows[y + 1]);
            let below = gates.row_of(rows[y + 2]);
            [rows[y], rows[y + 1]] = gates.next([above, upper, lower, below], scratch);
            above = lower;
            upper = below;
            y += 2;
        }
    }
    for band in run.margin / BAND..BANDS - run.margin / BAND {
        store_bands(rows.as_chunks().0[band], |lane, rows| *windows[lane].band_mut(band) = rows);
    }
}

#[inline(always)]
fn advance_in_bands<V: Vector>(simd: V::Simd, gates: &[impl Gates; 2], window: &mut Window, run: Run) {
    debug_assert_eq!(V::LANES, BANDS);
    let mut rows: [V; BAND] = load_bands(simd, |lane| window.band(lane));
    let scratch = &mut Scratch::new(simd);
    for generation in 0..run.generations {
        let gates = &gates[usize::from(run.odd) ^ (generation % 2)].clone();
        let [a, b, c, d] = [gates.row_of(rows[0]), gates.row_of(rows[1]), gates.row_of(rows[2]), gates.row_of(rows[3])];
        let above = [d[0].rotated_down(), d[1].rotated_down(), d[2].rotated_down()];
        let below = [a[0].rotated_up(), a[1].rotated_up(), a[2].rotated_up()];
        [rows[0], rows[1]] = gates.next([above, a, b, c], scratch);
        [rows[2], rows[3]] = gates.next([b, c, d, below], scratch);
    }
    store_bands(rows, |lane, rows| *window.band_mut(lane) = rows);
}

impl Window {
    pub const EMPTY: Self = Self([0; SIDE]);

    /// Whether it has just these rows. Unlike `==`, this makes no call to `memcmp`.
    #[inline(always)]
    pub fn has(&self, rows: &[u32; SIDE]) -> bool {
        self.0.iter().zip(rows).fold(0, |differences, (a, b)| differences | (a ^ b)) == 0
    }

    #[inline(always)]
    fn band(&self, band: usize) -> &[u32; BAND] {
        &self.0.as_chunks().0[band]
    }

    #[inline(always)]
    fn band_mut(&mut self, band: usize) -> &mut [u32; BAND] {
        &mut self.0.as_chunks_mut().0[band]
    }
}
