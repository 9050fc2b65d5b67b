//! How many threads an attempt at a step gets, and how large their batches are.

use super::crew::MOST_MEMBERS;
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
pub struct Staff {
    pub threads: usize,
    /// The most nodes in a batch.
    pub batch: usize,
    /// The fewest unsolved nodes that are shared with a hungry thread.
    pub least_shared: usize,
    /// The work after which to ask again.
    pub work: Work,
}

#[derive(Default)]
pub struct Staffing {
    is_narrow: bool,
    /// Memory ran out among threads, each of which holds its own batches.
    pub is_cramped: bool,
    /// Every thread is used on anything, as tests need.
    #[cfg(test)]
    pub is_eager: bool,
}

impl Staffing {
    /// For a step that has done this much work.
    pub fn staff(&self, threads: usize, memory: usize, work: Work) -> Staff {
        let all_batches = (memory / MEMORY_PER_NODE_OF_BATCH).max(1);
        let staff = |threads: usize, work| Staff {
            threads,
            batch: (all_batches / threads).clamp(1, LARGEST_BATCH),
            least_shared: LEAST_SHARED,
            work,
        };
        #[cfg(test)]
        if self.is_eager && !self.is_cramped {
            return Staff { least_shared: 2, ..staff(threads, Work::MAX) };
        }
        let threads = threads.min(MOST_MEMBERS).min(all_batches / LEAST_SHARED);
        if threads <= 1 || self.is_narrow || self.is_cramped {
            staff(1, Work::MAX)
        } else if work < WORK_ALONE {
            staff(1, WORK_ALONE - work)
        } else {
            staff(threads, Work::MAX)
        }
    }

    pub fn learn(&mut self, staff: Staff, Breadth { nodes, batches }: Breadth) {
        let least = if staff.threads == 1 { LEAST_BREADTH } else { LEAST_BREADTH * BREADTH_WHEN_SHARED };
        if batches >= BATCHES_TO_JUDGE {
            self.is_narrow = (nodes as f64) < least * batches as f64;
        }
    }
}
