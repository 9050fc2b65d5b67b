//! The thread that owns the universe. A new command interrupts whatever it is doing.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use rpent::{BigUint, Bounds, CancelHandle, Control, ErrorKind, Options, Pattern, Rect, Soup, Universe};

use super::history::History;

const HISTORY_BYTES: usize = 256 << 20;
/// The most cells that one edit may change.
const LARGEST_EDIT: u32 = 1 << 22;

#[derive(Clone)]
pub struct Pace {
    pub step: BigUint,
    pub interval: Duration,
}

pub enum Command {
    /// Play at this pace, or pause.
    Play(Option<Pace>),
    Forward(BigUint),
    Back(BigUint),
    GoTo(BigUint),
    Set(i64, i64, u8),
    /// Give a cell a state or, if it has that, kill it.
    Toggle(i64, i64, u8),
    /// Add a pattern, centred on a cell.
    Paste(Box<Pattern>, i64, i64),
    Fill(Rect),
    Clear,
    Identify,
    Save(PathBuf),
}

/// A state, with what the interface would otherwise have to work out from it.
#[derive(Clone)]
pub struct Snapshot {
    pub pattern: Pattern,
    pub population: BigUint,
    pub bounds: Option<Bounds>,
}

impl Snapshot {
    pub fn of(pattern: Pattern) -> Self {
        Self { population: pattern.population(), bounds: pattern.bounds(), pattern }
    }
}

pub enum Report {
    State(Box<Snapshot>),
    /// One command is finished, or given up.
    Done,
    Saved(String),
    Identity(String),
    /// Something went wrong, and play has stopped.
    Fault(String),
    Note(String),
}

struct Simulation {
    universe: Universe,
    options: Options,
    history: History,
    pace: Option<Pace>,
    commands: Receiver<Command>,
    /// A command that came in during the last one.
    waiting: Option<Command>,
    reports: Sender<Report>,
}

pub fn spawn(pattern: &Pattern, options: Options) -> rpent::Result<(Sender<Command>, Receiver<Report>)> {
    let (to_thread, commands) = mpsc::channel();
    let (reports, from_thread) = mpsc::channel();
    let universe = Universe::with_options(pattern, options)?;
    let mut history = History::new(HISTORY_BYTES);
    history.record(pattern, true);
    let simulation = Simulation { universe, options, history, pace: None, commands, waiting: None, reports };
    std::thread::Builder::new().spawn(|| simulation.serve())?;
    Ok((to_thread, from_thread))
}

impl Simulation {
    fn serve(mut self) {
        let mut due = Instant::now();
        loop {
            let wait = if self.pace.is_some() {
                due.saturating_duration_since(Instant::now())
            } else {
                Duration::from_secs(3600)
            };
            let received = self.waiting.take().map_or_else(|| self.commands.recv_timeout(wait), Ok);
            let was_command = received.is_ok();
            let result = match received {
                Ok(command) => self.obey(command),
                Err(RecvTimeoutError::Timeout) => {
                    let Some(pace) = self.pace.clone() else { continue };
                    due = Instant::now() + pace.interval;
                    self.advance(pace.step)
                }
                Err(RecvTimeoutError::Disconnected) => return,
            };
            if let Some(error) = result.err().filter(|error| error.kind() != ErrorKind::Cancelled) {
                self.pace = None;
                self.report(Report::Fault(error.to_string()));
            }
            if was_command {
                self.report(Report::Done);
            }
        }
    }

    /// If nobody is listening, the next wait for a command ends the thread.
    fn report(&self, report: Report) {
        let _ = self.reports.send(report);
    }

    fn publish(&mut self, edited: bool) -> rpent::Result<()> {
        let pattern = self.universe.to_pattern()?;
        self.history.record(&pattern, edited);
        self.report(Report::State(Box::new(Snapshot::of(pattern))));
        Ok(())
    }

    /// Runs `work` until it ends or a command arrives. Quick work always ends, so that keys pressed
    /// in a hurry all count.
    fn interruptibly<T>(
        &mut self,
        work: impl FnOnce(&mut Universe, &mut Control) -> rpent::Result<T>,
    ) -> rpent::Result<T> {
        let Self { universe, commands, waiting, .. } = self;
        let cancel = CancelHandle::new();
        let started = Instant::now();
        let mut control = Control::new().cancel_on(&cancel).on_progress(|_| {
            if waiting.is_none() && started.elapsed() > Duration::from_millis(100) {
                match commands.try_recv() {
                    Err(mpsc::TryRecvError::Empty) => return,
                    received => *waiting = received.ok(),
                }
                cancel.cancel();
            }
        });
        work(universe, &mut control)
    }

