//! What the pointer does: strokes and selections.

use super::Studio;
use crate::camera::Pixel;
use crate::fault::{Fault, Result};
use crate::region::{self, Cell};
use crate::undo::Action;

/// Two points of a stroke that are further apart than this were not on one screen, and are not joined.
const LONGEST_LINE: u64 = 1 << 14;

pub enum Gesture {
    Stroke { last: (i64, i64), state: u8, has_drawn: bool },
    Selection { anchor: Cell },
}

impl Gesture {
    pub fn is_stroke(&self) -> bool {
        matches!(self, Self::Stroke { .. })
    }
}

/// The cells of a straight line, with both its ends.
fn line(from: (i64, i64), to: (i64, i64)) -> impl Iterator<Item = (i64, i64)> {
    let steps = from.0.abs_diff(to.0).max(from.1.abs_diff(to.1));
    let steps = if steps > LONGEST_LINE { 0 } else { steps };
    let along = move |from: i64, to: i64, step: u64| match step {
        0 => to,
        _ => to + ((from - to) as f64 * step as f64 / steps as f64).round() as i64,
    };
    (0..=steps).map(move |step| (along(from.0, to.0, step), along(from.1, to.1, step)))
}

impl Studio {
    pub(super) fn point(&mut self, at: Pixel) {
        let cell = self.camera.cell_at(at);
        if let Some(floating) = &mut self.floating {
            floating.centre_on(&cell);
            self.is_stale = true;
        }
        self.pointer = Some(cell);
    }

    fn cell_to_draw(&self, at: Pixel) -> Result<(i64, i64)> {
        if self.camera.zoom() > 0 {
            return Err(Fault::new("zoom in to draw: a pixel now holds several cells"));
        }
        self.camera.cell_at(at).small().ok_or_else(|| Fault::new("cells this far from the origin cannot be drawn"))
    }

    pub(super) fn start_stroke(&mut self, at: Pixel, state: u8, toggles: bool) -> Result {
        self.gesture = None;
        let cell = self.cell_to_draw(at)?;
        if u16::from(state) >= self.rule().states() {
            return Err(Fault::new(format!("{} has no state {state}", self.rule())));
        }
        let state = if toggles && self.universe.state(cell.0, cell.1) == state { 0 } else { state };
        self.player.stop();
        self.is_following = false;
        self.gesture = Some(Gesture::Stroke { last: cell, state, has_drawn: false });
        self.drag(at)
    }

    pub(super) fn start_selection(&mut self, at: Pixel) {
        let anchor = self.camera.cell_at(at);
        self.selection = Some(region::between(&anchor, &anchor));
        self.gesture = Some(Gesture::Selection { anchor });
        self.is_following = false;
    }

    pub(super) fn drag(&mut self, at: Pixel) -> Result {
        self.pointer = Some(self.camera.cell_at(at));
        match self.gesture {
            Some(Gesture::Selection { ref anchor }) => {
                self.selection = Some(region::between(anchor, &self.camera.cell_at(at)));
            }
            Some(Gesture::Stroke { last, state, mut has_drawn }) => {
                let cell = self.cell_to_draw(at)?;
                let drawn = line(last, cell).try_for_each(|cell| self.draw_cell(cell, state, &mut has_drawn));
                self.gesture = Some(Gesture::Stroke { last: cell, state, has_drawn });
                drawn?;
            }
            None => {}
        }
        Ok(())
    }

    /// Only a stroke that changes a cell is an edit.
    fn draw_cell(&mut self, (x, y): (i64, i64), state: u8, has_drawn: &mut bool) -> Result {
        let is_off_grid = self.blank.grid().is_some_and(|grid| {
            !(grid.x..grid.x + grid.width as i64).contains(&x) || !(grid.y..grid.y + grid.height as i64).contains(&y)
        });
        if is_off_grid || self.universe.state(x, y) == state {
            return Ok(());
        }
        let before = (!*has_drawn).then(|| self.moment(Action::Edit("drawing"))).transpose()?;
        self.universe.set_state(x, y, state)?;
        if let Some(before) = before {
            self.remember(before);
            self.floating.take_if(|floating| floating.is_lifted());
            *has_drawn = true;
        }
        self.start_edition(None);
        Ok(())
    }

    pub(super) fn cancel_drag(&mut self) -> Result {
        match self.gesture.take() {
            Some(Gesture::Stroke { has_drawn: true, .. }) => {
                self.undo()?;
                self.future.clear();
            }
            Some(Gesture::Selection { .. }) => self.selection = None,
            Some(Gesture::Stroke { .. }) | None => {}
        }
        Ok(())
    }
}
