//! Plaintext, and any other picture typed in dots and marks.

use std::io::Write;

use super::draft::Draft;
use super::input::{Piece, Text};
use super::line;
use super::marks::{self, Alphabet, Meaning};
use super::rows::{RowBuilder, RowStyle, write_labels, write_rows};
use crate::error::Result;
use crate::geometry::{Bounds, Rect};
use crate::pattern::Pattern;
use crate::quadtree::Tree;

/// Marks that terminal programs print twice for each cell, to make it square.
const BLOCKS: [char; 4] = ['█', '▓', '▒', '░'];

/// How a picture uses marks and blanks, as its rows in the head of the input show.
pub struct Layout {
    alphabet: Alphabet,
    /// Dead cells are drawn, so blanks only set cells apart. Otherwise a blank is a dead cell.
    has_dots: bool,
    /// Every two marks have a blank between them.
    is_spaced: bool,
    indent: usize,
    /// The blank lines above the first row that are rows themselves.
    empty_rows_above: u64,
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

impl Layout {
    /// `above` is the lines before the first of `rows`, of which there is at least one.
    pub fn of(above: &[Piece], rows: &[Piece], warnings: &mut Vec<String>) -> Result<Self> {
        let first = &rows[0];
        let alphabet = Alphabet::of(rows.iter().map(|row| row.text));
        // A stray character is reported where it stands, when the rows are read.
        if rows.iter().all(|row| line::picture_width(row.text).is_some()) {
            warnings.extend(alphabet.check().map_err(|error| error.at(first.place_of(first.text.trim())))?);
        }
        // After a `!` comment an empty line is a row, as in Golly; before anything, it is not.
        let opens_plaintext = |piece: &Piece| piece.section == first.section && piece.text.trim().starts_with('!');
        let opening = above.iter().position(opens_plaintext);
        let blanks_after = |at: usize| above[at + 1..].iter().chain([first]).map(|piece| piece.blanks_above).sum();
        let layout = Self {
            has_dots: alphabet.has_dead_mark(),
            alphabet,
            is_spaced: rows.iter().flat_map(|row| row.text.split_whitespace()).all(|cell| cell.chars().count() == 1),
            indent: rows.iter().map(|row| indent(row.text)).min().unwrap_or(0),
            empty_rows_above: opening.map_or(0, blanks_after),
        };
        warnings.extend(layout.doubt_about_columns(rows).map(String::from));
        warnings.extend(layout.doubt_about_gaps(rows, opening.is_some()).map(String::from));
        Ok(layout)
    }

    fn doubt_about_columns(&self, rows: &[Piece]) -> Option<&'static str> {
        let is_doubled = |row: &Piece| {
            let marks: Vec<char> = row.text[self.indent..].trim_end().chars().collect();
            marks.chunks(2).all(|pair| pair.len() == 2 && pair[0] == pair[1])
        };
        if BLOCKS.iter().any(|&block| self.alphabet.has(block)) && rows.iter().all(is_doubled) {
            return Some("every mark is drawn twice, and was read as two cells; draw it once if it is one cell");
        }
        let uses_columns = |parity: usize| {
            rows.iter().any(|row| row.text.chars().skip(parity).step_by(2).any(|mark| !mark.is_whitespace()))
        };
        let has_gaps = rows.iter().any(|row| row.text.trim().contains(' '));
        (!self.has_dots && has_gaps && !(uses_columns(0) && uses_columns(1))).then_some(
            "every second column is blank, and was read as dead cells; draw dead cells as '.' if it is only spacing",
        )
    }

    /// In a plaintext file whose rows are ragged, an empty line is the usual way to write an empty row.
    fn doubt_about_gaps(&self, rows: &[Piece], is_plaintext: bool) -> Option<&'static str> {
        let width = |row: &Piece| row.text.trim().chars().count();
        let is_rectangle = self.has_dots && rows.iter().all(|row| width(row) == width(&rows[0]));
        let gaps = rows.windows(2).filter(|pair| pair[1].line > pair[0].line + 1).count();
        let has_blank_line = rows[1..].iter().any(|row| row.blanks_above > 0);
        if has_blank_line && gaps == rows.len() - 1 && gaps > 1 {
            Some("there is an empty line after every row; each blank line was read as a row of dead cells")
        } else if (gaps > 0 && is_rectangle) || (has_blank_line && !is_plaintext) {
            Some(
                "blank lines or comments part the rows, which were read as one picture, with each empty line as a \
                 row; if these are several generations or frames, keep only one",
            )
        } else {
            None
        }
    }
}

pub fn read(text: &mut Text, layout: &Layout, draft: &mut Draft) -> Result<Tree> {
    let mut rows = RowBuilder::new(draft.memory_limit);
    rows.y = layout.empty_rows_above as i64;
    let mut frame = Rect::default();
    let mut in_comment = false;
    while let Some(piece) = text.next()? {
        let mut cells = if piece.ends_line { piece.text.trim_end() } else { piece.text };
        if piece.starts_line {
            if piece.line > draft.first_line {
                rows.y += piece.blanks_above as i64;
            }
            in_comment = piece.is_comment || line::is_comment(cells.trim_start());
            if in_comment {
                draft.marked_comment(&piece);
            } else if layout.has_dots && indent(cells) != layout.indent {
                return Err(
                    piece.error(cells, "this row is indented unlike another, so its blanks may or may not be cells")
                );
            }
            cells = &cells[layout.indent.min(indent(cells))..];
        }
        if in_comment {
            continue;
        }
        push_marks(cells, &piece, layout, &mut rows)?;
        if piece.ends_line {
            frame = Rect::new(0, 0, rows.x.max(frame.width), rows.y as u64 + 1);
            rows.end_row()?;
        }
    }
    draft.set_frame(frame);
    rows.finish()
}

fn push_marks(cells: &str, piece: &Piece, layout: &Layout, rows: &mut RowBuilder) -> Result<()> {
    cells.char_indices().try_for_each(|(at, mark)| match mark {
        '.' | 'O' => rows.push(mark == 'O'),
        ' ' | '\t' if layout.has_dots && layout.is_spaced => Ok(()),
        ' ' if !layout.has_dots => rows.push(false),
        ' ' | '\t' => Err(piece.error(&cells[at..], "this blank may or may not be a cell; draw dead cells as '.'")),
        // Past the head, a new mark that could mean either is too late to be weighed.
        _ if marks::meaning(mark).is_some_and(|it| it != Meaning::Either || layout.alphabet.has(mark)) => {
            rows.push(!layout.alphabet.is_dead(mark))
        }
        _ => {
            Err(piece
                .error(&cells[at..], format!("'{mark}' is not a cell; draw dead cells as '.' and live ones as 'O'")))
        }
    })
}

/// `with_sizes` puts the rows and columns above the picture, which makes it a board.
pub fn write(pattern: &Pattern, region: &Bounds, with_sizes: bool, out: &mut dyn Write) -> Result<()> {
    write_labels(pattern, "!", out)?;
    if with_sizes {
        writeln!(out, "{} {}", region.height, region.width)?;
    }
    let style = RowStyle { dead: b'.', alive: b'O', between_cells: None, between_rows: b"\n" };
    write_rows(&pattern.cells.live, region, &style, out)?;
    Ok(writeln!(out)?)
}
