//! Larger than Life (`R5,C0,M1,S34..58,B34..45,NM`), Evans's notation (`5,34,45,34,58`) and HROT (`R5,C0,S33-57,B34-45`).

use std::sync::Arc;

use super::shapes::Shape;
use crate::error::{Error, Result, quoted};
use crate::limits;
use crate::number::is_digits;
use crate::rule::definition::{Definition, Family};
use crate::rule::long_range::{LongRange, Outcomes, Sums};
use crate::rule::look::Look;

const USAGE: &str = "write it as in R5,C0,M1,S34..58,B34..45,NM or as in R5,C0,S33-57,B34-45";

/// `None` if the text is not spelled like any of them.
pub fn parse(text: &str) -> Option<Result<Definition>> {
    let upper = text.to_ascii_uppercase();
    let (first, _) = upper.split_once(',')?;
    if !is_digits(first.strip_prefix('R').unwrap_or(first)) {
        return None;
    }
    let spelled = match upper.split(',').collect::<Vec<_>>()[..] {
        [range, least_birth, most_birth, least_survival, most_survival] if is_digits(range) => {
            format!("R{range},C0,M1,S{least_survival}..{most_survival},B{least_birth}..{most_birth},NM")
        }
        _ => upper,
    };
    Some(Fields::of(&spelled).ok_or_else(|| Error::invalid(USAGE)).and_then(Fields::build))
}

struct Fields<'a> {
    range: &'a str,
    states: &'a str,
    /// Only Larger than Life's notation has it.
    middle: Option<&'a str>,
    survival: &'a str,
    birth: &'a str,
    shape: &'a str,
}

fn number(text: &str) -> Result<i64> {
    let number = text.parse().ok().filter(|_| is_digits(text));
    number.ok_or_else(|| Error::invalid(format!("expected a number, found {}; {USAGE}", quoted(text))))
}

impl<'a> Fields<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let (range, rest) = text.strip_prefix('R')?.split_once(",C")?;
        let (states, rest) = rest.split_once(",S")?;
        let (survival, rest) = rest.split_once(",B")?;
        let (birth, shape) = rest.split_once(",N").unwrap_or((rest, "M"));
        let (states, middle) = states.split_once(",M").map_or((states, None), |(states, it)| (states, Some(it)));
        Some(Self { range, states, middle, survival, birth, shape })
    }

    fn build(self) -> Result<Definition> {
        let range = number(self.range)?;
        if !(1..=limits::RANGE).contains(&range) {
            return Err(Error::invalid(format!("the range is from 1 to {}", limits::RANGE)));
        }
        let Ok(states @ ..=256) = u16::try_from(number(self.states)?.max(2)) else {
            return Err(Error::invalid("a rule has at most 256 states"));
        };
        let counts_centre = match self.middle {
            None | Some("0") => false,
            Some("1") => true,
            Some(_) => return Err(Error::invalid("M is 1 if the centre counts, and otherwise 0")),
        };
        let Shape { name: shape, weights, values, is_triangular } =
            Shape::parse(self.shape, range, states, counts_centre)?;
        let most = weights.extremes().end() * i64::from(values.iter().copied().fold(1, u8::max));
        let survival = self.sums(self.survival, most)?;
        let birth = self.sums(self.birth, most)?;

        let [spelled_survival, spelled_birth] = [&survival, &birth].map(|sums| self.spell(sums));
        let middle = self.middle.map(|middle| format!(",M{middle}")).unwrap_or_default();
        let shape = if shape == "M" && self.middle.is_none() { String::new() } else { format!(",N{shape}") };
        let count = if states == 2 { 0 } else { states };
        let name = format!("R{range},C{count}{middle},S{spelled_survival},B{spelled_birth}{shape}");

        let outcomes = Outcomes { values, birth, survival, is_inverted: false };
        let least_side = 2 * weights.reach as u64;
        let rule = LongRange { states, weights, is_triangular, least_side, outcomes };
        if states > 2 && rule.lives_among_its_like(0) {
            return Err(Error::unsupported("empty space can come alive (B0) only in a rule with two states"));
        }
        let look = (states > 2).then(|| Arc::new(Look::yellow_to_red(states)));
        Ok(Definition {
            name,
            family: Family::LongRange(Arc::new(rule)),
            look,
            file: None,
            is_spelled_in_states: states > 2,
        })
    }

    fn sums(&self, text: &str, most: i64) -> Result<Sums> {
        let mut listed = Vec::new();
        for item in text.split(',').filter(|item| !item.is_empty()) {
            let (first, last) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
            let sums = number(first)?..=number(last)?;
            if sums.is_empty() || *sums.end() > most {
                return Err(Error::invalid(format!("{item} is not a rising range of sums from 0 to {most}")));
            }
            listed.push(sums);
        }
        if self.middle.is_some() && listed.len() != 1 {
            return Err(Error::invalid(format!("with M, each of S and B has one range; {USAGE}")));
        }
        listed.sort_by_key(|sums| *sums.start());
        let mut merged = Sums::new();
        for sums in listed {
            match merged.last_mut().filter(|last| *sums.start() <= last.end() + 1) {
                Some(last) => *last = *last.start()..=*last.end().max(sums.end()),
                None => merged.push(sums),
            }
        }
        Ok(merged)
    }

    fn spell(&self, sums: &Sums) -> String {
        let spelled = sums.iter().map(|sums| match (sums.start(), sums.end()) {
            (first, last) if self.middle.is_some() => format!("{first}..{last}"),
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}-{last}"),
        });
        spelled.collect::<Vec<_>>().join(",")
    }
}
