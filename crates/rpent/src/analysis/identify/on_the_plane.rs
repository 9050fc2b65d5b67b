//! On the plane, the answer is a return to the start, or a proof that the population has suggested.

use super::by_hashing::{Giant, Hashing};
use super::{DEFAULT_LIMIT, Identity, Inquiry, Object, Source};
use crate::analysis::cycle::Placed;
use crate::analysis::growth::Growth;
use crate::analysis::lab::{self, Lab};
use crate::analysis::motion::Velocity;
use crate::analysis::names::common_name;
use crate::analysis::objects::Namer;
use crate::analysis::runner::Runner;
use crate::analysis::settle::Settled;
use crate::analysis::shape;
use crate::engine::Work;
use crate::error::Result;
use crate::geometry::Point;
use crate::options::Engine;

/// The work, for each live cell, of a failed proof, and of spelling one phase as an apgcode.
const PROOF_WORK: Work = 2000;
const NAMING_WORK: Work = 200;
/// The phases that are measured, of a giant whose phases are too many to go through.
const MOST_SAMPLED_PHASES: u64 = 32;

impl Inquiry<'_, '_> {
    pub(super) fn on_the_plane(&mut self) -> Result<Option<Identity>> {
        self.record_progress(Engine::Tiles);
        let start = lab::list_cells(self.pattern, self.options, self.control)?;
        let start_bounds = shape::bounds(&start);
        let mut lab = Lab::for_pattern(self.pattern, self.options)?;
        let mut runner = Runner::new(&lab.kernel, lab.starts_odd, self.options.max_memory / 2);
        let mut hashing = Hashing::new(start_bounds);
        runner.load(&start, self.control)?;
        loop {
            let population = runner.tiles.live_cells();
            if population == 0 {
                return Ok(Some(Identity::Dies { lifespan: self.time }));
            }
            if let Some(velocity) = runner.return_of(&start, start_bounds, population) {
                return self.describe_object(&start, velocity, &mut lab).map(Some);
            }
            if let Some(identity) = self.try_proofs(&start, population, &mut runner, &mut lab)? {
                return Ok(Some(identity));
            }
            if let Some(giant) = self.search_by_hashing(&mut hashing, &runner)? {
                return self.describe_giant(&start, giant, &runner, &mut lab).map(Some);
            }
            if self.time >= self.limit.generations || runner.work() >= self.limit.work {
                let giant = hashing.last_resort;
                return giant.map(|giant| self.describe_giant(&start, giant, &runner, &mut lab)).transpose();
            }
            runner.advance(1, self.control)?;
            self.time += 1;
            self.record_progress(Engine::Tiles);
        }
    }

    /// Notes the population, and attempts whichever proof it suggests.
    fn try_proofs(
        &mut self,
        start: &[Point],
        population: u64,
        runner: &mut Runner,
        lab: &mut Lab,
    ) -> Result<Option<Identity>> {
        // The lab starts every run at the parity of the start.
        let can_prove =
            population <= lab::most_cells(self.options) as u64 && lab.kernel.transition.can_be_period(self.time);
        if let Some(lag) = self.trend.push(population, can_prove) {
            let cells = runner.cells(self.control)?;
            if let Some(cycles) = lab.prove_settled(&cells, self.trend.longest_period(lag), self.control)? {
                return self.describe_settled(start, &Settled { cycles, time: self.time }, lab).map(Some);
            }
            runner.spend(PROOF_WORK * population, self.control)?;
        }
        if can_prove && let Some(period) = self.trend.growth_period(1) {
            let work_before = lab.runner.total_work();
            if let Some(growth) = lab.prove_growth(&runner.cells(self.control)?, period, self.control)? {
                return self.describe_growth(&growth, lab).map(Some);
            }
            runner.spend(PROOF_WORK * population + (lab.runner.total_work() - work_before), self.control)?;
        }
        Ok(None)
    }

