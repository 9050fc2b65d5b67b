//! A rule as a decision diagram, which asks for the state of one cell after another.

use super::Square;

#[derive(PartialEq)]
pub struct Tree {
    pub states: u16,
    /// The places in the order in which they are asked.
    pub order: &'static [usize],
    /// A node has an entry for each state: where the next node starts, or at the last place the next state.
    pub entries: Vec<u32>,
}

impl Tree {
    #[inline]
    pub fn next(&self, square: &Square) -> u8 {
        let root = self.entries.len() - usize::from(self.states);
        self.order.iter().fold(root, |node, &place| self.entries[node + usize::from(square[place])] as usize) as u8
    }
}
