//! Holds every circuit to the reference at every vector width, and checks when a memo is used.

use std::collections::BTreeSet;

use super::memo::Memo;
use super::window::SIDE;
use super::*;
use crate::reference::{self, CellSet, Square, World};
use crate::rule::Rule;
use crate::testing::{Dice, RULES, VECTOR_BITS};

/// On a processor with AVX2 alone, tests that ask for AVX-512 get its layout and its gates in pairs of vectors.
#[cfg(target_arch = "x86_64")]
pub(super) fn stand_in_for_avx512(circuit: &Circuit, max_vector_bits: u32) -> Option<Arc<dyn Stepper>> {
    let (Backend::Avx2(simd), 512) = (Backend::up_to(max_vector_bits), max_vector_bits) else { return None };
    Some(stepper::with_ternary_gates::<fearless_simd::u32x16<_>>(simd, circuit.clone()))
}

fn kernel(rule: &str, bits: u32) -> Kernel {
    Kernel::new(rule.parse::<Rule>().unwrap().against_background().unwrap(), bits)
}

/// In order as numbers, whose bits are the cells in reading order from the lowest.
fn all_squares() -> impl Iterator<Item = Square> {
    (0..512).map(|bits| [0, 1, 2].map(|y| [0, 1, 2].map(|x| bits >> (3 * y + x) & 1 == 1)))
}

/// The place of a square's answer in a MAP rule.
fn index_in_map(square: Square) -> usize {
    square.as_flattened().iter().fold(0, |index, &alive| index << 1 | usize::from(alive))
}

fn map_rule(lives: impl Fn(Square) -> bool) -> String {
    const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut digits = [0; 86];
    for square in all_squares() {
        let index = index_in_map(square);
        digits[index / 6] |= usize::from(lives(square)) << (5 - index % 6);
    }
    "MAP".chars().chain(digits.map(|digit| char::from(BASE64[digit]))).collect()
}

/// Life, with the opposite answer at these places in its MAP rule.
fn life_but_for<const N: usize>(changed: [usize; N]) -> impl Fn(Square) -> bool {
    move |square| reference::lives("B3/S23", square) != changed.contains(&index_in_map(square))
}

/// Steps all 4,096 blocks of four rows by three columns, which are all the inputs of a pair of rows' gates,
/// at each of a byte's eight places.
fn check_on_all_inputs(kernel: &Kernel, lives: impl Fn(Square) -> bool, name: &str) {
    let expected: Vec<bool> = all_squares().map(lives).collect();
    // Rows 4 and 5 are a pair in both layouts. Blocks are three columns apart, so eight meet each place in a byte.
    let windows: Vec<Window> = (0..4096)
        .map(|first| {
            let mut window = Window::EMPTY;
            for (place, y) in (0..8).flat_map(|place| (0..4).map(move |y| (place, y))) {
                window.0[3 + y] |= (((first + 511 * place) % 4096) >> (3 * y) & 7) << (3 + 3 * place);
            }
            window
        })
        .collect();
    for group in [windows.len(), 1] {
        let mut stepped = windows.clone();
        let run = Run { generations: 1, odd: false, margin: 4 };
        stepped.chunks_mut(group).for_each(|windows| _ = kernel.advance(windows, run));
        for (first, window) in stepped.iter().enumerate() {
            for (place, y) in (0..8).flat_map(|place| (0..2).map(move |y| (place, y))) {
                let block = (first + 511 * place) % 4096;
                let is_alive = window.0[4 + y] >> (4 + 3 * place) & 1 == 1;
                assert_eq!(is_alive, expected[block >> (3 * y) & 511], "{name}: row {y} of {block:04o}, place {place}");
            }
        }
    }
}

#[test]
fn every_kind_of_circuit_is_right_on_all_its_inputs_at_every_width() {
    for text in RULES.into_iter().chain(["B/S012345678", "B012345678/S", "B2n3/S23-q"]) {
        for bits in VECTOR_BITS {
            let kernel = Kernel::new(text.parse::<Rule>().unwrap().on_a_board().unwrap(), bits);
            check_on_all_inputs(&kernel, |square| reference::lives(text, square), &format!("{text} at {bits} bits"));
        }
    }
}

