//! Finds the pattern in the head of an input. It decides about the whole, in this order:
//!
//! 1. A header wins wherever it stands, as does a line of RLE's runs.
//! 2. Else nested brackets hold a board.
//! 3. Else the cells are a block of rows, or an apgcode.
//! 4. Else whatever is nearest to a format goes to its reader, which can say what is wrong.
//!
//! Whatever is not chosen is `left_out`, which warns if it could be cells.

mod anchor;
mod array;
mod block;
mod decoration;
mod hashes;
mod numbers;
mod sizes;

pub use numbers::Numbers;
pub use sizes::Sizes;

use super::input::{Piece, Span};
use super::line::{self, Header, Script};
use super::{picture, pnm};
use crate::error::{Error, Result};
use crate::limits;

/// The lines that can hold the header of a PBM or PGM picture, comments apart.
const PNM_HEADER_LINES: usize = 4;

/// What a pattern is written as, and whatever else its reader must know.
pub enum Kind {
    Headed(Header),
    Runs,
    Pnm,
    Apgcode,
    /// The first bracket's byte offset in its line, and whether the rows have no brackets round them.
    Array {
        offset: usize,
        bare_rows: bool,
    },
    Table,
    Picture(picture::Layout),
}

pub struct Found {
    pub kind: Kind,
    pub span: Span,
    pub sizes: Option<Sizes>,
    pub warnings: Vec<String>,
}

impl Found {
    /// A pattern that starts at `head[first]`, with the comments above it in its section.
    fn at(kind: Kind, head: &[Piece], first: usize) -> Self {
        let section = head[first].section.number;
        let is_rle = matches!(kind, Kind::Headed(Header::Rle) | Kind::Runs);
        let mut script = Script::default();
        let mut is_comment = |text: &str| match kind {
            // Only the picture's other rows can tell whether a line of marks is a comment.
            Kind::Picture(_) => line::is_comment(text),
            // Its own comments come after its magic number.
            Kind::Pnm => false,
            _ => text.starts_with(['#', '!']) || (is_rle && script.takes(text)),
        };
        let above = head[..first].iter().filter(|piece| piece.section.number == section);
        let comments = above.filter(|piece| is_comment(piece.text.trim())).map(|piece| piece.line).collect();
        let span = Span { first: head[first].line, last: None, section, comments };
        Self { kind, span, sizes: None, warnings: Vec::new() }
    }
}

/// `is_whole` says that the head is all of the input.
pub fn recognise(head: &[Piece], is_whole: bool) -> Result<Found> {
    if let Some(found) = by_header(head)?.or_else(|| array::find(head)) {
        return Ok(found);
    }
    let block = block::find(head, is_whole);
    // A bare apgcode is the pattern unless rows come first. Any other is more likely a caption.
    let is_code = |piece: &Piece| match line::apgcode(piece.text.trim()) {
        Some(found) if !line::is_comment(piece.text.trim()) => match &block {
            Some(block) if !block.is_doubtful => found.code == piece.text.trim() && piece.line < block.first_line(head),
            _ => true,
        },
        _ => false,
    };
    if let Some(first) = head.iter().position(is_code) {
        return Ok(Found::at(Kind::Apgcode, head, first));
    }
    if block.as_ref().is_none_or(|block| block.is_doubtful) {
        if let Some(error) = head.iter().find_map(rle_in_the_middle) {
            return Err(error);
        }
        if let Some(found) = nearest_format(head) {
            return Ok(found);
        }
    }
    block.ok_or_else(|| nothing_found(head, is_whole))?.found(head)
}

/// The same, where a table may have other numbers than 0 and 1.
pub fn recognise_with_numbers(head: &[Piece], is_whole: bool, numbers: Numbers) -> Result<Found> {
    match recognise(head, is_whole) {
        Ok(found) if !matches!(found.kind, Kind::Table | Kind::Picture(_)) => Ok(found),
        usual => numbers::find(head, is_whole, numbers).or_else(|| row_of_states(head, numbers)).map_or(usual, Ok),
    }
}

