//! Cutting a tree down to a rectangle.

use foldhash::HashMap;
use num_bigint::BigInt;

use super::Memo;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::Bounds;
use crate::quadtree::{Axis, Grain, Id, SharedStore, Store, Tree, within_leaf};

impl Tree {
    /// The cells that lie in `region`.
    pub fn cropped(&self, region: &Bounds, limit: usize, control: &mut Control) -> Result<Self> {
        let Some(kept) = self.bounds().and_then(|bounds| bounds.intersection(region)) else {
            return Ok(Self { store: self.store.another(limit), ..Self::empty(limit) });
        };
        let edge = |axis: Axis, at: BigInt, keeps_far| Edge { axis, at: at + self.half() - axis.offset(), keeps_far };
        let edges = [
            edge(Axis::X, kept.columns().start, true),
            edge(Axis::X, kept.columns().end - 1, false),
            edge(Axis::Y, kept.rows().start, true),
            edge(Axis::Y, kept.rows().end - 1, false),
        ];
        let memo = Memo::new(limit, control);
        let mut cut = Cut { from: &self.store, to: self.store.another(limit), edges, memo, copies: HashMap::default() };
        let root = cut.node(self.root, self.level, [true; 4])?;
        Self::trimmed(cut.to, root, self.level)
    }
}

/// The last row or column that is kept on one side, counted from the tree's corner.
struct Edge {
    axis: Axis,
    at: BigInt,
    keeps_far: bool,
}

/// For each edge, whether it runs through a node. It meets every node of one level at the same place.
type Crossings = [bool; 4];

struct Cut<'a, 'c> {
    from: &'a Store,
    to: SharedStore,
    edges: [Edge; 4],
    memo: Memo<'a, 'c, (Id, Crossings)>,
    copies: HashMap<Id, Id>,
}

impl Cut<'_, '_> {
    fn node(&mut self, id: Id, level: u32, crossings: Crossings) -> Result<Id> {
        if id == Id::EMPTY || crossings == [false; 4] {
            return self.to.import(self.from, id, &mut self.copies);
        }
        if let Some(known) = self.memo.get(&(id, crossings)) {
            return Ok(known);
        }
        let result = if id.is_leaf() {
            self.leaf(id, crossings)?
        } else {
            let mut children = self.from.children(id);
            for (quarter, child) in children.iter_mut().enumerate() {
                *child = match self.crossings_of(quarter, level, crossings) {
                    Some(crossings) => self.node(*child, level - 1, crossings)?,
                    None => Id::EMPTY,
                };
            }
            self.to.join(children)?
        };
        self.memo.remember((id, crossings), result)
    }

    /// Those of one quarter of a node, or `None` if it is all cut off.
    fn crossings_of(&self, quarter: usize, level: u32, mut crossings: Crossings) -> Option<Crossings> {
        for (edge, crosses) in self.edges.iter().zip(&mut crossings).filter(|(_, crosses)| **crosses) {
            let is_far = edge.axis.is_far(quarter);
            *crosses = is_far == edge.at.bit(u64::from(level - 1));
            if !*crosses && is_far != edge.keeps_far {
                return None;
            }
        }
        Some(crossings)
    }

    #[inline(never)]
    fn leaf(&mut self, id: Id, crossings: Crossings) -> Result<Id> {
        let whole = self.from.leaf(id);
        let mut leaf = if self.from.grain == Grain::Bits { whole } else { whole.live_units() };
        for (edge, _) in self.edges.iter().zip(crossings).filter(|(_, crosses)| *crosses) {
            let from_edge = u32::MAX << within_leaf(&edge.at);
            let kept = if edge.keeps_far { from_edge } else { !(from_edge << 1) };
            for (y, row) in leaf.0.iter_mut().enumerate() {
                *row &= if edge.axis == Axis::X { kept } else { (kept >> y & 1).wrapping_neg() };
            }
        }
        self.to.add_leaf(&if self.from.grain == Grain::Bits { leaf } else { whole.states_within(&leaf) })
    }
}
