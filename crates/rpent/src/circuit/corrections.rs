//! A rule that is nearly Life, as the few squares in which it differs.

use crate::rule::{Neighbourhood, Rule, Transition};

/// At this many, a table is as fast on AVX-512. Each letter of an isotropic rule takes from one to four.
const MOST_CORRECTIONS: usize = 5;

/// The live cells in a row of three. As a number, the west one counts 1 and the east one 4.
///
/// Unlike a `usize`, it picks one of eight values without a bounds check.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
#[repr(usize)]
pub enum Triple {
    None,
    West,
    Centre,
    WestAndCentre,
    East,
    WestAndEast,
    CentreAndEast,
    All,
}

impl Triple {
    fn in_row(cells: Neighbourhood, y: i64) -> Self {
        match [-1, 0, 1].map(|x| cells.has((x, y))) {
            [false, false, false] => Self::None,
            [true, false, false] => Self::West,
            [false, true, false] => Self::Centre,
            [true, true, false] => Self::WestAndCentre,
            [false, false, true] => Self::East,
            [true, false, true] => Self::WestAndEast,
            [false, true, true] => Self::CentreAndEast,
            [true, true, true] => Self::All,
        }
    }
}

/// The rows of a 3×3 square, from the top.
type Square = [Triple; 3];

/// The squares in which a rule does the opposite of Life. It is no `Vec`, since the kernel clones it every step.
#[derive(Clone, Copy, Debug)]
pub struct Corrections {
    squares: [Square; MOST_CORRECTIONS],
    len: usize,
}

impl Corrections {
    /// The corrections that make Life into this rule, if they are few and the rule is the same upside down.
    pub fn fit(transition: &Transition) -> Option<Self> {
        if transition.alternates() {
            return None;
        }
        let life = Rule::life().on_a_board().expect("Life has two states");
        let differences: Vec<Square> = Neighbourhood::all()
            .filter(|&cells| transition.next(cells, false) != life.next(cells, false))
            .map(|cells| [-1, 0, 1].map(|y| Triple::in_row(cells, y)))
            .take(2 * MOST_CORRECTIONS + 1)
            .collect();
        if differences.len() > 2 * MOST_CORRECTIONS {
            return None;
        }
        let mut corrections = Self { squares: [[Triple::None; 3]; MOST_CORRECTIONS], len: 0 };
        for &[above, middle, below] in &differences {
            if !differences.contains(&[below, middle, above]) {
                return None;
            }
            // Only one of a square and its mirror image is kept.
            if above <= below {
                *corrections.squares.get_mut(corrections.len)? = [above, middle, below];
                corrections.len += 1;
            }
        }
        Some(corrections)
    }

    /// Each stands for itself upside down too.
    #[inline(always)]
    pub fn squares(&self) -> &[Square] {
        &self.squares[..self.len]
    }
}
