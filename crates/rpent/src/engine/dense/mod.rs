//! The dense engine: a finite board at one bit a cell.

pub mod bands;

use std::ops::Range;

use super::{Stepped, Work, count_ones};
use crate::error::{Error, Result};
use crate::geometry::{Patch, Rect, Sink};
use crate::hash::hash_words;
use crate::kernel::Kernel;
use crate::memory;
use crate::topology::{Edges, Topology};
use crate::workers::Workers;
use bands::{Bands, Shape};

/// The words of a piece that is stepped on its own. With margins it fits a second-level cache.
const PIECE_WORDS: usize = 1 << 16;
/// The width of a piece in words, where the board is wider.
const PIECE_COLUMNS: usize = 32;
/// The generations in one pass over a large board. A margin of one word is good for this many.
const PASS: u64 = 64;
const WORDS_PER_WORK: u64 = 10;

/// Rows of bits, each padded with zeros to whole words.
///
/// A large board is stepped a piece at a time. A piece is copied into a workspace with a margin of
/// its neighbours' cells, advanced for as many generations as the margin is deep, and copied back.
/// Memory is thus read once for many generations, and threads share nothing but the margins.
pub struct Dense {
    kernel: Kernel,
    rect: Rect,
    wrap: bool,
    stride: usize,
    words: Vec<u64>,
    workspaces: Vec<Bands>,
}

/// A horizontal strip of the board, with the old rows above and below it.
struct Strip<'a> {
    above: Vec<u64>,
    words: &'a mut [u64],
    below: Vec<u64>,
}

impl Dense {
    /// The memory that a board needs, if this engine can run it at all.
    pub fn bytes_for(topology: &Topology) -> Option<u64> {
        let (width, height) = topology.size().filter(|_| topology.edges().is_some())?;
        let bytes = width.div_ceil(64) * height * 8;
        Some(bytes + bytes / 8)
    }

    /// The work of one generation.
    pub fn work_for(topology: &Topology, kernel: &Kernel) -> Work {
        let (width, height) = topology.sides();
        (20 + width.div_ceil(64) * height / WORDS_PER_WORK).saturating_mul(kernel.cost())
    }

    pub fn new(topology: &Topology, kernel: Kernel, limit: usize) -> Result<Self> {
        if Self::bytes_for(topology).is_none_or(|bytes| bytes > limit as u64) {
            return Err(Error::out_of_memory());
        }
        let ((x, y), (width, height)) = (topology.corner(), topology.sides());
        let stride = width.div_ceil(64) as usize;
        let words = memory::zeroed(stride * height as usize)?;
        let wrap = topology.edges() == Some(Edges::Wrap);
        Ok(Self { kernel, rect: Rect::new(x, y, width, height), wrap, stride, words, workspaces: Vec::new() })
    }

    /// The word and the bit of a cell on the board.
    fn locate(&self, x: i64, y: i64) -> (usize, usize) {
        let (x, y) = ((x - self.rect.x) as usize, (y - self.rect.y) as usize);
        (y * self.stride + x / 64, x % 64)
    }

    pub fn get(&self, x: i64, y: i64) -> bool {
        let (word, bit) = self.locate(x, y);
        self.words[word] >> bit & 1 == 1
    }

    pub fn set(&mut self, x: i64, y: i64, alive: bool) {
        let (word, bit) = self.locate(x, y);
        self.words[word] = self.words[word] & !(1 << bit) | u64::from(alive) << bit;
    }

    /// Toggles the cells that are live in a patch, which must be on the board.
    pub fn toggle(&mut self, patch: Patch) -> Result<()> {
        Patch { x: patch.x - self.rect.x, y: patch.y - self.rect.y, ..patch }
            .toggle_in_rows(&mut self.words, self.stride)
    }

