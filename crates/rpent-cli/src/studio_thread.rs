//! The thread that owns a studio, for the terminal and for the server.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rpent::CancelHandle;
use rpent_studio::{Host, Studio};

type Job = Box<dyn FnOnce(&mut Studio, &dyn Host) + Send>;

struct Clock {
    started: Instant,
    /// That of the latest job.
    interrupt: CancelHandle,
}

impl Host for Clock {
    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn is_interrupted(&self) -> bool {
        self.interrupt.is_cancelled()
    }
}

/// Jobs are done in order, between slices of the studio's own work. The thread ends with the last clone.
#[derive(Clone)]
pub struct StudioThread {
    jobs: Sender<(Job, CancelHandle)>,
    interrupt: CancelHandle,
    thread: Arc<JoinHandle<()>>,
}

impl StudioThread {
    pub fn spawn(mut studio: Studio) -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel::<(Job, CancelHandle)>();
        let mut clock = Clock { started: Instant::now(), interrupt: CancelHandle::new() };
        let thread = std::thread::Builder::new().spawn(move || {
            loop {
                match queue.recv_timeout(studio.work(&clock).unwrap_or(Duration::MAX)) {
                    Ok(first) => {
                        // A slice between each two would let a stream of them fall ever further behind.
                        for (job, interrupt) in [first].into_iter().chain(queue.try_iter()) {
                            clock.interrupt = interrupt;
                            job(&mut studio, &clock);
                        }
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
        })?;
        Ok(Self { jobs, interrupt: CancelHandle::new(), thread: Arc::new(thread) })
    }

    /// It is, unless it has panicked.
    pub fn is_alive(&self) -> bool {
        !self.thread.is_finished()
    }

    pub fn send(&self, job: impl FnOnce(&mut Studio, &dyn Host) + Send + 'static) {
        _ = self.jobs.send((Box::new(job), self.interrupt.clone()));
    }

    /// Stops whichever of the jobs sent so far are slow.
    pub fn interrupt(&mut self) {
        std::mem::take(&mut self.interrupt).cancel();
    }
}
