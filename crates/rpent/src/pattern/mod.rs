//! The value that formats, engines and pictures exchange.

mod clip;
mod edges;
mod edit;
mod setting;
mod states;

use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

pub(crate) use clip::fitted_for;
pub use edit::Edit;
pub(crate) use setting::{Frame, Labels, Setting};

use crate::error::{Error, Result, printable};
use crate::format_name::Format;
use crate::geometry::{Bounds, Point, Rect};
use crate::grid::{self, Cell};
use crate::limits;
use crate::memory::{self, Zeroable};
use crate::options::Options;
use crate::quadtree::{Builder, Tree, Trees};
use crate::rule::Rule;
use crate::topology::{Edges, Surface, Topology};

/// Cells at one generation, with their rule, their place and their comments.
///
/// A pattern is a value: cloning it is cheap, and a [`Universe`](crate::Universe) is what advances.
/// It is either a *board*, which is finite, keeps its shape and has its top-left cell at (0, 0), or
/// it lives on the infinite plane or the grid that its rule names.
///
/// ```
/// use rpent::{Format, Pattern};
///
/// let glider: Pattern = "bo$2bo$3o!".parse()?;
/// assert_eq!(glider.population(), 5u8.into());
/// assert_eq!(glider.to_text(Format::Plaintext)?, ".O.\n..O\nOOO\n");
/// # Ok::<(), rpent::Error>(())
/// ```
#[derive(Clone)]
pub struct Pattern {
    /// Always trimmed, and in states that the rule has.
    pub(crate) cells: Trees,
    pub(crate) setting: Setting,
    pub(crate) warnings: Vec<String>,
    /// In reading order. Only an answer that is to be checked has any.
    pub(crate) markers: Arc<Vec<Marker>>,
}

/// A cell of a board that is neither 0 nor 1, as an in-place step leaves them. It is held as dead.
#[derive(Clone, Copy)]
pub(crate) struct Marker {
    pub cell: Point,
    pub value: i64,
}

impl Pattern {
    pub(crate) fn new(cells: impl Into<Trees>, setting: Setting) -> Self {
        Self { cells: cells.into(), setting, warnings: Vec::new(), markers: Arc::default() }
    }

