//! The sizes that courses and the kata put above a board: `4 6`, `4x6`, or a number to a line.

use crate::error::{Error, Place, Result};
use crate::format::input::Piece;
use crate::format::line;
use crate::number::is_digits;

/// Rows and columns, in either order.
pub struct Sizes {
    sides: [u64; 2],
    /// The lines that they take.
    pub lines: usize,
    place: Place,
    last_line: u64,
}

impl Sizes {
    /// The sizes at the start of `lines`, if a row of cells comes next.
    pub fn at_start_of(lines: &[Piece]) -> Option<Self> {
        let text = lines.first()?.text.trim();
        let (sides, count) = match numbers(text)?[..] {
            [rows, columns] => ([rows, columns], 1),
            [rows] => match numbers(lines.get(1)?.text.trim()).as_deref() {
                Some(&[columns]) if row_width(lines.get(2)).is_some_and(|width| [rows, columns].contains(&width)) => {
                    ([rows, columns], 2)
                }
                _ => ([rows, rows], 1),
            },
            _ => return None,
        };
        let first_row = lines[count..].iter().find(|piece| !line::is_comment(piece.text.trim()));
        let width = row_width(first_row)?;
        let own_width = line::table_width(text);
        let fits = sides.contains(&width) && own_width != Some(width as usize);
        // Two numbers that cannot be cells are sizes even if they are wrong, and then bring an error.
        let is_plainly_sizes =
            own_width.is_none() && text.contains([' ', '\t', ',']) && !text.contains(['x', 'X', '×']);
        (fits || is_plainly_sizes).then(|| Self {
            sides,
            lines: count,
            place: lines[0].place_of(text),
            last_line: lines[count - 1].line,
        })
    }

    pub fn are_on(&self, line: u64) -> bool {
        (self.place.line..=self.last_line).contains(&line)
    }

    /// The rows that a board of this width should have.
    pub fn height_for(&self, width: u64) -> Option<u64> {
        let [a, b] = self.sides;
        [(a, b), (b, a)].into_iter().find(|&(_, columns)| columns == width).map(|(rows, _)| rows)
    }

    pub fn check(&self, width: u64, height: u64) -> Result<()> {
        if self.height_for(width) == Some(height) {
            return Ok(());
        }
        let [a, b] = self.sides;
        Err(Error::invalid(format!(
            "as sizes, {a} and {b} do not agree with the {height} rows of {width} cells below, and they are not cells \
             themselves; a row of labels must be removed, and a list of coordinates needs a '#Life 1.06' line"
        ))
        .at(self.place.clone()))
    }
}

/// The numbers on a line of at most two.
fn numbers(text: &str) -> Option<Vec<u64>> {
    let words = text.split([' ', '\t', ',', ';', 'x', 'X', '×']).filter(|word| !word.is_empty());
    let is_size = |word: &&str| is_digits(word) && !word.starts_with('0');
    words.take(3).map(|word| Some(word).filter(is_size)?.parse().ok()).collect()
}

pub fn row_width(row: Option<&Piece>) -> Option<u64> {
    let text = row?.text.trim();
    line::table_width(text).or_else(|| line::picture_width(text)).map(|width| width as u64)
}
