//! The first half of the base case: each node's nine windows, after half of its generations.
//!
//! ```text
//!     leaf  pair  leaf
//!     pair  all   pair        Eight of the nine lie in one leaf or across two, and those leaves are in other nodes
//!     leaf  pair  leaf        too. So the middles of recent ones are remembered, by the ids of their leaves.
//! ```

use super::windows::{Block, GROUP, HALF, MARGIN, Middle, Windows};
use crate::engine::Work;
use crate::hash::GOLDEN;
use crate::kernel::Kernel;
use crate::kernel::memo::Memo;
use crate::memory::Zeroable;
use crate::quadtree::Quad;

/// They take 80 kB. Four times as many find few more, and crowd the nodes out of the cache.
const ENTRIES: usize = 1 << 11;
/// The place among the nine of the window that has part of every leaf.
const CENTRE: usize = 4;
const SHARED_PLACES: [usize; 8] = [0, 1, 2, 3, 5, 6, 7, 8];

/// Tells a window from all others, for as long as leaves keep their ids. Zero is that of the empty leaf.
type Name = u64;

/// Those of the windows at [`SHARED_PLACES`].
#[inline(always)]
fn names(leaves: Quad) -> [Name; 8] {
    // A leaf's number has 31 bits, which leaves two to tell how a pair lies.
    let [nw, ne, sw, se] = leaves.map(|id| (id.number() as u64) << 2);
    let across = |west: u64, east: u64| west << 31 | east | 1;
    let down = |north: u64, south: u64| north << 31 | south | 2;
    [nw, across(nw, ne), ne, down(nw, sw), down(ne, se), sw, across(sw, se), se]
}

/// A name can be in only this entry, where it replaces any other.
#[inline(always)]
fn entry(name: Name) -> usize {
    (name.wrapping_mul(GOLDEN) >> (Name::BITS - ENTRIES.ilog2())) as usize
}

/// A window that was not remembered.
#[derive(Clone, Copy, Zeroable)]
struct Miss {
    name: Name,
    node: u8,
    place: u8,
    /// Its number among those that are stepped.
    window: u8,
}

#[derive(Zeroable)]
pub struct Halfway {
    names: [Name; ENTRIES],
    middles: [Middle; ENTRIES],
    /// For an entry whose middle is not yet known, the number of its window.
    pending: [u8; ENTRIES],
    misses: [Miss; SHARED_PLACES.len() * GROUP],
    /// The results of the last group.
    pub nines: [[Middle; 9]; GROUP],
}

impl Halfway {
    pub fn new() -> Box<Self> {
        bytemuck::zeroed_box()
    }

    /// Finds the nines of nodes that have these leaves and cells, and gives the work.
    #[inline(always)]
    pub fn find(
        &mut self,
        leaves: &[Quad],
        blocks: &[Block],
        windows: &mut Windows,
        kernel: &Kernel,
        memo: &mut Memo<HALF>,
    ) -> Work {
        let missed = self.look_up(leaves);
        windows.clear();
        let centres = &mut [0; GROUP][..blocks.len()];
        for (centre, block) in centres.iter_mut().zip(blocks) {
            *centre = windows.push(block.window(HALF, HALF));
        }
        for &mut Miss { name, node, place, ref mut window } in &mut self.misses[..missed] {
            let entry = entry(name);
            if std::mem::replace(&mut self.names[entry], name) != name {
                let column = usize::from(place % 3);
                let row = usize::from(place / 3);
                self.pending[entry] = windows.push(blocks[usize::from(node)].window(column * HALF, row * HALF));
            }
            *window = self.pending[entry];
        }

        // So long a step always starts from an even generation.
        let work = windows.advance(kernel, memo, MARGIN, false);
        for (nine, &centre) in self.nines.iter_mut().zip(&*centres) {
            nine[CENTRE] = windows.middle(centre);
        }
        // Of misses that share an entry, the last has left its name there, and now leaves its middle.
        for &Miss { name, node, place, window } in &self.misses[..missed] {
            let entry = entry(name);
            self.middles[entry] = windows.middle(window);
            self.nines[usize::from(node)][usize::from(place)] = self.middles[entry];
        }
        work
    }

    /// Fills in the windows that are remembered, and counts the misses. It has no branch on which are which.
    #[inline(always)]
    fn look_up(&mut self, leaves: &[Quad]) -> usize {
        let mut missed = 0;
        for ((node, &leaves), nine) in (0..).zip(leaves).zip(&mut self.nines) {
            for (name, place) in names(leaves).into_iter().zip(SHARED_PLACES) {
                let entry = entry(name);
                nine[place] = self.middles[entry];
                self.misses[missed] = Miss { name, node, place: place as u8, window: 0 };
                missed += usize::from(self.names[entry] != name);
            }
        }
        missed
    }
}
