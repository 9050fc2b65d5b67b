//! A batch on the GPU, against the same on the processor. The kernels are held to the reference by their own tests.

use super::*;
use crate::batch::Batch;
use crate::control::CancelHandle;
use crate::engine::gpu::StandIn;
use crate::error::ErrorKind;
use crate::testing::Dice;

const SIDE: usize = 8;

/// One on `engine`, and its twin on the dense engine.
fn batches(engine: Engine, boards: usize) -> [Batch; 2] {
    let mut dice = Dice::new(1);
    let cells: Vec<u8> = (0..boards * SIDE * SIDE).map(|_| dice.below(2) as u8).collect();
    let batch = || Batch::new(&cells, SIDE, SIDE, &Rule::life(), Edges::Wrap).unwrap();
    [engine, Engine::Dense].map(|engine| batch().options(Options::new().engine(engine).threads(1)))
}

fn populations(batch: &mut Batch, every: u64, states: usize, control: &mut Control) -> Vec<u64> {
    let mut populations = vec![u64::MAX; states * batch.count];
    batch.record_populations(every, &mut populations, control).unwrap();
    populations
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn short_and_long_runs_and_their_populations() {
    let [mut batch, mut twin] = batches(Engine::Gpu, 5);
    // The longest goes board by board, after which the device's copy is out of date.
    for (every, states) in [(1, 4), (0, 2), (7, 1), (200, 3), (u64::MAX, 2), (1, 3)] {
        let expected = populations(&mut twin, every, states, &mut Control::new());
        assert_eq!(populations(&mut batch, every, states, &mut Control::new()), expected);
        batch.advance(every).unwrap();
        twin.advance(every).unwrap();
        assert_eq!(batch.bits().words, twin.bits().words);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_stopped_run_can_be_made_again() {
    let [mut batch, mut twin] = batches(Engine::Gpu, 5);
    let cancel = CancelHandle::new();
    let mut control = Control::new().cancel_on(&cancel).on_progress(|progress| {
        if progress.done != BigUint::ZERO {
            cancel.cancel();
        }
    });
    assert_eq!(batch.advance_with(1u64, &mut control).unwrap_err().kind(), ErrorKind::Cancelled);
    batch.advance(1).unwrap();
    twin.advance(1).unwrap();
    assert_eq!(batch.bits().words, twin.bits().words);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_automatic_engine_goes_to_a_card_and_back_as_that_pays() {
    let _device = StandIn::card();
    let [mut batch, mut twin] = batches(Engine::Auto, 2000);
    for (generations, expected) in [(1u64, Engine::Dense), (300, Engine::Gpu), (1, Engine::Dense), (300, Engine::Gpu)] {
        let mut used = Engine::Auto;
        let mut control = Control::new().on_progress(|progress| used = progress.engine);
        batch.advance_with(generations, &mut control).unwrap();
        drop(control);
        twin.advance(generations).unwrap();
        assert_eq!(used, expected);
        assert!(batch.bits().words == twin.bits().words);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_card_that_proves_slow_is_given_up() {
    let _device = StandIn::card();
    let [mut batch, mut twin] = batches(Engine::Auto, 2000);
    let mut engines = Vec::new();
    // A wait here is taken for the device's own.
    let mut control = Control::new().on_progress(|progress| {
        engines.push(progress.engine);
        if progress.engine == Engine::Gpu {
            std::thread::sleep(std::time::Duration::from_millis(250));
        }
    });
    for _ in 0..2 {
        assert!(populations(&mut batch, 100, 4, &mut control) == populations(&mut twin, 100, 4, &mut Control::new()));
    }
    drop(control);
    engines.dedup();
    assert!(engines.ends_with(&[Engine::Gpu, Engine::Dense]) && engines.len() <= 3, "{engines:?}");
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_lost_device_is_an_error_only_if_it_was_forced() {
    let device = StandIn::card();
    let [mut batch, mut twin] = batches(Engine::Auto, 2000);
    // By then one row of populations has come from the device.
    let mut control = Control::new().on_progress(|progress| {
        if progress.engine == Engine::Gpu && progress.done > BigUint::from(2000u32 * 100) {
            device.lose();
        }
    });
    assert!(populations(&mut batch, 100, 4, &mut control) == populations(&mut twin, 100, 4, &mut Control::new()));
    assert!(device.is_lost());
    assert!(batch.bits().words == twin.bits().words);

    let [mut batch, twin] = batches(Engine::Gpu, 5);
    assert_eq!(batch.advance(1).unwrap_err().kind(), ErrorKind::GpuFailed);
    assert_eq!(batch.bits().words, twin.bits().words);
}
