//! A store that several trees can have.
//!
//! A node never changes once it is made, so a tree that differs a little from another can add its few new nodes to
//! the other's store, and copy nothing. Only to make room does it need a store to itself, and then it takes a copy.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::interner::Full;
use super::{Id, Leaf, Quad, Store, Tree, Writer};
use crate::error::Result;

struct Common {
    store: Store,
    /// Held to add to the store, or to copy it. Reading needs no turn.
    turn: Mutex<()>,
    /// The entries that it had before a tree was first amended in it.
    entries_when_tidy: OnceLock<usize>,
    /// A tree has had to leave it for want of room.
    was_full: AtomicBool,
}

/// Clones share the store.
pub struct SharedStore {
    common: Arc<Common>,
    /// The memory limit from the next time that it must grow, if that is to change.
    next_limit: Option<usize>,
    /// This tree in a store with room, kept so that many changes to one tree do not each pay for a copy.
    stand_in: Mutex<Option<Box<Tree>>>,
}

impl Clone for SharedStore {
    fn clone(&self) -> Self {
        Self { common: Arc::clone(&self.common), next_limit: self.next_limit, stand_in: Mutex::default() }
    }
}

impl From<Store> for SharedStore {
    fn from(store: Store) -> Self {
        let common = Common { store, turn: Mutex::new(()), entries_when_tidy: OnceLock::new(), was_full: false.into() };
        Self { common: Arc::new(common), next_limit: None, stand_in: Mutex::default() }
    }
}

impl Deref for SharedStore {
    type Target = Store;

    #[inline(always)]
    fn deref(&self) -> &Store {
        &self.common.store
    }
}

/// For a store that is new, or is a [copy](SharedStore::try_clone).
impl DerefMut for SharedStore {
    fn deref_mut(&mut self) -> &mut Store {
        &mut Arc::get_mut(&mut self.common).expect("no other tree has this store").store
    }
}

impl SharedStore {
    pub fn new(limit: usize) -> Self {
        Store::new(limit).into()
    }

    /// An empty store for leaves of the same grain.
    pub fn another(&self, limit: usize) -> Self {
        Store::of(self.grain, limit).into()
    }

    /// A copy that nothing else has.
    pub fn try_clone(&self) -> Result<Self> {
        let _turn = self.common.turn.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(self.common.store.try_clone()?.into())
    }

    pub fn join(&mut self, children: Quad) -> Result<Id> {
        self.add(|writer| writer.join(children))
    }

    pub fn add_leaf(&mut self, leaf: &Leaf) -> Result<Id> {
        self.add(|writer| writer.add_leaf(leaf))
    }

    pub fn centre(&mut self, quad: Quad) -> Result<Id> {
        self.add(|writer| writer.centre(quad))
    }

    /// Whether changes have filled or doubled it.
    fn is_spent(&self) -> bool {
        let entries = self.entries();
        self.common.was_full.load(Relaxed) || entries > 2 * self.common.entries_when_tidy.get_or_init(|| entries)
    }

    #[inline]
    fn add(&mut self, attempt: impl Fn(&mut Writer) -> std::result::Result<Id, Full>) -> Result<Id> {
        if Arc::strong_count(&self.common) > 1 {
            let turn = self.common.turn.lock().unwrap_or_else(PoisonError::into_inner);
            if let Ok(id) = attempt(&mut Writer::alone(self)) {
                return Ok(id);
            }
            drop(turn);
            self.common.was_full.store(true, Relaxed);
            let copy = self.try_clone()?;
            // The copy has the garbage too, so it is to be compacted in its turn.
            copy.common.was_full.store(true, Relaxed);
            self.common = copy.common;
        }
        let limit = self.next_limit.take().unwrap_or(self.limit);
        let store = self.deref_mut();
        store.limit = limit;
        store.growing(attempt)
    }
}

impl Tree {
    /// These cells after a small change, trimmed. A store that is spent is left for a compact one, so many changes take
    /// time and memory in proportion, whether they are made one on another or each to the same tree.
    ///
    /// A tree in an `Arc` never changes, which keeps its stand-in true.
    pub fn amended(self: &Arc<Self>, limit: usize, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<Self> {
        let mut tree = if self.store.is_spent() { self.with_room(limit)? } else { Self::clone(self) };
        tree.store.next_limit = Some(limit);
        change(&mut tree)?;
        tree.trim()?;
        Ok(tree)
    }

    fn with_room(&self, limit: usize) -> Result<Self> {
        let mut stand_in = self.store.stand_in.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tree) = stand_in.take().filter(|tree| !tree.store.is_spent()) {
            return Ok(Self::clone(stand_in.insert(tree)));
        }
        let mut tree = self.compact(limit)?;
        tree.store.grow(&mut || Ok(()))?;
        tree.store.common.entries_when_tidy.get_or_init(|| tree.store.entries());
        Ok(Self::clone(stand_in.insert(Box::new(tree))))
    }
}
