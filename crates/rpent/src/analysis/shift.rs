//! Whether two patterns differ only in where they lie.

use num_bigint::BigInt;

use crate::control::Control;
use crate::error::Result;
use crate::options::Options;
use crate::pattern::{Edit, Pattern};

/// How far the cells of `from` must move to be those of `to`, if they have one shape.
pub fn shift_between(
    from: &Pattern,
    to: &Pattern,
    options: Options,
    control: &mut Control,
) -> Result<Option<[BigInt; 2]>> {
    let (Some(start), Some(end)) = (from.bounds(), to.bounds()) else { return Ok(None) };
    if (&start.width, &start.height) != (&end.width, &end.height) || from.population() != to.population() {
        return Ok(None);
    }
    let shift = [end.x - start.x, end.y - start.y];
    Ok(moved(from, shift.clone(), options, control)?.cells.same_cells(&to.cells).then_some(shift))
}

/// The cells alone, moved.
pub fn moved(pattern: &Pattern, [dx, dy]: [BigInt; 2], options: Options, control: &mut Control) -> Result<Pattern> {
    let mut cells = pattern.bare();
    cells.edit(&Edit::Shift(dx, dy), options, control)?;
    Ok(cells)
}
