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
use field::{Field, Kind, Mood, Place};
use visit::{HALO, ITSELF, Outcome, Rows, Visits};

const EDGE_WORK: Work = 1000;
/// Less work than this in a step is done sooner than another thread wakes.
const THREADED_WORK: Work = 60_000;

/// 48×48 tiles, each stepped by up to 8 generations (the *stride*) in one visit.
///
/// Every tile has two planes, which swap roles at each step. A visit compares its result with the
/// plane that it overwrites, the state two steps ago. A tile that would only repeat what it did then
/// needs no visit, because its other plane is already right. So whatever has a period that divides
/// twice the stride sleeps: still lifes and period 2 always do.
///
/// A step first visits the tiles whose own cells changed. It then visits a neighbour of one only if
/// both hold: something in the neighbour's window changed, and a live cell touched their common
/// border, in this step or two steps ago. So a glider seldom costs more than its own tile.
///
/// Edges of bounded grids are exact for one generation only, so the stride is 1 while a tile is there.
pub struct Tiles {
    field: Field,
    kernel: Kernel,
    /// 0 when the planes tell nothing about each other, and every tile must be woken.
    stride: u32,
    parity: usize,
    /// A bit for each tile to visit at the start of the next step.
    awake: Vec<u64>,
    /// A bit for each tile that this step has visited or is about to.
    taken: Vec<u64>,
    /// Tiles that were edited, and so need a visit in the step after the next too.
    edited: Vec<u32>,
    /// Tiles across an edge that the last step's changes reach.
    across: Vec<Place>,
    /// This step's visits, or the last one's, and what they found.
    visits: Vec<u32>,
    outcomes: Vec<Outcome>,
    /// Visits until the next search for tiles to free.
    until_sweep: usize,
}

fn has(bits: &[u64], tile: usize) -> bool {
    bits.get(tile / 64).is_some_and(|word| word >> (tile % 64) & 1 == 1)
}

fn insert(bits: &mut Vec<u64>, tile: usize) {
    if tile / 64 >= bits.len() {
        bits.resize(tile / 64 + 1, 0);
    }
    bits[tile / 64] |= 1 << (tile % 64);
}

impl Tiles {
    pub const BYTES_PER_TILE: usize = Field::BYTES_PER_TILE;

    /// The work of a visit.
    pub fn work_for(kernel: &Kernel, generations: u32) -> Work {
        30 + 10 * u64::from(generations) * kernel.cost()
    }

    pub fn new(topology: Topology, kernel: Kernel, limit: usize) -> Self {
        let field = Field::new(topology, limit);
        let (awake, taken, edited, across, visits, outcomes) = Default::default();
        Self { field, kernel, stride: 0, parity: 0, awake, taken, edited, across, visits, outcomes, until_sweep: 0 }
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

    pub fn is_at_edge(&self) -> bool {
        self.field.edge_tiles > 0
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
        self.toggle_rows(tile, row, &mut std::iter::once(1 << bit));
        Ok(())
    }

    /// Toggles the cells that are live in these patches, which must be on the grid. If it fails, the
    /// cells are as they were.
    pub fn toggle<'a>(&mut self, patches: impl Iterator<Item = Patch<'a>> + Clone) -> Result<()> {
        // Only making a tile can fail, so all are made first.
        let made =
            patches.clone().try_for_each(|patch| field::cut(patch, |place, _, _| self.field.obtain(place).map(drop)));
        if made.is_err() {
            self.free_empty_tiles();
            return made;
        }
        patches.into_iter().try_for_each(|patch| {
            field::cut(patch, |place, first, rows| {
                self.toggle_rows(self.field.number(place), first, &mut rows.map(|bits| bits << HALO));
                Ok(())
            })
        })
    }

    /// Toggles cells in a tile's rows, from the `first`.
    #[inline]
    fn toggle_rows(&mut self, tile: usize, first: usize, rows: &mut impl Iterator<Item = u64>) {
        if self.edited.len() > self.field.len() {
            self.stride = 0;
        }
        let cells = &mut self.field.current[tile].0[first..];
        if self.stride == 0 {
            return cells.iter_mut().zip(rows).for_each(|(row, bits)| *row ^= bits);
        }
        let mut changed = Rows::EMPTY;
        for ((row, change), bits) in cells.iter_mut().zip(&mut changed.0[first..]).zip(rows) {
            *row ^= bits;
            *change = bits;
        }
        self.note_edit(tile, &changed);
    }

