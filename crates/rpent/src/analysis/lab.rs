//! Runs small sets of cells on their own, to see whether they repeat.

use std::ops::ControlFlow;
use std::sync::Arc;

use foldhash::HashMap;

use super::motion::Velocity;
use super::shape;
use crate::control::Control;
use crate::engine::tiles::Tiles;
use crate::engine::{self, Cells, Flat, Work};
use crate::error::Result;
use crate::geometry::{Orientation, Patch, Point, Rect};
use crate::kernel::Kernel;
use crate::topology::Topology;
use crate::workers::Workers;

/// The most cells, over all phases, of something that counts as an object among others.
const OBJECT_CELLS: usize = 1 << 22;
const POLL_EVERY: Work = 1_000_000;
/// Whoever steps the tiles also looks at each of them.
const TILE_WORK: Work = 4;
/// The work of looking up one cell of a shape.
const LOOK_UP_WORK: Work = 20;

/// The tile engine on the infinite plane, with a clock.
pub struct Plane {
    pub tiles: Tiles,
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

impl Plane {
    pub fn new(kernel: &Kernel, starts_odd: bool, limit: usize) -> Self {
        let tiles = Tiles::new(Topology::INFINITE, kernel.clone(), limit);
        Self { tiles, workers: Workers::new(1), starts_odd, time: 0, meter: Meter::default() }
    }

    /// Starts again from these cells.
    pub fn load(&mut self, cells: &[Point], control: &mut Control) -> Result<()> {
        self.tiles.clear();
        self.time = 0;
        self.meter.work = 0;
        let bounds = shape::bounds(cells);
        if bounds.width > 64 || bounds.height > 64 {
            for (batch, cells) in cells.chunks(shape::CELLS_PER_POLL).enumerate() {
                if batch > 0 {
                    control.poll()?;
                }
                cells.iter().try_for_each(|&(x, y)| self.tiles.set(x, y, true))?;
            }
            return Ok(());
        }
        let mut rows = [0; 64];
        cells.iter().for_each(|&(x, y)| rows[(y - bounds.y) as usize] |= 1 << (x - bounds.x));
        self.tiles.add_patch(Patch { x: bounds.x, y: bounds.y, rows: &rows[..bounds.height as usize] })
    }

    pub fn advance(&mut self, generations: u64, control: &mut Control) -> Result<()> {
        let odd = self.starts_odd ^ (self.time % 2 == 1);
        engine::advance(&mut self.tiles, generations, odd, &mut self.workers, |tiles, stepped| {
            self.time += stepped.generations;
            self.meter.spend(stepped.work + TILE_WORK * tiles.len() as u64, control)?;
            Ok(ControlFlow::Continue(()))
        })
    }

    /// The work since the cells were loaded.
    pub fn work(&self) -> Work {
        self.meter.work
    }

    /// Counts work that is done on these cells outside the engine.
    pub fn spend(&mut self, work: Work, control: &mut Control) -> Result<()> {
        self.meter.spend(work, control)
    }

    pub fn cells(&self, control: &mut Control) -> Result<Vec<Point>> {
        let mut cells = crate::memory::allocate(self.tiles.live_cells() as usize)?;
        let mut patches: Vec<Patch> = self.tiles.patches().collect();
        patches.sort_unstable_by_key(|patch| (patch.y, patch.x));
        for band in patches.chunk_by(|a, b| a.y == b.y) {
            shape::extend_by_band(&mut cells, band, control)?;
        }
        Ok(cells)
    }

    /// How far `cells` have moved, if they are all that there is now.
    pub fn shift_of(&self, cells: &[Point], bounds: Rect) -> Option<Point> {
        let now = self.tiles.extent().filter(|now| (now.width, now.height) == (bounds.width, bounds.height))?;
        let shift = (now.x - bounds.x, now.y - bounds.y);
        let same = self.tiles.live_cells() == cells.len() as u64
            && shape::moved(cells, shift).all(|(x, y)| self.tiles.get(x, y));
        same.then_some(shift)
    }
}

/// Cells that repeat on their own. Coordinates are from the corner of the first phase.
pub struct Cycle {
    pub velocity: Velocity,
    pub phases: Vec<Vec<Point>>,
    /// A box that holds every phase, if it moves at the velocity.
    pub envelope: Rect,
    /// The apgcodes of the objects that it is made of, once they have been asked for.
    pub objects: std::sync::OnceLock<Vec<String>>,
}

/// A [`Cycle`] at its place.
#[derive(Clone)]
pub struct Placed {
    pub corner: Point,
    pub cycle: Arc<Cycle>,
}

impl Placed {
    pub fn envelope(&self) -> Rect {
        self.cycle.envelope.moved(self.corner.0, self.corner.1)
    }

