//! A rule that counts, as a polynomial in the bits of its count.

use crate::rule::{Counts, Neighbourhood};

/// The counts from 0 to 9. The last needs no term.
const COUNTS: usize = 10;
pub const TERMS: usize = COUNTS - 1;
const ALIVE: usize = 1;

/// The next state as an exclusive or of terms. Term k is its coefficient and those bits of the count
/// that are set in k, so each term costs two gates whatever the rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Polynomial {
    /// Each is a function of the centre: bit 0 is its value for a dead one, and bit 1 for a live one.
    pub coefficients: [u8; TERMS],
}

impl Polynomial {
    /// The polynomial of `next`, if that depends only on the centre and on how many of `counted` are alive.
    pub fn fit(next: impl Fn(Neighbourhood) -> bool, counted: Neighbourhood) -> Option<Self> {
        let mut answers = [[None; 2]; COUNTS];
        for cells in Neighbourhood::all() {
            let lives = next(cells);
            let answer = &mut answers[(cells & counted).count() as usize][usize::from(cells.has_centre())];
            if *answer.get_or_insert(lives) != lives {
                return None;
            }
        }
        Some(Self::of_answers(answers))
    }

    /// The polynomial in the count of all nine cells. This is far quicker than fitting it.
    pub fn of_counts(counts: Counts) -> Self {
        let answer = |alive: bool, count: usize| {
            let neighbours = count.checked_sub(alive.into()).filter(|&neighbours| neighbours < TERMS)?;
            Some(counts.next(alive, neighbours as u32))
        };
        Self::of_answers(std::array::from_fn(|count| [answer(false, count), answer(true, count)]))
    }

    /// Takes the next state for each count and centre that can occur.
    fn of_answers(mut answers: [[Option<bool>; 2]; COUNTS]) -> Self {
        // Where all nine cells are counted, a live one never has a count of 0. That answer is free, and is chosen
        // so that the terms for 0, 1 and 8 add up to the answer for 9.
        if let [Some(one), Some(eight), Some(nine)] = [1, 8, 9].map(|count| answers[count][ALIVE]) {
            answers[0][ALIVE] = Some(one ^ eight ^ nine);
        }
        // A count is the sum of the terms whose bits it has. So each coefficient makes up the difference
        // that the earlier ones leave, and is 0 where there is no answer to match.
        let mut coefficients = [0; TERMS];
        for count in 0..TERMS {
            let so_far = (0..count).filter(|term| term & count == *term).fold(0, |sum, term| sum ^ coefficients[term]);
            for (centre, answer) in answers[count].into_iter().enumerate() {
                let is_wrong = answer.is_some_and(|lives| lives != (so_far >> centre & 1 == 1));
                coefficients[count] |= u8::from(is_wrong) << centre;
            }
        }
        Self { coefficients }
    }
}
