//! Notices a cycle on a vast grid, whose pattern is in HashLife between its visits to the edges.
//!
//! The cycle finder follows one flat engine, and starts again at each move. But a pattern that goes
//! round comes back to the edges in the same few states, so those are remembered here.

use std::sync::Arc;

use foldhash::HashMap;
use num_bigint::BigUint;
use num_integer::Integer;

use super::state::State;
use crate::error::Result;
use crate::quadtree::Tree;

/// The arrivals remembered. With more than these, a cycle is too long to wait for.
const MOST_ARRIVALS: usize = 1 << 16;

#[derive(Default)]
pub struct Laps {
    /// For the fingerprint of each state that reached an edge, the generations that were left then.
    arrivals: HashMap<(u64, bool), BigUint>,
    suspect: Option<Suspect>,
}

/// A fingerprint only raises a suspicion. One more lap is run, and the cells are compared.
struct Suspect {
    cells: Arc<Tree>,
    period: BigUint,
    /// The generations of the run that come after that lap.
    after_lap: BigUint,
}

impl Laps {
    /// The generations that have been taken off `remaining` for the time being.
    pub fn set_aside(&self) -> BigUint {
        self.suspect.as_ref().map(|suspect| suspect.after_lap.clone()).unwrap_or_default()
    }

    /// Takes a state that has just come to an edge, or near one. If it seems to have been there before, all but
    /// one lap of the `remaining` generations are set aside.
    pub fn arrive(&mut self, state: &State, remaining: &mut BigUint) -> Result<()> {
        if self.suspect.is_some() {
            return Ok(());
        }
        let Some(fingerprint) = state.fingerprint() else { return Ok(()) };
        if self.arrivals.len() >= MOST_ARRIVALS {
            self.arrivals.clear();
        }
        // Equal parities make the period even, which B0 rules need.
        let Some(then) = self.arrivals.insert((fingerprint, remaining.is_odd()), remaining.clone()) else {
            return Ok(());
        };
        let period = then - &*remaining;
        if period != BigUint::ZERO && &period * 2u8 <= *remaining {
            self.suspect =
                Some(Suspect { cells: state.snapshot()?, after_lap: &*remaining - &period, period: period.clone() });
            *remaining = period;
        }
        Ok(())
    }

    /// Once no generations remain, gives back those set aside, and says how many of them are whole cycles.
    pub fn finish_lap(&mut self, state: &State, remaining: &mut BigUint) -> Result<BigUint> {
        let Some(Suspect { cells, period, after_lap }) = self.suspect.take() else { return Ok(BigUint::ZERO) };
        *remaining = after_lap;
        let has_recurred = cells.same_cells(&*state.snapshot()?);
        Ok(if has_recurred { &*remaining / &period * &period } else { BigUint::ZERO })
    }
}
