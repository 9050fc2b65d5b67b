//! The step for cells that are bytes: those of rules with more than two states, or a longer range.
//!
//! | Rule | Stepper |
//! |---|---|
//! | Generations | `generations`: the two-state rule's gates, on planes of bits |
//! | Any other on the 3×3 square | `lookup`: the rule's own function, behind caches of squares |
//! | Larger than Life | `sums`: a few reads of running sums |

mod generations;
mod lookup;
mod sums;
mod window;

use std::sync::Arc;

pub use lookup::{Eight, Four, Lookup, quarters_of, rows_of};
pub use window::{CHUNK, StateWindow, array_at, array_at_mut};

use super::Work;
use super::backend::Backend;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::rule::{Local, StateTransition};
use generations::{Generations, GenerationsPlan};
use sums::{SumPlan, SumStepper};
use window::Frame;

/// See [`StateKernel::best_side`] and [`StateKernel::best_stride`] for what these trade.
const LOOKUP_SIDE: usize = 32;
const GENERATIONS_SIDE: usize = 128;
const GENERATIONS_STRIDE: usize = 16;

/// A rule made ready for one instruction set. Clones share what was worked out.
#[derive(Clone)]
pub struct StateKernel {
    pub backend: Backend,
    pub transition: StateTransition,
    method: Method,
}

#[derive(Clone)]
enum Method {
    Generations(GenerationsPlan),
    Lookup(Arc<Local>),
    Sums(Arc<SumPlan>),
}

impl StateKernel {
    /// Triangular cells are counted from the grid's `corner`.
    pub fn new(transition: StateTransition, corner: Point, max_vector_bits: u32) -> Self {
        let method = match &transition {
            StateTransition::Local(rule) => {
                GenerationsPlan::of(rule).map_or_else(|| Method::Lookup(Arc::clone(rule)), Method::Generations)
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
        match &self.method {
            Method::Lookup(_) => LOOKUP_SIDE,
            Method::Generations(_) => GENERATIONS_SIDE,
            Method::Sums(plan) => plan.best_side(),
        }
    }

    /// The generations for which a window is best stepped. More spend less on moving its cells, and fewer on its margin.
    pub fn best_stride(&self) -> usize {
        match &self.method {
            Method::Lookup(_) => 1,
            Method::Generations(_) => GENERATIONS_STRIDE,
            Method::Sums(plan) => plan.best_stride(),
        }
    }

    /// The work of finding this many cells after some generations, if no cache misses.
    pub fn work_for(&self, width: usize, height: usize, generations: usize) -> Work {
        let margins = |later: usize| 2 * later * self.reach();
        let sizes = (0..generations).map(|later| (width + margins(later), height + margins(later)));
        match &self.method {
            Method::Generations(plan) => {
                plan.work_for(width + margins(generations), height + margins(generations), generations)
            }
            Method::Lookup(_) => sizes.map(|(width, height)| Lookup::work_for(width, height)).sum(),
            Method::Sums(plan) => sizes.map(|(width, height)| plan.work_for(width, height)).sum(),
        }
    }

    /// What a cell may cost besides, if every cache misses.
    pub fn most_work_of_a_miss(&self) -> Work {
        if let Method::Lookup(rule) = &self.method { Lookup::rule_work(rule) } else { 0 }
    }

    /// The most memory that a stepper takes.
    pub fn bytes_for(&self, side: usize, cache_bytes: usize) -> usize {
        StateWindow::bytes_for(side)
            + match &self.method {
                Method::Generations(_) => GenerationsPlan::bytes_for(side),
                Method::Lookup(_) => cache_bytes,
                Method::Sums(plan) => plan.bytes_for(side),
            }
    }

    /// For one thread, and windows of up to this `side` with their margins.
    pub fn stepper(&self, side: usize, cache_bytes: usize) -> Result<StateStepper> {
        let inner = match &self.method {
            Method::Generations(plan) => AnyStepper::Generations(Generations::new(plan, side)?),
            Method::Lookup(rule) => AnyStepper::Lookup(Lookup::new(rule, cache_bytes)?),
            Method::Sums(plan) => AnyStepper::Sums(SumStepper::new(plan, side)?),
        };
        Ok(StateStepper { window: StateWindow::new(side, self.reach())?, backend: self.backend, inner })
    }
}

pub struct StateStepper {
    pub window: StateWindow,
    backend: Backend,
    inner: AnyStepper,
}

enum AnyStepper {
    Generations(Generations),
    Lookup(Lookup),
    Sums(SumStepper),
}

impl StateStepper {
    /// Advances the window from an even or an `odd` generation, and gives the work of any cache misses. If part of it
    /// is beyond a dead edge, `grid` is the rest.
    #[inline]
    pub fn advance(&mut self, generations: usize, odd: bool, grid: Option<Rect>) -> Work {
        let Self { window, backend, inner } = self;
        let mut one_by_one = |step: &mut dyn FnMut(Frame, bool)| {
            for done in 0..generations {
                grid.iter().filter(|_| done > 0).for_each(|&grid| window.keep_only(grid));
                window.step_by(|frame| step(frame, odd ^ (done % 2 == 1)));
            }
        };
        match inner {
            AnyStepper::Generations(stepper) => stepper.advance(*backend, window, generations, grid),
            AnyStepper::Sums(sums) => one_by_one(&mut |frame, odd| sums.step(*backend, frame, odd)),
            AnyStepper::Lookup(lookup) => {
                one_by_one(&mut |frame, _| lookup.step(frame));
                return lookup.take_work();
            }
        }
        0
    }
}
