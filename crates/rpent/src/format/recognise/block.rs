//! Finds the block of rows that makes a picture or a table.
//!
//! The surest row is the *anchor*. The block is the anchor with the rows, comments and blank lines
//! round it, less any line at its top or bottom that only decorates it.

use std::ops::Range;

use super::anchor::{Certainty, surest_row};
use super::sizes::{Sizes, row_width};
use super::{Found, Kind, decoration, hashes};
use crate::error::Result;
use crate::format::input::Piece;
use crate::format::line::{self, Header};
use crate::format::marks::Alphabet;
use crate::format::picture;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Table,
    Picture,
}

pub struct Block {
    form: Form,
    /// Its lines in the head.
    lines: Range<usize>,
    /// It runs to the end of the head, and on from there.
    is_open_ended: bool,
    sizes: Option<Sizes>,
    /// It may be only a banner, or a row with a slip in it.
    pub is_doubtful: bool,
}

pub fn find(head: &[Piece], is_whole: bool) -> Option<Block> {
    let (anchor, certainty) = surest_row(head)?;
    let mut sizes = Sizes::at_start_of(&head[anchor..]);
    let top = sizes.as_ref().map(|sizes| anchor + sizes.lines);
    let anchor =
        top.and_then(|top| (top..head.len()).find(|&i| !line::is_comment(head[i].text.trim()))).unwrap_or(anchor);

    let form = form_of(head, anchor, top);
    let mut lines = extent(head, anchor, top, form);
    let is_open_ended = |lines: &Range<usize>| !is_whole && lines.end == head.len();
    if let Some(given) = &sizes {
        match end_by_sizes(head, anchor..lines.end, given) {
            Some(end) => lines.end = end,
            None if given.may_be_title && !is_open_ended(&lines) => sizes = None,
            None => {}
        }
    }
    Some(Block { form, is_open_ended: is_open_ended(&lines), lines, sizes, is_doubtful: certainty <= Certainty::Plain })
}

/// Rows of digits are a table, unless they are rows of a picture in which a digit is one of the marks.
fn form_of(head: &[Piece], anchor: usize, top: Option<usize>) -> Form {
    let text = head[anchor].text.trim();
    match (line::table_width(text), line::picture_width(text)) {
        (_, None) if line::is_mostly_numbers(text) => return Form::Table,
        (Some(_), Some(_)) => {}
        _ => return Form::Picture,
    }
    let as_picture = head[extent(head, anchor, top, Form::Picture)].iter().map(|piece| piece.text.trim());
    let mut rows = as_picture.filter(|text| line::picture_width(text).is_some());
    let has_both_digits = ['0', '1'].iter().all(|&digit| rows.clone().any(|text| text.contains(digit)));
    let mixes_in_a_digit = |row: &str| {
        let is_comment = line::is_table_comment(row) && (row.len() != text.len() || row.starts_with("# "));
        row.contains(['0', '1']) && !is_comment && !line::is_mostly_numbers(row)
    };
    if !has_both_digits && rows.any(mixes_in_a_digit) { Form::Picture } else { Form::Table }
}

/// The anchor and the lines round it that belong with it. `top` is the first, if that is known.
fn extent(head: &[Piece], anchor: usize, top: Option<usize>, form: Form) -> Range<usize> {
    let alphabet = Alphabet::of([head[anchor].text]);
    // A row in the anchor's mark and one other, or between the bars of a frame, is refused and not passed over.
    let has_unknown_mark = |text: &str| {
        let mut others = text.chars().filter(|&mark| !alphabet.has(mark) && mark != ' ');
        let has_one_other = others.next().is_some_and(|first| others.all(|other| other == first));
        let is_framed = text.starts_with('|') && text.ends_with('|');
        let is_as_wide = text.chars().count() == head[anchor].text.trim().chars().count();
        is_as_wide && (is_framed || (has_one_other && text.contains(|mark| alphabet.has(mark))))
    };
    let belongs = |piece: &Piece| {
        let text = piece.text.trim();
        let is_row = match form {
            Form::Table => line::is_mostly_numbers(text),
            Form::Picture => {
                line::picture_width(text).is_some() || line::is_mostly_marks(text) || has_unknown_mark(text)
            }
        };
        piece.section == head[anchor].section && (text.starts_with(['#', '!']) || is_row)
    };
    // Whatever has the shape of the row directly above is a row gone wrong, and not the end.
    let is_shaped_alike = |above: &Piece, piece: &Piece| {
        let above = above.text.trim();
        let text = piece.text.trim();
        let first_word = text.split_whitespace().next().unwrap_or(text);
        let is_alike = match form {
            Form::Table if line::is_packed(above) => first_word.len() == above.len() && first_word.contains(['0', '1']),
            Form::Table => text.starts_with(['0', '1']) || has_same_separators(above, text),
            Form::Picture => {
                let is_dead = |mark: char| alphabet.has(mark) && alphabet.is_dead(mark);
                first_word.chars().count() == above.chars().count() && first_word.contains(is_dead)
            }
        };
        is_alike && piece.blanks_above == 0 && piece.section == head[anchor].section
    };
    let start = top.unwrap_or_else(|| (0..anchor).rev().take_while(|&i| belongs(&head[i])).last().unwrap_or(anchor));
    let is_past = |&i: &usize| !belongs(&head[i]) && !is_shaped_alike(&head[i - 1], &head[i]);
    start..(anchor + 1..head.len()).find(is_past).unwrap_or(head.len())
}

