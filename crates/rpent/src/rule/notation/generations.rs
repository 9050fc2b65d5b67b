//! Generations: a two-state rule, and a number of states.

use super::{hensel, map};
use crate::error::{Error, Result};
use crate::number::is_digits;
use crate::rule::definition::{Binary, Definition};
use crate::rule::local::Local;
use crate::rule::look::Look;
use crate::rule::neighbourhood::Neighbourhood;

/// Reads `345/2/4`, `B2/S345/C4`, `g4b2s345` or `MAP…/4`. `None` if the text is not spelled like any of them.
pub fn parse(text: &str) -> Option<Result<Definition>> {
    let lower = text.to_ascii_lowercase();
    if lower.starts_with("map") {
        let (code, states) = map::split_state_count(&text["map".len()..])?;
        return Some(build(states, || {
            let (name, base) = map::parse_in_generations_order(code)?;
            Ok((base, name, ""))
        }));
    }
    let (sides, states) = split(&lower)?;
    Some(build(states, || {
        let rule = hensel::Sides::parse(&sides).map_err(Error::invalid)?;
        Ok((rule.binary(), rule.name_with_survival_first(), rule.suffix()))
    }))
}

/// The two-state rule, with any `v` or `h`, and the digits of the number of states.
fn split(lower: &str) -> Option<(String, &str)> {
    if let Some(rest) = lower.strip_prefix('g') {
        let (states, sides) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        return (!states.is_empty()).then(|| (sides.trim_start_matches('/').into(), states));
    }
    let (sides, last) = lower.rsplit_once('/').filter(|(sides, _)| sides.contains('/'))?;
    let states = last.strip_suffix(['v', 'h']).unwrap_or(last);
    Some((format!("{sides}{}", &last[states.len()..]), states.strip_prefix(['c', 'g']).unwrap_or(states)))
}

type Base = (Binary, String, &'static str);

/// `base` gives the two-state rule, and what is written before and after the number of states.
fn build(states: &str, base: impl FnOnce() -> Result<Base>) -> Result<Definition> {
    let Some(states @ 2..=256) = states.parse::<u16>().ok().filter(|_| is_digits(states)) else {
        return Err(Error::invalid("a Generations rule ends in its number of states, from 2 to 256, as 345/2/4 does"));
    };
    let (base, before, after) = base()?;
    if base.table.next(Neighbourhood::EMPTY) {
        return Err(Error::unsupported("a Generations rule cannot have B0"));
    }
    let rule = Local::Generations { base, states };
    Ok(Definition::local(format!("{before}/{states}{after}"), rule, Look::red_to_yellow(states)))
}
