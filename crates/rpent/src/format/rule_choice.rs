//! Which rule a pattern gets: the user's, or the one that its file declares. Either may be in a rule file that comes
//! after the cells.

use super::input::container::Archive;
use super::rule_search::{Location, RuleSearch, is_named};
use crate::error::{Error, ErrorKind, Place, Result, quoted};
use crate::quadtree::Grain;
use crate::rule::{Rule, RuleFile, Spelling};

/// A rule of long range takes milliseconds to build.
const MOST_SLOW_RULES: usize = 64;

/// The user's rule, which replaces the file's.
#[derive(Clone, Debug)]
pub enum Forced {
    Rule(Rule),
    Named(String),
}

#[derive(Default)]
pub struct RuleChoice {
    search: RuleSearch,
    pub is_forced: bool,
    pub is_declared: bool,
    /// How many times the file has named a rule whose cells are bytes.
    slow_rules: usize,
    /// The name to look for once the whole input is read, and where that has it.
    wanted: Option<(String, Option<Place>)>,
    /// Nothing is known of the rule but its grid, so cells may have any state.
    is_pending: bool,
    /// Meanwhile, the highest state so far, and where it first was.
    highest: Option<(u8, Place)>,
    /// Why the user's rule was not found outside the pattern. It explains any other failure.
    pub not_found: Option<Error>,
    /// The file's rule, or the user's, has states that only mark cells.
    has_markings: bool,
}

impl RuleChoice {
    /// Also gives the rule to start with.
    pub fn new(forced: Option<&Forced>, search: &RuleSearch) -> Result<(Self, Rule)> {
        let mut choice = Self { search: search.clone(), is_forced: forced.is_some(), ..Self::default() };
        let rule = match forced {
            None => search.rule_to_assume()?,
            Some(Forced::Rule(rule)) => search.as_wanted(rule.clone())?,
            Some(Forced::Named(text)) => {
                choice.wanted = Some((text.clone(), None));
                match search.find(text, Vec::new()) {
                    Err(error) if error.kind() == ErrorKind::Unsupported && Spelling::of(text).can_name_a_file() => {
                        choice.not_found = Some(error);
                        choice.stand_in(&Spelling::of(text))?
                    }
                    found => found?,
                }
            }
        };
        choice.has_markings = rule.has_markings();
        Ok((choice, rule))
    }

    /// Until its file is found, a rule has only its grid, which is needed at once to place the cells.
    fn stand_in(&mut self, spelling: &Spelling) -> Result<Rule> {
        self.is_pending = true;
        Rule::life().on_grid(spelling.topology()?)
    }

    /// Takes the rule that the file names at this place, and changes `rule` unless that is the user's.
    pub fn declare(&mut self, text: &str, place: Place, rule: &mut Rule) -> Result<()> {
        let spelling = Spelling::of(text);
        self.is_declared = true;
        self.has_markings |= spelling.names_markings();
        if !self.is_forced {
            self.is_pending = false;
            let found =
                self.search.by_notation(&spelling).and_then(|found| found.map_or_else(|| self.stand_in(&spelling), Ok));
            *rule = found.map_err(|error| error.at(place.clone()))?;
            self.slow_rules += usize::from(!rule.is_binary());
            if self.slow_rules > MOST_SLOW_RULES {
                let fault = format!("a file may name a rule with more states or range at most {MOST_SLOW_RULES} times");
                return Err(Error::too_large(fault).at(place));
            }
            self.wanted = Some((text.into(), Some(place)));
        }
        Ok(())
    }

    pub fn grain(&self, rule: &Rule) -> Grain {
        if self.is_pending || rule.states() > 2 { Grain::States } else { Grain::Bits }
    }

    pub fn highest_known_state(&self, rule: &Rule) -> u8 {
        self.highest.as_ref().filter(|_| self.is_pending).map_or((rule.states() - 1) as u8, |(state, _)| *state)
    }

    /// The state to keep for a cell that the file has in this one. It differs only if that is a marking.
    pub fn state(&mut self, state: u64, rule: &Rule, place: impl FnOnce() -> Place) -> Result<u8> {
        match u8::try_from(state) {
            Ok(state) if state <= self.highest_known_state(rule) => Ok(state),
            Ok(state) if self.is_pending => Ok(self.highest.insert((state, place())).0),
            Err(_) if self.is_pending => Err(Error::invalid(format!("a cell has state {state}, but none is over 255"))),
            _ if rule.states() > 2 => Err(rule.lacks(state)),
            Ok(6) if self.has_markings => Err(Error::unsupported(
                "state 6 kills its live neighbours, which no two-state rule can do; keep the rule's states (--keep-states)",
            )),
            Ok(state @ 2..=25) if self.has_markings => Ok(state % 2),
            _ => Err(Error::invalid(format!("a cell has state {state}, but the rule has only 0 and 1"))),
        }
    }

    /// Looks for the rule's file, which may define it or only colour it. Gives a warning if one of the pattern's own
    /// `files` is not used, or hides another.
    pub fn settle(
        &mut self,
        files: &[RuleFile],
        archive: Option<&mut Archive>,
        rule: &mut Rule,
    ) -> Result<Option<String>> {
        let is_settled = self.is_forced && !self.is_pending && files.is_empty() && archive.is_none();
        if let Some((text, place)) = self.wanted.take().filter(|_| !is_settled) {
            // The user's own rule replaces the pattern's, even one of the same name.
            let first = if self.is_forced { self.search.folders() } else { Vec::new() };
            let locations =
                first.into_iter().chain([Location::Embedded(files)]).chain(archive.map(Location::Zip)).collect();
            let found = self.search.find(&text, locations).and_then(|found| found.on_grid(rule.topology.clone()));
            *rule = found.map_err(|error| match place {
                Some(place) if error.place().is_none() => error.at(place),
                _ => error,
            })?;
        }
        if let Some((state, place)) = self.highest.take() {
            rule.check_state(state.into()).map_err(|error| error.at(place))?;
        }
        Ok(if self.is_forced { None } else { self.warning_about(files, rule) })
    }

    fn warning_about(&self, files: &[RuleFile], rule: &Rule) -> Option<String> {
        let mut defining = files.iter().filter(|file| file.defines_a_rule());
        if let Some(used) = defining.clone().find(|file| rule.rule_file().is_some() && is_named(file, rule.name())) {
            let path = self.search.other_version(rule.name(), used)?;
            return Some(format!("the pattern's own {rule} is used; for the other one in '{path}', give --rule"));
        }
        let name = quoted(defining.next()?.name.as_deref().unwrap_or_default());
        Some(format!("the pattern's rule is {rule}, so the rule file for {name} in it is not used"))
    }
}
