//! The base case for bits: the middle of four leaves, after up to 16 generations.
//!
//! It is the usual recursion once more, on the kernel's windows. Nine windows that overlap by half are taken
//! halfway, and four made of their middles are taken to the end. A window that is empty costs nothing, so
//! a glider pays for a few, and not for all thirteen.

use super::halfway::Halfway;
use super::windows::{Block, GROUP, HALF, MARGIN, Middle, Windows};
use crate::engine::Work;
use crate::engine::hashlife::stages::quad_at;
use crate::kernel::Kernel;
use crate::kernel::backend::vectorize;
use crate::kernel::memo::Memo;
use crate::kernel::window::Window;
use crate::memory::Zeroable;
use crate::quadtree::{Id, Leaf, Store};

/// Steps the nodes just above the leaves, a group at a time so that their windows fill the vectors.
pub struct BitBase {
    pub kernel: Kernel,
    pub memo: Memo<HALF>,
    halfway: Box<Halfway>,
    blocks: Vec<Block>,
    windows: Windows,
    /// The results of the last batch.
    pub centres: Vec<Leaf>,
}

impl BitBase {
    pub fn new(kernel: Kernel, memo_bytes: usize) -> Self {
        Self {
            kernel,
            memo: Memo::new(memo_bytes),
            halfway: Halfway::new(),
            blocks: vec![Block::zeroed(); GROUP],
            windows: Windows::new(),
            centres: Vec::new(),
        }
    }

    /// Must be called when leaves get new ids.
    pub fn forget_leaves(&mut self) {
        self.halfway = Halfway::new();
    }

    /// Finds the centre of each node after a power of two of generations, and gives the work.
    pub fn solve(&mut self, store: &Store, nodes: &[Id], generations: usize, odd: bool) -> Work {
        debug_assert!(generations <= MARGIN || (generations == 2 * MARGIN && !odd));
        nodes.iter().flat_map(|&node| store.children(node)).for_each(|leaf| store.prefetch_leaf(leaf));
        self.centres.clear();
        nodes.chunks(GROUP).map(|group| self.solve_group(store, group, generations, odd)).sum()
    }

    fn solve_group(&mut self, store: &Store, nodes: &[Id], generations: usize, odd: bool) -> Work {
        let Self { kernel, memo, halfway, blocks, windows, centres } = self;
        let leaves = &mut [[Id::EMPTY; 4]; GROUP][..nodes.len()];
        let blocks = &mut blocks[..nodes.len()];
        for ((&node, leaves), block) in nodes.iter().zip(&mut *leaves).zip(&mut *blocks) {
            *leaves = store.children(node);
            block.load(store, *leaves);
        }
        let fours = &mut [[0; 4]; GROUP][..nodes.len()];
        vectorize!(kernel.backend, _simd => {
            let has_halves = generations > MARGIN;
            let mut work = if has_halves { halfway.find(leaves, blocks, windows, kernel, memo) } else { 0 };
            windows.clear();
            for ((four, nine), block) in fours.iter_mut().zip(&halfway.nines).zip(&*blocks) {
                for (quarter, number) in four.iter_mut().enumerate() {
                    let x = quarter % 2;
                    let y = quarter / 2;
                    *number = windows.push(if has_halves {
                        Window(Middle::join(quad_at(nine, 3, x, y)))
                    } else {
                        block.window(MARGIN + x * HALF, MARGIN + y * HALF)
                    });
                }
            }
            work += windows.advance(kernel, memo, generations.min(MARGIN), odd);
            for &[nw, ne, sw, se] in &*fours {
                let middles = [windows.middle(nw), windows.middle(ne), windows.middle(sw), windows.middle(se)];
                centres.push(Leaf(Middle::join(middles)));
            }
            work
        })
    }
}