/// A polynomial is linear in its rule's answers, so if it is right for each answer alone it is right for any rule.
#[test]
fn each_count_alone_is_right_on_all_its_inputs() {
    for (suffix, neighbours) in [("", 8), ("H", 6), ("V", 4)] {
        for count in 0..=neighbours {
            for text in [format!("B{count}/S{suffix}"), format!("B/S{count}{suffix}")] {
                for bits in VECTOR_BITS {
                    let kernel = Kernel::new(text.parse::<Rule>().unwrap().on_a_board().unwrap(), bits);
                    check_on_all_inputs(
                        &kernel,
                        |square| reference::lives(&text, square),
                        &format!("{text} at {bits}"),
                    );
                }
            }
        }
    }
}

/// Corrections add up, so if each is right alone they are right together.
#[test]
fn life_with_any_square_and_its_mirror_image_changed_is_right_on_all_its_inputs() {
    let upside_down = |index: usize| index >> 6 | index & 0o070 | (index & 7) << 6;
    for index in (0..512).filter(|&index| index <= upside_down(index)) {
        let lives = life_but_for([index, upside_down(index)]);
        let text = map_rule(&lives);
        for bits in VECTOR_BITS {
            let kernel = Kernel::new(text.parse::<Rule>().unwrap().on_a_board().unwrap(), bits);
            // A few squares are the only ones with their count, and give a rule that counts.
            assert!(matches!(Circuit::new(&kernel.transition), Circuit::NearlyLife(_) | Circuit::Moore(_)), "{text}");
            check_on_all_inputs(&kernel, &lives, &format!("{text} at {bits} bits"));
        }
    }
}

/// A processor uses only one of the two ways to read a table at 512 bits, so this makes both, as far as it can.
#[cfg(target_arch = "x86_64")]
#[test]
fn both_ways_to_read_a_table_are_right_on_all_their_inputs() {
    for text in ["B2-a/S12", "B02-a3i/S1e2", "W110"] {
        let usual = Kernel::new(text.parse::<Rule>().unwrap().on_a_board().unwrap(), 512);
        let circuit = Circuit::new(&usual.transition);
        let Circuit::Table(tables) = &circuit else { panic!("{text} needs a table") };
        let wide = tables.each_ref().map(gates::Lookup::<true>::new);
        let at_once = fearless_simd::Level::new()
            .as_avx2()
            .map(|simd| stepper::compile::<fearless_simd::u32x16<_>, _>(simd, wide));
        let in_quarters =
            avx512::Avx512::detect().map(|simd| stepper::with_ternary_gates::<avx512::Whole>(simd, circuit));
        for stepper in [at_once, in_quarters, Some(usual.stepper.clone())].into_iter().flatten() {
            check_on_all_inputs(&Kernel { stepper, ..usual.clone() }, |square| reference::lives(text, square), text);
        }
    }
}

#[test]
fn random_tables_are_right_on_all_their_inputs() {
    let mut dice = Dice::new(5);
    for _ in 0..4 {
        let answers: Vec<bool> = (0..512).map(|_| dice.below(2) == 1).collect();
        let lives = |square| answers[index_in_map(square)];
        let text = map_rule(lives);
        for bits in VECTOR_BITS {
            let kernel = Kernel::new(text.parse::<Rule>().unwrap().on_a_board().unwrap(), bits);
            check_on_all_inputs(&kernel, lives, &format!("{text} at {bits} bits"));
        }
    }
}

