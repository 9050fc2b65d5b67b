//! Ends the process when a signal or the time limit comes while it waits on a pipe or a terminal.
//!
//! Work that computes looks for those itself, but a blocked read or write cannot.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use rpent::CancelHandle;

use crate::failure::{INTERRUPTED, LIMIT_REACHED, say};

const LOOK_EVERY: Duration = Duration::from_millis(10);

#[derive(Clone)]
pub struct Watchdog {
    pub cancel: CancelHandle,
    pub deadline: Option<Instant>,
}

impl Watchdog {
    /// The exit status and its reason, if the command should have stopped.
    pub fn reason_to_stop(&self) -> Option<(u8, &'static str)> {
        if self.cancel.is_cancelled() {
            return Some((INTERRUPTED, "interrupted"));
        }
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        is_late.then_some((LIMIT_REACHED, "the time limit was reached"))
    }

    /// Does `work`, which must leave nothing to clean up. If it is still going a `grace` after the
    /// command should have stopped, the process ends.
    pub fn watch<T>(&self, doing: &'static str, grace: Duration, work: impl FnOnce() -> T) -> T {
        let (_working, finished) = mpsc::channel::<()>();
        let still_working = move |wait: Duration| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
        let watchdog = self.clone();
        // Where there is no thread to be had, a second signal still ends the process.
        let _ = thread::Builder::new().spawn(move || {
            while still_working(LOOK_EVERY) {
                if let Some((status, reason)) = watchdog.reason_to_stop()
                    && still_working(grace)
                {
                    // Standard error may be the very pipe that is full.
                    let _ = thread::Builder::new().spawn(move || say(format_args!("error: {reason} while {doing}")));
                    thread::sleep(2 * LOOK_EVERY);
                    std::process::exit(status.into());
                }
            }
        });
        work()
    }
}
