//! Builds a circuit from any rule's table.

use crate::rule::table::{Table, cell};

/// A rule as a binary decision diagram, with one multiplexer for each node.
///
/// Wires 0 to 8 are the neighbourhood in reading order, then come the two constants, and each gate
/// drives one more. A diagram on nine inputs has at most 141 nodes, so a byte names any wire.
#[derive(Clone, Debug)]
pub struct Program {
    /// The wires of each gate: its condition, its value if so, its value if not, and its output.
    pub gates: Vec<[u8; 4]>,
    pub output: u8,
}

impl Program {
    pub const FALSE: u8 = 9;
    pub const TRUE: u8 = 10;

    pub fn new(table: &Table) -> Self {
        // The size depends on the order of the inputs. These suit most isotropic rules: round the
        // ring, or corners apart from sides, with the centre first or last.
        const ORDERS: [[u8; 9]; 4] = [
            [4, 0, 1, 2, 5, 8, 7, 6, 3],
            [0, 1, 2, 5, 8, 7, 6, 3, 4],
            [4, 0, 2, 8, 6, 1, 5, 7, 3],
            [4, 1, 5, 7, 3, 0, 2, 8, 6],
        ];
        let [first, others @ ..] = ORDERS.map(|order| {
            let mut program = Self { gates: Vec::new(), output: Self::FALSE };
            program.output = program.decide(table, &order, 0);
            // In order of depth, neighbouring gates do not wait for each other.
            program.gates.sort_by_key(|gate| std::cmp::Reverse(order.iter().position(|&input| input == gate[0])));
            program
        });
        others.into_iter().fold(first, |best, other| if other.gates.len() < best.gates.len() { other } else { best })
    }

    /// The wire that gives the next state from `inputs`, where the other cells are as in `known`.
    fn decide(&mut self, table: &Table, inputs: &[u8], known: usize) -> u8 {
        let Some((&input, rest)) = inputs.split_first() else {
            return if table.next(known) { Self::TRUE } else { Self::FALSE };
        };
        let (yes, no) = (self.decide(table, rest, known | cell::NW >> input), self.decide(table, rest, known));
        if yes == no {
            return yes;
        }
        if (yes, no) == (Self::TRUE, Self::FALSE) {
            return input;
        }
        if let Some(gate) = self.gates.iter().find(|gate| gate[..3] == [input, yes, no]) {
            return gate[3];
        }
        let output = Self::TRUE + 1 + self.gates.len() as u8;
        self.gates.push([input, yes, no, output]);
        output
    }
}
