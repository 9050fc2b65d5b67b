//! Runs many soups to stability, and counts what they leave.

mod counter;
mod coverage;
mod json;
#[cfg(feature = "files")]
mod news;
mod ranges;
mod report;
mod ships;
mod tally;

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::grower::Grower;
use super::soup::{Seed, Soup, Symmetry};
use crate::control::Control;
use crate::engine::Work;
use crate::error::{Error, Result};
use crate::kernel::Kernel;
use crate::options::{Engine, Options};
use crate::rule::{Rule, Transition};
use crate::workers::Workers;
use counter::{Counter, LONGEST_SIDE};
use coverage::Coverage;
pub use report::CensusReport;
#[cfg(feature = "render")]
pub(crate) use report::Row;
use tally::{Seen, SoupId, Tally, commonest_first};

/// The generations between two samples of a soup's population: a multiple of the tiles' stride and
/// of the common periods.
const INTERVAL: u64 = 24;
/// The work of each thread in a round. Rounds start short, so that an early stop has something to show.
/// Their length changes no result.
const FIRST_ROUND: Work = 200_000;
const ROUND: Work = 40_000_000;
/// No more threads are used than can each have this much memory.
const LEAST_THREAD_MEMORY: usize = 4 << 20;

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

/// What numbered soups leave: objects, and sometimes a gun or a puffer.
///
/// The result does not depend on the number of threads, and censuses of different soups merge
/// exactly, so the work can be split between machines. A `Search` also keeps it in a file.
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
    /// The settings of the soups, with a seed that means nothing.
    recipe: Soup,
    rule: Rule,
    transition: Transition,
    coverage: Coverage,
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
    /// That soup.
    pub soup: Soup,
}

/// One kind of gun or puffer in a [`Census`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GrowerSighting {
    /// Its kind, period and speed.
    pub grower: Grower,
    /// How many there were.
    pub count: u64,
    /// The first soup that had one.
    pub soup: Soup,
}

impl Census {
    /// A census of no soups yet, which will be 16×16. The rule must not name a grid.
    pub fn new(seed: u64, rule: &Rule, symmetry: Symmetry) -> Result<Self> {
        Self::of(Soup::new(seed).symmetry(symmetry), rule)
    }

    /// [`new`](Self::new) for soups with the seed, size, density and symmetry of this one.
    pub fn of(soup: Soup, rule: &Rule) -> Result<Self> {
        rule.require_binary("a census")?;
        // Its file names the rule, and has no room to define one.
        if rule.rule_file().is_some() {
            return Err(Error::unsupported("a census takes a rule in a notation, and not from a rule file"));
        }
        if !rule.topology.is_infinite() {
            return Err(Error::unsupported("a census runs on the infinite plane, so its rule cannot name a grid"));
        }
        soup.check()?;
        let frame = soup.frame();
        if frame.width.max(frame.height) > LONGEST_SIDE {
            let size = format!("{}×{}", frame.width, frame.height);
            return Err(Error::too_large(format!("a census takes soups of at most {LONGEST_SIDE} a side, not {size}")));
        }
        Ok(Self {
            recipe: soup.seed(0.into()).index(0),
            rule: rule.clone(),
            transition: rule.against_background()?,
            coverage: Coverage::new(soup.seed),
            tally: Tally::default(),
        })
    }

    /// Counts the soups with these indexes, on every core. They are those of its first seed.
    pub fn count(&mut self, soups: Range<u64>) -> Result<()> {
        self.count_with(soups, Options::new(), &mut Control::new())
    }

    /// [`count`](Self::count) under a [`Control`]. If it is stopped, the soups so far stay counted.
    pub fn count_with(&mut self, soups: Range<u64>, options: Options, control: &mut Control) -> Result<()> {
        self.count_in_rounds(self.coverage.first_seed(), soups, options, control, Self::merge)
    }

    /// Counts soups, and has `add` bring in the census of each round.
    pub(crate) fn count_in_rounds(
        &mut self,
        seed: Seed,
        soups: Range<u64>,
        options: Options,
        control: &mut Control,
        mut add: impl FnMut(&mut Self, &Self) -> Result<()>,
    ) -> Result<()> {
        self.coverage.refuse_overlap(seed, &soups)?;
        let soup = self.recipe.seed(seed);
        let kernel = Kernel::new(self.transition, options.vector_bits);
        let threads = options.threads.min(options.max_memory / LEAST_THREAD_MEMORY).max(1);
        let mut workers = Workers::new(threads);
        // Each counter has two runners.
        let limit = options.max_memory / threads / 2;
        let mut counters: Vec<Counter> = (0..threads).map(|_| Counter::new(soup, &kernel, limit)).collect();
        let mut next = soups.start;
        let mut round_work = FIRST_ROUND;
        while next < soups.end {
            control.record(|progress| progress.set(next - soups.start, soups.end - soups.start, Engine::Tiles));
            control.poll()?;
            let round = Mutex::new(Round { soups: next..soups.end, work_left: round_work * threads as u64 });
            let next_soup = |work: Work| round.lock().unwrap_or_else(PoisonError::into_inner).next_soup(work);
            counters.iter_mut().for_each(|counter| counter.least_kept_lifespan = self.tally.least_kept_lifespan());
            // A round that is stopped is not counted, so that the soups counted stay one range.
            let count = |counter: &mut Counter, _, control: &mut Control| counter.count(next_soup, control);
            workers.try_run(&mut counters, 0..threads, control, count)?;
            let end = round.into_inner().unwrap_or_else(PoisonError::into_inner).soups.start;
            let mut part = Self::of(soup, &self.rule)?;
            part.coverage.add(seed, next..end);
            counters.iter_mut().for_each(|counter| part.tally.add(&std::mem::take(&mut counter.tally)));
            add(self, &part)?;
            next = end;
            round_work = ROUND.min(2 * round_work);
        }
        Ok(())
    }

