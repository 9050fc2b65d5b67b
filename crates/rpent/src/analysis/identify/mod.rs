//! Runs a pattern until it can be said what it is.

mod by_fingerprints;
mod by_hashing;
mod by_states;
mod estimate;
mod identity;
mod json;
mod on_the_plane;
mod words;

pub use identity::{GrowthEstimate, Identity, Object, Source};

use super::trend::Trend;
use crate::control::Control;
use crate::engine::Work;
use crate::error::{ErrorKind, Result};
use crate::limits;
use crate::options::{Engine, Options};
use crate::pattern::Pattern;

/// When a search gives up. That decides only whether there is an answer, never what it is.
#[derive(Clone, Copy)]
struct Limit {
    generations: u64,
    work: Work,
    /// The generations to search by hashing, for the period of a giant.
    hashed_generations: u64,
    /// An object found that way has its phases sampled if going through them all would take more work than this.
    measuring_work: Work,
}

const DEFAULT_LIMIT: Limit =
    Limit { generations: 100_000, work: 2_000_000_000, hashed_generations: 1 << 22, measuring_work: 4_000_000_000 };
/// For those who have named a limit, and so will wait some minutes.
const PATIENT_MEASURING_WORK: Work = 200_000_000_000;
/// The repeated changes in population that make a proof worth attempting.
const EVIDENCE: usize = 24;

/// A search under way.
struct Inquiry<'a, 'c> {
    pattern: &'a Pattern,
    limit: Limit,
    options: Options,
    control: &'a mut Control<'c>,
    /// The generations run so far.
    time: u64,
    /// The population in each of them, on the plane.
    trend: Trend,
}

impl Inquiry<'_, '_> {
    fn record_progress(&mut self, engine: Engine) {
        self.control.record(|progress| progress.set(self.time, self.limit.generations, engine));
    }
}

impl Pattern {
    /// Says what this pattern is or what becomes of it, looking at most 100,000 generations ahead,
    /// and fewer if they would take more than some seconds. The period of a giant spaceship is looked for further, up
    /// to some four million, which can take a minute.
    ///
    /// Under a rule with more states or a longer range, only the pattern as a whole is followed: it may be a still life,
    /// an oscillator or a spaceship, or it may die or fall into a cycle.
    ///
    /// ```
    /// use rpent::{Identity, Pattern};
    ///
    /// let Identity::Settles { lifespan, census, .. } = Pattern::builtin("r-pentomino")?.identify()? else { panic!() };
    /// assert_eq!((lifespan, census["xq4_153"]), (1103, 6));
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn identify(&self) -> Result<Identity> {
        self.identify_with(None, Options::new(), &mut Control::new())
    }

    /// [`identify`](Self::identify) under a [`Control`]. A `limit` is the number of generations to
    /// look ahead (at most 2^30), however long they take.
    pub fn identify_with(&self, limit: Option<u64>, options: Options, control: &mut Control) -> Result<Identity> {
        let asked = limit.map(|generations| generations.min(limits::SEARCHED_GENERATIONS)).map(|generations| Limit {
            generations,
            work: Work::MAX,
            hashed_generations: generations,
            measuring_work: PATIENT_MEASURING_WORK,
        });
        self.identify_within(asked.unwrap_or(DEFAULT_LIMIT), options, control)
    }

    /// What can be said in a moment, if anything.
    pub(crate) fn identify_briefly(&self, options: Options, control: &mut Control) -> Result<Option<Identity>> {
        const BRIEF_LIMIT: Limit =
            Limit { generations: 10_000, work: 200_000_000, hashed_generations: 0, measuring_work: 0 };
        const MOST_CELLS: u32 = 1_000_000;
        if self.population() > MOST_CELLS.into() {
            return Ok(None);
        }
        match self.identify_within(BRIEF_LIMIT, options, control) {
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
            found => found.map(Some),
        }
    }

    fn identify_within(&self, limit: Limit, options: Options, control: &mut Control) -> Result<Identity> {
        let mut inquiry = Inquiry { pattern: self, limit, options, control, time: 0, trend: Trend::new(EVIDENCE) };
        let can_take_apart = self.setting.topology().is_infinite() && self.rule().is_binary();
        let found = if can_take_apart { inquiry.on_the_plane() } else { inquiry.by_fingerprints() };
        match found {
            Ok(Some(identity)) => Ok(identity),
            Ok(None) => Ok(Identity::Unknown {
                searched: inquiry.time,
                growth_estimate: estimate::growth(&inquiry.trend.samples),
            }),
            Err(error) => Err(error.during(format!("searching at generation {}", self.generation() + inquiry.time))),
        }
    }
}
