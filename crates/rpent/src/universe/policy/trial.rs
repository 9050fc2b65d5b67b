//! The budget of a stay in HashLife.
//!
//! A trial starts with an allowance. It earns what the tiles would have spent on each generation that
//! it advances, and pays for its own work. So it lasts for as long as it is not far behind the tiles.

use super::forecast::growth;
use super::{FlatRecord, SLICE};
use crate::engine::{Budget, Work};
use crate::quadtree::LeafCount;

/// The work of moving the cells of one leaf to another engine.
const MOVE_WORK: f64 = 500.0;
/// An allowance must be this many times the move, or most of the trial would be moving there and back.
const LEAST_ALLOWANCE_IN_MOVES: f64 = 6.0;

/// A trial may lose this share of the work that the tiles have ahead of them,
const SHARE_OF_WORK_AHEAD: f64 = 1.0 / 64.0;
/// but no more than this share of the work that they have done, in case the run is stopped early.
const SHARE_OF_WORK_DONE: f64 = 0.25;
/// With this many times as much work ahead as done, the tiles will never finish. A trial may then lose
/// as much as they have done.
const HOPELESS_RATIO: f64 = 1000.0;
/// A pattern that grows as this power of its age or faster is not about to settle, and HashLife's lead on it would
/// grow too. Its trials may lose these shares instead.
const GROWING_POWER: f64 = 0.75;
const GROWING_SHARE_OF_WORK_AHEAD: f64 = 1.0 / 32.0;
const GROWING_SHARE_OF_WORK_DONE: f64 = 4.0;
/// A promising pattern's first trial may lose this share of the work ahead, up to a millisecond for each leaf and
/// about two seconds in all. Large machines need that long to fill the memo.
const PROMISING_SHARE: f64 = 1.0 / 7.0;
const PROMISING_ALLOWANCE_PER_LEAF: f64 = 1e6;
const PROMISING_ALLOWANCE: f64 = 2e9;

/// In a dear rule the tiles have a memo. Until they have done this much work it knows little, and they are
/// taken to be this many times slower than they will be.
const WARM_MEMO_WORK: f64 = 5e6;
const WARM_MEMO_GAIN: f64 = 2.0;
/// The true gain varies tenfold, so a rehearsal of this much work measures it. A real turn on the tiles would cost
/// more: HashLife would come back in another phase of the pattern, of which it knows nothing.
const REHEARSAL: Work = 3_000_000;
/// It waits until the trial has spent this many times as much, needs this many times as much work to remain,
const SPENT_IN_REHEARSALS: f64 = 7.0;
const AHEAD_IN_REHEARSALS: f64 = 10.0;
/// and is needless while HashLife is this many times as fast as the tiles are taken to be.
const CLEAR_LEAD: f64 = 1.5;

/// Savings are capped at this many times the work spent, so that a pattern which turns chaotic after
/// a long calm goes back to the tiles.
const SAVINGS_PER_WORK: f64 = 4.0;

/// A pattern that has grown this many times is taken to be that much slower on the tiles than was measured.
const NOTABLE_GROWTH: f64 = 1.2;
/// It is also expected to grow as much again in the next jump, but no more than this.
const MOST_EXPECTED_GROWTH: f64 = 2.0;

/// A tree is repetitive if it places each of its leaves and nodes this many times,
const REPETITIVE_SHARING: u64 = 4;
/// and is not so small that expanding it costs nothing.
const FEW_DISTINCT: u64 = 64;
/// Such a tree may spend this many times the work of expanding it before it is expanded.
const REPETITIVE_ALLOWANCE_IN_MOVES: f64 = 4.0;

/// On a bounded grid, a flat engine gets a turn after this many jumps.
const MANY_JUMPS: u32 = 1024;

#[derive(Default)]
pub struct Trial {
    /// What it may still lose to the tiles.
    allowance: f64,
    /// The work that it has done.
    spent: f64,
    /// The rate of the tiles, which is what a generation earns.
    tiles_rate: f64,
    /// What that rate was for.
    basis: Basis,
    /// That rate counts on the gain of a memo, which no rehearsal has measured.
    counts_on_memo: bool,
    jumps: u32,
}

#[derive(Default)]
enum Basis {
    /// The rate is a guess, which growth does not correct.
    #[default]
    Guess,
    /// The rate was measured, on cells that are on their way to the tree.
    Tiles,
    /// The cells have since grown to this many leaves, on which the tiles would have this rate.
    Leaves { count: u64, rate: f64 },
}

impl Basis {
    fn of(leaves: LeafCount, rate: f64) -> Self {
        Self::Leaves { count: leaves.placed, rate }
    }
}

/// Whether a tree shares so much that it should not be expanded without a trial.
pub fn is_repetitive(leaves: LeafCount) -> bool {
    leaves.placed / REPETITIVE_SHARING > leaves.distinct.max(FEW_DISTINCT)
}

/// The work of a rehearsal, unless most of it would go into making the copy.
pub fn rehearsal_for(leaves: LeafCount) -> Option<Work> {
    outweighs_moving(REHEARSAL as f64, leaves.placed).then_some(REHEARSAL)
}

fn outweighs_moving(work: f64, leaves: u64) -> bool {
    work > LEAST_ALLOWANCE_IN_MOVES * MOVE_WORK * leaves as f64
}

fn promising_allowance(leaves: u64, work_ahead: f64) -> f64 {
    (PROMISING_SHARE * work_ahead).min(PROMISING_ALLOWANCE_PER_LEAF * leaves as f64).min(PROMISING_ALLOWANCE)
}

