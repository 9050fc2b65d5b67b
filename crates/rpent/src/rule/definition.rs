//! What every notation and every rule file is read into.

use std::sync::Arc;

use super::local::Local;
use super::long_range::LongRange;
use super::look::Look;
use super::neighbourhood::Neighbourhood;
use super::truth_table::TruthTable;

#[derive(Clone)]
pub struct Definition {
    /// The canonical spelling, without a grid.
    pub name: String,
    pub family: Family,
    /// `None` for two states that were given no colours or names.
    pub look: Option<Arc<Look>>,
    /// The text that defines it, if its name does not.
    pub file: Option<Arc<str>>,
    /// Golly spells its macrocell files in states, as it does for a rule file with only two.
    pub is_spelled_in_states: bool,
}

#[derive(Clone)]
pub enum Family {
    /// Two states on the 3×3 square, which run as bits.
    Binary(Binary),
    /// More states on the 3×3 square.
    Local(Arc<Local>),
    LongRange(Arc<LongRange>),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Binary {
    pub table: TruthTable,
    /// The cells that the notation calls neighbours, whether or not each one matters.
    pub neighbours: Neighbourhood,
}

impl Binary {
    pub fn named(self, name: String) -> Definition {
        Definition { name, family: Family::Binary(self), look: None, file: None, is_spelled_in_states: false }
    }
}

impl Definition {
    /// One with two states goes to the engines for bits, whatever family it came as.
    pub fn local(name: String, rule: Local, look: Look) -> Self {
        let has_two_states = rule.states() == 2;
        let family = if has_two_states { Family::Binary(rule.as_binary()) } else { Family::Local(Arc::new(rule)) };
        let look = (!has_two_states || look.is_given()).then(|| Arc::new(look));
        Self { name, family, look, file: None, is_spelled_in_states: true }
    }

    pub fn states(&self) -> u16 {
        match &self.family {
            Family::Binary(_) => 2,
            Family::Local(rule) => rule.states(),
            Family::LongRange(rule) => rule.states,
        }
    }
}
