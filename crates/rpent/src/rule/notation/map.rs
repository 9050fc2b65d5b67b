//! MAP rules: the next state of every neighbourhood, in base64.

use super::Definition;
use crate::error::{Error, Result};
use crate::geometry::{AROUND, Point};
use crate::number::is_digits;
use crate::rule::neighbourhood::Neighbourhood;
use crate::rule::truth_table::TruthTable;

const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

fn unpadded(code: &str) -> &str {
    code.strip_suffix("==").unwrap_or(code)
}

/// The cells that number a neighbourhood, the most significant first. The length of a code tells which.
fn cells_of(code: &str) -> Option<&'static [Point]> {
    match unpadded(code).len() {
        86 => Some(&AROUND),
        22 => Some(&[(0, 1), (1, 1), (-1, 0), (0, 0), (1, 0), (-1, -1), (0, -1)]),
        6 => Some(&[(0, -1), (-1, 0), (0, 0), (1, 0), (0, 1)]),
        _ => None,
    }
}

/// Whether a code is followed by a number of states, which makes it a Generations rule.
pub fn has_state_count(text: &str) -> bool {
    let is_code_and_count = |(code, count)| cells_of(code).is_some() && is_digits(count);
    cells_of(text).is_none() && text.rsplit_once('/').is_some_and(is_code_and_count)
}

/// Reads what follows `MAP`.
pub fn parse(text: &str) -> Result<Definition> {
    let order = cells_of(text).ok_or_else(|| Error::invalid("MAP is followed by 86, 22 or 6 base64 characters"))?;
    let code = unpadded(text);
    let sextets: Option<Vec<usize>> = code.bytes().map(|c| memchr::memchr(c, BASE64)).collect();
    let sextets = sextets.ok_or_else(|| Error::invalid("MAP takes only letters, digits, '+' and '/'"))?;
    let table = TruthTable::from_fn(|cells| {
        let gathered = || order.iter().fold(0, |number, &cell| number << 1 | usize::from(cells.has(cell)));
        let bit = if order.len() == AROUND.len() { cells.bits().into() } else { gathered() };
        sextets[bit / 6] >> (5 - bit % 6) & 1 == 1
    });
    let used: Neighbourhood = order.iter().copied().map(Neighbourhood::only).collect();
    Ok(Definition { name: format!("MAP{code}"), table, neighbours: used & Neighbourhood::MOORE })
}
