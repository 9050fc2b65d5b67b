//! Finds a table that has markers in it, which would otherwise pass for a picture, for sizes or for labels.

use super::{Found, Kind, Sizes};
use crate::format::input::Piece;
use crate::format::line;
use crate::number::is_digits;

/// The first rows of whole numbers, if they are a board in which some are neither 0 nor 1.
pub fn find(head: &[Piece], is_whole: bool) -> Option<Found> {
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
    let sizes = Sizes::above_rows(&head[start..end], width).filter(agrees);
    let first = start + sizes.as_ref().map_or(0, |sizes| sizes.lines);
    let rows = &head[first..end];
    let is_board = rows.iter().all(|row| width(Some(row)) == width(rows.first()));
    let has_markers = rows.iter().any(|row| line::table_width(row.text.trim()).is_none());
    (is_board && has_markers).then(|| {
        let mut found = Found { sizes, ..Found::at(Kind::Table, head, first) };
        found.span.last = (is_whole || end < head.len()).then(|| head[end - 1].line);
        found
    })
}

/// The cells in a row of whole numbers. Digits with nothing between them are a cell each.
fn width(row: Option<&Piece>) -> Option<u64> {
    let text = row?.text.trim();
    if is_digits(text) {
        return Some(text.len() as u64);
    }
    let count = |width: u64, field: &str| line::marker(field).map(|_| width + 1);
    line::fields(text).try_fold(0, count).filter(|&width| width > 0)
}
