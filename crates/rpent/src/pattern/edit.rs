//! Moving, turning, cropping and combining patterns.

use num_bigint::BigInt;

use super::{Pattern, Setting, fitted_for};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Orientation};
use crate::options::Options;
use crate::quadtree::{Operation, Trees};
use crate::topology::Topology;
use crate::{limits, number};

/// A pattern that has this many times the nodes of another is combined with it in its own store.
const LARGE_TO_SMALL: usize = 8;

/// A change to the cells of a [`Pattern`] or a [`Universe`](crate::Universe).
///
/// The rule, the generation and the comments stay. Cells that land outside a board or a grid are dropped, with a
/// warning. The time taken follows the distinct parts of a pattern, and not its size.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Edit {
    /// Moves the cells rightwards and downwards.
    Shift(BigInt, BigInt),
    /// Turns or mirrors the cells, and keeps the top-left corner of their box. A board turns whole.
    Orient(Orientation),
    /// Turns or mirrors the cells about the cell (0, 0).
    OrientAboutOrigin(Orientation),
    /// Keeps the cells in a rectangle. A board becomes the smaller board that lies in it.
    Crop(Bounds),
    /// Adds the cells of another pattern.
    Union(Pattern),
    /// Keeps only the cells that another pattern also has.
    Intersection(Pattern),
    /// Removes the cells that another pattern has.
    Difference(Pattern),
    /// Toggles the cells that another pattern has.
    Xor(Pattern),
}

impl Edit {
    /// The other cells and what is done with them, if there are any.
    pub(crate) fn combination(&self) -> Option<(&Trees, Operation)> {
        match self {
            Self::Union(other) => Some((&other.cells, Operation::Union)),
            Self::Intersection(other) => Some((&other.cells, Operation::Intersection)),
            Self::Difference(other) => Some((&other.cells, Operation::Difference)),
            Self::Xor(other) => Some((&other.cells, Operation::Xor)),
            Self::Shift(..) | Self::Orient(_) | Self::OrientAboutOrigin(_) | Self::Crop(_) => None,
        }
    }
}

impl Pattern {
    /// Makes a change in place, under a memory limit and a [`Control`]. If it fails or is stopped, nothing has changed.
    /// The [`warnings`](Self::warnings) are then those of this change.
    ///
    /// Adding a small pattern to a large one usually takes time only for the small one.
    pub fn edit(&mut self, edit: &Edit, options: Options, control: &mut Control) -> Result<()> {
        let limit = options.max_memory;
        if let Some((other, operation)) = edit.combination() {
            return self.combine(other, operation, limit, control);
        }
        let mut setting = Setting { frame: None, ..self.setting.clone() };
        let cells = match edit {
            Edit::Shift(dx, dy) => {
                [dx, dy].iter().try_for_each(|distance| number::check_digits(distance.magnitude()))?;
                setting.frame = self.setting.frame.as_ref().map(|frame| frame.moved(dx, dy));
                self.cells.translated(dx, dy, limit, control)?
            }
            Edit::Orient(orientation) => self.turned_in_its_box(*orientation, &mut setting, limit, control)?,
            Edit::OrientAboutOrigin(orientation) => {
                let origin = Bounds::new(0, 0, 1u8, 1u8);
                self.cells.turned_in(&origin, *orientation, limit, control)?
            }
            Edit::Crop(region) => self.cut_down_to(region, &mut setting, limit, control)?,
            Edit::Union(_) | Edit::Intersection(_) | Edit::Difference(_) | Edit::Xor(_) => {
                unreachable!("it is a combination")
            }
        };
        if cells.live.level > limits::PATTERN_LEVELS {
            return Err(Error::too_large("the pattern would lie too far from the origin"));
        }
        *self = Self::clipped(cells, setting)?;
        self.warnings.extend(self.warning_of_asymmetry(edit));
        Ok(())
    }

    /// A warning, if the rule tells cells that were moved or turned so from those that were not.
    fn warning_of_asymmetry(&self, edit: &Edit) -> Option<String> {
        let dynamics = self.setting.dynamics();
        match edit {
            Edit::Orient(turn) | Edit::OrientAboutOrigin(turn) if !dynamics.has_symmetry(*turn) => {
                Some(match self.rule().is_binary() {
                    true => format!("the rule does not have the symmetry {turn}, so the cells will evolve differently"),
                    false => format!("the rule may not have the symmetry {turn}, so the cells may evolve differently"),
                })
            }
            Edit::Shift(dx, dy) => self.warning_of_flipped_triangles(dx + dy),
            Edit::Crop(region) if self.is_board() => {
                let left = region.x.clone().max(BigInt::ZERO);
                let top = region.y.clone().max(BigInt::ZERO);
                self.warning_of_flipped_triangles(left + top)
            }
            _ => None,
        }
    }

