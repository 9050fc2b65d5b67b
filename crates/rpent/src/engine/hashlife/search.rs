//! HashLife's recursion, taken a batch of nodes at a time, on any number of threads.
//!
//! ```text
//!     successors(squares):
//!         claim those whose futures are unknown, a batch at a time, and solve each batch
//!         wait for those that other threads claimed, and help them meanwhile
//!
//!     solve(batch):
//!         nine overlapping squares of each, taken halfway by `successors`
//!         four made of their centres, taken to the end by `successors`
//!         join those, and keep the result as the node's future
//! ```
//!
//! 1. Much of HashLife's time is cache misses, and in the usual depth-first recursion each waits for the one before.
//!    Nodes of one level do not depend on each other, so here a batch goes through each stage together.
//! 2. A claim makes sure that a node is solved once, however often it appears and however many threads want it.
//! 3. A thread that waits for a node helps only with lower ones, so no threads can wait for each other in a ring.
//! 4. With streams on, a square may be two layers, and one that holds only streams is moved and not solved.

use std::time::Duration;

use super::base::{BaseCase, Scale};
use super::context::{Context, Halt, Places};
use super::question::{Question, Step};
use super::scheduler::Schedule;
use super::stages::{self, JOINS_PER_NODE};
use super::streams::{self, Mode, Sampler};
use crate::engine::Work;
use crate::quadtree::{Id, Joins, LEAF_LEVEL, Wanted};

/// The work of a node, and of one at the base without its windows.
const NODE_WORK: Work = 200;
const BASE_WORK: Work = 100;
/// A thread that waits spins at first. After so many turns it gives up its core at each, and later it sleeps.
const FIRST_YIELD: u32 = 256;
const FIRST_NAP: u32 = 2048;
const NAP: Duration = Duration::from_micros(200);

/// What every thread is to do.
#[derive(Clone, Copy)]
pub struct Plan {
    pub step: Step,
    pub scale: Scale,
    pub schedule: Schedule,
    pub streams: Mode,
}

/// Squares of one level. Each is one node, or the union of two layers.
struct Squares {
    first: Places,
    /// `None` if all would be empty.
    second: Option<Places>,
}

impl Squares {
    fn plain(first: Places) -> Self {
        Self { first, second: None }
    }
}

/// One thread's part in an attempt at a step.
pub struct Search<'a, 'c> {
    pub context: Context<'a, 'c>,
    plan: Plan,
    is_alone: bool,
    room: Vec<Wanted>,
    sampler: Option<Sampler>,
}

impl<'a, 'c> Search<'a, 'c> {
    pub fn new(context: Context<'a, 'c>, plan: Plan) -> Self {
        let is_alone = context.coordinator.threads() == 1;
        let sampler = if let Mode::Sampling(interval) = plan.streams { Some(Sampler::new(interval)) } else { None };
        Self { context, plan, is_alone, room: vec![Wanted::NOTHING; JOINS_PER_NODE * plan.schedule.batch], sampler }
    }

    /// The centre of `root` after the step.
    pub fn lead(&mut self, root: Id, level: u32) -> Result<Id, Halt> {
        self.context.stack.push(root);
        let centre = self.successors(Squares::plain(0..1), level)?;
        let centre = self.united(centre, level - 1)?;
        Ok(self.context.stack[centre.start])
    }

    /// Takes work from the others until the attempt is over.
    pub fn help(&mut self) {
        _ = self.help_until(u32::MAX, |_| false);
    }

    /// Whether the step is at least as long as a node of this level determines.
    #[inline(always)]
    fn runs_in_full(&self, level: u32) -> bool {
        level <= self.plan.step.exponent + self.plan.scale.lag
    }

    #[inline(always)]
    fn has_layers(&self, level: u32) -> bool {
        self.plan.streams == Mode::On && level >= streams::LEAST_LEVEL
    }

    /// Each square's centre after the step, or after as long as it determines if that is less.
    fn successors(&mut self, squares: Squares, level: u32) -> Result<Squares, Halt> {
        let tasks = match squares.second {
            None if self.runs_in_full(level) => squares.first,
            _ => self.tasks(squares, level)?,
        };
        let unknown = self.unknown(tasks.clone());
        if !unknown.is_empty() {
            self.solve_unclaimed(unknown.clone(), level)?;
            if !self.is_alone {
                self.wait_for(unknown.clone(), level)?;
            }
            self.context.stack.truncate(unknown.start);
        }
        let futures = self.futures(tasks);
        Ok(if self.has_layers(level) { self.layers(futures) } else { Squares::plain(futures) })
    }

