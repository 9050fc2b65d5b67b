//! Holds the real shaders to the reference's rules, a cell at a time.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, RangeInclusive};

use super::tiling::Exchange;
use super::*;
use crate::control::Control;
use crate::error::ErrorKind;
use crate::reference;
use crate::rule::Rule;
use crate::testing::{Dice, RULES};

const LIFE: &str = "B3/S23";

/// Boards as a byte for each cell, board after board and row after row.
struct Plain {
    shape: Shape,
    cells: Vec<u8>,
    /// By the cells of a square in reading order, the first as the highest bit.
    lives: Vec<u8>,
}

impl Plain {
    fn random(dice: &mut Dice, rule: &str, shape: Shape, boards: usize) -> Self {
        let square = |bits: usize| [0, 1, 2].map(|y| [0, 1, 2].map(|x| bits >> (8 - 3 * y - x) & 1 == 1));
        let lives = (0..512).map(|bits| reference::lives(rule, square(bits)).into()).collect();
        let cells = (0..boards * shape.width * shape.height).map(|_| (dice.below(5) < 2).into()).collect();
        Self { shape, cells, lives }
    }

    fn advance(&mut self, generations: u64) {
        let Shape { width, height, wrap_x: wraps, .. } = self.shape;
        let around = |at: usize, len: usize| {
            let before = (at > 0 || wraps).then_some((at + len - 1) % len);
            [before, Some(at), (at + 1 < len || wraps).then_some((at + 1) % len)]
        };
        let columns: Vec<_> = (0..width).map(|x| around(x, width)).collect();
        for board in self.cells.chunks_mut(width * height) {
            for _ in 0..generations {
                let old = board.to_vec();
                for (y, row) in board.chunks_mut(width).enumerate() {
                    let rows = around(y, height);
                    for (cell, columns) in row.iter_mut().zip(&columns) {
                        let places = rows.iter().flat_map(|y| columns.map(|x| y.zip(x)));
                        let square = places.map(|place| place.map_or(0, |(y, x)| old[y * width + x]));
                        *cell = self.lives[square.fold(0, |bits, alive| 2 * bits + usize::from(alive))];
                    }
                }
            }
        }
    }

    fn words(&self) -> Vec<u64> {
        let word = |cells: &[u8]| cells.iter().rev().fold(0, |word, &cell| 2 * word + u64::from(cell));
        self.cells.chunks(self.shape.width).flat_map(|row| row.chunks(64).map(word)).collect()
    }

    fn populations(&self) -> Vec<u64> {
        let boards = self.cells.chunks(self.shape.width * self.shape.height);
        boards.map(|board| board.iter().map(|&cell| u64::from(cell)).sum()).collect()
    }
}

fn uploaded(plain: &Plain, rule: &str) -> Mirror {
    let kernel = Kernel::new(rule.parse::<Rule>().unwrap().on_a_board().unwrap(), u32::MAX);
    let mut mirror = Mirror::new(plain.shape, plain.populations().len(), &kernel, Need::Any, usize::MAX).unwrap();
    mirror.upload(&plain.words(), &mut Control::new()).unwrap();
    mirror
}

fn assert_mirrors(mirror: &mut Mirror, plain: &Plain, case: &str) {
    let mut words = vec![u64::MAX; plain.words().len()];
    mirror.download(&mut words).unwrap();
    assert!(words == plain.words(), "{case}");
    let mut populations = vec![u64::MAX; plain.populations().len()];
    mirror.count(&mut populations).unwrap();
    assert!(populations == plain.populations(), "populations of {case}");
}

/// Runs random boards through `steps`, and gives their mirror.
fn check(dice: &mut Dice, rule: &str, shape: Shape, boards: usize, steps: &[u64]) -> Mirror {
    let mut plain = Plain::random(dice, rule, shape, boards);
    let mut mirror = uploaded(&plain, rule);
    for &step in steps {
        plain.advance(step);
        let mut remaining = step;
        while remaining > 0 {
            remaining -= mirror.advance(remaining, false, |_| ControlFlow::Continue(())).unwrap().generations;
        }
        let Shape { width, height, wrap_x, .. } = shape;
        assert_mirrors(
            &mut mirror,
            &plain,
            &format!("{boards} of {width}×{height}, {rule}, {wrap_x}, {step} of {steps:?}"),
        );
    }
    mirror
}

/// The sizes of subgroup that the driver may choose among.
fn subgroup_sizes() -> RangeInclusive<u32> {
    let info = driver::best_adapter(Need::Any).unwrap().get_info();
    info.subgroup_min_size..=info.subgroup_max_size
}

/// A card may have no shuffles, or choose too small a subgroup for them. Lavapipe must test them.
fn must_shuffle(device: &Device) -> bool {
    device.kind == wgpu::DeviceType::Cpu || device.room.lanes.is_some_and(|lanes| lanes <= *subgroup_sizes().start())
}

fn exchange_of(mirror: &Mirror) -> Exchange {
    mirror.resources.as_ref().unwrap().parts[0].tiling.exchange
}

