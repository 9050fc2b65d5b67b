//! Runs many soups to stability, and counts what they leave.

mod counter;
mod json;
mod ranges;
mod ships;
mod tally;

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::soup::{Soup, Symmetry};
use crate::control::Control;
use crate::engine::Work;
use crate::error::{Error, Result};
use crate::kernel::Kernel;
use crate::options::{Engine, Options};
use crate::rule::Rule;
use crate::workers::Workers;
use counter::Counter;
use ranges::Ranges;
use tally::Tally;

/// The generations between two samples of a soup's population: a multiple of the tiles' stride and
/// of the common periods.
const INTERVAL: u64 = 24;
/// The work of each thread in a round. Rounds start short, so that an early stop has something to show.
/// Their length changes no result.
const FIRST_ROUND: Work = 200_000;
const ROUND: Work = 40_000_000;

/// The soups that no thread has started, and the work after which no more will be in this round.
struct Round {
    soups: Range<u64>,
    work_left: Work,
}

impl Round {
    fn next_soup(&mut self, work_done: Work) -> Option<u64> {
        self.work_left = self.work_left.saturating_sub(work_done);
        if self.work_left > 0 { self.soups.next() } else { None }
    }
}

/// The objects left by numbered 16×16 soups of one seed.
///
/// The result does not depend on the number of threads, and censuses of different soups merge
/// exactly, so the work can be split between machines.
///
/// ```
/// use rpent::{Census, Rule, Symmetry};
///
/// let mut whole = Census::new(7, &Rule::life(), Symmetry::C1)?;
/// let (mut first, mut second) = (whole.clone(), whole.clone());
/// whole.count(0..100)?;
/// first.count(0..40)?;
/// second.count(40..100)?;
/// first.merge(&Census::from_json(&second.to_json())?)?;
/// assert_eq!(first, whole);
/// # Ok::<(), rpent::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    seed: u64,
    rule: Rule,
    symmetry: Symmetry,
    ranges: Ranges,
    tally: Tally,
}

/// One kind of object in a [`Census`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sighting<'a> {
    /// Its canonical apgcode.
    pub apgcode: &'a str,
    /// How many there were.
    pub count: u64,
    /// The index of the first soup that left one.
    pub sample: u64,
}

impl Census {
    /// A census of no soups yet. The rule must not name a grid.
    pub fn new(seed: u64, rule: &Rule, symmetry: Symmetry) -> Result<Self> {
        rule.require_binary("a census")?;
        // Its file names the rule, and has no room to define one.
        if rule.rule_file().is_some() {
            return Err(Error::unsupported("a census takes a rule in a notation, and not from a rule file"));
        }
        if !rule.topology.is_infinite() {
            return Err(Error::unsupported("a census runs on the infinite plane, so its rule cannot name a grid"));
        }
        Ok(Self { seed, rule: rule.clone(), symmetry, ranges: Ranges::default(), tally: Tally::default() })
    }

    /// Counts the soups with these indexes, on every core.
    pub fn count(&mut self, soups: Range<u64>) -> Result<()> {
        self.count_with(soups, Options::new(), &mut Control::new())
    }

    /// [`count`](Self::count) under a [`Control`]. If it is stopped, the soups so far stay counted.
    pub fn count_with(&mut self, soups: Range<u64>, options: Options, control: &mut Control) -> Result<()> {
        self.ranges.refuse_overlap(&soups)?;
        let kernel = Kernel::new(self.rule.against_background()?, options.vector_bits);
        let mut workers = Workers::new(options.threads);
        // Each counter has two runners.
        let limit = options.max_memory / options.threads / 2;
        let mut counters: Vec<Counter> = (0..options.threads).map(|_| Counter::new(&kernel, limit)).collect();
        let soup = Soup::new(self.seed).symmetry(self.symmetry);
        let mut next = soups.start;
        let mut round_work = FIRST_ROUND;
        while next < soups.end {
            control.record(|progress| progress.set(next - soups.start, soups.end - soups.start, Engine::Tiles));
            control.poll()?;
            let round = Mutex::new(Round { soups: next..soups.end, work_left: round_work * options.threads as u64 });
            let next_soup = |work: Work| round.lock().unwrap_or_else(PoisonError::into_inner).next_soup(work);
            counters.iter_mut().for_each(|counter| counter.longest_so_far = self.tally.longest.clone());
            // A round that is stopped is not counted, so that the soups counted stay one range.
            let count = |counter: &mut Counter, _, control: &mut Control| counter.count(soup, next_soup, control);
            workers.try_run(&mut counters, 0..options.threads, control, count)?;
            counters.iter_mut().for_each(|counter| self.tally.add(&std::mem::take(&mut counter.tally)));
            let end = round.into_inner().unwrap_or_else(PoisonError::into_inner).soups.start;
            self.ranges.add(next..end);
            next = end;
            round_work = ROUND.min(2 * round_work);
        }
        Ok(())
    }

    /// Adds a census of other soups of the same seed, rule and symmetry.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        let recipe =
            |census: &Self| format!("seed {}, rule {} and symmetry {}", census.seed, census.rule, census.symmetry);
        if recipe(self) != recipe(other) {
            return Err(Error::invalid(format!(
                "a census of {} cannot be merged into one of {}",
                recipe(other),
                recipe(self)
            )));
        }
        other.ranges.iter().try_for_each(|soups| self.ranges.refuse_overlap(&soups))?;
        other.ranges.iter().for_each(|soups| self.ranges.add(soups));
        self.tally.add(&other.tally);
        Ok(())
    }

    /// The seed of the soups.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The symmetry of the soups.
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// The number of soups counted.
    pub fn soups(&self) -> u64 {
        self.ranges.count()
    }

    /// The number of soups that had not settled after 120,000 generations, or by when their population,
    /// summed over the generations, passed 200 million. Their objects are not counted.
    pub fn unsettled(&self) -> u64 {
        self.tally.unsettled
    }

    /// The indexes of the first ten unsettled soups.
    pub fn unsettled_soups(&self) -> &[u64] {
        &self.tally.unsettled_soups
    }

    /// The kinds of object, the commonest first.
    pub fn objects(&self) -> Vec<Sighting<'_>> {
        let mut all: Vec<_> =
            self.tally.objects.iter().map(|(apgcode, &(count, sample))| Sighting { apgcode, count, sample }).collect();
        all.sort_by_key(|sighting| Reverse(sighting.count));
        all
    }

    /// The index and lifespan of the ten longest-lived soups, the longest first.
    pub fn longest_lived(&self) -> Vec<(u64, u64)> {
        self.tally.longest.iter().map(|&(Reverse(lifespan), index)| (index, lifespan)).collect()
    }
}
