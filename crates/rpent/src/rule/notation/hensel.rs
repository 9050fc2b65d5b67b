//! B/S notation, with Hensel's letters and the `V` and `H` neighbourhoods.

use std::sync::LazyLock;

use super::Definition;
use crate::geometry::{Orientation, ones};
use crate::rule::neighbourhood::Neighbourhood;
use crate::rule::truth_table::TruthTable;

/// Hensel's letters for 1 to 4 neighbours, each with one of its neighbourhoods. In octal a digit
/// is a row. A letter for 5 to 7 neighbours is the complement of that letter for 3 to 1.
#[rustfmt::skip]
const SHAPES: [&[(char, u16)]; 5] = [
    &[],
    &[('c', 0o400), ('e', 0o200)],
    &[('a', 0o600), ('c', 0o500), ('e', 0o240), ('i', 0o202), ('k', 0o410), ('n', 0o401)],
    &[('a', 0o640), ('c', 0o504), ('e', 0o250), ('i', 0o700), ('j', 0o610), ('k', 0o412), ('n', 0o604),
      ('q', 0o601), ('r', 0o602), ('y', 0o502)],
    &[('a', 0o740), ('c', 0o505), ('e', 0o252), ('i', 0o606), ('j', 0o612), ('k', 0o614), ('n', 0o704),
      ('q', 0o641), ('r', 0o650), ('t', 0o702), ('w', 0o611), ('y', 0o605), ('z', 0o603)],
];

fn shapes(count: usize) -> &'static [(char, u16)] {
    SHAPES[count.min(8 - count)]
}

fn every_shape(count: usize) -> u16 {
    (1 << shapes(count).len().max(1)) - 1
}

/// For each count and each of its shapes, the neighbourhoods that have it. They are found once, since a batch may have
/// a rule for each of a million boards.
static SHAPE_TABLES: LazyLock<[Vec<TruthTable>; 9]> = LazyLock::new(|| {
    std::array::from_fn(|count| {
        let table =
            |shape: u32| TruthTable::from_fn(|cells| has_shape(cells & Neighbourhood::MOORE, count, shape as usize));
        ones(every_shape(count).into()).map(table).collect()
    })
});

fn has_shape(neighbours: Neighbourhood, count: usize, shape: usize) -> bool {
    let sparse = if count > 4 { neighbours.inverted() & Neighbourhood::MOORE } else { neighbours };
    let is_turned = |&(_, bits): &(char, u16)| Orientation::all().any(|turn| sparse.turned(turn).bits() == bits);
    neighbours.count() as usize == count && shapes(count).get(shape).is_none_or(is_turned)
}

/// For each neighbour count, the set of shapes that give a live cell.
#[derive(Default)]
struct Conditions([u16; 9]);

impl Conditions {
    fn parse(text: &str, neighbours: usize) -> Result<Self, String> {
        let mut conditions = Self::default();
        let mut rest = text;
        while let Some(digit) = rest.chars().next() {
            let count = match digit.to_digit(10) {
                Some(count) if count as usize <= neighbours => count as usize,
                Some(count) => return Err(format!("a cell has {neighbours} neighbours, not {count}")),
                None => return Err(format!("expected a neighbour count, found '{digit}'")),
            };
            let (letters, after) =
                rest[1..].split_at(rest[1..].find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len() - 1));
            rest = after;
            let chosen =
                if letters.is_empty() { every_shape(count) } else { Self::letters(count, letters, neighbours)? };
            if conditions.0[count] != 0 && conditions.0[count] != chosen {
                return Err(format!("{count} is given twice, in ways that disagree"));
            }
            conditions.0[count] = chosen;
        }
        Ok(conditions)
    }

    fn letters(count: usize, text: &str, neighbours: usize) -> Result<u16, String> {
        let (letters, all_but) = text.strip_prefix('-').map_or((text, false), |letters| (letters, true));
        if letters.is_empty() {
            return Err(format!("'{count}-' needs letters after it"));
        }
        let mut chosen = 0;
        for letter in letters.chars() {
            let shape = shapes(count).iter().position(|shape| shape.0 == letter).filter(|_| neighbours == 8);
            chosen |= 1 << shape.ok_or_else(|| format!("'{letter}' cannot follow {count}"))?;
        }
        Ok(if all_but { every_shape(count) & !chosen } else { chosen })
    }

    /// The neighbourhoods that meet them, whatever the centre is.
    fn table(&self, neighbours: Neighbourhood) -> TruthTable {
        if neighbours != Neighbourhood::MOORE {
            return TruthTable::from_fn(|cells| self.0[(cells & neighbours).count() as usize] != 0);
        }
        let chosen = self.0.iter().zip(&*SHAPE_TABLES);
        chosen.flat_map(|(&chosen, tables)| ones(chosen.into()).map(|shape| tables[shape as usize])).collect()
    }

    fn spell(&self, name: &mut String) {
        for (count, &chosen) in self.0.iter().enumerate().filter(|(_, chosen)| **chosen != 0) {
            name.push(char::from(b'0' + count as u8));
            let without = every_shape(count) & !chosen;
            if without == 0 {
                continue;
            }
            let is_shorter_without = without.count_ones() + 1 < chosen.count_ones();
            name.extend(is_shorter_without.then_some('-'));
            let letters = ones(if is_shorter_without { without } else { chosen }.into());
            name.extend(letters.map(|shape| shapes(count)[shape as usize].0));
        }
    }
}

/// Reads a rule in lower case without blanks.
pub fn parse(text: &str) -> Result<Definition, String> {
    let (text, neighbours, suffix) = if let Some(text) = text.strip_suffix('v') {
        (text, Neighbourhood::VON_NEUMANN, "V")
    } else if let Some(text) = text.strip_suffix('h') {
        (text, Neighbourhood::HEXAGONAL, "H")
    } else {
        (text, Neighbourhood::MOORE, "")
    };
    let (birth, survival) = sides(text)?;
    let birth = Conditions::parse(birth, neighbours.count() as usize)?;
    let survival = Conditions::parse(survival, neighbours.count() as usize)?;
    let table = TruthTable::by_centre(birth.table(neighbours), survival.table(neighbours));
    let mut name = String::with_capacity(text.len() + "B/SV".len());
    name.push('B');
    birth.spell(&mut name);
    name.push_str("/S");
    survival.spell(&mut name);
    name.push_str(suffix);
    Ok(Definition { name, table, neighbours })
}

/// Splits a rule into its birth and survival conditions.
fn sides(text: &str) -> Result<(&str, &str), String> {
    let (first, second) = match text.split_once(['/', '_']) {
        Some(sides) => sides,
        None if text.starts_with(['b', 's']) => {
            text.split_at(text[1..].find(['b', 's']).map_or(text.len(), |at| at + 1))
        }
        None => return Err("write the birth and survival counts as in B3/S23".into()),
    };
    // With no letters, survival comes first.
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    Ok((birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival)))
}
