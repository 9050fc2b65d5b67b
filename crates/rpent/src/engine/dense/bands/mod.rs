//! The dense engine's workspace: boards laid out so that the kernel never moves a lane.

mod advance;

use bytemuck::{Pod, Zeroable};

use crate::error::Result;
use crate::geometry::bit_range;
use crate::memory;

/// The most rows in a band. Four columns of them fit in a first-level cache.
const BAND_ROWS: usize = 144;
/// While a column is written, its old self and the one to its west are still being read.
const COLUMNS_IN_USE: usize = 2;
/// The first column is also kept to the end, for a torus.
const SPARE_COLUMNS: usize = COLUMNS_IN_USE + 1;

/// The widest vector is a cache line.
const MOST_LANES: usize = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; MOST_LANES]);

/// The size and edges of the boards in a workspace. Neither side is 0.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Shape {
    pub width: usize,
    pub height: usize,
    pub wrap_x: bool,
    pub wrap_y: bool,
}

impl Shape {
    pub fn new(width: usize, height: usize, wraps: bool) -> Self {
        Self { width, height, wrap_x: wraps, wrap_y: wraps }
    }

    pub fn words_per_row(self) -> usize {
        self.width.div_ceil(64)
    }
}

/// A row above or below a band: its offset in a column, that of the row which it copies, and a mask
/// that is 0 past a dead edge.
struct Halo {
    to: usize,
    from: usize,
    mask: u64,
}

/// One board, or several of one shape, cut into horizontal bands with a band to each lane.
///
/// ```text
///     a column of the board        the same in a workspace, a vector to a line
///
///     row 0  \  band 0             lane 0   lane 1
///     row 1  /                     (edge)   row 1     halo
///     row 2  \  band 1             row 0    row 2
///     row 3  /                     row 1    row 3
///                                  row 2    (edge)    halo
/// ```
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
    /// The rows of a band without its halos, and the words in a row.
    rows: usize,
    columns: usize,
    /// Where each column starts within a group, and then each spare one. After them all comes a
    /// column of zeros, for dead edges.
    slots: Vec<usize>,
    old_slots: Vec<usize>,
    halos: Vec<Halo>,
    /// A row on its way in or out.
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
        let padded_boards = if boards == 1 { 1 } else { boards.next_multiple_of(lanes) };
        let columns_and_zeros = shape.words_per_row() + SPARE_COLUMNS + 1;
        let lines = (padded_boards * rows * columns_and_zeros).div_ceil(MOST_LANES);
        if self.lines.len() < lines {
            self.lines = memory::zeroed(lines)?;
            // The next `arrange` must not take the old layout to be in place.
            self.boards = 0;
        }
        Ok(())
    }

    /// Lays the workspace out for `boards` boards, for which there must be room.
    pub fn arrange(&mut self, shape: Shape, boards: usize, lanes: usize) {
        if (shape, boards, lanes) == (self.shape, self.boards, self.lanes) {
            return;
        }
        let bands_per_board = Self::bands_per_board(shape, boards, lanes);
        let rows = shape.height.div_ceil(bands_per_board);
        let columns = shape.words_per_row();
        self.shape = shape;
        self.boards = boards;
        self.lanes = lanes;
        self.bands_per_board = bands_per_board;
        self.rows = rows;
        self.columns = columns;
        self.slots = (0..columns + SPARE_COLUMNS).map(|slot| slot * self.column_len()).collect();
        self.old_slots.clone_from(&self.slots);
        let group_len = self.group_len();
        let zeros = self.zeros();
        let groups = bytemuck::cast_slice_mut::<_, u64>(&mut self.lines).chunks_exact_mut(group_len);
        groups.for_each(|group| group[zeros..].fill(0));
        debug_assert!((boards * bands_per_board).div_ceil(lanes) * group_len <= self.lines.len() * MOST_LANES);
        self.line.resize(columns, 0);
        self.halos.clear();
        for band in 0..boards * bands_per_board {
            let board = band / bands_per_board;
            let top = self.top(band);
            for (row, y) in [(0, top.wrapping_sub(1)), (rows + 1, top + rows)] {
                let mask = if y < shape.height || shape.wrap_y { u64::MAX } else { 0 };
                let y = y.wrapping_add(shape.height) % shape.height;
                let holder = board * bands_per_board + y / rows;
                let from = self.offset(holder, y - self.top(holder) + 1);
                self.halos.push(Halo { to: self.offset(band, row), from, mask });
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
    fn offset(&self, band: usize, row: usize) -> usize {
        band / self.lanes * self.group_len() + row * self.lanes + band % self.lanes
    }

    /// Calls `each` with the workspace from a row's offset on, the slots, a row's worth of scratch,
    /// the board and the board's row, for every row of every band.
    #[inline(always)]
    fn for_each_row(&mut self, mut each: impl FnMut(&mut [u64], &[usize], &mut [u64], usize, usize)) {
        let bands = self.boards * self.bands_per_board;
        for group in (0..bands).step_by(self.lanes) {
            let mut starts = [(0, 0, 0); MOST_LANES];
            let starts = &mut starts[..self.lanes.min(bands - group)];
            for (band, start) in (group..).zip(starts.iter_mut()) {
                *start = (self.offset(band, 1), band / self.bands_per_board, self.top(band));
            }
            let words: &mut [u64] = bytemuck::cast_slice_mut(&mut self.lines);
            // Lanes share cache lines, so they are the inner loop.
            for row in 0..self.rows {
                for &(offset, board, top) in starts.iter() {
                    each(&mut words[offset + row * self.lanes..], &self.slots, &mut self.line, board, top + row);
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
        let last = self.columns - 1;
        let mask = bit_range(0..self.last_cells().into());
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
}
