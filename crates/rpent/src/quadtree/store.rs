//! The shared nodes of quadtrees. Equal squares of cells are always the same node.

use super::grain::Grain;
use super::interner::{Entry, Full, Interner};
use super::leaf::{Leaf, StoredLeaf};
use super::node::{Id, Node, Note, Quad, diagonal};
use super::writer::Writer;
use crate::error::Result;

/// Leaves and nodes, within a memory limit.
///
/// Its own methods grow it until the limit stops them. HashLife adds to it through [`Writer`]s instead, and
/// decides for itself what to do when there is no room.
pub struct Store {
    pub(super) leaves: Interner<StoredLeaf>,
    pub(super) nodes: Interner<Node>,
    pub limit: usize,
    pub grain: Grain,
}

impl Store {
    pub fn new(limit: usize) -> Self {
        Self::of(Grain::Bits, limit)
    }

    pub fn of(grain: Grain, limit: usize) -> Self {
        Self { leaves: Interner::new(), nodes: Interner::new(), limit, grain }
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { leaves: self.leaves.try_clone()?, nodes: self.nodes.try_clone()?, ..*self })
    }

    /// The leaves that it holds, garbage included.
    pub fn leaves(&self) -> usize {
        self.leaves.used().len()
    }

    /// The leaves and nodes that it holds, garbage included.
    pub fn entries(&self) -> usize {
        self.leaves() + self.nodes.used().len()
    }

    pub fn bytes(&self) -> usize {
        self.leaves.bytes() + self.nodes.bytes()
    }

    #[inline(always)]
    pub fn node(&self, id: Id) -> &Node {
        debug_assert!(!id.is_leaf());
        self.nodes.entry(id.0 as usize)
    }

    #[inline(always)]
    pub fn children(&self, id: Id) -> Quad {
        debug_assert!(self.note(id).is_none());
        self.node(id).key().quad()
    }

    /// `None` if `id` is a square.
    #[inline(always)]
    pub fn note(&self, id: Id) -> Option<Note> {
        self.node(id).key().note()
    }

    #[inline(always)]
    pub fn future(&self, id: Id) -> Id {
        self.node(id).future.get()
    }

    #[inline(always)]
    pub fn stored_leaf(&self, id: Id) -> &StoredLeaf {
        debug_assert!(id.is_leaf() || id == Id::EMPTY);
        self.leaves.entry(id.number())
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> Leaf {
        self.stored_leaf(id).cells()
    }

    #[inline(always)]
    pub fn prefetch_node(&self, id: Id) {
        self.nodes.prefetch_entry(id.0 as usize);
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, id: Id) {
        self.leaves.prefetch_entry(id.number());
    }

    /// The quarters of the central square of these four nodes.
    #[inline(always)]
    pub fn middle_quarters(&self, [nw, ne, sw, se]: Quad) -> Quad {
        [self.children(nw)[3], self.children(ne)[2], self.children(sw)[1], self.children(se)[0]]
    }

    /// The quarters of the central square of these four nodes, if it holds all of their live cells.
    pub(super) fn only_centre(&self, quad: Quad) -> Option<Quad> {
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

    /// Forgets the future of each node or note for which `is_unwanted(self, id, future)`.
    pub fn forget_futures(&mut self, is_unwanted: impl Fn(&Self, Id, Id) -> bool) {
        for (number, node) in (0..).zip(self.nodes.used()) {
            let future = node.future.get();
            if future.is_stored() && is_unwanted(self, Id(number), future) {
                node.future.set(Id::UNKNOWN);
            }
        }
    }

    /// Forgets the surveys that take room, and says whether there were any.
    pub fn forget_surveys(&mut self) -> bool {
        let mut had_any = false;
        for node in self.nodes.used() {
            let survey = node.survey.get();
            if survey.is_stored() && survey != Id::EMPTY {
                node.survey.set(Id::UNKNOWN);
                had_any = true;
            }
        }
        had_any
    }

    pub fn join(&mut self, children: Quad) -> Result<Id> {
        self.growing(|writer| writer.join(children))
    }

    pub fn add_leaf(&mut self, leaf: &Leaf) -> Result<Id> {
        self.growing(|writer| writer.add_leaf(leaf))
    }

    #[inline]
    pub(super) fn growing(&mut self, attempt: impl Fn(&mut Writer) -> std::result::Result<Id, Full>) -> Result<Id> {
        loop {
            match attempt(&mut Writer::alone(self)) {
                Ok(id) => return Ok(id),
                Err(Full) => self.grow(&mut || Ok(()))?,
            }
        }
    }

    /// Makes room for more of both kinds, or fails.
    pub fn grow(&mut self, poll: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        self.nodes.grow_beside(&mut self.leaves, self.limit)?;
        self.leaves.grow_beside(&mut self.nodes, self.limit)?;
        self.nodes.reindex(poll)?;
        self.leaves.reindex(poll)
    }
}
