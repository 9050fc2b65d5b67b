//! The square's eight rotations and reflections.

use std::fmt;
use std::str::FromStr;

use super::Point;
use crate::error::{Error, Result, quoted};

/// A turn or a mirror, as it looks on a screen, where y grows downwards.
///
/// It is printed and read by the name that Golly's scripts and lifelib give it. Their `rot90` is
/// anticlockwise, so that name is read but never printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Orientation {
    /// No change: `identity`.
    Identity,
    /// A quarter turn to the right: `rcw`.
    Clockwise,
    /// Two quarter turns: `rot180`.
    HalfTurn,
    /// A quarter turn to the left: `rccw`.
    Anticlockwise,
    /// Left and right change places: `flip_x`.
    FlipX,
    /// Top and bottom change places: `flip_y`.
    FlipY,
    /// Rows become columns: `swap_xy`.
    SwapXY,
    /// A mirror on the other diagonal: `swap_xy_flip`.
    SwapXYFlip,
}

use Orientation::*;

const NAMES: [(Orientation, &str); 8] = [
    (Identity, "identity"),
    (Clockwise, "rcw"),
    (HalfTurn, "rot180"),
    (Anticlockwise, "rccw"),
    (FlipX, "flip_x"),
    (FlipY, "flip_y"),
    (SwapXY, "swap_xy"),
    (SwapXYFlip, "swap_xy_flip"),
];

const OTHER_NAMES: [(Orientation, &str); 4] =
    [(Clockwise, "rot270"), (HalfTurn, "flip"), (Anticlockwise, "rot90"), (SwapXY, "transpose")];

impl Orientation {
    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(|(orientation, _)| orientation)
    }

    /// A clockwise turn by a multiple of 90 degrees, which may be negative.
    pub fn from_degrees(clockwise: i64) -> Result<Self> {
        match clockwise.rem_euclid(360) {
            0 => Ok(Identity),
            90 => Ok(Clockwise),
            180 => Ok(HalfTurn),
            270 => Ok(Anticlockwise),
            _ => Err(Error::invalid(format!("a turn is by a multiple of 90 degrees, not {clockwise}"))),
        }
    }

    /// Each is a swap of the axes or none, and then a mirror of each axis or none.
    pub(crate) fn swaps(self) -> bool {
        matches!(self, Clockwise | Anticlockwise | SwapXY | SwapXYFlip)
    }

    pub(crate) fn mirrors_x(self) -> bool {
        matches!(self, Clockwise | HalfTurn | FlipX | SwapXYFlip)
    }

    pub(crate) fn mirrors_y(self) -> bool {
        matches!(self, Anticlockwise | HalfTurn | FlipY | SwapXYFlip)
    }

    pub(crate) fn apply(self, (x, y): Point) -> Point {
        let (x, y) = if self.swaps() { (y, x) } else { (x, y) };
        (if self.mirrors_x() { -x } else { x }, if self.mirrors_y() { -y } else { y })
    }
}

impl fmt::Display for Orientation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize].1)
    }
}

impl FromStr for Orientation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = NAMES.into_iter().chain(OTHER_NAMES).find(|(_, name)| name.eq_ignore_ascii_case(text));
        known.map(|(orientation, _)| orientation).ok_or_else(|| {
            let names = NAMES.map(|(_, name)| name).join(", ");
            Error::invalid(format!("{} is not an orientation; they are {names}", quoted(text)))
        })
    }
}
