//! Reads `@TREE`.

use super::{Line, parse_states};
use crate::error::{Error, Result, quoted};
use crate::rule::local::Tree;
use crate::rule::local::place::{CENTRE, E, N, NE, NW, S, SE, SW, W};

/// The places in the order in which they are asked. With four neighbours the corners are left out.
static ORDER: [usize; 9] = [NW, NE, SW, SE, N, W, E, S, CENTRE];
const CORNERS: usize = 4;

#[derive(Default)]
struct TreeReader {
    states: Option<u16>,
    order: Option<&'static [usize]>,
    nodes: Option<usize>,
    levels: Vec<usize>,
    entries: Vec<u32>,
}

pub fn parse<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Result<Tree> {
    let mut reader = TreeReader::default();
    lines.try_for_each(|line| reader.take(&line).map_err(|error| line.place(error)))?;
    let (states, order, nodes) = reader.settings()?;
    if reader.levels.len() != nodes {
        return Err(Error::invalid(format!("num_nodes is {nodes}, but the tree has {}", reader.levels.len())));
    }
    if reader.levels.last() != Some(&order.len()) {
        return Err(Error::invalid(format!("the last node of this tree must have level {}", order.len())));
    }
    Ok(Tree { states, order, entries: reader.entries })
}

fn number(word: &str) -> Result<usize> {
    word.parse().map_err(|_| Error::invalid(format!("expected a number, found {}", quoted(word))))
}

impl TreeReader {
    fn settings(&self) -> Result<(u16, &'static [usize], usize)> {
        match (self.states, self.order, self.nodes) {
            (Some(states), Some(order), Some(nodes)) => Ok((states, order, nodes)),
            _ => Err(Error::invalid("a tree starts with num_states, num_neighbors and num_nodes")),
        }
    }

    fn take(&mut self, line: &Line) -> Result<()> {
        let mut words = line.words();
        let Some(first) = words.next() else { return Ok(()) };
        match first {
            _ if !self.levels.is_empty() => self.add_node(number(first)?, words)?,
            "num_states" => self.states = Some(parse_states(words.next())?),
            "num_nodes" => self.nodes = Some(number(words.next().unwrap_or_default())?),
            "num_neighbors" => {
                self.order = Some(match words.next() {
                    Some("4") => &ORDER[CORNERS..],
                    Some("8") => &ORDER,
                    _ => return Err(Error::invalid("num_neighbors is 4 or 8")),
                })
            }
            _ => self.add_node(number(first)?, words)?,
        }
        Ok(())
    }

    fn add_node<'a>(&mut self, level: usize, words: impl Iterator<Item = &'a str>) -> Result<()> {
        let states = usize::from(self.settings()?.0);
        for word in words {
            let entry = match (level, number(word)?) {
                (1, state) if state < states => state,
                (1, state) => {
                    return Err(Error::invalid(format!("the states go up to {}, and not to {state}", states - 1)));
                }
                (_, node) if self.levels.get(node).is_some_and(|below| below + 1 == level) => node * states,
                (_, node) => {
                    return Err(Error::invalid(format!("node {node} is not an earlier one of the level below")));
                }
            };
            self.entries.push(entry as u32);
        }
        self.levels.push(level);
        if self.entries.len() != self.levels.len() * states {
            return Err(Error::invalid(format!("a node is its level and {states} numbers")));
        }
        Ok(())
    }
}
