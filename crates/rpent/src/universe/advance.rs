//! The loop that advances a universe, and the moves between engines.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::Universe;
use super::cycle::CycleFinder;
use super::laps::Laps;
use super::policy::{self, Ledger};
use super::state::State;
use crate::control::Control;
use crate::engine::Work;
use crate::engine::dense::Dense;
use crate::engine::hashlife::HashLife;
use crate::engine::tiles::Tiles;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::options::Engine;
use crate::quadtree::Tree;

/// The work that a flat engine does between two polls.
const SLICE: Work = 2_000_000;
/// HashLife's first step is at most 2^this. Each later one may be twice as long.
const FIRST_EXPONENT: u32 = 6;
/// A shorter run is not watched for cycles.
const LONG_RUN: u64 = 1 << 12;
/// On a bounded grid, HashLife needs this many cells between the pattern and every edge.
const CLEARANCE: u64 = 1 << 12;
/// There its steps stop growing, so after this many the tiles get a turn to find a cycle.
const MOST_BOUNDED_STEPS: u32 = 1024;

/// What lasts for one call to advance.
struct Run {
    remaining: BigUint,
    cycles: Option<CycleFinder>,
    laps: Laps,
    /// An engine ran out of memory, so the other one must finish the run or fail.
    last_resort: bool,
    /// HashLife's steps on a bounded grid, since it last had the cells.
    bounded_steps: u32,
}

fn as_f64(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::MAX).min(1e100)
}

impl Universe {
    pub(super) fn run(&mut self, generations: BigUint, control: &mut Control) -> Result<()> {
        let mut run = Run {
            remaining: generations.clone(),
            cycles: None,
            laps: Laps::default(),
            last_resort: false,
            bounded_steps: 0,
        };
        while !run.remaining.is_zero() {
            self.start(control)?;
            control.record(|progress| {
                progress.done = &generations - &run.remaining - run.laps.set_aside();
                progress.total = generations.clone();
                // Near the edges of a bounded grid, HashLife's steps stop growing.
                progress.engine = if self.state.engine() == Engine::HashLife && self.is_bounded() {
                    Engine::Tiles
                } else {
                    self.state.engine()
                };
            });
            control.poll()?;
            let stepped = match self.state {
                State::HashLife(_) => self.step_tree(&mut run, control),
                _ => self.step_flat(&mut run, control),
            };
            match stepped {
                Err(error) if error.kind() == ErrorKind::OutOfMemory && self.is_automatic() && !run.last_resort => {
                    (run.last_resort, run.cycles) = (true, None);
                    self.move_for_memory(control).ok_or(error)?;
                }
                // The tiles reach only as far as machine integers do.
                Err(error) if error.kind() == ErrorKind::TooLarge && self.can_leave_tiles() => {
                    run.last_resort = true;
                    run.cycles = None;
                    self.move_to(Engine::HashLife, control)?;
                }
                stepped => stepped?,
            }
            if run.remaining.is_zero() {
                let whole_cycles = run.laps.finish_lap(&self.state, &mut run.remaining)?;
                self.pass(&mut run, whole_cycles);
            }
        }
        Ok(())
    }

    fn is_automatic(&self) -> bool {
        self.options.engine == Engine::Auto
    }

    fn can_leave_tiles(&self) -> bool {
        self.is_automatic() && !self.is_bounded() && self.state.engine() == Engine::Tiles
    }

    fn is_bounded(&self) -> bool {
        !self.setting.topology().is_infinite()
    }

