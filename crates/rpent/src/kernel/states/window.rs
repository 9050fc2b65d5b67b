//! A rectangle of states to be stepped, with the margin that its cells can see.

use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::memory;

/// The cells that are moved or stepped at once. A row may be read or written up to the end of its last chunk.
pub const CHUNK: usize = 32;

pub struct StateWindow {
    /// Past the margin there is whatever was there before, which is always states of the rule.
    pub cells: Vec<u8>,
    pub stride: usize,
    /// Of the cells to step. Both sides are even.
    pub width: usize,
    pub height: usize,
    /// The first of those cells.
    pub corner: Point,
    pub reach: usize,
}

fn stride_for(width: usize, reach: usize) -> usize {
    (width + 2 * reach).next_multiple_of(CHUNK) + CHUNK
}

impl StateWindow {
    pub fn bytes_for(side: usize, reach: usize) -> usize {
        stride_for(side, reach) * (side + 2 * reach)
    }

    pub fn new(side: usize, reach: usize) -> Result<Self> {
        let bytes = Self::bytes_for(side, reach);
        Ok(Self { cells: memory::untouched(bytes, bytes)?, stride: 0, width: 0, height: 0, corner: (0, 0), reach })
    }

    /// The length of a row of output for these cells, and the number of rows.
    #[inline]
    pub fn output_size(rect: Rect) -> (usize, usize) {
        ((rect.width as usize).next_multiple_of(CHUNK), (rect.height as usize).next_multiple_of(2))
    }

    /// Makes it ready to step at least `rect`, and gives the cells that must be put in it.
    #[inline]
    pub fn frame(&mut self, rect: Rect) -> Rect {
        self.width = (rect.width as usize).next_multiple_of(2);
        self.height = (rect.height as usize).next_multiple_of(2);
        self.stride = stride_for(self.width, self.reach);
        self.corner = (rect.x, rect.y);
        Rect::new(rect.x, rect.y, self.width as u64, self.height as u64).grown(self.reach as u64)
    }

    #[inline(always)]
    pub fn output_stride(&self) -> usize {
        self.width.next_multiple_of(CHUNK)
    }
}
