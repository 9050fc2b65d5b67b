//! Writes cells as runs.

use std::io::Write;

use super::{CAPITALS, FIRST_PREFIX};
use crate::error::Result;
use crate::geometry::{Bounds, live_bits, ones};
use crate::pattern::Pattern;
use crate::quadtree::{LEAF_SIDE, STATES_SIDE, StateTree, Tree};

/// Writes the cells within `bounds` as runs, and the closing `!`.
pub fn encode(pattern: &Pattern, bounds: &Bounds, out: &mut dyn Write) -> Result<()> {
    let mut lines =
        LineWrapper { out, buffer: vec![0; LineWrapper::BATCH + LineWrapper::SLACK], len: 0, line_start: 0 };
    match pattern.rule().states() {
        2 => encode_bits(&pattern.cells.live, bounds, &mut lines)?,
        _ => encode_states(&*pattern.cells.as_states(usize::MAX)?, bounds, &mut lines)?,
    }
    lines.item(1, b'!')?;
    lines.end_line(lines.len)?;
    Ok(lines.out.write_all(&lines.buffer[..lines.len])?)
}

fn encode_bits(tree: &Tree, bounds: &Bounds, lines: &mut LineWrapper) -> Result<()> {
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
    })
}

fn encode_states(StateTree(tree): &StateTree, bounds: &Bounds, lines: &mut LineWrapper) -> Result<()> {
    let mut row_reached = 0;
    tree.bands(bounds, &mut |top, leaves| {
        for (y, row) in (top..).zip(0..STATES_SIDE) {
            // The run that is open, and the column up to which it is known.
            let mut run_start = 0;
            let mut state = 0;
            let mut known_until = 0;
            for &(x, leaf) in leaves {
                let states = leaf.cells().states()[row];
                let word = u64::from_le_bytes(states);
                if word == 0 {
                    continue;
                }
                if y > row_reached {
                    lines.item(y - std::mem::replace(&mut row_reached, y), b'$')?;
                }
                if state != 0 && x != known_until {
                    lines.run(known_until - std::mem::replace(&mut run_start, known_until), state)?;
                    state = 0;
                }
                let changes = word ^ (word << u8::BITS | u64::from(state));
                for column in ones(live_bits(&changes.to_le_bytes())) {
                    let boundary = x + i64::from(column);
                    if boundary > 0 {
                        lines.run(boundary - run_start, state)?;
                    }
                    run_start = boundary;
                    state = states[column as usize];
                }
                known_until = x + STATES_SIDE as i64;
            }
            if state != 0 {
                lines.run(known_until - run_start, state)?;
            }
        }
        Ok(())
    })
}

/// Lays items out in lines, as Golly does.
struct LineWrapper<'a> {
    out: &'a mut dyn Write,
    buffer: Vec<u8>,
    len: usize,
    line_start: usize,
}

impl LineWrapper<'_> {
    const LONGEST_LINE: usize = 70;
    /// No count and its tag take more bytes than this.
    const LONGEST_ITEM: usize = 24;
    /// The buffer is written out at the first line ending past this.
    const BATCH: usize = 1 << 16;
    /// Room past the batch for that last line, and the item that overflows it.
    const SLACK: usize = 256;

    #[inline(always)]
    fn run(&mut self, count: i64, state: u8) -> Result<()> {
        let above_one = state.wrapping_sub(1);
        if state <= CAPITALS {
            return self.item(count, if state == 0 { b'.' } else { b'A' + above_one });
        }
        self.long_item(count, [FIRST_PREFIX + above_one / CAPITALS - 1, b'A' + above_one % CAPITALS])
    }

    #[inline(always)]
    fn item(&mut self, count: i64, tag: u8) -> Result<()> {
        self.long_item(count, [tag])
    }

    #[inline(always)]
    fn long_item<const LEN: usize>(&mut self, count: i64, tag: [u8; LEN]) -> Result<()> {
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
        self.buffer[self.len..][..LEN].copy_from_slice(&tag);
        self.len += LEN;
        if self.len - self.line_start > Self::LONGEST_LINE { self.end_line(start) } else { Ok(()) }
    }

    /// Puts a line ending at `at`, in front of whatever is there.
    fn end_line(&mut self, at: usize) -> Result<()> {
        self.buffer.copy_within(at..at + Self::LONGEST_ITEM, at + 1);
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
