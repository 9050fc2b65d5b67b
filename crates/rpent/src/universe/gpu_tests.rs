//! A universe on the GPU. The kernels have tests of their own.

use super::tests::{board, check_board, check_cells, live, pattern};
use super::*;
use crate::control::CancelHandle;
use crate::engine::gpu::{GpuAdapter, StandIn};
use crate::error::ErrorKind;
use crate::reference::World;
use crate::testing::{Dice, RULES};
use crate::topology::Edges;

fn on(engine: Engine, start: &Pattern) -> Universe {
    Universe::with_options(start, Options::new().engine(engine).threads(1)).unwrap()
}

/// Checks the cells against the dense engine's at the same generation.
fn assert_is_known(universe: &Universe, start: &Pattern) {
    let mut expected = on(Engine::Dense, start);
    expected.advance_by(universe.generation()).unwrap();
    assert!(universe.to_pattern().unwrap() == expected.to_pattern().unwrap(), "at {}", universe.generation());
    assert_eq!(universe.population(), expected.population());
}

/// One for which a card repays its upload in a few hundred generations.
fn dear_board() -> Pattern {
    board(&mut Dice::new(1), 1024, 1024).with_rule(&"B2-a/S12".parse().unwrap()).unwrap()
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn boards_and_grids_in_every_rule() {
    let mut dice = Dice::new(2);
    for rule in RULES {
        check_board(&board(&mut dice, 35, 4), rule, Edges::Wrap, &[Engine::Gpu], &[1, 2, 5]);
        // Under B0 a grid steps odd generations differently, and a pass may start on either.
        for (grid, steps) in [("P35,4", &[1, 2, 130][..]), ("T1030,4", &[1, 19])] {
            check_cells(&dice.soup(-515..515, -2..2), &format!("{rule}:{grid}"), &[Engine::Gpu], steps);
        }
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn edits_reach_the_device() {
    let mut dice = Dice::new(3);
    let rule = "B3/S23:T35,4";
    let mut expected = World::new(rule, &dice.soup(-17..18, -2..2));
    let mut universe = on(Engine::Gpu, &pattern(&expected.cells, rule));
    for round in 0..12 {
        let cell = (dice.within(-17..18), dice.within(-2..2));
        match round % 3 {
            0 => universe.set(cell.0, cell.1, true).unwrap(),
            1 => universe.copy_from(Rect::new(cell.0, cell.1, 1, 1), &[1u8], &mut Control::new()).unwrap(),
            _ => {}
        }
        expected.cells.extend((round % 3 < 2).then_some(cell));
        assert_eq!(universe.population(), expected.cells.len().into());
        universe.advance(1).unwrap();
        expected.advance(1);
        assert_eq!(live(&universe), expected.cells);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_cycle_is_skipped() {
    let start = board(&mut Dice::new(4), 35, 4).with_edges(Edges::Wrap).unwrap();
    let mut universe = on(Engine::Gpu, &start);
    universe.advance(1_000_000_000_000_000_001).unwrap();
    assert_eq!(universe.engine(), Engine::Gpu);
    assert_is_known(&universe, &start);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_stopped_run_keeps_what_the_device_had_done() {
    let start = dear_board();
    let mut universe = on(Engine::Gpu, &start);
    let cancel = CancelHandle::new();
    let mut control = Control::new().cancel_on(&cancel).on_progress(|progress| {
        if !progress.done.is_zero() {
            cancel.cancel();
        }
    });
    assert_eq!(universe.advance_with(u64::MAX, &mut control).unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(!universe.generation().is_zero());
    assert_is_known(&universe, &start);
    universe.advance(3).unwrap();
    assert_is_known(&universe, &start);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_small_board_stays_off_a_card_that_would_stop_at_every_look() {
    let _device = StandIn::card();
    let start = board(&mut Dice::new(6), 700, 700).with_edges(Edges::Wrap).unwrap();
    let mut universe = on(Engine::Auto, &start);
    let mut control = Control::new().on_progress(|progress| assert_ne!(progress.engine, Engine::Gpu));
    universe.advance_with(20_000u64, &mut control).unwrap();
    assert_ne!(universe.engine(), Engine::Gpu);
}

/// Loses the device once it has done some generations of the call.
fn losing(device: &StandIn) -> Control<'_> {
    Control::new().on_progress(|progress| {
        if progress.engine == Engine::Gpu && !progress.done.is_zero() {
            device.lose();
        }
    })
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_lost_device_is_an_error_if_it_was_forced_and_the_run_can_go_on_with_another() {
    let start = dear_board();
    let device = StandIn::card();
    let mut universe = on(Engine::Gpu, &start);
    universe.advance(3).unwrap();
    let error = universe.advance_with(1000u64, &mut losing(&device)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::GpuFailed);
    assert_eq!(*universe.generation(), 3u8.into());
    assert_is_known(&universe, &start);

    drop(device);
    universe.advance(2).unwrap();
    assert_is_known(&universe, &start);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_automatic_engine_takes_a_card_and_goes_on_without_it() {
    let start = dear_board();
    let device = StandIn::card();
    let mut universe = on(Engine::Auto, &start);
    universe.advance(1).unwrap();
    assert_eq!(universe.engine(), Engine::Dense);
    universe.advance_with(500u64, &mut losing(&device)).unwrap();
    assert!(device.is_lost());
    assert_eq!(*universe.generation(), 501u32.into());
    assert_eq!(universe.engine(), Engine::Dense);
    assert_is_known(&universe, &start);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_automatic_engine_takes_the_adapter_only_if_it_is_real() {
    let adapter = GpuAdapter::find().unwrap();
    let mut has_used_gpu = false;
    let mut control = Control::new().on_progress(|progress| has_used_gpu |= progress.engine == Engine::Gpu);
    on(Engine::Auto, &dear_board()).advance_with(2000u64, &mut control).unwrap();
    drop(control);
    assert_eq!(has_used_gpu, !adapter.is_software);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_copy_for_downloads_counts_against_the_memory_limit() {
    let _device = StandIn::card();
    let start = dear_board();
    let limited = |engine| Options::new().engine(engine).threads(1).max_memory(200_000);
    let error = Universe::with_options(&start, limited(Engine::Gpu)).unwrap().advance(500).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfMemory);

    let mut universe = Universe::with_options(&start, limited(Engine::Auto)).unwrap();
    universe.advance(500).unwrap();
    assert_is_known(&universe, &start);
}
