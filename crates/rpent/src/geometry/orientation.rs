//! The square's eight rotations and reflections.

use super::Point;

/// A swap of the axes, then a mirror of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation {
    swaps: bool,
    mirrors_x: bool,
    mirrors_y: bool,
}

impl Orientation {
    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self { swaps: bits & 4 != 0, mirrors_x: bits & 1 != 0, mirrors_y: bits & 2 != 0 })
    }

    pub fn apply(self, (x, y): Point) -> Point {
        let (x, y) = if self.swaps { (y, x) } else { (x, y) };
        (if self.mirrors_x { -x } else { x }, if self.mirrors_y { -y } else { y })
    }
}
