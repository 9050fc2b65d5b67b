//! Sets of coordinates, to which edits and searches are held.

use rpent::{Orientation, Pattern};

use crate::support::{Cells, Roll};

pub type Turn = fn((i64, i64)) -> (i64, i64);

/// Each is written out from its picture, with y growing downwards.
pub const TURNS: [(Orientation, Turn); 8] = [
    (Orientation::Identity, |(x, y)| (x, y)),
    (Orientation::Clockwise, |(x, y)| (-y, x)),
    (Orientation::HalfTurn, |(x, y)| (-x, -y)),
    (Orientation::Anticlockwise, |(x, y)| (y, -x)),
    (Orientation::FlipX, |(x, y)| (-x, y)),
    (Orientation::FlipY, |(x, y)| (x, -y)),
    (Orientation::SwapXY, |(x, y)| (y, x)),
    (Orientation::SwapXYFlip, |(x, y)| (-y, -x)),
];

/// A few patches, some of them alike, near the origin or far from it.
pub fn scattered(roll: Roll) -> Cells {
    let reach = [3, 40, 300, 1 << 40][roll(0..4) as usize];
    let side = roll(1..50);
    let patch: Cells = (0..roll(0..300)).map(|_| (roll(0..side), roll(0..side))).collect();
    let corners: Vec<_> = (0..roll(1..4)).map(|_| (roll(-reach..reach), roll(-reach..reach))).collect();
    corners.into_iter().flat_map(|corner| moved(&patch, corner)).collect()
}

pub fn pattern_of(cells: &Cells) -> Pattern {
    Pattern::from_cells(cells.iter().copied()).unwrap()
}

pub fn moved(cells: &Cells, (dx, dy): (i64, i64)) -> Cells {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

pub fn corner(cells: &Cells) -> (i64, i64) {
    (cells.iter().map(|cell| cell.0).min().unwrap_or(0), cells.iter().map(|cell| cell.1).min().unwrap_or(0))
}

pub fn placed_at(cells: &Cells, (x, y): (i64, i64)) -> Cells {
    let (left, top) = corner(cells);
    moved(cells, (x - left, y - top))
}

pub fn turned(cells: &Cells, turn: Turn) -> Cells {
    cells.iter().copied().map(turn).collect()
}
