//! A store that several trees can have.
//!
//! A node never changes once it is made, so a tree that differs a little from another can add its few new nodes to
//! the other's store, and copy nothing. Only to make room does it need a store to itself, and then it takes a copy.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, PoisonError};

use super::interner::Full;
use super::{Id, Leaf, Quad, Store, Writer};
use crate::error::Result;

struct Common {
    store: Store,
    /// Held to add to the store, or to copy it. Reading needs no turn.
    turn: Mutex<()>,
}

/// Clones share the store.
#[derive(Clone)]
pub struct SharedStore {
    common: Arc<Common>,
    /// The memory limit from the next time that it must grow, if that is to change.
    pub(super) next_limit: Option<usize>,
    /// The entries that it had before this tree was first edited in it.
    pub(super) entries_when_tidy: Option<usize>,
}

impl From<Store> for SharedStore {
    fn from(store: Store) -> Self {
        Self { common: Arc::new(Common { store, turn: Mutex::new(()) }), next_limit: None, entries_when_tidy: None }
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

    #[inline]
    fn add(&mut self, attempt: impl Fn(&mut Writer) -> std::result::Result<Id, Full>) -> Result<Id> {
        if Arc::strong_count(&self.common) > 1 {
            let turn = self.common.turn.lock().unwrap_or_else(PoisonError::into_inner);
            if let Ok(id) = attempt(&mut Writer::alone(self)) {
                return Ok(id);
            }
            drop(turn);
            self.common = self.try_clone()?.common;
        }
        let limit = self.next_limit.take().unwrap_or(self.limit);
        let store = self.deref_mut();
        store.limit = limit;
        store.growing(attempt)
    }
}
