//! The step for cells that are bytes: those of rules with more than two states, or a longer range.
//!
//! | Rule | Stepper |
//! |---|---|
//! | Generations | `generations`: byte shuffles, 32 cells at a time |
//! | Any other on the 3×3 square | `lookup`: the rule's own function, behind caches of squares |
//! | Larger than Life | `sums`: a few `taps` on running sums |

mod generations;
mod lookup;
mod sums;
mod taps;
mod window;

use std::sync::Arc;

pub use lookup::{Eight, Four, Lookup, quarters_of, rows_of};
pub use window::{CHUNK, StateWindow, array_at, array_at_mut};

use super::Work;
use super::backend::Backend;
use crate::error::Result;
use crate::geometry::Point;
use crate::rule::{Local, StateTransition};
use generations::Generations;
use sums::{SumPlan, Sums};

/// About the widest margin that repays its cells.
const BEST_MARGIN: usize = 10;

static BM: std::sync::LazyLock<usize> = std::sync::LazyLock::new(|| std::env::var("BM").map_or(BEST_MARGIN, |s| s.parse().unwrap()));
/// A rule made ready for one instruction set. Clones share what was worked out.
#[derive(Clone)]
pub struct StateKernel {
    pub backend: Backend,
    pub transition: StateTransition,
    method: Method,
}

#[derive(Clone)]
enum Method {
    Generations(Generations),
    Lookup(Arc<Local>),
    Sums(Arc<SumPlan>),
}

impl StateKernel {
    /// Triangular cells are counted from the grid's `corner`.
    pub fn new(transition: StateTransition, corner: Point, max_vector_bits: u32) -> Self {
        let method = match &transition {
            StateTransition::Local(rule) => {
                Generations::of(rule).map_or_else(|| Method::Lookup(Arc::clone(rule)), Method::Generations)
            }
            StateTransition::LongRange { rule, outcomes, .. } => {
                Method::Sums(Arc::new(SumPlan::new(rule, outcomes, corner)))
            }
        };
        Self { backend: Backend::up_to(max_vector_bits), transition, method }
    }

    pub fn reach(&self) -> usize {
        self.transition.reach() as usize
    }

    /// The side of the squares that it is best at, which is a power of two. Larger ones spend less on their margins,
    /// and smaller ones less on cells that are still.
    pub fn best_side(&self) -> usize {
        match self.method {
            Method::Lookup(_) => 32,
            Method::Generations(_) => 128,
            Method::Sums(_) => (2 * self.reach()).next_power_of_two().max(std::env::var("SIDE").map_or(128, |s| s.parse().unwrap())),
        }
    }

    /// The generations for which a window is best stepped. More spend less on moving its cells, and fewer on its margin.
    pub fn best_stride(&self) -> usize {
        match &self.method {
            Method::Lookup(_) => 1,
            // Across the edge of a torus, a triangle in the margin may point the wrong way.
            Method::Sums(plan) if plan.is_triangular() => 1,
            Method::Generations(_) | Method::Sums(_) => 1 << (*BM / self.reach()).max(1).ilog2(),
        }
    }

    /// The work of finding this many cells after some generations, if no cache misses.
    pub fn work_for(&self, width: usize, height: usize, generations: usize) -> Work {
        let margins = (0..generations).map(|later| 2 * later * self.reach());
        let work_with = |margins: usize| match &self.method {
            Method::Generations(rule) => rule.work_for(width + margins, height + margins),
            Method::Lookup(_) => Lookup::work_for(width + margins, height + margins),
            Method::Sums(plan) => plan.work_for(width + margins, height + margins),
        };
        margins.map(work_with).sum()
    }

    /// The most memory that a stepper takes.
    pub fn bytes_for(&self, side: usize, cache_bytes: usize) -> usize {
        StateWindow::bytes_for(side)
            + match &self.method {
                Method::Generations(_) => 0,
                Method::Lookup(_) => cache_bytes,
                Method::Sums(plan) => plan.bytes_for(side),
            }
    }

    /// For one thread, and windows of up to this `side` with their margins.
    pub fn stepper(&self, side: usize, cache_bytes: usize) -> Result<StateStepper> {
        let scratch = match &self.method {
            Method::Generations(rule) => Scratch::Generations(rule.clone()),
            Method::Lookup(rule) => Scratch::Lookup(Lookup::new(rule, cache_bytes)?),
            Method::Sums(plan) => Scratch::Sums(Sums::new(plan, side)?),
        };
        Ok(StateStepper { window: StateWindow::new(side, self.reach())?, backend: self.backend, scratch })
    }
}

pub struct StateStepper {
    pub window: StateWindow,
    backend: Backend,
    scratch: Scratch,
}

enum Scratch {
    Generations(Generations),
    Lookup(Lookup),
    Sums(Sums),
}

impl StateStepper {
    /// Steps the window from an even or an `odd` generation, and gives the work of any cache misses.
    #[inline]
    pub fn step(&mut self, odd: bool) -> Work {
        self.window.step_by(|frame| {
            match &mut self.scratch {
                Scratch::Generations(rule) => rule.step(self.backend, frame),
                Scratch::Sums(sums) => sums.step(self.backend, frame, odd),
                Scratch::Lookup(lookup) => return lookup.step(frame),
            }
            0
        })
    }
}
