//! Many boards of one shape, advanced together.

mod bytes;
#[cfg(all(test, feature = "gpu"))]
mod gpu_tests;
mod on_gpu;

use num_bigint::BigUint;

use crate::control::{Control, Progress};
use crate::engine;
use crate::engine::dense::Dense;
use crate::engine::dense::bands::{Bands, Shape};
use crate::error::{Error, Result};
use crate::geometry::{Patch, Rect};
use crate::kernel::Kernel;
use crate::kernel::backend::{count_ones, vectorize};
use crate::options::{Engine, Options};
use crate::pattern::{Pattern, Setting};
use crate::quadtree::Builder;
use crate::rule::Rule;
use crate::topology::{Edges, Topology};
use crate::universe::Universe;
use crate::workers::Workers;
use crate::{grid, memory};
use bytes::{pack, unpack};
use on_gpu::GpuSide;

/// A board of more words than this fills the vectors alone.
const SMALL_BOARD: usize = 1 << 13;
/// A longer run than this goes board by board, to skip cycles.
const SHORT_RUN: u64 = 1 << 14;
/// The work of each thread between two polls.
const ROUND: u64 = 10_000_000;
/// Less than one part in this of a round is done sooner than another thread starts.
const ROUND_TO_THREADED_WORK: usize = 8;
/// Copying a board in and out takes about as long as this many generations.
const COPYING_IN_GENERATIONS: u64 = 8;

