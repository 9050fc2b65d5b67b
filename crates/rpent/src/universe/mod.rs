//! What users hold: one pattern, moved between the engines as that pays.

mod cycle;
mod edit;
mod facts;
#[cfg(all(test, feature = "gpu"))]
mod gpu_tests;
mod holder;
mod moves;
mod paste;
mod policy;
mod run;
mod slice;
mod states;
#[cfg(test)]
mod tests;
mod viewport;

use std::fmt;

use num_bigint::BigUint;
use num_traits::Zero;

use crate::control::Control;
use crate::engine::hashlife::HashLife;
use crate::engine::{self, FlatBits, Work};
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Patch, Rect, Sink};
use crate::grid::Cell;
use crate::kernel::AnyKernel;
use crate::options::{Engine, Options};
use crate::pattern::{Pattern, Setting};
use crate::quadtree::{LeafCount, ShapeFingerprint, Tree};
use crate::rule::Rule;
use crate::topology::Topology;
use crate::workers::Workers;
use crate::{memory, number};
use cycle::CycleFinder;
use holder::Holder;
use policy::Policy;
pub use viewport::Viewport;

/// Cells that can be edited and advanced, on a board, a bounded grid or the infinite plane.
///
/// x grows rightwards and y downwards. The result of a run never depends on the engine, on the
/// [`Options`], or on how the run is cut into steps.
///
/// ```
/// use rpent::{Rule, Universe};
///
/// let mut universe = Universe::new(&Rule::life());
/// for (x, y) in [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)] {
///     universe.set(x, y, true)?;
/// }
/// universe.advance(1103)?;
/// assert_eq!(universe.population(), 116u8.into());
///
/// universe.advance_by(&rpent::parse_count("1e30")?)?;
/// assert_eq!(universe.population(), 116u8.into());
/// # Ok::<(), rpent::Error>(())
/// ```
pub struct Universe {
    setting: Setting,
    options: Options,
    kernel: AnyKernel,
    workers: Workers,
    holder: Holder,
    policy: Policy,
    /// `None` where HashLife is forced, since that skips cycles by itself.
    cycles: Option<CycleFinder>,
    /// A cell has been edited since the last run, so the cycle may no longer hold.
    is_edited: bool,
    /// HashLife's memo, while another engine has the cells.
    idle_hashlife: Option<Box<HashLife>>,
    /// Likewise the tiles' memo. Without it, each trial of HashLife would set them back.
    idle_tiles: Option<Box<dyn FlatBits>>,
    /// All the nominal work that the processor's engines have done.
    work: Work,
}

impl Universe {
    /// An empty universe: the infinite plane, or the grid that `rule` names.
    pub fn new(rule: &Rule) -> Self {
        Self::from_pattern(&Pattern::new(Tree::empty(usize::MAX), Setting { rule: rule.clone(), ..Setting::default() }))
    }

    /// A universe that starts as `pattern`, on the automatic engine.
    pub fn from_pattern(pattern: &Pattern) -> Self {
        Self::unchecked(pattern, Options::new())
    }

    /// A universe that starts as `pattern`. It fails if a forced engine cannot run its rule or grid.
    pub fn with_options(pattern: &Pattern, options: Options) -> Result<Self> {
        let universe = Self::unchecked(pattern, options);
        // On the automatic engine any pattern can be held and read. Only advancing it may be refused.
        if options.engine != Engine::Auto {
            universe.check_engine()?;
        }
        Ok(universe)
    }

    fn unchecked(pattern: &Pattern, options: Options) -> Self {
        let kernel =
            AnyKernel::new(pattern.setting.dynamics(), pattern.setting.topology().corner(), options.vector_bits);
        Self::with_kernel(pattern, options, kernel)
    }

    fn with_kernel(pattern: &Pattern, options: Options, kernel: AnyKernel) -> Self {
        Self {
            setting: pattern.setting.clone(),
            options,
            kernel,
            workers: Workers::new(options.threads),
            holder: Holder::Loaded(pattern.cells.clone()),
            policy: Policy::new(options.engine),
            cycles: (options.engine != Engine::HashLife)
                .then(|| CycleFinder::new(pattern.setting.topology(), options.engine)),
            is_edited: false,
            idle_hashlife: None,
            idle_tiles: None,
            work: 0,
        }
    }

    fn check_engine(&self) -> Result<()> {
        match engine::obstacle(self.options.engine, &self.kernel.dynamics(), self.topology()) {
            Some(obstacle) => Err(Error::unsupported(obstacle)),
            None => Ok(()),
        }
    }

    /// The cells as they are now, with the rule and the comments that they came with.
    pub fn to_pattern(&self) -> Result<Pattern> {
        Ok(Pattern::new(self.holder.snapshot()?, self.setting.clone()))
    }

    /// The rule. It names a grid if the universe has one and is not a board.
    pub fn rule(&self) -> &Rule {
        &self.setting.rule
    }

    /// The generation reached.
    pub fn generation(&self) -> &BigUint {
        &self.setting.generation
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.holder.cells().population()
    }

    /// The smallest rectangle that holds every live cell, if there is one.
    pub fn bounds(&self) -> Option<Bounds> {
        self.holder.cells().bounds()
    }

    /// The engine that has the cells, or [`Engine::Auto`] before one has been needed.
    pub fn engine(&self) -> Engine {
        self.holder.engine()
    }

    pub(crate) fn topology(&self) -> &Topology {
        self.setting.topology()
    }

