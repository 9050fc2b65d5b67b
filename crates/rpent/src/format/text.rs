//! Turns the bytes of a file, however it was saved, into lines of text.

use std::io::{self, Cursor, Read};
use std::ops::Range;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::control::Control;
use crate::error::{Error, Place, Result, printable};
use crate::limits;

/// A line longer than this is handed out in pieces.
const PIECE: usize = 1 << 20;

/// A line without its ending, or part of a very long one.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub line: u64,
    /// The characters of the line that come before this piece.
    pub before: u64,
    pub ends_line: bool,
}

impl Piece<'_> {
    pub fn starts_line(&self) -> bool {
        self.before == 0
    }

    /// The place of the character at this byte offset.
    pub fn place(&self, offset: usize) -> Place {
        let (head, tail) = self.text.split_at(self.text.floor_char_boundary(offset));
        let shown = printable(&head[head.char_indices().nth_back(39).map_or(0, |(at, _)| at)..]);
        let excerpt = format!("{shown}{}", printable(&tail.chars().take(40).collect::<String>()));
        Place { line: self.line, column: self.before + head.chars().count() as u64 + 1, excerpt, offset: shown.len() }
    }

    /// The place of `part`, which is a slice of this piece.
    pub fn place_of(&self, part: &str) -> Place {
        self.place((part.as_ptr() as usize).saturating_sub(self.text.as_ptr() as usize))
    }

    pub fn error(&self, part: &str, message: impl AsRef<str>) -> Error {
        Error::invalid(message).at(self.place_of(part))
    }
}

/// A stream of lines. Gzip, UTF-16, Latin-1, byte-order marks and line endings go no further.
pub struct Text<'a, 'c> {
    input: Box<dyn Read + 'a>,
    control: Option<&'a mut Control<'c>>,
    buffer: Vec<u8>,
    /// The part of `buffer` that has not been handed out.
    start: usize,
    at_end: bool,
    total: u64,
    pub most_bytes: u64,
    line: u64,
    before: u64,
    cleaned: String,
    /// Lines that are not part of the pattern: all before this one, and the titles.
    pub first_line: u64,
    pub titles: Vec<u64>,
    /// The end of a code block has been met.
    closed: bool,
}

/// A line without the markup that a forum or a chat leaves on the same line as cells.
#[inline]
fn without_markup(buffer: &[u8], mut line: Range<usize>) -> Range<usize> {
    if !matches!(buffer[line.clone()], [b'`' | b'[' | b'C' | b'c', ..] | [.., b'`' | b']']) {
        return line;
    }
    let has_cells = |text: &[u8]| text.iter().any(|byte| b"$!=.*#_[,".contains(byte));
    for opener in ["```", "[code]", "Code: Select all"] {
        let split = buffer[line.clone()].split_at_checked(opener.len());
        if split.is_some_and(|(start, rest)| start.eq_ignore_ascii_case(opener.as_bytes()) && has_cells(rest)) {
            line.start += opener.len();
        }
    }
    for closer in ["```", "[/code]"] {
        if buffer[line.clone()].strip_suffix(closer.as_bytes()).is_some_and(|rest| !rest.trim_ascii().is_empty()) {
            line.end -= closer.len();
        }
    }
    line
}

fn peek<'a>(mut input: impl Read + 'a) -> io::Result<(Vec<u8>, impl Read + 'a)> {
    let mut start = Vec::new();
    input.by_ref().take(4).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(input)))
}

/// Tells a damaged gzip stream from a failing disk.
struct Gunzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput | io::ErrorKind::UnexpectedEof => {
                io::Error::other(Error::invalid(format!("the gzip stream is cut short or damaged ({error})")))
            }
            _ => error,
        })
    }
}

impl<'a, 'c> Text<'a, 'c> {
    pub fn open(input: impl Read + 'a, control: &'a mut Control<'c>) -> Result<Self> {
        let (start, input) = peek(input)?;
        let input: Box<dyn Read> = if start.starts_with(&[0x1f, 0x8b]) {
            Box::new(Gunzip(MultiGzDecoder::new(input)))
        } else {
            Box::new(input)
        };
        let (start, input) = peek(input)?;
        let encoding = match start[..] {
            [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] | [1..=255, 0, 0, 0] | [0, 0, 0, 1..=255] => {
                return Err(Error::unsupported("this is binary data or UTF-32; save the pattern as UTF-8 text"));
            }
            [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0] => Some(encoding_rs::UTF_16LE),
            [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255] => Some(encoding_rs::UTF_16BE),
            _ => None,
        };
        let mut text = Self::over(match encoding {
            Some(_) => Box::new(DecodeReaderBytesBuilder::new().encoding(encoding).build(input)),
            None => Box::new(input),
        });
        text.control = Some(control);
        text.refill(limits::COMMENT_BYTES)?;
        if text.buffer.starts_with("\u{feff}".as_bytes()) {
            text.start = 3;
        }
        Ok(text)
    }

