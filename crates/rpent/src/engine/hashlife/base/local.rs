//! The base case for states on the 3×3 square: the middle of four leaves, after up to four generations.
//!
//! As for bits, nine squares that overlap by half are taken halfway, and four made of their middles to the end.

use std::sync::Arc;

use crate::engine::Work;
use crate::engine::hashlife::stages::quad_at;
use crate::error::Result;
use crate::kernel::states::{Eight, Four, Lookup, quarters_of, rows_of};
use crate::quadtree::{Id, Leaf, STATES_SIDE, Store};
use crate::rule::Local;

/// The cells round the middle of a square, and so the most generations in one stage.
const MARGIN: usize = STATES_SIDE / 4;

/// The quarters of four leaves, in reading order.
type Block = [Four; 16];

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
            self.centres.push(Leaf::of_states(bytemuck::cast(rows_of(centre))));
        }
        self.lookup.take_work()
    }

    #[inline(always)]
    fn centre(&mut self, block: &Block, generations: usize) -> Eight {
        let lookup = &mut self.lookup;
        let square_at = |place: usize| quad_at(block, 4, place % 3, place / 3);
        let nine = match generations > MARGIN {
            true => lookup.step_eights(square_at),
            false => std::array::from_fn::<_, 9, _>(|place| middle_of(square_at(place))),
        };
        let quarter_at = |place: usize| quad_at(&nine, 3, place % 2, place / 2);
        match generations < MARGIN {
            true => std::array::from_fn(|place| lookup.step_eight_once(quarter_at(place))),
            false => lookup.step_eights(quarter_at),
        }
    }
}

#[inline(always)]
fn block_of(store: &Store, node: Id) -> Block {
    let mut block = [[0; _]; _];
    for (child, id) in store.children(node).into_iter().enumerate() {
        let rows = bytemuck::cast::<_, [u64; STATES_SIDE]>(*store.leaf(id).states());
        let first = child / 2 * 8 + child % 2 * 2;
        [block[first], block[first + 1], block[first + 4], block[first + 5]] = quarters_of(rows);
    }
    block
}

fn middle_of(eight: Eight) -> Four {
    let rows = rows_of(eight);
    std::array::from_fn(|y| (rows[MARGIN + y] >> (MARGIN * u8::BITS as usize)) as u32)
}