    /// The nodes or notes whose futures are these squares' successors.
    #[inline(never)]
    fn tasks(&mut self, squares: Squares, level: u32) -> Result<Places, Halt> {
        let squares = if self.has_layers(level) { squares } else { Squares::plain(self.united(squares, level)?) };
        let question = if self.runs_in_full(level) { Question::Future } else { Question::Early(self.plan.step) };
        self.notes(squares, question)
    }

    /// A note for each square. A square of one layer needs none to be asked its future, and nor does the empty one.
    fn notes(&mut self, squares: Squares, question: Question) -> Result<Places, Halt> {
        let notes = self.context.push_empty(squares.first.len());
        let (below, list) = self.context.stack.split_at_mut(notes.start);
        let mut joins = Joins::new(self.context.store, &mut self.room);
        for (place, &first) in below[squares.first].iter().enumerate() {
            let second = squares.second.as_ref().map_or(Id::EMPTY, |second| below[second.start + place]);
            if second == Id::EMPTY && (first == Id::EMPTY || matches!(question, Question::Future)) {
                list[place] = first;
            } else {
                joins.ask(question.about([first, second]), place);
            }
        }
        joins.answer(&mut self.context.writer, list)?;
        Ok(notes)
    }

    /// The squares that these nodes or notes stand for.
    #[inline(never)]
    fn layers(&mut self, ids: Places) -> Squares {
        let store = self.context.store;
        let first = self.context.push_empty(ids.len());
        let second = self.context.push_empty(ids.len());
        let stack = &mut self.context.stack;
        for (i, place) in ids.enumerate() {
            let id = stack[place];
            [stack[first.start + i], stack[second.start + i]] =
                store.note(id).map_or([id, Id::EMPTY], |note| note.squares);
        }
        let is_used = stack[second.clone()].iter().any(|&id| id != Id::EMPTY);
        Squares { first, second: is_used.then_some(second) }
    }

    /// Each square as one node.
    fn united(&mut self, squares: Squares, level: u32) -> Result<Places, Halt> {
        let Some(second) = squares.second else { return Ok(squares.first) };
        let unions = self.context.push_empty(second.len());
        for ((first, second), union) in squares.first.zip(second).zip(unions.clone()) {
            let layers = [self.context.stack[first], self.context.stack[second]];
            self.context.stack[union] = streams::union(&mut self.context, layers, level)?;
        }
        Ok(unions)
    }

    /// Pushes the tasks whose futures are not yet known.
    #[inline(always)]
    fn unknown(&mut self, tasks: Places) -> Places {
        let top = self.context.push_empty(tasks.len()).start;
        let (below, list) = self.context.stack.split_at_mut(top);
        let mut count = 0;
        for &id in &below[tasks] {
            list[count] = id;
            count += usize::from(!self.context.store.future(id).is_stored());
        }
        self.context.stack.truncate(top + count);
        top..top + count
    }

    #[inline(always)]
    fn futures(&mut self, tasks: Places) -> Places {
        let futures = self.context.push_empty(tasks.len());
        let (below, list) = self.context.stack.split_at_mut(futures.start);
        for (future, &id) in list.iter_mut().zip(&below[tasks]) {
            *future = self.context.store.future(id);
            debug_assert!(future.is_stored(), "a task that is solved has a future");
        }
        futures
    }

    /// Solves those of these tasks that no thread has claimed.
    fn solve_unclaimed(&mut self, mut tasks: Places, level: u32) -> Result<(), Halt> {
        while !tasks.is_empty() {
            let batch =
                if self.is_alone { self.claim_alone(&mut tasks) } else { self.claim_and_share(&mut tasks, level) };
            if !batch.is_empty() {
                self.context.claimed.push(batch.clone());
                self.solve(batch.clone(), level)?;
                self.context.claimed.pop();
            }
            self.context.stack.truncate(batch.start);
        }
        Ok(())
    }

