//! Moving a tree by any distance.
//!
//! ```text
//!     +-------+-------+      A node of the result is a square that starts somewhere within four nodes of
//!     |   +---|---+   |      the source. Its quarters start within four of their sixteen children, and
//!     +---|---+---|---+      so on down. The offset is the same for every node of a level.
//!     |   +---|---+   |
//!     +-------+-------+
//! ```

use foldhash::HashMap;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::Memo;
use crate::control::Control;
use crate::error::Result;
use crate::quadtree::builder::{NodeAt, assemble};
use crate::quadtree::{Id, LEAF_LEVEL, Quad, SharedStore, Store, Tree, within_leaf};

/// The first column and row of each quad that holds a quarter of the root, counted in such quarters from the centre.
pub(super) const QUADS_ROUND_ROOT: [[i64; 2]; 9] =
    [[-2, -2], [-1, -2], [0, -2], [-2, -1], [-1, -1], [0, -1], [-2, 0], [-1, 0], [0, 0]];

/// Where a square starts within its quad, along x and y. Only the bits below the square's level count.
pub(super) struct Offset(pub [BigInt; 2]);

impl Offset {
    /// For each quarter of a square of this level, the quad that it starts in.
    pub fn quads_within(&self, store: &Store, quad: Quad, level: u32) -> [Quad; 4] {
        let children = quad.map(|id| store.children(id));
        let child = |column: usize, row: usize| children[column / 2 + row / 2 * 2][column % 2 + row % 2 * 2];
        let [left, top] = self.0.each_ref().map(|at| usize::from(at.bit(u64::from(level - 1))));
        let quad_from = |column: usize, row: usize| [0, 1, 2, 3].map(|i| child(column + i % 2, row + i / 2));
        [0, 1, 2, 3].map(|quarter| quad_from(left + quarter % 2, top + quarter / 2))
    }
}

impl Tree {
    /// Four nodes of the level below the root, from this column and row of [`QUADS_ROUND_ROOT`] or any other.
    pub(super) fn quad_at(&self, column: &BigInt, row: &BigInt) -> Quad {
        let quarters = self.store.children(self.root);
        [0u8, 1, 2, 3].map(|i| match [(column + i % 2).to_i8(), (row + i / 2).to_i8()] {
            [Some(column @ -1..=0), Some(row @ -1..=0)] => quarters[(column + 1 + 2 * (row + 1)) as usize],
            _ => Id::EMPTY,
        })
    }

    /// The same cells, moved.
    pub fn translated(&self, dx: &BigInt, dy: &BigInt, limit: usize, control: &mut Control) -> Result<Self> {
        let level = self.level - 1;
        let offset = Offset([-dx, -dy]);
        let origin = offset.0.each_ref().map(|at| -(at >> level));
        let mut shift = Shift {
            from: &self.store,
            to: self.store.another(limit),
            aligned_up_to: offset.0.each_ref().map(|at| at.trailing_zeros().unwrap_or(u64::MAX)),
            within_leaf: offset.0.each_ref().map(|at| within_leaf(at) as usize),
            offset,
            memo: Memo::new(limit, control),
            copies: HashMap::default(),
        };
        let mut nodes = Vec::new();
        for position @ [column, row] in QUADS_ROUND_ROOT {
            let id = shift.square(self.quad_at(&column.into(), &row.into()), level)?;
            nodes.push(NodeAt { position, id });
        }
        let (root, level) = assemble(nodes, origin, level, &mut shift.to)?;
        Self::trimmed(shift.to, root, level)
    }
}

struct Shift<'a, 'c> {
    from: &'a Store,
    to: SharedStore,
    offset: Offset,
    /// Along each axis, the highest level at which the offset is 0.
    aligned_up_to: [u64; 2],
    within_leaf: [usize; 2],
    memo: Memo<'a, 'c, Quad>,
    copies: HashMap<Id, Id>,
}

impl Shift<'_, '_> {
    fn square(&mut self, [nw, ne, sw, se]: Quad, level: u32) -> Result<Id> {
        // What the square does not reach is left out, so that more questions are the same.
        let quad = match self.aligned_up_to.map(|aligned| aligned >= level.into()) {
            [true, true] => return self.to.import(self.from, nw, &mut self.copies),
            [true, false] => [nw, Id::EMPTY, sw, Id::EMPTY],
            [false, true] => [nw, ne, Id::EMPTY, Id::EMPTY],
            [false, false] => [nw, ne, sw, se],
        };
        if quad == [Id::EMPTY; 4] {
            return Ok(Id::EMPTY);
        }
        if let Some(known) = self.memo.get(&quad) {
            return Ok(known);
        }
        let result = if level == LEAF_LEVEL {
            self.leaf(quad)?
        } else {
            let mut children = [Id::EMPTY; 4];
            for (child, inner) in children.iter_mut().zip(self.offset.quads_within(self.from, quad, level)) {
                *child = self.square(inner, level - 1)?;
            }
            self.to.join(children)?
        };
        self.memo.remember(quad, result)
    }

    /// Not inlined, which keeps the leaves out of every frame of the recursion.
    #[inline(never)]
    fn leaf(&mut self, quad: Quad) -> Result<Id> {
        let [x, y] = self.within_leaf;
        self.to.add_leaf(&self.from.grain.within(&quad.map(|id| self.from.leaf(id)), x, y))
    }
}
