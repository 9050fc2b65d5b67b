//! A state for each pixel of a viewport.

use num_traits::ToPrimitive;

use super::{MOST_FLAT_ZOOM, Viewport, in_reach};
use crate::error::Result;
use crate::memory;
use crate::quadtree::StateTree;
use crate::universe::Universe;
use crate::universe::holder::Holder;

impl Universe {
    /// As [`draw`](Self::draw), with a state in each pixel. A square of cells shows the state of one of its live ones.
    ///
    /// ```
    /// use rpent::{Pattern, Universe, Viewport};
    ///
    /// let wire = Universe::from_pattern(&Pattern::from_states([[2, 1, 3]], &"WireWorld".parse()?)?);
    /// let mut pixels = [0; 4];
    /// wire.draw_states(&Viewport::new(4, 1), &mut pixels)?;
    /// assert_eq!(pixels, [2, 1, 3, 0]);
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn draw_states(&self, viewport: &Viewport, pixels: &mut [u8]) -> Result<()> {
        let tree = match &self.holder {
            Holder::Loaded(trees) => trees.states.as_deref(),
            Holder::HashLife(hashlife) => self.kernel.has_states().then(|| StateTree::of(&hashlife.tree)),
            Holder::Flat(_) | Holder::Bytes(_) | Holder::Gpu(_) => None,
        };
        if pixels.is_empty() || (tree.is_none() && !matches!(self.holder, Holder::Bytes(_))) {
            return self.draw(viewport, [0, 1], pixels);
        }
        viewport.check(pixels.len())?;
        let Viewport { ref x, ref y, width, height, spot, zoom } = *viewport;
        let columns = width.div_ceil(spot);
        let mut spots = memory::zeroed(columns * height.div_ceil(spot))?;
        match tree {
            Some(tree) => tree.sample(x, y, zoom, columns, &mut spots),
            None => self.sample_tiles(viewport, columns, &mut spots)?,
        }
        for (band, states) in pixels.chunks_mut(width.saturating_mul(spot)).zip(spots.chunks(columns)) {
            for row in band.chunks_mut(width) {
                match spot {
                    1 => row.copy_from_slice(states),
                    _ => row.chunks_mut(spot).zip(states).for_each(|(pixels, &state)| pixels.fill(state)),
                }
            }
        }
        Ok(())
    }

    /// Each spot gets its highest state, which does not depend on the order of the tiles.
    fn sample_tiles(&self, viewport: &Viewport, columns: usize, spots: &mut [u8]) -> Result<()> {
        let rect = in_reach(&viewport.region(columns, spots.len() / columns));
        let (Some(rect), [Some(left), Some(top)]) = (rect, viewport.first_spot().map(|at| at.to_i64())) else {
            return Ok(());
        };
        let zoom = viewport.zoom.min(MOST_FLAT_ZOOM);
        self.holder.cells().scan_states(rect, &mut |patch| {
            for (first, y, states) in patch.rows_in(rect) {
                let row = &mut spots[(((y - 1) >> zoom) - top) as usize * columns..][..columns];
                if zoom == 0 {
                    row[(first - left) as usize..][..states.len()].copy_from_slice(states);
                    continue;
                }
                for (x, &state) in (first..).zip(states) {
                    let spot = &mut row[((x >> zoom) - left) as usize];
                    *spot = state.max(*spot);
                }
            }
            Ok(())
        })
    }
}
