//! Small squares of states, read and made leaf by leaf.

use crate::error::Error;
use crate::quadtree::{Full, Id, Leaf, Quad, STATES_SIDE, Store, Writer};

/// The column and the row of a cell in a square.
type Offset = (usize, usize);

fn quarter_at((x, y): Offset, side: usize, quarter: usize) -> Offset {
    (x + quarter % 2 * side / 2, y + quarter / 2 * side / 2)
}

/// Visits the leaves that are not empty in a square of states, which has this `side` and starts `at`.
pub fn for_each_leaf(store: &Store, id: Id, side: usize, at: Offset, each: &mut impl FnMut(Offset, Leaf)) {
    match side {
        _ if id == Id::EMPTY => {}
        STATES_SIDE => each(at, store.leaf(id)),
        _ => (0..).zip(store.children(id)).for_each(|(quarter, child)| {
            for_each_leaf(store, child, side / 2, quarter_at(at, side, quarter), each);
        }),
    }
}

/// Whatever can add to a store.
pub trait Joiner {
    type Error;
    fn leaf(&mut self, leaf: &Leaf) -> Result<Id, Self::Error>;
    fn node(&mut self, children: Quad) -> Result<Id, Self::Error>;
}

impl Joiner for Store {
    type Error = Error;

    fn leaf(&mut self, leaf: &Leaf) -> Result<Id, Error> {
        self.add_leaf(leaf)
    }

    fn node(&mut self, children: Quad) -> Result<Id, Error> {
        self.join(children)
    }
}

impl Joiner for Writer<'_> {
    type Error = Full;

    fn leaf(&mut self, leaf: &Leaf) -> Result<Id, Full> {
        self.add_leaf(leaf)
    }

    fn node(&mut self, children: Quad) -> Result<Id, Full> {
        self.join(children)
    }
}

/// Makes a square of states from the leaves that `leaf_at(x, y)` gives.
pub fn build_square<J: Joiner>(
    joiner: &mut J,
    side: usize,
    at: Offset,
    leaf_at: &impl Fn(usize, usize) -> Leaf,
) -> Result<Id, J::Error> {
    if side == STATES_SIDE {
        return joiner.leaf(&leaf_at(at.0, at.1));
    }
    let mut children = [Id::EMPTY; 4];
    for (quarter, child) in children.iter_mut().enumerate() {
        *child = build_square(joiner, side / 2, quarter_at(at, side, quarter), leaf_at)?;
    }
    joiner.node(children)
}
