//! The tile engine: any grid, however large, at a cost that follows what changes.

mod edge;
mod field;
mod visit;

use super::{Stepped, Work, count_ones};
use crate::error::Result;
use crate::geometry::{Patch, Rect, Sink, ones};
use crate::kernel::Kernel;
use crate::topology::Topology;
use crate::workers::Workers;
use field::{Field, Kind, Place};
use visit::{Change, HALO, Rows, Visits};

const EDGE_WORK: Work = 1000;
/// Less work than this in a step is done sooner than another thread wakes.
const THREADED_WORK: Work = 60_000;

/// 48×48 tiles, each stepped by up to 8 generations (the *stride*) in one visit.
///
/// Every tile has two planes, which swap roles at each step. A visit compares its result with the
/// plane that it overwrites, the state two steps ago. Where nothing in a tile's window differs from
/// then, the tile need not be visited, because its other plane is already right. So whatever has a
/// period that divides twice the stride sleeps: still lifes and period 2 always do.
///
/// Edges of bounded grids are exact for one generation only, so the stride is 1 while a tile is there.
pub struct Tiles {
    field: Field,
    kernel: Kernel,
    /// 0 when the planes tell nothing about each other, and every tile must be woken.
    stride: u32,
    /// A bit for each tile to visit in this step.
    awake: Vec<u64>,
    /// Tiles that were edited, and so need a visit in the step after this one too.
    edited: Vec<u32>,
    /// What the last step changed, and the tiles that this reaches across an edge. They are woken
    /// when the next step starts, so that a failure to make a tile leaves the cells as they are.
    changes: Vec<Change>,
    across: Vec<Place>,
    visits: Vec<u32>,
    /// Visits until the next search for tiles to free.
    until_sweep: usize,
}

impl Tiles {
    pub const BYTES_PER_TILE: usize = Field::BYTES_PER_TILE;

    /// The work of a visit.
    pub fn work_for(kernel: &Kernel, generations: u32) -> Work {
        20 + 6 * u64::from(generations) * kernel.cost()
    }

    pub fn new(topology: Topology, kernel: Kernel, limit: usize) -> Self {
        let field = Field::new(topology, limit);
        let (awake, edited, changes, across, visits) = Default::default();
        Self { field, kernel, stride: 0, awake, edited, changes, across, visits, until_sweep: 0 }
    }

    pub fn clear(&mut self) {
        self.field.clear();
        (self.stride, self.until_sweep) = (0, 0);
        self.visits.clear();
    }

    /// The tiles in use.
    pub fn len(&self) -> usize {
        self.field.len()
    }

    pub fn get(&self, x: i64, y: i64) -> bool {
        self.field.get(x, y)
    }

