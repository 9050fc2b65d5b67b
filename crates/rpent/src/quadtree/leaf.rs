//! The squares of cells at the bottom of the tree.

use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable};

use super::interner::Entry;
use crate::atomic::AtomicU64;
use crate::hash::hash_words;

/// The level of a leaf. A node of level k is a square of side 2^k.
pub const LEAF_LEVEL: u32 = 5;
pub const LEAF_SIDE: usize = 1 << LEAF_LEVEL;
const WORDS: usize = LEAF_SIDE / 2;

/// 32×32 cells: bit i of row j is the cell i to the right of and j below the top-left one.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Leaf(pub [u32; LEAF_SIDE]);

impl Leaf {
    pub const EMPTY: Self = Self([0; LEAF_SIDE]);

    /// The square that starts at (`x`, `y`) in four leaves. Neither is more than a leaf's side.
    #[inline(always)]
    pub fn within([nw, ne, sw, se]: &[Self; 4], x: usize, y: usize) -> Self {
        let row = |west: u32, east: u32| west.unbounded_shr(x as u32) | east.unbounded_shl((LEAF_SIDE - x) as u32);
        let mut column = [0; 2 * LEAF_SIDE];
        for y in 0..LEAF_SIDE {
            column[y] = row(nw.0[y], ne.0[y]);
            column[LEAF_SIDE + y] = row(sw.0[y], se.0[y]);
        }
        let mut square = Self::EMPTY;
        square.0.copy_from_slice(&column[y..y + LEAF_SIDE]);
        square
    }

    #[inline(always)]
    fn words(&self) -> &[u64; WORDS] {
        bytemuck::cast_ref(self)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.words().iter().fold(0, |used, word| used | word) == 0
    }

    pub fn population(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub fn hash(&self) -> u64 {
        hash_words(self.words())
    }
}

/// A leaf in a store.
#[derive(Default, Zeroable)]
pub struct StoredLeaf([AtomicU64; WORDS]);

impl StoredLeaf {
    #[inline(always)]
    pub fn cells(&self) -> Leaf {
        let mut leaf = Leaf::EMPTY;
        self.copy_to(&mut leaf);
        leaf
    }

    #[inline(always)]
    pub fn copy_to(&self, leaf: &mut Leaf) {
        for (word, stored) in bytemuck::cast_mut::<_, [u64; WORDS]>(leaf).iter_mut().zip(&self.0) {
            *word = stored.load(Relaxed);
        }
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> u32 {
        bytemuck::cast::<_, [u32; 2]>(self.0[y / 2].load(Relaxed))[y % 2]
    }
}

impl Clone for StoredLeaf {
    fn clone(&self) -> Self {
        Self(self.cells().words().map(AtomicU64::new))
    }
}

impl Entry for StoredLeaf {
    type Key = Leaf;
    const BLANK: Leaf = Leaf::EMPTY;

    #[inline(always)]
    fn hash(leaf: &Leaf) -> u64 {
        leaf.hash()
    }

    #[inline(always)]
    fn key(&self) -> Leaf {
        self.cells()
    }

    #[inline(always)]
    fn has(&self, leaf: &Leaf) -> bool {
        self.0.iter().zip(leaf.words()).fold(0, |differences, (a, b)| differences | a.load(Relaxed) ^ b) == 0
    }

    #[inline(always)]
    fn fill(&self, leaf: &Leaf) {
        self.0.iter().zip(leaf.words()).for_each(|(stored, &word)| stored.store(word, Relaxed));
    }
}
