//! Makes a tree from words, runs and patches of cells that come in any order.

use foldhash::HashMap;
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::{Id, Item, LEAF_LEVEL, LEAF_SIDE, Leaf, Store, Tree, within_leaf};
use crate::error::{Error, Result};
use crate::geometry::{Patch, bit_range};
use crate::{limits, memory};

const SIDE: i64 = LEAF_SIDE as i64;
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
}

impl Builder {
    /// A leaf here and in the finished tree, with their entries and nodes.
    const BYTES_PER_LEAF: usize = 2 * size_of::<Leaf>() + 128;

    pub fn new(limit: usize) -> Self {
        Self::at(&BigInt::ZERO, &BigInt::ZERO, limit)
    }

    pub fn at(x: &BigInt, y: &BigInt, limit: usize) -> Self {
        let origin = [x.clone(), y - 1];
        let within = origin.each_ref().map(|at| within_leaf(at).into());
        let origin = origin.map(|at| at >> LEAF_LEVEL);
        Self { origin, within, numbers: HashMap::default(), leaves: Vec::new(), recent: Vec::new(), limit }
    }

    /// Fails unless this many leaves will fit.
    pub fn check_room(&self, leaves: u64) -> Result<()> {
        if leaves > (self.limit / Self::BYTES_PER_LEAF) as u64 { Err(Error::out_of_memory()) } else { Ok(()) }
    }

    #[inline]
    fn leaf(&mut self, place: (i64, i64)) -> Result<&mut Leaf> {
        let number = match self.recent.get(place.0 as usize & self.recent.len().wrapping_sub(1)) {
            Some(&(recent, number)) if recent == place => number,
            _ => self.look_up(place)?,
        };
        Ok(&mut self.leaves[number])
    }

    fn look_up(&mut self, place: (i64, i64)) -> Result<usize> {
        let count = self.leaves.len();
        self.check_room(count as u64 + 1)?;
        memory::reserve_entry(&mut self.numbers)?;
        memory::reserve(&mut self.leaves, count + 1, self.limit / Self::BYTES_PER_LEAF)?;
        let number = *self.numbers.entry(place).or_insert(count);
        if number == count {
            self.leaves.push(Leaf::EMPTY);
        }
        let slots = (count + 1).min(MOST_RECENT).next_power_of_two();
        self.recent.resize(slots.max(self.recent.len()), (place, number));
        let slot = place.0 as usize & (self.recent.len() - 1);
        self.recent[slot] = (place, number);
        Ok(number)
    }

    /// Sets the cell at (`x` + i, `y`) for each bit i.
    #[inline]
    pub fn add_word(&mut self, x: i64, y: i64, bits: u64) -> Result<()> {
        let (x, y) = (x + self.within[0], y + self.within[1]);
        let (mut column, mut bits) = (x >> LEAF_LEVEL, u128::from(bits) << (x & (SIDE - 1)));
        while bits != 0 {
            if bits as u32 != 0 {
                self.leaf((column, y >> LEAF_LEVEL))?.0[y as usize % LEAF_SIDE] |= bits as u32;
            }
            (column, bits) = (column + 1, bits >> SIDE);
        }
        Ok(())
    }

    /// Sets `len` cells from (`x`, `y`) rightwards.
    pub fn add_run(&mut self, x: i64, y: i64, len: u64) -> Result<()> {
        if len > limits::LIVE_RUN {
            return Err(Error::too_large(format!("a run of live cells may be at most {} long", limits::LIVE_RUN)));
        }
        self.check_room(len / SIDE as u64)?;
        (0..len as i64).step_by(64).try_for_each(|done| self.add_word(x + done, y, bit_range(0..len as i64 - done)))
    }

    pub fn add_patch(&mut self, patch: Patch) -> Result<()> {
        Patch { x: patch.x + self.within[0], y: patch.y + self.within[1], ..patch }.cut(SIDE, |place, first, rows| {
            self.leaf(place)?.0[first..].iter_mut().zip(rows).for_each(|(row, bits)| *row |= bits as u32);
            Ok(())
        })
    }

    pub fn finish(self) -> Result<Tree> {
        let mut store = Store::new(self.limit);
        let (root, level) = self.finish_in(&mut store)?;
        let mut tree = Tree { store, root, level };
        tree.trim()?;
        Ok(tree)
    }

    /// Joins the leaves four at a time until one node is left, and gives that and its level.
    pub fn finish_in(self, store: &mut Store) -> Result<(Id, u32)> {
        let mut nodes = memory::allocate(self.leaves.len())?;
        nodes.resize(self.leaves.len(), ([0, 0], Id::EMPTY));
        for ((x, y), number) in self.numbers {
            nodes[number].0 = [x, y];
        }
        for (node, leaf) in nodes.iter_mut().zip(self.leaves) {
            node.1 = store.add_leaf(&leaf)?;
        }
        let mut origin = self.origin;
        for level in LEAF_LEVEL + 1..limits::TREE_LEVELS {
            // Move the nodes by all of the origin if it is small, or else by its lowest bit.
            let shift = origin.each_mut().map(|at| {
                let part = at.to_i32().map_or(at.bit(0).into(), i64::from);
                *at -= part;
                part
            });
            nodes.iter_mut().for_each(|([x, y], _)| (*x, *y) = (*x + shift[0], *y + shift[1]));
            let centred =
                origin.iter().all(Zero::is_zero) && nodes.iter().flat_map(|node| node.0).all(|at| matches!(at, -1 | 0));
            if centred {
                nodes.iter_mut().for_each(|(place, _)| *place = place.map(|at| at + 1));
            }
            nodes.sort_unstable_by_key(|&([x, y], _)| (y >> 1, x >> 1));
            let mut parents = Vec::new();
            for siblings in nodes.chunk_by(|a, b| a.0.map(|at| at >> 1) == b.0.map(|at| at >> 1)) {
                let mut children = [Id::EMPTY; 4];
                siblings.iter().for_each(|&([x, y], id)| children[((x & 1) + 2 * (y & 1)) as usize] = id);
                memory::reserve(&mut parents, nodes.len(), nodes.len())?;
                parents.push((siblings[0].0.map(|at| at >> 1), store.join(children)?));
            }
            if centred {
                return Ok((parents.first().map_or(Id::EMPTY, |root| root.1), level));
            }
            nodes = parents;
            origin = origin.map(|at| at >> 1);
        }
        Err(Error::too_large("the pattern lies too far from the origin"))
    }
}
