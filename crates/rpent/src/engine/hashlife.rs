//! HashLife: the future of a square is worked out once, however often the square appears.

use fearless_simd::prelude::*;
use foldhash::HashMap;

use super::Work;
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::kernel::circuit::Circuit;
use crate::kernel::vector::{Words, load, splat, store};
use crate::kernel::{Job, Kernel, window};
use crate::quadtree::{Full, Id, Item, LEAF_LEVEL, LEAF_SIDE, Leaf, Quad, Store, Tree};

/// The level whose nodes the kernel steps directly: 64×64 cells, for up to 16 generations.
const BASE_LEVEL: u32 = LEAF_LEVEL + 1;
const NODE_WORK: Work = 250;
const POLL_EVERY: Work = 1_000_000;
/// An entry of `early`, with the slack of a hash table that is growing.
const EARLY_ENTRY_BYTES: usize = 48;

/// A tree, and what is known of its nodes' futures.
///
/// A node of level k determines its central square for 2^(k-2) generations. That *future* is kept
/// in the node, and serves every step of that size or more. Shorter steps go in `early`, so a
/// change of step size forgets nothing.
///
/// When the store fills, the recursion unwinds, and each frame names what it has made. The store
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
        let step = Step { exponent: exponent as u16, odd: odd && self.kernel.alternates() };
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
            let mut search = Search {
                store: &mut self.tree.store,
                early: &mut self.early,
                early_limit: self.early_limit,
                kernel: &self.kernel,
                base_work: NODE_WORK * self.kernel.cost(),
                step,
                work: self.work,
                next_poll: give_up.min(self.work + POLL_EVERY),
                give_up,
                control,
                made: Vec::new(),
                stop: None,
            };
            let result = search.successor(self.tree.root, self.tree.level);
            let Search { work, made, stop, .. } = search;
            self.work = work;
            match (result, stop) {
                (Ok(root), _) => {
                    self.tree.root = root;
                    self.tree.level -= 1;
                    return Ok(true);
                }
                (Err(Halt), Some(error)) => return Err(error),
                (Err(Halt), None) if work >= give_up => return Ok(false),
                (Err(Halt), None) => self.make_room(made, control)?,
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

/// The recursion must unwind: the store is full, the budget is spent, or `stop` says why.
struct Halt;

impl From<Full> for Halt {
    fn from(_: Full) -> Self {
        Self
    }
}

type Found<T> = std::result::Result<T, Halt>;

/// One attempt at a step.
struct Search<'a, 'c> {
    store: &'a mut Store,
    early: &'a mut HashMap<(Id, Step), Id>,
    early_limit: usize,
    kernel: &'a Kernel,
    base_work: Work,
    step: Step,
    work: Work,
    next_poll: Work,
    give_up: Work,
    control: &'a mut Control<'c>,
    /// What the unwound frames had made, which a collection must keep for the retry.
    made: Vec<Id>,
    stop: Option<Error>,
}

/// The 2×2 square at column `x` and row `y` of a grid of nodes that is `side` wide.
#[inline(always)]
fn quad_at(grid: &[Id], side: usize, x: usize, y: usize) -> Quad {
    let at = y * side + x;
    [grid[at], grid[at + 1], grid[at + side], grid[at + side + 1]]
}

/// The nodes that one frame makes: the nine overlapping squares in its node, the centres of those
/// halfway through the step, the four squares that they form, and the centres of those at the end.
struct Frame {
    nine: [Id; 9],
    halfway: [Id; 9],
    four: Quad,
    end: Quad,
}

impl Frame {
    const EMPTY: Self =
        Self { nine: [Id::EMPTY; 9], halfway: [Id::EMPTY; 9], four: [Id::EMPTY; 4], end: [Id::EMPTY; 4] };
}

impl Search<'_, '_> {
    /// The centre of a node after the step, or after as long as the node determines if that is less.
    fn successor(&mut self, id: Id, level: u32) -> Found<Id> {
        if id == Id::EMPTY || level <= u32::from(self.step.exponent) + 2 {
            return self.future(id, level);
        }
        if let Some(&known) = self.early.get(&(id, self.step)) {
            return Ok(known);
        }
        let result = match level {
            BASE_LEVEL => self.base_case(id, 1 << self.step.exponent)?,
            _ => self.in_frame(|search, frame| search.second_half_only(id, level, frame))?,
        };
        if self.early.len() >= self.early_limit || self.early.try_reserve(1).is_err() {
            self.early.clear();
        }
        self.early.insert((id, self.step), result);
        Ok(result)
    }

    #[inline(always)]
    fn future(&mut self, id: Id, level: u32) -> Found<Id> {
        match self.store.future(id) {
            Id::UNKNOWN => self.find_future(id, level),
            known => Ok(known),
        }
    }

    fn find_future(&mut self, id: Id, level: u32) -> Found<Id> {
        let future = match level {
            BASE_LEVEL => self.base_case(id, 1 << (BASE_LEVEL - 2))?,
            _ => self.in_frame(|search, frame| search.both_halves(id, level, frame))?,
        };
        self.store.set_future(id, future);
        Ok(future)
    }

    #[inline(always)]
    fn in_frame(&mut self, body: impl FnOnce(&mut Self, &mut Frame) -> Found<Id>) -> Found<Id> {
        self.spend(NODE_WORK)?;
        let mut frame = Frame::EMPTY;
        let result = body(self, &mut frame);
        if result.is_err() {
            self.made.extend([&frame.nine[..], &frame.halfway, &frame.four, &frame.end].concat());
        }
        result
    }

    /// The sixteen grandchildren, in reading order.
    #[inline(always)]
    fn grandchildren(&self, id: Id) -> [Id; 16] {
        let [a, b, c, d] = self.store.children(id);
 let [a, b, c, d] = [self.store.children(a), self.store.children(b), self.store.children(c), self.store.children(d)];
        [a[0], a[1], b[0], b[1], a[2], a[3], b[2], b[3], c[0], c[1], d[0], d[1], c[2], c[3], d[2], d[3]]
    }

    #[inline(always)]
    fn both_halves(&mut self, id: Id, level: u32, frame: &mut Frame) -> Found<Id> {
        let grid = self.grandchildren(id);
        let at = |x, y| quad_at(&grid, 4, x, y);
        let [north, west, centre, east, south] = self.store.try_join_all([at(1, 0), at(0, 1), at(1, 1), at(2, 1), at(1, 2)])?;
        let [nw, ne, sw, se] = self.store.children(id);
        frame.nine = [nw, north, ne, west, centre, east, sw, south, se];
        // A square whose future is not known will soon be taken apart.
        grid.iter().for_each(|&id| self.store.prefetch(id));
        for i in 0..9 {
            frame.halfway[i] = self.future(frame.nine[i], level - 1)?;
        }
        self.join_four(frame)?;
        for i in 0..4 {
            frame.end[i] = self.future(frame.four[i], level - 1)?;
        }
        Ok(self.store.try_join(frame.end)?)
    }

    /// For a step shorter than the node determines, no time passes in the first half.
    #[inline(always)]
    fn second_half_only(&mut self, id: Id, level: u32, frame: &mut Frame) -> Found<Id> {
        let grid = self.grandchildren(id);
        for i in 0..9 {
            frame.halfway[i] = self.store.try_centre(quad_at(&grid, 4, i % 3, i / 3))?;
        }
        self.join_four(frame)?;
        for i in 0..4 {
            frame.end[i] = self.successor(frame.four[i], level - 1)?;
        }
        Ok(self.store.try_join(frame.end)?)
    }

    #[inline(always)]
    fn join_four(&mut self, frame: &mut Frame) -> Found<()> {
        frame.halfway.iter().for_each(|&id| self.store.prefetch(id));
        let at = |x, y| quad_at(&frame.halfway, 3, x, y);
        frame.four = self.store.try_join_all([at(0, 0), at(1, 0), at(0, 1), at(1, 1)])?;
        Ok(())
    }

    /// Not inlined, so that its vectors take no room in the frames of the recursion.
    #[inline(never)]
    fn base_case(&mut self, id: Id, generations: u32) -> Found<Id> {
        self.spend(self.base_work)?;
        let mut centre = Leaf::EMPTY;
        let leaves = self.store.children(id).map(|leaf| self.store.leaf(leaf));
        self.kernel.run(BaseCase { leaves, generations, odd: self.step.odd, centre: &mut centre });
        Ok(self.store.try_add_leaf(&centre)?)
    }

    #[inline(always)]
    fn spend(&mut self, work: Work) -> Found<()> {
        self.work += work;
        if self.work < self.next_poll { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Found<()> {
        self.next_poll = self.give_up.min(self.work + POLL_EVERY);
        self.stop = self.control.poll().err();
        if self.stop.is_some() || self.work >= self.give_up { Err(Halt) } else { Ok(()) }
    }
}

/// Steps four leaves, and keeps the leaf in their middle.
struct BaseCase<'a> {
    leaves: [&'a Leaf; 4],
    generations: u32,
    odd: bool,
    centre: &'a mut Leaf,
}

impl Job for BaseCase<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, mut circuit: impl Circuit<S>) {
        let count = window::SIDE / Words::<S>::LEN;
        let [nw, ne, sw, se] = self.leaves;
        let mut rows = [0; window::SIDE];
        for y in 0..LEAF_SIDE {
            rows[y] = u64::from(nw.0[y]) | u64::from(ne.0[y]) << LEAF_SIDE;
            rows[y + LEAF_SIDE] = u64::from(sw.0[y]) | u64::from(se.0[y]) << LEAF_SIDE;
        }
        let mut square = [splat(simd, 0); window::SIDE / 2];
        for (i, vector) in square[..count].iter_mut().enumerate() {
            *vector = load(simd, &rows, i);
        }
        window::advance(&mut circuit, &mut square, self.generations, self.odd, &mut ());
        for (i, &vector) in square[..count].iter().enumerate() {
            store::<S>(vector, &mut rows, i);
        }
        for y in 0..LEAF_SIDE {
            self.centre.0[y] = (rows[y + LEAF_SIDE / 2] >> (LEAF_SIDE / 2)) as u32;
        }
    }
}
