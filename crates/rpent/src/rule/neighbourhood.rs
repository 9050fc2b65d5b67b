//! A cell and the eight round it.

use std::ops::{BitAnd, BitOr};

use crate::geometry::{AROUND, Orientation, Point};

/// A set of cells in a 3×3 square: those that are alive, or those that a rule looks at.
///
/// The bits are in reading order from the highest, as MAP rules have them. So in octal a digit is a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neighbourhood(u16);

impl Neighbourhood {
    pub const EMPTY: Self = Self(0o000);
    pub const FULL: Self = Self(0o777);
    pub const CENTRE: Self = Self(0o020);
    pub const MOORE: Self = Self(0o757);
    pub const VON_NEUMANN: Self = Self(0o252);
    /// All but the north-east and south-west corners.
    pub const HEXAGONAL: Self = Self(0o653);
    pub const ROW_ABOVE: Self = Self(0o700);

    pub const fn from_bits(bits: u16) -> Self {
        assert!(bits <= Self::FULL.0);
        Self(bits)
    }

    pub fn bits(self) -> u16 {
        self.0
    }

    /// All 512.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=Self::FULL.0).map(Self)
    }

    /// The one cell that is this step from the centre.
    pub fn only((dx, dy): Point) -> Self {
        debug_assert!(dx.abs() <= 1 && dy.abs() <= 1);
        Self(0o400 >> (3 * (dy + 1) + dx + 1))
    }

    /// The live cells in the square round `centre`.
    pub fn around((x, y): Point, mut is_alive: impl FnMut(Point) -> bool) -> Self {
        AROUND.into_iter().filter(|(dx, dy)| is_alive((x + dx, y + dy))).map(Self::only).collect()
    }

    pub fn has(self, step: Point) -> bool {
        self & Self::only(step) != Self::EMPTY
    }

    pub fn has_centre(self) -> bool {
        self & Self::CENTRE != Self::EMPTY
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub fn inverted(self) -> Self {
        Self(self.0 ^ Self::FULL.0)
    }

    pub fn turned(self, orientation: Orientation) -> Self {
        AROUND.into_iter().filter(|&step| self.has(step)).map(|step| Self::only(orientation.apply(step))).collect()
    }
}

impl BitAnd for Neighbourhood {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Neighbourhood {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The union.
impl FromIterator<Self> for Neighbourhood {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        parts.into_iter().fold(Self::EMPTY, Self::bitor)
    }
}
