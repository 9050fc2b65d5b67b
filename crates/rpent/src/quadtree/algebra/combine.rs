//! The union, intersection and differences of two trees.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use foldhash::HashMap;

use super::Memo;
use crate::control::Control;
use crate::error::Result;
use crate::quadtree::node::diagonal;
use crate::quadtree::{Grain, Id, Leaf, SharedStore, Store, Tree};

/// Which cells of a left and a right tree are kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Union,
    Intersection,
    Difference,
    Xor,
    /// The left cells that the right tree does not have in the same state.
    Unmatched,
}

impl Operation {
    /// For one cell, or for a word of them.
    pub fn apply<T>(self, left: T, right: T) -> T
    where
        T: BitOr<Output = T> + BitAnd<Output = T> + BitXor<Output = T> + Not<Output = T>,
    {
        match self {
            Self::Union => left | right,
            Self::Intersection => left & right,
            Self::Difference | Self::Unmatched => left & !right,
            Self::Xor => left ^ right,
        }
    }

    /// A cell that is kept has the left state, except that a union lays the right cells on top.
    fn apply_to_states(self, left: u8, right: u8) -> u8 {
        match self {
            Self::Unmatched if left != right => left,
            _ if !self.apply(left != 0, right != 0) => 0,
            Self::Union | Self::Xor if right != 0 => right,
            _ => left,
        }
    }

    /// Whether the left cells stay as they are wherever the right tree is empty.
    pub fn is_local(self) -> bool {
        self.apply(true, false)
    }
}

impl Tree {
    /// These cells combined with `other`'s.
    pub fn combined(&self, other: &Self, operation: Operation, limit: usize, control: &mut Control) -> Result<Self> {
        let mut store = self.store.another(limit);
        let roots = [self, other].map(|tree| (tree.root, tree.level));
        let mut merge = Merge::new(&mut store, [Some(&self.store), Some(&other.store)], operation, limit, control);
        let root = merge.roots(roots)?;
        Self::trimmed(store, root, self.level.max(other.level))
    }

    /// The same in place, in time that follows only `other`. If it fails, the cells are as they were.
    /// It leaves garbage, and does not trim.
    pub fn combine(&mut self, other: &Self, operation: Operation, limit: usize, control: &mut Control) -> Result<()> {
        let roots = [(self.root, self.level), (other.root, other.level)];
        self.root = Merge::new(&mut self.store, [None, Some(&other.store)], operation, limit, control).roots(roots)?;
        self.level = self.level.max(other.level);
        Ok(())
    }
}

const LEFT: usize = 0;
const RIGHT: usize = 1;

/// A node and its level.
type Square = (Id, u32);

struct Merge<'a, 'c> {
    to: &'a mut SharedStore,
    /// The store of each side, unless that is the one written to.
    from: [Option<&'a Store>; 2],
    operation: Operation,
    memo: Memo<'a, 'c, [Id; 2]>,
    copies: [HashMap<Id, Id>; 2],
}

impl<'a, 'c> Merge<'a, 'c> {
    fn new(
        to: &'a mut SharedStore,
        from: [Option<&'a Store>; 2],
        operation: Operation,
        limit: usize,
        control: &'a mut Control<'c>,
    ) -> Self {
        Self { memo: Memo::new(limit, control), to, from, operation, copies: Default::default() }
    }

    fn store(&self, side: usize) -> &Store {
        self.from[side].unwrap_or(self.to)
    }

    /// Two roots share their centre, whatever their levels.
    fn roots(&mut self, roots: [Square; 2]) -> Result<Id> {
        let mut children = [Id::EMPTY; 4];
        for (quarter, child) in children.iter_mut().enumerate() {
            let quarters = [LEFT, RIGHT].map(|side| {
                let (root, level) = roots[side];
                (self.store(side).children(root)[quarter], level - 1)
            });
            *child = self.sharing_a_corner(quarters, diagonal(quarter))?;
        }
        self.to.join(children)
    }

    /// Two squares of any levels, of which the smaller lies in this `corner` of the larger.
    fn sharing_a_corner(&mut self, squares: [Square; 2], corner: usize) -> Result<Id> {
        let [(left, left_level), (right, right_level)] = squares;
        if left_level == right_level {
            return self.pair([left, right]);
        }
        let larger = if left_level > right_level { LEFT } else { RIGHT };
        let (id, level) = squares[larger];
        let mut children = self.store(larger).children(id);
        for (quarter, child) in children.iter_mut().enumerate() {
            let mut inner = squares;
            inner[larger] = (*child, level - 1);
            *child =
                if quarter == corner { self.sharing_a_corner(inner, corner)? } else { self.alone(larger, *child)? };
        }
        self.to.join(children)
    }

    /// A node of one side, where the other has no cells.
    fn alone(&mut self, side: usize, id: Id) -> Result<Id> {
        match self.from[side] {
            _ if !self.operation.apply(side == LEFT, side == RIGHT) => Ok(Id::EMPTY),
            Some(from) => self.to.import(from, id, &mut self.copies[side]),
            None => Ok(id),
        }
    }

    /// Two nodes of one level.
    fn pair(&mut self, pair: [Id; 2]) -> Result<Id> {
        match pair {
            [left, Id::EMPTY] => return self.alone(LEFT, left),
            [Id::EMPTY, right] => return self.alone(RIGHT, right),
            _ => {}
        }
        if let Some(known) = self.memo.get(&pair) {
            return Ok(known);
        }
        let result = if pair[LEFT].is_leaf() {
            self.leaves(pair)?
        } else {
            let [mut children, others] = [LEFT, RIGHT].map(|side| self.store(side).children(pair[side]));
            for (child, other) in children.iter_mut().zip(others) {
                *child = self.pair([*child, other])?;
            }
            self.to.join(children)?
        };
        self.memo.remember(pair, result)
    }

    #[inline(never)]
    fn leaves(&mut self, pair: [Id; 2]) -> Result<Id> {
        let [left, right] = [LEFT, RIGHT].map(|side| self.store(side).leaf(pair[side]));
        self.to.add_leaf(&match self.to.grain {
            Grain::Bits => Leaf(std::array::from_fn(|y| self.operation.apply(left.0[y], right.0[y]))),
            Grain::States => {
                Leaf::states_from(|x, y| self.operation.apply_to_states(left.states()[y][x], right.states()[y][x]))
            }
        })
    }
}