/// Runs such as `BA3C!`, which under a rule with two states would be a word.
fn row_of_states(head: &[Piece], numbers: Numbers) -> Option<Found> {
    let is_tag = |byte| matches!(byte, b'0'..=b'9' | b'.' | b'A'..=b'X' | b'p'..=b'y');
    let first = head.iter().position(|piece| !line::is_comment(piece.text.trim()))?;
    let runs = head[first].text.trim().strip_suffix('!')?;
    (numbers != Numbers::Markers && runs.bytes().all(is_tag)).then(|| Found::at(Kind::Runs, head, first))
}

fn by_header(head: &[Piece]) -> Result<Option<Found>> {
    // The head ends at the first line that settles the format.
    let Some(last) = head.len().checked_sub(1) else { return Ok(None) };
    if let Some(header) = line::header(head[last].text.trim()) {
        return Ok(Some(Found::at(Kind::Headed(header), head, last)));
    }
    if line::is_runs(head[last].text.trim()) {
        // Runs without the header that stands just above them would lose their rule.
        if let Some(error) = head[..last].last().and_then(rle_in_the_middle) {
            return Err(error);
        }
        let is_part = |above: usize| {
            let text = head[above].text.trim();
            (line::may_be_runs(text) && !text.contains('!')) || line::value_of("x", text).is_some()
        };
        let first = (0..last).rev().take_while(|&above| is_part(above)).last().unwrap_or(last);
        return Ok(Some(Found::at(Kind::Runs, head, first)));
    }
    let starts_pnm = |&first: &usize| {
        let lines = head[first..].iter().map(|piece| piece.text.trim()).filter(|text| !text.starts_with('#'));
        head[first].text.trim().starts_with('P')
            && pnm::is_header(lines.take(PNM_HEADER_LINES).collect::<Vec<_>>().join("\n").as_bytes())
    };
    Ok((0..head.len()).find(starts_pnm).map(|first| Found::at(Kind::Pnm, head, first)))
}

fn rle_in_the_middle(piece: &Piece) -> Option<Error> {
    let text = piece.text.trim();
    let start = line::rle_within(text).filter(|_| !line::is_comment(text) && !Script::default().takes(text))?;
    Some(piece.error(start, "RLE starts in the middle of this line; remove the text in front of it"))
}

fn nearest_format(head: &[Piece]) -> Option<Found> {
    head.iter().enumerate().find_map(|(first, piece)| {
        let text = piece.text.trim();
        // `[quote]` is a forum's markup, but `[true]` and `[0, 1]` are attempts at a board.
        let is_tag = |rest: &str| rest.starts_with(|c: char| c == '/' || (c.is_alphabetic() && !"tfnTF".contains(c)));
        let array = match text.strip_prefix(['[', '{']) {
            Some(rest) if !is_tag(rest) => Some(text),
            _ => text.find("[[").map(|at| &text[at..]),
        };
        let is_script = text.starts_with("[[ ") && Script::default().takes(text);
        let kind = match array {
            _ if line::is_comment(text) || is_script => return None,
            Some(array) => Kind::Array { offset: piece.offset_of(array), bare_rows: false },
            None if line::may_be_runs(text) || line::value_of("x", text).is_some() => Kind::Runs,
            None => return None,
        };
        Some(Found::at(kind, head, first))
    })
}

fn nothing_found(head: &[Piece], is_whole: bool) -> Error {
    let limit = format!(
        "cells must start within the first {} MiB and {} lines",
        limits::COMMENT_BYTES >> 20,
        limits::HEAD_LINES
    );
    let not_a_pattern = "this is not a pattern or a board in any known format";
    match (head.iter().find(|piece| !piece.text.trim().starts_with(['#', '!'])), is_whole) {
        (Some(prose), true) => prose.error(prose.text.trim(), not_a_pattern),
        (Some(prose), false) => prose.error(prose.text.trim(), format!("{not_a_pattern}; {limit}")),
        (None, false) => Error::too_large(format!("the input has only comments or blank lines so far; {limit}")),
        (None, true) if head.is_empty() => Error::invalid("the input is empty"),
        (None, true) => Error::invalid("the input has comments, but no cells"),
    }
}
