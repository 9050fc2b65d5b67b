//! The plain stepper, one cell at a time. Every tuned engine is tested against it.

use std::collections::BTreeSet;

use crate::rule::table::{Table, cell};
use crate::topology::Topology;

/// The live cells.
pub type Cells = BTreeSet<(i64, i64)>;

/// The generation after `live`.
pub fn step(live: &Cells, table: &Table, topology: &Topology) -> Cells {
    let next = |&(x, y): &(i64, i64)| {
        let is_live = |&(dx, dy): &(i64, i64)| topology.resolve(x + dx, y + dy).is_some_and(|at| live.contains(&at));
        table.next(cell::offsets().filter(is_live).map(|(dx, dy)| cell::at(dx, dy)).sum())
    };
    candidates(live, topology).into_iter().filter(next).collect()
}

/// Every cell of a small grid; on a large one, those that have a live neighbour.
fn candidates(live: &Cells, topology: &Topology) -> Cells {
    match (&topology.columns, &topology.rows) {
        (Some(columns), Some(rows)) if topology.size().is_some_and(|(width, height)| width * height <= 1 << 16) => {
            columns.clone().flat_map(|x| rows.clone().map(move |y| (x, y))).collect()
        }
        _ => live
            .iter()
            .flat_map(|&(x, y)| cell::offsets().filter_map(move |(dx, dy)| topology.resolve(x + dx, y + dy)))
            .collect(),
    }
}
