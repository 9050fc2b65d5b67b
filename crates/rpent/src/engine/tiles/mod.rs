//! The tile engine: any grid, however large, at a cost that follows what changes.
//!
//! Space is cut into 24×24 *tiles*, and only those near a live cell exist. A *visit* steps one tile by up
//! to 4 generations (the *stride*), in the kernel's 32×32 window. The tiles move 4 cells south-east in one
//! step and back in the next, so that a window is made of four tiles and not of nine.
//!
//! ```text
//!     +-----------+-----------+       Each tile has two buffers, which swap roles at each step:
//!     |  . . . . .|. . :      |
//!     |  .        |  . :      |         current    the cells now, which visits read
//!     |  .  tile  |  . :      |         previous   the cells a step ago, which a visit
//!     +-----------+-----------+                    overwrites with the cells a step ahead
//!     |  . . . . .|. . :      |
//!     | - - - - - | - -       |       The window ends at the dashes, and the dots are where the
//!     +-----------+-----------+       tile will be after the step.
//!
//!     step:
//!         make the tiles that were woken and do not exist
//!         for each tile that is awake, on any thread:
//!             step its window, and write the middle over `previous`
//!             wake each of the four tiles whose next window has a cell that this changed
//!         swap `current` and `previous`
//! ```
//!
//! 1. A tile whose window is as it was two steps ago needs no visit, because `previous` is already right.
//!    So whatever has a period that divides twice the stride sleeps: still lifes and period 2 always do.
//! 2. Visits do not depend on each other, so a vector steps a tile in each lane.
//! 3. Where the rule is dear, a window that has been seen before is looked up (`Memo`), and the
//!    empty rows of the others are left out.
//! 4. Edges of bounded grids are exact for one generation only, so the stride is 1 while a tile is there.

mod edge;
mod field;
mod step;
#[cfg(test)]
mod tests;
mod tile;
mod tile_set;
mod visit;

use fearless_simd::Fallback;
use num_bigint::BigUint;

use super::{Cells, Flat, FlatBits, Stepped, Work};
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Patch, Point, Rect, Sink};
use crate::kernel::Kernel;
use crate::kernel::backend::{count_ones, vectorize};
use crate::kernel::memo;
use crate::kernel::window::{Run, Window};
use crate::options::Engine;
use crate::quadtree::{LeafCount, Tree};
use crate::topology::Topology;
use crate::workers::Workers;
use field::Field;
use tile::{HALO, TileCells, TilePosition};
use visit::{VISIT_WORK, Visitor};

/// A tile that has a live cell.
#[derive(Clone, Copy)]
pub struct TileSummary {
    pub square: Rect,
    pub population: u32,
    /// Cells in it, or near it, are changing.
    pub is_awake: bool,
    number: u32,
}

/// The tiles, and which of them are awake.
pub struct Tiles {
    field: Field,
    kernel: Kernel,
    /// `None` when the buffers tell nothing about each other, and every tile must be woken.
    stride: Option<u32>,
    /// One for each share of a step. Between steps, the first has all the tiles that are awake.
    visitors: Vec<Visitor>,
    /// The most memory to take, and the part of it that is for memos.
    limit: usize,
    memo_bytes: usize,
    /// Tiles that the next step must visit, and that may not exist yet.
    wanted: Vec<TilePosition>,
    /// Tiles that were edited, and so need a visit in the step after the next.
    edited: Vec<u32>,
    /// This step's visits, or the last one's.
    visits: Vec<u32>,
    /// Visits until the next search for tiles to free.
    until_sweep: usize,
}

impl Tiles {
    pub const BYTES_PER_TILE: usize = Field::BYTES_PER_TILE;
    pub const LONGEST_STRIDE: u32 = HALO as u32;
    /// The tiles that the cells of one leaf of a tree keep awake, if they are all changing. A leaf is nearly
    /// twice a tile's area.
    pub const PER_LEAF: u64 = 2;

    /// The work of a visit, unless the memo knows its window or empty rows are left out.
    pub fn work_for(kernel: &Kernel, generations: u32) -> Work {
        VISIT_WORK + kernel.work_for(generations as usize)
    }

    pub fn new(topology: Topology, kernel: Kernel, limit: usize) -> Self {
        let memo_bytes = memo::bytes_within(&kernel, limit);
        Self {
            field: Field::new(topology, limit - memo_bytes),
            kernel,
            stride: None,
            visitors: vec![Visitor::new(memo_bytes / 2)],
            limit,
            memo_bytes,
            wanted: Vec::new(),
            edited: Vec::new(),
            visits: Vec::new(),
            until_sweep: 0,
        }
    }

