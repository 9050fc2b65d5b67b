//! Dropping the cells that are off a board or a grid, with a warning.

use num_traits::Zero;

use super::{Pattern, Setting};
use crate::control::Control;
use crate::error::Result;
use crate::quadtree::{Operation, Trees};
use crate::topology::Topology;

impl Pattern {
    /// A pattern, without the cells that are off its board or grid.
    pub(crate) fn clipped(cells: impl Into<Trees>, setting: Setting) -> Result<Self> {
        let cells = cells.into();
        let Some(kept) = cut_to_grid(&cells, setting.topology(), cells.live.store.limit)? else {
            return Ok(Self::new(cells, setting));
        };
        let space =
            if setting.board.is_some() { "the board".into() } else { format!("the grid {}", setting.rule.topology) };
        Ok(Self { warnings: vec![dropped(&cells, &kept, &space)], ..Self::new(kept, setting) })
    }
}

/// Cells that are to be combined with a pattern, as that can hold them; and a warning if some that are off its grid
/// would have come alive.
pub(crate) fn fitted_for(
    operation: Operation,
    cells: &Trees,
    setting: &Setting,
    limit: usize,
) -> Result<(Trees, Vec<String>)> {
    let are_added = operation.apply(false, true);
    let mut cells = cells.clone();
    if setting.rule.states() == 2 {
        cells.states = None;
    } else if are_added {
        setting.rule.check_state(cells.highest_state().into())?;
    }
    let Some(kept) = cut_to_grid(&cells, setting.topology(), limit)? else { return Ok((cells, Vec::new())) };
    let warning = are_added.then(|| dropped(&cells, &kept, "the edges"));
    Ok((kept, warning.into_iter().collect()))
}

/// The cells that are on a grid, unless that is all of them.
fn cut_to_grid(cells: &Trees, topology: &Topology, limit: usize) -> Result<Option<Trees>> {
    if topology.is_infinite() {
        return Ok(None);
    }
    let Some(bounds) = cells.live.bounds() else { return Ok(None) };
    let grid = topology.within(&bounds);
    if grid.contains(&bounds) {
        return Ok(None);
    }
    cells.cropped(&grid, limit, &mut Control::new()).map(Some)
}

fn dropped(all: &Trees, kept: &Trees, space: &str) -> String {
    let lost = all.live.population() - kept.live.population();
    debug_assert!(!lost.is_zero());
    format!("live cells outside {space} were dropped: {lost}")
}
