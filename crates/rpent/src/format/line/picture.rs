//! Rows of a picture, and the size that may stand above them.

use crate::format::marks::{Meaning, meaning};
use crate::number::is_digits;

/// The two numbers in `4x6` or `4 × 6`.
pub fn times(line: &str) -> Option<[&str; 2]> {
    let (first, second) = line.split_once(['x', 'X', '×'])?;
    Some([first.trim(), second.trim()])
        .filter(|sides| sides.iter().all(|side| is_digits(side) && !side.starts_with('0')))
}

/// The marks in a row of a picture, if it has nothing else but blanks.
pub fn picture_width(line: &str) -> Option<usize> {
    // Nearly every row of a large picture takes this way out.
    if line.bytes().fold(true, |plain, byte| plain & matches!(byte, b'.' | b'O')) {
        return Some(line.len());
    }
    // `10x10` is all marks, but is a size.
    if times(line).is_some() {
        return None;
    }
    line.chars().filter(|c| !c.is_whitespace()).try_fold(0, |width, c| meaning(c).map(|_| width + 1))
}

/// Whether a line is mostly marks, and has no word. It is then a row with a slip in it, and not a title.
pub fn is_mostly_marks(line: &str) -> bool {
    let is_mark = |c: char| meaning(c).is_some_and(|meaning| meaning != Meaning::Either || !c.is_ascii()) && c != '1';
    let marks = line.chars().filter(|&c| is_mark(c)).count();
    let letters = line.chars().filter(|&c| c.is_alphabetic() && !is_mark(c)).count();
    2 * marks > line.chars().filter(|c| !c.is_whitespace()).count() && letters < 2
}
