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

mod forecast;
mod gpu;
#[cfg(test)]
mod tests;
mod trial;

use crate::engine::gpu::GpuCost;
use crate::engine::{Budget, Work};
use crate::options::Engine;
use crate::quadtree::LeafCount;
use forecast::Forecast;
use gpu::GpuRecord;
use trial::Trial;

/// The work that a flat engine does between two reports, and so between two polls.
const SLICE: Work = 2_000_000;

/// A run that is over before this much work has nothing to gain from a review.
const FIRST_REVIEW: Work = 300_000;
/// The first review also waits for a few visits to each leaf, by when what is still has fallen asleep.
const SETTLING_WORK_PER_LEAF: Work = 500;
/// Each review waits until the work so far has grown this many times, so failed trials stay a small share.
const REVIEW_BACKOFF: Work = 3;
/// On the plane, a review also waits until the generations that remain are a multiple of this. Otherwise a trial
/// would start with a short jump for each low bit, and each costs as much as tens of generations on the tiles.
const ROUND_GENERATIONS: u64 = 128;
/// A flat engine's rate is that of about this share of its work, the latest.
const RECENT_SHARE_OF_WORK: f64 = 0.125;
/// The generations before a dense board's first review, whose count of what is occupied costs tens of them.
const DENSE_GENERATIONS_TO_REVIEW: f64 = 2048.0;

/// The dense engine keeps a board, or gets one from a tree, unless it is this many times slower than the
/// tiles. To take one from the tiles it must only match them, so a board does not go to and fro.
const DENSE_HYSTERESIS: f64 = 2.0;
/// Either way it may be slower by this much more, which is too little to notice. So it has every board
/// of Life up to about 600 cells square.
const NEGLIGIBLE_RATE: f64 = 2000.0;
/// A dense board counts its occupied patches, each of which has the area of this many leaves.
const LEAVES_PER_DENSE_PATCH: f64 = 2.0;

/// On a bounded grid, HashLife needs this many cells between the pattern and every edge.
const LEAST_CLEARANCE: u64 = 1 << 12;
/// To guess how long a trial on a grid may last: what reaches an edge first is usually a glider, which
/// takes this many generations to cross a cell.
const GENERATIONS_PER_CELL: f64 = 4.0;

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

/// What has just happened.
#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// The user wants the cells advanced, or in an engine so that they can be edited.
    Called,
    /// A flat engine has done a slice of work, and ended it at this rate.
    Stepped {
        work: Work,
        rate: f64,
    },
    /// HashLife has finished a jump.
    Jumped {
        generations: f64,
        work: Work,
    },
    /// HashLife has given up a jump.
    OverBudget {
        work: Work,
    },
    /// The tiles ended a rehearsal at this rate, unless it failed.
    Rehearsed {
        rate: Option<f64>,
    },
    /// The cells are in the engine that was asked for.
    Moved,
    /// A [`Decision::Try`] failed, and the cells are where they were.
    CouldNotMove,
    OutOfMemory,
    /// A cell is about to go where machine integers cannot follow.
    OutOfReach,
    /// The GPU could not take or keep the board, which is as it was at the last checkpoint.
    GpuFailed,
}

/// What the run loop does next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Step(Budget),
    /// Change engine. The run cannot go on unless that works.
    Move(Engine),
    /// Change engine if that works.
    Try(Engine),
    /// Let the tiles do this much work on a copy of the cells.
    Rehearse(Work),
    /// No generations remain.
    Rest,
    /// The failure just reported ends the run.
    GiveUp,
}

/// What the policy may ask about a universe. Some answers take a pass over the cells, so it asks late.
pub trait Facts {
    /// The engine that has the cells, or [`Engine::Auto`] if none has yet.
    fn engine(&self) -> Engine;
    /// The generations left in this call.
    fn remaining(&self) -> f64;
    /// What is left of those when they are divided by `divisor`.
    fn remainder(&self, divisor: u64) -> u64;
    fn generation(&self) -> f64;
    fn population(&self) -> f64;
    fn leaves(&self) -> LeafCount;
    /// Whether the rule and the grid allow an engine.
    fn can_run(&self, engine: Engine) -> bool;
    /// The grid's shortest finite side, or `None` on the plane.
    fn narrowest_side(&self) -> Option<u64>;
    /// The empty cells between the pattern and the nearest edge, over the rule's range. Nothing crosses them in fewer
    /// generations, so for as many the grid is as good as the plane.
    fn clearance(&self) -> u64;
    /// Whether the rule is so dear that the tiles remember their windows.
    fn has_memo(&self) -> bool;
    /// How many of the tree's own leaves make one of those that are counted. Each takes as long to move or to settle.
    fn leaf_weight(&self) -> u64;
    fn dense_fits(&self) -> bool;
    fn dense_rate(&self) -> f64;
    /// What the board would cost on a real GPU, unless it is known that none can have it.
    fn gpu_cost(&self) -> Option<GpuCost>;
    /// However long a call is, the cells are fetched from the GPU about this often.
    fn generations_to_download(&self) -> f64;
    /// Starts the driver, after which the GPU's cost is no longer a hope.
    fn look_for_gpu(&self);
    fn threads(&self) -> usize;
    /// Whether the tiles have room for the cells of this many leaves.
    fn tiles_fit(&self, leaves: u64) -> bool;
    /// Their rate on those cells, if all were awake.
    fn tiles_rate(&self, leaves: u64) -> f64;
    /// The share that would be awake, going by a sample of a tree's leaves.
    fn share_awake(&self) -> f64;
}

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

