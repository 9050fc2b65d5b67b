//! One pass over a board: how it is cut into pieces, and how each gets its margin.

use std::ops::Range;

use super::bands::{Bands, Shape, split};
use crate::engine::Work;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::memory::{self, LINE_WORDS};
use crate::workers::Workers;

/// The words of a piece. With its margin it fits a second-level cache.
pub const PIECE_WORDS: usize = 1 << 16;
/// The width of a piece in words, where the board is wider.
const PIECE_COLUMNS: usize = 32;
/// A board with fewer rows still takes as much of a workspace, with a band in each lane.
const LEAST_ROWS: usize = 64;
/// A board is cut into at most one strip for this many rows, so that margins stay a small share.
const ROWS_PER_STRIP: usize = 1024;
/// To give each thread a strip, a board is cut finer, down to this many rows.
const ROWS_PER_SHARE: usize = 512;
/// The least work that is worth another thread, from one meeting of the threads to the next.
pub const SHARE_WORK: Work = 200_000;
/// A margin of one word is good for this many generations.
const MOST_GENERATIONS: u64 = 64;
/// A pass cannot be interrupted. On a board of one piece it takes about ten milliseconds. On a vast one it
/// may take longer, since the copying must be shared by many generations.
pub const ONE_PIECE_WORK: Work = 12_000_000;
const MANY_PIECES_WORK: Work = 100_000_000;
/// A piece is a little of each of many long rows, which the hardware does not foresee.
const PREFETCH_ROWS: usize = 4;

/// What every strip shares in one pass over the board.
pub struct Pass<'a> {
    kernel: &'a Kernel,
    board: Shape,
    /// The words of each piece from the left, and the rows of each strip from the top.
    pieces: Vec<Range<usize>>,
    strips: Vec<Range<usize>>,
    pub generations: u64,
    odd: bool,
    threads: usize,
}

/// Some whole rows of the board, with the old rows above and below them.
struct Strip<'a> {
    above: Vec<u64>,
    words: &'a mut [u64],
    below: Vec<u64>,
}

impl<'a> Pass<'a> {
    /// A pass of at least one and at most `generations`, each of which is this much `work`.
    pub fn plan(kernel: &'a Kernel, board: Shape, generations: u64, work: Work, odd: bool, threads: usize) -> Self {
        let row_len = board.words_per_row();
        let is_narrow = row_len <= PIECE_COLUMNS || row_len * board.height.max(LEAST_ROWS) <= PIECE_WORDS;
        let pieces = split(row_len, if is_narrow { 1 } else { row_len.div_ceil(PIECE_COLUMNS) });
        let strips_to_fit = (board.height * pieces[0].len()).div_ceil(PIECE_WORDS);
        let strips_to_fit = strips_to_fit.min(board.height.div_ceil(ROWS_PER_STRIP));
        let shares = (generations.min(MOST_GENERATIONS) * work / SHARE_WORK) as usize;
        let strips_to_share = threads.min(shares).min(board.height / ROWS_PER_SHARE);
        let strips = split(board.height, strips_to_fit.max(strips_to_share));
        let longest = match pieces.len() * strips.len() {
            1 => (ONE_PIECE_WORK / work).max(1),
            _ => (MANY_PIECES_WORK / work).clamp(1, MOST_GENERATIONS),
        };
        Self { kernel, board, pieces, strips, generations: generations.min(longest), odd, threads }
    }

    /// Advances the board. Everything is allocated first, so that a failure leaves it as it was.
    pub fn run(&self, words: &mut [u64], workspaces: &mut Vec<Bands>, workers: &mut Workers) -> Result<()> {
        let margins = self.strips.iter().map(|rows| self.margins_of(rows, words)).collect::<Result<Vec<_>>>()?;
        workspaces.resize_with(self.threads.min(self.strips.len()), Bands::default);
        let margin_columns = usize::from(self.pieces.len() > 1);
        let widest = 64 * (self.pieces[0].len() + 2 * margin_columns);
        let largest = self.workspace_shape(widest, self.strips[0].len() + 2 * self.margin_rows());
        for workspace in workspaces.iter_mut() {
            workspace.reserve(largest, 1, self.kernel)?;
        }
        let mut rest = words;
        let strips = self.strips.iter().zip(margins).map(|(rows, [above, below])| {
            let words = rest.split_off_mut(..rows.len() * self.board.words_per_row());
            Strip { above, words: words.expect("the strips make up the board"), below }
        });
        workers.run(workspaces, strips, |workspace, strip| self.step_strip(workspace, strip));
        Ok(())
    }

