//! Changing the cells by whole patterns, and changing the rule.

use super::Universe;
use super::edit::{BAND, Change};
use super::holder::Holder;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::{Patch, Rect};
use crate::memory;
use crate::pattern::{self, Edit, Pattern};
use crate::quadtree::{LEAF_SIDE, Operation, Tree};
use crate::rule::Rule;

/// A flat engine takes a pattern leaf by leaf, unless it has more than this many places for each distinct one.
const MOST_PLACES_PER_LEAF: u64 = 64;
const LEAVES_PER_POLL: usize = 1 << 12;

impl Universe {
    /// Adds the live cells of `pattern`, with the top-left corner of their box at (`x`, `y`). They must all land on
    /// the grid. If it fails, no cell has changed.
    ///
    /// ```
    /// use rpent::{Pattern, Rule, Universe};
    ///
    /// let mut universe = Universe::new(&Rule::life());
    /// universe.paste(&Pattern::builtin("blinker")?, 10, -4)?;
    /// assert!(universe.get(12, -4));
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn paste(&mut self, pattern: &Pattern, x: i64, y: i64) -> Result<()> {
        let placed = pattern.placed_at_with(x, y, self.options, &mut Control::new())?;
        if let Some(bounds) = placed.bounds()
            && !self.topology().within(&bounds).contains(&bounds)
        {
            let size = format!("{}×{}", bounds.width, bounds.height);
            return Err(Error::invalid(format!("a pattern of {size} cells at ({x}, {y}) reaches outside the grid")));
        }
        self.edit(&Edit::Union(placed), &mut Control::new()).map(drop)
    }

    /// Makes any [`Edit`], and returns warnings about cells that fell off the grid. If it fails or is stopped, no cell
    /// has changed. Under a two-state rule of range 1, to add, remove or toggle another pattern's cells takes time only
    /// for those.
    pub fn edit(&mut self, edit: &Edit, control: &mut Control) -> Result<Vec<String>> {
        if let Some((other, operation)) = edit.combination().filter(|(_, operation)| operation.is_local())
            && !matches!(self.holder, Holder::Loaded(_))
            && !self.kernel.has_states()
        {
            let limit = self.options.max_memory;
            let (other, warnings) = pattern::fitted_for(operation, other, &self.setting, limit)?;
            if self.combine_in_engine(&other.live, operation, control)? {
                return Ok(warnings);
            }
        }
        let mut pattern = self.to_pattern()?;
        pattern.edit(edit, self.options, control)?;
        self.reload(&pattern);
        Ok(pattern.warnings)
    }

    /// Returns false, with nothing changed, if the engine is not the place to do it.
    fn combine_in_engine(&mut self, other: &Tree, operation: Operation, control: &mut Control) -> Result<bool> {
        if let Holder::HashLife(hashlife) = &mut self.holder {
            self.is_edited = true;
            return hashlife
                .edit(|tree| tree.combine(other, operation, self.options.max_memory, control))
                .map(|()| true);
        }
        let leaves = other.leaf_count();
        if leaves.placed > MOST_PLACES_PER_LEAF * leaves.distinct {
            return Ok(false);
        }
        let Ok(rect) = other.bounds().unwrap_or_default().to_rect() else { return Ok(false) };
        let mut changes = memory::allocate(leaves.placed as usize)?;
        other.scan(rect, &mut |patch| {
            if (changes.len() + 1).is_multiple_of(LEAVES_PER_POLL) {
                control.poll()?;
            }
            changes.push(self.change_by(patch, operation)?);
            Ok(())
        })?;
        self.toggle(&changes).map(|()| true)
    }

    /// The cells that change when those under a leaf are combined with it.
    fn change_by(&self, leaf: Patch, operation: Operation) -> Result<Change> {
        let square = Rect::new(leaf.x, leaf.y, LEAF_SIDE as u64, BAND as u64);
        let mut rows = [0; BAND];
        self.scan(square, &mut |patch| {
            patch.cells_in(square).for_each(|(x, y)| rows[(y - leaf.y) as usize] |= 1 << (x - leaf.x));
            Ok(())
        })?;
        rows.iter_mut().zip(leaf.rows).for_each(|(row, &other)| *row ^= operation.apply(*row, other));
        Ok(Change { x: leaf.x, y: leaf.y, rows })
    }

    /// Kills every cell. The rule, the grid and the generation stay.
    pub fn clear(&mut self) {
        self.reload(&Pattern::new(Tree::empty(usize::MAX), self.setting.clone()));
    }

    /// Starts again from other cells under the same rule. What was learnt of the old ones is forgotten.
    fn reload(&mut self, pattern: &Pattern) {
        *self = Self::with_kernel(pattern, self.options, self.kernel.clone());
    }

    /// Goes on under another rule. A rule that names no grid keeps the present one. It fails, with nothing changed,
    /// if live cells are outside a new grid, or if a forced engine cannot run the rule.
    pub fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        let mut rule = rule.clone();
        if rule.topology.is_infinite() {
            let grid = &self.rule().topology;
            rule = rule.on_grid(grid.clone())?;
            if rule.topology != *grid {
                return Err(Error::unsupported(format!("the grid {grid} would become that of {rule}; name a grid")));
            }
        }
        let pattern = self.to_pattern()?.with_rule(&rule)?;
        if !pattern.warnings.is_empty() {
            return Err(Error::invalid(format!("live cells lie outside the grid of {rule}; crop or move them first")));
        }
        *self = Self::with_options(&pattern, self.options)?;
        Ok(())
    }
}
