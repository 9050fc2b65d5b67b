//! Cells read or written a row at a time, for the formats that spell out dead cells.

use std::io::Write;

use num_bigint::BigInt;

use super::draft::Draft;
use super::line;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, ones};
use crate::memory;
use crate::pattern::{Marker, Pattern};
use crate::quadtree::{Builder, Grain, LEAF_SIDE, Operation, STATES_SIDE, StateTree, Tree, Trees};
use crate::rule::Rule;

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
    markers: Option<Vec<Marker>>,
    /// Under a rule with more than two states, that and the cells in the others.
    higher: Option<(Rule, Builder)>,
    limit: usize,
}

impl RowBuilder {
    pub fn new(limit: usize) -> Self {
        Self {
            builder: Builder::new(limit),
            left: 0,
            word: 0,
            x: 0,
            y: 0,
            width: None,
            markers: None,
            higher: None,
            limit,
        }
    }

    /// For a board of numbers, which may be markers or states if the draft allows that.
    pub fn of_numbers(draft: &mut Draft) -> Self {
        let limit = draft.memory_limit;
        let higher = (draft.grain() == Grain::States)
            .then(|| (draft.setting.rule.clone(), Builder::of(Grain::States, &BigInt::ZERO, &BigInt::ZERO, limit)));
        Self { markers: draft.markers.take(), higher, ..Self::new(limit) }
    }

    pub fn takes_other_numbers(&self) -> bool {
        self.markers.is_some() || self.higher.is_some()
    }

    /// What a cell may be, for a message.
    pub fn cells_allowed(&self) -> String {
        self.higher.as_ref().map_or("0 or 1".into(), |(rule, _)| format!("a state from 0 to {}", rule.states() - 1))
    }

    /// Takes a cell that is not 0 or 1, if it is a whole number that is allowed. It says whether it did.
    pub fn push_other_number(&mut self, field: &str) -> Result<bool> {
        let Some(value) = line::marker(field) else { return Ok(false) };
        if let Some((rule, builder)) = &mut self.higher {
            let Some(state) = u8::try_from(value).ok().filter(|&state| u16::from(state) < rule.states()) else {
                return Ok(false);
            };
            builder.add_states(self.x as i64, self.y, &[state])?;
            return self.push(false).map(|()| true);
        }
        let Some(markers) = &mut self.markers else { return Ok(false) };
        let most_markers = self.limit / size_of::<Marker>();
        if markers.len() >= most_markers {
            return Err(Error::out_of_memory());
        }
        memory::reserve(markers, markers.len() + 1, most_markers)?;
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

    /// Finishes a board [of numbers](Self::of_numbers).
    pub fn finish_board(self, draft: &mut Draft) -> Result<Trees> {
        draft.set_board(self.width.unwrap_or(0), self.y as u64)?;
        draft.markers = self.markers;
        let ones = self.builder.finish_as_trees()?;
        let Some((_, higher)) = self.higher else { return Ok(ones) };
        ones.combined(&higher.finish_as_trees()?, Operation::Union, self.limit, &mut Control::new())
    }
}

/// How a row of cells is spelled.
pub struct RowStyle {
    pub dead: u8,
    pub alive: u8,
    pub between_cells: Option<u8>,
    pub between_rows: &'static [u8],
}

/// Writes the rows of `region`, which holds every live cell, with nothing after the last.
pub fn write_rows(tree: &Tree, region: &Bounds, style: &RowStyle, out: &mut dyn Write) -> Result<()> {
    let rect = Bounds { x: 0.into(), y: 0.into(), ..region.clone() }.to_rect()?;
    let step = 1 + usize::from(style.between_cells.is_some());
    let mut line: Vec<u8> = memory::zeroed((rect.width as usize * step).saturating_sub(step - 1))?;
    line.fill(style.between_cells.unwrap_or(style.dead));
    line.iter_mut().step_by(step).for_each(|cell| *cell = style.dead);
    let mut written = 0;
    let mut write_until = |end: i64, line: &[u8]| -> Result<()> {
        for y in written..end {
            out.write_all(if y == 0 { b"" } else { style.between_rows })?;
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
            paint(&mut line, style.alive);
            write_until(y + 1, &line)?;
            paint(&mut line, style.dead);
        }
        Ok(())
    })?;
    write_until(rect.height as i64, &line)
}

/// The same, for a format that has a number for each state. Without a separator between cells, each is a byte.
pub fn write_numbers(cells: &Trees, region: &Bounds, style: &RowStyle, out: &mut dyn Write) -> Result<()> {
    let Some(StateTree(tree)) = cells.states.as_deref() else { return write_rows(&cells.live, region, style, out) };
    let rect = Bounds { x: 0.into(), y: 0.into(), ..region.clone() }.to_rect()?;
    let mut states: Vec<u8> = memory::zeroed(rect.width as usize)?;
    let mut written = 0;
    let mut write_until = |end: i64, states: &[u8]| -> Result<()> {
        for y in written..end {
            out.write_all(if y == 0 { b"" } else { style.between_rows })?;
            write_states(states, style.between_cells, out)?;
        }
        written = written.max(end);
        Ok(())
    };
    tree.bands(region, &mut |top, leaves| {
        for (y, row) in (top..).zip(0..STATES_SIDE).filter(|(y, _)| rect.rows().contains(y)) {
            write_until(y, &states)?;
            for &(left, leaf) in leaves {
                let cells = (left..).zip(leaf.cells().states()[row]);
                cells.filter(|&(_, state)| state != 0).for_each(|(x, state)| states[x as usize] = state);
            }
            write_until(y + 1, &states)?;
            states.fill(0);
        }
        Ok(())
    })?;
    write_until(rect.height as i64, &states)
}

fn write_states(states: &[u8], separator: Option<u8>, out: &mut dyn Write) -> Result<()> {
    let Some(separator) = separator else { return Ok(out.write_all(states)?) };
    let mut line = memory::allocate(states.len().saturating_mul("255,".len()))?;
    for &state in states {
        line.extend_from_slice(itoa::Buffer::new().format(state).as_bytes());
        line.push(separator);
    }
    line.pop();
    Ok(out.write_all(&line)?)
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
