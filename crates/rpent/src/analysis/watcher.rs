//! Tells a running game when its universe has settled.

use num_bigint::BigUint;

use super::lab::{self, Lab};
use super::saturate::saturated;
use super::trend::Trend;
use crate::control::Control;
use crate::error::{ErrorKind, Result};
use crate::options::Options;
use crate::recurrence::Recurrence;
use crate::universe::Universe;

/// The samples kept. The watch then starts again, so a game that runs for ever does not grow.
const MOST_SAMPLES: usize = 1 << 20;
/// The repeated changes in population that make a proof worth attempting.
const EVIDENCE: usize = 12;
/// A longer repeat in the population would make the proof too slow for a frame.
const LONGEST_REPEAT: u64 = 1 << 12;
/// The states of a grid that are remembered at once.
const MARKED_STATES: u64 = 1 << 10;

/// Notices when a universe has settled: when it repeats, or is nothing but periodic objects that
/// never meet again. Under a rule with more states or a longer range, it notices only the first.
///
/// A call usually costs one pass over the cells, so it can be made every frame. The answer
/// comes a little after the fact, and is proved; [`Pattern::identify`](crate::Pattern::identify)
/// gives the exact generation.
///
/// ```
/// use rpent::{Pattern, Universe, Watcher};
///
/// let mut universe = Universe::from_pattern(&Pattern::builtin("r-pentomino")?);
/// let mut watcher = Watcher::new();
/// while !watcher.has_settled(&universe)? {
///     universe.advance(1)?;
/// }
/// assert!((1103u32.into()..1300u32.into()).contains(universe.generation()));
/// # Ok::<(), rpent::Error>(())
/// ```
pub struct Watcher {
    last_generation: Option<BigUint>,
    /// The populations, on the plane.
    trend: Trend,
    /// The states, on a grid.
    states: Recurrence<BigUint>,
    settled: bool,
}

impl Default for Watcher {
    fn default() -> Self {
        Self::new()
    }
}

impl Watcher {
    /// A watcher that has seen nothing. Make a new one after editing a settled universe.
    pub fn new() -> Self {
        Self {
            last_generation: None,
            trend: Trend::new(EVIDENCE),
            states: Recurrence::new(MARKED_STATES),
            settled: false,
        }
    }

    /// Looks at the universe, which should advance by the same amount between calls.
    pub fn has_settled(&mut self, universe: &Universe) -> Result<bool> {
        let now = universe.generation();
        let previous = self.last_generation.replace(now.clone());
        if self.settled || previous.as_ref().is_some_and(|previous| previous >= now) {
            return Ok(self.settled);
        }
        self.settled = if universe.topology().is_infinite() && universe.rule().is_binary() {
            self.is_only_objects(universe, &(now - previous.unwrap_or_default()))?
        } else {
            self.has_recurred(universe)?
        };
        Ok(self.settled)
    }

    /// Attempts a proof when the population, sampled at this interval, suggests one.
    fn is_only_objects(&mut self, universe: &Universe, interval: &BigUint) -> Result<bool> {
        if self.trend.samples.len() >= MOST_SAMPLES {
            self.trend.clear();
        }
        let population = saturated(&universe.population());
        let Some(lag) = self.trend.push(population, true) else {
            return Ok(false);
        };
        let longest = self.trend.longest_period(lag.saturating_mul(saturated(interval)).min(LONGEST_REPEAT));
        let control = &mut Control::new();
        let pattern = universe.to_pattern()?;
        match lab::list_cells(&pattern, Options::new(), control) {
            Ok(cells) if cells.is_empty() => Ok(true),
            Ok(cells) => {
                Ok(Lab::for_pattern(&pattern, Options::new())?.prove_settled(&cells, longest, control)?.is_some())
            }
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// A match is proved on a copy, in case an edit brought it about.
    fn has_recurred(&mut self, universe: &Universe) -> Result<bool> {
        let now = universe.generation();
        let Some(then) = self.states.look(universe.fingerprint(), now)?.filter(|then| then < now) else {
            return Ok(false);
        };
        let cells = universe.to_pattern()?;
        let mut copy = Universe::from_pattern(&cells);
        copy.advance_by(&(now - then))?;
        Ok(copy.to_pattern()? == cells)
    }
}
