//! One tile: its cells, where it lies in each phase, and the window that steps it.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u32x8};

use crate::geometry::Rect;
use crate::kernel::window::{self, Window};

pub const SIDE: usize = 24;
/// The cells round a tile that make it up to the kernel's window: the most generations in a visit.
pub const HALO: usize = (window::SIDE - SIDE) / 2;
/// The bits of a row that hold cells.
const CELLS: u32 = (1 << SIDE) - 1;
/// The rows or columns of a window that come from a neighbour. They are a vector of rows, or a byte of each row.
const OVERLAP: usize = 2 * HALO;
/// In a mask that has a bit for each byte of eight rows, the bits of each row's first and last byte of cells.
const WEST_BYTES: u32 = 0x1111_1111;
const EAST_BYTES: u32 = 0x4444_4444;
/// Tile (0, 0) starts this far left of and above the origin, so a small pattern starts inside it.
const OFFSET: i64 = 12;

/// A tile's column and row.
pub type TilePosition = (i64, i64);

/// Where the tiles lie. Each step changes it.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Aligned,
    /// A halo further south-east.
    Shifted,
}

/// The numbers of the 2×2 tiles, in reading order, that a step from some phase reads for one of them.
/// They are also the tiles whose next windows hold some of its result.
pub type TileQuad = [u32; 4];

/// Some of the tiles of a [`TileQuad`]: those whose number here is not 0. Booleans would be packed and unpacked.
pub type Quarters = [u32; 4];

impl Phase {
    pub const BOTH: [Self; 2] = [Self::Aligned, Self::Shifted];

    pub fn other(self) -> Self {
        match self {
            Self::Aligned => Self::Shifted,
            Self::Shifted => Self::Aligned,
        }
    }

    /// The cell at the corner of tile (0, 0), in each direction.
    pub fn origin(self) -> i64 {
        match self {
            Self::Aligned => -OFFSET,
            Self::Shifted => HALO as i64 - OFFSET,
        }
    }

    pub fn square(self, (column, row): TilePosition) -> Rect {
        let side = SIDE as i64;
        Rect::new(column * side + self.origin(), row * side + self.origin(), SIDE as u64, SIDE as u64)
    }

    /// The tile that holds a cell, the row in it, and the bit in that.
    pub fn locate(self, x: i64, y: i64) -> (TilePosition, usize, usize) {
        let side = SIDE as i64;
        let x = x - self.origin();
        let y = y - self.origin();
        ((x.div_euclid(side), y.div_euclid(side)), y.rem_euclid(side) as usize, x.rem_euclid(side) as usize)
    }

    /// Where one quarter is of the quad that a step from this phase reads for `tile`.
    pub fn quarter_of(self, (column, row): TilePosition, quarter: usize) -> TilePosition {
        let back = i64::from(self == Self::Shifted);
        (column + (quarter % 2) as i64 - back, row + (quarter / 2) as i64 - back)
    }
}

/// A tile's rows, from the top.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct TileCells(pub [u32; SIDE]);

#[inline(always)]
fn eight_rows<S: Simd>(simd: S, rows: &[u32], first: usize) -> u32x8<S> {
    u32x8::from_slice(simd, &rows[first..first + OVERLAP])
}

impl TileCells {
    pub const EMPTY: Self = Self([0; SIDE]);

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |used, row| used | row) == 0
    }

    #[inline(always)]
    pub fn population(&self) -> u32 {
        bytemuck::cast_ref::<_, [u64; SIDE / 2]>(self).iter().map(|rows| rows.count_ones()).sum()
    }

    /// The middle of a window.
    #[inline(always)]
    pub fn middle_of<S: Simd>(simd: S, window: &Window) -> Self {
        let mut cells = Self::EMPTY;
        for y in [0, OVERLAP, 2 * OVERLAP] {
            (eight_rows(simd, &window.0, HALO + y) >> HALO as u32 & CELLS).store_slice(&mut cells.0[y..y + OVERLAP]);
        }
        cells
    }

    /// The tiles whose windows tell these cells from `other`, where both come of a step from the phase `from`.
    #[inline(always)]
    pub fn differences<S: Simd>(&self, simd: S, other: &Self, from: Phase) -> Quarters {
        let [top, middle, bottom] = [0, OVERLAP, 2 * OVERLAP].map(
            #[inline(always)]
            |y| {
                let bytes = |cells: &Self| -> u8x32<S> { eight_rows(simd, &cells.0, y).bitcast() };
                bytes(self).simd_eq(bytes(other))
            },
        );
        // These have a bit for each byte that differs, so four for a row.
        let in_any_row = !(top & middle & bottom).to_bitmask() as u32;
        let (upper, lower, left, right) = match from {
            Phase::Aligned => (in_any_row, !bottom.to_bitmask() as u32, u32::MAX, EAST_BYTES),
            Phase::Shifted => (!top.to_bitmask() as u32, in_any_row, WEST_BYTES, u32::MAX),
        };
        [upper & left, upper & right, lower & left, lower & right]
    }
}

/// The window for a step from a phase, out of the cells of a quad.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, tiles: &[TileCells], [nw, ne, sw, se]: TileQuad, from: Phase, window: &mut Window) {
    let upper = [&tiles[nw as usize].0, &tiles[ne as usize].0];
    let lower = [&tiles[sw as usize].0, &tiles[se as usize].0];
    let corner = if from == Phase::Aligned { 0 } else { SIDE - OVERLAP };
    for (i, rows) in window.0.as_chunks_mut::<OVERLAP>().0.iter_mut().enumerate() {
        let y = corner + i * OVERLAP;
        let [west, east] = if y < SIDE { upper } else { lower };
        let west = eight_rows(simd, west, y % SIDE) >> corner as u32;
        let east = eight_rows(simd, east, y % SIDE) << (SIDE - corner) as u32;
        (west | east).store_slice(rows);
    }
}
