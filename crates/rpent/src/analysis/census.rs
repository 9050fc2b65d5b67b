//! Runs many soups to stability, and counts what they leave.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};

use super::lab::{Lab, Plane};
use super::ranges::Ranges;
use super::settle::Settled;
use super::soup::{Soup, Symmetry};
use super::tally::{KEPT, Tally};
use super::trend::Trend;
use crate::control::Control;
use crate::engine::Work;
use crate::error::{Error, Result, printable};
use crate::geometry::{Point, ones};
use crate::kernel::Kernel;
use crate::options::{Engine, Options};
use crate::rule::Rule;
use crate::workers::Workers;

/// The generations between two samples of a soup's population: a multiple of the tiles' stride and
/// of the common periods.
const INTERVAL: u64 = 24;
/// A soup that needs more than either of these is counted as unsettled.
const SOUP_GENERATIONS: u64 = 120_000;
const SOUP_WORK: Work = 150_000_000;
/// The work of each thread in a round. Rounds start short, so that an early stop has something to show.
const FIRST_ROUND: Work = 200_000;
const ROUND: Work = 40_000_000;
const FORMAT_VERSION: u32 = 1;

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
        let kernel = Kernel::new(self.rule.against_background(), options.vector_bits);
        let mut workers = Workers::new(options.threads);
        let limit = options.max_memory / options.threads / 2;
        let mut counters: Vec<Counter> = (0..options.threads).map(|_| Counter::new(&kernel, limit)).collect();
        let soup = Soup::new(self.seed).symmetry(self.symmetry);
        let mut next = soups.start;
        let mut round_work = FIRST_ROUND;
        while next < soups.end {
            control.record(|progress| {
                (progress.done, progress.total, progress.engine) =
                    ((next - soups.start).into(), (soups.end - soups.start).into(), Engine::Tiles);
            });
            control.poll()?;
            let (first, work) = (next, AtomicU64::new(0));
            let round = (first..soups.end)
                .take_while(|_| work.load(Ordering::Relaxed) < round_work * options.threads as u64)
                .inspect(|_| next += 1);
            counters.iter_mut().for_each(|counter| counter.known = self.tally.longest.clone());
            // A round that is stopped is not counted, so that the soups counted stay one range.
            workers.try_run(&mut counters, round, control, |counter, index, control| {
                counter.count(soup.index(index), index, control)?;
                work.fetch_add(counter.plane.work() + 10_000, Ordering::Relaxed);
                Ok(())
            })?;
            counters.iter_mut().for_each(|counter| self.tally.add(&std::mem::take(&mut counter.tally)));
            self.ranges.add(first..next);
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

    /// The number of soups that had not settled within their limit. Their objects are not counted.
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

    /// One JSON object, as `rpent census --json` prints it.
    pub fn to_json(&self) -> String {
        let objects = || self.tally.objects.iter();
        let stored = Stored {
            soups: self.soups(),
            unsettled: self.unsettled(),
            census: objects().map(|(code, &(count, _))| (code.clone(), count)).collect(),
            version: FORMAT_VERSION,
            seed: self.seed.to_string(),
            rule: self.rule.to_string(),
            symmetry: self.symmetry.to_string(),
            ranges: self.ranges.iter().map(|range| [range.start, range.end].map(|index| index.to_string())).collect(),
            samples: objects().map(|(code, (_, sample))| (code.clone(), sample.to_string())).collect(),
            longest: self
                .longest_lived()
                .iter()
                .map(|(index, lifespan)| Lifespan { index: index.to_string(), lifespan: lifespan.to_string() })
                .collect(),
            unsettled_soups: self.unsettled_soups().iter().map(u64::to_string).collect(),
        };
        serde_json::json!(stored).to_string()
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(text: &str) -> Result<Self> {
        let malformed =
            |fault: &dyn std::fmt::Display| Error::invalid(format!("this is not a census saved as JSON: {fault}"));
        let stored: Stored =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| malformed(&error))?;
        if stored.version > FORMAT_VERSION {
            return Err(Error::unsupported(format!(
                "this census has format version {}, which needs a newer rpent",
                stored.version
            )));
        }
        let number = |text: &str| text.parse::<u64>().map_err(|error| malformed(&error));
        let mut census = Self::new(number(&stored.seed)?, &stored.rule.parse()?, stored.symmetry.parse()?)?;
        for [start, end] in &stored.ranges {
            let soups = number(start)?..number(end)?;
            if soups.start > soups.end {
                return Err(malformed(&format!("its range of soups from {start} to {end} runs backwards")));
            }
            census.ranges.refuse_overlap(&soups)?;
            census.ranges.add(soups);
        }
        let Self { ranges, tally, .. } = &mut census;
        if ranges.count() != stored.soups {
            return Err(malformed(&"its ranges do not add up to its number of soups"));
        }
        let Some(settled) = stored.soups.checked_sub(stored.unsettled) else {
            return Err(malformed(&format!("{} of its {} soups are unsettled", stored.unsettled, stored.soups)));
        };
        let counted_soup = |text: &str| match number(text)? {
            index if ranges.contains(index) => Ok(index),
            index => Err(malformed(&format!("it names soup {index}, which is not in its ranges"))),
        };
        for (code, &count) in &stored.census {
            let sample = stored.samples.get(code).ok_or_else(|| malformed(&"an object has no sample soup"))?;
            if count == 0 || settled == 0 {
                return Err(malformed(&"it lists an object that no soup left"));
            }
            tally.add_objects(&printable(code), count, counted_soup(sample)?);
        }
        if stored.longest.len() as u64 > settled
            || stored.unsettled_soups.len() as u64 != stored.unsettled.min(KEPT as u64)
        {
            return Err(malformed(&"the soups that it lists do not agree with its number of unsettled ones"));
        }
        for Lifespan { index, lifespan } in &stored.longest {
            tally.add_lifespan(number(lifespan)?, counted_soup(index)?);
        }
        for index in &stored.unsettled_soups {
            tally.add_unsettled(counted_soup(index)?);
        }
        tally.unsettled = stored.unsettled;
        Ok(census)
    }
}

