//! Making and reading patterns by their cells' states.

use num_bigint::{BigInt, BigUint};

use super::{Pattern, Setting, blank_pixels};
use crate::error::Result;
use crate::format_name::Format;
use crate::grid;
use crate::options::Options;
use crate::quadtree::{Builder, Grain};
use crate::rule::Rule;
use crate::topology::{Surface, Topology};

impl Pattern {
    /// A board from rows of a rule's states. Its edges are dead, unless the rule names a grid of its size.
    ///
    /// ```
    /// let wire = rpent::Pattern::from_states([[2, 1, 3, 3]], &"WireWorld".parse()?)?;
    /// assert_eq!(wire.state_counts(), [0u8, 1, 1, 2].map(Into::into));
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn from_states<R: AsRef<[u8]>>(rows: impl IntoIterator<Item = R>, rule: &Rule) -> Result<Self> {
        let mut builder = Builder::of(Grain::States, &BigInt::ZERO, &BigInt::ZERO, Options::new().max_memory);
        let mut width = None;
        let mut height = 0;
        for row in rows {
            let row = row.as_ref();
            grid::check_states(row, height, *width.get_or_insert(row.len()), rule)?;
            builder.add_states(0, height as i64, row)?;
            height += 1;
        }
        let board = Some(Topology::board(Surface::Plane, width.unwrap_or(0) as u64, height as u64));
        let mut setting = Setting { board, format: Format::Json, ..Setting::default() };
        setting.set_rule(rule)?;
        Ok(Self::new(builder.finish_as_trees()?, setting))
    }

    /// The number of cells in each state of the rule. State 0 is given none.
    pub fn state_counts(&self) -> Vec<BigUint> {
        self.rule().for_each_state(self.cells.counts())
    }

    /// A state for each pixel of the picture that [`density`](Self::density) describes: one that is common among its
    /// live cells, or 0 if it has none.
    #[doc(hidden)]
    pub fn sample_states(&self, x: &BigInt, y: &BigInt, zoom: u32, width: usize, height: usize) -> Result<Vec<u8>> {
        let mut pixels = blank_pixels(zoom, width, height)?;
        match &self.cells.states {
            _ if pixels.is_empty() => {}
            Some(states) => states.sample(x, y, zoom, width, &mut pixels),
            None => {
                let density = self.density(x, y, zoom, width, height)?;
                pixels.iter_mut().zip(density).for_each(|(state, share)| *state = (share > 0.0).into());
            }
        }
        Ok(pixels)
    }
}
