//! The dense engine's workspace: boards laid out so that the kernel never moves a lane.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use crate::error::Result;
use crate::geometry::bit_range;
use crate::kernel::circuit::{Circuit, Row};
use crate::kernel::vector::{Words, load, store};
use crate::kernel::{Job, Kernel};
use crate::memory;

/// The most rows in a band. Three columns of them fit in a first-level cache.
const BAND_ROWS: usize = 144;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

/// The size and edges of the boards in a workspace. Neither side is 0.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Shape {
    pub width: usize,
    pub height: usize,
    pub wrap_x: bool,
    pub wrap_y: bool,
}

/// One board, or several of one shape, cut into horizontal bands with a band to each lane.
///
/// Memory is ordered by group of bands, column of 64 cells, row and lane, so a cell's neighbours in
/// every direction are in the same lane of another vector. Each band has a halo row above and
/// below, and each group a halo column on either side; they are filled before each generation.
/// Where the height does not divide, the last bands overlap and compute the same rows.
///
/// The step is in place: each new column overwrites the old one to its west, which nothing needs
/// any more. The columns form a ring, and `first` follows it round.
#[derive(Default)]
pub struct Bands {
    lines: Vec<CacheLine>,
    shape: Shape,
    boards: usize,
    lanes: usize,
    bands_per_board: usize,
    rows: usize,
    /// Columns of the board, without the halo.
    columns: usize,
    first: usize,
    /// For each halo row: its place in a column, the place that it copies, and a mask that is 0
    /// past a dead edge.
    halos: Vec<(usize, usize, u64)>,
    line: Vec<u64>,
}

impl Bands {
    fn bands_per_board(shape: Shape, boards: usize, lanes: usize) -> usize {
        shape.height.div_ceil(BAND_ROWS).next_multiple_of(if boards == 1 { lanes } else { 1 })
    }

    /// Makes room for `boards` boards of this shape, or of any smaller one.
    pub fn reserve(&mut self, shape: Shape, boards: usize, lanes: usize) -> Result<()> {
        // A band has two halo rows, and at most one more from rounding.
        let rows = shape.height + 3 * Self::bands_per_board(shape, boards, lanes);
        let words =
            boards.next_multiple_of(if boards == 1 { 1 } else { lanes }) * rows * (shape.width.div_ceil(64) + 2);
        if self.lines.len() * 8 < words {
            self.lines = memory::zeroed(words.div_ceil(8))?;
        }
        Ok(())
    }

    /// Lays the workspace out for `boards` boards, for which there must be room.
    pub fn arrange(&mut self, shape: Shape, boards: usize, lanes: usize) {
        if (shape, boards, lanes) == (self.shape, self.boards, self.lanes) {
            return;
        }
        let bands_per_board = Self::bands_per_board(shape, boards, lanes);
        let (rows, columns) = (shape.height.div_ceil(bands_per_board), shape.width.div_ceil(64));
        (self.shape, self.boards, self.lanes, self.bands_per_board) = (shape, boards, lanes, bands_per_board);
        (self.rows, self.columns, self.first) = (rows, columns, 0);
        self.line.resize(columns, 0);
        self.halos.clear();
        for band in 0..boards * bands_per_board {
            let (board, top) = (band / bands_per_board, self.top(band));
            for (row, y) in [(0, top.wrapping_sub(1)), (rows + 1, top + rows)] {
                let mask = if y < shape.height || shape.wrap_y { u64::MAX } else { 0 };
                let y = y.wrapping_add(shape.height) % shape.height;
                let holder = board * bands_per_board + y / rows;
                self.halos.push((self.place(band, row), self.place(holder, y - self.top(holder) + 1), mask));
            }
        }
    }

    /// The board's row that is the band's first.
    fn top(&self, band: usize) -> usize {
        (band % self.bands_per_board * self.rows).min(self.shape.height - self.rows)
    }

    fn column_len(&self) -> usize {
        (self.rows + 2) * self.lanes
    }

    fn group_len(&self) -> usize {
        (self.columns + 2) * self.column_len()
    }

    /// Where a band's row is, relative to the start of a column in the first group.
    fn place(&self, band: usize, row: usize) -> usize {
        band / self.lanes * self.group_len() + row * self.lanes + band % self.lanes
    }

    /// The words of a column within its group. Column 0 is the west halo.
    #[inline(always)]
    fn column(&self, column: usize) -> Range<usize> {
        let slot = self.first + column;
        let start = if slot >= self.columns + 2 { slot - (self.columns + 2) } else { slot } * self.column_len();
        start..start + self.column_len()
    }

    /// Calls `each` with the place, board and board's row of every row of every band.
    #[inline(always)]
    fn for_each_row(&mut self, mut each: impl FnMut(&mut Self, usize, usize, usize)) {
        let bands = self.boards * self.bands_per_board;
        for group in (0..bands).step_by(self.lanes) {
            let mut starts = [(0, 0, 0); 8];
            let starts = &mut starts[..self.lanes.min(bands - group)];
            for (band, start) in (group..).zip(starts.iter_mut()) {
                *start = (self.place(band, 1), band / self.bands_per_board, self.top(band));
            }
            // Lanes share cache lines, so they are the inner loop.
            for row in 0..self.rows {
                for &(place, board, top) in starts.iter() {
                    each(self, place + row * self.lanes, board, top + row);
                }
            }
        }
    }

