//! The neighbourhoods of Larger than Life, which are written after its `N`.

use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::limits;
use crate::rule::long_range::Weights;

/// Its weights grow as the fourth power of the range.
const GAUSSIAN_RANGE: i64 = 50;
/// Its rows are twice as long as the range.
const TRIANGULAR_RANGE: i64 = limits::RANGE / 2;
const HEX_BITS: usize = 4;

pub struct Shape {
    pub name: String,
    pub weights: Weights,
    /// What each state counts for.
    pub values: Vec<u8>,
    pub is_triangular: bool,
}

impl Shape {
    /// The text is in capitals.
    pub fn parse(text: &str, range: i64, states: u16, counts_centre: bool) -> Result<Self> {
        let centre = i16::from(counts_centre);
        let mut values: Vec<u8> = (0..states).map(|state| u8::from(state == 1)).collect();
        // An `H` there says only how the cells are drawn.
        let digits = text.get(1..).unwrap_or_default().replacen(['H', 'L'], "", 1);
        let weights = match text.chars().next() {
            Some('@') => custom(&hex_digits(&digits)?, range, centre)?,
            Some('W') => {
                let (weights, by_state) = digits.split_once(',').map_or((&*digits, None), |(a, b)| (a, Some(b)));
                values = by_state.map_or(Ok(values), hex_digits)?;
                if values.len() != usize::from(states) {
                    return Err(Error::invalid(format!(
                        "after the weights comes a hex digit for each of {states} states"
                    )));
                }
                weighted(&hex_digits(weights)?, range)?
            }
            _ => named(text, range, centre)?,
        };
        Ok(Self { name: text.into(), weights, values, is_triangular: text.contains('L') })
    }
}

fn hex_digits(text: &str) -> Result<Vec<u8>> {
    let digit = |c: char| c.to_digit(16).map(|digit| digit as u8);
    text.chars().map(|c| digit(c).ok_or_else(|| Error::invalid(format!("'{c}' is not a hex digit")))).collect()
}

/// The neighbourhood that a letter stands for, at range `r`.
fn named(letter: &str, r: i64, centre: i16) -> Result<Weights> {
    let has: fn(i64, i64, i64) -> bool = match letter {
        "M" => |_, _, _| true,
        "N" => |x, y, r| x.abs() + y.abs() <= r,
        "C" => |x, y, r| x * x + y * y <= r * r + r,
        "2" => |x, y, r| x * x + y * y <= r * r,
        "B" => |x, y, _| (x + y) % 2 != 0,
        "D" => |x, y, _| (x + y) % 2 == 0,
        "+" => |x, y, _| x == 0 || y == 0,
        "X" => |x, y, _| x.abs() == y.abs(),
        "*" => |x, y, _| x == 0 || y == 0 || x.abs() == y.abs(),
        "#" => |x, y, _| x.abs() == 1 || y.abs() == 1,
        "H" => |x, y, r| (x - y).abs() <= r,
        "A" => |x, y, _| x == 0 || y == 0 || x == y,
        "3" => |x, y, _| (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x > 0),
        "L" if r <= TRIANGULAR_RANGE => {
            |x, y, r| y.abs() <= r && x.abs() <= if y >= 0 { 2 * r - y } else { 2 * r + 1 + y }
        }
        "G" if r <= GAUSSIAN_RANGE => {
            let weight = |(x, y): Point| ((r + 1 - x.abs()) * (r + 1 - y.abs())) as i16;
            return Ok(Weights::from_fn(r, |step| weight(step) + if step == (0, 0) { centre } else { 0 }));
        }
        "L" => return Err(Error::invalid(format!("the range of NL is at most {TRIANGULAR_RANGE}"))),
        "G" => return Err(Error::invalid(format!("the range of NG is at most {GAUSSIAN_RANGE}"))),
        _ => {
            return Err(Error::invalid(
                "N is followed by one of M N C 2 B D + X * # H A 3 L G, or by @ or W and digits",
            ));
        }
    };
    let reach = if letter == "L" { 2 * r } else { r };
    Ok(Weights::from_fn(reach, |(x, y)| if (x, y) == (0, 0) { centre } else { has(x, y, r).into() }))
}

/// A bit for each cell but the centre.
fn custom(digits: &[u8], range: i64, centre: i16) -> Result<Weights> {
    let needed = range * (range + 1);
    if digits.len() as i64 != needed {
        return Err(Error::invalid(format!("at range {range}, N@ is followed by {needed} hex digits")));
    }
    let mut bits = digits.iter().flat_map(|digit| (0..HEX_BITS).rev().map(move |bit| i16::from(digit >> bit & 1)));
    Ok(Weights::from_fn(range, |step| if step == (0, 0) { centre } else { bits.next().expect("they were counted") }))
}

/// One or two digits for each cell, whose top bit is a minus sign.
fn weighted(digits: &[u8], range: i64) -> Result<Weights> {
    let cells = (2 * range as usize + 1).pow(2);
    if digits.len() != cells && digits.len() != 2 * cells {
        return Err(Error::invalid(format!("at range {range}, NW is followed by {cells} or {} hex digits", 2 * cells)));
    }
    let mut weights = digits.chunks(digits.len() / cells).map(|digits| {
        let sign = 1 << (HEX_BITS * digits.len() - 1);
        let bits = digits.iter().fold(0, |bits, &digit| bits << HEX_BITS | i16::from(digit));
        if bits & sign == 0 { bits } else { sign - bits }
    });
    Ok(Weights::from_fn(range, |_| weights.next().expect("they were counted")))
}
