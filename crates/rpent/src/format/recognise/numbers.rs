//! Finds a table that has markers or states in it, which would otherwise pass for a picture, for sizes or for labels.

use super::{Found, Kind, Sizes};
use crate::format::input::Piece;
use crate::format::line;

/// What the numbers other than 0 and 1 are.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    /// Those that an in-place step leaves in an answer.
    Markers,
    /// Those of a rule with this many.
    States(u16),
}

/// The first rows of whole numbers, if they are a board in which some are neither 0 nor 1.
pub fn find(head: &[Piece], is_whole: bool, numbers: Numbers) -> Option<Found> {
    let width = |row: Option<&Piece>| width(row, numbers);
    let start = head.iter().position(|piece| width(Some(piece)).is_some())?;
    let end = (start..head.len()).find(|&i| width(head.get(i)).is_none()).unwrap_or(head.len());
    // Numbers above a picture are its sizes or its title.
    if head[end..].iter().any(|piece| line::picture_width(piece.text.trim()).is_some()) {
        return None;
    }
    let agrees = |sizes: &Sizes| {
        let first = start + sizes.lines;
        width(head.get(first)).and_then(|width| sizes.height_for(width)) == Some((end - first) as u64)
    };
    // A row of states that could be sizes is still a row, if it is as long as the others.
    let is_even = |rows: &[Piece]| rows.iter().all(|row| width(Some(row)) == width(rows.first()));
    let may_have_sizes = numbers == Numbers::Markers || !is_even(&head[start..end]);
    let sizes = Sizes::above_rows(&head[start..end], width).filter(|sizes| may_have_sizes && agrees(sizes));
    let first = start + sizes.as_ref().map_or(0, |sizes| sizes.lines);
    let rows = &head[first..end];
    let is_plain = |text: &str| line::table_width(text).is_some() || text.bytes().all(|mark| b".01".contains(&mark));
    let has_markers = !rows.iter().all(|row| is_plain(row.text.trim()));
    (is_even(rows) && has_markers).then(|| {
        let mut found = Found { sizes, ..Found::at(Kind::Table, head, first) };
        found.span.last = (is_whole || end < head.len()).then(|| head[end - 1].line);
        found
    })
}

/// The cells in a row of whole numbers. Digits with nothing between them are a cell each, unless a state may need two.
fn width(row: Option<&Piece>, numbers: Numbers) -> Option<u64> {
    let text = row?.text.trim();
    let may_be_packed = !matches!(numbers, Numbers::States(states) if !line::can_be_packed(states));
    if may_be_packed && line::is_packed_with_numbers(text) {
        return Some(text.len() as u64);
    }
    // A row of states with a slip in it is still a row, so that its reader names the slip.
    let has_slip = || numbers != Numbers::Markers && !line::is_table_comment(text) && line::is_mostly_numbers(text);
    let is_row = line::fields(text).all(|field| line::marker(field).is_some()) || has_slip();
    Some(line::fields(text).count() as u64).filter(|&width| is_row && width > 0)
}
