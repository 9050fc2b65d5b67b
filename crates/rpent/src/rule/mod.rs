//! Rules: reading and printing them.

mod counts;
pub(crate) mod table;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use crate::error::{Error, Result, did_you_mean, quoted};
use crate::number::is_digits;
use crate::topology::Topology;
use table::{Counts, Table, cell};

const NAMES: [(&str, &str); 20] = [
    ("Life", "b3/s23"),
    ("Conway", "b3/s23"),
    ("Conway's Life", "b3/s23"),
    ("HighLife", "b36/s23"),
    ("Seeds", "b2/s"),
    ("Day & Night", "b3678/s34678"),
    ("Day and Night", "b3678/s34678"),
    ("Life without Death", "b3/s012345678"),
    ("34 Life", "b34/s34"),
    ("2x2", "b36/s125"),
    ("Anneal", "b4678/s35678"),
    ("Coral", "b3/s45678"),
    ("Diamoeba", "b35678/s5678"),
    ("DryLife", "b37/s23"),
    ("Maze", "b3/s12345"),
    ("Mazectric", "b3/s1234"),
    ("Morley", "b368/s245"),
    ("Move", "b368/s245"),
    ("Pedestrian Life", "b38/s23"),
    ("Replicator", "b1357/s1357"),
];

/// A two-state rule on the 3×3 neighbourhood, with the bounded grid that it may name.
///
/// It is read from B/S notation in any spelling, Hensel's notation, `MAP…`, `W…` or a common name,
/// and printed in Golly's canonical form.
///
/// ```
/// use rpent::Rule;
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::life());
/// assert_eq!("highlife:t30".parse::<Rule>()?.to_string(), "B36/S23:T30,30");
/// assert!("345/2/4".parse::<Rule>().is_err());
/// # Ok::<(), rpent::Error>(())
/// ```
#[derive(Clone)]
pub struct Rule {
    pub(crate) table: Table,
    pub(crate) topology: Topology,
    /// The canonical spelling, without the grid.
    name: String,
    /// It was given as a History or Super rule. That says how to read a file, and nothing more.
    pub(crate) has_markings: bool,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        // The table follows from the name.
        self.name == other.name && self.topology == other.topology
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, &self.topology).hash(state);
    }
}

impl Rule {
    /// Conway's rule, B3/S23, on the infinite plane.
    pub fn life() -> Self {
        Self {
            table: Table::from_counts(Counts::LIFE),
            topology: Topology::INFINITE,
            name: "B3/S23".into(),
            has_markings: false,
        }
    }

    /// Whether this is Conway's rule, on whatever grid.
    pub fn is_life(&self) -> bool {
        self.table.counts() == Some(Counts::LIFE)
    }

    /// The cells that count as neighbours, as bits of a neighbourhood.
    pub(crate) fn neighbours(&self) -> usize {
        use cell::{E, MOORE, N, NE, NW, S, SW, W};
        let map_len = self.name.strip_prefix("MAP").map(str::len);
        match (map_len, self.name.as_bytes()) {
            (Some(6), _) | (None, [.., b'V']) => N | W | E | S,
            (Some(22), _) | (None, [.., b'H']) => MOORE - NE - SW,
            (None, [b'W', ..]) => NW | N | NE,
            _ => MOORE,
        }
    }

    /// Whether `text` names a History or Super rule, whose extra states are only markings.
    pub(crate) fn names_markings(text: &str) -> bool {
        without_markings(&text.split(':').next().unwrap_or(text).trim().to_ascii_lowercase()).is_some()
    }
}

fn without_markings(name: &str) -> Option<&str> {
    name.strip_suffix("history").or_else(|| name.strip_suffix("super"))
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, self.topology)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let compact: String = text.split_whitespace().collect();
        let (body, grid) = compact.split_once(':').map_or((&*compact, None), |(body, grid)| (body, Some(grid)));
        let parsed = || {
            let (table, name) = parse_body(body)?;
            let topology = grid.map_or(Ok(Topology::INFINITE), Topology::parse).map_err(Error::invalid)?;
            Ok(Self { table, topology, name, has_markings: Self::names_markings(text) })
        };
        parsed().map_err(|error: Error| error.during(format!("rule {}", quoted(text.trim()))))
    }
}

