//! Cutting a tree down to a grid.

use foldhash::HashMap;
use num_bigint::BigInt;
use num_traits::Signed;

use super::{Axis, Id, Store, Tree, within_leaf};
use crate::error::Result;
use crate::topology::Topology;

impl Tree {
    /// Drops the cells that lie outside a grid.
    pub fn clip(&mut self, topology: &Topology) -> Result<()> {
        for (axis, range) in [(Axis::X, &topology.columns), (Axis::Y, &topology.rows)] {
            let Some(range) = range else { continue };
            for (edge, keep_far) in [(range.start, true), (range.end, false)] {
                let edge = self.half() + edge - axis.offset();
                if edge.is_negative() || edge.bits() > self.level.into() {
                    // The cut misses the tree, which is all kept or all dropped.
                    if edge.is_negative() != keep_far {
                        self.root = Id::EMPTY;
                    }
                } else {
                    let cut = Cut { axis, edge, keep_far };
                    self.root = cut.apply(&mut self.store, self.root, self.level, &mut HashMap::default())?;
                }
            }
        }
        self.trim()
    }
}

/// A straight cut through a tree, `edge` cells from its top or left side.
struct Cut {
    axis: Axis,
    edge: BigInt,
    keep_far: bool,
}

impl Cut {
    /// The cut meets every node of one level at the same place, so results can be shared.
    fn apply(&self, store: &mut Store, id: Id, level: u32, done: &mut HashMap<Id, Id>) -> Result<Id> {
        if id == Id::EMPTY {
            return Ok(id);
        }
        if let Some(&result) = done.get(&id) {
            return Ok(result);
        }
        let result = if id.is_leaf() {
            let edge = within_leaf(&self.edge);
            let mut leaf = store.leaf(id);
            for (y, row) in (0..).zip(&mut leaf.0) {
                let far = if self.axis == Axis::X { u32::MAX << edge } else { u32::from(y >= edge).wrapping_neg() };
                *row &= if self.keep_far { far } else { !far };
            }
            store.add_leaf(&leaf)?
        } else {
            let mut children = store.children(id);
            for (quarter, child) in children.iter_mut().enumerate() {
                if self.axis.is_far(quarter) == self.edge.bit(u64::from(level - 1)) {
                    *child = self.apply(store, *child, level - 1, done)?;
                } else if self.axis.is_far(quarter) != self.keep_far {
                    *child = Id::EMPTY;
                }
            }
            store.join(children)?
        };
        done.insert(id, result);
        Ok(result)
    }
}
