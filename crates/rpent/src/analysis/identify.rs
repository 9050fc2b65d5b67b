//! Runs a pattern until it can be said what it is.

use num_traits::ToPrimitive;

use super::identity::{Identity, Object, Source};
use super::lab::{Lab, Plane};
use super::motion::Velocity;
use super::names::common_name;
use super::objects::Namer;
use super::settle::Settled;
use super::shape;
use super::trend::Trend;
use crate::control::Control;
use crate::engine::dense::Dense;
use crate::engine::{self, Work};
use crate::error::{Error, Result};
use crate::geometry::{Patch, Point};
use crate::kernel::Kernel;
use crate::memory;
use crate::options::{Engine, Options};
use crate::pattern::Pattern;
use crate::recurrence::Recurrence;
use crate::universe::Universe;

const DEFAULT_GENERATIONS: u64 = 100_000;
const DEFAULT_WORK: Work = 2_000_000_000;
/// Products of two periods must fit in a machine integer.
const MOST_GENERATIONS: u64 = 1 << 30;
/// What a cell takes in the lists that a proof makes.
const BYTES_PER_CELL: usize = 128;

/// When a search gives up.
#[derive(Clone, Copy)]
struct Bound {
    generations: u64,
    work: Work,
}

impl Pattern {
    /// Says what this pattern is or what becomes of it, looking at most 100,000 generations ahead,
    /// and fewer if they would take more than some seconds.
    ///
    /// ```
    /// use rpent::{Identity, Pattern};
    ///
    /// let Identity::Settles { lifespan, census, .. } = Pattern::builtin("r-pentomino")?.identify()? else { panic!() };
    /// assert_eq!((lifespan, census["xq4_153"]), (1103, 6));
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn identify(&self) -> Result<Identity> {
        self.identify_with(None, Options::new(), &mut Control::new())
    }

    /// [`identify`](Self::identify) under a [`Control`]. A `limit` is the number of generations to
    /// look ahead (at most 2^30), however long they take.
    pub fn identify_with(&self, limit: Option<u64>, options: Options, control: &mut Control) -> Result<Identity> {
        let bound = match limit {
            Some(generations) => Bound { generations: generations.min(MOST_GENERATIONS), work: Work::MAX },
            None => Bound { generations: DEFAULT_GENERATIONS, work: DEFAULT_WORK },
        };
        self.search(bound, options, control)
    }

    /// What can be said in a moment, if anything.
    #[cfg(feature = "render")]
    pub(crate) fn identify_briefly(&self, options: Options, control: &mut Control) -> Result<Option<Identity>> {
        if self.population() > 1_000_000u32.into() {
            return Ok(None);
        }
        match self.search(Bound { generations: 10_000, work: DEFAULT_WORK / 10 }, options, control) {
            Err(error) if error.kind() == crate::ErrorKind::TooLarge => Ok(None),
            found => found.map(Some),
        }
    }

    fn search(&self, bound: Bound, options: Options, control: &mut Control) -> Result<Identity> {
        control.record(|progress| {
            (progress.done, progress.total, progress.engine) = (0u8.into(), bound.generations.into(), Engine::Tiles)
        });
        let mut searched = 0;
        let found = match self.setting.topology().is_infinite() {
            true => on_the_plane(self, bound, options, &mut searched, control),
            false => on_a_grid(self, bound, options, &mut searched, control),
        };
        let reached = || format!("searching at generation {}", self.generation() + searched);
        Ok(found.map_err(|error| error.during(reached()))?.unwrap_or(Identity::Unknown { searched }))
    }

