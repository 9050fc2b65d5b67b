//! Copying a tree to another store, and comparing two that are in different ones.

use foldhash::HashMap;

use super::{Id, SharedStore, Store, Tree};
use crate::error::Result;
use crate::memory;

impl Tree {
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { store: self.store.try_clone()?, ..*self })
    }

    /// The same cells in a store of their own, without garbage or futures.
    pub fn compact(&self, limit: usize) -> Result<Self> {
        let mut copy = Self { store: self.store.another(limit), root: Id::EMPTY, level: self.level };
        copy.root = copy.store.import(&self.store, self.root, &mut HashMap::default())?;
        copy.trim()?;
        Ok(copy)
    }

    /// Whether both have the same live cells. Both must be trimmed.
    pub fn same_cells(&self, other: &Self) -> bool {
        debug_assert!(!self.has_empty_border() && !other.has_empty_border());
        let mut matched = HashMap::default();
        let mut pending = vec![(self.root, other.root)];
        while let Some((a, b)) = pending.pop() {
            let same = match matched.insert(a, b) {
                // Equal squares are one node, so a node has only one match.
                Some(earlier) => earlier == b,
                None if a == Id::EMPTY || b == Id::EMPTY => a == b,
                None if a.is_leaf() || b.is_leaf() => {
                    a.is_leaf() && b.is_leaf() && self.store.leaf(a) == other.store.leaf(b)
                }
                None => {
                    pending.extend(self.store.children(a).into_iter().zip(other.store.children(b)));
                    true
                }
            };
            if !same {
                return false;
            }
        }
        true
    }
}

impl SharedStore {
    /// Copies a node from another store. `copies` remembers those that have been.
    pub(super) fn import(&mut self, from: &Store, id: Id, copies: &mut HashMap<Id, Id>) -> Result<Id> {
        if id == Id::EMPTY {
            return Ok(id);
        }
        if let Some(&copy) = copies.get(&id) {
            return Ok(copy);
        }
        let copy = if id.is_leaf() {
            self.add_leaf(&from.leaf(id))?
        } else {
            let mut children = from.children(id);
            for child in &mut children {
                *child = self.import(from, *child, copies)?;
            }
            self.join(children)?
        };
        memory::reserve_entry(copies)?;
        copies.insert(id, copy);
        Ok(copy)
    }
}
