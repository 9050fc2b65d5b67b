//! The lines of an input: first its head, to find the pattern in, and then the pattern's own.

use std::io::Read;
use std::ops::Range;

use super::lines::Lines;
use super::markup::{Markup, Section};
use crate::error::{Error, Place, Result, printable};
use crate::format::line;
use crate::limits;

/// The characters that an error shows on each side of its place.
const EXCERPT: usize = 40;

/// A line without its markup, or part of a very long one. A blank line is never a piece.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub line: u64,
    /// The characters of the line that come before `text`.
    pub before: u64,
    pub starts_line: bool,
    pub ends_line: bool,
    /// The blank lines directly above it.
    pub blanks_above: u64,
    pub section: Section,
    /// Its [`Span`] lists it as a comment.
    pub is_comment: bool,
}

impl Piece<'_> {
    /// The byte offset of `part`, which is a slice of this piece.
    pub fn offset_of(&self, part: &str) -> usize {
        offset_in(self.text, part)
    }

    /// The place of `part`, which is a slice of this piece.
    pub fn place_of(&self, part: &str) -> Place {
        let (head, tail) = self.text.split_at(self.text.floor_char_boundary(self.offset_of(part)));
        let shown = printable(&head[head.char_indices().nth_back(EXCERPT - 1).map_or(0, |(at, _)| at)..]);
        let excerpt = format!("{shown}{}", printable(&tail.chars().take(EXCERPT).collect::<String>()));
        Place { line: self.line, column: self.before + head.chars().count() as u64 + 1, excerpt, offset: shown.len() }
    }

    pub fn error(&self, part: &str, message: impl AsRef<str>) -> Error {
        Error::invalid(message).at(self.place_of(part))
    }
}

fn offset_in(whole: &str, part: &str) -> usize {
    (part.as_ptr() as usize).saturating_sub(whole.as_ptr() as usize)
}

/// The lines that make the pattern.
#[derive(Default)]
pub struct Span {
    pub first: u64,
    /// Without one, the pattern goes on until its reader stops or its section ends.
    pub last: Option<u64>,
    pub section: u32,
    /// The comments above the first line, and any below it that look like cells. They are in order.
    pub comments: Vec<u64>,
}

/// A piece whose text is kept elsewhere: in the head, or else where `Lines` put it.
#[derive(Clone)]
struct HeldPiece {
    piece: Piece<'static>,
    range: Range<usize>,
    in_head: bool,
}

pub struct Text<'a> {
    lines: Lines<'a>,
    markup: Markup,
    blanks: u64,
    head_text: String,
    head: Vec<HeldPiece>,
    /// The head is all of the input.
    pub is_all_in_head: bool,
    /// The pieces of the head that have been handed out again.
    replayed: usize,
    /// The first piece past the span, which was fetched to find that out.
    held: Option<HeldPiece>,
    span: Span,
}

impl<'a> Text<'a> {
    /// Reads the head, which ends early at a line that settles the format.
    pub fn open(input: impl Read + 'a) -> Result<Self> {
        let mut text = Self {
            lines: Lines::new(input)?,
            markup: Markup::default(),
            blanks: 0,
            head_text: String::new(),
            head: Vec::new(),
            is_all_in_head: false,
            replayed: 0,
            held: None,
            span: Span::default(),
        };
        let mut counted = 0;
        while counted < limits::HEAD_LINES && text.lines.consumed() <= limits::COMMENT_BYTES as u64 {
            let Some(stored) = text.read_piece()? else {
                text.is_all_in_head = true;
                break;
            };
            if stored.range.is_empty() && stored.piece.starts_line {
                continue;
            }
            let content = &text.lines.text()[stored.range];
            let range = text.head_text.len()..text.head_text.len() + content.len();
            text.head_text.push_str(content);
            text.head.push(HeldPiece { range, in_head: true, ..stored });
            if stored.piece.starts_line && line::settles_format(content.trim()) {
                break;
            }
            counted += usize::from(!line::is_comment(content.trim()));
        }
        Ok(text)
    }

    /// The first piece of each line in the head.
    pub fn head(&self) -> Vec<Piece<'_>> {
        self.head.iter().filter(|stored| stored.piece.starts_line).map(|stored| self.piece(stored)).collect()
    }

    /// Says which lines [`next`](Self::next) gives, and how much text there may be.
    pub fn select(&mut self, span: Span, most_bytes: u64) {
        self.span = span;
        self.lines.most_bytes = most_bytes;
    }

    /// Takes what follows as it stands, unless it is within markup already.
    pub fn ignore_markup(&mut self) {
        self.markup.ignore();
    }

    /// The pattern's next piece.
    #[inline]
    pub fn next(&mut self) -> Result<Option<Piece<'_>>> {
        while let Some(mut stored) = self.fetch()? {
            let Piece { line, section, .. } = stored.piece;
            let Span { first, last, comments, .. } = &self.span;
            if last.is_some_and(|last| line > last) || (line > *first && section.number != self.span.section) {
                self.held = Some(stored);
                break;
            }
            stored.piece.is_comment = stored.in_head && comments.binary_search(&line).is_ok();
            if line >= *first || stored.piece.is_comment {
                return Ok(Some(self.piece(&stored)));
            }
        }
        Ok(None)
    }

    /// The next piece, in the pattern or past it.
    pub fn next_of_any(&mut self) -> Result<Option<Piece<'_>>> {
        Ok(self.fetch()?.map(|stored| self.piece(&stored)))
    }

    // This, `fetch` and `read_piece` are always inlined, since passing a piece through memory costs more than
    // finding a short line.
    #[inline(always)]
    fn piece(&self, stored: &HeldPiece) -> Piece<'_> {
        let store = if stored.in_head { &self.head_text } else { self.lines.text() };
        Piece { text: &store[stored.range.clone()], ..stored.piece }
    }

    #[inline(always)]
    fn fetch(&mut self) -> Result<Option<HeldPiece>> {
        if self.held.is_some() {
            return Ok(self.held.take());
        }
        if let Some(stored) = self.head.get(self.replayed) {
            self.replayed += 1;
            return Ok(Some(stored.clone()));
        }
        loop {
            match self.read_piece()? {
                Some(blank) if blank.range.is_empty() && blank.piece.starts_line => {}
                found => return Ok(found),
            }
        }
    }

    /// The next piece of the input. A line that is blank, or only markup, has an empty range.
    #[inline(always)]
    fn read_piece(&mut self) -> Result<Option<HeldPiece>> {
        let Some(at) = self.lines.advance()? else { return Ok(None) };
        let whole = self.lines.text();
        let starts_line = at.before == 0;
        let (content, section) = self.markup.strip(whole, starts_line, at.ends_line);
        let start = offset_in(whole, content);
        let piece = Piece {
            text: "",
            line: at.line,
            before: at.before + start as u64,
            starts_line,
            ends_line: at.ends_line,
            blanks_above: std::mem::take(&mut self.blanks),
            section,
            is_comment: false,
        };
        let mut range = start..start + content.len();
        if starts_line && at.ends_line && content.trim_ascii_start().is_empty() {
            self.blanks = piece.blanks_above + 1;
            range = 0..0;
        }
        Ok(Some(HeldPiece { piece, range, in_head: false }))
    }
}