/// Steps soups often enough for a memo to start, grow and go round, and holds every result to the reference.
fn check_windows<const ROWS: usize>(text: &str, dice: &mut Dice, soup: fn(&mut Dice) -> CellSet) {
    // One more than the widest vector takes, so that both layouts are used.
    let soups: Vec<_> = (0..17).map(|_| soup(dice)).collect();
    let window = |cells: &CellSet| {
        let is_alive = |x: usize, y: usize| cells.contains(&(x as i64, y as i64));
        Window(std::array::from_fn(|y| (0..SIDE).map(|x| u32::from(is_alive(x, y)) << x).sum()))
    };
    let start: Vec<Window> = soups.iter().map(window).collect();
    let margin = (SIDE - ROWS) / 2;
    let middle = |window: &Window| -> Vec<u32> {
        window.0[margin..][..ROWS].iter().map(|row| row << margin >> (2 * margin)).collect()
    };
    let mut memos = VECTOR_BITS.map(|bits| (bits, kernel(text, bits), Memo::<ROWS>::new(400_000)));
    for (generations, odd) in [(1, false), (1, true), (2, true), (3, false), (margin, false)] {
        let advanced = |soup: &CellSet| {
            let mut world = World::new(text, &CellSet::new());
            world.advance(odd.into());
            world.cells.clone_from(soup);
            world.advance(generations as u64);
            middle(&window(&world.cells))
        };
        let expected: Vec<_> = soups.iter().map(advanced).collect();
        for (bits, kernel, memo) in &mut memos {
            let mut stepped = start.clone();
            kernel.advance(&mut stepped, Run { generations, odd, margin });
            assert_eq!(stepped.iter().map(middle).collect::<Vec<_>>(), expected, "{text} at {bits} bits");
            let mut works = BTreeSet::new();
            for _ in 0..20 {
                let mut windows = start.clone();
                works.insert(memo.advance(kernel, &mut windows, generations, odd));
                assert_eq!(windows.iter().map(middle).collect::<Vec<_>>(), expected, "{text} at {bits} bits");
                let mut others = [(); 32].map(|()| Window([dice.below(1 << 32) as u32; SIDE]));
                memo.advance(kernel, &mut others, generations, odd);
            }
            assert!(works.len() > 1, "the memo was never used");
        }
    }
}

#[test]
fn windows_are_right_inside_their_margin_whether_stepped_or_remembered() {
    let mut dice = Dice::new(11);
    let full = |dice: &mut Dice| dice.soup(0..SIDE as i64, 0..SIDE as i64);
    let two_bands = |dice: &mut Dice| {
        let mut band = || {
            let top = dice.below(SIDE as u64) as i64;
            let bottom = (top + dice.below(5) as i64).min(SIDE as i64);
            dice.soup(0..SIDE as i64, top..bottom)
        };
        &band() | &band()
    };
    for text in RULES {
        for soup in [full, two_bands] {
            check_windows::<24>(text, &mut dice, soup);
            check_windows::<16>(text, &mut dice, soup);
        }
    }
}

fn random_windows(dice: &mut Dice, count: usize) -> Vec<Window> {
    (0..count).map(|_| Window(std::array::from_fn(|_| dice.below(1 << 32) as u32))).collect()
}

#[test]
fn in_a_dear_rule_empty_rows_are_no_work() {
    let mut block = Window::EMPTY;
    block.0[15..17].fill(0b11 << 15);
    let run = Run { generations: 4, odd: false, margin: 4 };
    for (text, bits) in ["B3/S2-i34q", "B2i3/S23-q"].into_iter().flat_map(|text| VECTOR_BITS.map(|bits| (text, bits))) {
        let kernel = kernel(text, bits);
        let full = kernel.advance(&mut random_windows(&mut Dice::new(20), 40), run);
        assert_eq!(full, 40 * kernel.work_for(4));
        assert!(3 * kernel.advance(&mut [block; 40], run) < full, "{text} at {bits} bits");
        assert_eq!(kernel.advance(&mut [Window::EMPTY; 40], run), 0);
    }
}

