//! A node: its four quarters, and what HashLife has learnt of it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::interner::Entry;
use crate::atomic::{AtomicU32, AtomicU64};
use crate::hash::mix;
use crate::memory::Zeroable;

/// Names a leaf or a node. It does not say the level, which every walk knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub(super) u32);

impl Id {
    /// The empty square of any level.
    pub const EMPTY: Self = Self(0);
    /// What HashLife has not yet found.
    pub const UNKNOWN: Self = Self(u32::MAX);
    /// A future that some thread is finding.
    pub const CLAIMED: Self = Self(u32::MAX - 1);
    /// The survey of a node that is not made of streams.
    pub const TANGLED: Self = Self(u32::MAX - 2);
    /// The last word of a [`Note`].
    const NOTE: Self = Self(u32::MAX - 3);
    const LEAF: u32 = 1 << 31;

    pub(super) fn of_leaf(number: u32) -> Self {
        Self(number | Self::LEAF)
    }

    /// Whether it names something in the store, and is not one of the marks above.
    #[inline(always)]
    pub fn is_stored(self) -> bool {
        self < Self::NOTE
    }

    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    /// The place among the leaves or among the nodes.
    #[inline(always)]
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

/// A question about one or two squares, whose answer is kept as its future. It is stored as a node that is in no
/// tree, so it is shared between threads, counted towards the memory limit and collected as nodes are.
#[derive(Clone, Copy)]
pub struct Note {
    pub squares: [Id; 2],
    /// The store gives this no meaning.
    pub topic: u32,
}

/// The quarters of a node, or a note, in two words.
#[derive(Clone, Copy, PartialEq)]
pub struct Key([u64; 2]);

impl Key {
    pub const EMPTY: Self = Self([0; 2]);

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] == 0
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        mix(self.0[0], self.0[1])
    }

    #[inline(always)]
    pub fn quad(self) -> Quad {
        let [north, south] = self.0;
        [Id(north as u32), Id((north >> 32) as u32), Id(south as u32), Id((south >> 32) as u32)]
    }

    #[inline(always)]
    pub fn note(self) -> Option<Note> {
        let [first, second, topic, mark] = self.quad();
        (mark == Id::NOTE).then_some(Note { squares: [first, second], topic: topic.0 })
    }
}

impl From<Quad> for Key {
    #[inline(always)]
    fn from([nw, ne, sw, se]: Quad) -> Self {
        Self([u64::from(nw.0) | u64::from(ne.0) << 32, u64::from(sw.0) | u64::from(se.0) << 32])
    }
}

impl From<Note> for Key {
    #[inline(always)]
    fn from(Note { squares: [first, second], topic }: Note) -> Self {
        [first, second, Id(topic), Id::NOTE].into()
    }
}

/// An id that one thread may find for all.
#[derive(Default, Zeroable)]
pub struct Finding(AtomicU32);

impl Finding {
    #[inline(always)]
    pub fn get(&self) -> Id {
        Id(self.0.load(Acquire))
    }

    #[inline(always)]
    pub fn set(&self, id: Id) {
        self.0.store(id.0, Release);
    }

    /// Changes unknown to claimed, and says whether it did. Of threads that try at once, only one does.
    #[inline(always)]
    pub fn claim(&self) -> bool {
        self.get() == Id::UNKNOWN && self.0.compare_exchange(Id::UNKNOWN.0, Id::CLAIMED.0, Relaxed, Relaxed).is_ok()
    }

    /// The same, where there is no other thread. It takes no branch.
    #[inline(always)]
    pub fn claim_alone(&self) -> bool {
        let found = self.get();
        self.set(found.min(Id::CLAIMED));
        found == Id::UNKNOWN
    }
}

/// 24 bytes, or 32 with its share of the index. All zeros are the empty node, of which everything is known.
#[derive(Default, Zeroable)]
pub struct Node {
    north: AtomicU64,
    south: AtomicU64,
    /// HashLife's memo: the central square, a quarter of this node's side in generations later.
    pub future: Finding,
    /// The leaf that tells which streams the node is made of, or [`Id::TANGLED`].
    pub survey: Finding,
}

impl Node {
    pub(super) fn new(key: Key, future: Id, survey: Id) -> Self {
        let [north, south] = key.0.map(AtomicU64::new);
        Self { north, south, future: Finding(AtomicU32::new(future.0)), survey: Finding(AtomicU32::new(survey.0)) }
    }
}

impl Clone for Node {
    fn clone(&self) -> Self {
        Self::new(self.key(), self.future.get(), self.survey.get())
    }
}

impl Entry for Node {
    type Key = Key;
    const BLANK: Key = Key::EMPTY;

    #[inline(always)]
    fn hash(key: &Key) -> u64 {
        key.hash()
    }

    #[inline(always)]
    fn key(&self) -> Key {
        Key([self.north.load(Relaxed), self.south.load(Relaxed)])
    }

    #[inline(always)]
    fn has(&self, key: &Key) -> bool {
        let Key([north, south]) = self.key();
        (north ^ key.0[0]) | (south ^ key.0[1]) == 0
    }

    #[inline(always)]
    fn fill(&self, key: &Key) {
        self.north.store(key.0[0], Relaxed);
        self.south.store(key.0[1], Relaxed);
        self.future.0.store(Id::UNKNOWN.0, Relaxed);
        self.survey.0.store(Id::UNKNOWN.0, Relaxed);
    }
}
