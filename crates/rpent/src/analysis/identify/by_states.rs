//! Still lifes, oscillators and spaceships that are not listed cell by cell: those of the rules whose cells are bytes,
//! and giants.

use num_traits::ToPrimitive;

use super::{Identity, Inquiry, Object};
use crate::analysis::motion::Velocity;
use crate::analysis::objects::kind_and_size;
use crate::analysis::saturate::saturated;
use crate::analysis::shift::shift_between;
use crate::error::Result;
use crate::geometry::{Bounds, Point};
use crate::pattern::Pattern;
use crate::quadtree::Operation;
use crate::rule::Dynamics;
use crate::universe::Universe;

/// What must agree before cells are compared with those of the start.
pub struct Start {
    population: u64,
    bounds: Bounds,
    fingerprint: u64,
    dynamics: Dynamics,
}

impl Start {
    /// `None` if there are no cells.
    pub fn of(pattern: &Pattern, fingerprint: u64) -> Option<Self> {
        Some(Self {
            bounds: pattern.bounds()?,
            population: saturated(&pattern.population()),
            fingerprint,
            dynamics: pattern.setting.dynamics(),
        })
    }
}

impl Inquiry<'_, '_> {
    /// If the start is back, here or elsewhere, how fast it moves.
    pub(super) fn return_to(&mut self, start: &Start, now: &Universe, population: u64) -> Result<Option<Velocity>> {
        let can_be_period = self.time > 0 && !(start.dynamics.alternates() && self.time % 2 == 1);
        if !can_be_period || population != start.population {
            return Ok(None);
        }
        let Some(bounds) = now.bounds() else { return Ok(None) };
        let has_same_size = bounds.width == start.bounds.width && bounds.height == start.bounds.height;
        // A circuit keeps its population and its box for ever, and copying its cells in each generation would be slow.
        if !has_same_size || (bounds == start.bounds && now.fingerprint() != start.fingerprint) {
            return Ok(None);
        }
        let shift = self.shift_between(self.pattern, &now.to_pattern()?)?;
        let keeps_its_triangles = |&(dx, dy): &Point| !start.dynamics.is_triangular() || (dx + dy) % 2 == 0;
        Ok(shift.filter(keeps_its_triangles).map(|shift| Velocity { shift, period: self.time }))
    }

    /// How far the cells of `early` have moved, if those of `late` are the same but for that.
    pub(super) fn shift_between(&mut self, early: &Pattern, late: &Pattern) -> Result<Option<Point>> {
        let shift = shift_between(early, late, self.options, self.control)?;
        Ok(shift.and_then(|[dx, dy]| dx.to_i64().zip(dy.to_i64())))
    }

    /// It measures one phase in every `interval`.
    pub(super) fn describe_by_states(&mut self, velocity: Velocity, interval: u64) -> Result<Identity> {
        let Velocity { shift: displacement, period } = velocity;
        let limit = self.options.max_memory;
        let mut universe = Universe::with_options(self.pattern, self.options)?;
        let mut before = self.pattern.cells.clone();
        let mut min_population = u64::MAX;
        let mut max_population = 0;
        let mut changes = 0;
        let phases = period.div_ceil(interval);
        for phase in 0..phases {
            if phase > 0 && interval > 1 {
                self.control.aside(|control| universe.advance_with(interval - 1, control))?;
                before = universe.to_pattern()?.cells;
            }
            self.control.aside(|control| universe.advance_with(1u8, control))?;
            let after = universe.to_pattern()?.cells;
            let population = saturated(&after.live.population());
            min_population = min_population.min(population);
            max_population = max_population.max(population);
            let changed = before.combined(&after, Operation::Unmatched, limit, self.control)?.live;
            let born = after.live.combined(&before.live, Operation::Difference, limit, self.control)?;
            changes += saturated(&(changed.population() + born.population()));
            before = after;
        }
        let apgcode = format!("ov_{}", kind_and_size(velocity, min_population as usize));
        let heat = changes as f64 / phases as f64;
        let is_sampled = interval > 1;
        let object =
            Object { period, displacement, min_population, max_population, heat, apgcode, name: None, is_sampled };
        Ok(object.into_identity())
    }
}
