//! Holds every engine to the reference stepper, at absolute positions.

use std::ops::ControlFlow;

use super::*;
use crate::engine::dense::Dense;
use crate::engine::tiles::Tiles;
use crate::engine::{self, Cells, Flat, FlatBits};
use crate::error::ErrorKind;
use crate::reference::{CellSet, World};
use crate::testing::{Dice, GRIDS, RULES, VECTOR_BITS};
use crate::topology::Edges;

pub fn pattern(cells: &CellSet, rule: &str) -> Pattern {
    Pattern::from_cells(cells.iter().copied()).unwrap().with_rule(&rule.parse().unwrap()).unwrap()
}

pub fn live(universe: &Universe) -> CellSet {
    universe.cells(Rect::ALL).unwrap().collect()
}

/// Runs the same cells on the plane or on the grid that `rule` names, and in the reference.
pub fn check_cells(cells: &CellSet, rule: &str, engines: &[Engine], steps: &[u64]) {
    check(&pattern(cells, rule), World::new(rule, cells), engines, steps);
}

pub fn check_board(start: &Pattern, rule: &str, edges: Edges, engines: &[Engine], steps: &[u64]) {
    let start = start.clone().with_edges(edges).unwrap().with_rule(&rule.parse().unwrap()).unwrap();
    let Rect { width, height, .. } = start.grid().unwrap();
    let cells = live(&Universe::from_pattern(&start));
    check(&start, World::board(rule, width as usize, height as usize, edges == Edges::Wrap, &cells), engines, steps);
}

/// Runs `start` through `steps` on each engine at each vector width.
fn check(start: &Pattern, mut expected: World, engines: &[Engine], steps: &[u64]) {
    let mut universes: Vec<_> = (engines.iter().flat_map(|&engine| VECTOR_BITS.map(|bits| (engine, bits))))
        .map(|(engine, bits)| {
            Universe::with_options(start, Options::new().engine(engine).max_vector_bits(bits)).unwrap()
        })
        .collect();
    for &step in steps {
        expected.advance(step);
        for universe in &mut universes {
            universe.advance(step).unwrap();
            assert!(
                live(universe) == expected.cells,
                "{start:?} on {} at {} with {:?}",
                universe.topology(),
                universe.generation(),
                universe.options
            );
            assert_eq!(universe.population(), expected.cells.len().into());
        }
    }
}

pub fn board(dice: &mut Dice, width: usize, height: usize) -> Pattern {
    let rows: Vec<Vec<u8>> = (0..height).map(|_| (0..width).map(|_| dice.below(2) as u8).collect()).collect();
    Pattern::from_rows(rows).unwrap()
}

#[test]
fn boards_of_every_width_near_a_word_or_a_vector() {
    let mut dice = Dice::new(2);
    for width in [1, 2, 3, 23, 24, 25, 31, 32, 33, 48, 63, 64, 65, 127, 128, 129, 255, 256, 257, 511, 512, 513] {
        for edges in [Edges::Dead, Edges::Wrap] {
            for height in [1, 2, dice.pick(&[3, 7, 8, 9, 15, 17])] {
                check_board(
                    &board(&mut dice, width, height),
                    "B3/S23",
                    edges,
                    &[Engine::Dense, Engine::Tiles],
                    &[1, 3],
                );
                check_board(
                    &board(&mut dice, height, width),
                    "B3/S23",
                    edges,
                    &[Engine::Dense, Engine::Tiles],
                    &[1, 3],
                );
            }
        }
    }
}

/// Only a run of several generations deals a row's words out in panels.
#[test]
fn boards_of_every_mix_of_panels() {
    let mut dice = Dice::new(15);
    for width in [64, 127, 128, 129, 192, 448, 1024, 2047, 2048, 2049, 4033] {
        for (rule, edges) in [("B3/S23", Edges::Dead), (dice.pick(&RULES), Edges::Wrap)] {
            check_board(&board(&mut dice, width, 9), rule, edges, &[Engine::Dense], &[4, 1, 7]);
        }
    }
}

#[test]
fn boards_under_every_kind_of_rule_hold_true_states() {
    let mut dice = Dice::new(3);
    for rule in RULES {
        for edges in [Edges::Dead, Edges::Wrap] {
            check_board(&board(&mut dice, 67, 21), rule, edges, &[Engine::Dense, Engine::Auto], &[1, 2, 5]);
        }
    }
}

