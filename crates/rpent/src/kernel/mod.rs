//! The one bit-sliced step, generic over the rule and the vector width.

pub mod gates;
#[cfg(test)]
mod tests;
pub mod vector;
pub mod window;

use fearless_simd::Simd;

use crate::circuit::Circuit;
use crate::rule::Transition;
use gates::{Gates, Interpreter, Life, Totalistic};
use vector::{Backend, vectorize};

/// A rule made ready for one instruction set. Clones share the circuit.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub backend: Backend,
    pub transition: Transition,
    circuit: Circuit,
}

/// A loop around a rule's gates. It is compiled once for each kind of circuit and each instruction set.
pub trait Job {
    /// Implementations must be `#[inline(always)]`.
    fn run<S: Simd>(self, simd: S, gates: impl Gates<S>);
}

impl Kernel {
    pub fn new(transition: Transition, max_vector_bits: u32) -> Self {
        Self { backend: Backend::up_to(max_vector_bits), transition, circuit: Circuit::new(&transition) }
    }

    /// Roughly how many times longer than Life this rule takes.
    pub fn cost(&self) -> u64 {
        self.circuit.cost()
    }

    pub fn run(&self, job: impl Job) {
        match &self.circuit {
            Circuit::Life => vectorize!(self.backend, simd => job.run(simd, Life)),
            Circuit::Totalistic(answers) => {
                vectorize!(self.backend, simd => job.run(simd, Totalistic::new(simd, answers)))
            }
            Circuit::Program(programs) => {
                vectorize!(self.backend, simd => job.run(simd, Interpreter::new(simd, programs)))
            }
        }
    }
}