    /// Pushes a batch from the front of `tasks`.
    #[inline(always)]
    fn claim_alone(&mut self, tasks: &mut Places) -> Places {
        let top = self.context.push_empty(tasks.len().min(self.plan.schedule.batch)).start;
        let (below, batch) = self.context.stack.split_at_mut(top);
        let mut count = 0;
        while count < batch.len()
            && let Some(task) = tasks.next()
        {
            batch[count] = below[task];
            count += usize::from(self.context.store.node(below[task]).future.claim_alone());
        }
        self.context.stack.truncate(top + count);
        top..top + count
    }

    /// The same among threads. If one is idle, the batch is from the front half, and it is told of the rest.
    #[inline(never)]
    fn claim_and_share(&mut self, tasks: &mut Places, level: u32) -> Places {
        let context = &mut self.context;
        let is_worth_sharing = tasks.len() >= self.plan.schedule.least_shared;
        let helper = if is_worth_sharing { context.coordinator.engage(level) } else { None };
        let end = if helper.is_some() { tasks.start + tasks.len() / 2 } else { tasks.end };
        let top = context.stack.len();
        while tasks.start < end && context.stack.len() - top < self.plan.schedule.batch {
            let id = context.stack[tasks.start];
            tasks.start += 1;
            if context.store.node(id).future.claim() {
                context.stack.push(id);
            }
        }
        if let Some(helper) = helper {
            context.coordinator.post(helper, level, &context.stack[end..tasks.end]);
        }
        top..context.stack.len()
    }

    #[inline(never)]
    fn wait_for(&mut self, mut tasks: Places, level: u32) -> Result<(), Halt> {
        let mut are_solved = |context: &Context| {
            while !tasks.is_empty() && context.store.future(context.stack[tasks.start]).is_stored() {
                tasks.start += 1;
            }
            tasks.is_empty()
        };
        if are_solved(&self.context) { Ok(()) } else { self.help_until(level, are_solved) }
    }

    /// Solves what other threads post below a level.
    fn help_until(&mut self, below: u32, mut is_done: impl FnMut(&Context) -> bool) -> Result<(), Halt> {
        let Context { coordinator, thread, .. } = self.context;
        let top = self.context.stack.len();
        let mut waits = 0u32;
        while !is_done(&self.context) {
            if let Some(level) = coordinator.collect(thread, &mut self.context.stack) {
                // Mail may have been meant for an earlier wait.
                if level < below {
                    self.solve_unclaimed(top..self.context.stack.len(), level)?;
                }
                self.context.stack.truncate(top);
                waits = 0;
                continue;
            }
            match waits {
                0 => coordinator.ask_for_work(thread, below),
                1..FIRST_YIELD => std::hint::spin_loop(),
                FIRST_YIELD..FIRST_NAP => std::thread::yield_now(),
                FIRST_NAP.. => std::thread::sleep(NAP),
            }
            if coordinator.is_over() || waits >= FIRST_YIELD {
                self.context.poll()?;
            }
            waits = waits.saturating_add(1);
        }
        coordinator.withdraw(thread);
        Ok(())
    }

    /// Works out and remembers the futures of a batch of claimed tasks.
    fn solve(&mut self, mut batch: Places, level: u32) -> Result<(), Halt> {
        let runs_in_full = self.runs_in_full(level);
        if runs_in_full && self.has_layers(level) {
            batch = self.move_streams(batch, level)?;
            if batch.is_empty() {
                return Ok(());
            }
        }
        let has_notes = !runs_in_full || self.has_layers(level);
        let squares = if has_notes { self.layers(batch.clone()) } else { Squares::plain(batch.clone()) };
        let centres = match self.context.base {
            _ if level > self.plan.scale.base_level => self.recurse(squares, level)?,
            BaseCase::Wide(_) => return self.wide_base_cases(batch, squares.first),
            BaseCase::Bits(_) | BaseCase::Local(_) => self.base_cases(squares.first)?,
        };
        for (&task, &centre) in self.context.stack[batch].iter().zip(&self.context.stack[centres]) {
            self.context.store.node(task).future.set(centre);
        }
        Ok(())
    }