impl Trial {
    /// For the cells of this many leaves, if the gain in the generations ahead could repay the moves.
    pub(super) fn if_worthwhile(
        flat: &FlatRecord,
        leaves: u64,
        generations_ahead: f64,
        has_memo: bool,
    ) -> Option<Self> {
        let done = flat.work as f64;
        let counts_on_memo = has_memo && done < WARM_MEMO_WORK;
        let tiles_rate = if counts_on_memo { flat.rate / WARM_MEMO_GAIN } else { flat.rate };
        let ahead = tiles_rate.max(1.0) * generations_ahead;
        let most = if ahead > HOPELESS_RATIO * done { done } else { SHARE_OF_WORK_DONE * done };
        let mut allowance = (SHARE_OF_WORK_AHEAD * ahead).min(most);
        if flat.forecast.power >= GROWING_POWER {
            let ahead = flat.forecast.work(tiles_rate, generations_ahead);
            allowance = allowance.max((GROWING_SHARE_OF_WORK_AHEAD * ahead).min(GROWING_SHARE_OF_WORK_DONE * done));
        }
        if flat.is_promising {
            allowance = allowance.max(promising_allowance(leaves, ahead));
        }
        outweighs_moving(allowance, leaves).then(|| Self {
            allowance,
            tiles_rate,
            basis: Basis::Tiles,
            counts_on_memo,
            ..Self::default()
        })
    }

    /// For a tree that the tiles have never had, or could not keep.
    pub fn without_review(leaves: LeafCount, tiles_rate: f64) -> Self {
        let mut trial = Self { tiles_rate, ..Self::default() };
        trial.extend_for(leaves);
        trial
    }

    /// For a large and promising tree that the tiles have not had. It may also spend what expanding it would cost.
    pub fn of_giant(leaves: LeafCount, own_leaves: u64, tiles_rate: f64, generations_ahead: f64) -> Self {
        let allowance =
            promising_allowance(leaves.placed, tiles_rate * generations_ahead) + MOVE_WORK * own_leaves as f64;
        Self { allowance, tiles_rate, basis: Basis::of(leaves, tiles_rate), ..Self::default() }
    }

    /// Notes that the cells are now in the tree.
    pub fn begin(&mut self, leaves: impl FnOnce() -> LeafCount) {
        if matches!(self.basis, Basis::Tiles) {
            self.basis = Basis::of(leaves(), self.tiles_rate);
        }
    }

    pub fn budget(&self) -> Budget {
        Budget { work_per_generation: self.tiles_rate.max(1.0), ..Budget::of(self.allowance) }
    }

    /// Counts a jump. One that was given up has no generations.
    pub fn charge(&mut self, generations: f64, work: Work) {
        let earned = generations * self.budget().work_per_generation;
        self.spent += work as f64;
        self.jumps = self.jumps.saturating_add(1);
        let cap = self.allowance.max(SAVINGS_PER_WORK * self.spent);
        self.allowance = (self.allowance + earned - work as f64).clamp(0.0, cap);
    }

    /// Whether it is time to measure the tiles' rate, now that HashLife has this one. It says so at most once.
    pub fn take_turn_to_rehearse(&mut self, hashlife_rate: f64, generations_ahead: f64) -> bool {
        let is_in_doubt = self.counts_on_memo
            && self.spent > SPENT_IN_REHEARSALS * REHEARSAL as f64
            && hashlife_rate * generations_ahead > AHEAD_IN_REHEARSALS * REHEARSAL as f64
            && hashlife_rate * CLEAR_LEAD > self.tiles_rate;
        if is_in_doubt {
            self.counts_on_memo = false;
        }
        is_in_doubt
    }

    /// Scales down what was expected of the tiles, and the allowance that was a share of it, to fit a rehearsal.
    /// A slow rehearsal proves nothing, since the memo may need longer to warm up.
    pub fn correct(&mut self, measured_rate: f64, leaves: LeafCount) {
        let Basis::Leaves { count, rate } = &mut self.basis else { return };
        let expected_rate = *rate * growth(*count, leaves.placed).max(1.0);
        if measured_rate < expected_rate {
            let share = measured_rate / expected_rate;
            *rate *= share;
            self.tiles_rate *= share;
            self.allowance *= share;
        }
    }

    /// Lets a trial that is over budget go on, and says whether it did: if the pattern has grown, so
    /// that the tiles would now be slower, or if leaving would cost more than it has spent.
    pub fn extend_for(&mut self, leaves: LeafCount) -> bool {
        if let Basis::Leaves { count, rate } = self.basis {
            let growth = growth(count, leaves.placed);
            if growth > NOTABLE_GROWTH {
                self.tiles_rate = rate * growth * growth.min(MOST_EXPECTED_GROWTH);
                self.basis = Basis::of(leaves, rate * growth);
                return true;
            }
        }
        let allowance = REPETITIVE_ALLOWANCE_IN_MOVES * MOVE_WORK * leaves.placed as f64;
        let is_dearer_to_leave = is_repetitive(leaves) && allowance > self.spent;
        if is_dearer_to_leave {
            self.allowance = allowance;
        }
        is_dearer_to_leave
    }

    /// Lets a trial that cannot leave do as much again before it asks once more.
    pub fn prolong(&mut self) {
        self.allowance = self.spent.max(SLICE as f64);
    }

    /// Whether there have been many jumps since this last said so.
    pub fn take_many_jumps(&mut self) -> bool {
        let are_many = self.jumps >= MANY_JUMPS;
        if are_many {
            self.jumps = 0;
        }
        are_many
    }
}
