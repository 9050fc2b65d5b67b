//! One thread's share of a census: it runs a soup until it has settled, and counts what is left.

use std::cmp::Reverse;

use super::tally::Tally;
use crate::analysis::lab::Lab;
use crate::analysis::runner::Runner;
use crate::analysis::settle::Settled;
use crate::analysis::soup::Soup;
use crate::analysis::trend::Trend;
use crate::control::Control;
use crate::engine::Work;
use crate::error::Result;
use crate::geometry::{Point, ones};
use crate::kernel::Kernel;

/// The generations between two samples of a soup's population: a multiple of the tiles' stride and
/// of the common periods.
const INTERVAL: u64 = 24;
/// A soup is unsettled if it has not been proved settled within both of these: generations, and its
/// population summed over them. Users store censuses, so neither may follow the cost of a step. The
/// sum stops an explosive soup early, and still lets 3,000 cells live for over 60,000 generations.
const MOST_GENERATIONS: u64 = 120_000;
const MOST_CELL_GENERATIONS: u64 = 200_000_000;
/// Proofs look for periods of several times a repeat of the population. One that is sampled is
/// already several times too long, so it is divided by this first.
const SAMPLING_SLACK: u64 = 3;
/// The repeated changes in population that make a proof worth attempting. A failed one costs little.
const EVIDENCE: usize = 2;
/// The work of making a soup and counting its ash.
const SOUP_WORK: Work = 10_000;
/// The work of a failed proof, for each live cell and each generation that it may be run.
const PROOF_WORK: Work = 20;

pub struct Counter {
    lab: Lab,
    runner: Runner,
    trend: Trend,
    pub tally: Tally,
    /// The longest-lived soups of earlier rounds.
    pub longest_so_far: Vec<(Reverse<u64>, u64)>,
}

impl Counter {
    pub fn new(kernel: &Kernel, limit: usize) -> Self {
        Self {
            lab: Lab::new(kernel.clone(), false, limit),
            runner: Runner::new(kernel, false, limit),
            trend: Trend::new(EVIDENCE),
            tally: Tally::default(),
            longest_so_far: Vec::new(),
        }
    }

    /// Adds a soup to the tally, and gives the work that it took.
    pub fn count(&mut self, soup: Soup, index: u64, control: &mut Control) -> Result<Work> {
        let rows = (0..).zip(soup.columns(control)?);
        let start: Vec<Point> = rows.flat_map(|(y, row)| ones(row).map(move |x| (x.into(), y))).collect();
        match self.settle(&start, control)? {
            Some(settled) => self.count_ash(&start, &settled, index, control)?,
            None => self.tally.add_unsettled(index),
        }
        Ok(SOUP_WORK + self.runner.work())
    }

    fn settle(&mut self, start: &[Point], control: &mut Control) -> Result<Option<Settled>> {
        let Self { lab, runner, trend, .. } = self;
        runner.load(start, control)?;
        trend.clear();
        let mut cell_generations = 0;
        while runner.time <= MOST_GENERATIONS && cell_generations <= MOST_CELL_GENERATIONS {
            let population = runner.tiles.live_cells();
            cell_generations += population * INTERVAL;
            if let Some(repeat) = trend.push(population, true).filter(|repeat| repeat.growth == 0) {
                let generations = repeat.lag * INTERVAL;
                let longest = trend.longest_period(generations / SAMPLING_SLACK);
                if let Some(cycles) = lab.prove_settled(&runner.cells(control)?, longest.max(generations), control)? {
                    return Ok(Some(Settled { cycles, time: runner.time }));
                }
                runner.spend(PROOF_WORK * longest * population, control)?;
            }
            runner.advance(INTERVAL, control)?;
        }
        Ok(None)
    }

    fn count_ash(&mut self, start: &[Point], settled: &Settled, index: u64, control: &mut Control) -> Result<()> {
        for placed in &settled.cycles {
            self.lab.objects(&placed.cycle, control)?.iter().for_each(|code| self.tally.add_objects(code, 1, index));
        }
        // An exact lifespan takes a second run, which few soups earn.
        if Tally::could_keep(&self.longest_so_far, settled.time) && Tally::could_keep(&self.tally.longest, settled.time)
        {
            let not_before = settled.not_before(&self.trend.samples, INTERVAL);
            self.tally.add_lifespan(settled.lifespan(start, not_before, &mut self.lab.runner, control)?, index);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::Rule;
    use crate::universe::Universe;

    /// The generation at which a soup that never settles is given up.
    fn given_up_at(rule: &Rule, soup: Soup) -> u64 {
        let mut counter = Counter::new(&Kernel::new(rule.against_background(), u32::MAX), usize::MAX);
        counter.count(soup, 0, &mut Control::new()).unwrap();
        assert_eq!(counter.tally.unsettled, 1);
        counter.runner.time
    }

    #[test]
    fn an_explosive_soup_is_given_up_by_its_population_whatever_its_rule_costs() {
        for rule in ["B2/S", "B2/S4k"] {
            let rule: Rule = rule.parse().unwrap();
            let soup = Soup::new(1);
            let mut universe = Universe::from_pattern(&soup.pattern_with(&rule, &mut Control::new()).unwrap());
            let mut sum = 0;
            while sum <= 200_000_000 {
                sum += 24 * u64::try_from(universe.population()).unwrap();
                universe.advance(24).unwrap();
            }
            assert_eq!(*universe.generation(), given_up_at(&rule, soup).into(), "{rule}");
        }
    }
}
