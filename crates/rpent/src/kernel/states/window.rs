//! A rectangle of states to be stepped, with the margin that its cells can see.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::memory::{self, CacheLine};

/// The cells that are moved or stepped at once.
pub const CHUNK: usize = 32;
/// A stepper may go through the rows as if they were one, this many cells at a time.
pub const GROUP: usize = 4 * CHUNK;
/// Or it may take them in this many bands of equal height.
pub const BANDS: usize = u8::BITS as usize;

/// In each generation it loses as much of its margin as a cell sees.
///
/// Whatever is between the end of a row and the start of the next, or after the last, is some state of the rule.
pub struct StateWindow {
    /// Each starts with a spare chunk, so that one can be read from a little before the first cell.
    present: Vec<CacheLine>,
    next: Vec<CacheLine>,
    /// The place of the first cell.
    start: usize,
    pub stride: usize,
    /// The cells that it holds. Both sides are even.
    pub rect: Rect,
    reach: usize,
}

/// A window, as it is for one generation.
pub struct Frame<'a> {
    pub cells: &'a [u8],
    pub next: &'a mut [u8],
    pub stride: usize,
    /// Of the cells to step, which are `reach` from each side.
    pub width: usize,
    pub height: usize,
    pub corner: Point,
}

impl StateWindow {
    /// Rows are at least two chunks apart, so that no chunk needs itself as the row above.
    pub fn stride_for(width: usize) -> usize {
        width.next_multiple_of(CHUNK).max(2 * CHUNK)
    }

    /// It is even.
    pub fn rows_per_band(height: usize) -> usize {
        height.div_ceil(BANDS).next_multiple_of(2)
    }

    fn len_for(side: usize) -> usize {
        CHUNK + Self::stride_for(side) * BANDS * Self::rows_per_band(side) + CHUNK + GROUP
    }

    /// The `side` includes the margins.
    pub fn bytes_for(side: usize) -> usize {
        2 * Self::len_for(side)
    }

    pub fn new(side: usize, reach: usize) -> Result<Self> {
        let len = Self::len_for(side);
        let present = memory::zeroed_lines(len)?;
        let next = memory::zeroed_lines(len)?;
        Ok(Self { present, next, start: CHUNK, stride: 0, rect: Rect::new(0, 0, 0, 0), reach })
    }

    /// Makes room for what is needed to find at least `wanted` after some generations.
    #[inline]
    pub fn open(&mut self, wanted: Rect, generations: usize) {
        let even = Rect::new(wanted.x, wanted.y, wanted.width.next_multiple_of(2), wanted.height.next_multiple_of(2));
        self.rect = even.grown((generations * self.reach) as u64);
        self.stride = Self::stride_for(self.rect.width as usize);
        self.start = CHUNK;
    }

    #[inline(always)]
    pub fn cells(&self) -> &[u8] {
        &cast_slice(&self.present)[self.start..]
    }

    /// The same, from up to a chunk before the first.
    #[inline(always)]
    pub fn cells_from_before(&self, early: usize) -> &[u8] {
        &cast_slice(&self.present)[self.start - early..]
    }

    #[inline(always)]
    pub fn cells_mut(&mut self) -> &mut [u8] {
        &mut cast_slice_mut(&mut self.present)[self.start..]
    }

    /// For a stepper that has left each cell in its place.
    #[inline]
    pub(super) fn lose_margin(&mut self, generations: usize) {
        let Rect { x, y, width, height } = self.rect;
        let lost = (generations * self.reach) as u64;
        self.rect = Rect::new(x + lost as i64, y + lost as i64, width - 2 * lost, height - 2 * lost);
        self.start += lost as usize * (self.stride + 1);
    }

    /// Lets `step` find the next generation, which starts at the corner, and takes that as the present one.
    #[inline(always)]
    pub(super) fn step_by<T>(&mut self, step: impl FnOnce(Frame) -> T) -> T {
        self.lose_margin(1);
        self.start = CHUNK;
        std::mem::swap(&mut self.present, &mut self.next);
        step(Frame {
            cells: &cast_slice(&self.next)[CHUNK..],
            next: &mut cast_slice_mut(&mut self.present)[CHUNK..],
            stride: self.stride,
            width: self.rect.width as usize,
            height: self.rect.height as usize,
            corner: (self.rect.x, self.rect.y),
        })
    }

    /// Empties the cells outside a `grid`, which must have some of them.
    pub(super) fn keep_only(&mut self, grid: Rect) {
        let kept = grid.intersection(self.rect).moved(-self.rect.x, -self.rect.y);
        let width = self.rect.width as usize;
        let height = self.rect.height as usize;
        let stride = self.stride;
        let rows = self.cells_mut().chunks_mut(stride).take(height);
        for (y, row) in (0..).zip(rows) {
            let left = if kept.rows().contains(&y) { kept.x as usize } else { width };
            row[..left].fill(0);
            row[kept.columns().end as usize..width].fill(0);
        }
    }
}

#[inline(always)]
pub fn array_at<T, const LEN: usize>(items: &[T], place: usize) -> &[T; LEN] {
    items[place..place + LEN].try_into().expect("it has that length")
}

#[inline(always)]
pub fn array_at_mut<T, const LEN: usize>(items: &mut [T], place: usize) -> &mut [T; LEN] {
    (&mut items[place..place + LEN]).try_into().expect("it has that length")
}
