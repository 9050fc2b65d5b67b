//! What every command starts with: settings, signals, the time limit and the input.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use rpent::{CancelHandle, Control, Edges, Options, Pattern, Reader, Rule, Universe};

use crate::args::{EdgeChoice, Input, Limits, Space};
use crate::failure::{BAD_INPUT, Failure, INTERRUPTED, LIMIT_REACHED, Outcome, say, warn_all};
use crate::progress::Meter;

pub struct Session {
    pub options: Options,
    pub cancel: CancelHandle,
    deadline: Option<Instant>,
    /// The input is being read. That may block, and there is nothing yet to lose by exiting.
    reading: Arc<AtomicBool>,
}

impl Session {
    pub fn start(limits: &Limits) -> Self {
        let (cancel, reading) = (CancelHandle::new(), Arc::new(AtomicBool::new(false)));
        let (handle, is_reading) = (cancel.clone(), reading.clone());
        // Without a handler a signal simply ends the process, and no file is harmed by that.
        let _ = ctrlc::set_handler(move || {
            if is_reading.load(Ordering::SeqCst) {
                say("error: interrupted while reading the input");
                std::process::exit(INTERRUPTED.into());
            }
            handle.cancel();
        });
        let deadline = limits.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        Self { options: limits.options(), cancel, deadline, reading }
    }

    /// The signals and the time limit, with a progress bar that counts in `unit`.
    pub fn control(&self, unit: &'static str) -> Control<'static> {
        let mut meter = Meter::new(unit, self.deadline.is_none());
        let control = Control::new().cancel_on(&self.cancel).on_progress(move |progress| meter.update(progress));
        match self.deadline {
            Some(deadline) => control.timeout(deadline.saturating_duration_since(Instant::now())),
            None => control,
        }
    }

    pub fn load(&self, input: &Input) -> Outcome<Pattern> {
        self.load_from(input.source.as_deref(), &input.space)
    }

    pub fn load_from(&self, source: Option<&Path>, space: &Space) -> Outcome<Pattern> {
        let reader = Reader::new().options(self.options);
        let reader = space.rule()?.iter().fold(reader, Reader::rule);
        let source = source.filter(|path| path.as_os_str() != "-");
        if source.is_none() && io::stdin().is_terminal() {
            say("Paste a pattern or a board, then press Ctrl-D on a new line.");
        }
        self.reading.store(true, Ordering::SeqCst);
        if let Some(deadline) = self.deadline {
            let reading = self.reading.clone();
            let _ = std::thread::Builder::new().spawn(move || {
                std::thread::sleep(deadline.saturating_duration_since(Instant::now()));
                if reading.load(Ordering::SeqCst) {
                    say("error: the time limit was reached while reading the input, before its first generation");
                    std::process::exit(LIMIT_REACHED.into());
                }
            });
        }
        let pattern = source.map_or_else(|| reader.read(io::stdin().lock()), |path| reader.load(path));
        self.reading.store(false, Ordering::SeqCst);
        let pattern = pattern.map_err(|error| match error.kind() {
            rpent::ErrorKind::OutOfMemory => {
                Failure::new(LIMIT_REACHED, "the input does not fit in the memory limit (--max-memory)")
            }
            _ => Failure::in_source(
                error,
                &source.filter(|path| path.exists()).map_or("input".into(), Path::to_string_lossy),
            ),
        })?;
        warn_all(pattern.warnings());
        space.apply_edges(pattern)
    }

    /// The input, advanced by `-g`.
    pub fn advanced(&self, input: &Input) -> Outcome<Universe> {
        self.advance(&self.load(input)?, input)
    }

    pub fn advance(&self, pattern: &Pattern, input: &Input) -> Outcome<Universe> {
        let mut universe = Universe::with_options(pattern, self.options)?;
        let advanced =
            universe.advance_with(input.generations.clone().unwrap_or_default(), &mut self.control("generations"));
        advanced.map_err(|error| Failure::at_generation(error, universe.generation()))?;
        Ok(universe)
    }
}

impl Space {
    pub fn rule(&self) -> Outcome<Option<Rule>> {
        Ok(self.rule.as_deref().map(str::parse).transpose()?)
    }

    pub fn apply_edges(&self, pattern: Pattern) -> Outcome<Pattern> {
        Ok(match self.edges {
            Some(EdgeChoice::Dead) => pattern.with_edges(Edges::Dead)?,
            Some(EdgeChoice::Wrap) => pattern.with_edges(Edges::Wrap)?,
            Some(EdgeChoice::Infinite) => pattern.without_edges()?,
            None => pattern,
        })
    }
}

/// The user's seed, or a fresh one, which is shown so that the run can be repeated.
pub fn seed_or_fresh(seed: Option<u64>) -> Outcome<u64> {
    let fresh = || getrandom::u64().inspect(|seed| say(format_args!("seed {seed}")));
    seed.map_or_else(fresh, Ok)
        .map_err(|error| Failure::new(BAD_INPUT, format!("cannot draw a seed ({error}); give --seed")))
}
