//! Drawing part of a universe into a caller's pixels, fast enough for every frame of a game.
//!
//! The cells are first gathered as a bit for each *spot*, which is a cell, or a square of them when zoomed out.
//! Each byte of those is then looked up as eight pixels.

mod bitmap;
mod states;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::Universe;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Patch, Rect, bit_range, ones};
use crate::kernel::backend::vectorize;
use crate::limits;
use crate::options::Engine;
use crate::quadtree::Tree;
use bitmap::Bitmap;

/// Spots up to this zoom are gathered at a bit for each column of cells, and then whole rows are narrowed.
const MOST_ZOOM_BY_ROWS: u32 = 3;
/// A flat engine's cells are within 2^61 of the origin, so larger spots divide them no differently.
const MOST_FLAT_ZOOM: u32 = 62;

/// Which cells [`Universe::draw`] shows, and how large.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Viewport {
    width: usize,
    height: usize,
    x: BigInt,
    y: BigInt,
    /// The pixels in a spot's side, and the cells (as a power of two).
    spot: usize,
    zoom: u32,
}

impl Viewport {
    /// A picture of this many pixels, at one for each cell, whose top-left cell is (0, 0).
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, x: BigInt::ZERO, y: BigInt::ZERO, spot: 1, zoom: 0 }
    }

    /// The cell in the top-left pixel.
    #[must_use]
    pub fn at(self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self { x: x.into(), y: y.into(), ..self }
    }

    /// Magnifies each cell to a square of this many pixels.
    #[must_use]
    pub fn cell(self, pixels: usize) -> Self {
        Self { spot: pixels, ..self }
    }

    /// Shows squares of side 2^`zoom` in place of cells, whatever the zoom was before. One is live if any of its cells
    /// is. They start at columns that are multiples of their side, and at rows that are one more than such multiples.
    #[must_use]
    pub fn zoom_out(self, zoom: u32) -> Self {
        Self { zoom, ..self }
    }

    /// The cell under a pixel, as for a click. Zoomed out, it is the top-left cell of that pixel's square.
    ///
    /// ```
    /// let viewport = rpent::Viewport::new(640, 480).at(-40, -30).cell(8);
    /// assert_eq!(viewport.cell_at(327, 7), (0.into(), (-30).into()));
    /// ```
    pub fn cell_at(&self, column: usize, row: usize) -> (BigInt, BigInt) {
        let [left, top] = self.first_spot();
        // `draw` refuses a viewport that is past these.
        let spot = self.spot.max(1);
        let zoom = self.zoom.min(limits::TREE_LEVELS);
        ((left + column / spot) << zoom, ((top + row / spot) << zoom) + 1)
    }

    /// The top-left spot, counted from the origin.
    fn first_spot(&self) -> [BigInt; 2] {
        [&self.x >> self.zoom, (&self.y - 1) >> self.zoom]
    }

    /// The cells under so many spots.
    fn region(&self, columns: usize, rows: usize) -> Bounds {
        let [left, top] = self.first_spot();
        let cells = |spots: usize| BigUint::from(spots) << self.zoom;
        Bounds::new(left << self.zoom, (top << self.zoom) + 1, cells(columns), cells(rows))
    }

    fn check(&self, pixels: usize) -> Result<()> {
        if self.width.checked_mul(self.height) != Some(pixels) {
            return Err(Error::invalid(format!(
                "{pixels} pixels do not make a {}×{} picture",
                self.width, self.height
            )));
        }
        if self.spot == 0 || self.zoom > limits::TREE_LEVELS {
            let most = limits::TREE_LEVELS;
            return Err(Error::invalid(format!("a cell has at least one pixel, and a pixel at most 2^{most} cells")));
        }
        Ok(())
    }
}