    /// Adds a census of other soups, of this seed or another. The rule and the other settings must be the same.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if let Some([own, theirs]) = self.different_setting(other) {
            let message = format!("a census of {theirs} cannot be merged into one of {own}");
            return Err(Error::invalid(message));
        }
        other.coverage.soups().try_for_each(|(seed, soups)| self.coverage.refuse_overlap(seed, &soups))?;
        other.coverage.soups().for_each(|(seed, soups)| self.coverage.add(seed, soups));
        self.tally.add(&other.tally);
        Ok(())
    }

    /// The first setting that keeps the two from being merged, as each has it.
    pub(crate) fn different_setting(&self, other: &Self) -> Option<[String; 2]> {
        let pairs = self.settings().into_iter().zip(other.settings());
        pairs.map(<[String; 2]>::from).find(|[own, theirs]| own != theirs)
    }

    fn settings(&self) -> [String; 4] {
        let Soup { width, height, density, symmetry, .. } = self.recipe;
        [
            format!("rule {}", self.rule),
            format!("symmetry {symmetry}"),
            format!("size {width}x{height}"),
            format!("density {density}"),
        ]
    }

    /// The parts of these soups that it has not counted.
    #[cfg(feature = "files")]
    pub(crate) fn missing(&self, seed: Seed, soups: Range<u64>) -> Vec<Range<u64>> {
        self.coverage.missing(seed, soups)
    }

    /// Whether it has counted every soup that `other` has.
    #[cfg(feature = "files")]
    pub(crate) fn includes(&self, other: &Self) -> bool {
        let has_soups = || other.coverage.soups().all(|(seed, soups)| self.missing(seed, soups).is_empty());
        other.soups() == 0 || (self.different_setting(other).is_none() && has_soups())
    }

    fn soup_of(&self, soup: SoupId) -> Soup {
        self.recipe.seed(soup.seed).index(soup.index)
    }

    /// Soup 0 of its first seed.
    pub fn soup(&self) -> Soup {
        self.recipe.seed(self.coverage.first_seed())
    }

    /// The first of its [`seeds`](Self::seeds), or 0 if that is a text.
    pub fn seed(&self) -> u64 {
        self.coverage.first_seed().number().unwrap_or(0)
    }

    /// The seeds of the soups, in order: numbers, and then texts. There are several only after a merge.
    pub fn seeds(&self) -> Vec<Seed> {
        self.coverage.iter().map(|(seed, _)| seed).collect()
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The symmetry of the soups.
    pub fn symmetry(&self) -> Symmetry {
        self.recipe.symmetry
    }

    /// The number of soups counted.
    pub fn soups(&self) -> u64 {
        self.coverage.count()
    }

    /// The number of soups that had been proved neither to settle nor to grow after 120,000 generations, or by when their
    /// population, summed over the generations, passed 200 million. Their objects are not counted.
    ///
    /// A soup of more than 256×256 cells is allowed that sum once for each such area.
    pub fn unsettled(&self) -> u64 {
        self.tally.unsettled
    }

    /// The indexes of the first ten unsettled soups. Where there are several seeds, the JSON says which is whose.
    pub fn unsettled_soups(&self) -> &[u64] {
        &self.tally.unsettled_indexes
    }

    /// The kinds of object, the commonest first. They include the ash of soups that grow, but not what a gun or a puffer
    /// goes on making.
    pub fn objects(&self) -> Vec<Sighting<'_>> {
        commonest_first(&self.tally.objects)
            .into_iter()
            .map(|(apgcode, &Seen { count, first })| Sighting {
                apgcode,
                count,
                sample: first.index,
                soup: self.soup_of(first),
            })
            .collect()
    }

    /// The kinds of gun and puffer, the commonest first.
    pub fn growing(&self) -> Vec<GrowerSighting> {
        commonest_first(&self.tally.growers)
            .into_iter()
            .map(|(&grower, &Seen { count, first })| GrowerSighting { grower, count, soup: self.soup_of(first) })
            .collect()
    }

    /// The index and lifespan of the ten longest-lived soups, the longest first. Where there are several seeds, the JSON
    /// says which is whose.
    pub fn longest_lived(&self) -> Vec<(u64, u64)> {
        self.tally.longest.iter().map(|&(Reverse(lifespan), soup)| (soup.index, lifespan)).collect()
    }
}
