//! How many threads an attempt at a step gets, and how large their batches are.

use super::coordinator::MOST_THREADS;
use crate::engine::Work;

/// Enough for a core to have as many cache misses in flight as it can.
const LARGEST_BATCH: usize = 64;
/// A collection must keep what the open batches have made, so they are smaller in little memory.
const MEMORY_PER_NODE_OF_BATCH: usize = 1 << 18;
/// A step calls on other threads once it has done this much work alone.
const WORK_ALONE: Work = 300_000;
/// It also needs this many nodes in an average batch. Where a pattern has only a few busy places, each node waits for
/// the last, and a second thread would only pull them out of the first one's cache.
const LEAST_BREADTH: f64 = 7.0;
/// Threads that split their batches leave this much of the breadth.
const BREADTH_WHEN_SHARED: f64 = 0.65;
/// A shorter list of unsolved nodes is solved sooner than another thread could fetch it.
const LEAST_SHARED: usize = 8;
/// Fewer batches say little of the breadth.
const BATCHES_TO_JUDGE: u64 = 256;

/// The nodes that were solved, and the batches that they were in.
#[derive(Clone, Copy, Default)]
pub struct Breadth {
    pub nodes: u64,
    pub batches: u64,
}

#[derive(Clone, Copy)]
pub struct Schedule {
    pub threads: usize,
    /// The most nodes in a batch.
    pub batch: usize,
    /// The fewest unsolved nodes that are shared with an idle thread.
    pub least_shared: usize,
    /// The work after which to ask again.
    pub work: Work,
}

#[derive(Default)]
pub struct Scheduler {
    is_narrow: bool,
    /// Memory ran out among threads, each of which holds its own batches.
    pub is_cramped: bool,
    /// Every thread is used on anything, as tests need.
    #[cfg(test)]
    pub is_eager: bool,
}

impl Scheduler {
    /// For a step that has done this much work.
    pub fn schedule(&self, threads: usize, memory: usize, work: Work) -> Schedule {
        let all_batches = (memory / MEMORY_PER_NODE_OF_BATCH).max(1);
        let schedule = |threads: usize, work| Schedule {
            threads,
            batch: (all_batches / threads).clamp(1, LARGEST_BATCH),
            least_shared: LEAST_SHARED,
            work,
        };
        #[cfg(test)]
        if self.is_eager && !self.is_cramped {
            return Schedule { least_shared: 2, ..schedule(threads, Work::MAX) };
        }
        let threads = threads.min(MOST_THREADS).min(all_batches / LEAST_SHARED);
        if threads <= 1 || self.is_narrow || self.is_cramped {
            schedule(1, Work::MAX)
        } else if work < WORK_ALONE {
            schedule(1, WORK_ALONE - work)
        } else {
            schedule(threads, Work::MAX)
        }
    }

    pub fn learn(&mut self, schedule: Schedule, Breadth { nodes, batches }: Breadth) {
        let least = if schedule.threads == 1 { LEAST_BREADTH } else { LEAST_BREADTH * BREADTH_WHEN_SHARED };
        if batches >= BATCHES_TO_JUDGE {
            self.is_narrow = (nodes as f64) < least * batches as f64;
        }
    }
}
