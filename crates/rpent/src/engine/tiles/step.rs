//! One step of the tiles: which are visited, at what stride, and on which threads.

use super::Tiles;
use super::field::{Field, NO_TILE, TileKind};
use super::visit::{self, ITSELF, Outcome, TileCells, Visits, opposite};
use crate::engine::{Stepped, Work};
use crate::error::Result;
use crate::geometry::{AROUND, ones};
use crate::workers::Workers;

/// The work of a step in which nothing is awake, and of a visit to a tile at an edge.
const STEP_WORK: Work = 20;
const EDGE_WORK: Work = 1000;
/// Less work than this in a step is done sooner than another thread wakes.
const THREADED_WORK: Work = 60_000;
/// Each thread gets several shares of a step, so that a slow one holds up the rest for less.
const SHARES_PER_THREAD: usize = 8;
/// A sweep looks at every tile, so it waits for this many visits to each, and some more in a small field.
const VISITS_PER_SWEPT_TILE: usize = 16;
const LEAST_VISITS_PER_SWEEP: usize = 512;
/// Any longer run has the same best stride as one of this length.
const LONGEST_WEIGHED_RUN: u64 = 1 << 20;

impl Tiles {
    /// The stride that is the least work, given that a new stride wakes every tile twice.
    pub(super) fn best_stride(&self, generations: u64) -> u32 {
        if self.field.edge_tiles > 0 || self.field.outermost_tiles > 0 || generations == 1 {
            return 1;
        }
        if self.stride == Some(Self::LONGEST_STRIDE) && generations.is_multiple_of(Self::LONGEST_STRIDE.into()) {
            return Self::LONGEST_STRIDE;
        }
        let generations = generations.min(LONGEST_WEIGHED_RUN) as u32;
        let active = if self.stride.is_some() { self.visits.len() + 1 } else { self.len() };
        let work = |stride: u32| {
            let restarts = u64::from(self.stride != Some(stride)) + u64::from(!generations.is_multiple_of(stride));
            let visits = u64::from(generations / stride) * active as u64 + restarts * 2 * self.len() as u64;
            visits * Self::work_for(&self.kernel, stride)
        };
        let strides = 1..=generations.min(Self::LONGEST_STRIDE);
        strides.rev().min_by_key(|&stride| work(stride)).expect("a step is of at least one generation")
    }

    /// Treats every live cell as an edit to an empty field.
    pub(super) fn restart(&mut self, stride: u32) {
        self.stride = Some(stride);
        self.awake.clear();
        self.across.clear();
        self.edited.clear();
        self.field.forget_the_past();
        for tile in 1..self.field.current.len() {
            let cells = self.field.current[tile];
            if cells != TileCells::EMPTY {
                self.note_edit(tile, &cells, stride);
            }
        }
    }

    /// Gives up, with `None`, if the pattern reaches an edge at a stride that is too long for it.
    pub(super) fn try_step(
        &mut self,
        generations: u64,
        stride: u32,
        odd: bool,
        workers: &mut Workers,
    ) -> Result<Option<Stepped>> {
        debug_assert!(u64::from(stride) <= generations);
        if self.field.outermost_tiles > 0
            && let Some(extent) = self.extent()
        {
            extent.grown(stride.into()).checked().map_err(|error| error.during("the tile engine"))?;
        }
        self.list_awake_tiles()?;
        // If everything sleeps, it does so for any number of steps.
        let steps = if self.visits.is_empty() { generations / u64::from(stride) } else { 1 };

        let mut work = STEP_WORK + self.taken.words() as u64;
        let mut done = 0;
        while done < self.visits.len() {
            if self.field.edge_tiles > 0 && stride > 1 {
                return Ok(None);
            }
            let round = done..self.visits.len();
            work += self.visit_from(done, stride, odd, workers);
            done = round.end;
            round.into_iter().try_for_each(|i| self.follow_up(self.visits[i] as usize, self.outcomes[i]))?;
        }
        for &tile in &self.visits {
            self.field.activity[tile as usize].changed[self.parity] = 0;
        }
        self.edited.drain(..).for_each(|tile| self.awake.insert(tile as usize));
        self.until_sweep = self.until_sweep.saturating_sub(done);
        if steps % 2 == 1 {
            std::mem::swap(&mut self.field.current, &mut self.field.previous);
            self.parity ^= 1;
        }
        Ok(Some(Stepped { generations: steps * u64::from(stride), work }))
    }

