//! Stories of a large board on a machine that may have a GPU.

use std::cell::Cell;

use super::*;
use Engine::{Dense, Gpu, Tiles};

const SIDE: u64 = 1 << 14;
const LEAVES: u64 = (SIDE / 32).pow(2);
/// The dense engine's rate is about 400,000.
const HOPED_RATE: f64 = 10_000.0;
/// The GPU runs to its next checkpoint, whatever the budget.
pub const WORK_TO_CHECKPOINT: f64 = 1e9;

pub struct ImaginedGpu {
    pub is_started: Cell<bool>,
    /// `None` if the driver has only a software adapter.
    pub true_rate: Option<f64>,
}

impl ImaginedGpu {
    pub fn cost(&self) -> Option<GpuCost> {
        let start = if self.is_started.get() { self.true_rate.map(|_| 0.0)? } else { 1e9 };
        Some(GpuCost { entry: start + 1e7, download: 8e6, rate: HOPED_RATE })
    }
}

fn board_with(true_rate: Option<f64>) -> Imagined {
    let gpu = Box::leak(Box::new(ImaginedGpu { is_started: Cell::new(false), true_rate }));
    let leaves = LeafCount { placed: LEAVES, distinct: LEAVES };
    Imagined { side: Some(SIDE), leaves, gpu: Some(gpu), ..SMALL_BOARD }
}

fn has_started_driver(story: &Story) -> bool {
    story.pattern.gpu.unwrap().is_started.get()
}

#[test]
fn a_long_run_soon_goes_to_the_gpu_and_stays() {
    let mut story = Story::of(board_with(Some(HOPED_RATE)));
    assert_eq!(story.run(1e5).run(0.0).run(1000.0).engines, [Dense, Gpu]);
    assert!(story.flat_work < 3e8 + 101_000.0 * HOPED_RATE);
}

#[test]
fn a_short_run_or_a_small_board_starts_no_driver() {
    let mut story = Story::of(board_with(Some(HOPED_RATE)));
    assert_eq!(story.run(2000.0).engines, [Dense]);
    assert!(!has_started_driver(&story));

    let mut story = Story::of(Imagined { side: Some(1024), ..board_with(Some(HOPED_RATE)) });
    assert_eq!(story.run(1e7).engines, [Dense]);
    assert!(!has_started_driver(&story));
}

#[test]
fn cells_that_sleep_on_the_tiles_start_no_driver_and_those_that_stay_awake_do() {
    let leaves = LeafCount { placed: 10_000, distinct: 10_000 };
    for (awake, engines) in [(0.001, &[Tiles][..]), (1.0, &[Tiles, Gpu])] {
        let mut story = Story::of(Imagined { leaves, awake, ..board_with(Some(HOPED_RATE)) });
        assert_eq!(story.run(1e5).engines, engines);
        assert_eq!(has_started_driver(&story), engines.contains(&Gpu));
    }
}

#[test]
fn a_software_adapter_is_not_used() {
    let mut story = Story::of(board_with(None));
    assert_eq!(story.run(1e4).engines, [Dense]);
    assert!(has_started_driver(&story));
}

#[test]
fn many_calls_earn_the_gpu_together_unless_each_is_shorter_than_a_download() {
    for (length, engines) in [(200.0, &[Dense, Gpu][..]), (10.0, &[Dense])] {
        let mut story = Story::of(board_with(Some(HOPED_RATE)));
        (0..1000).for_each(|_| _ = story.run(length));
        assert_eq!(story.engines, engines);
    }
}

#[test]
fn a_single_step_is_the_processors_and_the_next_long_call_the_gpus_again() {
    let mut story = Story::of(board_with(Some(HOPED_RATE)));
    assert_eq!(story.run(1e4).run(1.0).run(1.0).run(1e4).engines, [Dense, Gpu, Dense, Gpu]);
}

#[test]
fn a_gpu_that_proves_slow_is_left_for_good() {
    let mut story = Story::of(board_with(Some(1e6)));
    assert_eq!(story.run(1e5).run(1e5).engines, [Dense, Gpu, Dense]);
}

#[test]
fn a_board_that_has_nearly_emptied_goes_to_the_tiles() {
    let board = board_with(Some(HOPED_RATE));
    let mut story = Story::of(board);
    story.run(1e4).becomes(Imagined { leaves: LeafCount { placed: 10, distinct: 10 }, ..board });
    assert_eq!(story.run(1e6).engines, [Dense, Gpu, Tiles]);
}

#[test]
fn a_failure_moves_the_board_to_the_processor_unless_the_gpu_is_forced() {
    let mut story = Story::of(board_with(Some(HOPED_RATE)));
    story.run(1e4);
    assert_eq!(story.report(Event::GpuFailed), Decision::Move(Dense));
    assert_eq!(story.run(1e5).engines, [Dense, Gpu, Dense]);
    assert_eq!(Policy::new(Gpu).decide(Event::GpuFailed, &story.pattern), Decision::GiveUp);
}
