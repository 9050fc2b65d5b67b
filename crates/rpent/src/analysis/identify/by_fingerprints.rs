//! On a board or a bounded grid, and under any rule whose patterns are not taken apart, the answer is the first state
//! that comes round again.

use super::by_states::Start;
use super::{Identity, Inquiry};
use crate::analysis::saturate::saturated;
use crate::engine::dense::Dense;
use crate::engine::{self, Work};
use crate::error::{Error, Result};
use crate::options::Engine;
use crate::recurrence::{self, Recurrence};
use crate::universe::Universe;

/// A larger board is quicker to fingerprint on the tiles, which leave out what is empty.
const SMALL_BOARD_BYTES: u64 = 1 << 20;
/// A step and a fingerprint together take about this many times the work of the step.
const WORK_WITH_FINGERPRINT: Work = 4;
/// Bytes are all read again for each look, even where they are still and cost the step nothing.
const LEAF_OF_STATES_WORK: Work = 300;

impl Inquiry<'_, '_> {
    /// Remembers a fingerprint of every state, and proves a match by running there again.
    pub(super) fn by_fingerprints(&mut self) -> Result<Option<Identity>> {
        self.options = self.options.engine(self.engine_for_fingerprints());
        self.record_progress(self.options.engine);
        let mut universe = Universe::with_options(self.pattern, self.options)?;
        self.control.aside(|control| universe.start(control))?;
        let mut states = Recurrence::unbounded();
        let start = self
            .pattern
            .setting
            .topology()
            .is_infinite()
            .then(|| Start::of(self.pattern, universe.fingerprint()))
            .flatten();
        let mut work_of_looking = 0;
        loop {
            if let Some(start) = &start {
                let population = saturated(&universe.population());
                self.trend.samples.push(population);
                if let Some(velocity) = self.return_to(start, &universe, population)? {
                    return self.describe_by_states(velocity, 1).map(Some);
                }
            }
            if self.time > self.options.max_memory as u64 / recurrence::BYTES_PER_MARK {
                return Err(Error::out_of_memory());
            }
            if let Some(lifespan) = states.look(universe.fingerprint(), &self.time)?
                && let Some(identity) = self.prove_repeat(&universe, lifespan)?
            {
                return Ok(Some(identity));
            }
            self.control.aside(|control| universe.advance_with(1u8, control))?;
            if !self.pattern.rule().is_binary() {
                work_of_looking += LEAF_OF_STATES_WORK * universe.leaf_count().placed;
            }
            let work = universe.work().saturating_mul(WORK_WITH_FINGERPRINT) + work_of_looking;
            if self.time >= self.limit.generations || work >= self.limit.work {
                return Ok(None);
            }
            self.time += 1;
            self.record_progress(self.options.engine);
            self.control.poll()?;
        }
    }

    /// Fingerprints belong to one engine, so the search cannot leave the choice to the policy.
    fn engine_for_fingerprints(&self) -> Engine {
        let topology = self.pattern.setting.topology();
        let can_run = |engine| engine::can_run(engine, &self.pattern.setting.dynamics(), topology);
        let is_small = can_run(Engine::Dense) && Dense::bytes_for(topology) < SMALL_BOARD_BYTES;
        if is_small || !can_run(Engine::Tiles) { Engine::Dense } else { Engine::Tiles }
    }

    /// The answer, if the cells are now just as they were at `lifespan`.
    fn prove_repeat(&mut self, now: &Universe, lifespan: u64) -> Result<Option<Identity>> {
        let mut then = Universe::with_options(self.pattern, self.options)?;
        self.control.aside(|control| then.advance_with(lifespan, control))?;
        if then.to_pattern()? != now.to_pattern()? {
            return Ok(None);
        }
        let population = saturated(&then.population());
        let period = self.time - lifespan;
        let shortest_period = if self.pattern.setting.dynamics().alternates() { 2 } else { 1 };
        Ok(Some(match population == 0 && period == shortest_period {
            true => Identity::Dies { lifespan },
            false => Identity::Repeats { lifespan, population, period, displacement: (0, 0) },
        }))
    }
}