    /// Makes the tiles that are awake this step's first visits.
    #[inline]
    fn list_awake_tiles(&mut self) -> Result<()> {
        while let Some(position) = self.across.pop() {
            self.awake.insert(self.field.obtain(position)?);
        }
        if self.until_sweep == 0 {
            self.field.sweep(|tile| self.awake.contains(tile));
            let ever_made = self.field.current.len();
            self.until_sweep = VISITS_PER_SWEPT_TILE * self.field.len() + ever_made + LEAST_VISITS_PER_SWEEP;
        }
        std::mem::swap(&mut self.awake, &mut self.taken);
        self.awake.clear();
        self.visits.clear();
        self.taken.append_to(&mut self.visits);
        Ok(())
    }

    /// Makes the visits from the `first`, and fills in their outcomes.
    fn visit_from(&mut self, first: usize, generations: u32, odd: bool, workers: &mut Workers) -> Work {
        self.outcomes.resize(self.visits.len(), Outcome::default());
        let tiles = &mut self.visits[first..];
        let field = &mut self.field;
        let visit_work = Self::work_for(&self.kernel, generations);
        let is_threaded = workers.threads() > 1 && tiles.len() as u64 * visit_work >= THREADED_WORK;
        let is_edge = |tile: u32| field.kinds[tile as usize] == TileKind::Edge;
        if field.edge_tiles > 0 || (is_threaded && first > 0) {
            tiles.sort_unstable_by_key(|&tile| (is_edge(tile), tile));
        }
        let inner = if field.edge_tiles > 0 { tiles.partition_point(|&tile| !is_edge(tile)) } else { tiles.len() };
        let (tiles, edges) = tiles.split_at(inner);
        let (outcomes, edge_outcomes) = self.outcomes[first..].split_at_mut(inner);

        for (tile, outcome) in edges.iter().map(|&tile| tile as usize).zip(edge_outcomes) {
            let changed = field.visit_edge(tile, &self.kernel, odd);
            outcome.changed = visit::windows_with(&changed, 1);
            outcome.touched = visit::windows_with(&field.current[tile], 1) & !(1 << ITSELF);
            if outcome.changed != 0 {
                self.across.extend(field.across_edge(tile, &changed));
            }
        }
        let Field { links, current, previous, .. } = field;
        let job =
            |tiles, next, first, outcomes| Visits { tiles, links, current, next, first, generations, odd, outcomes };
        if is_threaded && inner > 0 {
            // The list is in order, so each share of it writes to its own part of the buffer.
            debug_assert!(tiles.is_sorted());
            let share = inner.div_ceil(SHARES_PER_THREAD * workers.threads());
            let mut rest = &mut previous[..];
            let mut start = 0;
            let jobs = tiles.chunks(share).zip(outcomes.chunks_mut(share)).map(|(tiles, outcomes)| {
                let end = tiles[tiles.len() - 1] as usize + 1;
                let next = rest.split_off_mut(..end - start).expect("every tile has a buffer");
                job(tiles, next, std::mem::replace(&mut start, end), outcomes)
            });
            workers.run(&mut vec![(); workers.threads()], jobs, |(), job| self.kernel.run(job));
        } else {
            self.kernel.run(job(tiles, previous, 0, outcomes));
        }
        inner as u64 * visit_work + edges.len() as u64 * EDGE_WORK
    }

    /// Notes what a visit found, and adds the neighbours that it may affect to this step's visits.
    #[inline]
    fn follow_up(&mut self, tile: usize, outcome: Outcome) -> Result<()> {
        let parity = self.parity;
        let activity = &mut self.field.activity[tile];
        let touched = outcome.touched | std::mem::replace(&mut activity.touched[parity], outcome.touched);
        activity.changed[parity ^ 1] = outcome.changed;
        if outcome.changed != 0 {
            self.awake.insert(tile);
        }
        for link in ones(touched.into()).map(|link| link as usize) {
            let mut neighbour = self.field.links[tile][link] as usize;
            if self.taken.contains(neighbour) {
                continue;
            }
            if neighbour == NO_TILE {
                let (column, row) = self.field.positions[tile];
                let (dx, dy) = AROUND[link];
                neighbour = self.field.obtain((column + dx, row + dy))?;
            }
            if neighbour != NO_TILE && self.has_changed_window(neighbour) {
                self.taken.insert(neighbour);
                self.visits.push(neighbour as u32);
            }
        }
        Ok(())
    }

    /// Whether a cell in the window of `tile` differs from two steps ago.
    #[inline]
    fn has_changed_window(&self, tile: usize) -> bool {
        let changed = |link: usize| self.field.activity[self.field.links[tile][link] as usize].changed[self.parity];
        (0..AROUND.len()).fold(0, |any, link| any | changed(link) >> opposite(link)) & 1 == 1
    }
}
