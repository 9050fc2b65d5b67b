//! A rectangle of states to be stepped, with the margin that its cells can see.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::memory::{self, CacheLine};

/// The cells that are moved or stepped at once.
pub const CHUNK: usize = 32;
/// A stepper may go through the rows as if they were one, this many cells at a time.
pub const GROUP: usize = 4 * CHUNK;

/// In each generation it loses as much of its margin as a cell sees, and what is left moves up to its corner.
///
/// Whatever is between the end of a row and the start of the next, or after the last, is some state of the rule.
pub struct StateWindow {
    /// Each starts with a spare chunk, so that one can be read from a little before the first cell.
    present: Vec<CacheLine>,
    next: Vec<CacheLine>,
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

    fn len_for(side: usize) -> usize {
        CHUNK + Self::stride_for(side) * side + CHUNK + GROUP
    }

    /// The `side` includes the margins.
    pub fn bytes_for(side: usize) -> usize {
        2 * Self::len_for(side)
    }

    pub fn new(side: usize, reach: usize) -> Result<Self> {
        let len = Self::len_for(side);
        let present = memory::zeroed_lines(len)?;
        let next = memory::zeroed_lines(len)?;
        Ok(Self { present, next, stride: 0, rect: Rect::new(0, 0, 0, 0), reach })
    }

    /// Makes room for what is needed to find at least `wanted` after some generations.
    #[inline]
    pub fn open(&mut self, wanted: Rect, generations: usize) {
        let even = Rect::new(wanted.x, wanted.y, wanted.width.next_multiple_of(2), wanted.height.next_multiple_of(2));
        self.rect = even.grown((generations * self.reach) as u64);
        self.stride = Self::stride_for(self.rect.width as usize);
    }

    #[inline(always)]
    pub fn cells(&self) -> &[u8] {
        &cast_slice(&self.present)[CHUNK..]
    }

    /// The same, from up to a chunk before the first.
    #[inline(always)]
    pub fn cells_from_before(&self, early: usize) -> &[u8] {
        &cast_slice(&self.present)[CHUNK - early..]
    }

    #[inline(always)]
    pub fn cells_mut(&mut self) -> &mut [u8] {
        &mut cast_slice_mut(&mut self.present)[CHUNK..]
    }

    /// Lets `step` find the next generation, and takes that as the present one.
    #[inline(always)]
    pub(super) fn step_by<T>(&mut self, step: impl FnOnce(Frame) -> T) -> T {
        let Rect { x, y, width, height } = self.rect;
        let reach = self.reach as u64;
        self.rect = Rect::new(x + reach as i64, y + reach as i64, width - 2 * reach, height - 2 * reach);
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

    /// Empties the cells round `kept`, which is part of the window.
    pub fn keep_only(&mut self, kept: Rect) {
        let kept = kept.moved(-self.rect.x, -self.rect.y);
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

/// All ones for each cell that is in a state.
#[inline(always)]
pub fn are<S: Simd>(states: u8x32<S>, state: u8) -> u8x32<S> {
    states.simd_eq(state).to_vector().bitcast()
}
