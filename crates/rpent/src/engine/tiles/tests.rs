//! What the tiles report and hold. Their cells are checked in `universe`.

use super::*;
use crate::reference::{CellSet, World};
use crate::rule::Rule;
use crate::testing::Dice;

fn tiles_with(cells: &CellSet) -> Tiles {
    tiles_within(usize::MAX, cells)
}

fn tiles_within(limit: usize, cells: &CellSet) -> Tiles {
    let kernel = Kernel::new(Rule::life().against_background().unwrap(), u32::MAX);
    let mut tiles = Tiles::new(Topology::INFINITE, kernel, limit);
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

#[test]
fn the_flags_of_many_threads_keep_to_the_memory_limit() {
    const LIMIT: usize = 2 << 20;
    let gliders = (0..45 * 45)
        .flat_map(|i| [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| (x + 36 * (i % 45), y + 36 * (i / 45))));
    let mut tiles = tiles_within(LIMIT, &gliders.collect());
    tiles.step(4, false, &mut Workers::new(64)).unwrap();
    let flags_per_tile = tiles.visitors.len() - 1;
    assert!(flags_per_tile > 0);
    assert!(tiles.len() * (Tiles::BYTES_PER_TILE + flags_per_tile) <= LIMIT);
}
