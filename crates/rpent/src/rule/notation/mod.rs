//! Reads a rule from its text, with a file for each notation.

mod hensel;
mod map;
mod names;
mod wolfram;

use super::neighbourhood::Neighbourhood;
use super::truth_table::TruthTable;
use crate::error::{Error, Result, did_you_mean};
use crate::number::is_digits;

/// What every notation is read into.
#[derive(Clone)]
pub struct Definition {
    /// The canonical spelling, without a grid.
    pub name: String,
    pub table: TruthTable,
    /// The cells that the notation calls neighbours, whether or not each one matters.
    pub neighbours: Neighbourhood,
}

/// A name in lower case without its `history` or `super`, if it has one.
pub fn without_markings(name: &str) -> Option<&str> {
    name.strip_suffix("history").or_else(|| name.strip_suffix("super"))
}

/// Reads a rule that has no blanks and no grid.
pub fn parse(text: &str) -> Result<Definition> {
    let lower = text.to_ascii_lowercase();
    let lower = without_markings(&lower).unwrap_or(&lower);
    if let Some(spelling) = names::spelling_of(lower) {
        return hensel::parse(spelling).map_err(Error::invalid);
    }
    if lower.starts_with("map") {
        let code = &text["map".len()..lower.len()];
        return if map::has_state_count(code) { Err(generations_refused()) } else { map::parse(code) };
    }
    if let Some(number) = lower.strip_prefix('w').filter(|number| is_digits(number)) {
        return wolfram::parse(number);
    }
    refuse_other_families(lower)?;
    let is_word = lower.chars().take(3).filter(char::is_ascii_alphabetic).count() == 3;
    hensel::parse(lower).map_err(|fault| match is_word {
        true => Error::unsupported(format!(
            "no two-state rule has this name, and rule tables are not supported{}",
            did_you_mean(text, names::NAMES.map(|(name, _)| name))
        )),
        false => Error::invalid(fault),
    })
}

/// Names a family that is known by its spelling but is not run.
fn refuse_other_families(lower: &str) -> Result<()> {
    let numbered =
        |letter: char| lower.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if lower.contains(',') && (numbered('r') || lower.split(',').all(is_digits)) {
        return Err(Error::unsupported("Larger than Life rules are not supported"));
    }
    if lower.matches('/').count() == 2 || numbered('g') {
        return Err(generations_refused());
    }
    if is_isotropic_hexagonal(lower) {
        return Err(Error::unsupported("isotropic hexagonal rules are not supported"));
    }
    Ok(())
}

/// Such a rule has the letters of ortho, meta and para after its counts, as in `B2o/S2m34H`.
fn is_isotropic_hexagonal(lower: &str) -> bool {
    let is_qualified = |pair: &[u8]| matches!(pair, [b'2'..=b'4' | b'-', b'o' | b'm' | b'p']);
    lower.ends_with('h') && lower.as_bytes().windows(2).any(is_qualified)
}

fn generations_refused() -> Error {
    Error::unsupported("Generations rules have more than two states, and are not supported")
}