#[test]
fn a_memo_rests_while_nothing_repeats_and_comes_back_when_something_does() {
    const BATCH: usize = 32;
    const CALLS: usize = 8000;
    let kernel = kernel("B2-a/S12", u32::MAX);
    let without_memo = BATCH as Work * kernel.work_for(4);
    let mut dice = Dice::new(21);
    let mut memo = Memo::<24>::new(usize::MAX);
    let mut is_resting = || memo.advance(&kernel, &mut random_windows(&mut dice, BATCH), 4, false) == without_memo;
    assert!((0..CALLS).filter(|_| is_resting()).count() > CALLS / 2);
    assert!(memo.bytes() < 5 << 20);

    let repeated = random_windows(&mut dice, BATCH);
    let last = (0..CALLS).fold(0, |_, _| memo.advance(&kernel, &mut repeated.clone(), 4, false));
    assert!(4 * last < without_memo);
}

#[test]
fn a_memo_grows_to_hold_a_long_cycle() {
    let kernel = kernel("B2-a/S12", u32::MAX);
    let cycle = random_windows(&mut Dice::new(22), 24_000);
    let mut memo = Memo::<24>::new(usize::MAX);
    let mut lap = || cycle.clone().chunks_mut(32).map(|batch| memo.advance(&kernel, batch, 4, false)).sum::<Work>();
    let first = lap();
    assert!(3 * (0..12).fold(0, |_, _| lap()) < first);
}

#[test]
fn a_memo_that_may_not_grow_to_hold_a_cycle_rests() {
    let kernel = kernel("B2-a/S12", u32::MAX);
    let cycle = random_windows(&mut Dice::new(22), 24_000);
    let without_memo = cycle.len() as Work * kernel.work_for(4);
    let mut memo = Memo::<24>::new(5 << 20);
    let mut lap = || cycle.clone().chunks_mut(32).map(|batch| memo.advance(&kernel, batch, 4, false)).sum::<Work>();
    let laps = 20;
    assert!((0..laps).map(|_| lap()).sum::<Work>() < laps * without_memo * 6 / 5);
}

#[test]
fn a_new_window_that_comes_twice_in_one_call_is_stepped_once() {
    let kernel = kernel("B2-a/S12", u32::MAX);
    let mut dice = Dice::new(19);
    let mut random = |count| random_windows(&mut dice, count);
    let mut memo = Memo::<16>::new(1 << 20);
    memo.advance(&kernel, &mut random(300), 8, false);

    let mut windows = random(3).repeat(4);
    let mut expected = windows.clone();
    kernel.stepper.advance_windows(&mut expected, Run { generations: 8, odd: false, margin: 8 });
    assert!(memo.advance(&kernel, &mut windows, 8, false) < 5 * kernel.work_for(8));
    assert!(windows.iter().zip(&expected).all(|(window, expected)| window.0[8..24] == expected.0[8..24]));
}

#[test]
fn a_rule_gets_the_cheapest_circuit_that_it_can() {
    let circuit = |text: &str| Circuit::new(&text.parse::<Rule>().unwrap().against_background().unwrap());
    assert!(matches!(circuit("B3/S23"), Circuit::Life));
    assert!(matches!(circuit("B0123478/S01234678"), Circuit::Life));
    assert!(matches!(circuit("B017/S01"), Circuit::Moore(_)));
    assert!(matches!(circuit("B2/S34H"), Circuit::Hexagonal(_)));
    assert!(matches!(circuit("B013/S2V"), Circuit::VonNeumann(_)));
    // Five corrections, with the states as they are and renamed; six; and one without its mirror image.
    assert!(matches!(circuit("B2n3/S23-q"), Circuit::NearlyLife(_)));
    assert!(matches!(circuit("B012345q78/S012346-n78"), Circuit::NearlyLife(_)));
    assert!(matches!(circuit("B2i3/S23-q"), Circuit::Table(_)));
    assert!(matches!(circuit(&map_rule(life_but_for([0o700]))), Circuit::Table(_)));
    assert!(matches!(circuit("B2-a/S12"), Circuit::Table(_)));
}

#[test]
fn no_vector_is_wider_than_was_allowed() {
    for bits in [128, 256, 512] {
        assert!(64 * stepper::new(Circuit::Life, Backend::up_to(bits)).lanes() <= bits as usize);
    }
    assert!(matches!(Backend::up_to(64), Backend::Portable(_)));
}