    fn describe_growth(&mut self, growth: &Growth, lab: &mut Lab) -> Result<Identity> {
        let mean_population = |placed: &Placed| placed.cycle.cells_in_all() as f64 / placed.cycle.phases.len() as f64;
        let mut sources = Vec::new();
        for core in &growth.cores {
            sources.push(Source {
                period: core.velocity.period,
                displacement: core.velocity.shift,
                growth: core.product.iter().map(mean_population).sum(),
                emits: lab.count_objects(&core.product, self.control)?,
                is_rake: core.is_rake(),
            });
        }
        sources.sort_by_key(|source| (source.period, source.displacement));
        Ok(match <[Source; 1]>::try_from(sources) {
            Ok([source]) if source.displacement == (0, 0) => Identity::Gun(source),
            Ok([source]) => Identity::Puffer(source),
            Err(sources) => Identity::Sources(sources),
        })
    }

    fn describe_settled(&mut self, start: &[Point], settled: &Settled, lab: &mut Lab) -> Result<Identity> {
        let not_before = settled.not_before(&self.trend.samples, 1);
        let lifespan = settled.lifespan((0, start), not_before, &mut lab.runner, self.control)?;
        if lifespan == 0
            && let Some(velocity) = common_velocity(&settled.cycles)
        {
            return self.describe_object(start, velocity, lab);
        }
        let census = lab.count_objects(&settled.cycles, self.control)?;
        Ok(Identity::Settles { lifespan, population: settled.population_at(lifespan), census })
    }

    /// The `runner` has shown what a generation costs.
    fn describe_giant(&mut self, start: &[Point], giant: Giant, runner: &Runner, lab: &mut Lab) -> Result<Identity> {
        let Giant { velocity, lifespan, population } = giant;
        let Velocity { shift: displacement, period } = velocity;
        if lifespan > 0 {
            return Ok(Identity::Repeats { lifespan, population, period, displacement });
        }
        if (runner.work() / self.time.max(1)).saturating_mul(period) <= self.limit.measuring_work {
            return self.describe_object(start, velocity, lab);
        }
        self.options = self.options.engine(Engine::HashLife);
        // HashLife then skips a power of two, and an odd interval does not fall in with the periods of the parts.
        self.describe_by_states(velocity, (period / MOST_SAMPLED_PHASES).next_power_of_two() + 1)
    }

    fn describe_object(&mut self, start: &[Point], velocity: Velocity, lab: &mut Lab) -> Result<Identity> {
        let Velocity { shift: displacement, period } = velocity;
        let mut namer = Namer::default();
        let mut min_population = u64::MAX;
        let mut max_population = 0;
        let mut changes = 0;
        lab.runner.load(start, self.control)?;
        for time in 0..period {
            let population = lab.runner.tiles.live_cells();
            min_population = min_population.min(population);
            max_population = max_population.max(population);
            if namer.could_improve(population)
                && lab.runner.tiles.extent().is_some_and(|bounds| Namer::wants(lab, time, bounds))
            {
                namer.offer(lab, &lab.runner.cells(self.control)?);
                lab.runner.spend(NAMING_WORK * population, self.control)?;
            }
            lab.runner.advance(1, self.control)?;
            changes += lab.runner.tiles.changed_cells();
        }
        let apgcode = namer.finish(velocity, start.len());
        let name = common_name(&apgcode).filter(|_| self.pattern.rule().is_life());
        let heat = changes as f64 / period as f64;
        let object =
            Object { period, displacement, min_population, max_population, heat, apgcode, name, is_sampled: false };
        Ok(object.into_identity())
    }
}

/// Objects that move together are one oscillator or spaceship, of their common period, unless that
/// is too long to go through.
fn common_velocity(cycles: &[Placed]) -> Option<Velocity> {
    let (first, others) = cycles.split_first()?;
    others.iter().map(|placed| placed.cycle.velocity).try_fold(first.cycle.velocity, |common, other| {
        let period = num_integer::lcm(common.period, other.period);
        let laps = (period / common.period) as i64;
        let is_one_object = common.relative_to(other).is_zero() && period <= DEFAULT_LIMIT.generations;
        is_one_object.then(|| Velocity { shift: (common.shift.0 * laps, common.shift.1 * laps), period })
    })
}