    /// The live cells from the corner of their box, and a lab for their rule.
    pub(super) fn specimen(&self, options: Options, control: &mut Control) -> Result<(Vec<Point>, Lab)> {
        let (population, bounds) = (self.population(), self.bounds().unwrap_or_default());
        let count = population.to_usize().filter(|&count| count <= options.max_memory / BYTES_PER_CELL);
        let (Some(count), true) = (count, bounds.width.bits().max(bounds.height.bits()) <= 60) else {
            let size = format!("{population} live cells in {}×{}", bounds.width, bounds.height);
            return Err(Error::too_large(format!(
                "a pattern of {size} is too large to take apart in the memory allowed"
            )));
        };
        let mut cells = memory::allocate(count)?;
        self.tree.bands(&bounds, &mut |y, leaves| {
            let rows: Vec<_> = leaves.iter().map(|(_, leaf)| leaf.0.map(u64::from)).collect();
            let band: Vec<_> = leaves.iter().zip(&rows).map(|(&(x, _), rows)| Patch { x, y, rows }).collect();
            shape::extend_by_band(&mut cells, &band, control)
        })?;
        let kernel = Kernel::new(self.setting.transition(), options.vector_bits);
        Ok((cells, Lab::new(kernel, self.setting.is_odd(), options.max_memory / 2)))
    }
}

fn on_the_plane(
    pattern: &Pattern,
    bound: Bound,
    options: Options,
    time: &mut u64,
    control: &mut Control,
) -> Result<Option<Identity>> {
    let (start, mut lab) = pattern.specimen(options, control)?;
    let start_bounds = shape::bounds(&start);
    let mut plane = Plane::new(&lab.kernel, lab.starts_odd, options.max_memory / 2);
    let mut trend = Trend::new(24);
    plane.load(&start, control)?;
    loop {
        let population = plane.tiles.live_cells();
        if population == 0 {
            return Ok(Some(Identity::Dies { lifespan: *time }));
        }
        if *time > 0
            && population == start.len() as u64
            && lab.can_be_period(*time)
            && let Some(shift) = plane.shift_of(&start, start_bounds)
        {
            return describe_object(
                &start,
                Velocity { shift, period: *time },
                &mut lab,
                pattern.rule().is_life(),
                control,
            )
            .map(Some);
        }
        let can_prove = population <= (options.max_memory / BYTES_PER_CELL) as u64 && lab.can_be_period(*time);
        match trend.push(population, can_prove) {
            Some(repeat) if repeat.growth == 0 => {
                if let Some(cycles) =
                    lab.prove_settled(&plane.cells(control)?, trend.longest_period(repeat.lag), control)?
                {
                    let settled = Settled { cycles, time: *time };
                    return describe_settled(&start, &settled, &trend, &mut lab, pattern.rule().is_life(), control)
                        .map(Some);
                }
                plane.spend(2000 * population, control)?;
            }
            Some(repeat) if repeat.growth > 0 => {
                if let Some(found) = lab.prove_growth(&plane.cells(control)?, repeat.lag, control)? {
                    let Velocity { shift, period } = found.velocity;
                    let mean =
                        |phases: &[Vec<Point>]| phases.iter().map(Vec::len).sum::<usize>() as f64 / phases.len() as f64;
                    let growth = found.product.iter().map(|placed| mean(&placed.cycle.phases)).sum();
                    let source = Source {
                        period,
                        displacement: shift,
                        growth,
                        emits: lab.count_objects(&found.product, control)?,
                    };
                    return Ok(Some(if shift == (0, 0) { Identity::Gun(source) } else { Identity::Puffer(source) }));
                }
                plane.spend(10_000 * population, control)?;
            }
            _ => {}
        }
        if *time >= bound.generations || plane.work() >= bound.work {
            return Ok(None);
        }
        plane.advance(1, control)?;
        *time += 1;
        control.record(|progress| progress.done = (*time).into());
    }
}