/// What the flat engines have done.
struct FlatRecord {
    work: Work,
    /// Their latest rate.
    rate: f64,
    /// The `work` at which to review.
    next_review: Work,
    /// The pattern looked built, and has not yet had its first trial.
    is_promising: bool,
    forecast: Forecast,
}

impl FlatRecord {
    fn new() -> Self {
        Self { work: 0, rate: 0.0, next_review: FIRST_REVIEW, is_promising: false, forecast: Forecast::default() }
    }

    /// A small pattern's rate swings as it changes shape, so a slice counts only as far as it is long.
    fn count(&mut self, work: Work, rate: f64) {
        self.work += work;
        let weight = (work as f64 / (RECENT_SHARE_OF_WORK * self.work as f64)).min(1.0);
        self.rate += weight * (rate - self.rate);
    }

    fn is_review_due(&self) -> bool {
        self.work >= self.next_review
    }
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
        self.flat.next_review = FIRST_REVIEW.max(own_leaves.saturating_mul(SETTLING_WORK_PER_LEAF));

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
        if !self.flat.is_review_due() || generations_to_round(facts) > 0 {
            return if facts.engine() == Engine::Dense { self.change_stepper(facts) } else { None };
        }
        self.flat.next_review = self.flat.work.saturating_mul(REVIEW_BACKOFF).max(FIRST_REVIEW);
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
        let generations_ahead = match hashlife_clearance(facts)? {
            Clearance::Endless => facts.remaining(),
            Clearance::Cells(clearance) => facts.remaining().min(GENERATIONS_PER_CELL * clearance as f64),
        };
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
            Engine::Dense if self.gpu.has_failed() => self.flat.next_review = self.flat.work,
            Engine::Dense => {
                let wait = DENSE_GENERATIONS_TO_REVIEW * facts.dense_rate();
                self.flat.next_review = self.flat.work.saturating_add(wait as Work);
            }
            // Its first checkpoint shows how fast it really is.
            Engine::Gpu => self.flat.next_review = self.flat.work,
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
            return Decision::Step(self.slice(facts));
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

    /// The budget of a flat engine, which ends at its next review.
    fn slice(&self, facts: &impl Facts) -> Budget {
        match generations_to_round(facts) {
            generations @ 1.. if self.flat.is_review_due() => {
                Budget { generations: Some(generations), ..Budget::of(SLICE as f64) }
            }
            _ => Budget::of(self.flat.next_review.saturating_sub(self.flat.work).clamp(1, SLICE) as f64),
        }
    }

    /// On a bounded grid jumps stop growing. If many are behind and more ahead, only a cycle will end the
    /// run, and only a flat engine looks for one.
    fn turn_to_find_a_cycle(&mut self, clearance: u64, facts: &impl Facts) -> Option<Engine> {
        let is_due = facts.remaining() > clearance as f64 && self.trial.take_many_jumps();
        if is_due { self.flat_engine_after_trial(facts.leaves().placed, facts) } else { None }
    }
}

fn generations_to_round(facts: &impl Facts) -> u64 {
    if facts.narrowest_side().is_none() { facts.remainder(ROUND_GENERATIONS) } else { 0 }
}

/// How far a pattern may spread before HashLife, which knows no edges, would be wrong about it.
enum Clearance {
    Endless,
    Cells(u64),
}

/// `None` if HashLife cannot run the rule, or an edge is too near.
fn hashlife_clearance(facts: &impl Facts) -> Option<Clearance> {
    if !facts.can_run(Engine::HashLife) {
        return None;
    }
    match facts.narrowest_side() {
        None => Some(Clearance::Endless),
        Some(side) if side < 2 * LEAST_CLEARANCE => None,
        Some(_) => Some(facts.clearance()).filter(|&clearance| clearance >= LEAST_CLEARANCE).map(Clearance::Cells),
    }
}

/// The flat engine that suits cells which occupy this many leaves, or `None` if they would not fit one.
fn flat_engine_for(leaves: u64, tiles_rate: f64, facts: &impl Facts) -> Option<Engine> {
    // What the tiles cannot run is a board under B0, and the universe has checked that it can be dense.
    if !facts.can_run(Engine::Tiles) {
        debug_assert!(facts.can_run(Engine::Dense));
        return Some(Engine::Dense);
    }
    let tiles_fit = facts.tiles_fit(leaves);
    if facts.can_run(Engine::Dense) && facts.dense_fits() {
        let hysteresis = if facts.engine() == Engine::Tiles { 1.0 } else { DENSE_HYSTERESIS };
        if !tiles_fit || facts.dense_rate() <= hysteresis * tiles_rate + NEGLIGIBLE_RATE {
            return Some(Engine::Dense);
        }
    }
    tiles_fit.then_some(Engine::Tiles)
}
