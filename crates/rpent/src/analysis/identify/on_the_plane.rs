//! On the plane, the answer is a return to the start, or a proof that the population has suggested.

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
use crate::analysis::trend::Trend;
use crate::engine::Work;
use crate::error::Result;
use crate::geometry::Point;
use crate::options::Engine;

/// The repeated changes in population that make a proof worth attempting.
const EVIDENCE: usize = 24;
/// The work, for each live cell, of a failed proof of either kind, and of spelling one phase as an apgcode.
const SETTLING_PROOF_WORK: Work = 2000;
const GROWTH_PROOF_WORK: Work = 10_000;
const NAMING_WORK: Work = 200;

impl Inquiry<'_, '_> {
    pub(super) fn on_the_plane(&mut self) -> Result<Option<Identity>> {
        self.record_progress(Engine::Tiles);
        let start = lab::list_cells(self.pattern, self.options, self.control)?;
        let start_bounds = shape::bounds(&start);
        let mut lab = Lab::for_pattern(self.pattern, self.options)?;
        let mut runner = Runner::new(&lab.kernel, lab.starts_odd, self.options.max_memory / 2);
        let mut trend = Trend::new(EVIDENCE);
        runner.load(&start, self.control)?;
        loop {
            let population = runner.tiles.live_cells();
            if population == 0 {
                return Ok(Some(Identity::Dies { lifespan: self.time }));
            }
            if let Some(velocity) = runner.return_of(&start, start_bounds, population) {
                return self.describe_object(&start, velocity, &mut lab).map(Some);
            }
            // The lab starts every run at the parity of the start.
            let can_prove =
                population <= lab::most_cells(self.options) as u64 && lab.kernel.transition.can_be_period(self.time);
            match trend.push(population, can_prove) {
                Some(repeat) if repeat.growth == 0 => {
                    let cells = runner.cells(self.control)?;
                    if let Some(cycles) = lab.prove_settled(&cells, trend.longest_period(repeat.lag), self.control)? {
                        let settled = Settled { cycles, time: self.time };
                        return self.describe_settled(&start, &settled, &trend, &mut lab).map(Some);
                    }
                    runner.spend(SETTLING_PROOF_WORK * population, self.control)?;
                }
                Some(repeat) if repeat.growth > 0 => {
                    if let Some(growth) = lab.prove_growth(&runner.cells(self.control)?, repeat.lag, self.control)? {
                        return self.describe_growth(&growth, &mut lab).map(Some);
                    }
                    runner.spend(GROWTH_PROOF_WORK * population, self.control)?;
                }
                _ => {}
            }
            if self.time >= self.limit.generations || runner.work() >= self.limit.work {
                return Ok(None);
            }
            runner.advance(1, self.control)?;
            self.time += 1;
            self.record_progress(Engine::Tiles);
        }
    }

    fn describe_growth(&mut self, growth: &Growth, lab: &mut Lab) -> Result<Identity> {
        let mean_population = |placed: &Placed| placed.cycle.cells_in_all() as f64 / placed.cycle.phases.len() as f64;
        let source = Source {
            period: growth.velocity.period,
            displacement: growth.velocity.shift,
            growth: growth.product.iter().map(mean_population).sum(),
            emits: lab.count_objects(&growth.product, self.control)?,
        };
        Ok(if growth.velocity.is_zero() { Identity::Gun(source) } else { Identity::Puffer(source) })
    }

    fn describe_settled(
        &mut self,
        start: &[Point],
        settled: &Settled,
        trend: &Trend,
        lab: &mut Lab,
    ) -> Result<Identity> {
        let lifespan =
            settled.lifespan((0, start), settled.not_before(&trend.samples, 1), &mut lab.runner, self.control)?;
        if lifespan == 0
            && let Some(velocity) = common_velocity(&settled.cycles)
        {
            return self.describe_object(start, velocity, lab);
        }
        let census = lab.count_objects(&settled.cycles, self.control)?;
        Ok(Identity::Settles { lifespan, population: settled.population_at(lifespan), census })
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
            if lab.runner.tiles.extent().is_some_and(|bounds| Namer::wants(lab, time, bounds)) {
                namer.offer(lab, &lab.runner.cells(self.control)?);
                lab.runner.spend(NAMING_WORK * population, self.control)?;
            }
            lab.runner.advance(1, self.control)?;
            changes += lab.runner.tiles.changed_cells();
        }
        let apgcode = namer.finish(velocity, start.len());
        let name = common_name(&apgcode).filter(|_| self.pattern.rule().is_life());
        let heat = changes as f64 / period as f64;
        Ok(Object { period, displacement, min_population, max_population, heat, apgcode, name }.into_identity())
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
