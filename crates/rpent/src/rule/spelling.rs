//! A rule as somebody wrote it, and each of the ways in which that may define one.

use super::definition::{Definition, Family};
use super::local::Marking;
use super::{Rule, RuleFile, notation};
use crate::error::{Error, Result, did_you_mean, printable, quoted};
use crate::topology::{Edges, Topology};

pub struct Spelling<'a> {
    whole: &'a str,
    /// What comes before any colon.
    pub name: &'a str,
    /// What follows it, without blanks.
    grid: Option<String>,
}

fn without_blanks(text: &str) -> String {
    text.split_whitespace().collect()
}

impl<'a> Spelling<'a> {
    pub fn of(text: &'a str) -> Self {
        let whole = text.trim();
        let (name, grid) = whole.split_once(':').map_or((whole, None), |(name, grid)| (name, Some(grid)));
        Self { whole, name: name.trim_end(), grid: grid.map(without_blanks) }
    }

    /// Whether it ends in History or Super, whose extra states are only markings.
    pub fn names_markings(&self) -> bool {
        notation::split_marking(self.name).is_some_and(|(_, marking)| marking != Marking::Investigator)
    }

    /// Whether a rule with this name can be written in a header and read back. A notation always comes before a file.
    pub fn can_name_a_file(&self) -> bool {
        let has_plain_name = !self.name.is_empty() && printable(self.name) == self.name;
        has_plain_name && notation::parse(&without_blanks(self.name), false).is_err()
    }

    /// Whether it is a name such as `Maze`, which stands for a notation.
    pub fn is_common_name(&self) -> bool {
        notation::spelling_of(self.name).is_some()
    }

    pub fn by_notation(&self) -> Result<Rule> {
        let name = without_blanks(self.name);
        let mut rule = self.on_its_grid(notation::parse(&name, false))?;
        rule.marked = self.names_markings().then(|| name.into());
        Ok(rule)
    }

    pub fn by_stock_name(&self) -> Option<Result<Rule>> {
        notation::stock_rule(self.name).map(|definition| self.on_its_grid(Ok(definition)))
    }

    pub fn by_file(&self, file: &RuleFile) -> Result<Rule> {
        let rule = Rule::from(file.define(self.name)?);
        self.as_known(&rule)
    }

    /// A rule that is already defined, on the grid that is named here.
    pub fn as_known(&self, rule: &Rule) -> Result<Rule> {
        self.on_its_grid(Ok(rule.definition.clone()))
    }

    pub fn topology(&self) -> Result<Topology> {
        let parsed = self.grid.as_deref().map_or(Ok(Topology::INFINITE), Topology::parse);
        parsed.map_err(|fault| self.about_it(Error::invalid(fault)))
    }

    fn on_its_grid(&self, definition: Result<Definition>) -> Result<Rule> {
        let rule = Rule::from(definition.map_err(|error| self.about_it(error))?);
        let Family::LongRange(long_range) = &rule.definition.family else { return rule.on_grid(self.topology()?) };
        // Here a letter alone is the plane, and sides of 0 are finite.
        let grid = match self.grid.as_deref().map(str::to_ascii_uppercase).as_deref() {
            None | Some("T" | "P") => Topology::INFINITE,
            Some(grid) if self.topology()?.is_infinite() => {
                long_range.raised(if grid.starts_with('T') { Edges::Wrap } else { Edges::Dead }, 0, 0)
            }
            Some(_) => self.topology()?,
        };
        rule.on_grid(grid).map_err(|error| self.about_it(error))
    }

    fn about_it(&self, error: Error) -> Error {
        error.during(format!("rule {}", quoted(self.whole)))
    }

    /// The error for a rule that nothing defines. `fault` is why it is no notation, `searched` tells where no rule file
    /// was found, and `files` are the names of those that were.
    pub fn unknown(&self, fault: Error, searched: &str, files: &[String]) -> Error {
        if notation::looks_like_notation(self.name) || !self.can_name_a_file() {
            return fault;
        }
        let hint = did_you_mean(self.name, notation::all_names().chain(files.iter().map(String::as_str)));
        self.about_it(Error::unsupported(format!("no built-in rule has this name{searched}{hint}")))
    }
}
