//! Adding to a store that other threads may be adding to, one node or many at a time.

use super::interner::{Access, Entry, Full};
use super::leaf::{LEAF_SIDE, Leaf};
use super::node::{Id, Key, Note, Quad};
use super::store::Store;

/// One thread's means of adding to a store. It never makes room.
pub struct Writer<'s> {
    pub store: &'s Store,
    nodes: Access,
    leaves: Access,
}

/// A node that is wanted, and the place in a list for its id.
#[derive(Clone, Copy)]
pub struct Wanted {
    key: Key,
    hash: u64,
    place: u32,
    guess: u32,
}

impl Wanted {
    pub const NOTHING: Self = Self { key: Key::EMPTY, hash: 0, place: 0, guess: 0 };
}

/// Nodes that are looked up together, so that their cache misses overlap in two waves: one for the index, and
/// one for the nodes. Which are empty and which are new is too random to branch on.
pub struct Joins<'s, 'w> {
    store: &'s Store,
    wanted: &'w mut [Wanted],
    count: usize,
}

impl<'s, 'w> Joins<'s, 'w> {
    /// There must be `room` for all that will be asked.
    #[inline(always)]
    pub fn new(store: &'s Store, room: &'w mut [Wanted]) -> Self {
        Self { store, wanted: room, count: 0 }
    }

    /// Asks for a node's id to be written at a place in the list, which holds [`Id::EMPTY`] until then.
    #[inline(always)]
    pub fn ask(&mut self, key: impl Into<Key>, place: usize) {
        let key = key.into();
        let hash = key.hash();
        self.store.nodes.prefetch_slot(hash);
        self.wanted[self.count] = Wanted { key, hash, place: place as u32, guess: 0 };
        self.count += usize::from(!key.is_empty());
    }

    /// Writes every id that was asked for. If it fails, the list holds only ids of the store.
    #[inline(always)]
    pub fn answer(self, writer: &mut Writer, list: &mut [Id]) -> Result<(), Full> {
        writer.join_all(&mut self.wanted[..self.count], list)
    }
}

impl<'s> Writer<'s> {
    /// For the only thread that is adding.
    pub fn alone(store: &'s Store) -> Self {
        Self { store, nodes: Access::Alone, leaves: Access::Alone }
    }

    /// For one of several.
    pub fn shared(store: &'s Store) -> Self {
        Self { store, nodes: Access::Shared(0..0), leaves: Access::Shared(0..0) }
    }

    #[inline(never)]
    fn join_all(&mut self, wanted: &mut [Wanted], list: &mut [Id]) -> Result<(), Full> {
        let nodes = &self.store.nodes;
        for one in &mut *wanted {
            one.guess = nodes.guess(one.hash);
            nodes.prefetch_entry(one.guess as usize);
        }
        let mut missed = 0;
        for i in 0..wanted.len() {
            let one = wanted[i];
            list[one.place as usize] = Id(one.guess);
            wanted[missed] = one;
            missed += usize::from(!nodes.entry(one.guess as usize).has(&one.key));
        }
        for one in &wanted[..missed] {
            list[one.place as usize] = Id(nodes.intern(&one.key, one.hash, &mut self.nodes)?);
        }
        Ok(())
    }

    #[inline]
    fn intern(&mut self, key: Key) -> Result<Id, Full> {
        if key.is_empty() {
            return Ok(Id::EMPTY);
        }
        self.store.nodes.intern(&key, key.hash(), &mut self.nodes).map(Id)
    }

    #[inline]
    pub fn join(&mut self, children: Quad) -> Result<Id, Full> {
        self.intern(children.into())
    }

    #[inline]
    pub fn note(&mut self, note: Note) -> Result<Id, Full> {
        self.intern(note.into())
    }

    #[inline]
    pub fn add_leaf(&mut self, leaf: &Leaf) -> Result<Id, Full> {
        self.add_hashed_leaf(leaf, leaf.hash())
    }

    #[inline(always)]
    fn add_hashed_leaf(&mut self, leaf: &Leaf, hash: u64) -> Result<Id, Full> {
        if leaf.is_empty() {
            return Ok(Id::EMPTY);
        }
        self.store.leaves.intern(leaf, hash, &mut self.leaves).map(Id::of_leaf)
    }

    /// Adds many leaves, with their cache misses overlapping, and appends their ids to a list.
    pub fn add_leaves(&mut self, leaves: &[Leaf], list: &mut Vec<Id>) -> Result<(), Full> {
        const WAVE: usize = 32;
        let table = &self.store.leaves;
        for leaves in leaves.chunks(WAVE) {
            let hashes = &mut [0; WAVE][..leaves.len()];
            for (hash, leaf) in hashes.iter_mut().zip(leaves) {
                *hash = leaf.hash();
                table.prefetch_slot(*hash);
            }
            hashes.iter().for_each(|&hash| table.prefetch_entry(table.guess(hash) as usize));
            for (leaf, &hash) in leaves.iter().zip(&*hashes) {
                list.push(self.add_hashed_leaf(leaf, hash)?);
            }
        }
        Ok(())
    }

    /// The square of half the side in the middle of these four.
    pub fn centre(&mut self, quad: Quad) -> Result<Id, Full> {
        if quad.iter().any(|id| id.is_leaf()) {
            self.add_leaf(&self.store.grain.within(&quad.map(|id| self.store.leaf(id)), LEAF_SIDE / 2, LEAF_SIDE / 2))
        } else {
            self.join(self.store.middle_quarters(quad))
        }
    }
}
