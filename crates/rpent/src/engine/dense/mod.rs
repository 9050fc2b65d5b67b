//! The dense engine: a finite board at one bit a cell.
//!
//! A large board is stepped a *piece* at a time. A piece is copied into a workspace with a margin of
//! its neighbours' cells, advanced for as many generations as the margin is deep, and copied back.
//!
//! ```text
//!     the board                                   a workspace
//!     +---------+---------+---------+             . . . . . . . .
//!     |  piece  |  piece  |  piece  |  strip      . +---------+ .    The margin is a word wide, and a
//!     +---------+---------+---------+             . |  piece  | .    row deep for each generation.
//!     |  piece  |  piece  |  piece  |  strip      . +---------+ .    It spoils from the outside in,
//!     +---------+---------+---------+             . . . . . . . .    and is thrown away.
//!
//!     step(n):
//!         save the n rows above and below each strip
//!         for each strip, on any thread:
//!             for each piece, from the left:
//!                 load the piece and its margin into the thread's workspace
//!                 save the piece's last word of each row, as the next piece's west margin
//!                 advance the workspace by n generations
//!                 store the piece
//! ```
//!
//! 1. A workspace fits the second-level cache, so memory is read once for many generations (`pass`).
//! 2. Threads share nothing but the saved rows. If each has only one piece, it stays in its workspace (`team`).
//! 3. A workspace has a band of rows in each lane of a vector, so the kernel never moves a lane (`bands`).
//! 4. Board and workspace are both stepped in place, so a cell takes little more than its bit.

pub mod bands;
mod pass;
mod team;

use std::ops::Range;

use num_bigint::BigUint;

use super::{Cells, Flat, FlatBits, Stepped, Work};
use crate::error::{Error, Result};
use crate::geometry::{Patch, Rect, Sink};
use crate::hash::hash_words;
use crate::kernel::Kernel;
use crate::kernel::backend::count_ones;
use crate::memory;
use crate::options::Engine;
use crate::topology::{Edges, Topology};
use crate::workers::Workers;
use bands::{Bands, Shape};
use pass::Pass;
use team::Team;

/// The work of a generation of Life: a little for any board, and a unit for every few words.
const GENERATION_WORK: Work = 20;
const WORDS_PER_WORK: u64 = 3;
/// The saved rows and the first workspace take up to one part in this of a large board's own memory.
const BOARD_TO_SCRATCH: u64 = 8;
/// Each further thread takes up to this much, for its workspace and the rows that it trades.
const BYTES_PER_THREAD: u64 = 2 << 20;
/// The rows of a patch that is read out, as in a leaf.
const PATCH_ROWS: usize = 32;

/// Rows of bits, each padded with zeros to whole words.
pub struct Dense {
    kernel: Kernel,
    rect: Rect,
    wraps: bool,
    words_per_row: usize,
    words: Vec<u64>,
    generation_work: Work,
    /// The threads that the memory limit has room for.
    most_threads: usize,
    /// One for each thread.
    workspaces: Vec<Bands>,
}

impl Dense {
    /// The memory that a finite board needs.
    pub fn bytes_for(topology: &Topology) -> u64 {
        let bytes = words_in(topology) * size_of::<u64>() as u64;
        bytes + bytes / BOARD_TO_SCRATCH
    }

    /// The work of one generation.
    pub fn work_for(topology: &Topology, kernel: &Kernel) -> Work {
        (GENERATION_WORK + words_in(topology) / WORDS_PER_WORK).saturating_mul(kernel.cost)
    }

    /// An empty board, on a grid that this engine can run.
    pub fn new(topology: &Topology, kernel: Kernel, limit: usize) -> Result<Self> {
        debug_assert!(topology.size().is_some());
        let spare_bytes = (limit as u64).checked_sub(Self::bytes_for(topology)).ok_or_else(Error::out_of_memory)?;
        let (x, y) = topology.corner();
        let (width, height) = topology.sides();
        Ok(Self {
            rect: Rect::new(x, y, width, height),
            wraps: topology.edges() == Some(Edges::Wrap),
            words_per_row: width.div_ceil(64) as usize,
            words: memory::zeroed(words_in(topology) as usize)?,
            generation_work: Self::work_for(topology, &kernel),
            most_threads: 1 + (spare_bytes / BYTES_PER_THREAD) as usize,
            workspaces: Vec::new(),
            kernel,
        })
    }

    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    pub fn shape(&self) -> Shape {
        Shape::new(self.rect.width as usize, self.rect.height as usize, self.wraps)
    }

