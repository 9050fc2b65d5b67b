//! A board as an array of rows. It is read as any language writes one, and written as JSON.

use std::io::Write;

use num_traits::Zero;

use super::draft::Draft;
use super::input::{Piece, Text};
use super::line;
use super::rows::{RowBuilder, RowStyle, write_numbers};
use super::tokens::{self, Token, Tokenizer};
use crate::error::{Error, Place, Result, quoted};
use crate::geometry::Bounds;
use crate::pattern::Pattern;
use crate::quadtree::Trees;

/// Reads from the bracket at `offset` in the first line. `bare_rows` have no brackets round them
/// all, and end at the first line that is not one.
pub fn read(text: &mut Text, offset: usize, bare_rows: bool, draft: &mut Draft) -> Result<Trees> {
    let mut board = Board::new(RowBuilder::of_numbers(draft), bare_rows);
    let mut tokenizer = Tokenizer::default();
    let mut label = String::new();
    let mut last_line = draft.first_line;
    while let Some(piece) = text.next()? {
        if piece.is_comment {
            draft.left_out.note_comment(piece.line, piece.text.trim());
            continue;
        }
        let mut rest = piece.text;
        if piece.starts_line {
            tokenizer.start_line();
            if piece.line == draft.first_line {
                label = rest[..offset].trim().to_owned();
                rest = &rest[offset..];
                draft.left_out.note(piece.line, &label, false);
            } else if board.ends_before(&piece) {
                draft.left_out.note(piece.line, rest, false);
                break;
            }
        }
        last_line = piece.line;
        while !board.is_closed {
            if board.row_closer.is_some() && !tokenizer.is_in_comment() {
                board.needs_item |= board.rows.push_plain_cells(&mut rest)?;
            }
            let Some((token, word)) = tokenizer.next(&mut rest) else { break };
            board.take(token, word).map_err(|error| error.at(piece.place_of(word)))?;
        }
        if board.is_closed {
            let rest = rest.trim();
            let is_another_label = rest.contains(['[', '{', '(', ':']);
            if label.is_empty() && rest.starts_with(char::is_alphanumeric) && !is_another_label {
                return Err(piece.error(rest, "text follows the board; remove it, or put it on a line of its own"));
            }
            if board.rows.y == 0 && rest.starts_with('[') {
                return Err(
                    piece.error(rest, "a board is an array of rows, or a picture without brackets round each cell")
                );
            }
            if is_operand(&label, rest) {
                draft.warn(
                    "the code round the board would change it, but is not run; only the board as written was read",
                );
            }
            draft.left_out.note(piece.line, rest, false);
            break;
        }
    }
    if !board.is_closed && !board.is_between_bare_rows() {
        let place = Place { line: last_line, column: 1, excerpt: String::new(), offset: 0 };
        return Err(
            Error::invalid("the input ends before the board's closing bracket, so it seems cut short").at(place)
        );
    }
    let width = board.rows.width.unwrap_or(0);
    let height = board.rows.y as u64;
    if let Some([rows, columns]) = declared_size(&label).filter(|&declared| declared != [height, width]) {
        draft.warn(format!(
            "the array is declared with {rows} rows of {columns} cells, but only the {height} rows of {width} that are \
             written were read"
        ));
    }
    board.rows.finish_board(draft)
}

/// The sizes in `int board[4][6] =`. C fills such an array up with zeros.
fn declared_size(label: &str) -> Option<[u64; 2]> {
    let (_, sides) = label.trim_end_matches([' ', '=']).strip_suffix(']')?.split_once('[')?;
    let (rows, columns) = sides.split_once("][")?;
    Some([rows.trim().parse().ok()?, columns.trim().parse().ok()?])
}

/// Whether the text before and after a board does something to it, as in `[[0, 1]] * 3` and `np.pad(…, 2)`.
fn is_operand(before: &str, after: &str) -> bool {
    const KEEPING: [&str; 3] = [".astype", ".copy", ".tolist"];
    const CHANGING: [&str; 8] = ["pad(", "tile(", "flip", "roll(", "rot90(", "transpose(", "~", "1 - "];
    let after = after.trim_start_matches([')', ' ']);
    let is_method = after.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_alphabetic));
    let is_arithmetic = after.starts_with(['*', '+']) && !after.starts_with("**");
    is_arithmetic
        || (is_method && !KEEPING.iter().any(|name| after.starts_with(name)))
        || CHANGING.iter().any(|call| before.contains(call))
}

