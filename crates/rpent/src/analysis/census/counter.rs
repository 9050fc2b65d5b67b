//! One thread's share of a census: it runs soups until they have settled, and counts what is left.
//!
//! A soup alone keeps too few tiles awake to fill a vector, so several run at once, far apart on one plane.

use super::INTERVAL;
use super::ships::Ships;
use super::tally::{Seen, SoupId, Tally};
use crate::analysis::cycle::Placed;
use crate::analysis::grower::Grower;
use crate::analysis::growth::Growth;
use crate::analysis::lab::Lab;
use crate::analysis::runner::Runner;
use crate::analysis::settle::Settled;
use crate::analysis::soup::Soup;
use crate::analysis::trend::Trend;
use crate::control::Control;
use crate::engine::Work;
use crate::engine::tiles::TileSummary;
use crate::error::{ErrorKind, Result};
use crate::geometry::{Point, Rect};
use crate::kernel::Kernel;

/// A soup is unsettled if it has not been proved settled within both of these: generations, and its
/// population summed over them. Users store censuses, so neither may follow the cost of a step. The
/// sum stops an explosive soup early, and still lets 3,000 cells live for over 60,000 generations.
const MOST_GENERATIONS: u64 = 120_000;
const MOST_CELL_GENERATIONS: u64 = 200_000_000;
/// A large soup leaves more ash, so it is allowed that sum for each area of this many cells.
const AREA_PER_ALLOWANCE: u64 = 256 * 256;
/// The longest side of a soup, copies and all.
pub const LONGEST_SIDE: u64 = 4096;
/// Proofs look for periods of several times a repeat of the population. One that is sampled is
/// already several times too long, so it is divided by this first.
const SAMPLING_SLACK: u64 = 3;
/// The repeated changes in population that make a proof worth attempting. A failed one costs little.
const EVIDENCE: usize = 2;
/// The work of making a soup and counting its ash.
const SOUP_WORK: Work = 10_000;
/// The work of a failed proof, for each live cell and each generation that it may be run.
const PROOF_WORK: Work = 20;

/// The soups that run at once. No more are started while a step has enough visits to fill the vectors.
const PLOTS: usize = 12;
const ENOUGH_VISITS: usize = 128;
/// The side of a soup's plot. Light from its middle does not reach the border before the soup is given up.
const PLOT_SIDE: i64 = 1 << 18;
const _: () = assert!(2 * (MOST_GENERATIONS + LONGEST_SIDE) + 1024 < PLOT_SIDE as u64);
/// The generations between two searches for ships that have left a soup.
const SHIP_INTERVAL: u64 = 3 * INTERVAL;

/// An exact lifespan takes a second run. To keep that short, a soup that may be among the longest-lived has its
/// cells noted this often, if they are few. The latest note is often from after it settled, so two are kept.
const SNAPSHOT_INTERVAL: u64 = 32 * INTERVAL;
const MOST_SNAPSHOT_CELLS: u64 = 4096;
const LATEST_SNAPSHOTS: usize = 2;

/// A part of the plane, and the soup on it.
struct Plot {
    rect: Rect,
    /// `None` while it is free.
    index: Option<u64>,
    /// Its cells at some ages, from which to run it again: at the start, and the latest that were kept.
    snapshots: Vec<(u64, Vec<Point>)>,
    /// The runner's time at the start.
    started: u64,
    trend: Trend,
    cell_generations: u64,
    ships: Ships,
    /// As they were at the last sample.
    tiles: Vec<TileSummary>,
}

impl Plot {
    fn new(number: usize) -> Self {
        Self {
            rect: Rect::new(number as i64 * PLOT_SIDE, 0, PLOT_SIDE as u64, PLOT_SIDE as u64),
            index: None,
            snapshots: Vec::new(),
            started: 0,
            trend: Trend::new(EVIDENCE),
            cell_generations: 0,
            ships: Ships::default(),
            tiles: Vec::new(),
        }
    }

    /// The soup's cells, with its ships.
    fn cells(&self, runner: &Runner, control: &mut Control) -> Result<Vec<Point>> {
        let mut cells = runner.cells_of(self.tiles.iter(), control)?;
        cells.extend(self.ships.cells_at(runner.time));
        // This sort merges the runs that are already in reading order.
        cells.sort_by_key(|&(x, y)| (y, x));
        Ok(cells)
    }

    fn take_snapshot(&mut self, runner: &Runner, control: &mut Control) -> Result<()> {
        if self.snapshots.len() > LATEST_SNAPSHOTS {
            self.snapshots.remove(1);
        }
        self.snapshots.push((runner.time - self.started, self.cells(runner, control)?));
        Ok(())
    }
}

