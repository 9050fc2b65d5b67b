//! Builds a circuit for any rule on the 3×3 square.

use std::cmp::Reverse;

use crate::geometry::AROUND;
use crate::rule::Neighbourhood;

/// The size of a diagram depends on the order of its inputs. These suit most isotropic rules: round
/// the ring, or corners apart from sides, with the centre first or last.
const ORDERS: [[u8; 9]; 4] = [
    [4, 0, 1, 2, 5, 8, 7, 6, 3],
    [0, 1, 2, 5, 8, 7, 6, 3, 4],
    [4, 0, 2, 8, 6, 1, 5, 7, 3],
    [4, 1, 5, 7, 3, 0, 2, 8, 6],
];

/// A rule as a binary decision diagram, with one multiplexer for each node.
///
/// Wires 0 to 8 are the neighbourhood in reading order, then come the two constants, and each gate
/// drives one more. A diagram on nine inputs has at most 141 nodes, so a byte names any wire.
#[derive(Clone, Debug)]
pub struct Program {
    /// Each comes after those that it reads.
    pub gates: Vec<Multiplexer>,
    pub output: u8,
}

/// The wires of `output = if condition { yes } else { no }`.
#[derive(Clone, Copy, Debug)]
pub struct Multiplexer {
    pub condition: u8,
    pub yes: u8,
    pub no: u8,
    pub output: u8,
}

impl Program {
    pub const FALSE: u8 = 9;
    pub const TRUE: u8 = 10;

    pub fn new(next: &impl Fn(Neighbourhood) -> bool) -> Self {
        let programs = ORDERS.iter().map(|order| Self::in_order(next, order));
        programs.min_by_key(|program| program.gates.len()).expect("there are orders to try")
    }

    fn in_order(next: &impl Fn(Neighbourhood) -> bool, order: &[u8]) -> Self {
        let mut program = Self { gates: Vec::new(), output: Self::FALSE };
        program.output = program.decide(next, order, Neighbourhood::EMPTY);
        // In order of depth, neighbouring gates do not wait for each other.
        program.gates.sort_by_key(|gate| Reverse(order.iter().position(|&input| input == gate.condition)));
        program
    }

    /// The wire that gives the next state from `inputs`, where the other cells are as in `known`.
    fn decide(&mut self, next: &impl Fn(Neighbourhood) -> bool, inputs: &[u8], known: Neighbourhood) -> u8 {
        let Some((&condition, rest)) = inputs.split_first() else {
            return if next(known) { Self::TRUE } else { Self::FALSE };
        };
        let yes = self.decide(next, rest, known | Neighbourhood::only(AROUND[usize::from(condition)]));
        let no = self.decide(next, rest, known);
        if yes == no {
            return yes;
        }
        if yes == Self::TRUE && no == Self::FALSE {
            return condition;
        }
        if let Some(same) =
            self.gates.iter().find(|gate| gate.condition == condition && gate.yes == yes && gate.no == no)
        {
            return same.output;
        }
        let output = Self::TRUE + 1 + self.gates.len() as u8;
        self.gates.push(Multiplexer { condition, yes, no, output });
        output
    }
}