    /// Gives back all the room that it can, at the price of waking every tile.
    fn free_empty_tiles(&mut self) {
        self.stride = 0;
        self.field.previous.fill(Rows::EMPTY);
        self.field.moods.fill(Mood::default());
        self.field.sweep(|_| false);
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

    /// Advances by at least one of `generations`. If it fails, the cells are as they were.
    pub fn step(&mut self, generations: u64, odd: bool, workers: &mut Workers) -> Result<Stepped> {
        loop {
            let stride = self.best_stride(generations);
            if stride != self.stride {
                self.restart(stride);
            }
            match self.try_step(generations, odd, workers) {
                Ok(Some(stepped)) => return Ok(stepped),
                Ok(None) => self.stride = 0,
                Err(error) => {
                    self.free_empty_tiles();
                    return Err(error);
                }
            }
        }
    }

    /// Gives up, with `None`, if the pattern reaches an edge at a stride that is too long for it.
    fn try_step(&mut self, generations: u64, odd: bool, workers: &mut Workers) -> Result<Option<Stepped>> {
        if self.field.outermost_tiles > 0 {
            let reach = self.bounds().unwrap_or_default().grown(self.stride.into());
            reach.checked().map_err(|error| error.during("the tile engine"))?;
        }
        while let Some(place) = self.across.pop() {
            insert(&mut self.awake, self.field.obtain(place)?);
        }
        if self.until_sweep == 0 {
            self.field.sweep(|tile| has(&self.awake, tile));
            self.until_sweep = 16 * self.field.len() + self.field.current.len() + 512;
        }
        std::mem::swap(&mut self.awake, &mut self.taken);
        self.awake.clear();
        self.visits.clear();
        for (first, &word) in (0..).step_by(64).zip(&self.taken) {
            self.visits.extend(ones(word).map(|bit| first + bit));
        }
        let stride = u64::from(self.stride);
        let steps = if self.visits.is_empty() { generations / stride } else { 1 };

        let (mut done, mut work) = (0, 20 + self.taken.len() as u64);
        while done < self.visits.len() {
            if self.field.edge_tiles > 0 && stride > 1 {
                return Ok(None);
            }
            let round = done..self.visits.len();
            work += self.visit_from(done, odd, workers);
            done = round.end;
            round.into_iter().try_for_each(|i| self.follow_up(self.visits[i] as usize, self.outcomes[i]))?;
        }
        for &tile in &self.visits {
            self.field.moods[tile as usize].reach[self.parity] = 0;
        }
        self.edited.drain(..).for_each(|tile| insert(&mut self.awake, tile as usize));
        self.until_sweep = self.until_sweep.saturating_sub(done);
        if steps % 2 == 1 {
            std::mem::swap(&mut self.field.current, &mut self.field.previous);
            self.parity ^= 1;
        }
        Ok(Some(Stepped { generations: steps * stride, work }))
    }

    /// Makes the visits from the `first`, and fills in their outcomes.
    fn visit_from(&mut self, first: usize, odd: bool, workers: &mut Workers) -> Work {
        self.outcomes.resize(self.visits.len(), Outcome::default());
        let (tiles, outcomes, field) = (&mut self.visits[first..], &mut self.outcomes[first..], &mut self.field);
        let is_edge = |tile: u32| field.kinds[tile as usize] == Kind::Edge;
        let threaded =
            workers.threads() > 1 && tiles.len() as u64 * Self::work_for(&self.kernel, self.stride) >= THREADED_WORK;
        if field.edge_tiles > 0 || (threaded && first > 0) {
            tiles.sort_unstable_by_key(|&tile| (is_edge(tile), tile));
        }
        let inner = if field.edge_tiles > 0 { tiles.partition_point(|&tile| !is_edge(tile)) } else { tiles.len() };
        let ((tiles, edges), (outcomes, edge_outcomes)) = (tiles.split_at(inner), outcomes.split_at_mut(inner));

        for (tile, outcome) in edges.iter().map(|&tile| tile as usize).zip(edge_outcomes) {
            let changed = field.visit_edge(tile, &self.kernel, odd);
            *outcome = Outcome {
                reach: visit::reach(&changed, 1),
                touch: visit::reach(&field.current[tile], 1) & !(1 << ITSELF),
            };
            if outcome.reach != 0 {
                self.across.extend(field.across_edge(tile, &changed));
            }
        }
        let (Field { links, current, previous, .. }, generations) = (field, self.stride);
        let job =
            |tiles, next, first, outcomes| Visits { tiles, links, current, next, first, generations, odd, outcomes };
        if threaded && inner > 0 {
            // The list is in order, so each share of it writes to its own part of the plane.
            let share = inner.div_ceil(8 * workers.threads());
            let (mut rest, mut first) = (&mut previous[..], 0);
            let jobs = tiles.chunks(share).zip(outcomes.chunks_mut(share)).map(|(tiles, outcomes)| {
                let end = tiles[tiles.len() - 1] as usize + 1;
                let next;
                (next, rest) = std::mem::take(&mut rest).split_at_mut(end - first);
                job(tiles, next, std::mem::replace(&mut first, end), outcomes)
            });
            workers.run(&mut vec![(); workers.threads()], jobs, |(), job| self.kernel.run(job));
        } else {
            self.kernel.run(job(tiles, previous, 0, outcomes));
        }
        inner as u64 * Self::work_for(&self.kernel, generations) + edges.len() as u64 * EDGE_WORK
    }

    /// Books a visit, and adds the neighbours that it may affect to this step's visits.
    #[inline]
    fn follow_up(&mut self, tile: usize, outcome: Outcome) -> Result<()> {
        let (parity, mood) = (self.parity, &mut self.field.moods[tile]);
        let touched = outcome.touch | std::mem::replace(&mut mood.touch[parity], outcome.touch);
        mood.reach[parity ^ 1] = outcome.reach;
        if outcome.reach != 0 {
            insert(&mut self.awake, tile);
        }
        for link in ones(touched.into()).map(|link| link as usize) {
            let (mut neighbour, (column, row)) = (self.field.links[tile][link] as usize, self.field.places[tile]);
            if has(&self.taken, neighbour) {
                continue;
            }
            if neighbour == 0 {
                neighbour = self.field.obtain((column + link as i64 % 3 - 1, row + link as i64 / 3 - 1))?;
            }
            let reach =
                |link: usize| self.field.moods[self.field.links[neighbour][link] as usize].reach[parity] >> (8 - link);
            if neighbour != 0 && (0..9).fold(0, |any, link| any | reach(link)) & 1 == 1 {
                insert(&mut self.taken, neighbour);
                self.visits.push(neighbour as u32);
            }
        }
        Ok(())
    }

    /// Wakes a tile for the next two steps, since its planes no longer follow from each other.
    fn note_edit(&mut self, tile: usize, changed: &Rows) {
        self.field.moods[tile].reach[self.parity] |= visit::reach(changed, self.stride);
        insert(&mut self.awake, tile);
        self.edited.push(tile as u32);
        if self.field.kinds[tile] == Kind::Edge {
            self.across.extend(self.field.across_edge(tile, changed));
        }
    }

    /// The stride that is the least work, given that a new stride wakes every tile twice.
    fn best_stride(&self, generations: u64) -> u32 {
        if self.field.edge_tiles > 0 || self.field.outermost_tiles > 0 || generations == 1 {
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

    /// Treats every live cell as an edit to an empty field.
    fn restart(&mut self, stride: u32) {
        self.stride = stride;
        self.awake.clear();
        self.across.clear();
        self.edited.clear();
        self.field.previous.fill(Rows::EMPTY);
        self.field.moods.fill(Mood::default());
        for tile in 1..self.field.current.len() {
            let cells = self.field.current[tile];
            if cells != Rows::EMPTY {
                self.note_edit(tile, &cells);
            }
        }
    }
}
