//! Many boards of one shape, advanced together.

mod bytes;
#[cfg(all(test, feature = "gpu"))]
mod gpu_tests;
mod lanes;
mod lifespans;
mod mixed;
mod on_gpu;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;

use crate::control::{Control, Progress};
use crate::engine;
use crate::engine::dense::bands::Shape;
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
pub use lifespans::Lifespan;
use mixed::Mixed;
use on_gpu::GpuSide;

/// A board of more words than this fills the vectors alone.
const SMALL_BOARD: usize = 1 << 13;
/// A longer run than this goes board by board, to skip cycles.
const SHORT_RUN: u64 = 1 << 14;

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
    /// Where the rules are mixed, it is the first one's with the cost of the dearest.
    kernel: Kernel,
    mixed: Option<Mixed>,
    workers: Workers,
    /// Board after board and row after row, each row padded to whole words.
    words: Vec<u64>,
    gpu: GpuSide,
}

impl Batch {
    /// Takes boards of 0 and 1, stored board after board and row after row. An error's row is
    /// counted through all of the boards. A grid in the rule overrides `edges`.
    pub fn new(cells: &[u8], width: usize, height: usize, rule: &Rule, edges: Edges) -> Result<Self> {
        count_boards(cells, width, height)?;
        Self::packed(cells, width, height, rule, edges, None)
    }

