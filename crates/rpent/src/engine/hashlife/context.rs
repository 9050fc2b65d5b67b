//! One thread's means for an attempt at a step: its stack of nodes, its way into the store, and its count of work.

use std::ops::Range;

use super::base::BaseCase;
use super::coordinator::{Coordinator, Stop};
use super::scheduler::Breadth;
use super::streams::{Draft, Tally};
use crate::control::Control;
use crate::engine::Work;
use crate::quadtree::{Full, Id, Store, Writer};

const POLL_EVERY: Work = 100_000;
/// The control is polled less often, since it may read a clock or call the user. This is the work of all
/// threads, because on a busy machine the calling thread may do little of it.
const POLL_CONTROL_EVERY: Work = 8 * POLL_EVERY;

/// The recursion must unwind. The coordinator knows why.
pub struct Halt;

impl From<Full> for Halt {
    fn from(_: Full) -> Self {
        Self
    }
}

/// Where some nodes are on the stack.
pub type Places = Range<usize>;

pub struct Context<'a, 'c> {
    pub store: &'a Store,
    pub writer: Writer<'a>,
    pub base: &'a mut BaseCase,
    /// All that the open calls have made or asked for. A halt leaves it as it is, and if a collection keeps
    /// these nodes and their futures, a retry loses nothing.
    pub stack: Vec<Id>,
    /// The batches that it has claimed and not yet solved.
    pub claimed: Vec<Places>,
    pub draft: Draft,
    pub tally: Tally,
    pub breadth: Breadth,
    pub coordinator: &'a Coordinator,
    pub thread: usize,
    /// Only the calling thread has it.
    control: Option<&'a mut Control<'c>>,
    /// Its work so far, what of that the coordinator has been told, and what it will be at the next poll.
    pub work: Work,
    reported: Work,
    next_poll: Work,
    /// All threads' work when the control is next due.
    next_control_poll: Work,
}

impl<'a, 'c> Context<'a, 'c> {
    pub fn new(
        store: &'a Store,
        base: &'a mut BaseCase,
        coordinator: &'a Coordinator,
        thread: usize,
        control: Option<&'a mut Control<'c>>,
    ) -> Self {
        let writer = if coordinator.threads() == 1 { Writer::alone(store) } else { Writer::shared(store) };
        let next_poll = POLL_EVERY.min(coordinator.report(0));
        Self {
            store,
            writer,
            base,
            stack: Vec::new(),
            claimed: Vec::new(),
            draft: Draft::default(),
            tally: Tally::default(),
            breadth: Breadth::default(),
            coordinator,
            thread,
            control,
            work: 0,
            reported: 0,
            next_poll,
            next_control_poll: POLL_CONTROL_EVERY,
        }
    }

    /// Pushes this many empty squares.
    #[inline(always)]
    pub fn push_empty(&mut self, count: usize) -> Places {
        let top = self.stack.len();
        self.stack.resize(top + count, Id::EMPTY);
        top..top + count
    }

    /// Pushes a square so that a collection keeps it.
    #[inline]
    pub fn hold(&mut self, id: Id) -> Id {
        self.stack.push(id);
        id
    }

    #[inline(always)]
    pub fn spend(&mut self, work: Work) -> Result<(), Halt> {
        self.work += work;
        if self.work < self.next_poll { Ok(()) } else { self.poll() }
    }

    /// The same, for work that only streams need.
    #[inline(always)]
    pub fn spend_on_streams(&mut self, work: Work) -> Result<(), Halt> {
        self.tally.overhead += work;
        self.spend(work)
    }

    #[cold]
    pub fn poll(&mut self) -> Result<(), Halt> {
        let budget = self.coordinator.report(self.work - self.reported);
        self.reported = self.work;
        self.next_poll = self.work + POLL_EVERY.min(budget);
        // The budget comes first, so that a run which is stopped at every poll still learns of it.
        if budget == 0 {
            self.coordinator.stop(Stop::OverBudget);
        } else if let Some(control) = &mut self.control
            && self.coordinator.work() >= self.next_control_poll
        {
            self.next_control_poll = self.coordinator.work() + POLL_CONTROL_EVERY;
            if let Err(error) = control.poll() {
                self.coordinator.stop(Stop::Control(error));
            }
        }
        if self.coordinator.is_over() { Err(Halt) } else { Ok(()) }
    }

    /// Ends the attempt for every thread, and gives what a collection should keep.
    pub fn close(self) -> Vec<Id> {
        let nodes = self.stack.iter().filter(|id| !id.is_leaf());
        let futures = nodes.map(|&id| self.store.future(id)).filter(|future| future.is_stored());
        futures.chain(self.stack.iter().copied()).collect()
    }
}

/// This runs if the user's callback panics too, so no thread is left waiting and no node is left claimed.
impl Drop for Context<'_, '_> {
    fn drop(&mut self) {
        self.coordinator.end();
        self.coordinator.report(self.work - self.reported);
        let futures = self.claimed.drain(..).flatten().map(|place| &self.store.node(self.stack[place]).future);
        futures.filter(|future| future.get() == Id::CLAIMED).for_each(|future| future.set(Id::UNKNOWN));
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::kernel::AnyKernel;
    use crate::rule::Rule;

    #[test]
    fn the_work_of_other_threads_makes_the_control_due() {
        let store = Store::new(1 << 20);
        let mut base = BaseCase::new(&AnyKernel::new(Rule::default().dynamics(false), (0, 0), u32::MAX), 0).unwrap();
        let coordinator = Coordinator::new(2, Work::MAX);
        let mut control = Control::new().timeout(Duration::ZERO);
        let mut context = Context::new(&store, &mut base, &coordinator, 0, Some(&mut control));
        assert!(context.poll().is_ok());
        coordinator.report(POLL_CONTROL_EVERY);
        assert!(context.poll().is_err());
        assert!(matches!(coordinator.reason(), Stop::Control(_)));
    }
}
