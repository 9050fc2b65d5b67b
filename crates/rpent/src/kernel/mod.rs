//! The one bit-sliced step, generic over the rule and the vector width.

pub mod circuit;
mod program;
pub mod vector;
pub mod window;

use std::sync::Arc;

use fearless_simd::Simd;

use crate::rule::table::{Counts, Table};
use circuit::{Answers, Circuit, Interpreter, Life, Totalistic};
use program::Program;
use vector::{Backend, vectorize};

/// A rule made ready for one instruction set. Clones share the circuit.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub backend: Backend,
    /// The tables for a step from an even and from an odd generation.
    pub tables: [Table; 2],
    logic: Logic,
}

#[derive(Clone, Debug)]
enum Logic {
    Life,
    Totalistic(Arc<[Answers; 2]>),
    Program(Arc<[Program; 2]>),
}

/// A loop around a circuit. It is compiled once for each kind of rule and each instruction set.
pub trait Job {
    /// Implementations must be `#[inline(always)]`.
    fn run<S: Simd>(self, simd: S, circuit: impl Circuit<S>);
}

impl Kernel {
    pub fn new(tables: [Table; 2], max_vector_bits: u32) -> Self {
        let logic = match tables.map(|table| table.counts()) {
            [Some(Counts::LIFE), Some(Counts::LIFE)] => Logic::Life,
            [Some(even), Some(odd)] => Logic::Totalistic(Arc::new([even, odd].map(circuit::answers))),
            _ => Logic::Program(Arc::new(tables.each_ref().map(Program::new))),
        };
        Self { backend: Backend::up_to(max_vector_bits), tables, logic }
    }

    /// Whether even and odd generations are stepped differently.
    pub fn alternates(&self) -> bool {
        self.tables[0] != self.tables[1]
    }

    /// Roughly how many times longer than Life this rule takes.
    pub fn cost(&self) -> u64 {
        match &self.logic {
            Logic::Life => 1,
            Logic::Totalistic(_) => 2,
            Logic::Program(programs) => 2 + programs[0].gates.len() as u64 / 2,
        }
    }

    pub fn run(&self, job: impl Job) {
        match &self.logic {
            Logic::Life => vectorize!(self.backend, simd => job.run(simd, Life)),
            Logic::Totalistic(tables) => vectorize!(self.backend, simd => job.run(simd, Totalistic::new(simd, tables))),
            Logic::Program(programs) => {
                vectorize!(self.backend, simd => job.run(simd, Interpreter::new(simd, programs)))
            }
        }
    }
}
