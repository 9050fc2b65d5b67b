//! Turning and mirroring a tree.

use std::ops::Range;

use num_bigint::BigInt;

use super::Memo;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Bounds, Orientation};
use crate::quadtree::{Grain, Id, LEAF_SIDE, Leaf, STATES_SIDE, SharedStore, Store, Tree};

impl Tree {
    /// The cells turned about the tree's centre, which is a corner of four cells.
    fn turned(&self, orientation: Orientation, limit: usize, control: &mut Control) -> Result<Self> {
        let mut turn =
            Turn { from: &self.store, to: self.store.another(limit), orientation, memo: Memo::new(limit, control) };
        let root = turn.node(self.root)?;
        Self::trimmed(turn.to, root, self.level)
    }

    /// The cells turned along with a rectangle, whose top-left corner stays where it is.
    pub fn turned_in(
        &self,
        frame: &Bounds,
        orientation: Orientation,
        limit: usize,
        control: &mut Control,
    ) -> Result<Self> {
        let in_tree = [frame.columns(), frame.rows().start - 1..frame.rows().end - 1];
        let [columns, rows] = if orientation.swaps() { [&in_tree[1], &in_tree[0]] } else { in_tree.each_ref() };
        let start = |range: &Range<BigInt>, is_mirrored| if is_mirrored { -&range.end } else { range.start.clone() };
        let dx = &in_tree[0].start - start(columns, orientation.mirrors_x());
        let dy = &in_tree[1].start - start(rows, orientation.mirrors_y());
        self.turned(orientation, limit, control)?.translated(&dx, &dy, limit, control)
    }
}

struct Turn<'a, 'c> {
    from: &'a Store,
    to: SharedStore,
    orientation: Orientation,
    memo: Memo<'a, 'c, Id>,
}

impl Turn<'_, '_> {
    fn node(&mut self, id: Id) -> Result<Id> {
        /// The way from a square's centre to each of its quarters.
        const DIRECTIONS: [(i64, i64); 4] = [(-1, -1), (1, -1), (-1, 1), (1, 1)];
        if id == Id::EMPTY {
            return Ok(id);
        }
        if let Some(known) = self.memo.get(&id) {
            return Ok(known);
        }
        let result = if id.is_leaf() {
            self.leaf(id)?
        } else {
            let mut children = [Id::EMPTY; 4];
            for (direction, child) in DIRECTIONS.into_iter().zip(self.from.children(id)) {
                let (x, y) = self.orientation.apply(direction);
                children[usize::from(x > 0) + 2 * usize::from(y > 0)] = self.node(child)?;
            }
            self.to.join(children)?
        };
        self.memo.remember(id, result)
    }

    #[inline(never)]
    fn leaf(&mut self, id: Id) -> Result<Id> {
        let mut leaf = self.from.leaf(id);
        if self.from.grain == Grain::States {
            return self.to.add_leaf(&turned_states(&leaf, self.orientation));
        }
        if self.orientation.swaps() {
            transpose(&mut leaf);
        }
        if self.orientation.mirrors_x() {
            leaf.0 = leaf.0.map(u32::reverse_bits);
        }
        if self.orientation.mirrors_y() {
            leaf.0.reverse();
        }
        self.to.add_leaf(&leaf)
    }
}

fn turned_states(leaf: &Leaf, orientation: Orientation) -> Leaf {
    let unmirrored = |at: usize, is_mirrored: bool| if is_mirrored { STATES_SIDE - 1 - at } else { at };
    Leaf::states_from(|x, y| {
        let x = unmirrored(x, orientation.mirrors_x());
        let y = unmirrored(y, orientation.mirrors_y());
        if orientation.swaps() { leaf.states()[x][y] } else { leaf.states()[y][x] }
    })
}

/// Swaps the north-east and south-west quarters of every square of side 2, then 4, and so on.
fn transpose(Leaf(rows): &mut Leaf) {
    const WEST_HALVES: [u32; 5] = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff, 0x0000_ffff];
    for (stage, west) in WEST_HALVES.into_iter().enumerate() {
        let half = 1 << stage;
        for north in (0..LEAF_SIDE).filter(|row| row & half == 0) {
            let differences = (rows[north] >> half ^ rows[north + half]) & west;
            rows[north] ^= differences << half;
            rows[north + half] ^= differences;
        }
    }
}