    /// Fails at once for a tree that is too far out, or that would take long to expand and then not fit.
    pub fn check_room_for(tree: &dyn Cells, limit: usize) -> Result<()> {
        if let Some(bounds) = tree.bounds() {
            bounds.to_rect().map_err(|error| error.during("the tile engine"))?;
        }
        if tree.leaf_count().placed > (limit / Self::BYTES_PER_TILE) as u64 {
            return Err(Error::out_of_memory());
        }
        Ok(())
    }

    /// Roughly the share of a tree's tiles that would never sleep. It is never 0.
    pub fn share_awake(tree: &Tree, kernel: &Kernel) -> f64 {
        const SAMPLES: u64 = 256;
        let before: Vec<_> = (0..SAMPLES).map(|seed| Window(tree.any_leaf(seed).0)).collect();
        let mut after = before.clone();
        kernel.stepper.advance_windows(&mut after, Run { generations: HALO, odd: false, margin: HALO });
        let middle = |window| TileCells::middle_of(Fallback::new(), window);
        let changed = before.iter().zip(&after).filter(|(before, after)| middle(before) != middle(after)).count();
        (changed + 1) as f64 / (SAMPLES + 1) as f64
    }

    pub fn clear(&mut self) {
        self.field.clear();
        self.stride = None;
        self.wanted.clear();
        self.until_sweep = 0;
        self.visits.clear();
    }

    /// The tiles in use.
    pub fn len(&self) -> usize {
        self.field.len()
    }

    /// The square and the rows of each tile that has a live cell.
    pub fn occupied(&self) -> impl Iterator<Item = (Rect, &[u32; tile::SIDE])> {
        self.field.occupied().map(|(square, cells)| (square, &cells.0))
    }

    /// Calls `each` for each tile that has a live cell.
    #[inline]
    pub fn summarise(&self, mut each: impl FnMut(TileSummary)) {
        let Field { current, positions, phase, .. } = &self.field;
        let awake = &self.visitors[0].woken;
        let tiles = current.iter().zip(positions).enumerate();
        vectorize!(self.kernel.backend, _simd => for (tile, (cells, &position)) in tiles {
            if !cells.is_empty() {
                each(TileSummary {
                    square: phase.square(position),
                    population: cells.population(),
                    is_awake: awake.contains(tile),
                    number: tile as u32,
                });
            }
        });
    }

    /// The square and the rows of a tile that was summarised since the last step.
    pub fn cells_of(&self, tile: &TileSummary) -> (Rect, &[u32; tile::SIDE]) {
        (tile.square, &self.field.current[tile.number as usize].0)
    }

    /// Kills every cell in `rect`, whose border no tile may be near. Unlike an edit, this wakes nothing.
    pub fn clear_isolated(&mut self, rect: Rect) {
        let Field { current, previous, positions, phase, .. } = &mut self.field;
        for (tile, _) in positions.iter().enumerate().filter(|&(_, &position)| phase.square(position).overlaps(rect)) {
            current[tile] = TileCells::EMPTY;
            previous[tile] = TileCells::EMPTY;
        }
    }

    /// Whether all of these cells are alive.
    pub fn has_all(&self, mut cells: impl Iterator<Item = Point>) -> bool {
        // Cells come in runs from one tile, which is then looked up once.
        let mut last_position = None;
        let mut rows = &TileCells::EMPTY;
        cells.all(|(x, y)| {
            let (position, row, bit) = self.field.phase.locate(x, y);
            if last_position.replace(position) != Some(position) {
                rows = &self.field.current[self.field.number(position)];
            }
            rows.0[row] >> bit & 1 == 1
        })
    }

    /// The visits of the last step.
    pub fn visits(&self) -> usize {
        self.visits.len()
    }

    /// Toggles a cell on the grid.
    pub fn toggle_cell(&mut self, x: i64, y: i64) -> Result<()> {
        let (position, row, bit) = self.field.phase.locate(x, y);
        let tile = self.field.obtain(position)?;
        debug_assert_ne!(tile, field::NO_TILE, "the cell is on the grid");
        self.toggle_rows(tile, row, &mut std::iter::once(1 << bit));
        Ok(())
    }

    /// The bounding box, in machine integers.
    pub fn extent(&self) -> Option<Rect> {
        let mut extent: Option<Rect> = None;
        for (square, rows) in self.occupied() {
            // Most tiles lie inside what is known already, and need not be read.
            if !extent.is_some_and(|extent| extent.contains(square)) {
                let bounds = Patch { x: square.x, y: square.y, rows: &rows.map(u64::from) }.bounds();
                extent = extent.into_iter().chain(bounds).reduce(Rect::union);
            }
        }
        extent
    }

