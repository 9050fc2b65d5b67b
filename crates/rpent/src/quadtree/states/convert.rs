//! From states to live cells and back, and the two together.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;
use num_bigint::{BigInt, BigUint};

use super::{LEVEL_OF_BIT_LEAF, StateTree, build_square, for_each_leaf};
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Bounds, Orientation, live_bits};
use crate::memory;
use crate::quadtree::grain::{Grain, STATE_LEVEL};
use crate::quadtree::{Id, LEAF_LEVEL, LEAF_SIDE, Leaf, Operation, Store, Tree};

/// Cells under any rule. Whatever knows only two states reads the `live` ones.
#[derive(Clone)]
pub struct Trees {
    pub live: Arc<Tree>,
    /// `None` if no state is above 1. So equal cells are held alike.
    pub states: Option<Arc<StateTree>>,
    highest: u8,
}

impl From<Tree> for Trees {
    fn from(live: Tree) -> Self {
        Arc::new(live).into()
    }
}

impl From<Arc<Tree>> for Trees {
    fn from(live: Arc<Tree>) -> Self {
        Self { live, states: None, highest: 1 }
    }
}

impl Trees {
    pub fn of_states(StateTree(mut tree): StateTree) -> Result<Self> {
        while tree.level <= LEVEL_OF_BIT_LEAF {
            tree.expand()?;
        }
        let mut store = Store::new(tree.store.limit);
        let mut highest = 0;
        let mut leaf_of = |id, store: &mut Store| {
            let mut live = Leaf::EMPTY;
            for_each_leaf(&tree.store, id, LEAF_SIDE, (0, 0), &mut |(x, y), leaf| {
                highest = leaf.states().as_flattened().iter().fold(highest, |highest, &state| highest.max(state));
                live.0[y..]
                    .iter_mut()
                    .zip(leaf.states())
                    .for_each(|(row, states)| *row |= (live_bits(states) as u32) << x);
            });
            store.add_leaf(&live)
        };
        let root =
            Rebuilding::new(&tree.store, &mut store, LEVEL_OF_BIT_LEAF).node(tree.root, tree.level, &mut leaf_of)?;
        let live = Tree::trimmed(store.into(), root, tree.level - STATE_LEVEL)?;
        tree.trim()?;
        Ok(Self { live: Arc::new(live), states: (highest > 1).then(|| Arc::new(StateTree(tree))), highest })
    }

    /// The tree that says the most.
    pub fn finest(&self) -> &Tree {
        self.states.as_ref().map_or(&self.live, |states| &states.0)
    }

    /// The cells as states, whether or not they are held so.
    pub fn as_states(&self, limit: usize) -> Result<Cow<'_, StateTree>> {
        if let Some(states) = &self.states {
            return Ok(Cow::Borrowed(states));
        }
        let live = &self.live;
        let mut store = Store::of(Grain::States, limit);
        let mut node_of = |id, store: &mut Store| {
            let rows = live.store.leaf(id).0;
            let leaf_at = |left: usize, top: usize| Leaf::states_from(|x, y| (rows[top + y] >> (left + x) & 1) as u8);
            build_square(store, LEAF_SIDE, (0, 0), &leaf_at)
        };
        let root = Rebuilding::new(&live.store, &mut store, LEAF_LEVEL).node(live.root, live.level, &mut node_of)?;
        Ok(Cow::Owned(StateTree(Tree::trimmed(store.into(), root, live.level + STATE_LEVEL)?)))
    }

    /// The cells in each state up to the highest. State 0 is given none.
    pub fn counts(&self) -> Vec<BigUint> {
        self.states.as_ref().map_or_else(|| vec![BigUint::ZERO, self.live.population()], |states| states.counts())
    }

    /// The highest state that a cell has, or 1 if none has any other.
    pub fn highest_state(&self) -> u8 {
        self.states.as_ref().map_or(1, |_| self.highest)
    }

    /// Both must be trimmed.
    pub fn same_cells(&self, other: &Self) -> bool {
        match (&self.states, &other.states) {
            (None, None) => self.live.same_cells(&other.live),
            (Some(ours), Some(theirs)) => ours.0.same_cells(&theirs.0),
            _ => false,
        }
    }

    pub fn translated(&self, dx: &BigInt, dy: &BigInt, limit: usize, control: &mut Control) -> Result<Self> {
        match &self.states {
            Some(states) => Self::of_states(states.translated(dx, dy, limit, control)?),
            None => self.live.translated(dx, dy, limit, control).map(Self::from),
        }
    }

    pub fn cropped(&self, region: &Bounds, limit: usize, control: &mut Control) -> Result<Self> {
        match &self.states {
            Some(states) => Self::of_states(states.cropped(region, limit, control)?),
            None => self.live.cropped(region, limit, control).map(Self::from),
        }
    }

    pub fn turned_in(&self, frame: &Bounds, turn: Orientation, limit: usize, control: &mut Control) -> Result<Self> {
        match &self.states {
            Some(states) => Self::of_states(states.turned_in(frame, turn, limit, control)?),
            None => self.live.turned_in(frame, turn, limit, control).map(Self::from),
        }
    }

    pub fn combined(&self, other: &Self, operation: Operation, limit: usize, control: &mut Control) -> Result<Self> {
        if self.states.is_none() && other.states.is_none() {
            return self.live.combined(&other.live, operation, limit, control).map(Self::from);
        }
        Self::of_states(self.as_states(limit)?.combined(&*other.as_states(limit)?, operation, limit, control)?)
    }
}

/// Copies a tree down to a level, and makes something else of each square there.
struct Rebuilding<'a> {
    from: &'a Store,
    to: &'a mut Store,
    lowest_level: u32,
    made: HashMap<Id, Id>,
}

impl<'a> Rebuilding<'a> {
    fn new(from: &'a Store, to: &'a mut Store, lowest_level: u32) -> Self {
        Self { from, to, lowest_level, made: HashMap::default() }
    }

    fn node(&mut self, id: Id, level: u32, make: &mut dyn FnMut(Id, &mut Store) -> Result<Id>) -> Result<Id> {
        if id == Id::EMPTY {
            return Ok(id);
        }
        if let Some(&made) = self.made.get(&id) {
            return Ok(made);
        }
        let made = if level == self.lowest_level {
            make(id, self.to)?
        } else {
            let mut children = self.from.children(id);
            for child in &mut children {
                *child = self.node(*child, level - 1, make)?;
            }
            self.to.join(children)?
        };
        memory::reserve_entry(&mut self.made)?;
        self.made.insert(id, made);
        Ok(made)
    }
}
