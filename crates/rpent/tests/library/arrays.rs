//! Stepping a caller's own arrays, alone and in batches.

use rpent::{Batch, Edges, Options, Rule, grid};

use crate::support::dice;

#[test]
fn an_empty_board_is_fine() {
    assert_eq!(grid::step::<i32, Vec<i32>>(&[], Edges::Wrap).unwrap(), Vec::<Vec<i32>>::new());
    assert_eq!(grid::step::<i32, _>(&[vec![], vec![]], Edges::Wrap).unwrap(), [[0; 0]; 2]);
    assert!(grid::step_flat::<u8>(&[], 5, Edges::Dead).unwrap().is_empty());
}

#[test]
fn a_bad_board_is_named_and_left_alone() {
    for (last_row, place) in
        [(vec![1, 1], (2, 2)), (vec![1, 0, 2], (2, 2)), (vec![256, 0, 0], (2, 0)), (vec![0, -1, 0], (2, 1))]
    {
        let original = vec![vec![1, 1, 1], vec![0, 1, 0], last_row];
        let mut board = original.clone();
        assert_eq!(grid::step_in_place(&mut board, Edges::Dead).unwrap_err().cell(), Some(place));
        assert_eq!(board, original);
    }
    assert_eq!(grid::step_flat(&[0u8; 7], 3, Edges::Dead).unwrap_err().cell(), Some((2, 1)));
    assert!(grid::step_flat(&[0u8], 0, Edges::Dead).is_err());
}

#[test]
fn a_batch_is_its_boards_one_by_one() {
    let mut roll = dice(1);
    for (count, width, height) in [(1, 1, 1), (19, 32, 32), (8, 65, 2), (3, 5, 300), (2, 900, 700), (3000, 9, 7)] {
        for (edges, bits) in
            [(Edges::Dead, 512), (Edges::Wrap, 512), (Edges::Wrap, 256), (Edges::Dead, 128), (Edges::Wrap, 64)]
        {
            let mut cells: Vec<u8> = (0..count * width * height).map(|_| roll(0..2) as u8).collect();
            let mut batch = Batch::new(&cells, width, height, &Rule::life(), edges)
                .unwrap()
                .options(Options::new().max_vector_bits(bits));
            batch.advance(3).unwrap();
            for board in cells.chunks_mut(width * height) {
                (0..3).for_each(|_| grid::step_flat_in_place(board, width, edges).unwrap());
            }
            let mut result = vec![9; cells.len()];
            batch.copy_to(&mut result).unwrap();
            assert!(result == cells, "{count} of {width}x{height}");
            assert!(
                batch.populations().eq(cells
                    .chunks(width * height)
                    .map(|board| board.iter().map(|&cell| u64::from(cell)).sum::<u64>()))
            );
        }
    }
}