fn has_same_separators(a: &str, b: &str) -> bool {
    let count = |text: &str| text.matches(line::SEPARATORS).count();
    count(a) > 0 && count(a) == count(b)
}

/// Where the rows that the sizes call for end, if there are that many, and whatever follows them is
/// set apart or is not a row.
fn end_by_sizes(head: &[Piece], lines: Range<usize>, sizes: &Sizes) -> Option<usize> {
    let width = row_width(head.get(lines.start))?;
    let height = usize::try_from(sizes.height_for(width)?).ok()?;
    let mut rows = lines.clone().filter(|&i| !line::is_comment(head[i].text.trim()));
    rows.nth(height - 1)?;
    let Some(next) = rows.next() else { return Some(lines.end) };
    (head[next].blanks_above > 0 || row_width(head.get(next)) != Some(width)).then_some(next)
}

impl Block {
    pub fn first_line(&self, head: &[Piece]) -> u64 {
        head[self.lines.start].line
    }

    pub fn found(self, head: &[Piece]) -> Result<Found> {
        let lines = &head[self.lines.clone()];
        if let Some(found) = self.as_life_file(head) {
            return Ok(found);
        }
        let mut warnings =
            Vec::from_iter(self.sizes.as_ref().and_then(|sizes| sizes.warning(self.form == Form::Picture)));
        let is_comment = match self.form {
            Form::Table => hashes::in_table(lines, &mut warnings),
            Form::Picture => hashes::in_picture(lines, &mut warnings),
        };
        let mut rows: Vec<usize> = self.lines.clone().filter(|&i| !is_comment[i - self.lines.start]).collect();
        match self.form {
            _ if self.sizes.is_some() => {}
            Form::Table => decoration::trim_table(head, &mut rows, self.is_open_ended),
            Form::Picture => decoration::trim_picture(head, &mut rows, self.is_open_ended),
        }
        let (Some(&first), Some(&last)) = (rows.first(), rows.last()) else {
            return Err(lines[0].error(lines[0].text.trim(), "the input has comments, but no cells"));
        };
        let kind = match self.form {
            Form::Table => {
                refuse_index_column(head[..first].last())?;
                Kind::Table
            }
            Form::Picture => {
                let rows: Vec<Piece> = rows.iter().map(|&i| head[i]).collect();
                // Under sizes, the board starts with its first row, whatever stands above them.
                let above = if self.sizes.is_some() { &[] } else { &head[..first] };
                Kind::Picture(picture::Layout::of(above, &rows, &mut warnings)?)
            }
        };
        let mut found = Found::at(kind, head, first);
        let comments = lines.iter().zip(&is_comment).filter(|(_, is_comment)| **is_comment);
        found.span.comments.extend(comments.map(|(piece, _)| piece.line));
        found.span.comments.sort_unstable();
        if !self.is_open_ended {
            let comments_below = (last + 1..self.lines.end).take_while(|&i| is_comment[i - self.lines.start]);
            found.span.last = Some(head[comments_below.last().unwrap_or(last)].line);
        }
        Ok(Found { sizes: self.sizes, warnings, ..found })
    }

    /// Xlife's files have no header. `#P` places a picture, and `#A` or `#R` starts a list of cells.
    fn as_life_file(&self, head: &[Piece]) -> Option<Found> {
        let section = head[self.lines.start].section;
        let lines = || self.lines.clone().map(|i| head[i].text.trim());
        let first_row = self.lines.clone().find(|&i| !head[i].text.trim().starts_with(['#', '!']))?;
        let above = || head[..first_row].iter().filter(|piece| piece.section == section).map(|piece| piece.text.trim());
        if self.form == Form::Picture && above().chain(lines()).any(|text| line::block_corner(text).is_some()) {
            return Some(Found::at(Kind::Headed(Header::Life105), head, first_row));
        }
        let tag = above().next_back().filter(|text| matches!(*text, "#A" | "#R"))?;
        line::coordinates(head[first_row].text)?;
        let warning = format!("after Xlife's {tag} these lines are coordinates, and were not read as rows");
        Some(Found { warnings: vec![warning], ..Found::at(Kind::Headed(Header::Life106), head, first_row) })
    }
}

/// pandas leaves the name of its index column empty.
fn refuse_index_column(above: Option<&Piece>) -> Result<()> {
    match above.filter(|names| names.text.trim().starts_with([',', ';']) && line::fields(names.text).next().is_some()) {
        Some(names) => Err(names.error(
            names.text.trim(),
            "the first column has no name, so it seems to be an index; save the table without it",
        )),
        None => Ok(()),
    }
}
