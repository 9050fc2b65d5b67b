//! Reading and writing cells by their states.

use num_bigint::BigUint;

use super::holder::Holder;
use super::{Universe, sized_for};
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Rect, StatePatch};
use crate::grid;
use crate::quadtree::StateTree;

impl Universe {
    /// The state of a cell. It is 0 outside a bounded grid.
    ///
    /// ```
    /// let mut wire = rpent::Universe::new(&"WireWorld".parse()?);
    /// for (x, state) in [(0, 2), (1, 1), (2, 3), (3, 3)] {
    ///     wire.set_state(x, 0, state)?;
    /// }
    /// wire.advance(1)?;
    /// assert_eq!([0, 1, 2, 3].map(|x| wire.state(x, 0)), [3, 2, 1, 3]);
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn state(&self, x: i64, y: i64) -> u8 {
        if self.can_hold(x, y) { self.holder.cells().state(x, y) } else { 0 }
    }

    /// As [`set`](Self::set), for any state that the rule has.
    pub fn set_state(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        self.rule().check_state(state.into())?;
        if !self.kernel.has_states() {
            return self.set(x, y, state == 1);
        }
        self.copy_states_from(Rect::new(x, y, 1, 1), &[state], &mut Control::new())
    }

    /// The number of cells in each state of the rule. State 0 is given none.
    pub fn state_counts(&self) -> Vec<BigUint> {
        self.rule().for_each_state(self.holder.cells().counts())
    }

    /// Copies the states of `rect` into `states`, row after row.
    pub fn copy_states_to(&self, rect: Rect, states: &mut [u8]) -> Result<()> {
        if !self.kernel.has_states() {
            return self.copy_to(rect, states);
        }
        let rect = sized_for(rect, states.len())?;
        states.fill(0);
        self.holder.cells().scan_states(rect, &mut |patch| {
            patch.copy_to(rect, states);
            Ok(())
        })
    }

    /// As [`copy_from`](Self::copy_from), for any states that the rule has.
    pub fn copy_states_from(&mut self, rect: Rect, states: &[u8], control: &mut Control) -> Result<()> {
        if !self.kernel.has_states() {
            return self.copy_from(rect, states, control);
        }
        if !self.prepare_to_replace(rect, states.len(), control)? {
            return Ok(());
        }
        let width = rect.width as usize;
        states.chunks(width).enumerate().try_for_each(|(y, row)| grid::check_states(row, y, width, self.rule()))?;
        self.is_edited = true;
        let patch = StatePatch { rect, states };
        match &mut self.holder {
            Holder::Bytes(tiles) => tiles.write(patch),
            Holder::HashLife(hashlife) => hashlife.edit(|tree| StateTree::write(tree, patch)),
            Holder::Loaded(_) | Holder::Flat(_) | Holder::Gpu(_) => unreachable!("the cells have an engine for states"),
        }
    }
}
