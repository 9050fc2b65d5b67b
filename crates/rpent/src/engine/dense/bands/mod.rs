//! The dense engine's workspace: boards laid out so that the kernel moves no lane and shifts no bit.

mod advance;
mod panel;
mod transfer;

use std::ops::Range;

use crate::error::Result;
use crate::kernel::Kernel;
use crate::memory::{self, CacheLine, LINE_WORDS};
use panel::Panel;

/// The most words in a column of one group. The six columns that a step has in hand fit a first-level cache.
const COLUMN_WORDS: usize = 640;
/// While a column is written, its old self and the one to its west are still being read.
const COLUMNS_IN_USE: usize = 2;
/// The first column is also kept to the end, for a torus.
const SPARE_COLUMNS: usize = COLUMNS_IN_USE + 1;
/// A panel's two edges, and a copy of a word that is not full.
const EDGE_COLUMNS: usize = 3;
/// A shorter run does not repay dealing out the panels.
const LEAST_GENERATIONS_FOR_PANELS: u64 = 4;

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

/// `0..len` in nearly equal parts, the longer ones first.
pub fn split(len: usize, parts: usize) -> Vec<Range<usize>> {
    let start = |part: usize| part * (len / parts) + part.min(len % parts);
    (0..parts).map(|part| start(part)..start(part + 1)).collect()
}

/// The rows of a board that one lane has.
struct Band {
    board: usize,
    rows: Range<usize>,
}

/// A row above or below a band: its offset from a column's start, that of the row which it copies, and a
/// mask that is 0 past a dead edge.
struct Halo {
    to: usize,
    from: usize,
    mask: u64,
}

/// The sizes of a workspace.
#[derive(Clone, Copy, Default, PartialEq)]
struct Layout {
    shape: Shape,
    boards: usize,
    lanes: usize,
    groups: usize,
    /// The rows of a group without its halos: an even number, since rows are stepped in pairs.
    rows: usize,
    widest_panel: usize,
}

impl Layout {
    fn new(shape: Shape, boards: usize, kernel: &Kernel, generations: u64) -> Self {
        let lanes = kernel.stepper.lanes();
        debug_assert!((1..=lanes).contains(&boards));
        let band_rows = shape.height.div_ceil(if boards == 1 { lanes } else { 1 });
        let groups = band_rows.div_ceil(COLUMN_WORDS / lanes);
        let rows = band_rows.div_ceil(groups).next_multiple_of(2);
        let has_panels = generations >= LEAST_GENERATIONS_FOR_PANELS && !kernel.stepper.needs_adjacent_bits();
        Self { shape, boards, lanes, groups, rows, widest_panel: if has_panels { panel::WIDEST } else { 1 } }
    }

    fn columns(self) -> usize {
        self.shape.words_per_row()
    }

    /// The cells in the last column: 1 to 64.
    fn last_cells(self) -> u32 {
        (self.shape.width - 64 * (self.columns() - 1)) as u32
    }

    fn column_len(self) -> usize {
        (self.rows + 2) * self.lanes
    }

    fn group_len(self) -> usize {
        (self.columns() + SPARE_COLUMNS) * self.column_len()
    }

    /// Where a band's row is, from the start of a column in the first group. The row may be one past the last.
    fn offset(self, lane: usize, row: usize) -> usize {
        let group = (row / self.rows).min(self.groups - 1);
        group * self.group_len() + (row - group * self.rows + 1) * self.lanes + lane
    }
}

/// One board cut into horizontal bands, or several boards of one shape, with one to each lane.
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
/// Tall bands are cut again into *groups* of rows. Memory is ordered by group, column of 64 cells, row and
/// lane, and a row's cells are dealt out by [`Panel`], so a cell's neighbours in every direction are the same
/// bit of another vector. Each group has a halo row above and below, which is filled before each generation.
/// Where a band is short, its lower halo comes early, and nothing reads what lies below that.
///
/// The step is in place: a new column is written over an old one that nothing needs any more, and
/// `slots` says where each column now is.
#[derive(Default)]
pub struct Bands {
    /// The groups, and then the edge columns.
    lines: Vec<CacheLine>,
    layout: Layout,
    bands: Vec<Band>,
    panels: Vec<Panel>,
    /// Where each column starts within a group, and then each spare one.
    slots: Vec<usize>,
    old_slots: Vec<usize>,
    halos: Vec<Halo>,
    /// Rows on their way in or out, one for each word of a cache line.
    passing: Vec<u64>,
}

impl Bands {
    /// Makes room for `boards` boards of this shape, or for fewer or smaller ones.
    pub fn reserve(&mut self, shape: Shape, boards: usize, kernel: &Kernel) -> Result<()> {
        let Layout { lanes, groups, rows, .. } = Layout::new(shape, boards, kernel, 0);
        // With fewer rows, there may be fewer groups and taller ones, and each may round up.
        let groups_len = groups * (rows + 4) * lanes * (shape.words_per_row() + SPARE_COLUMNS);
        let edges_len = EDGE_COLUMNS * (COLUMN_WORDS + 2 * lanes).min(groups * (rows + 2) * lanes);
        let lines = (groups_len + edges_len).div_ceil(LINE_WORDS);
        if self.lines.len() < lines {
            self.lines = memory::zeroed(lines)?;
        }
        Ok(())
    }

    /// Lays the workspace out for a run of `boards` boards, for which there must be room.
    pub fn arrange(&mut self, shape: Shape, boards: usize, kernel: &Kernel, generations: u64) {
        let layout = Layout::new(shape, boards, kernel, generations);
        if layout == self.layout {
            return;
        }
        self.layout = layout;
        self.panels = panel::cut(shape.width, layout.widest_panel);
        self.slots = (0..layout.columns() + SPARE_COLUMNS).map(|slot| slot * layout.column_len()).collect();
        self.old_slots.clone_from(&self.slots);
        self.passing.resize(LINE_WORDS * layout.columns(), 0);

        let per_board = if boards == 1 { layout.lanes.min(shape.height) } else { 1 };
        let bands_of = |board| split(shape.height, per_board).into_iter().map(move |rows| Band { board, rows });
        self.bands = (0..boards).flat_map(bands_of).collect();
        self.halos.clear();
        for (lane, Band { rows, .. }) in self.bands.iter().enumerate() {
            let first_lane = lane / per_board * per_board;
            let above = first_lane + (lane + per_board - 1) % per_board;
            let below = first_lane + (lane + 1) % per_board;
            let mask = |is_edge: bool| if is_edge && !shape.wrap_y { 0 } else { u64::MAX };
            let from = layout.offset(above, self.bands[above].rows.len() - 1);
            self.halos.push(Halo { to: lane, from, mask: mask(rows.start == 0) });
            let to = layout.offset(lane, rows.len());
            self.halos.push(Halo { to, from: layout.offset(below, 0), mask: mask(rows.end == shape.height) });
        }
    }
}
