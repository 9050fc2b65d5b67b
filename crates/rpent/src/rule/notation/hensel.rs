//! B/S notation, with the `V` and `H` neighbourhoods, and the letters that make a rule isotropic.

use std::sync::OnceLock;

use crate::geometry::{Orientation, Point, ones};
use crate::rule::definition::Binary;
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

/// Callahan's letters for a hexagonal rule: meta, ortho and para. Those for 4 are the complements of those for 2.
#[rustfmt::skip]
const HEXAGONAL_SHAPES: [&[(char, u16)]; 4] = [
    &[],
    &[],
    &[('m', 0o201), ('o', 0o210), ('p', 0o202)],
    &[('m', 0o212), ('o', 0o211), ('p', 0o241)],
];
/// A hexagonal cell's neighbours, clockwise.
const HEXAGONAL_RING: [Point; 6] = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)];

#[derive(Clone, Copy, PartialEq)]
enum Lattice {
    Moore,
    Hexagonal,
    VonNeumann,
}

impl Lattice {
    fn neighbours(self) -> Neighbourhood {
        match self {
            Self::Moore => Neighbourhood::MOORE,
            Self::Hexagonal => Neighbourhood::HEXAGONAL,
            Self::VonNeumann => Neighbourhood::VON_NEUMANN,
        }
    }

    fn most(self) -> usize {
        self.neighbours().count() as usize
    }

    fn shapes(self, count: usize) -> &'static [(char, u16)] {
        let sparse = count.min(self.most() - count);
        match self {
            Self::Moore => SHAPES[sparse],
            Self::Hexagonal => HEXAGONAL_SHAPES[sparse],
            Self::VonNeumann => &[],
        }
    }

    fn every_shape(self, count: usize) -> u16 {
        (1 << self.shapes(count).len().max(1)) - 1
    }

    /// Whether a rotation or a reflection makes one set of neighbours the other.
    fn are_alike(self, cells: Neighbourhood, other: Neighbourhood) -> bool {
        if self != Self::Hexagonal {
            return Orientation::all().any(|turn| cells.turned(turn) == other);
        }
        let sides = HEXAGONAL_RING.len();
        let is_laid = |start: usize, stride: usize| {
            (0..sides).all(|i| cells.has(HEXAGONAL_RING[i]) == other.has(HEXAGONAL_RING[(start + i * stride) % sides]))
        };
        (0..sides).any(|start| is_laid(start, 1) || is_laid(start, sides - 1))
    }

    fn has_shape(self, cells: Neighbourhood, count: usize, shape: usize) -> bool {
        let sparse = if 2 * count > self.most() { cells.inverted() } else { cells } & self.neighbours();
        let is_alike = |&(_, bits): &(char, u16)| self.are_alike(sparse, Neighbourhood::from_bits(bits));
        (cells & self.neighbours()).count() as usize == count && self.shapes(count).get(shape).is_none_or(is_alike)
    }

    /// For each count and each of its shapes, the squares that have it. They are found once, since a batch may have a
    /// rule for each of a million boards.
    fn tables(self) -> &'static [Vec<TruthTable>] {
        static TABLES: [OnceLock<Vec<Vec<TruthTable>>>; 3] = [const { OnceLock::new() }; 3];
        let of_count = |count: usize| {
            let table = |shape: u32| TruthTable::from_fn(|cells| self.has_shape(cells, count, shape as usize));
            ones(self.every_shape(count).into()).map(table).collect()
        };
        TABLES[self as usize].get_or_init(|| (0..=self.most()).map(of_count).collect())
    }
}

/// For each neighbour count, the set of shapes that give a live cell.
struct Conditions {
    lattice: Lattice,
    chosen: [u16; 9],
}

impl Conditions {
    fn parse(text: &str, lattice: Lattice) -> Result<Self, String> {
        let mut conditions = Self { lattice, chosen: [0; 9] };
        let neighbours = lattice.most();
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
                if letters.is_empty() { lattice.every_shape(count) } else { Self::letters(count, letters, lattice)? };
            if conditions.chosen[count] != 0 && conditions.chosen[count] != chosen {
                return Err(format!("{count} is given twice, in ways that disagree"));
            }
            conditions.chosen[count] = chosen;
        }
        Ok(conditions)
    }

    fn letters(count: usize, text: &str, lattice: Lattice) -> Result<u16, String> {
        let (letters, all_but) = text.strip_prefix('-').map_or((text, false), |letters| (letters, true));
        if letters.is_empty() {
            return Err(format!("'{count}-' needs letters after it"));
        }
        let hint =
            if lattice == Lattice::Hexagonal { "; a hexagonal rule has o, m and p after 2, 3 and 4" } else { "" };
        let mut chosen = 0;
        for letter in letters.chars() {
            let shape = lattice.shapes(count).iter().position(|shape| shape.0 == letter);
            chosen |= 1 << shape.ok_or_else(|| format!("'{letter}' cannot follow {count}{hint}"))?;
        }
        Ok(if all_but { lattice.every_shape(count) & !chosen } else { chosen })
    }

    /// The neighbourhoods that meet them, whatever the centre is.
    fn table(&self) -> TruthTable {
        let chosen = self.chosen.iter().zip(self.lattice.tables());
        chosen.flat_map(|(&chosen, tables)| ones(chosen.into()).map(|shape| tables[shape as usize])).collect()
    }

    fn spell(&self, name: &mut String) {
        for (count, &chosen) in self.chosen.iter().enumerate().filter(|(_, chosen)| **chosen != 0) {
            name.push(char::from(b'0' + count as u8));
            let without = self.lattice.every_shape(count) & !chosen;
            if without == 0 {
                continue;
            }
            let is_shorter_without = without.count_ones() + 1 < chosen.count_ones();
            name.extend(is_shorter_without.then_some('-'));
            let letters = ones(if is_shorter_without { without } else { chosen }.into());
            name.extend(letters.map(|shape| self.lattice.shapes(count)[shape as usize].0));
        }
    }
}

/// The two sides of a rule.
pub struct Sides {
    birth: Conditions,
    survival: Conditions,
}

impl Sides {
    /// Reads a rule in lower case without blanks.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (text, lattice) = if let Some(text) = text.strip_suffix('v') {
            (text, Lattice::VonNeumann)
        } else if let Some(text) = text.strip_suffix('h') {
            (text, Lattice::Hexagonal)
        } else {
            (text, Lattice::Moore)
        };
        let (birth, survival) = sides(text)?;
        Ok(Self { birth: Conditions::parse(birth, lattice)?, survival: Conditions::parse(survival, lattice)? })
    }

    pub fn binary(&self) -> Binary {
        let table = TruthTable::by_centre(self.birth.table(), self.survival.table());
        Binary { table, neighbours: self.birth.lattice.neighbours() }
    }

    pub fn suffix(&self) -> &'static str {
        match self.birth.lattice {
            Lattice::Moore => "",
            Lattice::Hexagonal => "H",
            Lattice::VonNeumann => "V",
        }
    }

    /// As in `B3/S23`.
    pub fn name(&self) -> String {
        let mut name = String::with_capacity("B012345678/S012345678H".len());
        name.push('B');
        self.birth.spell(&mut name);
        name.push_str("/S");
        self.survival.spell(&mut name);
        name + self.suffix()
    }

    /// As in `23/3`, without the suffix.
    pub fn name_with_survival_first(&self) -> String {
        let mut name = String::new();
        self.survival.spell(&mut name);
        name.push('/');
        self.birth.spell(&mut name);
        name
    }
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
