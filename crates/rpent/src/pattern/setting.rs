//! All of a pattern but its cells: the rule, the space, the generation and the comments.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use crate::error::{Error, Result};
use crate::format_name::Format;
use crate::geometry::Bounds;
use crate::rule::{Dynamics, Rule, Transition};
use crate::topology::Topology;

/// All of a pattern but its cells.
#[derive(Clone, Default)]
pub struct Setting {
    /// For a board, the rule names no grid.
    pub rule: Rule,
    pub board: Option<Topology>,
    pub generation: BigUint,
    pub frame: Option<Frame>,
    pub labels: Arc<Labels>,
    pub format: Format,
}

/// The rectangle that a file declared or drew, dead margins included.
#[derive(Clone)]
pub struct Frame {
    pub bounds: Bounds,
    /// It was a board's, and stays part of the pattern when that is written as a board again.
    pub of_board: bool,
}

impl Frame {
    pub fn moved(&self, dx: &BigInt, dy: &BigInt) -> Self {
        let bounds = Bounds { x: &self.bounds.x + dx, y: &self.bounds.y + dy, ..self.bounds.clone() };
        Self { bounds, ..*self }
    }
}

/// Text about a pattern. Each string is one printable line.
#[derive(Clone, Default)]
pub struct Labels {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

impl Labels {
    pub fn is_empty(&self) -> bool {
        self.name.is_none() && self.author.is_none() && self.comments.is_empty()
    }
}

impl Setting {
    pub fn topology(&self) -> &Topology {
        self.board.as_ref().unwrap_or(&self.rule.topology)
    }

    /// What a generation does to the cells as they are held.
    pub fn dynamics(&self) -> Dynamics {
        self.rule.dynamics(self.board.is_some())
    }

    /// The same, for what takes only two-state rules of range 1.
    pub fn transition(&self) -> Result<Transition> {
        if self.board.is_some() { self.rule.on_a_board() } else { self.rule.against_background() }
    }

    pub fn is_odd(&self) -> bool {
        self.generation.bit(0)
    }

    /// Whether the cells held are the dead ones, as they may be under B0.
    pub fn is_inverted(&self) -> bool {
        self.board.is_none() && self.rule.has_live_background(self.is_odd())
    }

    /// Gives a board other sides. A shift or a twist in its edges would not mean the same then.
    pub fn resize_board(&mut self, width: u64, height: u64) -> Result<()> {
        let board = self.topology();
        if board.edges().is_none() && board.sides() != (width, height) {
            return Err(Error::unsupported("a board whose edges join with a shift or a twist cannot change its shape"));
        }
        self.board = Some(Topology::board(board.surface, width, height));
        Ok(())
    }

    /// Takes a new rule. On a board, a grid in the rule gives the edges.
    pub fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        self.rule = rule.clone();
        if let Some(board) = &mut self.board
            && !rule.topology.is_infinite()
        {
            if rule.topology.size() != board.size() {
                let (width, height) = board.sides();
                return Err(Error::invalid(format!(
                    "the grid in {rule} is not the size of this {width}×{height} board"
                )));
            }
            board.surface = rule.topology.surface;
            self.rule.topology = Topology::INFINITE;
        }
        Ok(())
    }
}
