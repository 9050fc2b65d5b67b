//! The base case for Larger than Life: a square of many leaves, which shrinks to its centre as it is stepped.

use super::Scale;
use crate::engine::Work;
use crate::error::Result;
use crate::geometry::Rect;
use crate::kernel::states::{StateKernel, StateStepper, array_at};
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
    /// The node's.
    cells: Vec<u8>,
}

fn side_of(scale: Scale) -> usize {
    1 << (scale.base_level - STATE_LEVEL)
}

impl WideBase {
    pub fn bytes_for(kernel: &StateKernel, scale: Scale) -> usize {
        kernel.bytes_for(side_of(scale), 0) + side_of(scale).pow(2)
    }

    pub fn is_quick(kernel: &StateKernel, scale: Scale) -> bool {
        kernel.work_for(side_of(scale) / 2, side_of(scale) / 2, 1) <= MOST_WORK
    }

    pub fn new(kernel: &StateKernel, scale: Scale) -> Result<Self> {
        let side = side_of(scale);
        Ok(Self {
            kernel: kernel.clone(),
            stepper: kernel.stepper(side, 0)?,
            side,
            cells: memory::zeroed(side * side)?,
        })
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
        cells.fill(0);
        for_each_leaf(store, node, self.side, (0, 0), &mut |(x, y), leaf| {
            for (row, states) in cells[y * self.side + x..].chunks_mut(self.side).zip(leaf.states()) {
                row[..STATES_SIDE].copy_from_slice(states);
            }
        });

        let half = self.side / 2;
        let window = &mut stepper.window;
        // Every node starts where x + y is odd, as (0, 1) is. Only triangular cells mind.
        window.open(Rect::new(0, 1, half as u64, half as u64), generations);
        // Cells further out cannot reach the centre in time.
        let seen = window.rect.width as usize;
        let stride = window.stride;
        let rows = cells[(self.side - seen) / 2 * (self.side + 1)..].chunks(self.side).take(seen);
        window
            .cells_mut()
            .chunks_mut(stride)
            .zip(rows)
            .for_each(|(to, from)| to[..seen].copy_from_slice(&from[..seen]));
        stepper.advance(generations, odd, None);

        let work = LEAF_WORK * (self.side / STATES_SIDE).pow(2) as Work + kernel.work_for(half, half, generations);
        let row_at = |x: usize, y: usize| *array_at(stepper.window.cells(), y * stride + x);
        let leaf_at = |x, y| Leaf::of_states(std::array::from_fn(|down| row_at(x, y + down)));
        Ok((build_square(writer, half, (0, 0), &leaf_at)?, work))
    }
}