    /// Gives cells that are still as they were loaded to their first engine.
    pub(super) fn start(&mut self, control: &mut Control) -> Result<()> {
        let State::Loaded(tree) = &self.state else { return Ok(()) };
        if !self.is_automatic() {
            return self.move_to(self.options.engine, control);
        }
        let leaves = tree.leaf_count();
        self.ledger = Ledger::opening(leaves, as_f64(&tree.population()));
        let flat_rate = self.estimated_tiles_rate(leaves.placed);
        let flat = self.flat_engine_for(leaves.placed, flat_rate);
        if flat != Some(Engine::Dense)
            && (policy::is_repetitive(leaves) || flat.is_none())
            && self.clearance() >= CLEARANCE
        {
            self.ledger = Ledger { flat_rate, ..self.ledger.reprieve(leaves).unwrap_or(self.ledger) };
            return self.move_to(Engine::HashLife, control);
        }
        self.move_to(flat.unwrap_or(Engine::Tiles), control)
    }

    /// The work of a generation on the tiles, if all were awake.
    fn estimated_tiles_rate(&self, occupied: u64) -> f64 {
        let stride = if self.is_bounded() { 1 } else { 8 };
        occupied as f64 * Tiles::work_for(&self.kernel, stride) as f64 / f64::from(stride)
    }

    /// The flat engine that suits these cells, or `None` if they would not fit one.
    fn flat_engine_for(&self, occupied: u64, tiles_rate: f64) -> Option<Engine> {
        let (topology, limit) = (self.setting.topology(), self.options.max_memory as u64);
        let tiles_fit = occupied.saturating_mul(Tiles::BYTES_PER_TILE as u64) <= limit
            && self.state.tree().is_none_or(|tree| tree.level <= 60);
        let dense_fits = Dense::bytes_for(topology).is_some_and(|bytes| bytes <= limit);
        let dense_rate = || Dense::work_for(topology, &self.kernel) as f64;
        let is_dense = self.state.engine() != Engine::Tiles;
        if self.needs_dense()
            || (dense_fits && (!tiles_fit || policy::prefers_dense(dense_rate(), tiles_rate, is_dense)))
        {
            Some(Engine::Dense)
        } else {
            tiles_fit.then_some(Engine::Tiles)
        }
    }

    /// The generations in which no cell can reach an edge, and the grid is as good as infinite.
    fn clearance(&self) -> u64 {
        let topology = self.setting.topology();
        let (width, height) = topology.sides();
        if [width, height].iter().any(|side| (1..2 * CLEARANCE).contains(side)) || self.needs_dense() {
            return 0;
        }
        let Some(bounds) = self.is_bounded().then(|| self.state.bounds()).flatten() else { return u64::MAX };
        let gaps = [(&topology.columns, bounds.columns()), (&topology.rows, bounds.rows())]
            .into_iter()
            .filter_map(|(grid, used)| grid.as_ref().map(|grid| (used.start - grid.start).min(grid.end - used.end)));
        gaps.min().and_then(|gap| gap.to_u64()).map_or(0, |gap| gap.saturating_sub(1))
    }

    /// Hands the cells to `engine`. If that fails, they stay where they are.
    pub(super) fn move_to(&mut self, engine: Engine, control: &mut Control) -> Result<()> {
        let (topology, limit) = (self.setting.topology(), self.options.max_memory);
        if engine == self.state.engine() {
            return Ok(());
        }
        let mut patches = 0u32;
        let mut poll = || {
            patches = patches.wrapping_add(1);
            if patches.is_multiple_of(4096) { control.poll() } else { Ok(()) }
        };
        let next = match engine {
            Engine::Dense => {
                let mut dense = Dense::new(topology, self.kernel.clone(), limit)?;
                self.state.visit(Rect::ALL, &mut |patch| poll().and_then(|()| dense.toggle(patch)))?;
                // Counting what is occupied costs as much as tens of generations.
                self.ledger.next_review =
                    self.ledger.flat_work.saturating_add(Dense::work_for(topology, &self.kernel).saturating_mul(2048));
                State::Dense(dense)
            }
            Engine::HashLife => State::HashLife(self.as_hashlife()?),
            _ => {
                if let Some(tree) = self.state.tree() {
                    tree.bounds().unwrap_or_default().to_rect().map_err(|error| error.during("the tile engine"))?;
                    if tree.leaf_count().placed / 4 > (limit / Tiles::BYTES_PER_TILE) as u64 {
                        return Err(Error::out_of_memory());
                    }
                }
                let mut tiles = Tiles::new(topology.clone(), self.kernel.clone(), limit);
                self.state.visit(Rect::ALL, &mut |patch| poll().and_then(|()| tiles.add_patch(patch)))?;
                State::Tiles(tiles)
            }
        };
        (self.exponent, self.ledger.tree_work) = (FIRST_EXPONENT, 0.0);
        // What HashLife has learnt will serve its next trial, unless it takes too much room.
        if let State::HashLife(hashlife) = std::mem::replace(&mut self.state, next) {
            self.spare = Some(hashlife).filter(|hashlife| hashlife.bytes() <= limit / 8);
        }
        Ok(())
    }

