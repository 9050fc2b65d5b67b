//! HashLife: the future of a square is worked out once, however often the square appears.

mod base;
mod search;

use foldhash::{HashMap, HashSet};

use super::Work;
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::kernel::Kernel;
use crate::quadtree::{Id, Tree};
use search::{Search, Stop};

/// An entry of `early`, with the slack of a hash table that is growing.
const EARLY_ENTRY_BYTES: usize = 48;

/// A tree, and what is known of its nodes' futures.
///
/// A node of level k determines its central square for 2^(k-2) generations. That *future* is kept
/// in the node, and serves every step of that size or more. Shorter steps go in `early`, so a
/// change of step size forgets nothing.
///
/// When the store fills, the recursion unwinds, and names what it was working on. The store
/// then grows or is collected, and the step starts again: it finds its way back through the memo.
/// Until a step is complete the root does not change, so stopping loses only that step.
pub struct HashLife {
    pub tree: Tree,
    kernel: Kernel,
    early: HashMap<(Id, Step), Id>,
    early_limit: usize,
    /// All the work done so far.
    pub work: Work,
}

/// 2^`exponent` generations from one of this parity. An odd start counts only under B0, and
/// then only single generations may be asked for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Step {
    exponent: u16,
    odd: bool,
}

impl HashLife {
    pub fn new(mut tree: Tree, kernel: Kernel, limit: usize) -> Self {
        tree.store.limit = limit - limit / 8;
        Self { tree, kernel, early: HashMap::default(), early_limit: limit / 8 / EARLY_ENTRY_BYTES, work: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.tree.store.bytes() + self.early.len() * EARLY_ENTRY_BYTES
    }

    /// Advances by 2^`exponent` generations and returns true, or gives up after `budget`.
    pub fn step(&mut self, exponent: u32, odd: bool, budget: Work, control: &mut Control) -> Result<bool> {
        let step = Step { exponent: exponent as u16, odd: odd && self.kernel.transition.alternates() };
        let give_up = self.work.saturating_add(budget);
        // Light must not leave the central half, so the cells must start in the central quarter.
        self.edit(|tree| {
            tree.trim()?;
            while tree.level < exponent + 2 || !tree.has_empty_border() {
                tree.expand()?;
            }
            tree.expand()
        })?;
        loop {
            match Search::run(self, step, give_up, control) {
                Ok(root) => {
                    (self.tree.root, self.tree.level) = (root, self.tree.level - 1);
                    return Ok(true);
                }
                Err(Stop::Full(keep)) => self.make_room(keep, control)?,
                Err(Stop::OverBudget) => return Ok(false),
                Err(Stop::Control(error)) => return Err(error),
            }
        }
    }

    /// Changes the tree outside a step, collecting garbage if that is what it takes.
    pub fn edit(&mut self, change: impl Fn(&mut Tree) -> Result<()>) -> Result<()> {
        match change(&mut self.tree) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                self.make_room(Vec::new(), &mut Control::new())?;
                change(&mut self.tree)
            }
            done => done,
        }
    }

    fn make_room(&mut self, mut keep: Vec<Id>, control: &mut Control) -> Result<()> {
        if self.early.len() >= self.early_limit {
            let needed: HashSet<Id> = keep.iter().copied().collect();
            self.early.retain(|(id, _), _| needed.contains(id));
            if self.early.len() >= self.early_limit / 8 * 7 {
                return Err(Error::out_of_memory());
            }
        }
        let poll = &mut || control.poll();
        match self.tree.store.grow(poll) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {}
            grown => return grown,
        }
        keep.push(self.tree.root);
        let survivors = self.tree.store.collect(&keep, poll)?;
        self.tree.root = survivors.renamed(self.tree.root).unwrap_or(Id::EMPTY);
        let rename = |((id, step), result)| Some(((survivors.renamed(id)?, step), survivors.renamed(result)?));
        self.early = self.early.drain().filter_map(rename).collect();
        self.tree.store.grow(poll)
    }
}
