//! Surveys a leaf, by stepping it for a period.
//!
//! Nothing is known of what lies outside a leaf, so after g generations only the cells that are g from its edges
//! count. A larger square is surveyed through leaves that overlap, which between them see all that counts in it.

use super::lanes::{AXES, Axis, Band, Draft, EAST, EdgeSet, Heading, NORTH, PERIOD, SOUTH, Survey, WEST};
use crate::geometry::ones;
use crate::kernel::Kernel;
use crate::kernel::window::{Run, SIDE, Window};
use crate::quadtree::Leaf;

/// A cell further than this from an edge has no effect on the cells that are left unknown there after a period.
const NEAR: usize = 2 * PERIOD;

type Rows = [u32; SIDE];

/// `None` if the leaf holds more than streams.
pub fn survey(kernel: &Kernel, leaf: &Leaf, draft: &mut Draft) -> Option<Survey> {
    let start = &leaf.0;
    let mut windows = [Window(*start)];
    kernel.stepper.advance_windows(&mut windows, Run { generations: PERIOD, odd: false, margin: PERIOD });
    let end = &windows[0].0;
    // For each axis and heading, the lanes whose cells did not end up as that motion would have them.
    let strays = AXES.map(|axis| {
        Heading::BOTH.map(|heading| {
            let expected = moved(start, heading.velocity(axis));
            lanes(axis, &inside(&std::array::from_fn(|y| end[y] ^ expected[y]), PERIOD))
        })
    });
    if strays.iter().all(|[forward, back]| forward & back != 0) {
        return None;
    }

    let mut ever_alive = *start;
    for generations in 1..=PERIOD {
        let cells = inside(&stepped(kernel, start, generations), generations);
        ever_alive.iter_mut().zip(cells).for_each(|(row, cells)| *row |= cells);
    }
    draft.clear();
    for (axis, strays) in AXES.into_iter().zip(strays) {
        for bit in ones(lanes(axis, &ever_alive)) {
            let agrees = Heading::BOTH.into_iter().filter(|&heading| strays[heading as usize] >> bit & 1 == 0);
            draft.add_band(Band::of_lane(axis, first_lane(axis) + bit as i32, agrees.map(Heading::bit).sum()));
        }
    }
    draft.finish(edges(start))
}

fn first_lane(axis: Axis) -> i32 {
    *axis.lanes_across(SIDE as i32).start()
}

/// A bit for each lane that has one of these cells, from the first that crosses the leaf.
fn lanes(axis: Axis, cells: &Rows) -> u64 {
    let has_lane_per_column = axis.lane(1, 0) == 1;
    let first = first_lane(axis);
    (0..).zip(cells).fold(0, |lanes, (y, &row)| {
        let row = if has_lane_per_column { row } else { u32::from(row != 0) };
        lanes | u64::from(row) << (axis.lane(0, y) - first)
    })
}

fn moved(cells: &Rows, (dx, dy): (i32, i32)) -> Rows {
    std::array::from_fn(|y| {
        let row = cells.get(y.wrapping_add_signed(-dy as isize)).copied().unwrap_or(0);
        if dx < 0 { row >> -dx } else { row << dx }
    })
}

/// The cells that are at least `margin` from every edge.
fn inside(cells: &Rows, margin: usize) -> Rows {
    let columns = u32::MAX << margin & u32::MAX >> margin;
    std::array::from_fn(|y| if (margin..SIDE - margin).contains(&y) { cells[y] & columns } else { 0 })
}

/// The whole leaf after some generations, as if nothing were outside it. The kernel spoils a window's margin,
/// so each corner is moved in from the edges and stepped in a window of its own.
fn stepped(kernel: &Kernel, start: &Rows, generations: usize) -> Rows {
    const IN: i32 = PERIOD as i32;
    const SHIFTS: [(i32, i32); 4] = [(IN, IN), (-IN, IN), (IN, -IN), (-IN, -IN)];
    let mut windows = SHIFTS.map(|shift| Window(moved(start, shift)));
    kernel.stepper.advance_windows(&mut windows, Run { generations, odd: false, margin: PERIOD });
    let mut cells = [0; SIDE];
    for (window, (dx, dy)) in windows.iter().zip(SHIFTS) {
        cells.iter_mut().zip(moved(&inside(&window.0, PERIOD), (-dx, -dy))).for_each(|(row, part)| *row |= part);
    }
    cells
}

fn edges(cells: &Rows) -> EdgeSet {
    let columns = |rows: &[u32]| rows.iter().fold(0, |columns, row| columns | row);
    let near = [
        (NORTH, columns(&cells[..NEAR])),
        (SOUTH, columns(&cells[SIDE - NEAR..])),
        (WEST, columns(cells) << (SIDE - NEAR)),
        (EAST, columns(cells) >> (SIDE - NEAR)),
    ];
    near.into_iter().filter(|&(_, cells)| cells != 0).map(|(edge, _)| edge).sum()
}
