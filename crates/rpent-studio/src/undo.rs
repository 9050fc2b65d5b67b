//! The states to which undo and redo return.

use std::collections::VecDeque;

use rpent::{BigUint, Bounds, Pattern};

const MOST_BYTES: usize = 128 << 20;
const MOST_MOMENTS: usize = 1000;

/// What one undo takes back.
#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    /// Any amount of playing, stepping and jumping.
    Run,
    /// A change to another pattern altogether.
    Open,
    Clear,
    Edit(&'static str),
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Run => "run",
            Self::Open => "opening",
            Self::Clear => "clearing",
            Self::Edit(name) => name,
        }
    }
}

/// The state on the far side of an action.
pub struct Moment {
    pub action: Action,
    pub pattern: Pattern,
    /// The start of its timeline, unless that is `pattern`.
    pub start: Option<Pattern>,
    pub end: BigUint,
    pub selection: Option<Bounds>,
    pub edition: u64,
    pub draft: Option<u64>,
}

impl Moment {
    fn memory(&self) -> usize {
        self.pattern.memory() + self.start.as_ref().map_or(0, Pattern::memory)
    }

    fn first(&self) -> &Pattern {
        self.start.as_ref().unwrap_or(&self.pattern)
    }
}

/// Moments, with the nearest last. The furthest are forgotten when there are too many.
#[derive(Default)]
pub struct Moments(VecDeque<Moment>);

impl Moments {
    pub fn push(&mut self, moment: Moment) {
        self.0.push_back(moment);
        let mut bytes: usize = self.0.iter().map(Moment::memory).sum();
        while self.0.len() > 1 && (bytes > MOST_BYTES || self.0.len() > MOST_MOMENTS) {
            bytes -= self.0.pop_front().map_or(0, |oldest| oldest.memory());
        }
    }

    pub fn pop(&mut self) -> Option<Moment> {
        self.0.pop_back()
    }

    pub fn last(&self) -> Option<&Moment> {
        self.0.back()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The start of the latest timeline of this pattern that has a generation.
    pub fn start_before(&self, generation: &BigUint) -> Option<&Pattern> {
        let of_this_pattern = self.0.iter().rev().take_while(|moment| moment.action != Action::Open);
        of_this_pattern.map(Moment::first).find(|start| start.generation() <= generation)
    }
}
