//! Earlier states, from which any earlier generation can be computed again.

use std::collections::VecDeque;

use rpent::{BigUint, Pattern};

const MOST_STATES: usize = 4096;

pub struct History {
    /// In order of generation. A state is pinned if it does not follow from the one before it.
    states: VecDeque<(Pattern, bool)>,
    bytes: usize,
    limit: usize,
}

impl History {
    pub fn new(limit: usize) -> Self {
        Self { states: VecDeque::new(), bytes: 0, limit }
    }

    /// Adds a state, and forgets those that are not earlier. An edited state must be pinned.
    pub fn record(&mut self, pattern: &Pattern, mut pinned: bool) {
        while let Some((later, was_pinned)) =
            self.states.pop_back_if(|(last, _)| last.generation() >= pattern.generation())
        {
            self.bytes -= later.memory();
            pinned |= was_pinned && later.generation() == pattern.generation();
        }
        self.bytes += pattern.memory();
        self.states.push_back((pattern.clone(), pinned));
        while self.states.len() > 1 && (self.bytes > self.limit || self.states.len() > MOST_STATES) {
            // A pinned state goes only from the front, or a replay would miss its edit.
            let oldest = self.states.iter().position(|(_, pinned)| !pinned).unwrap_or(0);
            self.bytes -= self.states.remove(oldest).map_or(0, |(state, _)| state.memory());
        }
    }

    /// The latest state that is not after `generation`, or else the earliest.
    pub fn before(&self, generation: &BigUint) -> Option<&Pattern> {
        self.states
            .iter()
            .rev()
            .find(|(state, _)| state.generation() <= generation)
            .or(self.states.front())
            .map(|(state, _)| state)
    }
}

#[test]
fn memory_is_bounded_and_edits_outlast_other_states() {
    let at = |generation: u32| Pattern::builtin("block").unwrap().with_generation(generation).unwrap();
    let mut history = History::new(5 * at(0).memory());
    (0..100).for_each(|generation| history.record(&at(generation), generation == 0 || generation == 40));
    assert_eq!(history.states.len(), 5);
    let found = [39u32, 60, 98].map(|generation| history.before(&generation.into()).unwrap().generation().to_string());
    assert_eq!(found, ["0", "40", "98"]);
}