    /// The population, as a machine integer.
    pub fn live_cells(&self) -> u64 {
        count_ones(self.kernel.backend, bytemuck::cast_slice(&self.field.current))
    }

    /// The cells that the last step changed.
    pub fn changed_cells(&self) -> u64 {
        let Field { current, previous, quads, phase, .. } = &self.field;
        let mut window = Window::EMPTY;
        let mut survivors = 0;
        for (now, &quad) in current.iter().zip(&quads[phase.other() as usize]).filter(|(now, _)| !now.is_empty()) {
            tile::gather(Fallback::new(), previous, quad, phase.other(), &mut window);
            let then = TileCells::middle_of(Fallback::new(), &window);
            survivors += now.0.iter().zip(then.0).map(|(now, then)| u64::from((now & then).count_ones())).sum::<u64>();
        }
        self.live_cells() + count_ones(self.kernel.backend, bytemuck::cast_slice(previous)) - 2 * survivors
    }

    /// Toggles cells in a tile's rows, from the `first`.
    #[inline]
    fn toggle_rows(&mut self, tile: usize, first: usize, rows: &mut dyn Iterator<Item = u64>) {
        // After so many edits, waking everything is cheaper than noting more.
        if self.edited.len() > self.field.len() {
            self.stride = None;
        }
        let cells = &mut self.field.current[tile].0[first..];
        if self.stride.is_none() {
            return cells.iter_mut().zip(rows).for_each(|(row, bits)| *row ^= bits as u32);
        }
        let mut changed = TileCells::EMPTY;
        for ((row, change), bits) in cells.iter_mut().zip(&mut changed.0[first..]).zip(rows) {
            *change = bits as u32;
            *row ^= *change;
        }
        self.note_edit(tile, &changed);
    }

    /// Gives back all the room that it can, at the price of waking every tile.
    fn free_empty_tiles(&mut self) {
        self.stride = None;
        self.wanted.clear();
        self.field.previous.fill(TileCells::EMPTY);
        self.field.sweep(|_| false);
    }
}

impl Cells for Tiles {
    fn get(&self, x: i64, y: i64) -> bool {
        self.field.get(x, y)
    }

    fn scan(&self, rect: Rect, sink: Sink) -> Result<()> {
        self.field.scan(rect, sink)
    }

    fn population(&self) -> BigUint {
        self.live_cells().into()
    }

    fn fingerprint(&self) -> u64 {
        self.field.fingerprint()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.extent().map(Bounds::from)
    }

    fn leaf_count(&self) -> LeafCount {
        LeafCount::unshared((self.len() as u64).div_ceil(Self::PER_LEAF))
    }
}

impl FlatBits for Tiles {
    fn add_patch(&mut self, patch: Patch) -> Result<()> {
        self.stride = None;
        self.field.add_patch(patch)
    }

    fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        if self.get(x, y) == alive { Ok(()) } else { self.toggle_cell(x, y) }
    }

    fn toggle(&mut self, patches: &[Patch]) -> Result<()> {
        let phase = self.field.phase;
        // Only making a tile can fail, so all are made first.
        let make_tiles =
            |&patch: &Patch| field::cut(patch, phase, |position, _, _| self.field.obtain(position).map(drop));
        if let Err(error) = patches.iter().try_for_each(make_tiles) {
            self.free_empty_tiles();
            return Err(error);
        }
        patches.iter().try_for_each(|&patch| {
            field::cut(patch, phase, |position, first, rows| {
                self.toggle_rows(self.field.number(position), first, rows);
                Ok(())
            })
        })
    }

    fn into_idle(mut self: Box<Self>) -> Option<Box<dyn FlatBits>> {
        if self.memo_bytes == 0 {
            return None;
        }
        let mut idle = Self::new(self.field.topology, self.kernel, self.limit);
        std::mem::swap(&mut idle.visitors[0].memo, &mut self.visitors[0].memo);
        Some(Box::new(idle))
    }
}

impl Flat for Tiles {
    fn engine(&self) -> Engine {
        Engine::Tiles
    }

    fn step(&mut self, generations: u64, odd: bool, workers: &mut Workers) -> Result<Stepped> {
        let stepped = self.prepare(generations).and_then(|stride| self.take_step(generations, stride, odd, workers));
        stepped.inspect_err(|_| self.free_empty_tiles())
    }

    fn is_at_edge(&self) -> bool {
        self.field.edge_tiles > 0
    }
}
