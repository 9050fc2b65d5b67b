//! Boards at one bit a cell. Small ones are advanced with a board in each lane of a vector, or on a GPU.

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
use crate::error::Result;
use crate::geometry::{Patch, Rect};
use crate::kernel::Kernel;
use crate::kernel::backend::{count_ones, vectorize};
use crate::options::{Engine, Options};
use crate::pattern::{Pattern, Setting};
use crate::quadtree::Builder;
use crate::rule::Rule;
use crate::topology::Edges;
use crate::universe::Universe;
use crate::workers::Workers;
use crate::{grid, memory};
use bytes::{pack, unpack};
use mixed::Mixed;
use on_gpu::GpuSide;

/// A board of more words than this fills the vectors alone.
const SMALL_BOARD: usize = 1 << 13;
/// A longer run than this goes board by board, to skip cycles.
const SHORT_RUN: u64 = 1 << 14;

pub struct BitBatch {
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

impl BitBatch {
    pub fn with_rules(cells: &[u8], width: usize, height: usize, rules: &[&Rule], edges: Edges) -> Result<Self> {
        let mixed = Mixed::new(rules)?;
        let first = mixed.distinct_rules().first().cloned().unwrap_or_default();
        Self::packed(cells, width, height, &first, edges, Some(mixed).filter(|mixed| mixed.distinct_rules().len() > 1))
    }

    pub fn new(cells: &[u8], width: usize, height: usize, rule: &Rule, edges: Edges) -> Result<Self> {
        Self::packed(cells, width, height, rule, edges, None)
    }

    fn packed(
        cells: &[u8],
        width: usize,
        height: usize,
        rule: &Rule,
        edges: Edges,
        mixed: Option<Mixed>,
    ) -> Result<Self> {
        let setting = super::board_setting(width, height, rule, edges)?;
        let shape = Shape::new(width, height, setting.topology().edges() == Some(Edges::Wrap));
        let options = Options::new();
        let kernel = Kernel::new(setting.transition()?, options.vector_bits);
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

    pub fn options(self, options: Options) -> Self {
        let has_same_gates = options.vector_bits == self.options.vector_bits;
        let batch = Self { options, workers: Workers::new(options.threads), gpu: GpuSide::default(), ..self };
        if has_same_gates {
            return batch;
        }
        Self { kernel: Kernel::new(batch.kernel.transition, options.vector_bits), ..batch }.with_mixed_gates()
    }

    fn board_len(&self) -> usize {
        self.shape.words_per_row() * self.shape.height
    }

    pub fn boards(&self) -> usize {
        self.words.len() / self.board_len()
    }

    fn board_in(&self, slot: usize) -> usize {
        board_in(&self.mixed, slot)
    }

    pub fn copy_to(&self, cells: &mut [u8]) {
        let area = self.shape.width * self.shape.height;
        vectorize!(self.kernel.backend, simd => for (slot, board) in self.words.chunks_exact(self.board_len()).enumerate() {
            unpack(simd, board, self.shape.width, &mut cells[self.board_in(slot) * area..][..area]);
        });
    }

    pub fn advance_with(&mut self, generations: &BigUint, control: &mut Control) -> Result<()> {
        if self.run_on_gpu(generations, 1, &mut [], control)? {
            return Ok(());
        }
        self.advance_without_mirror(generations, control)
    }

    pub fn record_populations(
        &mut self,
        every: &BigUint,
        populations: &mut [u64],
        control: &mut Control,
    ) -> Result<()> {
        let boards = self.boards();
        let (first, later) = populations.split_at_mut(boards);
        self.copy_populations(first);
        if self.run_on_gpu(every, later.len() / boards, later, control)? {
            return Ok(());
        }
        later.chunks_mut(boards).try_for_each(|row| {
            self.advance_without_mirror(every, control)?;
            self.copy_populations(row);
            Ok(())
        })
    }

    pub fn copy_populations(&self, row: &mut [u64]) {
        for (slot, board) in self.words.chunks(self.board_len()).enumerate() {
            row[self.board_in(slot)] = count_ones(self.kernel.backend, board);
        }
    }

    fn fits_a_lane(&self) -> bool {
        self.board_len() <= SMALL_BOARD
            && engine::can_run(Engine::Dense, &self.setting.dynamics(), self.setting.topology())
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
        if let Some(mixed) = &self.mixed {
            setting.set_rule(mixed.rule_in(slot))?;
        }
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

/// The caller's number for the board that is stored in this place.
#[inline(always)]
fn board_in(mixed: &Option<Mixed>, slot: usize) -> usize {
    mixed.as_ref().map_or(slot, |mixed| mixed.board_in(slot))
}
