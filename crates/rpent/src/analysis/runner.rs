//! The tile engine on its own, for the many short runs that a proof makes.
//!
//! A `Universe` would choose the same engine, and count generations in big numbers, which costs as
//! much as stepping a small object does.

use std::ops::ControlFlow;

use super::motion::Velocity;
use super::shape;
use crate::control::Control;
use crate::engine::tiles::{TileSummary, Tiles};
use crate::engine::{self, FlatBits, Work};
use crate::error::Result;
use crate::geometry::{Patch, Point, Rect};
use crate::kernel::Kernel;
use crate::rule::Transition;
use crate::topology::Topology;
use crate::workers::Workers;

const POLL_EVERY: Work = 1_000_000;
/// Whoever steps the tiles also looks at each of them.
const TILE_WORK: Work = 4;
/// Cells in a square of this side are toggled as one patch, with a word for each row.
const PATCH_SIDE: u64 = u64::BITS as u64;

/// The tile engine on the infinite plane, with a clock.
pub struct Runner {
    pub tiles: Tiles,
    transition: Transition,
    workers: Workers,
    /// The parity of the generation at time 0.
    starts_odd: bool,
    pub time: u64,
    meter: Meter,
}

/// Counts work, and polls as it grows.
#[derive(Default)]
struct Meter {
    work: Work,
    /// The work when the cells were last loaded.
    at_load: Work,
    unpolled: Work,
}

impl Meter {
    fn spend(&mut self, work: Work, control: &mut Control) -> Result<()> {
        self.work += work;
        self.unpolled += work;
        if self.unpolled < POLL_EVERY {
            return Ok(());
        }
        self.unpolled = 0;
        control.poll()
    }
}

impl Runner {
    pub fn new(kernel: &Kernel, starts_odd: bool, limit: usize) -> Self {
        let tiles = Tiles::new(Topology::INFINITE, kernel.clone(), limit);
        Self {
            tiles,
            transition: kernel.transition,
            workers: Workers::new(1),
            starts_odd,
            time: 0,
            meter: Meter::default(),
        }
    }

    /// Starts again from these cells.
    pub fn load(&mut self, cells: &[Point], control: &mut Control) -> Result<()> {
        self.tiles.clear();
        self.time = 0;
        self.meter.at_load = self.meter.work;
        for (batch, cells) in cells.chunks(shape::CELLS_PER_POLL).enumerate() {
            if batch > 0 {
                control.poll()?;
            }
            self.toggle(cells)?;
        }
        Ok(())
    }

    pub fn toggle(&mut self, cells: &[Point]) -> Result<()> {
        let bounds = shape::bounds(cells);
        if bounds.width > PATCH_SIDE || bounds.height > PATCH_SIDE {
            return cells.iter().try_for_each(|&(x, y)| self.tiles.toggle_cell(x, y));
        }
        let mut rows = [0; PATCH_SIDE as usize];
        cells.iter().for_each(|&(x, y)| rows[(y - bounds.y) as usize] |= 1 << (x - bounds.x));
        self.tiles.toggle(&[Patch { x: bounds.x, y: bounds.y, rows: &rows[..bounds.height as usize] }])
    }

    pub fn advance(&mut self, generations: u64, control: &mut Control) -> Result<()> {
        let odd = self.starts_odd ^ (self.time % 2 == 1);
        engine::advance(&mut self.tiles, generations, odd, &mut self.workers, |tiles, stepped| {
            self.time += stepped.generations;
            self.meter.spend(stepped.nominal_work + TILE_WORK * tiles.len() as u64, control)?;
            Ok(ControlFlow::Continue(()))
        })
    }

    /// The nominal work since the cells were loaded.
    pub fn work(&self) -> Work {
        self.meter.work - self.meter.at_load
    }

    /// The nominal work of all its runs.
    pub fn total_work(&self) -> Work {
        self.meter.work
    }

    /// Counts work that is done on these cells outside the engine.
    pub fn spend(&mut self, work: Work, control: &mut Control) -> Result<()> {
        self.meter.spend(work, control)
    }

    pub fn cells(&self, control: &mut Control) -> Result<Vec<Point>> {
        shape::list(self.tiles.occupied().collect(), self.tiles.live_cells() as usize, control)
    }

    /// The cells of some tiles that were summarised since the last step.
    pub fn cells_of<'a>(
        &self,
        tiles: impl Iterator<Item = &'a TileSummary> + Clone,
        control: &mut Control,
    ) -> Result<Vec<Point>> {
        let population = tiles.clone().map(|tile| tile.population as usize).sum();
        shape::list(tiles.map(|tile| self.tiles.cells_of(tile)).collect(), population, control)
    }

    /// If the `start` that was loaded is back, here or elsewhere, how fast it moves. `bounds` is its box.
    pub fn return_of(&self, start: &[Point], bounds: Rect, population: u64) -> Option<Velocity> {
        debug_assert_eq!(population, self.tiles.live_cells());
        if self.time == 0 || population != start.len() as u64 || !self.transition.can_be_period(self.time) {
            return None;
        }
        let now = self.tiles.extent().filter(|now| now.width == bounds.width && now.height == bounds.height)?;
        let shift = (now.x - bounds.x, now.y - bounds.y);
        self.tiles.has_all(shape::moved(start, shift)).then_some(Velocity { shift, period: self.time })
    }

    /// Runs `start` until it is back. It gives up after `longest` generations, or once its phases have
    /// had more than `most_cells` in all.
    pub fn first_return(
        &mut self,
        start: &[Point],
        longest: u64,
        most_cells: u64,
        control: &mut Control,
    ) -> Result<Option<Velocity>> {
        let bounds = shape::bounds(start);
        self.load(start, control)?;
        let mut cells = 0;
        loop {
            self.advance(1, control)?;
            let population = self.tiles.live_cells();
            cells += population;
            if population == 0 || cells > most_cells || self.time > longest {
                return Ok(None);
            }
            if let Some(velocity) = self.return_of(start, bounds, population) {
                return Ok(Some(velocity));
            }
        }
    }
}
