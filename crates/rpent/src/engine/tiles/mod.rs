//! The tile engine: any grid, however large, at a cost that follows what changes.
//!
//! Space is cut into 48×48 *tiles*, and only those near a live cell exist. A *visit* steps one tile
//! by up to 8 generations (the *stride*), in a 64×64 window that takes a halo from the eight round it.
//!
//! ```text
//!     +-------+-------+-------+       Each tile has two buffers, which swap roles at each step:
//!     |     ..|.......|..     |
//!     +-----.-+-------+-.-----+         current    the cells now, which visits read
//!     |     . | tile  | .     |         previous   the cells a step ago, which a visit
//!     +-----.-+-------+-.-----+                    overwrites with the cells a step ahead
//!     |     ..|.......|..     |
//!     +-------+-------+-------+       The dots are the edge of the window.
//!
//!     step:
//!         visits = the tiles that are awake
//!         for each tile in visits:
//!             step its window, and write the middle over `previous`
//!             if that changed `previous`, the tile is awake in the next step
//!             for each neighbour beside which a cell lived, in this step or the one two steps ago:
//!                 make it, if it does not exist
//!                 if a cell in its window differs from two steps ago, add it to visits
//!         swap `current` and `previous`
//! ```
//!
//! 1. A tile that would only repeat what it did two steps ago needs no visit, because `previous` is
//!    already right. So whatever has a period that divides twice the stride sleeps: still lifes and
//!    period 2 always do.
//! 2. A neighbour is visited only if both tests hold, so a glider seldom costs more than its own tile.
//! 3. Edges of bounded grids are exact for one generation only, so the stride is 1 while a tile is there.

mod edge;
mod field;
mod step;
mod tile_set;
mod visit;

use num_bigint::BigUint;

use super::{Cells, Flat, Stepped, Work};
use crate::error::{Error, Result};
use crate::geometry::{Patch, Rect, Sink};
use crate::kernel::Kernel;
use crate::kernel::vector::count_ones;
use crate::options::Engine;
use crate::quadtree::{LeafCount, Tree};
use crate::topology::Topology;
use crate::workers::Workers;
use field::{Field, TileKind, TilePosition};
use tile_set::TileSet;
use visit::{HALO, Outcome, TileCells};

/// The work of a visit: gathering and comparing, and then each generation of Life.
const VISIT_WORK: Work = 30;
const GENERATION_WORK: Work = 10;
/// However they lie, this many leaves of a tree seldom fit in less than a tile.
const MOST_LEAVES_PER_TILE: u64 = 4;

/// The tiles, and which of them are awake.
pub struct Tiles {
    field: Field,
    kernel: Kernel,
    /// `None` when the buffers tell nothing about each other, and every tile must be woken.
    stride: Option<u32>,
    /// Of the number of steps so far.
    parity: usize,
    /// The tiles to visit at the start of the next step.
    awake: TileSet,
    /// The tiles that this step has visited or is about to.
    taken: TileSet,
    /// Tiles that were edited, and so need a visit in the step after the next too.
    edited: Vec<u32>,
    /// Tiles across an edge that the last step's changes reach.
    across: Vec<TilePosition>,
    /// This step's visits, or the last one's, and what they found.
    visits: Vec<u32>,
    outcomes: Vec<Outcome>,
    /// Visits until the next search for tiles to free.
    until_sweep: usize,
}

impl Tiles {
    pub const BYTES_PER_TILE: usize = Field::BYTES_PER_TILE;
    pub const LONGEST_STRIDE: u32 = HALO as u32;

    /// The work of a visit.
    pub fn work_for(kernel: &Kernel, generations: u32) -> Work {
        VISIT_WORK + GENERATION_WORK * u64::from(generations) * kernel.cost()
    }

    pub fn new(topology: Topology, kernel: Kernel, limit: usize) -> Self {
        Self {
            field: Field::new(topology, limit),
            kernel,
            stride: None,
            parity: 0,
            awake: TileSet::default(),
            taken: TileSet::default(),
            edited: Vec::new(),
            across: Vec::new(),
            visits: Vec::new(),
            outcomes: Vec::new(),
            until_sweep: 0,
        }
    }

    /// Fails at once for a tree that is too far out, or that would take long to expand and then not fit.
    pub fn check_room_for(tree: &Tree, limit: usize) -> Result<()> {
        if let Some(bounds) = tree.bounds() {
            bounds.to_rect().map_err(|error| error.during("the tile engine"))?;
        }
        if tree.leaf_count().placed / MOST_LEAVES_PER_TILE > (limit / Self::BYTES_PER_TILE) as u64 {
            return Err(Error::out_of_memory());
        }
        Ok(())
    }