    /// These live cells on the infinite plane, under Conway's rule.
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        let mut builder = Builder::new(Options::new().max_memory);
        for (x, y) in cells {
            Rect::new(x, y, 1, 1).checked()?;
            builder.add_word(x, y, 1)?;
        }
        Ok(Self::new(builder.finish()?, Setting::default()))
    }

    /// A board with dead edges under Conway's rule, from rows of 0 and 1.
    pub fn from_rows<T: Cell, R: AsRef<[T]>>(rows: impl IntoIterator<Item = R>) -> Result<Self> {
        let mut builder = Builder::new(Options::new().max_memory);
        let mut width = None;
        let mut height = 0;
        for row in rows {
            let row = row.as_ref();
            grid::check_row(row, height, *width.get_or_insert(row.len()))?;
            for (x, cells) in (0..).step_by(64).zip(row.chunks(64)) {
                builder.add_word(x, height as i64, grid::packed(cells))?;
            }
            height += 1;
        }
        let board = Some(Topology::board(Surface::Plane, width.unwrap_or(0) as u64, height as u64));
        Ok(Self::new(builder.finish()?, Setting { board, format: Format::Json, ..Setting::default() }))
    }

    /// The rule. It names a grid if the pattern has one and is not a board.
    pub fn rule(&self) -> &Rule {
        &self.setting.rule
    }

    /// The generation that these cells are of.
    pub fn generation(&self) -> &BigUint {
        &self.setting.generation
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.cells.live.population()
    }

    /// The smallest rectangle that holds every live cell, if there is one.
    pub fn bounds(&self) -> Option<Bounds> {
        self.cells.live.bounds()
    }

    /// Whether this is a board.
    pub fn is_board(&self) -> bool {
        self.setting.board.is_some()
    }

    /// The whole board or grid, if it is finite.
    pub fn grid(&self) -> Option<Rect> {
        let topology = self.setting.topology();
        let (width, height) = topology.size()?;
        let (left, top) = topology.corner();
        Some(Rect::new(left, top, width, height))
    }

    /// The whole board, if this is one.
    fn board_rect(&self) -> Option<Rect> {
        self.grid().filter(|_| self.is_board())
    }

    /// The edges of its board or grid, if it has some and they join without a shift or a twist.
    pub fn edges(&self) -> Option<Edges> {
        let topology = self.setting.topology();
        topology.edges().filter(|_| !topology.is_infinite())
    }

    /// What the pattern covers when it is written as a board: its whole grid if that is finite, and
    /// otherwise its live cells, along with the board that it may once have been.
    pub(crate) fn board_bounds(&self) -> Bounds {
        let once = self.setting.frame.iter().filter(|frame| frame.of_board).map(|frame| frame.bounds.clone());
        match self.grid() {
            Some(grid) => grid.into(),
            None => once.chain(self.bounds()).reduce(|a, b| a.union(&b)).unwrap_or_default(),
        }
    }

    /// The name that its file gave.
    pub fn name(&self) -> Option<&str> {
        self.setting.labels.name.as_deref()
    }

    /// The author that its file gave.
    pub fn author(&self) -> Option<&str> {
        self.setting.labels.author.as_deref()
    }

    /// The comment lines of its file.
    pub fn comments(&self) -> &[String] {
        &self.setting.labels.comments
    }

    /// The format that it was read from, or RLE for one that cannot be written back. If that format lacks the rule's
    /// states, it is RLE too, or JSON for a board.
    pub fn format(&self) -> Format {
        match self.setting.format {
            format if format.has_states() || self.rule().states() == 2 => format,
            _ if self.is_board() => Format::Json,
            _ => Format::Rle,
        }
    }

    /// What was odd about its file, or was lost in making it.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Roughly the bytes that it occupies.
    pub fn memory(&self) -> usize {
        self.cells.live.store.bytes() + self.cells.states.as_ref().map_or(0, |states| states.0.store.bytes())
    }

    /// The same rule, grid and generation, with no live cells and no comments.
    #[must_use]
    pub fn cleared(self) -> Self {
        Self::new(Tree::empty(usize::MAX), Setting { labels: Arc::default(), ..self.setting })
    }

    /// The same cells with a name.
    #[must_use]
    pub fn with_name(mut self, name: &str) -> Self {
        Arc::make_mut(&mut self.setting.labels).name = Some(printable(name.trim()));
        self
    }

    /// The same cells with an author.
    #[must_use]
    pub fn with_author(mut self, author: &str) -> Self {
        Arc::make_mut(&mut self.setting.labels).author = Some(printable(author.trim()));
        self
    }

    /// The same cells with no name, author or comments.
    #[must_use]
    pub fn without_labels(mut self) -> Self {
        self.setting.labels = Arc::default();
        self
    }

    /// The same cells with more lines of comment.
    #[must_use]
    pub fn with_comment(mut self, comment: &str) -> Self {
        Arc::make_mut(&mut self.setting.labels).comments.extend(comment.lines().map(|line| printable(line.trim_end())));
        self
    }

    /// The same cells, said to be of another generation.
    pub fn with_generation(mut self, generation: impl Into<BigUint>) -> Result<Self> {
        self.setting.generation = generation.into();
        crate::number::check_digits(&self.setting.generation)?;
        Ok(self)
    }

    /// The same cells under another rule. Those that are off its grid are dropped, with a warning. It fails if a
    /// cell is in a state that the rule does not have.
    pub fn with_rule(mut self, rule: &Rule) -> Result<Self> {
        rule.check_state(self.cells.highest_state().into())?;
        self.setting.set_rule(rule)?;
        if self.setting.rule.topology.is_infinite() {
            return Ok(self);
        }
        let mut pattern = Self::clipped(self.cells, self.setting)?;
        pattern.warnings.splice(0..0, self.warnings);
        Ok(pattern)
    }

    /// The share of live cells under each pixel of a picture, row after row. It is 0 only where
    /// there are none. The time taken follows the pixels, not the cells.
    ///
    /// A pixel is a square of side 2^`zoom`. Pixels start at columns that are multiples of their
    /// side and at rows that are one more than such multiples, and the first holds (`x`, `y`).
    pub fn density(&self, x: &BigInt, y: &BigInt, zoom: u32, width: usize, height: usize) -> Result<Vec<f32>> {
        let mut pixels = blank_pixels(zoom, width, height)?;
        if !pixels.is_empty() {
            self.cells.live.density(x, y, zoom, width, &mut pixels);
        }
        Ok(pixels)
    }
}

fn blank_pixels<T: Zeroable>(zoom: u32, width: usize, height: usize) -> Result<Vec<T>> {
    let pixels = memory::zeroed(width.saturating_mul(height))?;
    if zoom > limits::TREE_LEVELS {
        return Err(Error::too_large(format!("a pixel is at most 2^{} cells wide", limits::TREE_LEVELS)));
    }
    Ok(pixels)
}

/// Patterns are equal if they have the same cells in the same places and evolve alike. Generations
/// and comments may differ.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.rule().dynamics(true) == other.rule().dynamics(true)
            && self.setting.dynamics() == other.setting.dynamics()
            && self.setting.topology() == other.setting.topology()
            && self.setting.is_inverted() == other.setting.is_inverted()
            && self.cells.same_cells(&other.cells)
    }
}

impl Eq for Pattern {}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pattern")
            .field("rule", self.rule())
            .field("generation", self.generation())
            .field("population", &self.population())
            .field("bounds", &self.bounds())
            .finish_non_exhaustive()
    }
}
