//! HashLife: the future of a square is worked out once, however often the square appears.

mod base;
mod search;

use foldhash::{HashMap, HashSet};
use num_bigint::BigUint;
use num_traits::One;

use super::{Budget, Work};
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::kernel::{Kernel, memo};
use crate::quadtree::{Builder, Id, Tree};
use base::BaseCase;
use search::{Search, Stop};

/// An entry of `early`, with the slack of a hash table that is growing.
const EARLY_ENTRY_BYTES: usize = 48;
/// One part in this of the memory limit is for `early`.
const MEMORY_TO_EARLY: usize = 8;
/// The first jump is at most 2^this generations, so that a trial which fails costs little. Each
/// later one may be twice as long.
const FIRST_EXPONENT: u32 = 6;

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
    base: BaseCase,
    early: HashMap<(Id, Step), Id>,
    early_limit: usize,
    /// The next jump is at most 2^this generations.
    exponent: u32,
    /// The work since the last jump was reported. That of a cancelled jump counts towards the next.
    work: Work,
}

/// What came of a call to [`HashLife::jump`].
pub struct Jump {
    /// `None` if the budget ran out first.
    pub generations: Option<BigUint>,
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
        let early_bytes = limit / MEMORY_TO_EARLY;
        let memo_bytes = memo::bytes_within(&kernel, limit);
        tree.store.limit = limit - early_bytes - memo_bytes;
        let base = BaseCase::new(kernel, memo_bytes);
        let early_limit = early_bytes / EARLY_ENTRY_BYTES;
        Self { tree, base, early: HashMap::default(), early_limit, exponent: FIRST_EXPONENT, work: 0 }
    }

    /// Takes other cells, and keeps what is known of futures.
    pub fn load(&mut self, cells: Builder) -> Result<()> {
        let (root, level) = cells.finish_in(&mut self.tree.store)?;
        self.tree.root = root;
        self.tree.level = level;
        self.exponent = FIRST_EXPONENT;
        self.work = 0;
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.tree.store.bytes() + self.base.memo.bytes() + self.early.len() * EARLY_ENTRY_BYTES
    }

    /// Advances by a power of two that is at most `generations`, unless that takes more than `budget`.
    pub fn jump(&mut self, generations: &BigUint, odd: bool, budget: Budget, control: &mut Control) -> Result<Jump> {
        let exponent = self.next_exponent(generations, odd, budget.generations);
        let step = Step { exponent: exponent as u16, odd: odd && self.base.kernel.transition.alternates() };
        let is_finished = self.step(step, budget.work_for(2f64.powi(exponent as i32)), control)?;
        if is_finished {
            self.exponent = self.exponent.max(exponent + 1);
        }
        let generations = is_finished.then(|| BigUint::from(1u8) << exponent);
        Ok(Jump { generations, work: std::mem::take(&mut self.work) })
    }

    /// The low bits of the count go first, so jumps grow.
    fn next_exponent(&self, generations: &BigUint, odd: bool, longest: Option<u64>) -> u32 {
        let lowest_bit = if !self.base.kernel.transition.alternates() {
            generations.trailing_zeros().expect("there are generations to advance")
        } else if odd || generations.is_one() {
            // Every longer jump must start from an even generation. So a single one is taken only to
            // get there, or at the very end.
            0
        } else {
            (generations >> 1u8).trailing_zeros().expect("there are at least two generations") + 1
        };
        let exponent = self.exponent.min(lowest_bit as u32);
        longest.map_or(exponent, |longest| exponent.min(longest.ilog2()))
    }

    /// Takes a step and returns true, or gives up once `self.work` reaches `give_up`.
    fn step(&mut self, step: Step, give_up: Work, control: &mut Control) -> Result<bool> {
        let exponent = u32::from(step.exponent);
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
                    self.tree.root = root;
                    self.tree.level -= 1;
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
            // With less than an eighth free, it would be full again before the step had come far.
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
        self.tree.root = survivors.renamed(self.tree.root).expect("the root was kept");
        let rename = |((id, step), result)| Some(((survivors.renamed(id)?, step), survivors.renamed(result)?));
        self.early = self.early.drain().filter_map(rename).collect();
        self.tree.store.grow(poll)
    }
}