    /// The same, for cells that are so many `steps` further from the corner that they are counted from.
    pub(super) fn warning_of_flipped_triangles(&self, steps: BigInt) -> Option<String> {
        let are_flipped = steps.bit(0) && self.setting.dynamics().is_triangular();
        are_flipped.then(|| {
            "the rule's cells are triangles, and now point the other way, so they will evolve differently".into()
        })
    }

    fn turned_in_its_box(
        &self,
        orientation: Orientation,
        setting: &mut Setting,
        limit: usize,
        control: &mut Control,
    ) -> Result<Trees> {
        let Some(board) = self.board_rect() else {
            return self.cells.turned_in(&self.bounds().unwrap_or_default(), orientation, limit, control);
        };
        if orientation.swaps() {
            setting.resize_board(board.height, board.width)?;
        }
        self.cells.turned_in(&board.into(), orientation, limit, control)
    }

    fn cut_down_to(
        &self,
        region: &Bounds,
        setting: &mut Setting,
        limit: usize,
        control: &mut Control,
    ) -> Result<Trees> {
        let cells = self.cells.cropped(region, limit, control)?;
        let Some(board) = self.board_rect() else { return Ok(cells) };
        let Some(part) = region.intersection(&board.into()) else {
            return Err(Error::invalid(format!(
                "the rectangle has no cell of this {}×{} board, whose top-left cell is (0, 0)",
                board.width, board.height
            )));
        };
        let rect = part.to_rect()?;
        setting.resize_board(rect.width, rect.height)?;
        cells.translated(&-part.x, &-part.y, limit, control)
    }

    fn combine(&mut self, other: &Trees, operation: Operation, limit: usize, control: &mut Control) -> Result<()> {
        let (other, warnings) = fitted_for(operation, other, &self.setting, limit)?;
        let live = &self.cells.live;
        let are_bits = self.cells.states.is_none() && other.states.is_none();
        let is_small = live.store.entries() >= LARGE_TO_SMALL * other.live.store.entries();
        self.cells = if operation.is_local() && are_bits && is_small {
            live.amended(limit, |tree| tree.combine(&other.live, operation, limit, control))?.into()
        } else {
            self.cells.combined(&other, operation, limit, control)?
        };
        self.warnings = warnings;
        Ok(())
    }

    fn edited(&self, edit: Edit) -> Result<Self> {
        let mut pattern = self.clone();
        pattern.edit(&edit, Options::new(), &mut Control::new())?;
        Ok(pattern)
    }

    /// The cells moved rightwards and downwards. See [`Edit`] for what this and the methods after it share.
    ///
    /// ```
    /// use rpent::{Orientation, Pattern};
    ///
    /// let glider = Pattern::builtin("glider")?;
    /// let oncoming = glider.orient(Orientation::HalfTurn)?.shift(1i64 << 40, 1i64 << 40)?;
    /// let both = glider.union(&oncoming)?;
    /// assert_eq!(both.population(), 10u8.into());
    /// assert_eq!(both.difference(&oncoming)?, glider);
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn shift(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<Self> {
        self.edited(Edit::Shift(dx.into(), dy.into()))
    }

    /// The cells turned or mirrored, with the top-left corner of their box where it was. A board turns whole.
    pub fn orient(&self, orientation: Orientation) -> Result<Self> {
        self.edited(Edit::Orient(orientation))
    }

    /// The cells in `region`. A board becomes the smaller board that lies in it.
    pub fn crop(&self, region: impl Into<Bounds>) -> Result<Self> {
        self.edited(Edit::Crop(region.into()))
    }

    /// The cells that are in either pattern.
    pub fn union(&self, other: &Self) -> Result<Self> {
        self.edited(Edit::Union(other.clone()))
    }

    /// The cells that are in both patterns.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.edited(Edit::Intersection(other.clone()))
    }

    /// The cells that are in this pattern and not in `other`.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        self.edited(Edit::Difference(other.clone()))
    }

    /// The cells that are in one pattern and not in both.
    pub fn xor(&self, other: &Self) -> Result<Self> {
        self.edited(Edit::Xor(other.clone()))
    }

    /// Only the cells and the rule, on the infinite plane, with the top-left corner of their box at (`x`, `y`).
    /// This is how a board or a pattern is made ready to be put into another.
    pub fn placed_at(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Result<Self> {
        self.placed_at_with(x, y, Options::new(), &mut Control::new())
    }

    /// [`placed_at`](Self::placed_at) under a memory limit and a [`Control`].
    #[doc(hidden)]
    pub fn placed_at_with(
        &self,
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        options: Options,
        control: &mut Control,
    ) -> Result<Self> {
        let bounds = self.bounds().unwrap_or_default();
        let mut cells = self.bare();
        cells.edit(&Edit::Shift(x.into() - bounds.x, y.into() - bounds.y), options, control)?;
        Ok(cells)
    }

    /// Only the cells and the rule, on the infinite plane.
    pub(crate) fn bare(&self) -> Self {
        let mut setting = Setting { rule: self.rule().clone(), ..Setting::default() };
        setting.rule.topology = Topology::INFINITE;
        Self::new(self.cells.clone(), setting)
    }
}
