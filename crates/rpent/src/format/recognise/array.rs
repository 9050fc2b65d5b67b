//! Finds a board in nested brackets, whatever stands round it.

use super::{Found, Kind};
use crate::format::input::Piece;
use crate::format::line;
use crate::format::tokens::{self, Token, Tokenizer};

/// Labels that suggest a list of places, and not of rows.
const COORDINATE_LABELS: [&str; 5] = ["live", "coord", "point", "position", "cells"];

/// A longer line without a bracket is not searched, which keeps a large table quick to tell.
const LONGEST_LABEL: usize = 80;

/// An opening bracket.
#[derive(Clone, Copy)]
struct Bracket {
    /// Its line in the head, and its byte offset there.
    index: usize,
    offset: usize,
    closer: u8,
    follows_word: bool,
}

/// Where a board may start.
#[derive(Clone, Copy)]
struct Start {
    bracket: Bracket,
    bare_rows: bool,
    /// Its rows are pairs, and it is labelled or bracketed as a list of coordinates would be.
    may_be_coordinates: bool,
}

/// Looks for two opening brackets and then a value, with at most a row's constructor between them.
#[derive(Default)]
struct ArraySearch {
    /// The brackets that were opened one right after another, the innermost last.
    nest: Vec<Bracket>,
    after_word: bool,
    /// The last word that said so spoke of an output, and not of an input.
    in_output: bool,
    /// That output's board has gone by, so the next label starts afresh.
    is_output_over: bool,
    has_coordinate_label: bool,
    /// No token of this line has been taken yet.
    at_line_start: bool,
}

/// The first board that has cells and is not labelled as an output, or else the first.
pub fn find(head: &[Piece]) -> Option<Found> {
    let mut search = ArraySearch::default();
    let mut tokenizer = Tokenizer::default();
    let mut fallback = None;
    for (index, piece) in head.iter().enumerate() {
        let mut rest = piece.text;
        let is_idle = search.nest.is_empty() && rest.len() > LONGEST_LABEL && !rest.contains(['[', '{', '(']);
        if is_idle || line::is_comment(rest.trim()) {
            continue;
        }
        tokenizer.start_line();
        search.at_line_start = true;
        while let Some((token, text)) = tokenizer.next(&mut rest) {
            match search.take(head, index, token, text, rest) {
                Some(start) if search.in_output || token == Token::Close(b']') => {
                    search.is_output_over = true;
                    fallback.get_or_insert(start);
                }
                Some(start) => return Some(found(head, start)),
                None => {}
            }
        }
    }
    fallback.map(|start| found(head, start))
}

fn found(head: &[Piece], start: Start) -> Found {
    let kind = Kind::Array { offset: start.bracket.offset, bare_rows: start.bare_rows };
    let mut found = Found::at(kind, head, start.bracket.index);
    if start.may_be_coordinates {
        found.warnings.push("these pairs were read as the rows of a board, and not as coordinates".into());
    }
    found
}

impl ArraySearch {
    /// Takes a token of `head[index]`, and the `rest` of that line.
    fn take(&mut self, head: &[Piece], index: usize, token: Token, text: &str, rest: &str) -> Option<Start> {
        let follows_word = std::mem::replace(&mut self.after_word, token == Token::Word);
        let starts_line = std::mem::take(&mut self.at_line_start);
        let start = match token {
            Token::Open(closer) => {
                let bracket = Bracket { index, offset: head[index].offset_of(text), closer, follows_word };
                self.nest.push(bracket);
                let has_row_below = || head.get(index + 1).is_some_and(|below| is_row(below.text));
                if !(starts_line && is_row(head[index].text) && has_row_below()) {
                    return None;
                }
                self.board(rest).or(Some(Start { bracket, bare_rows: true, may_be_coordinates: false }))
            }
            Token::Word if !follows_word && is_value(text) => self.board(rest).filter(|_| self.is_row_start(rest)),
            Token::Close(b']') if !follows_word => self.board("").filter(|start| start.bracket.closer == b']'),
            Token::Word => {
                self.read_label(text);
                // The brackets stay open, since a row may follow.
                if tokens::is_constructor(text) {
                    return None;
                }
                None
            }
            Token::Close(_) | Token::Comma => None,
        };
        self.nest.clear();
        start
    }

    /// The board that has the innermost bracket as its first row, of which `rest` is still to come.
    fn board(&self, rest: &str) -> Option<Start> {
        let (&row, around) = self.nest.split_last()?;
        let &board = around.last()?;
        // In `array([0, 1])` the round brackets make a call.
        if board.closer == b')' && board.follows_word && row.closer != b')' {
            return None;
        }
        // An array of boards is given whole to the reader, which refuses it.
        let squares = around.iter().rev().take_while(|bracket| bracket.closer == b']');
        let bracket = squares.last().copied().unwrap_or(board);
        let next: Vec<Token> = tokens::of_line(rest).take(4).map(|(token, _)| token).collect();
        let is_pair = matches!(
            next[..],
            [Token::Comma, Token::Word, Token::Close(_), ..]
                | [Token::Word, Token::Comma, Token::Word, Token::Close(_)]
        );
        let may_be_coordinates = is_pair && (self.has_coordinate_label || (row.closer == b')' && board.closer != b')'));
        Some(Start { bracket, bare_rows: false, may_be_coordinates })
    }

    /// Programs are full of `f(x[0])` and `((1))`, so such a row must show a second cell.
    fn is_row_start(&self, rest: &str) -> bool {
        let is_plain = self.nest.last().is_some_and(|row| !row.follows_word && row.closer != b')');
        is_plain
            || tokens::of_line(rest).find(|(token, _)| *token != Token::Comma).is_some_and(|(_, word)| is_value(word))
    }

    fn read_label(&mut self, word: &str) {
        if !word.contains(char::is_alphabetic) || is_value(word) {
            return;
        }
        if std::mem::take(&mut self.is_output_over) {
            self.in_output = false;
        }
        let word = word.to_ascii_lowercase();
        if ["output", "expected"].iter().any(|label| word.contains(label)) {
            self.in_output = true;
        } else if word.contains("input") {
            self.in_output = false;
        }
        self.has_coordinate_label = COORDINATE_LABELS.iter().any(|label| word.contains(label));
    }
}

fn is_value(word: &str) -> bool {
    line::number(line::unquoted(word)).is_some()
}

/// Whether a line is one pair of brackets with a value in them, as a loop that prints rows makes it.
fn is_row(text: &str) -> bool {
    let mut tokens = tokens::of_line(text);
    if !matches!(tokens.next(), Some((Token::Open(_), _))) {
        return false;
    }
    let mut has_value = false;
    loop {
        match tokens.next() {
            Some((Token::Word, word)) => has_value = has_value || is_value(word),
            Some((Token::Comma, _)) => {}
            Some((Token::Close(_), _)) => {
                return has_value && tokens.all(|(token, word)| token != Token::Word || word == ";");
            }
            Some((Token::Open(_), _)) | None => return false,
        }
    }
}
