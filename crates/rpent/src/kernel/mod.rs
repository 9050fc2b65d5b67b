//! The one step, for any rule at any vector width.

// Only x86-64 has an instruction set for every kind of gates.
#![cfg_attr(not(target_arch = "x86_64"), allow(dead_code, unused_imports))]

mod any;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub mod backend;
mod blocks;
mod column;
mod gates;
pub mod memo;
mod payoff;
mod sparse;
pub mod states;
mod stepper;
#[cfg(test)]
mod tests;
mod vector;
pub mod window;

use std::sync::Arc;

pub use any::AnyKernel;
pub use stepper::Stepper;

use crate::circuit::{Circuit, Polynomial};
use crate::rule::Transition;
use backend::Backend;
use window::{Run, Window};

/// A count of effort, in rough nanoseconds of one core. It is never read from a clock, so a busy machine makes the
/// same choices as an idle one.
pub type Work = u64;

/// The work of a generation of Life in one window.
const WINDOW_GENERATION_WORK: Work = 7;

/// A rule made ready for one instruction set. Clones share the circuit.
#[derive(Clone)]
pub struct Kernel {
    pub backend: Backend,
    max_vector_bits: u32,
    pub transition: Transition,
    pub stepper: Arc<dyn Stepper>,
    /// Roughly how many times longer than Life this rule takes.
    pub cost: u64,
}

impl Kernel {
    pub fn new(transition: Transition, max_vector_bits: u32) -> Self {
        Self::of_circuit(Circuit::new(&transition), transition, max_vector_bits)
    }

    fn of_circuit(circuit: Circuit, transition: Transition, max_vector_bits: u32) -> Self {
        let backend = Backend::up_to(max_vector_bits);
        let cost = circuit.cost();
        #[cfg(all(test, target_arch = "x86_64"))]
        if let Some(stepper) = tests::stand_in_for_avx512(&circuit, max_vector_bits) {
            return Self { backend, max_vector_bits, transition, stepper, cost };
        }
        Self { backend, max_vector_bits, transition, stepper: stepper::new(circuit, backend), cost }
    }

    /// One on the same vectors, for columns that have another rule in each lane. Its `transition` means nothing.
    pub fn by_lane(&self, polynomials: Vec<Polynomial>) -> Self {
        Self::of_circuit(Circuit::MooreByLane(polynomials), self.transition, self.max_vector_bits)
    }

    /// The work of this many generations of a window, if none of its rows is left out.
    pub fn work_for(&self, generations: usize) -> Work {
        WINDOW_GENERATION_WORK * self.cost * generations as Work
    }

    /// Steps windows, and gives the work.
    #[inline]
    pub fn advance(&self, windows: &mut [Window], run: Run) -> Work {
        self.work_for(self.stepper.advance_windows(windows, run))
    }
}
