//! Rectangles, and the patches of bits in which cells pass between engines and formats.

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
        let (width, height) = (columns.end - &columns.start, rows.end - &rows.start);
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

/// Up to 64 columns of cells: bit i of `rows[j]` is the cell at (`x` + i, `y` + j).
#[derive(Clone, Copy)]
pub(crate) struct Patch<'a> {
    pub x: i64,
    pub y: i64,
    pub rows: &'a [u64],
}

/// Receives patches, none of which overlap.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Patch) -> Result<()>;

impl<'a> Patch<'a> {
    fn columns_used(self) -> u64 {
        self.rows.iter().fold(0, |used, row| used | row)
    }

    pub fn bounds(self) -> Option<Rect> {
        let top = self.rows.iter().position(|&row| row != 0)? as i64;
        let bottom = self.rows.iter().rposition(|&row| row != 0)? as i64;
        let used = self.columns_used();
        let columns = self.x + i64::from(used.trailing_zeros())..self.x + i64::from(used.ilog2()) + 1;
        Some(Rect::between(columns, self.y + top..self.y + bottom + 1))
    }

    /// The live cells that lie in `rect`.
    pub fn cells_in(self, rect: Rect) -> impl Iterator<Item = (i64, i64)> + 'a {
        let mask = bit_range(rect.columns().start - self.x..rect.columns().end - self.x);
        let rows = (self.y..).zip(self.rows).filter(move |(y, _)| rect.rows().contains(y));
        rows.flat_map(move |(y, row)| ones(row & mask).map(move |i| (self.x + i64::from(i), y)))
    }

    /// Toggles its live cells in rows of `stride` words that start at (0, 0) and hold them all.
    pub fn toggle_in_rows(self, words: &mut [u64], stride: usize) -> Result<()> {
        self.cut(64, |(column, square), first, rows| {
            let start = (square as usize * 64 + first) * stride + column as usize;
            words[start..].iter_mut().step_by(stride).zip(rows).for_each(|(word, bits)| *word ^= bits);
            Ok(())
        })
    }

    /// Cuts the patch along a grid of squares of this side. For each square that gets a live cell,
    /// `put` receives its column and row in the grid, its first row touched, and the rows from there.
    pub fn cut(
        self,
        side: i64,
        mut put: impl FnMut((i64, i64), usize, &mut dyn Iterator<Item = u64>) -> Result<()>,
    ) -> Result<()> {
        let Some(used) = self.bounds() else { return Ok(()) };
        let squares = |range: Range<i64>| range.start.div_euclid(side)..=(range.end - 1).div_euclid(side);
        for row in squares(used.rows()) {
            let (top, bottom) = (used.y.max(row * side), used.rows().end.min((row + 1) * side));
            let rows = &self.rows[(top - self.y) as usize..(bottom - self.y) as usize];
            for column in squares(used.columns()) {
                let shift = self.x - column * side;
                let (left, right, mask) = (shift.max(0), (-shift).max(0), bit_range(0..side));
                let mut part = rows.iter().map(|bits| bits << left >> right & mask);
                if part.clone().any(|bits| bits != 0) {
                    put((column, row), (top - row * side) as usize, &mut part)?;
                }
            }
        }
        Ok(())
    }
}

/// A word with ones at those of `positions` that lie in it.
#[inline]
pub(crate) fn bit_range(positions: Range<i64>) -> u64 {
    let below = |position: i64| !u64::MAX.unbounded_shl(position.clamp(0, 64) as u32);
    below(positions.end) & !below(positions.start)
}

/// The positions of a word's ones, lowest first.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        position
    })
}

/// Mixes two words into one, for hash tables and fingerprints. It is the same on every machine.
#[inline(always)]
pub(crate) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7345);
    product as u64 ^ (product >> 64) as u64
}

/// A hash of `words`. The multiplications are independent, so they overlap.
#[inline(always)]
pub(crate) fn hash_words(words: &[u64]) -> u64 {
    let (pairs, odd_one) = words.as_chunks::<2>();
    let key = |i: usize| (i as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let first = odd_one.first().map_or(0, |&word| mix(word, 0));
    pairs
        .iter()
        .enumerate()
        .fold(first, |sum, (i, [a, b])| sum.wrapping_add(mix(a ^ key(i), b ^ key(i).rotate_left(29))))
}
