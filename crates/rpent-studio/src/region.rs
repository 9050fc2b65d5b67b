//! Cells and rectangles, anywhere on the plane.

use rpent::{BigInt, BigUint, Bounds};

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub x: BigInt,
    pub y: BigInt,
}

impl Cell {
    pub fn corner_of(bounds: &Bounds) -> Self {
        Self { x: bounds.x().clone(), y: bounds.y().clone() }
    }

    pub fn middle_of(bounds: &Bounds) -> Self {
        Self { x: bounds.x() + BigInt::from(bounds.width() / 2u8), y: bounds.y() + BigInt::from(bounds.height() / 2u8) }
    }

    /// The same in machine integers, if it fits them.
    pub fn small(&self) -> Option<(i64, i64)> {
        i64::try_from(&self.x).ok().zip(i64::try_from(&self.y).ok())
    }
}

/// The rectangle with these opposite corners.
pub fn between(one: &Cell, other: &Cell) -> Bounds {
    let side = |from: &BigInt, to: &BigInt| (to - from).magnitude() + 1u8;
    let left = (&one.x).min(&other.x).clone();
    let top = (&one.y).min(&other.y).clone();
    Bounds::new(left, top, side(&one.x, &other.x), side(&one.y, &other.y))
}

/// The rectangle of this size whose middle is a cell.
pub fn around(middle: &Cell, width: &BigUint, height: &BigUint) -> Bounds {
    let left = &middle.x - BigInt::from(width / 2u8);
    let top = &middle.y - BigInt::from(height / 2u8);
    Bounds::new(left, top, width.clone(), height.clone())
}

/// The same middle, with no side shorter than this.
pub fn at_least(bounds: &Bounds, side: u32) -> Bounds {
    let side = BigUint::from(side);
    around(&Cell::middle_of(bounds), bounds.width().max(&side), bounds.height().max(&side))
}
