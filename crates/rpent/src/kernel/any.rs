//! The kernel for a rule of any family.

use super::Kernel;
use super::backend::Backend;
use super::states::StateKernel;
use crate::geometry::Point;
use crate::rule::Dynamics;

#[derive(Clone)]
pub enum AnyKernel {
    Bits(Kernel),
    States(StateKernel),
}

impl AnyKernel {
    /// Triangular cells are counted from the grid's `corner`.
    pub fn new(dynamics: Dynamics, corner: Point, max_vector_bits: u32) -> Self {
        match dynamics {
            Dynamics::Bits(transition) => Self::Bits(Kernel::new(transition, max_vector_bits)),
            Dynamics::States(transition) => Self::States(StateKernel::new(transition, corner, max_vector_bits)),
        }
    }

    /// For an engine that holds only bits, and so is given no other rule.
    pub fn bits(&self) -> &Kernel {
        match self {
            Self::Bits(kernel) => kernel,
            Self::States(_) => unreachable!("the engine was chosen for its rule"),
        }
    }

    pub fn has_states(&self) -> bool {
        matches!(self, Self::States(_))
    }

    pub fn backend(&self) -> Backend {
        match self {
            Self::Bits(kernel) => kernel.backend,
            Self::States(kernel) => kernel.backend,
        }
    }

    pub fn dynamics(&self) -> Dynamics {
        match self {
            Self::Bits(kernel) => Dynamics::Bits(kernel.transition),
            Self::States(kernel) => Dynamics::States(kernel.transition.clone()),
        }
    }

    /// Whether even and odd generations are stepped differently.
    pub fn alternates(&self) -> bool {
        match self {
            Self::Bits(kernel) => kernel.transition.alternates(),
            Self::States(kernel) => kernel.transition.alternates(),
        }
    }

    /// How far anything moves in a generation.
    pub fn reach(&self) -> u64 {
        match self {
            Self::Bits(_) => 1,
            Self::States(kernel) => kernel.transition.reach(),
        }
    }
}
