//! Reads a rule from its text, with a file for each notation.

mod generations;
mod hensel;
mod long_range;
mod map;
mod names;
mod shapes;
mod wolfram;

pub use names::{all_names, spelling_of, stock_rule};

use super::definition::{Binary, Definition};
use super::local::{Local, Marked, Marking};
use super::look::{self, Look};
use super::neighbourhood::Neighbourhood;
use super::truth_table::TruthTable;
use crate::error::{Error, Result};
use crate::number::is_digits;

/// A rule without its `History`, `Super` or `Investigator`, if it has one.
pub fn split_marking(text: &str) -> Option<(&str, Marking)> {
    Marking::ALL.into_iter().find_map(|marking| {
        let (base, suffix) = text.split_at_checked(text.len().checked_sub(marking.suffix().len())?)?;
        suffix.eq_ignore_ascii_case(marking.suffix()).then_some((base, marking))
    })
}

/// Reads a rule that has no blanks and no grid. History and Super are read as the rules of their live cells, unless it
/// `keeps_states`.
pub fn parse(text: &str, keeps_states: bool) -> Result<Definition> {
    match split_marking(text) {
        Some((base, marking)) if keeps_states || marking == Marking::Investigator => marked(base, marking),
        Some((base, _)) => binary(base, map::parse_and_reorder).map(|(name, rule)| rule.named(name)),
        None => names::von_neumann_rule(text)
            .map(Ok)
            .or_else(|| long_range::parse(text))
            .or_else(|| generations::parse(text))
            .unwrap_or_else(|| binary(text, map::parse).map(|(name, rule)| rule.named(name))),
    }
}

/// A two-state rule on the 3×3 square, and its canonical spelling.
fn binary(text: &str, parse_map: fn(&str) -> Result<(String, Binary)>) -> Result<(String, Binary)> {
    let lower = text.to_ascii_lowercase();
    if lower.starts_with("map") {
        return parse_map(&text["map".len()..]);
    }
    if let Some(number) = lower.strip_prefix('w').filter(|number| is_digits(number)) {
        return wolfram::parse(number);
    }
    let sides = hensel::Sides::parse(spelling_of(&lower).unwrap_or(&lower)).map_err(Error::invalid)?;
    Ok((sides.name(), sides.binary()))
}

fn marked(text: &str, marking: Marking) -> Result<Definition> {
    let suffix = marking.suffix();
    let (name, mut base) = binary(text, map::parse_in_generations_order)?;
    if base.neighbours == Neighbourhood::ROW_ABOVE {
        return Err(Error::unsupported(format!("a Wolfram rule cannot take {suffix}")));
    }
    if base.table.next(Neighbourhood::EMPTY) {
        if !base.table.next(Neighbourhood::FULL) {
            return Err(Error::unsupported(format!("under {suffix}, a rule with B0 must also have S8")));
        }
        let table = base.table;
        base.table = TruthTable::from_fn(|cells| !table.next(cells.inverted()));
    }
    let colours = match marking {
        Marking::History => look::HISTORY,
        Marking::Super => look::SUPER,
        Marking::Investigator => look::INVESTIGATOR,
    };
    let name = if name == "B3/S23" { "Life" } else { &name };
    Ok(Definition::local(format!("{name}{suffix}"), Local::Marked(Marked { base, marking }), Look::of(colours)))
}

/// Whether a text that is no rule was meant as a notation, and not as a name.
pub fn looks_like_notation(text: &str) -> bool {
    let is_numbered = matches!(text.to_ascii_lowercase().as_bytes(), [b'b' | b's' | b'w', b'0'..=b'9', ..]);
    text.is_empty() || is_digits(text) || is_numbered || text.contains(['/', ',']) || text.starts_with("MAP")
}
