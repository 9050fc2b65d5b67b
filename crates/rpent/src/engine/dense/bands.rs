//! The dense engine's workspace: boards laid out so that the kernel never moves a lane.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use crate::error::Result;
use crate::geometry::bit_range;
use crate::kernel::gates::{Gates, Row};
use crate::kernel::vector::{Words, load, store};
use crate::kernel::{Job, Kernel};
use crate::memory;

/// The most rows in a band. Four columns of them fit in a first-level cache.
const BAND_ROWS: usize = 144;
/// The first column is kept to the end for a torus, and two more are in use at any time.
const SPARE_COLUMNS: usize = 3;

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
/// below, which is filled before each generation. Where the height does not divide, the last bands
/// overlap and compute the same rows.
///
/// The step is in place: a new column is written over an old one that nothing needs any more, and
/// `slots` says where each column now is.
#[derive(Default)]
pub struct Bands {
    lines: Vec<CacheLine>,
    shape: Shape,
    boards: usize,
    lanes: usize,
    bands_per_board: usize,
    rows: usize,
    columns: usize,
    /// Where each column starts within a group, and then each spare one. After them all comes a
    /// column of zeros, for dead edges.
    slots: Vec<usize>,
    old_slots: Vec<usize>,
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
        let words = boards.next_multiple_of(if boards == 1 { 1 } else { lanes })
            * rows
            * (shape.width.div_ceil(64) + SPARE_COLUMNS + 1);
        if self.lines.len() * 8 < words {
            (self.lines, self.boards) = (memory::zeroed(words.div_ceil(8))?, 0);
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
        (self.rows, self.columns) = (rows, columns);
        self.slots = (0..columns + SPARE_COLUMNS).map(|slot| slot * self.column_len()).collect();
        self.old_slots.clone_from(&self.slots);
        let (group_len, zeros) = (self.group_len(), self.zeros());
        let groups = bytemuck::cast_slice_mut::<_, u64>(&mut self.lines).chunks_exact_mut(group_len);
        groups.for_each(|group| group[zeros..].fill(0));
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
        self.zeros() + self.column_len()
    }

    /// Where the column of zeros starts within a group.
    fn zeros(&self) -> usize {
        (self.columns + SPARE_COLUMNS) * self.column_len()
    }

    /// Where a band's row is, relative to the start of a column in the first group.
    fn place(&self, band: usize, row: usize) -> usize {
        band / self.lanes * self.group_len() + row * self.lanes + band % self.lanes
    }

    /// Calls `each` with the workspace from a row's place on, the slots, a row's worth of scratch,
    /// the board and the board's row, for every row of every band.
    #[inline(always)]
    fn for_each_row(&mut self, mut each: impl FnMut(&mut [u64], &[usize], &mut [u64], usize, usize)) {
        let bands = self.boards * self.bands_per_board;
        for group in (0..bands).step_by(self.lanes) {
            let mut starts = [(0, 0, 0); 8];
            let starts = &mut starts[..self.lanes.min(bands - group)];
            for (band, start) in (group..).zip(starts.iter_mut()) {
                *start = (self.place(band, 1), band / self.bands_per_board, self.top(band));
            }
            let words: &mut [u64] = bytemuck::cast_slice_mut(&mut self.lines);
            // Lanes share cache lines, so they are the inner loop.
            for row in 0..self.rows {
                for &(place, board, top) in starts.iter() {
                    each(&mut words[place + row * self.lanes..], &self.slots, &mut self.line, board, top + row);
                }
            }
        }
    }

    /// Takes the cells from `read`, which is given a board and a row and fills in its words.
    pub fn load(&mut self, mut read: impl FnMut(usize, usize, &mut [u64])) {
        self.for_each_row(|words, slots, line, board, y| {
            read(board, y, line);
            slots.iter().zip(line).for_each(|(&slot, word)| words[slot] = *word);
        });
    }

    /// Gives every row to `write`, some more than once.
    pub fn store(&mut self, mut write: impl FnMut(usize, usize, &[u64])) {
        let (last, mask) = (self.columns - 1, bit_range(0..self.last_cells().into()));
        self.for_each_row(|words, slots, line, board, y| {
            slots.iter().zip(&mut *line).for_each(|(&slot, word)| *word = words[slot]);
            line[last] &= mask;
            write(board, y, line);
        });
    }

    /// The cells in the last column: 1 to 64.
    fn last_cells(&self) -> u32 {
        (self.shape.width - 64 * (self.columns - 1)) as u32
    }

    pub fn advance(&mut self, kernel: &Kernel, generations: u64, odd: bool) {
        let mut lines = std::mem::take(&mut self.lines);
        kernel.run(Advance { bands: self, words: bytemuck::cast_slice_mut(&mut lines), generations, odd });
        self.lines = lines;
    }

    #[inline(always)]
    fn fill_halos<S: Simd>(&self, simd: S, words: &mut [u64]) {
        // A small board that divides evenly has each halo in the next lane, and is worth the shortcut.
        let in_next_lane =
            self.boards == 1 && self.shape.height == self.lanes * self.rows && self.bands_per_board == self.lanes;
        let keep = |edge: usize| {
            Words::<S>::from_fn(simd, |lane| if lane != edge || self.shape.wrap_y { u64::MAX } else { 0 })
        };
        let (keep_above, keep_below) = (keep(0), keep(self.lanes - 1));
        for &slot in &self.slots[..self.columns] {
            let words = &mut words[slot..];
            if in_next_lane {
                store::<S>(load(simd, words, self.rows).rotate_elements_right::<1>() & keep_above, words, 0);
                store::<S>(load(simd, words, 1).rotate_elements_left::<1>() & keep_below, words, self.rows + 1);
            } else {
                self.halos.iter().for_each(|&(halo, source, mask)| words[halo] = words[source] & mask);
            }
        }
    }

