//! Keeps account of the text that is not part of the pattern, so that no cells are dropped in silence.

use super::line;
use super::marks::Alphabet;
use super::tokens::{self, Token};
use crate::error::quoted;
use crate::limits;
use crate::rule::Rule;

/// The first line of each sort that was left out.
#[derive(Default)]
pub struct LeftOut {
    pattern: Option<u64>,
    row: Option<u64>,
    /// A line of a program that sets a cell.
    assignment: Option<u64>,
    position: Option<u64>,
    title: Option<u64>,
    titles: u64,
    rule: Option<(u64, String)>,
    bytes: usize,
}

impl LeftOut {
    /// Takes a line or part of one. If it `may_be_title`, it brings a warning even if it looks like prose.
    pub fn note(&mut self, number: u64, text: &str, may_be_title: bool) {
        let text = text.trim();
        self.bytes = self.bytes.saturating_add(text.len());
        if text.is_empty() || self.is_full() {
            return;
        }
        if line::header(text).is_none() && line::is_comment(text) {
            return self.note_comment(number, text);
        }
        if line::starts_a_pattern(text) || line::rle_within(text).is_some() || has_bracketed_cells(text) {
            self.pattern.get_or_insert(number);
        } else if could_be_row(text) || (may_be_title && text.split([' ', '"', '\'', ':', '=']).any(is_row_in_prose)) {
            self.row.get_or_insert(number);
        } else if assigns_a_cell(text) {
            self.assignment.get_or_insert(number);
        } else if let Some(rule) = rule_in(text) {
            self.note_rule(number, rule);
        } else if may_be_title {
            self.title.get_or_insert(number);
            self.titles += 1;
        }
    }

    /// So much has been left out that the rest is not looked at.
    pub fn is_full(&self) -> bool {
        self.bytes > limits::COMMENT_BYTES
    }

    /// Takes a line that was read as a comment, but may be a row, or may name a rule that is not obeyed.
    pub fn note_comment(&mut self, number: u64, comment: &str) {
        if comment.starts_with('#') && line::is_drawn_in_dots(comment) {
            self.row.get_or_insert(number);
        }
        if comment.starts_with("#CXRLE") {
            self.position.get_or_insert(number);
        }
        let comment = comment.trim_start_matches(['#', '!']).trim();
        let comment = comment.strip_prefix("C ").unwrap_or(comment);
        let rule = match line::after_prefix(comment, "rule") {
            Some(_) => rule_in(comment),
            None => comment
                .strip_prefix(['R', 'r'])
                .map(str::trim)
                .filter(|rule| rule.contains('/') && rule.parse::<Rule>().is_ok()),
        };
        rule.into_iter().for_each(|rule| self.note_rule(number, rule));
    }

    fn note_rule(&mut self, number: u64, rule: &str) {
        self.rule.get_or_insert_with(|| (number, rule.to_owned()));
    }

    /// `first` is the line where the pattern starts. `assumed` is its rule, if nobody gave one.
    pub fn warnings(self, first: u64, assumed: Option<&Rule>) -> Vec<String> {
        let is_full = self.is_full();
        let mut warnings = Vec::new();
        if let Some(second) = self.pattern {
            warnings.push(format!(
                "the input holds more than one pattern or board, such as an input and its output; \
                 only the one at line {first} was read, and not the second, at line {second}"
            ));
        }
        // The rows of a second pattern need no warning of their own.
        if let Some(number) = self.row.filter(|&row| self.pattern.is_none_or(|second| row < second)) {
            warnings.push(format!(
                "line {number} could be a row of cells, or start a second board, but was left out; \
                 only the cells from line {first} were read"
            ));
        }
        if let Some(number) = self.assignment {
            warnings.push(format!("line {number} sets cells, but code is not run; only the board as written was read"));
        }
        if let Some(number) = self.position {
            warnings.push(format!(
                "#CXRLE on line {number} is not at the top of an RLE, so its position and generation are ignored"
            ));
        }
        if let Some(number) = self.title {
            warnings.push(match self.titles {
                1 => format!("line {number} holds no cells, and was left out as a title or a caption"),
                count => format!(
                    "{count} lines hold no cells, and were left out as titles or captions; the first is line {number}"
                ),
            });
        }
        if let (Some((number, named)), Some(assumed)) = (self.rule, assumed)
            && named.parse::<Rule>().ok().as_ref() != Some(assumed)
        {
            warnings.push(format!(
                "the rule {} on line {number} is ignored, since it is not in an RLE header, and {assumed} is used; \
                 to apply it, put it in one or override the rule",
                quoted(&named)
            ));
        }
        if is_full {
            warnings.push(format!("over {} MiB of text round the pattern was left out", limits::COMMENT_BYTES >> 20));
        }
        warnings
    }
}

/// Whether two cells in a row stand beside a bracket, or one comes straight after two brackets.
fn has_bracketed_cells(text: &str) -> bool {
    let symbol = |(token, word): (Token, &str)| match token {
        Token::Open(_) => Some('['),
        Token::Close(_) => Some(']'),
        Token::Word => Some(if line::cell(word).is_some() { 'c' } else { '?' }),
        Token::Comma => None,
    };
    let outline: String = tokens::of_line(text).filter_map(symbol).collect();
    ["[cc", "cc]", "[[c"].iter().any(|shape| outline.contains(shape))
}

/// A line of dashes or dots under a title has no live cell to lose.
fn could_be_row(text: &str) -> bool {
    let is_drawn = line::picture_width(text).is_some() || line::is_mostly_marks(text);
    let is_closed_runs = line::may_be_runs(text) && text.ends_with('!');
    let alphabet = Alphabet::of([text]);
    let has_live_cell = text.chars().any(|mark| alphabet.has(mark) && !alphabet.is_dead(mark));
    (is_drawn && has_live_cell) || is_closed_runs || line::table_width(text).is_some()
}

/// The `010` in `Input: 010`.
fn is_row_in_prose(word: &str) -> bool {
    word.len() > 2 && (line::is_packed(word) || (line::is_drawn_in_dots(word) && could_be_row(word)))
}

/// As `board[1][2] = 1` does.
fn assigns_a_cell(text: &str) -> bool {
    let Some((place, value)) = text.split_once('=') else { return false };
    place.trim_end().ends_with(']')
        && value.split([' ', ';']).find(|word| !word.is_empty()).and_then(line::cell).is_some()
}

fn rule_in(text: &str) -> Option<&str> {
    let mut words = text.split([' ', '(', ')']).map(|word| word.trim_end_matches([',', '.', ':', ';']));
    line::named_rule(text).or_else(|| words.find(|word| line::is_spelled_as_rule(word)))
}
