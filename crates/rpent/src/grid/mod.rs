//! One generation of Conway's rule, or any other, on an array that you own.
//!
//! ```
//! use rpent::{Edges, grid};
//!
//! let mut board = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1], vec![0, 0, 0]];
//! let next = grid::step(&board, Edges::Dead)?;
//! assert_eq!(next, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
//!
//! grid::step_in_place(&mut board, Edges::Dead)?;
//! assert_eq!(board, next);
//! # Ok::<(), rpent::Error>(())
//! ```
//!
//! Ragged rows, or a cell that is not 0 or 1, give an error that names the row and column, and
//! leave the board as it was. For many generations, use a [`Universe`](crate::Universe).

mod in_place;

use crate::error::{Error, Result};
use crate::kernel::backend::Backend;
use crate::rule::Rule;
use crate::topology::Edges;
use in_place::{Array, Conway, FlatArray, NestedArray, advance};

/// An integer type that can hold a cell: 0 is dead and 1 is alive.
pub trait Cell: sealed::Integer {}

mod sealed {
    use std::ops::BitOr;

    pub trait Integer: Copy + PartialEq + BitOr<Output = Self> + std::fmt::Display + Send + Sync {
        fn from_byte(byte: u8) -> Self;
        fn low_byte(self) -> u8;
    }

    macro_rules! cells {
        ($($integer:ty)*) => {$(
            impl Integer for $integer {
                #[inline(always)]
                fn from_byte(byte: u8) -> Self {
                    byte as Self
                }

                #[inline(always)]
                fn low_byte(self) -> u8 {
                    self as u8
                }
            }

            impl super::Cell for $integer {}
        )*};
    }
    cells!(u8 i8 u16 i16 u32 i32 u64 i64 usize isize);
}

/// The next generation of `rows`, as a new board.
pub fn step<T: Cell, R: AsRef<[T]>>(rows: &[R], edges: Edges) -> Result<Vec<Vec<T>>> {
    let mut next: Vec<Vec<T>> = rows.iter().map(|row| row.as_ref().to_vec()).collect();
    step_in_place(&mut next, edges)?;
    Ok(next)
}

/// Replaces `rows` with their next generation, in O(1) extra space and without allocating.
pub fn step_in_place<T: Cell, R: AsMut<[T]>>(rows: &mut [R], edges: Edges) -> Result<()> {
    let width = rows.first_mut().map_or(0, |row| row.as_mut().len());
    advance(&mut NestedArray(rows), width, &Conway, edges, Backend::up_to(u32::MAX))
}

/// The next generation of a board stored row after row, as a new board.
pub fn step_flat<T: Cell>(cells: &[T], width: usize, edges: Edges) -> Result<Vec<T>> {
    let mut next = cells.to_vec();
    step_flat_in_place(&mut next, width, edges)?;
    Ok(next)
}

/// Replaces a board stored row after row with its next generation, in O(1) extra space and
/// without allocating.
///
/// ```
/// let mut blinker: [u8; 9] = [0, 0, 0, 1, 1, 1, 0, 0, 0];
/// rpent::grid::step_flat_in_place(&mut blinker, 3, rpent::Edges::Dead)?;
/// assert_eq!(blinker, [0, 1, 0, 0, 1, 0, 0, 1, 0]);
/// # Ok::<(), rpent::Error>(())
/// ```
pub fn step_flat_in_place<T: Cell>(cells: &mut [T], width: usize, edges: Edges) -> Result<()> {
    let height = flat_height(cells.len(), width)?;
    advance(&mut FlatArray { cells, width, height }, width, &Conway, edges, Backend::up_to(u32::MAX))
}

/// [`step`] under any two-state rule of range 1 that names no grid.
///
/// ```
/// let seeds: rpent::Rule = "B2/S".parse()?;
/// let next = rpent::grid::step_with_rule(&[[1, 1], [0, 0]], &seeds, rpent::Edges::Dead)?;
/// assert_eq!(next, [[0, 0], [1, 1]]);
/// # Ok::<(), rpent::Error>(())
/// ```
pub fn step_with_rule<T: Cell, R: AsRef<[T]>>(rows: &[R], rule: &Rule, edges: Edges) -> Result<Vec<Vec<T>>> {
    let mut next: Vec<Vec<T>> = rows.iter().map(|row| row.as_ref().to_vec()).collect();
    step_in_place_with_rule(&mut next, rule, edges)?;
    Ok(next)
}

/// [`step_in_place`] under any two-state rule of range 1 that names no grid.
pub fn step_in_place_with_rule<T: Cell, R: AsMut<[T]>>(rows: &mut [R], rule: &Rule, edges: Edges) -> Result<()> {
    let width = rows.first_mut().map_or(0, |row| row.as_mut().len());
    advance_by_rule(&mut NestedArray(rows), width, rule, edges)
}

/// [`step_flat`] under any two-state rule of range 1 that names no grid.
pub fn step_flat_with_rule<T: Cell>(cells: &[T], width: usize, rule: &Rule, edges: Edges) -> Result<Vec<T>> {
    let mut next = cells.to_vec();
    step_flat_in_place_with_rule(&mut next, width, rule, edges)?;
    Ok(next)
}

/// [`step_flat_in_place`] under any two-state rule of range 1 that names no grid.
pub fn step_flat_in_place_with_rule<T: Cell>(cells: &mut [T], width: usize, rule: &Rule, edges: Edges) -> Result<()> {
    let height = flat_height(cells.len(), width)?;
    advance_by_rule(&mut FlatArray { cells, width, height }, width, rule, edges)
}

