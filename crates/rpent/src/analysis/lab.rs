//! Runs small sets of cells on their own, to see whether they repeat.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use num_traits::ToPrimitive;

use super::cycle::{Cycle, Placed};
use super::runner::Runner;
use super::shape;
use crate::control::Control;
use crate::engine::Work;
use crate::error::{Error, Result};
use crate::geometry::{Orientation, Point, Rect};
use crate::kernel::Kernel;
use crate::memory;
use crate::options::Options;
use crate::pattern::Pattern;

/// The most cells, over all phases, of something that counts as an object among others.
const OBJECT_CELLS: usize = 1 << 22;
/// A lab forgets all its shapes once they have more cells than this.
const MOST_KNOWN_CELLS: usize = 1 << 22;
/// The work of looking up one cell of a shape.
const LOOK_UP_WORK: Work = 20;
/// What a cell takes in the lists that a proof makes.
const BYTES_PER_CELL: usize = 128;
/// A wider pattern could spread past what machine integers name.
const MOST_BITS_IN_A_SIDE: u64 = 60;

/// The most live cells that can be taken apart in the memory allowed.
pub fn most_cells(options: Options) -> usize {
    options.max_memory / BYTES_PER_CELL
}

/// The live cells of a pattern, from the corner of their box.
pub fn list_cells(pattern: &Pattern, options: Options, control: &mut Control) -> Result<Vec<Point>> {
    let population = pattern.population();
    let bounds = pattern.bounds().unwrap_or_default();
    let is_in_reach = bounds.width.bits().max(bounds.height.bits()) <= MOST_BITS_IN_A_SIDE;
    let Some(count) = population.to_usize().filter(|&count| is_in_reach && count <= most_cells(options)) else {
        let size = format!("{population} live cells in {}×{}", bounds.width, bounds.height);
        return Err(Error::too_large(format!("a pattern of {size} is too large to take apart in the memory allowed")));
    };
    let mut cells = memory::allocate(count)?;
    pattern.cells.live.bands(&bounds, &mut |y, leaves| {
        let leaves: Vec<_> = leaves.iter().map(|&(x, leaf)| (x, leaf.cells().0)).collect();
        shape::extend_by_band(&mut cells, y, leaves.iter().map(|(x, rows)| (*x, rows)), control)
    })?;
    Ok(cells)
}

/// What has been found out about a shape.
enum Known {
    Repeats(Arc<Cycle>),
    /// It had not come back after this many generations.
    NotWithin(u64),
}

/// A rule, and what is known of the shapes seen under it. Every experiment starts at one parity.
pub struct Lab {
    pub kernel: Kernel,
    pub starts_odd: bool,
    pub symmetries: Vec<Orientation>,
    pub runner: Runner,
    known: HashMap<Vec<Point>, Known>,
    known_cells: usize,
    /// The shape being looked up, kept for its memory.
    key: Vec<Point>,
}

impl Lab {
    pub fn new(kernel: Kernel, starts_odd: bool, limit: usize) -> Self {
        let runner = Runner::new(&kernel, starts_odd, limit);
        let symmetries = kernel.transition.symmetries();
        Self { kernel, starts_odd, symmetries, runner, known: HashMap::default(), known_cells: 0, key: Vec::new() }
    }

    /// A lab for the rule of a pattern, from its generation on. It takes half of the memory allowed.
    pub fn for_pattern(pattern: &Pattern, options: Options) -> Result<Self> {
        let kernel = Kernel::new(pattern.setting.transition()?, options.vector_bits);
        Ok(Self::new(kernel, pattern.setting.is_odd(), options.max_memory / 2))
    }

    /// The cycle of `cells`, if they come back within `longest` generations. What is remembered
    /// only saves time: the answer does not depend on it.
    pub fn cycle(&mut self, cells: &[Point], longest: u64, control: &mut Control) -> Result<Option<Placed>> {
        self.runner.spend(LOOK_UP_WORK * cells.len() as u64, control)?;
        let corner = self.set_key(cells);
        let cycle = match self.known.get(&self.key) {
            Some(Known::Repeats(cycle)) => Some(Arc::clone(cycle)),
            Some(&Known::NotWithin(searched)) if searched >= longest => None,
            Some(Known::NotWithin(_)) | None => self.learn(self.key.clone(), longest, control)?,
        };
        Ok(cycle.filter(|cycle| cycle.velocity.period <= longest).map(|cycle| Placed { corner, cycle }))
    }

    /// The cycle of `cells`, if an earlier search found it.
    pub fn known_cycle(&mut self, cells: &[Point]) -> Option<Placed> {
        let corner = self.set_key(cells);
        match self.known.get(&self.key)? {
            Known::Repeats(cycle) => Some(Placed { corner, cycle: Arc::clone(cycle) }),
            Known::NotWithin(_) => None,
        }
    }

    /// Makes the shape of `cells` the key, and gives their corner.
    fn set_key(&mut self, cells: &[Point]) -> Point {
        let Rect { x, y, .. } = shape::bounds(cells);
        self.key.clear();
        self.key.extend(shape::moved(cells, (-x, -y)));
        (x, y)
    }

    /// Searches for the cycle of a shape, and remembers the answer.
    fn learn(&mut self, shape: Vec<Point>, longest: u64, control: &mut Control) -> Result<Option<Arc<Cycle>>> {
        let cycle = self.search(&shape, longest, control)?.map(Arc::new);
        self.known_cells += shape.len() + cycle.as_deref().map_or(0, Cycle::cells_in_all);
        if self.known_cells > MOST_KNOWN_CELLS {
            self.known.clear();
            self.known_cells = 0;
        }
        self.known.insert(shape, cycle.clone().map_or(Known::NotWithin(longest), Known::Repeats));
        Ok(cycle)
    }

    fn search(&mut self, cells: &[Point], longest: u64, control: &mut Control) -> Result<Option<Cycle>> {
        let Some(velocity) = self.runner.first_return(cells, longest, OBJECT_CELLS as u64, control)? else {
            return Ok(None);
        };
        self.runner.load(cells, control)?;
        let mut phases = Vec::new();
        let mut envelope = shape::bounds(cells);
        for time in 0..velocity.period {
            let phase = self.runner.cells(control)?;
            envelope = envelope.union(velocity.rewind(shape::bounds(&phase), time));
            phases.push(phase);
            self.runner.advance(1, control)?;
        }
        Ok(Some(Cycle { velocity, phases, envelope, objects: OnceLock::new() }))
    }
}
