//! The base case for Larger than Life: a square of many leaves, which shrinks to its centre as it is stepped.

use super::Scale;
use crate::engine::Work;
use crate::error::Result;
use crate::geometry::Rect;
use crate::kernel::states::{CHUNK, StateKernel, StateStepper};
use crate::memory;
use crate::quadtree::{
    Full, Id, LEAF_LEVEL, Leaf, STATE_LEVEL, STATES_SIDE, Store, Writer, build_square, for_each_leaf,
};

/// A smaller square would not fill a vector.
pub const LEAST_LEVEL: u32 = LEAF_LEVEL + 2;
/// The work of reading or making a leaf.
const LEAF_WORK: Work = 30;
/// One node cannot be interrupted, so it must be no more than this.
const MOST_WORK: Work = 250_000_000;

pub struct WideBase {
    kernel: StateKernel,
    stepper: StateStepper,
    side: usize,
    /// The node's cells, and then those of each generation.
    cells: Vec<u8>,
}

fn side_of(scale: Scale) -> usize {
    1 << (scale.base_level - STATE_LEVEL)
}

impl WideBase {
    pub fn bytes_for(kernel: &StateKernel, scale: Scale) -> usize {
        kernel.bytes_for(side_of(scale), 0) + side_of(scale).pow(2) + CHUNK
    }

    pub fn is_quick(kernel: &StateKernel, scale: Scale) -> bool {
        kernel.work_for(side_of(scale) / 2, side_of(scale) / 2) <= MOST_WORK
    }

    pub fn new(kernel: &StateKernel, scale: Scale) -> Result<Self> {
        let side = side_of(scale);
        let cells = memory::zeroed(side * side + CHUNK)?;
        Ok(Self { kernel: kernel.clone(), stepper: kernel.stepper(side, 0)?, side, cells })
    }

    /// The centre of a node after some generations from an even or an `odd` one, and the work.
    pub fn solve(
        &mut self,
        store: &Store,
        writer: &mut Writer,
        node: Id,
        generations: usize,
        odd: bool,
    ) -> std::result::Result<(Id, Work), Full> {
        let Self { kernel, stepper, cells, .. } = self;
        let reach = kernel.reach();
        let mut stride = self.side;
        cells.fill(0);
        for_each_leaf(store, node, self.side, (0, 0), &mut |(x, y), leaf| {
            for (row, states) in cells[y * stride + x..].chunks_mut(stride).zip(leaf.states()) {
                row[..STATES_SIDE].copy_from_slice(states);
            }
        });

        let mut work = LEAF_WORK * (self.side / STATES_SIDE).pow(2) as Work;
        // Cells further out cannot reach the centre in time.
        let mut start = (self.side / 4 - generations * reach) * (stride + 1);
        for done in 0..generations {
            let margin = (generations - 1 - done) * reach;
            let side = self.side / 2 + 2 * margin;
            // Every node starts where x + y is odd, as (0, 1) is. Only triangular cells mind.
            let window = &mut stepper.window;
            let seen = window.frame(Rect::new(0, 1, side as u64, side as u64)).width as usize;
            for (to, from) in window.cells.chunks_mut(window.stride).zip(cells[start..].chunks(stride)).take(seen) {
                to[..seen].copy_from_slice(&from[..seen]);
            }
            start = 0;
            stride = window.output_stride();
            stepper.step(odd ^ (done % 2 == 1), &mut cells[..stride * side]);
            work += kernel.work_for(side, side);
        }

        let row_at = |x: usize, y: usize| *cells[y * stride + x..].first_chunk().expect("it is in the centre");
        let leaf_at = |x, y| Leaf::of_states(std::array::from_fn(|down| row_at(x, y + down)));
        Ok((build_square(writer, self.side / 2, (0, 0), &leaf_at)?, work))
    }
}