    /// Counts the work of these nodes, without that of the smaller ones that they need.
    #[inline(always)]
    fn spend_on(&mut self, nodes: Places, level: u32, work: Work) -> Result<(), Halt> {
        self.context.breadth.nodes += nodes.len() as u64;
        self.context.breadth.batches += 1;
        self.context.spend(work)?;
        self.sampler.as_mut().map_or(Ok(()), |sampler| sampler.see(&mut self.context, nodes, level))
    }

    #[inline(always)]
    fn recurse(&mut self, squares: Squares, level: u32) -> Result<Places, Halt> {
        let nodes = squares.first.len() + squares.second.as_ref().map_or(0, Places::len);
        self.spend_on(squares.first.clone(), level, NODE_WORK * nodes as Work)?;
        let halfway = if self.runs_in_full(level) {
            let nine = self.stage(squares, stages::nine_squares)?;
            self.successors(nine, level - 1)?
        } else {
            self.stage(squares, |context, room, nodes| {
                stages::nine_centres(context, room, nodes, level - 2 == LEAF_LEVEL)
            })?
        };
        let four = self.stage(halfway, stages::four_squares)?;
        let quarters = self.successors(four, level - 1)?;
        let centres = self.stage(quarters, stages::one_square)?;
        if centres.second.is_some() { self.notes(centres, Question::Future) } else { Ok(centres.first) }
    }

    /// Takes each layer through a stage.
    #[inline(always)]
    fn stage(
        &mut self,
        squares: Squares,
        stage: impl Fn(&mut Context, &mut [Wanted], Places) -> Result<Places, Halt>,
    ) -> Result<Squares, Halt> {
        let first = stage(&mut self.context, &mut self.room, squares.first)?;
        let second = squares.second.map(|second| stage(&mut self.context, &mut self.room, second)).transpose()?;
        Ok(Squares { first, second })
    }

    /// Finds the futures of the tasks that hold only streams, and pushes the others.
    #[inline(never)]
    fn move_streams(&mut self, batch: Places, level: u32) -> Result<Places, Halt> {
        let context = &mut self.context;
        let top = context.stack.len();
        for place in batch {
            let task = context.stack[place];
            let layers = context.store.note(task).map_or([task, Id::EMPTY], |note| note.squares);
            match streams::future(context, layers, level)? {
                Some(future) => context.store.node(task).future.set(future),
                None => context.stack.push(task),
            }
        }
        Ok(top..context.stack.len())
    }

    fn generations_at_base(&self) -> usize {
        let Scale { base_level, lag } = self.plan.scale;
        1 << self.plan.step.exponent.min(base_level - lag)
    }

    /// For nodes whose centres are leaves. Not inlined, so that its vectors take no room in the frames of the
    /// recursion.
    #[inline(never)]
    fn base_cases(&mut self, nodes: Places) -> Result<Places, Halt> {
        let generations = self.generations_at_base();
        let context = &mut self.context;
        let ids = &context.stack[nodes.clone()];
        let work = match context.base {
            BaseCase::Bits(base) => base.solve(context.store, ids, generations, self.plan.step.odd),
            BaseCase::Local(base) => base.solve(context.store, ids, generations),
            BaseCase::Wide(_) => unreachable!("its centres are nodes"),
        };
        self.spend_on(nodes.clone(), self.plan.scale.base_level, work + BASE_WORK * nodes.len() as Work)?;
        let context = &mut self.context;
        let top = context.stack.len();
        context.writer.add_leaves(context.base.centres(), &mut context.stack)?;
        Ok(top..context.stack.len())
    }

    /// Each of these may take long, so its future is kept before the work is counted.
    #[inline(never)]
    fn wide_base_cases(&mut self, tasks: Places, nodes: Places) -> Result<(), Halt> {
        let generations = self.generations_at_base();
        self.spend_on(nodes.clone(), self.plan.scale.base_level, 0)?;
        for (task, node) in tasks.zip(nodes) {
            let Context { store, base, stack, writer, .. } = &mut self.context;
            let BaseCase::Wide(base) = base else { unreachable!("the caller has looked") };
            let (centre, work) = base.solve(store, writer, stack[node], generations, self.plan.step.odd)?;
            store.node(stack[task]).future.set(centre);
            self.context.spend(work)?;
        }
        Ok(())
    }
}
