//! Rules: what one does (`transition`), and how it is written (`notation`).

mod counts;
mod neighbourhood;
mod notation;
#[cfg(test)]
mod tests;
mod transition;
mod truth_table;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

pub(crate) use counts::Counts;
pub(crate) use neighbourhood::Neighbourhood;
pub(crate) use transition::Transition;

use crate::error::{Error, Result, quoted};
use crate::topology::Topology;
use notation::Definition;
use truth_table::TruthTable;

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
    definition: Definition,
    pub(crate) topology: Topology,
    /// It was given as a History or Super rule. That says how to read a file, and nothing more.
    pub(crate) has_markings: bool,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        // The rest of a definition follows from its name.
        self.definition.name == other.definition.name && self.topology == other.topology
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.definition.name, &self.topology).hash(state);
    }
}

impl Rule {
    /// Conway's rule, B3/S23, on the infinite plane.
    pub fn life() -> Self {
        let table = TruthTable::from_counts(Counts::LIFE);
        let definition = Definition { name: "B3/S23".into(), table, neighbours: Neighbourhood::MOORE };
        Self { definition, topology: Topology::INFINITE, has_markings: false }
    }

    /// Whether this is Conway's rule, on whatever grid.
    pub fn is_life(&self) -> bool {
        self.counts() == Some(Counts::LIFE)
    }

    /// The rule as birth and survival counts, if it depends on nothing else.
    pub(crate) fn counts(&self) -> Option<Counts> {
        self.definition.table.counts()
    }

    /// The cells that count as neighbours.
    pub(crate) fn neighbours(&self) -> Neighbourhood {
        self.definition.neighbours
    }

    /// Whether empty space comes alive.
    pub(crate) fn has_b0(&self) -> bool {
        self.definition.table.next(Neighbourhood::EMPTY)
    }

    /// Whether empty space is alive at an even or an `odd` generation. Under B0 it blinks, unless
    /// it survives too: Golly then takes it to have been alive from the start.
    pub(crate) fn has_live_background(&self, odd: bool) -> bool {
        self.has_b0() && (odd || self.definition.table.next(Neighbourhood::FULL))
    }

    /// The rule for a board, which holds true states.
    pub(crate) fn on_a_board(&self) -> Transition {
        Transition::of_true_states(self.definition.table)
    }

    /// The rule for the plane or a grid, which holds the cells that differ from the background.
    pub(crate) fn against_background(&self) -> Transition {
        Transition::against_background(self.definition.table, [false, true].map(|odd| self.has_live_background(odd)))
    }

    /// Whether `text` names a History or Super rule, whose extra states are only markings.
    pub(crate) fn names_markings(text: &str) -> bool {
        let body = text.split_once(':').map_or(text, |(body, _)| body);
        notation::without_markings(&body.trim().to_ascii_lowercase()).is_some()
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.definition.name, self.topology)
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
            let definition = notation::parse(body)?;
            let topology = grid.map_or(Ok(Topology::INFINITE), Topology::parse).map_err(Error::invalid)?;
            Ok(Self { definition, topology, has_markings: Self::names_markings(text) })
        };
        parsed().map_err(|error: Error| error.during(format!("rule {}", quoted(text.trim()))))
    }
}
