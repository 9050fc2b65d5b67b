//! The shape of the space: where it ends, and how its edges join.

mod notation;
#[cfg(test)]
mod tests;

use std::ops::Range;

use num_bigint::BigInt;

use crate::error::Error;
use crate::geometry::{Bounds, Rect};

/// What lies past the edges of a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edges {
    /// Cells that are always dead.
    #[default]
    Dead,
    /// The opposite edge, so that the board is a torus.
    Wrap,
}

/// One of Golly's ways to join a grid's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Surface {
    Plane,
    /// Crossing the top or bottom moves a cell by `shift_x`, and crossing a side by `shift_y`.
    Torus {
        shift_x: i64,
        shift_y: i64,
    },
    /// Either the top and bottom join mirrored (`mirror_x`), or the sides do.
    Klein {
        mirror_x: bool,
        shifted: bool,
    },
    Cross,
    Sphere,
}

impl From<Edges> for Surface {
    fn from(edges: Edges) -> Self {
        match edges {
            Edges::Dead => Self::Plane,
            Edges::Wrap => Self::Torus { shift_x: 0, shift_y: 0 },
        }
    }
}

/// The cells that exist. An axis without a range is infinite.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Topology {
    pub surface: Surface,
    pub columns: Option<Range<i64>>,
    pub rows: Option<Range<i64>>,
}

impl Topology {
    pub const INFINITE: Self = Self { surface: Surface::Plane, columns: None, rows: None };

    /// A board, whose top-left cell is (0, 0).
    pub fn board(surface: Surface, width: u64, height: u64) -> Self {
        Self { surface, columns: Some(0..width as i64), rows: Some(0..height as i64) }
    }

    /// A grid as Golly places it: centred, with 0 for an infinite side.
    pub fn grid(surface: Surface, width: u64, height: u64) -> Self {
        let centred = |side: i64| (side > 0).then(|| -(side / 2)..side - side / 2);
        match (width, height) {
            (0, 0) => Self::INFINITE,
            _ => Self { surface, columns: centred(width as i64), rows: centred(height as i64) },
        }
    }

    pub fn is_infinite(&self) -> bool {
        self.columns.is_none() && self.rows.is_none()
    }

    /// The width and height, with 0 for an infinite side.
    pub fn sides(&self) -> (u64, u64) {
        let side = |axis: &Option<Range<i64>>| axis.as_ref().map_or(0, |range| range.end.abs_diff(range.start));
        (side(&self.columns), side(&self.rows))
    }

    /// The width and height, if both are finite.
    pub fn size(&self) -> Option<(u64, u64)> {
        (self.columns.is_some() && self.rows.is_some()).then(|| self.sides())
    }

    /// The top-left cell, with 0 on an infinite axis.
    pub fn corner(&self) -> (i64, i64) {
        let start = |axis: &Option<Range<i64>>| axis.as_ref().map_or(0, |range| range.start);
        (start(&self.columns), start(&self.rows))
    }

    /// The edges, if they are of a kind that a plain board can have.
    pub fn edges(&self) -> Option<Edges> {
        [Edges::Dead, Edges::Wrap].into_iter().find(|&edges| self.surface == edges.into())
    }

    pub fn contains(&self, x: i64, y: i64) -> bool {
        self.columns.as_ref().is_none_or(|range| range.contains(&x))
            && self.rows.as_ref().is_none_or(|range| range.contains(&y))
    }

    /// The error for a cell that it does not contain.
    pub fn outside(&self, x: i64, y: i64) -> Error {
        let (left, top) = self.corner();
        let (width, height) = self.sides();
        let span = |axis: char, first: i64, side: u64| {
            (side > 0).then(|| format!("{axis} is from {first} to {}", first + side as i64 - 1))
        };
        let spans: Vec<String> = [span('x', left, width), span('y', top, height)].into_iter().flatten().collect();
        let place = if spans.is_empty() { String::new() } else { format!(", where {}", spans.join(" and ")) };
        Error::invalid(format!("the cell ({x}, {y}) is outside the grid{place}"))
    }

    /// The part of `rect` that is on the grid. It may have no cells.
    pub fn crop(&self, rect: Rect) -> Rect {
        let crop = |range: Range<i64>, axis: &Option<Range<i64>>| match axis {
            Some(axis) => range.start.clamp(axis.start, axis.end)..range.end.clamp(axis.start, axis.end),
            None => range,
        };
        Rect::between(crop(rect.columns(), &self.columns), crop(rect.rows(), &self.rows))
    }

    /// The grid as a rectangle. Along an infinite axis it goes as far as `bounds` does.
    pub fn within(&self, bounds: &Bounds) -> Bounds {
        let span = |axis: &Option<Range<i64>>, otherwise: Range<BigInt>| {
            axis.as_ref().map_or(otherwise, |range| range.start.into()..range.end.into())
        };
        Bounds::between(span(&self.columns, bounds.columns()), span(&self.rows, bounds.rows()))
    }

    pub fn meets(&self, rect: Rect) -> bool {
        let part = self.crop(rect);
        part.width > 0 && part.height > 0
    }

    pub fn holds(&self, rect: Rect) -> bool {
        self.crop(rect) == rect
    }

    /// The cell that stands at a position at most one step outside the grid, or `None` if that is
    /// always dead.
    pub fn resolve(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        let (left, top) = self.corner();
        let [width, height] = <[u64; 2]>::from(self.sides()).map(|side| side as i64);
        let u = x - left;
        let v = y - top;
        // -1 before the grid, 1 after it, and 0 on it.
        let past = |at: i64, side: i64| if side == 0 { 0 } else { i64::from(at >= side) - i64::from(at < 0) };
        let past_x = past(u, width);
        let past_y = past(v, height);
        if past_x == 0 && past_y == 0 {
            return Some((x, y));
        }
        let (u, v) = match self.surface {
            Surface::Plane => return None,
            Surface::Torus { shift_x, shift_y } => (u + past_y * shift_x, v + past_x * shift_y),
            Surface::Klein { mirror_x: true, shifted } if past_y != 0 => (width - 1 - i64::from(shifted) - u, v),
            Surface::Klein { mirror_x: false, shifted } if past_x != 0 => (u, height - 1 - i64::from(shifted) - v),
            Surface::Klein { .. } => (u, v),
            Surface::Cross | Surface::Sphere if past_x != 0 && past_y != 0 => (u - past_x, v - past_y),
            Surface::Cross if past_y != 0 => (width - 1 - u, v),
            Surface::Cross => (u, height - 1 - v),
            Surface::Sphere => (v - past_y, u - past_x),
        };
        let reduce = |at: i64, side: i64| if side == 0 { at } else { at.rem_euclid(side) };
        Some((left + reduce(u, width), top + reduce(v, height)))
    }
}
