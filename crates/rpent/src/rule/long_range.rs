//! Larger than Life and HROT: a cell's fate follows from a weighted sum over a large neighbourhood.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::geometry::{Orientation, Point};
use crate::topology::{Edges, Topology};

/// Sums in order, in runs that do not touch.
pub type Sums = Vec<RangeInclusive<i64>>;

/// What each cell of a square counts for, the centre included.
#[derive(PartialEq)]
pub struct Weights {
    /// How far the square goes from its centre.
    pub reach: i64,
    values: Vec<i16>,
}

impl Weights {
    pub fn from_fn(reach: i64, weight: impl FnMut(Point) -> i16) -> Self {
        Self { reach, values: steps_within(reach).map(weight).collect() }
    }

    /// It is 0 outside the square.
    #[inline]
    pub fn at(&self, (x, y): Point) -> i64 {
        let side = 2 * self.reach + 1;
        let is_inside = x.abs().max(y.abs()) <= self.reach;
        if is_inside { self.values[((y + self.reach) * side + x + self.reach) as usize].into() } else { 0 }
    }

    /// The totals of the negative weights and of the positive ones.
    pub fn extremes(&self) -> RangeInclusive<i64> {
        let total = |part: fn(i16, i16) -> i16| self.values.iter().map(|&weight| i64::from(part(weight, 0))).sum();
        total(i16::min)..=total(i16::max)
    }
}

/// The steps to each cell of a square, in reading order.
pub fn steps_within(reach: i64) -> impl Iterator<Item = Point> {
    (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| (x, y)))
}

/// What one generation does with the sums.
#[derive(Clone, PartialEq)]
pub struct Outcomes {
    /// What a cell in each state adds to a sum, times its weight.
    pub values: Vec<u8>,
    /// The sums that take state 0, and state 1, to state 1. Other states age as under Generations.
    pub birth: Sums,
    pub survival: Sums,
    /// It is the other sums that do.
    pub is_inverted: bool,
}

#[derive(PartialEq)]
pub struct LongRange {
    pub states: u16,
    pub weights: Weights,
    /// The cells are triangles: one whose x + y is odd has the weights upside down.
    pub is_triangular: bool,
    /// Golly makes a grid's sides at least this long.
    pub least_side: u64,
    /// For true states.
    pub outcomes: Outcomes,
}

impl LongRange {
    /// Whether a cell in state 0 or 1 is alive next, if all round it are the same.
    pub fn lives_among_its_like(&self, state: usize) -> bool {
        let extremes = self.weights.extremes();
        let sum = (extremes.start() + extremes.end()) * i64::from(self.outcomes.values[state]);
        [&self.outcomes.birth, &self.outcomes.survival][state].iter().any(|sums| sums.contains(&sum))
    }

    /// A step for cells that are held as their states XOR a background, which may be alive before it and after it.
    pub fn between_backgrounds(&self, before: bool, after: bool) -> Outcomes {
        let mut outcomes = Outcomes { is_inverted: after, ..self.outcomes.clone() };
        if before {
            outcomes.values.reverse();
            std::mem::swap(&mut outcomes.birth, &mut outcomes.survival);
        }
        outcomes
    }

    pub fn has_symmetry(&self, turn: Orientation) -> bool {
        let keeps_weight = |step| self.weights.at(step) == self.weights.at(turn.apply(step));
        turn == Orientation::Identity || (!self.is_triangular && steps_within(self.weights.reach).all(keeps_weight))
    }

    /// The grid that Golly makes of the one that was asked for.
    pub fn fit(&self, grid: Topology) -> Result<Topology> {
        let Some(edges) = grid.edges() else {
            return Err(Error::unsupported("Larger than Life runs only on the grids :P and :T, without a shift"));
        };
        let (width, height) = grid.sides();
        Ok(if grid.is_infinite() { grid } else { self.raised(edges, width, height) })
    }

    /// A grid whose sides are raised to the least that the rule allows.
    pub fn raised(&self, edges: Edges, width: u64, height: u64) -> Topology {
        Topology::grid(edges.into(), width.max(self.least_side), height.max(self.least_side))
    }
}
