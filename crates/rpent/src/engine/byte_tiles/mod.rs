//! The tile engine for cells that are bytes: any grid and any range, at a cost that follows what changes.
//!
//! ```text
//!     step, of a few generations:
//!         for each box of cells that changed, wake those that can see it: a box in each tile, called a visit
//!         for each visit, on any thread: copy its cells and their margin to a window, step that,
//!             write the result over the cells of the step before, and note the box of the cells that differ
//! ```
//!
//! A visit is only as large as it must be, so one ant costs a few cells and a soup is stepped in whole tiles.

mod field;
mod step;

use num_bigint::BigUint;

use super::cells::{gather_states, scan_live_cells};
use super::{Cells, Flat, Stepped};
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Rect, Sink, StatePatch, StateSink, live_bits};
use crate::hash::{hash_words, mix};
use crate::kernel::states::{StateKernel, StateStepper, array_at_mut};
use crate::options::Engine;
use crate::quadtree::{Builder, LEAF_SIDE, LeafCount, STATES_SIDE, Trees};
use crate::topology::Topology;
use crate::workers::Workers;
use field::Field;
use step::Plan;

/// The threads' windows and caches get one part in this of the memory limit, or what one thread needs.
const MEMORY_TO_VISITORS: usize = 8;
const MOST_CACHE_BYTES: usize = 8 << 20;
/// Empty tiles are freed whenever the tiles have doubled, and this many more.
const FEW_TILES: usize = 16;

pub struct ByteTiles {
    field: Field,
    kernel: StateKernel,
    /// Boxes that hold every cell that the last step, or an edit, has changed.
    changed: Vec<Rect>,
    /// The generations in that step. What it left alone may change in a step of another length.
    last_stride: Option<usize>,
    plan: Plan,
    /// One for each thread that has had work.
    visitors: Vec<StateStepper>,
    most_visitors: usize,
    cache_bytes: usize,
    /// The number of tiles at which to free the empty ones.
    next_sweep: usize,
}

impl ByteTiles {
    pub fn new(topology: Topology, kernel: StateKernel, limit: usize) -> Result<Self> {
        let side = kernel.best_side();
        let share = limit / MEMORY_TO_VISITORS;
        let cache_bytes = (share / 2).min(MOST_CACHE_BYTES);
        let each = kernel.bytes_for(Self::window_side(&kernel), cache_bytes);
        let left = limit.checked_sub(share.max(each)).ok_or_else(Error::out_of_memory)?;
        let mut tiles = Self {
            field: Field::new(topology, side, left)?,
            kernel,
            changed: Vec::new(),
            last_stride: None,
            plan: Plan::default(),
            visitors: Vec::new(),
            most_visitors: (share / each).max(1),
            cache_bytes,
            next_sweep: FEW_TILES,
        };
        tiles.wake_all();
        Ok(tiles)
    }

    fn window_side(kernel: &StateKernel) -> usize {
        kernel.best_side() + 2 * kernel.best_stride() * kernel.reach()
    }

    /// Roughly the memory for the cells of as many squares as the policy calls leaves.
    pub fn bytes_for(leaves: u64) -> u64 {
        leaves.saturating_mul(Field::bytes_per_tile(LEAF_SIDE) as u64)
    }

    /// Roughly the share of the cells that would be stepped, if a leaf is large enough to tell. It is never 0.
    pub fn share_awake(trees: &Trees, kernel: &StateKernel) -> Option<f64> {
        const SAMPLES: u64 = 256;
        const INNER: usize = STATES_SIDE - 2;
        /// A visit's box takes in still cells between those that change.
        const SPREAD: f64 = 2.0;
        let tree = &trees.states.as_ref().filter(|_| kernel.reach() == 1)?.0;
        let mut stepper = kernel.stepper(STATES_SIDE, 0).ok()?;
        let changes = |&seed: &u64| {
            stepper.window.open(Rect::new(0, 0, INNER as u64, INNER as u64), 1);
            let stride = stepper.window.stride;
            let rows = *tree.any_leaf(seed).states();
            (0..STATES_SIDE).for_each(|y| *array_at_mut(stepper.window.cells_mut(), y * stride) = rows[y]);
            stepper.advance(1, false, None);
            (0..INNER).any(|y| rows[y + 1][1..=INNER] != stepper.window.cells()[y * stride..][..INNER])
        };
        let changed = (0..SAMPLES).filter(changes).count();
        Some((SPREAD * (changed + 1) as f64 / SAMPLES as f64).min(1.0))
    }

    fn sweep(&mut self) {
        self.end_plan();
        self.plan.visit_of.clear();
        self.field.sweep();
        self.next_sweep = 2 * self.field.len() + FEW_TILES;
    }

