//! Many boards of one shape, advanced together.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, u8x32};
use num_bigint::BigUint;

use crate::control::Control;
use crate::engine::dense::Dense;
use crate::engine::dense::bands::{Bands, Shape};
use crate::error::{Error, Result};
use crate::geometry::{Patch, Rect};
use crate::kernel::Kernel;
use crate::kernel::vector::{count_ones, vectorize};
use crate::options::Options;
use crate::pattern::{Pattern, Setting};
use crate::quadtree::Builder;
use crate::rule::Rule;
use crate::topology::{Edges, Topology};
use crate::universe::Universe;
use crate::workers::Workers;
use crate::{grid, memory};

/// A board of more words than this fills the vectors alone.
const SMALL_BOARD: usize = 1 << 13;
/// A longer run than this goes board by board, to skip cycles.
const SHORT_RUN: u64 = 1 << 14;
/// The work of each thread between two polls.
const ROUND: u64 = 10_000_000;

/// Boards of one shape, at one bit a cell. Small ones are advanced with a board in each lane of a
/// vector.
///
/// ```
/// use rpent::{Batch, Edges, Rule};
///
/// let mut cells: Vec<u8> = [[0, 0, 0, 1, 1, 1, 0, 0, 0], [1, 1, 0, 1, 0, 0, 0, 0, 0]].concat();
/// let mut batch = Batch::new(&cells, 3, 3, &Rule::life(), Edges::Dead)?;
/// batch.advance(1)?;
/// batch.copy_to(&mut cells)?;
/// assert_eq!(cells, [[0, 1, 0, 0, 1, 0, 0, 1, 0], [1, 1, 0, 1, 1, 0, 0, 0, 0]].concat());
/// # Ok::<(), rpent::Error>(())
/// ```
pub struct Batch {
    setting: Setting,
    shape: Shape,
    options: Options,
    kernel: Kernel,
    workers: Workers,
    /// Board after board and row after row, each row padded to whole words.
    words: Vec<u64>,
}

impl Batch {
    /// Takes boards of 0 and 1, stored board after board and row after row. An error's row is
    /// counted through all of the boards. A grid in the rule overrides `edges`.
    pub fn new(cells: &[u8], width: usize, height: usize, rule: &Rule, edges: Edges) -> Result<Self> {
        let rows = grid::flat_height(cells.len(), width)?;
        if height.checked_mul(width).is_none_or(|area| area == 0) || !rows.is_multiple_of(height) {
            return Err(Error::invalid(format!("{} cells do not make boards of {width}×{height}", cells.len())));
        }
        let mut setting =
            Setting { board: Some(Topology::board(edges.into(), width as u64, height as u64)), ..Setting::default() };
        setting.set_rule(rule)?;
        let wrap = setting.topology().edges() == Some(Edges::Wrap);
        let options = Options::new();
        let kernel = Kernel::new(setting.transition(), options.vector_bits);
        let mut words = memory::zeroed(rows * width.div_ceil(64))?;
        vectorize!(kernel.backend, simd => pack(simd, cells, width, &mut words))?;
        let shape = Shape::new(width, height, wrap);
        Ok(Self { setting, shape, options, kernel, workers: Workers::new(options.threads), words })
    }