impl Universe {
    /// Fills `pixels`, row after row, with the `dead` and `live` colours, which may be of any type.
    ///
    /// It reads the cells where they are, and 1920×1080 pixels usually take less than a millisecond. Zoomed out on
    /// many millions of chaotic cells, it takes as long as reading those does. Under a rule with more states,
    /// [`draw_states`](Self::draw_states) is the quicker.
    ///
    /// ```
    /// use rpent::{Pattern, Universe, Viewport};
    ///
    /// let blinker = Universe::from_pattern(&Pattern::builtin("blinker")?);
    /// let mut pixels = [' '; 8 * 2];
    /// blinker.draw(&Viewport::new(8, 2).at(-1, 0).cell(2), ['.', '#'], &mut pixels)?;
    /// assert_eq!(String::from_iter(pixels), "..######..######");
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn draw<T: Copy>(&self, viewport: &Viewport, [dead, live]: [T; 2], pixels: &mut [T]) -> Result<()> {
        viewport.check(pixels.len())?;
        if pixels.is_empty() {
            return Ok(());
        }
        let Viewport { width, height, spot, .. } = *viewport;
        let spots = self.spots(viewport, width.div_ceil(spot), height.div_ceil(spot))?;
        let colour = |is_live: bool| if is_live { live } else { dead };
        let bytes: Vec<[T; 8]> =
            (0..=u8::MAX).map(|byte| std::array::from_fn(|i| colour(byte >> i & 1 == 1))).collect();
        for (y, band) in pixels.chunks_mut(width.saturating_mul(spot)).enumerate() {
            let words = &spots.row(y)[..width.div_ceil(spot).div_ceil(64)];
            let (first, others) = band.split_at_mut(width);
            let mut done = 0;
            if spot == 1 {
                for (pixels, word) in first.as_chunks_mut::<64>().0.iter_mut().zip(words) {
                    for (eight, byte) in pixels.as_chunks_mut::<8>().0.iter_mut().zip(word.to_le_bytes()) {
                        *eight = bytes[usize::from(byte)];
                    }
                    done += 64;
                }
            }
            first[done..].fill(dead);
            for (left, &word) in (done..).step_by(64).zip(&words[done / 64..]) {
                for x in ones(word).map(|bit| (left + bit as usize).saturating_mul(spot)) {
                    first[x.min(width)..x.saturating_add(spot).min(width)].fill(live);
                }
            }
            others.chunks_mut(width).for_each(|row| row.copy_from_slice(first));
        }
        Ok(())
    }

    fn spots(&self, viewport: &Viewport, columns: usize, rows: usize) -> Result<Bitmap> {
        if self.kernel.has_states() && self.engine() == Engine::HashLife {
            // Only a tree of live cells can be shrunk.
            return Self::with_kernel(&self.to_pattern()?, self.options, self.kernel.clone())
                .spots(viewport, columns, rows);
        }
        let Viewport { ref x, ref y, zoom, .. } = *viewport;
        if let Some(tree) = self.holder.tree().filter(|_| zoom >= Tree::LEAST_SHRINKING) {
            let mut spots = Bitmap::new(columns, rows)?;
            tree.shrink(x, y, zoom, (columns as i64, rows as i64), &mut |patch| spots.add(patch, 0));
            return Ok(spots);
        }
        let region = viewport.region(columns, rows);
        if zoom > MOST_ZOOM_BY_ROWS {
            return self.spots_far_out(&region, viewport.first_spot(), zoom, Bitmap::new(columns, rows)?);
        }
        let mut wide = Bitmap::new(columns << zoom, rows)?;
        self.scan_relative(&region, &mut |patch| wide.add(patch, zoom))?;
        if zoom > 0 {
            vectorize!(self.kernel.backend(), _simd => wide.narrow(zoom));
        }
        Ok(wide)
    }

    /// The patches in `region`, placed from its corner. Its sides must be far less than 2^61.
    fn scan_relative(&self, region: &Bounds, each: &mut impl FnMut(Patch)) -> Result<()> {
        let mut sink = |patch: Patch| {
            each(patch);
            Ok(())
        };
        if let Some(tree) = self.holder.tree() {
            return tree.scan_relative(region, &mut sink);
        }
        let (Some(rect), Some(x), Some(y)) = (in_reach(region), region.x.to_i64(), region.y.to_i64()) else {
            return Ok(());
        };
        self.scan(rect, &mut |patch| sink(Patch { x: patch.x - x, y: patch.y - y, ..patch }))
    }

    /// For a flat engine, where a patch covers only a few spots. `first` is the top-left spot, counted from the origin.
    fn spots_far_out(&self, region: &Bounds, first: [BigInt; 2], zoom: u32, mut spots: Bitmap) -> Result<Bitmap> {
        let (Some(rect), [Some(left), Some(top)]) = (in_reach(region), first.map(|at| at.to_i64())) else {
            return Ok(spots);
        };
        let zoom = zoom.min(MOST_FLAT_ZOOM);
        let spot_end = |at: i64| ((at >> zoom) + 1) << zoom;
        self.scan(rect, &mut |patch| {
            let mut y = patch.y - 1;
            let mut rest = patch.rows;
            while !rest.is_empty() {
                let (rows, below) = rest.split_at(rest.len().min((spot_end(y) - y).min(64) as usize));
                let mut used = rows.iter().fold(0, |used, row| used | row);
                while used != 0 {
                    let x = patch.x + i64::from(used.trailing_zeros());
                    spots.add(Patch { x: (x >> zoom) - left, y: (y >> zoom) - top, rows: &[1] }, 0);
                    used &= !bit_range(0..spot_end(x) - patch.x);
                }
                y += rows.len() as i64;
                rest = below;
            }
            Ok(())
        })?;
        Ok(spots)
    }
}

/// The part of `region` in which a flat engine can have cells.
fn in_reach(region: &Bounds) -> Option<Rect> {
    region.intersection(&Rect::ALL.into())?.to_rect().ok()
}
