//! Rectangles, in big numbers and in machine integers.

use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::error::{Error, Result};
use crate::limits;

/// A rectangle of any size and place, such as the smallest one that holds every live cell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub(crate) x: BigInt,
    pub(crate) y: BigInt,
    pub(crate) width: BigUint,
    pub(crate) height: BigUint,
}

impl Bounds {
    /// The rectangle whose top-left cell is (`x`, `y`).
    pub fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigUint>,
        height: impl Into<BigUint>,
    ) -> Self {
        Self { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }

    /// The leftmost column.
    pub fn x(&self) -> &BigInt {
        &self.x
    }

    /// The top row.
    pub fn y(&self) -> &BigInt {
        &self.y
    }

    /// The number of columns.
    pub fn width(&self) -> &BigUint {
        &self.width
    }

    /// The number of rows.
    pub fn height(&self) -> &BigUint {
        &self.height
    }

    /// The same rectangle in machine integers, or an error if it reaches past ±2^61.
    pub fn to_rect(&self) -> Result<Rect> {
        let rect = || Some(Rect::new(self.x.to_i64()?, self.y.to_i64()?, self.width.to_u64()?, self.height.to_u64()?));
        rect().ok_or_else(too_far)?.checked()
    }

    pub(crate) fn between(columns: Range<BigInt>, rows: Range<BigInt>) -> Self {
        let width = columns.end - &columns.start;
        let height = rows.end - &rows.start;
        Self::new(columns.start, rows.start, width.into_parts().1, height.into_parts().1)
    }

    pub(crate) fn columns(&self) -> Range<BigInt> {
        self.x.clone()..&self.x + BigInt::from(self.width.clone())
    }

    pub(crate) fn rows(&self) -> Range<BigInt> {
        self.y.clone()..&self.y + BigInt::from(self.height.clone())
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        let span = |a: Range<BigInt>, b: Range<BigInt>| a.start.min(b.start)..a.end.max(b.end);
        Self::between(span(self.columns(), other.columns()), span(self.rows(), other.rows()))
    }

    /// The cells that both have, if there are any.
    pub(crate) fn intersection(&self, other: &Self) -> Option<Self> {
        let shared = |a: Range<BigInt>, b: Range<BigInt>| {
            Some(a.start.max(b.start)..a.end.min(b.end)).filter(|range| !range.is_empty())
        };
        Some(Self::between(shared(self.columns(), other.columns())?, shared(self.rows(), other.rows())?))
    }

    /// `other` must not be empty.
    pub(crate) fn contains(&self, other: &Self) -> bool {
        self.intersection(other).as_ref() == Some(other)
    }

    pub(crate) fn grown(&self, margin: &BigUint) -> Self {
        let back = BigInt::from(margin.clone());
        Self::new(&self.x - &back, &self.y - back, &self.width + 2u8 * margin, &self.height + 2u8 * margin)
    }
}

impl From<Rect> for Bounds {
    fn from(rect: Rect) -> Self {
        Self::new(rect.x, rect.y, rect.width, rect.height)
    }
}

/// A rectangle in machine integers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rect {
    /// The leftmost column.
    pub x: i64,
    /// The top row.
    pub y: i64,
    /// The number of columns.
    pub width: u64,
    /// The number of rows.
    pub height: u64,
}

pub(crate) fn too_far() -> Error {
    Error::too_large("this needs every cell within 2^61 of the origin")
}

impl Rect {
    /// Every cell that machine integers may name.
    pub(crate) const ALL: Self = Self::new(
        -limits::COORDINATE,
        -limits::COORDINATE,
        2 * limits::COORDINATE as u64,
        2 * limits::COORDINATE as u64,
    );

    /// The rectangle whose top-left cell is (`x`, `y`).
    pub const fn new(x: i64, y: i64, width: u64, height: u64) -> Self {
        Self { x, y, width, height }
    }

    /// Itself, if it lies within [`Rect::ALL`]. The methods below rely on that.
    #[inline]
    pub(crate) fn checked(self) -> Result<Self> {
        let fits = |start: i64, len: u64| {
            start >= -limits::COORDINATE && start.saturating_add_unsigned(len) <= limits::COORDINATE
        };
        if fits(self.x, self.width) && fits(self.y, self.height) { Ok(self) } else { Err(too_far()) }
    }

    pub(crate) fn columns(self) -> Range<i64> {
        self.x..self.x + self.width as i64
    }

    pub(crate) fn rows(self) -> Range<i64> {
        self.y..self.y + self.height as i64
    }

    pub(crate) fn between(columns: Range<i64>, rows: Range<i64>) -> Self {
        Self::new(columns.start, rows.start, columns.end.abs_diff(columns.start), rows.end.abs_diff(rows.start))
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let span = |a: Range<i64>, b: Range<i64>| a.start.min(b.start)..a.end.max(b.end);
        Self::between(span(self.columns(), other.columns()), span(self.rows(), other.rows()))
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// The cells in both. They must overlap.
    pub(crate) fn intersection(self, other: Self) -> Self {
        let common = |ours: Range<i64>, theirs: Range<i64>| ours.start.max(theirs.start)..ours.end.min(theirs.end);
        Self::between(common(self.columns(), other.columns()), common(self.rows(), other.rows()))
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        let meet = |a: Range<i64>, b: Range<i64>| a.start < b.end && b.start < a.end;
        meet(self.columns(), other.columns()) && meet(self.rows(), other.rows())
    }

    pub(crate) fn grown(self, margin: u64) -> Self {
        Self::new(self.x - margin as i64, self.y - margin as i64, self.width + 2 * margin, self.height + 2 * margin)
    }

    pub(crate) fn moved(self, dx: i64, dy: i64) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }
}
