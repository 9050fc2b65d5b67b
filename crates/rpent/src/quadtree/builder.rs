//! Makes a tree from words, runs and patches of cells that come in any order.

use foldhash::HashMap;
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::{Grain, Id, LEAF_LEVEL, LEAF_SIDE, Leaf, STATES_SIDE, StateTree, Store, Tree, Trees, within_leaf};
use crate::error::{Error, Result};
use crate::geometry::{Patch, bit_range, live_bits};
use crate::{limits, memory};

const SIDE: i64 = LEAF_SIDE as i64;
const SIDE_IN_STATES: i64 = STATES_SIDE as i64;
/// The columns of leaves whose last leaf is remembered.
const MOST_RECENT: usize = 4096;

/// Gathers cells into leaves. Coordinates are relative to an origin, and within ±2^62 of it.
pub struct Builder {
    /// The origin in tree coordinates, as whole leaves and a remainder.
    origin: [BigInt; 2],
    within: [i64; 2],
    numbers: HashMap<(i64, i64), usize>,
    leaves: Vec<Leaf>,
    /// The leaves last used in each column, which spares row-by-row readers the hash table.
    recent: Vec<((i64, i64), usize)>,
    limit: usize,
    grain: Grain,
}

impl Builder {
    /// A leaf here and in the finished tree, with their entries and nodes.
    const BYTES_PER_LEAF: usize = 2 * size_of::<Leaf>() + 128;

    pub fn new(limit: usize) -> Self {
        Self::at(&BigInt::ZERO, &BigInt::ZERO, limit)
    }

    pub fn at(x: &BigInt, y: &BigInt, limit: usize) -> Self {
        Self::of(Grain::Bits, x, y, limit)
    }

    /// Only a builder of bits takes words and patches. Both grains take runs and rows of states, and bits give way to
    /// states at the first state above 1. So a soup of state 1 is read as quickly as one of Life.
    pub fn of(grain: Grain, x: &BigInt, y: &BigInt, limit: usize) -> Self {
        let origin = [x.clone(), y - 1].map(|at| at << grain.cell_level());
        let within = origin.each_ref().map(|at| i64::from(within_leaf(at) >> grain.cell_level()));
        let origin = origin.map(|at| at >> LEAF_LEVEL);
        Self { origin, within, numbers: HashMap::default(), leaves: Vec::new(), recent: Vec::new(), limit, grain }
    }

    /// Fails unless this many leaves will fit.
    pub fn check_room(&self, leaves: u64) -> Result<()> {
        if leaves > (self.limit / Self::BYTES_PER_LEAF) as u64 { Err(Error::out_of_memory()) } else { Ok(()) }
    }

    #[inline]
    fn leaf(&mut self, position: (i64, i64)) -> Result<&mut Leaf> {
        let number = match self.recent.get(position.0 as usize & self.recent.len().wrapping_sub(1)) {
            Some(&(recent, number)) if recent == position => number,
            _ => self.look_up(position)?,
        };
        Ok(&mut self.leaves[number])
    }

    fn look_up(&mut self, position: (i64, i64)) -> Result<usize> {
        let count = self.leaves.len();
        self.check_room(count as u64 + 1)?;
        memory::reserve_entry(&mut self.numbers)?;
        memory::reserve(&mut self.leaves, count + 1, self.limit / Self::BYTES_PER_LEAF)?;
        let number = *self.numbers.entry(position).or_insert(count);
        if number == count {
            self.leaves.push(Leaf::EMPTY);
        }
        let slots = (count + 1).min(MOST_RECENT).next_power_of_two();
        self.recent.resize(slots.max(self.recent.len()), (position, number));
        let slot = position.0 as usize & (self.recent.len() - 1);
        self.recent[slot] = (position, number);
        Ok(number)
    }

    /// Sets the cell at (`x` + i, `y`) for each bit i.
    #[inline]
    pub fn add_word(&mut self, x: i64, y: i64, bits: u64) -> Result<()> {
        let x = x + self.within[0];
        let y = y + self.within[1];
        let mut column = x >> LEAF_LEVEL;
        let mut bits = u128::from(bits) << (x & (SIDE - 1));
        while bits != 0 {
            if bits as u32 != 0 {
                self.leaf((column, y >> LEAF_LEVEL))?.0[y as usize % LEAF_SIDE] |= bits as u32;
            }
            column += 1;
            bits >>= SIDE;
        }
        Ok(())
    }

    /// Sets `len` cells from (`x`, `y`) rightwards to a live state.
    pub fn add_run(&mut self, x: i64, y: i64, len: u64, state: u8) -> Result<()> {
        if len > limits::LIVE_RUN {
            return Err(Error::too_large(format!("a run of live cells may be at most {} long", limits::LIVE_RUN)));
        }
        if state > 1 {
            self.switch_to_states()?;
        }
        self.check_room(len / (SIDE as u64 >> self.grain.cell_level()))?;
        (0..len as i64).step_by(64).try_for_each(|done| match self.grain {
            Grain::Bits => self.add_word(x + done, y, bit_range(0..len as i64 - done)),
            Grain::States => self.add_states(x + done, y, &[state; 64][..(len as i64 - done).min(64) as usize]),
        })
    }

    pub fn add_patch(&mut self, patch: Patch) -> Result<()> {
        Patch { x: patch.x + self.within[0], y: patch.y + self.within[1], ..patch }.cut(
            SIDE,
            |position, first, rows| {
                self.leaf(position)?.0[first..].iter_mut().zip(rows).for_each(|(row, bits)| *row |= bits as u32);
                Ok(())
            },
        )
    }

