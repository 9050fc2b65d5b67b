//! The stages of HashLife's recursion. Each takes a batch of squares from the stack, and pushes what it makes of them.

use super::context::{Context, Halt, Places};
use crate::quadtree::{Id, Joins, Quad, Store, Wanted};

/// The most squares that a stage asks for, for each node of a batch.
pub const JOINS_PER_NODE: usize = 9;

/// The 2×2 square at column `x` and row `y` of a grid of nodes that is `side` wide.
#[inline(always)]
pub fn quad_at<T: Copy>(grid: &[T], side: usize, x: usize, y: usize) -> [T; 4] {
    let at = y * side + x;
    [grid[at], grid[at + 1], grid[at + side], grid[at + side + 1]]
}

/// The sixteen children of four nodes, in reading order.
#[inline(always)]
pub fn sixteen(store: &Store, [a, b, c, d]: Quad) -> [Id; 16] {
    let [a, b, c, d] = [store.children(a), store.children(b), store.children(c), store.children(d)];
    [a[0], a[1], b[0], b[1], a[2], a[3], b[2], b[3], c[0], c[1], d[0], d[1], c[2], c[3], d[2], d[3]]
}

fn prefetch_children(context: &Context, nodes: Places) {
    for &id in &context.stack[nodes] {
        context.store.children(id).into_iter().for_each(|child| context.store.prefetch_node(child));
    }
}

/// Each node's nine squares of half its side. Those in the corners are its own children.
#[inline(never)]
pub fn nine_squares(context: &mut Context, room: &mut [Wanted], nodes: Places) -> Result<Places, Halt> {
    prefetch_children(context, nodes.clone());
    let nines = context.push_empty(9 * nodes.len());
    let (below, list) = context.stack.split_at_mut(nines.start);
    let mut joins = Joins::new(context.store, room);
    for ((&id, nine), first) in below[nodes].iter().zip(list.as_chunks_mut::<9>().0).zip((0..).step_by(9)) {
        let children = context.store.children(id);
        [nine[0], nine[2], nine[6], nine[8]] = children;
        let grid = sixteen(context.store, children);
        joins.ask(quad_at(&grid, 4, 1, 0), first + 1);
        joins.ask(quad_at(&grid, 4, 0, 1), first + 3);
        joins.ask(quad_at(&grid, 4, 1, 1), first + 4);
        joins.ask(quad_at(&grid, 4, 2, 1), first + 5);
        joins.ask(quad_at(&grid, 4, 1, 2), first + 7);
    }
    joins.answer(&mut context.writer, list)?;
    Ok(nines)
}

/// The centres of each node's nine squares, as they are now: when the step is shorter than a node determines,
/// no time passes in the first half.
#[inline(never)]
pub fn nine_centres(
    context: &mut Context,
    room: &mut [Wanted],
    nodes: Places,
    are_leaves: bool,
) -> Result<Places, Halt> {
    prefetch_children(context, nodes.clone());
    let store = context.store;
    let grid_of = |id| sixteen(store, store.children(id));
    if !are_leaves {
        context.stack[nodes.clone()].iter().flat_map(|&id| grid_of(id)).for_each(|id| store.prefetch_node(id));
    }
    let nines = context.push_empty(9 * nodes.len());
    let (below, list) = context.stack.split_at_mut(nines.start);
    let mut joins = Joins::new(store, room);
    for (&id, first) in below[nodes].iter().zip((0..).step_by(9)) {
        let grid = grid_of(id);
        for square in 0..9 {
            let quad = quad_at(&grid, 4, square % 3, square / 3);
            if are_leaves {
                list[first + square] = context.writer.centre(quad)?;
            } else {
                joins.ask(store.middle_quarters(quad), first + square);
            }
        }
    }
    joins.answer(&mut context.writer, list)?;
    Ok(nines)
}

/// The four squares that each nine make.
#[inline(never)]
pub fn four_squares(context: &mut Context, room: &mut [Wanted], nines: Places) -> Result<Places, Halt> {
    let fours = context.push_empty(nines.len() / 9 * 4);
    let (below, list) = context.stack.split_at_mut(fours.start);
    let mut joins = Joins::new(context.store, room);
    for (nine, first) in below[nines].as_chunks::<9>().0.iter().zip((0..).step_by(4)) {
        joins.ask(quad_at(nine, 3, 0, 0), first);
        joins.ask(quad_at(nine, 3, 1, 0), first + 1);
        joins.ask(quad_at(nine, 3, 0, 1), first + 2);
        joins.ask(quad_at(nine, 3, 1, 1), first + 3);
    }
    joins.answer(&mut context.writer, list)?;
    Ok(fours)
}

/// The square that each four make.
#[inline(never)]
pub fn one_square(context: &mut Context, room: &mut [Wanted], fours: Places) -> Result<Places, Halt> {
    let ones = context.push_empty(fours.len() / 4);
    let (below, list) = context.stack.split_at_mut(ones.start);
    let mut joins = Joins::new(context.store, room);
    for (place, &four) in below[fours].as_chunks::<4>().0.iter().enumerate() {
        joins.ask(four, place);
    }
    joins.answer(&mut context.writer, list)?;
    Ok(ones)
}
