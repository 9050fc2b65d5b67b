//! When to change engine, as pure functions of the engines' work counters.
//!
//! On the plane, a pattern starts on tiles and HashLife gets trials. A trial has a small allowance,
//! and earns what the tiles would have spent on each generation that it advances. It lasts for as
//! long as it is in credit, and each failure puts the next trial further off.

use crate::engine::Work;
use crate::quadtree::LeafCount;

/// The work of moving one leaf or tile to another engine.
pub const MOVE_WORK: f64 = 500.0;
const FIRST_REVIEW: Work = 300_000;

/// What is known of the costs so far.
#[derive(Clone, Copy, Debug)]
pub struct Ledger {
    /// All the work done on the flat engines, tiles and dense.
    pub flat_work: Work,
    /// Their latest work for one generation.
    pub flat_rate: f64,
    /// The `flat_work` at which to think again.
    pub next_review: Work,
    /// What HashLife may still lose to the tiles, and what it has spent in this stay.
    pub credit: f64,
    pub tree_work: f64,
    /// The most that the first trial may lose, for a pattern that looks promising from the start.
    pub stake: f64,
    /// The leaves that the tree had when `flat_rate` was last known, or 0 if they were not counted.
    pub leaves: u64,
}

impl Ledger {
    pub const NEW: Self = Self {
        flat_work: 0,
        flat_rate: 0.0,
        next_review: FIRST_REVIEW,
        credit: 0.0,
        tree_work: 0.0,
        stake: 0.0,
        leaves: 0,
    };

    /// The ledger of a pattern that has not run yet.
    pub fn opening(leaves: LeafCount, population: f64) -> Self {
        // Built patterns are sparse, and usually suit HashLife. A fresh soup is dense, and never does.
        let stake = if population < 200.0 * leaves.placed as f64 { 2e9 } else { 0.0 };
        // The first review waits until what is still has fallen asleep.
        Self { stake, next_review: FIRST_REVIEW.max(leaves.placed.saturating_mul(500)), ..Self::NEW }
    }

    /// Backs off after a review.
    pub fn reviewed(self) -> Self {
        Self { next_review: self.flat_work.saturating_mul(3).max(FIRST_REVIEW), ..self }
    }

    /// The allowance for a trial of HashLife, if one is worth making with `remaining` generations to go.
    pub fn trial_allowance(&self, tiles: u64, remaining: f64) -> Option<f64> {
        let (spent, ahead) = (self.flat_work as f64, self.flat_rate.max(1.0) * remaining);
        // The more there is to gain, the more a trial may risk.
        let allowance = (ahead / 64.0)
            .min(spent * if ahead > 1000.0 * spent { 1.0 } else { 0.25 })
            .max(self.stake.min(ahead / 5.0));
        (allowance > 6.0 * MOVE_WORK * tiles as f64).then_some(allowance)
    }

    /// The most that HashLife may spend on a step of this many generations.
    pub fn budget(&self, generations: f64) -> f64 {
        self.credit + generations * self.flat_rate.max(1.0)
    }

    /// Books a step of HashLife, finished or not. Savings are capped, so that a pattern which turns
    /// chaotic after a long calm goes back to the tiles.
    pub fn charged(self, generations: f64, work: Work) -> Self {
        let tree_work = self.tree_work + work as f64;
        let credit = (self.budget(generations) - work as f64).clamp(0.0, self.credit.max(4.0 * tree_work));
        Self { credit, tree_work, ..self }
    }

    /// The ledger with which a HashLife that has run out may go on: if the pattern has grown, so
    /// that the tiles would now be slower, or if leaving would cost more than it has spent.
    pub fn reprieve(self, leaves: LeafCount) -> Option<Self> {
        let (growth, leaving) = (leaves.placed as f64 / self.leaves as f64, 4.0 * MOVE_WORK * leaves.placed as f64);
        if self.leaves > 0 && growth > 1.2 {
            // Growth is likely to go on through the next step.
            Some(Self { flat_rate: self.flat_rate * growth * growth.min(2.0), leaves: leaves.placed, ..self })
        } else {
            (is_repetitive(leaves) && leaving > self.tree_work).then_some(Self { credit: leaving, ..self })
        }
    }
}

/// Whether a tree shares so much that it should not be expanded without a trial.
pub fn is_repetitive(leaves: LeafCount) -> bool {
    leaves.placed / 4 > leaves.distinct.max(64)
}

/// Whether a board is better on the dense engine, given the work of a generation on each. The
/// engine that has the board keeps it unless the other is clearly better.
pub fn prefers_dense(dense_rate: f64, tiles_rate: f64, is_dense: bool) -> bool {
    dense_rate <= tiles_rate * if is_dense { 2.0 } else { 1.0 } + 2000.0
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUSY: Ledger = Ledger { flat_work: 100_000_000, flat_rate: 10_000.0, ..Ledger::NEW };

    #[test]
    fn a_trial_is_bounded_by_the_work_done_and_needs_enough_to_gain() {
        assert_eq!(BUSY.trial_allowance(1000, 1e30), Some(1e8));
        assert_eq!(BUSY.trial_allowance(1000, 1e6), Some(2.5e7));
        assert_eq!(BUSY.trial_allowance(1000, 100.0), None);
        assert_eq!(BUSY.trial_allowance(1_000_000, 1e30), None);
    }

    #[test]
    fn reviews_back_off() {
        assert!(BUSY.reviewed().next_review >= 2 * BUSY.flat_work);
    }

    #[test]
    fn losses_use_up_credit_and_savings_are_capped() {
        let trial = Ledger { credit: 1e6, ..BUSY };
        assert_eq!(trial.charged(16.0, 1_160_000).credit, 0.0);
        assert_eq!(trial.charged(1e20, 1_000_000).credit, 4e6);
    }

    #[test]
    fn only_a_repetitive_tree_is_reprieved() {
        assert!(Ledger::NEW.reprieve(LeafCount { placed: 1_000_000, distinct: 5000 }).is_some());
        assert!(Ledger::NEW.reprieve(LeafCount { placed: 1_000_000, distinct: 1_300_000 }).is_none());
    }
}
