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
    /// They are written as `4x6`, as a title that gives a pattern's bounding box is too.
    pub may_be_title: bool,
    /// A third number, such as the generations to run.
    extra: Option<u64>,
    place: Place,
    last_line: u64,
}

impl Sizes {
    /// The sizes at the start of `lines`, if a row of cells comes next.
    pub fn at_start_of(lines: &[Piece]) -> Option<Self> {
        Self::above_rows(lines, row_width)
    }

    /// The same for any kind of row.
    pub fn above_rows(lines: &[Piece], row_width: impl Fn(Option<&Piece>) -> Option<u64>) -> Option<Self> {
        let text = lines.first()?.text.trim();
        let mut found = numbers(text)?;
        let mut count = 1;
        if let [rows] = found[..] {
            let columns = numbers(lines.get(1)?.text.trim()).filter(|below| below.len() == 1).map(|below| below[0]);
            let columns =
                columns.filter(|&it| row_width(lines.get(2)).is_some_and(|width| [rows, it].contains(&width)));
            count += usize::from(columns.is_some());
            found.push(columns.unwrap_or(rows));
        }
        let (sides, extra) = match found[..] {
            [rows, columns] => ([rows, columns], None),
            [rows, columns, extra] => ([rows, columns], Some(extra)),
            _ => return None,
        };
        let width = row_width(lines[count..].iter().find(|piece| !line::is_comment(piece.text.trim())))?;
        let own_width = line::table_width(text);
        let may_be_title = line::times(text).is_some();
        // As many numbers as a row has cells are a row, or the labels of the columns.
        let is_row_or_labels =
            own_width == Some(width as usize) || (extra.is_some() && width == 3 && text.contains(','));
        let fits = sides.contains(&width) && !is_row_or_labels;
        // Two numbers that cannot be cells are sizes even if they are wrong, and then bring an error.
        let is_plainly_sizes = own_width.is_none() && line::fields(text).count() == 2 && !may_be_title;
        (fits || is_plainly_sizes).then(|| Self {
            sides,
            lines: count,
            may_be_title,
            extra,
            place: lines[0].place_of(text),
            last_line: lines[count - 1].line,
        })
    }

    pub fn warning(&self, of_picture: bool) -> Option<String> {
        let line = self.place.line;
        match self.extra {
            Some(extra) => Some(format!("the {extra} after the sizes on line {line} is ignored")),
            None => (self.may_be_title && of_picture)
                .then(|| format!("line {line} was taken as the sizes of a board with edges, and not as a title")),
        }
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

/// The first few numbers on a line of nothing else.
fn numbers(text: &str) -> Option<Vec<u64>> {
    let words = line::times(text).map_or_else(|| line::fields(text).take(4).collect(), Vec::from);
    let is_size = |word: &&str| is_digits(word) && !word.starts_with('0');
    words.into_iter().map(|word| Some(word).filter(is_size)?.parse().ok()).collect()
}

pub fn row_width(row: Option<&Piece>) -> Option<u64> {
    let text = row?.text.trim();
    line::table_width(text).or_else(|| line::picture_width(text)).map(|width| width as u64)
}
