//! One generation of a small board, cell by cell and in words.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::rule::table::cell;
use crate::topology::Surface;

const MOST_CELLS: u64 = 1024;

/// For Conway's rule, which of the four rules applies, and what it says.
fn conway(alive: bool, neighbours: u32) -> (char, &'static str) {
    match (alive, neighbours) {
        (true, ..2) => ('1', "dies (rule 1: underpopulation)"),
        (true, 2 | 3) => ('2', "survives (rule 2: survival)"),
        (true, _) => ('3', "dies (rule 3: overpopulation)"),
        (false, 3) => ('4', "is born (rule 4: reproduction)"),
        (false, _) => ('.', "stays dead"),
    }
}

impl Pattern {
    /// Shows for each cell its live neighbours, and what decides its next state. The board, or the
    /// pattern with a margin of one cell, may have at most 1,024 cells.
    pub fn explain(&self) -> Result<String> {
        let topology = self.setting.topology();
        if self.rule().table.has_b0() && !self.is_board() {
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
        let table = self.setting.tables()[usize::from(self.setting.is_odd())];
        let is_life = self.rule().is_life();
        let width = (2 * rect.width as usize).max(11) + 3;
        let mut grids =
            format!("{:width$}{:width$}{:width$}next\n", "now", "neighbours", if is_life { "rule" } else { "change" });
        let mut reasons = String::new();
        for y in rect.rows() {
            let mut panels: [String; 4] = Default::default();
            for x in rect.columns() {
                let is_live =
                    |&(dx, dy): &(i64, i64)| topology.resolve(x + dx, y + dy).is_some_and(|(x, y)| self.tree.get(x, y));
                let neighbourhood: usize = cell::offsets().filter(is_live).map(|(dx, dy)| cell::at(dx, dy)).sum();
                let (alive, lives) = (neighbourhood & cell::CENTRE != 0, table.next(neighbourhood));
                let count = (neighbourhood & self.rule().neighbours()).count_ones();
                let (mark, reason) = match (alive, lives) {
                    _ if is_life => conway(alive, count),
                    (true, true) => ('=', "survives"),
                    (true, false) => ('-', "dies"),
                    (false, true) => ('+', "is born"),
                    (false, false) => ('.', "stays dead"),
                };
                let drawn = |alive: bool| if alive { 'O' } else { '.' };
                for (panel, mark) in
                    panels.iter_mut().zip([drawn(alive), char::from(b'0' + count as u8), mark, drawn(lives)])
                {
                    panel.extend([mark, ' ']);
                }
                if alive || lives {
                    let place = if self.is_board() { format!("row {y}, column {x}") } else { format!("x {x}, y {y}") };
                    let (state, plural) = (if alive { "live" } else { "dead" }, if count == 1 { "" } else { "s" });
                    reasons += &format!("{place}: {state} with {count} live neighbour{plural}, {reason}\n");
                }
            }
            grids += panels.map(|panel| format!("{panel:width$}")).concat().trim_end();
            grids.push('\n');
        }
        Ok(format!("{grids}\n{reasons}Every other cell is dead and stays dead.\n"))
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
