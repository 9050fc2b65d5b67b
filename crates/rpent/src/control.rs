//! Watching and stopping long work.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use crate::error::{Error, ErrorKind, Result};
use crate::options::Engine;

/// Even gzip writes this much in a few milliseconds. A smaller result is always written to its end.
const BYTES_PER_POLL: usize = 1 << 16;

/// Stops work from another thread, a signal handler or a progress callback. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct CancelHandle(Arc<AtomicBool>);

impl CancelHandle {
    /// A handle that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops all work that watches this handle, now and later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// How far a piece of work has come.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The generations advanced or searched, or the soups counted. A [`Batch`](crate::Batch) adds up
    /// the generations of all its boards.
    pub done: BigUint,
    /// What `done` will be at the end, at most.
    pub total: BigUint,
    /// The engine that has the cells, or [`Engine::Auto`] if none has.
    pub engine: Engine,
    /// Whether `done` grows much faster than time does, as under HashLife on the plane. The pace so
    /// far then says nothing of the time left.
    #[doc(hidden)]
    pub accelerates: bool,
}

impl Progress {
    /// For work that goes at a steady pace.
    pub(crate) fn set(&mut self, done: u64, total: u64, engine: Engine) {
        *self = Self { done: done.into(), total: total.into(), engine, accelerates: false };
    }
}

type Callback<'a> = Box<dyn FnMut(&Progress) + 'a>;

/// A time limit, a cancel handle and a progress callback for long work.
///
/// ```
/// use rpent::{Control, ErrorKind, Pattern, Universe};
/// use std::time::Duration;
///
/// let explosive: Pattern = "x = 5, y = 4, rule = B2/S\nbo2bo$2o$3bo$o2b2o!".parse()?;
/// let mut universe = Universe::from_pattern(&explosive);
/// let mut control = Control::new().timeout(Duration::from_millis(20));
/// let stopped = universe.advance_with(u64::MAX, &mut control).unwrap_err();
/// assert_eq!(stopped.kind(), ErrorKind::TimedOut);
/// println!("came as far as generation {}", universe.generation());
/// # Ok::<(), rpent::Error>(())
/// ```
#[derive(Default)]
pub struct Control<'a> {
    cancel: Option<CancelHandle>,
    deadline: Option<Instant>,
    callback: Option<Callback<'a>>,
    progress: Progress,
}

impl<'a> Control<'a> {
    /// No limit and no callback.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops once `handle` is cancelled.
    #[must_use]
    pub fn cancel_on(self, handle: &CancelHandle) -> Self {
        Self { cancel: Some(handle.clone()), ..self }
    }

    /// Stops once this much time has passed, counted from now. It needs a clock, which
    /// `wasm32-unknown-unknown` lacks.
    #[must_use]
    pub fn timeout(self, limit: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(limit), ..self }
    }

    /// Calls `callback` on the calling thread, every few milliseconds or more often.
    #[must_use]
    pub fn on_progress(self, callback: impl FnMut(&Progress) + 'a) -> Self {
        Self { callback: Some(Box::new(callback)), ..self }
    }

    /// Updates what the callback will be told, if there is one.
    pub(crate) fn record(&mut self, update: impl FnOnce(&mut Progress)) {
        if self.callback.is_some() {
            update(&mut self.progress);
        }
    }

    /// Reports progress, and fails if the work should stop.
    pub(crate) fn poll(&mut self) -> Result<()> {
        if let Some(callback) = &mut self.callback {
            callback(&self.progress);
        }
        if self.cancel.as_ref().is_some_and(CancelHandle::is_cancelled) {
            return Err(Error::new(ErrorKind::Cancelled, "interrupted"));
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Error::new(ErrorKind::TimedOut, "the time limit was reached"));
        }
        Ok(())
    }

    /// Runs one part of the work under the same limits. `translate` brings the progress of the whole
    /// up to date with that of the part.
    pub(crate) fn part<T>(
        &mut self,
        translate: impl Fn(&Progress, &mut Progress),
        work: impl FnOnce(&mut Control) -> T,
    ) -> T {
        let mut part = Control { cancel: self.cancel.clone(), deadline: self.deadline, ..Control::default() };
        if let Some(callback) = &mut self.callback {
            part = part.on_progress(|progress| {
                translate(progress, &mut self.progress);
                callback(&self.progress);
            });
        }
        work(&mut part)
    }

    /// Runs work that does not count as progress, under the same limits.
    pub(crate) fn aside<T>(&mut self, work: impl FnOnce(&mut Control) -> T) -> T {
        self.part(|_, _| {}, work)
    }

    /// A stream that polls as it is read or written.
    pub(crate) fn polling<S>(&mut self, stream: S) -> Polling<'_, 'a, S> {
        Polling { stream, control: self, unpolled: 0 }
    }
}

pub(crate) struct Polling<'c, 'a, S> {
    stream: S,
    control: &'c mut Control<'a>,
    /// The bytes written since the last poll.
    unpolled: usize,
}

impl<S: Read> Read for Polling<'_, '_, S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.control.poll().map_err(io::Error::other)?;
        self.stream.read(buffer)
    }
}

impl<S: Write> Write for Polling<'_, '_, S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unpolled >= BYTES_PER_POLL {
            self.unpolled = 0;
            self.control.poll().map_err(io::Error::other)?;
        }
        let written = self.stream.write(&bytes[..bytes.len().min(BYTES_PER_POLL)])?;
        self.unpolled += written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
