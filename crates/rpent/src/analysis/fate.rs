//! What a generation does to one cell, in words.

use std::fmt;

use crate::geometry::Point;
use crate::number::counted;
use crate::pattern::Pattern;
use crate::rule::{Neighbourhood, Transition};

/// What one generation does to a cell.
pub struct Fate {
    pub is_alive: bool,
    pub neighbours: u32,
    pub lives: bool,
}

impl Fate {
    pub fn situation(&self) -> String {
        let state = if self.is_alive { "live" } else { "dead" };
        format!("{state} with {}", counted(self.neighbours, "live neighbour"))
    }

    /// A mark for what decided it, and the same in words.
    pub fn reason(&self, is_life: bool) -> (char, &'static str) {
        if is_life { self.under_conway() } else { self.change() }
    }

    fn change(&self) -> (char, &'static str) {
        match (self.is_alive, self.lives) {
            (true, true) => ('=', "survives"),
            (true, false) => ('-', "dies"),
            (false, true) => ('+', "is born"),
            (false, false) => ('.', "stays dead"),
        }
    }

    /// Which of Conway's four rules brought the change about, and what it says.
    fn under_conway(&self) -> (char, &'static str) {
        match (self.is_alive, self.lives) {
            (true, false) if self.neighbours < 2 => ('1', "dies (rule 1: underpopulation)"),
            (true, true) => ('2', "survives (rule 2: survival)"),
            (true, false) => ('3', "dies (rule 3: overpopulation)"),
            (false, true) => ('4', "is born (rule 4: reproduction)"),
            (false, false) => self.change(),
        }
    }
}

impl Pattern {
    pub(super) fn fate_of(&self, cell: Point, transition: &Transition) -> Fate {
        let topology = self.setting.topology();
        let is_alive = |(x, y)| topology.resolve(x, y).is_some_and(|(x, y)| self.cells.live.get(x, y));
        let cells = Neighbourhood::around(cell, is_alive);
        Fate {
            is_alive: cells.has_centre(),
            neighbours: (cells & self.rule().neighbours().expect("it has a transition")).count(),
            lives: transition.next(cells, self.setting.is_odd()),
        }
    }

    /// A cell's place, as the owner of a board or of a pattern would say it.
    pub(super) fn place(&self, x: impl fmt::Display, y: impl fmt::Display) -> String {
        if self.is_board() { format!("row {y}, column {x}") } else { format!("x {x}, y {y}") }
    }
}
