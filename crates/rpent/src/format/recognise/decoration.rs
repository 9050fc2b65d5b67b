//! Takes off the top and the bottom of a block the lines that only decorate it.
//!
//! `rows` are the block's lines in `head`. One that is open-ended has no bottom there.

use std::ops::RangeInclusive;

use crate::format::input::Piece;
use crate::format::line;
use crate::format::marks::Alphabet;

const SHORTEST_BANNER: usize = 3;

/// A spreadsheet saves the empty rows round a table as `,,,`.
pub fn trim_table(head: &[Piece], rows: &mut Vec<usize>, is_open_ended: bool) {
    let is_empty = |i: usize| line::fields(head[i].text).next().is_none();
    // In a table that has no zeros, an empty cell may be a dead one.
    let has_zeros = rows.iter().flat_map(|&i| line::fields(head[i].text)).any(|it| line::cell(it) == Some(false));
    if let Some(core) = core(rows, is_empty).filter(|_| has_zeros) {
        trim(rows, core, is_open_ended, is_empty);
    }
}

/// Rules such as `-----` and banners such as `*****` are one mark over and over.
pub fn trim_picture(head: &[Piece], rows: &mut Vec<usize>, is_open_ended: bool) {
    let text = |i: usize| head[i].text.trim();
    let len = |i: usize| text(i).chars().count();
    let is_one_mark = |i: usize| Alphabet::of([text(i)]).len() == 1 && line::picture_width(text(i)).is_some();
    let Some(core) = core(rows, is_one_mark) else { return };
    let sure_rows = &rows[core.clone()];
    let alphabet = Alphabet::of(sure_rows.iter().map(|&i| text(i)));
    let width = sure_rows.iter().map(|&i| len(i)).max().unwrap_or(0);
    let is_rectangle = sure_rows.len() > 1 && sure_rows.iter().all(|&i| len(i) == width);

    let top = rows[0];
    let is_plaintext = (0..top).any(|i| text(i).starts_with('!'));
    let has_title = top > 0 && head[top].blanks_above == 0 && !text(top - 1).starts_with(['#', '!']);
    // This one may be in the picture's own marks.
    let is_underlined = has_title && is_rectangle && len(top) > width && !text(top).contains(char::is_alphabetic);
    let is_foreign = |i: usize| !text(i).contains(|mark| alphabet.has(mark));
    // Some pictures do use a second live mark, so a line of one must also look like a banner.
    let could_be_row = |i: usize| {
        let is_banner = text(i).starts_with('#') || (len(i) >= SHORTEST_BANNER && len(i) != width && !is_plaintext);
        Alphabet::of([text(i)]).has_live_mark() && !is_banner
    };
    trim(rows, core, is_open_ended, |i| (i == top && is_underlined) || (is_foreign(i) && !could_be_row(i)));
}

/// The places in `rows` from the first that is not plain to the last.
fn core(rows: &[usize], is_plain: impl Fn(usize) -> bool) -> Option<RangeInclusive<usize>> {
    Some(rows.iter().position(|&i| !is_plain(i))?..=rows.iter().rposition(|&i| !is_plain(i))?)
}

/// Cuts at the decoration nearest to the core on each side.
fn trim(
    rows: &mut Vec<usize>,
    core: RangeInclusive<usize>,
    is_open_ended: bool,
    is_decoration: impl Fn(usize) -> bool,
) {
    let above = (0..*core.start()).rev().find(|&at| is_decoration(rows[at]));
    let below = (core.end() + 1..rows.len()).find(|&at| !is_open_ended && is_decoration(rows[at]));
    rows.truncate(below.unwrap_or(rows.len()));
    rows.drain(..above.map_or(0, |at| at + 1));
}
