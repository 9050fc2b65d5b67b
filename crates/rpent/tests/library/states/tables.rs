//! Random rule files, and what they do if they are read a line at a time.

use std::cell::RefCell;
use std::collections::HashMap;

use super::families::{CROSS, Case, HEXAGON, RING};
use super::plain::{Cell, Law, Sight};
use crate::support::{Roll, pick};

const NEIGHBOURHOODS: [(&str, &[Cell], &[&str]); 4] = [
    ("vonNeumann", &CROSS, &["rotate4", "rotate4reflect", "reflect_horizontal"]),
    ("Moore", &RING, &["rotate4", "rotate4reflect", "reflect_horizontal", "rotate8", "rotate8reflect"]),
    ("hexagonal", &HEXAGON, &["rotate2", "rotate3", "rotate6", "rotate6reflect"]),
    ("oneDimensional", &[(-1, 0), (1, 0)], &["reflect"]),
];

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    State(u8),
    Variable(usize),
}

struct Table {
    /// Named `a`, `b` and so on.
    variables: Vec<Vec<u8>>,
    /// The centre, the neighbours and the next state.
    lines: Vec<Vec<Entry>>,
    symmetry: &'static str,
}

impl Table {
    fn next(&self, centre: u8, ring: &[u8]) -> u8 {
        let by_line = |line: &Vec<Entry>| {
            self.bindings(line).into_iter().find_map(|values| {
                let sets: Vec<&[u8]> = line
                    .iter()
                    .map(|entry| match entry {
                        Entry::State(state) => std::slice::from_ref(state),
                        Entry::Variable(number) => &values[*number],
                    })
                    .collect();
                let (output, inputs) = sets.split_last().unwrap();
                (inputs[0].contains(&centre) && self.fits(&inputs[1..], ring)).then(|| output[0])
            })
        };
        self.lines.iter().find_map(by_line).unwrap_or(centre)
    }

    /// Each way to give one state to each variable that is used twice. The last changes slowest.
    fn bindings(&self, line: &[Entry]) -> Vec<Vec<Vec<u8>>> {
        let mut ways = vec![self.variables.clone()];
        for (number, states) in self.variables.iter().enumerate() {
            if line.iter().filter(|&&entry| entry == Entry::Variable(number)).count() > 1 {
                let bound = |state: u8, mut way: Vec<Vec<u8>>| {
                    way[number] = vec![state];
                    way
                };
                ways = states.iter().flat_map(|&state| ways.iter().map(move |way| bound(state, way.clone()))).collect();
            }
        }
        ways
    }

    fn fits(&self, sets: &[&[u8]], ring: &[u8]) -> bool {
        let len = ring.len();
        let turns = match self.symmetry.strip_prefix("rotate") {
            Some(rest) => rest[..1].parse().unwrap(),
            None if self.symmetry == "permute" => return fits_in_any_order(sets, ring),
            None if self.symmetry == "reflect" => 2,
            None => 1,
        };
        let senses: &[usize] = if self.symmetry.contains("reflect") { &[1, len - 1] } else { &[1] };
        let fits_from =
            |start: usize, sense: usize| (0..len).all(|i| sets[i].contains(&ring[(start + sense * i) % len]));
        (0..len).step_by(len / turns).any(|start| senses.iter().any(|&sense| fits_from(start, sense)))
    }
}

fn fits_in_any_order(sets: &[&[u8]], ring: &[u8]) -> bool {
    let Some((set, others)) = sets.split_first() else { return true };
    set.iter().filter_map(|state| ring.iter().position(|it| it == state)).any(|taken| {
        let left = [&ring[..taken], &ring[taken + 1..]].concat();
        fits_in_any_order(others, &left)
    })
}