fn parse_body(text: &str) -> Result<(Table, String)> {
    let lower = text.to_ascii_lowercase();
    let lower = without_markings(&lower).unwrap_or(&lower);
    let plain = |name: &str| name.replace([' ', '-', '_', '\''], "").to_ascii_lowercase();
    if let Some((_, spelling)) = NAMES.iter().find(|(name, _)| plain(name) == plain(lower)) {
        return counts::parse(spelling).map_err(Error::invalid);
    }
    if lower.starts_with("map") {
        return parse_map(&text[3..lower.len()]);
    }
    if let Some(number) = lower.strip_prefix('w').filter(|number| is_digits(number)) {
        return parse_wolfram(number);
    }
    let numbered =
        |letter: char| lower.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if lower.contains(',') && (numbered('r') || lower.split(',').all(is_digits)) {
        return Err(Error::unsupported("Larger than Life rules are not supported"));
    }
    if lower.matches('/').count() == 2 || numbered('g') {
        return Err(generations());
    }
    if is_isotropic_hexagonal(lower) {
        return Err(Error::unsupported("isotropic hexagonal rules are not supported"));
    }
    let is_word = lower.chars().take(3).filter(char::is_ascii_alphabetic).count() == 3;
    counts::parse(lower).map_err(|fault| match is_word {
        true => Error::unsupported(format!(
            "no two-state rule has this name, and rule tables are not supported{}",
            did_you_mean(text, NAMES.map(|(name, _)| name))
        )),
        false => Error::invalid(fault),
    })
}

/// Such a rule has the letters of ortho, meta and para after its counts, as in `B2o/S2m34H`.
fn is_isotropic_hexagonal(lower: &str) -> bool {
    let is_qualified = |pair: &[u8]| matches!(pair, [b'2'..=b'4' | b'-', b'o' | b'm' | b'p']);
    lower.ends_with('h') && lower.as_bytes().windows(2).any(is_qualified)
}

fn generations() -> Error {
    Error::unsupported("Generations rules have more than two states, and are not supported")
}

fn parse_wolfram(digits: &str) -> Result<(Table, String)> {
    match digits.parse::<u8>() {
        Ok(number) if number % 2 == 0 => {
            Ok((Table::from_fn(|i| i & cell::CENTRE != 0 || number >> (i >> 6) & 1 == 1), format!("W{number}")))
        }
        _ => Err(Error::invalid("a Wolfram rule is an even number from 0 to 254")),
    }
}

fn parse_map(text: &str) -> Result<(Table, String)> {
    use cell::{CENTRE, E, N, NE, NW, S, SE, SW, W};
    const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    // The cells that number a neighbourhood, most significant first.
    let cells = |code: &str| -> Option<&[usize]> {
        match code.strip_suffix("==").unwrap_or(code).len() {
            86 => Some(&[NW, N, NE, W, CENTRE, E, SW, S, SE]),
            22 => Some(&[S, SE, W, CENTRE, E, NW, N]),
            6 => Some(&[N, W, CENTRE, E, S]),
            _ => None,
        }
    };
    let Some(order) = cells(text) else {
        return Err(match text.rsplit_once('/') {
            Some((code, states)) if cells(code).is_some() && is_digits(states) => generations(),
            _ => Error::invalid("MAP is followed by 86, 22 or 6 base64 characters"),
        });
    };
    let code = text.strip_suffix("==").unwrap_or(text);
    let sextets: Option<Vec<usize>> = code.bytes().map(|c| BASE64.iter().position(|&digit| digit == c)).collect();
    let sextets = sextets.ok_or_else(|| Error::invalid("MAP takes only letters, digits, '+' and '/'"))?;
    let table = Table::from_fn(|i| {
        let bit = order.iter().fold(0, |number, cell| number << 1 | usize::from(i & cell != 0));
        sextets[bit / 6] >> (5 - bit % 6) & 1 == 1
    });
    Ok((table, format!("MAP{code}")))
}
