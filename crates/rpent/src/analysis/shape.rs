//! Small sets of cells, as lists.

use super::motion::REACH;
use super::partition::Partition;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Point, Rect, ones};
use crate::memory;

/// The cells that a plain loop goes through between two polls.
pub const CELLS_PER_POLL: usize = 1 << 17;

/// Puts cells in reading order, which every function here expects.
pub fn sort(cells: &mut [Point]) {
    cells.sort_unstable_by_key(|&(x, y)| (y, x));
}

/// Adds the cells of squares whose rows start at `top`. They come from left to right, each with its first column.
pub fn extend_by_band<'a, const SIDE: usize>(
    cells: &mut Vec<Point>,
    top: i64,
    squares: impl Iterator<Item = (i64, &'a [u32; SIDE])> + Clone,
    control: &mut Control,
) -> Result<()> {
    // Ash has cells in few of its rows.
    let mut used = 0;
    for (_, rows) in squares.clone() {
        used |= (0..SIDE).fold(0, |used, row| used | u64::from(rows[row] != 0) << row);
    }
    for row in ones(used).map(|row| row as usize) {
        let before = cells.len();
        for (x, rows) in squares.clone() {
            ones(rows[row].into()).for_each(|bit| cells.push((x + i64::from(bit), top + row as i64)));
        }
        if before / CELLS_PER_POLL < cells.len() / CELLS_PER_POLL {
            control.poll()?;
        }
    }
    Ok(())
}

/// The cells of squares on one grid, which come in any order.
pub fn list<const SIDE: usize>(
    mut squares: Vec<(Rect, &[u32; SIDE])>,
    population: usize,
    control: &mut Control,
) -> Result<Vec<Point>> {
    let mut cells = memory::allocate(population)?;
    squares.sort_unstable_by_key(|(square, _)| (square.y, square.x));
    for band in squares.chunk_by(|(a, _), (b, _)| a.y == b.y) {
        extend_by_band(&mut cells, band[0].0.y, band.iter().map(|&(square, rows)| (square.x, rows)), control)?;
    }
    Ok(cells)
}

pub fn contains(cells: &[Point], (x, y): Point) -> bool {
    cells.binary_search_by_key(&(y, x), |&(x, y)| (y, x)).is_ok()
}

pub fn bounds(cells: &[Point]) -> Rect {
    let (Some(first), Some(last)) = (cells.first(), cells.last()) else { return Rect::default() };
    let (left, right) = cells.iter().fold((first.0, first.0), |(left, right), &(x, _)| (left.min(x), right.max(x)));
    Rect::between(left..right + 1, first.1..last.1 + 1)
}

pub fn moved(cells: &[Point], (dx, dy): Point) -> impl Iterator<Item = Point> + '_ {
    cells.iter().map(move |&(x, y)| (x + dx, y + dy))
}

/// Unites the cells that are at most `reach` (1 or 2) apart in each direction.
pub fn connect(cells: &[Point], reach: i64, control: &mut Control) -> Result<Partition> {
    debug_assert!(matches!(reach, 1 | 2));
    let mut partition = Partition::new(cells.len());
    // For this row and those above, the first cell that is not too far left.
    let mut starts = [0; 3];
    for (i, &(x, y)) in cells.iter().enumerate() {
        if (i + 1).is_multiple_of(CELLS_PER_POLL) {
            control.poll()?;
        }
        for (start, row) in starts.iter_mut().zip(y - reach..=y) {
            while (cells[*start].1, cells[*start].0) < (row, x - reach) {
                *start += 1;
            }
            for j in (*start..i).take_while(|&j| cells[j].1 == row && cells[j].0 <= x + reach) {
                partition.unite(i, j);
            }
        }
    }
    Ok(partition)
}

/// The groups of cells that cannot affect each other in the next generation.
pub fn clusters(cells: &[Point], control: &mut Control) -> Result<Vec<Vec<Point>>> {
    Ok(connect(cells, REACH as i64, control)?.groups(cells.iter().copied()))
}