    /// Uses other threads, memory or vectors.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        let kernel = Kernel::new(self.setting.transition(), options.vector_bits);
        Self { options, kernel, workers: Workers::new(options.threads), ..self }
    }

    fn board_len(&self) -> usize {
        self.shape.words_per_row() * self.shape.height
    }

    /// The live cells of each board.
    pub fn populations(&self) -> impl ExactSizeIterator<Item = u64> + '_ {
        self.words.chunks(self.board_len()).map(|board| count_ones(self.kernel.backend, board))
    }

    /// Writes the boards as [`new`](Self::new) takes them.
    pub fn copy_to(&self, cells: &mut [u8]) -> Result<()> {
        let expected = self.words.len() / self.shape.words_per_row() * self.shape.width;
        if cells.len() != expected {
            return Err(Error::invalid(format!("the boards have {expected} cells, not {}", cells.len())));
        }
        vectorize!(self.kernel.backend, simd => unpack(simd, &self.words, self.shape.width, cells));
        Ok(())
    }

    /// Advances every board.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_with(generations, &mut Control::new())
    }

    /// [`advance`](Self::advance) under a [`Control`]. If it is stopped, the boards are left at
    /// different generations.
    pub fn advance_with(&mut self, generations: impl Into<BigUint>, control: &mut Control) -> Result<()> {
        let generations = generations.into();
        let (len, plain) = (self.board_len(), self.setting.topology().edges().is_some());
        match u64::try_from(&generations) {
            Ok(generations) if generations <= SHORT_RUN && len <= SMALL_BOARD && plain => {
                self.advance_in_lanes(generations, control)
            }
            _ => (0..self.words.len())
                .step_by(len)
                .try_for_each(|start| self.advance_alone(start, &generations, control)),
        }
    }

    fn advance_in_lanes(&mut self, generations: u64, control: &mut Control) -> Result<()> {
        let (shape, row_len, len, kernel) = (self.shape, self.shape.words_per_row(), self.board_len(), &self.kernel);
        let lanes = kernel.backend.lanes();
        // A job is one board for each lane, and at most a round's worth of generations.
        let each = Dense::work_for(self.setting.topology(), kernel) * lanes as u64;
        let stretch = (ROUND / each).clamp(1, generations.max(1));
        let jobs_per_round = (ROUND / (each * (stretch + 8))).max(1) as usize;
        let threads = if self.words.len() / (len * lanes) * 8 < jobs_per_round { 1 } else { self.workers.threads() };
        let mut workspaces: Vec<Bands> = (0..threads).map(|_| Bands::default()).collect();
        workspaces.iter_mut().try_for_each(|bands| bands.reserve(shape, lanes, lanes))?;
        for round in self.words.chunks_mut(len * lanes * jobs_per_round * threads) {
            for done in (0..generations).step_by(stretch as usize) {
                control.poll()?;
                self.workers.run(&mut workspaces, round.chunks_mut(len * lanes), |bands, boards| {
                    bands.arrange(shape, boards.len() / len, lanes);
                    let row = |board: usize, y: usize| board * len + y * row_len;
                    bands.load(|board, y, line| {
                        line.iter_mut().zip(&boards[row(board, y)..]).for_each(|(to, from)| *to = *from)
                    });
                    bands.advance(kernel, stretch.min(generations - done), false);
                    bands.store(|board, y, line| {
                        boards[row(board, y)..].iter_mut().zip(line).for_each(|(to, from)| *to = *from)
                    });
                });
            }
        }
        Ok(())
    }

    fn advance_alone(&mut self, start: usize, generations: &BigUint, control: &mut Control) -> Result<()> {
        let (row_len, len) = (self.shape.words_per_row(), self.board_len());
        let board = &mut self.words[start..][..len];
        let mut builder = Builder::new(self.options.max_memory);
        for (i, &word) in board.iter().enumerate() {
            builder.add_word((i % row_len * 64) as i64, (i / row_len) as i64, word)?;
        }
        let mut universe =
            Universe::with_options(&Pattern::new(builder.finish()?, self.setting.clone()), self.options)?;
        universe.advance_with(generations.clone(), control)?;
        board.fill(0);
        universe.visit(Rect::ALL, &mut |patch: Patch| patch.toggle_in_rows(board, row_len))
    }
}

#[inline(always)]
fn pack<S: Simd>(simd: S, cells: &[u8], width: usize, words: &mut [u64]) -> Result<()> {
    let (mut high, mut high_rest) = (u8x32::splat(simd, 0), 0);
    for (row, words) in cells.chunks_exact(width).zip(words.chunks_exact_mut(width.div_ceil(64))) {
        let (halves, rest) = row.as_chunks::<32>();
        for (i, half) in halves.iter().enumerate() {
            let half = u8x32::from_slice(simd, half);
            high |= half;
            words[i / 2] |= half.simd_eq(1).to_bitmask() << (i % 2 * 32);
        }
        for (x, &cell) in (32 * halves.len()..).zip(rest) {
            high_rest |= cell;
            words[x / 64] |= u64::from(cell & 1) << (x % 64);
        }
    }
    if high.reduce_max() | high_rest > 1 {
        cells.chunks_exact(width).enumerate().try_for_each(|(y, row)| grid::check_row(row, y, width))?;
    }
    Ok(())
}

#[inline(always)]
fn unpack<S: Simd>(simd: S, words: &[u64], width: usize, cells: &mut [u8]) {
    let (dead, alive) = (u8x32::splat(simd, 0), u8x32::splat(simd, 1));
    for (row, words) in cells.chunks_exact_mut(width).zip(words.chunks_exact(width.div_ceil(64))) {
        let (halves, rest) = row.as_chunks_mut::<32>();
        for (i, half) in halves.iter_mut().enumerate() {
            mask8x32::from_bitmask(simd, words[i / 2] >> (i % 2 * 32) & 0xffff_ffff)
                .select(alive, dead)
                .store_slice(half);
        }
        for (x, cell) in (32 * halves.len()..).zip(rest) {
            *cell = (words[x / 64] >> (x % 64) & 1) as u8;
        }
    }
}
