//! Estimates how much of plain HashLife's work is on squares that could have been moved.

use super::survey::survey;
use super::{LEAST_LEVEL, MOST_LEVEL};
use crate::engine::Work;
use crate::engine::hashlife::desk::{Desk, Halt, Places};
use crate::quadtree::Id;

pub struct Sampler {
    /// The work between two samples, and the desk's work when the last was due.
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
    pub fn see(&mut self, desk: &mut Desk, batch: Places, level: u32) -> Result<(), Halt> {
        if level == LEAST_LEVEL {
            self.enclosing = self.pick(desk, batch.clone());
        }
        if desk.work < self.sampled_at + self.interval { Ok(()) } else { self.sample(desk, batch, level) }
    }

    /// Each sample takes another place in its batch.
    fn pick(&self, desk: &Desk, batch: Places) -> Id {
        desk.stack[batch.start + (self.sampled_at / self.interval) as usize % batch.len()]
    }

    #[cold]
    fn sample(&mut self, desk: &mut Desk, batch: Places, level: u32) -> Result<(), Halt> {
        let due = (desk.work - self.sampled_at) / self.interval;
        let node = self.pick(desk, batch);
        let before = desk.work;
        let could_move = level <= MOST_LEVEL
            && survey(desk, node, level)?.is_some()
            && (level >= LEAST_LEVEL || survey(desk, self.enclosing, LEAST_LEVEL)?.is_some());
        desk.tally.samples += due;
        desk.tally.samples_of_streams += if could_move { due } else { 0 };
        // The surveys' own work is not sampled.
        self.sampled_at += due * self.interval + (desk.work - before);
        Ok(())
    }
}
