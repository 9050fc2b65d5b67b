//! One generation of a small board, cell by cell and in words.

use std::ops::Range;

use super::panels::{Panels, drawn};
use crate::error::{Error, Result};
use crate::geometry::{AROUND, Rect};
use crate::pattern::Pattern;
use crate::topology::Surface;

const MOST_CELLS: u64 = 1024;

/// What the next generation does to one cell, from [`Pattern::explain_cell`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// Whether it is alive now.
    pub is_alive: bool,
    /// Whether it will be.
    pub will_live: bool,
    /// The cells that count as its neighbours. Past an edge they are where that leads, if it leads anywhere.
    pub neighbours: Vec<(i64, i64)>,
    /// How many of those are alive.
    pub live_neighbours: u32,
    /// Under Conway's rule, which of his four decides it. None does for a dead cell that stays dead.
    pub conway_rule: Option<u8>,
    /// All that in words.
    pub reason: String,
}

impl Pattern {
    /// What [`explain`](Self::explain) says of one cell, in a pattern of any size.
    ///
    /// ```
    /// let end = rpent::Pattern::builtin("blinker")?.explain_cell(0, 0)?;
    /// assert_eq!(end.reason, "live with 1 live neighbour, dies (rule 1: underpopulation)");
    /// # Ok::<(), rpent::Error>(())
    /// ```
    pub fn explain_cell(&self, x: i64, y: i64) -> Result<Explanation> {
        self.check_explainable()?;
        Rect::new(x, y, 1, 1).checked()?;
        let topology = self.setting.topology();
        if !topology.contains(x, y) {
            return Err(self.setting.topology().outside(x, y));
        }
        let fate = self.fate_of((x, y), &self.setting.transition()?);
        let (mark, reason) = fate.reason(self.rule().is_life());
        let counted = self.rule().neighbours()?;
        let steps = AROUND.into_iter().filter(|&step| counted.has(step));
        Ok(Explanation {
            is_alive: fate.is_alive,
            will_live: fate.lives,
            neighbours: steps.filter_map(|(dx, dy)| topology.resolve(x + dx, y + dy)).collect(),
            live_neighbours: fate.neighbours,
            conway_rule: mark.to_digit(10).map(|digit| digit as u8),
            reason: format!("{}, {reason}", fate.situation()),
        })
    }

    fn check_explainable(&self) -> Result<()> {
        self.rule().require_binary("an explanation")?;
        if self.rule().has_b0() && !self.is_board() {
            return Err(Error::unsupported(format!(
                "under {} a pattern holds its cells against a background that comes alive, so only a board can be explained",
                self.rule()
            )));
        }
        Ok(())
    }

    /// Shows for each cell its live neighbours, and what decides its next state. The board, or the
    /// pattern with a margin of one cell, may have at most 1,024 cells.
    pub fn explain(&self) -> Result<String> {
        self.check_explainable()?;
        let rect = self.cells_to_explain()?;
        if rect.width.saturating_mul(rect.height) > MOST_CELLS || rect.height > MOST_CELLS {
            let Rect { width, height, .. } = rect;
            return Err(Error::too_large(format!(
                "only up to {MOST_CELLS} cells can be explained, and this is {width}×{height}"
            )));
        }
        let is_life = self.rule().is_life();
        let transition = self.setting.transition()?;
        let mut panels =
            Panels::new(["now", "neighbours", if is_life { "rule" } else { "change" }, "next"], rect.width);
        let mut reasons = String::new();
        for y in rect.rows() {
            panels.add_row(rect.columns().map(|x| {
                let fate = self.fate_of((x, y), &transition);
                let (mark, reason) = fate.reason(is_life);
                if fate.is_alive || fate.lives {
                    reasons += &format!("{}: {}, {reason}\n", self.place(x, y), fate.situation());
                }
                [drawn(fate.is_alive), char::from(b'0' + fate.neighbours as u8), mark, drawn(fate.lives)]
            }));
        }
        Ok(format!("{panels}\n{reasons}Every other cell is dead and stays dead.\n"))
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
