//! Moving a layer, cutting it along lanes, and uniting two.
//!
//! Each leaves on the stack what it has made, until its caller has a result that holds those parts.

use foldhash::HashMap;

use super::lanes::{Axis, Band};
use crate::engine::Work;
use crate::engine::hashlife::context::{Context, Halt};
use crate::engine::hashlife::question::Question;
use crate::engine::hashlife::stages::{quad_at, sixteen};
use crate::geometry::ones;
use crate::quadtree::{Id, LEAF_LEVEL, Leaf, Quad};

/// The work of making one node.
const NODE_WORK: Work = 80;
/// A cut's memo is outside the memory limit, so it starts again at this many squares.
const MOST_REMEMBERED: usize = 7000;

/// Joins what `quarter` makes for each column and row.
#[inline(always)]
fn join(
    context: &mut Context,
    mut quarter: impl FnMut(&mut Context, usize, usize) -> Result<Id, Halt>,
) -> Result<Id, Halt> {
    context.spend_on_streams(NODE_WORK)?;
    let top = context.stack.len();
    let mut quarters = [Id::EMPTY; 4];
    for (i, id) in quarters.iter_mut().enumerate() {
        *id = quarter(context, i % 2, i / 2)?;
        context.hold(*id);
    }
    let joined = context.writer.join(quarters)?;
    context.stack.truncate(top);
    Ok(joined)
}

/// The square that starts at (`x`, `y`) in four of its own level. Both are whole leaves, and less than its side.
pub fn window(context: &mut Context, quad: Quad, level: u32, x: u32, y: u32) -> Result<Id, Halt> {
    if (x, y) == (0, 0) || quad == [Id::EMPTY; 4] {
        return Ok(quad[0]);
    }
    let grid = sixteen(context.store, quad);
    let half = 1 << (level - 1);
    join(context, |context, column, row| {
        let quad = quad_at(&grid, 4, column + (x / half) as usize, row + (y / half) as usize);
        window(context, quad, level - 1, x % half, y % half)
    })
}

/// The square that has the live cells of both layers.
///
/// Its note stays on the stack. Otherwise a retry would make again all the notes below it, and might never get further.
pub fn union(context: &mut Context, layers: [Id; 2], level: u32) -> Result<Id, Halt> {
    if let [Id::EMPTY, only] | [only, Id::EMPTY] = layers {
        return Ok(only);
    }
    let store = context.store;
    let note = context.writer.note(Question::Union.about(layers))?;
    context.hold(note);
    if store.future(note) == Id::UNKNOWN {
        let united = if level == LEAF_LEVEL {
            unite_leaves(context, layers)?
        } else {
            let quarters = layers.map(|id| store.children(id));
            join(context, |context, x, y| union(context, quarters.map(|quad| quad[2 * y + x]), level - 1))?
        };
        store.node(note).future.set(united);
    }
    Ok(store.future(note))
}

/// Not inlined, so that its leaves take no room in the frames of the recursion.
#[inline(never)]
fn unite_leaves(context: &mut Context, layers: [Id; 2]) -> Result<Id, Halt> {
    let [first, second] = layers.map(|id| context.store.leaf(id).0);
    Ok(context.writer.add_leaf(&Leaf(std::array::from_fn(|y| first[y] | second[y])))?)
}

/// Keeps the cells in some bands, and drops the others.
pub struct Cut {
    axis: Axis,
    bands: Vec<Band>,
    /// By the square and the lane of its corner.
    done: HashMap<(Id, i32), Id>,
}

impl Cut {
    pub fn new(axis: Axis, bands: Vec<Band>) -> Self {
        Self { axis, bands, done: HashMap::default() }
    }

    /// What is kept of a square whose corner is on this lane.
    pub fn apply(&mut self, context: &mut Context, id: Id, level: u32, corner: i32) -> Result<Id, Halt> {
        let lanes = self.axis.lanes_across(1 << level);
        let first = corner + lanes.start();
        let last = corner + lanes.end();
        if id == Id::EMPTY || self.bands.iter().all(|band| band.last < first || last < band.first) {
            return Ok(Id::EMPTY);
        }
        if self.bands.iter().any(|band| band.first <= first && last <= band.last) {
            return Ok(id);
        }
        if let Some(&kept) = self.done.get(&(id, corner)) {
            return Ok(kept);
        }
        let kept = if level == LEAF_LEVEL {
            context.writer.add_leaf(&self.of_leaf(context.store.leaf(id), corner))?
        } else {
            let quarters = context.store.children(id);
            join(context, |context, x, y| {
                let lane = self.axis.lane((x as i32) << (level - 1), (y as i32) << (level - 1));
                self.apply(context, quarters[2 * y + x], level - 1, corner + lane)
            })?
        };
        if self.done.len() == MOST_REMEMBERED {
            self.done.clear();
        }
        self.done.insert((id, corner), kept);
        Ok(kept)
    }

    fn of_leaf(&self, mut leaf: Leaf, corner: i32) -> Leaf {
        for (y, row) in (0..).zip(&mut leaf.0) {
            let is_kept = |&x: &u32| {
                let lane = corner + self.axis.lane(x as i32, y);
                self.bands.iter().any(|band| (band.first..=band.last).contains(&lane))
            };
            *row = ones((*row).into()).filter(is_kept).map(|x| 1 << x).sum();
        }
        leaf
    }
}