    /// Sets the cells from (`x`, `y`) rightwards.
    #[inline]
    pub fn add_states(&mut self, x: i64, y: i64, mut states: &[u8]) -> Result<()> {
        if self.grain == Grain::Bits && states.iter().fold(0, |all, state| all | state) <= 1 {
            let mut words = (x..).step_by(64).zip(states.chunks(64));
            return words.try_for_each(|(x, states)| self.add_word(x, y, live_bits(states)));
        }
        self.switch_to_states()?;
        let mut x = x + self.within[0];
        let y = y + self.within[1];
        while !states.is_empty() {
            let first = x.rem_euclid(SIDE_IN_STATES) as usize;
            let (part, rest) = states.split_at(states.len().min(STATES_SIDE - first));
            let word = match part.try_into() {
                Ok(whole) => u64::from_le_bytes(whole),
                Err(_) => part.iter().rev().fold(0, |word, &state| word << u8::BITS | u64::from(state)),
            };
            if word != 0 {
                let leaf = self.leaf((x.div_euclid(SIDE_IN_STATES), y.div_euclid(SIDE_IN_STATES)))?;
                let row = &mut leaf.states_mut()[y.rem_euclid(SIDE_IN_STATES) as usize];
                *row = (u64::from_le_bytes(*row) | word << (first * u8::BITS as usize)).to_le_bytes();
            }
            x += part.len() as i64;
            states = rest;
        }
        Ok(())
    }

    /// Changes the grain, and keeps the cells so far.
    fn switch_to_states(&mut self) -> Result<()> {
        if self.grain == Grain::States {
            return Ok(());
        }
        let [x, y] = [0, 1].map(|axis| (&self.origin[axis] << LEAF_LEVEL) + self.within[axis]);
        let bits = std::mem::replace(self, Self::of(Grain::States, &x, &(y + 1), self.limit));
        for (&(column, row), &number) in &bits.numbers {
            for (y, word) in (row * SIDE - bits.within[1]..).zip(bits.leaves[number].0) {
                let states: [u8; LEAF_SIDE] = std::array::from_fn(|x| (word >> x & 1) as u8);
                self.add_states(column * SIDE - bits.within[0], y, &states)?;
            }
        }
        Ok(())
    }

    /// For a builder of either grain.
    pub fn finish_as_trees(self) -> Result<Trees> {
        match self.grain {
            Grain::Bits => self.finish().map(Trees::from),
            Grain::States => Trees::of_states(StateTree(self.finish()?)),
        }
    }

    pub fn finish(self) -> Result<Tree> {
        let mut store = Store::of(self.grain, self.limit);
        let (root, level) = self.finish_in(&mut store)?;
        Tree::trimmed(store.into(), root, level)
    }

    /// Adds the cells to a store, and gives their root and its level.
    pub fn finish_in(self, store: &mut Store) -> Result<(Id, u32)> {
        assert_eq!(self.grain, store.grain);
        let mut nodes = memory::allocate(self.leaves.len())?;
        nodes.resize(self.leaves.len(), NodeAt { position: [0, 0], id: Id::EMPTY });
        for ((column, row), number) in self.numbers {
            nodes[number].position = [column, row];
        }
        for (node, leaf) in nodes.iter_mut().zip(self.leaves) {
            node.id = store.add_leaf(&leaf)?;
        }
        assemble(nodes, self.origin, LEAF_LEVEL, store)
    }
}

/// Joins nodes of one level four at a time until one is left, and gives that and its level. Their positions are
/// counted from `origin`.
pub(super) fn assemble(
    mut nodes: Vec<NodeAt>,
    mut origin: [BigInt; 2],
    level: u32,
    store: &mut Store,
) -> Result<(Id, u32)> {
    for level in level + 1..limits::TREE_LEVELS {
        // Move the nodes by all of the origin if it is small, or else by its lowest bit.
        let shift = origin.each_mut().map(|at| {
            let part = at.to_i32().map_or(at.bit(0).into(), i64::from);
            *at -= part;
            part
        });
        nodes.iter_mut().for_each(|node| node.shift(shift));
        let is_at_centre = |node: &NodeAt| node.position.iter().all(|at| matches!(at, -1 | 0));
        if origin.iter().all(Zero::is_zero) && nodes.iter().all(is_at_centre) {
            // The root alone has its quarters on both sides of the centre.
            nodes.iter_mut().for_each(|node| node.shift([1, 1]));
            return Ok((parent_of(&nodes, store)?, level));
        }
        nodes.sort_unstable_by_key(|node| (node.position[1] >> 1, node.position[0] >> 1));
        let mut parents = Vec::new();
        for siblings in nodes.chunk_by(|a, b| a.parent_position() == b.parent_position()) {
            memory::reserve(&mut parents, nodes.len(), nodes.len())?;
            parents.push(NodeAt { position: siblings[0].parent_position(), id: parent_of(siblings, store)? });
        }
        nodes = parents;
        origin = origin.map(|at| at >> 1);
    }
    Err(Error::too_large("the pattern lies too far from the origin"))
}

/// A leaf or a node, with its column and row among those of its level.
#[derive(Clone, Copy)]
pub(super) struct NodeAt {
    pub position: [i64; 2],
    pub id: Id,
}

impl NodeAt {
    fn shift(&mut self, [columns, rows]: [i64; 2]) {
        self.position[0] += columns;
        self.position[1] += rows;
    }

    fn parent_position(&self) -> [i64; 2] {
        self.position.map(|at| at >> 1)
    }
}

fn parent_of(siblings: &[NodeAt], store: &mut Store) -> Result<Id> {
    let mut children = [Id::EMPTY; 4];
    for &NodeAt { position: [column, row], id } in siblings {
        children[((column & 1) + 2 * (row & 1)) as usize] = id;
    }
    store.join(children)
}