    /// Sets a cell on the grid.
    pub fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        if self.get(x, y) == alive {
            return Ok(());
        }
        let (place, row, bit) = field::locate(x, y);
        let tile = self.field.obtain(place)?;
        self.field.current[tile].0[row] ^= 1 << bit;
        if self.edited.len() > self.field.len() {
            self.stride = 0;
        }
        if self.stride != 0 {
            let mut changed = Rows::EMPTY;
            changed.0[row] = 1 << bit;
            self.note_change(tile, &changed);
            self.edited.push(tile as u32);
        }
        Ok(())
    }

    pub fn add_patch(&mut self, patch: Patch) -> Result<()> {
        self.stride = 0;
        self.field.add_patch(patch)
    }

    pub fn visit(&self, rect: Rect, sink: Sink) -> Result<()> {
        self.field.visit(rect, sink)
    }

    pub fn patches(&self) -> impl Iterator<Item = Patch<'_>> {
        self.field.patches()
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.patches().filter_map(Patch::bounds).reduce(Rect::union)
    }

    pub fn population(&self) -> u64 {
        count_ones(self.kernel.backend, bytemuck::cast_slice(&self.field.current))
    }

    /// The cells that the last step changed.
    pub fn changed_cells(&self) -> u64 {
        let words = |plane| bytemuck::cast_slice::<Rows, u64>(plane).iter();
        words(&self.field.current)
            .zip(words(&self.field.previous))
            .map(|(now, then)| u64::from((now ^ then).count_ones()))
            .sum()
    }

    pub fn fingerprint(&self) -> u64 {
        self.field.fingerprint()
    }

    /// Advances by at least one of `generations`.
    pub fn step(&mut self, generations: u64, odd: bool, workers: &mut Workers) -> Result<Stepped> {
        if let Err(error) = self.wake(generations) {
            self.stride = 0;
            return Err(error);
        }
        self.visits.clear();
        for (first, word) in (0..).step_by(64).zip(&mut self.awake) {
            self.visits.extend(ones(std::mem::take(word)).map(|bit| first + bit));
        }
        let stride = u64::from(self.stride);
        if self.visits.is_empty() {
            let steps = generations / stride;
            if steps % 2 == 1 {
                std::mem::swap(&mut self.field.current, &mut self.field.previous);
            }
            return Ok(Stepped { generations: steps * stride, work: 20 + self.awake.len() as u64 });
        }
        self.until_sweep = self.until_sweep.saturating_sub(self.visits.len());

        let mut edges = Vec::new();
        if self.field.edge_tiles > 0 {
            edges.extend(self.visits.extract_if(.., |&mut tile| self.field.kinds[tile as usize] == Kind::Edge));
        }
        let work = self.visits.len() as u64 * Self::work_for(&self.kernel, self.stride);
        self.visit_inner(odd, if work < THREADED_WORK { None } else { Some(workers) });
        for &tile in &edges {
            let changed = self.field.visit_edge(tile as usize, &self.kernel, odd);
            self.note_change(tile as usize, &changed);
        }
        self.changes.extend(self.edited.drain(..).map(|tile| (tile, 1 << visit::ITSELF)));
        std::mem::swap(&mut self.field.current, &mut self.field.previous);
        Ok(Stepped { generations: stride, work: work + edges.len() as u64 * EDGE_WORK })
    }

    fn visit_inner(&mut self, odd: bool, workers: Option<&mut Workers>) {
        self.changes.resize(self.visits.len(), (0, 0));
        let Field { links, current, previous, .. } = &mut self.field;
        let generations = self.stride;
        let job =
            |tiles, next, first, changes| Visits { tiles, links, current, next, first, generations, odd, changes };
        let Some(workers) = workers.filter(|workers| workers.threads() > 1) else {
            return self.kernel.run(job(&self.visits, previous, 0, &mut self.changes));
        };
        // The list is in order, so each share of it writes to its own part of the plane.
        let share = self.visits.len().div_ceil(8 * workers.threads());
        let (mut rest, mut first) = (&mut previous[..], 0);
        let jobs = self.visits.chunks(share).zip(self.changes.chunks_mut(share)).map(|(tiles, changes)| {
            let end = tiles[tiles.len() - 1] as usize + 1;
            let next;
            (next, rest) = std::mem::take(&mut rest).split_at_mut(end - first);
            job(tiles, next, std::mem::replace(&mut first, end), changes)
        });
        workers.run(&mut vec![(); workers.threads()], jobs, |(), job| self.kernel.run(job));
    }

    fn note_change(&mut self, tile: usize, changed: &Rows) {
        let reach = visit::reach(changed, self.stride);
        self.changes.push((tile as u32, reach));
        if reach != 0 && self.field.kinds[tile] == Kind::Edge {
            self.across.extend(self.field.across_edge(tile, changed));
        }
    }

    /// The stride that is the least work, given that a new stride wakes every tile twice.
    fn best_stride(&self, generations: u64) -> u32 {
        if self.field.edge_tiles > 0 || generations == 1 {
            return 1;
        }
        if self.stride == HALO as u32 && generations.is_multiple_of(HALO as u64) {
            return self.stride;
        }
        let generations = generations.min(1 << 20) as u32;
        let active = if self.stride == 0 { self.len() } else { self.visits.len() + 1 } as u64;
        let work = |stride: u32| {
            let restarts = u64::from(stride != self.stride) + u64::from(!generations.is_multiple_of(stride));
            (u64::from(generations / stride) * active + restarts * 2 * self.len() as u64)
                * Self::work_for(&self.kernel, stride)
        };
        (1..=generations.min(HALO as u32)).rev().min_by_key(|&stride| work(stride)).unwrap_or(1)
    }

    /// Chooses the stride, and marks the tiles to visit.
    fn wake(&mut self, generations: u64) -> Result<()> {
        loop {
            let stride = self.best_stride(generations);
            if stride != self.stride {
                self.restart(stride);
            }
            self.wake_changed()?;
            if self.stride == 1 || self.field.edge_tiles == 0 {
                break;
            }
        }
        if self.until_sweep == 0 {
            let awake = &self.awake;
            self.field.sweep(|tile| awake[tile / 64] >> (tile % 64) & 1 == 1);
            self.until_sweep = 16 * self.field.current.len() + 1024;
        }
        Ok(())
    }

    /// Treats every live cell as an edit to an empty field.
    fn restart(&mut self, stride: u32) {
        self.stride = stride;
        self.awake.clear();
        self.changes.clear();
        self.across.clear();
        self.edited.clear();
        self.field.previous.fill(Rows::EMPTY);
        for tile in 1..self.field.current.len() {
            let cells = self.field.current[tile];
            if cells != Rows::EMPTY {
                self.note_change(tile, &cells);
                self.edited.push(tile as u32);
            }
        }
    }

    fn wake_changed(&mut self) -> Result<()> {
        self.awake.resize(self.field.current.len().div_ceil(64), 0);
        for i in 0..self.changes.len() {
            let (tile, reach) = self.changes[i];
            // Which neighbours are reached is hard to predict, so this has no branches.
            let mut missing = 0;
            for (link, &neighbour) in self.field.links[tile as usize].iter().enumerate() {
                self.awake[neighbour as usize / 64] |= u64::from(reach >> link & 1) << (neighbour % 64);
                missing |= u16::from(neighbour == 0) << link;
            }
            for link in ones(u64::from(missing & reach)).map(i64::from) {
                let (column, row) = self.field.places[tile as usize];
                self.wake_at((column + link % 3 - 1, row + link / 3 - 1))?;
            }
        }
        self.changes.clear();
        while let Some(place) = self.across.pop() {
            self.wake_at(place)?;
        }
        // Tile 0 stands for empty space, and is never visited.
        self.awake[0] &= !1;
        Ok(())
    }

    fn wake_at(&mut self, place: Place) -> Result<()> {
        let tile = self.field.obtain(place)?;
        self.awake.resize(self.field.current.len().div_ceil(64), 0);
        self.awake[tile / 64] |= 1 << (tile % 64);
        Ok(())
    }
}
