//! Proves that a pattern is a gun or a puffer.
//!
//! The *core* is what does not repeat alone, with whatever lies near it. Run alone for one period,
//! it must come back with a *product* made of plain objects. It then does so for ever, provided that
//! nothing is ever hit. Geometry gives a time after which everything is clear of everything else
//! for good, and running the whole pattern shows that nothing is hit before then.

use num_integer::Integer;

use super::boxes::all_apart_after;
use super::cycle::Placed;
use super::lab::Lab;
use super::motion::{Velocity, clear_after};
use super::shape;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Point, Rect};

/// The longest period of a plain object.
const OBJECT_PERIOD: u64 = 32;
/// The most generations to run in the last part of the proof.
const LONGEST_CHECK: u64 = 1 << 16;

/// The core's period may be up to this many times the population's.
const MOST_POPULATION_PERIODS: u64 = 8;
/// How near a plain object must be to count as part of the core, in one attempt after another.
const CORE_RADII: [u64; 4] = [4, 16, 64, 256];

/// How a gun or a puffer grows.
pub struct Growth {
    pub velocity: Velocity,
    /// What one period makes, as it stands at the end of that period.
    pub product: Vec<Placed>,
}

struct Core {
    cells: Vec<Point>,
    velocity: Velocity,
    envelope: Rect,
}

impl Lab {
    /// `population_period` is the period of the population's growth, which only suggests the core's.
    pub fn prove_growth(
        &mut self,
        cells: &[Point],
        population_period: u64,
        control: &mut Control,
    ) -> Result<Option<Growth>> {
        let sorted = self.sort_out(cells, control)?;
        for period in (1..=MOST_POPULATION_PERIODS).map(|multiple| multiple * population_period) {
            let Some(found) = self.prove_period(cells, &sorted, period, control)? else { continue };
            for factor in (1..period).filter(|&factor| period.is_multiple_of(factor)) {
                if let Some(shorter) = self.prove_period(cells, &sorted, factor, control)? {
                    return Ok(Some(shorter));
                }
            }
            return Ok(Some(found));
        }
        Ok(None)
    }

    /// Tries one period, given `cells` as [`sort_out`](Self::sort_out) divides them.
    fn prove_period(
        &mut self,
        cells: &[Point],
        (aperiodic, plain): &(Vec<Point>, Vec<Placed>),
        period: u64,
        control: &mut Control,
    ) -> Result<Option<Growth>> {
        if aperiodic.is_empty() || !self.kernel.transition.can_be_period(period) {
            return Ok(None);
        }
        self.runner.load(cells, control)?;
        self.runner.advance(period, control)?;
        let (later, _) = self.sort_out(&self.runner.cells(control)?, control)?;
        let shift = later.first().map_or((0, 0), |first| (first.0 - aperiodic[0].0, first.1 - aperiodic[0].1));
        if !shape::moved(aperiodic, shift).eq(later) {
            return Ok(None);
        }
        for radius in CORE_RADII {
            let reach = shape::bounds(aperiodic).grown(radius);
            let (near, rest): (Vec<_>, Vec<_>) =
                plain.iter().cloned().partition(|placed| placed.envelope().overlaps(reach));
            let mut core: Vec<Point> =
                near.iter().flat_map(|placed| placed.cells_at(0)).chain(aperiodic.iter().copied()).collect();
            shape::sort(&mut core);
            let mut core = Core { envelope: shape::bounds(&core), cells: core, velocity: Velocity { shift, period } };
            if let Some(product) = self.product(&mut core, control)?
                && let Some(time) = all_clear(&core, &product, &rest, control)?
                && self.runs_as_predicted(cells, &core, &product, &rest, time, control)?
            {
                return Ok(Some(Growth { velocity: core.velocity, product }));
            }
        }
        Ok(None)
    }

