//! Finds the line that is most surely a row of cells.

use super::sizes::Sizes;
use crate::format::input::Piece;
use crate::format::line;
use crate::format::marks::Alphabet;

/// How sure it is that a line is a row of cells, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Mostly cells, but with a slip.
    Flawed,
    /// One mark over and over, which may be a rule under a title.
    Plain,
    Mixed,
    /// Another row is directly below, or sizes are above.
    Supported,
}

/// The first of the surest rows. One in a block of code comes before any outside.
pub fn surest_row(head: &[Piece]) -> Option<(usize, Certainty)> {
    let has_code = head.iter().any(|piece| piece.section.is_code);
    let mut best = None;
    for (index, piece) in head.iter().enumerate() {
        let Some(certainty) = certainty(&head[index..]) else { continue };
        let rank = (piece.section.is_code && certainty > Certainty::Flawed, certainty);
        if best.is_none_or(|(_, best_rank)| rank > best_rank) {
            best = Some((index, rank));
        }
        if rank == (has_code, Certainty::Supported) {
            break;
        }
    }
    best.map(|(index, (_, certainty))| (index, certainty))
}

fn certainty(lines: &[Piece]) -> Option<Certainty> {
    let text = lines[0].text.trim();
    let below = lines.get(1).filter(|below| below.blanks_above == 0).map_or("", |below| below.text.trim());
    if line::is_comment(text) {
        return None;
    }
    if Sizes::at_start_of(lines).is_some() {
        return Some(Certainty::Supported);
    }
    if let Some(width) = line::table_width(text) {
        return Some(match line::table_width(below) {
            Some(_) => Certainty::Supported,
            None if width > 1 => Certainty::Mixed,
            None => Certainty::Plain,
        });
    }
    if line::picture_width(text).is_none() {
        let is_flawed = line::is_mostly_marks(text) || line::is_mostly_numbers(text);
        return is_flawed.then_some(Certainty::Flawed);
    }
    let is_drawn_below = !below.is_empty() && line::picture_width(below).is_some();
    let is_mixed = Alphabet::of([text]).len() > 1;
    Some(match text.starts_with('#') {
        // Between two comments or above one, it is only part of a banner.
        true if below.starts_with('#') && line::is_comment(below) && !is_mixed => return None,
        true if line::is_drawn_in_dots(text) || text.contains('0') => Certainty::Mixed,
        false if is_drawn_below && Alphabet::of([text, below]).len() > 1 => Certainty::Supported,
        false if is_mixed => Certainty::Mixed,
        _ => Certainty::Plain,
    })
}