    fn as_hashlife(&mut self) -> Result<HashLife> {
        let limit = self.options.max_memory;
        let fresh = |tree: Tree| HashLife::new(tree, self.kernel.clone(), limit);
        if let State::Loaded(tree) = &self.state {
            return Ok(fresh(tree.try_clone()?));
        }
        let mut hashlife = self.spare.take().unwrap_or_else(|| fresh(Tree::empty(limit)));
        (hashlife.tree.root, hashlife.tree.level) = self.state.gather()?.finish_in(&mut hashlife.tree.store)?;
        Ok(hashlife)
    }

    /// Moves cells that have outgrown one engine to another, if there is one that can take them.
    fn move_for_memory(&mut self, control: &mut Control) -> Option<()> {
        let engine = match self.state.engine() {
            Engine::Tiles if self.clearance() >= CLEARANCE => Some(Engine::HashLife),
            _ => self.flat_engine_for(self.state.occupied(), f64::MAX),
        };
        self.spare = None;
        self.move_to(engine.filter(|&engine| engine != self.state.engine())?, control).ok()
    }

    fn pass(&mut self, run: &mut Run, generations: BigUint) {
        run.remaining -= &generations;
        self.setting.generation += generations;
    }

    /// One slice of work on the dense engine or the tiles.
    fn step_flat(&mut self, run: &mut Run, control: &mut Control) -> Result<()> {
        let remaining = run.remaining.to_u64().unwrap_or(1 << 63);
        // On the plane, HashLife skips cycles by itself.
        let watch = remaining >= LONG_RUN && (self.is_bounded() || !self.is_automatic());
        if watch && run.cycles.is_none() {
            run.cycles = Some(CycleFinder::new());
        }
        let goal = run.cycles.as_ref().map_or(remaining, |cycles| cycles.until_look().min(remaining));
        let slice = SLICE.min(self.ledger.next_review.saturating_sub(self.ledger.flat_work)).max(1);
        let (mut done, mut work, mut result) = (0, 0, Ok(()));
        let mut has_reached_edge = false;
        while done < goal && work < slice && result.is_ok() && !has_reached_edge {
            let odd = self.setting.is_odd() ^ (done % 2 == 1);
            let stepped = match &mut self.state {
                State::Dense(dense) => dense.step(goal - done, odd, &mut self.workers),
                State::Tiles(tiles) => {
                    let was_at_edge = tiles.is_at_edge();
                    let stepped = tiles.step(goal - done, odd, &mut self.workers);
                    has_reached_edge = tiles.is_at_edge() && !was_at_edge;
                    stepped
                }
                _ => break,
            };
            result = stepped.map(|stepped| {
                (done, work) = (done + stepped.generations, work + stepped.work);
                self.ledger.flat_rate = stepped.work as f64 / stepped.generations as f64;
            });
        }
        self.pass(run, done.into());
        self.ledger.flat_work += work;
        result?;
        if let Some(cycles) = &mut run.cycles
            && let Some(period) = cycles.observe(done, &self.state)?
        {
            run.cycles = None;
            self.pass(run, &run.remaining / period * period);
        }
        if has_reached_edge {
            run.laps.arrive(&self.state, &mut run.remaining)?;
        }
        if self.ledger.flat_work >= self.ledger.next_review {
            self.ledger = self.ledger.reviewed();
            if self.is_automatic() && !run.last_resort {
                self.review(run, control);
            }
        }
        Ok(())
    }

