//! Run-length encoded cells, as RLE and MCell files hold them.

use std::io::Write;

use super::draft::Draft;
use super::input::Piece;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, bit_range, ones};
use crate::limits;
use crate::quadtree::{Builder, LEAF_SIDE, Tree};

/// The cells that a word takes before it is handed on. It is all ones, so that one test bounds two numbers.
const LONGEST_PLAIN: u64 = 63;

/// What a byte does to the count and the cells, as numbers, so that reading it takes no branch.
#[derive(Clone, Copy)]
struct Effect {
    count_factor: u8,
    digit: u8,
    /// All ones for a tag, which uses up the count.
    run_mask: u8,
    is_live: bool,
}

static EFFECTS: [Effect; 256] = {
    const NONE: Effect = Effect { count_factor: 0, digit: 0, run_mask: 0, is_live: false };
    let mut effects = [NONE; 256];
    effects[b'b' as usize] = Effect { run_mask: u8::MAX, ..NONE };
    effects[b'o' as usize] = Effect { run_mask: u8::MAX, is_live: true, ..NONE };
    let mut digit = 0;
    while digit < 10 {
        effects[(b'0' + digit) as usize] = Effect { count_factor: 10, digit, ..NONE };
        digit += 1;
    }
    effects
};

/// Reads runs into a builder, from its origin.
pub struct Decoder {
    pub builder: Builder,
    /// The letter that stands for states 25 to 48 in front of a capital.
    first_prefix: u8,
    /// Cells not yet given to the builder: `used` of them, from column `x`.
    word: u64,
    used: u64,
    x: i64,
    y: i64,
    /// The count so far. `zero` is set while it is nothing but zeros.
    count: u64,
    zero: bool,
    /// A letter that is a cell, unless a capital follows.
    prefix: Option<u8>,
    /// The closing `!` has been read.
    pub closed: bool,
}

impl Decoder {
    pub fn new(builder: Builder, first_prefix: u8) -> Self {
        Self { builder, first_prefix, word: 0, used: 0, x: 0, y: 0, count: 0, zero: false, prefix: None, closed: false }
    }

    /// The column and row of the next cell.
    pub fn position(&self) -> (u64, u64) {
        (self.x as u64 + self.used, self.y as u64)
    }

