//! What a generation does to one cell, in words; and small boards side by side.

use std::fmt;

use crate::geometry::Point;
use crate::pattern::Pattern;
use crate::rule::{Neighbourhood, Transition};

/// Room for the longest title.
const NARROWEST_PANEL: usize = 11;
const PANEL_GAP: usize = 3;

/// What one generation does to a cell.
pub struct Fate {
    pub is_alive: bool,
    pub neighbours: u32,
    pub lives: bool,
}

impl Fate {
    pub fn situation(&self) -> String {
        let state = if self.is_alive { "live" } else { "dead" };
        let plural = if self.neighbours == 1 { "" } else { "s" };
        format!("{state} with {} live neighbour{plural}", self.neighbours)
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

pub fn drawn(is_alive: bool) -> char {
    if is_alive { 'O' } else { '.' }
}

/// Several pictures of the same cells, under their titles.
pub struct Panels<const N: usize> {
    text: String,
    width: usize,
}

impl<const N: usize> Panels<N> {
    pub fn new(titles: [&str; N], columns: u64) -> Self {
        let mut panels = Self { text: String::new(), width: (2 * columns as usize).max(NARROWEST_PANEL) + PANEL_GAP };
        panels.add_line(titles.map(String::from));
        panels
    }

    /// Takes each cell's mark in every panel.
    pub fn add_row(&mut self, cells: impl Iterator<Item = [char; N]>) {
        let mut parts = [const { String::new() }; N];
        for marks in cells {
            parts.iter_mut().zip(marks).for_each(|(part, mark)| part.extend([mark, ' ']));
        }
        self.add_line(parts);
    }

    fn add_line(&mut self, parts: [String; N]) {
        let line = parts.map(|part| format!("{part:0$}", self.width)).concat();
        self.text.extend([line.trim_end(), "\n"]);
    }
}

impl<const N: usize> fmt::Display for Panels<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
