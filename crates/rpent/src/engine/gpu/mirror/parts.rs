//! Cuts boards into parts that each fit one buffer.
//!
//! A part is a run of whole boards, or a *strip* of one that is too large. A strip has a *halo* of its neighbours' rows
//! above and below, which is copied in before each pass. To the shader it is then a board of its own.

use std::ops::Range;

use crate::engine::dense::bands::{Shape, split};
use crate::error::{Error, Result};

/// A halo is as deep as the deepest margin, unless few rows fit a buffer.
const HALO_ROWS: usize = 16;
/// A buffer holds at least two halos, and a strip as deep as both.
const HALOS_PER_BUFFER: usize = 4;

/// Words that are copied into a part from another. All are counted from the start of their buffers.
pub struct Halo {
    pub part: usize,
    pub from: usize,
    pub to: Range<usize>,
}

pub struct Part {
    /// As the shader sees them.
    pub shape: Shape,
    pub boards: Range<usize>,
    /// The host's words that it has.
    pub words: Range<usize>,
    /// Where those start in its buffer.
    pub offset: usize,
    pub halos: Vec<Halo>,
}

impl Part {
    pub fn buffer_words(&self) -> usize {
        self.boards.len() * self.shape.height * self.shape.words_per_row()
    }

    /// The generations for which its halos last, if it has any.
    pub fn halo_rows(&self) -> Option<usize> {
        self.halos.first().map(|halo| halo.to.len() / self.shape.words_per_row())
    }
}

pub fn cut(shape: Shape, boards: usize, buffer_words: usize) -> Result<Vec<Part>> {
    let row_len = shape.words_per_row();
    let most_rows = buffer_words / row_len;
    if most_rows < HALOS_PER_BUFFER {
        let widest = buffer_words / HALOS_PER_BUFFER * u64::BITS as usize;
        return Err(Error::too_large(format!("this GPU takes boards up to {widest} cells wide, not {}", shape.width)));
    }
    if shape.height > most_rows {
        return Ok((0..boards).flat_map(|board| strips(shape, board, most_rows)).collect());
    }
    let board_len = shape.height * row_len;
    let part_of = |boards: Range<usize>| {
        let words = boards.start * board_len..boards.end * board_len;
        Part { shape, boards, words, offset: 0, halos: Vec::new() }
    };
    Ok(split(boards, boards.div_ceil(most_rows / shape.height)).into_iter().map(part_of).collect())
}

fn strips(shape: Shape, board: usize, most_rows: usize) -> Vec<Part> {
    let row_len = shape.words_per_row();
    let halo_rows = HALO_ROWS.min(most_rows / HALOS_PER_BUFFER);
    let halo_len = halo_rows * row_len;
    let rows = split(shape.height, shape.height.div_ceil(most_rows - 2 * halo_rows));
    let count = rows.len();
    debug_assert!(count > 1 && rows.iter().all(|strip| strip.len() >= halo_rows), "a halo comes from one other strip");
    let own_words = |strip: usize| {
        let offset = if strip > 0 || shape.wrap_y { halo_len } else { 0 };
        offset..offset + rows[strip].len() * row_len
    };
    let part_of = |strip: usize| {
        let own = own_words(strip);
        let mut halos = Vec::new();
        if own.start > 0 {
            let above = (strip + count - 1) % count;
            halos.push(Halo { part: board * count + above, from: own_words(above).end - halo_len, to: 0..halo_len });
        }
        if strip + 1 < count || shape.wrap_y {
            let below = (strip + 1) % count;
            let to = own.end..own.end + halo_len;
            halos.push(Halo { part: board * count + below, from: own_words(below).start, to });
        }
        let start = (board * shape.height + rows[strip].start) * row_len;
        Part {
            shape: Shape { height: rows[strip].len() + halos.len() * halo_rows, wrap_y: false, ..shape },
            boards: board..board + 1,
            words: start..start + own.len(),
            offset: own.start,
            halos,
        }
    };
    (0..count).map(part_of).collect()
}
