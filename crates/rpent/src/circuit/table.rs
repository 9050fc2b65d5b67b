//! Any rule on the 3×3 square, as the 16-byte tables that a byte shuffle reads.

use std::sync::LazyLock;

use crate::geometry::Point;
use crate::rule::Neighbourhood;

/// Which of two neighbouring columns, or rows, a cell is in.
#[derive(Clone, Copy)]
pub enum Side {
    #[cfg_attr(target_arch = "wasm32", allow(dead_code, reason = "without SIMD128, nothing steps blocks"))]
    First,
    Second,
}

/// Cells are stepped in 2×2 blocks. For the cell at the top left of one, its nine inputs are used so:
///
/// ```text
///     o  o  o      o  the outer row picks a bit of the byte,
///     s  i  i      i  the block itself is the index of the byte,
///     s  i  i      s  and the two cells beside it select one of four tables.
/// ```
///
/// The other three cells mirror that, and have tables of their own.
#[derive(Clone, Debug)]
pub struct Table([[[[u8; 16]; 4]; 2]; 2]);

/// The column and row of each cell of a block.
const BLOCK: [Point; 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

/// Where a neighbourhood's answer is in a cell's four tables.
struct Place {
    byte: u8,
    bit: u8,
}

impl Place {
    fn of(cells: Neighbourhood, (column, row): Point) -> Self {
        // From the block's top left corner.
        let cell = |x: i64, y: i64| u8::from(cells.has((x - column, y - row)));
        let beside = if column == 0 { -1 } else { 2 };
        let outer = if row == 0 { -1 } else { 2 };
        let index = cell(0, 0) | cell(1, 0) << 1 | cell(0, 1) << 2 | cell(1, 1) << 3;
        let table = cell(beside, 0) | cell(beside, 1) << 1;
        let bit = cell(column - 1, outer) | cell(column, outer) << 1 | cell(column + 1, outer) << 2;
        Self { byte: 16 * table + index, bit }
    }
}

impl Table {
    pub fn new(next: impl Fn(Neighbourhood) -> bool) -> Self {
        // A batch may have a rule for each board, so the places are found once.
        static PLACES: LazyLock<Vec<[Place; 4]>> =
            LazyLock::new(|| Neighbourhood::all().map(|cells| BLOCK.map(|cell| Place::of(cells, cell))).collect());
        let mut bytes = [[[[0; 16]; 4]; 2]; 2];
        for (cells, places) in Neighbourhood::all().zip(&*PLACES) {
            let lives = u8::from(next(cells));
            for (tables, Place { byte, bit }) in bytes.as_flattened_mut().iter_mut().zip(places) {
                tables.as_flattened_mut()[usize::from(*byte)] |= lives << bit;
            }
        }
        Self(bytes)
    }

    /// For each row above and each middle row, a byte from which the row below picks a bit. In a row, the
    /// west cell counts 1 and the east one 4.
    pub fn by_rows(&self) -> [[u8; 8]; 8] {
        let tables = self.of(Side::Second, Side::Second);
        let byte = |above: usize, middle: usize| tables[above >> 2 | middle >> 2 << 1][above & 3 | (middle & 3) << 2];
        std::array::from_fn(|above| std::array::from_fn(|middle| byte(above, middle)))
    }

    /// The four tables of a cell in a block. The upper cell beside the block counts 1, and the lower 2.
    /// In an index, and in the number of a bit, cells are in reading order from the lowest bit.
    #[inline(always)]
    pub fn of(&self, row: Side, column: Side) -> &[[u8; 16]; 4] {
        &self.0[row as usize][column as usize]
    }
}
