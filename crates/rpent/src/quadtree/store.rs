//! The shared nodes of quadtrees. Equal squares of cells are always the same node.

use bytemuck::{Pod, Zeroable};

use super::interner::{Full, Interner, Item};
use crate::error::Result;
use crate::hash::{GOLDEN, hash_words, mix};
use crate::memory;

/// The level of a leaf. A node of level k is a square of side 2^k.
pub const LEAF_LEVEL: u32 = 5;
pub const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

/// 32×32 cells: bit i of row j is the cell i to the right of and j below the top-left one.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Leaf(pub [u32; LEAF_SIDE]);

impl Leaf {
    pub fn population(&self) -> u32 {
        bytemuck::cast_ref::<_, [u64; 16]>(self).iter().map(|word| word.count_ones()).sum()
    }
}

impl Item for Leaf {
    const EMPTY: Self = Self([0; LEAF_SIDE]);

    #[inline(always)]
    fn hash(&self) -> u64 {
        hash_words(bytemuck::cast_ref::<_, [u64; 16]>(self))
    }

    #[inline(always)]
    fn same(&self, other: &Self) -> bool {
        let words = |leaf| bytemuck::cast_ref::<Self, [u64; 16]>(leaf).iter();
        words(self).zip(words(other)).fold(0, |differences, (a, b)| differences | a ^ b) == 0
    }
}

/// Names a leaf or a node. It does not say the level, which every walk knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u32);

impl Id {
    /// The empty square of any level.
    pub const EMPTY: Self = Self(0);
    /// A node's future before HashLife has found it.
    pub const UNKNOWN: Self = Self(u32::MAX);
    const LEAF: u32 = 1 << 31;

    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    /// The place among the leaves or among the nodes.
    pub fn number(self) -> usize {
        (self.0 & !Self::LEAF) as usize
    }

    pub(super) fn renumbered(self, number: u32) -> Self {
        Self(self.0 & Self::LEAF | number)
    }
}

/// The north-west, north-east, south-west and south-east quarters of a square.
pub type Quad = [Id; 4];

/// The quarter that is diagonally opposite this one.
pub const fn diagonal(quarter: usize) -> usize {
    3 - quarter
}

/// 20 bytes, or 28 with its share of the index.
#[derive(Clone, Copy)]
pub struct Node {
    pub children: Quad,
    /// HashLife's memo: the central square, a quarter of this node's side in generations later.
    pub future: Id,
}

#[inline(always)]
fn hash_quad([nw, ne, sw, se]: Quad) -> u64 {
    mix(u64::from(nw.0) | u64::from(ne.0) << 32, u64::from(sw.0) | u64::from(se.0) << 32).wrapping_mul(GOLDEN)
}

impl Item for Node {
    const EMPTY: Self = Self { children: [Id::EMPTY; 4], future: Id::EMPTY };

    #[inline(always)]
    fn hash(&self) -> u64 {
        hash_quad(self.children)
    }

    #[inline(always)]
    fn same(&self, other: &Self) -> bool {
        self.children == other.children
    }
}

/// Leaves and nodes, within a memory limit.
///
/// The `try_` methods are for HashLife, which decides for itself what to do when there is no room.
/// The others grow the store until the limit stops them.
#[derive(Clone)]
pub struct Store {
    pub(super) leaves: Interner<Leaf>,
    pub(super) nodes: Interner<Node>,
    pub limit: usize,
}

impl Store {
    pub fn new(limit: usize) -> Self {
        Self { leaves: Interner::new(), nodes: Interner::new(), limit }
    }

    pub fn bytes(&self) -> usize {
        self.leaves.bytes() + self.nodes.bytes()
    }

    #[inline(always)]
    pub fn children(&self, id: Id) -> Quad {
        debug_assert!(!id.is_leaf());
        self.nodes.items[id.0 as usize].children
    }

    #[inline(always)]
    pub fn future(&self, id: Id) -> Id {
        self.nodes.items[id.0 as usize].future
    }

