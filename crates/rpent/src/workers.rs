//! Sharing a list of jobs between threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::control::{CancelHandle, Control};
use crate::error::Result;

/// How often the calling thread polls while it waits for the others.
const WAITING_POLL: Duration = Duration::from_millis(5);
/// A thread that has run out of jobs yields this many times before it sleeps: some hundreds of microseconds.
const MOST_YIELDS: usize = 1000;

/// Threads that start when they are first needed. The calling thread is one of them.
pub struct Workers {
    threads: usize,
    /// The other threads, and the process that they are in.
    pool: Option<(ThreadPool, u32)>,
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits a little without sleeping. To wake a thread takes as long as a good part of a step.
fn stay_awake_until(is_done: impl Fn() -> bool) {
    for _ in 0..MOST_YIELDS {
        let was_done = is_done();
        // One more lets the last thread report to the pool.
        std::thread::yield_now();
        if was_done {
            return;
        }
    }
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
    ///
    /// A thread starts on the same part of the list in every call, since its cache may still hold that data.
    /// Then it helps the others, from the far end of their parts.
    pub fn run<S: Send, J: Send>(
        &mut self,
        states: &mut [S],
        jobs: impl Iterator<Item = J>,
        work: impl Fn(&mut S, J) + Sync,
    ) {
        let Some((own, others)) = states.split_first_mut() else { return };
        let Some(pool) = (if others.is_empty() { None } else { self.pool() }) else {
            return jobs.for_each(|job| work(own, job));
        };
        let jobs: Vec<_> = jobs.map(|job| Mutex::new(Some(job))).collect();
        let threads = others.len() + 1;
        let busy = AtomicUsize::new(threads);
        let drain = |state: &mut S, thread: usize| {
            let [start, end] = [thread, thread + 1].map(|thread| thread * jobs.len() / threads);
            for job in (start..end).chain((0..start).rev()).chain((end..jobs.len()).rev()) {
                let job = locked(&jobs[job]).take();
                job.into_iter().for_each(|job| work(state, job));
            }
            busy.fetch_sub(1, Ordering::Relaxed);
            stay_awake_until(|| busy.load(Ordering::Relaxed) == 0);
        };
        pool.in_place_scope(|scope| {
            for state in others {
                scope.spawn(|_| drain(state, (1 + rayon::current_thread_index().unwrap_or(0)) % threads));
            }
            drain(own, 0);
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
            let taken = std::iter::from_fn(|| locked(&jobs).next());
            taken.take_while(|_| !stop.is_cancelled()).try_for_each(|job| work(state, job, control))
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

    /// Runs `lead` on the calling thread, and `help` with each of `states` on another. Where the system has no
    /// threads to give, none helps. `help` must return once `lead` has.
    pub fn lead<S: Send, T>(
        &mut self,
        states: &mut [S],
        help: impl Fn(usize, &mut S) + Sync,
        lead: impl FnOnce() -> T,
    ) -> T {
        let Some(pool) = (if states.is_empty() { None } else { self.pool() }) else { return lead() };
        pool.in_place_scope(|scope| {
            for (number, state) in states.iter_mut().enumerate() {
                let help = &help;
                scope.spawn(move |_| help(number, state));
            }
            lead()
        })
    }

    /// The other threads, or `None` where the system has none to give.
    #[inline(always)]
    fn pool(&mut self) -> Option<&ThreadPool> {
        // A browser has none, and saying so here keeps all the code for them out of its download.
        if cfg!(all(target_family = "wasm", target_os = "unknown")) {
            self.threads = 1;
            return None;
        }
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