struct Board {
    rows: RowBuilder,
    bare_rows: bool,
    /// The brackets that will close the board and the row, once those are open.
    board_closer: Option<u8>,
    row_closer: Option<u8>,
    is_closed: bool,
    /// A comma here would leave an empty place before it.
    needs_item: bool,
    /// A word such as `vec!`, which a row must follow.
    constructor: Option<String>,
}

impl Board {
    fn new(rows: RowBuilder, bare_rows: bool) -> Self {
        Self {
            rows,
            bare_rows,
            board_closer: None,
            row_closer: None,
            is_closed: false,
            needs_item: true,
            constructor: None,
        }
    }

    fn is_between_bare_rows(&self) -> bool {
        self.bare_rows && self.row_closer.is_none()
    }

    fn ends_before(&self, piece: &Piece) -> bool {
        let is_row_or_comment = tokens::of_line(piece.text).next().is_none_or(|(token, _)| token != Token::Word);
        self.is_between_bare_rows() && (piece.blanks_above > 0 || !is_row_or_comment)
    }

    #[inline]
    fn take(&mut self, token: Token, word: &str) -> Result<()> {
        match self.row_closer {
            Some(closer) => self.take_in_row(token, word, closer)?,
            None => self.take_between_rows(token, word)?,
        }
        self.needs_item = matches!(token, Token::Open(_) | Token::Comma);
        Ok(())
    }

    #[inline]
    fn take_in_row(&mut self, token: Token, word: &str, closer: u8) -> Result<()> {
        let fault = match token {
            Token::Word => match line::cell(word) {
                Some(alive) => return self.rows.push(alive),
                None if self.rows.push_other_number(word)? => return Ok(()),
                None => elided(word).unwrap_or_else(|| {
                    let hint =
                        if word.parse::<u8>().is_ok() { "; for more states, give a rule that has them" } else { "" };
                    format!("a cell is {}, not {}{hint}", self.rows.cells_allowed(), quoted(word))
                }),
            },
            Token::Comma if !self.needs_item => return Ok(()),
            Token::Comma => "this cell is missing; a cell is 0 or 1".into(),
            Token::Close(found) if found == closer => {
                self.row_closer = None;
                return self.rows.end_board_row();
            }
            Token::Close(_) => mismatched(word, closer),
            Token::Open(_) => "a cell is 0 or 1, not an array or an object; give one board at a time".into(),
        };
        Err(Error::at_cell(self.rows.y as usize, self.rows.x as usize, fault))
    }

    fn take_between_rows(&mut self, token: Token, word: &str) -> Result<()> {
        let row = self.rows.y;
        let not_a_row = |word: &str| {
            let fault = elided(word).unwrap_or_else(|| {
                format!("a board is an array of rows such as [[0,1],[1,0]], and a row is not {}", quoted(word))
            });
            Err(Error::invalid(format!("row {row}: {fault}")))
        };
        match (token, self.constructor.take()) {
            (Token::Open(closer), _) if self.board_closer.is_none() && !self.bare_rows => {
                self.board_closer = Some(closer)
            }
            (Token::Open(closer), _) => self.row_closer = Some(closer),
            (Token::Word, _) if self.bare_rows && word == ";" => {}
            (Token::Word, _) if tokens::is_constructor(word) && line::cell(word).is_none() && !self.bare_rows => {
                self.constructor = Some(word.to_owned())
            }
            (Token::Word, _) => return not_a_row(word),
            (_, Some(constructor)) => return not_a_row(&constructor),
            (Token::Comma, None) if self.needs_item => return not_a_row(""),
            (Token::Comma, None) => {}
            (Token::Close(found), None) => match self.board_closer {
                Some(closer) if closer == found => self.is_closed = true,
                Some(closer) => return Err(Error::invalid(mismatched(word, closer))),
                None => {
                    return Err(Error::invalid("this bracket closes a board whose start is missing or is not cells"));
                }
            },
        }
        Ok(())
    }
}

fn mismatched(found: &str, closer: u8) -> String {
    format!("expected '{}' to close the bracket, not '{found}'", char::from(closer))
}

fn elided(word: &str) -> Option<String> {
    (word == "...").then(|| "'...' stands for cells that were not printed; save the array with numpy.save".into())
}

pub fn write(pattern: &Pattern, region: &Bounds, out: &mut dyn Write) -> Result<()> {
    if region.height.is_zero() {
        return Ok(writeln!(out, "[]")?);
    }
    write!(out, "[[")?;
    let style = RowStyle { dead: b'0', alive: b'1', between_cells: Some(b','), between_rows: b"],[" };
    write_numbers(&pattern.cells, region, &style, out)?;
    Ok(writeln!(out, "]]")?)
}
