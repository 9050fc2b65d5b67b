//! What a generation does to cells as they are held, under a rule of any family.

use std::sync::Arc;

use super::local::Local;
use super::long_range::{LongRange, Outcomes};
use super::transition::Transition;
use crate::geometry::Orientation;

#[derive(Clone, PartialEq)]
pub enum Dynamics {
    /// A cell is a bit.
    Bits(Transition),
    /// A cell is a byte.
    States(StateTransition),
}

#[derive(Clone, PartialEq)]
pub enum StateTransition {
    Local(Arc<Local>),
    /// With a step from an even and from an odd generation, as in a [`Transition`].
    LongRange {
        rule: Arc<LongRange>,
        outcomes: Arc<[Outcomes; 2]>,
        fills_empty_space: bool,
    },
}

impl StateTransition {
    /// How far a cell sees, and so how far anything moves in a generation.
    pub fn reach(&self) -> u64 {
        match self {
            Self::Local(_) => 1,
            Self::LongRange { rule, .. } => rule.weights.reach as u64,
        }
    }

    pub fn alternates(&self) -> bool {
        matches!(self, Self::LongRange { outcomes, .. } if outcomes[0] != outcomes[1])
    }

    pub fn fills_empty_space(&self) -> bool {
        matches!(self, Self::LongRange { fills_empty_space: true, .. })
    }
}

impl Dynamics {
    /// Whether even and odd generations are stepped differently.
    pub fn alternates(&self) -> bool {
        match self {
            Self::Bits(transition) => transition.alternates(),
            Self::States(transition) => transition.alternates(),
        }
    }

    /// Whether a cell can be born with none alive near it, as on a board under B0.
    pub fn fills_empty_space(&self) -> bool {
        match self {
            Self::Bits(transition) => transition.fills_empty_space(),
            Self::States(transition) => transition.fills_empty_space(),
        }
    }

    /// Whether cells evolve differently once they are moved by an odd number of steps.
    pub fn is_triangular(&self) -> bool {
        matches!(self, Self::States(StateTransition::LongRange { rule, .. }) if rule.is_triangular)
    }

    /// Whether every pattern is known to evolve alike when it is turned so.
    pub fn has_symmetry(&self, turn: Orientation) -> bool {
        match self {
            Self::Bits(transition) => transition.has_symmetry(turn),
            Self::States(StateTransition::Local(rule)) => rule.has_symmetry(turn),
            Self::States(StateTransition::LongRange { rule, .. }) => rule.has_symmetry(turn),
        }
    }
}