    pub fn phase_at(&self, time: i64) -> &[Point] {
        &self.cycle.phases[time.rem_euclid(self.cycle.velocity.period as i64) as usize]
    }

    /// Its cells at any time, past or future, were it alone.
    pub fn cells_at(&self, time: i64) -> impl Iterator<Item = Point> + '_ {
        let Velocity { shift, period } = self.cycle.velocity;
        let laps = time.div_euclid(period as i64);
        shape::moved(self.phase_at(time), (self.corner.0 + laps * shift.0, self.corner.1 + laps * shift.1))
    }
}

/// A rule, and what is known of the shapes seen under it. Every experiment starts at one parity.
pub struct Lab {
    pub kernel: Kernel,
    pub starts_odd: bool,
    pub symmetries: Vec<Orientation>,
    pub plane: Plane,
    /// For each shape, its cycle, or the generations for which it had none.
    known: HashMap<Vec<Point>, std::result::Result<Arc<Cycle>, u64>>,
    known_cells: usize,
    key: Vec<Point>,
}

impl Lab {
    pub fn new(kernel: Kernel, starts_odd: bool, limit: usize) -> Self {
        let (plane, symmetries) = (Plane::new(&kernel, starts_odd, limit), kernel.transition.symmetries());
        Self { kernel, starts_odd, symmetries, plane, known: HashMap::default(), known_cells: 0, key: Vec::new() }
    }

    /// Whether cells that look the same after this long will also go on the same.
    pub fn can_be_period(&self, generations: u64) -> bool {
        self.kernel.transition.can_be_period(generations)
    }

    /// The cycle of `cells`, if they come back within `longest` generations. What is remembered
    /// only saves time: the answer does not depend on it.
    pub fn cycle(&mut self, cells: &[Point], longest: u64, control: &mut Control) -> Result<Option<Placed>> {
        self.plane.spend(LOOK_UP_WORK * cells.len() as u64, control)?;
        let Rect { x, y, .. } = shape::bounds(cells);
        self.key.clear();
        self.key.extend(shape::moved(cells, (-x, -y)));
        let cycle = match self.known.get(&self.key) {
            Some(Ok(cycle)) => Some(Arc::clone(cycle)),
            Some(&Err(searched)) if searched >= longest => None,
            _ => {
                let key = self.key.clone();
                let cycle = self.search(&key, longest, control)?.map(Arc::new);
                self.known_cells +=
                    key.len() + cycle.as_ref().map_or(0, |cycle| cycle.phases.iter().map(Vec::len).sum());
                if self.known_cells > OBJECT_CELLS {
                    self.known.clear();
                    self.known_cells = 0;
                }
                self.known.insert(key, cycle.clone().ok_or(longest));
                cycle
            }
        };
        Ok(cycle.filter(|cycle| cycle.velocity.period <= longest).map(|cycle| Placed { corner: (x, y), cycle }))
    }

    fn search(&mut self, cells: &[Point], longest: u64, control: &mut Control) -> Result<Option<Cycle>> {
        let bounds = shape::bounds(cells);
        self.plane.load(cells, control)?;
        let mut total = 0;
        let velocity = loop {
            self.plane.advance(1, control)?;
            let (period, population) = (self.plane.time, self.plane.tiles.live_cells() as usize);
            total += population;
            if population == 0 || total > OBJECT_CELLS || period > longest {
                return Ok(None);
            }
            if population == cells.len()
                && self.can_be_period(period)
                && let Some(shift) = self.plane.shift_of(cells, bounds)
            {
                break Velocity { shift, period };
            }
        };
        self.plane.load(cells, control)?;
        let (mut phases, mut envelope) = (Vec::new(), bounds);
        for time in 0..velocity.period {
            let phase = self.plane.cells(control)?;
            envelope = envelope.union(velocity.rewind(shape::bounds(&phase), time));
            phases.push(phase);
            self.plane.advance(1, control)?;
        }
        Ok(Some(Cycle { velocity, phases, envelope, objects: Default::default() }))
    }
}
