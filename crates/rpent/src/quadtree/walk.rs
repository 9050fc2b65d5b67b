//! Scanning part of a tree, however far from the origin it lies.

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::{Id, LEAF_LEVEL, Store, StoredLeaf, Tree};
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Patch, Rect, Sink, ones, too_far};
use crate::options::Options;
use crate::{limits, memory};

/// The longest side of what is walked, and the furthest that a node may be from its corner.
const REACH: i64 = 2 * limits::COORDINATE;
/// A band, its halves and those above it take this many times its own bytes. They keep to the machine's limit and not
/// the tree's, so that a run which its limit has stopped can still be saved.
const MEMORY_PER_BAND: usize = 8;

/// A node, and its top-left corner relative to the corner of what is being walked.
pub(super) type PlacedNode = (i64, i64, Id);

/// Receives a band as high as a leaf: its top, and its leaves from the left, each with its first column.
pub type BandSink<'a> = &'a mut dyn FnMut(i64, &[(i64, &StoredLeaf)]) -> Result<()>;

impl Tree {
    /// Four nodes of one level that hold all that the tree has in a square, and that level.
    ///
    /// The square starts at tree coordinates (`x`, `y`). They, its `side` and the places returned
    /// are in units of 2^`unit` cells.
    pub(super) fn cover(&self, x: &BigInt, y: &BigInt, side: u64, unit: u32) -> ([PlacedNode; 4], u32) {
        let level = (unit + side.next_power_of_two().ilog2()).max(LEAF_LEVEL);
        let (level, first) = match level < self.level {
            true => (level, [x, y].map(|at| at >> (level - unit))),
            false => (self.level - 1, [(-1).into(), (-1).into()]),
        };
        let nodes = [0, 1, 2, 3].map(|quarter| {
            let column = &first[0] + (quarter & 1);
            let row = &first[1] + (quarter >> 1);
            let place = |index: &BigInt, corner: &BigInt| {
                ((index << level >> unit) - corner).to_i64().filter(|at| (-REACH..REACH).contains(at))
            };
            match (place(&column, x), place(&row, y)) {
                (Some(x), Some(y)) => (x, y, self.node_at(&column, &row, level)),
                _ => (0, 0, Id::EMPTY),
            }
        });
        (nodes, level)
    }

    /// The node of this level in a column and row, counted from the centre.
    fn node_at(&self, column: &BigInt, row: &BigInt, level: u32) -> Id {
        let depth = u64::from(self.level - level);
        let [column, row] = [column, row].map(|index| index + (BigInt::from(1) << (depth - 1)));
        if [&column, &row].iter().any(|index| index.is_negative() || index.bits() > depth) {
            return Id::EMPTY;
        }
        (0..depth).rev().fold(self.root, |id, bit| {
            self.store.children(id)[usize::from(column.bit(bit)) + 2 * usize::from(row.bit(bit))]
        })
    }

    /// Scans from the top the bands of leaves that touch `region`, placed relative to its corner.
    pub fn bands(&self, region: &Bounds, sink: BandSink) -> Result<()> {
        let side = |side: &BigUint| side.to_i64().filter(|&side| side <= REACH).ok_or_else(too_far);
        let cell_level = self.store.grain.cell_level();
        let size = (side(&region.width)?, side(&region.height)?);
        let (nodes, level) = self.cover(&region.x, &(&region.y - 1), size.0.max(size.1) as u64, cell_level);
        for pair in nodes.chunks(2) {
            let band: Vec<PlacedNode> =
                pair.iter().copied().filter(|&node| touches(node, level - cell_level, size)).collect();
            self.split_band(&band, level, size, sink)?;
        }
        Ok(())
    }

    fn split_band(&self, band: &[PlacedNode], level: u32, size: (i64, i64), sink: BandSink) -> Result<()> {
        let Some(&(_, top, _)) = band.first() else { return Ok(()) };
        if level == LEAF_LEVEL {
            return sink(top, &band.iter().map(|&(x, _, id)| (x, self.store.stored_leaf(id))).collect::<Vec<_>>());
        }
        // A band is as long as the tree is wide, however few nodes that has.
        if size_of_val(band) > Options::new().max_memory / MEMORY_PER_BAND {
            return Err(Error::out_of_memory());
        }
        let half_level = level - 1 - self.store.grain.cell_level();
        let half = 1 << half_level;
        for (first_quarter, y) in [(0, top), (2, top + half)] {
            let mut halves = memory::allocate(2 * band.len())?;
            for &(x, _, id) in band {
                let children = self.store.children(id);
                let pair = [(x, y, children[first_quarter]), (x + half, y, children[first_quarter + 1])];
                halves.extend(pair.into_iter().filter(|&node| touches(node, half_level, size)));
            }
            self.split_band(&halves, level - 1, size, sink)?;
        }
        Ok(())
    }

    /// Scans the leaves that touch `region`, placed relative to its corner.
    pub fn scan_relative(&self, region: &Bounds, sink: Sink) -> Result<()> {
        self.bands(region, &mut |y, leaves| {
            leaves.iter().try_for_each(|&(x, leaf)| sink(Patch { x, y, rows: &leaf.cells().0.map(u64::from) }))
        })
    }

    /// Every live cell, a quarter of the tree after another. They are found only as they are asked for.
    pub fn cells(&self) -> impl Iterator<Item = (BigInt, BigInt)> + '_ {
        let mut pending = vec![(-self.half(), 1 - self.half(), self.root, self.level)];
        let leaves = std::iter::from_fn(move || {
            loop {
                let (x, y, id, level) = pending.pop()?;
                if level == LEAF_LEVEL {
                    return Some((x, y, self.store.leaf(id)));
                }
                let half = BigInt::from(1) << (level - 1);
                let children = self.store.children(id).into_iter().enumerate().rev();
                for (quarter, child) in children.filter(|&(_, child)| child != Id::EMPTY) {
                    pending.push((&x + &half * (quarter % 2), &y + &half * (quarter / 2), child, level - 1));
                }
            }
        });
        leaves.flat_map(|(x, y, leaf)| {
            let within = (0u32..).zip(leaf.0).flat_map(|(row, bits)| ones(bits.into()).map(move |bit| (bit, row)));
            within.map(move |(column, row)| (&x + column, &y + row))
        })
    }

    /// Scans the leaves that touch `rect`.
    pub fn scan(&self, rect: Rect, sink: Sink) -> Result<()> {
        self.scan_relative(&rect.into(), &mut |patch| sink(Patch { x: patch.x + rect.x, y: patch.y + rect.y, ..patch }))
    }
}

/// The quarters of a node, whose sides are `half` long.
pub(super) fn quarters(store: &Store, (x, y, id): PlacedNode, half: i64) -> [PlacedNode; 4] {
    let [nw, ne, sw, se] = store.children(id);
    [(x, y, nw), (x + half, y, ne), (x, y + half, sw), (x + half, y + half, se)]
}

/// Whether a node of side 2^`level` has live cells and may meet the rectangle from (0, 0) to `size`.
pub(super) fn touches((x, y, id): PlacedNode, level: u32, size: (i64, i64)) -> bool {
    id != Id::EMPTY && x < size.0 && y < size.1 && x + (1 << level) > 0 && y + (1 << level) > 0
}
