//! The GPU engine: a dense board that a GPU steps.
//!
//! The host keeps the truth. A [`Mirror`] on the device runs ahead of it, and is copied back at each *checkpoint*:
//!
//! ```text
//!     run(n):
//!         upload the board, unless the mirror already has it
//!         advance the mirror, until n is reached, a checkpoint is due or the control says stop
//!         download it
//! ```
//!
//! So cells are read and edited as on the dense engine, and if the device fails the board is as it was at the last
//! checkpoint. Only `mirror` knows of wgpu. Without the feature `gpu`, a stand-in takes its place and finds no device.

mod adapter;
mod cost;
#[cfg_attr(not(feature = "gpu"), path = "absent.rs")]
mod mirror;

use std::ops::ControlFlow;

use num_bigint::BigUint;

pub use adapter::GpuAdapter;
pub use cost::{GpuCost, Load};
#[cfg(all(test, feature = "gpu"))]
pub use mirror::StandIn;
pub use mirror::{Mirror, look_for_hardware};

use super::dense::Dense;
use super::{Cells, Work};
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Rect, Sink};
use crate::options::Engine;

pub const NOT_BUILT_IN: &str = "this build of rpent has no GPU engine; build it with `--features gpu`";

/// The adapters that will do.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Hardware,
    Any,
}

impl Need {
    /// Only a user who asks for the GPU gets one that is imitated.
    pub fn of(chosen: Engine) -> Self {
        if chosen == Engine::Gpu { Self::Any } else { Self::Hardware }
    }
}

/// What a run to a checkpoint achieved.
#[derive(Clone, Copy, Default)]
pub struct Reached {
    pub generations: u64,
    /// The nanoseconds that the device spent on them. Devices differ too much for it to be counted as other work is.
    pub work: Work,
}

/// Adds `done` to the progress, and breaks if `control` says stop. The caller polls again once the mirror has stopped,
/// and so gets the same error.
pub fn report(done: u64, control: &mut Control) -> ControlFlow<()> {
    control.record(|progress| progress.done += done);
    if control.poll().is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

pub struct Gpu {
    board: Dense,
    need: Need,
    /// `None` before the first run, and after a failure.
    mirror: Option<Mirror>,
    /// The device's count of the live cells, if the mirror has the same cells as the board.
    population: Option<u64>,
}

impl Gpu {
    pub fn new(board: Dense, need: Need) -> Self {
        Self { board, need, mirror: None, population: None }
    }

    pub fn into_board(self) -> Dense {
        self.board
    }

    pub fn edit(&mut self) -> &mut Dense {
        self.population = None;
        &mut self.board
    }

    /// Advances from an even or an `odd` generation to the next checkpoint. If `control` stops it, that may be at once.
    /// If it fails, the cells are as they were.
    pub fn run(&mut self, generations: u64, odd: bool, limit: usize, control: &mut Control) -> Result<Reached> {
        let shape = self.board.shape();
        if shape.width == 0 || shape.height == 0 {
            return Ok(Reached { generations, work: 1 });
        }
        let mut mirror = match self.mirror.take() {
            Some(mirror) => mirror,
            None => Mirror::new(shape, 1, self.board.kernel(), self.need, limit)?,
        };
        if self.population.take().is_none() {
            mirror.upload(self.board.words_mut(), control)?;
        }
        let reached = mirror.advance(generations, odd, |passed| report(passed, control))?;
        let mut population = [0];
        mirror.count(&mut population)?;
        mirror.download(self.board.words_mut())?;
        self.population = Some(population[0]);
        self.mirror = Some(mirror);
        Ok(reached)
    }
}

impl Cells for Gpu {
    fn get(&self, x: i64, y: i64) -> bool {
        self.board.get(x, y)
    }

    fn scan(&self, rect: Rect, sink: Sink) -> Result<()> {
        self.board.scan(rect, sink)
    }

    fn population(&self) -> BigUint {
        self.population.map_or_else(|| self.board.population(), BigUint::from)
    }

    fn fingerprint(&self) -> u64 {
        self.board.fingerprint()
    }
}
