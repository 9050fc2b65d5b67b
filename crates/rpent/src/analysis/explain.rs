//! One generation of a small board, cell by cell and in words.

use std::ops::Range;

use super::fate::{Panels, drawn};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::topology::Surface;

const MOST_CELLS: u64 = 1024;

impl Pattern {
    /// Shows for each cell its live neighbours, and what decides its next state. The board, or the
    /// pattern with a margin of one cell, may have at most 1,024 cells.
    pub fn explain(&self) -> Result<String> {
        self.rule().require_binary("an explanation")?;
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
        let transition = self.setting.transition()?;
        let mut grids = Panels::new(["now", "neighbours", if is_life { "rule" } else { "change" }, "next"], rect.width);
        let mut reasons = String::new();
        for y in rect.rows() {
            grids.add_row(rect.columns().map(|x| {
                let fate = self.fate_of((x, y), &transition);
                let (mark, reason) = fate.reason(is_life);
                if fate.is_alive || fate.lives {
                    reasons += &format!("{}: {}, {reason}\n", self.place(x, y), fate.situation());
                }
                [drawn(fate.is_alive), char::from(b'0' + fate.neighbours as u8), mark, drawn(fate.lives)]
            }));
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
