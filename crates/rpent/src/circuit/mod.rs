//! A rule as gates. Nothing here knows of vectors or engines: the kernel runs what this builds.

mod program;

use std::sync::Arc;

pub use program::{Multiplexer, Program};

use crate::rule::{Counts, Transition};

/// For a dead and a live centre, and each total of the nine cells, a word of ones if the cell will live.
pub type Answers = [[u64; 10]; 2];

/// The cheapest circuit that a rule has. A pair is for a step from an even and from an odd generation.
#[derive(Clone, Debug)]
pub enum Circuit {
    /// B3/S23, whose gates are written out in the kernel.
    Life,
    /// Any other rule of birth and survival counts.
    Totalistic(Arc<[Answers; 2]>),
    /// Any rule at all.
    Program(Arc<[Program; 2]>),
}

impl Circuit {
    pub fn new(transition: &Transition) -> Self {
        match [transition.counts(false), transition.counts(true)] {
            [Some(Counts::LIFE), Some(Counts::LIFE)] => Self::Life,
            [Some(even), Some(odd)] => Self::Totalistic(Arc::new([even, odd].map(answers))),
            _ => Self::Program(Arc::new([false, true].map(|odd| Program::new(&|cells| transition.next(cells, odd))))),
        }
    }

    /// Roughly how many times longer than Life it takes.
    pub fn cost(&self) -> u64 {
        const TOTALISTIC: u64 = 2;
        const INTERPRETED_GATES_PER_LIFE: u64 = 2;
        match self {
            Self::Life => 1,
            Self::Totalistic(_) => TOTALISTIC,
            Self::Program(programs) => TOTALISTIC + programs[0].gates.len() as u64 / INTERPRETED_GATES_PER_LIFE,
        }
    }
}

fn answers(counts: Counts) -> Answers {
    [false, true].map(|alive| {
        std::array::from_fn(|total| {
            let neighbours = (total as u32).checked_sub(alive.into());
            if neighbours.is_some_and(|neighbours| counts.next(alive, neighbours)) { u64::MAX } else { 0 }
        })
    })
}
