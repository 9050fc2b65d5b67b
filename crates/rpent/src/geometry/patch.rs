//! The patches of bits in which cells pass between engines and formats.

use std::ops::Range;

use super::bits::{bit_range, ones};
use super::rect::Rect;
use crate::error::Result;

/// Up to 64 columns of cells: bit i of `rows[j]` is the cell at (`x` + i, `y` + j).
#[derive(Clone, Copy)]
pub struct Patch<'a> {
    pub x: i64,
    pub y: i64,
    pub rows: &'a [u64],
}

/// Receives patches, none of which overlap.
pub type Sink<'a> = &'a mut dyn FnMut(Patch) -> Result<()>;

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

    /// Toggles its live cells in rows of `row_len` words that start at (0, 0) and hold them all.
    pub fn toggle_in_rows(self, words: &mut [u64], row_len: usize) -> Result<()> {
        self.cut(64, |(column, square), first, rows| {
            let start = (square as usize * 64 + first) * row_len + column as usize;
            words[start..].iter_mut().step_by(row_len).zip(rows).for_each(|(word, bits)| *word ^= bits);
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
            let top = used.y.max(row * side);
            let bottom = used.rows().end.min((row + 1) * side);
            let rows = &self.rows[(top - self.y) as usize..(bottom - self.y) as usize];
            for column in squares(used.columns()) {
                let shift = self.x - column * side;
                let left = shift.max(0);
                let right = (-shift).max(0);
                let mask = bit_range(0..side);
                let mut part = rows.iter().map(|bits| bits << left >> right & mask);
                if part.clone().any(|bits| bits != 0) {
                    put((column, row), (top - row * side) as usize, &mut part)?;
                }
            }
        }
        Ok(())
    }
}