    /// As [`new`](Self::new), with a rule for each board. They must all name one grid, or none. Boards with different
    /// rules do not run on a GPU.
    ///
    /// ```
    /// use rpent::{Batch, Edges, Rule};
    ///
    /// let mut cells: Vec<u8> = [[1, 1, 0, 0], [1, 1, 0, 0]].concat();
    /// let rules: [Rule; 2] = [Rule::life(), "Seeds".parse()?];
    /// let mut batch = Batch::with_rules(&cells, 2, 2, &rules, Edges::Dead)?;
    /// batch.advance(1)?;
    /// batch.copy_to(&mut cells)?;
    /// assert_eq!(cells, [[0, 0, 0, 0], [0, 0, 1, 1]].concat());
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn with_rules<'a>(
        cells: &[u8],
        width: usize,
        height: usize,
        rules: impl IntoIterator<Item = &'a Rule>,
        edges: Edges,
    ) -> Result<Self> {
        let mixed = Mixed::new(rules.into_iter(), count_boards(cells, width, height)?)?;
        let first = mixed.distinct_rules().first().cloned().unwrap_or_default();
        Self::packed(cells, width, height, &first, edges, Some(mixed).filter(|mixed| mixed.distinct_rules().len() > 1))
    }

    fn packed(
        cells: &[u8],
        width: usize,
        height: usize,
        rule: &Rule,
        edges: Edges,
        mixed: Option<Mixed>,
    ) -> Result<Self> {
        let mut setting =
            Setting { board: Some(Topology::board(edges.into(), width as u64, height as u64)), ..Setting::default() };
        setting.set_rule(rule)?;
        let shape = Shape::new(width, height, setting.topology().edges() == Some(Edges::Wrap));
        let options = Options::new();
        let kernel = Kernel::new(setting.transition(), options.vector_bits);
        let mut words = memory::zeroed(cells.len() / width * shape.words_per_row())?;
        let len = shape.words_per_row() * height;
        let area = width * height;
        let are_cells = vectorize!(kernel.backend, simd => {
            let mut are_cells = true;
            for (slot, board) in words.chunks_exact_mut(len).enumerate() {
                are_cells &= pack(simd, &cells[board_in(&mixed, slot) * area..][..area], width, board);
            }
            are_cells
        });
        if !are_cells {
            cells.chunks_exact(width).enumerate().try_for_each(|(y, row)| grid::check_row(row, y, width))?;
        }
        let workers = Workers::new(options.threads);
        Ok(Self { setting, shape, options, kernel, mixed, workers, words, gpu: GpuSide::default() }.with_mixed_gates())
    }

    fn with_mixed_gates(mut self) -> Self {
        if let Some(mixed) = &mut self.mixed {
            self.kernel.cost = mixed.compile(self.options.vector_bits);
        }
        self
    }

    /// Uses other threads, memory or vectors, or [`Engine::Gpu`]. Any other forced engine keeps it off the GPU.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        let has_same_gates = options.vector_bits == self.options.vector_bits;
        let batch = Self { options, workers: Workers::new(options.threads), gpu: GpuSide::default(), ..self };
        if has_same_gates {
            return batch;
        }
        Self { kernel: Kernel::new(batch.setting.transition(), options.vector_bits), ..batch }.with_mixed_gates()
    }

    fn board_len(&self) -> usize {
        self.shape.words_per_row() * self.shape.height
    }

    fn boards(&self) -> usize {
        self.words.len() / self.board_len()
    }

    fn board_in(&self, slot: usize) -> usize {
        board_in(&self.mixed, slot)
    }

    /// The live cells of each board.
    pub fn populations(&self) -> impl ExactSizeIterator<Item = u64> + '_ {
        let mut populations = vec![0; self.boards()];
        self.copy_populations(&mut populations);
        populations.into_iter()
    }

    /// Writes the boards as [`new`](Self::new) takes them.
    pub fn copy_to(&self, cells: &mut [u8]) -> Result<()> {
        let expected = self.words.len() / self.shape.words_per_row() * self.shape.width;
        if cells.len() != expected {
            return Err(Error::invalid(format!("the boards have {expected} cells, not {}", cells.len())));
        }
        let area = self.shape.width * self.shape.height;
        vectorize!(self.kernel.backend, simd => for (slot, board) in self.words.chunks_exact(self.board_len()).enumerate() {
            unpack(simd, board, self.shape.width, &mut cells[self.board_in(slot) * area..][..area]);
        });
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
        for (slot, board) in self.words.chunks(self.board_len()).enumerate() {
            row[self.board_in(slot)] = count_ones(self.kernel.backend, board);
        }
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

    /// The board that is stored in this place, under its own rule.
    fn pattern_in(&self, slot: usize) -> Result<Pattern> {
        let row_len = self.shape.words_per_row();
        let len = self.board_len();
        let mut builder = Builder::new(self.options.max_memory);
        for (i, &word) in self.words[slot * len..][..len].iter().enumerate() {
            builder.add_word((i % row_len * 64) as i64, (i / row_len) as i64, word)?;
        }
        let mut setting = self.setting.clone();
        self.mixed.iter().try_for_each(|mixed| setting.set_rule(mixed.rule_in(slot)))?;
        Ok(Pattern::new(builder.finish()?, setting))
    }

    fn advance_alone(&mut self, slot: usize, generations: &BigUint, control: &mut Control) -> Result<()> {
        let mut universe = Universe::with_options(&self.pattern_in(slot)?, self.options)?;
        universe.advance_with(generations.clone(), control)?;
        let len = self.board_len();
        let board = &mut self.words[slot * len..][..len];
        board.fill(0);
        universe.scan(Rect::ALL, &mut |patch: Patch| patch.toggle_in_rows(board, self.shape.words_per_row()))
    }
}

fn count_boards(cells: &[u8], width: usize, height: usize) -> Result<usize> {
    let rows = grid::flat_height(cells.len(), width)?;
    if height.checked_mul(width).is_none_or(|area| area == 0) || !rows.is_multiple_of(height) {
        return Err(Error::invalid(format!("{} cells do not make boards of {width}×{height}", cells.len())));
    }
    Ok(rows / height)
}

/// The caller's number for the board that is stored in this place.
#[inline(always)]
fn board_in(mixed: &Option<Mixed>, slot: usize) -> usize {
    mixed.as_ref().map_or(slot, |mixed| mixed.board_in(slot))
}
