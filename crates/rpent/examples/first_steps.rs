//! The example in the README.

use rpent::{Edges, Pattern, Universe, grid};

fn main() -> rpent::Result<()> {
    // Your own array, in place and without allocating.
    let mut board = vec![vec![0, 0, 0], vec![1, 1, 1], vec![0, 0, 0]];
    grid::step_in_place(&mut board, Edges::Dead)?;
    assert_eq!(board, [[0, 1, 0], [0, 1, 0], [0, 1, 0]]);

    // The infinite plane.
    let mut universe = Universe::from_pattern(&Pattern::builtin("acorn")?);
    universe.advance(5206)?;
    assert_eq!(universe.population(), 633u32.into());
    Ok(())
}
