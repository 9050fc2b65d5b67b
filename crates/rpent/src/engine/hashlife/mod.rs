//! HashLife: the future of a square is worked out once, however often the square appears.

mod attempt;
mod base;
mod context;
mod coordinator;
mod question;
mod scheduler;
mod search;
mod stages;
mod streams;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;
use num_traits::One;

use super::{Budget, Work};
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::kernel::AnyKernel;
use crate::quadtree::{Builder, Id, Tree};
use crate::workers::Workers;
use attempt::Attempt;
use base::{BaseCase, BaseLimits, Scale};
use coordinator::Stop;
use question::{Question, Step};
use scheduler::Scheduler;
use search::Plan;
use streams::{Mode, Reviewer};

/// The first jump is at most what a node of this level determines, so that a trial which fails costs little. Each
/// later one may be twice as long.
const FIRST_LEVEL: u32 = 8;
/// But a jump remakes every node that is too large for it, which in a long thin pattern is most of the work. So
/// the first is long enough to remake only a few, or a small share of the leaves.
const FEW_NODES: usize = 64;
const LEAVES_PER_NODE_REMADE: usize = 64;

/// A tree, and what is known of its nodes' futures.
///
/// A node of level k determines its central square for 2^(k-2) generations, or fewer where cells are larger or
/// see further. That *future* is kept in the node, and serves every step of that size or more. Shorter steps
/// go in notes, so a change of step size forgets nothing.
///
/// When the store fills, every thread's recursion unwinds, and names what it was working on. The store
/// then grows or is collected, and the step starts again: it finds its way back through the memo.
/// Until a step is complete the root does not change, so stopping loses only that step.
pub struct HashLife {
    pub tree: Tree,
    kernel: AnyKernel,
    scale: Scale,
    /// One for each thread that has had work.
    bases: Vec<BaseCase>,
    base_limits: BaseLimits,
    scheduler: Scheduler,
    streams: Reviewer,
    /// The next jump is at most 2^this generations. `None` before the first.
    exponent: Option<u32>,
    /// The work since the last jump was reported. That of a cancelled jump counts towards the next.
    work: Work,
    #[cfg(test)]
    counts: tests::Counts,
}

/// What came of a call to [`HashLife::jump`].
pub struct Jump {
    /// `None` if the budget ran out first.
    pub generations: Option<BigUint>,
    pub work: Work,
}

impl HashLife {
    /// The tree must hold states if the kernel steps them.
    pub fn new(mut tree: Tree, kernel: AnyKernel, limit: usize) -> Result<Self> {
        if !Self::can_step(&kernel) {
            return Err(Error::unsupported("the hashlife engine cannot run a rule with so many different weights"));
        }
        let base_limits = BaseLimits::within(&kernel, limit);
        tree.store.limit = limit.checked_sub(base_limits.bytes).ok_or_else(Error::out_of_memory)?;
        Ok(Self {
            tree,
            scale: Scale::of(&kernel),
            // The first has half of the memory for memos, and the others share the rest.
            bases: vec![BaseCase::new(&kernel, base_limits.bytes / 2)?],
            base_limits,
            scheduler: Scheduler::default(),
            // Streams are of two-state ships.
            streams: if kernel.has_states() { Reviewer::fixed(Mode::Off) } else { Reviewer::new() },
            kernel,
            exponent: None,
            work: 0,
            #[cfg(test)]
            counts: tests::Counts::default(),
        })
    }

    pub fn can_step(kernel: &AnyKernel) -> bool {
        BaseCase::is_quick(kernel)
    }

    /// Takes other cells, and keeps what is known of futures.
    pub fn load(&mut self, cells: Builder) -> Result<()> {
        let (root, level) = cells.finish_in(&mut self.tree.store)?;
        self.tree.root = root;
        self.tree.level = level;
        self.scheduler = Scheduler::default();
        self.exponent = None;
        self.work = 0;
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.tree.store.bytes() + self.bases.iter().map(BaseCase::bytes).sum::<usize>()
    }

    /// Advances by a power of two that is at most `generations`, unless that takes more than `budget`.
    pub fn jump(
        &mut self,
        generations: &BigUint,
        odd: bool,
        budget: Budget,
        workers: &mut Workers,
        control: &mut Control,
    ) -> Result<Jump> {
        let longest = *self.exponent.get_or_insert_with(|| first_exponent(&self.tree, self.scale));
        let allowed = budget.generations.map_or(longest, |most| longest.min(most.ilog2()));
        let exponent = allowed.min(self.lowest_bit(generations, odd));
        let step = Step { exponent, odd: odd && self.kernel.alternates() };
        let is_finished = self.step(step, budget.work_for(2f64.powi(exponent as i32)), workers, control)?;
        if is_finished {
            self.exponent = Some(longest.max(exponent + 1));
        }
        let generations = is_finished.then(|| BigUint::from(1u8) << exponent);
        Ok(Jump { generations, work: std::mem::take(&mut self.work) })
    }