    pub fn visit(&self, rect: Rect, sink: Sink) -> Result<()> {
        let within = |range: Range<i64>, start: i64, len: u64| {
            let clamp = |at: i64| (at - start).clamp(0, len as i64) as usize;
            clamp(range.start)..clamp(range.end)
        };
        let columns = within(rect.columns(), self.rect.x, self.rect.width);
        let rows = within(rect.rows(), self.rect.y, self.rect.height);
        let mut patch = [0; 32];
        for top in rows.clone().step_by(patch.len()) {
            let patch = &mut patch[..(rows.end - top).min(32)];
            for column in columns.start / 64..columns.end.div_ceil(64) {
                (top..).zip(patch.iter_mut()).for_each(|(y, row)| *row = self.words[y * self.stride + column]);
                if patch.iter().any(|&row| row != 0) {
                    sink(Patch { x: self.rect.x + 64 * column as i64, y: self.rect.y + top as i64, rows: patch })?;
                }
            }
        }
        Ok(())
    }

    pub fn population(&self) -> u64 {
        count_ones(self.kernel.backend, &self.words)
    }

    pub fn fingerprint(&self) -> u64 {
        hash_words(&self.words)
    }

    /// Advances by at least one of `generations`, and by as many as take a few milliseconds.
    pub fn step(&mut self, generations: u64, odd: bool, workers: &mut Workers) -> Result<Stepped> {
        if self.words.is_empty() {
            return Ok(Stepped { generations, work: 1 });
        }
        let each =
            Self::work_for(&Topology::board(Edges::Dead.into(), self.rect.width, self.rect.height), &self.kernel);
        let (stride, height) = (self.stride, self.rect.height as usize);
        let narrow = stride <= PIECE_COLUMNS || stride * height.max(64) <= PIECE_WORDS;
        let columns = split(stride, if narrow { 1 } else { stride.div_ceil(PIECE_COLUMNS) });
        let rows = split(height, (height * columns[0].len()).div_ceil(PIECE_WORDS).min(height.div_ceil(1024)));
        let generations = generations.min(match columns.len() * rows.len() {
            1 => (4_000_000 / each).max(1),
            // A pass cannot be interrupted, so it is shorter on a vast board.
            _ => (100_000_000 / each).clamp(1, PASS),
        });

        let margin = if rows.len() > 1 { generations as usize * stride } else { 0 };
        let copy = |start: usize, exists: bool| -> Result<Vec<u64>> {
            let mut copy = memory::allocate(margin)?;
            copy.extend_from_slice(if exists { &self.words[start % self.words.len()..][..margin] } else { &[] });
            Ok(copy)
        };
        let margins = rows.iter().map(|rows| {
            let above = copy(self.words.len() + rows.start * stride - margin, self.wrap || rows.start > 0)?;
            Ok((above, copy(rows.end * stride, self.wrap || rows.end < height)?))
        });
        let margins = margins.collect::<Result<Vec<_>>>()?;

        let pass = Pass {
            kernel: &self.kernel,
            width: self.rect.width as usize,
            stride,
            columns: &columns,
            wrap_x: self.wrap,
            wrap_y: self.wrap && rows.len() == 1,
            generations,
            odd,
        };
        self.workspaces.resize_with(workers.threads().min(rows.len()), Bands::default);
        // Allocate for the largest piece first, so that a failure leaves the board as it was.
        let largest =
            pass.shape(columns[0].len() * 64 + 128 * usize::from(!narrow), rows[0].len() + 2 * margin / stride);
        for workspace in &mut self.workspaces {
            workspace.reserve(largest, 1, self.kernel.backend.lanes())?;
        }
        let mut rest = &mut self.words[..];
        let strips = rows.iter().zip(margins).map(|(rows, (above, below))| {
            let words;
            (words, rest) = std::mem::take(&mut rest).split_at_mut(rows.len() * stride);
            Strip { above, words, below }
        });
        workers.run(&mut self.workspaces, strips, |workspace, strip| pass.step_strip(workspace, strip));
        Ok(Stepped { generations, work: generations * each })
    }
}

