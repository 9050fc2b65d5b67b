//! Moving, turning, cutting, combining and searching trees.
//!
//! Each is a recursion with a memo, so it takes time for each distinct node, however often that node is used.
//! Each reads its trees as they are, and builds its result in another store.

mod combine;
mod crop;
mod matching;
mod orient;
mod shift;

use std::hash::Hash;

pub use combine::Operation;
use foldhash::HashMap;

use super::Id;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::memory;

const RESULTS_PER_POLL: usize = 1 << 13;

/// What a recursion has made of each question that it has met.
struct Memo<'a, 'c, Question> {
    results: HashMap<Question, Id>,
    most_results: usize,
    control: &'a mut Control<'c>,
}

impl<'a, 'c, Question: Eq + Hash> Memo<'a, 'c, Question> {
    /// With the slack of a hash table.
    const BYTES_PER_RESULT: usize = 2 * size_of::<(Question, Id)>();

    fn new(limit: usize, control: &'a mut Control<'c>) -> Self {
        Self { results: HashMap::default(), most_results: limit / Self::BYTES_PER_RESULT, control }
    }

    fn get(&self, question: &Question) -> Option<Id> {
        self.results.get(question).copied()
    }

    /// Gives the result back.
    fn remember(&mut self, question: Question, result: Id) -> Result<Id> {
        if self.results.len() >= self.most_results {
            return Err(Error::out_of_memory());
        }
        memory::reserve_entry(&mut self.results)?;
        self.results.insert(question, result);
        if self.results.len().is_multiple_of(RESULTS_PER_POLL) {
            self.control.poll()?;
        }
        Ok(result)
    }
}