    #[inline(always)]
    pub fn set_future(&mut self, id: Id, future: Id) {
        self.nodes.items[id.0 as usize].future = future;
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &Leaf {
        debug_assert!(id.is_leaf() || id == Id::EMPTY);
        &self.leaves.items[id.number()]
    }

    /// Joins many quads, and appends their ids. Their cache misses overlap in two waves, one for the
    /// index and one for the nodes.
    pub fn try_join_all(&mut self, quads: &[Quad], ids: &mut Vec<Id>) -> std::result::Result<(), Full> {
        quads.iter().for_each(|&quad| self.nodes.prefetch(hash_quad(quad)));
        quads.iter().for_each(|&quad| self.nodes.prefetch_item(hash_quad(quad)));
        for &quad in quads {
            ids.push(self.try_join(quad)?);
        }
        Ok(())
    }

    /// Starts loading a node, or the first half of a leaf.
    #[inline(always)]
    pub fn prefetch(&self, id: Id) {
        match id.is_leaf() {
            true => memory::prefetch(&self.leaves.items, id.number()),
            false => memory::prefetch(&self.nodes.items, id.number()),
        }
    }

    #[inline(always)]
    pub fn try_join(&mut self, children: Quad) -> std::result::Result<Id, Full> {
        if children == [Id::EMPTY; 4] {
            return Ok(Id::EMPTY);
        }
        self.nodes.intern(&Node { children, future: Id::UNKNOWN }, hash_quad(children)).map(Id)
    }

    #[inline(always)]
    pub fn try_add_leaf(&mut self, leaf: &Leaf) -> std::result::Result<Id, Full> {
        if leaf.same(&Leaf::EMPTY) {
            return Ok(Id::EMPTY);
        }
        self.leaves.intern(leaf, leaf.hash()).map(|number| Id(number | Id::LEAF))
    }

    /// The square of half the side in the middle of these four.
    pub fn try_centre(&mut self, quad: Quad) -> std::result::Result<Id, Full> {
        if quad.iter().any(|id| id.is_leaf()) {
            let [nw, ne, sw, se] = quad.map(|id| &self.leaf(id).0);
            const HALF: usize = LEAF_SIDE / 2;
            let mut centre = Leaf::EMPTY;
            for y in 0..HALF {
                centre.0[y] = nw[y + HALF] >> HALF | ne[y + HALF] << HALF;
                centre.0[y + HALF] = sw[y] >> HALF | se[y] << HALF;
            }
            self.try_add_leaf(&centre)
        } else {
            self.try_join(std::array::from_fn(|i| self.children(quad[i])[diagonal(i)]))
        }
    }

    /// The quarters of the central square of these four nodes, if it holds all of their live cells.
    pub fn only_centre(&self, quad: Quad) -> Option<Quad> {
        let mut centre = [Id::EMPTY; 4];
        for (quarter, node) in quad.into_iter().enumerate() {
            let mut children = self.children(node);
            centre[quarter] = std::mem::replace(&mut children[diagonal(quarter)], Id::EMPTY);
            if children != [Id::EMPTY; 4] {
                return None;
            }
        }
        Some(centre)
    }

    pub fn join(&mut self, children: Quad) -> Result<Id> {
        self.growing(|store| store.try_join(children))
    }

    pub fn add_leaf(&mut self, leaf: &Leaf) -> Result<Id> {
        self.growing(|store| store.try_add_leaf(leaf))
    }

    pub fn centre(&mut self, quad: Quad) -> Result<Id> {
        self.growing(|store| store.try_centre(quad))
    }

    fn growing(&mut self, attempt: impl Fn(&mut Self) -> std::result::Result<Id, Full>) -> Result<Id> {
        loop {
            match attempt(self) {
                Ok(id) => return Ok(id),
                Err(Full) => self.grow(&mut || Ok(()))?,
            }
        }
    }

    /// Makes room for more of both kinds, or fails.
    pub fn grow(&mut self, poll: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        self.nodes.grow(self.limit.saturating_sub(self.leaves.bytes()))?;
        self.leaves.grow(self.limit.saturating_sub(self.nodes.bytes()))?;
        self.nodes.reindex(poll)?;
        self.leaves.reindex(poll)
    }
}
