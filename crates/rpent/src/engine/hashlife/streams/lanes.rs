//! Lanes, and the survey that tells which of them a square's streams use and which way they go.

use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};

use crate::quadtree::Leaf;

/// Streams are of ships that come back, moved, after this many generations: in Life, the glider and the three
/// standard spaceships.
pub const PERIOD: usize = 4;

/// A line of flight. A *lane* is one of the lines of cells that are parallel to it.
#[derive(Clone, Copy)]
pub struct Axis {
    number: u16,
    /// How far a ship that heads forward goes in a period.
    pub velocity: (i32, i32),
    /// What a cell to the east and a cell to the south add to the number of the lane.
    slope: (i32, i32),
}

pub const AXES: [Axis; 4] = [
    Axis { number: 0, velocity: (1, 1), slope: (1, -1) },
    Axis { number: 1, velocity: (1, -1), slope: (1, 1) },
    Axis { number: 2, velocity: (2, 0), slope: (0, 1) },
    Axis { number: 3, velocity: (0, 2), slope: (1, 0) },
];
const ALL_AXES: u8 = (1 << AXES.len()) - 1;

impl Axis {
    pub fn lane(self, x: i32, y: i32) -> i32 {
        self.slope.0 * x + self.slope.1 * y
    }

    /// The lanes that cross a square with its corner at (0, 0).
    pub fn lanes_across(self, side: i32) -> RangeInclusive<i32> {
        let corners = [(0, 0), (side - 1, 0), (0, side - 1), (side - 1, side - 1)].map(|(x, y)| self.lane(x, y));
        corners.into_iter().fold(0, i32::min)..=corners.into_iter().fold(0, i32::max)
    }

    /// Cells whose lanes differ by more than this have no neighbour in common.
    fn reach(self) -> i32 {
        2 * (self.slope.0.abs() + self.slope.1.abs())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Heading {
    Forward,
    Back,
}

impl Heading {
    pub const BOTH: [Self; 2] = [Self::Forward, Self::Back];

    pub fn velocity(self, axis: Axis) -> (i32, i32) {
        let (dx, dy) = axis.velocity;
        if self == Self::Forward { (dx, dy) } else { (-dx, -dy) }
    }

    pub fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// Neighbouring lanes, out of reach of any other live cell, whose cells all move as one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Band {
    axis: u16,
    /// A bit for each heading that agrees with what the cells do. Those at the very edge of a square agree with both.
    headings: u16,
    pub first: i32,
    pub last: i32,
}

impl Band {
    pub fn of_lane(axis: Axis, lane: i32, headings: u16) -> Self {
        Self { axis: axis.number, headings, first: lane, last: lane }
    }

    pub fn may_head(self, heading: Heading) -> bool {
        self.headings & heading.bit() != 0
    }

    fn is_in_reach_of(self, other: Self) -> bool {
        let reach = AXES[self.axis as usize].reach();
        self.axis == other.axis && other.first <= self.last + reach && self.first <= other.last + reach
    }

    fn absorb(&mut self, later: Self) {
        self.last = self.last.max(later.last);
        self.headings &= later.headings;
    }
}

/// A bit for each edge of a square that has a live cell near it.
pub type EdgeSet = u8;
pub const NORTH: EdgeSet = 1;
pub const SOUTH: EdgeSet = 2;
pub const WEST: EdgeSet = 4;
pub const EAST: EdgeSet = 8;

/// As many as leave a survey the size of a leaf, which is how the store keeps it.
const MOST_BANDS: usize = 10;

/// For each axis that is not blocked, bands that hold every live cell of a square throughout a period.
/// All zeros are the survey of the empty square.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Survey {
    /// A bit for each axis along which the cells do not simply move.
    blocked: u8,
    pub edges: EdgeSet,
    count: u16,
    unused: u32,
    bands: [Band; MOST_BANDS],
}

impl Survey {
    pub fn from_leaf(leaf: Leaf) -> Self {
        bytemuck::cast(leaf)
    }

    pub fn to_leaf(self) -> Leaf {
        bytemuck::cast(self)
    }

    fn all_bands(&self) -> &[Band] {
        &self.bands[..self.count.into()]
    }

    pub fn bands(&self, axis: Axis) -> impl Iterator<Item = Band> + Clone {
        self.all_bands().iter().copied().filter(move |band| band.axis == axis.number)
    }

    /// An axis along which two layers both move, and never come within reach of each other.
    pub fn axis_apart_from(&self, other: &Self) -> Option<Axis> {
        let is_open = |axis: &Axis| (self.blocked | other.blocked) >> axis.number & 1 == 0;
        let meet = |axis: Axis| self.bands(axis).any(|own| other.bands(axis).any(|band| own.is_in_reach_of(band)));
        AXES.into_iter().filter(is_open).find(|&axis| !meet(axis))
    }
}

/// A survey that is being put together from those of overlapping parts.
#[derive(Default)]
pub struct Draft {
    blocked: u8,
    bands: Vec<Band>,
}

impl Draft {
    pub fn clear(&mut self) {
        self.blocked = 0;
        self.bands.clear();
    }

    pub fn add_band(&mut self, band: Band) {
        self.bands.push(band);
    }

    /// Adds the survey of the part that starts at (`x`, `y`).
    pub fn add_part(&mut self, part: &Survey, x: i32, y: i32) {
        self.blocked |= part.blocked;
        self.bands.extend(part.all_bands().iter().map(|&band| {
            let lane = AXES[band.axis as usize].lane(x, y);
            Band { first: band.first + lane, last: band.last + lane, ..band }
        }));
    }

    /// `None` if every axis is blocked, or the bands are too many.
    pub fn finish(&mut self, edges: EdgeSet) -> Option<Survey> {
        self.drop_blocked();
        self.bands.sort_unstable_by_key(|band| (band.axis, band.first));
        self.unite(Band::is_in_reach_of);
        self.blocked |= self.bands.iter().fold(0, |blocked, band| blocked | u8::from(band.headings == 0) << band.axis);
        self.drop_blocked();
        if self.bands.len() > MOST_BANDS {
            // The gaps are lost, so a stream that is later found in one will block the axis.
            self.unite(|a, b| a.axis == b.axis && a.headings & b.headings != 0);
        }
        let count = self.bands.len();
        let mut survey = Survey { blocked: self.blocked, edges, count: count as u16, ..Survey::zeroed() };
        survey.bands.get_mut(..count)?.copy_from_slice(&self.bands);
        (self.blocked != ALL_AXES).then_some(survey)
    }

    fn drop_blocked(&mut self) {
        self.bands.retain(|band| self.blocked >> band.axis & 1 == 0);
    }

    fn unite(&mut self, belong_together: impl Fn(Band, Band) -> bool) {
        self.bands.dedup_by(|later, earlier| {
            let is_united = belong_together(*earlier, *later);
            if is_united {
                earlier.absorb(*later);
            }
            is_united
        });
    }
}