/// What a sample shows about a soup.
enum Status {
    Running,
    Settled(Settled),
    Grows(Growth),
    Unsettled,
}

pub struct Counter {
    lab: Lab,
    runner: Runner,
    plots: Vec<Plot>,
    /// Soups to start before any new one.
    restarts: Vec<u64>,
    pub tally: Tally,
    /// Earlier rounds have kept enough soups that lived this long.
    pub least_kept_lifespan: u64,
    /// The seed and the settings of the soups.
    soup: Soup,
    most_cell_generations: u64,
}

impl Counter {
    pub fn new(soup: Soup, kernel: &Kernel, limit: usize) -> Self {
        let Rect { width, height, .. } = soup.frame();
        Self {
            lab: Lab::new(kernel.clone(), false, limit),
            runner: Runner::new(kernel, false, limit),
            plots: (0..PLOTS).map(Plot::new).collect(),
            restarts: Vec::new(),
            tally: Tally::default(),
            least_kept_lifespan: 0,
            soup,
            most_cell_generations: MOST_CELL_GENERATIONS * (width * height).div_ceil(AREA_PER_ALLOWANCE),
        }
    }

    /// Adds soups to the tally until `next` has no more. It is told the work since it was last called.
    pub fn count(&mut self, mut next: impl FnMut(Work) -> Option<u64>, control: &mut Control) -> Result<()> {
        self.runner.load(&[], control)?;
        let mut reported = 0;
        loop {
            let mut next = |work: Work| next(work - std::mem::replace(&mut reported, work));
            match self.run_interval(&mut next, control) {
                Ok(true) => {}
                Ok(false) => return Ok(()),
                // Each soup may still fit alone.
                Err(error) if error.kind() == ErrorKind::OutOfMemory && self.plots.len() > 1 => {
                    self.restarts.extend(self.plots.iter().filter_map(|plot| plot.index));
                    self.plots = vec![Plot::new(0)];
                    self.runner.load(&[], control)?;
                    reported = 0;
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Starts soups, samples them all, and advances those that go on. It returns false if there were none.
    fn run_interval(&mut self, next: &mut impl FnMut(Work) -> Option<u64>, control: &mut Control) -> Result<bool> {
        let mut running = self.plots.iter().filter(|plot| plot.index.is_some()).count();
        while running < self.plots.len() && (running == 0 || self.runner.tiles.visits() < ENOUGH_VISITS) {
            let Some(index) = self.restarts.pop().or_else(|| next(self.runner.work())) else { break };
            self.start(index, control)?;
            running += 1;
        }
        if running == 0 {
            return Ok(false);
        }
        self.plots.iter_mut().for_each(|plot| plot.tiles.clear());
        self.runner.tiles.summarise(|tile| self.plots[(tile.square.x / PLOT_SIDE) as usize].tiles.push(tile));
        for plot in 0..self.plots.len() {
            let Some(index) = self.plots[plot].index else { continue };
            let soup = SoupId { seed: self.soup.seed, index };
            match self.sample(plot, control)? {
                Status::Running => continue,
                Status::Settled(settled) => self.count_settled(plot, &settled, soup, control)?,
                Status::Grows(growth) => self.count_growth(&growth, soup, control)?,
                Status::Unsettled => self.tally.add_unsettled(1, &[soup]),
            }
            self.plots[plot].index = None;
            self.runner.tiles.clear_isolated(self.plots[plot].rect);
        }
        self.runner.advance(INTERVAL, control)?;
        Ok(true)
    }

    fn start(&mut self, index: u64, control: &mut Control) -> Result<()> {
        let plot = self.plots.iter_mut().find(|plot| plot.index.is_none()).expect("a plot is free");
        plot.index = Some(index);
        plot.started = self.runner.time;
        plot.trend.clear();
        plot.cell_generations = 0;
        plot.ships = Ships::default();
        let left = plot.rect.x + PLOT_SIDE / 2;
        let mut cells = self.soup.index(index).cells(control)?;
        cells.iter_mut().for_each(|cell| *cell = (left + cell.0, PLOT_SIDE / 2 + cell.1));
        self.runner.toggle(&cells)?;
        plot.snapshots = vec![(0, cells)];
        self.runner.spend(SOUP_WORK, control)
    }

    /// Takes a soup's population, and tries a proof if that is regular. Otherwise it sees to the soup's ships.
    fn sample(&mut self, plot: usize, control: &mut Control) -> Result<Status> {
        let Self { lab, runner, .. } = self;
        let plot = &mut self.plots[plot];
        let age = runner.time - plot.started;
        let on_the_plane: u64 = plot.tiles.iter().map(|tile| u64::from(tile.population)).sum();
        let population = on_the_plane + plot.ships.population_at(runner.time);
        plot.cell_generations += population * INTERVAL;
        if let Some(lag) = plot.trend.push(population, true) {
            let generations = lag * INTERVAL;
            let longest = plot.trend.longest_period(generations / SAMPLING_SLACK);
            let cells = plot.cells(runner, control)?;
            if let Some(cycles) = lab.prove_settled(&cells, longest.max(generations), control)? {
                return Ok(Status::Settled(Settled { cycles, time: age }));
            }
            runner.spend(PROOF_WORK * longest * population, control)?;
        }
        if let Some(period) = plot.trend.growth_period(INTERVAL) {
            let work_before = lab.runner.total_work();
            let growth = lab.prove_growth(&plot.cells(runner, control)?, period, control)?;
            runner.spend(lab.runner.total_work() - work_before, control)?;
            if let Some(growth) = growth {
                return Ok(Status::Grows(growth));
            }
        }
        if age + INTERVAL > MOST_GENERATIONS || plot.cell_generations > self.most_cell_generations {
            return Ok(Status::Unsettled);
        }
        let is_contender = age > 0 && age + SNAPSHOT_INTERVAL >= self.least_kept_lifespan;
        if is_contender && age.is_multiple_of(SNAPSHOT_INTERVAL) && population <= MOST_SNAPSHOT_CELLS {
            plot.take_snapshot(runner, control)?;
        }
        // Ships that have just returned are not among the tiles, so none may then be taken off.
        if !plot.ships.return_if_in_danger(&plot.tiles, runner)? && age.is_multiple_of(SHIP_INTERVAL) {
            plot.ships.take_off(&plot.tiles, runner, lab, control)?;
        }
        Ok(Status::Running)
    }

    /// If it fails, the tally is as it was.
    fn count_settled(&mut self, plot: usize, settled: &Settled, soup: SoupId, control: &mut Control) -> Result<()> {
        let mut lifespan = None;
        if settled.time >= self.least_kept_lifespan.max(self.tally.least_kept_lifespan()) {
            let Plot { snapshots, trend, .. } = &self.plots[plot];
            let not_before = settled.not_before(&trend.samples, INTERVAL);
            let (age, cells) = snapshots.iter().rfind(|(age, _)| *age <= not_before).expect("the start is kept");
            lifespan = Some(settled.lifespan((*age, cells), not_before, &mut self.lab.runner, control)?);
        }
        self.count_ash(&settled.cycles, soup, control)?;
        if let Some(lifespan) = lifespan {
            self.tally.add_lifespan(lifespan, soup);
        }
        Ok(())
    }

    /// If it fails, the tally is as it was.
    fn count_growth(&mut self, growth: &Growth, soup: SoupId, control: &mut Control) -> Result<()> {
        self.count_ash(&growth.ash, soup, control)?;
        growth.cores.iter().for_each(|core| self.tally.add_growers(Grower::of(core), &Seen::once(soup)));
        Ok(())
    }

    fn count_ash(&mut self, ash: &[Placed], soup: SoupId, control: &mut Control) -> Result<()> {
        let objects = ash.iter().map(|placed| self.lab.objects(&placed.cycle, control)).collect::<Result<Vec<_>>>()?;
        let seen = Seen::once(soup);
        objects.into_iter().flatten().for_each(|object| self.tally.add_objects(&object.apgcode, &seen));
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
        let mut counter = Counter::new(soup, &Kernel::new(rule.against_background().unwrap(), u32::MAX), usize::MAX);
        let mut index = Some(0);
        counter.count(|_| index.take(), &mut Control::new()).unwrap();
        assert_eq!(counter.tally.unsettled, 1);
        counter.runner.time
    }

    #[test]
    fn soups_that_do_not_fit_together_are_run_again_one_at_a_time() {
        let count = |limit: usize| {
            let mut counter =
                Counter::new(Soup::new(3), &Kernel::new(Rule::life().against_background().unwrap(), u32::MAX), limit);
            let mut soups = 0..60;
            counter.count(|_| soups.next(), &mut Control::new()).unwrap();
            counter
        };
        let limits = (1..10).rev().map(|tens_of_kilobytes| 10_000 * tens_of_kilobytes);
        let cramped = limits.map(count).find(|counter| counter.plots.len() == 1).unwrap();
        assert_eq!(cramped.tally, count(usize::MAX).tally);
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