    fn over(input: Box<dyn Read + 'a>) -> Self {
        let (buffer, cleaned, titles) = Default::default();
        let (start, total, before, first_line) = (0, 0, 0, 0);
        Self {
            input,
            control: None,
            buffer,
            start,
            at_end: false,
            total,
            most_bytes: limits::TEXT_BYTES,
            line: 1,
            before,
            cleaned,
            first_line,
            titles,
            closed: false,
        }
    }

    /// The first few megabytes, before any line has been taken.
    pub fn head(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// The lines of the [`head`](Self::head), to look ahead in.
    pub fn preview(&self) -> Text<'_, 'static> {
        Text { first_line: self.first_line, titles: self.titles.clone(), ..Text::over(Box::new(self.head())) }
    }

    fn refill(&mut self, bytes: usize) -> Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let read = self.input.by_ref().take(bytes as u64).read_to_end(&mut self.buffer)?;
        self.at_end = read < bytes;
        self.total += read as u64;
        if self.total > self.most_bytes || self.line > limits::INPUT_LINES {
            let (bytes, lines) = (self.most_bytes >> 20, limits::INPUT_LINES);
            return Err(Error::too_large(format!(
                "an input in this format may have at most {bytes} MiB of text, in {lines} lines"
            )));
        }
        self.control.as_mut().map_or(Ok(()), |control| control.poll())
    }

    /// The next piece's length, and that of its line ending.
    fn measure(&mut self) -> Result<Option<(usize, Option<usize>)>> {
        loop {
            let rest = &self.buffer[self.start..];
            match memchr::memchr2(b'\n', b'\r', rest) {
                // An ending may go on for two more bytes: CR CR LF comes of converting a file twice.
                Some(len) if self.at_end || len + 2 < rest.len() => {
                    let ending = if let [b'\r', b'\r', b'\n', ..] = rest[len..] {
                        3
                    } else {
                        1 + usize::from(rest[len..].starts_with(b"\r\n"))
                    };
                    return Ok(Some((len, Some(ending))));
                }
                None if self.at_end => {
                    return Ok((!rest.is_empty() || self.before > 0).then_some((rest.len(), Some(0))));
                }
                None if rest.len() >= PIECE => {
                    // Cut after a separator if one is near, so that numbers and characters stay whole.
                    let tail = || (rest.len() - 256..rest.len()).rev();
                    let after = tail()
                        .find(|&at| b" \t,;|".contains(&rest[at]))
                        .or_else(|| tail().find(|&at| rest[at].is_ascii()));
                    return Ok(Some((after.map_or(rest.len(), |at| at + 1), None)));
                }
                _ => self.refill(if self.total < PIECE as u64 { 1 << 16 } else { PIECE })?,
            }
        }
    }

    pub fn next(&mut self) -> Result<Option<Piece<'_>>> {
        let (range, line, before, ends_line) = loop {
            let Some((len, ending)) = self.measure()? else { return Ok(None) };
            let mut found = (self.start..self.start + len, self.line, self.before, ending.is_some());
            self.start += len + ending.unwrap_or(0);
            (self.line, self.before) =
                if ending.is_some() { (self.line + 1, 0) } else { (self.line, self.before + len as u64) };
            if found.1 < self.first_line || self.titles.contains(&found.1) {
                continue;
            }
            if found.2 == 0 {
                found.0 = without_markup(&self.buffer, found.0);
            }
            let content = self.buffer[found.0.clone()].trim_ascii_start();
            self.closed |=
                self.first_line > 0 && found.2 == 0 && (content.starts_with(b"```") || content.starts_with(b"[/code]"));
            if !self.closed {
                break found;
            }
        };
        let bytes = &self.buffer[range];
        let text = match str::from_utf8(bytes) {
            // Ctrl-Z ends files from DOS.
            Ok(text) if text.is_ascii() => text.trim_end_matches('\u{1a}'),
            decoded => {
                let latin1 = || encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0;
                let text = decoded.map_or_else(|_| latin1(), Into::into);
                let visible = text.chars().filter(|c| !matches!(c, '\u{feff}' | '\u{200b}' | '\u{ad}'));
                self.cleaned = visible.map(|c| if c.is_whitespace() && c != '\t' { ' ' } else { c }).collect();
                &self.cleaned
            }
        };
        Ok(Some(Piece { text, line, before, ends_line }))
    }
}
