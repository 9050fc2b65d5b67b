//! Notices that a flat engine's state has come round again, so that whole cycles can be skipped.

use std::sync::Arc;

use foldhash::HashMap;

use super::state::State;
use crate::error::Result;
use crate::quadtree::Tree;

/// The generations between two looks at the state.
const STRIDE: u64 = 256;

/// Brent's method, looking only now and then.
///
/// Each round marks its first state and watches for it, and lasts twice as long as the one before.
/// A long round marks a whole stride of states, so that a look at each stride meets a cycle of any
/// length on its first lap. A fingerprint only raises a suspicion: the cells are then compared.
pub struct CycleFinder {
    /// Generations since the round began.
    now: u64,
    next_look: u64,
    round: u64,
    marks: HashMap<u64, u64>,
    /// A state, and the generations after which it is expected again.
    suspect: Option<(Arc<Tree>, u64)>,
}

impl CycleFinder {
    pub fn new() -> Self {
        Self { now: 0, next_look: 0, round: STRIDE, marks: HashMap::default(), suspect: None }
    }

    pub fn until_look(&self) -> u64 {
        self.next_look - self.now
    }

    /// Takes the state after `generations` more, and gives the length of a cycle once that is
    /// certain. The length is even, so it keeps the parity that B0 rules depend on.
    pub fn observe(&mut self, generations: u64, state: &State) -> Result<Option<u64>> {
        self.now += generations;
        let Some(fingerprint) = (self.now == self.next_look).then(|| state.fingerprint()).flatten() else {
            return Ok(None);
        };
        if let Some((earlier, period)) = self.suspect.take() {
            if earlier.same_cells(&*state.snapshot()?) {
                return Ok(Some(period));
            }
            self.now = self.round;
        } else if let Some(&then) = self.marks.get(&fingerprint) {
            let period = (self.now - then) << ((self.now - then) % 2);
            self.suspect = Some((state.snapshot()?, period));
            self.next_look += period;
            return Ok(None);
        }
        if self.now >= self.round {
            (self.now, self.round) = (0, 2 * self.round);
            self.marks.clear();
        }
        let marking = self.now < STRIDE && self.round >= 256 * STRIDE;
        if marking || self.now == 0 {
            self.marks.insert(fingerprint, self.now);
        }
        self.next_look = self.now + if marking { 1 } else { STRIDE };
        Ok(None)
    }
}
