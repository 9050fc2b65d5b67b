//! Stepping a flat engine for a while, and measuring its rate.

use std::ops::ControlFlow;

use crate::engine::{self, Flat, Stepped, Work};
use crate::error::Result;
use crate::workers::Workers;

/// A flat engine's rate is measured over this much work.
const WORK_PER_RATE: Work = 50_000;

/// The steps that a flat engine takes between two reports.
#[derive(Default)]
pub struct Slice {
    pub generations: u64,
    pub work: Work,
    pub nominal_work: Work,
    /// The work of a generation in the latest steps: enough of them to even out the luck of a memo.
    pub rate: f64,
    /// The steps that are to give the next rate.
    recent_generations: u64,
    recent_work: Work,
    was_at_edge: bool,
    /// The latest step brought cells to an edge.
    pub has_arrived: bool,
}

impl Slice {
    /// Steps through `generations`, or until `is_over`. If a step fails, the slice has those before it.
    pub fn run(
        &mut self,
        flat: &mut dyn Flat,
        generations: u64,
        starts_odd: bool,
        workers: &mut Workers,
        is_over: impl Fn(&Self) -> bool,
    ) -> Result<()> {
        self.was_at_edge = flat.is_at_edge();
        engine::advance(flat, generations, starts_odd, workers, |flat, stepped| {
            self.add(stepped, flat.is_at_edge());
            Ok(if is_over(self) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })
    }

    fn add(&mut self, stepped: Stepped, is_at_edge: bool) {
        self.generations += stepped.generations;
        self.work += stepped.work;
        self.nominal_work += stepped.nominal_work;
        self.recent_generations += stepped.generations;
        self.recent_work += stepped.work;
        if self.recent_work >= WORK_PER_RATE || self.recent_work == self.work {
            // Part of a generation tells at least what a whole one costs.
            self.rate = self.recent_work as f64 / self.recent_generations.max(1) as f64;
        }
        if self.recent_work >= WORK_PER_RATE {
            self.recent_generations = 0;
            self.recent_work = 0;
        }
        self.has_arrived = is_at_edge && !self.was_at_edge;
        self.was_at_edge = is_at_edge;
    }
}
