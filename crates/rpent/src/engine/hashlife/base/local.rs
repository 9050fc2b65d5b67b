//! The base case for states on the 3×3 square: the middle of four leaves, after up to four generations.
//!
//! As for bits, nine squares that overlap by half are taken halfway, and four made of their middles to the end.

use std::sync::Arc;

use crate::engine::Work;
use crate::engine::hashlife::stages::quad_at;
use crate::error::Result;
use crate::kernel::states::{Eight, Four, Lookup};
use crate::quadtree::{Id, Leaf, STATES_SIDE, Store};
use crate::rule::Local;

const HALF: usize = STATES_SIDE / 2;
/// The cells round the middle of a square, and so the most generations in one stage.
const MARGIN: usize = STATES_SIDE / 4;

/// The rows of four leaves.
type Block = [u128; 2 * STATES_SIDE];

pub struct LocalBase {
    lookup: Lookup,
    /// The results of the last batch.
    pub centres: Vec<Leaf>,
}

impl LocalBase {
    pub fn new(rule: &Arc<Local>, cache_bytes: usize) -> Result<Self> {
        Ok(Self { lookup: Lookup::new(rule, cache_bytes)?, centres: Vec::new() })
    }

    /// Finds the centre of each node after a power of two of generations, and gives the work.
    pub fn solve(&mut self, store: &Store, nodes: &[Id], generations: usize) -> Work {
        nodes.iter().flat_map(|&node| store.children(node)).for_each(|leaf| store.prefetch_leaf(leaf));
        self.centres.clear();
        for &node in nodes {
            let centre = self.centre(&block_of(store, node), generations);
            self.centres.push(Leaf::of_states(centre.map(u64::to_le_bytes)));
        }
        self.lookup.take_work()
    }

    #[inline(always)]
    fn centre(&mut self, block: &Block, generations: usize) -> Eight {
        let lookup = &mut self.lookup;
        let mut quarters = [[0; HALF]; 4];
        if generations > MARGIN {
            let mut nine = [[0; HALF]; 9];
            for (place, middle) in nine.iter_mut().enumerate() {
                *middle = lookup.step_eight(square_at(block, place % 3 * HALF, place / 3 * HALF));
            }
            for (quarter, middle) in quarters.iter_mut().enumerate() {
                *middle = lookup.step_eight(join(quad_at(&nine, 3, quarter % 2, quarter / 2)));
            }
        } else {
            for (quarter, middle) in quarters.iter_mut().enumerate() {
                let square = square_at(block, MARGIN + quarter % 2 * HALF, MARGIN + quarter / 2 * HALF);
                *middle =
                    if generations == MARGIN { lookup.step_eight(square) } else { lookup.step_eight_once(square) };
            }
        }
        join(quarters)
    }
}

#[inline(always)]
fn block_of(store: &Store, node: Id) -> Block {
    let leaves = store.children(node).map(|id| store.leaf(id).states().map(u64::from_le_bytes));
    std::array::from_fn(|y| {
        let [west, east] = [0, 1].map(|half| u128::from(leaves[y / STATES_SIDE * 2 + half][y % STATES_SIDE]));
        west | east << u64::BITS
    })
}

#[inline(always)]
fn square_at(block: &Block, x: usize, y: usize) -> Eight {
    std::array::from_fn(|down| (block[y + down] >> (x * u8::BITS as usize)) as u64)
}

#[inline(always)]
fn join(quarters: [Four; 4]) -> Eight {
    std::array::from_fn(|y| {
        let [west, east] = [0, 1].map(|half| u64::from(quarters[y / HALF * 2 + half][y % HALF]));
        west | east << u32::BITS
    })
}
