//! Surveys a node, from the surveys of its quarters and of the squares that lie across the seams between them.

use super::lanes::{EAST, EdgeSet, NORTH, SOUTH, Survey, WEST};
use super::probe;
use crate::engine::Work;
use crate::engine::hashlife::base::BaseCase;
use crate::engine::hashlife::context::{Context, Halt};
use crate::engine::hashlife::question::Question;
use crate::engine::hashlife::stages::{quad_at, sixteen};
use crate::quadtree::{Id, LEAF_LEVEL, LEAF_SIDE, Leaf, Quad};

/// The work of looking at a node's quarters, of putting its survey together, and of stepping a leaf.
const GLANCE_WORK: Work = 30;
const NODE_WORK: Work = 300;
const LEAF_WORK: Work = 600;

/// The edges that each quarter shares with the whole.
const OUTER_EDGES: [EdgeSet; 4] = [NORTH | WEST, NORTH | EAST, SOUTH | WEST, SOUTH | EAST];
/// Each seam's square: its column and row among the nine, and the edges that make each quarter near the seam.
const SEAMS: [(usize, usize, [Option<EdgeSet>; 4]); 5] = [
    (1, 0, [Some(EAST), Some(WEST), None, None]),
    (1, 2, [None, None, Some(EAST), Some(WEST)]),
    (0, 1, [Some(SOUTH), None, Some(NORTH), None]),
    (2, 1, [None, Some(SOUTH), None, Some(NORTH)]),
    (1, 1, [Some(SOUTH | EAST), Some(SOUTH | WEST), Some(NORTH | EAST), Some(NORTH | WEST)]),
];

/// `None` if the square holds more than streams.
pub fn survey(context: &mut Context, id: Id, level: u32) -> Result<Option<Survey>, Halt> {
    let found = find(context, id, level)?;
    Ok((found != Id::TANGLED).then(|| Survey::from_leaf(context.store.leaf(found))))
}

/// The leaf that holds the square's survey, or [`Id::TANGLED`].
#[inline]
fn find(context: &mut Context, id: Id, level: u32) -> Result<Id, Halt> {
    let holder = if id.is_leaf() { context.writer.note(Question::Survey.about([id, Id::EMPTY]))? } else { id };
    match context.store.node(holder).survey.get() {
        Id::UNKNOWN => make(context, id, holder, level),
        known => Ok(known),
    }
}

fn make(context: &mut Context, id: Id, holder: Id, level: u32) -> Result<Id, Halt> {
    let top = context.stack.len();
    context.hold(holder);
    let found = if id.is_leaf() { of_leaf(context, id)? } else { of_node(context, context.store.children(id), level)? };
    context.store.node(holder).survey.set(found);
    context.stack.truncate(top);
    Ok(found)
}

#[inline(never)]
fn of_leaf(context: &mut Context, id: Id) -> Result<Id, Halt> {
    context.spend_on_streams(LEAF_WORK)?;
    let BaseCase::Bits(base) = &context.base else { unreachable!("streams are off for states") };
    let survey = probe::survey(&base.kernel, &context.store.leaf(id), &mut context.draft);
    keep(context, survey)
}

fn keep(context: &mut Context, survey: Option<Survey>) -> Result<Id, Halt> {
    Ok(survey.map_or(Ok(Id::TANGLED), |survey| context.writer.add_leaf(&survey.to_leaf()))?)
}

fn of_node(context: &mut Context, quarters: Quad, level: u32) -> Result<Id, Halt> {
    context.spend_on_streams(GLANCE_WORK)?;
    if level > LEAF_LEVEL + 1 && quarters.iter().any(|&id| context.store.node(id).survey.get() == Id::TANGLED) {
        return Ok(Id::TANGLED);
    }
    // The surveys of the nine squares. That of a seam with no cell near it would add nothing, and is left empty.
    let mut nine = [Id::EMPTY; 9];
    let mut edges = [0; 4];
    for (quarter, place) in [0, 2, 6, 8].into_iter().enumerate() {
        nine[place] = find(context, quarters[quarter], level - 1)?;
        if nine[place] == Id::TANGLED {
            return Ok(Id::TANGLED);
        }
        edges[quarter] = Survey::from_leaf(context.store.leaf(nine[place])).edges;
    }
    for (x, y, near) in SEAMS {
        if near.iter().zip(edges).any(|(near, edges)| near.is_some_and(|near| edges & near == near)) {
            let square = across_seam(context, quarters, x, y, level)?;
            nine[3 * y + x] = find(context, square, level - 1)?;
            if nine[3 * y + x] == Id::TANGLED {
                return Ok(Id::TANGLED);
            }
        }
    }

    context.spend_on_streams(NODE_WORK)?;
    context.tally.pieces += 1;
    context.draft.clear();
    for (place, &part) in (0..).zip(&nine).filter(|&(_, &part)| part != Id::EMPTY) {
        let [x, y] = [place % 3, place / 3].map(|at| at << (level - 2));
        context.draft.add_part(&Survey::from_leaf(context.store.leaf(part)), x, y);
    }
    let survey = context.draft.finish(edges.iter().zip(OUTER_EDGES).fold(0, |all, (edges, outer)| all | edges & outer));
    keep(context, survey)
}

/// The square at a column and row of the nine that these quarters make.
fn across_seam(context: &mut Context, quarters: Quad, x: usize, y: usize, level: u32) -> Result<Id, Halt> {
    let square = if level == LEAF_LEVEL + 1 {
        let leaves = quarters.map(|id| context.store.leaf(id));
        context.writer.add_leaf(&Leaf::within(&leaves, x * LEAF_SIDE / 2, y * LEAF_SIDE / 2))?
    } else {
        context.writer.join(quad_at(&sixteen(context.store, quarters), 4, x, y))?
    };
    Ok(context.hold(square))
}
