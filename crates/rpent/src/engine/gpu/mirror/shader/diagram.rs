//! Any rule on the 3×3 square as a reduced decision diagram, each of whose nodes is one gate of three inputs.

use foldhash::HashMap;

use crate::rule::Neighbourhood;

/// The cells in the order in which they are asked about. The last three are the middle row's.
const CELLS: [(&str, (i64, i64)); 9] = [
    ("over.west", (-1, -1)),
    ("under.west", (-1, 1)),
    ("over.centre", (0, -1)),
    ("under.centre", (0, 1)),
    ("over.east", (1, -1)),
    ("under.east", (1, 1)),
    ("middle.west", (-1, 0)),
    ("middle.centre", (0, 0)),
    ("middle.east", (1, 0)),
];

/// The body of a function that gives `next` of the rows `over`, `middle` and `under`.
pub fn statements(next: impl Fn(Neighbourhood) -> bool) -> String {
    let mut diagram = Diagram { next, names: HashMap::default(), text: String::new() };
    let root = diagram.node(&CELLS, Neighbourhood::EMPTY);
    format!("{}return {root};\n", diagram.text)
}

struct Diagram<F> {
    next: F,
    /// The name of each gate that has been written.
    names: HashMap<String, String>,
    text: String,
}

impl<F: Fn(Neighbourhood) -> bool> Diagram<F> {
    /// The name of the answer, given that of the cells already asked about only `alive` are.
    fn node(&mut self, unasked: &[(&str, (i64, i64))], alive: Neighbourhood) -> String {
        let Some((&(cell, place), rest)) = unasked.split_first() else {
            return if (self.next)(alive) { "ALL" } else { "0u" }.into();
        };
        let if_dead = self.node(rest, alive);
        let if_alive = self.node(rest, alive | Neighbourhood::only(place));
        if if_dead == if_alive {
            return if_dead;
        }
        let gate = format!("pick({cell}, {if_dead}, {if_alive})");
        let number = self.names.len();
        let name = self.names.entry(gate).or_insert_with_key(|gate| {
            self.text += &format!("let node_{number} = {gate};\n");
            format!("node_{number}")
        });
        name.clone()
    }
}
