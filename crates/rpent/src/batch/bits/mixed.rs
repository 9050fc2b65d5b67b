//! A batch whose boards have different rules.
//!
//! Boards are stored in the order of their kernels. All those whose rules only count the eight neighbours come
//! first, and share vectors, with other coefficients in each lane. Each other rule has a kernel and vectors of its own.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;

use crate::circuit::{Circuit, Polynomial};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::memory;
use crate::rule::Rule;

enum Gates {
    InALane(Polynomial),
    Own(Box<Kernel>),
}

pub struct Mixed {
    /// The distinct rules, and the gates of each.
    rules: Vec<Rule>,
    gates: Vec<Gates>,
    /// For each board as it is stored: its number for the caller, and that of its rule.
    boards: Vec<(usize, usize)>,
}

impl Mixed {
    /// Takes a two-state rule for each board. It has no gates until it is [compiled](Self::compile).
    pub fn new(rules: &[&Rule]) -> Result<Self> {
        let mut numbers: HashMap<&Rule, usize> = HashMap::default();
        let mut mixed = Self { rules: Vec::new(), gates: Vec::new(), boards: memory::allocate(rules.len())? };
        for (board, &rule) in rules.iter().enumerate() {
            let number = *numbers.entry(rule).or_insert(mixed.rules.len());
            if number == mixed.rules.len() {
                mixed.rules.push(rule.clone());
            }
            mixed.boards.push((board, number));
        }
        let has_own_kernel: Vec<bool> = mixed.rules.iter().map(|rule| rule.counts().is_none()).collect();
        mixed.boards.sort_by_key(|&(_, rule)| has_own_kernel[rule].then_some(rule));
        Ok(mixed)
    }

    pub fn distinct_rules(&self) -> &[Rule] {
        &self.rules
    }

    /// Makes the gates, and gives the cost of the dearest.
    pub fn compile(&mut self, vector_bits: u32) -> u64 {
        let gates_of = |rule: &Rule| match rule.counts() {
            Some(counts) => Gates::InALane(Polynomial::of_counts(counts)),
            None => Gates::Own(Box::new(Kernel::new(rule.on_a_board().expect("it has two states"), vector_bits))),
        };
        self.gates = self.rules.iter().map(gates_of).collect();
        let cost = |gates: &Gates| match gates {
            Gates::InALane(_) => Circuit::COST_BY_LANE,
            Gates::Own(kernel) => kernel.cost,
        };
        self.gates.iter().map(cost).fold(1, u64::max)
    }

    /// The caller's number for the board that is stored in this place.
    pub fn board_in(&self, slot: usize) -> usize {
        self.boards[slot].0
    }

    pub fn rule_in(&self, slot: usize) -> &Rule {
        &self.rules[self.boards[slot].1]
    }

    /// The runs of stored boards that can share vectors.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let is_in_a_lane = |rule: usize| matches!(self.gates[rule], Gates::InALane(_));
        let runs = self.boards.chunk_by(move |&(_, a), &(_, b)| a == b || (is_in_a_lane(a) && is_in_a_lane(b)));
        runs.scan(0, |start, run| Some(std::mem::replace(start, *start + run.len())..*start))
    }

    /// The kernel for some boards of one run, with one to each lane.
    pub fn kernel_for(&self, slots: Range<usize>, base: &Kernel) -> Cow<'_, Kernel> {
        let mut polynomials = Vec::with_capacity(slots.len());
        for &(_, rule) in &self.boards[slots] {
            match &self.gates[rule] {
                Gates::InALane(polynomial) => polynomials.push(*polynomial),
                Gates::Own(kernel) => return Cow::Borrowed(kernel),
            }
        }
        Cow::Owned(base.by_lane(polynomials))
    }
}