/// Boards of one shape, at one bit a cell. Small ones are advanced with a board in each lane of a
/// vector, or on a [GPU](Engine::Gpu).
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
    gpu: GpuSide,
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
        Ok(Self {
            setting,
            shape,
            options,
            kernel,
            workers: Workers::new(options.threads),
            words,
            gpu: GpuSide::default(),
        })
    }

    /// Uses other threads, memory or vectors, or [`Engine::Gpu`]. Any other forced engine keeps it off the GPU.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        let kernel = Kernel::new(self.setting.transition(), options.vector_bits);
        Self { options, kernel, workers: Workers::new(options.threads), gpu: GpuSide::default(), ..self }
    }

    fn board_len(&self) -> usize {
        self.shape.words_per_row() * self.shape.height
    }

    fn boards(&self) -> usize {
        self.words.len() / self.board_len()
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
        if self.run_on_gpu(&generations, 1, &mut [], control)? {
            return Ok(());
        }
        self.advance_without_mirror(&generations, control)
    }

    /// Fills `populations` with the live cells of each board now, then with those `every` generations later, and so on
    /// until it is full. The boards are left at the last of those generations. A GPU sends back only the counts.
    ///
    /// ```
    /// use rpent::{Batch, Control, Edges, Rule};
    ///
    /// let cells: Vec<u8> = [[0, 0, 0, 1, 1, 1, 0, 0, 0], [1, 0, 0, 0, 1, 0, 0, 0, 1]].concat();
    /// let mut batch = Batch::new(&cells, 3, 3, &Rule::life(), Edges::Dead)?;
    /// let mut populations = [0; 6];
    /// batch.record_populations(1u64, &mut populations, &mut Control::new())?;
    /// assert_eq!(populations, [3, 3, 3, 1, 3, 0]);
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn record_populations(
        &mut self,
        every: impl Into<BigUint>,
        populations: &mut [u64],
        control: &mut Control,
    ) -> Result<()> {
        let every = every.into();
        let boards = self.boards();
        if !populations.len().is_multiple_of(boards) {
            return Err(Error::invalid(format!("{} populations do not make rows of {boards}", populations.len())));
        }
        if populations.is_empty() {
            return Ok(());
        }
        let (first, later) = populations.split_at_mut(boards);
        self.copy_populations(first);
        if self.run_on_gpu(&every, later.len() / boards, later, control)? {
            return Ok(());
        }
        later.chunks_mut(boards).try_for_each(|row| {
            self.advance_without_mirror(&every, control)?;
            self.copy_populations(row);
            Ok(())
        })
    }

    fn copy_populations(&self, row: &mut [u64]) {
        row.iter_mut().zip(self.populations()).for_each(|(slot, population)| *slot = population);
    }

    fn fits_a_lane(&self) -> bool {
        self.board_len() <= SMALL_BOARD
            && engine::can_run(Engine::Dense, &self.kernel.transition, self.setting.topology())
    }

    fn advance_without_mirror(&mut self, generations: &BigUint, control: &mut Control) -> Result<()> {
        if let Ok(generations @ ..=SHORT_RUN) = u64::try_from(generations)
            && self.fits_a_lane()
        {
            return self.advance_in_lanes(generations, control);
        }
        let total = generations * self.boards();
        (0..self.boards()).try_for_each(|board| {
            let translate = |of_board: &Progress, of_all: &mut Progress| {
                of_all.done = generations * board + &of_board.done;
                of_all.total.clone_from(&total);
                of_all.engine = of_board.engine;
                of_all.accelerates = false;
            };
            control.part(translate, |control| self.advance_alone(board, generations, control))
        })
    }

    fn advance_in_lanes(&mut self, generations: u64, control: &mut Control) -> Result<()> {
        let Self { shape, ref kernel, .. } = *self;
        let row_len = shape.words_per_row();
        let len = self.board_len();
        let lanes = kernel.stepper.lanes();
        // A job is one board for each lane, and at most a round's worth of generations.
        let generation_work = Dense::work_for(self.setting.topology(), kernel) * lanes as u64;
        let stretch = (ROUND / generation_work).clamp(1, generations.max(1));
        let jobs_per_round = (ROUND / (generation_work * (stretch + COPYING_IN_GENERATIONS))).max(1) as usize;
        let is_small = self.boards() / lanes * ROUND_TO_THREADED_WORK < jobs_per_round;
        let threads = if is_small { 1 } else { self.workers.threads() };
        let mut workspaces: Vec<Bands> = (0..threads).map(|_| Bands::default()).collect();
        workspaces.iter_mut().try_for_each(|bands| bands.reserve(shape, lanes, kernel))?;
        let total = self.boards() as u64 * generations;
        let mut advanced = 0;
        for round in self.words.chunks_mut(len * lanes * jobs_per_round * threads) {
            for done in (0..generations).step_by(stretch as usize) {
                control.record(|progress| progress.set(advanced, total, Engine::Dense));
                control.poll()?;
                let stretch = stretch.min(generations - done);
                advanced += (round.len() / len) as u64 * stretch;
                self.workers.run(&mut workspaces, round.chunks_mut(len * lanes), |bands, boards| {
                    bands.arrange(shape, boards.len() / len, kernel, stretch);
                    let row = |board: usize, y: usize| board * len + y * row_len;
                    bands.load(kernel, |board, y, line| copy_row(line, &boards[row(board, y)..]));
                    bands.advance(kernel, stretch, false);
                    bands.store(kernel, |board, y, line| copy_row(&mut boards[row(board, y)..][..row_len], line));
                });
            }
        }
        Ok(())
    }

    fn advance_alone(&mut self, board: usize, generations: &BigUint, control: &mut Control) -> Result<()> {
        let row_len = self.shape.words_per_row();
        let len = self.board_len();
        let board = &mut self.words[board * len..][..len];
        let mut builder = Builder::new(self.options.max_memory);
        for (i, &word) in board.iter().enumerate() {
            builder.add_word((i % row_len * 64) as i64, (i / row_len) as i64, word)?;
        }
        let mut universe =
            Universe::with_options(&Pattern::new(builder.finish()?, self.setting.clone()), self.options)?;
        universe.advance_with(generations.clone(), control)?;
        board.fill(0);
        universe.scan(Rect::ALL, &mut |patch: Patch| patch.toggle_in_rows(board, row_len))
    }
}

/// Fills `to` from the start of `from`. Most rows are a word or two, for which a call to `memcpy` costs
/// more than stepping them.
#[inline(always)]
fn copy_row(to: &mut [u64], from: &[u64]) {
    match to.len() {
        1 => to[0] = from[0],
        2 => to.copy_from_slice(&from[..2]),
        len => to.copy_from_slice(&from[..len]),
    }
}
