//! A board as a JSON array of rows.

use std::fmt;
use std::io::{self, BufReader, Read, Write};

use num_traits::Zero;
use serde::de::{self, DeserializeSeed, Deserializer, SeqAccess, Visitor};

use super::draft::Draft;
use super::rows::{RowBuilder, Spelling, write_rows};
use super::text::{Piece, Text};
use crate::error::{Error, Place, Result, quoted};
use crate::geometry::Bounds;
use crate::pattern::Pattern;
use crate::quadtree::Tree;

pub fn read(text: &mut Text, draft: &mut Draft) -> Result<Tree> {
    let mut board = Board { rows: RowBuilder::new(draft.memory_limit), fault: None };
    let mut source = Source { text, pending: Vec::new(), taken: 0, line: 1, before: 0, skipped: 0, started: false };
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(&mut source));
    let parsed = Element { board: &mut board, depth: 0 }.deserialize(&mut json).and_then(|()| json.end());
    drop(json);
    if let Err(error) = parsed {
        if error.is_io() {
            return Err(io::Error::from(error).into());
        }
        let message = error.to_string();
        let syntax = || {
            Error::invalid(format!(
                "this is not valid JSON, whose cells are 0, 1, false or true: {}",
                message.split(" at line ").next().unwrap_or_default()
            ))
        };
        return Err(board.fault.unwrap_or_else(syntax).at(source.place(error.line() as u64, error.column() as u64)));
    }
    draft.set_board(board.rows.width.unwrap_or(0), board.rows.y as u64)?;
    board.rows.finish()
}

/// The cleaned text as a stream again. A read never passes the end of a piece, so the piece that
/// the parser stopped in is still here to be quoted.
struct Source<'t, 'a, 'c> {
    text: &'t mut Text<'a, 'c>,
    pending: Vec<u8>,
    taken: usize,
    line: u64,
    before: u64,
    /// The line endings at the start of `pending`, which keep the parser's line numbers right.
    skipped: usize,
    /// The board has begun, so no more lines are comments.
    started: bool,
}

impl Source<'_, '_, '_> {
    fn place(&self, line: u64, column: u64) -> Place {
        let text = str::from_utf8(&self.pending[self.skipped..]).unwrap_or_default();
        match column.saturating_sub(1).checked_sub(self.before) {
            Some(offset) if line == self.line => {
                Piece { text, line, before: self.before, ends_line: true }.place(offset as usize)
            }
            _ => Place { line, column: column.max(1), excerpt: String::new(), offset: 0 },
        }
    }
}

impl Read for Source<'_, '_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.taken == self.pending.len() {
            let Some(piece) = self.text.next().map_err(io::Error::other)? else { return Ok(0) };
            let is_comment = !self.started && piece.text.trim_start().starts_with(['#', '!']);
            (self.skipped, self.taken) = ((piece.line - self.line) as usize, 0);
            (self.line, self.before) = (piece.line, piece.before);
            self.pending.clear();
            self.pending.resize(self.skipped, b'\n');
            if !is_comment {
                self.pending.extend(piece.text.as_bytes());
                self.started |= !piece.text.is_empty();
            }
        }
        let len = (&self.pending[self.taken..]).read(buffer)?;
        self.taken += len;
        Ok(len)
    }
}

struct Board {
    rows: RowBuilder,
    /// Serde's errors are only text, so ours waits here.
    fault: Option<Error>,
}

/// The board, a row or a cell, at depth 0, 1 or 2.
struct Element<'a> {
    board: &'a mut Board,
    depth: u8,
}

impl Element<'_> {
    fn check<E: de::Error>(self, result: Result<()>) -> std::result::Result<(), E> {
        result.map_err(|fault| {
            self.board.fault = Some(fault);
            E::custom("")
        })
    }

    fn refuse<E: de::Error>(self, found: impl fmt::Display) -> std::result::Result<(), E> {
        let (row, column) = (self.board.rows.y as usize, self.board.rows.x as usize);
        let fault = match self.depth {
            0 => Error::invalid(format!("a JSON board is an array of rows, such as [[0,1],[1,0]], not {found}")),
            1 => Error::invalid(format!("row {row}: a row is an array of cells, not {found}")),
            _ => Error::at_cell(row, column, format_args!("a cell is 0 or 1, not {found}")),
        };
        self.check(Err(fault))
    }

    #[inline]
    fn cell<E: de::Error>(self, value: f64, found: impl fmt::Display) -> std::result::Result<(), E> {
        if self.depth < 2 || (value != 0.0 && value != 1.0) {
            return self.refuse(found);
        }
        let pushed = self.board.rows.push(value == 1.0);
        self.check(pushed)
    }
}

impl<'de> DeserializeSeed<'de> for Element<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> std::result::Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Element<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<(), A::Error> {
        if self.depth == 2 {
            return self.refuse("an array");
        }
        while items.next_element_seed(Element { board: self.board, depth: self.depth + 1 })?.is_some() {}
        let ended = if self.depth == 1 { self.board.rows.end_board_row() } else { Ok(()) };
        self.check(ended)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> std::result::Result<(), E> {
        self.cell(value.into(), value)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> std::result::Result<(), E> {
        self.cell(value as f64, value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> std::result::Result<(), E> {
        self.cell(value as f64, value)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> std::result::Result<(), E> {
        self.cell(value, value)
    }

    fn visit_str<E: de::Error>(self, value: &str) -> std::result::Result<(), E> {
        self.refuse(format_args!("the string {}", quoted(value)))
    }

    fn visit_unit<E: de::Error>(self) -> std::result::Result<(), E> {
        self.refuse("null")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, _: A) -> std::result::Result<(), A::Error> {
        self.refuse("an object")
    }
}

pub fn write(pattern: &Pattern, region: &Bounds, out: &mut dyn Write) -> Result<()> {
    if region.height.is_zero() {
        return Ok(writeln!(out, "[]")?);
    }
    write!(out, "[[")?;
    write_rows(&pattern.tree, region, &Spelling { dead: b'0', alive: b'1', comma: true, between: b"],[" }, out)?;
    Ok(writeln!(out, "]]")?)
}
