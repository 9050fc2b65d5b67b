//! How long a growing pattern must be run, for every meeting that can ever happen to have had its chance.

use num_integer::Integer;

use super::cores::Core;
use crate::analysis::boxes::BoxTree;
use crate::analysis::cycle::Placed;
use crate::analysis::motion::Velocity;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::Rect;

#[derive(Clone, Copy)]
pub struct Clearance {
    /// From then on, things that move differently are out of each other's reach, or meet only as others have.
    pub time: u64,
    /// The longest time that things which move alike take to go through all their phases together.
    pub phases: u64,
}

/// Boxes of one velocity and period, as they lie at time 0.
struct Convoy {
    velocity: Velocity,
    /// The core that makes a copy of them in each period. A copy rides with it until it is made.
    maker: Option<Velocity>,
    boxes: Vec<Rect>,
}

impl Convoy {
    /// Sorts objects, which are in their first phase at time `since`, into convoys.
    fn all_of(objects: &[Placed], since: u64, maker: Option<Velocity>) -> Vec<Self> {
        let mut convoys: Vec<Self> = Vec::new();
        for placed in objects {
            let velocity = placed.cycle.velocity;
            let rect = velocity.rewind(placed.envelope(), since);
            let is_alike = |convoy: &&mut Self| convoy.velocity.period == velocity.period && convoy.moves_as(velocity);
            match convoys.iter_mut().find(is_alike) {
                Some(convoy) => convoy.boxes.push(rect),
                None => convoys.push(Self { velocity, maker, boxes: vec![rect] }),
            }
        }
        convoys
    }

    fn moves_as(&self, velocity: Velocity) -> bool {
        self.velocity.relative_to(velocity).is_zero()
    }

    /// Seen from any copy of `other`, any copy of this one has moved at a mixture of these velocities.
    fn velocities_from(&self, other: &Self) -> Vec<Velocity> {
        // Two products of one core meet as the first ones did, so this may be taken for the first.
        let is_same_maker = self.maker.zip(other.maker).is_some_and(|(own, others)| own.relative_to(others).is_zero());
        let own = self.maker.filter(|_| !is_same_maker).into_iter().chain([self.velocity]);
        let others = || other.maker.into_iter().chain([other.velocity]);
        own.flat_map(|own| others().map(move |other| own.relative_to(other))).collect()
    }
}

impl Clearance {
    /// `None` if there is no such time, or it is past `latest`.
    pub fn of(cores: &[Core], ash: &[Placed], latest: u64, control: &mut Control) -> Result<Option<Self>> {
        let mut convoys = Convoy::all_of(ash, 0, None);
        for core in cores {
            convoys.push(Convoy { velocity: core.velocity, maker: None, boxes: vec![core.envelope] });
            convoys.extend(Convoy::all_of(&core.product, core.velocity.period, Some(core.velocity)));
        }
        let mut clearance = Self { time: 0, phases: 0 };
        for convoy in &convoys {
            let companions = convoys.iter().filter(|other| other.moves_as(convoy.velocity));
            let mut periods = companions.map(|other| other.velocity.period);
            let shared = periods.try_fold(1, |shared: u64, period| Some(shared.lcm(&period)).filter(|&n| n <= latest));
            let Some(shared) = shared else { return Ok(None) };
            clearance.phases = clearance.phases.max(shared);

            let tree = BoxTree::new(convoy.boxes.iter().copied().zip(0..).collect());
            for other in &convoys {
                let velocities = other.velocities_from(convoy);
                let time = tree.clear_after(&other.boxes, &velocities, clearance.time..=latest, control)?;
                let Some(time) = time else { return Ok(None) };
                clearance.time = time;
            }
        }
        Ok(Some(clearance))
    }
}
