//! The step in place, on any kind of array and under any rule.

use super::{Cell, check_row};
use crate::error::Result;
use crate::kernel::backend::{Backend, vectorize};
use crate::rule::{Neighbourhood, Transition};
use crate::topology::Edges;

/// Decides a cell from three columns of three. Each is a sum, in which a live cell has the weight of its row.
pub trait Decide {
    const WEIGHTS: [u8; 3];

    /// Gives 0 or 1.
    fn lives(&self, columns: [u8; 3], alive: u8) -> u8;
}

pub struct Conway;

impl Decide for Conway {
    const WEIGHTS: [u8; 3] = [1; 3];

    #[inline(always)]
    fn lives(&self, [west, middle, east]: [u8; 3], alive: u8) -> u8 {
        let neighbours = west + middle + east - alive;
        // Three neighbours, or two and a live centre.
        u8::from(neighbours | alive == 3)
    }
}

impl Decide for Transition {
    /// In octal a digit is a row, as in a [`Neighbourhood`].
    const WEIGHTS: [u8; 3] = [0o100, 0o010, 0o001];

    #[inline(always)]
    fn lives(&self, columns: [u8; 3], _: u8) -> u8 {
        let [west, middle, east] = columns.map(u16::from);
        self.next(Neighbourhood::from_bits(west << 2 | middle << 1 | east), false).into()
    }
}

pub trait Array<T> {
    fn height(&self) -> usize;
    fn row(&mut self, y: usize) -> &mut [T];
}

pub struct NestedArray<'a, R>(pub &'a mut [R]);

impl<T, R: AsMut<[T]>> Array<T> for NestedArray<'_, R> {
    fn height(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn row(&mut self, y: usize) -> &mut [T] {
        self.0[y].as_mut()
    }
}

pub struct FlatArray<'a, T> {
    pub cells: &'a mut [T],
    pub width: usize,
    pub height: usize,
}

impl<T> Array<T> for FlatArray<'_, T> {
    fn height(&self) -> usize {
        self.height
    }

    #[inline(always)]
    fn row(&mut self, y: usize) -> &mut [T] {
        &mut self.cells[y * self.width..][..self.width]
    }
}

/// Bit 0 of a cell keeps its present state while bit 1 receives the next, so every cell sees its
/// neighbours as they were. The loops are plain, and the compiler vectorises them for `backend`.
pub fn advance<T: Cell>(
    board: &mut impl Array<T>,
    width: usize,
    rule: &impl Decide,
    edges: Edges,
    backend: Backend,
) -> Result<()> {
    vectorize!(backend, _simd => {
        for y in 0..board.height() {
            check_row(board.row(y), y, width)?;
        }
        for y in 0..board.height() {
            for left in (0..width).step_by(SPAN) {
                mark_next(board, y, left, width, rule, edges);
            }
        }
        for y in 0..board.height() {
            for cell in board.row(y) {
                *cell = T::from_byte(cell.low_byte() >> 1);
            }
        }
        Ok(())
    })
}

/// The cells of a row that are decided together. It fixes the size of the only scratch space.
const SPAN: usize = 512;

/// Sets bit 1 of the cells that will live, among up to [`SPAN`] of row `y` from column `left`.
#[inline(always)]
fn mark_next<T: Cell, D: Decide>(
    board: &mut impl Array<T>,
    y: usize,
    left: usize,
    width: usize,
    rule: &D,
    edges: Edges,
) {
    let right = width.min(left + SPAN);
    let before = |at: usize, len: usize| at.checked_sub(1).or((edges == Edges::Wrap).then(|| len - 1));
    let after = |at: usize, len: usize| if at + 1 < len { Some(at + 1) } else { (edges == Edges::Wrap).then_some(0) };

    // The live cells in each column of the three rows, with one more column on each side.
    let mut columns = [0u8; SPAN + 2];
    for (y, weight) in [before(y, board.height()), Some(y), after(y, board.height())].into_iter().zip(D::WEIGHTS) {
        let Some(y) = y else { continue };
        let weighed = |cell: T| (cell.low_byte() & 1) * weight;
        let row = board.row(y);
        for (sum, cell) in columns[1..].iter_mut().zip(&row[left..right]) {
            *sum += weighed(*cell);
        }
        columns[0] += before(left, width).map_or(0, |x| weighed(row[x]));
        columns[right - left + 1] += after(right - 1, width).map_or(0, |x| weighed(row[x]));
    }
    let neighbourhoods = columns.iter().zip(&columns[1..]).zip(&columns[2..]);
    for (cell, ((west, middle), east)) in board.row(y)[left..right].iter_mut().zip(neighbourhoods) {
        let alive = cell.low_byte();
        *cell = T::from_byte(alive | rule.lives([*west, *middle, *east], alive) << 1);
    }
}
