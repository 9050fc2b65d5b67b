//! Boxes that move in straight lines, and whether they can ever meet.

use std::ops::Range;

use crate::geometry::{Point, Rect};

/// `shift` cells in `period` generations.
#[derive(Clone, Copy, Debug)]
pub struct Velocity {
    pub shift: Point,
    pub period: u64,
}

impl Velocity {
    pub fn relative_to(self, other: Self) -> Self {
        let own_period = self.period as i64;
        let other_period = other.period as i64;
        let dx = self.shift.0 * other_period - other.shift.0 * own_period;
        let dy = self.shift.1 * other_period - other.shift.1 * own_period;
        Self { shift: (dx, dy), period: (own_period * other_period) as u64 }
    }

    pub fn is_zero(self) -> bool {
        self.shift == (0, 0)
    }

    /// A box that, moving at this velocity, covers `rect` after this many generations.
    pub fn rewind(self, rect: Rect, generations: u64) -> Rect {
        Self { shift: (-self.shift.0, -self.shift.1), ..self }.carry(rect, generations)
    }

    /// A box that covers `rect` once that has moved at this velocity for this many generations.
    pub fn carry(self, rect: Rect, generations: u64) -> Rect {
        let travel = |shift: i64| {
            let distance = shift * generations as i64;
            let period = self.period as i64;
            (distance.div_euclid(period), u64::from(distance % period != 0))
        };
        let (dx, wider) = travel(self.shift.0);
        let (dy, taller) = travel(self.shift.1);
        Rect::new(rect.x + dx, rect.y + dy, rect.width + wider, rect.height + taller)
    }
}

/// Cells further apart than this share no neighbour.
pub const REACH: u64 = 2;

/// The generation from which `a` is out of reach of `b` for good, while it moves relative to `b` at
/// any mixture of `velocities`. It is found by looking for an axis that separates the two.
///
/// Boxes that keep their distance give 0, however near they are. The caller must judge those by other means.
pub fn clear_after(a: Rect, b: Rect, velocities: &[Velocity]) -> Option<u64> {
    let moving = || velocities.iter().filter(|velocity| !velocity.is_zero());
    let b = b.grown(REACH);
    // Nearly always a ship is simply past the other box, and moving away.
    let apart = |a: Range<i64>, b: Range<i64>, speed: fn(&Velocity) -> i64| {
        (a.start >= b.end && velocities.iter().all(|v| speed(v) >= 0))
            || (a.end <= b.start && velocities.iter().all(|v| speed(v) <= 0))
    };
    if apart(a.columns(), b.columns(), |v| v.shift.0) || apart(a.rows(), b.rows(), |v| v.shift.1) {
        return Some(0);
    }
    let gap_along = |n: i128, a: Range<i64>, b: Range<i64>| {
        n * if n > 0 {
            i128::from(a.start) - i128::from(b.end - 1)
        } else {
            i128::from(a.end - 1) - i128::from(b.start)
        }
    };
    let axes = [(1, 0), (0, 1), (1, 1), (1, -1)]
        .into_iter()
        .chain(moving().map(|velocity| (velocity.shift.1, -velocity.shift.0)));
    let mut soonest = None;
    for (nx, ny) in axes.flat_map(|(x, y)| [(x, y), (-x, -y)]).map(|(x, y)| (i128::from(x), i128::from(y))) {
        let gap = gap_along(nx, a.columns(), b.columns()) + gap_along(ny, a.rows(), b.rows());
        let wait = moving().try_fold(0, |wait: u64, velocity| {
            match nx * i128::from(velocity.shift.0) + ny * i128::from(velocity.shift.1) {
                0.. if gap > 0 => Some(wait),
                speed @ 1.. => u64::try_from((1 - gap).checked_mul(velocity.period.into())? / speed + 1)
                    .ok()
                    .map(|time| wait.max(time)),
                _ => None,
            }
        });
        if wait == Some(0) {
            return wait;
        }
        soonest = soonest.into_iter().chain(wait).min();
    }
    soonest
}