#[test]
fn the_plane_under_every_kind_of_rule() {
    let mut dice = Dice::new(4);
    for rule in RULES {
        let x = dice.within(-70..40);
        let y = dice.within(-70..40);
        let start = dice.soup(x..x + 20, y..y + 20);
        check_cells(&start, rule, &[Engine::Tiles, Engine::HashLife, Engine::Auto], &[1, 2, 16, 3, 17, 1]);
    }
}

#[test]
fn every_kind_of_grid() {
    let mut dice = Dice::new(5);
    for grid in GRIDS {
        for rule in ["B3/S23", dice.pick(&RULES)] {
            check_cells(&dice.soup(-36..36, -31..31), &format!("{rule}:{grid}"), &[Engine::Tiles], &[1, 9, 8]);
        }
    }
}

#[test]
fn a_glider_crosses_the_edge_of_a_vast_grid() {
    for grid in [
        "T2000000000,2000000000",
        "K2000000000*,2000000000",
        "C2000000000,2000000000",
        "S2000000000",
        "P2000000000,2000000000",
    ] {
        let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| (x + 999_999_900, y + 999_999_870));
        check_cells(&glider.into(), &format!("B3/S23:{grid}"), &[Engine::Auto], &[400, 400, 400]);
    }
}

/// Too large for the reference, so the tiles, which it vouches for, stand in.
#[test]
fn large_boards_are_the_same_in_pieces_and_on_two_threads() {
    let mut dice = Dice::new(6);
    for (width, height, edges) in
        [(2113, 2100, Edges::Wrap), (2176, 2050, Edges::Dead), (70, 40_000, Edges::Wrap), (70_001, 5, Edges::Wrap)]
    {
        let start = board(&mut dice, width, height).with_edges(edges).unwrap();
        let run = |options: Options| {
            let mut universe = Universe::with_options(&start, options).unwrap();
            universe.advance(70).unwrap();
            universe.to_pattern().unwrap()
        };
        let expected = run(Options::new().engine(Engine::Tiles).threads(1));
        assert_eq!(run(Options::new().engine(Engine::Tiles).threads(2)), expected);
        for (bits, threads) in VECTOR_BITS.into_iter().flat_map(|bits| [(bits, 1), (bits, 2)]) {
            assert_eq!(run(Options::new().engine(Engine::Dense).threads(threads).max_vector_bits(bits)), expected);
        }
    }
}

/// Two threads run the long steps as a team, and the short ones in passes.
#[test]
fn steps_of_any_length_are_the_same_on_several_threads() {
    let mut dice = Dice::new(16);
    for rule in ["B3/S23", "B017/S01", "B02-a3i/S1e2"] {
        let start = pattern(&dice.soup(-20..20, -900..901), &format!("{rule}:T1500,1801"));
        let mut universes = [(Engine::Tiles, 1), (Engine::Dense, 2), (Engine::Dense, 3)].map(|(engine, threads)| {
            Universe::with_options(&start, Options::new().engine(engine).threads(threads)).unwrap()
        });
        for step in [33, 70, 1, 31, 65] {
            let [expected, two, three] = universes.each_mut().map(|universe| {
                universe.advance(step).unwrap();
                universe.to_pattern().unwrap()
            });
            assert!(two == expected && three == expected, "{rule} after a step of {step}");
        }
    }
}

#[test]
fn tiles_are_the_same_with_a_memo_for_each_share() {
    let start = pattern(&Dice::new(17).soup(-400..400, -400..400), "B3/S2-i34q");
    let [one, several] = [1, 3].map(|threads| {
        let mut universe =
            Universe::with_options(&start, Options::new().engine(Engine::Tiles).threads(threads)).unwrap();
        universe.advance(400).unwrap();
        (universe.to_pattern().unwrap(), universe.work())
    });
    assert!(one == several);
}

#[test]
fn tiles_still_know_their_windows_after_a_stay_in_hashlife() {
    let start = pattern(&Dice::new(18).soup(0..100, 0..100), "B3/S2-i34q");
    let work = |tiles: &mut dyn FlatBits| {
        let added = start.cells.live.scan(Rect::ALL, &mut |patch| tiles.add_patch(patch));
        let mut work = 0;
        let stepped = engine::advance(tiles, 256, false, &mut Workers::new(1), |_, stepped| {
            work += stepped.work;
            Ok(ControlFlow::Continue(()))
        });
        added.and(stepped).map(|_| work).unwrap()
    };
    let kernel = Universe::from_pattern(&start).kernel.bits().clone();
    let mut tiles = Box::new(Tiles::new(Topology::INFINITE, kernel, usize::MAX));
    let first = work(tiles.as_mut());
    let cells = tiles.population();
    let mut idle = tiles.into_idle().unwrap();
    assert_eq!(idle.population(), 0u8.into());
    assert!(work(idle.as_mut()) < first / 2);
    assert_eq!(idle.population(), cells);
}

