use fearless_simd::prelude::*;

use super::vector::{Words, load, splat, store};
use super::*;
use crate::reference::{self, World};
use crate::rule::Rule;
use crate::testing::{Dice, RULES, VECTOR_BITS};

/// Advances a window of cells in place.
struct Advance<'a> {
    rows: &'a mut [u64; window::SIDE],
    generations: u32,
}

impl Job for Advance<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, mut gates: impl Gates<S>) {
        let count = window::SIDE / Words::<S>::LEN;
        let mut vectors = [splat(simd, 0); window::SIDE / 2];
        (0..count).for_each(|i| vectors[i] = load(simd, self.rows, i));
        window::advance(&mut gates, &mut vectors, self.generations, false, &mut ());
        (0..count).for_each(|i| store::<S>(vectors[i], self.rows, i));
    }
}

fn advanced(mut rows: [u64; window::SIDE], generations: u32, kernel: &Kernel) -> [u64; window::SIDE] {
    kernel.run(Advance { rows: &mut rows, generations });
    rows
}

#[test]
fn every_circuit_is_right_for_all_512_neighbourhoods_at_every_width() {
    for text in RULES.into_iter().chain(["B13/S024V", "B/S012345678", "B012345678/S"]) {
        for bits in VECTOR_BITS {
            let kernel = Kernel::new(text.parse::<Rule>().unwrap().on_a_board(), bits);
            for number in 0..512 {
                // The square moves about, to meet every lane and both ends of a word.
                let (x, y) = (number % 62, number / 7 % 62);
                let mut rows = [0; window::SIDE];
                (0..3).for_each(|row| rows[y + row] = (number as u64 >> (3 * row) & 7) << x);
                let square = [0, 1, 2].map(|row| [0, 1, 2].map(|column| rows[y + row] >> (x + column) & 1 == 1));
                let lives = advanced(rows, 1, &kernel)[y + 1] >> (x + 1) & 1 == 1;
                assert_eq!(lives, reference::lives(text, square), "{text} at {bits} bits on {square:?}");
            }
        }
    }
}

#[test]
fn a_window_is_right_but_for_a_border_as_deep_as_its_generations() {
    let mut dice = Dice::new(11);
    for text in RULES {
        let cells = dice.soup(0..64, 0..64);
        let mut rows = [0; window::SIDE];
        cells.iter().for_each(|&(x, y)| rows[y as usize] |= 1 << x);
        for generations in [1, 2, 7, 16] {
            let mut expected = World::new(text, &cells);
            expected.advance(generations.into());
            let inside = i64::from(generations)..64 - i64::from(generations);
            for bits in VECTOR_BITS {
                let kernel = Kernel::new(text.parse::<Rule>().unwrap().against_background(), bits);
                let result = advanced(rows, generations, &kernel);
                for (x, y) in inside.clone().flat_map(|x| inside.clone().map(move |y| (x, y))) {
                    let is_alive = result[y as usize] >> x & 1 == 1;
                    assert_eq!(is_alive, expected.cells.contains(&(x, y)), "{text} at {bits} bits, ({x}, {y})");
                }
            }
        }
    }
}

#[test]
fn a_rule_gets_the_cheapest_circuit_that_it_can() {
    let circuit = |text: &str| Circuit::new(&text.parse::<Rule>().unwrap().against_background());
    assert!(matches!(circuit("B3/S23"), Circuit::Life));
    assert!(matches!(circuit("B0123478/S01234678"), Circuit::Life));
    assert!(matches!(circuit("B017/S01"), Circuit::Totalistic(_)));
    assert!(matches!(circuit("B2-a/S12"), Circuit::Program(_)));
}

#[test]
fn no_vector_is_wider_than_was_allowed() {
    for bits in [128, 256, 512] {
        assert!(64 * Backend::up_to(bits).lanes() <= bits as usize);
    }
    assert!(matches!(Backend::up_to(64), Backend::Portable(_)));
}
