//! Rules: what one does (`transition`, `local`, `long_range`), and how it is written (`notation`, `file`).

mod counts;
mod definition;
mod dynamics;
mod file;
mod local;
mod long_range;
mod look;
mod neighbourhood;
mod notation;
mod spelling;
#[cfg(test)]
mod tests;
mod transition;
mod truth_table;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use counts::Counts;
pub(crate) use dynamics::{Dynamics, StateTransition};
pub(crate) use file::{RuleFile, check_size as check_rule_file_size};
pub(crate) use local::{Local, Square, place};
pub(crate) use long_range::{LongRange, Outcomes, Sums, steps_within};
pub(crate) use neighbourhood::Neighbourhood;
pub(crate) use spelling::Spelling;
pub(crate) use transition::Transition;

use crate::error::{Error, Result, quoted};
use crate::topology::Topology;
use definition::{Binary, Definition, Family};
use truth_table::TruthTable;

/// A rule, with the bounded grid that it may name.
///
/// It is read from any notation that Golly has or from a common name, and printed in Golly's canonical form. One that
/// needs a rule file comes from a [`Reader`](crate::Reader), or from [`from_rule_file`](Self::from_rule_file).
///
/// ```
/// use rpent::Rule;
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::life());
/// assert_eq!("highlife:t30".parse::<Rule>()?.to_string(), "B36/S23:T30,30");
/// assert_eq!("Star Wars".parse::<Rule>()?.states(), 4);
/// assert!("B9/S23".parse::<Rule>().is_err());
/// # Ok::<(), rpent::Error>(())
/// ```
#[derive(Clone)]
pub struct Rule {
    definition: Definition,
    pub(crate) topology: Topology,
    /// The History or Super rule that it was given as, and of which it is the live cells' rule.
    marked: Option<Arc<str>>,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        // The rest of a definition follows from its name and its file.
        self.definition.name == other.definition.name
            && self.definition.file == other.definition.file
            && self.topology == other.topology
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.definition.name, &self.topology).hash(state);
    }
}

impl From<Definition> for Rule {
    fn from(definition: Definition) -> Self {
        Self { definition, topology: Topology::INFINITE, marked: None }
    }
}

impl Rule {
    /// Conway's rule, B3/S23, on the infinite plane.
    pub fn life() -> Self {
        let table = TruthTable::from_counts(Counts::LIFE);
        Binary { table, neighbours: Neighbourhood::MOORE }.named("B3/S23".into()).into()
    }

    /// Reads the text of one of Golly's `.rule` files, which names its rule after `@RULE`.
    ///
    /// ```
    /// let fuse = rpent::Rule::from_rule_file(
    ///     "@RULE Fuse\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:reflect\n1212\n1202\n",
    /// )?;
    /// assert_eq!((fuse.to_string(), fuse.states()), ("Fuse".into(), 3));
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn from_rule_file(text: &str) -> Result<Self> {
        let file = RuleFile::of_bytes(text.as_bytes(), "")?;
        let name = file.name.as_deref().ok_or_else(|| Error::invalid("a rule file starts with @RULE and a name"))?;
        if !Spelling::of(name).can_name_a_file() || name.contains(':') {
            return Err(Error::invalid(format!("{} cannot be the name of a rule file", quoted(name))));
        }
        Ok(file.define(name)?.into())
    }

    /// The rule file that defines it, without icons, if it has one.
    pub fn rule_file(&self) -> Option<&str> {
        self.definition.file.as_deref()
    }

    /// A History or Super rule with all of its states. Otherwise `LifeHistory` is read as Life, the rule of its live
    /// cells. Any other rule stays as it is.
    pub fn keeping_states(&self) -> Result<Self> {
        let Some(text) = &self.marked else { return Ok(self.clone()) };
        let definition = notation::parse(text, true).map_err(|error| error.during(format!("rule {}", quoted(text))))?;
        Ok(Self { topology: self.topology.clone(), ..definition.into() })
    }

    /// Whether this is Conway's rule, on whatever grid.
    pub fn is_life(&self) -> bool {
        self.counts() == Some(Counts::LIFE)
    }

    /// How many states a cell can have, from 2 to 256. Any but 0 counts as alive.
    pub fn states(&self) -> u16 {
        self.definition.states()
    }

    /// The colour of each state, as red, green and blue. A two-state rule has none unless its file gives some.
    pub fn colors(&self) -> Option<&[[u8; 3]]> {
        self.definition.look.as_ref().map(|look| &*look.colours)
    }

    /// What its rule file calls a state.
    pub fn state_name(&self, state: u8) -> Option<&str> {
        self.definition.look.as_ref()?.names.get(usize::from(state))?.as_deref()
    }

    pub(crate) fn check_state(&self, state: u64) -> Result<()> {
        if state < self.states().into() { Ok(()) } else { Err(self.lacks(state)) }
    }

    pub(crate) fn lacks(&self, state: impl fmt::Display) -> Error {
        let name = quoted(self.name());
        Error::invalid(format!("a cell has state {state}, but the rule {name} has only 0 to {}", self.states() - 1))
    }