    /// Moves from a flat engine to another engine, if the policy says so.
    fn review(&mut self, run: &mut Run, control: &mut Control) {
        let (current, occupied) = (self.state.engine(), self.state.occupied());
        let tiles_rate =
            if current == Engine::Tiles { self.ledger.flat_rate } else { 2.0 * self.estimated_tiles_rate(occupied) };
        let mut engine = self.flat_engine_for(occupied, tiles_rate).unwrap_or(current);
        if (current, engine) == (Engine::Tiles, Engine::Tiles) && self.clearance() >= CLEARANCE {
            let reach = if self.is_bounded() { 4.0 * self.clearance() as f64 } else { f64::MAX };
            if let Some(allowance) = self.ledger.trial_allowance(occupied, as_f64(&run.remaining).min(reach)) {
                (engine, self.ledger.credit, self.ledger.stake) = (Engine::HashLife, allowance, 0.0);
            }
        }
        // A move that does not fit in memory is simply not made.
        if engine != current && self.move_to(engine, control).is_ok() {
            run.cycles = None;
            self.ledger.leaves = self.state.occupied();
        }
    }

    /// One step of HashLife.
    fn step_tree(&mut self, run: &mut Run, control: &mut Control) -> Result<()> {
        let clearance = self.clearance();
        run.bounded_steps += u32::from(self.is_bounded());
        if clearance < CLEARANCE || run.bounded_steps > MOST_BOUNDED_STEPS {
            run.bounded_steps = 0;
            // Once past an edge, a pattern deserves another trial soon.
            if clearance < CLEARANCE {
                self.ledger = Ledger::NEW;
            }
            self.move_to(self.flat_engine_for(self.state.occupied(), 0.0).unwrap_or(Engine::Tiles), control)?;
            return run.laps.arrive(&self.state, &mut run.remaining);
        }
        // The low bits of the count go first, so steps grow. Under B0 every longer step must start
        // from an even generation, so a single one is taken only to get there, or at the very end.
        let lowest_bit = match self.kernel.transition.alternates() {
            true if self.setting.is_odd() => Some(0),
            true => (&run.remaining >> 1u8).trailing_zeros().map(|bit| bit + 1),
            false => run.remaining.trailing_zeros(),
        };
        let longest = if self.is_bounded() { self.exponent.min(clearance.ilog2()) } else { self.exponent };
        let exponent = longest.min(lowest_bit.unwrap_or(0) as u32);
        let generations = BigUint::from(1u8) << exponent;
        let on_trial = self.is_automatic() && !run.last_resort;
        let budget = if on_trial { self.ledger.budget(as_f64(&generations)) as Work } else { Work::MAX };

        let State::HashLife(hashlife) = &mut self.state else { return Ok(()) };
        let before = hashlife.work;
        let finished = hashlife.step(exponent, self.setting.is_odd(), budget, control)?;
        self.ledger = self.ledger.charged(if finished { as_f64(&generations) } else { 0.0 }, hashlife.work - before);
        if finished {
            self.exponent = self.exponent.max(exponent + 1);
            self.pass(run, generations);
            return Ok(());
        }
        let leaves = hashlife.tree.leaf_count();
        if let Some(ledger) = self.ledger.reprieve(leaves) {
            self.ledger = ledger;
        } else if self.flat_engine_for(leaves.placed, 0.0).is_none_or(|engine| self.move_to(engine, control).is_err()) {
            self.ledger.credit = self.ledger.tree_work.max(SLICE as f64);
        }
        Ok(())
    }
}
