//! Each kind of circuit, run on a whole vector of cells at once.

use fearless_simd::prelude::*;

use super::vector::{Words, gate, splat};
use crate::circuit::{Answers, Multiplexer, Program};

/// What a circuit keeps about one row of cells. It serves three rows of output.
pub type Row<S> = [Words<S>; 3];

/// One rule's gates.
pub trait Gates<S: Simd> {
    /// Chooses the rule for a step from an even or an odd generation. They differ only under B0.
    #[inline(always)]
    fn set_parity(&mut self, _odd: bool) {}

    /// Takes a row's cells, each with its neighbour on either side. By default it adds the three.
    #[inline(always)]
    fn row(&self, west: Words<S>, centre: Words<S>, east: Words<S>) -> Row<S> {
        if Words::<S>::LEN < 8 {
            let (sum, carry) = add::<S>(west, centre, east);
            return [sum, carry, centre];
        }
        // A ternary instruction overwrites an input. Taking the carry from the sum saves a copy.
        let sum = gate!(|west, centre, east| west ^ centre ^ east);
        [sum, gate!(|east, centre, sum| (east & centre) | ((east ^ centre) & !sum)), centre]
    }

    /// The next state of the middle row.
    fn next(&mut self, above: Row<S>, middle: Row<S>, below: Row<S>) -> Words<S>;
}

/// A full adder: the sum and the carry.
#[inline(always)]
fn add<S: Simd>(a: Words<S>, b: Words<S>, c: Words<S>) -> (Words<S>, Words<S>) {
    (gate!(|a, b, c| a ^ b ^ c), gate!(|a, b, c| (a & b) | ((a ^ b) & c)))
}

#[inline(always)]
fn choose<S: Simd>(condition: Words<S>, yes: Words<S>, no: Words<S>) -> Words<S> {
    gate!(|condition, yes, no| no ^ (condition & (yes ^ no)))
}

/// The live cells of a whole neighbourhood, centre included: `one + 2 * (two + other_two) + 4 * four`.
#[inline(always)]
fn total<S: Simd>(above: Row<S>, middle: Row<S>, below: Row<S>) -> [Words<S>; 4] {
    let (one, two) = add::<S>(middle[0], below[0], above[0]);
    let (other_two, four) = add::<S>(middle[1], below[1], above[1]);
    [one, two, other_two, four]
}

/// B3/S23 in nine gates: two for the row, four for the total and three to decide.
pub struct Life;

impl<S: Simd> Gates<S> for Life {
    #[inline(always)]
    fn next(&mut self, above: Row<S>, middle: Row<S>, below: Row<S>) -> Words<S> {
        let [one, two, other_two, four] = total::<S>(above, middle, below);
        let alive = middle[2];
        // A cell lives if the total is 3, or is 4 and counts the cell itself. These gates came from
        // a search of all three-gate circuits, as the cheapest for processors without ternary logic.
        let p = gate!(|two, other_two, four| (two ^ other_two) | (two & four));
        let q = gate!(|one, alive, p| (one | alive) & !(one ^ p));
        gate!(|four, p, q| q & !(four & p))
    }
}

/// Any rule of birth and survival counts: the total picks one of the rule's answers.
pub struct Totalistic<'a, S: Simd> {
    simd: S,
    by_parity: &'a [Answers; 2],
    answers: &'a Answers,
}

impl<'a, S: Simd> Totalistic<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, by_parity: &'a [Answers; 2]) -> Self {
        Self { simd, by_parity, answers: &by_parity[0] }
    }

    #[inline(always)]
    fn answer(&self, alive: Words<S>, total: usize) -> Words<S> {
        let born = splat(self.simd, self.answers[0][total]);
        let survives = splat(self.simd, self.answers[1][total]);
        match total {
            0 => born,
            9 => survives,
            _ => choose::<S>(alive, survives, born),
        }
    }

    /// The answer for a total of `2 * pairs + one`.
    #[inline(always)]
    fn answer_for_pairs(&self, alive: Words<S>, one: Words<S>, pairs: usize) -> Words<S> {
        choose::<S>(one, self.answer(alive, 2 * pairs + 1), self.answer(alive, 2 * pairs))
    }
}

impl<S: Simd> Gates<S> for Totalistic<'_, S> {
    #[inline(always)]
    fn set_parity(&mut self, odd: bool) {
        self.answers = &self.by_parity[usize::from(odd)];
    }

    #[inline(always)]
    fn next(&mut self, above: Row<S>, middle: Row<S>, below: Row<S>) -> Words<S> {
        let [one, two, other_two, four] = total::<S>(above, middle, below);
        let alive = middle[2];
        let odd_pairs = choose::<S>(four, self.answer_for_pairs(alive, one, 3), self.answer_for_pairs(alive, one, 1));
        let none_or_all = choose::<S>(four, self.answer_for_pairs(alive, one, 4), self.answer_for_pairs(alive, one, 0));
        let even_pairs = choose::<S>(two ^ four, self.answer_for_pairs(alive, one, 2), none_or_all);
        choose::<S>(two ^ other_two, odd_pairs, even_pairs)
    }
}

/// Any rule at all, by running a [`Program`] of gates on vectors.
pub struct Interpreter<'a, S: Simd> {
    programs: &'a [Program; 2],
    program: &'a Program,
    wires: [Words<S>; 256],
}

impl<'a, S: Simd> Interpreter<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, programs: &'a [Program; 2]) -> Self {
        let mut wires = [splat(simd, 0); 256];
        wires[usize::from(Program::TRUE)] = splat(simd, u64::MAX);
        Self { programs, program: &programs[0], wires }
    }
}

impl<S: Simd> Gates<S> for Interpreter<'_, S> {
    #[inline(always)]
    fn set_parity(&mut self, odd: bool) {
        self.program = &self.programs[usize::from(odd)];
    }

    #[inline(always)]
    fn row(&self, west: Words<S>, centre: Words<S>, east: Words<S>) -> Row<S> {
        [west, centre, east]
    }

    #[inline(always)]
    fn next(&mut self, above: Row<S>, middle: Row<S>, below: Row<S>) -> Words<S> {
        let wires = &mut self.wires;
        wires[0..3].copy_from_slice(&above);
        wires[3..6].copy_from_slice(&middle);
        wires[6..9].copy_from_slice(&below);
        for &Multiplexer { condition, yes, no, output } in &self.program.gates {
            wires[usize::from(output)] =
                choose::<S>(wires[usize::from(condition)], wires[usize::from(yes)], wires[usize::from(no)]);
        }
        wires[usize::from(self.program.output)]
    }
}
