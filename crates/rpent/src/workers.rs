//! Sharing a list of jobs between threads.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::control::{CancelHandle, Control};
use crate::error::Result;

/// How often the calling thread polls while it waits for the others.
const WAITING_POLL: Duration = Duration::from_millis(5);

/// Threads that start when they are first needed. The calling thread is one of them.
pub struct Workers {
    threads: usize,
    /// The other threads, and the process that they are in.
    pool: Option<(ThreadPool, u32)>,
}

/// The jobs that one thread gets from a shared list.
fn taken_from<I: Iterator>(jobs: &Mutex<I>) -> impl Iterator<Item = I::Item> {
    std::iter::from_fn(|| jobs.lock().unwrap_or_else(PoisonError::into_inner).next())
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
        let drain = |state: &mut S| taken_from(&jobs).for_each(|job| work(state, job));
        pool.in_place_scope(|scope| {
            for state in others {
                scope.spawn(|_| drain(state));
            }
            drain(own);
        });
    }

    /// As [`run`](Self::run), for long jobs that may fail. The first failure stops them all, and so does `control`.
    pub fn try_run<S: Send, J>(
        &mut self,
        states: &mut [S],
        jobs: impl Iterator<Item = J> + Send,
        control: &mut Control,
        work: impl Fn(&mut S, J, &mut Control) -> Result<()> + Sync,
    ) -> Result<()> {
        let Some((own, others)) = states.split_first_mut() else { return Ok(()) };
        let stop = CancelHandle::new();
        let jobs = Mutex::new(jobs);
        let drain = |state: &mut S, control: &mut Control| {
            taken_from(&jobs).take_while(|_| !stop.is_cancelled()).try_for_each(|job| work(state, job, control))
        };
        let Some(pool) = (if others.is_empty() { None } else { self.pool() }) else { return drain(own, control) };
        pool.in_place_scope(|scope| {
            let (sender, results) = mpsc::channel();
            for state in others {
                let sender = sender.clone();
                let stop = &stop;
                scope.spawn(move |_| _ = sender.send(drain(state, &mut Control::new().cancel_on(stop))));
            }
            drop(sender);
            // Only this thread may poll `control`, so it does that until the others are done too.
            let mut result = drain(own, control);
            while result.is_ok() {
                result = match results.recv_timeout(WAITING_POLL) {
                    Ok(result) => result,
                    Err(RecvTimeoutError::Timeout) => control.poll(),
                    Err(RecvTimeoutError::Disconnected) => break,
                };
            }
            stop.cancel();
            result
        })
    }

    /// The other threads, or `None` where the system has none to give.
    fn pool(&mut self) -> Option<&ThreadPool> {
        self.forget_pool_of_parent();
        if self.pool.is_none() && self.threads > 1 {
            let pool = ThreadPoolBuilder::new().num_threads(self.threads - 1).build();
            self.pool = pool.ok().map(|pool| (pool, std::process::id()));
            if self.pool.is_none() {
                self.threads = 1;
            }
        }
        self.pool.as_ref().map(|(pool, _)| pool)
    }

    /// A forked process has the pool but not its threads. Even dropping it could wait on a lock that one held.
    fn forget_pool_of_parent(&mut self) {
        std::mem::forget(self.pool.take_if(|(_, process)| *process != std::process::id()));
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.forget_pool_of_parent();
    }
}
