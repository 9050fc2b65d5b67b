//! What the tiles report must not depend on their phase.

use super::*;
use crate::reference::{CellSet, World};
use crate::rule::Rule;
use crate::testing::Dice;

fn tiles_with(cells: &CellSet) -> Tiles {
    let kernel = Kernel::new(Rule::life().against_background(), u32::MAX);
    let mut tiles = Tiles::new(Topology::INFINITE, kernel, usize::MAX);
    cells.iter().for_each(|&(x, y)| tiles.toggle_cell(x, y).unwrap());
    tiles
}

#[test]
fn fingerprints_and_changes_are_those_of_the_cells_in_either_phase() {
    let mut expected = World::new("B3/S23", &Dice::new(14).soup(-40..40, -40..40));
    let mut tiles = tiles_with(&expected.cells);
    for _ in 0..40 {
        let before = expected.cells.clone();
        expected.advance(1);
        tiles.step(1, false, &mut Workers::new(1)).unwrap();
        assert_eq!(tiles.changed_cells(), before.symmetric_difference(&expected.cells).count() as u64);
        assert_eq!(tiles.fingerprint(), tiles_with(&expected.cells).fingerprint());
        assert_ne!(tiles.fingerprint(), tiles_with(&before).fingerprint());
    }
}