/// `0..len` in nearly equal parts, the longer ones first.
fn split(len: usize, parts: usize) -> Vec<Range<usize>> {
    let start = |part: usize| part * (len / parts) + part.min(len % parts);
    (0..parts).map(|part| start(part)..start(part + 1)).collect()
}

/// What every strip shares in one pass over the board.
struct Pass<'a> {
    kernel: &'a Kernel,
    width: usize,
    stride: usize,
    /// The words of each piece, from the left.
    columns: &'a [Range<usize>],
    wrap_x: bool,
    wrap_y: bool,
    generations: u64,
    odd: bool,
}

impl Pass<'_> {
    /// A workspace wraps by itself only along an axis that is not cut.
    fn shape(&self, width: usize, height: usize) -> Shape {
        Shape { width, height, wrap_x: self.wrap_x && self.columns.len() == 1, wrap_y: self.wrap_y }
    }

    fn step_strip(&self, bands: &mut Bands, strip: Strip) {
        let stride = self.stride;
        let (above, inside) = (strip.above.len() / stride, strip.words.len() / stride);
        let height = above + inside + strip.below.len() / stride;
        let wraps = self.wrap_x && self.columns.len() > 1;
        let spare = (64 * stride - self.width) as u32;
        // Pieces are written back from the left, so the words that a later one needs are saved:
        // each row's first, and the one just west of the next piece.
        let column = |strip: &Strip, word: &dyn Fn(&[u64]) -> u64| -> Vec<u64> {
            if self.columns.len() == 1 { Vec::new() } else { (0..height).map(|y| word(strip.row(y, stride))).collect() }
        };
        let first = column(&strip, &|row| row[0]);
        let mut west = column(&strip, &|row| row[stride - 1] << spare | row[stride - 2].unbounded_shr(64 - spare));

        let mut next_west = west.clone();

        for words in self.columns {
            let (has_west, is_last) = (usize::from(wraps || words.start > 0), words.end == stride);
            let cells = 64 * (has_west + words.len()) - if is_last { spare as usize } else { 0 };
            bands.arrange(
                self.shape(cells + if wraps || !is_last { 64 } else { 0 }, height),
                1,
                self.kernel.backend.lanes(),
            );
            bands.load(|_, y, line| {
                // A piece is a little of each of many long rows, which the hardware does not foresee.
                words
                    .clone()
                    .step_by(8)
                    .for_each(|word| memory::prefetch(strip.words, (y + 4).saturating_sub(above) * stride + word));
                let row = strip.row(y, stride);
                let end = has_west + words.len();
                line[has_west..end].copy_from_slice(&row[words.clone()]);
                if has_west == 1 {
                    line[0] = west[y];
                }
                if !is_last {
                    line[end] = row[words.end];
                } else if wraps {
                    line[end - 1] |= first[y].unbounded_shl(64 - spare);
                    line[end] = first[y] >> spare;
                }
                if !is_last {
                    next_west[y] = row[words.end - 1];
                }
            });
            std::mem::swap(&mut west, &mut next_west);
            bands.advance(self.kernel, self.generations, self.odd);
            bands.store(|_, y, line| {
                if (above..above + inside).contains(&y) {
                    words
                        .clone()
                        .step_by(8)
                        .for_each(|word| memory::prefetch(strip.words, (y + 4 - above) * stride + word));
                    let row = &mut strip.words[(y - above) * stride..][..stride];
                    row[words.clone()].copy_from_slice(&line[has_west..][..words.len()]);
                    if is_last {
                        row[stride - 1] &= u64::MAX >> spare;
                    }
                }
            });
        }
    }
}

impl Strip<'_> {
    /// Row `y`, counted from the top of the margin.
    #[inline]
    fn row(&self, y: usize, stride: usize) -> &[u64] {
        let start = y * stride;
        match start.checked_sub(self.above.len()) {
            None => &self.above[start..][..stride],
            Some(start) if start < self.words.len() => &self.words[start..][..stride],
            Some(start) => &self.below[start - self.words.len()..][..stride],
        }
    }
}