fn describe_settled(
    start: &[Point],
    settled: &Settled,
    trend: &Trend,
    lab: &mut Lab,
    is_life: bool,
    control: &mut Control,
) -> Result<Identity> {
    let lifespan = settled.lifespan(start, settled.not_before(&trend.samples, 1), &mut lab.plane, control)?;
    // Objects that move together are one oscillator or spaceship, of their common period.
    let together = settled.cycles.iter().map(|placed| Some(placed.cycle.velocity)).reduce(|a, b| {
        let (a, b) = (a?, b?);
        let period = num_integer::lcm(a.period, b.period);
        let laps = (period / a.period) as i64;
        (a.relative_to(b).is_zero() && period <= DEFAULT_GENERATIONS)
            .then(|| Velocity { shift: (a.shift.0 * laps, a.shift.1 * laps), period })
    });
    if let (0, Some(Some(velocity))) = (lifespan, together) {
        return describe_object(start, velocity, lab, is_life, control);
    }
    let census = lab.count_objects(&settled.cycles, control)?;
    Ok(Identity::Settles { lifespan, population: settled.population_at(lifespan), census })
}

fn describe_object(
    start: &[Point],
    velocity: Velocity,
    lab: &mut Lab,
    is_life: bool,
    control: &mut Control,
) -> Result<Identity> {
    let mut namer = Namer::default();
    let (mut least, mut most, mut changes) = (u64::MAX, 0, 0);
    lab.plane.load(start, control)?;
    for time in 0..velocity.period {
        let population = lab.plane.tiles.live_cells();
        (least, most) = (least.min(population), most.max(population));
        if lab.plane.tiles.extent().is_some_and(|bounds| Namer::wants(lab, time, bounds)) {
            namer.offer(lab, &lab.plane.cells(control)?);
            lab.plane.spend(200 * population, control)?;
        }
        lab.plane.advance(1, control)?;
        changes += lab.plane.tiles.changed_cells();
    }
    let apgcode = namer.finish(velocity, start.len());
    let (period, name) = (velocity.period, common_name(&apgcode).filter(|_| is_life));
    let heat = changes as f64 / period as f64;
    let object = Object {
        period,
        displacement: velocity.shift,
        min_population: least,
        max_population: most,
        heat,
        apgcode,
        name,
    };
    Ok(match period {
        _ if !velocity.is_zero() => Identity::Spaceship(object),
        1 => Identity::StillLife(object),
        _ => Identity::Oscillator(object),
    })
}

/// Remembers a fingerprint of every state, and checks a match by running there again.
fn on_a_grid(
    pattern: &Pattern,
    bound: Bound,
    options: Options,
    time: &mut u64,
    control: &mut Control,
) -> Result<Option<Identity>> {
    // Fingerprints belong to one engine.
    let transition = pattern.setting.transition();
    let topology = pattern.setting.topology();
    let is_small = engine::can_run(Engine::Dense, &transition, topology) && Dense::bytes_for(topology) < 1 << 20;
    let engine =
        if is_small || !engine::can_run(Engine::Tiles, &transition, topology) { Engine::Dense } else { Engine::Tiles };
    let mut universe = Universe::with_options(pattern, options.engine(engine))?;
    universe.start(&mut Control::new())?;
    let alternates = transition.alternates();
    let mut seen = Recurrence::unbounded();
    while *time <= bound.generations && universe.work() < bound.work / 4 {
        if *time > options.max_memory as u64 / 64 {
            return Err(Error::out_of_memory());
        }
        if let Some(lifespan) = seen.look(universe.fingerprint(), time)? {
            let mut then = Universe::with_options(pattern, options.engine(engine))?;
            then.advance_with(lifespan, control)?;
            if then.to_pattern()? == universe.to_pattern()? {
                let (population, period) = (then.population().to_u64().unwrap_or(u64::MAX), *time - lifespan);
                let stays_empty = population == 0 && period <= 1 + u64::from(alternates);
                return Ok(Some(if stays_empty {
                    Identity::Dies { lifespan }
                } else {
                    Identity::Repeats { lifespan, population, period }
                }));
            }
        }
        universe.advance(1)?;
        *time += 1;
        control.record(|progress| progress.done = (*time).into());
        control.poll()?;
    }
    *time = time.saturating_sub(1);
    Ok(None)
}
