//! What users hold: one pattern, moved between the engines as that pays.

mod advance;
mod cycle;
mod edit;
mod laps;
mod policy;
mod state;
#[cfg(test)]
mod tests;

use std::fmt;

use num_bigint::BigUint;

use crate::control::Control;
use crate::engine::Work;
use crate::engine::dense::Dense;
use crate::engine::hashlife::HashLife;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Rect, Sink};
use crate::grid::Cell;
use crate::kernel::Kernel;
use crate::options::{Engine, Options};
use crate::pattern::{Pattern, Setting};
use crate::quadtree::Tree;
use crate::rule::Rule;
use crate::topology::Topology;
use crate::workers::Workers;
use crate::{memory, number};
use policy::Ledger;
use state::State;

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
    kernel: Kernel,
    workers: Workers,
    state: State,
    ledger: Ledger,
    /// HashLife's next step is at most 2^this.
    exponent: u32,
    /// HashLife's memo, while another engine has the cells.
    spare: Option<HashLife>,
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
        let (engine, topology) = (options.engine, universe.setting.topology());
        let dense_can = Dense::bytes_for(topology).is_some();
        let obstacle = match engine {
            Engine::Dense if !dense_can => "runs only finite boards with dead or plainly wrapping edges",
            Engine::HashLife if !topology.is_infinite() => "runs only the infinite plane",
            Engine::Tiles if universe.needs_dense() => "cannot run a board under B0",
            _ => return Ok(universe),
        };
        Err(Error::unsupported(format!("the {engine} engine {obstacle}")))
    }

    fn unchecked(pattern: &Pattern, options: Options) -> Self {
        Self {
            setting: pattern.setting.clone(),
            options,
            kernel: Kernel::new(pattern.setting.transition(), options.vector_bits),
            workers: Workers::new(options.threads),
            state: State::Loaded(pattern.tree.clone()),
            ledger: Ledger::NEW,
            exponent: 0,
            spare: None,
        }
    }

    /// Where empty space comes alive, every cell must be stepped.
    fn needs_dense(&self) -> bool {
        self.kernel.transition.fills_empty_space()
    }

    /// The cells as they are now, with the rule and the comments that they came with.
    pub fn to_pattern(&self) -> Result<Pattern> {
        Ok(Pattern { tree: self.state.snapshot()?, setting: self.setting.clone(), warnings: Vec::new() })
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
        self.state.population()
    }

    /// The smallest rectangle that holds every live cell, if there is one.
    pub fn bounds(&self) -> Option<Bounds> {
        self.state.bounds()
    }

    /// The engine that has the cells, or [`Engine::Auto`] before one has been needed.
    pub fn engine(&self) -> Engine {
        self.state.engine()
    }

    pub(crate) fn topology(&self) -> &Topology {
        self.setting.topology()
    }

    /// Equal cells in one flat engine have equal fingerprints. A tree has none.
    pub(crate) fn fingerprint(&mut self) -> Result<Option<u64>> {
        self.start(&mut Control::new())?;
        Ok(self.state.fingerprint())
    }

    /// The work done on the flat engines.
    pub(crate) fn work(&self) -> Work {
        self.ledger.flat_work
    }

    pub(crate) fn visit(&self, rect: Rect, sink: Sink) -> Result<()> {
        self.state.visit(rect, sink)
    }

    /// Whether a cell is alive. None is outside a bounded grid.
    pub fn get(&self, x: i64, y: i64) -> bool {
        let in_reach = self.state.tree().is_some() || Rect::new(x, y, 1, 1).checked().is_ok();
        in_reach && self.topology().contains(x, y) && self.state.get(x, y)
    }

    /// Makes a cell alive or dead. It must be on the grid, and within 2^61 of the origin.
    pub fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        Rect::new(x, y, 1, 1).checked()?;
        self.check_on_grid(x, y)?;
        self.start(&mut Control::new())?;
        match &mut self.state {
            State::Dense(dense) => dense.set(x, y, alive),
            State::Tiles(tiles) => tiles.set(x, y, alive)?,
            State::HashLife(hashlife) => hashlife.edit(|tree| tree.set(x, y, alive))?,
            State::Loaded(_) => {}
        }
        Ok(())
    }

    /// The live cells in `rect`, in reading order.
    pub fn cells(&self, rect: Rect) -> Result<impl ExactSizeIterator<Item = (i64, i64)> + use<>> {
        let (rect, mut cells) = (rect.checked()?, Vec::new());
        let most = self.options.max_memory / size_of::<(i64, i64)>();
        self.state.visit(rect, &mut |patch| {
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
        self.state.visit(rect, &mut |patch| {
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
        if self.needs_dense() && Dense::bytes_for(self.topology()).is_none() {
            return Err(Error::unsupported("a board under B0 must have dead or plainly wrapping edges"));
        }
        self.run(generations, control)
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

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("rule", self.rule())
            .field("generation", self.generation())
            .finish_non_exhaustive()
    }
}