    /// The cells that do not repeat alone, and the plain objects.
    fn sort_out(&mut self, cells: &[Point], control: &mut Control) -> Result<(Vec<Point>, Vec<Placed>)> {
        let mut aperiodic = Vec::new();
        let mut plain = Vec::new();
        for cluster in shape::clusters(cells, control)? {
            match self.cycle(&cluster, OBJECT_PERIOD, control)? {
                Some(placed) => plain.push(placed),
                None => aperiodic.extend(cluster),
            }
        }
        shape::sort(&mut aperiodic);
        Ok((aperiodic, plain))
    }

    /// Runs the core alone for a period, and widens its envelope on the way.
    fn product(&mut self, core: &mut Core, control: &mut Control) -> Result<Option<Vec<Placed>>> {
        self.runner.load(&core.cells, control)?;
        for time in 1..=core.velocity.period {
            self.runner.advance(1, control)?;
            if let Some(now) = self.runner.tiles.extent() {
                core.envelope = core.envelope.union(core.velocity.rewind(now, time));
            }
        }
        let (dx, dy) = core.velocity.shift;
        let (back, made): (Vec<_>, Vec<_>) =
            self.runner.cells(control)?.into_iter().partition(|&(x, y)| shape::contains(&core.cells, (x - dx, y - dy)));
        if back.len() < core.cells.len() || made.is_empty() {
            return Ok(None);
        }
        self.take_apart(&made, OBJECT_PERIOD, control)
    }

    /// Whether, after at least `time`, the whole pattern is the core, its products and the rest, all untouched.
    fn runs_as_predicted(
        &mut self,
        cells: &[Point],
        core: &Core,
        product: &[Placed],
        rest: &[Placed],
        time: u64,
        control: &mut Control,
    ) -> Result<bool> {
        let Velocity { shift, period } = core.velocity;
        let laps = time.div_ceil(period) as i64;
        let time = laps * period as i64;
        self.runner.load(cells, control)?;
        self.runner.advance(time as u64, control)?;
        let mut expected: Vec<Point> = shape::moved(&core.cells, (laps * shift.0, laps * shift.1)).collect();
        expected.extend(rest.iter().flat_map(|placed| placed.cells_at(time)));
        for lap in 0..laps {
            let made = product.iter().flat_map(|placed| placed.cells_at(time - (lap + 1) * period as i64));
            expected.extend(made.map(|(x, y)| (x + lap * shift.0, y + lap * shift.1)));
        }
        shape::sort(&mut expected);
        Ok(expected == self.runner.cells(control)?)
    }
}

/// A time by which every meeting that can ever happen has had its chance.
fn all_clear(core: &Core, product: &[Placed], rest: &[Placed], control: &mut Control) -> Result<Option<u64>> {
    let at_start =
        |placed: &Placed, age: u64| (placed.cycle.velocity.rewind(placed.envelope(), age), placed.cycle.velocity);
    let product: Vec<_> = product.iter().map(|placed| at_start(placed, core.velocity.period)).collect();
    let rest: Vec<_> = rest.iter().map(|placed| at_start(placed, 0)).collect();
    let Some(mut clear) = all_apart_after(&rest, LONGEST_CHECK, control)? else { return Ok(None) };
    let mut phases = core.velocity.period;
    for &(a, velocity) in rest.iter().chain(&product) {
        control.poll()?;
        let from_core = velocity.relative_to(core.velocity);
        // A later product rides with the core until it is made, and then goes its own way.
        let from_products =
            product.iter().map(|&(b, other)| clear_after(a, b, &[from_core, velocity.relative_to(other)]));
        for time in from_products.chain([clear_after(a, core.envelope, &[from_core])]) {
            let Some(time) = time else { return Ok(None) };
            clear = clear.max(time);
        }
        phases = phases.lcm(&velocity.period).min(LONGEST_CHECK);
    }
    // Things that keep their distance must be seen together in every phase.
    Ok(Some(clear.saturating_add(2 * phases)).filter(|&time| time <= LONGEST_CHECK))
}