    fn advance(&mut self, generations: BigUint) -> rpent::Result<()> {
        let advanced = self.interruptibly(|universe, control| universe.advance_with(generations, control));
        self.publish(false).and(advanced)
    }

    fn go_to(&mut self, generation: BigUint) -> rpent::Result<()> {
        if generation < *self.universe.generation()
            && let Some(earlier) = self.history.before(&generation)
        {
            self.universe = Universe::with_options(earlier, self.options)?;
        }
        let now = self.universe.generation().clone();
        if generation < now {
            self.report(Report::Note(format!("history goes back no further than generation {now}")));
        }
        self.advance(generation.max(now.clone()) - now)
    }

    fn obey(&mut self, command: Command) -> rpent::Result<()> {
        let now = self.universe.generation().clone();
        let edited = match command {
            Command::Play(pace) => {
                self.pace = pace;
                return Ok(());
            }
            Command::Forward(step) => return self.advance(step),
            Command::Back(step) => return self.go_to(&now - step.min(now.clone())),
            Command::GoTo(generation) => return self.go_to(generation),
            Command::Identify => {
                let pattern = self.universe.to_pattern()?;
                let options = self.options;
                let identity = self.interruptibly(|_, control| pattern.identify_with(None, options, control))?;
                self.report(Report::Identity(identity.describe(pattern.rule())));
                return Ok(());
            }
            Command::Save(path) => {
                let warnings = self.universe.to_pattern()?.save(&path)?;
                self.report(Report::Saved(
                    [format!("saved {}", path.display())].into_iter().chain(warnings).collect::<Vec<_>>().join("; "),
                ));
                return Ok(());
            }
            Command::Set(x, y, state) => self.universe.set_state(x, y, state),
            Command::Toggle(x, y, state) if self.universe.state(x, y) == state => self.universe.set_state(x, y, 0),
            Command::Toggle(x, y, state) => self.universe.set_state(x, y, state),
            Command::Paste(pattern, x, y) => self.paste(*pattern, x, y),
            Command::Fill(rect) => self.fill(rect),
            Command::Clear => self.clear(),
        };
        self.publish(true).and(edited)
    }

    /// The live cells of a pattern, if there are few enough to edit one by one.
    fn cells_of(&self, pattern: &Pattern) -> rpent::Result<Vec<(i64, i64)>> {
        if pattern.population() > LARGEST_EDIT.into() {
            self.report(Report::Note(format!("an edit may change at most {LARGEST_EDIT} cells")));
            return Ok(Vec::new());
        }
        Ok(Universe::from_pattern(pattern).cells(pattern.bounds().unwrap_or_default().to_rect()?)?.collect())
    }

    fn paste(&mut self, pattern: Pattern, x: i64, y: i64) -> rpent::Result<()> {
        let rect = pattern.bounds().unwrap_or_default().to_rect()?;
        let dx = x - rect.x - (rect.width / 2) as i64;
        let dy = y - rect.y - (rect.height / 2) as i64;
        let states = self.universe.rule().states();
        if states > 2 && pattern.state_counts().iter().skip(states.into()).any(|count| *count != BigUint::ZERO) {
            self.report(Report::Note(format!("cannot paste: {} lacks some of those states", self.universe.rule())));
            return Ok(());
        }
        let source = Universe::from_pattern(&pattern);
        let state = |x, y| if states > 2 { source.state(x, y) } else { 1 };
        // Cells that fall off a board are left out.
        let cells = self.cells_of(&pattern)?.into_iter();
        let lost = cells.filter(|&(x, y)| self.universe.set_state(x + dx, y + dy, state(x, y)).is_err()).count();
        if lost > 0 {
            self.report(Report::Note(format!("{lost} pasted cells fell outside the grid")));
        } else if pattern.rule() != self.universe.rule()
            && !(pattern.rule().is_life() && self.universe.rule().is_life())
        {
            self.report(Report::Note(format!(
                "pasted cells of {} now run under {}",
                pattern.rule(),
                self.universe.rule()
            )));
        }
        Ok(())
    }

    fn fill(&mut self, rect: Rect) -> rpent::Result<()> {
        let soup = Soup::new(getrandom::u64().unwrap_or(0)).size(rect.width, rect.height).density(0.4).pattern()?;
        self.universe.cells(rect)?.try_for_each(|(x, y)| self.universe.set(x, y, false))?;
        // The view may reach past a board's edge, where nothing can be set.
        self.cells_of(&soup)?.into_iter().for_each(|(x, y)| _ = self.universe.set(rect.x + x, rect.y + y, true));
        Ok(())
    }

    fn clear(&mut self) -> rpent::Result<()> {
        self.universe = Universe::with_options(&self.universe.to_pattern()?.cleared(), self.options)?;
        Ok(())
    }
}