    /// Takes every cell that could change to have changed.
    fn wake_all(&mut self) {
        let (width, height) = self.field.topology.sides();
        if self.kernel.transition.fills_empty_space() && width.min(height) > 0 {
            self.changed = vec![Rect::new(0, 0, width, height)];
        } else {
            self.changed.extend(self.field.occupied(Rect::ALL).filter_map(|(tile, _)| live_box(tile)));
        }
    }

    /// Replaces the states of a rectangle, as far as it is on the grid. If it fails, the cells are as they were.
    pub fn write(&mut self, patch: StatePatch) -> Result<()> {
        if self.changed.len() == self.changed.capacity() {
            self.merge_changes();
            self.changed.try_reserve(self.changed.len() + 1).map_err(|_| Error::out_of_memory())?;
        }
        let rect = self.field.topology.crop(patch.rect);
        self.field.write(patch, rect).inspect_err(|_| self.sweep())?;
        self.end_plan();
        self.changed.push(rect);
        Ok(())
    }

    /// Leaves one box for all that start in a tile, so that edits without a step take no more room than the cells.
    fn merge_changes(&mut self) {
        let tile = |rect: &Rect| self.field.position_of(rect.x, rect.y);
        self.changed.sort_unstable_by_key(tile);
        self.changed.dedup_by(|next, kept| {
            let is_in_same_tile = tile(next) == tile(kept);
            if is_in_same_tile {
                *kept = kept.union(*next);
            }
            is_in_same_tile
        });
    }
}

fn live_box(tile: StatePatch) -> Option<Rect> {
    let side = tile.rect.width as usize;
    let is_used = |row: &[u8]| row.iter().fold(0, |used, state| used | state) != 0;
    let top = tile.states.chunks(side).position(is_used)?;
    let bottom = tile.states.chunks(side).rposition(is_used)?;
    let mut used = vec![0; side];
    tile.states.chunks(side).for_each(|row| used.iter_mut().zip(row).for_each(|(used, state)| *used |= state));
    let left = used.iter().position(|&used| used != 0)?;
    let right = used.iter().rposition(|&used| used != 0)?;
    Some(Rect::between(left as i64..right as i64 + 1, top as i64..bottom as i64 + 1).moved(tile.rect.x, tile.rect.y))
}

impl Cells for ByteTiles {
    fn get(&self, x: i64, y: i64) -> bool {
        self.state(x, y) != 0
    }

    fn state(&self, x: i64, y: i64) -> u8 {
        self.field.state(x, y)
    }

    fn scan(&self, rect: Rect, sink: Sink) -> Result<()> {
        scan_live_cells(self, rect, sink)
    }

    fn scan_states(&self, rect: Rect, sink: StateSink) -> Result<()> {
        self.field.occupied(rect).try_for_each(|(tile, _)| sink(tile))
    }

    fn population(&self) -> BigUint {
        let words = self.field.occupied(Rect::ALL).flat_map(|(tile, _)| tile.states.chunks(u64::BITS as usize));
        words.map(|states| u64::from(live_bits(states).count_ones())).sum::<u64>().into()
    }

    fn counts(&self) -> Vec<BigUint> {
        let mut counts = [0u64; 1 << u8::BITS];
        let words = self.field.occupied(Rect::ALL).flat_map(|(_, words)| words).filter(|&&word| word != 0);
        words.flat_map(|word| word.to_ne_bytes()).for_each(|state| counts[usize::from(state)] += 1);
        counts[0] = 0;
        counts.map(BigUint::from).into()
    }

    fn fingerprint(&self) -> u64 {
        let of_tile =
            |(tile, words): (StatePatch, _)| mix(hash_words(words), mix(tile.rect.x as u64, tile.rect.y as u64));
        self.field.occupied(Rect::ALL).map(of_tile).fold(0, u64::wrapping_add)
    }

    fn bounds(&self) -> Option<Bounds> {
        let mut bounds: Option<Rect> = None;
        for (tile, _) in self.field.occupied(Rect::ALL) {
            // Most tiles lie inside what is known already, and need not be read.
            if !bounds.is_some_and(|bounds| bounds.contains(tile.rect)) {
                bounds = bounds.into_iter().chain(live_box(tile)).reduce(Rect::union);
            }
        }
        bounds.map(Bounds::from)
    }

    fn leaf_count(&self) -> LeafCount {
        let leaves_per_tile = (self.field.side / LEAF_SIDE).pow(2);
        LeafCount::unshared(((self.field.len() - 1) * leaves_per_tile) as u64)
    }

    fn gather(&self) -> Result<Builder> {
        gather_states(self)
    }
}

impl Flat for ByteTiles {
    fn engine(&self) -> Engine {
        Engine::Tiles
    }

    fn step(&mut self, generations: u64, odd: bool, workers: &mut Workers) -> Result<Stepped> {
        self.take_step(generations, odd, workers)
    }
}
