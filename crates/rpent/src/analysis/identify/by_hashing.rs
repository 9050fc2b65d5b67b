//! Finds a period too long to step through, from fingerprints of the pattern's shape.
//!
//! One copy of the pattern takes *baby steps* of a generation, and its fingerprints are kept. Another takes *giant
//! steps* on HashLife, none longer than all the baby steps together. Whatever the period, the second then comes to
//! a shape that the first has had. The cells themselves are compared before a match is believed.

use foldhash::HashMap;

use super::{DEFAULT_LIMIT, Inquiry, estimate};
use crate::analysis::motion::Velocity;
use crate::analysis::runner::Runner;
use crate::analysis::saturate::saturated;
use crate::engine::Work;
use crate::error::{ErrorKind, Result};
use crate::geometry::Rect;
use crate::options::Engine;
use crate::pattern::Pattern;
use crate::universe::Universe;

/// The first round looks this far ahead. The pattern may not yet repeat, so each later one starts afresh, and looks
/// this many times as far.
const FIRST_SPAN: u64 = DEFAULT_LIMIT.hashed_generations;
const SPAN_GROWTH: u64 = 4;
/// Hashing takes turns with the plain search. It may always do this much work, which is enough for a small pattern.
const LEAST_WORK: Work = 1_000_000_000;
/// A giant hardly changes in the few generations that the plain search gets through. While the population and the box
/// are within one part in this of the start's, hashing may do this many times that search's work.
const STEADY_PART: u64 = 10;
const STEADY_SHARE: Work = 12;
/// The memory limit is shared between the plain search, two walkers and a copy.
const MEMORY_SHARES: usize = 4;
/// The work of a fingerprint, for each node or tile.
const PIECE_WORK: Work = 100;
/// What falls into a shorter period, or stays in one place, is left to the plain search, which can count its objects.
const LEAST_GIANT_PERIOD: u64 = 1 << 16;

/// A pattern that repeats as a whole.
pub struct Giant {
    pub velocity: Velocity,
    /// The generations until it does, and its population then.
    pub lifespan: u64,
    pub population: u64,
}

/// A search that goes on in turns.
pub struct Hashing {
    /// The plain search's work at which the next turn comes, if none has come by the default limit's generation.
    next_turn: Work,
    work: Work,
    /// The width and the height of the start, added.
    sides: u64,
    round: Option<Round>,
    /// A cycle that the plain search might describe better. It is the answer if that finds none.
    pub last_resort: Option<Giant>,
}

/// A search from one generation on.
struct Round {
    /// The pattern at the start of the round, and the time then.
    first: Pattern,
    started: u64,
    span: u64,
    baby: Walker,
    giant: Walker,
    /// The age at which the baby had each fingerprint.
    ages: HashMap<u64, u64>,
}

struct Walker {
    universe: Universe,
    /// The generations since the start of the round.
    age: u64,
    looking_work: Work,
}

impl Walker {
    fn new(universe: Universe) -> Self {
        Self { universe, age: 0, looking_work: 0 }
    }

    fn work(&self) -> Work {
        self.universe.work().saturating_add(self.looking_work)
    }

    /// The fingerprint of its shape.
    fn look(&mut self) -> Result<u64> {
        let fingerprint = self.universe.shape_fingerprint()?;
        self.looking_work += PIECE_WORK * fingerprint.pieces;
        Ok(fingerprint.hash)
    }
}

impl Hashing {
    pub fn new(start: Rect) -> Self {
        Self {
            next_turn: DEFAULT_LIMIT.work,
            work: 0,
            sides: start.width + start.height,
            round: None,
            last_resort: None,
        }
    }

    fn end(&mut self) {
        self.work = Work::MAX;
        self.round = None;
    }
}

fn is_near(now: u64, at_start: u64) -> bool {
    now.abs_diff(at_start) <= at_start / STEADY_PART
}

impl Inquiry<'_, '_> {
    /// Takes a turn, if the plain search's `runner` has done enough work since the last one.
    pub(super) fn search_by_hashing(&mut self, hashing: &mut Hashing, runner: &Runner) -> Result<Option<Giant>> {
        let work = runner.work();
        let is_due = work >= hashing.next_turn || self.time == DEFAULT_LIMIT.generations;
        if !is_due || self.time >= self.limit.hashed_generations {
            return Ok(None);
        }
        hashing.next_turn = work.saturating_mul(2);
        let Rect { width, height, .. } = runner.tiles.extent().unwrap_or_default();
        let is_steady =
            is_near(runner.tiles.live_cells(), self.trend.samples[0]) && is_near(width + height, hashing.sides);
        if !is_steady && estimate::growth(&self.trend.samples).is_some() {
            return Ok(None);
        }
        let allowed = if is_steady { work.saturating_mul(STEADY_SHARE).max(LEAST_WORK) } else { LEAST_WORK };
        while hashing.work < allowed {
            match self.go_on(hashing) {
                Ok(None) => {}
                // The plain search may need less.
                Err(error) if error.kind() == ErrorKind::OutOfMemory => hashing.end(),
                found => return found,
            }
        }
        Ok(None)
    }

