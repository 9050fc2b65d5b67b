//! One step of the tiles: which are visited, at what stride, and on which threads.

use fearless_simd::Fallback;

use super::Tiles;
use super::field::{Field, NO_TILE, TileKind};
use super::tile::{Phase, TileCells};
use super::visit::{Missing, Visitor, Visits};
use crate::engine::{Stepped, Work};
use crate::error::Result;
use crate::kernel::backend::vectorize;
use crate::workers::Workers;

/// The work of a step in which nothing is awake, and of a visit to a tile at an edge.
const STEP_WORK: Work = 50;
const EDGE_WORK: Work = 500;
/// Less work than this in a step is done sooner than another thread wakes.
const THREADED_WORK: Work = 60_000;
/// Each thread gets several shares of a step, so that a slow one holds up the rest for less.
const SHARES_PER_THREAD: usize = 4;
/// Their flags take up to one part in this of the spare memory, since the allocator may keep what they free.
const SPARE_TO_FLAGS: usize = 16;
/// A sweep looks at every tile, so it waits for this many visits to each, and some more in a small field.
const VISITS_PER_SWEPT_TILE: usize = 16;
const LEAST_VISITS_PER_SWEEP: usize = 2048;
/// Any longer run has the same best stride as one of this length.
const LONGEST_WEIGHED_RUN: u64 = 1 << 20;

impl Tiles {
    /// Makes every tile that the next step must visit, and gives that step's stride.
    pub(super) fn prepare(&mut self, generations: u64) -> Result<u32> {
        if self.until_sweep == 0 {
            self.sweep();
        }
        self.make_wanted_tiles()?;
        let mut stride = self.best_stride(generations);
        while self.stride != Some(stride) {
            self.restart(stride);
            self.make_wanted_tiles()?;
            if self.is_near_a_limit() {
                stride = 1;
            }
        }
        Ok(stride)
    }

    #[inline]
    fn make_wanted_tiles(&mut self) -> Result<()> {
        while let Some(position) = self.wanted.pop() {
            let tile = self.field.obtain(position)?;
            if tile != NO_TILE {
                self.visitors[0].woken.insert(tile);
            }
        }
        Ok(())
    }

    fn is_near_a_limit(&self) -> bool {
        self.field.edge_tiles > 0 || self.field.outermost_tiles > 0
    }

    fn sweep(&mut self) {
        self.field.sweep(|tile| self.visitors[0].woken.contains(tile));
        let ever_made = self.field.current.len();
        self.until_sweep = VISITS_PER_SWEPT_TILE * self.field.len() + ever_made + LEAST_VISITS_PER_SWEEP;
    }

