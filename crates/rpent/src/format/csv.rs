//! A board as lines of numbers, with any usual separator or none.

use std::io::Write;

use super::draft::Draft;
use super::input::{Piece, Text};
use super::line::{self, SEPARATORS, unquoted};
use super::rows::{RowBuilder, RowStyle, write_numbers};
use crate::error::{Error, Result, quoted};
use crate::geometry::Bounds;
use crate::number::is_digits;
use crate::pattern::Pattern;
use crate::quadtree::Trees;

pub fn read(text: &mut Text, draft: &mut Draft) -> Result<Trees> {
    let mut rows = RowBuilder::of_numbers(draft);
    let may_be_packed = line::can_be_packed(draft.setting.rule.states());
    let mut in_comment = false;
    let mut separators = &SEPARATORS[..];
    while let Some(piece) = text.next()? {
        let line = piece.text.trim();
        if piece.starts_line {
            in_comment = line::is_table_comment(line);
            if in_comment {
                draft.marked_comment(&piece);
            } else if piece.blanks_above > 0 && rows.y > 0 {
                draft.warn("blank lines between rows were skipped; if they part several boards, keep only one");
            }
            separators = separators_of(line);
        }
        if in_comment {
            continue;
        }
        let cells = without_outer_separators(&piece, draft);
        if may_be_packed && line::is_packed(cells) {
            cells.bytes().try_for_each(|digit| rows.push(digit == b'1'))?;
        } else if may_be_packed && rows.takes_other_numbers() && line::is_packed_with_numbers(cells) {
            let field = |at: usize| if &cells[at..=at] == "." { "0" } else { &cells[at..=at] };
            (0..cells.len()).try_for_each(|at| push_field(field(at), &piece, &mut rows))?;
        } else if !cells.is_empty() || piece.starts_line {
            if piece.starts_line && cells.len() > 1 && !may_be_packed && is_digits(cells) {
                draft.warn("with more than 10 states, digits together are one cell; put commas between cells");
            }
            let mut rest = cells;
            if separators == [','] {
                rows.push_plain_cells(&mut rest)?;
            }
            rest.split(separators).try_for_each(|field| push_field(field, &piece, &mut rows))?;
        }
        if piece.ends_line {
            rows.end_board_row().map_err(|error| error.at(piece.place_of(cells)))?;
        }
    }
    rows.finish_board(draft)
}

/// Beside semicolons or tabs, a comma is a decimal point.
fn separators_of(row: &str) -> &'static [char] {
    let (comma, others) = SEPARATORS.split_at(1);
    if row.contains([';', '\t']) && !row.contains(",\t") {
        others
    } else if row.contains(',') {
        comma
    } else {
        &SEPARATORS
    }
}

/// A separator at either end of a row is usually a habit of the program that wrote it.
fn without_outer_separators<'a>(piece: &Piece<'a>, draft: &mut Draft) -> &'a str {
    if (piece.starts_line && piece.text.starts_with('\t')) || (piece.ends_line && piece.text.ends_with('\t')) {
        draft.warn("tabs at the start or end of a line were ignored, and not taken for empty cells");
    }
    let row = piece.text.trim().trim_matches('|');
    let Some(cells) = row.strip_suffix([',', ';']) else { return row };
    if piece.ends_line {
        draft.warn("a separator at the end of a row was ignored, and not taken for an empty cell");
    }
    cells
}

/// Takes what stands between two separators, which is several cells if blanks set them apart.
#[inline]
fn push_field(field: &str, piece: &Piece, rows: &mut RowBuilder) -> Result<()> {
    if let "0" | "1" = field {
        return rows.push(field == "1");
    }
    let error = |rows: &RowBuilder, field: &str, fault: &str| {
        Error::at_cell(rows.y as usize, rows.x as usize, fault).at(piece.place_of(field))
    };
    if unquoted(field).is_empty() {
        return Err(error(rows, field, "this cell is empty; fill empty cells with 0, and leave out any index column"));
    }
    field.split_whitespace().map(unquoted).try_for_each(|word| match line::cell(word) {
        Some(alive) => rows.push(alive),
        None if rows.push_other_number(word)? => Ok(()),
        None => Err(error(rows, word, &not_a_cell(word, &rows.cells_allowed()))),
    })
}

fn not_a_cell(field: &str, allowed: &str) -> String {
    let hint = match field.parse::<i64>() {
        Ok(_) => "; a row or column of labels must be removed, and a list of coordinates needs a '#Life 1.06' line",
        Err(_) => "",
    };
    format!("a cell is {allowed}, not {}{hint}", quoted(field))
}

pub fn write(pattern: &Pattern, region: &Bounds, out: &mut dyn Write) -> Result<()> {
    let style = RowStyle { dead: b'0', alive: b'1', between_cells: Some(b','), between_rows: b"\n" };
    write_numbers(&pattern.cells, region, &style, out)?;
    Ok(writeln!(out)?)
}