    /// Gives each column its slot for the next generation: a spare one, or that of the column two to
    /// its west, which has been read for the last time by then.
    #[inline(always)]
    fn turn_over(&mut self) {
        let old = &mut self.old_slots;
        std::mem::swap(&mut self.slots, old);
        let columns = self.columns;
        for (column, slot) in self.slots.iter_mut().enumerate() {
            *slot = old[match column {
                ..SPARE_COLUMNS => columns + column,
                // Here a slot is spare: it was the first column's, or one of the last two's.
                _ if column == columns => 0,
                _ if column > columns => column - SPARE_COLUMNS,
                _ => column - 2,
            }];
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
    fn run<S: Simd>(self, simd: S, mut gates: impl Gates<S>) {
        let Self { bands, words, generations, odd } = self;
        let (len, group_len, last, last_cells) =
            (bands.column_len(), bands.group_len(), bands.columns - 1, bands.last_cells());
        let groups = (bands.boards * bands.bands_per_board).div_ceil(bands.lanes);
        let (wrap, zeros) = (bands.shape.wrap_x, bands.zeros());
        for generation in 0..generations {
            gates.set_parity(odd ^ (generation % 2 == 1));
            bands.fill_halos(simd, words);
            bands.turn_over();
            let (slots, destinations) = (&bands.old_slots[..=last], &bands.slots[..=last]);
            let past_edge = |column: usize| if wrap { slots[column] } else { zeros };
            for group in 0..groups {
                for (column, (&slot, &to)) in slots.iter().zip(destinations).enumerate() {
                    let west = if column == 0 { past_edge(last) } else { slots[column - 1] };
                    let east = if column == last { past_edge(0) } else { slots[column + 1] };

                    let (before, rest) = words[group * group_len..].split_at_mut(to);
                    let (output, after) = rest.split_at_mut(len);
                    let old =
                        |slot: usize| &(if slot < to { &before[slot..] } else { &after[slot - to - len..] })[..len];
                    let three = [old(west), old(slot), old(east)];
                    let cells =
                        [if column == 0 { last_cells } else { 64 }, if column == last { last_cells } else { 64 }];
                    match cells {
                        [64, 64] => step_column::<S, false>(simd, &mut gates, three, cells, output),
                        _ => step_column::<S, true>(simd, &mut gates, three, cells, output),
                    }
                }
            }
        }
    }
}

/// Writes the next generation of the middle of three columns. If they are `RAGGED`, `cells` says
/// how many the west one and the middle one hold.
#[inline(always)]
fn step_column<S: Simd, const RAGGED: bool>(
    simd: S,
    gates: &mut impl Gates<S>,
    three: [&[u64]; 3],
    cells: [u32; 2],
    output: &mut [u64],
) {
    #[inline(always)]
    fn row<S: Simd, const RAGGED: bool>(simd: S, gates: &impl Gates<S>, three: [&[u64]; 3], cells: [u32; 2]) -> Row<S> {
        let (west, middle, east) = (load(simd, three[0], 0), load(simd, three[1], 0), load(simd, three[2], 0));
        if RAGGED {
            let middle = middle & (u64::MAX >> (64 - cells[1]));
            gates.row(middle << 1 | (west >> (cells[0] - 1)) & 1, middle, middle >> 1 | east << (cells[1] - 1))
        } else {
            gates.row(middle << 1 | west >> 63, middle, middle >> 1 | east << 63)
        }
    }
    let lanes = Words::<S>::LEN;
    let [west, middle, east] = three;
    let mut above = row::<S, RAGGED>(simd, gates, three, cells);
    let mut current = row::<S, RAGGED>(simd, gates, [&west[lanes..], &middle[lanes..], &east[lanes..]], cells);
    // Two rows at a time, so that the three rows' registers need not be passed along.
    let pairs = |column| <[u64]>::chunks_exact(column, 2 * lanes);
    let below = pairs(&west[2 * lanes..]).zip(pairs(&middle[2 * lanes..])).zip(pairs(&east[2 * lanes..]));
    for (((west, middle), east), output) in below.zip(output[lanes..].chunks_exact_mut(2 * lanes)) {
        let first = row::<S, RAGGED>(simd, gates, [west, middle, east], cells);
        store::<S>(gates.next(above, current, first), output, 0);
        let second = row::<S, RAGGED>(simd, gates, [&west[lanes..], &middle[lanes..], &east[lanes..]], cells);
        store::<S>(gates.next(current, first, second), output, 1);
        (above, current) = (first, second);
    }
    if middle.len() / lanes % 2 == 1 {
        let end = middle.len() - lanes;
        let last = row::<S, RAGGED>(simd, gates, [&west[end..], &middle[end..], &east[end..]], cells);
        store::<S>(gates.next(above, current, last), &mut output[end - lanes..], 0);
    }
}
