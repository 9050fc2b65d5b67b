//! Which engine has the cells of a universe. That is decided only here, from the engines' counts of their
//! own work; `docs/architecture.md` tells the whole story.
//!
//! ```text
//!                 review: the other would now do better         review: a trial is worth making
//!         dense  <------------------------------------>  tiles  ------------------------------->  HashLife
//!                                                               <-------------------------------
//!           ^                                              |      over budget, or near an edge
//!           +------------------>  GPU  <-------------------+
//!              it would repay, or no longer does
//! ```
//!
//! A *rate* is the work of one generation. A *review* is a pause in which a flat engine's rate is
//! weighed against the others'. A *trial* is a stay in HashLife, which lasts while it is within budget.
//! In a *rehearsal*, the tiles step a copy of the cells during a trial, only to learn their rate.

mod clearance;
mod flat;
mod forecast;
mod gpu;
mod interface;
#[cfg(test)]
mod tests;
mod trial;

use crate::engine::{Budget, Work};
use crate::options::Engine;
use clearance::{Clearance, hashlife_clearance};
use flat::{FlatRecord, flat_engine_for};
use gpu::GpuRecord;
pub use interface::{Decision, Event, Facts};
use trial::Trial;

/// The work that a flat engine does between two reports, and so between two polls.
const SLICE: Work = 2_000_000;

/// A dense board counts its occupied patches, each of which has the area of this many leaves.
const LEAVES_PER_DENSE_PATCH: f64 = 2.0;

/// Built patterns have fewer live cells than this in a leaf, and usually suit HashLife. A fresh soup
/// has more, and never does.
const SPARSE_CELLS_PER_LEAF: f64 = 200.0;
/// A built pattern of this many leaves takes milliseconds to expand, so its trial comes first.
const GIANT_LEAVES: u64 = 4096;

/// Cells that were too much for the tiles go back to them only once they have shrunk this many times.
const SHRINKING_TO_RETRY: u64 = 2;
/// Rates to take for the tiles, so that they get whatever fits them, or so that the dense engine does.
/// Cells from HashLife are regular, so most would sleep. Cells that have run out of memory are crowded.
const RATE_ASLEEP: f64 = 0.0;
const RATE_HOPELESS: f64 = f64::MAX;

/// What has been learnt about one universe's costs. It holds from one call to the next.
pub struct Policy {
    /// The user's choice, which stands unless it is [`Engine::Auto`].
    forced: Engine,
    flat: FlatRecord,
    gpu: GpuRecord,
    /// The present stay in HashLife, or the last.
    trial: Trial,
    /// An engine has failed in this call, and the cells went to another. Until the call ends there are no
    /// reviews and no budgets, and running out of memory ends it.
    has_fallen_back: bool,
    /// The leaves that the cells made when the tiles failed to hold them.
    too_many_for_tiles: Option<u64>,
}

impl Policy {
    pub fn new(forced: Engine) -> Self {
        Self {
            forced,
            flat: FlatRecord::new(),
            gpu: GpuRecord::default(),
            trial: Trial::default(),
            has_fallen_back: false,
            too_many_for_tiles: None,
        }
    }

    /// Takes note of an event, and says what to do next.
    pub fn decide(&mut self, event: Event, facts: &impl Facts) -> Decision {
        if self.forced != Engine::Auto {
            return self.decide_forced(event, facts);
        }
        let change = match event {
            Event::Called => self.begin_call(facts),
            Event::Stepped { work, rate } => self.after_slice(work, rate, facts),
            Event::Jumped { generations, work } => self.after_jump(generations, work, facts),
            Event::Rehearsed { rate } => {
                if let Some(rate) = rate {
                    self.trial.correct(rate, facts.leaves());
                }
                None
            }
            Event::OverBudget { work } => self.after_overspending(work, facts),
            Event::Moved => {
                self.settle_in(facts);
                None
            }
            Event::CouldNotMove => {
                self.trial.prolong();
                None
            }
            Event::OutOfMemory => Some(self.fall_back(self.engine_for_less_memory(facts))),
            Event::OutOfReach => {
                let can_leave = facts.engine() == Engine::Tiles && facts.narrowest_side().is_none();
                Some(self.fall_back(can_leave.then_some(Engine::HashLife)))
            }
            Event::GpuFailed => {
                self.gpu.rule_out();
                Some(Decision::Move(Engine::Dense))
            }
        };
        change.unwrap_or_else(|| self.carry_on(facts))
    }

