//! Tells a running game when its universe has settled.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::trend::Trend;
use crate::control::Control;
use crate::error::{ErrorKind, Result};
use crate::options::Options;
use crate::pattern::Pattern;
use crate::universe::Universe;

/// The samples kept. The watch then starts again, so a game that runs for ever does not grow.
const MOST_SAMPLES: usize = 1 << 20;

/// Notices when a universe has settled: when it repeats, or is nothing but periodic objects that
/// never meet again.
///
/// A call usually costs one count of the population, so it can be made every frame. The answer
/// comes a little after the fact, and is proved; [`Pattern::identify`] gives the exact generation.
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
    trend: Trend,
    last_generation: BigUint,
    /// On a grid: a state to look out for, its population, and the samples until the next is taken.
    mark: Option<(Pattern, BigUint, usize)>,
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
        Self { trend: Trend::new(12), last_generation: BigUint::ZERO, mark: None, settled: false }
    }

    /// Looks at the universe, which should advance by the same amount between calls.
    pub fn has_settled(&mut self, universe: &Universe) -> Result<bool> {
        let previous = std::mem::replace(&mut self.last_generation, universe.generation().clone());
        if self.settled || (previous >= self.last_generation && !self.trend.samples.is_empty()) {
            return Ok(self.settled);
        }
        if self.trend.samples.len() >= MOST_SAMPLES {
            self.trend.clear();
        }
        let population = universe.population();
        let repeat = self.trend.push(population.to_u64().unwrap_or(u64::MAX), universe.topology().is_infinite());
        if !universe.topology().is_infinite() {
            self.settled = self.has_recurred(universe, population)?;
        } else if let Some(repeat) = repeat.filter(|repeat| repeat.growth == 0) {
            let interval = (&self.last_generation - previous).to_u64().unwrap_or(u64::MAX);
            let longest = self.trend.longest_period(repeat.lag.saturating_mul(interval).min(1 << 12));
            self.settled = match universe.to_pattern()?.specimen(Options::new(), &mut Control::new()) {
                Ok((cells, mut lab)) => {
                    population.is_zero() || lab.prove_settled(&cells, longest, &mut Control::new())?.is_some()
                }
                Err(error) if error.kind() == ErrorKind::TooLarge => false,
                Err(error) => return Err(error),
            };
        }
        Ok(self.settled)
    }

    /// Brent's method. A match is run again, in case an edit brought it about.
    fn has_recurred(&mut self, universe: &Universe, population: BigUint) -> Result<bool> {
        let samples = self.trend.samples.len();
        if let Some((mark, marked_population, until)) = &self.mark {
            if *marked_population == population
                && universe.bounds() == mark.bounds()
                && universe.to_pattern()? == *mark
                && universe.generation() > mark.generation()
            {
                let mut again = Universe::from_pattern(mark);
                again.advance_by(&(universe.generation() - mark.generation()))?;
                if again.to_pattern()? == *mark {
                    return Ok(true);
                }
            }
            if samples < *until {
                return Ok(false);
            }
        }
        self.mark = Some((universe.to_pattern()?, population, (2 * samples).min(MOST_SAMPLES)));
        Ok(false)
    }
}