#[test]
fn a_dense_step_is_short_where_a_table_must_be_read_without_shuffles() {
    let start = pattern(&CellSet::new(), "B2-a/S12:T4096,4096");
    let universe = Universe::with_options(&start, Options::new().max_vector_bits(64)).unwrap();
    let mut dense = Dense::new(universe.topology(), universe.kernel.bits().clone(), usize::MAX).unwrap();
    assert!(dense.step(1000, false, &mut Workers::new(1)).unwrap().generations <= 16);
}

#[test]
fn edits_wake_what_was_asleep() {
    let mut dice = Dice::new(7);
    for (rule, engine) in [("B3/S23", Engine::Tiles), ("B3/S23:T100,97", Engine::Tiles), ("B3/S23", Engine::HashLife)] {
        for step in [1, 2, 8] {
            let mut universe =
                Universe::with_options(&pattern(&CellSet::new(), rule), Options::new().engine(engine)).unwrap();
            let mut expected = World::new(rule, &CellSet::new());
            for _ in 0..40 {
                let x = dice.pick(&[-50, -14, 14, 47]);
                let y = dice.pick(&[-48, -10, 11, 46]);
                let edits = if dice.below(3) == 0 { dice.soup(x..x + 3, y..y + 3) } else { CellSet::new() };
                for cell in edits {
                    let alive = expected.cells.insert(cell) || !expected.cells.remove(&cell);
                    universe.set(cell.0, cell.1, alive).unwrap();
                    assert_eq!(universe.get(cell.0, cell.1), alive);
                }
                expected.advance(step);
                universe.advance(step).unwrap();
                assert_eq!(live(&universe), expected.cells);
            }
        }
    }
}

#[test]
fn switches_and_random_steps_change_nothing() {
    let mut dice = Dice::new(8);
    for round in 0..24 {
        let (rule, engines) = match round % 4 {
            0 => ("B3/S23:T90,70", [Engine::Dense, Engine::Tiles]),
            1 => ("B017/S01", [Engine::HashLife, Engine::Tiles]),
            // In this rule the tiles keep their memo while they are idle.
            2 => ("B3/S2-i34q", [Engine::HashLife, Engine::Tiles]),
            _ => ("B3/S23", [Engine::HashLife, Engine::Tiles]),
        };
        let start = pattern(&dice.soup(-20..20, -20..20), rule);
        let mut switched = Universe::from_pattern(&start);
        for _ in 0..12 {
            switched.policy = Policy::new(dice.pick(&engines));
            switched.advance(dice.below(200)).unwrap();
        }
        for engine in [engines[0], engines[1], Engine::Auto] {
            let mut whole = Universe::with_options(&start, Options::new().engine(engine)).unwrap();
            whole.advance_by(switched.generation()).unwrap();
            assert_eq!(live(&whole), live(&switched), "{rule} on {engine}");
            assert_eq!(whole.bounds(), switched.bounds());
        }
    }
}

#[test]
fn collecting_many_times_a_step_changes_nothing() {
    let bytes =
        |universe: &Universe| if let Holder::HashLife(hashlife) = &universe.holder { hashlife.bytes() } else { 0 };
    // Under B0 the odd count leaves a single step, which has a memo of its own.
    let rules = ["B3/S23", "B36/S23", "B0123478/S01234678", "B017/S01", "B3-k/S23"];
    for rule in rules {
        let start = pattern(&Dice::new(9).soup(0..100, 0..100), rule);
        let run = |options: Options| {
            let mut universe = Universe::with_options(&start, options).unwrap();
            [1, 4000, 1000].into_iter().for_each(|generations| universe.advance(generations).expect(rule));
            universe
        };
        let expected = run(Options::new().engine(Engine::Tiles)).to_pattern().unwrap();
        let roomy = bytes(&run(Options::new().engine(Engine::HashLife)));
        for limit in [roomy / 10, roomy / 20] {
            let cramped = run(Options::new().engine(Engine::HashLife).max_memory(limit));
            assert!((1..=limit).contains(&bytes(&cramped)), "{rule}");
            assert_eq!(cramped.to_pattern().unwrap(), expected);
        }
    }
}

