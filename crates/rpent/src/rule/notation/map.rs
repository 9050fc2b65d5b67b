//! MAP rules: the next state of every neighbourhood, in base64.

use crate::error::{Error, Result};
use crate::geometry::{AROUND, Point};
use crate::number::is_digits;
use crate::rule::definition::Binary;
use crate::rule::neighbourhood::Neighbourhood;
use crate::rule::truth_table::TruthTable;

const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

const SEXTET: usize = 6;
/// Golly numbers a hexagonal neighbourhood in one order for two states, and in another for more.
const HEXAGONAL: &[Point] = &[(0, 1), (1, 1), (-1, 0), (0, 0), (1, 0), (-1, -1), (0, -1)];
const HEXAGONAL_IN_GENERATIONS: &[Point] = &[(-1, -1), (0, -1), (-1, 0), (0, 0), (1, 0), (0, 1), (1, 1)];

fn unpadded(code: &str) -> &str {
    code.strip_suffix("==").unwrap_or(code)
}

/// The cells that number a neighbourhood, the most significant first. The length of a code tells which.
fn cells_of(code: &str) -> Option<&'static [Point]> {
    match unpadded(code).len() {
        86 => Some(&AROUND),
        22 => Some(HEXAGONAL),
        6 => Some(&[(0, -1), (-1, 0), (0, 0), (1, 0), (0, 1)]),
        _ => None,
    }
}

/// A code and the number of states after it, which make a Generations rule.
pub fn split_state_count(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once('/')
        .filter(|(code, count)| cells_of(text).is_none() && cells_of(code).is_some() && is_digits(count))
}

/// Reads what follows `MAP`, and gives its spelling too.
pub fn parse(text: &str) -> Result<(String, Binary)> {
    parse_in(text, HEXAGONAL)
}

pub fn parse_in_generations_order(text: &str) -> Result<(String, Binary)> {
    parse_in(text, HEXAGONAL_IN_GENERATIONS)
}

/// Reads a code in the order of Generations, and spells it in that of two states.
pub fn parse_and_reorder(text: &str) -> Result<(String, Binary)> {
    let (name, rule) = parse_in_generations_order(text)?;
    if rule.neighbours != Neighbourhood::HEXAGONAL {
        return Ok((name, rule));
    }
    let lives = |number: usize| {
        let cells = HEXAGONAL.iter().rev().enumerate().filter(|(bit, _)| number >> bit & 1 == 1);
        number >> HEXAGONAL.len() == 0 && rule.table.next(cells.map(|(_, &cell)| Neighbourhood::only(cell)).collect())
    };
    let letter =
        |first: usize| BASE64[(first..first + SEXTET).fold(0, |bits, number| bits << 1 | usize::from(lives(number)))];
    let code: String = (0..1 << HEXAGONAL.len()).step_by(SEXTET).map(|first| char::from(letter(first))).collect();
    Ok((format!("MAP{code}"), rule))
}

fn parse_in(text: &str, hexagonal: &'static [Point]) -> Result<(String, Binary)> {
    let order = cells_of(text).ok_or_else(|| Error::invalid("MAP is followed by 86, 22 or 6 base64 characters"))?;
    let order = if order == HEXAGONAL { hexagonal } else { order };
    let code = unpadded(text);
    let sextets: Option<Vec<usize>> = code.bytes().map(|c| memchr::memchr(c, BASE64)).collect();
    let sextets = sextets.ok_or_else(|| Error::invalid("MAP takes only letters, digits, '+' and '/'"))?;
    let table = TruthTable::from_fn(|cells| {
        let gathered = || order.iter().fold(0, |number, &cell| number << 1 | usize::from(cells.has(cell)));
        let bit = if order.len() == AROUND.len() { cells.bits().into() } else { gathered() };
        sextets[bit / SEXTET] >> (SEXTET - 1 - bit % SEXTET) & 1 == 1
    });
    let used: Neighbourhood = order.iter().copied().map(Neighbourhood::only).collect();
    Ok((format!("MAP{code}"), Binary { table, neighbours: used & Neighbourhood::MOORE }))
}
