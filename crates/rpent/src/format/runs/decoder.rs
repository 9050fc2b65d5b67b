//! Reads runs.

use super::CAPITALS;
use super::stretch::{LONGEST_PLAIN, Stretch};
use crate::error::{Error, Place, Result};
use crate::format::draft::Draft;
use crate::format::input::Piece;
use crate::limits;
use crate::quadtree::{Builder, Grain, Trees};

/// The letters that may stand in front of a capital, which are enough for 256 states.
const PREFIXES: u8 = 10;

/// Reads runs into a builder, from its origin.
pub struct Decoder {
    builder: Builder,
    /// Whether the rule may have states above 1.
    grain: Grain,
    /// The letter that stands for states 25 to 48 in front of a capital.
    first_prefix: u8,
    /// What the file's states stand for, if not for themselves.
    pub renumber: Option<fn(u64) -> u64>,
    /// Cells not yet given to the builder, from column `x`.
    stretch: Stretch,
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
    pub fn new(builder: Builder, grain: Grain, first_prefix: u8) -> Self {
        Self {
            stretch: Stretch::new(grain),
            builder,
            grain,
            first_prefix,
            renumber: None,
            x: 0,
            y: 0,
            count: 0,
            zero: false,
            prefix: None,
            closed: false,
        }
    }

    /// In MCell's files it stands for states 49 to 72, and in others for a dead cell.
    fn has_b_as_prefix(&self) -> bool {
        self.first_prefix <= b'b' && self.grain == Grain::States
    }

    /// The column and row of the next cell.
    pub fn position(&self) -> (u64, u64) {
        (self.x as u64 + self.stretch.len, self.y as u64)
    }

    /// Reads `data`, which is a slice of `piece`, and returns what follows the closing `!`.
    pub fn feed<'a>(&mut self, data: &'a str, piece: &Piece, draft: &mut Draft) -> Result<&'a str> {
        let mut at = 0;
        let mut has_seen_dots = false;
        while at < data.len() && !self.closed {
            if !self.zero && self.prefix.is_none() && self.count <= LONGEST_PLAIN && !self.has_b_as_prefix() {
                let highest = if self.renumber.is_some() { 1 } else { draft.highest_known_state() };
                at += self.stretch.read(&data.as_bytes()[at..], &mut self.count, highest);
            }
            if let Some(tag) = data[at..].chars().next() {
                if tag == '.' && !has_seen_dots && data[at..].starts_with("...") {
                    has_seen_dots = true;
                    if data.contains(['b', 'o']) {
                        draft.warn("'...' was read as three dead cells, but may mean that the pattern is cut short");
                    }
                }
                let place = || piece.place_of(&data[at..]);
                self.any_character(tag, draft, place).map_err(|error| error.at(place()))?;
                at += tag.len_utf8();
            }
        }
        Ok(&data[at..])
    }

    fn any_character(&mut self, tag: char, draft: &mut Draft, place: impl FnOnce() -> Place) -> Result<()> {
        if tag.is_ascii_whitespace() {
            return Ok(());
        }
        let prefix = self.prefix.take();
        if let 'A'..='X' = tag {
            let prefix_number = prefix.map_or(0, |prefix| prefix - self.first_prefix + 1);
            let state = u64::from(CAPITALS) * u64::from(prefix_number) + u64::from(tag as u8 - b'A') + 1;
            return self.run(draft.state(self.renumber.map_or(state, |renumber| renumber(state)), place)?);
        }
        if let Some(letter) = prefix.map(char::from) {
            // Published patterns mark live cells with `x` and `y`. Any other letter may be a stray word.
            if !matches!(letter, 'x' | 'y') {
                warn_of_odd_tag(letter, draft);
            }
            self.run(1)?;
        }
        match tag {
            '0'..='9' => {
                let count = self.count.checked_mul(10).and_then(|count| count.checked_add(u64::from(tag as u8 - b'0')));
                self.count = count.filter(|&count| count <= limits::COORDINATE as u64).ok_or_else(too_long)?;
                self.zero = self.count == 0;
            }
            'b' if self.has_b_as_prefix() => self.prefix = Some(b'b'),
            'b' | '.' => self.run(0)?,
            'o' => self.run(1)?,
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
                warn_of_odd_tag(tag, draft);
                self.run(1)?;
            }
            _ if (self.first_prefix..self.first_prefix + PREFIXES).any(|letter| char::from(letter) == tag) => {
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

    fn run(&mut self, state: u8) -> Result<()> {
        let len = self.take_count()?;
        if !self.stretch.has_room_for(len) {
            self.flush()?;
        }
        if len <= LONGEST_PLAIN {
            self.stretch.push(state, len);
        } else {
            let end = Self::moved(self.x, len)?;
            if state != 0 {
                self.builder.add_run(self.x, self.y, len, state)?;
            }
            self.x = end;
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let len = self.stretch.empty_into(&mut self.builder, self.x, self.y)?;
        self.x = Self::moved(self.x, len)?;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Trees> {
        if self.prefix.is_some() {
            self.run(1)?;
        }
        if self.count > 0 || self.zero {
            return Err(Error::invalid("the input ends with a count and no tag, so it seems to be cut short"));
        }
        self.flush()?;
        self.builder.finish_as_trees()
    }
}

fn warn_of_odd_tag(tag: char, draft: &mut Draft) {
    draft.warn(format!("'{tag}' is not an RLE tag, and was read as a live cell"));
}

fn too_long() -> Error {
    Error::too_large("runs may reach at most 2^61 cells from the pattern's corner")
}