    /// Reads `data`, which is a slice of `piece`, and returns what follows the closing `!`.
    pub fn feed<'a>(&mut self, data: &'a str, piece: &Piece, draft: &mut Draft) -> Result<&'a str> {
        let mut at = 0;
        let mut has_seen_dots = false;
        while at < data.len() && !self.closed {
            if !self.zero && self.prefix.is_none() && self.count <= LONGEST_PLAIN {
                at += self.plain_runs(&data.as_bytes()[at..]);
            }
            if let Some(tag) = data[at..].chars().next() {
                if tag == '.' && !has_seen_dots && data[at..].starts_with("...") {
                    has_seen_dots = true;
                    if data.contains(['b', 'o']) {
                        draft.warn("'...' was read as three dead cells, but may mean that the pattern is cut short");
                    }
                }
                self.any_character(tag, draft).map_err(|error| error.at(piece.place_of(&data[at..])))?;
                at += tag.len_utf8();
            }
        }
        Ok(&data[at..])
    }

    /// Reads digits, `b` and `o` for as long as they fit the word, and returns how many. In a soup
    /// nothing about the next byte can be predicted, so the only branch is the one that leaves.
    #[inline]
    fn plain_runs(&mut self, bytes: &[u8]) -> usize {
        let mut word = self.word;
        let mut used = self.used;
        let mut count = self.count;
        let mut taken = 0;
        for &byte in bytes {
            let effect = EFFECTS[usize::from(byte)];
            let run = count.max(1) & u64::from(effect.run_mask);
            let next_count = count * u64::from(effect.count_factor) + u64::from(effect.digit);
            // With no run and no count, the byte is a leading zero or an unknown tag.
            if ((used + run) | next_count > LONGEST_PLAIN) | (run | next_count == 0) {
                break;
            }
            let live = u64::from(effect.is_live);
            word |= ((live << run) - live) << used;
            used += run;
            count = next_count;
            taken += 1;
        }
        self.word = word;
        self.used = used;
        self.count = count;
        taken
    }

    fn any_character(&mut self, tag: char, draft: &mut Draft) -> Result<()> {
        if tag.is_ascii_whitespace() {
            return Ok(());
        }
        if let Some(prefix) = self.prefix.take() {
            if let 'A'..='X' = tag {
                let state = 24 * u64::from(prefix - self.first_prefix + 1) + u64::from(tag as u8 - b'A') + 1;
                return self.run(draft.is_alive(state)?);
            }
            self.run(true)?;
        }
        match tag {
            '0'..='9' => {
                let count = self.count.checked_mul(10).and_then(|count| count.checked_add(u64::from(tag as u8 - b'0')));
                self.count = count.filter(|&count| count <= limits::COORDINATE as u64).ok_or_else(too_long)?;
                self.zero = self.count == 0;
            }
            'b' | '.' => self.run(false)?,
            'o' => self.run(true)?,
            'A'..='X' => self.run(draft.is_alive(u64::from(tag as u8 - b'A') + 1)?)?,
            '$' => {
                self.flush()?;
                self.x = 0;
                self.y = Self::moved(self.y, self.take_count()?)?;
            }
            // A stray count before the end occurs in real files.
            '!' => {
                self.closed = true;
                self.count = 0;
                self.zero = false;
            }
            'z' | '*' => {
                draft.warn(format!("'{tag}' is not an RLE tag, and was read as a live cell"));
                self.run(true)?;
            }
            _ if (self.first_prefix..self.first_prefix + 10).any(|letter| char::from(letter) == tag) => {
                self.prefix = Some(tag as u8)
            }
            _ => {
                return Err(Error::invalid(format!(
                    "'{tag}' is not an RLE tag; expected a count, 'b', 'o', '$' or '!'"
                )));
            }
        }
        Ok(())
    }

    fn take_count(&mut self) -> Result<u64> {
        if self.zero {
            Err(Error::invalid("a run cannot have a count of 0"))
        } else {
            Ok(std::mem::take(&mut self.count).max(1))
        }
    }

    fn moved(from: i64, by: u64) -> Result<i64> {
        from.checked_add_unsigned(by).filter(|&to| to <= limits::COORDINATE).ok_or_else(too_long)
    }

    fn run(&mut self, alive: bool) -> Result<()> {
        let len = self.take_count()?;
        if self.used + len > 63 {
            self.flush()?;
        }
        if len <= 63 {
            self.word |= if alive { bit_range(0..len as i64) << self.used } else { 0 };
            self.used += len;
        } else {
            let end = Self::moved(self.x, len)?;
            if alive {
                self.builder.add_run(self.x, self.y, len)?;
            }
            self.x = end;
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.builder.add_word(self.x, self.y, std::mem::take(&mut self.word))?;
        self.x = Self::moved(self.x, std::mem::take(&mut self.used))?;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Tree> {
        if self.prefix.is_some() {
            self.run(true)?;
        }
        if self.count > 0 || self.zero {
            return Err(Error::invalid("the input ends with a count and no tag, so it seems to be cut short"));
        }
        self.flush()?;
        self.builder.finish()
    }
}

fn too_long() -> Error {
    Error::too_large("runs may reach at most 2^61 cells from the pattern's corner")
}

/// Writes the cells within `bounds` as runs, and the closing `!`.
pub fn encode(tree: &Tree, bounds: &Bounds, out: &mut dyn Write) -> Result<()> {
    let mut lines = LineWrapper { out, buffer: vec![0; LineWrapper::BATCH + 256], len: 0, line_start: 0 };
    let mut row_reached = 0;
    tree.bands(bounds, &mut |top, leaves| {
        for row in 0..LEAF_SIDE {
            // The column where the last run ended, where the last word ended, and the state there.
            let mut run_start = 0;
            let mut word_end = 0;
            let mut alive = false;
            for &(x, leaf) in leaves.iter().filter(|(_, leaf)| leaf.row(row) != 0) {
                let y = top + row as i64;
                if y > row_reached {
                    lines.item(y - std::mem::replace(&mut row_reached, y), b'$')?;
                }
                if alive && x != word_end {
                    lines.item(word_end - std::mem::replace(&mut run_start, word_end), b'o')?;
                    alive = false;
                }
                let cells = leaf.row(row);
                for boundary in ones(u64::from(cells ^ (cells << 1 | u32::from(alive)))).map(|bit| x + i64::from(bit)) {
                    if boundary > 0 {
                        lines.item(boundary - run_start, if alive { b'o' } else { b'b' })?;
                    }
                    run_start = boundary;
                    alive = !alive;
                }
                word_end = x + LEAF_SIDE as i64;
            }
            if alive {
                lines.item(word_end - run_start, b'o')?;
            }
        }
        Ok(())
    })?;
    lines.item(1, b'!')?;
    lines.end_line(lines.len)?;
    Ok(lines.out.write_all(&lines.buffer[..lines.len])?)
}

/// Lays items out in lines of at most 70 characters, as Golly does.
struct LineWrapper<'a> {
    out: &'a mut dyn Write,
    buffer: Vec<u8>,
    len: usize,
    line_start: usize,
}

impl LineWrapper<'_> {
    const BATCH: usize = 1 << 16;

    #[inline(always)]
    fn item(&mut self, count: i64, tag: u8) -> Result<()> {
        let start = self.len;
        if count < 10 {
            self.buffer[start] = b'0' + count as u8;
            self.len += usize::from(count > 1);
        } else {
            let mut digits = itoa::Buffer::new();
            let digits = digits.format(count).as_bytes();
            self.len += digits.len();
            self.buffer[start..self.len].copy_from_slice(digits);
        }
        self.buffer[self.len] = tag;
        self.len += 1;
        if self.len - self.line_start > 70 { self.end_line(start) } else { Ok(()) }
    }

    /// Puts a line ending at `at`, in front of whatever is there.
    fn end_line(&mut self, at: usize) -> Result<()> {
        self.buffer.copy_within(at..at + 24, at + 1);
        self.buffer[at] = b'\n';
        self.len += 1;
        self.line_start = at + 1;
        if at > Self::BATCH {
            self.out.write_all(&self.buffer[..self.line_start])?;
            self.buffer.copy_within(self.line_start..self.len, 0);
            self.len -= self.line_start;
            self.line_start = 0;
        }
        Ok(())
    }
}