#[test]
fn a_run_stopped_for_memory_is_at_a_true_generation() {
    let start = pattern(&Dice::new(10).soup(0..8, 0..8), "B2/S");
    for engine in [Engine::Tiles, Engine::HashLife, Engine::Auto] {
        let mut stopped = Universe::with_options(&start, Options::new().engine(engine).max_memory(200_000)).unwrap();
        assert_eq!(stopped.advance(100_000).unwrap_err().kind(), ErrorKind::OutOfMemory);
        assert!(*stopped.generation() > 50u8.into());
        let mut free = Universe::from_pattern(&start);
        free.advance_by(stopped.generation()).unwrap();
        assert_eq!(free.to_pattern().unwrap(), stopped.to_pattern().unwrap());
    }
}

#[test]
fn tiles_behind_a_glider_are_freed() {
    let glider = pattern(&[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into(), "B3/S23");
    let mut universe = Universe::with_options(&glider, Options::new().engine(Engine::Tiles)).unwrap();
    universe.advance(1_000_000).unwrap();
    assert!(universe.holder.cells().leaf_count().placed < 200);
}

#[test]
fn on_the_plane_a_cycle_is_found_once_the_cells_stop_spreading() {
    // A row of ten is a pentadecathlon, of period 15. The glider hits a block at about generation 2,000, and both die.
    let row: CellSet = (0..10).map(|x| (x, 0)).collect();
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| (x + 30, y + 30));
    let block = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| (x + 530, y + 530));
    let cells: CellSet = row.into_iter().chain(glider).chain(block).collect();
    let mut expected = World::new("B3/S23", &cells);
    expected.advance(3007);
    let laps = BigUint::from(15u8) << 70u8;
    for first in [Engine::Tiles, Engine::HashLife] {
        let mut universe = Universe::from_pattern(&pattern(&cells, "B3/S23"));
        universe.policy = Policy::new(first);
        universe.advance_by(&laps).unwrap();
        // The tiles could not finish without the cycle.
        universe.policy = Policy::new(Engine::Tiles);
        universe.advance_by(&(&laps + 7u8)).unwrap();
        assert_eq!(live(&universe), expected.cells);
    }
}

#[test]
fn cycles_are_skipped_exactly() {
    let glider: CellSet = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into();
    for (rule, period) in [("B3/S23:T7,5", 140), ("B3/S23:T257,251", 4 * 257 * 251), ("B3/S23:K9*,8", 4 * 144)] {
        let start = pattern(&glider, rule);
        let mut universe = Universe::from_pattern(&start);
        universe.advance_by(&(BigUint::from(10u8).pow(18) * period as u32 + 37u8)).unwrap();
        let mut expected = World::new(rule, &glider);
        expected.advance(37);
        assert_eq!(live(&universe), expected.cells, "{rule}");
    }
    // One cell under B0/S has populations 1, 9, 1, 9.
    let mut strobe = Universe::from_pattern(&pattern(&[(0, 0)].into(), "B0/S:T20,20"));
    strobe.advance(1_000_000_000_000_000_001).unwrap();
    assert_eq!(strobe.population(), 9u8.into());
}

#[test]
fn a_shape_has_one_fingerprint_wherever_it_lies_and_in_any_engine() {
    let cells = Dice::new(20).soup(0..150, 0..90);
    let fingerprint = |(dx, dy): (i64, i64), engine: Engine, generations: u64| {
        let moved = cells.iter().map(|&(x, y)| (x + dx, y + dy)).collect();
        let mut universe = Universe::with_options(&pattern(&moved, "B3/S23"), Options::new().engine(engine)).unwrap();
        universe.advance(generations).unwrap();
        universe.shape_fingerprint().unwrap().hash
    };
    let expected = fingerprint((0, 0), Engine::Tiles, 3);
    for shift in [(1, 0), (-77, 31), (1 << 40, -(1 << 35) - 5)] {
        assert_eq!([Engine::Tiles, Engine::HashLife].map(|engine| fingerprint(shift, engine, 3)), [expected; 2]);
    }
    assert_ne!(fingerprint((0, 0), Engine::Tiles, 4), expected);
}
