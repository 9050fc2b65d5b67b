//! HashLife's recursion, taken a batch of nodes at a time.
//!
//! Nearly all of HashLife's time is cache misses, and in the usual depth-first recursion each waits
//! for the one before. Nodes of one level do not depend on each other, so here a batch goes through
//! each stage together, and its misses overlap.

use std::ops::Range;

use super::{HashLife, Step};
use crate::control::Control;
use crate::engine::Work;
use crate::error::Error;
use crate::quadtree::{Full, Id, LEAF_LEVEL, Quad};

/// The level whose nodes the kernel steps directly: 64×64 cells, for up to 16 generations.
const BASE_LEVEL: u32 = LEAF_LEVEL + 1;
/// The work of a node, and of one at the base without its windows.
const NODE_WORK: Work = 200;
const BASE_WORK: Work = 100;
const POLL_EVERY: Work = 1_000_000;
/// Enough for a core to have as many cache misses in flight as it can.
const LARGEST_BATCH: usize = 48;
/// A collection must keep what the open batches have made, so they are smaller in little memory.
const MEMORY_PER_NODE_OF_BATCH: usize = 1 << 18;

/// Why a step was not finished.
pub enum Stop {
    /// There is no room. If these nodes are kept, a retry will lose nothing.
    Full(Vec<Id>),
    OverBudget,
    Control(Error),
}

/// The recursion must unwind: there is no room, unless `stop` gives another reason.
struct Halt;

impl From<Full> for Halt {
    fn from(_: Full) -> Self {
        Self
    }
}

/// One attempt at a step.
pub struct Search<'a, 'c> {
    life: &'a mut HashLife,
    step: Step,
    batch: usize,
    /// The nodes of every open batch, at each of its stages so far.
    stack: Vec<Id>,
    quads: Vec<Quad>,
    next_poll: Work,
    give_up: Work,
    control: &'a mut Control<'c>,
    stop: Option<Stop>,
}

/// The 2×2 square at column `x` and row `y` of a grid of nodes that is `side` wide.
#[inline(always)]
fn quad_at(grid: &[Id], side: usize, x: usize, y: usize) -> Quad {
    let at = y * side + x;
    [grid[at], grid[at + 1], grid[at + side], grid[at + side + 1]]
}

impl<'a, 'c> Search<'a, 'c> {
    /// The centre of the root after `step`.
    pub(super) fn run(
        life: &'a mut HashLife,
        step: Step,
        give_up: Work,
        control: &'a mut Control<'c>,
    ) -> Result<Id, Stop> {
        let stack = vec![life.tree.root];
        let level = life.tree.level;
        let batch = (life.tree.store.limit / MEMORY_PER_NODE_OF_BATCH).clamp(1, LARGEST_BATCH);
        let next_poll = give_up.min(life.work + POLL_EVERY);
        let mut search = Self { life, step, batch, stack, quads: Vec::new(), next_poll, give_up, control, stop: None };
        match search.successors(0..1, level) {
            Ok(found) => Ok(search.stack[found.start]),
            Err(Halt) => Err(search.stop.unwrap_or(Stop::Full(search.stack))),
        }
    }

    /// Whether the step is at least as long as a node of this level determines.
    #[inline(always)]
    fn runs_in_full(&self, level: u32) -> bool {
        level <= u32::from(self.step.exponent) + 2
    }

    #[inline(always)]
    fn known(&self, id: Id, level: u32) -> Option<Id> {
        match self.runs_in_full(level) || id == Id::EMPTY {
            true => Some(self.life.tree.store.future(id)).filter(|&future| future != Id::UNKNOWN),
            false => self.life.early.get(&(id, self.step)).copied(),
        }
    }

    #[inline(always)]
    fn remember(&mut self, id: Id, level: u32, successor: Id) -> Result<(), Halt> {
        if self.runs_in_full(level) {
            self.life.tree.store.set_future(id, successor);
        } else if self.life.early.len() < self.life.early_limit && self.life.early.try_reserve(1).is_ok() {
            self.life.early.insert((id, self.step), successor);
        } else {
            self.life.early_limit = self.life.early.len();
            return Err(Halt);
        }
        Ok(())
    }

    /// Pushes, for each of these nodes on the stack, its centre after the step, or after as long as
    /// the node determines if that is less. Returns where they are.
    fn successors(&mut self, nodes: Range<usize>, level: u32) -> Result<Range<usize>, Halt> {
        let top = self.stack.len();
        for i in nodes.clone() {
            if self.known(self.stack[i], level).is_none() {
                self.stack.push(self.stack[i]);
            }
        }
        // Each is solved once, however often it appears.
        self.stack[top..].sort_unstable();
        let mut end = top;
        for i in top..self.stack.len() {
            self.stack[end] = self.stack[i];
            end += usize::from(end == top || self.stack[end - 1] != self.stack[end]);
        }
        let solved = (top..end).step_by(self.batch).try_for_each(|first| {
            self.stack.truncate(end);
            self.solve(first..end.min(first + self.batch), level)
        });
        if solved.is_ok() {
            self.stack.truncate(top);
        }
        // After a halt too, so that a collection keeps what has been found.
        for i in nodes {
            let Some(successor) = self.known(self.stack[i], level) else {
                assert!(solved.is_err(), "a node that is solved has a successor");
                continue;
            };
            self.life.tree.store.prefetch(successor);
            self.stack.push(successor);
        }
        solved.map(|()| top..self.stack.len())
    }

