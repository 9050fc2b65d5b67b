//! A torus laid out on the plane, so that what lies across its edges can be seen whole.

use num_bigint::{BigInt, BigUint};

use crate::control::Control;
use crate::error::Result;
use crate::geometry::{AROUND, Bounds};
use crate::pattern::Pattern;
use crate::quadtree::{Operation, Tree};
use crate::topology::Edges;

/// The cells of a torus or a tube, with those that lie within `margin` past its edges, up to one whole copy; and the
/// rectangle in which everything has its top-left corner just once. `None` for any other grid.
pub fn with_margin(
    pattern: &Pattern,
    margin: &BigUint,
    limit: usize,
    control: &mut Control,
) -> Result<Option<(Tree, Bounds)>> {
    let (Some(Edges::Wrap), Some(bounds)) = (pattern.edges(), pattern.bounds()) else { return Ok(None) };
    let topology = pattern.setting.topology();
    let grid = topology.within(&bounds);
    let seen = grid.grown(margin);
    let (width, height) = topology.sides();
    let mut cells = pattern.cells.live.compact(limit)?;
    // An infinite side is 0, and has no copies beside it.
    let is_copy = |&(x, y): &(i64, i64)| (x, y) != (0, 0) && (x == 0 || width > 0) && (y == 0 || height > 0);
    for (across, down) in AROUND.into_iter().filter(is_copy) {
        let dx = BigInt::from(width) * across;
        let dy = BigInt::from(height) * down;
        let part = Bounds { x: &seen.x - &dx, y: &seen.y - &dy, ..seen.clone() };
        let copy = pattern.cells.live.cropped(&part, limit, control)?.translated(&dx, &dy, limit, control)?;
        cells.combine(&copy, Operation::Union, limit, control)?;
    }
    Ok(Some((cells, grid)))
}

/// For a grid whose edges join in a way that is not laid out.
pub fn warning(pattern: &Pattern) -> Option<String> {
    let is_twisted = !pattern.setting.topology().is_infinite() && pattern.edges().is_none();
    is_twisted
        .then(|| "this grid's edges join with a shift or a twist, so what lies across them is seen in parts".into())
}