    /// Takes the cells from `read`, which is given a board and a row and fills in its words.
    pub fn load(&mut self, mut read: impl FnMut(usize, usize, &mut [u64])) {
        self.first = 0;
        let step = self.column_len();
        self.for_each_row(|this, place, board, y| {
            read(board, y, &mut this.line);
            let words: &mut [u64] = bytemuck::cast_slice_mut(&mut this.lines);
            for (column, &word) in this.line.iter().enumerate() {
                words[place + (column + 1) * step] = word;
            }
        });
    }

    /// Gives every row to `write`, some more than once.
    pub fn store(&mut self, mut write: impl FnMut(usize, usize, &[u64])) {
        let last_mask = self.last_mask();
        self.for_each_row(|this, place, board, y| {
            let words: &[u64] = bytemuck::cast_slice(&this.lines);
            for column in 0..this.columns {
                this.line[column] = words[place + this.column(column + 1).start];
            }
            this.line[this.columns - 1] &= last_mask;
            write(board, y, &this.line);
        });
    }

    /// The cells in the last column: 1 to 64.
    fn last_cells(&self) -> u32 {
        (self.shape.width - 64 * (self.columns - 1)) as u32
    }

    fn last_mask(&self) -> u64 {
        bit_range(0..self.last_cells().into())
    }

    pub fn advance(&mut self, kernel: &Kernel, generations: u64, odd: bool) {
        let mut lines = std::mem::take(&mut self.lines);
        kernel.run(Advance { bands: self, words: bytemuck::cast_slice_mut(&mut lines), generations, odd });
        self.lines = lines;
    }

    #[inline(always)]
    fn fill_halo_rows(&self, words: &mut [u64]) {
        for column in 1..=self.columns {
            let words = &mut words[self.column(column).start..];
            for &(halo, source, mask) in &self.halos {
                words[halo] = words[source] & mask;
            }
        }
    }

    #[inline(always)]
    fn fill_halo_columns<S: Simd>(&self, simd: S, group: &mut [u64]) {
        let [west, first, last, east] = [0, 1, self.columns, self.columns + 1].map(|column| self.column(column).start);
        let (cells, mask) = (self.last_cells(), self.last_mask());
        let wrap = if self.shape.wrap_x { u64::MAX } else { 0 };
        // In a part-filled last column, the cell past the edge is a bit of that same column.
        let past_edge = (mask.wrapping_add(1)) & wrap;
        for at in (0..self.column_len()).step_by(Words::<S>::LEN) {
            let (first_cells, last_cells) = (load(simd, &group[first + at..], 0), load(simd, &group[last + at..], 0));
            store::<S>((last_cells << (64 - cells)) & wrap, &mut group[west + at..], 0);
            store::<S>(first_cells & wrap, &mut group[east + at..], 0);
            if cells < 64 {
                store::<S>(last_cells & mask | (first_cells << cells) & past_edge, &mut group[last + at..], 0);
            }
        }
    }
}

struct Advance<'a> {
    bands: &'a mut Bands,
    words: &'a mut [u64],
    generations: u64,
    odd: bool,
}

impl Job for Advance<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, mut circuit: impl Circuit<S>) {
        let Self { bands, words, generations, odd } = self;
        let groups = (bands.boards * bands.bands_per_board).div_ceil(bands.lanes);
        for generation in 0..generations {
            circuit.set_parity(odd ^ (generation % 2 == 1));
            bands.fill_halo_rows(words);
            for group in 0..groups {
                let group = &mut words[group * bands.group_len()..][..bands.group_len()];
                bands.fill_halo_columns(simd, group);
                for column in 0..bands.columns {
                    let three = [bands.column(column), bands.column(column + 1), bands.column(column + 2)];
                    let [west, middle, east] =
                        group.get_disjoint_mut(three).expect("the ring has at least three columns");
                    step_column(simd, &mut circuit, west, middle, east);
                }
            }
            bands.first = bands.first.checked_sub(1).unwrap_or(bands.columns + 1);
        }
    }
}

/// Writes the next generation of `middle` over `west`.
#[inline(always)]
fn step_column<S: Simd>(simd: S, circuit: &mut impl Circuit<S>, west: &mut [u64], middle: &[u64], east: &[u64]) {
    #[inline(always)]
    fn row<S: Simd>(simd: S, circuit: &impl Circuit<S>, west: &[u64], middle: &[u64], east: &[u64]) -> Row<S> {
        let cells = load(simd, middle, 0);
        circuit.row(cells << 1 | load(simd, west, 0) >> 63, cells, cells >> 1 | load(simd, east, 0) << 63)
    }
    let lanes = Words::<S>::LEN;
    let mut rows = west.chunks_exact_mut(lanes).zip(middle.chunks_exact(lanes).zip(east.chunks_exact(lanes)));
    let (Some((w0, (m0, e0))), Some((w1, (m1, e1)))) = (rows.next(), rows.next()) else { return };
    let (mut above, mut current) = (row(simd, circuit, w0, m0, e0), row(simd, circuit, w1, m1, e1));
    let mut output = w1;
    for (west, (middle, east)) in rows {
        let below = row(simd, circuit, west, middle, east);
        store::<S>(circuit.next(above, current, below), output, 0);
        (above, current, output) = (current, below, west);
    }
}
