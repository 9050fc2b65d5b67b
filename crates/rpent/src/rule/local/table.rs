//! A rule as rows, of which the first that matches gives the next state.
//!
//! For each place and state there is a bit for every row that allows it, so the rows that match a square are the AND
//! of nine sets. That takes no search and no compiling, however the rows overlap, and the kernel remembers the answers.

use super::Square;
use super::place::CENTRE;
use crate::error::{Error, Result};
use crate::limits;

/// The rows whose bits are kept together.
const ROWS_PER_BLOCK: usize = 256;
type Block = [u64; ROWS_PER_BLOCK / 64];

/// States, in the order in which they were listed.
pub type StateSet = [u8];

#[derive(PartialEq)]
pub struct Table {
    pub states: u16,
    /// The places that a row has, in its order.
    pub order: &'static [usize],
    /// By block of rows, then place, then state.
    allowed: Vec<Block>,
    results: Vec<u8>,
}

impl Table {
    pub fn new(states: u16, order: &'static [usize]) -> Self {
        Self { states, order, allowed: Vec::new(), results: Vec::new() }
    }

    fn block_len(&self) -> usize {
        self.order.len() * usize::from(self.states)
    }

    /// Fails unless this many more rows are within the limits.
    pub fn check_room(&self, rows: usize) -> Result<()> {
        let most = limits::TABLE_ROWS.min(limits::TABLE_BITS / self.block_len());
        if rows > most - self.results.len() {
            return Err(Error::too_large(format!(
                "with its variables and symmetries written out, this table would have over {most} rows"
            )));
        }
        Ok(())
    }

    /// Adds a row, which has the states that it allows in each place.
    pub fn push<'a>(&mut self, row: impl Iterator<Item = &'a StateSet>, result: u8) -> Result<()> {
        self.check_room(1)?;
        let bit = self.results.len() % ROWS_PER_BLOCK;
        let block_len = self.block_len();
        if bit == 0 {
            self.allowed.try_reserve(block_len).map_err(|_| Error::out_of_memory())?;
            self.allowed.resize(self.allowed.len() + block_len, Block::default());
        }
        let start = self.allowed.len() - block_len;
        for (by_state, states) in self.allowed[start..].chunks_mut(self.states.into()).zip(row) {
            states.iter().for_each(|&state| by_state[usize::from(state)][bit / 64] |= 1 << (bit % 64));
        }
        self.results.push(result);
        Ok(())
    }

    pub fn next(&self, square: &Square) -> u8 {
        for (block, results) in self.allowed.chunks(self.block_len()).zip(self.results.chunks(ROWS_PER_BLOCK)) {
            let mut matching: Block = [u64::MAX; _];
            for (by_state, &place) in block.chunks(self.states.into()).zip(self.order) {
                matching
                    .iter_mut()
                    .zip(by_state[usize::from(square[place])])
                    .for_each(|(rows, allowed)| *rows &= allowed);
            }
            if let Some(word) = matching.iter().position(|&rows| rows != 0) {
                return results[64 * word + matching[word].trailing_zeros() as usize];
            }
        }
        square[CENTRE]
    }

    /// The blocks that [`next`](Self::next) may go through.
    pub fn blocks(&self) -> usize {
        self.results.len().div_ceil(ROWS_PER_BLOCK)
    }
}
