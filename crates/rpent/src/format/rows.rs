//! Cells read or written a row at a time, for the formats that spell out dead cells.

use std::io::Write;

use super::line;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, ones};
use crate::memory;
use crate::pattern::{Marker, Pattern};
use crate::quadtree::{Builder, LEAF_SIDE, Tree};

/// The bytes of a comment on one line. Golly takes what follows the 10,000th for cells.
const LONGEST_COMMENT: usize = 8000;

/// Takes cells in reading order, and hands them to a builder a word at a time.
pub struct RowBuilder {
    builder: Builder,
    left: i64,
    word: u64,
    /// The cells in this row so far.
    pub x: u64,
    pub y: i64,
    /// The length of a board's first row.
    pub width: Option<u64>,
    /// The cells that are other whole numbers, where those are allowed.
    pub markers: Option<Vec<Marker>>,
    most_markers: usize,
}

impl RowBuilder {
    pub fn new(limit: usize) -> Self {
        let most_markers = limit / size_of::<Marker>();
        Self { builder: Builder::new(limit), left: 0, word: 0, x: 0, y: 0, width: None, markers: None, most_markers }
    }

    /// Takes a cell that is not 0 or 1, if it is a whole number and markers are allowed. It says whether it did.
    pub fn push_marker(&mut self, field: &str) -> Result<bool> {
        let Some(markers) = &mut self.markers else { return Ok(false) };
        let Some(value) = line::marker(field) else { return Ok(false) };
        if markers.len() >= self.most_markers {
            return Err(Error::out_of_memory());
        }
        memory::reserve(markers, markers.len() + 1, self.most_markers)?;
        markers.push(Marker { cell: (self.x as i64, self.y), value });
        self.push(false).map(|()| true)
    }

    /// Moves to another corner, between rows.
    pub fn move_to(&mut self, left: i64, top: i64) {
        self.left = left;
        self.y = top;
    }

    #[inline]
    pub fn push(&mut self, alive: bool) -> Result<()> {
        self.word |= u64::from(alive) << (self.x % 64);
        self.x += 1;
        if self.x.is_multiple_of(64) { self.flush() } else { Ok(()) }
    }

    /// Takes cells that are a digit and a comma, as nearly all in a large board are, off the front of
    /// `text`. It says whether there were any.
    pub fn push_plain_cells(&mut self, text: &mut &str) -> Result<bool> {
        let mut rest = text.as_bytes();
        while let [digit @ (b'0' | b'1'), b',', after @ ..] = rest.trim_ascii_start() {
            self.push(*digit == b'1')?;
            rest = after;
        }
        let taken = text.len() - rest.len();
        *text = &text[taken..];
        Ok(taken > 0)
    }

    fn flush(&mut self) -> Result<()> {
        self.builder.add_word(
            self.left + (self.x.saturating_sub(1) / 64 * 64) as i64,
            self.y,
            std::mem::take(&mut self.word),
        )
    }

    pub fn end_row(&mut self) -> Result<()> {
        self.flush()?;
        self.x = 0;
        self.y += 1;
        Ok(())
    }

    /// Ends a row that must be as long as the first.
    pub fn end_board_row(&mut self) -> Result<()> {
        let width = *self.width.get_or_insert(self.x);
        if self.x != width {
            let fault = format!("this row has length {}, but the first has length {width}", self.x);
            return Err(Error::at_cell(self.y as usize, self.x.min(width) as usize, fault));
        }
        self.end_row()
    }

    pub fn add_cell(&mut self, x: i64, y: i64) -> Result<()> {
        self.builder.add_word(x, y, 1)
    }

    pub fn finish(self) -> Result<Tree> {
        self.builder.finish()
    }
}

/// How a row of cells is spelled.
pub struct Spelling {
    pub dead: u8,
    pub alive: u8,
    pub between_cells: Option<u8>,
    pub between_rows: &'static [u8],
}

/// Writes the rows of `region`, which holds every live cell, with nothing after the last.
pub fn write_rows(tree: &Tree, region: &Bounds, spelling: &Spelling, out: &mut dyn Write) -> Result<()> {
    let rect = Bounds { x: 0.into(), y: 0.into(), ..region.clone() }.to_rect()?;
    let step = 1 + usize::from(spelling.between_cells.is_some());
    let mut line: Vec<u8> = memory::zeroed((rect.width as usize * step).saturating_sub(step - 1))?;
    line.fill(spelling.between_cells.unwrap_or(spelling.dead));
    line.iter_mut().step_by(step).for_each(|cell| *cell = spelling.dead);
    let mut written = 0;
    let mut write_until = |end: i64, line: &[u8]| -> Result<()> {
        for y in written..end {
            out.write_all(if y == 0 { b"" } else { spelling.between_rows })?;
            out.write_all(line)?;
        }
        written = written.max(end);
        Ok(())
    };
    tree.bands(region, &mut |top, leaves| {
        for (y, row) in (top..).zip(0..LEAF_SIDE).filter(|(y, _)| rect.rows().contains(y)) {
            let paint = |line: &mut [u8], letter: u8| {
                for &(left, leaf) in leaves {
                    ones(leaf.row(row).into()).for_each(|bit| line[(left + i64::from(bit)) as usize * step] = letter);
                }
            };
            write_until(y, &line)?;
            paint(&mut line, spelling.alive);
            write_until(y + 1, &line)?;
            paint(&mut line, spelling.dead);
        }
        Ok(())
    })?;
    write_until(rect.height as i64, &line)
}

/// Writes the name, author and comments as lines that start with `tag`.
pub fn write_labels(pattern: &Pattern, tag: &str, out: &mut dyn Write) -> Result<()> {
    let labelled = [("Name: ", pattern.name()), ("Author: ", pattern.author())];
    for (label, text) in labelled {
        text.into_iter().try_for_each(|text| write_comment(&format!("{tag}{label}"), tag, text, out))?;
    }
    pattern.comments().iter().try_for_each(|comment| write_comment(tag, tag, comment, out))
}

/// Writes `text` after `first_tag`. What does not fit on that line goes on after `tag`.
pub fn write_comment(first_tag: &str, tag: &str, text: &str, out: &mut dyn Write) -> Result<()> {
    let mut line_tag = first_tag;
    let mut rest = text;
    loop {
        let mut end = rest.floor_char_boundary(LONGEST_COMMENT);
        if end < rest.len() {
            end = rest[..end].rfind(' ').map_or(end, |blank| blank + 1);
        }
        // A reader drops one blank after the tag, so an indented comment needs one more.
        let gap = if rest.starts_with(' ') && !line_tag.ends_with(' ') { " " } else { "" };
        writeln!(out, "{}", format!("{line_tag}{gap}{}", &rest[..end]).trim_end())?;
        rest = &rest[end..];
        line_tag = tag;
        if rest.is_empty() {
            return Ok(());
        }
    }
}
