//! A state for each pixel, in time that follows the pixels.

use foldhash::HashMap;
use num_bigint::BigInt;

use super::StateTree;
use crate::quadtree::grain::{LeafStates, STATE_LEVEL, STATES_SIDE};
use crate::quadtree::walk::{PlacedNode, quarters, touches};
use crate::quadtree::{Id, LEAF_LEVEL, Store};

impl StateTree {
    /// Fills `pixels`, which are zeros, as [`Tree::density`](crate::quadtree::Tree::density) does. A pixel with a live
    /// cell gets a live state that is common in it.
    pub fn sample(&self, x: &BigInt, y: &BigInt, zoom: u32, width: usize, pixels: &mut [u8]) {
        let height = pixels.len() / width;
        let pixel_level = zoom + STATE_LEVEL;
        let (nodes, level) = self.0.cover(&(x >> zoom), &((y - 1) >> zoom), width.max(height) as u64, pixel_level);
        let size = (width as i64, height as i64);
        let mut sampler = Sampler { store: &self.0.store, pixel_level, size, pixels, known: HashMap::default() };
        nodes.into_iter().for_each(|node| sampler.draw(node, level));
    }
}

struct Sampler<'a> {
    store: &'a Store,
    pixel_level: u32,
    size: (i64, i64),
    pixels: &'a mut [u8],
    known: HashMap<Id, u8>,
}

/// The live state that most of four have, or 0 if none has one.
fn commonest(states: [u8; 4]) -> u8 {
    let count = |state: &u8| states.iter().filter(|&other| other == state && *other != 0).count();
    states.into_iter().rev().max_by_key(count).unwrap_or(0)
}

fn commonest_in(states: &LeafStates, x: usize, y: usize, side: usize) -> u8 {
    match side / 2 {
        0 => states[y][x],
        half => commonest([0, 1, 2, 3].map(|i| commonest_in(states, x + i % 2 * half, y + i / 2 * half, half))),
    }
}

impl Sampler<'_> {
    fn draw(&mut self, node: PlacedNode, level: u32) {
        let (x, y, id) = node;
        if !touches(node, level.saturating_sub(self.pixel_level), self.size) {
            return;
        }
        if level <= self.pixel_level {
            let state = self.state_of(id);
            self.put(x, y, state);
        } else if level == LEAF_LEVEL {
            let leaf = self.store.leaf(id);
            let side = 1 << (self.pixel_level - STATE_LEVEL);
            for (dy, top) in (0..).zip((0..STATES_SIDE).step_by(side)) {
                for (dx, left) in (0..).zip((0..STATES_SIDE).step_by(side)) {
                    self.put(x + dx, y + dy, commonest_in(leaf.states(), left, top, side));
                }
            }
        } else {
            let half = 1 << (level - 1 - self.pixel_level);
            for quarter in quarters(self.store, node, half) {
                self.draw(quarter, level - 1);
            }
        }
    }

    fn put(&mut self, x: i64, y: i64, state: u8) {
        if (0..self.size.0).contains(&x) && (0..self.size.1).contains(&y) {
            self.pixels[(y * self.size.0 + x) as usize] = state;
        }
    }

    fn state_of(&mut self, id: Id) -> u8 {
        if id == Id::EMPTY {
            return 0;
        }
        if let Some(&state) = self.known.get(&id) {
            return state;
        }
        let state = match id.is_leaf() {
            true => commonest_in(self.store.leaf(id).states(), 0, 0, STATES_SIDE),
            false => commonest(self.store.children(id).map(|child| self.state_of(child))),
        };
        self.known.insert(id, state);
        state
    }
}