pub fn table(roll: Roll) -> Case {
    const SMALL: usize = 3;
    let (neighbourhood, steps, symmetries) = pick(roll, &NEIGHBOURHOODS);
    let symmetry = pick(roll, &[symmetries, &["none", "permute"]].concat());
    let states = roll(2..6) as u8;
    // A few small variables, in no order, and then one of every state for each place.
    let mut variables: Vec<Vec<u8>> = (0..SMALL)
        .map(|_| {
            let first = roll(0..states.into()) as u8;
            vec![first, (first + roll(1..states.into()) as u8) % states]
        })
        .collect();
    variables.extend(vec![Vec::from_iter(0..states); steps.len() + 1]);
    let mut line = || {
        let mut entries: Vec<Entry> = (0..=steps.len())
            .map(|place| match roll(0..steps.len() as i64) {
                0 => Entry::State(roll(0..states.into()) as u8),
                1 => Entry::Variable(roll(0..SMALL as i64) as usize),
                _ => Entry::Variable(SMALL + place),
            })
            .collect();
        // So that empty space stays empty.
        entries[roll(0..steps.len() as i64 + 1) as usize] = Entry::State(roll(1..states.into()) as u8);
        let output = if roll(0..2) == 0 { pick(roll, &entries) } else { Entry::State(roll(0..states.into()) as u8) };
        entries.push(output);
        entries
    };
    let lines: Vec<_> = (0..12).map(|_| line()).collect();

    let name = |number: usize| char::from(b'a' + number as u8).to_string();
    let mut file =
        format!("@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n");
    for (number, states) in variables.iter().enumerate() {
        file +=
            &format!("var {}={{{}}}\n", name(number), states.iter().map(u8::to_string).collect::<Vec<_>>().join(","));
    }
    for line in &lines {
        let words = line.iter().map(|&entry| match entry {
            Entry::State(state) => state.to_string(),
            Entry::Variable(number) => name(number),
        });
        file += &(words.collect::<Vec<_>>().join(",") + "\n");
    }

    let table = Table { variables, lines, symmetry };
    let known = RefCell::new(HashMap::new());
    let next = move |sight: &Sight| {
        let ring: Vec<u8> = steps.iter().map(|&(dx, dy)| sight.at(dx, dy)).collect();
        let centre = sight.at(0, 0);
        *known.borrow_mut().entry((centre, ring.clone())).or_insert_with(|| table.next(centre, &ring))
    };
    Case { name: "Random".into(), file: Some(file), states: states.into(), law: Law::new(1, next) }
}

pub fn tree(roll: Roll) -> Case {
    const ORDER: [Cell; 9] = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];
    const WIDTH: i64 = 4;
    let order = pick(roll, &[&ORDER[..], &ORDER[4..]]);
    let states = pick(roll, &[2, 3, 6, 40]);
    let mut nodes: Vec<Vec<i64>> = Vec::new();
    let mut lines = String::new();
    for level in 1..=order.len() as i64 {
        let choices = if level == 1 { 0..states } else { (level - 2) * WIDTH..(level - 1) * WIDTH };
        for number in 0..if level == order.len() as i64 { 1 } else { WIDTH } {
            let mut node: Vec<i64> = (0..states).map(|_| roll(choices.clone())).collect();
            // The first of each level is for zeros so far.
            if number == 0 {
                node[0] = choices.start;
            }
            lines += &format!("{level} {}\n", node.iter().map(i64::to_string).collect::<Vec<_>>().join(" "));
            nodes.push(node);
        }
    }
    let neighbours = order.len() - 1;
    let file = format!(
        "@RULE Random\n@TREE\nnum_states={states}\nnum_neighbors={neighbours}\nnum_nodes={}\n{lines}",
        nodes.len()
    );
    let next = move |sight: &Sight| {
        order.iter().fold(nodes.len() - 1, |node, &(dx, dy)| nodes[node][usize::from(sight.at(dx, dy))] as usize) as u8
    };
    Case { name: "Random".into(), file: Some(file), states: states as u16, law: Law::new(1, next) }
}