    fn round_from(&mut self, first: Pattern, started: u64, span: u64) -> Result<Round> {
        let mut baby = Walker::new(self.universe_of(&first, Engine::Auto)?);
        let giant = Walker::new(self.universe_of(&first, Engine::HashLife)?);
        let ages = HashMap::from_iter([(baby.look()?, 0)]);
        Ok(Round { first, started, span, baby, giant, ages })
    }

    /// Takes one step, and sees what follows from it.
    fn go_on(&mut self, hashing: &mut Hashing) -> Result<Option<Giant>> {
        let Some(round) = &mut hashing.round else {
            hashing.round = Some(self.round_from(self.pattern.clone(), 0, FIRST_SPAN)?);
            return Ok(None);
        };
        let work_before = round.baby.work() + round.giant.work();
        let found = self.step(round)?;
        hashing.work += round.baby.work() + round.giant.work() - work_before;
        let time = round.started + round.giant.age;
        let baby_time = round.started + round.baby.age;
        let next_span = match found {
            Some(giant) if giant.lifespan == 0 => return Ok(Some(giant)),
            // The baby's first steps were not in the cycle, so the giant may have passed the least period.
            Some(giant) if giant.lifespan > round.started && giant.lifespan + giant.velocity.period > baby_time => {
                round.span
            }
            Some(giant) if !giant.velocity.is_zero() && giant.velocity.period >= LEAST_GIANT_PERIOD => {
                return Ok(Some(giant));
            }
            None if time < self.limit.hashed_generations && round.giant.age < round.span => return Ok(None),
            None if time < self.limit.hashed_generations => SPAN_GROWTH * round.span,
            found => {
                hashing.last_resort = found;
                hashing.end();
                return Ok(None);
            }
        };
        *round = self.round_from(round.giant.universe.to_pattern()?, time, next_span)?;
        Ok(None)
    }

    /// Moves whichever walker has done less work, and looks its shape up.
    fn step(&mut self, round: &mut Round) -> Result<Option<Giant>> {
        let Round { first, started, baby, giant, ages, .. } = round;
        let time = *started + giant.age;
        self.control.record(|progress| {
            progress.set(time, self.limit.hashed_generations, Engine::HashLife);
            progress.accelerates = true;
        });
        let is_babys_turn = baby.work() <= giant.work();
        // HashLife does best in powers of two.
        let stride = (1 << (baby.age + 1).ilog2()).min(self.limit.hashed_generations - time);
        let (walker, generations) = if is_babys_turn { (baby, 1) } else { (giant, stride) };
        self.control.aside(|control| walker.universe.advance_with(generations, control))?;
        walker.age += generations;
        let fingerprint = walker.look()?;
        let earlier =
            if is_babys_turn { ages.insert(fingerprint, walker.age) } else { ages.get(&fingerprint).copied() };
        let Some(age) = earlier.filter(|&age| age < walker.age) else { return Ok(None) };
        let then = self.after(first, age)?;
        let Some(shift) = self.shift_between(&then, &walker.universe.to_pattern()?)? else { return Ok(None) };
        self.find_lifespan(Velocity { shift, period: walker.age - age }, &then, *started + age).map(Some)
    }

    /// Finds by halving when the pattern entered the cycle that it is in at `time`, when it is `then`.
    fn find_lifespan(&mut self, velocity: Velocity, then: &Pattern, time: u64) -> Result<Giant> {
        let mut early = self.pattern.clone();
        let mut late = self.after(&early, velocity.period)?;
        let mut population = early.population();
        // It is not yet in the cycle at the start of these times, and is at their end.
        let mut times = 0..0;
        if self.shift_between(&early, &late)?.is_none() {
            times.end = time;
            population = then.population();
        }
        while times.end - times.start > 1 {
            let step = (times.end - times.start) / 2;
            let middle = self.after(&early, step)?;
            let period_later = self.after(&late, step)?;
            if self.shift_between(&middle, &period_later)?.is_some() {
                times.end = times.start + step;
                population = middle.population();
            } else {
                times.start += step;
                early = middle;
                late = period_later;
            }
        }
        Ok(Giant { velocity, lifespan: times.end, population: saturated(&population) })
    }

    fn universe_of(&self, pattern: &Pattern, engine: Engine) -> Result<Universe> {
        Universe::with_options(pattern, self.options.engine(engine).max_memory(self.options.max_memory / MEMORY_SHARES))
    }

    fn after(&mut self, pattern: &Pattern, generations: u64) -> Result<Pattern> {
        let mut universe = self.universe_of(pattern, Engine::HashLife)?;
        self.control.aside(|control| universe.advance_with(generations, control))?;
        universe.to_pattern()
    }
}
