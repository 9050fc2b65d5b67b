//! A board as lines of 0 and 1, with any usual separator or none.

use std::io::Write;

use super::draft::Draft;
use super::rows::{RowBuilder, Spelling, write_rows};
use super::text::Text;
use crate::error::{Error, Result, quoted};
use crate::geometry::Bounds;
use crate::pattern::Pattern;
use crate::quadtree::Tree;

const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];

fn unquoted(field: &str) -> &str {
    field.trim().trim_matches(['"', '\'']).trim()
}

fn number(field: &str) -> Option<f64> {
    match field {
        _ if field.eq_ignore_ascii_case("true") => Some(1.0),
        _ if field.eq_ignore_ascii_case("false") => Some(0.0),
        _ => field.replace(',', ".").parse().ok(),
    }
}

/// Whether a line is mostly numbers. One with a slip in it is then an error, and not a title.
pub fn is_row(line: &str) -> bool {
    let fields =
        || line.split(SEPARATORS).flat_map(str::split_whitespace).map(unquoted).filter(|field| !field.is_empty());
    let numbers = fields().filter(|field| number(field).is_some()).count();
    fields().next().is_none()
        || 2 * numbers > fields().count()
        || (fields().next().is_some_and(|first| matches!(first, "0" | "1") || first.starts_with('#'))
            && 2 * numbers == fields().count())
}

pub fn read(text: &mut Text, draft: &mut Draft) -> Result<Tree> {
    let mut rows = RowBuilder::new(draft.memory_limit);
    let (mut in_comment, mut gap, mut commas_are_decimal) = (false, false, false);
    while let Some(piece) = text.next()? {
        let line = piece.text.trim_start_matches(' ').trim_end();
        if piece.starts_line() {
            // A spreadsheet writes its errors as `#N/A` and the like, and those are cells.
            let is_error = line
                .strip_prefix('#')
                .is_some_and(|rest| rest.starts_with(char::is_uppercase) && !rest.contains(' ') && is_row(line));
            in_comment = line.trim_start().starts_with(['#', '!']) && !is_error;
            commas_are_decimal = line.contains([';', '\t']) && !line.contains(",\t") && !line.starts_with('\t');
            if !in_comment && (piece.text.starts_with('\t') || (piece.ends_line && piece.text.ends_with('\t'))) {
                draft.warn("tabs at the start or end of a line were ignored, and not taken for empty cells");
            }
            if in_comment {
                draft.labelled_comment(&line.trim_start()[1..]);
            } else if line.is_empty() && piece.ends_line {
                gap = rows.y > 0;
                continue;
            } else if std::mem::take(&mut gap) {
                draft.warn("blank lines between rows were skipped");
            }
        }
        if in_comment {
            continue;
        }
        if piece.ends_line && line.ends_with([',', ';']) {
            draft.warn("a separator at the end of a row was ignored, and not taken for an empty cell");
        }
        let line = line.trim().trim_matches('|');
        let line = line.strip_suffix([',', ';']).unwrap_or(line);
        let separator = if commas_are_decimal {
            &SEPARATORS[1..]
        } else if line.contains(',') {
            &SEPARATORS[..1]
        } else {
            &SEPARATORS[..]
        };
        let packed = line.len() > 1 && line.bytes().all(|digit| matches!(digit, b'0' | b'1'));
        let cell_error = |rows: &RowBuilder, field: &str, fault: String| {
            Error::at_cell(rows.y as usize, rows.x as usize, fault).at(piece.place_of(field))
        };
        if packed {
            line.bytes().try_for_each(|digit| rows.push(digit == b'1'))?;
        } else if !line.is_empty() || piece.starts_line() {
            for field in line.split(separator) {
                if let "0" | "1" = field {
                    rows.push(field == "1")?;
                    continue;
                }
                if unquoted(field).is_empty() {
                    return Err(cell_error(
                        &rows,
                        field,
                        "this cell is empty; fill empty cells with 0, and leave out any index column".into(),
                    ));
                }
                for field in field.split_whitespace().map(unquoted) {
                    // `01` would be two cells on a line of its own, so it is not taken for one here.
                    let is_padded = field.len() > 1 && field.bytes().all(|digit| digit.is_ascii_digit());
                    match number(field).filter(|&value| (value == 0.0 || value == 1.0) && !is_padded) {
                        Some(value) => rows.push(value == 1.0)?,
                        None => return Err(cell_error(&rows, field, not_a_cell(field))),
                    }
                }
            }
        }
        if piece.ends_line {
            rows.end_board_row().map_err(|error| error.at(piece.place_of(line)))?;
        }
    }
    draft.set_board(rows.width.unwrap_or(0), rows.y as u64)?;
    rows.finish()
}

fn not_a_cell(field: &str) -> String {
    let hint = match field.parse::<i64>() {
        Ok(_) => "; a row or column of labels must be removed, and a list of coordinates needs a '#Life 1.06' line",
        Err(_) => "",
    };
    format!("a cell is 0 or 1, not {}{hint}", quoted(field))
}

pub fn write(pattern: &Pattern, region: &Bounds, out: &mut dyn Write) -> Result<()> {
    // An empty file is an error to read, so a board without cells is written as one dead cell.
    let region = Bounds {
        width: region.width.clone().max(1u8.into()),
        height: region.height.clone().max(1u8.into()),
        ..region.clone()
    };
    write_rows(&pattern.tree, &region, &Spelling { dead: b'0', alive: b'1', comma: true, between: b"\n" }, out)?;
    Ok(writeln!(out)?)
}
