//! How a two-state rule on the 3×3 square is stored. Nothing outside `rule` sees it.

use std::sync::LazyLock;

use super::counts::Counts;
use super::neighbourhood::Neighbourhood;
use crate::geometry::{Orientation, ones};

/// A bit for each of the 512 neighbourhoods: whether its centre will be alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TruthTable([u64; 8]);

impl TruthTable {
    pub fn from_fn(next: impl Fn(Neighbourhood) -> bool) -> Self {
        let bit = |word: usize, bit: usize| u64::from(next(Neighbourhood::from_bits((64 * word + bit) as u16))) << bit;
        Self(std::array::from_fn(|word| (0..64).map(|position| bit(word, position)).sum()))
    }

    pub fn from_counts(counts: Counts) -> Self {
        static WITH_COUNT: LazyLock<[TruthTable; 9]> = LazyLock::new(|| {
            std::array::from_fn(|count| {
                TruthTable::from_fn(|cells| (cells & Neighbourhood::MOORE).count() == count as u32)
            })
        });
        let with_any = |counts: u16| ones(counts.into()).map(|count| WITH_COUNT[count as usize]).collect();
        Self::by_centre(with_any(counts.birth), with_any(counts.survival))
    }

    /// The one table where the centre is dead, and the other where it is alive.
    pub fn by_centre(birth: Self, survival: Self) -> Self {
        /// The neighbourhoods in a word whose number has the centre's bit.
        const LIVE_CENTRES: u64 = 0xffff_0000_ffff_0000;
        Self(std::array::from_fn(|word| birth.0[word] & !LIVE_CENTRES | survival.0[word] & LIVE_CENTRES))
    }

    pub fn next(&self, cells: Neighbourhood) -> bool {
        let number = usize::from(cells.bits());
        self.0[number / 64] >> (number % 64) & 1 == 1
    }

    pub fn has_symmetry(&self, turn: Orientation) -> bool {
        Neighbourhood::all().all(|cells| self.next(cells) == self.next(cells.turned(turn)))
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

/// The union.
impl FromIterator<Self> for TruthTable {
    fn from_iter<I: IntoIterator<Item = Self>>(tables: I) -> Self {
        tables
            .into_iter()
            .fold(Self([0; 8]), |all, table| Self(std::array::from_fn(|word| all.0[word] | table.0[word])))
    }
}
