//! The two ways in which a soup is made symmetric: by folding it, or by reflecting it outwards.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, quoted};
use crate::geometry::Orientation::{self, *};
use crate::geometry::{Point, Rect};

/// The symmetry of a soup.
///
/// [`C2`](Self::C2) to [`D8`](Self::D8) hold within the soup's own rectangle. The others are Catagolue's, and have
/// its names, such as `D2_+1`: copies of the rectangle are laid round one of its corners or along one of its sides.
/// The last digit counts the cells that touch the centre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// None.
    #[default]
    C1,
    /// A half turn.
    C2,
    /// A quarter turn. The soup must be square.
    C4,
    /// A mirror from left to right.
    D2,
    /// Mirrors from left to right and from top to bottom.
    D4,
    /// Every turn and mirror. The soup must be square.
    D8,
    /// A half turn about a cell.
    C2_1,
    /// A half turn about the middle of a cell's side.
    C2_2,
    /// A half turn about a cell's corner.
    C2_4,
    /// A quarter turn about a cell.
    C4_1,
    /// A quarter turn about a cell's corner.
    C4_4,
    /// `D2_+1`: a mirror along a row.
    D2Plus1,
    /// `D2_+2`: a mirror between two rows.
    D2Plus2,
    /// `D2_x`: a diagonal mirror.
    D2X,
    /// `D4_+1`: mirrors along a row and along a column.
    D4Plus1,
    /// `D4_+2`: mirrors along a row and between two columns.
    D4Plus2,
    /// `D4_+4`: mirrors between two rows and between two columns.
    D4Plus4,
    /// `D4_x1`: diagonal mirrors that cross in a cell.
    D4X1,
    /// `D4_x4`: diagonal mirrors that cross at a cell's corner.
    D4X4,
    /// Every turn and mirror, about a cell.
    D8_1,
    /// Every turn and mirror, about a cell's corner.
    D8_4,
}

use Symmetry::*;

/// In the order of the variants.
#[rustfmt::skip]
const NAMES: [(Symmetry, &str); 21] = [
    (C1, "C1"), (C2, "C2"), (C4, "C4"), (D2, "D2"), (D4, "D4"), (D8, "D8"),
    (C2_1, "C2_1"), (C2_2, "C2_2"), (C2_4, "C2_4"), (C4_1, "C4_1"), (C4_4, "C4_4"),
    (D2Plus1, "D2_+1"), (D2Plus2, "D2_+2"), (D2X, "D2_x"),
    (D4Plus1, "D4_+1"), (D4Plus2, "D4_+2"), (D4Plus4, "D4_+4"), (D4X1, "D4_x1"), (D4X4, "D4_x4"),
    (D8_1, "D8_1"), (D8_4, "D8_4"),
];

impl Symmetry {
    /// Whether it holds within the soup's own rectangle. Catagolue has no such soups.
    pub(super) fn folds(self) -> bool {
        matches!(self, C2 | C4 | D2 | D4 | D8)
    }

    pub(crate) fn reflects(self) -> bool {
        self != C1 && !self.folds()
    }

    pub(super) fn needs_square(self) -> bool {
        matches!(self, C4 | D8) || self.turns().iter().any(|turn| turn.swaps())
    }

    /// Catagolue's names for symmetries of the same kind.
    pub(super) fn catagolue_names(self) -> String {
        let prefix = format!("{self}_");
        let names: Vec<&str> = NAMES.iter().map(|&(_, name)| name).filter(|name| name.starts_with(&prefix)).collect();
        names.join(", ")
    }

    /// Of the cells that folding makes alike, the first in reading order. Cells are (row, column).
    pub(super) fn original(self, (y, x): (u64, u64), width: u64, height: u64) -> (u64, u64) {
        let mirror_x = width - 1 - x;
        let mirror_y = height - 1 - y;
        let folded = (y.min(mirror_y), x.min(mirror_x));
        match self {
            C2 => (y, x).min((mirror_y, mirror_x)),
            C4 => (y, x).min((mirror_y, mirror_x)).min((x, mirror_y)).min((mirror_x, y)),
            D2 => (y, folded.1),
            D4 => folded,
            D8 => folded.min((folded.1, folded.0)),
            _ => (y, x),
        }
    }

    /// The turns and mirrors that make the copies.
    fn turns(self) -> &'static [Orientation] {
        match self {
            C1 | C2 | C4 | D2 | D4 | D8 => &[Identity],
            C2_1 | C2_2 | C2_4 => &[Identity, HalfTurn],
            C4_1 | C4_4 => &[Identity, Clockwise, HalfTurn, Anticlockwise],
            D2Plus1 | D2Plus2 => &[Identity, FlipY],
            D2X => &[Identity, SwapXYFlip],
            D4Plus1 | D4Plus2 | D4Plus4 => &[Identity, FlipX, FlipY, HalfTurn],
            D4X1 | D4X4 => &[Identity, SwapXY, SwapXYFlip, HalfTurn],
            D8_1 | D8_4 => &[Identity, Clockwise, HalfTurn, Anticlockwise, FlipX, FlipY, SwapXY, SwapXYFlip],
        }
    }

    /// The cells that one cell of the rectangle brings to life, as in lifelib. The rectangle lies south-west of the
    /// centre, and is read from there. Where copies overlap, a cell lives if it does in any.
    pub(super) fn copies(self, (x, y): Point) -> impl Iterator<Item = Point> {
        let (x, y) = if self == C2_2 { (y, x) } else { (x, y) };
        // Places are doubled here, so that the centre can lie between cells.
        let between_columns = i64::from(matches!(self, C2_2 | C2_4 | C4_4 | D4Plus2 | D4Plus4 | D4X4 | D8_4));
        let between_rows = i64::from(matches!(self, C2_4 | C4_4 | D2Plus2 | D4Plus4 | D4X4 | D8_4));
        let west = -(2 * x + between_columns);
        let south = 2 * y + between_rows;
        // A diagonal mirror cuts the rectangle in two. Where there are two, the spare half fills the other quarters.
        let has_diagonal = matches!(self, D2X | D4X1 | D4X4 | D8_1 | D8_4);
        let own = (!has_diagonal || x >= y).then_some((west, south));
        let spare = (matches!(self, D4X1 | D4X4) && x <= y).then_some((west, -south));
        let places =
            own.into_iter().chain(spare).flat_map(move |place| self.turns().iter().map(move |turn| turn.apply(place)));
        places.map(|(x, y)| (x.div_euclid(2), y.div_euclid(2)))
    }

    /// The box round all the [copies](Self::copies) of a rectangle.
    pub(super) fn frame(self, width: u64, height: u64) -> Rect {
        let corners = [(0, 0), (width as i64 - 1, height as i64 - 1)];
        let cells = corners.into_iter().flat_map(|corner| self.copies(corner));
        cells.map(|(x, y)| Rect::new(x, y, 1, 1)).reduce(Rect::union).unwrap_or_default()
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize].1)
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = NAMES.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        known.map(|(symmetry, _)| symmetry).ok_or_else(|| {
            let names = NAMES.map(|(_, name)| name).join(", ");
            Error::invalid(format!("{} is not a symmetry; there are {names}", quoted(text)))
        })
    }
}
