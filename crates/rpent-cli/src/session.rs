//! What every command starts with: settings, signals, the time limit and the input.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::{Duration, Instant};

use rpent::{Control, Edges, GpuAdapter, Options, Pattern, Reader, Rule, Universe};

use crate::args::{EdgeChoice, Input, Limits, Space, StudioInput};
use crate::failure::{BAD_INPUT, Failure, INTERRUPTED, LIMIT_REACHED, Outcome, printable, say, warn_all};
use crate::progress::Meter;
use crate::signals;
use crate::watchdog::Watchdog;

/// How long a read or a write may go on once the command should have stopped.
pub const GRACE: Duration = Duration::from_millis(100);
const ONLY_INPUT: &str = "input";

pub struct Session {
    pub options: Options,
    pub watchdog: Watchdog,
    forces_gpu: bool,
}

impl Session {
    pub fn start(limits: &Limits) -> Self {
        let deadline = limits.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let watchdog = Watchdog { cancel: signals::listen(), deadline };
        Self { options: limits.options(), watchdog, forces_gpu: limits.forces_gpu() }
    }

    /// The signals and the time limit.
    pub fn quiet_control(&self) -> Control<'static> {
        let control = Control::new().cancel_on(&self.watchdog.cancel);
        match self.watchdog.deadline {
            Some(deadline) => control.timeout(deadline.saturating_duration_since(Instant::now())),
            None => control,
        }
    }

    /// The signals and the time limit, with a progress bar that counts in `unit`.
    pub fn control(&self, unit: &'static str) -> Control<'static> {
        self.metered(Meter::new(unit, self.watchdog.deadline.is_none()))
    }

    /// The same for a search, which gives up long before its end if it has been given no `limit`.
    pub fn search_control(&self, limit: Option<u64>) -> Control<'static> {
        self.metered(Meter::new("generations", limit.is_some() && self.watchdog.deadline.is_none()))
    }

    /// The same for work that has no end, and so only a count.
    pub fn endless_control(&self, unit: &'static str) -> Control<'static> {
        self.metered(Meter::endless(unit))
    }

    fn metered(&self, mut meter: Meter) -> Control<'static> {
        self.quiet_control().on_progress(move |progress| meter.update(progress))
    }

    pub fn load(&self, input: &Input) -> Outcome<Pattern> {
        self.load_as(input.source.as_deref(), ONLY_INPUT, &input.space)
    }

    /// An error in text that has no file calls it by `label`.
    pub fn load_as(&self, source: Option<&Path>, label: &str, space: &Space) -> Outcome<Pattern> {
        // A large input should not be read in vain.
        if self.forces_gpu {
            warn_all(GpuAdapter::find()?.warning().as_slice());
        }
        let reader = space.rule.as_deref().into_iter().fold(self.reader(space), Reader::rule_named);
        let pattern = self.read(&reader, source, label)?;
        if let Some(rule) = space.rule.as_deref().filter(|_| stands_for_markings(&pattern)) {
            say(format_args!("warning: without --keep-states, {} runs as its live cells", printable(rule)));
        }
        let told = pattern.warnings().len();
        let pattern = space.apply_edges(pattern)?;
        warn_all(pattern.warnings().get(told..).unwrap_or_default());
        Ok(pattern)
    }

    /// Cells that are to be used under the rule of `pattern`.
    pub fn load_other(&self, source: &Path, label: &str, pattern: &Pattern, space: &Space) -> Outcome<Pattern> {
        let reader = space.reader_of_folders().options(self.options).knowing(pattern.rule());
        let other = self.read(&reader, Some(source), label)?;
        let [own, used] = [&other, pattern].map(|pattern| pattern.rule().to_string());
        // Whatever names no rule is read as Life.
        if !other.rule().is_life() && own.split(':').next() != used.split(':').next() {
            say(format_args!("warning: {label} has the rule {own}, but its cells are used under {used}"));
        }
        Ok(other)
    }

    pub fn reader(&self, space: &Space) -> Reader {
        space.reader().options(self.options)
    }

    pub fn read(&self, reader: &Reader, source: Option<&Path>, label: &str) -> Outcome<Pattern> {
        let source = source.filter(|path| path.as_os_str() != "-");
        if source.is_none() && io::stdin().is_terminal() {
            say("Paste a pattern or a board, then press Ctrl-D on a new line.");
        }
        let read = || source.map_or_else(|| reader.read(io::stdin().lock()), |path| reader.load(path));
        let pattern = self.watchdog.watch("reading the input", GRACE, read);
        // Ctrl-C also ends whatever was writing to the pipe, and so cuts the input short.
        if self.watchdog.cancel.is_cancelled() {
            return Err(Failure::new(INTERRUPTED, "interrupted while reading the input"));
        }
        let pattern = pattern.map_err(|error| match error.kind() {
            rpent::ErrorKind::OutOfMemory => {
                Failure::new(LIMIT_REACHED, "the input does not fit in the memory limit (--max-memory)")
            }
            _ => Failure::in_source(
                error,
                &source.filter(|path| path.exists()).map_or(label.into(), Path::to_string_lossy),
            ),
        })?;
        // Of several inputs, each is named.
        let which = if label == ONLY_INPUT { String::new() } else { format!("{label}: ") };
        pattern.warnings().iter().for_each(|warning| say(format_args!("warning: {which}{warning}")));
        Ok(pattern)
    }

    /// What `view` or `serve` was given, advanced by `-g`. If it was given nothing, that is the built-in `fallback`.
    pub fn studio_pattern(&self, given: &StudioInput, fallback: Option<&str>) -> Outcome<Pattern> {
        let input = &given.input;
        let source = input.source.as_deref().or(fallback.map(Path::new));
        let pattern = match given.blank {
            true => input.space.apply_edges(Universe::new(&input.space.rule()?.unwrap_or_default()).to_pattern()?)?,
            false => self.load_as(source, ONLY_INPUT, &input.space)?,
        };
        Ok(self.advance(&pattern, input)?.to_pattern()?)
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
    /// One that finds rules as the flags say, and forces none.
    pub fn reader(&self) -> Reader {
        if self.keep_states { self.reader_of_folders().keep_states() } else { self.reader_of_folders() }
    }

    fn reader_of_folders(&self) -> Reader {
        self.rules.iter().fold(Reader::new(), Reader::rules)
    }

    pub fn rule(&self) -> Outcome<Option<Rule>> {
        Ok(self.rule.as_deref().map(|text| self.reader().find_rule(text)).transpose()?)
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

/// For a fresh seed.
pub fn random_number() -> Outcome<u64> {
    getrandom::u64().map_err(|error| Failure::new(BAD_INPUT, format!("cannot draw a seed ({error})")))
}

/// Whether its rule was given as a History or Super rule, of which only the live cells are kept.
fn stands_for_markings(pattern: &Pattern) -> bool {
    pattern.rule().keeping_states().is_ok_and(|kept| kept != *pattern.rule())
}