    /// Gives a list of counts one for each state.
    pub(crate) fn for_each_state<T: Clone + Default>(&self, mut counts: Vec<T>) -> Vec<T> {
        counts.resize(self.states().into(), T::default());
        counts
    }

    /// The canonical spelling, without a grid.
    pub(crate) fn name(&self) -> &str {
        &self.definition.name
    }

    pub(crate) fn is_spelled_in_states(&self) -> bool {
        self.definition.is_spelled_in_states
    }

    pub(crate) fn is_long_range(&self) -> bool {
        matches!(self.definition.family, Family::LongRange(_))
    }

    /// Whether it has two states and sees only the 3×3 square.
    pub(crate) fn is_binary(&self) -> bool {
        matches!(self.definition.family, Family::Binary(_))
    }

    /// Fails unless it is, with a message about `what` needs that.
    pub(crate) fn require_binary(&self, what: &str) -> Result<()> {
        if self.is_binary() { Ok(()) } else { Err(self.not_binary(what)) }
    }

    fn not_binary(&self, what: &str) -> Error {
        Error::unsupported(format!("{what} takes only two-state rules of range 1, and not {}", quoted(self.name())))
    }

    fn binary(&self) -> Result<&Binary> {
        let Family::Binary(binary) = &self.definition.family else { return Err(self.not_binary("this")) };
        Ok(binary)
    }

    /// The rule as birth and survival counts, if it depends on nothing else.
    pub(crate) fn counts(&self) -> Option<Counts> {
        self.binary().ok()?.table.counts()
    }

    /// The cells that count as neighbours.
    pub(crate) fn neighbours(&self) -> Result<Neighbourhood> {
        Ok(self.binary()?.neighbours)
    }

    /// Whether a cell that is dead, or alive, lives on among others like it.
    fn lives_among_its_like(&self, is_alive: bool) -> bool {
        match &self.definition.family {
            Family::Binary(rule) => rule.table.next(if is_alive { Neighbourhood::FULL } else { Neighbourhood::EMPTY }),
            Family::Local(rule) => rule.next(&[is_alive.into(); 9]) == 1,
            Family::LongRange(rule) => rule.lives_among_its_like(is_alive.into()),
        }
    }

    /// Whether empty space comes alive.
    pub(crate) fn has_b0(&self) -> bool {
        self.lives_among_its_like(false)
    }

    /// Whether empty space is alive at an even or an `odd` generation. Under B0 it blinks, unless
    /// it survives too: Golly then takes it to have been alive from the start.
    pub(crate) fn has_live_background(&self, odd: bool) -> bool {
        self.has_b0() && (odd || self.lives_among_its_like(true))
    }

    fn backgrounds(&self) -> [bool; 2] {
        [false, true].map(|odd| self.has_live_background(odd))
    }

    /// A two-state rule for a board, which holds true states.
    pub(crate) fn on_a_board(&self) -> Result<Transition> {
        Ok(Transition::of_true_states(self.binary()?.table))
    }

    /// A two-state rule for the plane or a grid, which holds the cells that differ from the background.
    pub(crate) fn against_background(&self) -> Result<Transition> {
        Ok(Transition::against_background(self.binary()?.table, self.backgrounds()))
    }

    /// The same two, for a rule of any family.
    pub(crate) fn dynamics(&self, is_on_a_board: bool) -> Dynamics {
        let [even, odd] = if is_on_a_board { [false; 2] } else { self.backgrounds() };
        match &self.definition.family {
            Family::Binary(rule) => Dynamics::Bits(Transition::against_background(rule.table, [even, odd])),
            Family::Local(rule) => Dynamics::States(StateTransition::Local(Arc::clone(rule))),
            Family::LongRange(rule) => Dynamics::States(StateTransition::LongRange {
                rule: Arc::clone(rule),
                outcomes: Arc::new([rule.between_backgrounds(even, odd), rule.between_backgrounds(odd, even)]),
                fills_empty_space: is_on_a_board && self.has_b0(),
            }),
        }
    }

    /// The rule on a grid, which Larger than Life may enlarge or refuse.
    pub(crate) fn on_grid(mut self, grid: Topology) -> Result<Self> {
        self.topology = match &self.definition.family {
            Family::LongRange(rule) => rule.fit(grid)?,
            Family::Binary(_) | Family::Local(_) => grid,
        };
        Ok(self)
    }

    /// Whether it stands for a History or Super rule, whose extra states are only markings.
    pub(crate) fn has_markings(&self) -> bool {
        self.marked.is_some()
    }

    /// Gives it the colours and names that a file has, if it has more than two states.
    pub(crate) fn restyled(mut self, file: &RuleFile) -> Self {
        file.restyle(&mut self.definition);
        self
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

/// Reads a notation or a built-in name. It looks for no rule file.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let spelling = Spelling::of(text);
        spelling
            .by_notation()
            .or_else(|fault| spelling.by_stock_name().unwrap_or_else(|| Err(spelling.unknown(fault, "", &[]))))
    }
}