    /// The low bits of the count go first, so jumps grow.
    fn lowest_bit(&self, generations: &BigUint, odd: bool) -> u32 {
        let lowest_bit = if !self.kernel.alternates() {
            generations.trailing_zeros().expect("there are generations to advance")
        } else if odd || generations.is_one() {
            // Every longer jump must start from an even generation. So a single one is taken only to
            // get there, or at the very end.
            0
        } else {
            (generations >> 1u8).trailing_zeros().expect("there are at least two generations") + 1
        };
        lowest_bit as u32
    }

    /// Takes a step and returns true, or gives up once `self.work` reaches `most_work`.
    fn step(&mut self, step: Step, most_work: Work, workers: &mut Workers, control: &mut Control) -> Result<bool> {
        let least_level = self.scale.base_level.max(step.exponent + self.scale.lag);
        // Light must not leave the central half, so the cells must start in the central quarter.
        self.edit(|tree| {
            tree.trim()?;
            while tree.level < least_level || !tree.has_empty_border() {
                tree.expand()?;
            }
            tree.expand()
        })?;
        loop {
            let attempt = self.attempt(step, most_work, workers, control)?;
            match attempt.centre {
                Ok(root) => {
                    self.tree.root = root;
                    self.tree.level -= 1;
                    return Ok(true);
                }
                Err(Stop::Full) => self.make_room(attempt.keep, workers.threads(), control)?,
                Err(Stop::OverBudget) if self.work < most_work => {}
                Err(Stop::OverBudget) => return Ok(false),
                Err(Stop::Control(error)) => return Err(error),
            }
        }
    }

    /// Works on a step until it is done, or until the threads or the use of streams should change.
    fn attempt(
        &mut self,
        step: Step,
        most_work: Work,
        workers: &mut Workers,
        control: &mut Control,
    ) -> Result<Attempt> {
        let threads = workers.threads().min(self.base_limits.most_threads);
        let schedule = self.scheduler.schedule(threads, self.tree.store.limit, self.work);
        while self.bases.len() < schedule.threads {
            self.bases.push(BaseCase::new(&self.kernel, self.base_limits.bytes / 2 / (schedule.threads - 1))?);
        }
        let plan = Plan { step, scale: self.scale, schedule, streams: self.streams.mode };
        let budget = most_work.saturating_sub(self.work).min(schedule.work).min(self.streams.work_until_review());
        let attempt = attempt::run(&self.tree, &mut self.bases[..schedule.threads], plan, budget, workers, control);
        self.work += attempt.work;
        #[cfg(test)]
        {
            self.counts.nodes += attempt.breadth.nodes;
            self.counts.moves += attempt.tally.moves;
        }
        self.scheduler.learn(schedule, attempt.breadth);
        self.review_streams(|streams| streams.count(attempt.work, attempt.tally, attempt.centre.is_ok()));
        Ok(attempt)
    }

    fn review_streams(&mut self, review: impl FnOnce(&mut Reviewer)) {
        let were_on = self.streams.mode == Mode::On;
        review(&mut self.streams);
        if were_on && self.streams.mode != Mode::On {
            // Only a search with streams can read a future that is two layers.
            self.tree.store.forget_futures(|store, task, future| {
                let is_layered = !future.is_leaf() && store.note(future).is_some();
                is_layered && !store.note(task).is_some_and(Question::is_of_layers)
            });
        }
    }

    /// Changes the tree outside a step, collecting garbage if that is what it takes.
    pub fn edit(&mut self, mut change: impl FnMut(&mut Tree) -> Result<()>) -> Result<()> {
        match change(&mut self.tree) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                self.make_room(Vec::new(), 1, &mut Control::new())?;
                change(&mut self.tree)
            }
            done => done,
        }
    }

    fn make_room(&mut self, keep: Vec<Id>, threads: usize, control: &mut Control) -> Result<()> {
        match self.grow_or_collect(keep, control) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory && self.economise(threads) => {
                self.grow_or_collect(Vec::new(), control)
            }
            made => made,
        }
    }

    /// Streams and threads take room that plain HashLife does not need. Gives up one, or returns false if both are gone.
    fn economise(&mut self, threads: usize) -> bool {
        let had_surveys = self.tree.store.forget_surveys();
        if had_surveys || self.streams.mode == Mode::On {
            self.review_streams(Reviewer::drop_streams);
            return true;
        }
        let had_threads = threads > 1 && !self.scheduler.is_cramped;
        self.scheduler.is_cramped |= had_threads;
        had_threads
    }

    fn grow_or_collect(&mut self, mut keep: Vec<Id>, control: &mut Control) -> Result<()> {
        let poll = &mut || control.poll();
        match self.tree.store.grow(poll) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {}
            grown => return grown,
        }
        #[cfg(test)]
        {
            self.counts.collections += 1;
        }
        keep.push(self.tree.root);
        let survivors = self.tree.store.collect(&keep, poll)?;
        self.bases.iter_mut().for_each(BaseCase::forget_leaves);
        self.tree.root = survivors.renamed(self.tree.root).expect("the root was kept");
        self.tree.store.grow(poll)
    }
}

fn first_exponent(tree: &Tree, scale: Scale) -> u32 {
    let level = tree.level_under(FEW_NODES.max(tree.store.leaves() / LEAVES_PER_NODE_REMADE));
    level.max(FIRST_LEVEL).saturating_sub(scale.lag)
}