    pub fn clear(&mut self) {
        self.field.clear();
        self.stride = None;
        self.until_sweep = 0;
        self.visits.clear();
    }

    /// The tiles in use.
    pub fn len(&self) -> usize {
        self.field.len()
    }

    pub fn patches(&self) -> impl Iterator<Item = Patch<'_>> {
        self.field.patches()
    }

    /// The bounding box, in machine integers.
    pub fn extent(&self) -> Option<Rect> {
        self.patches().filter_map(Patch::bounds).reduce(Rect::union)
    }

    /// The population, as a machine integer.
    pub fn live_cells(&self) -> u64 {
        count_ones(self.kernel.backend, bytemuck::cast_slice(&self.field.current))
    }

    /// The cells that the last step changed.
    pub fn changed_cells(&self) -> u64 {
        let words = |buffer| bytemuck::cast_slice::<TileCells, u64>(buffer).iter();
        let pairs = words(&self.field.current).zip(words(&self.field.previous));
        pairs.map(|(now, then)| u64::from((now ^ then).count_ones())).sum()
    }

    /// Toggles cells in a tile's rows, from the `first`.
    #[inline]
    fn toggle_rows(&mut self, tile: usize, first: usize, rows: &mut impl Iterator<Item = u64>) {
        // After so many edits, waking everything is cheaper than noting more.
        if self.edited.len() > self.field.len() {
            self.stride = None;
        }
        let cells = &mut self.field.current[tile].0[first..];
        let Some(stride) = self.stride else {
            return cells.iter_mut().zip(rows).for_each(|(row, bits)| *row ^= bits);
        };
        let mut changed = TileCells::EMPTY;
        for ((row, change), bits) in cells.iter_mut().zip(&mut changed.0[first..]).zip(rows) {
            *row ^= bits;
            *change = bits;
        }
        self.note_edit(tile, &changed, stride);
    }

    /// Wakes a tile for the next two steps, since its buffers no longer follow from each other.
    fn note_edit(&mut self, tile: usize, changed: &TileCells, stride: u32) {
        self.field.activity[tile].changed[self.parity] |= visit::windows_with(changed, stride);
        self.awake.insert(tile);
        self.edited.push(tile as u32);
        if self.field.kinds[tile] == TileKind::Edge {
            self.across.extend(self.field.across_edge(tile, changed));
        }
    }

    /// Gives back all the room that it can, at the price of waking every tile.
    fn free_empty_tiles(&mut self) {
        self.stride = None;
        self.field.forget_the_past();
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

    fn leaf_count(&self) -> LeafCount {
        LeafCount::unshared(self.len() as u64)
    }
}

impl Flat for Tiles {
    fn engine(&self) -> Engine {
        Engine::Tiles
    }

    fn add_patch(&mut self, patch: Patch) -> Result<()> {
        self.stride = None;
        self.field.add_patch(patch)
    }

    fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        if self.get(x, y) == alive {
            return Ok(());
        }
        let (position, row, bit) = field::locate(x, y);
        let tile = self.field.obtain(position)?;
        debug_assert_ne!(tile, field::NO_TILE, "the cell is on the grid");
        self.toggle_rows(tile, row, &mut std::iter::once(1 << bit));
        Ok(())
    }

    fn toggle(&mut self, patches: &[Patch]) -> Result<()> {
        // Only making a tile can fail, so all are made first.
        let make_tiles = |&patch: &Patch| field::cut(patch, |position, _, _| self.field.obtain(position).map(drop));
        if let Err(error) = patches.iter().try_for_each(make_tiles) {
            self.free_empty_tiles();
            return Err(error);
        }
        patches.iter().try_for_each(|&patch| {
            field::cut(patch, |position, first, rows| {
                self.toggle_rows(self.field.number(position), first, &mut rows.map(|bits| bits << HALO));
                Ok(())
            })
        })
    }

    fn step(&mut self, generations: u64, odd: bool, workers: &mut Workers) -> Result<Stepped> {
        loop {
            let stride = self.best_stride(generations);
            if self.stride != Some(stride) {
                self.restart(stride);
            }
            match self.try_step(generations, stride, odd, workers) {
                Ok(Some(stepped)) => return Ok(stepped),
                Ok(None) => self.stride = None,
                Err(error) => {
                    self.free_empty_tiles();
                    return Err(error);
                }
            }
        }
    }

    fn is_at_edge(&self) -> bool {
        self.field.edge_tiles > 0
    }
}
