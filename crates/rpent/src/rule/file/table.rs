//! Reads `@TABLE`, and writes out each line's bound variables and symmetries as plain rows.

use foldhash::HashMap;

use super::symmetry::{Layout, Symmetry};
use super::{Line, parse_states};
use crate::error::{Error, Result, quoted};
use crate::number::is_digits;
use crate::rule::local::Table;

/// With more states than this, a digit is not enough for one.
const MOST_STATES_AS_DIGITS: u16 = 10;
const SETTINGS: &str = "a table starts with n_states, neighborhood and symmetries";
const LATE_SETTING: &str = "a table has one of each setting, above its variables and transitions";

pub fn parse<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Table> {
    let mut lines = lines.filter(|line| line.words().next().is_some()).peekable();
    let mut settings = Settings::default();
    while let Some(line) = lines.peek()
        && settings.take(line).map_err(|error| line.place(error))?
    {
        lines.next();
    }
    let Settings { states: Some(states), layout: Some(layout), symmetry: Some(symmetry) } = settings else {
        let error = Error::invalid(SETTINGS);
        return Err(if let Some(line) = lines.next() { line.place(error) } else { error });
    };
    let mut reader = TableReader::new(Table::new(states, layout.order), symmetry);
    for line in lines {
        let is_setting = Settings::default().take(&line).unwrap_or(true);
        let taken = if is_setting { Err(Error::invalid(LATE_SETTING)) } else { reader.take(&line) };
        taken.map_err(|error| line.place(error))?;
    }
    Ok(reader.table)
}

#[derive(Default)]
struct Settings {
    states: Option<u16>,
    layout: Option<&'static Layout>,
    symmetry: Option<Symmetry>,
}

impl Settings {
    /// Says whether the line was a setting.
    fn take(&mut self, line: &Line) -> Result<bool> {
        let mut words = line.words();
        let key = words.next().unwrap_or_default().to_ascii_lowercase();
        let value = words.next().unwrap_or_default();
        match &*key {
            "n_states" => self.states = Some(parse_states(Some(value))?),
            "neighborhood" | "neighbourhood" if self.layout.is_none() => self.layout = Some(Layout::named(value)?),
            "symmetries" => {
                let layout = self.layout.ok_or_else(|| Error::invalid("neighborhood must come before symmetries"))?;
                self.symmetry = Some(layout.symmetry(value)?);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

#[derive(Clone)]
struct Variable {
    /// In the order listed, which decides between bindings that match.
    members: Vec<u8>,
    set: usize,
}

struct TableReader {
    table: Table,
    symmetry: Symmetry,
    variables: HashMap<String, Variable>,
    /// Sets of states by number, so that equal ones are seen to be. A state's own set has that state's number.
    sets: Vec<Vec<u8>>,
    numbers: HashMap<Vec<u8>, usize>,
}

/// What a line has in one place.
#[derive(Clone, Copy)]
enum Entry {
    Set(usize),
    /// The place of a name among those that the line binds.
    Bound(usize),
}

impl TableReader {
    fn new(table: Table, symmetry: Symmetry) -> Self {
        let sets: Vec<Vec<u8>> = (0..table.states).map(|state| vec![state as u8]).collect();
        let numbers = sets.iter().cloned().zip(0..).collect();
        Self { table, symmetry, variables: HashMap::default(), sets, numbers }
    }

    fn take(&mut self, line: &Line) -> Result<()> {
        let mut words: Vec<&str> = line.words().collect();
        if let ["var", name, ref members @ ..] = words[..] {
            return self.declare(name, members);
        }
        let needed = self.table.order.len() + 1;
        let packed = words.concat();
        if words.len() < needed
            && is_digits(&packed)
            && !line.code().contains(',')
            && self.table.states <= MOST_STATES_AS_DIGITS
        {
            words = packed.split_inclusive(|_| true).collect();
        }
        let fault = || format!("a transition has {needed} entries: the cell, its neighbours and its next state");
        self.add_transition(words.get(..needed).ok_or_else(|| Error::invalid(fault()))?)
    }

    fn declare(&mut self, name: &str, words: &[&str]) -> Result<()> {
        let mut members = Vec::new();
        let mut is_listed = [false; 256];
        for word in words {
            let states = self.members_of(word)?.iter();
            members.extend(states.filter(|&&state| !std::mem::replace(&mut is_listed[usize::from(state)], true)));
        }
        if members.is_empty() {
            return Err(Error::invalid("a variable has a name and some states, as in 'var a={0,1}'"));
        }
        let mut sorted = members.clone();
        sorted.sort_unstable();
        let set = *self.numbers.entry(sorted).or_insert_with_key(|sorted| {
            self.sets.push(sorted.clone());
            self.sets.len() - 1
        });
        self.variables.insert(name.into(), Variable { members, set });
        Ok(())
    }

    fn members_of(&self, word: &str) -> Result<&[u8]> {
        match self.variables.get(word) {
            Some(variable) => Ok(&variable.members),
            None => Ok(&self.sets[self.set_of(word)?]),
        }
    }

    fn set_of(&self, word: &str) -> Result<usize> {
        let state = || word.parse().ok().filter(|&state: &usize| state < self.table.states.into());
        self.variables.get(word).map(|variable| variable.set).or_else(state).ok_or_else(|| {
            let last = self.table.states - 1;
            Error::invalid(format!(
                "{} is neither a state from 0 to {last} nor a variable declared above",
                quoted(word)
            ))
        })
    }

    /// A name that is used twice stands for one state throughout the line, so each choice gets its own rows.
    fn add_transition(&mut self, words: &[&str]) -> Result<()> {
        let is_bound =
            |word: &&str| self.variables.contains_key(*word) && words.iter().filter(|it| *it == word).count() > 1;
        let mut bound: Vec<&str> = words.iter().copied().filter(is_bound).collect();
        // Golly tries the names in this order, and the first changes fastest.
        bound.sort_unstable();
        bound.dedup();
        let entry =
            |word: &&str| bound.binary_search(word).map(Entry::Bound).or_else(|_| self.set_of(word).map(Entry::Set));
        let entries: Vec<Entry> = words.iter().map(entry).collect::<Result<_>>()?;
        if matches!(entries.last(), Some(&Entry::Set(set)) if self.sets[set].len() > 1) {
            return Err(Error::invalid(
                "the next state is a state, or a variable that the line also has among its cells",
            ));
        }

        let choices: Vec<&[u8]> = bound.iter().map(|name| &*self.variables[*name].members).collect();
        let bindings = choices.iter().fold(1usize, |product, members| product.saturating_mul(members.len()));
        self.table.check_room(bindings)?;
        for binding in 0..bindings {
            let chosen = |name: usize| {
                let faster: usize = choices[..name].iter().map(|members| members.len()).product();
                usize::from(choices[name][binding / faster % choices[name].len()])
            };
            let set = |entry: &Entry| match *entry {
                Entry::Set(set) => set,
                Entry::Bound(name) => chosen(name),
            };
            let mut row: Vec<usize> = entries.iter().map(set).collect();
            let [centre, ring @ .., next] = &mut row[..] else {
                unreachable!("a transition has at least four entries")
            };
            self.symmetry.for_each_order(ring, |ring| {
                let sets = [&*centre].into_iter().chain(ring).map(|&set| &*self.sets[set]);
                self.table.push(sets, *next as u8)
            })?;
        }
        Ok(())
    }
}