/// Runs `test` with shuffles, and then with workgroup memory alone. It gives the exchanges that its mirrors used.
fn with_both_kernels(change: impl Fn(&mut Device), mut test: impl FnMut(Room) -> Vec<Exchange>) {
    for exchange in [Exchange::Shuffles, Exchange::Memory] {
        let _device = StandIn::new(|device| {
            change(device);
            device.room.lanes = device.room.lanes.filter(|_| exchange == Exchange::Shuffles);
        });
        let device = StandIn::device().unwrap();
        let used = test(device.room);
        if exchange == Exchange::Memory || must_shuffle(&device) {
            assert!(used.contains(&exchange), "the kernel with {exchange:?} did not run on {}", device.name);
        }
    }
}

fn near(boundaries: &[u32]) -> BTreeSet<usize> {
    boundaries.iter().flat_map(|&at| [at - 1, at, at + 1]).map(|at| at as usize).collect()
}

/// That of a board too large for a tile in either direction.
fn large_tiling(room: Room) -> Tiling {
    let rule = RuleSource::new(&Rule::life().on_a_board().unwrap(), false);
    Tiling::new(Shape::new(5000, 5000, true), 1, rule.most_rows, room)
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn widths_round_every_word_and_tile() {
    let mut dice = Dice::new(1);
    with_both_kernels(
        |_| {},
        |room| {
            let kept = 32 * (large_tiling(room).across.threads - 2);
            let seam = 1025u32.next_multiple_of(kept);
            let mut used = Vec::new();
            for width in near(&[2, 32, 64, 96, 128, 256, 992, 1024, 1056, seam - 32, seam, seam + 32]) {
                for wraps in [false, true] {
                    let boards = dice.pick(&[1, 3]);
                    let mirror = check(&mut dice, LIFE, Shape::new(width, 6, wraps), boards, &[1, 2, 35]);
                    used.push(exchange_of(&mirror));
                }
            }
            used
        },
    );
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn heights_round_every_thread_and_tile() {
    let mut dice = Dice::new(2);
    with_both_kernels(
        |_| {},
        |room| {
            let mut used = Vec::new();
            let width = 32 * room.lanes.unwrap_or(32) as usize;
            let tiling = large_tiling(room);
            let tile = tiling.down.threads * tiling.rows;
            let kept = tile - 2 * tiling.margin_rows;
            for height in near(&[2, tiling.rows, tile, 2 * kept]) {
                for wraps in [false, true] {
                    used.push(exchange_of(&check(&mut dice, LIFE, Shape::new(width, height, wraps), 1, &[1, 17])));
                }
            }
            used
        },
    );
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn boards_with_margins_all_round_for_every_length_of_pass() {
    let mut dice = Dice::new(3);
    with_both_kernels(
        |_| {},
        |room| {
            let tiling = large_tiling(room);
            let height = (tiling.down.threads * tiling.rows + 3) as usize;
            let depth = u64::from(tiling.margin_rows);
            let mut run = |width, wraps| {
                let steps = [1, 2, depth - 1, depth, depth + 1];
                exchange_of(&check(&mut dice, LIFE, Shape::new(width, height, wraps), 1, &steps))
            };
            vec![run(1056, true), run(1025, true), run(1087, false)]
        },
    );
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn every_kind_of_rule() {
    let mut dice = Dice::new(4);
    with_both_kernels(
        |_| {},
        |_| {
            let mut used = Vec::new();
            for rule in RULES.into_iter().chain(["B2n3/S23-q", "B35678/S5678", "B01/S3H", "B0/S4V"]) {
                for shape in [Shape::new(61, 3, true), Shape::new(1030, 4, false)] {
                    used.push(exchange_of(&check(&mut dice, rule, shape, 9, &[1, 1, 19])));
                }
            }
            used
        },
    );
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn both_circuits_of_life() {
    let mut dice = Dice::new(11);
    for has_ternary_gates in [false, true] {
        let _device = StandIn::new(|device| device.has_ternary_gates = has_ternary_gates);
        for rule in [LIFE, "B3/S2-i34q"] {
            check(&mut dice, rule, Shape::new(64, 8, true), 1000, &[1, 2]);
        }
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn random_sizes_rules_and_runs() {
    let mut dice = Dice::new(5);
    with_both_kernels(
        |device| device.room.workgroup_bytes = 1 << 14,
        |_| {
            let mut run = || {
                let width = dice.pick(&[1..33, 33..65, 65..300, 1025..1200].each_ref()).clone();
                let shape = Shape::new(dice.within(width) as usize, dice.within(1..150) as usize, dice.below(2) == 0);
                let rule = dice.pick(&RULES);
                let boards = 1 + dice.below(3) as usize;
                let steps = [1 + dice.below(4), 1 + dice.below(40)];
                exchange_of(&check(&mut dice, rule, shape, boards, &steps))
            };
            (0..12).map(|_| run()).collect()
        },
    );
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn batches_round_a_workgroup_and_runs_round_a_dispatch() {
    let mut dice = Dice::new(6);
    let _device = StandIn::new(|device| device.most_groups = 2);
    for boards in [1, 31, 32, 33, 255, 256, 257, 1025] {
        check(&mut dice, "B36/S125", Shape::new(7, 5, true), boards, &[1, 127, 128, 129]);
    }
    // Three threads across and two down leave some of a workgroup over.
    for boards in [41, 42, 43, 130] {
        check(&mut dice, LIFE, Shape::new(70, 33, true), boards, &[1, 9]);
    }
    check(&mut dice, LIFE, Shape::new(32, 32, false), 257, &[130]);
    // A column of threads that fills a workgroup, and one row more.
    for height in [8192, 8193] {
        check(&mut dice, "B017/S01", Shape::new(5, height, false), 1, &[1, 33]);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn boards_and_batches_larger_than_a_binding() {
    let mut dice = Dice::new(7);
    with_both_kernels(
        |device| device.buffer_bytes = 640,
        |_| {
            let mut used = Vec::new();
            // Deep halos, shallow ones, the least that fit, and whole boards.
            for (width, height, boards) in [(50, 81, 1), (130, 61, 2), (1270, 11, 1), (33, 9, 30)] {
                for (rule, wraps) in [(LIFE, true), ("B017/S01", false)] {
                    let mirror = check(&mut dice, rule, Shape::new(width, height, wraps), boards, &[1, 16, 37]);
                    assert!(mirror.resources.as_ref().unwrap().parts.len() > 1);
                    used.push(exchange_of(&mirror));
                }
            }
            used
        },
    );
}

#[test]
fn a_row_too_long_for_a_buffer_is_refused() {
    let error = parts::cut(Shape::new(1281, 11, true), 1, 80).err().unwrap();
    assert_eq!(error.message(), "this GPU takes boards up to 1280 cells wide, not 1281");
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_subgroup_smaller_than_was_promised_is_noticed() {
    let _device = StandIn::new(|device| device.room.lanes = device.room.lanes.and(Some(32)));
    let mirror = check(&mut Dice::new(8), LIFE, Shape::new(1100, 6, true), 1, &[5]);
    // Lavapipe's have 8 or 16 lanes. A card may keep the promise.
    assert!(exchange_of(&mirror) == Exchange::Memory || *subgroup_sizes().end() >= 32);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn work_that_is_thrown_away_without_a_word_is_noticed() {
    let mut plain = Plain::random(&mut Dice::new(12), LIFE, Shape::new(7, 5, true), 3);
    let start = plain.words();
    plain.advance(3);
    let kernel = Kernel::new(Rule::life().on_a_board().unwrap(), u32::MAX);
    for submissions in 0.. {
        let device = StandIn::new(|_| {});
        device.drop_submission_after(submissions);
        let mut words = start.clone();
        let result = Mirror::new(plain.shape, 3, &kernel, Need::Any, usize::MAX).and_then(|mut mirror| {
            mirror.upload(&words, &mut Control::new())?;
            mirror.advance(3, false, |_| ControlFlow::Continue(()))?;
            mirror.count(&mut [0; 3])?;
            mirror.download(&mut words)
        });
        let Err(error) = result else {
            // A trial of the shuffles, the upload, a run, two for the count, and the download.
            assert!(submissions >= 6);
            assert_eq!(words, plain.words());
            return;
        };
        assert!(error.message().contains("did not finish"), "{error}");
        assert_eq!(words, start);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_run_that_is_stopped_within_a_pass_is_at_the_end_of_the_last() {
    let _device = StandIn::new(|device| device.most_groups = 1);
    let mut plain = Plain::random(&mut Dice::new(9), LIFE, Shape::new(1056, 1030, true), 1);
    for (reports, least_generations) in [(1, 0), (2, 0), (3, 0), (1, 1)] {
        let mut mirror = uploaded(&plain, LIFE);
        let mut passed = Vec::new();
        let reached = mirror.advance(u64::MAX, false, |generations| {
            passed.push(generations);
            let is_over = passed.len() >= reports && passed.iter().sum::<u64>() >= least_generations;
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let generations = reached.unwrap().generations;
        assert_eq!(generations, passed.iter().sum::<u64>());
        assert!(generations >= least_generations);
        plain.advance(generations);
        assert_mirrors(&mut mirror, &plain, &format!("{passed:?}"));
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_lost_device_gives_errors_and_leaves_the_cells_alone() {
    let device = StandIn::new(|_| {});
    let plain = Plain::random(&mut Dice::new(10), LIFE, Shape::new(7, 5, true), 1);
    let mut mirror = uploaded(&plain, LIFE);
    device.lose();
    let mut words = plain.words();
    for result in [mirror.download(&mut words), mirror.count(&mut [0]), mirror.upload(&words, &mut Control::new())] {
        assert_eq!(result.unwrap_err().kind(), ErrorKind::GpuFailed);
    }
    assert_eq!(words, plain.words());
}
