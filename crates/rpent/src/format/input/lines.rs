//! Turns bytes into lines of text. Encodings and line endings go no further.

use std::io::Read;
use std::ops::Range;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::container::peek;
use crate::error::{Error, Result};
use crate::limits;

/// A line longer than this is handed out in pieces.
const PIECE: usize = 1 << 20;
/// How far back from the end of a piece a good place to cut is looked for.
const CUT_REACH: usize = 256;
/// Ends a file from DOS.
const CONTROL_Z: char = '\u{1a}';

/// Where a line, or a piece of a very long one, stands in the input.
#[derive(Clone, Copy)]
pub struct Position {
    pub line: u64,
    /// The characters of the line that come before the piece.
    pub before: u64,
    pub ends_line: bool,
}

/// Bytes that have been read. Checking them all at once spares a large file the cleaning of each line.
enum Buffer {
    Ascii(String),
    Other(Vec<u8>),
}

impl Buffer {
    fn of(bytes: Vec<u8>) -> Self {
        if !bytes.is_ascii() || memchr::memchr(CONTROL_Z as u8, &bytes).is_some() {
            return Self::Other(bytes);
        }
        String::from_utf8(bytes).map_or_else(|error| Self::Other(error.into_bytes()), Self::Ascii)
    }

    #[inline]
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Ascii(text) => text.as_bytes(),
            Self::Other(bytes) => bytes,
        }
    }

    fn take(&mut self) -> Vec<u8> {
        match self {
            Self::Ascii(text) => std::mem::take(text).into_bytes(),
            Self::Other(bytes) => std::mem::take(bytes),
        }
    }
}

pub struct Lines<'a> {
    input: Box<dyn Read + 'a>,
    buffer: Buffer,
    /// The part of `buffer` that has not been handed out.
    start: usize,
    at_end: bool,
    bytes_read: u64,
    pub most_bytes: u64,
    line: u64,
    before: u64,
    /// The piece that was last found, and its text if the buffer is not ASCII.
    piece: Range<usize>,
    cleaned: String,
}

impl<'a> Lines<'a> {
    pub fn new(input: impl Read + 'a) -> Result<Self> {
        // The decoder goes by the byte-order mark. UTF-16 without one shows by its zero bytes.
        let (start, input) = peek(input, 4)?;
        let unmarked = match start[..] {
            [1..=127, 0, 1..=255, 0] => Some(UTF_16LE),
            [0, 1..=127, 0, 1..=255] => Some(UTF_16BE),
            _ => None,
        };
        let decoded = DecodeReaderBytesBuilder::new().encoding(unmarked).utf8_passthru(true).build(input);
        Ok(Self {
            input: Box::new(decoded),
            buffer: Buffer::Other(Vec::new()),
            start: 0,
            at_end: false,
            bytes_read: 0,
            most_bytes: limits::TEXT_BYTES,
            line: 1,
            before: 0,
            piece: 0..0,
            cleaned: String::new(),
        })
    }

    /// The bytes that have been handed out.
    pub fn consumed(&self) -> u64 {
        self.bytes_read - (self.buffer.bytes().len() - self.start) as u64
    }

    /// The piece that [`advance`](Self::advance) last found, without its line ending.
    #[inline]
    pub fn text(&self) -> &str {
        match &self.buffer {
            Buffer::Ascii(text) => &text[self.piece.clone()],
            Buffer::Other(_) => &self.cleaned,
        }
    }

    /// Moves on to the next piece, if there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<Option<Position>> {
        let Some((len, ending)) = self.measure()? else { return Ok(None) };
        let position = Position { line: self.line, before: self.before, ends_line: ending.is_some() };
        self.piece = self.start..self.start + len;
        if let Buffer::Other(bytes) = &self.buffer {
            clean(&bytes[self.piece.clone()], &mut self.cleaned);
        }
        self.start += len + ending.unwrap_or(0);
        if position.ends_line {
            self.line += 1;
            self.before = 0;
        } else {
            self.before += len as u64;
        }
        Ok(Some(position))
    }

    /// The next piece's length, and that of its line ending.
    #[inline]
    fn measure(&mut self) -> Result<Option<(usize, Option<usize>)>> {
        loop {
            let rest = &self.buffer.bytes()[self.start..];
            match memchr::memchr2(b'\n', b'\r', rest) {
                Some(len) if self.at_end || len + 2 < rest.len() => {
                    let ending = match rest[len..] {
                        // This comes of converting a file twice.
                        [b'\r', b'\r', b'\n', ..] => 3,
                        [b'\r', b'\n', ..] => 2,
                        _ => 1,
                    };
                    return Ok(Some((len, Some(ending))));
                }
                None if self.at_end => {
                    return Ok((!rest.is_empty() || self.before > 0).then_some((rest.len(), Some(0))));
                }
                None if rest.len() >= PIECE => {
                    // Cut after a separator if one is near, so that numbers and characters stay whole.
                    let tail = || (rest.len() - CUT_REACH..rest.len()).rev();
                    let after_separator = tail().find(|&at| b" \t,;|".contains(&rest[at])).map(|at| at + 1);
                    let before_character = || tail().find(|&at| rest[at] & 0xc0 != 0x80);
                    return Ok(Some((after_separator.or_else(before_character).unwrap_or(rest.len()), None)));
                }
                _ => self.refill()?,
            }
        }
    }

    fn refill(&mut self) -> Result<()> {
        let mut bytes = self.buffer.take();
        bytes.drain(..std::mem::take(&mut self.start));
        let read = self.input.by_ref().take(PIECE as u64).read_to_end(&mut bytes)?;
        self.buffer = Buffer::of(bytes);
        self.at_end = read < PIECE;
        self.bytes_read += read as u64;
        if self.bytes_read > self.most_bytes || self.line > limits::INPUT_LINES {
            return Err(Error::too_large(format!(
                "an input in this format may have at most {} MiB of text, in {} lines",
                self.most_bytes >> 20,
                limits::INPUT_LINES
            )));
        }
        Ok(())
    }
}

/// Puts a line into `text` as it looks on a screen: any blank is a space, and nothing is invisible.
#[inline]
fn clean(bytes: &[u8], text: &mut String) {
    text.clear();
    let decoded = match str::from_utf8(bytes) {
        Ok(line) if line.is_ascii() => return text.push_str(line.trim_end_matches(CONTROL_Z)),
        Ok(line) => line.into(),
        // Old collections have names in Latin-1.
        Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0,
    };
    let is_visible = |c: &char| !matches!(c, '\u{feff}' | '\u{200b}' | '\u{ad}' | '\u{fe0e}' | '\u{fe0f}');
    text.extend(decoded.chars().filter(is_visible).map(|c| if c.is_whitespace() && c != '\t' { ' ' } else { c }));
}