    fn decide_forced(&self, event: Event, facts: &impl Facts) -> Decision {
        if matches!(event, Event::OutOfMemory | Event::OutOfReach | Event::GpuFailed) {
            Decision::GiveUp
        } else if facts.engine() != self.forced {
            Decision::Move(self.forced)
        } else if facts.remaining() == 0.0 {
            Decision::Rest
        } else if self.forced == Engine::HashLife {
            Decision::Step(Budget::of(f64::INFINITY))
        } else {
            Decision::Step(Budget::of(SLICE as f64))
        }
    }

    fn begin_call(&mut self, facts: &impl Facts) -> Option<Decision> {
        self.has_fallen_back = false;
        self.gpu.begin_call(facts.remaining());
        match facts.engine() {
            Engine::Auto => Some(Decision::Move(self.first_engine(facts))),
            Engine::Dense | Engine::Gpu if facts.remaining() > 0.0 => self.change_stepper(facts),
            Engine::Dense | Engine::Gpu | Engine::Tiles | Engine::HashLife => None,
        }
    }

    /// The dense engine and the GPU share a board, so it is cheap to ask which should step it, and cheap to move.
    fn change_stepper(&self, facts: &impl Facts) -> Option<Decision> {
        let best = self.gpu.or_gpu(Engine::Dense, facts.dense_rate(), facts);
        (best != facts.engine()).then_some(Decision::Try(best))
    }

    /// A flat engine, unless the tree would grow too much or too large in being expanded for the tiles, or is a
    /// giant machine.
    fn first_engine(&mut self, facts: &impl Facts) -> Engine {
        let leaves = facts.leaves();
        let own_leaves = leaves.placed.saturating_mul(facts.leaf_weight());
        self.flat.is_promising = facts.population() < SPARSE_CELLS_PER_LEAF * leaves.placed as f64;
        self.flat.review_once_settled(own_leaves);

        let tiles_rate = facts.tiles_rate(leaves.placed);
        let flat = flat_engine_for(leaves.placed, tiles_rate, facts);
        let should_stay_a_tree = flat.is_none() || (flat == Some(Engine::Tiles) && trial::is_repetitive(leaves));
        if should_stay_a_tree && hashlife_clearance(facts).is_some() {
            self.trial = Trial::without_review(leaves, tiles_rate);
            return Engine::HashLife;
        }
        let is_giant = self.flat.is_promising && own_leaves >= GIANT_LEAVES;
        if is_giant && facts.narrowest_side().is_none() && facts.can_run(Engine::HashLife) && facts.remaining() > 0.0 {
            self.trial = Trial::of_giant(leaves, own_leaves, facts.share_awake() * tiles_rate, facts.remaining());
            self.flat.is_promising = false;
            return Engine::HashLife;
        }
        flat.unwrap_or(Engine::Tiles)
    }

    fn after_slice(&mut self, work: Work, rate: f64, facts: &impl Facts) -> Option<Decision> {
        self.flat.count(work, rate);
        self.gpu.count(facts.engine(), work, rate);
        if !self.flat.take_turn_to_review(facts) {
            return if facts.engine() == Engine::Dense { self.change_stepper(facts) } else { None };
        }
        if self.has_fallen_back { None } else { self.review(facts).map(Decision::Try) }
    }

    /// The engine to which a flat one should hand the cells, if any.
    fn review(&mut self, facts: &impl Facts) -> Option<Engine> {
        let occupied = facts.leaves().placed;
        match facts.engine() {
            Engine::Dense | Engine::Gpu => {
                self.better_flat_engine(occupied, LEAVES_PER_DENSE_PATCH * facts.tiles_rate(occupied), facts)
            }
            Engine::Tiles => {
                self.better_flat_engine(occupied, self.flat.rate, facts).or_else(|| self.offer_trial(occupied, facts))
            }
            Engine::HashLife | Engine::Auto => unreachable!("only a flat engine is reviewed"),
        }
    }

    fn better_flat_engine(&self, occupied: u64, tiles_rate: f64, facts: &impl Facts) -> Option<Engine> {
        let flat = flat_engine_for(occupied, tiles_rate, facts)?;
        let rate = if flat == Engine::Dense { facts.dense_rate() } else { tiles_rate };
        let best = self.gpu.or_gpu(flat, rate, facts);
        (best != facts.engine()).then_some(best)
    }

    fn offer_trial(&mut self, occupied: u64, facts: &impl Facts) -> Option<Engine> {
        self.flat.forecast.update(facts.generation(), occupied);
        let generations_ahead = hashlife_clearance(facts)?.generations_ahead(facts.remaining());
        self.trial = Trial::if_worthwhile(&self.flat, occupied, generations_ahead, facts.has_memo())?;
        self.flat.is_promising = false;
        Some(Engine::HashLife)
    }