    /// The stride that is the least work, given that a new stride wakes every tile twice.
    fn best_stride(&self, generations: u64) -> u32 {
        if self.is_near_a_limit() || generations == 1 {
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
    fn restart(&mut self, stride: u32) {
        self.stride = Some(stride);
        self.visitors[0].woken.clear();
        self.edited.clear();
        self.field.previous.fill(TileCells::EMPTY);
        for tile in 1..self.field.current.len() {
            let cells = self.field.current[tile];
            if !cells.is_empty() {
                self.note_edit(tile, &cells);
            }
        }
    }

    /// Wakes the tiles that read these cells in the next step, and the tile itself in the step after,
    /// since its buffers no longer follow from each other.
    pub(super) fn note_edit(&mut self, tile: usize, changed: &TileCells) {
        self.wake_readers(tile, changed, self.field.phase);
        self.edited.push(tile as u32);
    }

    /// Wakes the tiles whose next step reads these cells, which a tile has in this phase.
    fn wake_readers(&mut self, tile: usize, changed: &TileCells, phase: Phase) {
        let from = phase.other();
        let visitor = &mut self.visitors[0];
        visitor.woken.make_room(self.field.current.len());
        let quarters = changed.differences(Fallback::new(), &TileCells::EMPTY, from);
        visitor.wake(tile as u32, &self.field.quads[from as usize][tile], quarters);
        self.want_missing(0, from);
        if self.field.kinds[tile] == TileKind::Edge && !changed.is_empty() {
            self.field.across_edge(tile, changed, phase, &mut self.wanted);
        }
    }

    #[inline]
    fn want_missing(&mut self, visitor: usize, from: Phase) {
        while let Some(Missing { beside, quarter }) = self.visitors[visitor].missing.pop() {
            self.wanted.push(from.quarter_of(self.field.positions[beside as usize], quarter));
        }
    }

    /// Takes the step that was [prepared](Self::prepare).
    pub(super) fn take_step(
        &mut self,
        generations: u64,
        stride: u32,
        odd: bool,
        workers: &mut Workers,
    ) -> Result<Stepped> {
        debug_assert!(u64::from(stride) <= generations);
        if self.field.outermost_tiles > 0
            && let Some(extent) = self.extent()
        {
            extent.grown(stride.into()).checked().map_err(|error| error.during("the tile engine"))?;
        }
        self.visits.clear();
        vectorize!(self.kernel.backend, simd => self.visitors[0].woken.drain_into(simd, &mut self.visits));
        // If everything sleeps, it does so for any number of steps.
        let steps = if self.visits.is_empty() && self.edited.is_empty() { generations / u64::from(stride) } else { 1 };
        self.until_sweep = self.until_sweep.saturating_sub(self.visits.len());

        let mut work = STEP_WORK + self.visitors[0].woken.stretches() as Work;
        let mut inner = self.visits.len();
        if self.field.edge_tiles > 0 {
            let is_edge = |tile: u32| self.field.kinds[tile as usize] == TileKind::Edge;
            self.visits.sort_by_key(|&tile| is_edge(tile));
            inner = self.visits.partition_point(|&tile| !is_edge(tile));
        }
        for i in inner..self.visits.len() {
            let tile = self.visits[i] as usize;
            let changed = self.field.visit_edge(tile, &self.kernel, odd);
            self.wake_readers(tile, &changed, self.field.phase.other());
            work += EDGE_WORK;
        }
        let nominal_work = work + inner as Work * Self::work_for(&self.kernel, stride);
        work += self.visit_inner(inner, stride, odd, workers);

        self.edited.drain(..).for_each(|tile| self.visitors[0].woken.insert(tile as usize));
        if steps % 2 == 1 {
            std::mem::swap(&mut self.field.current, &mut self.field.previous);
            self.field.phase = self.field.phase.other();
        }
        Ok(Stepped { generations: steps * u64::from(stride), work, nominal_work })
    }

    /// The most shares that a step may have. Each has a visitor, with a flag for every tile.
    fn most_shares(&self, threads: usize) -> usize {
        if threads == 1 {
            return 1;
        }
        let with_room = 1 + self.field.spare_bytes() / SPARE_TO_FLAGS / self.field.current.len();
        with_room.min(SHARES_PER_THREAD * threads)
    }

    /// Makes the first `count` visits, which are to inner tiles. The first visitor gets all that they wake.
    fn visit_inner(&mut self, count: usize, generations: u32, odd: bool, workers: &mut Workers) -> Work {
        let most_shares = self.most_shares(workers.threads());
        self.visitors.truncate(most_shares);
        let tiles = &self.visits[..count];
        let Field { quads, current, previous, phase, .. } = &mut self.field;
        let from = *phase;
        let quads = &quads[from as usize];
        let visits = |tiles, next, first| Visits { tiles, quads, current, next, first, from, generations, odd };
        let is_threaded = most_shares > 1 && count as u64 * Self::work_for(&self.kernel, generations) >= THREADED_WORK;
        let mut shares = 1;
        if is_threaded {
            // The list is in order, so each share of it writes to its own part of the buffer.
            debug_assert!(tiles.is_sorted());
            let share = count.div_ceil(most_shares);
            shares = count.div_ceil(share);
            // The first visitor has half of the memory for memos, and the others share the rest.
            let memo_bytes = self.memo_bytes / 2 / (SHARES_PER_THREAD * workers.threads());
            self.visitors.resize_with(most_shares, || Visitor::new(memo_bytes));
            let mut rest = &mut previous[..];
            let mut start = 0;
            // A share has its own visitor, so that the work does not depend on which thread takes it.
            let jobs = tiles.chunks(share).zip(&mut self.visitors).map(|(tiles, visitor)| {
                let end = tiles[tiles.len() - 1] as usize + 1;
                let next = rest.split_off_mut(..end - start).expect("every tile has a buffer");
                (visitor, visits(tiles, next, std::mem::replace(&mut start, end)))
            });
            workers.run(&mut vec![(); workers.threads()], jobs, |(), (visitor, job)| visitor.visit(&self.kernel, job));
        } else {
            self.visitors[0].visit(&self.kernel, visits(tiles, previous, 0));
        }

        let (first, others) = self.visitors[..shares].split_first_mut().expect("there is a visitor");
        others.iter_mut().for_each(|other| first.woken.take_from(&mut other.woken));
        (0..shares).for_each(|visitor| self.want_missing(visitor, from));
        self.visitors[..shares].iter().map(|visitor| visitor.work).sum()
    }
}
