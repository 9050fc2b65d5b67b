//! The share of live cells under each pixel, in time that follows the pixels.

use foldhash::HashMap;
use num_bigint::BigInt;

use super::walk::{PlacedNode, quarters, touches};
use super::{Id, LEAF_LEVEL, LEAF_SIDE, Tree};

impl Tree {
    /// Adds to `pixels`, row after row, the share of live cells in squares of side 2^`zoom`.
    /// The first square is the node that holds the cell (`x`, `y`). There must be at least one.
    pub fn density(&self, x: &BigInt, y: &BigInt, zoom: u32, width: usize, pixels: &mut [f32]) {
        let height = pixels.len() / width;
        let (nodes, level) = self.cover(&(x >> zoom), &((y - 1) >> zoom), width.max(height) as u64, zoom);
        let mut shader =
            Shader { tree: self, zoom, size: (width as i64, height as i64), pixels, shares: HashMap::default() };
        nodes.into_iter().for_each(|node| shader.shade(node, level));
    }
}

struct Shader<'a> {
    tree: &'a Tree,
    zoom: u32,
    size: (i64, i64),
    pixels: &'a mut [f32],
    shares: HashMap<Id, f32>,
}

impl Shader<'_> {
    fn shade(&mut self, node: PlacedNode, level: u32) {
        let (x, y, id) = node;
        if !touches(node, level.saturating_sub(self.zoom), self.size) {
            return;
        }
        if level <= self.zoom {
            let share = self.share(id) * 0.25f32.powi((self.zoom - level) as i32);
            self.add(x, y, share.max(f32::MIN_POSITIVE));
        } else if level == LEAF_LEVEL {
            let side = 1 << self.zoom;
            let in_pixel = |row: u32, dx: usize| row >> (dx * side) & ((1 << side) - 1);
            for (dy, rows) in (0..).zip(self.tree.store.leaf(id).0.chunks(side)) {
                let used = rows.iter().fold(0, |used, row| used | row);
                for dx in (0..LEAF_SIDE / side).filter(|&dx| in_pixel(used, dx) != 0) {
                    let live: u32 = rows.iter().map(|&row| in_pixel(row, dx).count_ones()).sum();
                    self.add(x + dx as i64, y + dy, live as f32 / (side * side) as f32);
                }
            }
        } else {
            let half = 1 << (level - 1 - self.zoom);
            for quarter in quarters(&self.tree.store, node, half) {
                self.shade(quarter, level - 1);
            }
        }
    }

    fn add(&mut self, x: i64, y: i64, share: f32) {
        if (0..self.size.0).contains(&x) && (0..self.size.1).contains(&y) {
            self.pixels[(y * self.size.0 + x) as usize] += share;
        }
    }

    /// The share of a node's cells that are alive. It is 0 only if none are.
    fn share(&mut self, id: Id) -> f32 {
        if id == Id::EMPTY {
            return 0.0;
        }
        if let Some(&share) = self.shares.get(&id) {
            return share;
        }
        let share = if id.is_leaf() {
            self.tree.store.leaf(id).population() as f32 / (LEAF_SIDE * LEAF_SIDE) as f32
        } else {
            let shares = self.tree.store.children(id).map(|child| self.share(child));
            (shares.iter().sum::<f32>() / 4.0).max(f32::MIN_POSITIVE)
        };
        self.shares.insert(id, share);
        share
    }
}