fn advance_by_rule<T: Cell>(board: &mut impl Array<T>, width: usize, rule: &Rule, edges: Edges) -> Result<()> {
    if !rule.topology.is_infinite() {
        return Err(Error::invalid(format!(
            "{rule} names a grid, but an array has its own size and is given its edges"
        )));
    }
    rule.require_binary("stepping an array directly, unlike a Batch,")?;
    let backend = Backend::up_to(u32::MAX);
    if rule.is_life() {
        advance(board, width, &Conway, edges, backend)
    } else {
        advance(board, width, &rule.on_a_board()?, edges, backend)
    }
}

/// Up to 64 cells that are 0 or 1, with the first as the lowest bit.
pub(crate) fn packed<T: Cell>(cells: &[T]) -> u64 {
    cells.iter().rev().fold(0, |word, cell| word << 1 | u64::from(cell.low_byte()))
}

/// The number of rows that `len` cells make.
pub(crate) fn flat_height(len: usize, width: usize) -> Result<usize> {
    match len.checked_div(width) {
        Some(height) if height * width == len => Ok(height),
        Some(height) => Err(ragged(height, len % width, width)),
        None if len == 0 => Ok(0),
        None => Err(ragged(0, len, 0)),
    }
}

fn ragged(row: usize, len: usize, width: usize) -> Error {
    Error::at_cell(row, len.min(width), format_args!("this row has length {len}, but the board is {width} wide"))
}

/// Checks that row `y` has `width` cells, all 0 or 1.
#[inline(always)]
pub(crate) fn check_row<T: Cell>(row: &[T], y: usize, width: usize) -> Result<()> {
    if row.len() != width {
        return Err(ragged(y, row.len(), width));
    }
    let one = T::from_byte(1);
    if row.iter().fold(one, |bits, &cell| bits | cell) == one {
        return Ok(());
    }
    let x = row.iter().position(|&cell| cell | one != one).expect("a cell has a high bit");
    Err(Error::at_cell(y, x, format_args!("a cell is 0 or 1, not {}", row[x])))
}

/// Checks that row `y` has `width` cells, all in states of the `rule`.
pub(crate) fn check_states(row: &[u8], y: usize, width: usize, rule: &Rule) -> Result<()> {
    if row.len() != width {
        return Err(ragged(y, row.len(), width));
    }
    let highest = row.iter().copied().fold(0, u8::max);
    rule.check_state(highest.into()).map_err(|error| {
        let x = row.iter().position(|&state| state == highest).expect("it is from this row");
        Error::at_cell(y, x, format_args!("{}", error.message()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::{CellSet, World};
    use crate::testing::{Dice, RULES, VECTOR_BITS};

    #[test]
    fn every_kind_of_rule_matches_the_reference() {
        let mut dice = Dice::new(2);
        for (text, edges) in RULES.into_iter().flat_map(|rule| [(rule, Edges::Dead), (rule, Edges::Wrap)]) {
            for (width, height) in [(1, 1), (2, 5), (9, 2), (515, 4)] {
                let live = dice.soup(0..width, 0..height);
                let rows = |live: &CellSet| -> Vec<Vec<i16>> {
                    (0..height).map(|y| (0..width).map(|x| live.contains(&(x, y)).into()).collect()).collect()
                };
                let mut world = World::board(text, width as usize, height as usize, edges == Edges::Wrap, &live);
                world.advance(1);
                let rule = text.parse().unwrap();
                assert_eq!(step_with_rule(&rows(&live), &rule, edges).unwrap(), rows(&world.cells), "{text}");
                let flat = step_flat_with_rule(&rows(&live).concat(), width as usize, &rule, edges).unwrap();
                assert_eq!(flat, rows(&world.cells).concat(), "{text}");
            }
        }
        assert!(step_with_rule(&[[1]], &"B3/S23:T1,1".parse().unwrap(), Edges::Dead).is_err());
    }

    #[test]
    fn every_shape_and_vector_width_matches_the_reference() {
        let mut dice = Dice::new(1);
        for width in [1, 2, 3, 15, 16, 17, 31, 32, 33, 63, 64, 65, 129, 511, 512, 513, 1025] {
            for (height, edges) in [1, 2, 3, 6].into_iter().flat_map(|h| [(h, Edges::Dead), (h, Edges::Wrap)]) {
                let live = dice.soup(0..width as i64, 0..height as i64);
                let flat = |live: &CellSet| -> Vec<u8> {
                    (0..width * height)
                        .map(|i| live.contains(&((i % width) as i64, (i / width) as i64)).into())
                        .collect()
                };
                let mut world = World::board("B3/S23", width, height, edges == Edges::Wrap, &live);
                world.advance(1);
                let expected = flat(&world.cells);
                for bits in VECTOR_BITS {
                    let mut cells = flat(&live);
                    advance(
                        &mut FlatArray { cells: &mut cells, width, height },
                        width,
                        &Conway,
                        edges,
                        Backend::up_to(bits),
                    )
                    .unwrap();
                    assert_eq!(cells, expected, "{width}x{height} {edges:?} at {bits} bits");
                }
                let rows: Vec<Vec<i32>> =
                    flat(&live).chunks(width).map(|row| row.iter().map(|&c| c.into()).collect()).collect();
                assert!(step(&rows, edges).unwrap().concat().into_iter().eq(expected.into_iter().map(i32::from)));
            }
        }
    }
}
