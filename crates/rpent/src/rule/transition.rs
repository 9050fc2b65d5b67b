//! What a rule does to a cell. This is the one definition: circuits are built from it, and
//! whatever follows cells one by one calls it.

use super::counts::Counts;
use super::neighbourhood::Neighbourhood;
use super::truth_table::TruthTable;
use crate::geometry::Orientation;

/// One generation of a rule, for cells as they are held.
///
/// A board holds true states. Any other pattern holds each cell's state XOR the background's, as in
/// Golly, so that it stays finite under B0. If the background blinks, a step from an even
/// generation then differs from a step from an odd one, which is why `odd` goes everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition {
    from_even: TruthTable,
    from_odd: TruthTable,
}

impl Transition {
    pub(super) fn of_true_states(table: TruthTable) -> Self {
        Self { from_even: table, from_odd: table }
    }

    /// `background` says whether empty space is alive at an even and at an odd generation.
    pub(super) fn against_background(table: TruthTable, background: [bool; 2]) -> Self {
        if background == [false; 2] {
            return Self::of_true_states(table);
        }
        let between = |old: bool, new: bool| {
            TruthTable::from_fn(|held| table.next(if old { held.inverted() } else { held }) ^ new)
        };
        let [even, odd] = background;
        Self { from_even: between(even, odd), from_odd: between(odd, even) }
    }

    fn table(&self, odd: bool) -> &TruthTable {
        if odd { &self.from_odd } else { &self.from_even }
    }

    /// Whether the centre of `cells` is alive after a step from an even or an `odd` generation.
    pub fn next(&self, cells: Neighbourhood, odd: bool) -> bool {
        self.table(odd).next(cells)
    }

    /// Whether even and odd generations are stepped differently.
    pub fn alternates(&self) -> bool {
        self.from_even != self.from_odd
    }

    /// Whether cells that look the same after this long will also go on the same.
    pub fn can_be_period(&self, generations: u64) -> bool {
        generations.is_multiple_of(2) || !self.alternates()
    }

    /// Whether a cell can be born with none alive near it, as on a board under B0.
    pub fn fills_empty_space(&self) -> bool {
        self.next(Neighbourhood::EMPTY, false)
    }

    /// Whether every step is one of B3/S23.
    pub fn is_life(&self) -> bool {
        !self.alternates() && self.from_even.counts() == Some(Counts::LIFE)
    }

    /// The orientations in which every pattern evolves alike.
    pub fn symmetries(&self) -> Vec<Orientation> {
        Orientation::all().filter(|&turn| self.has_symmetry(turn)).collect()
    }

    pub fn has_symmetry(&self, turn: Orientation) -> bool {
        // The step from an odd generation is the same rule with the states renamed, so it need not be asked.
        self.from_even.has_symmetry(turn)
    }
}
