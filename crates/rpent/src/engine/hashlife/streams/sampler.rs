//! Estimates how much of plain HashLife's work is on squares that could have been moved.

use super::survey::survey;
use super::{LEAST_LEVEL, MOST_LEVEL};
use crate::engine::Work;
use crate::engine::hashlife::context::{Context, Halt, Places};
use crate::quadtree::Id;

pub struct Sampler {
    /// The work between two samples, and the context's work when the last was due.
    interval: Work,
    sampled_at: Work,
    /// One of the latest batch at the least level. Smaller squares would be spared only if theirs were moved.
    enclosing: Id,
}

impl Sampler {
    pub fn new(interval: Work) -> Self {
        Self { interval, sampled_at: 0, enclosing: Id::EMPTY }
    }

    /// Takes note of a batch of nodes whose own work has just been counted.
    #[inline(always)]
    pub fn see(&mut self, context: &mut Context, batch: Places, level: u32) -> Result<(), Halt> {
        if level == LEAST_LEVEL {
            self.enclosing = self.pick(context, batch.clone());
        }
        if context.work < self.sampled_at + self.interval { Ok(()) } else { self.sample(context, batch, level) }
    }

    /// Each sample takes another place in its batch.
    fn pick(&self, context: &Context, batch: Places) -> Id {
        context.stack[batch.start + (self.sampled_at / self.interval) as usize % batch.len()]
    }

    #[cold]
    fn sample(&mut self, context: &mut Context, batch: Places, level: u32) -> Result<(), Halt> {
        let due = (context.work - self.sampled_at) / self.interval;
        let node = self.pick(context, batch);
        let before = context.work;
        let could_move = level <= MOST_LEVEL
            && survey(context, node, level)?.is_some()
            && (level >= LEAST_LEVEL || survey(context, self.enclosing, LEAST_LEVEL)?.is_some());
        context.tally.samples += due;
        context.tally.samples_of_streams += if could_move { due } else { 0 };
        // The surveys' own work is not sampled.
        self.sampled_at += due * self.interval + (context.work - before);
        Ok(())
    }
}