    fn after_jump(&mut self, generations: f64, work: Work, facts: &impl Facts) -> Option<Decision> {
        self.trial.charge(generations, work);
        if self.has_fallen_back || !self.trial.take_turn_to_rehearse(work as f64 / generations, facts.remaining()) {
            return None;
        }
        trial::rehearsal_for(facts.leaves()).map(Decision::Rehearse)
    }

    fn after_overspending(&mut self, work: Work, facts: &impl Facts) -> Option<Decision> {
        self.trial.charge(0.0, work);
        let leaves = facts.leaves();
        if self.trial.extend_for(leaves) {
            return None;
        }
        let flat = self.flat_engine_after_trial(leaves.placed, facts);
        if flat.is_none() {
            self.trial.prolong();
        }
        flat.map(Decision::Try)
    }

    /// The flat engine that could take a tree of this many leaves, unless it is known not to fit.
    fn flat_engine_after_trial(&self, leaves: u64, facts: &impl Facts) -> Option<Engine> {
        let has_outgrown_tiles = self.too_many_for_tiles.is_some_and(|too_many| leaves > too_many / SHRINKING_TO_RETRY);
        flat_engine_for(leaves, RATE_ASLEEP, facts).filter(|&engine| engine != Engine::Tiles || !has_outgrown_tiles)
    }

    /// Starts the record of the engine that has just taken the cells.
    fn settle_in(&mut self, facts: &impl Facts) {
        match facts.engine() {
            // The board may have gone to the GPU from the tiles.
            Engine::Dense if self.gpu.has_failed() => self.flat.review_at_once(),
            Engine::Dense => self.flat.review_after_dense_run(facts.dense_rate()),
            // Its first checkpoint shows how fast it really is.
            Engine::Gpu => self.flat.review_at_once(),
            Engine::HashLife if self.has_fallen_back => {
                let leaves = facts.leaves();
                self.too_many_for_tiles = Some(leaves.placed);
                self.trial = Trial::without_review(leaves, self.flat.rate);
            }
            Engine::HashLife => self.trial.begin(|| facts.leaves()),
            Engine::Tiles => self.too_many_for_tiles = None,
            Engine::Auto => unreachable!("the cells have moved to an engine"),
        }
    }

    /// Another engine, which may have the memory for cells that have outgrown the present one.
    fn engine_for_less_memory(&self, facts: &impl Facts) -> Option<Engine> {
        let current = facts.engine();
        if self.has_fallen_back || current == Engine::Auto {
            return None;
        }
        if current == Engine::Tiles && hashlife_clearance(facts).is_some() {
            return Some(Engine::HashLife);
        }
        flat_engine_for(facts.leaves().placed, RATE_HOPELESS, facts).filter(|&engine| engine != current)
    }

    fn fall_back(&mut self, engine: Option<Engine>) -> Decision {
        self.has_fallen_back = true;
        engine.map_or(Decision::GiveUp, Decision::Move)
    }

    /// What to do when no event calls for a change.
    fn carry_on(&mut self, facts: &impl Facts) -> Decision {
        if facts.remaining() == 0.0 {
            return Decision::Rest;
        }
        if facts.engine() != Engine::HashLife {
            return Decision::Step(self.flat.budget(facts));
        }
        let budget = if self.has_fallen_back { Budget::of(f64::INFINITY) } else { self.trial.budget() };
        match hashlife_clearance(facts) {
            Some(Clearance::Endless) => Decision::Step(budget),
            Some(Clearance::Cells(clearance)) => match self.turn_to_find_a_cycle(clearance, facts) {
                Some(flat) => Decision::Try(flat),
                None => Decision::Step(Budget { generations: Some(clearance), ..budget }),
            },
            None => {
                // Once past the edge, the pattern deserves another trial soon.
                self.flat = FlatRecord::new();
                Decision::Move(flat_engine_for(facts.leaves().placed, RATE_ASLEEP, facts).unwrap_or(Engine::Tiles))
            }
        }
    }

    /// On a bounded grid jumps stop growing. If many are behind and more ahead, only a cycle will end the
    /// run, and only a flat engine looks for one.
    fn turn_to_find_a_cycle(&mut self, clearance: u64, facts: &impl Facts) -> Option<Engine> {
        let is_due = facts.remaining() > clearance as f64 && self.trial.take_many_jumps();
        if is_due { self.flat_engine_after_trial(facts.leaves().placed, facts) } else { None }
    }
}
