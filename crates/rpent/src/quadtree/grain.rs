//! What a store's leaves hold: bits, or states.
//!
//! A leaf of states has 8×8 cells, as bytes. Larger squares repeat too seldom in the machines that such rules are made
//! for. To the rest of the tree each cell is then 4 units wide, so its nodes and its algebra are the same for both.

use super::leaf::{LEAF_LEVEL, Leaf};

pub const STATES_SIDE: usize = 8;
/// A cell with a state is 2^this units wide.
pub const STATE_LEVEL: u32 = LEAF_LEVEL - STATES_SIDE.ilog2();
const STATE_WIDTH: usize = 1 << STATE_LEVEL;

pub type LeafStates = [[u8; STATES_SIDE]; STATES_SIDE];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grain {
    Bits,
    States,
}

impl Grain {
    /// The level of one cell.
    #[inline(always)]
    pub fn cell_level(self) -> u32 {
        if self == Self::Bits { 0 } else { STATE_LEVEL }
    }

    /// As [`Leaf::within`], where `x` and `y` are whole cells.
    #[inline(always)]
    pub fn within(self, leaves: &[Leaf; 4], x: usize, y: usize) -> Leaf {
        if self == Self::Bits {
            return Leaf::within(leaves, x, y);
        }
        let row = |row: usize| {
            let [west, east] = [0, 1].map(|half| leaves[row / STATES_SIDE * 2 + half].states()[row % STATES_SIDE]);
            let both = u128::from(u64::from_le_bytes(west)) | u128::from(u64::from_le_bytes(east)) << u64::BITS;
            ((both >> (x / STATE_WIDTH * u8::BITS as usize)) as u64).to_le_bytes()
        };
        Leaf::of_states(std::array::from_fn(|down| row(y / STATE_WIDTH + down)))
    }
}

impl Leaf {
    #[inline(always)]
    pub fn of_states(states: LeafStates) -> Self {
        let mut leaf = Self::EMPTY;
        *leaf.states_mut() = states;
        leaf
    }

    /// The states that `state(x, y)` gives.
    pub fn states_from(state: impl Fn(usize, usize) -> u8) -> Self {
        Self::of_states(std::array::from_fn(|y| std::array::from_fn(|x| state(x, y))))
    }

    /// They are in its first half, and the second is zeros.
    #[inline(always)]
    pub fn states(&self) -> &LeafStates {
        &bytemuck::cast_ref::<_, [LeafStates; 2]>(self)[0]
    }

    #[inline(always)]
    pub fn states_mut(&mut self) -> &mut LeafStates {
        &mut bytemuck::cast_mut::<_, [LeafStates; 2]>(self)[0]
    }

    /// A leaf of states as bits, with every unit of a live cell set.
    pub(super) fn live_units(&self) -> Self {
        const CELL: u32 = (1 << STATE_WIDTH) - 1;
        let row = |states: [u8; STATES_SIDE]| {
            states.iter().rev().fold(0, |units, &state| units << STATE_WIDTH | if state == 0 { 0 } else { CELL })
        };
        let rows = self.states().map(row);
        Self(std::array::from_fn(|y| rows[y / STATE_WIDTH]))
    }

    /// The states whose cells are set in a leaf of `units`.
    pub(super) fn states_within(&self, units: &Self) -> Self {
        Self::states_from(|x, y| self.states()[y][x] * (units.0[y * STATE_WIDTH] >> (x * STATE_WIDTH) & 1) as u8)
    }
}
