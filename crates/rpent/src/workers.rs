//! Sharing a list of jobs between threads.

use std::sync::{Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Threads that start when they are first needed. The calling thread is one of them.
pub struct Workers {
    threads: usize,
    pool: Option<ThreadPool>,
}

impl Workers {
    pub fn new(threads: usize) -> Self {
        Self { threads, pool: None }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Runs `work` on every job. Each thread has one of `states` to itself, so the number of
    /// states also limits the number of threads.
    pub fn run<S: Send, J>(
        &mut self,
        states: &mut [S],
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(&mut S, J) + Sync,
    ) {
        let Some((own, others)) = states.split_first_mut() else { return };
        let Some(pool) = (if others.is_empty() { None } else { self.pool() }) else {
            return jobs.for_each(|job| work(own, job));
        };
        let jobs = Mutex::new(jobs);
        let take = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = |state: &mut S| {
            while let Some(job) = take() {
                work(state, job);
            }
        };
        pool.in_place_scope(|scope| {
            for state in others {
                scope.spawn(|_| drain(state));
            }
            drain(own);
        });
    }

    /// The other threads, or `None` where the system has none to give.
    fn pool(&mut self) -> Option<&ThreadPool> {
        if self.pool.is_none() && self.threads > 1 {
            self.pool = ThreadPoolBuilder::new().num_threads(self.threads - 1).build().ok();
            if self.pool.is_none() {
                self.threads = 1;
            }
        }
        self.pool.as_ref()
    }
}