    /// Works out and remembers the successors of a batch of distinct nodes.
    fn solve(&mut self, batch: Range<usize>, level: u32) -> Result<(), Halt> {
        let store = &self.life.tree.store;
        self.stack[batch.clone()].iter().flat_map(|&id| store.children(id)).for_each(|child| store.prefetch(child));
        if level == BASE_LEVEL {
            return self.base_cases(batch);
        }
        self.spend(NODE_WORK * batch.len() as u64)?;
        // Nine overlapping squares, taken halfway; four made of their centres, taken to the end.
        let halfway = if self.runs_in_full(level) {
            let nine = self.nine_squares(batch.clone())?;
            self.successors(nine, level - 1)?
        } else {
            self.nine_centres(batch.clone())?
        };
        let four = self.join(halfway, 9, |nine, quads| {
            quads.extend([
                quad_at(nine, 3, 0, 0),
                quad_at(nine, 3, 1, 0),
                quad_at(nine, 3, 0, 1),
                quad_at(nine, 3, 1, 1),
            ]);
        })?;
        let quarters = self.successors(four, level - 1)?;
        let centres = self.join(quarters, 4, |four, quads| quads.push(quad_at(four, 2, 0, 0)))?;
        batch.zip(centres).try_for_each(|(node, centre)| self.remember(self.stack[node], level, self.stack[centre]))
    }

    /// Pushes the joins of the quads that `pick` takes from each group of nodes.
    #[inline(always)]
    fn join(
        &mut self,
        nodes: Range<usize>,
        group: usize,
        pick: impl Fn(&[Id], &mut Vec<Quad>),
    ) -> Result<Range<usize>, Halt> {
        let top = self.stack.len();
        self.quads.clear();
        self.stack[nodes].chunks_exact(group).for_each(|group| pick(group, &mut self.quads));
        self.life.tree.store.try_join_all(&self.quads, &mut self.stack)?;
        Ok(top..self.stack.len())
    }

    /// A node's sixteen grandchildren, in reading order.
    #[inline(always)]
    fn grandchildren(&self, id: Id) -> [Id; 16] {
        let store = &self.life.tree.store;
        let [a, b, c, d] = store.children(id);
        let [a, b, c, d] = [store.children(a), store.children(b), store.children(c), store.children(d)];
        [a[0], a[1], b[0], b[1], a[2], a[3], b[2], b[3], c[0], c[1], d[0], d[1], c[2], c[3], d[2], d[3]]
    }

    /// Pushes each node's nine squares of half its side. Those in the corners are its own children.
    #[inline(never)]
    fn nine_squares(&mut self, batch: Range<usize>) -> Result<Range<usize>, Halt> {
        self.quads.clear();
        for i in batch.clone() {
            let grid = self.grandchildren(self.stack[i]);
            let at = |x, y| quad_at(&grid, 4, x, y);
            self.quads.extend([at(1, 0), at(0, 1), at(1, 1), at(2, 1), at(1, 2)]);
        }
        let between = self.stack.len();
        self.life.tree.store.try_join_all(&self.quads, &mut self.stack)?;
        let top = self.stack.len();
        for (i, first) in batch.zip((between..).step_by(5)) {
            let [nw, ne, sw, se] = self.life.tree.store.children(self.stack[i]);
            let five = &self.stack[first..first + 5];
            self.stack.extend([nw, five[0], ne, five[1], five[2], five[3], sw, five[4], se]);
        }
        Ok(top..self.stack.len())
    }

    /// Pushes the centres of each node's nine squares, as they are now: when the step is shorter
    /// than a node determines, no time passes in the first half.
    #[inline(never)]
    fn nine_centres(&mut self, batch: Range<usize>) -> Result<Range<usize>, Halt> {
        let top = self.stack.len();
        for i in batch.clone() {
            self.grandchildren(self.stack[i]).into_iter().for_each(|id| self.life.tree.store.prefetch(id));
        }
        for i in batch {
            let grid = self.grandchildren(self.stack[i]);
            for square in 0..9 {
                self.stack.push(self.life.tree.store.try_centre(quad_at(&grid, 4, square % 3, square / 3))?);
            }
        }
        Ok(top..self.stack.len())
    }

    /// Not inlined, so that its vectors take no room in the frames of the recursion.
    #[inline(never)]
    fn base_cases(&mut self, batch: Range<usize>) -> Result<(), Halt> {
        let store = &self.life.tree.store;
        self.quads.clear();
        self.quads.extend(self.stack[batch.clone()].iter().map(|&id| store.children(id)));
        let generations = 1 << u32::from(self.step.exponent).min(BASE_LEVEL - 2);
        let work = self.life.base.solve(store, &self.quads, generations, self.step.odd);
        for (i, node) in batch.clone().enumerate() {
            let centre = self.life.tree.store.try_add_leaf(&self.life.base.centres[i])?;
            self.remember(self.stack[node], BASE_LEVEL, centre)?;
        }
        self.spend(work + BASE_WORK * batch.len() as u64)
    }

    #[inline(always)]
    fn spend(&mut self, work: Work) -> Result<(), Halt> {
        self.life.work += work;
        if self.life.work < self.next_poll { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Halt> {
        self.next_poll = self.give_up.min(self.life.work + POLL_EVERY);
        // The budget comes first, so that a run which is stopped at every poll still learns of it.
        if self.life.work >= self.give_up {
            self.stop = Some(Stop::OverBudget);
        } else if let Err(error) = self.control.poll() {
            self.stop = Some(Stop::Control(error));
        }
        if self.stop.is_some() { Err(Halt) } else { Ok(()) }
    }
}
