//! Wolfram's rules of one dimension, as Golly draws them: each row is the generation after the row above.

use crate::error::{Error, Result};
use crate::rule::definition::Binary;
use crate::rule::neighbourhood::Neighbourhood;
use crate::rule::truth_table::TruthTable;

/// Reads what follows the `W`.
pub fn parse(digits: &str) -> Result<(String, Binary)> {
    let Some(number) = digits.parse::<u8>().ok().filter(|number| number % 2 == 0) else {
        return Err(Error::invalid("a Wolfram rule is an even number from 0 to 254"));
    };
    let table = TruthTable::from_fn(|cells| {
        let row_above = cells.bits() >> 6;
        cells.has_centre() || number >> row_above & 1 == 1
    });
    Ok((format!("W{number}"), Binary { table, neighbours: Neighbourhood::ROW_ABOVE }))
}
