//! Which flat engine suits the cells, and when that is next asked.

use super::forecast::Forecast;
use super::{Facts, SLICE};
use crate::engine::{Budget, Work};
use crate::options::Engine;

/// A run that is over before this much work has nothing to gain from a review.
const FIRST_REVIEW: Work = 300_000;
/// The first review also waits for a few visits to each leaf, by when what is still has fallen asleep.
const SETTLING_WORK_PER_LEAF: Work = 500;
/// Each review waits until the work so far has grown this many times, so failed trials stay a small share.
const REVIEW_BACKOFF: Work = 3;
/// On the plane, a review also waits until the generations that remain are a multiple of this. Otherwise a trial
/// would start with a short jump for each low bit, and each costs as much as tens of generations on the tiles.
pub const ROUND_GENERATIONS: u64 = 128;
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

/// What the flat engines have done.
pub struct FlatRecord {
    pub work: Work,
    /// Their latest rate.
    pub rate: f64,
    /// The `work` at which to review.
    pub next_review: Work,
    /// The pattern looked built, and has not yet had its first trial.
    pub is_promising: bool,
    pub forecast: Forecast,
}

impl FlatRecord {
    pub fn new() -> Self {
        Self { work: 0, rate: 0.0, next_review: FIRST_REVIEW, is_promising: false, forecast: Forecast::default() }
    }

    /// A small pattern's rate swings as it changes shape, so a slice counts only as far as it is long.
    pub fn count(&mut self, work: Work, rate: f64) {
        self.work += work;
        let weight = (work as f64 / (RECENT_SHARE_OF_WORK * self.work as f64)).min(1.0);
        self.rate += weight * (rate - self.rate);
    }

    /// For a tree with this many leaves of its own.
    pub fn review_once_settled(&mut self, own_leaves: u64) {
        self.next_review = FIRST_REVIEW.max(own_leaves.saturating_mul(SETTLING_WORK_PER_LEAF));
    }

    pub fn review_after_dense_run(&mut self, dense_rate: f64) {
        let wait = DENSE_GENERATIONS_TO_REVIEW * dense_rate;
        self.next_review = self.work.saturating_add(wait as Work);
    }

    pub fn review_at_once(&mut self) {
        self.next_review = self.work;
    }

    fn is_review_due(&self) -> bool {
        self.work >= self.next_review
    }

    /// Whether it is time for a review. If so, the next one is put off.
    pub fn take_turn_to_review(&mut self, facts: &impl Facts) -> bool {
        let is_time = self.is_review_due() && generations_to_round(facts) == 0;
        if is_time {
            self.next_review = self.work.saturating_mul(REVIEW_BACKOFF).max(FIRST_REVIEW);
        }
        is_time
    }

    /// The budget of a slice, which ends at the next review.
    pub fn budget(&self, facts: &impl Facts) -> Budget {
        match generations_to_round(facts) {
            generations @ 1.. if self.is_review_due() => {
                Budget { generations: Some(generations), ..Budget::of(SLICE as f64) }
            }
            _ => Budget::of(self.next_review.saturating_sub(self.work).clamp(1, SLICE) as f64),
        }
    }
}

fn generations_to_round(facts: &impl Facts) -> u64 {
    if facts.narrowest_side().is_none() { facts.remainder(ROUND_GENERATIONS) } else { 0 }
}

/// The flat engine that suits cells which occupy this many leaves, or `None` if they would not fit one.
pub fn flat_engine_for(leaves: u64, tiles_rate: f64, facts: &impl Facts) -> Option<Engine> {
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
