//! Rules with up to 256 states on the 3×3 square. Each family is one function from a square to its next state.

mod classics;
mod marked;
mod table;
mod tree;
mod von_neumann;

pub use marked::{Marked, Marking};
pub use table::Table;
pub use tree::Tree;
pub use von_neumann::VonNeumann;

use super::definition::Binary;
use super::neighbourhood::Neighbourhood;
use super::truth_table::TruthTable;
use crate::geometry::{AROUND, Orientation};

/// The states of a cell and the eight round it, in reading order.
pub type Square = [u8; 9];

/// Places in a [`Square`].
pub mod place {
    pub const NW: usize = 0;
    pub const N: usize = 1;
    pub const NE: usize = 2;
    pub const W: usize = 3;
    pub const CENTRE: usize = 4;
    pub const E: usize = 5;
    pub const SW: usize = 6;
    pub const S: usize = 7;
    pub const SE: usize = 8;
}

/// Under each, a square of zeros stays zero.
#[derive(PartialEq)]
pub enum Local {
    /// Only state 1 is alive to `base`. A cell that does not survive ages through the other states.
    Generations {
        base: Binary,
        states: u16,
    },
    Marked(Marked),
    VonNeumann(VonNeumann),
    WireWorld,
    LangtonsAnt,
    Table(Table),
    Tree(Tree),
}

/// The cells of a square whose states pass a test.
fn cells_where(square: &Square, test: impl Fn(u8) -> bool) -> Neighbourhood {
    Neighbourhood::from_bits(square.iter().fold(0, |bits, &state| bits << 1 | u16::from(test(state))))
}

impl Local {
    pub fn states(&self) -> u16 {
        match self {
            Self::Generations { states, .. } => *states,
            Self::Marked(rule) => rule.marking.states(),
            Self::VonNeumann(rule) => rule.states(),
            Self::WireWorld => classics::WIREWORLD_STATES,
            Self::LangtonsAnt => classics::ANT_STATES,
            Self::Table(table) => table.states,
            Self::Tree(tree) => tree.states,
        }
    }

    /// The cells that can matter, besides the centre.
    pub fn neighbours(&self) -> Neighbourhood {
        match self {
            Self::Generations { base, .. } | Self::Marked(Marked { base, .. }) => base.neighbours,
            Self::VonNeumann(_) | Self::LangtonsAnt => Neighbourhood::VON_NEUMANN,
            Self::WireWorld => Neighbourhood::MOORE,
            Self::Table(Table { order, .. }) | Self::Tree(Tree { order, .. }) => {
                order.iter().map(|&place| Neighbourhood::only(AROUND[place])).collect::<Neighbourhood>()
                    & Neighbourhood::MOORE
            }
        }
    }

    /// The next state of the centre. Every state must be one that the rule has.
    pub fn next(&self, square: &Square) -> u8 {
        match self {
            Self::Generations { base, states } => match square[place::CENTRE] {
                0 | 1 if base.table.next(cells_where(square, |state| state == 1)) => 1,
                0 => 0,
                state => ((u16::from(state) + 1) % states) as u8,
            },
            Self::Marked(rule) => rule.next(square),
            Self::VonNeumann(rule) => rule.next(square),
            Self::WireWorld => classics::wireworld(square),
            Self::LangtonsAnt => classics::langtons_ant(square),
            Self::Table(table) => table.next(square),
            Self::Tree(tree) => tree.next(square),
        }
    }

    /// For a rule with two states.
    pub fn as_binary(&self) -> Binary {
        let table = TruthTable::from_fn(|cells| self.next(&AROUND.map(|step| cells.has(step).into())) == 1);
        Binary { table, neighbours: self.neighbours() }
    }

    /// Whether turned cells are known to evolve alike. States may stand for directions, and those are not turned.
    pub fn has_symmetry(&self, turn: Orientation) -> bool {
        match self {
            Self::Generations { base, .. } | Self::Marked(Marked { base, .. }) => {
                base.table.has_symmetry(turn) && base.neighbours.turned(turn) == base.neighbours
            }
            Self::WireWorld => true,
            Self::VonNeumann(_) | Self::LangtonsAnt | Self::Table(_) | Self::Tree(_) => turn == Orientation::Identity,
        }
    }
}
