//! Cells that repeat on their own, and where they are at any time.

use std::sync::{Arc, OnceLock};

use super::motion::Velocity;
use super::shape;
use crate::geometry::{Point, Rect};

/// Cells that repeat on their own. Coordinates are from the corner of the first phase.
pub struct Cycle {
    pub velocity: Velocity,
    pub phases: Vec<Vec<Point>>,
    /// A box that holds every phase, if it moves at the velocity.
    pub envelope: Rect,
    /// The objects that it is made of, once they have been asked for.
    pub objects: OnceLock<Vec<Part>>,
}

/// One of the objects in a [`Cycle`].
pub struct Part {
    /// Its share of the first phase.
    pub cells: Vec<Point>,
    pub velocity: Velocity,
    pub apgcode: String,
}

/// A [`Cycle`] at its place.
#[derive(Clone)]
pub struct Placed {
    pub corner: Point,
    pub cycle: Arc<Cycle>,
}

impl Cycle {
    /// The cells of all its phases.
    pub fn cells_in_all(&self) -> usize {
        self.phases.iter().map(Vec::len).sum()
    }
}

impl Placed {
    pub fn envelope(&self) -> Rect {
        self.cycle.envelope.moved(self.corner.0, self.corner.1)
    }

    pub fn phase_at(&self, time: i64) -> &[Point] {
        &self.cycle.phases[time.rem_euclid(self.cycle.velocity.period as i64) as usize]
    }

    /// Its cells at any time, past or future, were it alone.
    pub fn cells_at(&self, time: i64) -> impl Iterator<Item = Point> + '_ {
        let Velocity { shift, period } = self.cycle.velocity;
        let laps = time.div_euclid(period as i64);
        shape::moved(self.phase_at(time), (self.corner.0 + laps * shift.0, self.corner.1 + laps * shift.1))
    }
}
