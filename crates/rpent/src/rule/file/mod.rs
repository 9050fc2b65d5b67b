//! Golly's `.rule` files: sections, of which the first `@TABLE` or `@TREE` defines the rule.

mod symmetry;
mod table;
mod tree;

use std::sync::Arc;

use super::definition::Definition;
use super::local::{Local, Square};
use super::look::Look;
use crate::error::{Error, Place, Result, printable};
use crate::limits;

/// The characters of a line that an error shows.
const EXCERPT: usize = 80;

/// A line of a section, without the blanks round it.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    number: u64,
}

impl<'a> Line<'a> {
    fn place(&self, error: Error) -> Error {
        let excerpt = printable(&self.text.chars().take(EXCERPT).collect::<String>());
        error.at(Place { line: self.number, column: 1, excerpt, offset: 0 })
    }

    /// What is before any comment.
    fn code(self) -> &'a str {
        self.text.split('#').next().unwrap_or_default()
    }

    /// Golly treats all of these separators alike.
    fn words(self) -> impl Iterator<Item = &'a str> {
        self.code().split(|c: char| c.is_whitespace() || ",={}:".contains(c)).filter(|word| !word.is_empty())
    }
}

/// A heading, and the lines under it that are not blank.
#[derive(Clone)]
struct Section {
    text: String,
    /// The number that each line had in its file.
    numbers: Vec<u64>,
}

impl Section {
    fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.text.lines().zip(&self.numbers).map(|(text, &number)| Line { text, number })
    }

    fn body(&self) -> impl Iterator<Item = Line<'_>> {
        self.lines().skip(1)
    }
}

/// The sections that matter. Icons and unknown sections are left out.
#[derive(Clone, Default)]
pub struct RuleFile {
    /// What follows `@RULE`.
    pub name: Option<String>,
    about: Option<Section>,
    transitions: Option<Section>,
    colours: Option<Section>,
    names: Option<Section>,
}

impl RuleFile {
    /// Each kind of file, and the heading that it leaves out.
    pub const KINDS: [(&str, &str); 3] = [(".rule", ""), (".table", "@TABLE"), (".tree", "@TREE")];

    /// `lines` have their numbers. One that is not in a section is passed over.
    pub fn of_lines<'a>(lines: impl Iterator<Item = (u64, &'a str)>) -> Self {
        let mut file = Self::default();
        let mut open = None;
        for (number, line) in lines.map(|(number, line)| (number, line.trim())).filter(|(_, line)| !line.is_empty()) {
            if line.starts_with('@') {
                let (heading, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
                let section = match &*heading.to_ascii_uppercase() {
                    "@RULE" => {
                        file.name.get_or_insert_with(|| rest.trim().into());
                        Some(&mut file.about)
                    }
                    "@TABLE" | "@TREE" => Some(&mut file.transitions),
                    "@COLORS" => Some(&mut file.colours),
                    "@NAMES" => Some(&mut file.names),
                    _ => None,
                };
                let unused = section.filter(|section| section.is_none());
                open = unused.map(|section| section.insert(Section { text: String::new(), numbers: Vec::new() }));
            }
            if let Some(section) = &mut open {
                section.text += &printable(line);
                section.text.push('\n');
                section.numbers.push(number);
            }
        }
        file
    }

    /// A `.table` or a `.tree` file is a section without its `heading`.
    pub fn of_bytes(bytes: &[u8], heading: &str) -> Result<Self> {
        check_size(bytes.len())?;
        let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n");
        Ok(Self::of_lines((0..).zip([heading].into_iter().chain(text.split(['\n', '\r'])))))
    }

    /// Without a table or a tree, it only gives colours and names to a rule that is defined elsewhere.
    pub fn defines_a_rule(&self) -> bool {
        self.transitions.is_some()
    }

    pub fn has_transitions_of(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|file| file.transitions.iter().flat_map(Section::body));
        ours.flat_map(|line| line.words()).eq(theirs.flat_map(|line| line.words()))
    }

    pub fn has_colours_and_names(&self) -> bool {
        self.colours.is_some() && self.names.is_some()
    }

    /// Takes from another file the colours and the names, if it has none of its own.
    pub fn inherit_look(&mut self, other: Self) {
        self.colours = self.colours.take().or(other.colours);
        self.names = self.names.take().or(other.names);
    }

    /// Takes whichever sections it lacks.
    pub fn inherit(&mut self, mut other: Self) {
        if !self.defines_a_rule() {
            self.about = other.about.take().or(self.about.take());
            self.transitions = other.transitions.take();
        }
        self.inherit_look(other);
    }

    fn applied_to(&self, look: Look) -> Look {
        let colours = self.colours.iter().flat_map(Section::body);
        let look = colours.fold(look, |look, line| look.with_colour_line(line.text));
        self.names.iter().flat_map(Section::body).fold(look, |look, line| look.with_name_line(line.text))
    }

    /// Gives its colours and names to a rule that has some.
    pub(super) fn restyle(&self, definition: &mut Definition) {
        definition.look = definition.look.take().map(|look| Arc::new(self.applied_to(Arc::unwrap_or_clone(look))));
    }

    pub(super) fn define(&self, name: &str) -> Result<Definition> {
        let section = self.transitions.as_ref().ok_or_else(|| Error::invalid("it has no @TABLE and no @TREE"))?;
        let rule = match section.text.get(.."@TABLE".len()).is_some_and(|it| it.eq_ignore_ascii_case("@TABLE")) {
            true => Local::Table(table::parse(section.body())?),
            false => Local::Tree(tree::parse(section.body())?),
        };
        if rule.next(&Square::default()) != 0 {
            return Err(Error::unsupported("it changes state 0 among nothing but 0, so it would fill all of space"));
        }
        let look = self.applied_to(Look::red_to_yellow(rule.states()));
        let mut text = format!("@RULE {name}\n");
        text.extend(self.about.iter().flat_map(Section::body).flat_map(|line| [line.text, "\n"]));
        text.extend([&self.transitions, &self.colours, &self.names].into_iter().flatten().map(|it| it.text.as_str()));
        Ok(Definition { file: Some(text.into()), ..Definition::local(name.into(), rule, look) })
    }
}

pub fn check_size(bytes: usize) -> Result<()> {
    if bytes > limits::RULE_BYTES {
        return Err(Error::too_large(format!("a rule file may have at most {} MiB", limits::RULE_BYTES >> 20)));
    }
    Ok(())
}

/// The number of states, from a setting's value.
fn parse_states(word: Option<&str>) -> Result<u16> {
    let states = word.and_then(|word| word.parse().ok()).filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| Error::invalid("a rule has from 2 to 256 states"))
}