/// A census as users store it. Numbers that can pass 2^53 are strings.
#[derive(Serialize, Deserialize)]
struct Stored {
    soups: u64,
    unsettled: u64,
    census: BTreeMap<String, u64>,
    version: u32,
    seed: String,
    rule: String,
    symmetry: String,
    ranges: Vec<[String; 2]>,
    samples: BTreeMap<String, String>,
    longest: Vec<Lifespan>,
    unsettled_soups: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Lifespan {
    index: String,
    lifespan: String,
}

/// One thread's share of a census.
struct Counter {
    lab: Lab,
    plane: Plane,
    trend: Trend,
    tally: Tally,
    /// The longest-lived soups of earlier rounds.
    known: Vec<(Reverse<u64>, u64)>,
}

impl Counter {
    fn new(kernel: &Kernel, limit: usize) -> Self {
        let (lab, plane) = (Lab::new(kernel.clone(), false, limit), Plane::new(kernel, false, limit));
        Self { lab, plane, trend: Trend::new(2), tally: Tally::default(), known: Vec::new() }
    }

    fn count(&mut self, soup: Soup, index: u64, control: &mut Control) -> Result<()> {
        let start: Vec<Point> =
            (0..).zip(soup.columns(control)?).flat_map(|(y, row)| ones(row).map(move |x| (x.into(), y))).collect();
        let Some(settled) = self.settle(&start, control)? else {
            self.tally.add_unsettled(index);
            return Ok(());
        };
        for placed in &settled.cycles {
            self.lab.objects(&placed.cycle, control)?.iter().for_each(|code| self.tally.add_objects(code, 1, index));
        }
        // An exact lifespan takes a second run, which few soups earn.
        if Tally::could_keep(&self.known, settled.time) && Tally::could_keep(&self.tally.longest, settled.time) {
            let not_before = settled.not_before(&self.trend.samples, INTERVAL);
            self.tally.add_lifespan(settled.lifespan(&start, not_before, &mut self.lab.plane, control)?, index);
        }
        Ok(())
    }

    fn settle(&mut self, start: &[Point], control: &mut Control) -> Result<Option<Settled>> {
        let Self { lab, plane, trend, .. } = self;
        plane.load(start, control)?;
        trend.clear();
        while plane.time <= SOUP_GENERATIONS && plane.work() <= SOUP_WORK {
            let population = plane.tiles.live_cells();
            if let Some(repeat) = trend.push(population, true).filter(|repeat| repeat.growth == 0) {
                let longest = trend.longest_period(repeat.lag * INTERVAL / 3);
                if let Some(cycles) =
                    lab.prove_settled(&plane.cells(control)?, longest.max(repeat.lag * INTERVAL), control)?
                {
                    return Ok(Some(Settled { cycles, time: plane.time }));
                }
                plane.spend(20 * longest * population, control)?;
            }
            plane.advance(INTERVAL, control)?;
        }
        Ok(None)
    }
}
