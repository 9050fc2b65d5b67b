//! Still lifes, oscillators and spaceships of the rules whose cells are bytes.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Identity, Inquiry, Object};
use crate::analysis::motion::Velocity;
use crate::analysis::objects::kind_and_size;
use crate::error::Result;
use crate::geometry::Bounds;
use crate::pattern::Pattern;
use crate::quadtree::Operation;
use crate::rule::Dynamics;
use crate::universe::Universe;

/// What must agree before cells are compared with those of the start.
pub struct Start {
    population: BigUint,
    bounds: Bounds,
    dynamics: Dynamics,
}

impl Start {
    /// `None` if there are no cells.
    pub fn of(pattern: &Pattern) -> Option<Self> {
        Some(Self { bounds: pattern.bounds()?, population: pattern.population(), dynamics: pattern.setting.dynamics() })
    }
}

fn small(count: BigUint) -> u64 {
    count.to_u64().expect("a flat engine counts in machine integers")
}

impl Inquiry<'_, '_> {
    /// If the start is back, here or elsewhere, how fast it moves.
    pub(super) fn return_to(&mut self, start: &Start, now: &Universe) -> Result<Option<Velocity>> {
        let can_be_period = self.time > 0 && !(start.dynamics.alternates() && self.time % 2 == 1);
        if !can_be_period || now.population() != start.population {
            return Ok(None);
        }
        let has_same_size = |now: &Bounds| (&now.width, &now.height) == (&start.bounds.width, &start.bounds.height);
        let Some(bounds) = now.bounds().filter(has_same_size) else { return Ok(None) };
        let dx = bounds.x - &start.bounds.x;
        let dy = bounds.y - &start.bounds.y;
        if start.dynamics.is_triangular() && dx.bit(0) != dy.bit(0) {
            return Ok(None);
        }
        let moved = self.pattern.cells.translated(&dx, &dy, self.options.max_memory, self.control)?;
        let shift = dx.to_i64().zip(dy.to_i64()).expect("it has moved no faster than light");
        Ok(moved.same_cells(&now.to_pattern()?.cells).then_some(Velocity { shift, period: self.time }))
    }

    pub(super) fn describe_by_states(&mut self, velocity: Velocity) -> Result<Identity> {
        let Velocity { shift: displacement, period } = velocity;
        let limit = self.options.max_memory;
        let mut universe = Universe::with_options(self.pattern, self.options)?;
        let mut before = self.pattern.cells.clone();
        let mut min_population = u64::MAX;
        let mut max_population = 0;
        let mut changes = 0;
        for _ in 0..period {
            self.control.aside(|control| universe.advance_with(1u8, control))?;
            let after = universe.to_pattern()?.cells;
            let population = small(after.live.population());
            min_population = min_population.min(population);
            max_population = max_population.max(population);
            let changed = before.combined(&after, Operation::Unmatched, limit, self.control)?.live;
            let born = after.live.combined(&before.live, Operation::Difference, limit, self.control)?;
            changes += small(changed.population() + born.population());
            before = after;
        }
        let apgcode = format!("ov_{}", kind_and_size(velocity, min_population as usize));
        let heat = changes as f64 / period as f64;
        Ok(Object { period, displacement, min_population, max_population, heat, apgcode, name: None }.into_identity())
    }
}