    /// The rows, for another stepper. It must keep their length, and their padding dead.
    pub fn words_mut(&mut self) -> &mut Vec<u64> {
        &mut self.words
    }

    /// The word and the bit of a cell on the board.
    fn locate(&self, x: i64, y: i64) -> (usize, usize) {
        debug_assert!(self.rect.columns().contains(&x) && self.rect.rows().contains(&y));
        let column = (x - self.rect.x) as usize;
        let row = (y - self.rect.y) as usize;
        (row * self.words_per_row + column / 64, column % 64)
    }
}

fn words_in(topology: &Topology) -> u64 {
    let (width, height) = topology.sides();
    width.div_ceil(64) * height
}

impl Cells for Dense {
    fn get(&self, x: i64, y: i64) -> bool {
        let (word, bit) = self.locate(x, y);
        self.words[word] >> bit & 1 == 1
    }

    fn scan(&self, rect: Rect, sink: Sink) -> Result<()> {
        let within = |range: Range<i64>, start: i64, len: u64| {
            let clamp = |at: i64| (at - start).clamp(0, len as i64) as usize;
            clamp(range.start)..clamp(range.end)
        };
        let columns = within(rect.columns(), self.rect.x, self.rect.width);
        let rows = within(rect.rows(), self.rect.y, self.rect.height);
        let mut patch = [0; PATCH_ROWS];
        for top in rows.clone().step_by(PATCH_ROWS) {
            let patch = &mut patch[..(rows.end - top).min(PATCH_ROWS)];
            for column in columns.start / 64..columns.end.div_ceil(64) {
                for (y, row) in (top..).zip(patch.iter_mut()) {
                    *row = self.words[y * self.words_per_row + column];
                }
                if patch.iter().any(|&row| row != 0) {
                    sink(Patch { x: self.rect.x + 64 * column as i64, y: self.rect.y + top as i64, rows: patch })?;
                }
            }
        }
        Ok(())
    }

    fn population(&self) -> BigUint {
        count_ones(self.kernel.backend, &self.words).into()
    }

    fn fingerprint(&self) -> u64 {
        hash_words(&self.words)
    }
}

impl FlatBits for Dense {
    fn add_patch(&mut self, patch: Patch) -> Result<()> {
        self.toggle(&[patch])
    }

    fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        let (word, bit) = self.locate(x, y);
        self.words[word] = self.words[word] & !(1 << bit) | u64::from(alive) << bit;
        Ok(())
    }

    fn toggle(&mut self, patches: &[Patch]) -> Result<()> {
        patches.iter().try_for_each(|&patch| {
            let from_corner = Patch { x: patch.x - self.rect.x, y: patch.y - self.rect.y, ..patch };
            from_corner.toggle_in_rows(&mut self.words, self.words_per_row)
        })
    }
}

impl Flat for Dense {
    fn engine(&self) -> Engine {
        Engine::Dense
    }

    fn step(&mut self, generations: u64, odd: bool, workers: &mut Workers) -> Result<Stepped> {
        if self.words.is_empty() {
            return Ok(Stepped { generations, work: 1, nominal_work: 1 });
        }
        let board = self.shape();
        // A step cannot be interrupted, so its length goes by the time that it really takes.
        let work = self.generation_work * self.kernel.stepper.slowdown();
        let threads = workers.threads().min(self.most_threads);
        let generations = if let Some(team) = Team::plan(&self.kernel, board, generations, work, odd, threads) {
            team.run(&mut self.words, &mut self.workspaces, workers)?;
            team.generations
        } else {
            let pass = Pass::plan(&self.kernel, board, generations, work, odd, threads);
            pass.run(&mut self.words, &mut self.workspaces, workers)?;
            pass.generations
        };
        let work = generations * self.generation_work;
        Ok(Stepped { generations, work, nominal_work: work })
    }
}
