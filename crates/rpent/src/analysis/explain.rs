//! One generation of a small board, cell by cell and in words.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::rule::{Neighbourhood, Transition};
use crate::topology::Surface;

const MOST_CELLS: u64 = 1024;
/// Room for the longest title.
const NARROWEST_PANEL: usize = 11;
const PANEL_GAP: usize = 3;

/// What one generation does to a cell.
struct Fate {
    is_alive: bool,
    neighbours: u32,
    lives: bool,
}

impl Fate {
    fn situation(&self) -> String {
        let state = if self.is_alive { "live" } else { "dead" };
        let plural = if self.neighbours == 1 { "" } else { "s" };
        format!("{state} with {} live neighbour{plural}", self.neighbours)
    }

    /// A mark for the change, and the same in words.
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

fn drawn(is_alive: bool) -> char {
    if is_alive { 'O' } else { '.' }
}

impl Pattern {
    /// Shows for each cell its live neighbours, and what decides its next state. The board, or the
    /// pattern with a margin of one cell, may have at most 1,024 cells.
    pub fn explain(&self) -> Result<String> {
        if self.rule().has_b0() && !self.is_board() {
            return Err(Error::unsupported(format!(
                "under {} a pattern holds its cells against a background that comes alive, so only a board can be explained",
                self.rule()
            )));
        }
        let rect = self.cells_to_explain()?;
        if rect.width.saturating_mul(rect.height) > MOST_CELLS || rect.height > MOST_CELLS {
            let (width, height) = (rect.width, rect.height);
            return Err(Error::too_large(format!(
                "only up to {MOST_CELLS} cells can be explained, and this is {width}×{height}"
            )));
        }
        let is_life = self.rule().is_life();
        let transition = self.setting.transition();
        let width = (2 * rect.width as usize).max(NARROWEST_PANEL) + PANEL_GAP;
        let side_by_side = |panels: [String; 4]| {
            let line = panels.map(|panel| format!("{panel:width$}")).concat();
            format!("{}\n", line.trim_end())
        };
        let titles = ["now", "neighbours", if is_life { "rule" } else { "change" }, "next"];
        let mut grids = side_by_side(titles.map(String::from));
        let mut reasons = String::new();
        for y in rect.rows() {
            let mut panels: [String; 4] = Default::default();
            for x in rect.columns() {
                let fate = self.fate_of((x, y), &transition);
                let (mark, reason) = if is_life { fate.under_conway() } else { fate.change() };
                let marks = [drawn(fate.is_alive), char::from(b'0' + fate.neighbours as u8), mark, drawn(fate.lives)];
                for (panel, mark) in panels.iter_mut().zip(marks) {
                    panel.extend([mark, ' ']);
                }
                if fate.is_alive || fate.lives {
                    let place = if self.is_board() { format!("row {y}, column {x}") } else { format!("x {x}, y {y}") };
                    reasons += &format!("{place}: {}, {reason}\n", fate.situation());
                }
            }
            grids += &side_by_side(panels);
        }
        Ok(format!("{grids}\n{reasons}Every other cell is dead and stays dead.\n"))
    }

    fn fate_of(&self, cell: Point, transition: &Transition) -> Fate {
        let topology = self.setting.topology();
        let is_alive = |(x, y)| topology.resolve(x, y).is_some_and(|(x, y)| self.tree.get(x, y));
        let cells = Neighbourhood::around(cell, is_alive);
        Fate {
            is_alive: cells.has_centre(),
            neighbours: (cells & self.rule().neighbours()).count(),
            lives: transition.next(cells, self.setting.is_odd()),
        }
    }

    /// Every cell that is alive or could be born.
    fn cells_to_explain(&self) -> Result<Rect> {
        if let Some(grid) = self.grid() {
            return Ok(grid);
        }
        let topology = self.setting.topology();
        let around = self.bounds().unwrap_or_default().to_rect()?.grown(1);
        // A cell beside the seam of a tube has neighbours at the other edge.
        let widened = |range: Range<i64>, axis: &Option<Range<i64>>| match axis {
            Some(axis) if topology.surface != Surface::Plane && (range.start < axis.start || range.end > axis.end) => {
                axis.clone()
            }
            _ => range,
        };
        Ok(topology
            .crop(Rect::between(widened(around.columns(), &topology.columns), widened(around.rows(), &topology.rows))))
    }
}
