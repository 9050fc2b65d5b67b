//! Counting and bounding a tree, in time that follows its distinct nodes and not its cells.

use std::iter::Sum;
use std::ops::AddAssign;

use foldhash::HashMap;
use num_bigint::{BigInt, BigUint};

use super::{Axis, Grain, Id, LEAF_LEVEL, LEAF_SIDE, Leaf, Quad, Tree};
use crate::geometry::Bounds;
use crate::hash::{GOLDEN, mix};

/// The size of a tree with and without its sharing.
#[derive(Clone, Copy, Debug)]
pub struct LeafCount {
    /// Places that hold a leaf with a live cell. It saturates.
    pub placed: u64,
    /// Distinct leaves and nodes.
    pub distinct: u64,
}

impl LeafCount {
    pub fn unshared(leaves: u64) -> Self {
        Self { placed: leaves, distinct: leaves }
    }
}

impl Tree {
    /// Adds up `of_leaf` over every place that has a leaf.
    pub(super) fn total<T: Clone + Default + Sum>(
        &self,
        id: Id,
        of_leaf: &impl Fn(&Leaf) -> T,
        memo: &mut HashMap<Id, T>,
    ) -> T {
        if id == Id::EMPTY {
            return T::default();
        }
        if let Some(known) = memo.get(&id) {
            return known.clone();
        }
        let total: T = if id.is_leaf() {
            of_leaf(&self.store.leaf(id))
        } else {
            self.store.children(id).into_iter().map(|child| self.total(child, of_leaf, memo)).sum()
        };
        // Without room for the memo the answer is slower, but the same.
        if memo.try_reserve(1).is_ok() {
            memo.insert(id, total.clone());
        }
        total
    }

    pub fn population(&self) -> BigUint {
        self.count(Leaf::population)
    }

    /// Whether a `u128` can count every cell of the square.
    pub(super) fn has_small_counts(&self) -> bool {
        2 * self.level < u128::BITS
    }

    /// Adds up a count of some of each leaf's cells.
    pub(super) fn count(&self, in_leaf: impl Fn(&Leaf) -> u32) -> BigUint {
        if self.has_small_counts() {
            self.total(self.root, &|leaf| u128::from(in_leaf(leaf)), &mut HashMap::default()).into()
        } else {
            self.total(self.root, &|leaf| BigUint::from(in_leaf(leaf)), &mut HashMap::default())
        }
    }

    /// How often each node of a level is placed, and how many distinct ones there are down to there.
    pub(super) fn placed_at<T>(&self, level: u32, once: T) -> (HashMap<Id, T>, u64)
    where
        T: Default + for<'a> AddAssign<&'a T>,
    {
        let mut placed = HashMap::from_iter([(self.root, once)]);
        let mut distinct = 1;
        for _ in level..self.level {
            let mut below: HashMap<Id, T> = HashMap::default();
            for (&id, times) in &placed {
                let children = self.store.children(id).into_iter().filter(|&child| child != Id::EMPTY);
                children.for_each(|child| *below.entry(child).or_default() += times);
            }
            distinct += below.len() as u64;
            placed = below;
        }
        (placed, distinct)
    }

    pub fn leaf_count(&self) -> LeafCount {
        let mut memo = HashMap::default();
        let placed: f64 = self.total(self.root, &|_| 1.0, &mut memo);
        LeafCount { placed: placed as u64, distinct: memo.len() as u64 }
    }

    /// A leaf with a live cell, if there is one. `seed` picks the way down to it.
    pub fn any_leaf(&self, seed: u64) -> Leaf {
        let leaf = (LEAF_LEVEL..self.level).fold(self.root, |id, level| {
            let occupied: Vec<Id> = self.store.children(id).into_iter().filter(|&child| child != Id::EMPTY).collect();
            let choice = (mix(seed, level.into()).wrapping_mul(GOLDEN) >> 32) as usize;
            choice.checked_rem(occupied.len()).map_or(Id::EMPTY, |choice| occupied[choice])
        });
        self.store.leaf(leaf)
    }

    /// The lowest level that has at most this many distinct nodes above it, or that of a leaf if they all do.
    pub fn level_under(&self, most_nodes: usize) -> u32 {
        let mut nodes = vec![self.root];
        let mut count = 0;
        for level in (LEAF_LEVEL + 1..=self.level).rev() {
            count += nodes.len();
            if count > most_nodes {
                return level;
            }
            nodes = nodes.iter().flat_map(|&id| self.store.children(id)).filter(|&id| id != Id::EMPTY).collect();
            nodes.sort_unstable();
            nodes.dedup();
        }
        LEAF_LEVEL
    }

    /// Equal cells have equal fingerprints, in any store, and trimmed or not.
    pub fn fingerprint(&self) -> u64 {
        let mut quarters = self.store.children(self.root);
        let mut level = self.level;
        while level > LEAF_LEVEL + 1
            && let Some(inner) = self.store.only_centre(quarters)
        {
            quarters = inner;
            level -= 1;
        }
        mix(self.hash_quarters(quarters, &mut HashMap::default()), level.into())
    }

    fn hash_quarters(&self, quarters: Quad, memo: &mut HashMap<Id, u64>) -> u64 {
        let [nw, ne, sw, se] = quarters.map(|id| {
            if id == Id::EMPTY || id.is_leaf() {
                return self.store.leaf(id).hash();
            }
            if let Some(&known) = memo.get(&id) {
                return known;
            }
            let hash = self.hash_quarters(self.store.children(id), memo);
            if memo.try_reserve(1).is_ok() {
                memo.insert(id, hash);
            }
            hash
        });
        mix(mix(nw, ne), mix(sw, se))
    }

    pub fn bounds(&self) -> Option<Bounds> {
        let span = |axis| self.outermost(axis, false)..self.outermost(axis, true) + 1;
        (!self.is_empty()).then(|| Bounds::between(span(Axis::X), span(Axis::Y)))
    }

    /// The lowest or the highest coordinate of a live cell. It follows the nodes on that side down.
    pub(super) fn outermost(&self, axis: Axis, far: bool) -> BigInt {
        let mut offset = BigInt::ZERO;
        let mut front = vec![self.root];
        for level in (LEAF_LEVEL..self.level).rev() {
            let halves = |far: bool| -> Vec<Id> {
                let quarters = front.iter().flat_map(|&id| self.store.children(id).into_iter().enumerate());
                quarters
                    .filter(|&(quarter, id)| axis.is_far(quarter) == far && id != Id::EMPTY)
                    .map(|(_, id)| id)
                    .collect()
            };
            let outer = halves(far);
            offset.set_bit(level.into(), far != outer.is_empty());
            front = if outer.is_empty() { halves(!far) } else { outer };
            front.sort_unstable();
            front.dedup();
        }
        let units = |leaf: Leaf| if self.store.grain == Grain::Bits { leaf } else { leaf.live_units() };
        let rows = front.iter().flat_map(|&id| units(self.store.leaf(id)).0.into_iter().enumerate());
        let used = rows.fold(0, |used, (y, row)| used | if axis == Axis::X { row } else { u32::from(row != 0) << y });
        let within = if far { LEAF_SIDE as u32 - 1 - used.leading_zeros() } else { used.trailing_zeros() };
        offset + within - self.half() + axis.offset()
    }
}
