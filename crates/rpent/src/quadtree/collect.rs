//! Garbage collection: mark what is reachable, then slide it down over the rest.

use super::interner::Entry;
use super::node::{Id, Key, Node, Note};
use super::store::Store;
use crate::error::Result;
use crate::memory::{self, Zeroable};

const NODES_PER_POLL: u32 = 1 << 16;
/// A table is nearly full once more than this many eighths of its quota are used.
const NEARLY_FULL_EIGHTHS: usize = 6;

/// The marks of 64 entries.
#[derive(Clone, Copy, Zeroable)]
struct MarkWord {
    bits: u64,
    /// The marks in all the words before it.
    before: u64,
}

/// The leaves and nodes that survive a collection, and the numbers that they get.
pub struct Survivors {
    /// For nodes, then leaves.
    marks: [Vec<MarkWord>; 2],
}

impl Survivors {
    fn has(&self, is_leaf: bool, number: usize) -> bool {
        self.marks[usize::from(is_leaf)][number / 64].bits >> (number % 64) & 1 == 1
    }

    /// Marks `id`, and says whether it was unmarked.
    fn insert(&mut self, id: Id) -> bool {
        let new = !self.has(id.is_leaf(), id.number());
        self.marks[usize::from(id.is_leaf())][id.number() / 64].bits |= 1 << (id.number() % 64);
        new
    }

    /// Fills in the running counts, and returns the totals.
    fn count(&mut self) -> [usize; 2] {
        self.marks.each_mut().map(|words| {
            let mut total = 0;
            for MarkWord { bits, before } in words {
                *before = total;
                total += u64::from(bits.count_ones());
            }
            total as usize
        })
    }

    /// What `id` is called after the collection, if it survived.
    pub fn renamed(&self, id: Id) -> Option<Id> {
        let MarkWord { bits, before } = self.marks[usize::from(id.is_leaf())][id.number() / 64];
        let number = before as u32 + (bits & ((1 << (id.number() % 64)) - 1)).count_ones();
        self.has(id.is_leaf(), id.number()).then(|| id.renumbered(number))
    }

    /// A node that survived, in the new names. What it knew of something that did not is unknown again.
    fn renamed_within(&self, node: &Node) -> Node {
        let part = |id| self.renamed(id).expect("a kept node's parts are kept");
        let key: Key = match node.key().note() {
            Some(Note { squares, topic }) => Note { squares: squares.map(part), topic }.into(),
            None => node.key().quad().map(part).into(),
        };
        let finding = |id: Id| if id.is_stored() { self.renamed(id).unwrap_or(Id::UNKNOWN) } else { id };
        Node::new(key, finding(node.future.get()), finding(node.survey.get()))
    }
}

impl Store {
    /// Keeps `roots` and all that they hold. Futures are kept too, unless they would leave too
    /// little room. If this fails, nothing has changed.
    pub fn collect(&mut self, roots: &[Id], poll: &mut dyn FnMut() -> Result<()>) -> Result<Survivors> {
        let mut survivors = self.mark(roots, true, poll)?;
        let [nodes, leaves] = survivors.count();
        // Freeing less than a third of what is nearly full would soon bring another collection.
        let crowded = |kept: usize, all: usize, full: bool| full && kept > all / 3 * 2;
        if crowded(nodes, self.nodes.used().len(), self.nodes.is_fuller_than(NEARLY_FULL_EIGHTHS))
            || crowded(leaves, self.leaves.used().len(), self.leaves.is_fuller_than(NEARLY_FULL_EIGHTHS))
        {
            survivors = self.mark(roots, false, poll)?;
            survivors.count();
        }
        self.leaves.retain(|number| survivors.has(true, number));
        for node in self.nodes.retain(|number| survivors.has(false, number)) {
            *node = survivors.renamed_within(node);
        }
        Ok(survivors)
    }

    fn mark(&self, roots: &[Id], keeps_futures: bool, poll: &mut dyn FnMut() -> Result<()>) -> Result<Survivors> {
        let bits = |items: usize| memory::zeroed(items.div_ceil(64));
        let mut survivors = Survivors { marks: [bits(self.nodes.used().len())?, bits(self.leaves.used().len())?] };
        // The empty node and the empty leaf always stay.
        survivors.marks.iter_mut().for_each(|words| words[0].bits = 1);
        let mut pending: Vec<Id> = roots.iter().copied().filter(|&id| survivors.insert(id) && !id.is_leaf()).collect();
        let mut visited = 0u32;
        while let Some(id) = pending.pop() {
            visited += 1;
            if visited.is_multiple_of(NODES_PER_POLL) {
                poll()?;
            }
            let node = self.node(id);
            let parts = match node.key().note() {
                Some(Note { squares: [first, second], .. }) => [first, second, Id::EMPTY, Id::EMPTY],
                None => node.key().quad(),
            };
            let findings = [node.survey.get(), if keeps_futures { node.future.get() } else { Id::UNKNOWN }];
            let held = parts.into_iter().chain(findings.into_iter().filter(|id| id.is_stored()));
            pending.extend(held.filter(|&id| survivors.insert(id) && !id.is_leaf()));
        }
        Ok(survivors)
    }
}
