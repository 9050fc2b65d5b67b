//! How a two-state rule on the 3×3 square is stored. Nothing outside `rule` sees it.

use super::counts::Counts;
use super::neighbourhood::Neighbourhood;

/// A bit for each of the 512 neighbourhoods: whether its centre will be alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TruthTable([u64; 8]);

impl TruthTable {
    pub fn from_fn(next: impl Fn(Neighbourhood) -> bool) -> Self {
        let bit = |word: usize, bit: usize| u64::from(next(Neighbourhood::from_bits((64 * word + bit) as u16))) << bit;
        Self(std::array::from_fn(|word| (0..64).map(|position| bit(word, position)).sum()))
    }

    pub fn from_counts(counts: Counts) -> Self {
        Self::from_fn(|cells| counts.next(cells.has_centre(), (cells & Neighbourhood::MOORE).count()))
    }

    pub fn next(&self, cells: Neighbourhood) -> bool {
        let number = usize::from(cells.bits());
        self.0[number / 64] >> (number % 64) & 1 == 1
    }

    /// The rule as birth and survival counts, if it depends on nothing else.
    pub fn counts(&self) -> Option<Counts> {
        /// One way to have each number of live neighbours.
        const SAMPLES: [u16; 9] = [0o000, 0o001, 0o003, 0o007, 0o017, 0o057, 0o157, 0o357, 0o757];
        let living = |centre: Neighbourhood| {
            let lives = SAMPLES.map(|sample| self.next(Neighbourhood::from_bits(sample) | centre));
            (0..).zip(lives).map(|(count, lives)| u16::from(lives) << count).sum()
        };
        let counts = Counts { birth: living(Neighbourhood::EMPTY), survival: living(Neighbourhood::CENTRE) };
        (Self::from_counts(counts) == *self).then_some(counts)
    }
}