    /// Whether the generation is odd, under a rule for which that matters.
    fn is_odd_and_alternates(&self) -> bool {
        self.setting.is_odd() && self.kernel.alternates()
    }

    /// Equal cells in the same engine have equal fingerprints, if they will go on alike.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.holder.fingerprint(self.is_odd_and_alternates())
    }

    /// The nominal work done on the processor.
    pub(crate) fn work(&self) -> Work {
        self.work
    }

    /// In any engine, live cells that differ only in where they lie have equal fingerprints, if they will go on alike.
    pub(crate) fn shape_fingerprint(&self) -> Result<ShapeFingerprint> {
        let mut fingerprint = ShapeFingerprint::default();
        if let Some(tree) = self.holder.tree() {
            fingerprint = ShapeFingerprint::of_tree(tree);
        } else if let Some(bounds) = self.bounds() {
            let rect = bounds.to_rect()?;
            self.scan(rect, &mut |patch| {
                fingerprint.add_patch(Patch { x: patch.x - rect.x, y: patch.y - rect.y, ..patch });
                Ok(())
            })?;
        }
        fingerprint.hash ^= u64::from(self.is_odd_and_alternates());
        Ok(fingerprint)
    }

    pub(crate) fn leaf_count(&self) -> LeafCount {
        self.holder.cells().leaf_count()
    }

    pub(crate) fn scan(&self, rect: Rect, sink: Sink) -> Result<()> {
        self.holder.cells().scan(rect, sink)
    }

    /// Whether a cell is alive. None is outside a bounded grid.
    pub fn get(&self, x: i64, y: i64) -> bool {
        self.can_hold(x, y) && self.holder.cells().get(x, y)
    }

    fn can_hold(&self, x: i64, y: i64) -> bool {
        let in_reach = !self.holder.is_flat() || Rect::new(x, y, 1, 1).checked().is_ok();
        in_reach && self.topology().contains(x, y)
    }

    /// The live cells in `rect`, in reading order.
    pub fn cells(&self, rect: Rect) -> Result<impl ExactSizeIterator<Item = (i64, i64)> + use<>> {
        let rect = rect.checked()?;
        let mut cells = Vec::new();
        let most = self.options.max_memory / size_of::<(i64, i64)>();
        self.holder.cells().scan(rect, &mut |patch| {
            let needed = cells.len() + 64 * patch.rows.len();
            memory::reserve(&mut cells, needed, most)?;
            cells.extend(patch.cells_in(rect));
            if cells.len() > most { Err(Error::out_of_memory()) } else { Ok(()) }
        })?;
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        Ok(cells.into_iter())
    }

    /// Copies `rect` into `cells` as 0 and 1, row after row.
    pub fn copy_to<T: Cell>(&self, rect: Rect, cells: &mut [T]) -> Result<()> {
        let rect = sized_for(rect, cells.len())?;
        cells.fill(T::from_byte(0));
        self.holder.cells().scan(rect, &mut |patch| {
            for (x, y) in patch.cells_in(rect) {
                cells[(y - rect.y) as usize * rect.width as usize + (x - rect.x) as usize] = T::from_byte(1);
            }
            Ok(())
        })
    }

    /// Advances by this many generations.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_with(generations, &mut Control::new())
    }

    /// Advances by any number of generations.
    pub fn advance_by(&mut self, generations: &BigUint) -> Result<()> {
        self.advance_with(generations.clone(), &mut Control::new())
    }

    /// Advances under a [`Control`].
    ///
    /// If the run is cancelled, times out or runs out of memory, the universe is left in a valid
    /// state at its [`generation`](Self::generation), and can be advanced further.
    pub fn advance_with(&mut self, generations: impl Into<BigUint>, control: &mut Control) -> Result<()> {
        let generations = generations.into();
        number::check_digits(&(self.generation() + &generations))?;
        self.check_engine()?;
        if generations.is_zero() { Ok(()) } else { self.run(generations, control) }
    }
}

/// `rect`, if it is in reach and has this many cells.
fn sized_for(rect: Rect, cells: usize) -> Result<Rect> {
    let rect = rect.checked()?;
    if rect.width.checked_mul(rect.height) != Some(cells as u64) {
        return Err(Error::invalid(format!("{cells} cells do not make a {}×{} rectangle", rect.width, rect.height)));
    }
    Ok(rect)
}

/// The clone has the same cells, rule, generation and options, but none of what an engine has learnt.
///
/// Like a vector's, it panics if the system has no memory for the copy. [`to_pattern`](Universe::to_pattern) gives an
/// error instead.
impl Clone for Universe {
    fn clone(&self) -> Self {
        let pattern = self.to_pattern().expect("the system has memory for a copy of the cells");
        Self::with_kernel(&pattern, self.options, self.kernel.clone())
    }
}

impl Pattern {
    /// The live cells in reading order, as [`from_cells`](Self::from_cells) takes them. They must be within 2^61 of
    /// the origin, and their list must fit in half of the machine's memory.
    pub fn cells(&self) -> Result<Vec<(i64, i64)>> {
        let population = self.population();
        if population > (Options::new().max_memory / size_of::<(i64, i64)>()).into() {
            return Err(Error::too_large(format!("{population} live cells are too many to list")));
        }
        Ok(Universe::from_pattern(self).cells(self.bounds().unwrap_or_default().to_rect()?)?.collect())
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("rule", self.rule())
            .field("generation", self.generation())
            .finish_non_exhaustive()
    }
}