    fn margin_rows(&self) -> usize {
        if self.strips.len() > 1 { self.generations as usize } else { 0 }
    }

    /// Copies of the rows above and below a strip. There are none past a dead edge.
    fn margins_of(&self, rows: &Range<usize>, words: &[u64]) -> Result<[Vec<u64>; 2]> {
        let Shape { height, wrap_y, .. } = self.board;
        let len = self.margin_rows() * self.board.words_per_row();
        let copy = |first_row: usize, exists: bool| -> Result<Vec<u64>> {
            let mut copy = memory::allocate(len)?;
            if exists {
                copy.extend_from_slice(&words[first_row % height * self.board.words_per_row()..][..len]);
            }
            Ok(copy)
        };
        let above = copy(height + rows.start - self.margin_rows(), wrap_y || rows.start > 0)?;
        let below = copy(rows.end, wrap_y || rows.end < height)?;
        Ok([above, below])
    }

    /// A workspace wraps by itself only along an axis that is not cut.
    fn workspace_shape(&self, width: usize, height: usize) -> Shape {
        let wrap_x = self.board.wrap_x && self.pieces.len() == 1;
        let wrap_y = self.board.wrap_y && self.strips.len() == 1;
        Shape { width, height, wrap_x, wrap_y }
    }

    fn step_strip(&self, bands: &mut Bands, strip: Strip) {
        let row_len = self.board.words_per_row();
        let top = strip.above.len() / row_len;
        let inside = top..top + strip.words.len() / row_len;
        let height = inside.end + strip.below.len() / row_len;
        let is_cut = self.pieces.len() > 1;
        let margins_wrap = self.board.wrap_x && is_cut;
        let padding = (64 * row_len - self.board.width) as u32;
        // Pieces are written back from the left, so the old words that a later one needs are saved:
        // each row's first, and the one just west of the next piece.
        let column = |word: &dyn Fn(&[u64]) -> u64| -> Vec<u64> {
            if is_cut { (0..height).map(|y| word(strip.row(y, row_len))).collect() } else { Vec::new() }
        };
        let first = column(&|row| row[0]);
        let mut west = column(&|row| row[row_len - 1] << padding | row[row_len - 2].unbounded_shr(64 - padding));
        let mut next_west = west.clone();

        for piece in &self.pieces {
            let is_last = piece.end == row_len;
            let has_west = margins_wrap || piece.start > 0;
            let has_east = margins_wrap || !is_last;
            let start = usize::from(has_west);
            let end = start + piece.len();
            let width = 64 * (end + usize::from(has_east)) - if is_last { padding as usize } else { 0 };
            let prefetch = |words: &[u64], y: usize| {
                let row = (y + PREFETCH_ROWS).saturating_sub(top) * row_len;
                piece.clone().step_by(LINE_WORDS).for_each(|word| memory::prefetch(words, row + word));
            };

            bands.arrange(self.workspace_shape(width, height), 1, self.kernel, self.generations);
            bands.load(self.kernel, |_, y, line| {
                prefetch(strip.words, y);
                let row = strip.row(y, row_len);
                line[start..end].copy_from_slice(&row[piece.clone()]);
                if has_west {
                    line[0] = west[y];
                }
                if !is_last {
                    line[end] = row[piece.end];
                    next_west[y] = row[piece.end - 1];
                } else if has_east {
                    line[end - 1] |= first[y].unbounded_shl(64 - padding);
                    line[end] = first[y] >> padding;
                }
            });
            std::mem::swap(&mut west, &mut next_west);
            bands.advance(self.kernel, self.generations, self.odd);
            bands.store(self.kernel, |_, y, line| {
                if inside.contains(&y) {
                    prefetch(strip.words, y);
                    let row = &mut strip.words[(y - top) * row_len..][..row_len];
                    row[piece.clone()].copy_from_slice(&line[start..end]);
                    if is_last {
                        row[row_len - 1] &= u64::MAX >> padding;
                    }
                }
            });
        }
    }
}

impl Strip<'_> {
    /// Row `y`, counted from the top of the margin.
    #[inline]
    fn row(&self, y: usize, row_len: usize) -> &[u64] {
        let start = y * row_len;
        match start.checked_sub(self.above.len()) {
            None => &self.above[start..][..row_len],
            Some(start) if start < self.words.len() => &self.words[start..][..row_len],
            Some(start) => &self.below[start - self.words.len()..][..row_len],
        }
    }
}
